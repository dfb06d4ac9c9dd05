//! ChaCha20 without a tag.

use ciphergauge_catalog::{Algorithm, Buffers, Cipher, Fault, Instance, Outcome};

use super::api::*;
use crate::{
    common::{Lengths, seek_by_counter},
    dynamic::SharedLibrary,
};

struct Stream {
    functions: ChaCha20,
    context: Context,
    lengths: Lengths,
    /// Until the counter wraps.
    bytes_left: u64,
}

pub(super) fn instance(library: &SharedLibrary) -> Outcome<Instance> {
    let (module, lengths) = (Module::new(library, "chacha20"), Lengths::of(&Algorithm::ChaCha20));
    let (functions, context) = (module.load(ChaCha20::load_family)?, module.context()?);
    Ok(Instance::Cipher(Box::new(Stream { functions, context, lengths, bytes_left: 0 })))
}

impl Cipher for Stream {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        // SAFETY: the key is whole.
        check(unsafe { (self.functions.setkey)(self.context.handle(), key.as_ptr()) })
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.lengths.iv(iv)?;
        let block = u32::from_le_bytes(iv.as_chunks().0[0]);
        self.bytes_left = 64 * ((1 << 32) - u64::from(block));
        // SAFETY: twelve bytes of nonce follow the counter.
        check(unsafe { (self.functions.starts)(self.context.handle(), iv[4..].as_ptr(), block) })
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (length, (input, output)) = (piece.len(), piece.into_raw());
        let wraps = || Fault::unsupported("Mbed TLS's ChaCha20 counter would wrap, and not carry into the nonce");
        self.bytes_left = self.bytes_left.checked_sub(length as u64).ok_or_else(wraps)?;
        // SAFETY: both buffers hold `length` bytes.
        check(unsafe { (self.functions.update)(self.context.handle(), length, input, output) })
    }

    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        seek_by_counter(self, &Algorithm::ChaCha20, iv, offset)
    }
}
