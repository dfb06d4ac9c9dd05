//! The functions and numbers of PSA that are used.

use std::ffi::c_int;

use ciphergauge_catalog::{Fault, HashFunction, Outcome};

use crate::{
    common::lacks,
    dynamic::{Handle, SharedLibrary, constants, functions},
};

/// Room for any operation or any attributes, whatever options the library was built with.
pub(super) const STRUCTURE_BYTES: usize = 8192;

constants! {
    PSA_ERROR_NOT_SUPPORTED: c_int = -134;
    PSA_ERROR_INVALID_ARGUMENT: c_int = -135;
    PSA_ERROR_INVALID_SIGNATURE: c_int = -149;
    PSA_ALG_MD5: u32 = 0x0200_0003;
    PSA_ALG_RIPEMD160: u32 = 0x0200_0004;
    PSA_ALG_SHA_1: u32 = 0x0200_0005;
    PSA_ALG_SHA_224: u32 = 0x0200_0008;
    PSA_ALG_SHA_256: u32 = 0x0200_0009;
    PSA_ALG_SHA_384: u32 = 0x0200_000a;
    PSA_ALG_SHA_512: u32 = 0x0200_000b;
    PSA_ALG_SHA3_224: u32 = 0x0200_0010;
    PSA_ALG_SHA3_256: u32 = 0x0200_0011;
    PSA_ALG_SHA3_384: u32 = 0x0200_0012;
    PSA_ALG_SHA3_512: u32 = 0x0200_0013;
    PSA_ALG_HASH_MASK: u32 = 0xff;
    PSA_ALG_HMAC_BASE: u32 = 0x0380_0000;
    PSA_ALG_CMAC: u32 = 0x03c0_0200;
    PSA_ALG_STREAM_CIPHER: u32 = 0x0480_0100;
    PSA_ALG_CTR: u32 = 0x04c0_1000;
    PSA_ALG_CFB: u32 = 0x04c0_1100;
    PSA_ALG_OFB: u32 = 0x04c0_1200;
    PSA_ALG_ECB_NO_PADDING: u32 = 0x0440_4400;
    PSA_ALG_CBC_NO_PADDING: u32 = 0x0440_4000;
    PSA_ALG_CCM: u32 = 0x0550_0100;
    PSA_ALG_GCM: u32 = 0x0550_0200;
    PSA_ALG_CHACHA20_POLY1305: u32 = 0x0510_0500;
    PSA_ALG_HKDF_BASE: u32 = 0x0800_0100;
    PSA_ALG_RSA_PKCS1V15_SIGN_BASE: u32 = 0x0600_0200;
    PSA_ALG_RSA_PSS_BASE: u32 = 0x0600_0300;
    PSA_ALG_ECDSA_BASE: u32 = 0x0600_0600;
    PSA_ALG_RSA_OAEP_BASE: u32 = 0x0700_0300;
    PSA_ALG_ECDH: u32 = 0x0902_0000;
    PSA_KEY_TYPE_HMAC: u16 = 0x1100;
    PSA_KEY_TYPE_AES: u16 = 0x2400;
    PSA_KEY_TYPE_ARIA: u16 = 0x2406;
    PSA_KEY_TYPE_CAMELLIA: u16 = 0x2403;
    PSA_KEY_TYPE_CHACHA20: u16 = 0x2004;
    PSA_KEY_TYPE_RSA_PUBLIC_KEY: u16 = 0x4001;
    PSA_KEY_TYPE_ECC_PUBLIC_KEY_BASE: u16 = 0x4100;
    PSA_KEY_TYPE_CATEGORY_FLAG_PAIR: u16 = 0x3000;
    PSA_ECC_FAMILY_SECP_R1: u16 = 0x12;
    PSA_ECC_FAMILY_SECP_K1: u16 = 0x17;
    PSA_ECC_FAMILY_MONTGOMERY: u16 = 0x41;
    PSA_KEY_USAGE_EXPORT: u32 = 1;
    PSA_KEY_USAGE_ENCRYPT: u32 = 0x100;
    PSA_KEY_USAGE_DECRYPT: u32 = 0x200;
    PSA_KEY_USAGE_SIGN_MESSAGE: u32 = 0x400;
    PSA_KEY_USAGE_VERIFY_MESSAGE: u32 = 0x800;
    PSA_KEY_USAGE_SIGN_HASH: u32 = 0x1000;
    PSA_KEY_USAGE_VERIFY_HASH: u32 = 0x2000;
    PSA_KEY_USAGE_DERIVE: u32 = 0x4000;
    PSA_KEY_DERIVATION_INPUT_SECRET: u16 = 0x101;
    PSA_KEY_DERIVATION_INPUT_SALT: u16 = 0x202;
    PSA_KEY_DERIVATION_INPUT_INFO: u16 = 0x203;
}

/// These are not in every version's headers.
pub(super) const PSA_KEY_TYPE_DES: u16 = 0x2301;
pub(super) const PSA_ALG_PBKDF2_HMAC_BASE: u32 = 0x0880_0100;
pub(super) const PSA_KEY_DERIVATION_INPUT_PASSWORD: u16 = 0x102;
pub(super) const PSA_KEY_DERIVATION_INPUT_COST: u16 = 0x205;

functions! {
    /// A key is a number of 32 bits, and so is an algorithm.
    Functions {
        fn crypto_init() -> c_int;
        fn generate_random(*mut u8, usize) -> c_int;
        fn import_key(Handle, *const u8, usize, &mut u32) -> c_int;
        fn generate_key(Handle, &mut u32) -> c_int;
        fn export_key(u32, *mut u8, usize, &mut usize) -> c_int;
        fn export_public_key(u32, *mut u8, usize, &mut usize) -> c_int;
        fn destroy_key(u32) -> c_int;
        fn hash_compute(u32, *const u8, usize, *mut u8, usize, &mut usize) -> c_int;
        fn hash_setup(Handle, u32) -> c_int;
        fn hash_finish(Handle, *mut u8, usize, &mut usize) -> c_int;
        fn mac_compute(u32, u32, *const u8, usize, *mut u8, usize, &mut usize) -> c_int;
        fn mac_sign_setup(Handle, u32, u32) -> c_int;
        fn mac_sign_finish(Handle, *mut u8, usize, &mut usize) -> c_int;
        fn hash_update(Handle, *const u8, usize) -> c_int;
        fn mac_update(Handle, *const u8, usize) -> c_int;
        fn hash_abort(Handle) -> c_int;
        fn mac_abort(Handle) -> c_int;
        fn cipher_abort(Handle) -> c_int;
        fn cipher_encrypt_setup(Handle, u32, u32) -> c_int;
        fn cipher_decrypt_setup(Handle, u32, u32) -> c_int;
        fn cipher_set_iv(Handle, *const u8, usize) -> c_int;
        fn cipher_update(Handle, *const u8, usize, *mut u8, usize, &mut usize) -> c_int;
        fn aead_encrypt(u32, u32, *const u8, usize, *const u8, usize, *const u8, usize, *mut u8, usize, &mut usize) -> c_int;
        fn aead_decrypt(u32, u32, *const u8, usize, *const u8, usize, *const u8, usize, *mut u8, usize, &mut usize) -> c_int;
        fn key_derivation_setup(Handle, u32) -> c_int;
        fn key_derivation_input_bytes(Handle, u16, *const u8, usize) -> c_int;
        fn key_derivation_output_bytes(Handle, *mut u8, usize) -> c_int;
        fn key_derivation_abort(Handle) -> c_int;
        fn sign_message(u32, u32, *const u8, usize, *mut u8, usize, &mut usize) -> c_int;
        fn verify_message(u32, u32, *const u8, usize, *const u8, usize) -> c_int;
        fn asymmetric_encrypt(u32, u32, *const u8, usize, *const u8, usize, *mut u8, usize, &mut usize) -> c_int;
        fn asymmetric_decrypt(u32, u32, *const u8, usize, *const u8, usize, *mut u8, usize, &mut usize) -> c_int;
        fn raw_key_agreement(u32, u32, *const u8, usize, *mut u8, usize, &mut usize) -> c_int;
    }

    /// From version 3.5.
    Cost {
        fn key_derivation_input_integer(Handle, u16, u64) -> c_int;
    }
}

pub(crate) struct Psa {
    pub(super) functions: Functions,
    pub(super) cost: Option<Cost>,
    /// The word of a key's attributes that holds its usage. The algorithm follows it.
    pub(super) usage_word: usize,
    pub is_thread_safe: bool,
}

impl Psa {
    pub fn start(library: &SharedLibrary, release: (u8, u8)) -> Outcome<&'static Self> {
        let functions = Functions::load_family(library, "psa_")
            .map_err(|_| Fault::unsupported("it takes Mbed TLS 2.28 or later, built with its PSA interface"))?;
        // SAFETY: takes no arguments.
        check(unsafe { (functions.crypto_init)() })?;
        Ok(Box::leak(Box::new(Self {
            functions,
            cost: Cost::load_family(library, "psa_").ok(),
            usage_word: usage_word(release),
            is_thread_safe: release >= (3, 6) && library.file_of("mbedtls_mutex_lock").is_some(),
        })))
    }
}

/// Version 3.6 moved a key's identifier behind its policy.
fn usage_word(release: (u8, u8)) -> usize {
    if release < (3, 6) { 3 } else { 2 }
}

pub(super) fn hash_number(hash: HashFunction) -> Outcome<u32> {
    Ok(match hash {
        HashFunction::Md5 => PSA_ALG_MD5,
        HashFunction::Ripemd160 => PSA_ALG_RIPEMD160,
        HashFunction::Sha1 => PSA_ALG_SHA_1,
        HashFunction::Sha224 => PSA_ALG_SHA_224,
        HashFunction::Sha256 => PSA_ALG_SHA_256,
        HashFunction::Sha384 => PSA_ALG_SHA_384,
        HashFunction::Sha512 => PSA_ALG_SHA_512,
        HashFunction::Sha3_224 => PSA_ALG_SHA3_224,
        HashFunction::Sha3_256 => PSA_ALG_SHA3_256,
        HashFunction::Sha3_384 => PSA_ALG_SHA3_384,
        HashFunction::Sha3_512 => PSA_ALG_SHA3_512,
        _ => return Err(absent()),
    })
}

pub(super) fn with_hash(base: u32, hash: HashFunction) -> Outcome<u32> {
    hash_number(hash).map(|number| base | number & PSA_ALG_HASH_MASK)
}

pub(super) fn absent() -> Fault {
    lacks("Mbed TLS's PSA interface")
}

#[inline]
pub(super) fn check(status: c_int) -> Outcome {
    #[cold]
    fn fault(status: c_int) -> Fault {
        match status {
            PSA_ERROR_INVALID_SIGNATURE => Fault::Refused,
            PSA_ERROR_NOT_SUPPORTED => {
                Fault::unsupported("this build of Mbed TLS does not have this algorithm or length")
            }
            PSA_ERROR_INVALID_ARGUMENT => Fault::unsupported("Mbed TLS does not take one of these lengths"),
            _ => Fault::failed(format!("Mbed TLS failed with the PSA status {status}")),
        }
    }
    if status == 0 { Ok(()) } else { Err(fault(status)) }
}

#[test]
fn the_bindings_match_the_headers() {
    use crate::headers::{Headers, prefix_of};
    let operations = ["hash", "mac", "cipher", "key_derivation"].map(|name| &*format!("psa_{name}_operation_t").leak());
    let of_every_version = |headers: Headers, policy: &str, release| {
        headers
            .declare(&["psa_"], &[Functions::SIGNATURES])
            .define(CONSTANTS)
            .fit(&operations, STRUCTURE_BYTES)
            .hold([format!("offsetof(psa_key_attributes_t, {policy}) == {}", 4 * usage_word(release))])
    };
    of_every_version(Headers::new(&["psa/crypto.h"]), "core.policy", (2, 28)).check();
    for prefix in ["MBEDTLS_3", "MBEDTLS_4"].into_iter().filter_map(prefix_of) {
        let later = [
            ("PSA_ALG_PBKDF2_HMAC_BASE", PSA_ALG_PBKDF2_HMAC_BASE.into()),
            ("PSA_KEY_DERIVATION_INPUT_PASSWORD", PSA_KEY_DERIVATION_INPUT_PASSWORD.into()),
            ("PSA_KEY_DERIVATION_INPUT_COST", PSA_KEY_DERIVATION_INPUT_COST.into()),
        ];
        let headers = Headers::new(&["psa/crypto.h"]).searching(prefix + "/include");
        of_every_version(headers, "private_policy", (3, 6))
            .declare(&["psa_"], &[Cost::SIGNATURES])
            .define(&later)
            .check();
    }
}
