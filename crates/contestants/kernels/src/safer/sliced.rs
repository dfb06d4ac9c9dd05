//! SAFER byte-sliced: each vector holds the same byte of 32 or 64 blocks.

use ciphergauge_catalog::{Buffers, Direction};

use super::boxes::Boxes;
use super::round::{self, Operand};
use super::scalar::Safer;
use crate::block::SlicedKernel;
use crate::simd::groups::{Groups, each_group};
use crate::simd::{Simd, transpose};

impl<V: Boxes, const GROUPS: usize> Operand for Groups<V, GROUPS> {
    type Key = V;

    #[inline(always)]
    fn from_key(key: V) -> Self {
        Self([key; GROUPS])
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        each_group!(self, |group| self.0[group].add8(other.0[group]))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        each_group!(self, |group| self.0[group].sub8(other.0[group]))
    }

    #[inline(always)]
    fn exp(self) -> Self {
        each_group!(self, |group| self.0[group].exp())
    }

    #[inline(always)]
    fn log(self) -> Self {
        each_group!(self, |group| self.0[group].log())
    }
}

pub(super) struct SlicedSafer<S: Simd, const GROUPS: usize> {
    simd: S,
    subkeys: Box<[[S::Vector; 8]]>,
}

impl<S: Simd, const GROUPS: usize> SlicedSafer<S, GROUPS> {
    pub(super) fn new(simd: S, subkeys: usize) -> Self {
        Self { simd, subkeys: vec![[simd.zero(); 8]; subkeys].into() }
    }
}

impl<S: Simd<Vector: Boxes>, const GROUPS: usize> SlicedKernel<Safer> for SlicedSafer<S, GROUPS> {
    fn batch_blocks(&self) -> usize {
        GROUPS * S::BYTES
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
            |mut groups: [_; GROUPS]| {
                let mut bytes = [Groups([self.simd.zero(); GROUPS]); 8];
                for (index, &slice) in groups.as_flattened().iter().enumerate() {
                    bytes[index % 8].0[index / 8] = slice;
                }
                let bytes = match direction {
                    Direction::Encrypt => round::encrypt(bytes, &self.subkeys),
                    Direction::Decrypt => round::decrypt(bytes, &self.subkeys),
                };
                for (index, slice) in groups.as_flattened_mut().iter_mut().enumerate() {
                    *slice = bytes[index % 8].0[index / 8];
                }
                groups
            },
        );
    }
}
