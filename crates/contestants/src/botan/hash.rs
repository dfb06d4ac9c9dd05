//! Hashes and MACs. Taking a digest also begins the next message.

use ciphergauge_catalog::{Algorithm, Fault, Hash, Instance, Mac, Outcome, Sponge};

use super::{api::*, names};
use crate::{
    common::{Lengths, hash_or_mac, lacks, require_length},
    dynamic::Handle,
};

struct Digest {
    api: &'static Api,
    functions: Digesting,
    object: Object,
    lengths: Lengths,
    digest_bytes: usize,
    /// Poly1305 forgets its key with each message.
    one_time_key: Option<Vec<u8>>,
    nonce: Option<(MacNonce, Vec<u8>)>,
    is_unfinished: bool,
}

pub(super) fn instance(botan: &Botan, algorithm: &Algorithm) -> Outcome<Instance> {
    let (prefix, name) = match *algorithm {
        Algorithm::Hash(function) => ("botan_hash_", names::of_hash(function)?.into()),
        Algorithm::Hmac(function) => ("botan_mac_", format!("HMAC({})", names::of_hash(function)?)),
        Algorithm::Shake(Sponge { bits, output_bytes }) => {
            ("botan_hash_", format!("SHAKE-{bits}({})", 8 * output_bytes))
        }
        Algorithm::Kmac(Sponge { bits, output_bytes }) => ("botan_mac_", format!("KMAC-{bits}({})", 8 * output_bytes)),
        Algorithm::AesCmac { key_bits } => ("botan_mac_", format!("CMAC(AES-{key_bits})")),
        Algorithm::AesGmac { key_bits } => ("botan_mac_", format!("GMAC(AES-{key_bits})")),
        Algorithm::Poly1305 => ("botan_mac_", "Poly1305".into()),
        _ => return Err(lacks(NAME)),
    };
    let functions = Digesting::load_family(&botan.library, prefix).map_err(Fault::unsupported)?;
    let too_old = |_| Fault::unsupported("Botan's C interface takes a MAC's nonce from version 3");
    let nonce = (algorithm.iv_bytes() > 0).then(|| MacNonce::load(&botan.library).map_err(too_old)).transpose()?;
    // SAFETY: the name is a C string.
    let create = |handle: &mut Handle, name| unsafe { (functions.init)(handle, name, 0) };
    let digest = Digest {
        api: botan.api,
        object: object(&name, create, functions.destroy)?,
        functions,
        lengths: Lengths::of(algorithm),
        digest_bytes: algorithm.tag_bytes(),
        one_time_key: (*algorithm == Algorithm::Poly1305).then(Vec::new),
        nonce: nonce.map(|functions| (functions, Vec::new())),
        is_unfinished: false,
    };
    Ok(hash_or_mac(algorithm, digest))
}

impl Digest {
    fn give_key(&self, key: &[u8]) -> Outcome {
        // SAFETY: only a MAC is given a key, which has the length that is passed.
        require_length(unsafe { (self.api.mac_set_key)(self.object.handle, key.as_ptr(), key.len()) } == 0, "key")
    }
}

impl Mac for Digest {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.is_unfinished = false;
        match &mut self.one_time_key {
            Some(kept) => self.lengths.key(key).map(|()| key.clone_into(kept)),
            None => self.give_key(key),
        }
    }

    fn set_nonce(&mut self, nonce: &[u8]) -> Outcome {
        self.nonce.iter_mut().for_each(|(_, kept)| nonce.clone_into(kept));
        Ok(())
    }
}

impl Hash for Digest {
    fn start(&mut self) -> Outcome {
        match &self.one_time_key {
            Some(key) => self.give_key(key),
            None if self.is_unfinished => self.finish(&mut vec![0; self.digest_bytes]),
            None => Ok(()),
        }?;
        let Some((functions, nonce)) = &self.nonce else { return Ok(()) };
        // SAFETY: the nonce has the length that is passed.
        self.api.check(unsafe { (functions.botan_mac_set_nonce)(self.object.handle, nonce.as_ptr(), nonce.len()) })
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        self.is_unfinished = true;
        // SAFETY: the piece has the length that is passed.
        self.api.check(unsafe { (self.functions.update)(self.object.handle, piece.as_ptr(), piece.len()) })
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        self.lengths.tag(digest)?;
        self.is_unfinished = false;
        // SAFETY: there is room for the digest.
        self.api.check(unsafe { (self.functions.r#final)(self.object.handle, digest.as_mut_ptr()) })
    }
}
