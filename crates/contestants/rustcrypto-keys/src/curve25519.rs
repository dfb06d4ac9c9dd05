//! Ed25519 and X25519, from the dalek crates.

use ciphergauge_catalog::{Agreement, KeyHolder, KeyInstance, Keys, Operation, Outcome, Signature, put};
use ed25519_dalek::{Signer, SigningKey, Verifier, VerifyingKey};
use x25519_dalek::{PublicKey, StaticSecret};

use crate::common::{Pair, random, refused};

pub(crate) fn ed25519() -> KeyInstance {
    KeyInstance::Signature(Box::new(Ed25519(Pair::default())))
}

pub(crate) fn x25519() -> KeyInstance {
    KeyInstance::Agreement(Box::new(X25519(Pair::default())))
}

struct Ed25519(Pair<SigningKey, VerifyingKey>);

impl KeyHolder for Ed25519 {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        self.0.set_private(SigningKey::try_from(&keys.private[..]))
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.0.set_public(VerifyingKey::try_from(public))
    }

    fn generate(&mut self) -> Outcome {
        self.0.private = Some(SigningKey::from_bytes(&random()?));
        Ok(())
    }

    fn generate_from(&mut self, seed: &[u8]) -> Outcome {
        self.0.set_private(SigningKey::try_from(seed))
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let key = self.0.private()?;
        Ok(Keys { private: key.to_bytes().into(), public: key.verifying_key().to_bytes().into(), seed: Vec::new() })
    }
}

impl Signature for Ed25519 {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        put(signature, &self.0.private()?.sign(message).to_bytes());
        Ok(())
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        self.0.public()?.verify(message, &signature.try_into().map_err(refused)?).map_err(refused)
    }
}

/// The public key is the peer's, or the one that was generated.
struct X25519(Pair<StaticSecret, PublicKey>);

impl KeyHolder for X25519 {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        self.0.set_private(<[u8; 32]>::try_from(&keys.private[..]).map(StaticSecret::from))
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.0.set_public(<[u8; 32]>::try_from(public).map(PublicKey::from))
    }

    fn generate(&mut self) -> Outcome {
        let private = StaticSecret::random();
        self.0 = Pair { public: Some(PublicKey::from(&private)), private: Some(private) };
        Ok(())
    }

    fn generate_from(&mut self, seed: &[u8]) -> Outcome {
        self.0.set_private(<[u8; 32]>::try_from(seed).map(StaticSecret::from))?;
        self.0.public = Some(PublicKey::from(self.0.private()?));
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        Ok(Keys {
            private: self.0.private()?.to_bytes().into(),
            public: self.0.public()?.to_bytes().into(),
            seed: Vec::new(),
        })
    }
}

impl Agreement for X25519 {
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
        put(secret, self.0.private()?.diffie_hellman(self.0.public()?).as_bytes());
        Ok(())
    }
}
