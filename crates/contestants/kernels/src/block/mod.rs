//! What a block cipher must offer, and the five modes built on it.

mod dispatch;
pub(crate) mod interleaved;
mod modes;
pub(crate) mod request;
mod serial;

use ciphergauge_catalog::{Buffers, Direction, Mode, Outcome};

pub(crate) use self::dispatch::Tier;
use crate::bytes::{map_chunks, xor};

/// The scalar code of a cipher with `N`-byte blocks. Buffers hold whole blocks.
pub(crate) trait ScalarKernel<const N: usize>: Send + 'static {
    fn set_key(&mut self, key: &[u8]) -> Outcome;

    fn encrypt(&self, block: [u8; N]) -> [u8; N];

    fn decrypt(&self, block: [u8; N]) -> [u8; N];

    /// Takes independent blocks, which a kernel may interleave.
    fn process(&self, direction: Direction, blocks: Buffers<'_>) {
        match direction {
            Direction::Encrypt => map_chunks(blocks, |block| self.encrypt(block)),
            Direction::Decrypt => map_chunks(blocks, |block| self.decrypt(block)),
        };
    }

    /// Encrypts in CBC, CFB or OFB, where each block waits for the last.
    fn chain(&self, mode: Mode, register: &mut [u8; N], blocks: Buffers<'_>) {
        let form = serial::Form { enter: |block| block, leave: |block| block, xor };
        form.chain(mode, register, blocks, |block| self.encrypt(block));
    }
}

/// SIMD code that takes a batch of blocks at a time, under the key of the scalar kernel `K`.
pub(crate) trait SlicedKernel<K>: Send + 'static {
    fn batch_blocks(&self) -> usize;

    /// Takes over the scalar kernel's key, without allocating. Called only once a batch needs it.
    fn adopt_key(&mut self, scalar: &K);

    fn process(&self, direction: Direction, batches: Buffers<'_>);
}
