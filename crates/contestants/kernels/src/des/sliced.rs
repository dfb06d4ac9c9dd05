//! DES bit-sliced: each vector holds the same bit of a group of 256 or 512 blocks, so permutations cost nothing.
//!
//! As in the scalar code, each half carries the key of the next round that reads it. With ternary logic, one
//! instruction then XORs in both an S-box's output and the change of key.

use ciphergauge_catalog::{Buffers, Direction};

use super::circuits::Circuits;
use super::scalar::{Des, SUBSTITUTE_AND_PERMUTE, contract, final_permutation};
use super::standard::{IP, P};
use crate::block::SlicedKernel;
use crate::block::interleaved::{Interleaved, join};
use crate::bytes::pieces;
use crate::codegen::unroll;
use crate::simd::Simd;
use crate::simd::groups::Groups;
use crate::simd::transpose::{self, Slicing};

/// The bits of a half, the most significant first.
type Half<V, const GROUPS: usize> = [Groups<V, GROUPS>; 32];

/// For each bit of a half, ones if it is to be flipped. A plain load can broadcast 32 bits.
type Flips = [u32; 32];

#[derive(Clone, Copy, Default)]
struct RoundKey {
    /// Takes the target from the key that it carries to its next, and adds the S(0) that the circuits leave out.
    target: Flips,
    /// E gives 16 bits to two boxes. They carry the even box's key, and this turns it into the odd one's.
    shared: Flips,
}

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

pub(super) struct SlicedDes<S, const GROUPS: usize> {
    simd: S,
    passes: Box<[[RoundKey; 16]]>,
    /// One half is read both by the last round of a pass and by the first of the next. These change its key.
    between_passes: [Flips; 2],
    /// XORed into the plaintext and the ciphertext: the whitening, and the keys of the outermost rounds.
    ends: [u64; 2],
}

impl<S: Simd<Vector: Circuits>, const GROUPS: usize> SlicedDes<S, GROUPS> {
    /// The blocks whose bytes are sliced together.
    const ROW_BYTES: usize = 8 * S::BYTES;
    const GROUP_BYTES: usize = 8 * Self::ROW_BYTES;

    pub(super) fn new(simd: S, passes: usize) -> Self {
        let passes = vec![[RoundKey::default(); 16]; passes].into();
        Self { simd, passes, between_passes: [[0; 32]; 2], ends: [0; 2] }
    }

    #[inline(always)]
    fn slice(
        &self,
        batch: &[u8],
        group: usize,
        end: u64,
        bytes: &mut [[S::Vector; 8]; 8],
        state: &mut [Half<S::Vector, GROUPS>; 2],
    ) {
        for (slices, row) in bytes.iter_mut().zip(batch.chunks_exact(Self::ROW_BYTES)) {
            *slices = Slicing::slice_bytes(self.xor_each(transpose::load_group(self.simd, row), end));
        }
        for (byte, places) in AFTER_IP.as_chunks::<8>().0.iter().enumerate() {
            let bits = Slicing::slice_bits(std::array::from_fn(|row| bytes[row][byte]));
            for (&place, &bit) in places.iter().zip(&bits) {
                state.as_flattened_mut()[place % 64].0[group] = bit;
            }
        }
    }

    #[inline(always)]
    fn unslice(
        &self,
        batch: &mut [u8],
        group: usize,
        end: u64,
        bytes: &mut [[S::Vector; 8]; 8],
        state: &[Half<S::Vector, GROUPS>; 2],
    ) {
        // After an odd number of passes, the halves have changed places.
        for (byte, places) in AFTER_IP.as_chunks::<8>().0.iter().enumerate() {
            let slices = Slicing::unslice_bits(std::array::from_fn(|bit| {
                state.as_flattened()[(places[bit] ^ 32) % 64].0[group]
            }));
            for (row, slice) in bytes.iter_mut().zip(slices) {
                row[byte] = slice;
            }
        }
        for (&slices, row) in bytes.iter().zip(batch.chunks_exact_mut(Self::ROW_BYTES)) {
            transpose::store_group(self.xor_each(Slicing::unslice_bytes(slices), end), row);
        }
    }

    #[inline(always)]
    fn splat(&self, flip: u32) -> Groups<S::Vector, GROUPS> {
        Groups([self.simd.splat32(flip); GROUPS])
    }

    #[inline(always)]
    fn xor_each(&self, mut vectors: [S::Vector; 8], block: u64) -> [S::Vector; 8] {
        for vector in &mut vectors {
            *vector = *vector ^ self.simd.splat64(block);
        }
        vectors
    }

    #[inline(always)]
    fn rounds(&self, decrypt: bool, [left, right]: &mut [Half<S::Vector, GROUPS>; 2]) {
        let (mut target, mut source) = (left, right);
        let in_order = |step: usize, count: usize| if decrypt { count - 1 - step } else { step };
        for pass in 0..self.passes.len() {
            if pass > 0 {
                for (bit, &flip) in source.iter_mut().zip(&self.between_passes[in_order(pass - 1, 2)]) {
                    *bit = *bit ^ self.splat(flip);
                }
            }
            let keys = &self.passes[in_order(pass, self.passes.len())];
            for step in 0..16 {
                self.round(target, source, &keys[in_order(step, 16)]);
                // The last round of a pass does not exchange the halves.
                if step < 15 {
                    (target, source) = (source, target);
                }
            }
        }
    }

    #[inline(always)]
    fn round(&self, target: &mut Half<S::Vector, GROUPS>, source: &Half<S::Vector, GROUPS>, key: &RoundKey) {
        unroll!(index in [0 1 2 3 4 5 6 7] {
            let mut inputs = [source[0]; 6];
            unroll!(input in [0 1 2 3 4 5] {
                let place = (4 * index + input + 31) % 32;
                let is_keyed = index % 2 == 1 || matches!(input, 2 | 3);
                inputs[input] = if is_keyed { source[place] } else { source[place] ^ self.splat(key.shared[place]) };
            });
            let outputs = Circuits::s_box(index, inputs);
            unroll!(output in [0 1 2 3] {
                let place = AFTER_P[4 * index + output];
                target[place] = target[place] ^ self.splat(key.target[place]) ^ outputs[output];
            });
        });
    }
}

/// Takes a half as the scalar code holds it before E: rotated left by one bit.
#[inline(always)]
fn flips(half: u32) -> Flips {
    let mut flips = [0; 32];
    for (place, flip) in flips.iter_mut().enumerate() {
        *flip = (half.rotate_right(1) << place >> 31).wrapping_neg();
    }
    flips
}

impl<S: Simd<Vector: Circuits>, const GROUPS: usize> SlicedKernel<Des> for SlicedDes<S, GROUPS> {
    fn batch_blocks(&self) -> usize {
        GROUPS * 8 * S::BYTES
    }

    fn adopt_key(&mut self, scalar: &Des) {
        let all = scalar.passes.as_flattened();
        for (side, key) in [all[0], all[all.len() - 1]].into_iter().enumerate() {
            let [whitening, key] = [scalar.leave(scalar.whitening[side]), final_permutation([0, contract(key)])];
            self.ends[side] = u64::from_le_bytes(join(whitening)) ^ u64::from_le_bytes(join(key));
        }
        let left_out = SUBSTITUTE_AND_PERMUTE.iter().fold(0, |all, table| all | table[0]);
        self.simd.run(
            #[inline(always)]
            || {
                for (change, passes) in self.between_passes.iter_mut().zip(scalar.passes.windows(2)) {
                    *change = flips(contract(passes[0][15] ^ passes[1][0]));
                }
                for (sliced, keys) in self.passes.iter_mut().zip(&scalar.passes) {
                    let key = |round: usize| keys.get(round).copied().unwrap_or(0);
                    for (round, sliced) in sliced.iter_mut().enumerate() {
                        sliced.target = flips(contract(key(round.wrapping_sub(1)) ^ key(round + 1) ^ left_out));
                        sliced.shared = flips(keys[round] as u32 ^ ((keys[round] >> 32) as u32).rotate_left(4));
                    }
                }
            },
        );
    }

    fn process(&self, direction: Direction, batches: Buffers<'_>) {
        let decrypt = direction == Direction::Decrypt;
        self.simd.run(
            #[inline(always)]
            || {
                let (mut bytes, mut state) =
                    ([[self.simd.zero(); 8]; 8], [[Groups([self.simd.zero(); GROUPS]); 32]; 2]);
                for mut batch in pieces(batches, GROUPS * Self::GROUP_BYTES) {
                    for group in 0..GROUPS {
                        self.slice(
                            &batch.get_in()[group * Self::GROUP_BYTES..],
                            group,
                            self.ends[usize::from(decrypt)],
                            &mut bytes,
                            &mut state,
                        );
                    }
                    self.rounds(decrypt, &mut state);
                    for group in 0..GROUPS {
                        self.unslice(
                            &mut batch.get_out()[group * Self::GROUP_BYTES..],
                            group,
                            self.ends[usize::from(!decrypt)],
                            &mut bytes,
                            &state,
                        );
                    }
                }
            },
        );
    }
}
