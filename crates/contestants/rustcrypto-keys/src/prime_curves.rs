//! ECDSA, with the nonces of RFC 6979, and ECDH.

use ciphergauge_catalog::{
    Agreement, HashFunction, KeyHolder, KeyInstance, Keys, Operation, Outcome, PrimeCurve, Signature, put,
};
use p256::{
    ecdsa::signature::hazmat::{PrehashSigner, PrehashVerifier},
    elliptic_curve::{Generate, sec1::ToSec1Point},
};
use sha2::Digest;

use crate::common::{Pair, failed, not_compiled_in, refused, with_hash};

/// Puts a message's digest at the start of a buffer, and gives its length.
type Hasher = fn(&[u8], &mut [u8; 64]) -> usize;

fn digest<D: Digest>(message: &[u8], buffer: &mut [u8; 64]) -> usize {
    let digest = D::digest(message);
    buffer[..digest.len()].copy_from_slice(&digest);
    digest.len()
}

pub(crate) fn ecdsa(curve: PrimeCurve, hash: HashFunction) -> Outcome<KeyInstance> {
    let hasher: Hasher = with_hash!(hash, D => digest::<D>);
    Ok(KeyInstance::Signature(match curve {
        PrimeCurve::P256 => Box::new(EcdsaP256 { keys: Pair::default(), hasher }),
        PrimeCurve::P384 => Box::new(EcdsaP384 { keys: Pair::default(), hasher }),
        PrimeCurve::P521 => Box::new(EcdsaP521 { keys: Pair::default(), hasher }),
        PrimeCurve::Secp256k1 => Box::new(EcdsaK256 { keys: Pair::default(), hasher }),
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
                // k256 follows Bitcoin in refusing the higher of a signature's two values of s. ECDSA does not.
                let signature = if stringify!($curve) == "k256" { signature.normalize_s() } else { signature };
                self.keys.public()?.verify_prehash(&digest[..length], &signature).map_err(refused)
            }
        }
    };
}
ecdsa_on!(p256, EcdsaP256);
ecdsa_on!(p384, EcdsaP384);
ecdsa_on!(p521, EcdsaP521);
ecdsa_on!(k256, EcdsaK256);

pub(crate) fn ecdh(curve: PrimeCurve) -> Outcome<KeyInstance> {
    Ok(KeyInstance::Agreement(match curve {
        PrimeCurve::P256 => Box::new(EcdhP256(Pair::default())),
        PrimeCurve::P384 => Box::new(EcdhP384(Pair::default())),
        PrimeCurve::P521 | PrimeCurve::Secp256k1 => return Err(not_compiled_in()),
    }))
}

macro_rules! ecdh_on {
    ($curve:ident, $name:ident) => {
        /// The public key is the peer's, or the one that was generated.
        struct $name(Pair<$curve::SecretKey, $curve::PublicKey>);

        impl KeyHolder for $name {
            fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
                self.0.set_private($curve::SecretKey::from_slice(&keys.private))
            }

            fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
                self.0.set_public($curve::PublicKey::from_sec1_bytes(public))
            }

            fn generate(&mut self) -> Outcome {
                self.0.set_private($curve::SecretKey::try_generate())?;
                self.0.public = Some(self.0.private()?.public_key());
                Ok(())
            }

            fn generate_from(&mut self, seed: &[u8]) -> Outcome {
                self.0.set_private($curve::SecretKey::from_slice(seed))?;
                self.0.public = Some(self.0.private()?.public_key());
                Ok(())
            }

            fn generated(&mut self) -> Outcome<Keys> {
                let public = self.0.public()?.to_sec1_point(false).as_bytes().into();
                Ok(Keys { private: self.0.private()?.to_bytes().to_vec(), public, seed: Vec::new() })
            }
        }

        impl Agreement for $name {
            fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
                let shared =
                    $curve::ecdh::diffie_hellman(self.0.private()?.to_nonzero_scalar(), self.0.public()?.as_affine());
                put(secret, shared.raw_secret_bytes());
                Ok(())
            }
        }
    };
}
ecdh_on!(p256, EcdhP256);
ecdh_on!(p384, EcdhP384);
