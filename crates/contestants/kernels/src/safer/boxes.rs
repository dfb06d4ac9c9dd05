//! SAFER's two S-boxes on vectors.
//!
//! Half of each table is enough, because 45^128 = -1 mod 257: adding 128 to x negates 45^x, which complements the byte
//! 45^x - 1.

use super::scalar::{EXP, LOG};
use crate::simd::{Simd, Vector, Ymm, Zmm};

pub(super) trait Boxes: Vector {
    fn exp(self) -> Self;

    fn log(self) -> Self;
}

/// 128 entries in rows of 16, which is what a shuffle looks up, each row XORed with the one before it.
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
fn look_up(table: &HalfTable, mut index: Ymm) -> Ymm {
    let avx2 = index.simd();
    let mut entry = avx2.zero();
    for row in table {
        entry = entry ^ avx2.table(row).shuffle(index);
        index = index.sub8(avx2.splat8(16));
    }
    entry
}

impl Boxes for Ymm {
    #[inline(always)]
    fn exp(self) -> Self {
        let avx2 = self.simd();
        (look_up(&EXP_LESS_ONE, self & avx2.splat8(0x7f)) ^ self.negative8()).add8(avx2.splat8(1))
    }

    #[inline(always)]
    fn log(self) -> Self {
        let avx2 = self.simd();
        let less_one = self.sub8(avx2.splat8(1));
        look_up(&LOG_OF_ONE_MORE, less_one ^ less_one.negative8()) ^ (less_one & avx2.splat8(0x80))
    }
}

impl Boxes for Zmm {
    #[inline(always)]
    fn exp(self) -> Self {
        let avx512 = self.simd();
        let power = self.look_up128([avx512.load(&EXP), avx512.load(&EXP[64..])]);
        power.sub8_in(self.negatives8(), avx512.splat8(1), power)
    }

    #[inline(always)]
    fn log(self) -> Self {
        /// XORs the top bit into the others.
        const FOLD: [u8; 8] = [0x81, 0x82, 0x84, 0x88, 0x90, 0xa0, 0xc0, 0];
        let avx512 = self.simd();
        let less_one = self.sub8(avx512.splat8(1));
        let table = [avx512.load(&LOG[1..]), avx512.load(&LOG[65..])];
        less_one.transform8(FOLD).look_up128(table) ^ (less_one & avx512.splat8(0x80))
    }
}
