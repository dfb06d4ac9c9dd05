//! GCM, CCM and ChaCha20-Poly1305, whose functions differ only in how they take the nonce.

use ciphergauge_catalog::{Aead, AeadCipher, Algorithm, Buffers, Fault, Instance, Outcome};

use super::api::*;
use crate::common::{Lengths, Memory, WholeBlocks, lacks, require_ccm_lengths, require_length};

const FULL_TAG_BYTES: usize = 16;

enum Nonce {
    Gcm(GcmNonce),
    Ccm(CcmNonce),
    ChaCha(ChaChaNonce),
}

struct Authenticated {
    api: &'static Api,
    context: Memory,
    authenticator: Authenticator,
    finish: Finish,
    transform: Transform,
    nonce: Nonce,
    lengths: Lengths,
    pieces: WholeBlocks,
}

pub(super) fn instance(nettle: &Nettle, kind: AeadCipher) -> Outcome<Instance> {
    let (library, algorithm) = (&nettle.library, Algorithm::Aead(kind));
    let prefix = &match kind {
        AeadCipher::AesGcm { key_bits } => format!("nettle_gcm_aes{key_bits}_"),
        AeadCipher::AesCcm { .. } if !nettle.is_version_3 => {
            return Err(Fault::unsupported("the arguments of Nettle 4's CCM have not been checked against a release"));
        }
        AeadCipher::AesCcm { key_bits } => format!("nettle_ccm_aes{key_bits}_"),
        AeadCipher::ChaCha20Poly1305 => "nettle_chacha_poly1305_".into(),
        AeadCipher::AesSiv { .. } | AeadCipher::AesGcmSiv { .. } => {
            return Err(Fault::unsupported("ciphergauge does not call this algorithm in Nettle"));
        }
        AeadCipher::AesOcb { .. } => {
            return Err(Fault::unsupported("Nettle has OCB from 3.9, and ciphergauge does not call it"));
        }
        _ => return Err(lacks(NAME)),
    };
    let nonce = match kind {
        AeadCipher::AesGcm { .. } => GcmNonce::load_family(library, prefix).map(Nonce::Gcm),
        AeadCipher::AesCcm { .. } => CcmNonce::load_family(library, prefix).map(Nonce::Ccm),
        _ => ChaChaNonce::load_family(library, prefix).map(Nonce::ChaCha),
    };
    Ok(Instance::Aead(Box::new(Authenticated {
        api: nettle.api,
        context: Memory::new(CONTEXT_BYTES),
        authenticator: Authenticator::load_family(library, prefix).map_err(Fault::unsupported)?,
        finish: Finish::new(
            nettle,
            Tag::load_family(library, prefix).map_err(Fault::unsupported)?.digest,
            FULL_TAG_BYTES,
        ),
        transform: Transform::load_family(library, prefix).map_err(Fault::unsupported)?,
        nonce: nonce.map_err(Fault::unsupported)?,
        lengths: Lengths::of(&algorithm),
        pieces: WholeBlocks::of(&algorithm),
    })))
}

impl Authenticated {
    #[inline]
    fn start_message(&mut self, nonce: &[u8], aad: &[u8], message_bytes: usize, tag_bytes: usize) -> Outcome {
        require_length((1..=FULL_TAG_BYTES).contains(&tag_bytes), "tag")?;
        let context = self.context.handle();
        // SAFETY: each buffer has the length that is passed or, for ChaCha20's nonce, the one that is read.
        unsafe {
            match &self.nonce {
                Nonce::Gcm(gcm) => {
                    require_length(!nonce.is_empty(), "nonce")?;
                    (gcm.set_iv)(context, nonce.len(), nonce.as_ptr());
                }
                Nonce::Ccm(ccm) => {
                    require_ccm_lengths(nonce.len(), message_bytes, tag_bytes)?;
                    (ccm.set_nonce)(context, nonce.len(), nonce.as_ptr(), aad.len(), message_bytes, tag_bytes);
                }
                Nonce::ChaCha(chacha) => {
                    self.lengths.iv(nonce)?;
                    (chacha.set_nonce)(context, nonce.as_ptr());
                }
            }
            (self.authenticator.update)(context, aad.len(), aad.as_ptr());
        }
        Ok(())
    }

    #[inline]
    fn whole(
        &mut self,
        transform: BlockFunction,
        nonce: &[u8],
        aad: &[u8],
        text: Buffers<'_>,
        tag: &mut [u8],
    ) -> Outcome {
        let (length, (input, output)) = (text.len(), text.into_raw());
        self.start_message(nonce, aad, length, tag.len())?;
        // SAFETY: each buffer has the length that is passed.
        unsafe {
            transform(self.context.handle(), length, output, input);
            self.finish.call(self.context.handle(), tag);
        }
        Ok(())
    }
}

impl Aead for Authenticated {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        // SAFETY: the key has the cipher's length.
        self.lengths.key(key).map(|()| unsafe { (self.authenticator.set_key)(self.context.handle(), key.as_ptr()) })
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        self.whole(self.transform.encrypt, nonce, aad, message, tag)
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        require_length(tag.len() <= FULL_TAG_BYTES, "tag")?;
        let expected = &mut [0; FULL_TAG_BYTES][..tag.len()];
        self.whole(self.transform.decrypt, nonce, aad, message, expected)?;
        // SAFETY: both tags have the length that is passed.
        let is_authentic = unsafe { (self.api.memeql_sec)(expected.as_ptr(), tag.as_ptr(), tag.len()) } != 0;
        if is_authentic { Ok(()) } else { Err(Fault::Refused) }
    }

    fn start(&mut self, nonce: &[u8], aad: &[u8]) -> Outcome {
        self.pieces.start();
        self.start_message(nonce, aad, 0, FULL_TAG_BYTES)
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (length, (input, output)) = (piece.len(), piece.into_raw());
        self.pieces.admit(length)?;
        // SAFETY: both buffers hold `length` bytes.
        unsafe { (self.transform.encrypt)(self.context.handle(), length, output, input) };
        Ok(())
    }
}
