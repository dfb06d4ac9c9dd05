//! SEA word-sliced: each vector holds the same word of as many blocks as it has room for.

use std::marker::PhantomData;

use ciphergauge_catalog::{Buffers, Direction};

use super::round::{Operand, feistel};
use super::scalar::Sea;
use super::word::Word;
use crate::block::SlicedKernel;
use crate::bytes::pieces;
use crate::codegen::unroll;
use crate::simd::groups::{Groups, each_group};
use crate::simd::zip::Zipping;
use crate::simd::{Simd, Vector};

/// `GROUPS` is 1 or 2.
pub(super) struct SlicedSea<S, W, const H: usize, const N: usize, const GROUPS: usize> {
    simd: S,
    /// Each word is repeated to fill 64 bits, which a plain load can broadcast.
    round_keys: Box<[[u64; H]]>,
    word: PhantomData<W>,
}

impl<S: Simd, W: Word, const H: usize, const N: usize, const GROUPS: usize> SlicedSea<S, W, H, N, GROUPS> {
    const GROUP_BYTES: usize = 2 * H * S::BYTES;
    /// Zipping the halves of a group doubles the place of each word, modulo the last place. Zipping them this often
    /// multiplies it by the words of a span, which sends word `j` of each block to row `j`.
    const ZIPS: u32 = (S::Vector::SPAN_BYTES / W::BYTES).ilog2();

    pub(super) fn new(simd: S, rounds: usize) -> Self {
        Self { simd, round_keys: vec![[0; H]; rounds].into(), word: PhantomData }
    }

    #[inline(always)]
    fn swap_bytes(&self, words: S::Vector) -> S::Vector {
        let pattern = std::array::from_fn(|index| (index ^ (W::BYTES - 1)) as u8);
        words.shuffle(self.simd.table(&pattern))
    }

    #[inline(always)]
    fn slice(&self, batch: &[u8], group: usize, halves: &mut [[Groups<S::Vector, GROUPS>; H]; 2]) {
        let mut rows = [[self.simd.zero(); H]; 2];
        for (index, row) in rows.as_flattened_mut().iter_mut().enumerate() {
            row.load_spans(&batch[group * Self::GROUP_BYTES..][..Self::GROUP_BYTES], index);
        }
        for _ in 0..Self::ZIPS {
            let [lower, upper] = rows;
            for (index, [first, second]) in rows.as_flattened_mut().as_chunks_mut().0.iter_mut().enumerate() {
                (*first, *second) = lower[index].zip(upper[index], W::BYTES);
            }
        }
        for (index, &row) in rows.as_flattened().iter().enumerate() {
            halves[index / H][H - 1 - index % H].0[group] = self.swap_bytes(row);
        }
    }

    #[inline(always)]
    fn unslice(&self, batch: &mut [u8], group: usize, halves: &[[Groups<S::Vector, GROUPS>; H]; 2]) {
        let mut rows = [[self.simd.zero(); H]; 2];
        for (index, row) in rows.as_flattened_mut().iter_mut().enumerate() {
            *row = self.swap_bytes(halves[index / H][H - 1 - index % H].0[group]);
        }
        for _ in 0..Self::ZIPS {
            let zipped = rows;
            for (index, &[first, second]) in zipped.as_flattened().as_chunks().0.iter().enumerate() {
                (rows[0][index], rows[1][index]) = first.unzip(second, W::BYTES);
            }
        }
        for (index, row) in rows.as_flattened().iter().enumerate() {
            row.store_spans(&mut batch[group * Self::GROUP_BYTES..][..Self::GROUP_BYTES], index);
        }
    }
}

impl<S: Simd, W: Word, const H: usize, const N: usize, const GROUPS: usize> SlicedKernel<Sea<W, H, N>>
    for SlicedSea<S, W, H, N, GROUPS>
{
    fn batch_blocks(&self) -> usize {
        GROUPS * Self::GROUP_BYTES / N
    }

    fn adopt_key(&mut self, scalar: &Sea<W, H, N>) {
        let repeater = u64::MAX / (u64::MAX >> (64 - 8 * W::BYTES));
        for (repeated, &word) in self.round_keys.as_flattened_mut().iter_mut().zip(scalar.round_keys.as_flattened()) {
            *repeated = word.into() * repeater;
        }
    }

    fn process(&self, direction: Direction, batches: Buffers<'_>) {
        self.simd.run(
            #[inline(always)]
            || {
                for mut batch in pieces(batches, GROUPS * Self::GROUP_BYTES) {
                    let mut halves = [[Groups([self.simd.zero(); GROUPS]); H]; 2];
                    unroll!(group in [0 1] {
                        if group < GROUPS {
                            self.slice(batch.get_in(), group, &mut halves);
                        }
                    });
                    let halves = match direction {
                        Direction::Encrypt => feistel::<W, _, H, false>(halves, &self.round_keys),
                        Direction::Decrypt => feistel::<W, _, H, true>(halves, &self.round_keys),
                    };
                    unroll!(group in [0 1] {
                        if group < GROUPS {
                            self.unslice(batch.get_out(), group, &halves);
                        }
                    });
                }
            },
        );
    }
}

impl<V: Vector, W: Word, const GROUPS: usize> Operand<W> for Groups<V, GROUPS> {
    type Key = u64;

    #[inline(always)]
    fn add_key(self, key: u64) -> Self {
        let key = self.0[0].simd().splat64(key);
        each_group!(self, |group| match W::BYTES {
            1 => self.0[group].add8(key),
            2 => self.0[group].add16(key),
            4 => self.0[group].add32(key),
            _ => self.0[group].add64(key),
        })
    }

    #[inline(always)]
    fn xor_and(self, a: Self, b: Self) -> Self {
        each_group!(self, |group| self.0[group].xor_and(a.0[group], b.0[group]))
    }

    #[inline(always)]
    fn rotate_left_once(self) -> Self {
        each_group!(self, |group| self.0[group].rotate_left_once(W::BYTES))
    }

    #[inline(always)]
    fn rotate_right_once(self) -> Self {
        each_group!(self, |group| self.0[group].rotate_right_once(W::BYTES))
    }
}
