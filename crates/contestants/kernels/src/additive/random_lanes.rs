//! RANF in vectors: a state for every four bytes of a stride, each of which steps a whole stride at a time.

use super::loops::STRIDE_VECTORS;
use super::random::{MULTIPLIER, power, top_bits};
use crate::simd::{Avx2, Avx512, Simd, Vector, Ymm, Zmm};

/// Two vectors hold the states behind one vector of key.
pub(super) trait Generator: Vector {
    /// The states of the stride that follows `state`.
    fn first_states(simd: Self::Simd, state: u64) -> [[Self; 2]; STRIDE_VECTORS];

    /// Gives the key, and moves the states on by a stride.
    fn next_key(states: &mut [Self; 2]) -> Self;
}

/// What takes the state before a stride to the state behind its bytes from `4 * lane`. A word is little-endian, so its
/// later state is first.
const fn lane_multiplier(lane: usize) -> u64 {
    power(MULTIPLIER, (lane as u64 ^ 1) + 1)
}

const fn stride_multiplier<S: Simd>() -> u64 {
    power(MULTIPLIER, (STRIDE_VECTORS * S::BYTES / 4) as u64)
}

/// Eight states in 32-bit lanes: bits 16 to 47, which are the key as they stand, and then bits 0 to 15.
impl Generator for Ymm {
    #[inline(always)]
    fn first_states(avx2: Avx2, state: u64) -> [[Self; 2]; STRIDE_VECTORS] {
        const MULTIPLIERS: [[[[u8; 4]; 8]; 2]; STRIDE_VECTORS] = {
            let (mut parts, mut lane) = ([[[[0; 4]; 8]; 2]; STRIDE_VECTORS], 0);
            while lane < 8 * STRIDE_VECTORS {
                parts[lane / 8][0][lane % 8] = top_bits(lane_multiplier(lane)).to_le_bytes();
                parts[lane / 8][1][lane % 8] = (lane_multiplier(lane) as u16 as u32).to_le_bytes();
                lane += 1;
            }
            parts
        };
        let mut states = [[avx2.zero(); 2]; STRIDE_VECTORS];
        for (states, [top, bottom]) in states.iter_mut().zip(&MULTIPLIERS) {
            *states = times([avx2.load(top.as_flattened()), avx2.load(bottom.as_flattened())], state);
        }
        states
    }

    #[inline(always)]
    fn next_key(states: &mut [Self; 2]) -> Self {
        std::mem::replace(states, times(*states, const { stride_multiplier::<Avx2>() }))[0]
    }
}

#[inline(always)]
fn times([top, bottom]: [Ymm; 2], factor: u64) -> [Ymm; 2] {
    let avx2 = top.simd();
    let factor_bottom = avx2.splat32(u32::from(factor as u16));
    let from_bottom = bottom.multiply32(avx2.splat32(top_bits(factor))).add32(bottom.multiply_high16(factor_bottom));
    [top.multiply32(avx2.splat32(factor as u32)).add32(from_bottom), bottom.multiply16(factor_bottom)]
}

/// Sixteen whole states in 64-bit lanes, since IFMA multiplies 52 bits at once.
impl Generator for Zmm {
    #[inline(always)]
    fn first_states(avx512: Avx512, state: u64) -> [[Self; 2]; STRIDE_VECTORS] {
        const MULTIPLIERS: [[[u8; 8]; 8]; 2 * STRIDE_VECTORS] = {
            let (mut lanes, mut lane) = ([[[0; 8]; 8]; 2 * STRIDE_VECTORS], 0);
            while lane < 16 * STRIDE_VECTORS {
                lanes[lane / 8][lane % 8] = lane_multiplier(lane).to_le_bytes();
                lane += 1;
            }
            lanes
        };
        let mut states = [[avx512.zero(); 2]; STRIDE_VECTORS];
        for (states, multipliers) in states.as_flattened_mut().iter_mut().zip(&MULTIPLIERS) {
            *states = states.add_product52(avx512.load(multipliers.as_flattened()), avx512.splat64(state));
        }
        states
    }

    #[inline(always)]
    fn next_key(states: &mut [Self; 2]) -> Self {
        /// The second and third 16 bits of every state.
        const TOP_BITS: [[u8; 2]; 32] = {
            let (mut places, mut place) = ([[0; 2]; 32], 0);
            while place < 32 {
                places[place][0] = (place / 2 * 4 + place % 2 + 1) as u8;
                place += 1;
            }
            places
        };
        let avx512 = states[0].simd();
        let key = avx512.load(TOP_BITS.as_flattened()).look_up_words(*states);
        for states in states {
            *states = states.add_product52(*states, avx512.splat64(const { stride_multiplier::<Avx512>() - 1 }));
        }
        key
    }
}
