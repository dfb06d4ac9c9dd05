//! SEA word-sliced: each vector holds the same word of as many blocks as it has room for.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, BitXor};

use ciphergauge_catalog::{Buffers, Direction};

use super::round::{Operand, feistel};
use super::scalar::Sea;
use super::word::Word;
use crate::block::SlicedKernel;
use crate::bytes::pieces;
use crate::simd::{Avx512, PART_BYTES, Simd, Vector, transpose};

/// A batch, with room for the 16-byte accesses that run past its last block.
type Staging = [u8; Avx512::BYTES * LARGEST_BLOCK_BYTES + PART_BYTES];

const LARGEST_BLOCK_BYTES: usize = 48;

pub(super) struct SlicedSea<S, W, const H: usize, const N: usize> {
    simd: S,
    /// Each word is repeated to fill 64 bits, which a plain load can broadcast.
    round_keys: Box<[[u64; H]]>,
    word: PhantomData<W>,
}

impl<S: Simd, W: Word, const H: usize, const N: usize> SlicedSea<S, W, H, N> {
    const BLOCKS: usize = S::BYTES / W::BYTES;
    /// The words of a block are transposed this many at a time.
    const SIDE: usize = PART_BYTES / W::BYTES;
    /// Each part of a row comes from another block.
    const PARTS: usize = S::BYTES / PART_BYTES;
    const SQUARES: usize = N.div_ceil(PART_BYTES);

    pub(super) fn new(simd: S, rounds: usize) -> Self {
        Self { simd, round_keys: vec![[0; H]; rounds].into(), word: PhantomData }
    }

    #[inline(always)]
    fn swap_bytes(&self, words: S::Vector) -> S::Vector {
        let pattern = std::array::from_fn(|index| (index ^ (W::BYTES - 1)) as u8);
        words.shuffle(self.simd.table(&pattern))
    }

    #[inline(always)]
    fn slice(&self, staging: &Staging) -> [[Slice<S::Vector, W>; H]; 2] {
        let mut halves = [[Slice::new(self.simd.zero()); H]; 2];
        for square in 0..Self::SQUARES {
            let mut rows = [self.simd.zero(); PART_BYTES];
            for (index, row) in rows[..Self::SIDE].iter_mut().enumerate() {
                *row = self.simd.load_parts(&staging[index * Self::PARTS * N + square * PART_BYTES..], N);
            }
            transpose::square(&mut rows, W::BYTES);
            for (column, &row) in rows[..Self::SIDE].iter().enumerate() {
                let index = square * Self::SIDE + column;
                if index < 2 * H {
                    halves[index / H][H - 1 - index % H] = Slice::new(self.swap_bytes(row));
                }
            }
        }
        halves
    }

    /// The last square can run into the next block, so it goes first and blocks go in order: the excess is overwritten.
    #[inline(always)]
    fn unslice(&self, halves: &[[Slice<S::Vector, W>; H]; 2], staging: &mut Staging) {
        for square in (0..Self::SQUARES).rev() {
            let mut rows = [self.simd.zero(); PART_BYTES];
            for (column, row) in rows[..Self::SIDE].iter_mut().enumerate() {
                let index = square * Self::SIDE + column;
                if index < 2 * H {
                    *row = self.swap_bytes(halves[index / H][H - 1 - index % H].0);
                }
            }
            transpose::square(&mut rows, W::BYTES);
            for (index, row) in rows[..Self::SIDE].iter().enumerate() {
                row.store_parts(&mut staging[index * Self::PARTS * N + square * PART_BYTES..], N);
            }
        }
    }
}

impl<S: Simd, W: Word, const H: usize, const N: usize> SlicedKernel<Sea<W, H, N>> for SlicedSea<S, W, H, N> {
    fn batch_blocks(&self) -> usize {
        Self::BLOCKS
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
                let length = Self::BLOCKS * N;
                let mut staging = [0; size_of::<Staging>()];
                for mut batch in pieces(batches, length) {
                    staging[..length].copy_from_slice(batch.get_in());
                    let halves = self.slice(&staging);
                    let halves = match direction {
                        Direction::Encrypt => feistel::<_, H, false>(halves, &self.round_keys),
                        Direction::Decrypt => feistel::<_, H, true>(halves, &self.round_keys),
                    };
                    self.unslice(&halves, &mut staging);
                    batch.get_out().copy_from_slice(&staging[..length]);
                }
            },
        );
    }
}

#[derive(Clone, Copy)]
struct Slice<V, W>(V, PhantomData<W>);

impl<V, W> Slice<V, W> {
    #[inline(always)]
    fn new(words: V) -> Self {
        Self(words, PhantomData)
    }
}

macro_rules! bitwise {
    ($($operator:ident $method:ident),+) => {$(
        impl<V: Vector, W> $operator for Slice<V, W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.0.$method(other.0))
            }
        }
    )+};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<V: Vector, W: Word> Operand for Slice<V, W> {
    type Key = u64;

    #[inline(always)]
    fn add_key(self, key: u64) -> Self {
        let (x, key) = (self.0, self.0.simd().splat64(key));
        Self::new(match W::BYTES {
            1 => x.add8(key),
            2 => x.add16(key),
            4 => x.add32(key),
            _ => x.add64(key),
        })
    }

    #[inline(always)]
    fn rotate_left_once(self) -> Self {
        Self::new(self.0.rotate_left_once(W::BYTES))
    }

    #[inline(always)]
    fn rotate_right_once(self) -> Self {
        Self::new(self.0.rotate_right_once(W::BYTES))
    }
}
