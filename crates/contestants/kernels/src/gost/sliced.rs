//! GOST in AVX2, byte-sliced: each vector holds the same byte of 32 blocks, and each S-box is a shuffle.

use ciphergauge_catalog::{Buffers, Direction, GostSbox};

use super::s_boxes::s_box;
use super::scalar::{ByteOrder, Gost, KEY_ORDERS};
use crate::block::SlicedKernel;
use crate::simd::transpose;
use crate::simd::{Avx2, Simd, Vector, Ymm};

/// The bytes of a half, the least significant first.
type Half = [Ymm; 4];

/// AVX2 compares only signed bytes. Key bytes, and so sums, have this bit flipped, which gives the unsigned order.
const BIAS: u8 = 0x80;

pub(super) struct SlicedGost {
    avx2: Avx2,
    order: ByteOrder,
    /// Each byte of each key word, biased, in every lane.
    key: [Half; 8],
    tables: [Tables; 4],
}

/// The S-boxes of one byte. Rotating by 11 moves their output up one byte and three bits, partly into the byte after.
#[derive(Clone, Copy)]
struct Tables {
    low_to_next: Ymm,
    high_to_next: Ymm,
    high_to_second_next: Ymm,
}

impl SlicedGost {
    pub(super) fn new(avx2: Avx2, set: GostSbox, order: ByteOrder) -> Self {
        let tables = std::array::from_fn(|byte| {
            let low: [u8; 16] = std::array::from_fn(|input| s_box(set, 2 * byte, input));
            let high: [u8; 16] = std::array::from_fn(|input| s_box(set, 2 * byte + 1, input ^ usize::from(BIAS >> 4)));
            Tables {
                low_to_next: avx2.table(&low.map(|output| output << 3)),
                high_to_next: avx2.table(&high.map(|output| output << 7)),
                high_to_second_next: avx2.table(&high.map(|output| output >> 1)),
            }
        });
        Self { avx2, order, key: [[avx2.zero(); 4]; 8], tables }
    }

    #[inline(always)]
    fn round(&self, target: &mut Half, source: &Half, key: &Half) {
        let (nibble, largest) = (self.avx2.splat8(0x0f), self.avx2.splat8(0xff ^ BIAS));
        // Minus one in each lane that carries.
        let mut carry = self.avx2.zero();
        for byte in 0..4 {
            let partial_sum = source[byte].add8(key[byte]);
            let sum = partial_sum.sub8(carry);
            carry = key[byte].greater8(partial_sum) | (carry & partial_sum.equal8(largest));

            let (low, high, tables) = (sum & nibble, sum.right16::<4>() & nibble, &self.tables[byte]);
            let (next, second_next) = ((byte + 1) % 4, (byte + 2) % 4);
            target[next] = target[next] ^ tables.low_to_next.shuffle(low) ^ tables.high_to_next.shuffle(high);
            target[second_next] = target[second_next] ^ tables.high_to_second_next.shuffle(high);
        }
    }

    #[inline(always)]
    fn reorder(&self, [a, b, c, d, e, f, g, h]: [Ymm; 8]) -> [Ymm; 8] {
        if self.order == ByteOrder::Little { [a, b, c, d, e, f, g, h] } else { [h, g, f, e, d, c, b, a] }
    }

    #[inline(always)]
    fn crypt(&self, key_order: &[[usize; 2]; 16], slices: [Ymm; 8]) -> [Ymm; 8] {
        let [a, b, c, d, e, f, g, h] = self.reorder(slices);
        let (mut n1, mut n2) = ([a, b, c, d], [e, f, g, h]);
        for &[first, second] in key_order {
            self.round(&mut n2, &n1, &self.key[first % 8]);
            self.round(&mut n1, &n2, &self.key[second % 8]);
        }
        self.reorder([n2[0], n2[1], n2[2], n2[3], n1[0], n1[1], n1[2], n1[3]])
    }
}

impl SlicedKernel<Gost> for SlicedGost {
    fn batch_blocks(&self) -> usize {
        Avx2::BYTES
    }

    fn adopt_key(&mut self, scalar: &Gost) {
        self.avx2.run(
            #[inline(always)]
            || {
                for (slices, word) in self.key.iter_mut().zip(scalar.key) {
                    for (slice, byte) in slices.iter_mut().zip(word.to_le_bytes()) {
                        *slice = self.avx2.splat8(byte ^ BIAS);
                    }
                }
            },
        );
    }

    fn process(&self, direction: Direction, batches: Buffers<'_>) {
        let key_order = &KEY_ORDERS[usize::from(direction == Direction::Decrypt)];
        transpose::map_byte_slices(
            self.avx2,
            batches,
            #[inline(always)]
            |[slices]| [self.crypt(key_order, slices)],
        );
    }
}
