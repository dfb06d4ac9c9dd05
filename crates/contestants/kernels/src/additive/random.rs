//! The pseudo-random key: RANF of the CDC 6000 series, x' = a x mod 2^48.
//!
//! A key word is the top 32 bits of one state above the top 32 bits of the next. States are kept modulo 2^64; the
//! surplus bits never reach the lower ones.

use ciphergauge_catalog::{Buffers, Outcome, WORD_BYTES};

use super::loops::{STRIDE_VECTORS, xor_strides, xor_words};
use super::stream::KeyStream;
use crate::bytes::exactly;
use crate::simd::{Avx2, VECTOR_BYTES, Vector};

/// From the CERN Program Library's write-up G900.
const MULTIPLIER: u64 = 0x2875_a2e7_b175;
const WORD_MULTIPLIER: u64 = power(MULTIPLIER, 2);

/// One state gives four bytes.
const VECTOR_STATES: usize = VECTOR_BYTES / 4;
const STRIDE_MULTIPLIER: u64 = power(MULTIPLIER, (STRIDE_VECTORS * VECTOR_STATES) as u64);

/// The multipliers from the state before a stride to each lane's. A word is little-endian, so its later state is first.
const LANE_MULTIPLIERS: [[u64; VECTOR_STATES]; STRIDE_VECTORS] = {
    let mut multipliers = [[0; VECTOR_STATES]; STRIDE_VECTORS];
    let mut lane = 0;
    while lane < STRIDE_VECTORS * VECTOR_STATES {
        multipliers[lane / VECTOR_STATES][lane % VECTOR_STATES] = power(MULTIPLIER, (lane as u64 ^ 1) + 1);
        lane += 1;
    }
    multipliers
};

const fn power(mut base: u64, mut exponent: u64) -> u64 {
    let mut result = 1_u64;
    while exponent > 0 {
        result = result.wrapping_mul(if exponent & 1 == 1 { base } else { 1 });
        base = base.wrapping_mul(base);
        exponent >>= 1;
    }
    result
}

fn top_bits(state: u64) -> u32 {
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
    fn xor_strides(&mut self, avx2: Avx2, strides: Buffers<'_>) {
        let mut states = [States { top: avx2.zero(), bottom: avx2.zero() }; STRIDE_VECTORS];
        for (states, multipliers) in states.iter_mut().zip(&LANE_MULTIPLIERS) {
            *states = States::new(avx2, multipliers).times(self.state);
        }
        self.state = self.state.wrapping_mul(power(WORD_MULTIPLIER, (strides.len() / WORD_BYTES) as u64));
        xor_strides(
            avx2,
            strides,
            #[inline(always)]
            || {
                let mut key = [avx2.zero(); STRIDE_VECTORS];
                for (key, states) in key.iter_mut().zip(&mut states) {
                    *key = states.top;
                    *states = states.times(STRIDE_MULTIPLIER);
                }
                key
            },
        );
    }
}

/// Eight states in 32-bit lanes, split so that the top parts are the key bytes as they stand.
#[derive(Clone, Copy)]
struct States {
    /// Bits 16 to 47.
    top: Vector,
    /// Bits 0 to 15.
    bottom: Vector,
}

impl States {
    #[inline(always)]
    fn new(avx2: Avx2, states: &[u64; VECTOR_STATES]) -> Self {
        let (mut top, mut bottom) = ([0; VECTOR_BYTES], [0; VECTOR_BYTES]);
        for (lane, &state) in states.iter().enumerate() {
            top.as_chunks_mut().0[lane] = top_bits(state).to_le_bytes();
            bottom.as_chunks_mut().0[lane] = u32::from(state as u16).to_le_bytes();
        }
        Self { top: avx2.load(&top), bottom: avx2.load(&bottom) }
    }

    #[inline(always)]
    fn times(self, factor: u64) -> Self {
        let avx2 = self.top.avx2();
        let factor_bottom = avx2.splat32(u32::from(factor as u16));
        let from_bottom =
            self.bottom.multiply32(avx2.splat32(top_bits(factor))).add32(self.bottom.multiply_high16(factor_bottom));
        Self {
            top: self.top.multiply32(avx2.splat32(factor as u32)).add32(from_bottom),
            bottom: self.bottom.multiply16(factor_bottom),
        }
    }
}
