//! The functions of Mbed TLS that are used, by module. A build may leave out any of them.

use std::ffi::{c_char, c_int, c_uint};

use ciphergauge_catalog::{Fault, Outcome};

use crate::{
    common::Memory,
    dynamic::{Handle, SharedLibrary, constants, functions},
};

pub(super) const NAME: &str = "Mbed TLS";

/// Room for any context, whatever options the library was built with.
const CONTEXT_BYTES: usize = 8192;

constants! {
    MBEDTLS_AES_ENCRYPT: c_int = 1;
    MBEDTLS_AES_DECRYPT: c_int = 0;
    MBEDTLS_GCM_ENCRYPT: c_int = 1;
    MBEDTLS_CHACHAPOLY_ENCRYPT: c_int = 0;
    MBEDTLS_CIPHER_ID_AES: c_int = 2;
    MBEDTLS_ERR_CCM_BAD_INPUT: c_int = -0x0d;
    MBEDTLS_ERR_CCM_AUTH_FAILED: c_int = -0x0f;
    MBEDTLS_ERR_GCM_AUTH_FAILED: c_int = -0x12;
    MBEDTLS_ERR_GCM_BAD_INPUT: c_int = -0x14;
    MBEDTLS_ERR_BLOWFISH_BAD_INPUT_DATA: c_int = -0x16;
    MBEDTLS_ERR_CHACHAPOLY_AUTH_FAILED: c_int = -0x56;
}

functions! {
    Pkcs5 {
        fn pbkdf2_hmac(Handle, *const u8, usize, *const u8, usize, u32, u32, *mut u8) -> c_int;
    }

    Version {
        fn version_get_number() -> c_uint;
    }

    Lifetime {
        fn init(Handle);
        fn free(Handle);
    }

    TwoKeySchedules {
        fn setkey_enc(Handle, *const u8, c_uint) -> c_int;
        fn setkey_dec(Handle, *const u8, c_uint) -> c_int;
    }

    OneKeySchedule {
        fn setkey(Handle, *const u8, c_uint) -> c_int;
    }

    DesKeySchedules {
        fn enc(Handle, *const u8) -> c_int;
        fn dec(Handle, *const u8) -> c_int;
    }

    Ecb {
        fn crypt_ecb(Handle, c_int, *const u8, *mut u8) -> c_int;
    }

    /// For the ciphers whose key schedule alone decides the direction.
    UndirectedEcb {
        fn crypt_ecb(Handle, *const u8, *mut u8) -> c_int;
    }

    Cbc {
        fn crypt_cbc(Handle, c_int, usize, *mut u8, *const u8, *mut u8) -> c_int;
    }

    Cfb128 {
        fn crypt_cfb128(Handle, c_int, usize, &mut usize, *mut u8, *const u8, *mut u8) -> c_int;
    }

    Cfb64 {
        fn crypt_cfb64(Handle, c_int, usize, &mut usize, *mut u8, *const u8, *mut u8) -> c_int;
    }

    Ofb {
        fn crypt_ofb(Handle, usize, &mut usize, *mut u8, *const u8, *mut u8) -> c_int;
    }

    Ctr {
        fn crypt_ctr(Handle, usize, &mut usize, *mut u8, *mut u8, *const u8, *mut u8) -> c_int;
    }

    Xts {
        fn crypt_xts(Handle, c_int, usize, *const u8, *const u8, *mut u8) -> c_int;
    }

    ChaCha20 {
        fn setkey(Handle, *const u8) -> c_int;
        fn starts(Handle, *const u8, u32) -> c_int;
        fn update(Handle, usize, *const u8, *mut u8) -> c_int;
    }

    Gcm {
        fn setkey(Handle, c_int, *const u8, c_uint) -> c_int;
        fn crypt_and_tag(Handle, c_int, usize, *const u8, usize, *const u8, usize, *const u8, *mut u8, usize, *mut u8) -> c_int;
        fn auth_decrypt(Handle, usize, *const u8, usize, *const u8, usize, *const u8, usize, *const u8, *mut u8) -> c_int;
        fn starts(Handle, c_int, *const u8, usize, *const u8, usize) -> c_int;
        fn update(Handle, usize, *const u8, *mut u8) -> c_int;
    }

    Ccm {
        fn setkey(Handle, c_int, *const u8, c_uint) -> c_int;
        fn encrypt_and_tag(Handle, usize, *const u8, usize, *const u8, usize, *const u8, *mut u8, *mut u8, usize) -> c_int;
        fn auth_decrypt(Handle, usize, *const u8, usize, *const u8, usize, *const u8, *mut u8, *const u8, usize) -> c_int;
    }

    ChaChaPoly {
        fn setkey(Handle, *const u8) -> c_int;
        fn encrypt_and_tag(Handle, usize, *const u8, *const u8, usize, *const u8, *mut u8, *mut u8) -> c_int;
        fn auth_decrypt(Handle, usize, *const u8, *const u8, usize, *const u8, *const u8, *mut u8) -> c_int;
        fn starts(Handle, *const u8, c_int) -> c_int;
        fn update_aad(Handle, *const u8, usize) -> c_int;
        fn update(Handle, usize, *const u8, *mut u8) -> c_int;
    }

    Md {
        fn info_from_string(*const c_char) -> Handle;
        fn setup(Handle, Handle, c_int) -> c_int;
        fn starts(Handle) -> c_int;
        fn hmac_starts(Handle, *const u8, usize) -> c_int;
        fn hmac_reset(Handle) -> c_int;
    }

    /// Of a hash, HMAC or Poly1305.
    Digesting {
        fn update(Handle, *const u8, usize) -> c_int;
        fn finish(Handle, *mut u8) -> c_int;
    }

    Poly1305 {
        fn starts(Handle, *const u8) -> c_int;
    }
}

/// The functions and the context that share a prefix, such as `mbedtls_aes_`.
pub(super) struct Module<'a> {
    library: &'a SharedLibrary,
    prefix: String,
}

impl<'a> Module<'a> {
    pub fn new(library: &'a SharedLibrary, name: &str) -> Self {
        Self { library, prefix: format!("mbedtls_{name}_") }
    }

    pub fn load<T>(&self, load_family: fn(&SharedLibrary, &str) -> Result<T, String>) -> Outcome<T> {
        load_family(self.library, &self.prefix).map_err(|_| crate::common::lacks("this build of Mbed TLS"))
    }

    pub fn context(&self) -> Outcome<Context> {
        let (lifetime, mut memory) = (self.load(Lifetime::load_family)?, Memory::new(CONTEXT_BYTES));
        // SAFETY: there is room for the context.
        unsafe { (lifetime.init)(memory.handle()) };
        Ok(Context { memory, lifetime })
    }
}

pub(super) struct Context {
    memory: Memory,
    lifetime: Lifetime,
}

impl Context {
    #[inline]
    pub fn handle(&mut self) -> Handle {
        self.memory.handle()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the context was initialised, and is not used again.
        unsafe { (self.lifetime.free)(self.memory.handle()) };
    }
}

#[inline]
pub(super) fn check(status: c_int) -> Outcome {
    #[cold]
    fn fault(status: c_int) -> Fault {
        match status {
            MBEDTLS_ERR_CCM_AUTH_FAILED | MBEDTLS_ERR_GCM_AUTH_FAILED | MBEDTLS_ERR_CHACHAPOLY_AUTH_FAILED => {
                Fault::Refused
            }
            MBEDTLS_ERR_CCM_BAD_INPUT | MBEDTLS_ERR_GCM_BAD_INPUT | MBEDTLS_ERR_BLOWFISH_BAD_INPUT_DATA => {
                Fault::unsupported("Mbed TLS does not take one of these lengths")
            }
            _ => Fault::failed(format!("Mbed TLS failed with error -{:#06x}", status.unsigned_abs())),
        }
    }
    if status == 0 { Ok(()) } else { Err(fault(status)) }
}

#[test]
fn the_bindings_match_the_headers() {
    let modules: [(&str, &[&[_]]); 16] = [
        ("aes aes_xts aria camellia", &[Lifetime::SIGNATURES, TwoKeySchedules::SIGNATURES]),
        ("des des3 blowfish chacha20 gcm ccm chachapoly md poly1305", &[Lifetime::SIGNATURES]),
        ("des_setkey des3_set2key des3_set3key", &[DesKeySchedules::SIGNATURES]),
        ("aes blowfish camellia", &[Ecb::SIGNATURES, Cbc::SIGNATURES, Ctr::SIGNATURES]),
        ("aria des des3", &[UndirectedEcb::SIGNATURES, Cbc::SIGNATURES]),
        ("aes aria camellia", &[Cfb128::SIGNATURES, Ctr::SIGNATURES]),
        ("aes", &[Ofb::SIGNATURES, Xts::SIGNATURES]),
        ("blowfish", &[OneKeySchedule::SIGNATURES, Cfb64::SIGNATURES]),
        ("chacha20", &[ChaCha20::SIGNATURES]),
        ("gcm", &[Gcm::SIGNATURES]),
        ("ccm", &[Ccm::SIGNATURES]),
        ("chachapoly", &[ChaChaPoly::SIGNATURES]),
        ("md", &[Md::SIGNATURES]),
        ("md md_hmac", &[Digesting::SIGNATURES]),
        ("poly1305", &[Digesting::SIGNATURES]),
        ("poly1305", &[Poly1305::SIGNATURES]),
    ];
    let mut headers = crate::headers::Headers::new(&[
        "mbedtls/aes.h",
        "mbedtls/aria.h",
        "mbedtls/blowfish.h",
        "mbedtls/camellia.h",
        "mbedtls/ccm.h",
        "mbedtls/chachapoly.h",
        "mbedtls/des.h",
        "mbedtls/gcm.h",
        "mbedtls/md.h",
        "mbedtls/pkcs5.h",
        "mbedtls/version.h",
    ]);
    for (names, tables) in modules {
        for name in names.split(' ') {
            headers = headers.declare(&[&format!("mbedtls_{name}_")], tables);
        }
    }
    for name in ["aes_xts", "aria", "blowfish", "camellia", "des3", "gcm", "ccm", "chachapoly"] {
        headers = headers.fit(&[&format!("mbedtls_{name}_context")], CONTEXT_BYTES);
    }
    let directions = ["ARIA", "BLOWFISH", "CAMELLIA", "DES"].map(|name| {
        format!("MBEDTLS_{name}_ENCRYPT == MBEDTLS_AES_ENCRYPT && MBEDTLS_{name}_DECRYPT == MBEDTLS_AES_DECRYPT")
    });
    headers
        .fit(&["mbedtls_md_context_t"], CONTEXT_BYTES)
        .declare(&["mbedtls_"], &[Version::SIGNATURES])
        .declare(&["mbedtls_pkcs5_"], &[Pkcs5::SIGNATURES])
        .define(CONSTANTS)
        .hold(directions)
        .check();
}
