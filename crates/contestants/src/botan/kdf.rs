//! PBKDF2, scrypt, Argon2id and HKDF.

use std::ffi::CString;

use ciphergauge_catalog::{Derivation, Fault, Kdf, Outcome, Password};

use super::{api::Api, names};
use crate::common::require_length;

pub(super) fn derivation(api: &'static Api, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
    let name = match kdf {
        Kdf::Pbkdf2 { hash, .. } => format!("PBKDF2({})", names::of_hash(hash)?),
        Kdf::Scrypt { .. } => "Scrypt".into(),
        Kdf::Argon2id { .. } => "Argon2id".into(),
        Kdf::Bcrypt { .. } => {
            return Err(Fault::unsupported("Botan's bcrypt takes no given salt, so it cannot be checked"));
        }
        Kdf::Hkdf { hash } => return Ok(hkdf(api, &format!("HKDF({})", names::of_hash(hash)?))),
    };
    let (name, parameters) = (CString::new(name).expect("a name has no NUL"), kdf.parameters());
    let [first, second, third] = [0, 1, 2].map(|index| parameters.get(index).map_or(0, |(_, value)| *value as usize));
    Ok(Box::new(move |Password { password, salt, secret, associated_data }: Password<'_>, output: &mut [u8]| {
        require_length(secret.is_empty() && associated_data.is_empty(), "secret or associated data")?;
        // Botan takes a length of zero to mean a C string.
        let text = if password.is_empty() { c"".as_ptr().cast() } else { password.as_ptr() };
        // SAFETY: the name is a C string, and each buffer has the length that follows it.
        let status = unsafe {
            (api.pwdhash)(
                name.as_ptr(),
                first,
                second,
                third,
                output.as_mut_ptr(),
                output.len(),
                text,
                password.len(),
                salt.as_ptr(),
                salt.len(),
            )
        };
        api.check(status).map_err(|_| Fault::unsupported("Botan does not take these parameters"))
    }))
}

/// The C interface looks the algorithm up for each call.
fn hkdf(api: &'static Api, name: &str) -> Box<dyn Derivation> {
    let name = CString::new(name).expect("a name has no NUL");
    Box::new(move |Password { password: key, salt, associated_data: info, .. }: Password<'_>, output: &mut [u8]| {
        // SAFETY: the name is a C string, and each buffer has the length that follows it.
        let status = unsafe {
            (api.kdf)(
                name.as_ptr(),
                output.as_mut_ptr(),
                output.len(),
                key.as_ptr(),
                key.len(),
                salt.as_ptr(),
                salt.len(),
                info.as_ptr(),
                info.len(),
            )
        };
        api.check(status).map_err(|_| Fault::unsupported("Botan does not take these lengths"))
    })
}
