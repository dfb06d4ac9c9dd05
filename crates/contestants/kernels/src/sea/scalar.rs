//! SEA's key schedule, and its scalar code.

use ciphergauge_catalog::Outcome;

use super::round::{feistel, mix, rotate_words_up, xor_words};
use super::word::Word;
use crate::block::ScalarKernel;
use crate::bytes::exactly;

/// SEA with `H` words in a half block and `N` bytes in a block. Word 0 of a half is its least significant.
pub(super) struct Sea<W, const H: usize, const N: usize> {
    pub(super) round_keys: Box<[[W; H]]>,
}

impl<W: Word, const H: usize, const N: usize> Sea<W, H, N> {
    pub(super) fn new() -> Self {
        let rounds = (3 * 8 * N / 4 + 2 * (H + 8 * W::BYTES / 2)) | 1;
        Self { round_keys: vec![[W::default(); H]; rounds].into() }
    }

    #[inline(always)]
    fn halves(block: &[u8; N]) -> [[W; H]; 2] {
        let mut halves = [[W::default(); H]; 2];
        for (index, bytes) in block.chunks_exact(W::BYTES).enumerate() {
            halves[index / H][H - 1 - index % H] = W::read(bytes);
        }
        halves
    }

    #[inline(never)]
    fn crypt<const DECRYPT: bool>(&self, mut block: [u8; N]) -> [u8; N] {
        let halves = feistel::<W, W, H, DECRYPT>(Self::halves(&block), &self.round_keys);
        for (index, bytes) in block.chunks_exact_mut(W::BYTES).enumerate() {
            halves[index / H][H - 1 - index % H].write(bytes);
        }
        block
    }
}

impl<W: Word, const H: usize, const N: usize> ScalarKernel<N> for Sea<W, H, N> {
    /// The round keys read the same from either end, so both directions use them in one order.
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        let [mut left, mut right] = Self::halves(exactly("key", key)?);
        let last = self.round_keys.len() - 1;
        for step in 0..=last / 2 {
            self.round_keys[step] = right;
            self.round_keys[last - step] = right;
            let mut constant = [W::default(); H];
            constant[0] = W::from(step as u8 + 1);
            (left, right) = (right, xor_words(left, rotate_words_up(mix(right, &constant))));
        }
        Ok(())
    }

    fn encrypt(&self, block: [u8; N]) -> [u8; N] {
        self.crypt::<false>(block)
    }

    fn decrypt(&self, block: [u8; N]) -> [u8; N] {
        self.crypt::<true>(block)
    }
}
