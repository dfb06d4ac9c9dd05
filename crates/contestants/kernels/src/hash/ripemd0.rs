//! The original RIPEMD (RIPE project, 1992), which is not RIPEMD-128: two lines that differ only in their constants.

use super::{BLOCK_BYTES, Compression, choose, majority};
use crate::codegen::unroll;

const WORD_ORDER: [[usize; 16]; 3] = [
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    [7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 14, 2, 11, 8],
    [3, 10, 2, 4, 9, 15, 8, 1, 14, 7, 0, 6, 11, 13, 5, 12],
];

const ROTATIONS: [[u32; 16]; 3] = [
    [11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8],
    [7, 6, 8, 13, 11, 9, 7, 15, 7, 12, 15, 9, 7, 11, 13, 12],
    [11, 13, 14, 7, 14, 9, 13, 15, 6, 8, 13, 6, 12, 5, 7, 5],
];

const LEFT_CONSTANTS: [u32; 3] = [0, 0x5a82_7999, 0x6ed9_eba1];
const RIGHT_CONSTANTS: [u32; 3] = [0x50a2_8be6, 0, 0x5c4d_d124];

pub(crate) struct Ripemd0([u32; 4]);

impl Compression for Ripemd0 {
    const INITIAL: Self = Self([0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476]);

    fn compress(&mut self, block: &[u8; BLOCK_BYTES]) {
        let (mut left, mut right) = (self.0, self.0);
        unroll!(round in [0 1 2] {
            unroll!(index in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
                let word = u32::from_le_bytes(block.as_chunks().0[WORD_ORDER[round][index]]);
                left = step(left, round, word.wrapping_add(LEFT_CONSTANTS[round]), ROTATIONS[round][index]);
                right = step(right, round, word.wrapping_add(RIGHT_CONSTANTS[round]), ROTATIONS[round][index]);
            });
        });
        self.0 = std::array::from_fn(|i| {
            self.0[(i + 1) % 4].wrapping_add(left[(i + 2) % 4]).wrapping_add(right[(i + 3) % 4])
        });
    }

    fn words(&self) -> &[u32] {
        &self.0
    }

    fn word_bytes(word: u32) -> [u8; 4] {
        word.to_le_bytes()
    }

    fn length_bytes(bits: u64) -> [u8; 8] {
        bits.to_le_bytes()
    }
}

#[inline(always)]
fn step([a, b, c, d]: [u32; 4], round: usize, addend: u32, rotation: u32) -> [u32; 4] {
    let f = match round {
        0 => choose(b, c, d),
        1 => majority(b, c, d),
        _ => b ^ c ^ d,
    };
    [d, a.wrapping_add(addend).wrapping_add(f).rotate_left(rotation), b, c]
}
