//! The functions of libcrypto that are used, and the differences between its versions.

use std::{
    ffi::{CStr, CString, c_char, c_int, c_long, c_uint, c_ulong, c_void},
    path::Path,
    ptr::null,
};

use ciphergauge_catalog::{Fault, Outcome};

pub(super) use crate::dynamic::{Handle, NONE, Owned};
use crate::{
    common::forbidden_by_fips,
    dynamic::{SharedLibrary, constants, from_c_string, functions},
};

constants! {
    EVP_PKEY_RSA: c_int = 6;
    RSA_PKCS1_OAEP_PADDING: c_int = 4;
    RSA_PKCS1_PSS_PADDING: c_int = 6;
    RSA_PSS_SALTLEN_DIGEST: c_int = -1;
    EVP_PKEY_EC: c_int = 408;
    EVP_PKEY_X25519: c_int = 1034;
    EVP_PKEY_X448: c_int = 1035;
    EVP_PKEY_ED25519: c_int = 1087;
    EVP_PKEY_ED448: c_int = 1088;
}

/// `OSSL_PARAM`.
#[repr(C)]
pub(crate) struct Parameter {
    key: *const c_char,
    data_type: c_uint,
    data: *const c_void,
    data_size: usize,
    return_size: usize,
}

impl Parameter {
    pub const END: Self = Self { key: null(), data_type: 0, data: null(), data_size: 0, return_size: 0 };

    pub fn text(key: &'static CStr, value: &CStr) -> Self {
        const UTF8_STRING: c_uint = 4;
        Self { data_type: UTF8_STRING, ..Self::bytes(key, value.to_bytes()) }
    }

    pub fn number(key: &'static CStr, value: &u32) -> Self {
        const UNSIGNED_INTEGER: c_uint = 2;
        let (data, data_size) = (std::ptr::from_ref(value).cast(), size_of_val(value));
        Self { data_type: UNSIGNED_INTEGER, data, data_size, ..Self::bytes(key, &[]) }
    }

    pub fn bytes(key: &'static CStr, value: &[u8]) -> Self {
        const OCTET_STRING: c_uint = 5;
        let (data, data_size) = (value.as_ptr().cast(), value.len());
        Self { key: key.as_ptr(), data_type: OCTET_STRING, data, data_size, return_size: usize::MAX }
    }
}

functions! {
    Version {
        fn OpenSSL_version_num() -> c_ulong;
        fn OpenSSL_version(c_int) -> *const c_char;
    }
}

functions! {
    Evp {
        fn ERR_get_error() -> c_ulong;
        fn ERR_clear_error();
        fn ERR_reason_error_string(c_ulong) -> *const c_char;
        fn EVP_CIPHER_CTX_new() -> Handle;
        fn EVP_CIPHER_CTX_free(Handle);
        fn EVP_CIPHER_CTX_ctrl(Handle, c_int, c_int, *mut c_void) -> c_int;
        fn EVP_CIPHER_CTX_set_padding(Handle, c_int) -> c_int;
        fn EVP_CIPHER_CTX_set_key_length(Handle, c_int) -> c_int;
        fn EVP_CipherInit_ex(Handle, Handle, Handle, *const u8, *const u8, c_int) -> c_int;
        fn EVP_CipherUpdate(Handle, *mut u8, *mut c_int, *const u8, c_int) -> c_int;
        fn EVP_CipherFinal_ex(Handle, *mut u8, *mut c_int) -> c_int;
        fn EVP_MD_CTX_new() -> Handle;
        fn EVP_MD_CTX_free(Handle);
        fn EVP_DigestInit_ex(Handle, Handle, Handle) -> c_int;
        fn EVP_DigestUpdate(Handle, *const u8, usize) -> c_int;
        fn EVP_DigestFinal_ex(Handle, *mut u8, *mut c_uint) -> c_int;
    }
}

functions! {
    /// Public keys and passwords, in every version.
    KeyFunctions {
        fn RAND_bytes(*mut u8, c_int) -> c_int;
        fn d2i_AutoPrivateKey(*mut Handle, &mut *const u8, c_long) -> Handle;
        fn BIO_new_mem_buf(*const c_void, c_int) -> Handle;
        fn BIO_free(Handle) -> c_int;
        fn PEM_read_bio_PrivateKey(Handle, *mut Handle, Handle, *mut c_void) -> Handle;
        fn d2i_PUBKEY(*mut Handle, &mut *const u8, c_long) -> Handle;
        fn i2d_PUBKEY(Handle, *mut *mut u8) -> c_int;
        fn i2d_PKCS8_PRIV_KEY_INFO(Handle, *mut *mut u8) -> c_int;
        fn PKCS8_PRIV_KEY_INFO_free(Handle);
        fn EVP_PKEY2PKCS8(Handle) -> Handle;
        fn EVP_PKEY_free(Handle);
        fn EVP_PKEY_CTX_new(Handle, Handle) -> Handle;
        fn EVP_PKEY_CTX_new_id(c_int, Handle) -> Handle;
        fn EVP_PKEY_CTX_free(Handle);
        fn OBJ_sn2nid(*const c_char) -> c_int;
        fn EVP_MD_CTX_reset(Handle) -> c_int;
        fn EVP_PKEY_keygen_init(Handle) -> c_int;
        fn EVP_PKEY_keygen(Handle, &mut Handle) -> c_int;
        fn EVP_PKEY_sign_init(Handle) -> c_int;
        fn EVP_PKEY_sign(Handle, *mut u8, &mut usize, *const u8, usize) -> c_int;
        fn EVP_PKEY_verify_init(Handle) -> c_int;
        fn EVP_PKEY_verify(Handle, *const u8, usize, *const u8, usize) -> c_int;
        fn EVP_PKEY_encrypt_init(Handle) -> c_int;
        fn EVP_PKEY_encrypt(Handle, *mut u8, &mut usize, *const u8, usize) -> c_int;
        fn EVP_PKEY_decrypt_init(Handle) -> c_int;
        fn EVP_PKEY_decrypt(Handle, *mut u8, &mut usize, *const u8, usize) -> c_int;
        fn EVP_PKEY_derive_init(Handle) -> c_int;
        fn EVP_PKEY_derive_set_peer(Handle, Handle) -> c_int;
        fn EVP_PKEY_derive(Handle, *mut u8, &mut usize) -> c_int;
        fn EVP_DigestSignInit(Handle, &mut Handle, Handle, Handle, Handle) -> c_int;
        fn EVP_DigestSign(Handle, *mut u8, &mut usize, *const u8, usize) -> c_int;
        fn EVP_DigestVerifyInit(Handle, &mut Handle, Handle, Handle, Handle) -> c_int;
        fn EVP_DigestVerify(Handle, *const u8, usize, *const u8, usize) -> c_int;
        fn PKCS5_PBKDF2_HMAC(*const u8, c_int, *const u8, c_int, c_int, Handle, c_int, *mut u8) -> c_int;
    }
}

functions! {
    /// BoringSSL lacks it.
    TextSettings {
        fn EVP_PKEY_CTX_ctrl_str(Handle, *const c_char, *const c_char) -> c_int;
    }

    /// LibreSSL lacks these two.
    Scrypt {
        fn EVP_PBE_scrypt(*const u8, usize, *const u8, usize, u64, u64, u64, u64, *mut u8, usize) -> c_int;
    }

    Xof {
        fn EVP_DigestFinalXOF(Handle, *mut u8, usize) -> c_int;
    }

    /// BoringSSL, AWS-LC and LibreSSL have it.
    Hkdf {
        fn HKDF(*mut u8, usize, Handle, *const u8, usize, *const u8, usize, *const u8, usize) -> c_int;
    }

    /// BoringSSL and AWS-LC.
    Fork {
        fn EVP_AEAD_CTX_zero(Handle);
        fn EVP_AEAD_CTX_init(Handle, Handle, *const u8, usize, usize, Handle) -> c_int;
        fn EVP_AEAD_CTX_cleanup(Handle);
        fn EVP_AEAD_CTX_seal_scatter(
            Handle, *mut u8, *mut u8, &mut usize, usize, *const u8, usize, *const u8, usize, *const u8, usize, *const u8,
            usize,
        ) -> c_int;
        fn EVP_AEAD_CTX_open_gather(
            Handle, *mut u8, *const u8, usize, *const u8, usize, *const u8, usize, *const u8, usize,
        ) -> c_int;
        fn EVP_PKEY_CTX_set_signature_md(Handle, Handle) -> c_int;
        fn EVP_PKEY_CTX_set_rsa_oaep_md(Handle, Handle) -> c_int;
        fn EVP_PKEY_CTX_set_rsa_mgf1_md(Handle, Handle) -> c_int;
        fn EVP_PKEY_CTX_set_rsa_padding(Handle, c_int) -> c_int;
        fn EVP_PKEY_CTX_set_rsa_pss_saltlen(Handle, c_int) -> c_int;
        fn EVP_PKEY_CTX_set_rsa_keygen_bits(Handle, c_int) -> c_int;
        fn EVP_PKEY_CTX_set_ec_paramgen_curve_nid(Handle, c_int) -> c_int;
    }
}

functions! {
    /// Version 1.1.1, and the forks.
    Classic {
        fn EVP_get_cipherbyname(*const c_char) -> Handle;
        fn EVP_get_digestbyname(*const c_char) -> Handle;
        fn HMAC_CTX_new() -> Handle;
        fn HMAC_CTX_free(Handle);
        fn HMAC_Init_ex(Handle, *const u8, c_int, Handle, Handle) -> c_int;
        fn HMAC_Update(Handle, *const u8, usize) -> c_int;
        fn HMAC_Final(Handle, *mut u8, *mut c_uint) -> c_int;
    }
}

functions! {
    /// Version 3 and later.
    Providers {
        fn OSSL_PROVIDER_try_load(Handle, *const c_char, c_int) -> Handle;
        fn OSSL_PROVIDER_set_default_search_path(Handle, *const c_char) -> c_int;
        fn EVP_default_properties_is_fips_enabled(Handle) -> c_int;
        fn EVP_CIPHER_fetch(Handle, *const c_char, *const c_char) -> Handle;
        fn EVP_MD_fetch(Handle, *const c_char, *const c_char) -> Handle;
        fn EVP_MAC_fetch(Handle, *const c_char, *const c_char) -> Handle;
        fn EVP_MAC_CTX_new(Handle) -> Handle;
        fn EVP_MAC_CTX_free(Handle);
        fn EVP_MAC_CTX_set_params(Handle, *const Parameter) -> c_int;
        fn EVP_MAC_init(Handle, *const u8, usize, *const Parameter) -> c_int;
        fn EVP_MAC_update(Handle, *const u8, usize) -> c_int;
        fn EVP_MAC_final(Handle, *mut u8, *mut usize, usize) -> c_int;
        fn EVP_KDF_fetch(Handle, *const c_char, *const c_char) -> Handle;
        fn EVP_KDF_CTX_new(Handle) -> Handle;
        fn EVP_KDF_CTX_free(Handle);
        fn EVP_KDF_CTX_set_params(Handle, *const Parameter) -> c_int;
        fn EVP_KDF_derive(Handle, *mut u8, usize, *const Parameter) -> c_int;
        fn EVP_PKEY_CTX_new_from_name(Handle, *const c_char, *const c_char) -> Handle;
        fn EVP_PKEY_new_raw_private_key_ex(Handle, *const c_char, *const c_char, *const u8, usize) -> Handle;
        fn EVP_PKEY_new_raw_public_key_ex(Handle, *const c_char, *const c_char, *const u8, usize) -> Handle;
        fn EVP_PKEY_get_raw_private_key(Handle, *mut u8, &mut usize) -> c_int;
        fn EVP_PKEY_get_raw_public_key(Handle, *mut u8, &mut usize) -> c_int;
        fn EVP_PKEY_encapsulate_init(Handle, *const Parameter) -> c_int;
        fn EVP_PKEY_encapsulate(Handle, *mut u8, &mut usize, *mut u8, &mut usize) -> c_int;
        fn EVP_PKEY_decapsulate_init(Handle, *const Parameter) -> c_int;
        fn EVP_PKEY_decapsulate(Handle, *mut u8, &mut usize, *const u8, usize) -> c_int;
    }
}

pub(super) enum Generation {
    Classic(Classic),
    Providers(Providers),
}

pub(super) struct Api {
    pub evp: Evp,
    /// A build can leave some of them out, and its ciphers are still measured.
    keys: Result<KeyFunctions, String>,
    pub generation: Generation,
    pub fork: Option<Fork>,
    pub text_settings: Option<TextSettings>,
    pub scrypt: Option<Scrypt>,
    pub xof: Option<Xof>,
    pub hkdf: Option<Hkdf>,
    pub is_openssl: bool,
    banner: String,
    lacks_legacy_provider: bool,
}

impl Api {
    pub fn load(library: &SharedLibrary) -> Result<Self, String> {
        const CHECKED: &str = "ciphergauge works with OpenSSL 1.1.1 and later";
        let version = Version::load(library).map_err(|_| format!("this OpenSSL is older than 1.1; {CHECKED}"))?;
        // SAFETY: both take no pointers; the second returns a static string.
        let (number, banner) =
            unsafe { ((version.OpenSSL_version_num)(), from_c_string((version.OpenSSL_version)(0))) };
        let generation = match (number >> 28, number >> 12) {
            // LibreSSL gives every release the number 2.
            (_, 0x10101) | (2, _) => Generation::Classic(Classic::load(library)?),
            (3.., _) => Generation::Providers(Providers::load(library)?),
            _ => return Err(format!("this is {banner}; {CHECKED}")),
        };
        let lacks_legacy_provider = match &generation {
            Generation::Providers(providers) => !load_legacy_provider(providers, library.named_path.as_deref()),
            Generation::Classic(_) => false,
        };
        Ok(Self {
            evp: Evp::load(library)?,
            keys: KeyFunctions::load(library),
            generation,
            fork: Fork::load(library).ok(),
            text_settings: TextSettings::load(library).ok(),
            scrypt: Scrypt::load(library).ok(),
            xof: Xof::load(library).ok(),
            hkdf: Hkdf::load(library).ok(),
            is_openssl: banner.starts_with("OpenSSL") && !banner.contains("compatible"),
            banner,
            lacks_legacy_provider,
        })
    }

    pub fn name_and_version(&self) -> (String, String) {
        // AWS-LC may call itself "OpenSSL 1.1.1 (compatible; AWS-LC 1.2.3)".
        let own = self.banner.rsplit_once("compatible; ").map_or(&*self.banner, |(_, own)| own.trim_end_matches(')'));
        let mut words = own.split_whitespace().map(String::from);
        (words.next().unwrap_or_default(), words.next().unwrap_or_default())
    }

    pub fn cipher(&self, name: &CStr) -> Outcome<Handle> {
        // SAFETY: `name` is a C string, and null selects the default context and properties.
        self.offered(unsafe {
            match &self.generation {
                Generation::Classic(classic) => (classic.EVP_get_cipherbyname)(name.as_ptr()),
                Generation::Providers(providers) => (providers.EVP_CIPHER_fetch)(NONE, name.as_ptr(), null()),
            }
        })
    }

    pub fn digest(&self, name: &CStr) -> Outcome<Handle> {
        // SAFETY: as in `cipher`.
        self.offered(unsafe {
            match &self.generation {
                Generation::Classic(classic) => (classic.EVP_get_digestbyname)(name.as_ptr()),
                Generation::Providers(providers) => (providers.EVP_MD_fetch)(NONE, name.as_ptr(), null()),
            }
        })
    }

    pub fn offered(&self, fetched: Handle) -> Outcome<Handle> {
        let hint = if self.lacks_legacy_provider { ", and its legacy provider was not found" } else { "" };
        self.offered_or(fetched, || {
            format!("this build of {} does not have this algorithm{hint}", self.name_and_version().0)
        })
    }

    /// `reason` is given unless FIPS mode may be the cause.
    pub fn offered_or(&self, fetched: Handle, reason: impl FnOnce() -> String) -> Outcome<Handle> {
        fetched.found().ok_or_else(|| {
            self.take_error();
            let is_fips = match &self.generation {
                // SAFETY: null selects the default context.
                Generation::Providers(providers) => unsafe {
                    (providers.EVP_default_properties_is_fips_enabled)(NONE) != 0
                },
                Generation::Classic(_) => false,
            };
            if is_fips { forbidden_by_fips("OpenSSL") } else { Fault::unsupported(reason()) }
        })
    }

    #[inline]
    pub fn check(&self, status: c_int, function: &'static str) -> Outcome {
        if status > 0 { Ok(()) } else { Err(Fault::failed(format!("{function} failed: {}", self.take_error()))) }
    }

    /// For a call that fails only on input which is not authentic.
    #[inline]
    pub fn accepted(&self, status: c_int) -> Outcome {
        self.check(status, "").map_err(|_| Fault::Refused)
    }

    pub fn key_functions(&self) -> Outcome<&KeyFunctions> {
        self.keys.as_ref().map_err(|reason| Fault::unsupported(reason.clone()))
    }

    /// The oldest reason in this thread's error queue, which is then emptied.
    #[cold]
    pub fn take_error(&self) -> String {
        // SAFETY: none takes a pointer; the reason is a static string or null.
        unsafe {
            let reason = from_c_string((self.evp.ERR_reason_error_string)((self.evp.ERR_get_error)()));
            (self.evp.ERR_clear_error)();
            if reason.is_empty() { "no reason given".into() } else { reason }
        }
    }
}

/// The line that names the CPU features in use.
pub(super) fn cpu_info(library: &SharedLibrary) -> Result<String, String> {
    const CPU_INFO: c_int = 9;
    let version = Version::load(library)?;
    // SAFETY: it returns a static string, even for a number that it does not know.
    Ok(unsafe { from_c_string((version.OpenSSL_version)(CPU_INFO)) })
}

/// DES, Blowfish, RC2 and MD4 live in the legacy provider. A copy that the user named must use its own, found beside
/// it: the path compiled into it may lead to the system's, whose code would then be timed under the copy's name.
fn load_legacy_provider(providers: &Providers, named_path: Option<&Path>) -> bool {
    const KEEP_DEFAULT_PROVIDER: c_int = 1;
    let real_path = named_path.map(|path| path.canonicalize().unwrap_or_else(|_| path.into()));
    if let Some(folder) = real_path.as_deref().and_then(Path::parent) {
        let (installed, build_tree) = (folder.join("ossl-modules"), folder.join("providers"));
        let modules = if build_tree.is_dir() && !installed.is_dir() { build_tree } else { installed };
        let Ok(modules) = CString::new(modules.into_os_string().into_encoded_bytes()) else { return false };
        // SAFETY: the path is a C string, which OpenSSL copies.
        unsafe { (providers.OSSL_PROVIDER_set_default_search_path)(NONE, modules.as_ptr()) };
    }
    // SAFETY: the name is a C string.
    unsafe { (providers.OSSL_PROVIDER_try_load)(NONE, c"legacy".as_ptr(), KEEP_DEFAULT_PROVIDER) }.found().is_some()
}

#[test]
fn the_bindings_match_the_headers_of_the_forks() {
    use crate::headers::{Headers, prefix_of};
    let files = ["openssl/evp.h", "openssl/hkdf.h", "openssl/err.h", "openssl/hmac.h", "openssl/obj.h"];
    let tables = [Fork::SIGNATURES, Hkdf::SIGNATURES, Scrypt::SIGNATURES];
    for folder in ["/usr/include/android".into()].into_iter().chain(prefix_of("AWS_LC").map(|it| it + "/include")) {
        let headers = Headers::new(&files).searching(folder).fit(&["EVP_AEAD_CTX"], super::fork_aead::CONTEXT_BYTES);
        headers.declare(&[""], &tables).check();
    }
    if let Some(prefix) = prefix_of("LIBRESSL") {
        let tables = [Evp::SIGNATURES, Classic::SIGNATURES, TextSettings::SIGNATURES, Hkdf::SIGNATURES];
        Headers::new(&files[..4]).searching(prefix + "/include").declare(&[""], &tables).check();
    }
}

#[test]
fn the_bindings_match_the_headers() {
    crate::headers::Headers::new(&[
        "openssl/err.h",
        "openssl/evp.h",
        "openssl/hmac.h",
        "openssl/kdf.h",
        "openssl/pem.h",
        "openssl/provider.h",
        "openssl/rand.h",
        "openssl/rsa.h",
        "openssl/x509.h",
    ])
    .declare(
        &[""],
        &[Version::SIGNATURES, Evp::SIGNATURES, KeyFunctions::SIGNATURES, Classic::SIGNATURES, Providers::SIGNATURES],
    )
    .declare(&[""], &[TextSettings::SIGNATURES, Scrypt::SIGNATURES, Xof::SIGNATURES])
    .hold([format!("sizeof(OSSL_PARAM) == {}", size_of::<Parameter>())])
    .define(CONSTANTS)
    .check();
}
