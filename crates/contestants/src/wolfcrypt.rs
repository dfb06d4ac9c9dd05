//! wolfSSL's own ciphers and hashes. The sizes of its structures depend on its build, so each gets ample room.
#![allow(unsafe_code)]

use std::{ffi::c_int, ptr::null};

use ciphergauge_catalog::{
    Aead, AeadCipher, Algorithm, BlockCipher, Buffers, Cipher, Direction, Fault, Hash, HashFunction, Instance, Mac,
    Mode, Outcome,
};

use crate::{
    common::{Lengths, Memory, hash_or_mac, lacks, require_length},
    dynamic::{Handle, NONE, SharedLibrary, constants, functions},
};

const CONTEXT_BYTES: usize = 16 << 10;

constants! {
    AES_ENCRYPTION: c_int = 0;
    AES_DECRYPTION: c_int = 1;
    INVALID_DEVID: c_int = -2;
    BAD_FUNC_ARG: c_int = -173;
    AES_GCM_AUTH_E: c_int = -180;
    AES_CCM_AUTH_E: c_int = -181;
    MAC_CMP_FAILED_E: c_int = -213;
}

functions! {
    /// Of AES, and of HMAC.
    Start {
        fn Init(Handle, Handle, c_int) -> c_int;
    }

    AesKeys {
        fn SetKey(Handle, *const u8, u32, *const u8, c_int) -> c_int;
        fn SetIV(Handle, *const u8) -> c_int;
    }

    AesModes {
        fn CbcEncrypt(Handle, *mut u8, *const u8, u32) -> c_int;
        fn CbcDecrypt(Handle, *mut u8, *const u8, u32) -> c_int;
    }

    /// Of GCM, and of CCM.
    AesAead {
        fn SetKey(Handle, *const u8, u32) -> c_int;
        fn Encrypt(Handle, *mut u8, *const u8, u32, *const u8, u32, *mut u8, u32, *const u8, u32) -> c_int;
        fn Decrypt(Handle, *mut u8, *const u8, u32, *const u8, u32, *const u8, u32, *const u8, u32) -> c_int;
    }

    ChaChaPoly {
        fn Encrypt(*const u8, *const u8, *const u8, u32, *const u8, u32, *mut u8, *mut u8) -> c_int;
        fn Decrypt(*const u8, *const u8, *const u8, u32, *const u8, u32, *const u8, *mut u8) -> c_int;
    }

    /// Of a hash, and of HMAC. Taking a digest also begins the next message.
    Digesting {
        fn Update(Handle, *const u8, u32) -> c_int;
        fn Final(Handle, *mut u8) -> c_int;
    }

    HashStart {
        fn _ex(Handle, Handle, c_int) -> c_int;
    }

    HmacKey {
        fn SetKey(Handle, c_int, *const u8, u32) -> c_int;
    }
}

/// Its name for each hash, and the number by which HMAC knows it.
const HASHES: [(HashFunction, &str, c_int); 6] = [
    (HashFunction::Md5, "Md5", 3),
    (HashFunction::Sha1, "Sha", 4),
    (HashFunction::Sha224, "Sha224", 5),
    (HashFunction::Sha256, "Sha256", 6),
    (HashFunction::Sha384, "Sha384", 7),
    (HashFunction::Sha512, "Sha512", 8),
];

#[inline]
fn check(status: c_int) -> Outcome {
    match status {
        0 => Ok(()),
        AES_GCM_AUTH_E | AES_CCM_AUTH_E | MAC_CMP_FAILED_E => Err(Fault::Refused),
        BAD_FUNC_ARG => Err(Fault::unsupported("wolfSSL does not take one of these lengths")),
        _ => Err(Fault::failed(format!("wolfSSL failed with error {status}"))),
    }
}

fn load<T>(library: &SharedLibrary, family: fn(&SharedLibrary, &str) -> Result<T, String>, name: &str) -> Outcome<T> {
    family(library, &format!("wc_{name}")).map_err(|_| lacks("this build of wolfSSL"))
}

fn context(init: unsafe extern "C" fn(Handle, Handle, c_int) -> c_int) -> Outcome<Memory> {
    let mut context = Memory::new(CONTEXT_BYTES);
    // SAFETY: there is room for the structure; the others choose the usual heap and no device.
    check(unsafe { init(context.handle(), NONE, INVALID_DEVID) }).map(|()| context)
}

pub(crate) fn instance(library: &SharedLibrary, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
    let (lengths, aes) = (Lengths::of(algorithm), || context(load(library, Start::load_family, "Aes")?.Init));
    let authenticated = |mode| {
        let functions = load(library, AesAead::load_family, mode)?;
        Ok(Instance::Aead(Box::new(AuthenticatedAes { functions, context: aes()?, lengths })))
    };
    match *algorithm {
        Algorithm::Aead(AeadCipher::AesGcm { .. }) => authenticated("AesGcm"),
        Algorithm::Aead(AeadCipher::AesCcm { .. }) => authenticated("AesCcm"),
        Algorithm::Aead(AeadCipher::ChaCha20Poly1305) => {
            let functions = load(library, ChaChaPoly::load_family, "ChaCha20Poly1305_")?;
            Ok(Instance::Aead(Box::new(AuthenticatedChaCha { functions, key: [0; 32], lengths })))
        }
        Algorithm::Block(BlockCipher::Aes { .. }, Mode::Cbc) => {
            let (keys, modes) =
                (load(library, AesKeys::load_family, "Aes")?, load(library, AesModes::load_family, "Aes")?);
            let (transform, direction) = match direction {
                Direction::Encrypt => (modes.CbcEncrypt, AES_ENCRYPTION),
                Direction::Decrypt => (modes.CbcDecrypt, AES_DECRYPTION),
            };
            Ok(Instance::Cipher(Box::new(Cbc { keys, transform, direction, context: aes()?, lengths })))
        }
        Algorithm::Hash(function) | Algorithm::Hmac(function) => digest(library, algorithm, function),
        _ => {
            Err(Fault::unsupported("ciphergauge calls only wolfSSL's AES-CBC, usual AEADs, MD5, SHA-1, SHA-2 and HMAC"))
        }
    }
}

struct Cbc {
    keys: AesKeys,
    transform: unsafe extern "C" fn(Handle, *mut u8, *const u8, u32) -> c_int,
    direction: c_int,
    context: Memory,
    lengths: Lengths,
}

impl Cipher for Cbc {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        // SAFETY: the key has the length that is passed, and the IV may be null.
        check(unsafe {
            (self.keys.SetKey)(self.context.handle(), key.as_ptr(), key.len() as u32, null(), self.direction)
        })
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        // SAFETY: the IV is a whole block.
        self.lengths.iv(iv).and_then(|()| check(unsafe { (self.keys.SetIV)(self.context.handle(), iv.as_ptr()) }))
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (length, (input, output)) = (piece.len(), piece.into_raw());
        self.lengths.piece(length)?;
        // SAFETY: both buffers hold `length` bytes.
        check(unsafe { (self.transform)(self.context.handle(), output, input, length as u32) })
    }
}

struct AuthenticatedAes {
    functions: AesAead,
    context: Memory,
    lengths: Lengths,
}

impl Aead for AuthenticatedAes {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        // SAFETY: the key has the length that is passed.
        check(unsafe { (self.functions.SetKey)(self.context.handle(), key.as_ptr(), key.len() as u32) })
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        let [length, nonce_bytes, tag_bytes, aad_bytes] =
            [message.len(), nonce.len(), tag.len(), aad.len()].map(|n| n as u32);
        let ((input, output), context, tag) = (message.into_raw(), self.context.handle(), tag.as_mut_ptr());
        // SAFETY: each buffer has the length that follows it.
        check(unsafe {
            (self.functions.Encrypt)(
                context,
                output,
                input,
                length,
                nonce.as_ptr(),
                nonce_bytes,
                tag,
                tag_bytes,
                aad.as_ptr(),
                aad_bytes,
            )
        })
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        let [length, nonce_bytes, tag_bytes, aad_bytes] =
            [message.len(), nonce.len(), tag.len(), aad.len()].map(|n| n as u32);
        let ((input, output), context, tag) = (message.into_raw(), self.context.handle(), tag.as_ptr());
        // SAFETY: each buffer has the length that follows it.
        check(unsafe {
            (self.functions.Decrypt)(
                context,
                output,
                input,
                length,
                nonce.as_ptr(),
                nonce_bytes,
                tag,
                tag_bytes,
                aad.as_ptr(),
                aad_bytes,
            )
        })
    }
}

struct AuthenticatedChaCha {
    functions: ChaChaPoly,
    key: [u8; 32],
    lengths: Lengths,
}

impl Aead for AuthenticatedChaCha {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key).map(|()| self.key.copy_from_slice(key))
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        self.lengths.iv(nonce).and_then(|()| self.lengths.tag(tag))?;
        let (length, (input, output), key) = (message.len() as u32, message.into_raw(), self.key.as_ptr());
        // SAFETY: the key, the nonce and the tag are whole, and the other lengths are passed.
        check(unsafe {
            (self.functions.Encrypt)(
                key,
                nonce.as_ptr(),
                aad.as_ptr(),
                aad.len() as u32,
                input,
                length,
                output,
                tag.as_mut_ptr(),
            )
        })
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        self.lengths.iv(nonce).and_then(|()| self.lengths.tag(tag))?;
        let (length, (input, output), key) = (message.len() as u32, message.into_raw(), self.key.as_ptr());
        // SAFETY: as in `seal`.
        check(unsafe {
            (self.functions.Decrypt)(
                key,
                nonce.as_ptr(),
                aad.as_ptr(),
                aad.len() as u32,
                input,
                length,
                tag.as_ptr(),
                output,
            )
        })
    }
}

struct Digest {
    functions: Digesting,
    /// With the number of its hash.
    hmac: Option<(HmacKey, c_int)>,
    context: Memory,
    digest_bytes: usize,
    is_unfinished: bool,
}

fn digest(library: &SharedLibrary, algorithm: &Algorithm, function: HashFunction) -> Outcome<Instance> {
    let known = HASHES.into_iter().find(|(hash, ..)| *hash == function);
    let (_, name, number) =
        known.ok_or_else(|| Fault::unsupported("ciphergauge does not call this hash in wolfSSL"))?;
    let of_hash = load(library, HashStart::load_family, &format!("Init{name}"))?._ex;
    let (name, init, hmac) = match algorithm {
        Algorithm::Hash(_) => (name, of_hash, None),
        _ => {
            let (start, key) =
                (load(library, Start::load_family, "Hmac")?, load(library, HmacKey::load_family, "Hmac")?);
            ("Hmac", start.Init, Some((key, number)))
        }
    };
    let (functions, digest_bytes) = (load(library, Digesting::load_family, name)?, function.digest_bytes());
    Ok(hash_or_mac(algorithm, Digest { functions, hmac, context: context(init)?, digest_bytes, is_unfinished: false }))
}

impl Mac for Digest {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        let (functions, hash) = self.hmac.as_ref().expect("only a MAC is given a key");
        self.is_unfinished = false;
        // SAFETY: the key has the length that is passed.
        check(unsafe { (functions.SetKey)(self.context.handle(), *hash, key.as_ptr(), key.len() as u32) })
    }
}

impl Hash for Digest {
    fn start(&mut self) -> Outcome {
        if self.is_unfinished { self.finish(&mut vec![0; self.digest_bytes]) } else { Ok(()) }
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        self.is_unfinished = true;
        // SAFETY: the piece has the length that is passed.
        check(unsafe { (self.functions.Update)(self.context.handle(), piece.as_ptr(), piece.len() as u32) })
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        require_length(digest.len() == self.digest_bytes, "digest")?;
        self.is_unfinished = false;
        // SAFETY: there is room for the digest.
        check(unsafe { (self.functions.Final)(self.context.handle(), digest.as_mut_ptr()) })
    }
}

#[test]
fn the_bindings_match_the_headers() {
    let mut headers = crate::headers::Headers::new(&[
        "wolfssl/options.h",
        "wolfssl/wolfcrypt/aes.h",
        "wolfssl/wolfcrypt/chacha20_poly1305.h",
        "wolfssl/wolfcrypt/error-crypt.h",
        "wolfssl/wolfcrypt/hmac.h",
    ]);
    for (_, name, number) in HASHES {
        headers = headers
            .declare(&[&format!("wc_{name}")], &[Digesting::SIGNATURES])
            .declare(&[&format!("wc_Init{name}")], &[HashStart::SIGNATURES])
            .hold([format!("WC_{} == {number}", name.to_uppercase())]);
    }
    headers
        .declare(&["wc_Aes"], &[Start::SIGNATURES, AesKeys::SIGNATURES, AesModes::SIGNATURES])
        .declare(&["wc_AesGcm", "wc_AesCcm"], &[AesAead::SIGNATURES])
        .declare(&["wc_ChaCha20Poly1305_"], &[ChaChaPoly::SIGNATURES])
        .declare(&["wc_Hmac"], &[Start::SIGNATURES, HmacKey::SIGNATURES, Digesting::SIGNATURES])
        .fit(&["Aes", "Hmac"], CONTEXT_BYTES)
        .define(CONSTANTS)
        .check();
}
