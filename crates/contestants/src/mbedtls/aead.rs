//! GCM, CCM and ChaCha20-Poly1305.

use std::ffi::c_uint;

use ciphergauge_catalog::{Aead, AeadCipher, Algorithm, Buffers, Fault, Instance, Outcome};

use super::api::*;
use crate::{
    common::{Lengths, WholeBlocks, lacks},
    dynamic::SharedLibrary,
};

enum Calls {
    Gcm(Gcm),
    Ccm(Ccm),
    ChaChaPoly(ChaChaPoly),
}

struct Authenticated {
    calls: Calls,
    context: Context,
    lengths: Lengths,
    gcm_pieces: WholeBlocks,
}

pub(super) fn instance(library: &SharedLibrary, kind: AeadCipher) -> Outcome<Instance> {
    let [gcm, ccm, chachapoly] = ["gcm", "ccm", "chachapoly"].map(|name| Module::new(library, name));
    let (calls, context) = match kind {
        AeadCipher::AesGcm { .. } => (Calls::Gcm(gcm.load(Gcm::load_family)?), gcm.context()?),
        AeadCipher::AesCcm { .. } => (Calls::Ccm(ccm.load(Ccm::load_family)?), ccm.context()?),
        AeadCipher::ChaCha20Poly1305 => {
            (Calls::ChaChaPoly(chachapoly.load(ChaChaPoly::load_family)?), chachapoly.context()?)
        }
        _ => return Err(lacks(NAME)),
    };
    let algorithm = Algorithm::Aead(kind);
    let (lengths, gcm_pieces) = (Lengths::of(&algorithm), WholeBlocks::of(&algorithm));
    Ok(Instance::Aead(Box::new(Authenticated { calls, context, lengths, gcm_pieces })))
}

fn parts(bytes: &[u8]) -> (*const u8, usize) {
    (bytes.as_ptr(), bytes.len())
}

fn ccm_cannot_stream() -> Fault {
    Fault::unsupported("CCM only takes whole messages")
}

impl Aead for Authenticated {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        let (context, bits) = (self.context.handle(), 8 * key.len() as c_uint);
        // SAFETY: the key has the cipher's length.
        check(unsafe {
            match &self.calls {
                Calls::Gcm(Gcm { setkey, .. }) | Calls::Ccm(Ccm { setkey, .. }) => {
                    setkey(context, MBEDTLS_CIPHER_ID_AES, key.as_ptr(), bits)
                }
                Calls::ChaChaPoly(calls) => (calls.setkey)(context, key.as_ptr()),
            }
        })
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        let (context, bytes, (input, output)) = (self.context.handle(), message.len(), message.into_raw());
        let ((iv, iv_bytes), (aad, aad_bytes)) = (parts(nonce), parts(aad));
        // SAFETY: each buffer has the length that is passed or, where none is, the algorithm's.
        check(unsafe {
            match &self.calls {
                Calls::Gcm(Gcm { crypt_and_tag: seal, .. }) => {
                    let (mode, tag_bytes, tag) = (MBEDTLS_GCM_ENCRYPT, tag.len(), tag.as_mut_ptr());
                    seal(context, mode, bytes, iv, iv_bytes, aad, aad_bytes, input, output, tag_bytes, tag)
                }
                Calls::Ccm(Ccm { encrypt_and_tag: seal, .. }) => {
                    seal(context, bytes, iv, iv_bytes, aad, aad_bytes, input, output, tag.as_mut_ptr(), tag.len())
                }
                Calls::ChaChaPoly(ChaChaPoly { encrypt_and_tag: seal, .. }) => {
                    self.lengths.iv(nonce).and_then(|()| self.lengths.tag(tag))?;
                    seal(context, bytes, iv, aad, aad_bytes, input, output, tag.as_mut_ptr())
                }
            }
        })
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        let (context, bytes, (input, output)) = (self.context.handle(), message.len(), message.into_raw());
        let ((iv, iv_bytes), (aad, aad_bytes)) = (parts(nonce), parts(aad));
        // SAFETY: as in `seal`.
        check(unsafe {
            match &self.calls {
                Calls::Gcm(Gcm { auth_decrypt: open, .. }) => {
                    open(context, bytes, iv, iv_bytes, aad, aad_bytes, tag.as_ptr(), tag.len(), input, output)
                }
                Calls::Ccm(Ccm { auth_decrypt: open, .. }) => {
                    open(context, bytes, iv, iv_bytes, aad, aad_bytes, input, output, tag.as_ptr(), tag.len())
                }
                Calls::ChaChaPoly(ChaChaPoly { auth_decrypt: open, .. }) => {
                    self.lengths.iv(nonce).and_then(|()| self.lengths.tag(tag))?;
                    open(context, bytes, iv, aad, aad_bytes, tag.as_ptr(), input, output)
                }
            }
        })
    }

    fn start(&mut self, nonce: &[u8], aad: &[u8]) -> Outcome {
        self.lengths.iv(nonce)?;
        self.gcm_pieces.start();
        let (context, (iv, iv_bytes), (aad, aad_bytes)) = (self.context.handle(), parts(nonce), parts(aad));
        // SAFETY: the nonce is whole, and the data have the length that is passed.
        unsafe {
            match &self.calls {
                Calls::Gcm(gcm) => check((gcm.starts)(context, MBEDTLS_GCM_ENCRYPT, iv, iv_bytes, aad, aad_bytes)),
                Calls::Ccm(_) => Err(ccm_cannot_stream()),
                Calls::ChaChaPoly(calls) => {
                    check((calls.starts)(context, iv, MBEDTLS_CHACHAPOLY_ENCRYPT))?;
                    check((calls.update_aad)(context, aad, aad_bytes))
                }
            }
        }
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (bytes, (input, output)) = (piece.len(), piece.into_raw());
        let update = match &self.calls {
            Calls::Gcm(gcm) => self.gcm_pieces.admit(bytes).map(|()| gcm.update)?,
            Calls::Ccm(_) => return Err(ccm_cannot_stream()),
            Calls::ChaChaPoly(calls) => calls.update,
        };
        // SAFETY: both buffers hold `bytes` bytes.
        check(unsafe { update(self.context.handle(), bytes, input, output) })
    }
}
