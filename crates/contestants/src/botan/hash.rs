//! Hashes and MACs. Taking a digest also begins the next message.

use ciphergauge_catalog::{Algorithm, Fault, Hash, Instance, Mac, Outcome};

use super::{api::*, names};
use crate::{
    common::{Lengths, hash_or_mac, require_length},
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
    is_unfinished: bool,
}

pub(super) fn instance(botan: &Botan, algorithm: &Algorithm) -> Outcome<Instance> {
    let (prefix, name) = match *algorithm {
        Algorithm::Hash(function) => ("botan_hash_", names::of_hash(function)?.into()),
        Algorithm::Hmac(function) => ("botan_mac_", format!("HMAC({})", names::of_hash(function)?)),
        _ => ("botan_mac_", "Poly1305".into()),
    };
    let functions = Digesting::load_family(&botan.library, prefix).map_err(Fault::unsupported)?;
    // SAFETY: the name is a C string.
    let create = |handle: &mut Handle, name| unsafe { (functions.init)(handle, name, 0) };
    let digest = Digest {
        api: botan.api,
        object: object(&name, create, functions.destroy)?,
        functions,
        lengths: Lengths::of(algorithm),
        digest_bytes: algorithm.tag_bytes(),
        one_time_key: (*algorithm == Algorithm::Poly1305).then(Vec::new),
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
}

impl Hash for Digest {
    fn start(&mut self) -> Outcome {
        match &self.one_time_key {
            Some(key) => self.give_key(key),
            None if self.is_unfinished => self.finish(&mut vec![0; self.digest_bytes]),
            None => Ok(()),
        }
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
