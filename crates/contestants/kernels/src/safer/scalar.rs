//! SAFER's tables and key schedule, and its scalar code.

use ciphergauge_catalog::Outcome;

use super::round::{self, Operand};
use crate::block::ScalarKernel;
use crate::bytes::exactly;

pub(super) const MOST_ROUNDS: usize = 13;

/// 45^x mod 257, with 256 written as 0.
pub(super) static EXP: [u8; 256] = {
    let (mut table, mut power, mut x) = ([0; 256], 1_u32, 0);
    while x < 256 {
        table[x] = power as u8;
        (power, x) = (power * 45 % 257, x + 1);
    }
    table
};

pub(super) static LOG: [u8; 256] = {
    let (mut table, mut x) = ([0; 256], 0);
    while x < 256 {
        table[EXP[x] as usize] = x as u8;
        x += 1;
    }
    table
};

/// What is added to each subkey; nothing to the first.
static BIASES: [[u8; 8]; 2 * MOST_ROUNDS + 1] = {
    let mut biases = [[0; 8]; _];
    let mut entry = 8;
    while entry < 8 * biases.len() {
        let (i, j) = (entry / 8, entry % 8);
        biases[i][j] = EXP[EXP[9 * (i + 1) + j + 1] as usize];
        entry += 1;
    }
    biases
};

/// A byte in the low bits of a word, whose other bits mean nothing. The compiler would pack an array of `u8` into one
/// register, and unpack it in every round.
pub(super) type Byte = u32;

pub(super) struct Safer {
    pub(super) subkeys: Box<[[Byte; 8]]>,
}

impl ScalarKernel<8> for Safer {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        const LOW_BITS: u64 = 0x0707_0707_0707_0707;
        let mut key = u64::from_le_bytes(*exactly("key", key)?);
        for (subkey, biases) in self.subkeys.iter_mut().zip(&BIASES) {
            *subkey = std::array::from_fn(|byte| key.to_le_bytes()[byte].wrapping_add(biases[byte]).into());
            // Rotates every byte left by three bits.
            key = key << 3 & !LOW_BITS | key >> 5 & LOW_BITS;
        }
        Ok(())
    }

    fn encrypt(&self, block: [u8; 8]) -> [u8; 8] {
        round::encrypt(block.map(Byte::from), &self.subkeys).map(|byte| byte as u8)
    }

    fn decrypt(&self, block: [u8; 8]) -> [u8; 8] {
        round::decrypt(block.map(Byte::from), &self.subkeys).map(|byte| byte as u8)
    }
}

impl Operand for Byte {
    type Key = Self;

    #[inline(always)]
    fn from_key(key: Self) -> Self {
        key
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn exp(self) -> Self {
        EXP[usize::from(self as u8)].into()
    }

    #[inline(always)]
    fn log(self) -> Self {
        LOG[usize::from(self as u8)].into()
    }
}
