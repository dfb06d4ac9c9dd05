//! libsecp256k1's ECDSA.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_uint},
    path::PathBuf,
};

use ciphergauge_catalog::{
    Algorithm, Direction, Fault, HashFunction, Instance, KeyHolder, KeyInstance, Keys, Operation, Outcome, PrimeCurve,
    PublicKeyScheme, Signature,
};
use ciphergauge_platform::Package;
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity, Opened};
use sha2::{Digest, Sha256};

use crate::{
    common::{Memory, fill_at_random, filled, require_length},
    dynamic::{Handle, NONE, Native, Owned, SharedLibrary, constants, functions},
};

pub(crate) const NATIVE: Native = Native {
    title: "libsecp256k1",
    symbol: "secp256k1_context_create",
    file_names: &["libsecp256k1.so.#", "libsecp256k1.#.dylib", "libsecp256k1-#.dll"],
    versions: 0..16,
    package: Package::new("it", ["libsecp256k1-dev", "libsecp256k1", "libsecp256k1", "libsecp256k1", "secp256k1"]),
    adapt,
};
const SCHEME: PublicKeyScheme = PublicKeyScheme::Ecdsa { curve: PrimeCurve::Secp256k1, hash: HashFunction::Sha256 };
/// Of a parsed key, and of a parsed signature.
const PARSED_BYTES: usize = 64;

constants! {
    SECP256K1_CONTEXT_SIGN: c_uint = 0x201;
    SECP256K1_CONTEXT_VERIFY: c_uint = 0x101;
    SECP256K1_EC_UNCOMPRESSED: c_uint = 2;
}

functions! {
    Api {
        fn context_create(c_uint) -> Handle;
        fn context_destroy(Handle);
        fn context_randomize(Handle, *const u8) -> c_int;
        fn ec_pubkey_create(Handle, Handle, *const u8) -> c_int;
        fn ec_pubkey_parse(Handle, Handle, *const u8, usize) -> c_int;
        fn ec_pubkey_serialize(Handle, *mut u8, &mut usize, Handle, c_uint) -> c_int;
        fn ecdsa_sign(Handle, Handle, *const u8, *const u8, Handle, Handle) -> c_int;
        fn ecdsa_verify(Handle, Handle, *const u8, Handle) -> c_int;
        fn ecdsa_signature_normalize(Handle, Handle, Handle) -> c_int;
        fn ecdsa_signature_parse_der(Handle, Handle, *const u8, usize) -> c_int;
        fn ecdsa_signature_serialize_der(Handle, *mut u8, &mut usize, Handle) -> c_int;
    }
}

struct Secp256k1 {
    api: &'static Api,
    file: Option<PathBuf>,
}

fn adapt(library: SharedLibrary) -> Opened {
    let api = Box::leak(Box::new(Api::load_family(&library, "secp256k1_")?));
    Ok(Box::new(Secp256k1 { api, file: library.file_of(NATIVE.symbol) }))
}

fn only_ecdsa() -> Fault {
    Fault::unsupported("libsecp256k1 is timed only on ecdsa-secp256k1")
}

impl Adapter for Secp256k1 {
    /// It does not tell its version. The results hold its file's name and digest.
    fn identity(&self) -> Identity {
        Identity { name: NATIVE.title.into(), version: String::new(), file: self.file.clone() }
    }

    fn instance(&self, _: &Algorithm, _: Direction) -> Outcome<Instance> {
        Err(only_ecdsa())
    }

    fn key_instance(&self, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        let (api, mut blinding) = ((scheme == SCHEME).then_some(self.api).ok_or_else(only_ecdsa)?, [0; 32]);
        fill_at_random(&mut blinding)?;
        // SAFETY: the flags are those that every version takes.
        let context = unsafe { (api.context_create)(SECP256K1_CONTEXT_SIGN | SECP256K1_CONTEXT_VERIFY) };
        let context = Owned::new(context, api.context_destroy)?;
        // SAFETY: the context is live, and the seed has 32 bytes.
        succeeded(unsafe { (api.context_randomize)(context.handle, blinding.as_ptr()) })?;
        let [public, signature] = [PARSED_BYTES; 2].map(Memory::new);
        Ok(KeyInstance::Signature(Box::new(Signer { api, context, private: [0; 32], public, signature })))
    }

    fn note(&self, job: &Job) -> Option<String> {
        (job.operation != Operation::Keygen)
            .then(|| "libsecp256k1 takes a digest, so RustCrypto's SHA-256 hashes the message.".into())
    }
}

struct Signer {
    api: &'static Api,
    context: Owned,
    private: [u8; 32],
    public: Memory,
    signature: Memory,
}

fn succeeded(status: c_int) -> Outcome {
    if status == 1 { Ok(()) } else { Err(Fault::failed("libsecp256k1 reported an error")) }
}

fn accepted(status: c_int) -> Outcome {
    succeeded(status).map_err(|_| Fault::Refused)
}

impl KeyHolder for Signer {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        require_length(keys.private.len() == 32, "key").map(|()| self.private.copy_from_slice(&keys.private))
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        let (context, parsed) = (self.context.handle, self.public.handle());
        // SAFETY: there is room for the parsed key, and the point has the length that is passed.
        accepted(unsafe { (self.api.ec_pubkey_parse)(context, parsed, public.as_ptr(), public.len()) })
    }

    fn generate(&mut self) -> Outcome {
        fill_at_random(&mut self.private)?;
        // SAFETY: there is room for the parsed key, and the scalar has 32 bytes.
        succeeded(unsafe {
            (self.api.ec_pubkey_create)(self.context.handle, self.public.handle(), self.private.as_ptr())
        })
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let (context, parsed, mut public) = (self.context.handle, self.public.handle(), Vec::new());
        // SAFETY: the key has been made, and the buffer has the length that follows it.
        succeeded(filled(&mut public, SCHEME.public_key_bytes(), |output, length| unsafe {
            (self.api.ec_pubkey_serialize)(context, output, length, parsed, SECP256K1_EC_UNCOMPRESSED)
        }))?;
        Ok(Keys { private: self.private.into(), public, seed: Vec::new() })
    }
}

impl Signature for Signer {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        let (api, context, parsed, digest) =
            (self.api, self.context.handle, self.signature.handle(), Sha256::digest(message));
        // SAFETY: the digest and the scalar have 32 bytes, the nulls choose RFC 6979, and the buffer has its length.
        unsafe {
            succeeded((api.ecdsa_sign)(context, parsed, digest.as_ptr(), self.private.as_ptr(), NONE, NONE))?;
            succeeded(filled(signature, 72, |der, length| {
                (api.ecdsa_signature_serialize_der)(context, der, length, parsed)
            }))
        }
    }

    /// Bitcoin refuses the higher of a signature's two values of s. ECDSA does not, so it is exchanged first.
    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        let (api, context, parsed, digest) =
            (self.api, self.context.handle, self.signature.handle(), Sha256::digest(message));
        // SAFETY: the key has been parsed, the digest has 32 bytes, and the signature the length that is passed.
        unsafe {
            accepted((api.ecdsa_signature_parse_der)(context, parsed, signature.as_ptr(), signature.len()))?;
            (api.ecdsa_signature_normalize)(context, parsed, parsed);
            accepted((api.ecdsa_verify)(context, parsed, digest.as_ptr(), self.public.handle()))
        }
    }
}

#[test]
fn the_bindings_match_the_headers() {
    crate::headers::Headers::new(&["secp256k1.h"])
        .declare(&["secp256k1_"], &[Api::SIGNATURES])
        .fit(&["secp256k1_pubkey", "secp256k1_ecdsa_signature"], PARSED_BYTES)
        .define(CONSTANTS)
        .check();
}
