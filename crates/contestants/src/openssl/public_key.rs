//! Signatures, key encapsulation and key agreement, each on a context that is ready, as in `openssl speed`.

use std::ffi::c_int;

use ciphergauge_catalog::{
    Agreement, Class, Fault, Hash, Kem, KeyHolder, KeyInstance, Keys, Operation, Outcome, PublicKeyScheme, Signature,
};

use super::{
    api::{Api, Generation, Handle, NONE, Owned, Providers},
    hash::EvpDigest,
    key_holder::Holder,
};

pub(super) fn instance(api: &'static Api, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
    let holder = Holder::new(api, scheme)?;
    let method = match (scheme.class(), scheme.hash()) {
        (Class::Kem, _) => return Ok(KeyInstance::Kem(Box::new(holder))),
        (Class::Agreement, _) => return Ok(KeyInstance::Agreement(Box::new(holder))),
        (_, Some(hash)) => Method::OfDigest(EvpDigest::new(api, hash)?, vec![0; hash.digest_bytes()]),
        // SAFETY: takes no arguments.
        (_, None) => Method::OfMessage(Owned::new(unsafe { (api.evp.EVP_MD_CTX_new)() }, api.evp.EVP_MD_CTX_free)?),
    };
    Ok(KeyInstance::Signature(Box::new(Signer { holder, method, has_begun: false })))
}

/// Gives `write` a buffer of `room` bytes and its length, and keeps as much as it says that it wrote.
#[inline]
fn filled(output: &mut Vec<u8>, room: usize, write: impl FnOnce(*mut u8, &mut usize) -> c_int) -> c_int {
    let mut length = room;
    output.resize(room, 0);
    let status = write(output.as_mut_ptr(), &mut length);
    output.truncate(length);
    status
}

struct Signer {
    holder: Holder,
    method: Method,
    has_begun: bool,
}

enum Method {
    OfDigest(EvpDigest, Vec<u8>),
    /// Ed25519 and ML-DSA take the whole message, on a digest context that must be started again for each.
    OfMessage(Owned),
}

type Begin = unsafe extern "C" fn(Handle, &mut Handle, Handle, Handle, Handle) -> c_int;

impl Signer {
    /// Gives the key's context. Naming the key again would look its algorithm up again.
    fn begin(&mut self, begin: Begin, context: Handle) -> Outcome<Handle> {
        let (mut inner, key) =
            (NONE, if std::mem::replace(&mut self.has_begun, true) { NONE } else { self.holder.key()? });
        // SAFETY: the context and any key are live, and it writes only the handle.
        self.holder.api.check(unsafe { begin(context, &mut inner, NONE, NONE, key) }, "starting a signature")?;
        Ok(inner)
    }

    fn check(&mut self, message: &[u8], signature: &[u8], internal: bool) -> Outcome {
        let (api, keys, ready) = (self.holder.api, self.holder.keys, self.holder.context.handle);
        let (verify, context, input) = match &mut self.method {
            Method::OfDigest(hash, digest) => {
                hash.digest(message, digest)?;
                (keys.EVP_PKEY_verify, ready, &digest[..])
            }
            &mut Method::OfMessage(Owned { handle, .. }) => {
                let inner = self.begin(keys.EVP_DigestVerifyInit, handle)?;
                if internal {
                    self.holder.set(inner, c"message-encoding", "0")?;
                }
                (keys.EVP_DigestVerify, handle, message)
            }
        };
        // SAFETY: the context is ready, and each buffer has the length that follows it.
        api.accepted(unsafe { verify(context, signature.as_ptr(), signature.len(), input.as_ptr(), input.len()) })
    }
}

impl KeyHolder for Signer {
    fn set_private(&mut self, keys: &Keys, operation: Operation) -> Outcome {
        self.holder.set_private(keys, operation)
    }

    fn set_public(&mut self, public: &[u8], operation: Operation) -> Outcome {
        self.holder.set_public(public, operation)
    }

    fn generate(&mut self) -> Outcome {
        self.holder.generate()
    }

    fn generate_from(&mut self, seed: &[u8]) -> Outcome {
        self.holder.generate_from(seed)
    }

    fn generated(&mut self) -> Outcome<Keys> {
        self.holder.generated()
    }
}

impl Signature for Signer {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        let (api, keys, ready) = (self.holder.api, self.holder.keys, self.holder.context.handle);
        let room = self.holder.scheme.signature_bytes();
        let (sign, context, input) = match &mut self.method {
            Method::OfDigest(hash, digest) => {
                hash.digest(message, digest)?;
                (keys.EVP_PKEY_sign, ready, &digest[..])
            }
            &mut Method::OfMessage(Owned { handle, .. }) => {
                self.begin(keys.EVP_DigestSignInit, handle)?;
                (keys.EVP_DigestSign, handle, message)
            }
        };
        // SAFETY: the context is ready, and each buffer has the length that follows it.
        let write = |output, length: &mut usize| unsafe { sign(context, output, length, input.as_ptr(), input.len()) };
        api.check(filled(signature, room.unwrap_or(0), write), "signing")
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        self.check(message, signature, false)
    }

    fn verify_internal(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        self.check(message, signature, true)
    }
}

impl Holder {
    /// `None` for RSA-OAEP, which goes through the calls for encryption.
    fn kem_functions(&self) -> Option<&'static Providers> {
        match &self.api.generation {
            Generation::Providers(providers) if self.scheme.is_post_quantum() => Some(providers),
            _ => None,
        }
    }
}

impl Kem for Holder {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        let (keys, context, mut secret_bytes) = (self.keys, self.context.handle, PublicKeyScheme::SECRET_BYTES);
        secret.resize(secret_bytes, 0);
        // SAFETY: the context is ready, and each buffer has the length that follows it.
        let write = |output, length: &mut usize| unsafe {
            match self.kem_functions() {
                Some(kem) => {
                    (kem.EVP_PKEY_encapsulate)(context, output, length, secret.as_mut_ptr(), &mut secret_bytes)
                }
                None if (keys.RAND_bytes)(secret.as_mut_ptr(), secret_bytes as c_int) <= 0 => 0,
                None => (keys.EVP_PKEY_encrypt)(context, output, length, secret.as_ptr(), secret_bytes),
            }
        };
        self.api.check(filled(ciphertext, self.scheme.ciphertext_bytes().unwrap_or(0), write), "encapsulating")
    }

    fn encapsulate_with(&mut self, randomness: &[u8], ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        self.kem_functions().ok_or_else(|| Fault::unsupported("OAEP takes no given randomness"))?;
        self.set(self.context.handle, c"hexikme", &hex::encode(randomness))?;
        self.encapsulate(ciphertext, secret)
    }

    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
        let (decapsulate, room) = match self.kem_functions() {
            Some(kem) => (kem.EVP_PKEY_decapsulate, PublicKeyScheme::SECRET_BYTES),
            None => (self.keys.EVP_PKEY_decrypt, self.scheme.public_key_bytes()),
        };
        // SAFETY: the context is ready, and each buffer has the length that follows it.
        self.api.accepted(filled(secret, room, |output, length| unsafe {
            decapsulate(self.context.handle, output, length, ciphertext.as_ptr(), ciphertext.len())
        }))
    }
}

impl Agreement for Holder {
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
        // SAFETY: the context is ready, and the buffer has the length that follows it.
        self.api.accepted(filled(secret, PublicKeyScheme::SECRET_BYTES, |output, length| unsafe {
            (self.keys.EVP_PKEY_derive)(self.context.handle, output, length)
        }))
    }
}
