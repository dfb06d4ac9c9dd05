//! SAFER byte-sliced: each vector holds the same byte of 32 or 64 blocks.

use ciphergauge_catalog::{Buffers, Direction};

use super::boxes::Boxes;
use super::round::{self, Operand};
use super::scalar::Safer;
use crate::block::SlicedKernel;
use crate::simd::{Simd, transpose};

impl<V: Boxes> Operand for V {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.add8(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.sub8(other)
    }

    #[inline(always)]
    fn exp(self) -> Self {
        Boxes::exp(self)
    }

    #[inline(always)]
    fn log(self) -> Self {
        Boxes::log(self)
    }
}

pub(super) struct SlicedSafer<S: Simd> {
    simd: S,
    subkeys: Box<[[S::Vector; 8]]>,
}

impl<S: Simd> SlicedSafer<S> {
    pub(super) fn new(simd: S, subkeys: usize) -> Self {
        Self { simd, subkeys: vec![[simd.zero(); 8]; subkeys].into() }
    }
}

impl<S: Simd<Vector: Boxes>> SlicedKernel<Safer> for SlicedSafer<S> {
    fn batch_blocks(&self) -> usize {
        S::BYTES
    }

    fn adopt_key(&mut self, scalar: &Safer) {
        self.simd.run(
            #[inline(always)]
            || {
                for (slice, &byte) in self.subkeys.as_flattened_mut().iter_mut().zip(scalar.subkeys.as_flattened()) {
                    *slice = self.simd.splat8(byte as u8);
                }
            },
        );
    }

    fn process(&self, direction: Direction, batches: Buffers<'_>) {
        transpose::map_byte_slices(
            self.simd,
            batches,
            #[inline(always)]
            |[slices]| match direction {
                Direction::Encrypt => [round::encrypt(slices, &self.subkeys)],
                Direction::Decrypt => [round::decrypt(slices, &self.subkeys)],
            },
        );
    }
}
