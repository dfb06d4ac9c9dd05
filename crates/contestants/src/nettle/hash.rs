//! Hashes, and the HMAC of version 3. Taking a digest also begins the next message.

use ciphergauge_catalog::{Algorithm, Fault, Hash, HashFunction, Instance, Mac, Outcome};

use super::api::*;
use crate::common::{Memory, hash_or_mac, require_length};

struct Digest {
    finish: Finish,
    hash: &'static HashDescriptor,
    state: Memory,
    /// HMAC's outer and inner states.
    pads: Option<(AnyHmac, [Memory; 2])>,
    is_unfinished: bool,
}

pub(super) fn instance(nettle: &Nettle, algorithm: &Algorithm, function: HashFunction) -> Outcome<Instance> {
    // SAFETY: what Nettle calls by the name of a hash is that hash's descriptor.
    let hash = unsafe { descriptor::<HashDescriptor>(&nettle.library, &function.name().replace('-', "_")) }?;
    let context = || Memory::new(hash.context_size as usize);
    let hmac = matches!(algorithm, Algorithm::Hmac(_)).then(|| AnyHmac::load_family(&nettle.library, "nettle_"));
    let pads = hmac.transpose().map_err(Fault::unsupported)?.map(|hmac| (hmac, [context(), context()]));
    let (mut state, finish) = (context(), Finish::new(nettle, hash.digest, hash.digest_size as usize));
    // SAFETY: the context has the size that the descriptor asks for.
    unsafe { (hash.init)(state.handle()) };
    Ok(hash_or_mac(algorithm, Digest { finish, hash, state, pads, is_unfinished: false }))
}

impl Mac for Digest {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        let ((hmac, [outer, inner]), state) = (self.pads.as_mut().expect("a MAC has pads"), self.state.handle());
        // SAFETY: the contexts are this hash's, and the key has the length that is passed.
        unsafe { (hmac.hmac_set_key)(outer.handle(), inner.handle(), state, self.hash, key.len(), key.as_ptr()) };
        self.is_unfinished = false;
        Ok(())
    }
}

impl Hash for Digest {
    fn start(&mut self) -> Outcome {
        if self.is_unfinished { self.finish(&mut vec![0; self.hash.digest_size as usize]) } else { Ok(()) }
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        self.is_unfinished = true;
        // SAFETY: the piece has the length that is passed.
        unsafe { (self.hash.update)(self.state.handle(), piece.len(), piece.as_ptr()) };
        Ok(())
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        require_length(digest.len() <= self.hash.digest_size as usize, "digest")?;
        self.is_unfinished = false;
        let state = self.state.handle();
        // SAFETY: the contexts are this hash's, and the digest has the length that is passed.
        unsafe {
            match &mut self.pads {
                Some((hmac, [outer, inner])) => (hmac.hmac_digest)(
                    outer.handle(),
                    inner.handle(),
                    state,
                    self.hash,
                    digest.len(),
                    digest.as_mut_ptr(),
                ),
                None => self.finish.call(state, digest),
            }
        }
        Ok(())
    }
}
