//! The public-key algorithms of *ring*. It takes a public key only as bytes, so each call parses it again.

use ciphergauge_catalog::{
    Agreement, Fault, HashFunction, KeyHolder, KeyInstance, Keys, Operation, Outcome, PrimeCurve, PublicKeyScheme,
    Signature, put,
};
use ring::{
    agreement::{self, EphemeralPrivateKey},
    rand::{SecureRandom, SystemRandom},
    signature::{self, EcdsaKeyPair, Ed25519KeyPair, KeyPair, RsaKeyPair, UnparsedPublicKey, VerificationAlgorithm},
};

use super::{keyed, refused};
use crate::{common::lacks, key_info::unwrap_private};

pub(super) fn instance(scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
    let agreeing = |curve| {
        Ok(KeyInstance::Agreement(Box::new(Agreeing {
            curve,
            private_bytes: scheme.private_key_bytes(),
            keys: Keys::default(),
        })))
    };
    match scheme {
        PublicKeyScheme::X25519 => agreeing(&agreement::X25519),
        PublicKeyScheme::ECDH_P256 => agreeing(&agreement::ECDH_P256),
        PublicKeyScheme::Ecdh(PrimeCurve::P384) => agreeing(&agreement::ECDH_P384),
        _ => {
            let (signing, verifying) = super::signature_algorithms!(scheme).ok_or_else(|| lacks("ring"))?;
            let (private, public, document) = (None, Vec::new(), None);
            Ok(KeyInstance::Signature(Box::new(Signer { scheme, signing, verifying, private, public, document })))
        }
    }
}

type Signing = super::Signing<&'static dyn signature::RsaEncoding, &'static signature::EcdsaSigningAlgorithm>;

fn failed<E>(_: E) -> Fault {
    Fault::failed("ring reported an error")
}

struct Signer {
    scheme: PublicKeyScheme,
    signing: Signing,
    verifying: &'static dyn VerificationAlgorithm,
    private: Option<Private>,
    public: Vec<u8>,
    /// A generated key, which *ring* gives only in PKCS #8.
    document: Option<ring::pkcs8::Document>,
}

enum Private {
    Rsa(RsaKeyPair, &'static dyn signature::RsaEncoding),
    Ecdsa(EcdsaKeyPair),
    Ed25519(Ed25519KeyPair),
}

impl KeyHolder for Signer {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        let parsed = match self.signing {
            Signing::Rsa(padding) => RsaKeyPair::from_der(&keys.private).map(|key| Private::Rsa(key, padding)),
            Signing::Ecdsa(kind) => {
                EcdsaKeyPair::from_private_key_and_public_key(kind, &keys.private, &keys.public, &SystemRandom::new())
                    .map(Private::Ecdsa)
            }
            Signing::Ed25519 => Ed25519KeyPair::from_seed_unchecked(&keys.private).map(Private::Ed25519),
            Signing::Never => return Err(Fault::unsupported("ring only verifies these signatures")),
        };
        self.private =
            Some(parsed.map_err(|why| Fault::failed(format!("ring does not take this private key: {why}")))?);
        Ok(())
    }

    fn parse(&mut self, file: &[u8], is_pem: bool, _: Operation) -> Outcome {
        let parsed = match self.signing {
            _ if is_pem => return Err(Fault::unsupported("ring does not read PEM")),
            Signing::Rsa(padding) => RsaKeyPair::from_pkcs8(file).map(|key| Private::Rsa(key, padding)),
            Signing::Ecdsa(kind) => EcdsaKeyPair::from_pkcs8(kind, file, &SystemRandom::new()).map(Private::Ecdsa),
            Signing::Ed25519 => Ed25519KeyPair::from_pkcs8_maybe_unchecked(file).map(Private::Ed25519),
            Signing::Never => return Err(Fault::unsupported("ring only verifies these signatures")),
        };
        self.private = Some(parsed.map_err(|why| Fault::failed(format!("ring does not take this key file: {why}")))?);
        Ok(())
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.public = public.into();
        Ok(())
    }

    fn generate(&mut self) -> Outcome {
        let generated = match self.signing {
            Signing::Ecdsa(kind) => EcdsaKeyPair::generate_pkcs8(kind, &SystemRandom::new()),
            Signing::Ed25519 => Ed25519KeyPair::generate_pkcs8(&SystemRandom::new()),
            _ => return Err(Fault::unsupported("ring does not generate these keys")),
        };
        self.document = Some(generated.map_err(failed)?);
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let document = keyed(&self.document)?.as_ref();
        let public = match self.signing {
            Signing::Ecdsa(kind) => EcdsaKeyPair::from_pkcs8(kind, document, &SystemRandom::new())
                .map(|key| key.public_key().as_ref().into()),
            _ => Ed25519KeyPair::from_pkcs8(document).map(|key| key.public_key().as_ref().into()),
        };
        unwrap_private(self.scheme, document, public.map_err(failed)?).ok_or_else(|| failed(()))
    }
}

impl Signature for Signer {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        match keyed(&self.private)? {
            Private::Rsa(key, padding) => {
                signature.resize(key.public().modulus_len(), 0);
                key.sign(*padding, &SystemRandom::new(), message, signature).map_err(failed)?;
            }
            Private::Ecdsa(key) => put(signature, key.sign(&SystemRandom::new(), message).map_err(failed)?.as_ref()),
            Private::Ed25519(key) => put(signature, key.sign(message).as_ref()),
        }
        Ok(())
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        UnparsedPublicKey::new(self.verifying, &self.public).verify(message, signature).map_err(refused)
    }
}

/// Its public key is the peer's, or the one that was generated.
struct Agreeing {
    curve: &'static agreement::Algorithm,
    private_bytes: usize,
    keys: Keys,
}

impl Agreeing {
    /// *ring* has only ephemeral keys, which cannot be imported. It takes a key's bytes straight from the random source,
    /// so a source that returns ours imports them, at the cost of a copy.
    #[allow(deprecated)]
    fn private(&self) -> Outcome<EphemeralPrivateKey> {
        crate::common::require_length(self.keys.private.len() == self.private_bytes, "key")?;
        let known = ring::test::rand::FixedSliceRandom { bytes: &self.keys.private };
        EphemeralPrivateKey::generate(self.curve, &known).map_err(failed)
    }
}

impl KeyHolder for Agreeing {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        self.keys.private.clone_from(&keys.private);
        Ok(())
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.keys.public = public.into();
        Ok(())
    }

    fn generate(&mut self) -> Outcome {
        // One draw in 2^32 is no scalar of P-256.
        let mut draw = || {
            self.keys.private.resize(self.private_bytes, 0);
            SystemRandom::new().fill(&mut self.keys.private).map_err(failed)?;
            self.private()
        };
        let private = draw().or_else(|_| draw())?;
        put(&mut self.keys.public, private.compute_public_key().map_err(failed)?.as_ref());
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        Ok(self.keys.clone())
    }
}

impl Agreement for Agreeing {
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
        let peer = agreement::UnparsedPublicKey::new(self.curve, &self.keys.public);
        agreement::agree_ephemeral(self.private()?, &peer, |shared| put(secret, shared)).map_err(refused)
    }
}
