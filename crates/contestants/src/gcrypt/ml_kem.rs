//! ML-KEM, from version 1.11. Its calls take keys as bytes.

use std::{
    ffi::{c_int, c_uint},
    ptr::null,
};

use ciphergauge_catalog::{Fault, Kem, KeyHolder, KeyInstance, Keys, MlKemSet, Operation, Outcome, PublicKeyScheme};

use super::api::{Api, PREFIX};
use crate::{
    common::require_length,
    dynamic::{SharedLibrary, constants, functions},
};

constants! {
    GCRY_KEM_MLKEM512: c_int = 3;
    GCRY_KEM_MLKEM768: c_int = 4;
    GCRY_KEM_MLKEM1024: c_int = 5;
}

functions! {
    Functions {
        fn kem_keypair(c_int, *mut u8, usize, *mut u8, usize) -> c_uint;
        fn kem_encap(c_int, *const u8, usize, *mut u8, usize, *mut u8, usize, *const u8, usize) -> c_uint;
        fn kem_decap(c_int, *const u8, usize, *const u8, usize, *mut u8, usize, *const u8, usize) -> c_uint;
    }
}

pub(super) fn instance(api: &'static Api, library: &SharedLibrary, set: MlKemSet) -> Outcome<KeyInstance> {
    let functions =
        Functions::load_family(library, PREFIX).map_err(|_| Fault::unsupported("it takes libgcrypt 1.11 or later"))?;
    let number = match set {
        MlKemSet::MlKem512 => GCRY_KEM_MLKEM512,
        MlKemSet::MlKem768 => GCRY_KEM_MLKEM768,
        MlKemSet::MlKem1024 => GCRY_KEM_MLKEM1024,
    };
    let scheme = PublicKeyScheme::MlKem(set);
    let [private, public] = [scheme.private_key_bytes(), scheme.public_key_bytes()].map(|bytes| vec![0; bytes]);
    let [ciphertext_bytes, secret_bytes] = [scheme.ciphertext_bytes().unwrap_or(0), scheme.secret_bytes()];
    Ok(KeyInstance::Kem(Box::new(MlKem { api, functions, number, private, public, ciphertext_bytes, secret_bytes })))
}

struct MlKem {
    api: &'static Api,
    functions: Functions,
    number: c_int,
    private: Vec<u8>,
    public: Vec<u8>,
    ciphertext_bytes: usize,
    secret_bytes: usize,
}

impl KeyHolder for MlKem {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        require_length(keys.private.len() == self.private.len(), "key").map(|()| self.private.clone_from(&keys.private))
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        (public.len() == self.public.len()).then(|| self.public.copy_from_slice(public)).ok_or(Fault::Refused)
    }

    fn generate(&mut self) -> Outcome {
        let Self { public, private, .. } = self;
        // SAFETY: each buffer has the length that follows it.
        self.api.check(unsafe {
            (self.functions.kem_keypair)(
                self.number,
                public.as_mut_ptr(),
                public.len(),
                private.as_mut_ptr(),
                private.len(),
            )
        })
    }

    fn generated(&mut self) -> Outcome<Keys> {
        Ok(Keys { private: self.private.clone(), public: self.public.clone(), seed: Vec::new() })
    }
}

impl Kem for MlKem {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        ciphertext.resize(self.ciphertext_bytes, 0);
        secret.resize(self.secret_bytes, 0);
        // SAFETY: each buffer has the length that follows it.
        self.api.check(unsafe {
            (self.functions.kem_encap)(
                self.number,
                self.public.as_ptr(),
                self.public.len(),
                ciphertext.as_mut_ptr(),
                ciphertext.len(),
                secret.as_mut_ptr(),
                secret.len(),
                null(),
                0,
            )
        })
    }

    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
        (ciphertext.len() == self.ciphertext_bytes)
            .then(|| secret.resize(self.secret_bytes, 0))
            .ok_or(Fault::Refused)?;
        // SAFETY: each buffer has the length that follows it.
        self.api.check(unsafe {
            (self.functions.kem_decap)(
                self.number,
                self.private.as_ptr(),
                self.private.len(),
                ciphertext.as_ptr(),
                ciphertext.len(),
                secret.as_mut_ptr(),
                secret.len(),
                null(),
                0,
            )
        })
    }
}

#[test]
fn the_bindings_match_the_headers() {
    if let Some(prefix) = crate::headers::prefix_of("NEWER") {
        let headers = crate::headers::Headers::new(&["gcrypt.h"]).searching(prefix + "/include");
        headers.declare(&[PREFIX], &[Functions::SIGNATURES]).define(CONSTANTS).check();
    }
}
