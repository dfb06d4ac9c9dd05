//! The functions of libsodium that are used. It gives the sizes of its structures at run time.
#![allow(non_upper_case_globals)]

use std::ffi::{c_char, c_int};

use ciphergauge_catalog::{Fault, Outcome};

use crate::dynamic::{Handle, SharedLibrary, constants, functions};

pub(super) const NAME: &str = "libsodium";

pub(super) struct Sodium {
    pub library: SharedLibrary,
    pub api: &'static Api,
    pub version: String,
}

constants! {
    crypto_pwhash_ALG_ARGON2ID13: c_int = 2;
}

functions! {
    Version {
        fn sodium_version_string() -> *const c_char;
    }

    Api {
        fn sodium_init() -> c_int;
        fn crypto_stream_chacha20_xor_ic(*mut u8, *const u8, u64, *const u8, u64, *const u8) -> c_int;
        fn crypto_generichash_blake2b_statebytes() -> usize;
        fn crypto_generichash_blake2b_init(Handle, *const u8, usize, usize) -> c_int;
        fn crypto_generichash_blake2b_update(Handle, *const u8, u64) -> c_int;
        fn crypto_generichash_blake2b_final(Handle, *mut u8, usize) -> c_int;
        fn crypto_onetimeauth_poly1305_init(Handle, *const u8) -> c_int;
    }

    Curve25519 {
        fn crypto_sign_ed25519_keypair(*mut u8, *mut u8) -> c_int;
        fn crypto_sign_ed25519_seed_keypair(*mut u8, *mut u8, *const u8) -> c_int;
        fn crypto_sign_ed25519_detached(*mut u8, *mut u64, *const u8, u64, *const u8) -> c_int;
        fn crypto_sign_ed25519_verify_detached(*const u8, *const u8, u64, *const u8) -> c_int;
        fn crypto_kx_keypair(*mut u8, *mut u8) -> c_int;
        fn crypto_scalarmult_curve25519(*mut u8, *const u8, *const u8) -> c_int;
    }

    PasswordHashes {
        fn crypto_pwhash(*mut u8, u64, *const u8, u64, *const u8, u64, usize, c_int) -> c_int;
        fn crypto_pwhash_scryptsalsa208sha256_ll(*const u8, usize, *const u8, usize, u64, u32, u32, *mut u8, usize) -> c_int;
    }

    /// From version 1.0.19.
    Hkdf {
        fn extract(*mut u8, *const u8, usize, *const u8, usize) -> c_int;
        fn expand(*mut u8, usize, *const u8, usize, *const u8) -> c_int;
    }

    /// Of SHA-2, HMAC or Poly1305.
    Digesting {
        fn statebytes() -> usize;
        fn update(Handle, *const u8, u64) -> c_int;
        fn r#final(Handle, *mut u8) -> c_int;
    }

    HashStart {
        fn init(Handle) -> c_int;
    }

    HmacStart {
        fn init(Handle, *const u8, usize) -> c_int;
    }

    /// The last argument is the key.
    Detached {
        fn encrypt_detached(*mut u8, *mut u8, *mut u64, *const u8, u64, *const u8, u64, *const u8, *const u8, Handle) -> c_int;
        fn decrypt_detached(*mut u8, *mut u8, *const u8, u64, *const u8, *const u8, u64, *const u8, Handle) -> c_int;
    }

    /// As [`Detached`], with an expanded key.
    Gcm {
        fn is_available() -> c_int;
        fn statebytes() -> usize;
        fn beforenm(Handle, *const u8) -> c_int;
        fn encrypt_detached_afternm(*mut u8, *mut u8, *mut u64, *const u8, u64, *const u8, u64, *const u8, *const u8, Handle) -> c_int;
        fn decrypt_detached_afternm(*mut u8, *mut u8, *const u8, u64, *const u8, *const u8, u64, *const u8, Handle) -> c_int;
    }
}

#[inline]
pub(super) fn check(status: c_int) -> Outcome {
    if status == 0 { Ok(()) } else { Err(Fault::failed("libsodium reported an error")) }
}

#[test]
fn the_bindings_match_the_headers() {
    crate::headers::Headers::new(&["sodium.h"])
        .declare(&[""], &[Version::SIGNATURES, Api::SIGNATURES, Curve25519::SIGNATURES, PasswordHashes::SIGNATURES])
        .define(CONSTANTS)
        .declare(&["crypto_hash_sha256_", "crypto_hash_sha512_"], &[Digesting::SIGNATURES, HashStart::SIGNATURES])
        .declare(
            &["crypto_auth_hmacsha256_", "crypto_auth_hmacsha512_"],
            &[Digesting::SIGNATURES, HmacStart::SIGNATURES],
        )
        .declare(&["crypto_onetimeauth_poly1305_"], &[Digesting::SIGNATURES])
        .declare(
            &["crypto_aead_chacha20poly1305_ietf_", "crypto_aead_xchacha20poly1305_ietf_"],
            &[Detached::SIGNATURES],
        )
        .declare(&["crypto_aead_aes256gcm_"], &[Gcm::SIGNATURES])
        .check();
}

#[test]
fn the_bindings_match_the_headers_of_a_newer_version() {
    if let Some(prefix) = crate::headers::prefix_of("NEWER") {
        crate::headers::Headers::new(&["sodium.h"])
            .searching(prefix + "/include")
            .declare(&["crypto_aead_aegis128l_", "crypto_aead_aegis256_"], &[Detached::SIGNATURES])
            .declare(&["crypto_kdf_hkdf_sha256_", "crypto_kdf_hkdf_sha512_"], &[Hkdf::SIGNATURES])
            .check();
    }
}
