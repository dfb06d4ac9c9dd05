//! Hashes and HMAC. Taking a digest also begins the next message.

use ciphergauge_catalog::{Algorithm, Derivation, Hash, HashFunction, Instance, Kdf, Mac, Outcome, Password};

use super::api::*;
use crate::common::{Memory, hash_or_mac, lacks, require_length};

struct Digest {
    api: &'static Api,
    hash: &'static HashDescriptor,
    state: Memory,
    /// HMAC's outer and inner states.
    pads: Option<[Memory; 2]>,
    is_unfinished: bool,
}

pub(super) fn instance(nettle: &Nettle, algorithm: &Algorithm, function: HashFunction) -> Outcome<Instance> {
    // SAFETY: what Nettle calls by the name of a hash is that hash's descriptor.
    let hash = unsafe { descriptor::<HashDescriptor>(&nettle.library, &function.name().replace('-', "_")) }?;
    let context = || Memory::new(hash.context_size as usize);
    let (mut state, pads) = (context(), matches!(algorithm, Algorithm::Hmac(_)).then(|| [context(), context()]));
    // SAFETY: the context has the size that the descriptor asks for.
    unsafe { (hash.init)(state.handle()) };
    Ok(hash_or_mac(algorithm, Digest { api: nettle.api, hash, state, pads, is_unfinished: false }))
}

impl Mac for Digest {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        let ([outer, inner], state) = (self.pads.as_mut().expect("a MAC has pads"), self.state.handle());
        // SAFETY: the contexts are this hash's, and the key has the length that is passed.
        unsafe { (self.api.hmac_set_key)(outer.handle(), inner.handle(), state, self.hash, key.len(), key.as_ptr()) };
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
        let (state, length, digest) = (self.state.handle(), digest.len(), digest.as_mut_ptr());
        // SAFETY: the contexts are this hash's, and the digest has the length that is passed.
        unsafe {
            match &mut self.pads {
                Some([outer, inner]) => {
                    (self.api.hmac_digest)(outer.handle(), inner.handle(), state, self.hash, length, digest)
                }
                None => (self.hash.digest)(state, length, digest),
            }
        }
        Ok(())
    }
}

pub(super) fn pbkdf2(nettle: &Nettle, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
    let Kdf::Pbkdf2 { hash, iterations } = kdf else { return Err(lacks(NAME)) };
    let functions = Pbkdf2::load_family(&nettle.library, "nettle_pbkdf2_hmac_").map_err(|_| lacks(NAME))?;
    let derive = match hash {
        HashFunction::Sha1 => functions.sha1,
        HashFunction::Sha256 => functions.sha256,
        HashFunction::Sha384 => functions.sha384,
        HashFunction::Sha512 => functions.sha512,
        _ => return Err(lacks(NAME)),
    };
    Ok(Box::new(move |Password { password, salt, .. }: Password<'_>, output: &mut [u8]| {
        // SAFETY: each buffer has the length that comes before it.
        unsafe {
            derive(
                password.len(),
                password.as_ptr(),
                iterations,
                salt.len(),
                salt.as_ptr(),
                output.len(),
                output.as_mut_ptr(),
            )
        };
        Ok(())
    }))
}
