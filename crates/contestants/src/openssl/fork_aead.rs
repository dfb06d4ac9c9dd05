//! Authenticated ciphers in BoringSSL and AWS-LC, through the `EVP_AEAD` calls that both recommend.

use std::ptr::null;

use ciphergauge_catalog::{Aead, AeadCipher, Algorithm, Buffers, Fault, Instance, Outcome};

use super::api::{Api, Fork, Handle, NONE};
use crate::{
    common::{Lengths, Memory, lacks, require_length},
    dynamic::SharedLibrary,
};

pub(super) const CONTEXT_BYTES: usize = 2048;

pub(super) fn instance(library: &SharedLibrary, api: &'static Api, kind: AeadCipher) -> Outcome<Instance> {
    let absent = || lacks(&api.name_and_version().0);
    // SAFETY: every `EVP_aead_*` takes nothing, and returns a constant.
    let method = unsafe {
        let symbol = format!("EVP_aead_{}", kind.to_string().replace('-', "_"));
        library.function::<unsafe extern "C" fn() -> Handle>(&symbol).map_err(|_| absent())?()
    };
    let (fork, mut context) = (api.fork.as_ref().ok_or_else(absent)?, Memory::new(CONTEXT_BYTES));
    // SAFETY: there is room for the context.
    unsafe { (fork.EVP_AEAD_CTX_zero)(context.handle()) };
    let lengths = Lengths::of(&Algorithm::Aead(kind));
    let takes_any_nonce = matches!(kind, AeadCipher::AesGcm { .. });
    let mut made = Authenticated { api, fork, method, context, lengths, takes_any_nonce };
    if let AeadCipher::AesGcmSiv { key_bits } = kind
        && made.reopens_an_empty_message(&vec![0; key_bits / 8]) == Err(Fault::Refused)
    {
        return Err(Fault::unsupported("this version opens AES-GCM-SIV only with the tag joined to the message"));
    }
    Ok(Instance::Aead(Box::new(made)))
}

struct Authenticated {
    api: &'static Api,
    fork: &'static Fork,
    method: Handle,
    context: Memory,
    lengths: Lengths,
    takes_any_nonce: bool,
}

impl Authenticated {
    fn reopens_an_empty_message(&mut self, key: &[u8]) -> Outcome {
        let (nonce, mut tag) = ([0; 12], [0; 16]);
        self.set_key(key)?;
        self.seal(&nonce, &[], Buffers::from(&mut [][..]), &mut tag)?;
        self.open(&nonce, &[], Buffers::from(&mut [][..]), &tag)
    }

    #[inline]
    fn admit(&self, nonce: &[u8], tag: &[u8]) -> Outcome {
        if self.takes_any_nonce { require_length(!nonce.is_empty(), "nonce") } else { self.lengths.iv(nonce) }?;
        self.lengths.tag(tag)
    }
}

impl Aead for Authenticated {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        const FULL_TAG: usize = 0;
        self.lengths.key(key)?;
        let context = self.context.handle();
        // SAFETY: the context is zeroed or ready, and the key has the length that is passed.
        let status = unsafe {
            (self.fork.EVP_AEAD_CTX_cleanup)(context);
            (self.fork.EVP_AEAD_CTX_init)(context, self.method, key.as_ptr(), key.len(), FULL_TAG, NONE)
        };
        self.api.check(status, "EVP_AEAD_CTX_init")
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        self.admit(nonce, tag)?;
        let (length, (input, output), context) = (message.len(), message.into_raw(), self.context.handle());
        // SAFETY: each buffer has the length that is given for it, and there is no further input.
        let status = unsafe {
            (self.fork.EVP_AEAD_CTX_seal_scatter)(
                context,
                output,
                tag.as_mut_ptr(),
                &mut 0,
                tag.len(),
                nonce.as_ptr(),
                nonce.len(),
                input,
                length,
                null(),
                0,
                aad.as_ptr(),
                aad.len(),
            )
        };
        self.api.check(status, "EVP_AEAD_CTX_seal_scatter")
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        self.admit(nonce, tag)?;
        let (length, (input, output), context) = (message.len(), message.into_raw(), self.context.handle());
        // SAFETY: each buffer has the length that is given for it.
        self.api.accepted(unsafe {
            (self.fork.EVP_AEAD_CTX_open_gather)(
                context,
                output,
                nonce.as_ptr(),
                nonce.len(),
                input,
                length,
                tag.as_ptr(),
                tag.len(),
                aad.as_ptr(),
                aad.len(),
            )
        })
    }

    fn start(&mut self, _nonce: &[u8], _aad: &[u8]) -> Outcome {
        Err(Fault::unsupported("EVP_AEAD only takes whole messages"))
    }
}

impl Drop for Authenticated {
    fn drop(&mut self) {
        // SAFETY: the context is zeroed or ready, and is not used again.
        unsafe { (self.fork.EVP_AEAD_CTX_cleanup)(self.context.handle()) };
    }
}
