//! Authenticated ciphers.

use std::{ffi::c_int, ptr::null};

use ciphergauge_catalog::{Aead, AeadCipher, Buffers, Cipher, Construction, Outcome};

use super::{api::*, cipher::Context};
use crate::common::{require_ccm_lengths, require_length};

const FULL_TAG_BYTES: usize = 16;

pub(super) struct Authenticated {
    context: Context,
    construction: Construction,
    /// OCB keeps this from one message to the next.
    ocb_tag_bytes: usize,
}

impl Authenticated {
    pub fn new(context: Context, kind: AeadCipher) -> Self {
        Self { context, construction: kind.construction(), ocb_tag_bytes: FULL_TAG_BYTES }
    }

    fn needs_its_tag_first(&self) -> bool {
        matches!(self.construction, Construction::GcmSiv(_) | Construction::Siv(_))
    }

    #[inline]
    fn start_message(&mut self, nonce: &[u8], aad: &[u8], message_bytes: usize, tag: &[u8]) -> Outcome {
        let (context, api) = (&self.context, self.context.api);
        match self.construction {
            Construction::Gcm(_) => {
                require_length(!nonce.is_empty(), "nonce")?;
                require_length(matches!(tag.len(), 4 | 8 | 12..=16), "tag")?;
            }
            Construction::Ccm(_) => require_ccm_lengths(nonce.len(), message_bytes, tag.len())?,
            Construction::Ocb(_) if tag.len() == self.ocb_tag_bytes => {}
            Construction::Ocb(_) => {
                // SAFETY: the command takes an `int`.
                let error = unsafe { context.control(GCRYCTL_SET_TAGLEN, &(tag.len() as c_int), size_of::<c_int>()) };
                api.accepted(error, "tag length")?;
                self.ocb_tag_bytes = tag.len();
            }
            _ => context.lengths.iv(nonce).and_then(|()| context.lengths.tag(tag))?,
        }
        // SAFETY: each buffer has the length that is passed, and each command gets what the manual asks for.
        unsafe {
            // Such a message leaves its own state in the handle.
            if self.needs_its_tag_first() {
                api.check(context.control(GCRYCTL_RESET, null::<u8>(), 0))?;
            }
            // SIV's associated data comes before the nonce, and counts even if it is empty.
            if matches!(self.construction, Construction::Siv(_)) {
                api.check((api.cipher_authenticate)(context.object.handle, aad.as_ptr(), aad.len()))?;
                return api.accepted((api.cipher_setiv)(context.object.handle, nonce.as_ptr(), nonce.len()), "nonce");
            }
            api.accepted((api.cipher_setiv)(context.object.handle, nonce.as_ptr(), nonce.len()), "nonce")?;
            if matches!(self.construction, Construction::Ccm(_)) {
                let lengths = [message_bytes, aad.len(), tag.len()].map(|length| length as u64);
                api.check(context.control(GCRYCTL_SET_CCM_LENGTHS, &lengths, size_of_val(&lengths)))?;
            }
            if !aad.is_empty() {
                api.check((api.cipher_authenticate)(context.object.handle, aad.as_ptr(), aad.len()))?;
            }
            if matches!(self.construction, Construction::Ocb(_)) {
                api.check(context.control(GCRYCTL_FINALIZE, null::<u8>(), 0))?;
            }
        }
        Ok(())
    }
}

impl Aead for Authenticated {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        // A new key brings back the full tag length.
        self.ocb_tag_bytes = FULL_TAG_BYTES;
        self.context.set_key(key)
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        self.start_message(nonce, aad, message.len(), tag)?;
        self.context.process(message)?;
        let (api, handle) = (self.context.api, self.context.object.handle);
        // SAFETY: the tag has the length that is passed.
        api.check(unsafe { (api.cipher_gettag)(handle, tag.as_mut_ptr(), tag.len()) })
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        self.start_message(nonce, aad, message.len(), tag)?;
        let (api, handle) = (self.context.api, self.context.object.handle);
        if self.needs_its_tag_first() {
            // SAFETY: the command takes the tag and its length. Decrypting then checks it.
            api.check(unsafe { self.context.control(GCRYCTL_SET_DECRYPTION_TAG, tag.as_ptr(), tag.len()) })?;
            return self.context.process(message);
        }
        self.context.process(message)?;
        // SAFETY: the tag has the length that is passed.
        api.check(unsafe { (api.cipher_checktag)(handle, tag.as_ptr(), tag.len()) })
    }

    fn start(&mut self, nonce: &[u8], aad: &[u8]) -> Outcome {
        self.start_message(nonce, aad, 0, &[0; FULL_TAG_BYTES])
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        self.context.process(piece)
    }
}
