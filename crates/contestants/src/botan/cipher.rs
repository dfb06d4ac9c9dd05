//! Ciphers without a tag, and the calls that all modes share.

use std::ffi::c_int;

use ciphergauge_catalog::{Algorithm, BlockCipher, Buffers, Cipher, Direction, Fault, Instance, Mode, Outcome};

use super::{api::*, names};
use crate::{
    common::{Lengths, require_length, seek_by_counter},
    dynamic::Handle,
};

struct Ecb {
    api: &'static Api,
    object: Object,
    transform: unsafe extern "C" fn(Handle, *const u8, *mut u8, usize) -> c_int,
    block_shift: u32,
    lengths: Lengths,
}

pub(super) fn ecb(api: &'static Api, cipher: BlockCipher, direction: Direction) -> Outcome<Instance> {
    // SAFETY: the name is a C string.
    let create = |handle: &mut Handle, name| unsafe { (api.block_cipher_init)(handle, name) };
    Ok(Instance::Cipher(Box::new(Ecb {
        api,
        object: object(&names::of_block_cipher(cipher)?, create, api.block_cipher_destroy)?,
        transform: match direction {
            Direction::Encrypt => api.block_cipher_encrypt_blocks,
            Direction::Decrypt => api.block_cipher_decrypt_blocks,
        },
        block_shift: cipher.block_bytes().ilog2(),
        lengths: Lengths::of(&Algorithm::Block(cipher, Mode::Ecb)),
    })))
}

impl Cipher for Ecb {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        // SAFETY: the key has the length that is passed.
        require_length(
            unsafe { (self.api.block_cipher_set_key)(self.object.handle, key.as_ptr(), key.len()) } == 0,
            "key",
        )
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.lengths.iv(iv)
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (length, (input, output)) = (piece.len(), piece.into_raw());
        self.lengths.piece(length)?;
        // SAFETY: both buffers hold that many blocks.
        self.api.check(unsafe { (self.transform)(self.object.handle, input, output, length >> self.block_shift) })
    }
}

/// A `botan_cipher_t`.
pub(super) struct ModeObject {
    pub api: &'static Api,
    pub object: Object,
}

impl ModeObject {
    pub fn new(api: &'static Api, name: &str, direction: Direction) -> Outcome<Self> {
        let flags = match direction {
            Direction::Encrypt => BOTAN_CIPHER_INIT_FLAG_ENCRYPT,
            Direction::Decrypt => BOTAN_CIPHER_INIT_FLAG_DECRYPT,
        };
        // SAFETY: the name is a C string.
        let create = |handle: &mut Handle, name| unsafe { (api.cipher_init)(handle, name, flags) };
        Ok(Self { api, object: object(name, create, api.cipher_destroy)? })
    }

    #[inline]
    pub fn set_key(&mut self, key: &[u8]) -> Outcome {
        // SAFETY: the key has the length that is passed.
        require_length(unsafe { (self.api.cipher_set_key)(self.object.handle, key.as_ptr(), key.len()) } == 0, "key")
    }

    #[inline]
    pub fn start(&mut self, iv: &[u8]) -> Outcome {
        // SAFETY: the IV has the length that is passed.
        require_length(unsafe { (self.api.cipher_start)(self.object.handle, iv.as_ptr(), iv.len()) } == 0, "nonce")
    }

    pub fn reset(&mut self) -> Outcome {
        // SAFETY: the handle is live.
        self.api.check(unsafe { (self.api.cipher_reset)(self.object.handle) })
    }

    /// Takes all the input in one step. Without the flag, Botan 2 would take it a few blocks, or one byte, at a time.
    ///
    /// # Safety
    /// Each buffer holds its number of bytes. They may overlap.
    #[inline]
    pub unsafe fn finish(&mut self, input: *const u8, taken: usize, output: *mut u8, given: usize) -> Outcome {
        let (handle, flags, mut written) = (self.object.handle, BOTAN_CIPHER_UPDATE_FLAG_FINAL, 0);
        // SAFETY: the caller's promise.
        self.api.check(unsafe {
            (self.api.cipher_update)(handle, flags, output, given, &mut written, input, taken, &mut 0)
        })?;
        if written == given { Ok(()) } else { Err(Fault::failed("Botan held back part of the message")) }
    }
}

struct InMode {
    mode: ModeObject,
    algorithm: Algorithm,
    lengths: Lengths,
}

pub(super) fn in_mode(api: &'static Api, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
    let mode = ModeObject::new(api, &names::of_mode(algorithm)?, direction)?;
    Ok(Instance::Cipher(Box::new(InMode { mode, algorithm: algorithm.clone(), lengths: Lengths::of(algorithm) })))
}

impl Cipher for InMode {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key).and_then(|()| self.mode.set_key(key))
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.lengths.iv(iv)?;
        match (&self.algorithm, iv) {
            (Algorithm::ChaCha20, [0, 0, 0, 0, nonce @ ..]) => self.mode.start(nonce),
            (Algorithm::ChaCha20, _) => Err(Fault::unsupported("Botan's C interface starts ChaCha20 only at block 0")),
            _ => self.mode.start(iv),
        }
    }

    /// These modes keep their place when they finish, so the next piece follows on.
    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (length, (input, output)) = (piece.len(), piece.into_raw());
        self.lengths.piece(length)?;
        // SAFETY: both buffers hold `length` bytes. Botan would refuse to decrypt none in CBC.
        if length == 0 { Ok(()) } else { unsafe { self.mode.finish(input, length, output, length) } }
    }

    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        let algorithm = self.algorithm.clone();
        seek_by_counter(self, &algorithm, iv, offset)
    }
}
