//! DES in AVX2, bit-sliced: each vector holds the same bit of 256 blocks, so permutations cost nothing.

use ciphergauge_catalog::{Buffers, Direction};

use super::schedule::place_of_box;
use super::standard::{IP, P};
use super::{circuits, scalar::Des};
use crate::block::SlicedKernel;
use crate::bytes::pieces;
use crate::codegen::unroll;
use crate::simd::transpose::{self, GROUP_BYTES};
use crate::simd::{Avx2, Vector};

const BATCH_BYTES: usize = 8 * GROUP_BYTES;

/// The bits of a half, the most significant first.
type Half = [Vector; 32];

/// For each input of each box, ones if its key bit is set. A plain load can broadcast 32 bits.
type KeyMasks = [[u32; 6]; 8];

/// Where a permutation sends each bit, counting from 0.
const fn destinations<const N: usize>(sources: [u8; N]) -> [usize; N] {
    let (mut destinations, mut index) = ([0; N], 0);
    while index < N {
        destinations[sources[index] as usize - 1] = index;
        index += 1;
    }
    destinations
}

const AFTER_IP: [usize; 64] = destinations(IP);
const AFTER_P: [usize; 32] = destinations(P);

pub(super) struct SlicedDes {
    avx2: Avx2,
    rounds: Box<[KeyMasks]>,
    whitening: [u64; 2],
}

impl SlicedDes {
    pub(super) fn new(avx2: Avx2, passes: usize) -> Self {
        Self { avx2, rounds: vec![KeyMasks::default(); 16 * passes].into(), whitening: [0; 2] }
    }

    #[inline(always)]
    fn crypt(&self, decrypt: bool, mut batch: Buffers<'_>, bytes: &mut [[Vector; 8]; 8], state: &mut [Half; 2]) {
        let before = self.avx2.splat64(self.whitening[usize::from(decrypt)]);
        let after = self.avx2.splat64(self.whitening[usize::from(!decrypt)]);

        for (slices, group) in bytes.iter_mut().zip(batch.get_in().as_chunks().0) {
            *slices = transpose::slice_bytes(xor_each(transpose::load_group(self.avx2, group), before));
        }
        for (byte, places) in AFTER_IP.as_chunks::<8>().0.iter().enumerate() {
            let bits = transpose::bits(std::array::from_fn(|group| bytes[group][byte]));
            for (&place, &bit) in places.iter().zip(bits.iter().rev()) {
                state.as_flattened_mut()[place] = bit;
            }
        }

        let [left, right] = state;
        let (mut target, mut source) = (left, right);
        for step in 0..self.rounds.len() {
            round(target, source, &self.rounds[if decrypt { self.rounds.len() - 1 - step } else { step }]);
            // The last round of a pass does not exchange the halves.
            if step % 16 != 15 {
                (target, source) = (source, target);
            }
        }

        // After an odd number of passes, the halves have changed places.
        for (byte, places) in AFTER_IP.as_chunks::<8>().0.iter().enumerate() {
            let slices = transpose::bits(std::array::from_fn(|bit| state.as_flattened()[places[7 - bit] ^ 32]));
            for (group, slice) in bytes.iter_mut().zip(slices) {
                group[byte] = slice;
            }
        }
        for (&slices, group) in bytes.iter().zip(batch.get_out().as_chunks_mut().0) {
            transpose::store_group(xor_each(transpose::unslice_bytes(slices), after), group);
        }
    }
}

impl SlicedKernel<Des> for SlicedDes {
    fn batch_blocks(&self) -> usize {
        BATCH_BYTES / 8
    }

    fn break_even_blocks(&self) -> usize {
        32
    }

    fn adopt_key(&mut self, scalar: &Des) {
        self.whitening = scalar.whitening.map(u64::from_le_bytes);
        self.avx2.run(
            #[inline(always)]
            || {
                for (masks, key) in self.rounds.iter_mut().zip(scalar.passes.as_flattened()) {
                    unroll!(index in [0 1 2 3 4 5 6 7] {
                        let (word, lowest_bit) = place_of_box(index);
                        masks[index] = std::array::from_fn(|input| (key[word] >> (lowest_bit + 5 - input) & 1).wrapping_neg());
                    });
                }
            },
        );
    }

    fn process(&self, direction: Direction, batches: Buffers<'_>) {
        self.avx2.run(
            #[inline(always)]
            || {
                let (mut bytes, mut state) = ([[self.avx2.zero(); 8]; 8], [[self.avx2.zero(); 32]; 2]);
                for batch in pieces(batches, BATCH_BYTES) {
                    self.crypt(direction == Direction::Decrypt, batch, &mut bytes, &mut state);
                }
            },
        );
    }
}

#[inline(always)]
fn xor_each(mut vectors: [Vector; 8], other: Vector) -> [Vector; 8] {
    for vector in &mut vectors {
        *vector = *vector ^ other;
    }
    vectors
}

#[inline(always)]
fn round(target: &mut Half, source: &Half, key: &KeyMasks) {
    macro_rules! boxes {
        ($($index:literal $circuit:ident)+) => {$(
            let mut inputs = [source[0]; 6];
            unroll!(input in [0 1 2 3 4 5] {
                let expanded = source[(4 * $index + input + 31) % 32];
                inputs[input] = expanded ^ expanded.avx2().splat32(key[$index][input]);
            });
            let outputs = circuits::$circuit(inputs);
            unroll!(output in [0 1 2 3] {
                let place = AFTER_P[4 * $index + output];
                target[place] = target[place] ^ outputs[output];
            });
        )+};
    }
    boxes!(0 s1 1 s2 2 s3 3 s4 4 s5 5 s6 6 s7 7 s8);
}
