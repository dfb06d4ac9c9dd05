//! Blowfish in AVX-512, byte-sliced: each vector holds the same byte of 64 blocks.
//!
//! Each byte of an S-box's output is a table of four vectors. Every round reads all 64 of them, so `GROUPS` groups of
//! blocks share each load.

use ciphergauge_catalog::{Buffers, Direction};

use super::scalar::{Blowfish, SUBKEYS};
use crate::block::SlicedKernel;
use crate::codegen::unroll;
use crate::simd::transpose::{self, Slicing};
use crate::simd::{Avx512, Mask, Simd, Vector, Zmm};

/// The bytes of a word, the least significant first.
type Word = [Zmm; 4];

/// The entries under 128, then the rest.
type Table = [[Zmm; 2]; 2];

pub(super) struct SlicedBlowfish<const GROUPS: usize> {
    avx512: Avx512,
    /// Each byte is repeated to fill 32 bits, which a plain load can broadcast.
    subkeys: [[u32; 4]; SUBKEYS],
    /// By S-box, then by byte.
    tables: [[Table; 4]; 4],
}

impl<const GROUPS: usize> SlicedBlowfish<GROUPS> {
    pub(super) fn new(avx512: Avx512) -> Self {
        Self { avx512, subkeys: [[0; 4]; _], tables: [[[[avx512.zero(); 2]; 2]; 4]; 4] }
    }

    #[inline(always)]
    fn xor_subkey(&self, words: &mut [Word; GROUPS], index: usize) {
        for word in words {
            for (byte, &key) in word.iter_mut().zip(&self.subkeys[index]) {
                *byte = *byte ^ self.avx512.splat32(key);
            }
        }
    }

    #[inline(always)]
    fn round(&self, targets: &mut [Word; GROUPS], sources: &[Word; GROUPS], subkey: usize) {
        let mut f = *sources;
        unroll!(s_box in [0 1 2 3] {
            let mut carries = [0; GROUPS];
            unroll!(byte in [0 1 2 3] {
                let [lower, upper] = self.tables[s_box][byte];
                for group in 0..GROUPS {
                    let index = sources[group][3 - s_box];
                    let is_upper = index.negatives8();
                    let entry = index.look_up128_where(is_upper, upper).look_up128_where(!is_upper, lower);
                    f[group][byte] = match s_box {
                        0 => entry,
                        2 => f[group][byte] ^ entry,
                        _ => add_with_carry(f[group][byte], entry, &mut carries[group]),
                    };
                }
            });
        });
        for (target, f) in targets.as_flattened_mut().iter_mut().zip(f.as_flattened()) {
            *target = *target ^ *f;
        }
        self.xor_subkey(targets, subkey);
    }

    #[inline(always)]
    fn crypt(&self, decrypt: bool, mut groups: [[Zmm; 8]; GROUPS]) -> [[Zmm; 8]; GROUPS] {
        let subkey = |index: usize| if decrypt { SUBKEYS - 1 - index } else { index };
        let [mut left, mut right] = [[[self.avx512.zero(); 4]; GROUPS]; 2];
        for (group, &[a, b, c, d, e, f, g, h]) in groups.iter().enumerate() {
            (left[group], right[group]) = ([d, c, b, a], [h, g, f, e]);
        }
        self.xor_subkey(&mut left, subkey(0));
        for pair in 0..8 {
            self.round(&mut right, &left, subkey(2 * pair + 1));
            self.round(&mut left, &right, subkey(2 * pair + 2));
        }
        self.xor_subkey(&mut right, subkey(SUBKEYS - 1));
        for (group, slices) in groups.iter_mut().enumerate() {
            let ([d, c, b, a], [h, g, f, e]) = (right[group], left[group]);
            *slices = [a, b, c, d, e, f, g, h];
        }
        groups
    }
}

#[inline(always)]
fn add_with_carry(a: Zmm, b: Zmm, carry: &mut Mask) -> Zmm {
    /// The majority of a, b and NOT c. In the top bits of two terms and their sum, that is the carry.
    const CARRY: i32 = 0xd4;
    let sum = a.add8(b);
    let sum = sum.sub8_in(*carry, sum, a.simd().splat8(0xff).opaque());
    *carry = a.logic::<CARRY>(b, sum).negatives8();
    sum
}

impl<const GROUPS: usize> SlicedKernel<Blowfish> for SlicedBlowfish<GROUPS> {
    fn batch_blocks(&self) -> usize {
        GROUPS * Avx512::BYTES
    }

    fn adopt_key(&mut self, scalar: &Blowfish) {
        /// Slicing leaves the entries transposed, eight by eight.
        const IN_ORDER: [u8; 64] = {
            let (mut places, mut entry) = ([0; 64], 0);
            while entry < 64 {
                places[entry] = (entry % 8 * 8 + entry / 8) as u8;
                entry += 1;
            }
            places
        };
        let (subkeys, entries) = scalar.words.split_at(SUBKEYS);
        for (bytes, &subkey) in self.subkeys.iter_mut().zip(subkeys) {
            *bytes = (subkey as u32).to_le_bytes().map(|byte| u32::from_le_bytes([byte; 4]));
        }
        self.avx512.run(
            #[inline(always)]
            || {
                for (quarter, entries) in entries.as_chunks::<64>().0.iter().enumerate() {
                    let mut bytes = [[0; 8]; 64];
                    bytes.iter_mut().zip(entries).for_each(|(bytes, entry)| *bytes = entry.to_le_bytes());
                    let slices = Zmm::slice_bytes(transpose::load_group(self.avx512, bytes.as_flattened()));
                    for (table, slice) in self.tables[quarter / 4].iter_mut().zip(slices) {
                        table.as_flattened_mut()[quarter % 4] = self.avx512.load(&IN_ORDER).look_up64(slice);
                    }
                }
            },
        );
    }

    fn process(&self, direction: Direction, batches: Buffers<'_>) {
        transpose::map_byte_slices(
            self.avx512,
            batches,
            #[inline(always)]
            |groups| self.crypt(direction == Direction::Decrypt, groups),
        );
    }
}
