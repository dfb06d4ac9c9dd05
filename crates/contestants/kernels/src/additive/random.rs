//! The pseudo-random key: RANF of the CDC 6000 series, x' = a x mod 2^48.
//!
//! A key word is the top 32 bits of one state above the top 32 bits of the next. States are kept modulo 2^64; the
//! surplus bits never reach the lower ones.

use ciphergauge_catalog::{Buffers, Outcome, WORD_BYTES};

use super::loops::{STRIDE_VECTORS, xor_strides, xor_words};
use super::random_lanes::Generator;
use super::stream::KeyStream;
use crate::bytes::exactly;
use crate::simd::Simd;

/// From the CERN Program Library's write-up G900.
pub(super) const MULTIPLIER: u64 = 0x2875_a2e7_b175;
const WORD_MULTIPLIER: u64 = power(MULTIPLIER, 2);

pub(super) const fn power(mut base: u64, mut exponent: u64) -> u64 {
    let mut result = 1_u64;
    while exponent > 0 {
        result = result.wrapping_mul(if exponent & 1 == 1 { base } else { 1 });
        base = base.wrapping_mul(base);
        exponent >>= 1;
    }
    result
}

pub(super) const fn top_bits(state: u64) -> u32 {
    (state >> 16) as u32
}

#[derive(Default)]
pub(super) struct RandomKey {
    seed: u64,
    state: u64,
}

impl KeyStream for RandomKey {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.seed = exactly::<6>("key", key)?.iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)) | 1;
        Ok(())
    }

    fn seek(&mut self, word: u64) {
        self.state = self.seed.wrapping_mul(power(WORD_MULTIPLIER, word));
    }

    #[inline]
    fn xor_words(&mut self, words: Buffers<'_>) {
        let mut state = self.state;
        xor_words(words, |_| {
            // Both products start from the old state, so that neither waits for the other.
            let first = state.wrapping_mul(MULTIPLIER);
            state = state.wrapping_mul(WORD_MULTIPLIER);
            u64::from(top_bits(first)) << 32 | u64::from(top_bits(state))
        });
        self.state = state;
    }

    #[inline(always)]
    fn xor_strides<S: Simd<Vector: Generator>>(&mut self, simd: S, strides: Buffers<'_>) {
        let mut states: [_; STRIDE_VECTORS] = S::Vector::first_states(simd, self.state);
        self.state = self.state.wrapping_mul(power(WORD_MULTIPLIER, (strides.len() / WORD_BYTES) as u64));
        xor_strides(
            simd,
            strides,
            #[inline(always)]
            || {
                let mut key = [simd.zero(); STRIDE_VECTORS];
                for (key, states) in key.iter_mut().zip(&mut states) {
                    *key = Generator::next_key(states);
                }
                key
            },
        );
    }
}
