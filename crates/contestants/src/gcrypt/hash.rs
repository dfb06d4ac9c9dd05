//! Hashes and MACs.

use std::{
    ffi::{CString, c_int},
    ptr::null_mut,
};

use ciphergauge_catalog::{Algorithm, Fault, Hash, HashFunction, Mac, Outcome};

use super::api::*;
use crate::{
    common::{Lengths, lacks},
    dynamic::{NONE, Owned},
};

/// A hash, or with a key its HMAC.
pub(super) struct Digest {
    api: &'static Api,
    object: Owned,
    pub number: c_int,
    lengths: Lengths,
    is_hmac: bool,
}

impl Digest {
    pub fn new(api: &'static Api, function: HashFunction, is_hmac: bool) -> Outcome<Self> {
        let name = match function {
            HashFunction::Blake2b => "BLAKE2B_512",
            HashFunction::Blake2s => "BLAKE2S_256",
            HashFunction::Sha512_256 => "SHA512_256",
            _ => function.name(),
        };
        let (name, mut handle) = (CString::new(name).expect("a name has no NUL"), NONE);
        // SAFETY: the name is a C string.
        let number = unsafe { (api.md_map_name)(name.as_ptr()) };
        let flags = if is_hmac { GCRY_MD_FLAG_HMAC } else { 0 };
        // SAFETY: it writes only the handle.
        if number == 0 || unsafe { (api.md_open)(&mut handle, number, flags) } != 0 {
            return Err(lacks(NAME));
        }
        let object = Owned::new(handle, api.md_close)?;
        Ok(Self { api, object, number, lengths: Lengths::of(&Algorithm::Hash(function)), is_hmac })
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
        if self.is_hmac {
            return self.start().and_then(|()| self.absorb(message)).and_then(|()| self.finish(digest));
        }
        self.lengths.tag(digest)?;
        // SAFETY: there is room for the digest, and the algorithm exists because it could be opened.
        unsafe { (self.api.md_hash_buffer)(self.number, digest.as_mut_ptr(), message.as_ptr(), message.len()) };
        Ok(())
    }
}

pub(super) struct Poly1305 {
    api: &'static Api,
    object: Owned,
}

impl Poly1305 {
    pub fn new(api: &'static Api) -> Outcome<Self> {
        let mut handle = NONE;
        // SAFETY: it writes only the handle, and needs no context.
        api.accepted(unsafe { (api.mac_open)(&mut handle, GCRY_MAC_POLY1305, 0, NONE) }, "algorithm")?;
        Ok(Self { api, object: Owned::new(handle, api.mac_close)? })
    }
}

impl Mac for Poly1305 {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        // SAFETY: the key has the length that is passed.
        self.api.accepted(unsafe { (self.api.mac_setkey)(self.object.handle, key.as_ptr(), key.len()) }, "key")
    }
}

impl Hash for Poly1305 {
    fn start(&mut self) -> Outcome {
        // SAFETY: the command takes no buffer.
        self.api.check(unsafe { (self.api.mac_ctl)(self.object.handle, GCRYCTL_RESET, null_mut(), 0) })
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
