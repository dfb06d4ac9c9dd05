//! *ring*, which encrypts only in place.

use ciphergauge_catalog::{
    Aead, AeadCipher, Algorithm, Buffers, Derivation, Direction, Fault, HashFunction, Instance, Kdf, KeyInstance,
    Outcome, PublicKeyScheme,
};
use ciphergauge_worker::{Adapter, Identity};
use ring::{aead, digest, hmac, pbkdf2};

use crate::common::{lacks, require_length};

super::common_part!();

pub(crate) struct Ring;

impl Adapter for Ring {
    fn identity(&self) -> Identity {
        Identity::compiled_in("ring", "0.17.14")
    }

    fn key_instance(&self, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        super::ring_keys::instance(scheme)
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        pbkdf2_with(kdf).ok_or_else(|| lacks("ring"))
    }

    fn instance(&self, algorithm: &Algorithm, _: Direction) -> Outcome<Instance> {
        in_both(algorithm).ok_or_else(|| lacks("ring"))
    }
}

impl Aead for Authenticated {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.expand_key(key)
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        let (key, nonce) = self.key_and_nonce(nonce, tag)?;
        let sealed = key.seal_in_place_separate_tag(nonce, aead::Aad::from(aad), message.into_out_with_copied_in());
        super::write(sealed.map_err(|_| Fault::failed("ring would not seal the message"))?, tag)
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        let (key, nonce) = self.key_and_nonce(nonce, tag)?;
        let tag = aead::Tag::from(tag.as_chunks().0[0]);
        let opened =
            key.open_in_place_separate_tag(nonce, aead::Aad::from(aad), tag, message.into_out_with_copied_in(), 0..);
        opened.map(drop).map_err(|_| Fault::Refused)
    }

    fn copies_input(&self) -> bool {
        true
    }
}
