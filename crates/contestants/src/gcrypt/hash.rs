//! Hashes and MACs.

use std::{
    ffi::{CString, c_int},
    ptr::null_mut,
};

use ciphergauge_catalog::{Algorithm, Fault, Hash, HashFunction, Mac, Outcome, Sponge};

use super::api::*;
use crate::{
    common::{Lengths, lacks, require_length},
    dynamic::{NONE, Owned},
};

/// A hash, or with a key its HMAC.
pub(super) struct Digest {
    api: &'static Api,
    object: Owned,
    pub number: c_int,
    lengths: Lengths,
    is_hmac: bool,
    is_xof: bool,
}

impl Digest {
    pub fn new(api: &'static Api, function: HashFunction, is_hmac: bool) -> Outcome<Self> {
        let name = match function {
            HashFunction::Blake2b => "BLAKE2B_512",
            HashFunction::Blake2s => "BLAKE2S_256",
            HashFunction::Sha512_256 => "SHA512_256",
            _ => function.name(),
        };
        Self::named(api, name, &Algorithm::Hash(function), is_hmac)
    }

    pub fn shake(api: &'static Api, sponge: Sponge) -> Outcome<Self> {
        Self::named(api, &format!("SHAKE{}", sponge.bits), &Algorithm::Shake(sponge), false)
    }

    fn named(api: &'static Api, name: &str, hash: &Algorithm, is_hmac: bool) -> Outcome<Self> {
        let (name, mut handle) = (CString::new(name).expect("a name has no NUL"), NONE);
        // SAFETY: the name is a C string.
        let number = unsafe { (api.md_map_name)(name.as_ptr()) };
        let flags = if is_hmac { GCRY_MD_FLAG_HMAC } else { 0 };
        // SAFETY: it writes only the handle.
        if number == 0 || unsafe { (api.md_open)(&mut handle, number, flags) } != 0 {
            return Err(if number == 0 { lacks(NAME) } else { unless_fips(lacks(NAME)) });
        }
        let (is_xof, lengths) = (matches!(hash, Algorithm::Shake(_)), Lengths::of(hash));
        let object = Owned::new(handle, api.md_close)?;
        Ok(Self { api, object, number, lengths, is_hmac, is_xof })
    }
}

impl Mac for Digest {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        // SAFETY: the key has the length that is passed.
        self.api.accepted(unsafe { (self.api.md_setkey)(self.object.handle, key.as_ptr(), key.len()) }, "key")
    }
}

impl Hash for Digest {
    fn start(&mut self) -> Outcome {
        // SAFETY: the handle is live.
        unsafe { (self.api.md_reset)(self.object.handle) };
        Ok(())
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        // SAFETY: the piece has the length that is passed.
        unsafe { (self.api.md_write)(self.object.handle, piece.as_ptr(), piece.len()) };
        Ok(())
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        self.lengths.tag(digest)?;
        if self.is_xof {
            // SAFETY: the digest has the length that is passed.
            return self.api.check(unsafe {
                (self.api.md_extract)(self.object.handle, self.number, digest.as_mut_ptr(), digest.len())
            });
        }
        // SAFETY: the answer is null or a whole digest inside the handle.
        unsafe {
            let answer = (self.api.md_read)(self.object.handle, self.number);
            if answer.is_null() {
                return Err(Fault::failed("libgcrypt gave no digest"));
            }
            answer.copy_to_nonoverlapping(digest.as_mut_ptr(), digest.len());
        }
        Ok(())
    }

    fn digest(&mut self, message: &[u8], digest: &mut [u8]) -> Outcome {
        if self.is_hmac || self.is_xof {
            return self.start().and_then(|()| self.absorb(message)).and_then(|()| self.finish(digest));
        }
        self.lengths.tag(digest)?;
        // SAFETY: there is room for the digest, and the algorithm exists because it could be opened.
        unsafe { (self.api.md_hash_buffer)(self.number, digest.as_mut_ptr(), message.as_ptr(), message.len()) };
        Ok(())
    }
}

/// Poly1305, CMAC or GMAC.
pub(super) struct OtherMac {
    api: &'static Api,
    object: Owned,
    lengths: Lengths,
    nonce: Vec<u8>,
}

impl OtherMac {
    pub fn new(api: &'static Api, algorithm: &Algorithm) -> Outcome<Self> {
        let (mut handle, number) = match algorithm {
            Algorithm::AesCmac { .. } => (NONE, GCRY_MAC_CMAC_AES),
            Algorithm::AesGmac { .. } => (NONE, GCRY_MAC_GMAC_AES),
            _ => (NONE, GCRY_MAC_POLY1305),
        };
        // SAFETY: it writes only the handle, and needs no context.
        api.accepted(unsafe { (api.mac_open)(&mut handle, number, 0, NONE) }, "algorithm")?;
        Ok(Self { api, object: Owned::new(handle, api.mac_close)?, lengths: Lengths::of(algorithm), nonce: Vec::new() })
    }
}

impl Mac for OtherMac {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        // SAFETY: the key has the length that is passed.
        self.api.accepted(unsafe { (self.api.mac_setkey)(self.object.handle, key.as_ptr(), key.len()) }, "key")
    }

    fn set_nonce(&mut self, nonce: &[u8]) -> Outcome {
        require_length(!nonce.is_empty(), "nonce").map(|()| nonce.clone_into(&mut self.nonce))
    }
}

impl Hash for OtherMac {
    fn start(&mut self) -> Outcome {
        // SAFETY: the command takes no buffer, and the nonce has the length that is passed.
        self.api.check(unsafe {
            match &self.nonce[..] {
                [] => (self.api.mac_ctl)(self.object.handle, GCRYCTL_RESET, null_mut(), 0),
                nonce => (self.api.mac_setiv)(self.object.handle, nonce.as_ptr(), nonce.len()),
            }
        })
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        // SAFETY: the piece has the length that is passed.
        self.api.check(unsafe { (self.api.mac_write)(self.object.handle, piece.as_ptr(), piece.len()) })
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        // SAFETY: the room that there is, is passed.
        self.api.check(unsafe { (self.api.mac_read)(self.object.handle, digest.as_mut_ptr(), &mut digest.len()) })
    }
}
