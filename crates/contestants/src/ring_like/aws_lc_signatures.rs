//! The signatures of AWS-LC.

use aws_lc_rs::{
    encoding::{AsDer, Pkcs8V1Der},
    rand::SystemRandom,
    rsa::KeySize,
    signature::{
        self, EcdsaKeyPair, Ed25519KeyPair, KeyPair, ParsedPublicKey, PqdsaKeyPair, PqdsaSigningAlgorithm, RsaKeyPair,
        VerificationAlgorithm,
    },
};
use ciphergauge_catalog::{
    Fault, HashFunction, KeyHolder, KeyInstance, Keys, MlDsaSet, Operation, Outcome, PrimeCurve, PublicKeyScheme,
    Signature, put,
};

use super::{keyed, refused};
use crate::{common::lacks, key_info::unwrap_private};

type Signing = super::Signing<&'static dyn signature::RsaEncoding, &'static signature::EcdsaSigningAlgorithm>;

pub(super) fn instance(scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
    let (signing, verifying) = match ml_dsa(scheme) {
        Some((_, verifying)) => (Signing::Never, verifying),
        None => super::signature_algorithms!(scheme).ok_or_else(|| lacks("aws-lc-rs"))?,
    };
    Ok(KeyInstance::Signature(Box::new(Signer { scheme, signing, verifying, private: None, public: None })))
}

fn ml_dsa(scheme: PublicKeyScheme) -> Option<(&'static PqdsaSigningAlgorithm, &'static dyn VerificationAlgorithm)> {
    Some(match scheme {
        PublicKeyScheme::MlDsa(MlDsaSet::MlDsa44) => (&signature::ML_DSA_44_SIGNING, &signature::ML_DSA_44),
        PublicKeyScheme::MlDsa(MlDsaSet::MlDsa65) => (&signature::ML_DSA_65_SIGNING, &signature::ML_DSA_65),
        PublicKeyScheme::MlDsa(MlDsaSet::MlDsa87) => (&signature::ML_DSA_87_SIGNING, &signature::ML_DSA_87),
        _ => return None,
    })
}

pub(super) fn failed(error: impl std::fmt::Display) -> Fault {
    Fault::failed(format!("AWS-LC reported an error: {error}"))
}

pub(super) fn rsa_size(scheme: PublicKeyScheme) -> Outcome<KeySize> {
    match scheme.rsa_bits() {
        Some(2048) => Ok(KeySize::Rsa2048),
        Some(3072) => Ok(KeySize::Rsa3072),
        Some(4096) => Ok(KeySize::Rsa4096),
        _ => Err(Fault::unsupported("aws-lc-rs takes no key this short")),
    }
}

struct Signer {
    scheme: PublicKeyScheme,
    signing: Signing,
    verifying: &'static dyn VerificationAlgorithm,
    private: Option<Private>,
    public: Option<ParsedPublicKey>,
}

enum Private {
    Rsa(RsaKeyPair, &'static dyn signature::RsaEncoding),
    Ecdsa(EcdsaKeyPair),
    Ed25519(Ed25519KeyPair),
    MlDsa(PqdsaKeyPair),
}

fn only_verifies() -> Fault {
    Fault::unsupported("aws-lc-rs only verifies these signatures")
}

impl KeyHolder for Signer {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        let parsed = match (self.signing, ml_dsa(self.scheme)) {
            (_, Some(_)) if keys.private.is_empty() => return self.generate_from(&keys.seed),
            (_, Some((set, _))) => PqdsaKeyPair::from_raw_private_key(set, &keys.private).map(Private::MlDsa),
            (Signing::Rsa(padding), _) => RsaKeyPair::from_der(&keys.private).map(|key| Private::Rsa(key, padding)),
            (Signing::Ecdsa(kind), _) => {
                EcdsaKeyPair::from_private_key_and_public_key(kind, &keys.private, &keys.public).map(Private::Ecdsa)
            }
            (Signing::Ed25519, _) => Ed25519KeyPair::from_seed_unchecked(&keys.private).map(Private::Ed25519),
            (Signing::Never, _) => return Err(only_verifies()),
        };
        self.private = Some(parsed.map_err(failed)?);
        Ok(())
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.public = Some(ParsedPublicKey::new(self.verifying, public).map_err(refused)?);
        Ok(())
    }

    fn generate(&mut self) -> Outcome {
        let generated = match (self.signing, ml_dsa(self.scheme)) {
            (_, Some((set, _))) => PqdsaKeyPair::generate(set).map(Private::MlDsa),
            (Signing::Rsa(padding), _) => {
                RsaKeyPair::generate(rsa_size(self.scheme)?).map(|key| Private::Rsa(key, padding))
            }
            (Signing::Ecdsa(kind), _) => EcdsaKeyPair::generate(kind).map(Private::Ecdsa),
            (Signing::Ed25519, _) => Ed25519KeyPair::generate().map(Private::Ed25519),
            (Signing::Never, _) => return Err(only_verifies()),
        };
        self.private = Some(generated.map_err(failed)?);
        Ok(())
    }

    fn generate_from(&mut self, seed: &[u8]) -> Outcome {
        let (set, _) = ml_dsa(self.scheme).ok_or_else(|| Fault::unsupported("this key has no seed"))?;
        self.private = Some(Private::MlDsa(PqdsaKeyPair::from_seed(set, seed).map_err(failed)?));
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let (document, public) = match keyed(&self.private)? {
            Private::Rsa(key, _) => {
                (AsDer::<Pkcs8V1Der>::as_der(key).map(|der| der.as_ref().to_vec()), key.public_key().as_ref())
            }
            Private::Ecdsa(key) => (key.to_pkcs8v1().map(|der| der.as_ref().to_vec()), key.public_key().as_ref()),
            Private::Ed25519(key) => (key.to_pkcs8v1().map(|der| der.as_ref().to_vec()), key.public_key().as_ref()),
            Private::MlDsa(key) => (key.to_pkcs8v1().map(|der| der.as_ref().to_vec()), key.public_key().as_ref()),
        };
        unwrap_private(self.scheme, &document.map_err(failed)?, public.into())
            .ok_or_else(|| failed("an unknown form of key"))
    }
}

impl Signature for Signer {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        signature.resize(self.scheme.signature_bytes().unwrap_or(0), 0);
        match keyed(&self.private)? {
            Private::Rsa(key, padding) => key.sign(*padding, &SystemRandom::new(), message, signature),
            Private::Ecdsa(key) => key.sign(&SystemRandom::new(), message).map(|made| put(signature, made.as_ref())),
            Private::Ed25519(key) => key.try_sign(message).map(|made| put(signature, made.as_ref())),
            Private::MlDsa(key) => key.sign(message, signature).map(drop),
        }
        .map_err(failed)
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        keyed(&self.public)?.verify_sig(message, signature).map_err(refused)
    }
}
