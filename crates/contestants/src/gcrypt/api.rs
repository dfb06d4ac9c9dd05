//! The functions of libgcrypt that are used.

use std::{
    ffi::{c_char, c_int, c_uint, c_ulong, c_void},
    ptr::null,
    sync::atomic::{AtomicBool, Ordering},
};

use ciphergauge_catalog::{Fault, Outcome};

use crate::{
    common::forbidden_by_fips,
    dynamic::{Handle, SharedLibrary, constants, from_c_string, functions},
};

pub(super) const NAME: &str = "libgcrypt";

constants! {
    GCRYCTL_RESET: c_int = 4;
    GCRYCTL_FINALIZE: c_int = 5;
    GCRYCTL_DISABLE_SECMEM: c_int = 37;
    GCRYCTL_INITIALIZATION_FINISHED: c_int = 38;
    GCRYCTL_FIPS_MODE_P: c_int = 55;
    GCRYCTL_DISABLE_HWF: c_int = 63;
    GCRYCTL_SET_CCM_LENGTHS: c_int = 69;
    GCRYCTL_SET_SBOX: c_int = 73;
    GCRYCTL_SET_TAGLEN: c_int = 75;
    GCRYCTL_SET_ALLOW_WEAK_KEY: c_int = 79;
    GCRYCTL_SET_DECRYPTION_TAG: c_int = 80;
    GCRY_CIPHER_MODE_ECB: c_int = 1;
    GCRY_CIPHER_MODE_CFB: c_int = 2;
    GCRY_CIPHER_MODE_CBC: c_int = 3;
    GCRY_CIPHER_MODE_STREAM: c_int = 4;
    GCRY_CIPHER_MODE_OFB: c_int = 5;
    GCRY_CIPHER_MODE_CTR: c_int = 6;
    GCRY_CIPHER_MODE_CCM: c_int = 8;
    GCRY_CIPHER_MODE_GCM: c_int = 9;
    GCRY_CIPHER_MODE_POLY1305: c_int = 10;
    GCRY_CIPHER_MODE_OCB: c_int = 11;
    GCRY_CIPHER_MODE_XTS: c_int = 13;
    GCRY_CIPHER_MODE_SIV: c_int = 15;
    GCRY_CIPHER_MODE_GCM_SIV: c_int = 16;
    GCRY_KDF_PBKDF2: c_int = 34;
    GCRY_KDF_SCRYPT: c_int = 48;
    GCRY_KDF_ARGON2: c_int = 64;
    GCRY_KDF_ARGON2ID: c_int = 2;
    GCRY_MD_FLAG_HMAC: c_uint = 2;
    GCRY_MAC_CMAC_AES: c_int = 201;
    GCRY_MAC_GMAC_AES: c_int = 401;
    GCRY_MAC_POLY1305: c_int = 501;
    GPG_ERR_CODE_MASK: c_uint = 0xffff;
    GPG_ERR_CHECKSUM: c_uint = 10;
    GCRY_STRONG_RANDOM: c_int = 1;
    GCRY_ECC_CURVE25519: c_int = 1;
    GCRY_ECC_CURVE448: c_int = 2;
    GPG_ERR_WEAK_KEY: c_uint = 43;
}

functions! {
    Api {
        fn check_version(*const c_char) -> *const c_char;
        fn get_config(c_int, *const c_char) -> *mut c_char;
        fn free(*mut c_void);
        fn strerror(c_uint) -> *const c_char;
        fn cipher_map_name(*const c_char) -> c_int;
        fn cipher_open(&mut Handle, c_int, c_int, c_uint) -> c_uint;
        fn cipher_close(Handle);
        fn cipher_ctl(Handle, c_int, *mut c_void, usize) -> c_uint;
        fn cipher_setkey(Handle, *const u8, usize) -> c_uint;
        fn cipher_setiv(Handle, *const u8, usize) -> c_uint;
        fn cipher_setctr(Handle, *const u8, usize) -> c_uint;
        fn cipher_authenticate(Handle, *const u8, usize) -> c_uint;
        fn cipher_encrypt(Handle, *mut u8, usize, *const u8, usize) -> c_uint;
        fn cipher_decrypt(Handle, *mut u8, usize, *const u8, usize) -> c_uint;
        fn cipher_gettag(Handle, *mut u8, usize) -> c_uint;
        fn cipher_checktag(Handle, *const u8, usize) -> c_uint;
        fn md_map_name(*const c_char) -> c_int;
        fn md_open(&mut Handle, c_int, c_uint) -> c_uint;
        fn md_close(Handle);
        fn md_setkey(Handle, *const u8, usize) -> c_uint;
        fn md_reset(Handle);
        fn md_write(Handle, *const u8, usize);
        fn md_read(Handle, c_int) -> *mut u8;
        fn md_extract(Handle, c_int, *mut u8, usize) -> c_uint;
        fn md_hash_buffer(c_int, *mut u8, *const u8, usize);
        fn mac_open(&mut Handle, c_int, c_uint, Handle) -> c_uint;
        fn mac_close(Handle);
        fn mac_ctl(Handle, c_int, *mut c_void, usize) -> c_uint;
        fn mac_setkey(Handle, *const u8, usize) -> c_uint;
        fn mac_setiv(Handle, *const u8, usize) -> c_uint;
        fn mac_write(Handle, *const u8, usize) -> c_uint;
        fn mac_read(Handle, *mut u8, &mut usize) -> c_uint;
        fn kdf_derive(*const u8, usize, c_int, c_int, *const u8, usize, c_ulong, usize, *mut u8) -> c_uint;
    }

    PublicKeys {
        fn randomize(*mut u8, usize, c_int);
        fn sexp_build_array(&mut Handle, *mut usize, *const c_char, *mut Handle) -> c_uint;
        fn sexp_release(Handle);
        fn sexp_find_token(Handle, *const c_char, usize) -> Handle;
        fn sexp_nth_data(Handle, c_int, &mut usize) -> *const u8;
        fn pk_genkey(&mut Handle, Handle) -> c_uint;
        fn pk_sign(&mut Handle, Handle, Handle) -> c_uint;
        fn pk_verify(Handle, Handle, Handle) -> c_uint;
        fn pk_encrypt(&mut Handle, Handle, Handle) -> c_uint;
        fn pk_decrypt(&mut Handle, Handle, Handle) -> c_uint;
        fn ecc_mul_point(c_int, *mut u8, *const u8, *const u8) -> c_uint;
    }

    /// From version 1.10. The buffers are the password, the salt, the secret and the associated data.
    Argon2 {
        fn kdf_open(
            &mut Handle, c_int, c_int, *const c_ulong, c_uint, *const u8, usize, *const u8, usize, *const u8, usize,
            *const u8, usize,
        ) -> c_uint;
        fn kdf_compute(Handle, *const c_void) -> c_uint;
        fn kdf_final(Handle, usize, *mut u8) -> c_uint;
        fn kdf_close(Handle);
    }
}

pub(super) const PREFIX: &str = "gcry_";

/// A worker serves one library.
static IS_IN_FIPS_MODE: AtomicBool = AtomicBool::new(false);

pub(super) fn is_in_fips_mode() -> bool {
    IS_IN_FIPS_MODE.load(Ordering::Relaxed)
}

/// In FIPS mode it has errors of many kinds for what it forbids.
#[cold]
pub(super) fn unless_fips(fault: Fault) -> Fault {
    if is_in_fips_mode() { forbidden_by_fips(NAME) } else { fault }
}

impl Api {
    /// Initialises the library without the hardware features in `disabled`, and gives its version too.
    pub fn start(library: &SharedLibrary, disabled: &[&str]) -> Result<(Self, String), String> {
        let api = Self::load_family(library, PREFIX)?;
        // SAFETY: this is how `gcry_control` is declared.
        let control = unsafe { library.function::<unsafe extern "C" fn(c_int, ...) -> c_uint>("gcry_control") }?;
        for feature in disabled.iter().map(|feature| format!("{feature}\0")) {
            // SAFETY: the command takes a C string and a null. It refuses the features of other architectures.
            unsafe { control(GCRYCTL_DISABLE_HWF, feature.as_ptr(), null::<c_void>()) };
        }
        // SAFETY: null asks for no particular version; the answer is a static string.
        let version = unsafe { from_c_string((api.check_version)(null())) };
        if !version.starts_with("1.") {
            return Err(format!("this is libgcrypt {version}; ciphergauge works with 1.8 and later 1.x"));
        }
        // SAFETY: no command takes a pointer.
        unsafe {
            control(GCRYCTL_DISABLE_SECMEM, 0);
            control(GCRYCTL_INITIALIZATION_FINISHED, 0);
            IS_IN_FIPS_MODE.store(control(GCRYCTL_FIPS_MODE_P, 0) != 0, Ordering::Relaxed);
        }
        Ok((api, version))
    }

    /// Such as `hwflist:intel-cpu:intel-aesni:`.
    pub fn features_in_use(&self) -> String {
        // SAFETY: the answer is null or a C string that the caller frees.
        unsafe {
            let answer = (self.get_config)(0, c"hwflist".as_ptr());
            let features = from_c_string(answer);
            (self.free)(answer.cast());
            features
        }
    }

    #[inline]
    pub fn check(&self, error: c_uint) -> Outcome {
        match error & GPG_ERR_CODE_MASK {
            0 => Ok(()),
            GPG_ERR_CHECKSUM => Err(Fault::Refused),
            _ => Err(unless_fips(Fault::failed(format!("libgcrypt failed: {}", self.reason(error))))),
        }
    }

    /// As [`Api::check`], for a call that fails only on what the library does not offer.
    #[inline]
    pub fn accepted(&self, error: c_uint, what: &str) -> Outcome {
        if error == 0 {
            return Ok(());
        }
        Err(unless_fips(Fault::unsupported(format!("libgcrypt does not take this {what} ({})", self.reason(error)))))
    }

    #[cold]
    fn reason(&self, error: c_uint) -> String {
        // SAFETY: the answer is a static string.
        unsafe { from_c_string((self.strerror)(error)) }
    }
}

#[test]
fn the_bindings_match_the_headers() {
    crate::headers::Headers::new(&["gcrypt.h"])
        .declare(&[PREFIX], &[Api::SIGNATURES, PublicKeys::SIGNATURES, Argon2::SIGNATURES])
        .define(CONSTANTS)
        .check();
}
