//! Blowfish's key schedule, and its scalar code.

use ciphergauge_catalog::{Buffers, Fault, Outcome};

use crate::block::interleaved::{Halves, Interleaved, interleave};
use crate::codegen::{keep_order, settled};

pub(super) const SUBKEYS: usize = 18;
const WORDS: usize = SUBKEYS + 4 * 256;
const LONGEST_KEY_BYTES: usize = 4 * SUBKEYS;

static PI_FRACTION: [u32; WORDS] = include!(concat!(env!("OUT_DIR"), "/pi_fraction.rs"));

/// A word in the low 32 bits, and its low 24 bits again at the top, where one shift extracts the third byte.
/// Sums and XORs keep the two in step; the eight bits between them catch carries.
type Wide = u64;

#[inline(always)]
fn widen(word: u32) -> Wide {
    Wide::from(word).wrapping_mul(1 << 40 | 1)
}

pub(super) struct Blowfish {
    /// The subkeys, then the four S-boxes.
    pub(super) words: [Wide; WORDS],
}

impl Blowfish {
    #[inline(always)]
    fn f(&self, half: Wide) -> Wide {
        let s_box = |index: usize, shift: u32| self.words[SUBKEYS + 256 * index + usize::from((half >> shift) as u8)];
        (s_box(0, 24).wrapping_add(s_box(1, 56)) ^ s_box(2, 8)).wrapping_add(s_box(3, 0))
    }
}

impl Interleaved for Blowfish {
    type Half = Wide;

    fn set_key(&mut self, key: &[u8]) -> Outcome {
        if !(1..=LONGEST_KEY_BYTES).contains(&key.len()) {
            let given = key.len();
            return Err(Fault::unsupported(format!("the key must have 1 to {LONGEST_KEY_BYTES} bytes, not {given}")));
        }
        for (word, &digits) in self.words.iter_mut().zip(&PI_FRACTION) {
            *word = widen(digits);
        }
        for (index, &byte) in key.iter().cycle().take(LONGEST_KEY_BYTES).enumerate() {
            self.words[index / 4] ^= widen(u32::from(byte) << (24 - 8 * (index % 4)));
        }
        let mut block = [[0; 2]];
        for pair in 0..WORDS / 2 {
            block = self.crypt::<1, false>(block);
            self.words.as_chunks_mut().0[pair] = self.enter(self.leave(block[0]));
        }
        Ok(())
    }

    #[inline(always)]
    fn enter(&self, block: Halves) -> [Wide; 2] {
        [widen(block[0]), widen(block[1])]
    }

    #[inline(always)]
    fn leave(&self, block: [Wide; 2]) -> Halves {
        [block[0] as u32, block[1] as u32]
    }

    #[inline(always)]
    fn crypt<const BLOCKS: usize, const DECRYPT: bool>(&self, mut halves: [[Wide; 2]; BLOCKS]) -> [[Wide; 2]; BLOCKS] {
        let subkey = |index: usize| self.words[if DECRYPT { SUBKEYS - 1 - index } else { index }];
        for [left, _] in &mut halves {
            *left ^= subkey(0);
        }
        // A half takes its subkey while it waits for the look-ups.
        // `keep_order` interleaves the blocks. In unrolled code the compiler would finish one before it began the next.
        for pair in 0..8 {
            for [left, right] in &mut halves {
                *right = settled::<BLOCKS>(*right ^ subkey(2 * pair + 1)) ^ self.f(*left);
                keep_order();
            }
            for [left, right] in &mut halves {
                *left = settled::<BLOCKS>(*left ^ subkey(2 * pair + 2)) ^ self.f(*right);
                keep_order();
            }
        }
        for [left, right] in &mut halves {
            (*left, *right) = (*right ^ subkey(SUBKEYS - 1), *left);
        }
        halves
    }

    fn crypt_all<const DECRYPT: bool>(&self, blocks: Buffers<'_>) {
        interleave::<_, 5, DECRYPT>(self, blocks);
    }
}
