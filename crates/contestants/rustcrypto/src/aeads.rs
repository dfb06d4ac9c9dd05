//! Authenticated ciphers. Nonce and tag lengths are part of their types, so only the catalog's are offered.

use aead::{
    AeadInOut, KeyInit,
    consts::{U12, U16},
};
use aes::{Aes128, Aes192, Aes256};
use ciphergauge_catalog::{Aead, AeadCipher, Buffers, Fault, Instance, Outcome};

use crate::faults::{absent, keyed, ready, sized};

pub(crate) fn instance(aead: AeadCipher) -> Outcome<Instance> {
    fn boxed<A: AeadInOut + KeyInit + Send + 'static>() -> Instance {
        Instance::Aead(Box::new(Keyed::<A>(None)))
    }
    Ok(match aead {
        AeadCipher::AesGcm { key_bits: 128 } => boxed::<aes_gcm::Aes128Gcm>(),
        AeadCipher::AesGcm { key_bits: 192 } => boxed::<aes_gcm::AesGcm<Aes192, U12>>(),
        AeadCipher::AesGcm { key_bits: 256 } => boxed::<aes_gcm::Aes256Gcm>(),
        AeadCipher::AesCcm { key_bits: 128 } => boxed::<ccm::Ccm<Aes128, U16, U12>>(),
        AeadCipher::AesCcm { key_bits: 192 } => boxed::<ccm::Ccm<Aes192, U16, U12>>(),
        AeadCipher::AesCcm { key_bits: 256 } => boxed::<ccm::Ccm<Aes256, U16, U12>>(),
        AeadCipher::AesOcb { key_bits: 128 } => boxed::<ocb3::Ocb3<Aes128>>(),
        AeadCipher::AesOcb { key_bits: 192 } => boxed::<ocb3::Ocb3<Aes192>>(),
        AeadCipher::AesOcb { key_bits: 256 } => boxed::<ocb3::Ocb3<Aes256>>(),
        AeadCipher::AesGcmSiv { key_bits: 128 } => boxed::<aes_gcm_siv::Aes128GcmSiv>(),
        AeadCipher::AesGcmSiv { key_bits: 256 } => boxed::<aes_gcm_siv::Aes256GcmSiv>(),
        AeadCipher::ChaCha20Poly1305 => boxed::<chacha20poly1305::ChaCha20Poly1305>(),
        AeadCipher::XChaCha20Poly1305 => boxed::<chacha20poly1305::XChaCha20Poly1305>(),
        AeadCipher::AesSiv { key_bits: 128 } => boxed::<aes_siv::Aes128SivAead>(),
        AeadCipher::AesSiv { key_bits: 256 } => boxed::<aes_siv::Aes256SivAead>(),
        AeadCipher::Ascon128 => boxed::<ascon_aead128::AsconAead128>(),
        _ => return Err(absent()),
    })
}

struct Keyed<A>(Option<A>);

impl<A: AeadInOut + KeyInit + Send> Aead for Keyed<A> {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.0 = Some(keyed(key)?);
        Ok(())
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        sized::<&aead::Tag<A>>(tag, "tag")?;
        let sealed = ready(self.0.as_ref())?.encrypt_inout_detached(sized(nonce, "nonce")?, aad, message);
        tag.copy_from_slice(&sealed.map_err(|_| Fault::unsupported("RustCrypto does not take a message this long"))?);
        Ok(())
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        let (nonce, tag) = (sized(nonce, "nonce")?, sized(tag, "tag")?);
        ready(self.0.as_ref())?.decrypt_inout_detached(nonce, aad, message, tag).map_err(|_| Fault::Refused)
    }
}
