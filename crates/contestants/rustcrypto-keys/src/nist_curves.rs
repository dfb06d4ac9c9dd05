//! ECDSA, with the nonces of RFC 6979, and ECDH.

use ciphergauge_catalog::{
    Agreement, HashFunction, KeyHolder, KeyInstance, Keys, NistCurve, Operation, Outcome, Signature, put,
};
use p256::{
    ecdsa::signature::hazmat::{PrehashSigner, PrehashVerifier},
    elliptic_curve::{Generate, sec1::ToSec1Point},
};
use sha2::Digest;

use crate::common::{Pair, failed, refused, with_hash};

/// Puts a message's digest at the start of a buffer, and gives its length.
type Hasher = fn(&[u8], &mut [u8; 64]) -> usize;

fn digest<D: Digest>(message: &[u8], buffer: &mut [u8; 64]) -> usize {
    let digest = D::digest(message);
    buffer[..digest.len()].copy_from_slice(&digest);
    digest.len()
}

pub(crate) fn ecdsa(curve: NistCurve, hash: HashFunction) -> Outcome<KeyInstance> {
    let hasher: Hasher = with_hash!(hash, D => digest::<D>);
    Ok(KeyInstance::Signature(match curve {
        NistCurve::P256 => Box::new(EcdsaP256 { keys: Pair::default(), hasher }),
        NistCurve::P384 => Box::new(EcdsaP384 { keys: Pair::default(), hasher }),
    }))
}

macro_rules! ecdsa_on {
    ($curve:ident, $name:ident) => {
        struct $name {
            keys: Pair<$curve::ecdsa::SigningKey, $curve::ecdsa::VerifyingKey>,
            hasher: Hasher,
        }

        impl KeyHolder for $name {
            fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
                self.keys.set_private($curve::ecdsa::SigningKey::from_slice(&keys.private))
            }

            fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
                self.keys.set_public($curve::ecdsa::VerifyingKey::from_sec1_bytes(public))
            }

            fn generate(&mut self) -> Outcome {
                self.keys.set_private($curve::ecdsa::SigningKey::try_generate())
            }

            fn generate_from(&mut self, seed: &[u8]) -> Outcome {
                self.keys.set_private($curve::ecdsa::SigningKey::from_slice(seed))
            }

            fn generated(&mut self) -> Outcome<Keys> {
                let key = self.keys.private()?;
                let public = key.verifying_key().to_sec1_point(false).as_bytes().into();
                Ok(Keys { private: key.to_bytes().to_vec(), public, seed: Vec::new() })
            }
        }

        impl Signature for $name {
            fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
                let mut digest = [0; 64];
                let length = (self.hasher)(message, &mut digest);
                let made: $curve::ecdsa::DerSignature =
                    self.keys.private()?.sign_prehash(&digest[..length]).map_err(failed)?;
                put(signature, made.as_bytes());
                Ok(())
            }

            fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
                let mut digest = [0; 64];
                let length = (self.hasher)(message, &mut digest);
                let signature = $curve::ecdsa::Signature::from_der(signature).map_err(refused)?;
                self.keys.public()?.verify_prehash(&digest[..length], &signature).map_err(refused)
            }
        }
    };
}
ecdsa_on!(p256, EcdsaP256);
ecdsa_on!(p384, EcdsaP384);

pub(crate) fn ecdh() -> KeyInstance {
    KeyInstance::Agreement(Box::new(Ecdh(Pair::default())))
}

/// The public key is the peer's, or the one that was generated.
struct Ecdh(Pair<p256::SecretKey, p256::PublicKey>);

impl KeyHolder for Ecdh {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        self.0.set_private(p256::SecretKey::from_slice(&keys.private))
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.0.set_public(p256::PublicKey::from_sec1_bytes(public))
    }

    fn generate(&mut self) -> Outcome {
        self.0.set_private(p256::SecretKey::try_generate())?;
        self.0.public = Some(self.0.private()?.public_key());
        Ok(())
    }

    fn generate_from(&mut self, seed: &[u8]) -> Outcome {
        self.0.set_private(p256::SecretKey::from_slice(seed))?;
        self.0.public = Some(self.0.private()?.public_key());
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let public = self.0.public()?.to_sec1_point(false).as_bytes().into();
        Ok(Keys { private: self.0.private()?.to_bytes().to_vec(), public, seed: Vec::new() })
    }
}

impl Agreement for Ecdh {
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
        let shared = p256::ecdh::diffie_hellman(self.0.private()?.to_nonzero_scalar(), self.0.public()?.as_affine());
        put(secret, shared.raw_secret_bytes());
        Ok(())
    }
}
