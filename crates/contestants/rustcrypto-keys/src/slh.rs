//! SLH-DSA. Signing is hedged with fresh randomness, which is the standard's default.

use ciphergauge_catalog::{Fault, KeyHolder, KeyInstance, Keys, Operation, Outcome, Signature, SlhDsaSet, put};
use slh_dsa::*;

use crate::common::{Pair, failed, random, refused};

pub(crate) fn instance(SlhDsaSet { is_shake, bits, is_fast }: SlhDsaSet) -> KeyInstance {
    fn with<P: ParameterSet + 'static>(bits: usize) -> KeyInstance
    where
        SlhDsa<P>: Send,
    {
        KeyInstance::Signature(Box::new(SlhDsa::<P> { keys: Pair::default(), hash_bytes: bits / 8 }))
    }
    let make = match (is_shake, bits, is_fast) {
        (false, 128, false) => with::<Sha2_128s>,
        (false, 128, true) => with::<Sha2_128f>,
        (false, 192, false) => with::<Sha2_192s>,
        (false, 192, true) => with::<Sha2_192f>,
        (false, _, false) => with::<Sha2_256s>,
        (false, _, true) => with::<Sha2_256f>,
        (true, 128, false) => with::<Shake128s>,
        (true, 128, true) => with::<Shake128f>,
        (true, 192, false) => with::<Shake192s>,
        (true, 192, true) => with::<Shake192f>,
        (true, _, false) => with::<Shake256s>,
        (true, _, true) => with::<Shake256f>,
    };
    make(bits)
}

struct SlhDsa<P: ParameterSet> {
    keys: Pair<SigningKey<P>, VerifyingKey<P>>,
    hash_bytes: usize,
}

impl<P: ParameterSet> KeyHolder for SlhDsa<P>
where
    Self: Send,
{
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        self.keys.set_private(SigningKey::try_from(&keys.private[..]))
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.keys.set_public(VerifyingKey::try_from(public))
    }

    fn generate(&mut self) -> Outcome {
        self.generate_from(&random::<96>()?[..3 * self.hash_bytes])
    }

    fn generate_from(&mut self, seed: &[u8]) -> Outcome {
        let n = Some(self.hash_bytes).filter(|n| seed.len() == 3 * n);
        let n = n.ok_or_else(|| Fault::unsupported("RustCrypto does not take this seed length"))?;
        self.keys.private = Some(SigningKey::slh_keygen_internal(&seed[..n], &seed[n..2 * n], &seed[2 * n..]));
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let private = self.keys.private()?.to_bytes().to_vec();
        Ok(Keys { public: private[2 * self.hash_bytes..].into(), seed: private[..3 * self.hash_bytes].into(), private })
    }
}

impl<P: ParameterSet> Signature for SlhDsa<P>
where
    Self: Send,
{
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        let hedge = &random::<32>()?[..self.hash_bytes];
        put(
            signature,
            &self.keys.private()?.try_sign_with_context(message, &[], Some(hedge)).map_err(failed)?.to_bytes(),
        );
        Ok(())
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        self.keys
            .public()?
            .try_verify_with_context(message, &[], &signature.try_into().map_err(refused)?)
            .map_err(refused)
    }
}
