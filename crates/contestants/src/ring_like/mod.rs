//! *ring*, and aws-lc-rs, which copies its interface and adds to it.

#[cfg(feature = "aws-lc")]
pub(crate) mod aws_lc;
#[cfg(feature = "aws-lc")]
mod aws_lc_exchanges;
#[cfg(feature = "aws-lc")]
mod aws_lc_signatures;
#[cfg(feature = "ring")]
pub(crate) mod ring;
#[cfg(feature = "ring")]
mod ring_keys;

use ciphergauge_catalog::{Fault, Outcome};

use crate::common::require_length;

fn keyed<T>(key: &Option<T>) -> Outcome<&T> {
    key.as_ref().ok_or_else(|| Fault::failed("no key is set"))
}

fn refused<E>(_: E) -> Fault {
    Fault::Refused
}

fn running<T>(message: Option<T>) -> Outcome<T> {
    message.ok_or_else(|| Fault::failed("no message is started"))
}

#[inline]
fn write(answer: impl AsRef<[u8]>, output: &mut [u8]) -> Outcome {
    require_length(answer.as_ref().len() == output.len(), "tag or digest")
        .map(|()| output.copy_from_slice(answer.as_ref()))
}

/// What the two crates have in common, for the one whose `aead`, `digest`, `hmac` and `pbkdf2` are in scope: `in_both`,
/// `hash`, `mac`, `pbkdf2_with`, and `Authenticated` but for its implementation of `Aead`.
macro_rules! common_part {
    () => {
        fn in_both(algorithm: &Algorithm) -> Option<Instance> {
            Some(match algorithm {
                Algorithm::Aead(AeadCipher::AesGcm { key_bits: 128 }) => authenticated(&aead::AES_128_GCM),
                Algorithm::Aead(AeadCipher::AesGcm { key_bits: 256 }) => authenticated(&aead::AES_256_GCM),
                Algorithm::Aead(AeadCipher::ChaCha20Poly1305) => authenticated(&aead::CHACHA20_POLY1305),
                Algorithm::Hash(HashFunction::Sha1) => hash(&digest::SHA1_FOR_LEGACY_USE_ONLY),
                Algorithm::Hash(HashFunction::Sha256) => hash(&digest::SHA256),
                Algorithm::Hash(HashFunction::Sha384) => hash(&digest::SHA384),
                Algorithm::Hash(HashFunction::Sha512) => hash(&digest::SHA512),
                Algorithm::Hash(HashFunction::Sha512_256) => hash(&digest::SHA512_256),
                Algorithm::Hmac(HashFunction::Sha1) => mac(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY),
                Algorithm::Hmac(HashFunction::Sha256) => mac(hmac::HMAC_SHA256),
                Algorithm::Hmac(HashFunction::Sha384) => mac(hmac::HMAC_SHA384),
                Algorithm::Hmac(HashFunction::Sha512) => mac(hmac::HMAC_SHA512),
                _ => return None,
            })
        }

        fn hash(algorithm: &'static digest::Algorithm) -> Instance {
            Instance::Hash(Box::new(Digest { algorithm, message: None }))
        }

        struct Digest {
            algorithm: &'static digest::Algorithm,
            message: Option<digest::Context>,
        }

        impl ciphergauge_catalog::Hash for Digest {
            fn start(&mut self) -> Outcome {
                self.message = Some(digest::Context::new(self.algorithm));
                Ok(())
            }

            fn absorb(&mut self, piece: &[u8]) -> Outcome {
                super::running(self.message.as_mut()).map(|message| message.update(piece))
            }

            fn finish(&mut self, output: &mut [u8]) -> Outcome {
                super::write(super::running(self.message.take())?.finish(), output)
            }

            fn digest(&mut self, message: &[u8], output: &mut [u8]) -> Outcome {
                super::write(digest::digest(self.algorithm, message), output)
            }
        }

        fn mac(algorithm: hmac::Algorithm) -> Instance {
            Instance::Mac(Box::new(Hmac { algorithm, key: None, message: None }))
        }

        struct Hmac {
            algorithm: hmac::Algorithm,
            key: Option<hmac::Key>,
            message: Option<hmac::Context>,
        }

        impl ciphergauge_catalog::Mac for Hmac {
            fn set_key(&mut self, key: &[u8]) -> Outcome {
                self.key = Some(hmac::Key::new(self.algorithm, key));
                Ok(())
            }
        }

        impl ciphergauge_catalog::Hash for Hmac {
            fn start(&mut self) -> Outcome {
                self.message = Some(hmac::Context::with_key(super::keyed(&self.key)?));
                Ok(())
            }

            fn absorb(&mut self, piece: &[u8]) -> Outcome {
                super::running(self.message.as_mut()).map(|message| message.update(piece))
            }

            fn finish(&mut self, output: &mut [u8]) -> Outcome {
                super::write(super::running(self.message.take())?.sign(), output)
            }

            fn digest(&mut self, message: &[u8], output: &mut [u8]) -> Outcome {
                super::write(hmac::sign(super::keyed(&self.key)?, message), output)
            }
        }

        fn pbkdf2_with(kdf: Kdf) -> Option<Box<dyn Derivation>> {
            let Kdf::Pbkdf2 { hash, iterations } = kdf else { return None };
            let algorithm = match hash {
                HashFunction::Sha1 => pbkdf2::PBKDF2_HMAC_SHA1,
                HashFunction::Sha256 => pbkdf2::PBKDF2_HMAC_SHA256,
                HashFunction::Sha384 => pbkdf2::PBKDF2_HMAC_SHA384,
                HashFunction::Sha512 => pbkdf2::PBKDF2_HMAC_SHA512,
                _ => return None,
            };
            let iterations = iterations.try_into().ok()?;
            Some(Box::new(move |input: ciphergauge_catalog::Password<'_>, output: &mut [u8]| {
                pbkdf2::derive(algorithm, iterations, input.salt, input.password, output);
                Ok(())
            }))
        }

        fn authenticated(algorithm: &'static aead::Algorithm) -> Instance {
            Instance::Aead(Box::new(Authenticated { algorithm, key: None }))
        }

        struct Authenticated {
            algorithm: &'static aead::Algorithm,
            key: Option<aead::LessSafeKey>,
        }

        impl Authenticated {
            #[inline]
            fn expand_key(&mut self, key: &[u8]) -> Outcome {
                self.key = aead::UnboundKey::new(self.algorithm, key).ok().map(aead::LessSafeKey::new);
                require_length(self.key.is_some(), "key")
            }

            #[inline]
            fn key_and_nonce(&self, nonce: &[u8], tag: &[u8]) -> Outcome<(&aead::LessSafeKey, aead::Nonce)> {
                require_length(tag.len() == self.algorithm.tag_len(), "tag")?;
                require_length(nonce.len() == aead::NONCE_LEN, "nonce")?;
                Ok((super::keyed(&self.key)?, aead::Nonce::assume_unique_for_key(nonce.as_chunks().0[0])))
            }
        }
    };
}
use common_part;

/// How a crate makes a kind of signature.
#[derive(Clone, Copy)]
enum Signing<Padding, Curve> {
    Rsa(Padding),
    Ecdsa(Curve),
    Ed25519,
    /// It only verifies them.
    Never,
}

/// How the crate whose `signature` is in scope signs and verifies a scheme, if both crates have that scheme.
macro_rules! signature_algorithms {
    ($scheme:expr) => {{
        use HashFunction::{Sha1, Sha256, Sha384, Sha512};
        use PrimeCurve::{P256, P384};
        use PublicKeyScheme::{Ecdsa, Ed25519, Rsa, RsaPss};
        use signature::*;
        let both = |signing: Signing, verifying: &'static dyn VerificationAlgorithm| Some((signing, verifying));
        match $scheme {
            Rsa { hash: Sha1, .. } => both(Signing::Never, &RSA_PKCS1_1024_8192_SHA1_FOR_LEGACY_USE_ONLY),
            Rsa { bits: 1024, hash: Sha256 } => both(Signing::Never, &RSA_PKCS1_1024_8192_SHA256_FOR_LEGACY_USE_ONLY),
            Rsa { bits: 1024, hash: Sha512 } => both(Signing::Never, &RSA_PKCS1_1024_8192_SHA512_FOR_LEGACY_USE_ONLY),
            Rsa { bits: 1024, .. } | RsaPss { bits: 1024, .. } => None,
            Rsa { hash: Sha256, .. } => both(Signing::Rsa(&RSA_PKCS1_SHA256), &RSA_PKCS1_2048_8192_SHA256),
            Rsa { hash: Sha384, .. } => both(Signing::Rsa(&RSA_PKCS1_SHA384), &RSA_PKCS1_2048_8192_SHA384),
            Rsa { hash: Sha512, .. } => both(Signing::Rsa(&RSA_PKCS1_SHA512), &RSA_PKCS1_2048_8192_SHA512),
            RsaPss { hash: Sha256, .. } => both(Signing::Rsa(&RSA_PSS_SHA256), &RSA_PSS_2048_8192_SHA256),
            RsaPss { hash: Sha384, .. } => both(Signing::Rsa(&RSA_PSS_SHA384), &RSA_PSS_2048_8192_SHA384),
            RsaPss { hash: Sha512, .. } => both(Signing::Rsa(&RSA_PSS_SHA512), &RSA_PSS_2048_8192_SHA512),
            Ecdsa { curve: P256, hash: Sha256 } => {
                both(Signing::Ecdsa(&ECDSA_P256_SHA256_ASN1_SIGNING), &ECDSA_P256_SHA256_ASN1)
            }
            Ecdsa { curve: P384, hash: Sha384 } => {
                both(Signing::Ecdsa(&ECDSA_P384_SHA384_ASN1_SIGNING), &ECDSA_P384_SHA384_ASN1)
            }
            Ecdsa { curve: P256, hash: Sha384 } => both(Signing::Never, &ECDSA_P256_SHA384_ASN1),
            Ecdsa { curve: P384, hash: Sha256 } => both(Signing::Never, &ECDSA_P384_SHA256_ASN1),
            Ed25519 => both(Signing::Ed25519, &ED25519),
            _ => None,
        }
    }};
}
use signature_algorithms;
