//! What a block cipher must offer, and the five modes built on it.

mod dispatch;
pub(crate) mod interleaved;
mod modes;

use ciphergauge_catalog::{Buffers, Cipher, Direction, Mode, Outcome};

use self::dispatch::Dispatcher;
use self::modes::InMode;
use crate::Variant;
use crate::bytes::map_chunks;
use crate::simd::Avx2;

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
}

/// SIMD code that takes a batch of blocks at a time, under the key of the scalar kernel `K`.
pub(crate) trait SlicedKernel<K>: Send + 'static {
    fn batch_blocks(&self) -> usize;

    /// The fewest blocks for which a padded batch is faster than the scalar code.
    fn break_even_blocks(&self) -> usize;

    /// Takes over the scalar kernel's key, without allocating. Called only once a batch needs it.
    fn adopt_key(&mut self, scalar: &K);

    fn process(&self, direction: Direction, batches: Buffers<'_>);
}

/// The form in which a block cipher is wanted.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) mode: Mode,
    pub(crate) direction: Direction,
    pub(crate) variant: Variant,
}

impl Request {
    /// Puts a cipher that has no sliced kernel in the mode.
    pub(crate) fn build_scalar<const N: usize>(self, scalar: impl ScalarKernel<N>) -> Outcome<Box<dyn Cipher>> {
        let kernels = Dispatcher::new(self.variant.scalar_only(scalar)?, None);
        Ok(Box::new(InMode::new(kernels, self.mode, self.direction)))
    }

    /// Puts a cipher in the mode, with its sliced kernel if the variant has one.
    pub(crate) fn build<const N: usize, K: ScalarKernel<N>, S: SlicedKernel<K>>(
        self,
        scalar: K,
        sliced: impl FnOnce(Avx2) -> S,
    ) -> Outcome<Box<dyn Cipher>> {
        let sliced = self.variant.avx2()?.map(|avx2| Box::new(sliced(avx2)) as Box<dyn SlicedKernel<K>>);
        Ok(Box::new(InMode::new(Dispatcher::new(scalar, sliced), self.mode, self.direction)))
    }
}
