//! SEA in AVX2: each vector holds the same word of 32, 16, 8 or 4 blocks.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, BitXor};

use ciphergauge_catalog::{Buffers, Direction};

use super::round::{Operand, feistel};
use super::scalar::Sea;
use super::word::Word;
use crate::block::SlicedKernel;
use crate::bytes::pieces;
use crate::simd::{Avx2, HALF_BYTES, VECTOR_BYTES, Vector, transpose};

/// A batch, with room for the 16-byte accesses that run past its last block.
type Staging = [u8; VECTOR_BYTES * LARGEST_BLOCK_BYTES + HALF_BYTES];

const LARGEST_BLOCK_BYTES: usize = 48;

pub(super) struct SlicedSea<W, const H: usize, const N: usize> {
    avx2: Avx2,
    /// Each word is repeated to fill 64 bits, which a plain load can broadcast.
    round_keys: Box<[[u64; H]]>,
    word: PhantomData<W>,
}

impl<W: Word, const H: usize, const N: usize> SlicedSea<W, H, N> {
    const BLOCKS: usize = VECTOR_BYTES / W::BYTES;
    /// The words of a block are transposed this many at a time.
    const SIDE: usize = HALF_BYTES / W::BYTES;
    const SQUARES: usize = N.div_ceil(HALF_BYTES);

    pub(super) fn new(avx2: Avx2, rounds: usize) -> Self {
        Self { avx2, round_keys: vec![[0; H]; rounds].into(), word: PhantomData }
    }

    #[inline(always)]
    fn swap_bytes(&self, words: Vector) -> Vector {
        let pattern = std::array::from_fn(|index| (index ^ (W::BYTES - 1)) as u8);
        words.shuffle(self.avx2.table(&pattern))
    }

    #[inline(always)]
    fn slice(&self, staging: &Staging) -> [[Slice<W>; H]; 2] {
        let mut halves = [[Slice::new(self.avx2.zero()); H]; 2];
        let part = |at: usize| staging[at..].first_chunk().expect("staging has room to spare");
        for square in 0..Self::SQUARES {
            let mut rows = [self.avx2.zero(); HALF_BYTES];
            for (pair, row) in rows[..Self::SIDE].iter_mut().enumerate() {
                let at = 2 * pair * N + square * HALF_BYTES;
                *row = self.avx2.load_halves(part(at), part(at + N));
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
    fn unslice(&self, halves: &[[Slice<W>; H]; 2], staging: &mut Staging) {
        for square in (0..Self::SQUARES).rev() {
            let mut rows = [self.avx2.zero(); HALF_BYTES];
            for (column, row) in rows[..Self::SIDE].iter_mut().enumerate() {
                let index = square * Self::SIDE + column;
                if index < 2 * H {
                    *row = self.swap_bytes(halves[index / H][H - 1 - index % H].0);
                }
            }
            transpose::square(&mut rows, W::BYTES);
            for (pair, row) in rows[..Self::SIDE].iter().enumerate() {
                let (at, bytes) = (2 * pair * N + square * HALF_BYTES, row.to_bytes());
                staging[at..][..HALF_BYTES].copy_from_slice(&bytes[..HALF_BYTES]);
                staging[at + N..][..HALF_BYTES].copy_from_slice(&bytes[HALF_BYTES..]);
            }
        }
    }
}

impl<W: Word, const H: usize, const N: usize> SlicedKernel<Sea<W, H, N>> for SlicedSea<W, H, N> {
    fn batch_blocks(&self) -> usize {
        Self::BLOCKS
    }

    fn break_even_blocks(&self) -> usize {
        2
    }

    fn adopt_key(&mut self, scalar: &Sea<W, H, N>) {
        let repeater = u64::MAX / (u64::MAX >> (64 - 8 * W::BYTES));
        for (repeated, &word) in self.round_keys.as_flattened_mut().iter_mut().zip(scalar.round_keys.as_flattened()) {
            *repeated = word.into() * repeater;
        }
    }

    fn process(&self, direction: Direction, batches: Buffers<'_>) {
        self.avx2.run(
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
struct Slice<W>(Vector, PhantomData<W>);

impl<W> Slice<W> {
    #[inline(always)]
    fn new(words: Vector) -> Self {
        Self(words, PhantomData)
    }
}

macro_rules! bitwise {
    ($($operator:ident $method:ident),+) => {$(
        impl<W> $operator for Slice<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.0.$method(other.0))
            }
        }
    )+};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<W: Word> Operand for Slice<W> {
    type Key = u64;

    #[inline(always)]
    fn add_key(self, key: u64) -> Self {
        let (x, key) = (self.0, self.0.avx2().splat64(key));
        Self::new(match W::BYTES {
            1 => x.add8(key),
            2 => x.add16(key),
            4 => x.add32(key),
            _ => x.add64(key),
        })
    }

    #[inline(always)]
    fn rotate_left_once(self) -> Self {
        let x = self.0;
        Self::new(match W::BYTES {
            1 => x.add8(x).sub8(x.negative8().opaque()),
            2 => x.left16::<1>() | x.right16::<15>(),
            4 => x.left32::<1>() | x.right32::<31>(),
            _ => x.left64::<1>() | x.right64::<63>(),
        })
    }

    #[inline(always)]
    fn rotate_right_once(self) -> Self {
        let (x, one) = (self.0, self.0.avx2().splat8(1));
        Self::new(match W::BYTES {
            // AVX2 cannot shift bytes, but (x + 255 + 1) / 2 rotates an odd byte and (x + 0 + 1) / 2 an even one.
            1 => x.average8((x & one).opaque().equal8(one)),
            2 => x.right16::<1>() | x.left16::<15>(),
            4 => x.right32::<1>() | x.left32::<31>(),
            _ => x.right64::<1>() | x.left64::<63>(),
        })
    }
}
