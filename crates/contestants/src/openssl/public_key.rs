//! Signatures, key encapsulation and key agreement, each on a context that is ready, as in `openssl speed`.

use std::ffi::c_int;

use ciphergauge_catalog::{Agreement, Fault, Hash, Kem, KeyInstance, Outcome, PublicKeyScheme, Signature};

use super::{
    api::{Api, Generation, Handle, NONE, Owned, Providers},
    key_holder::{Holder, Method},
};
use crate::common::{filled, of_its_class};

pub(super) fn instance(api: &'static Api, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
    Holder::new(api, scheme).map(|holder| of_its_class(scheme, holder))
}

type Begin = unsafe extern "C" fn(Handle, &mut Handle, Handle, Handle, Handle) -> c_int;

impl Holder {
    /// Gives the key's context. Naming the key again would look its algorithm up again.
    fn begin(&mut self, begin: Begin, context: Handle) -> Outcome<Handle> {
        if !self.api.is_openssl {
            // SAFETY: the context is live. The forks cannot start again on the key that they have.
            unsafe { (self.keys.EVP_MD_CTX_reset)(context) };
            self.has_begun = false;
        }
        let (mut inner, key) = (NONE, if std::mem::replace(&mut self.has_begun, true) { NONE } else { self.key()? });
        // SAFETY: the context and any key are live, and it writes only the handle.
        self.api.check(unsafe { begin(context, &mut inner, NONE, NONE, key) }, "starting a signature")?;
        if self.scheme == PublicKeyScheme::Sm2 && key.found().is_some() {
            self.set(inner, c"distid", PublicKeyScheme::SM2_IDENTITY)?;
        }
        Ok(inner)
    }

    fn check(&mut self, message: &[u8], signature: &[u8], internal: bool) -> Outcome {
        let (api, keys, ready) = (self.api, self.keys, self.context.handle);
        let (verify, context, input) = match &mut self.method {
            Method::OfDigest(hash, digest) => {
                hash.digest(message, digest)?;
                (keys.EVP_PKEY_verify, ready, &digest[..])
            }
            &mut Method::OfMessage(Owned { handle, .. }) => {
                let inner = self.begin(keys.EVP_DigestVerifyInit, handle)?;
                if internal {
                    self.set(inner, c"message-encoding", "0")?;
                }
                (keys.EVP_DigestVerify, handle, message)
            }
        };
        // SAFETY: the context is ready, and each buffer has the length that follows it.
        api.accepted(unsafe { verify(context, signature.as_ptr(), signature.len(), input.as_ptr(), input.len()) })
    }

    /// `None` for RSA-OAEP, which goes through the calls for encryption.
    fn kem_functions(&self) -> Option<&'static Providers> {
        match &self.api.generation {
            Generation::Providers(providers) if self.scheme.is_post_quantum() => Some(providers),
            _ => None,
        }
    }
}

impl Signature for Holder {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        let (api, keys, ready) = (self.api, self.keys, self.context.handle);
        // Before version 3, and in the forks, ECDSA on P-521 asks for two bytes more than it can fill.
        let room = self.scheme.signature_bytes().map(|bytes| bytes + 2);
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

    fn expect_salt(&mut self, bytes: usize) -> Outcome {
        self.set(self.context.handle, c"rsa_pss_saltlen", &bytes.to_string())
    }

    fn verify_internal(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        self.check(message, signature, true)
    }
}

impl Kem for Holder {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        let (keys, context, mut secret_bytes) = (self.keys, self.context.handle, self.scheme.secret_bytes());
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
            Some(kem) => (kem.EVP_PKEY_decapsulate, self.scheme.secret_bytes()),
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
        self.api.accepted(filled(secret, self.scheme.secret_bytes(), |output, length| unsafe {
            (self.keys.EVP_PKEY_derive)(self.context.handle, output, length)
        }))
    }
}
