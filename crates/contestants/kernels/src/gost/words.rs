//! GOST in AVX-512, on whole words: each vector holds the same half of 16 blocks.
//!
//! A look-up has 64 entries, which are four S-boxes. `GROUPS` groups of blocks are interleaved to hide its latency.

use ciphergauge_catalog::{Buffers, Direction, GostSbox};

use super::s_boxes::s_box;
use super::scalar::{ByteOrder, Gost, KEY_ORDERS};
use crate::block::SlicedKernel;
use crate::bytes::pieces;
use crate::simd::{Avx512, Simd, Vector, Zmm};

const GROUP_BYTES: usize = 2 * Avx512::BYTES;

/// (a AND b) OR c.
const MASK_AND_MARK: i32 = 0xea;

pub(super) struct WordGost<const GROUPS: usize> {
    avx512: Avx512,
    key: [u32; 8],
    /// The S-boxes of the low four bits of each byte, and those of the high four, with their outputs in place.
    tables: [Zmm; 2],
    /// Puts the N1 of two blocks before their N2, as little-endian words.
    gather: Zmm,
    /// Undoes that.
    scatter: Zmm,
}

impl<const GROUPS: usize> WordGost<GROUPS> {
    pub(super) fn new(avx512: Avx512, set: GostSbox, order: ByteOrder) -> Self {
        let tables = [0, 1].map(|high| {
            let table: [u8; 64] = std::array::from_fn(|entry| s_box(set, entry / 16 * 2 + high, entry) << (4 * high));
            avx512.load(&table)
        });
        let reversal = if order == ByteOrder::Big { 7 } else { 0 };
        let (mut gather, mut scatter) = ([0; 16], [0; 16]);
        for (place, gathered) in gather.iter_mut().enumerate() {
            let (half, block, byte) = (place / 8, place / 4 % 2, place % 4);
            let source = 8 * block + ((4 * half + byte) ^ reversal);
            (*gathered, scatter[source]) = (source as u8, place as u8);
        }
        Self { avx512, key: [0; 8], tables, gather: avx512.table(&gather), scatter: avx512.table(&scatter) }
    }

    /// Halves are held rotated right by 11 bits, so that one instruction XORs both look-ups into the target.
    #[inline(always)]
    fn round(&self, targets: &mut [Zmm; GROUPS], sources: &[Zmm; GROUPS], key: u32) {
        let (nibbles, places) = (self.avx512.splat8(0x0f), self.avx512.splat32(0x3020_1000));
        for (target, source) in targets.iter_mut().zip(sources) {
            let sum = source.rotate32::<11>().add32(self.avx512.splat32(key));
            let high = (sum.transform8([0x10, 0x20, 0x40, 0x80, 0, 0, 0, 0]) | places).look_up64(self.tables[1]);
            let low = sum.logic::<MASK_AND_MARK>(nibbles, places).look_up64(self.tables[0]);
            *target = target.logic::<0x96>(low, high);
        }
    }

    #[inline(always)]
    fn crypt(&self, key_order: &[[usize; 2]; 16], mut batch: Buffers<'_>) {
        let [mut n1, mut n2] = [[self.avx512.zero(); GROUPS]; 2];
        let input = &batch.get_in().as_chunks::<GROUP_BYTES>().0[..GROUPS];
        for group in 0..GROUPS {
            let first = self.avx512.load(&input[group]).shuffle(self.gather);
            let second = self.avx512.load(&input[group][Avx512::BYTES..]).shuffle(self.gather);
            (n1[group], n2[group]) = first.rotate32::<21>().interleave(second.rotate32::<21>(), 8);
        }
        for &[first, second] in key_order {
            self.round(&mut n2, &n1, self.key[first % 8]);
            self.round(&mut n1, &n2, self.key[second % 8]);
        }
        let output = &mut batch.get_out().as_chunks_mut::<GROUP_BYTES>().0[..GROUPS];
        for group in 0..GROUPS {
            let (first, second) = n2[group].rotate32::<11>().interleave(n1[group].rotate32::<11>(), 8);
            first.shuffle(self.scatter).store(&mut output[group]);
            second.shuffle(self.scatter).store(&mut output[group][Avx512::BYTES..]);
        }
    }
}

impl<const GROUPS: usize> SlicedKernel<Gost> for WordGost<GROUPS> {
    fn batch_blocks(&self) -> usize {
        GROUPS * GROUP_BYTES / 8
    }

    fn adopt_key(&mut self, scalar: &Gost) {
        self.key = scalar.key;
    }

    fn process(&self, direction: Direction, batches: Buffers<'_>) {
        self.avx512.run(
            #[inline(always)]
            || {
                for batch in pieces(batches, GROUPS * GROUP_BYTES) {
                    self.crypt(&KEY_ORDERS[usize::from(direction == Direction::Decrypt)], batch);
                }
            },
        );
    }
}
