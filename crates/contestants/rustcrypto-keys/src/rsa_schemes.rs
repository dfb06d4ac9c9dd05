//! RSA signatures and OAEP. The private operation is blinded, as the crate does by default.

use ciphergauge_catalog::{HashFunction, Kem, KeyHolder, KeyInstance, Keys, Operation, Outcome, Signature, put};
use getrandom::SysRng;
use rsa::{
    PrivateKey, PublicKey,
    pkcs1::{DecodeRsaPrivateKey, DecodeRsaPublicKey, EncodeRsaPrivateKey, EncodeRsaPublicKey},
    pss,
    signature::Verifier,
};
use sha2::Sha256;

use crate::common::{Pair, failed, random, refused, with_hash};

struct Rsa<Padding> {
    bits: usize,
    keys: Pair<PrivateKey, PublicKey>,
    padding: Padding,
}

struct Signing {
    sign: fn(&PrivateKey, &[u8]) -> rsa::Result<Vec<u8>>,
    verify: fn(&PublicKey, &[u8], &[u8]) -> rsa::Result<()>,
    /// PSS with a salt of a given length.
    verify_salted: fn(&PublicKey, usize, &[u8], &[u8]) -> Outcome,
    salt_bytes: Option<usize>,
}

struct Oaep;

pub(crate) fn signature(bits: usize, hash: HashFunction, is_pss: bool) -> Outcome<KeyInstance> {
    let padding = with_hash!(hash, D => {
        let verify_salted = |key: &PublicKey, salt_bytes, message: &[u8], signature: &[u8]| {
            let verifier = pss::VerifyingKey::<D>::new_with_salt_len(key.clone(), salt_bytes);
            verifier.verify(message, &pss::Signature::try_from(signature).map_err(refused)?).map_err(refused)
        };
        let (sign, verify) = (PrivateKey::pss_sign::<D>, PublicKey::pss_verify::<D>);
        let pss = Signing { sign, verify, verify_salted, salt_bytes: None };
        match is_pss {
            true => pss,
            false => Signing { sign: PrivateKey::pkcs1v15_sign::<D>, verify: PublicKey::pkcs1v15_verify::<D>, ..pss },
        }
    });
    Ok(KeyInstance::Signature(Box::new(Rsa { bits, keys: Pair::default(), padding })))
}

pub(crate) fn oaep(bits: usize) -> KeyInstance {
    KeyInstance::Kem(Box::new(Rsa { bits, keys: Pair::default(), padding: Oaep }))
}

impl<Padding: Send> KeyHolder for Rsa<Padding> {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        self.keys.set_private(PrivateKey::from_pkcs1_der(&keys.private))
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.keys.set_public(PublicKey::from_pkcs1_der(public))
    }

    fn generate(&mut self) -> Outcome {
        let generated = PrivateKey::new(&mut SysRng, self.bits);
        self.keys.private = Some(generated.map_err(|error| match self.bits {
            ..2048 => ciphergauge_catalog::Fault::unsupported("RustCrypto makes no key this short"),
            _ => failed(error),
        })?);
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let key = self.keys.private()?;
        Ok(Keys {
            private: key.to_pkcs1_der().map_err(failed)?.as_bytes().into(),
            public: key.as_public_key().to_pkcs1_der().map_err(failed)?.into_vec(),
            seed: Vec::new(),
        })
    }
}

impl Signature for Rsa<Signing> {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        *signature = (self.padding.sign)(self.keys.private()?, message).map_err(failed)?;
        Ok(())
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        match self.padding.salt_bytes {
            None => (self.padding.verify)(self.keys.public()?, message, signature).map_err(refused),
            Some(bytes) => (self.padding.verify_salted)(self.keys.public()?, bytes, message, signature),
        }
    }

    fn expect_salt(&mut self, bytes: usize) -> Outcome {
        self.padding.salt_bytes = Some(bytes);
        Ok(())
    }
}

impl Kem for Rsa<Oaep> {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        put(secret, &random::<32>()?);
        *ciphertext = self.keys.public()?.oaep_encrypt::<Sha256>(secret).map_err(failed)?;
        Ok(())
    }

    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
        *secret = self.keys.private()?.oaep_decrypt::<Sha256>(ciphertext).map_err(refused)?;
        Ok(())
    }
}
