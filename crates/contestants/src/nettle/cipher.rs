//! XTS and ChaCha20.

use ciphergauge_catalog::{Algorithm, Buffers, Cipher, Direction, Fault, Instance, Outcome};

use super::api::*;
use crate::{
    common::{Lengths, Memory, WholeBlocks},
    dynamic::Handle,
};

struct AesXts {
    context: Memory,
    set_key: KeyFunction,
    transform: unsafe extern "C" fn(Handle, *const u8, usize, *mut u8, *const u8),
    tweak: [u8; 16],
    lengths: Lengths,
}

pub(super) fn xts(nettle: &Nettle, key_bits: usize, direction: Direction) -> Outcome<Instance> {
    let xts = Xts::load_family(&nettle.library, &format!("nettle_xts_aes{key_bits}_")).map_err(Fault::unsupported)?;
    let (set_key, transform) = match direction {
        Direction::Encrypt => (xts.set_encrypt_key, xts.encrypt_message),
        Direction::Decrypt => (xts.set_decrypt_key, xts.decrypt_message),
    };
    let (context, lengths) = (Memory::new(CONTEXT_BYTES), Lengths::of(&Algorithm::AesXts { key_bits }));
    Ok(Instance::Cipher(Box::new(AesXts { context, set_key, transform, tweak: [0; 16], lengths })))
}

impl Cipher for AesXts {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        // SAFETY: the key has the cipher's length.
        self.lengths.key(key).map(|()| unsafe { (self.set_key)(self.context.handle(), key.as_ptr()) })
    }

    fn start(&mut self, tweak: &[u8]) -> Outcome {
        self.lengths.iv(tweak).map(|()| self.tweak.copy_from_slice(tweak))
    }

    fn process(&mut self, message: Buffers<'_>) -> Outcome {
        let (length, (input, output)) = (message.len(), message.into_raw());
        self.lengths.piece(length)?;
        // SAFETY: both buffers hold `length` bytes, which is at least a block.
        unsafe { (self.transform)(self.context.handle(), self.tweak.as_ptr(), length, output, input) };
        Ok(())
    }
}

/// With the 64-bit counter, so that it carries into the nonce as the catalog's does.
struct ChaCha20 {
    api: &'static Api,
    context: Memory,
    lengths: Lengths,
    pieces: WholeBlocks,
}

pub(super) fn chacha20(api: &'static Api) -> Instance {
    let (lengths, pieces) = (Lengths::of(&Algorithm::ChaCha20), WholeBlocks::of(&Algorithm::ChaCha20));
    Instance::Cipher(Box::new(ChaCha20 { api, context: Memory::new(CONTEXT_BYTES), lengths, pieces }))
}

impl Cipher for ChaCha20 {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        // SAFETY: the key has the cipher's length.
        self.lengths.key(key).map(|()| unsafe { (self.api.chacha_set_key)(self.context.handle(), key.as_ptr()) })
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.lengths.iv(iv)?;
        self.pieces.start();
        // SAFETY: each reads eight bytes.
        unsafe {
            (self.api.chacha_set_nonce)(self.context.handle(), iv[8..].as_ptr());
            (self.api.chacha_set_counter)(self.context.handle(), iv.as_ptr());
        }
        Ok(())
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (length, (input, output)) = (piece.len(), piece.into_raw());
        // SAFETY: both buffers hold `length` bytes.
        self.pieces
            .admit(length)
            .map(|()| unsafe { (self.api.chacha_crypt)(self.context.handle(), length, output, input) })
    }
}
