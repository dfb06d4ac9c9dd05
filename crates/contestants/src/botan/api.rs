//! The functions of Botan's C interface that are used.

use std::ffi::{CString, c_char, c_int};

use ciphergauge_catalog::{Fault, Outcome};

use crate::{
    common::lacks,
    dynamic::{Handle, NONE, Owned, SharedLibrary, constants, from_c_string, functions},
};

pub(super) const NAME: &str = "Botan";

pub(super) struct Botan {
    pub library: SharedLibrary,
    pub api: &'static Api,
    pub version: String,
}

constants! {
    BOTAN_CIPHER_INIT_FLAG_ENCRYPT: u32 = 0;
    BOTAN_CIPHER_INIT_FLAG_DECRYPT: u32 = 1;
    BOTAN_CIPHER_UPDATE_FLAG_FINAL: u32 = 1;
    BOTAN_PUBKEY_DER_FORMAT_SIGNATURE: u32 = 1;
    BOTAN_PRIVKEY_EXPORT_FLAG_DER: u32 = 0;
    BOTAN_FFI_ERROR_BAD_MAC: c_int = -2;
}

functions! {
    Version {
        fn botan_version_major() -> u32;
        fn botan_version_minor() -> u32;
        fn botan_version_patch() -> u32;
    }

    Api {
        fn error_description(c_int) -> *const c_char;
        fn pwdhash(*const c_char, usize, usize, usize, *mut u8, usize, *const u8, usize, *const u8, usize) -> c_int;
        fn kdf(*const c_char, *mut u8, usize, *const u8, usize, *const u8, usize, *const u8, usize) -> c_int;
        fn mac_set_key(Handle, *const u8, usize) -> c_int;
        fn block_cipher_init(&mut Handle, *const c_char) -> c_int;
        fn block_cipher_destroy(Handle) -> c_int;
        fn block_cipher_set_key(Handle, *const u8, usize) -> c_int;
        fn block_cipher_encrypt_blocks(Handle, *const u8, *mut u8, usize) -> c_int;
        fn block_cipher_decrypt_blocks(Handle, *const u8, *mut u8, usize) -> c_int;
        fn cipher_init(&mut Handle, *const c_char, u32) -> c_int;
        fn cipher_destroy(Handle) -> c_int;
        fn cipher_set_key(Handle, *const u8, usize) -> c_int;
        fn cipher_set_associated_data(Handle, *const u8, usize) -> c_int;
        fn cipher_start(Handle, *const u8, usize) -> c_int;
        fn cipher_reset(Handle) -> c_int;
        fn cipher_update(Handle, u32, *mut u8, usize, &mut usize, *const u8, usize, &mut usize) -> c_int;
    }

    /// From version 3.
    MacNonce {
        fn botan_mac_set_nonce(Handle, *const u8, usize) -> c_int;
    }

    /// Of a hash or of a MAC.
    Digesting {
        fn init(&mut Handle, *const c_char, u32) -> c_int;
        fn destroy(Handle) -> c_int;
        fn update(Handle, *const u8, usize) -> c_int;
        fn r#final(Handle, *mut u8) -> c_int;
    }
}

pub(super) type Object = Owned<c_int>;

/// `create` is given the place for the handle, and `name` as a C string.
pub(super) fn object(
    name: &str,
    create: impl FnOnce(&mut Handle, *const c_char) -> c_int,
    destroy: unsafe extern "C" fn(Handle) -> c_int,
) -> Outcome<Object> {
    let (name, mut handle) = (CString::new(name).expect("a name has no NUL"), NONE);
    if create(&mut handle, name.as_ptr()) == 0 { Owned::new(handle, destroy) } else { Err(lacks(NAME)) }
}

impl Api {
    #[inline]
    pub fn check(&self, status: c_int) -> Outcome {
        match status {
            0 => Ok(()),
            BOTAN_FFI_ERROR_BAD_MAC => Err(Fault::Refused),
            // SAFETY: the description is a static string.
            _ => Err(Fault::failed(format!("Botan failed: {}", unsafe {
                from_c_string((self.error_description)(status))
            }))),
        }
    }
}

#[test]
fn the_bindings_match_the_headers() {
    use super::key_api::{Encapsulation, KeyFunctions, RawLoad, RawView};
    let of_every_version = |headers: crate::headers::Headers| {
        headers
            .declare(&[""], &[Version::SIGNATURES])
            .declare(&["botan_"], &[Api::SIGNATURES, KeyFunctions::SIGNATURES])
            .declare(&["botan_hash_", "botan_mac_"], &[Digesting::SIGNATURES])
            .define(CONSTANTS)
    };
    of_every_version(crate::headers::Headers::new(&["botan/ffi.h"])).check();
    if let Some(prefix) = crate::headers::prefix_of("BOTAN_3") {
        of_every_version(crate::headers::Headers::new(&["botan/ffi.h"]).searching(prefix + "/include/botan-3"))
            .declare(&[""], &[MacNonce::SIGNATURES])
            .declare(&["botan_"], &[Encapsulation::SIGNATURES, RawView::SIGNATURES])
            .declare(&["botan_privkey_load_", "botan_pubkey_load_"], &[RawLoad::SIGNATURES])
            .check();
    }
}
