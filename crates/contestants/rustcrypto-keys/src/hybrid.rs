//! X25519MLKEM768, which is by definition its two parts side by side. No crate joins them outside a TLS stack.

use ciphergauge_catalog::{Agreement, Fault, Kem, KeyHolder, KeyInstance, Keys, MlKemSet, Operation, Outcome};

use crate::{curve25519, lattices};

const CURVE_BYTES: usize = 32;

pub(crate) fn instance() -> KeyInstance {
    match (lattices::ml_kem(MlKemSet::MlKem768), curve25519::x25519()) {
        (KeyInstance::Kem(kem), KeyInstance::Agreement(curve)) => {
            KeyInstance::Kem(Box::new(Hybrid { kem, curve, recipient: Vec::new(), agreed: Vec::new() }))
        }
        _ => unreachable!("ML-KEM is a KEM, and X25519 an agreement"),
    }
}

struct Hybrid {
    kem: Box<dyn Kem>,
    curve: Box<dyn Agreement>,
    /// The X25519 part of the public key.
    recipient: Vec<u8>,
    agreed: Vec<u8>,
}

/// ML-KEM's, and X25519's.
fn parts(both: &[u8]) -> (&[u8], &[u8]) {
    both.split_at(both.len().saturating_sub(CURVE_BYTES))
}

impl Hybrid {
    fn add_agreement(&mut self, peer: &[u8], secret: &mut Vec<u8>) -> Outcome {
        self.curve.set_public(peer, Operation::Agree)?;
        self.curve.agree(&mut self.agreed)?;
        secret.extend_from_slice(&self.agreed);
        // TLS refuses the points that force this secret.
        if self.agreed == [0; CURVE_BYTES] { Err(Fault::Refused) } else { Ok(()) }
    }
}

impl KeyHolder for Hybrid {
    fn set_private(&mut self, keys: &Keys, operation: Operation) -> Outcome {
        let (of_kem, of_curve) = parts(&keys.private);
        self.kem.set_private(&Keys { private: of_kem.into(), ..Keys::default() }, operation)?;
        self.curve.set_private(&Keys { private: of_curve.into(), ..Keys::default() }, Operation::Agree)
    }

    fn set_public(&mut self, public: &[u8], operation: Operation) -> Outcome {
        parts(public).1.clone_into(&mut self.recipient);
        self.kem.set_public(parts(public).0, operation)
    }

    fn generate(&mut self) -> Outcome {
        self.kem.generate().and_then(|()| self.curve.generate())
    }

    fn generate_from(&mut self, seed: &[u8]) -> Outcome {
        self.kem.generate_from(parts(seed).0).and_then(|()| self.curve.generate_from(parts(seed).1))
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let (kem, curve) = (self.kem.generated()?, self.curve.generated()?);
        Ok(Keys {
            private: [kem.private, curve.private].concat(),
            public: [kem.public, curve.public].concat(),
            seed: Vec::new(),
        })
    }
}

impl Kem for Hybrid {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        self.kem.encapsulate(ciphertext, secret)?;
        self.curve.generate()?;
        ciphertext.extend(self.curve.generated()?.public);
        self.add_agreement(&self.recipient.clone(), secret)
    }

    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
        self.kem.decapsulate(parts(ciphertext).0, secret)?;
        self.add_agreement(parts(ciphertext).1, secret)
    }
}
