//! The interfaces of the public-key classes and of key derivation. `docs/workers.md` gives the encodings.
//!
//! An output is a `Vec` that the call overwrites. It is used again for every call, so only the first allocates.

use crate::{Fault, Operation, Outcome};

/// A key pair, or the parts of it that are known. The others are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keys {
    /// RSA: PKCS #1 in DER. ECDSA, ECDH and SM2: the scalar, big-endian. ML-KEM, ML-DSA: the expanded key. The rest: as their standards encode it.
    pub private: Vec<u8>,
    /// RSA: PKCS #1 in DER. ECDSA, ECDH and SM2: the uncompressed point. The rest: as their standards encode it.
    pub public: Vec<u8>,
    /// What a post-quantum key is expanded from. Some libraries take only this, and some only `private`.
    pub seed: Vec<u8>,
}

/// What the three public-key classes share. A key in a form that the library does not take is [`Fault::Unsupported`].
pub trait KeyHolder: Send {
    /// Parses the private key, and readies all that a program would keep from call to call of `operation`.
    fn set_private(&mut self, keys: &Keys, operation: Operation) -> Outcome;

    /// The same from PKCS #8, in DER or PEM, as a program reads its key file. This is timed.
    fn parse(&mut self, _file: &[u8], _is_pem: bool, _operation: Operation) -> Outcome {
        Err(Fault::unsupported("ciphergauge calls no parser of key files there"))
    }

    /// The same for a public key: the signer's, the recipient's, or the peer's in an agreement.
    fn set_public(&mut self, public: &[u8], operation: Operation) -> Outcome;

    /// Makes a key pair, its public half included, from the library's own random source. RSA's exponent is 65537.
    fn generate(&mut self) -> Outcome;

    /// Expands a given seed instead, for known answers.
    fn generate_from(&mut self, _seed: &[u8]) -> Outcome {
        Err(Fault::unsupported("cannot make a key from a given seed"))
    }

    /// The pair that was generated last. Not timed.
    fn generated(&mut self) -> Outcome<Keys>;
}

/// A message is hashed by the call. An ECDSA signature is in DER.
pub trait Signature: KeyHolder {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome;

    /// Gives [`Fault::Refused`] unless the signature is right, also when it is malformed.
    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome;

    /// Makes RSA-PSS verify with a salt of this length, which test files ask for. It follows [`KeyHolder::set_public`].
    fn expect_salt(&mut self, _bytes: usize) -> Outcome {
        Err(Fault::unsupported("verifies PSS only with a salt as long as the digest"))
    }

    /// FIPS 204's `Verify_internal`, which older test files ask for: nothing is put before the message.
    fn verify_internal(&mut self, _message: &[u8], _signature: &[u8]) -> Outcome {
        Err(Fault::unsupported("does not expose ML-DSA's internal interface"))
    }
}

/// Key encapsulation. RSA-OAEP draws a secret and encrypts it.
pub trait Kem: KeyHolder {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome;

    /// With given randomness, for known answers.
    fn encapsulate_with(&mut self, _randomness: &[u8], _ciphertext: &mut Vec<u8>, _secret: &mut Vec<u8>) -> Outcome {
        Err(Fault::unsupported("cannot encapsulate with given randomness"))
    }

    /// RSA-OAEP gives [`Fault::Refused`] for a bad ciphertext. ML-KEM gives an unrelated secret.
    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome;
}

pub trait Agreement: KeyHolder {
    /// The raw shared secret of the private key and the peer's public key.
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome;
}

/// An implementation of one public-key algorithm, behind its class's interface.
pub enum KeyInstance {
    Signature(Box<dyn Signature>),
    Kem(Box<dyn Kem>),
    Agreement(Box<dyn Agreement>),
}

impl KeyInstance {
    pub fn holder(&mut self) -> &mut dyn KeyHolder {
        match self {
            Self::Signature(holder) => holder.as_mut(),
            Self::Kem(holder) => holder.as_mut(),
            Self::Agreement(holder) => holder.as_mut(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Password<'a> {
    pub password: &'a [u8],
    pub salt: &'a [u8],
    /// Only Argon2 has these two, and only test vectors fill them. The second is also HKDF's `info`.
    pub secret: &'a [u8],
    pub associated_data: &'a [u8],
}

/// A KDF with its parameters. Lengths or parameters that the library does not take are [`Fault::Unsupported`].
pub trait Derivation: Send {
    /// Allocates and frees its memory, as it would for a login, and uses one thread.
    fn derive(&mut self, input: Password<'_>, output: &mut [u8]) -> Outcome;
}

impl<F: FnMut(Password<'_>, &mut [u8]) -> Outcome + Send> Derivation for F {
    fn derive(&mut self, input: Password<'_>, output: &mut [u8]) -> Outcome {
        self(input, output)
    }
}

/// Overwrites an output.
#[inline]
pub fn put(output: &mut Vec<u8>, bytes: &[u8]) {
    output.clear();
    output.extend_from_slice(bytes);
}
