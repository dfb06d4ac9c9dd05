//! The functions and descriptors of Nettle that are used.

use std::ffi::{c_char, c_int, c_uint};

use ciphergauge_catalog::Outcome;

use crate::{
    common::lacks,
    dynamic::{Handle, SharedLibrary, functions},
};

pub(super) const NAME: &str = "Nettle";

pub(super) struct Nettle {
    pub library: SharedLibrary,
    pub api: &'static Api,
    pub version: String,
    pub is_version_3: bool,
}

/// A `*_digest` function, as version 3 declares it.
pub(super) type DigestFunction = unsafe extern "C" fn(Handle, usize, *mut u8);

/// Ends a message. Version 4 dropped the length, and always gives the whole digest.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    Truncating(DigestFunction),
    Whole(unsafe extern "C" fn(Handle, *mut u8), usize),
}

impl Finish {
    pub fn new(nettle: &Nettle, function: DigestFunction, digest_bytes: usize) -> Self {
        // SAFETY: that is its true type in version 4.
        let whole = unsafe { std::mem::transmute::<DigestFunction, unsafe extern "C" fn(Handle, *mut u8)>(function) };
        if nettle.is_version_3 { Self::Truncating(function) } else { Self::Whole(whole, digest_bytes) }
    }

    /// # Safety
    /// The context is the function's own, and `digest` is no longer than the whole.
    #[inline]
    pub unsafe fn call(self, context: Handle, digest: &mut [u8]) {
        // SAFETY: the caller's promise; no digest has more than 64 bytes.
        unsafe {
            match self {
                Self::Truncating(finish) => finish(context, digest.len(), digest.as_mut_ptr()),
                Self::Whole(finish, bytes) if bytes == digest.len() => finish(context, digest.as_mut_ptr()),
                Self::Whole(finish, _) => {
                    let mut whole = [0; 64];
                    finish(context, whole.as_mut_ptr());
                    digest.copy_from_slice(&whole[..digest.len()]);
                }
            }
        }
    }
}

/// Room for any context that has no descriptor to give its size.
pub(super) const CONTEXT_BYTES: usize = 8192;

/// `nettle_cipher_func`: a context, a length, the output and the input.
pub(super) type BlockFunction = unsafe extern "C" fn(Handle, usize, *mut u8, *const u8);
pub(super) type KeyFunction = unsafe extern "C" fn(Handle, *const u8);

/// `struct nettle_cipher`.
#[repr(C)]
pub(super) struct CipherDescriptor {
    name: *const c_char,
    pub context_size: c_uint,
    block_size: c_uint,
    key_size: c_uint,
    pub set_encrypt_key: KeyFunction,
    pub set_decrypt_key: KeyFunction,
    pub encrypt: BlockFunction,
    pub decrypt: BlockFunction,
}

/// `struct nettle_hash`.
#[repr(C)]
pub(crate) struct HashDescriptor {
    name: *const c_char,
    pub context_size: c_uint,
    pub digest_size: c_uint,
    block_size: c_uint,
    pub init: unsafe extern "C" fn(Handle),
    pub update: unsafe extern "C" fn(Handle, usize, *const u8),
    pub digest: DigestFunction,
}

/// `struct nettle_mac`.
#[repr(C)]
pub(super) struct MacDescriptor {
    name: *const c_char,
    pub context_size: c_uint,
    pub digest_size: c_uint,
    pub key_size: c_uint,
    pub set_key: KeyFunction,
    pub update: unsafe extern "C" fn(Handle, usize, *const u8),
    pub digest: DigestFunction,
}

// SAFETY: a descriptor is constant.
unsafe impl Sync for MacDescriptor {}

// SAFETY: a descriptor is constant.
unsafe impl Sync for HashDescriptor {}

/// # Safety
/// `T` is the type of `nettle_NAME`.
pub(super) unsafe fn descriptor<T>(library: &SharedLibrary, name: &str) -> Outcome<&'static T> {
    // SAFETY: the caller's promise; the address of a constant is a reference to it.
    unsafe { library.function::<&'static T>(&format!("nettle_{name}")) }.map_err(|_| lacks(NAME))
}

functions! {
    Version {
        fn nettle_version_major() -> c_int;
        fn nettle_version_minor() -> c_int;
    }

    Api {
        fn cbc_encrypt(Handle, BlockFunction, usize, *mut u8, usize, *mut u8, *const u8);
        fn cbc_decrypt(Handle, BlockFunction, usize, *mut u8, usize, *mut u8, *const u8);
        fn cfb_encrypt(Handle, BlockFunction, usize, *mut u8, usize, *mut u8, *const u8);
        fn cfb_decrypt(Handle, BlockFunction, usize, *mut u8, usize, *mut u8, *const u8);
        fn ctr_crypt(Handle, BlockFunction, usize, *mut u8, usize, *mut u8, *const u8);
        fn des_set_key(Handle, *const u8) -> c_int;
        fn des3_set_key(Handle, *const u8) -> c_int;
        fn blowfish_set_key(Handle, usize, *const u8) -> c_int;
        fn arctwo_set_key_ekb(Handle, usize, *const u8, c_uint);
        fn chacha_set_key(Handle, *const u8);
        fn chacha_set_nonce(Handle, *const u8);
        fn chacha_set_counter(Handle, *const u8);
        fn chacha_crypt(Handle, usize, *mut u8, *const u8);
        fn memeql_sec(*const u8, *const u8, usize) -> c_int;
    }

    /// With any hash. Version 4 dropped these.
    AnyHmac {
        fn hmac_set_key(Handle, Handle, Handle, *const HashDescriptor, usize, *const u8);
        fn hmac_digest(Handle, Handle, Handle, *const HashDescriptor, usize, *mut u8);
    }

    HmacKey {
        fn set_key(Handle, usize, *const u8);
    }

    /// From version 3.7: the output, the password, the scheme, the cost and the salt.
    Bcrypt {
        fn blowfish_bcrypt_hash(*mut u8, usize, *const u8, usize, *const u8, c_int, *const u8) -> c_int;
    }

    /// A block cipher without a descriptor, or the middle of an authenticated cipher.
    Transform {
        fn encrypt(Handle, usize, *mut u8, *const u8);
        fn decrypt(Handle, usize, *mut u8, *const u8);
    }

    /// The password, the iterations, the salt and the output.
    Pbkdf2 {
        fn sha1(usize, *const u8, c_uint, usize, *const u8, usize, *mut u8);
        fn sha256(usize, *const u8, c_uint, usize, *const u8, usize, *mut u8);
        fn sha384(usize, *const u8, c_uint, usize, *const u8, usize, *mut u8);
        fn sha512(usize, *const u8, c_uint, usize, *const u8, usize, *mut u8);
    }

    /// From version 3.8.
    AesCbc {
        fn encrypt(Handle, *mut u8, usize, *mut u8, *const u8);
    }

    Xts {
        fn set_encrypt_key(Handle, *const u8);
        fn set_decrypt_key(Handle, *const u8);
        fn encrypt_message(Handle, *const u8, usize, *mut u8, *const u8);
        fn decrypt_message(Handle, *const u8, usize, *mut u8, *const u8);
    }

    Authenticator {
        fn set_key(Handle, *const u8);
        fn update(Handle, usize, *const u8);
    }

    /// See [`Finish`].
    Tag {
        fn digest(Handle, usize, *mut u8);
    }

    GcmNonce {
        fn set_iv(Handle, usize, *const u8);
    }

    CcmNonce {
        fn set_nonce(Handle, usize, *const u8, usize, usize, usize);
    }

    ChaChaNonce {
        fn set_nonce(Handle, *const u8);
    }
}

#[test]
fn the_bindings_match_the_headers() {
    use std::mem::offset_of;
    macro_rules! layout {
        ($ours:ty, $theirs:literal: $($field:ident),+) => {[
            format!("sizeof({}) == {}", $theirs, size_of::<$ours>()),
            $(format!("offsetof({}, {}) == {}", $theirs, stringify!($field), offset_of!($ours, $field))),+
        ]};
    }
    let (gcm, ccm) = (["gcm_aes128_", "gcm_aes192_", "gcm_aes256_"], ["ccm_aes128_", "ccm_aes192_", "ccm_aes256_"]);
    let calls = [
        "nettle_cipher_func *) nullptr, \"vp8mc\"",
        "nettle_set_key_func *) nullptr, \"vpc\"",
        "nettle_hash_init_func *) nullptr, \"vp\"",
        "nettle_hash_update_func *) nullptr, \"vp8c\"",
    ];
    let files = [
        "nettle/arctwo.h",
        "nettle/blowfish.h",
        "nettle/cbc.h",
        "nettle/ccm.h",
        "nettle/cfb.h",
        "nettle/chacha-poly1305.h",
        "nettle/ctr.h",
        "nettle/des.h",
        "nettle/gcm.h",
        "nettle/hmac.h",
        "nettle/memops.h",
        "nettle/nettle-meta.h",
        "nettle/pbkdf2.h",
        "nettle/version.h",
        "nettle/xts.h",
    ];
    let matches = |call: &str| format!("matches(({})", call.replace('8', &size_of::<usize>().to_string()));
    let of_every_version = |headers: crate::headers::Headers| {
        headers
    .declare(&[""], &[Version::SIGNATURES, Api::SIGNATURES, Bcrypt::SIGNATURES])
    .declare(&["hmac_sha1_", "hmac_sha256_", "hmac_sha384_"], &[HmacKey::SIGNATURES])
    .hold(layout!(MacDescriptor, "nettle_mac": context_size, digest_size, key_size, set_key, update, digest))
    .declare(&["des_", "des3_", "blowfish_", "arctwo_"], &[Transform::SIGNATURES])
    .declare(&["cbc_aes128_", "cbc_aes192_", "cbc_aes256_"], &[AesCbc::SIGNATURES])
    .declare(&["pbkdf2_hmac_"], &[Pbkdf2::SIGNATURES])
    .declare(&["xts_aes128_", "xts_aes256_"], &[Xts::SIGNATURES])
    .declare(&gcm, &[Authenticator::SIGNATURES, Transform::SIGNATURES, GcmNonce::SIGNATURES])
    .declare(&ccm, &[Authenticator::SIGNATURES, Transform::SIGNATURES, CcmNonce::SIGNATURES])
    .declare(&["chacha_poly1305_"], &[Authenticator::SIGNATURES, Transform::SIGNATURES, ChaChaNonce::SIGNATURES])
    .fit(&["des3_ctx", "blowfish_ctx", "arctwo_ctx", "chacha_ctx", "xts_aes256_key"], CONTEXT_BYTES)
    .fit(&["gcm_aes256_ctx", "ccm_aes256_ctx", "chacha_poly1305_ctx"], CONTEXT_BYTES)
    .hold(calls.map(matches))
    .hold(layout!(CipherDescriptor, "nettle_cipher": context_size, set_encrypt_key, set_decrypt_key, encrypt, decrypt))
    .hold(layout!(HashDescriptor, "nettle_hash": context_size, digest_size, init, update, digest))
    };
    of_every_version(crate::headers::Headers::new(&files))
        .declare(&[""], &[AnyHmac::SIGNATURES])
        .declare(&[&gcm[..], &ccm, &["chacha_poly1305_"]].concat(), &[Tag::SIGNATURES])
        .hold([matches("nettle_hash_digest_func *) nullptr, \"vp8m\"")])
        .check();
    if let Some(prefix) = crate::headers::prefix_of("NETTLE_4") {
        let digests = ["(nettle_hash_digest_func *) nullptr", "gcm_aes128_digest", "chacha_poly1305_digest"];
        of_every_version(crate::headers::Headers::new(&files).searching(prefix + "/include"))
            .hold(digests.map(|digest| format!("matches({digest}, \"vpm\")")))
            .check();
    }
}
