//! PBKDF2 and bcrypt.

use std::ffi::c_int;

use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};
use ciphergauge_catalog::{Derivation, Fault, HashFunction, Kdf, Outcome, Password};

use super::api::*;
use crate::common::lacks;

pub(super) fn derivation(nettle: &Nettle, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
    match kdf {
        Kdf::Pbkdf2 { hash, iterations } => pbkdf2(nettle, hash, iterations),
        Kdf::Bcrypt { cost } => bcrypt(nettle, cost),
        Kdf::Hkdf { .. } => Err(Fault::unsupported("ciphergauge does not call this algorithm in Nettle")),
        Kdf::Scrypt { .. } | Kdf::Argon2id { .. } => Err(lacks(NAME)),
    }
}

fn bcrypt(nettle: &Nettle, cost: u32) -> Outcome<Box<dyn Derivation>> {
    /// Of `$2b$10$`, and the salt.
    const PREFIX_BYTES: usize = 29;
    const TEXT_BYTES: usize = 60;
    let functions = Bcrypt::load_family(&nettle.library, "nettle_").map_err(|_| lacks(NAME))?;
    let digits = GeneralPurpose::new(&alphabet::BCRYPT, NO_PAD);
    Ok(Box::new(move |Password { password, salt, .. }: Password<'_>, output: &mut [u8]| {
        // Nettle reads the NUL after the password, though it is not counted in the length.
        let (terminated, mut text) = ([password, &[0]].concat(), [0; TEXT_BYTES + 1]);
        // SAFETY: there is room for the text and its NUL, bcrypt's salt has 16 bytes, and the other lengths are passed.
        let is_made = unsafe {
            let (text, key, scheme) = (text.as_mut_ptr(), terminated.as_ptr(), b"2b".as_ptr());
            (functions.blowfish_bcrypt_hash)(text, password.len(), key, 2, scheme, cost as c_int, salt.as_ptr())
        } == 1;
        let decoded = digits.decode_slice(&text[PREFIX_BYTES..TEXT_BYTES], output).ok().filter(|_| is_made);
        decoded.map(drop).ok_or_else(|| Fault::failed("Nettle gave no hash"))
    }))
}

fn pbkdf2(nettle: &Nettle, hash: HashFunction, iterations: u32) -> Outcome<Box<dyn Derivation>> {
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
