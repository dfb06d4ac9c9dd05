//! The SHA of FIPS 180 (1993): SHA-1 without the rotation in its message expansion.

use super::{BLOCK_BYTES, Compression, choose, majority};
use crate::codegen::unroll;

pub(crate) struct Sha0([u32; 5]);

impl Compression for Sha0 {
    const INITIAL: Self = Self([0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476, 0xc3d2_e1f0]);

    fn compress(&mut self, block: &[u8; BLOCK_BYTES]) {
        let mut window: [u32; 16] = std::array::from_fn(|index| u32::from_be_bytes(block.as_chunks().0[index]));
        let mut state = self.0;
        unroll!(tens in [0 10 20 30 40 50 60 70] {
            unroll!(units in [0 1 2 3 4 5 6 7 8 9] {
                state = step(state, &mut window, tens + units);
            });
        });
        self.0 = std::array::from_fn(|index| self.0[index].wrapping_add(state[index]));
    }

    fn words(&self) -> &[u32] {
        &self.0
    }

    fn word_bytes(word: u32) -> [u8; 4] {
        word.to_be_bytes()
    }

    fn length_bytes(bits: u64) -> [u8; 8] {
        bits.to_be_bytes()
    }
}

/// `window` holds the last sixteen words of the expanded message.
#[inline(always)]
fn step([a, b, c, d, e]: [u32; 5], window: &mut [u32; 16], t: usize) -> [u32; 5] {
    if t >= 16 {
        window[t % 16] ^= window[(t - 3) % 16] ^ window[(t - 8) % 16] ^ window[(t - 14) % 16];
    }
    let (f, constant) = match t / 20 {
        0 => (choose(b, c, d), 0x5a82_7999),
        1 => (b ^ c ^ d, 0x6ed9_eba1),
        2 => (majority(b, c, d), 0x8f1b_bcdc),
        _ => (b ^ c ^ d, 0xca62_c1d6),
    };
    let sum = e.wrapping_add(window[t % 16]).wrapping_add(constant).wrapping_add(f).wrapping_add(a.rotate_left(5));
    [sum, a, b.rotate_left(30), c, d]
}
