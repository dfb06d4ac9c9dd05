//! The key agreements and key encapsulations of AWS-LC.

use aws_lc_rs::{
    agreement::{self, ParsedPublicKey, PrivateKey, UnparsedPublicKey},
    encoding::{AsBigEndian, AsDer, Curve25519SeedBin, EcPrivateKeyBin},
    kem::{self, DecapsulationKey, EncapsulationKey},
    rsa::{
        OAEP_SHA256_MGF1SHA256, OaepPrivateDecryptingKey, OaepPublicEncryptingKey, PrivateDecryptingKey,
        PublicEncryptingKey,
    },
};
use ciphergauge_catalog::{
    Agreement, Fault, Kem, KeyHolder, KeyInstance, Keys, MlKemSet, Operation, Outcome, PublicKeyScheme, put,
};

use super::{
    aws_lc_signatures::{self, failed, rsa_size},
    keyed, refused,
};
use crate::key_info::{unwrap_private, unwrap_public, wrap_private, wrap_public};

/// Any public-key algorithm.
pub(super) fn instance(scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
    let agreeing = |curve| KeyInstance::Agreement(Box::new(Agreeing { curve, private: None, own: None, peer: None }));
    let ml_kem = |set| KeyInstance::Kem(Box::new(MlKem { set, private: None, public: None }));
    Ok(match scheme {
        PublicKeyScheme::X25519 => agreeing(&agreement::X25519),
        PublicKeyScheme::ECDH_P256 => agreeing(&agreement::ECDH_P256),
        PublicKeyScheme::Ecdh(ciphergauge_catalog::PrimeCurve::P384) => agreeing(&agreement::ECDH_P384),
        PublicKeyScheme::MlKem(MlKemSet::MlKem512) => ml_kem(&kem::ML_KEM_512),
        PublicKeyScheme::MlKem(MlKemSet::MlKem768) => ml_kem(&kem::ML_KEM_768),
        PublicKeyScheme::MlKem(MlKemSet::MlKem1024) => ml_kem(&kem::ML_KEM_1024),
        PublicKeyScheme::RsaOaep { .. } => {
            rsa_size(scheme)?;
            KeyInstance::Kem(Box::new(Oaep { scheme, private: None, public: None, generated: None }))
        }
        _ => return aws_lc_signatures::instance(scheme),
    })
}

struct Agreeing {
    curve: &'static agreement::Algorithm,
    private: Option<PrivateKey>,
    own: Option<agreement::PublicKey>,
    peer: Option<ParsedPublicKey>,
}

impl KeyHolder for Agreeing {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        self.private = Some(PrivateKey::from_private_key(self.curve, &keys.private).map_err(failed)?);
        Ok(())
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.peer = Some(UnparsedPublicKey::new(self.curve, public).try_into().map_err(refused)?);
        Ok(())
    }

    fn generate(&mut self) -> Outcome {
        let private = self.private.insert(PrivateKey::generate(self.curve).map_err(failed)?);
        self.own = Some(private.compute_public_key().map_err(failed)?);
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let key = keyed(&self.private)?;
        let private = match self.curve == &agreement::X25519 {
            true => AsBigEndian::<Curve25519SeedBin>::as_be_bytes(key).map(|bytes| bytes.as_ref().to_vec()),
            false => AsBigEndian::<EcPrivateKeyBin>::as_be_bytes(key).map(|bytes| bytes.as_ref().to_vec()),
        };
        Ok(Keys { private: private.map_err(failed)?, public: keyed(&self.own)?.as_ref().into(), seed: Vec::new() })
    }
}

impl Agreement for Agreeing {
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
        agreement::agree(keyed(&self.private)?, keyed(&self.peer)?.clone(), Fault::Refused, |shared| {
            put(secret, shared);
            Ok(())
        })
    }
}

struct MlKem {
    set: &'static kem::Algorithm,
    private: Option<DecapsulationKey>,
    public: Option<EncapsulationKey>,
}

impl KeyHolder for MlKem {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        if keys.private.is_empty() {
            return Err(Fault::unsupported("aws-lc-rs takes only the expanded key"));
        }
        self.private = Some(DecapsulationKey::new(self.set, &keys.private).map_err(failed)?);
        Ok(())
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.public = Some(EncapsulationKey::new(self.set, public).map_err(refused)?);
        Ok(())
    }

    fn generate(&mut self) -> Outcome {
        self.private = Some(DecapsulationKey::generate(self.set).map_err(failed)?);
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let key = keyed(&self.private)?;
        let public = key.encapsulation_key().and_then(|public| public.key_bytes()).map_err(failed)?;
        Ok(Keys {
            private: key.key_bytes().map_err(failed)?.as_ref().to_vec(),
            public: public.as_ref().to_vec(),
            seed: Vec::new(),
        })
    }
}

impl Kem for MlKem {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        let made = keyed(&self.public)?.encapsulate().map_err(failed)?;
        put(ciphertext, made.0.as_ref());
        put(secret, made.1.as_ref());
        Ok(())
    }

    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
        put(secret, keyed(&self.private)?.decapsulate(ciphertext.into()).map_err(refused)?.as_ref());
        Ok(())
    }
}

struct Oaep {
    scheme: PublicKeyScheme,
    private: Option<OaepPrivateDecryptingKey>,
    public: Option<OaepPublicEncryptingKey>,
    generated: Option<PrivateDecryptingKey>,
}

impl KeyHolder for Oaep {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        let key = PrivateDecryptingKey::from_pkcs8(&wrap_private(self.scheme, keys)).map_err(failed)?;
        self.private = Some(OaepPrivateDecryptingKey::new(key).map_err(failed)?);
        Ok(())
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        let key = PublicEncryptingKey::from_der(&wrap_public(self.scheme, public)).map_err(refused)?;
        self.public = Some(OaepPublicEncryptingKey::new(key).map_err(failed)?);
        Ok(())
    }

    fn generate(&mut self) -> Outcome {
        self.generated = Some(PrivateDecryptingKey::generate(rsa_size(self.scheme)?).map_err(failed)?);
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let key = keyed(&self.generated)?;
        let (private, public) = (key.as_der().map_err(failed)?, key.public_key().as_der().map_err(failed)?);
        let pair =
            unwrap_public(public.as_ref()).and_then(|public| unwrap_private(self.scheme, private.as_ref(), public));
        pair.ok_or_else(|| failed("an unknown form of key"))
    }
}

impl Kem for Oaep {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        let key = keyed(&self.public)?;
        secret.resize(self.scheme.secret_bytes(), 0);
        ciphertext.resize(key.ciphertext_size(), 0);
        aws_lc_rs::rand::fill(secret).map_err(failed)?;
        key.encrypt(&OAEP_SHA256_MGF1SHA256, secret, ciphertext, None).map(drop).map_err(failed)
    }

    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
        let key = keyed(&self.private)?;
        secret.resize(key.min_output_size(), 0);
        let length = key.decrypt(&OAEP_SHA256_MGF1SHA256, ciphertext, secret, None).map_err(refused)?.len();
        secret.truncate(length);
        Ok(())
    }
}
