//! RSA, ECDSA and the key agreements.

use std::ptr::null;

use ciphergauge_catalog::{
    Agreement, Algorithm, Fault, HashFunction, Kem, KeyHolder, KeyInstance, Keys, Operation, Outcome, PrimeCurve,
    PublicKeyScheme as Scheme, Signature, der_sequence,
};

use super::{api::*, key::Key};
use crate::{
    common::{filled, lacks, of_its_class},
    integers::raw_signature,
};

/// Room for any exported key.
const KEY_BYTES: usize = 4096;

struct Holder {
    functions: &'static Functions,
    scheme: Scheme,
    bits: usize,
    private: Key,
    public: Key,
    peer: Vec<u8>,
}

pub(crate) fn key_instance(psa: &'static Psa, scheme: Scheme) -> Outcome<KeyInstance> {
    let elliptic = |family, bits| (PSA_KEY_TYPE_ECC_PUBLIC_KEY_BASE | family, bits);
    let on = |curve: PrimeCurve| match curve {
        PrimeCurve::P256 | PrimeCurve::P384 => elliptic(PSA_ECC_FAMILY_SECP_R1, 8 * curve.scalar_bytes()),
        PrimeCurve::P521 => elliptic(PSA_ECC_FAMILY_SECP_R1, 521),
        PrimeCurve::Secp256k1 => elliptic(PSA_ECC_FAMILY_SECP_K1, 256),
    };
    let rsa = |bits| (PSA_KEY_TYPE_RSA_PUBLIC_KEY, bits);
    let ((kind, bits), algorithm) = match scheme {
        Scheme::Rsa { bits, hash } => (rsa(bits), with_hash(PSA_ALG_RSA_PKCS1V15_SIGN_BASE, hash)?),
        Scheme::RsaPss { bits, hash } => (rsa(bits), with_hash(PSA_ALG_RSA_PSS_BASE, hash)?),
        Scheme::RsaOaep { bits } => (rsa(bits), with_hash(PSA_ALG_RSA_OAEP_BASE, HashFunction::Sha256)?),
        Scheme::Ecdsa { curve, hash } => (on(curve), with_hash(PSA_ALG_ECDSA_BASE, hash)?),
        Scheme::Ecdh(curve) => (on(curve), PSA_ALG_ECDH),
        Scheme::X25519 => (elliptic(PSA_ECC_FAMILY_MONTGOMERY, 255), PSA_ALG_ECDH),
        Scheme::X448 => (elliptic(PSA_ECC_FAMILY_MONTGOMERY, 448), PSA_ALG_ECDH),
        _ => return Err(absent()),
    };
    let [private, public] = [kind | PSA_KEY_TYPE_CATEGORY_FLAG_PAIR, kind].map(|kind| Key::new(psa, kind, algorithm));
    let specimen = Algorithm::PublicKey(scheme).specimen().expect("every public-key algorithm has a specimen");
    Key::new(psa, kind, algorithm).set(&specimen.pair.public).map_err(|_| lacks("this build of Mbed TLS"))?;
    Ok(of_its_class(scheme, Holder { functions: &psa.functions, scheme, bits, private, public, peer: Vec::new() }))
}

fn accepted(status: i32) -> Outcome {
    check(status).map_err(|_| Fault::Refused)
}

impl KeyHolder for Holder {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        self.private.set(&keys.private)
    }

    fn set_public(&mut self, public: &[u8], operation: Operation) -> Outcome {
        public.clone_into(&mut self.peer);
        if operation == Operation::Agree { Ok(()) } else { self.public.set(public).map_err(|_| Fault::Refused) }
    }

    /// PSA works out an elliptic key's public half only when that is exported.
    fn generate(&mut self) -> Outcome {
        self.private.generate(self.bits)?;
        let key = self.private.identifier()?;
        // SAFETY: the buffer has the length that follows it.
        check(filled(&mut self.peer, self.scheme.public_key_bytes() + 16, |output, length| unsafe {
            (self.functions.export_public_key)(key, output, *length, length)
        }))
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let (key, mut private) = (self.private.identifier()?, Vec::new());
        // SAFETY: the buffer has the length that follows it.
        check(filled(&mut private, KEY_BYTES, |output, length| unsafe {
            (self.functions.export_key)(key, output, *length, length)
        }))?;
        Ok(Keys { private, public: self.peer.clone(), seed: Vec::new() })
    }
}

impl Signature for Holder {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        let (key, algorithm, room) =
            (self.private.identifier()?, self.private.algorithm, self.scheme.signature_bytes());
        // SAFETY: each buffer has the length that follows it.
        check(filled(signature, room.unwrap_or(0), |output, length| unsafe {
            (self.functions.sign_message)(key, algorithm, message.as_ptr(), message.len(), output, *length, length)
        }))?;
        if let Some(bytes) = self.scheme.scalar_bytes() {
            *signature = der_sequence(&Vec::from_iter(signature.chunks(bytes)));
        }
        Ok(())
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        let raw = self.scheme.scalar_bytes().map(|bytes| raw_signature(signature, bytes)).transpose()?;
        let (key, algorithm, signature) =
            (self.public.identifier()?, self.public.algorithm, raw.as_deref().unwrap_or(signature));
        // SAFETY: each buffer has the length that follows it.
        accepted(unsafe {
            (self.functions.verify_message)(
                key,
                algorithm,
                message.as_ptr(),
                message.len(),
                signature.as_ptr(),
                signature.len(),
            )
        })
    }
}

impl Kem for Holder {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        let (key, algorithm, bytes) = (self.public.identifier()?, self.public.algorithm, self.scheme.secret_bytes());
        secret.resize(bytes, 0);
        // SAFETY: each buffer has the length that follows it, and there is no label.
        unsafe {
            check((self.functions.generate_random)(secret.as_mut_ptr(), bytes))?;
            check(filled(ciphertext, self.scheme.public_key_bytes(), |output, length| {
                (self.functions.asymmetric_encrypt)(
                    key,
                    algorithm,
                    secret.as_ptr(),
                    bytes,
                    null(),
                    0,
                    output,
                    *length,
                    length,
                )
            }))
        }
    }

    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
        let (key, algorithm, input) = (self.private.identifier()?, self.private.algorithm, ciphertext.as_ptr());
        // SAFETY: each buffer has the length that follows it, and there is no label.
        accepted(filled(secret, self.scheme.public_key_bytes(), |output, length| unsafe {
            (self.functions.asymmetric_decrypt)(
                key,
                algorithm,
                input,
                ciphertext.len(),
                null(),
                0,
                output,
                *length,
                length,
            )
        }))
    }
}

impl Agreement for Holder {
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
        let (key, peer) = (self.private.identifier()?, &self.peer);
        // SAFETY: each buffer has the length that follows it.
        accepted(filled(secret, self.scheme.secret_bytes(), |output, length| unsafe {
            (self.functions.raw_key_agreement)(PSA_ALG_ECDH, key, peer.as_ptr(), peer.len(), output, *length, length)
        }))
    }
}
