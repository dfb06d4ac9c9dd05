//! ML-KEM and ML-DSA. Signing is hedged with fresh randomness, which is the standard's default.
// The crates prefer seeds, but test vectors and other libraries have expanded keys.
#![allow(deprecated)]

use ciphergauge_catalog::{
    Fault, Kem, KeyHolder, KeyInstance, Keys, MlDsaSet, MlKemSet, Operation, Outcome, Signature, put,
};
use getrandom::SysRng;
use ml_dsa::{ExpandedSigningKey, MlDsaParams, SigningKey, VerifyingKey};
use ml_kem::{Decapsulate, Encapsulate, ExpandedKeyEncoding, KeyExport, TryKeyInit};

use crate::common::{Pair, failed, random, refused};

pub(crate) fn ml_kem(set: MlKemSet) -> KeyInstance {
    KeyInstance::Kem(match set {
        MlKemSet::MlKem512 => Box::<MlKem512>::default(),
        MlKemSet::MlKem768 => Box::<MlKem768>::default(),
        MlKemSet::MlKem1024 => Box::<MlKem1024>::default(),
    })
}

// The crate keeps the trait of its parameter sets private, so this cannot be generic.
macro_rules! ml_kem_with {
    ($set:ident) => {
        #[derive(Default)]
        struct $set(Pair<ml_kem::DecapsulationKey<ml_kem::$set>, ml_kem::EncapsulationKey<ml_kem::$set>>);

        impl KeyHolder for $set {
            fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
                if keys.private.is_empty() {
                    return self.generate_from(&keys.seed);
                }
                self.0
                    .set_private(ml_kem::DecapsulationKey::from_expanded(keys.private[..].try_into().map_err(failed)?))
            }

            fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
                self.0.set_public(ml_kem::EncapsulationKey::new_from_slice(public))
            }

            fn generate(&mut self) -> Outcome {
                self.generate_from(&random::<64>()?)
            }

            fn generate_from(&mut self, seed: &[u8]) -> Outcome {
                self.0.set_private(seed.try_into().map(ml_kem::DecapsulationKey::from_seed))
            }

            fn generated(&mut self) -> Outcome<Keys> {
                let key = self.0.private()?;
                Ok(Keys {
                    private: key.to_expanded_bytes().to_vec(),
                    public: key.encapsulation_key().to_bytes().to_vec(),
                    seed: key.to_seed().map(|seed| seed.to_vec()).unwrap_or_default(),
                })
            }
        }

        impl Kem for $set {
            fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
                let made = self.0.public()?.encapsulate();
                put(ciphertext, &made.0);
                put(secret, &made.1);
                Ok(())
            }

            fn encapsulate_with(
                &mut self,
                randomness: &[u8],
                ciphertext: &mut Vec<u8>,
                secret: &mut Vec<u8>,
            ) -> Outcome {
                let made = self.0.public()?.encapsulate_deterministic(randomness.try_into().map_err(failed)?);
                put(ciphertext, &made.0);
                put(secret, &made.1);
                Ok(())
            }

            fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
                put(secret, &self.0.private()?.decapsulate_slice(ciphertext).map_err(refused)?);
                Ok(())
            }
        }
    };
}
ml_kem_with!(MlKem512);
ml_kem_with!(MlKem768);
ml_kem_with!(MlKem1024);

pub(crate) fn ml_dsa(set: MlDsaSet) -> KeyInstance {
    KeyInstance::Signature(match set {
        MlDsaSet::MlDsa44 => Box::new(MlDsa::<ml_dsa::MlDsa44> { keys: Pair::default(), generated: None }),
        MlDsaSet::MlDsa65 => Box::new(MlDsa::<ml_dsa::MlDsa65> { keys: Pair::default(), generated: None }),
        MlDsaSet::MlDsa87 => Box::new(MlDsa::<ml_dsa::MlDsa87> { keys: Pair::default(), generated: None }),
    })
}

struct MlDsa<P: MlDsaParams> {
    keys: Pair<ExpandedSigningKey<P>, VerifyingKey<P>>,
    generated: Option<SigningKey<P>>,
}

impl<P: MlDsaParams> KeyHolder for MlDsa<P> {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        // The crate panics on a malformed expanded key, so the seed comes first.
        self.keys.set_private(match keys.seed.is_empty() {
            true => keys.private[..].try_into().map(ExpandedSigningKey::from_expanded),
            false => keys.seed[..].try_into().map(ExpandedSigningKey::from_seed),
        })
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.keys.set_public(public.try_into().map(VerifyingKey::decode))
    }

    fn generate(&mut self) -> Outcome {
        self.generate_from(&random::<32>()?)
    }

    fn generate_from(&mut self, seed: &[u8]) -> Outcome {
        self.generated = Some(SigningKey::from_seed(seed.try_into().map_err(failed)?));
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let key = self.generated.as_ref().ok_or_else(|| Fault::failed("no key was generated"))?;
        Ok(Keys {
            private: key.expanded_key().to_expanded().to_vec(),
            public: key.as_ref().encode().to_vec(),
            seed: key.to_seed().to_vec(),
        })
    }
}

impl<P: MlDsaParams> Signature for MlDsa<P> {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        put(signature, &self.keys.private()?.sign_randomized(message, &[], &mut SysRng).map_err(failed)?.encode());
        Ok(())
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        accepted(self.keys.public()?.verify_with_context(message, &[], &signature.try_into().map_err(refused)?))
    }

    fn verify_internal(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        accepted(self.keys.public()?.verify_internal(message, &signature.try_into().map_err(refused)?))
    }
}

fn accepted(is_valid: bool) -> Outcome {
    if is_valid { Ok(()) } else { Err(Fault::Refused) }
}
