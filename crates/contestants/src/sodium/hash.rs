//! Hashes and MACs.

use std::ptr::null;

use ciphergauge_catalog::{Algorithm, Fault, Hash, Instance, Mac, Outcome};

use super::api::*;
use crate::common::{Lengths, Memory, hash_or_mac, require_length};

enum Start {
    Hash(HashStart),
    /// A copy of the keyed state stands for a key that is ready.
    Hmac {
        functions: HmacStart,
        keyed: Memory,
    },
    Poly1305 {
        api: &'static Api,
        key: [u8; 32],
    },
}

struct Digest {
    functions: Digesting,
    start: Start,
    state: Memory,
    lengths: Lengths,
}

pub(super) fn instance(sodium: &Sodium, algorithm: &Algorithm) -> Outcome<Instance> {
    let (library, prefix) = (
        &sodium.library,
        &match algorithm {
            Algorithm::Hash(function) => format!("crypto_hash_{}_", function.name()),
            Algorithm::Hmac(function) => format!("crypto_auth_hmac{}_", function.name()),
            _ => "crypto_onetimeauth_poly1305_".into(),
        },
    );
    let functions = Digesting::load_family(library, prefix).map_err(Fault::unsupported)?;
    // SAFETY: takes no arguments.
    let state = || Memory::new(unsafe { (functions.statebytes)() });
    let start = match algorithm {
        Algorithm::Hash(_) => HashStart::load_family(library, prefix).map(Start::Hash),
        Algorithm::Hmac(_) => {
            HmacStart::load_family(library, prefix).map(|functions| Start::Hmac { functions, keyed: state() })
        }
        _ => Ok(Start::Poly1305 { api: sodium.api, key: [0; 32] }),
    };
    let (start, state) = (start.map_err(Fault::unsupported)?, state());
    Ok(hash_or_mac(algorithm, Digest { functions, start, state, lengths: Lengths::of(algorithm) }))
}

impl Mac for Digest {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        match &mut self.start {
            Start::Hash(_) => self.lengths.key(key),
            Start::Hmac { functions, keyed } => {
                // SAFETY: the key has the length that is passed.
                check(unsafe { (functions.init)(keyed.handle(), key.as_ptr(), key.len()) })
            }
            Start::Poly1305 { key: kept, .. } => self.lengths.key(key).map(|()| kept.copy_from_slice(key)),
        }
    }
}

impl Hash for Digest {
    fn start(&mut self) -> Outcome {
        let state = self.state.handle();
        // SAFETY: the state has the size that the library gave, and the key is whole.
        unsafe {
            match &self.start {
                Start::Hash(functions) => check((functions.init)(state))?,
                Start::Hmac { keyed, .. } => self.state.copy_from(keyed),
                Start::Poly1305 { api, key } => check((api.crypto_onetimeauth_poly1305_init)(state, key.as_ptr()))?,
            }
        }
        Ok(())
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        // SAFETY: the piece has the length that is passed.
        check(unsafe { (self.functions.update)(self.state.handle(), piece.as_ptr(), piece.len() as u64) })
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        self.lengths.tag(digest)?;
        // SAFETY: there is room for the digest.
        check(unsafe { (self.functions.r#final)(self.state.handle(), digest.as_mut_ptr()) })
    }
}

const BLAKE2B_BYTES: usize = 64;

struct Blake2b {
    api: &'static Api,
    state: Memory,
}

pub(super) fn blake2b(api: &'static Api) -> Instance {
    // SAFETY: takes no arguments.
    let state = Memory::new(unsafe { (api.crypto_generichash_blake2b_statebytes)() });
    Instance::Hash(Box::new(Blake2b { api, state }))
}

impl Hash for Blake2b {
    fn start(&mut self) -> Outcome {
        // SAFETY: the state has the size that the library gave; there is no key.
        check(unsafe { (self.api.crypto_generichash_blake2b_init)(self.state.handle(), null(), 0, BLAKE2B_BYTES) })
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        let update = self.api.crypto_generichash_blake2b_update;
        // SAFETY: the piece has the length that is passed.
        check(unsafe { update(self.state.handle(), piece.as_ptr(), piece.len() as u64) })
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        require_length(digest.len() == BLAKE2B_BYTES, "digest")?;
        // SAFETY: the digest has the length that is passed.
        check(unsafe {
            (self.api.crypto_generichash_blake2b_final)(self.state.handle(), digest.as_mut_ptr(), BLAKE2B_BYTES)
        })
    }
}
