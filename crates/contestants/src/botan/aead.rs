//! Authenticated ciphers. Botan takes and gives the tag at the end of the ciphertext, or in SIV before it.

use std::ops::Range;

use ciphergauge_catalog::{Aead, AeadCipher, Algorithm, Buffers, Construction, Direction, Fault, Instance, Outcome};

use super::{api::Api, cipher::ModeObject, names};
use crate::common::{Lengths, require_ccm_lengths, require_length};

struct Authenticated {
    mode: ModeObject,
    kind: AeadCipher,
    construction: Construction,
    direction: Direction,
    lengths: Lengths,
    /// Those of the nonce and the tag, which are part of the mode's name.
    named_lengths: (usize, usize),
    key: Vec<u8>,
    ciphertext_and_tag: Vec<u8>,
}

pub(super) fn instance(api: &'static Api, kind: AeadCipher, direction: Direction) -> Outcome<Instance> {
    let algorithm = Algorithm::Aead(kind);
    let (nonce_bytes, tag_bytes) = (algorithm.iv_bytes(), algorithm.tag_bytes());
    Ok(Instance::Aead(Box::new(Authenticated {
        mode: ModeObject::new(api, &names::of_aead(kind, nonce_bytes, tag_bytes)?, direction)?,
        kind,
        construction: kind.construction(),
        direction,
        lengths: Lengths::of(&algorithm),
        named_lengths: (nonce_bytes, tag_bytes),
        key: vec![0; algorithm.key_bytes()],
        ciphertext_and_tag: Vec::new(),
    })))
}

impl Authenticated {
    #[inline]
    fn start_message(&mut self, nonce: &[u8], aad: &[u8], message_bytes: usize, tag: &[u8]) -> Outcome {
        if matches!(self.construction, Construction::Ccm(_)) {
            require_ccm_lengths(nonce.len(), message_bytes, tag.len())?;
        }
        if self.named_lengths != (nonce.len(), tag.len()) {
            self.change_lengths(nonce, tag)?;
        }
        self.ciphertext_and_tag.resize(message_bytes + tag.len(), 0);
        let ModeObject { api, object } = &self.mode;
        // SAFETY: the data have the length that is passed.
        api.check(unsafe { (api.cipher_set_associated_data)(object.handle, aad.as_ptr(), aad.len()) })?;
        self.mode.start(nonce)
    }

    /// Where the ciphertext and the tag lie.
    fn places(&self, text: usize, tag: usize) -> (Range<usize>, Range<usize>) {
        if matches!(self.construction, Construction::Siv(_)) {
            (tag..tag + text, 0..tag)
        } else {
            (0..text, text..text + tag)
        }
    }

    #[cold]
    fn change_lengths(&mut self, nonce: &[u8], tag: &[u8]) -> Outcome {
        if matches!(self.construction, Construction::Dedicated | Construction::Siv(_) | Construction::GcmSiv(_)) {
            self.lengths.iv(nonce).and_then(|()| self.lengths.tag(tag))?;
        }
        let mode = ModeObject::new(self.mode.api, &names::of_aead(self.kind, nonce.len(), tag.len())?, self.direction);
        require_length(mode.is_ok(), "tag")?;
        (self.mode, self.named_lengths) = (mode?, (nonce.len(), tag.len()));
        self.mode.set_key(&self.key)
    }
}

impl Aead for Authenticated {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        self.key.copy_from_slice(key);
        // Otherwise OCB goes on using what it worked out from the last nonce under the old key.
        if matches!(self.construction, Construction::Ocb(_)) {
            self.mode.reset()?;
        }
        self.mode.set_key(key)
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], mut message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        self.start_message(nonce, aad, message.len(), tag)?;
        let sealed = &mut self.ciphertext_and_tag;
        // SAFETY: each buffer has the length that is passed.
        unsafe { self.mode.finish(message.get_in().as_ptr(), message.len(), sealed.as_mut_ptr(), sealed.len()) }?;
        let (text_at, tag_at) = self.places(message.len(), tag.len());
        message.get_out().copy_from_slice(&self.ciphertext_and_tag[text_at]);
        tag.copy_from_slice(&self.ciphertext_and_tag[tag_at]);
        Ok(())
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        let (length, sealed_bytes) = (message.len(), message.len() + tag.len());
        self.start_message(nonce, aad, length, tag)?;
        let (text_at, tag_at) = self.places(length, tag.len());
        self.ciphertext_and_tag[text_at].copy_from_slice(message.get_in());
        self.ciphertext_and_tag[tag_at].copy_from_slice(tag);
        // SAFETY: each buffer has the length that is passed.
        let opened =
            unsafe { self.mode.finish(self.ciphertext_and_tag.as_ptr(), sealed_bytes, message.into_raw().1, length) };
        if opened == Err(Fault::Refused) {
            // A refusal leaves it in mid-message.
            self.mode.reset()?;
        }
        opened
    }

    fn start(&mut self, _nonce: &[u8], _aad: &[u8]) -> Outcome {
        Err(Fault::unsupported("Botan's C interface would cut each piece into steps of a few blocks"))
    }
}
