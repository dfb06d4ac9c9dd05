//! PBKDF2, scrypt and, from version 1.10, Argon2id.

use std::{
    ffi::{c_int, c_ulong},
    ptr::null,
};

use ciphergauge_catalog::{Derivation, Fault, Kdf, Outcome, Password};

use super::{api::*, hash::Digest};
use crate::dynamic::{NONE, SharedLibrary};

pub(super) fn derivation(api: &'static Api, library: &SharedLibrary, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
    let (kind, variant, count) = match kdf {
        Kdf::Pbkdf2 { hash, iterations } => (GCRY_KDF_PBKDF2, Digest::new(api, hash, true)?.number, iterations),
        Kdf::Scrypt { n, r: 8, p } if n <= c_int::MAX as u64 => (GCRY_KDF_SCRYPT, n as c_int, p),
        Kdf::Scrypt { .. } => return Err(Fault::unsupported("libgcrypt's scrypt has only r = 8, and n below 2^31")),
        Kdf::Argon2id { memory_kib, passes, lanes } => return argon2id(api, library, [passes, memory_kib, lanes]),
        Kdf::Bcrypt { .. } => return Err(crate::common::lacks(NAME)),
        Kdf::Hkdf { .. } => {
            return Err(Fault::unsupported("libgcrypt has HKDF from 1.11, and ciphergauge does not call it"));
        }
    };
    Ok(Box::new(move |Password { password, salt, .. }: Password<'_>, output: &mut [u8]| {
        // SAFETY: each buffer has the length that is given for it.
        let error = unsafe {
            (api.kdf_derive)(
                password.as_ptr(),
                password.len(),
                kind,
                variant,
                salt.as_ptr(),
                salt.len(),
                count as _,
                output.len(),
                output.as_mut_ptr(),
            )
        };
        api.accepted(error, "password, salt or cost")
    }))
}

fn argon2id(api: &'static Api, library: &SharedLibrary, costs: [u32; 3]) -> Outcome<Box<dyn Derivation>> {
    let functions =
        Argon2::load_family(library, PREFIX).map_err(|_| Fault::unsupported("it takes libgcrypt 1.10 or later"))?;
    Ok(Box::new(move |Password { password, salt, secret, associated_data: data }: Password<'_>, output: &mut [u8]| {
        let (parameters, mut handle) = ([output.len() as u32, costs[0], costs[1], costs[2]].map(c_ulong::from), NONE);
        // SAFETY: each buffer has the length that is given for it and outlives the handle, which is closed once.
        unsafe {
            let error = (functions.kdf_open)(
                &mut handle,
                GCRY_KDF_ARGON2,
                GCRY_KDF_ARGON2ID,
                parameters.as_ptr(),
                4,
                password.as_ptr(),
                password.len(),
                salt.as_ptr(),
                salt.len(),
                secret.as_ptr(),
                secret.len(),
                data.as_ptr(),
                data.len(),
            );
            api.accepted(error, "password, salt or cost")?;
            let derived = api
                .check((functions.kdf_compute)(handle, null()))
                .and_then(|()| api.check((functions.kdf_final)(handle, output.len(), output.as_mut_ptr())));
            (functions.kdf_close)(handle);
            derived
        }
    }))
}
