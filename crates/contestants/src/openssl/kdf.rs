//! PBKDF2, scrypt, HKDF and, from version 3.2, Argon2id.

use std::{ffi::c_int, ptr::null};

use ciphergauge_catalog::{Derivation, Fault, HashFunction, Kdf, Outcome, Password, setting::LIBRARY};

use super::{
    api::{Api, Generation, NONE, Owned, Parameter},
    names,
};
use crate::common::lacks;

pub(super) fn derivation(api: &'static Api, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
    let (keys, absent) = (api.key_functions()?, || lacks(&api.name_and_version().0));
    match kdf {
        Kdf::Pbkdf2 { hash, iterations } => {
            let digest = api.digest(&names::of_hash(hash)?)?;
            let iterations =
                c_int::try_from(iterations).map_err(|_| Fault::unsupported("OpenSSL counts only to 2^31"))?;
            Ok(Box::new(move |Password { password, salt, .. }: Password<'_>, output: &mut [u8]| {
                let [password_bytes, salt_bytes, bytes] =
                    [password.len(), salt.len(), output.len()].map(|n| n as c_int);
                let (password, salt, output) = (password.as_ptr(), salt.as_ptr(), output.as_mut_ptr());
                // SAFETY: each buffer has the length that is given for it.
                let status = unsafe {
                    (keys.PKCS5_PBKDF2_HMAC)(
                        password,
                        password_bytes,
                        salt,
                        salt_bytes,
                        iterations,
                        digest,
                        bytes,
                        output,
                    )
                };
                api.check(status, "PKCS5_PBKDF2_HMAC")
            }))
        }
        Kdf::Scrypt { n, r, p } => {
            let scrypt = api.scrypt.as_ref().ok_or_else(absent)?;
            if let Generation::Providers(functions) = &api.generation {
                // SAFETY: the name is a C string, and the nulls select the defaults.
                api.offered(unsafe { (functions.EVP_KDF_fetch)(NONE, c"SCRYPT".as_ptr(), null()) })?;
            }
            Ok(Box::new(move |Password { password, salt, .. }: Password<'_>, output: &mut [u8]| {
                // SAFETY: each buffer has the length that follows it.
                let status = unsafe {
                    let (r, p, any_memory) = (r.into(), p.into(), u64::MAX);
                    (scrypt.EVP_PBE_scrypt)(
                        password.as_ptr(),
                        password.len(),
                        salt.as_ptr(),
                        salt.len(),
                        n,
                        r,
                        p,
                        any_memory,
                        output.as_mut_ptr(),
                        output.len(),
                    )
                };
                taken(api, status)
            }))
        }
        Kdf::Argon2id { memory_kib, passes, lanes } => argon2id(api, [memory_kib, passes, lanes]),
        Kdf::Hkdf { hash } => hkdf(api, hash),
        Kdf::Bcrypt { .. } => Err(absent()),
    }
}

fn hkdf(api: &'static Api, hash: HashFunction) -> Outcome<Box<dyn Derivation>> {
    let name = names::of_hash(hash)?;
    let digest = api.digest(&name)?;
    let Generation::Providers(functions) = &api.generation else {
        let derive = api.hkdf.as_ref().ok_or_else(|| Fault::unsupported("it is called in OpenSSL 3 and later"))?.HKDF;
        return Ok(Box::new(
            move |Password { password: key, salt, associated_data: info, .. }: Password<'_>, output: &mut [u8]| {
                // SAFETY: each buffer has the length that follows it.
                taken(api, unsafe {
                    derive(
                        output.as_mut_ptr(),
                        output.len(),
                        digest,
                        key.as_ptr(),
                        key.len(),
                        salt.as_ptr(),
                        salt.len(),
                        info.as_ptr(),
                        info.len(),
                    )
                })
            },
        ));
    };
    // SAFETY: the name is a C string, the nulls select the defaults, and the algorithm stays fetched.
    let context = unsafe {
        let kind = api.offered((functions.EVP_KDF_fetch)(NONE, c"HKDF".as_ptr(), null()))?;
        Owned::new((functions.EVP_KDF_CTX_new)(kind), functions.EVP_KDF_CTX_free)?
    };
    // SAFETY: the list ends as it must, and the name outlives the call.
    taken(api, unsafe {
        (functions.EVP_KDF_CTX_set_params)(context.handle, [Parameter::text(c"digest", &name), Parameter::END].as_ptr())
    })?;
    Ok(Box::new(move |input: Password<'_>, output: &mut [u8]| {
        let (context, info) = (&context, Parameter::bytes(c"info", input.associated_data));
        let parameters =
            [Parameter::bytes(c"key", input.password), Parameter::bytes(c"salt", input.salt), info, Parameter::END];
        // SAFETY: the list ends as it must, and all that it points to outlives the call.
        taken(api, unsafe {
            (functions.EVP_KDF_derive)(context.handle, output.as_mut_ptr(), output.len(), parameters.as_ptr())
        })
    }))
}

fn argon2id(api: &'static Api, [memory_kib, passes, lanes]: [u32; 3]) -> Outcome<Box<dyn Derivation>> {
    let too_old = || format!("it takes OpenSSL 3.2 or later; {LIBRARY} adds such a copy");
    let Generation::Providers(functions) = &api.generation else { return Err(Fault::unsupported(too_old())) };
    // SAFETY: the name is a C string, and the nulls select the defaults.
    let kind = api.offered_or(unsafe { (functions.EVP_KDF_fetch)(NONE, c"ARGON2ID".as_ptr(), null()) }, too_old)?;
    Ok(Box::new(move |input: Password<'_>, output: &mut [u8]| {
        // SAFETY: the algorithm stays fetched.
        let context = Owned::new(unsafe { (functions.EVP_KDF_CTX_new)(kind) }, functions.EVP_KDF_CTX_free)?;
        let parameters = [
            Parameter::number(c"memcost", &memory_kib),
            Parameter::number(c"iter", &passes),
            Parameter::number(c"lanes", &lanes),
            Parameter::bytes(c"pass", input.password),
            Parameter::bytes(c"salt", input.salt),
            Parameter::bytes(c"secret", input.secret),
            Parameter::bytes(c"ad", input.associated_data),
            Parameter::END,
        ];
        // SAFETY: the list ends as it must, and all that it points to outlives the call.
        taken(api, unsafe {
            (functions.EVP_KDF_derive)(context.handle, output.as_mut_ptr(), output.len(), parameters.as_ptr())
        })
    }))
}

/// These calls fail only on parameters that OpenSSL does not take, or for want of memory.
fn taken(api: &Api, status: c_int) -> Outcome {
    if status > 0 {
        Ok(())
    } else {
        Err(Fault::unsupported(format!("OpenSSL does not take this: {}", api.take_error())))
    }
}
