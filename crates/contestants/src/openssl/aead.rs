//! Authenticated ciphers.

use ciphergauge_catalog::{Aead, AeadCipher, Buffers, Cipher, Construction, Fault, Instance, Outcome};

use super::context::Context;
use crate::common::require_length;

pub(super) fn instance(context: Context, kind: AeadCipher) -> Outcome<Instance> {
    Ok(Instance::Aead(Box::new(EvpAead { context, construction: kind.construction(), tag_bytes: None })))
}

struct EvpAead {
    context: Context,
    construction: Construction,
    /// The tag length for which the context is set up.
    tag_bytes: Option<usize>,
}

impl EvpAead {
    #[inline]
    fn start_message(&mut self, nonce: &[u8], tag_bytes: usize) -> Outcome {
        // Its nonce goes in as associated data, and a key serves only one message.
        if matches!(self.construction, Construction::Siv(_)) {
            self.context.renew_key();
            return self.context.start(&[]);
        }
        if self.tag_bytes != Some(tag_bytes) || self.context.iv_bytes() != nonce.len() {
            self.set_lengths(nonce.len(), tag_bytes)?;
        }
        // OpenSSL's GCM-SIV carries one message's associated data into the next, unless the context is made anew.
        if matches!(self.construction, Construction::GcmSiv(_)) {
            self.context.reset()?;
        }
        self.context.start(nonce)
    }

    /// CCM and OCB fold these lengths into their key set-up, so the key follows them.
    #[cold]
    fn set_lengths(&mut self, nonce_bytes: usize, tag_bytes: usize) -> Outcome {
        self.tag_bytes = None;
        match self.construction {
            Construction::Gcm(_) => self.context.set_iv_length(nonce_bytes)?,
            Construction::Ccm(_) | Construction::Ocb(_) => {
                self.context.set_iv_length(nonce_bytes)?;
                self.context.set_tag_length(tag_bytes)?;
            }
            _ => {}
        }
        self.context.renew_key();
        self.tag_bytes = Some(tag_bytes);
        Ok(())
    }

    #[inline]
    fn authenticate(&mut self, nonce: &[u8], aad: &[u8], message_bytes: usize) -> Outcome {
        if matches!(self.construction, Construction::Siv(_)) {
            // Releases differ on whether they leave out an empty part.
            require_length(!aad.is_empty() && message_bytes > 0, "associated data or message")?;
            return self.context.authenticate(aad).and_then(|()| self.context.authenticate(nonce));
        }
        if matches!(self.construction, Construction::Ccm(_)) {
            self.context.announce_length(message_bytes)?;
        }
        self.context.authenticate(aad)
    }
}

impl Aead for EvpAead {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.context.set_key(key)
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        self.start_message(nonce, tag.len())?;
        self.authenticate(nonce, aad, message.len())?;
        self.context.transform(message, true)?;
        self.context.get_tag(tag)
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        self.start_message(nonce, tag.len())?;
        self.context.expect_tag(tag)?;
        self.authenticate(nonce, aad, message.len())?;
        // CCM checks its tag in the update, and has no final call.
        let finish = !matches!(self.construction, Construction::Ccm(_));
        self.context.transform(message, finish).map_err(|_| Fault::Refused)
    }

    fn start(&mut self, nonce: &[u8], aad: &[u8]) -> Outcome {
        self.start_message(nonce, 16)?;
        self.context.authenticate(aad)
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        self.context.transform(piece, false)
    }
}
