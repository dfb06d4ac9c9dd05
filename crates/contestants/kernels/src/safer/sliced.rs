//! SAFER in AVX2, byte-sliced: each vector holds the same byte of 32 blocks.
//!
//! A shuffle looks up 16 entries, and the tables have 256. Half of each is enough, because 45^128 = -1 mod 257: adding
//! 128 to x negates 45^x, which complements the byte 45^x - 1.

use ciphergauge_catalog::{Buffers, Direction};

use super::round::{self, Operand};
use super::scalar::{EXP, LOG, Safer};
use crate::block::SlicedKernel;
use crate::simd::transpose::{self, GROUP_BYTES};
use crate::simd::{Avx2, Vector};

/// 128 entries in rows of 16, each row XORed with the one before it.
type HalfTable = [[u8; 16]; 8];

/// Entry `i` is `table[i + skip] - less`.
const fn half_table(table: &[u8; 256], skip: usize, less: u8) -> HalfTable {
    let (mut rows, mut i) = ([[0; 16]; 8], 0);
    while i < 128 {
        let above = if i < 16 { 0 } else { table[i + skip - 16].wrapping_sub(less) };
        rows[i / 16][i % 16] = table[i + skip].wrapping_sub(less) ^ above;
        i += 1;
    }
    rows
}

static EXP_LESS_ONE: HalfTable = half_table(&EXP, 0, 1);
static LOG_OF_ONE_MORE: HalfTable = half_table(&LOG, 1, 0);

/// Takes indices under 128. The rows up to an index's own XOR to its entry; for later rows it is negative, and gives 0.
#[inline(always)]
fn look_up(table: &HalfTable, mut index: Vector) -> Vector {
    let avx2 = index.avx2();
    let mut entry = avx2.zero();
    for row in table {
        entry = entry ^ avx2.table(row).shuffle(index);
        index = index.sub8(avx2.splat8(16));
    }
    entry
}

impl Operand for Vector {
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
        let avx2 = self.avx2();
        (look_up(&EXP_LESS_ONE, self & avx2.splat8(0x7f)) ^ self.negative8()).add8(avx2.splat8(1))
    }

    #[inline(always)]
    fn log(self) -> Self {
        let avx2 = self.avx2();
        let less_one = self.sub8(avx2.splat8(1));
        look_up(&LOG_OF_ONE_MORE, less_one ^ less_one.negative8()) ^ (less_one & avx2.splat8(0x80))
    }
}

pub(super) struct SlicedSafer {
    avx2: Avx2,
    subkeys: Box<[[Vector; 8]]>,
}

impl SlicedSafer {
    pub(super) fn new(avx2: Avx2, subkeys: usize) -> Self {
        Self { avx2, subkeys: vec![[avx2.zero(); 8]; subkeys].into() }
    }
}

impl SlicedKernel<Safer> for SlicedSafer {
    fn batch_blocks(&self) -> usize {
        GROUP_BYTES / 8
    }

    fn break_even_blocks(&self) -> usize {
        6
    }

    fn adopt_key(&mut self, scalar: &Safer) {
        self.avx2.run(
            #[inline(always)]
            || {
                for (slice, &byte) in self.subkeys.as_flattened_mut().iter_mut().zip(scalar.subkeys.as_flattened()) {
                    *slice = self.avx2.splat8(byte as u8);
                }
            },
        );
    }

    fn process(&self, direction: Direction, batches: Buffers<'_>) {
        transpose::map_byte_slices(
            self.avx2,
            batches,
            #[inline(always)]
            |slices| match direction {
                Direction::Encrypt => round::encrypt(slices, &self.subkeys),
                Direction::Decrypt => round::decrypt(slices, &self.subkeys),
            },
        );
    }
}
