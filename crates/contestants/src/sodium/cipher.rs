//! ChaCha20 and the authenticated ciphers.

use std::{
    ffi::c_int,
    ptr::{null, null_mut},
};

use ciphergauge_catalog::{Aead, Algorithm, Buffers, Cipher, Fault, Instance, Outcome};

use super::api::*;
use crate::{
    common::{Lengths, Memory, WholeBlocks},
    dynamic::{Handle, SharedLibrary},
};

/// With the 64-bit counter, so that it carries into the nonce as the catalog's does.
struct ChaCha20 {
    api: &'static Api,
    key: [u8; 32],
    nonce: [u8; 8],
    block: u64,
    lengths: Lengths,
    pieces: WholeBlocks,
}

pub(super) fn chacha20(api: &'static Api) -> Instance {
    let (lengths, pieces) = (Lengths::of(&Algorithm::ChaCha20), WholeBlocks::of(&Algorithm::ChaCha20));
    Instance::Cipher(Box::new(ChaCha20 { api, key: [0; 32], nonce: [0; 8], block: 0, lengths, pieces }))
}

impl Cipher for ChaCha20 {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key).map(|()| self.key.copy_from_slice(key))
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.lengths.iv(iv)?;
        let (words, _) = iv.as_chunks();
        (self.block, self.nonce) = (u64::from_le_bytes(words[0]), words[1]);
        self.pieces.start();
        Ok(())
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        self.pieces.admit(piece.len())?;
        let (length, (input, output), block) = (piece.len() as u64, piece.into_raw(), self.block);
        self.block = block.wrapping_add(length / 64);
        let (nonce, key) = (self.nonce.as_ptr(), self.key.as_ptr());
        // SAFETY: both buffers hold `length` bytes; the nonce and the key are whole.
        check(unsafe { (self.api.crypto_stream_chacha20_xor_ic)(output, input, length, nonce, block, key) })
    }
}

struct Authenticated {
    functions: Detached,
    /// The key, or what `expand_key` made of it.
    key: Memory,
    expand_key: Option<unsafe extern "C" fn(Handle, *const u8) -> c_int>,
    lengths: Lengths,
}

pub(super) fn gcm(library: &SharedLibrary, algorithm: &Algorithm) -> Outcome<Instance> {
    let gcm = Gcm::load_family(library, "crypto_aead_aes256gcm_").map_err(Fault::unsupported)?;
    // SAFETY: neither takes an argument.
    let (is_available, state_bytes) = unsafe { ((gcm.is_available)() != 0, (gcm.statebytes)()) };
    if !is_available {
        return Err(Fault::unsupported("libsodium has AES-GCM only with AES instructions, and cannot use any here"));
    }
    Ok(Instance::Aead(Box::new(Authenticated {
        functions: Detached {
            encrypt_detached: gcm.encrypt_detached_afternm,
            decrypt_detached: gcm.decrypt_detached_afternm,
        },
        key: Memory::new(state_bytes),
        expand_key: Some(gcm.beforenm),
        lengths: Lengths::of(algorithm),
    })))
}

/// `variant` follows the algorithm's name in those of its functions.
pub(super) fn detached(library: &SharedLibrary, algorithm: &Algorithm, variant: &str) -> Result<Instance, String> {
    let prefix = format!("crypto_aead_{}_{variant}", algorithm.to_string().replace('-', ""));
    Ok(Instance::Aead(Box::new(Authenticated {
        functions: Detached::load_family(library, &prefix)?,
        key: Memory::new(algorithm.key_bytes()),
        expand_key: None,
        lengths: Lengths::of(algorithm),
    })))
}

impl Aead for Authenticated {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        // SAFETY: the key is whole, and there is room for it or for its expansion.
        unsafe {
            match self.expand_key {
                Some(expand) => check(expand(self.key.handle(), key.as_ptr()))?,
                None => key.as_ptr().copy_to_nonoverlapping(self.key.handle().0.cast(), key.len()),
            }
        }
        Ok(())
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        self.lengths.iv(nonce).and_then(|()| self.lengths.tag(tag))?;
        let (length, (input, output), tag) = (message.len() as u64, message.into_raw(), tag.as_mut_ptr());
        let (encrypt, key) = (self.functions.encrypt_detached, self.key.handle());
        // SAFETY: the tag and the nonce are whole, the other lengths are passed, and the nulls are optional arguments.
        check(unsafe {
            encrypt(output, tag, null_mut(), input, length, aad.as_ptr(), aad.len() as u64, null(), nonce.as_ptr(), key)
        })
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        self.lengths.iv(nonce).and_then(|()| self.lengths.tag(tag))?;
        let (length, (input, output), tag) = (message.len() as u64, message.into_raw(), tag.as_ptr());
        let (decrypt, key) = (self.functions.decrypt_detached, self.key.handle());
        // SAFETY: as in `seal`.
        check(unsafe {
            decrypt(output, null_mut(), input, length, tag, aad.as_ptr(), aad.len() as u64, nonce.as_ptr(), key)
        })
        .map_err(|_| Fault::Refused)
    }
}
