//! GOST 28147-89, and Magma (GOST R 34.12-2015), which is the same cipher in the other byte order.

mod s_boxes;
mod sliced;

use ciphergauge_catalog::{Buffers, Cipher, GostSbox, Outcome};

use self::s_boxes::s_box;
use self::sliced::SlicedGost;
use crate::block::Request;
use crate::block::interleaved::{Halves, Interleaved, interleave, round_pair};
use crate::bytes::exactly;
use crate::codegen::each;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ByteOrder {
    /// Little-endian key words; a block is N1, then N2.
    Little,
    /// Big-endian key words; a block is N2, then N1.
    Big,
}

pub(crate) fn cipher(set: GostSbox, order: ByteOrder, request: Request) -> Outcome<Box<dyn Cipher>> {
    let tables = std::array::from_fn(|byte| {
        std::array::from_fn(|input| {
            let substituted = s_box(set, 2 * byte + 1, input >> 4) << 4 | s_box(set, 2 * byte, input);
            (u32::from(substituted) << (8 * byte)).rotate_left(11)
        })
    });
    request.build(Gost { order, key: [0; 8], tables }, |avx2| SlicedGost::new(avx2, set, order))
}

/// The key words of each two rounds.
const fn key_order(decrypt: bool) -> [[usize; 2]; 16] {
    let mut order = [[0; 2]; 16];
    let mut round = 0;
    while round < 32 {
        let ascending = round < if decrypt { 8 } else { 24 };
        order[round / 2][round % 2] = if ascending { round % 8 } else { 7 - round % 8 };
        round += 1;
    }
    order
}

static KEY_ORDERS: [[[usize; 2]; 16]; 2] = [key_order(false), key_order(true)];

struct Gost {
    order: ByteOrder,
    key: [u32; 8],
    /// For each byte, its two S-boxes and the rotation.
    tables: [[u32; 256]; 4],
}

impl Gost {
    #[inline(always)]
    fn round(&self, target: u32, source: u32, key: u32) -> u32 {
        let sum = source.wrapping_add(key);
        let look_up = |byte: usize| self.tables[byte][(sum >> (8 * byte) & 0xff) as usize];
        // The tables set different bits, so OR does for XOR, and keeps the compiler from making one long chain.
        target ^ look_up(0) ^ look_up(3) ^ (look_up(1) | look_up(2))
    }

    #[inline(always)]
    fn reorder(&self, [first, second]: Halves) -> Halves {
        if self.order == ByteOrder::Little { [second.swap_bytes(), first.swap_bytes()] } else { [first, second] }
    }
}

impl Interleaved for Gost {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        for (word, &bytes) in self.key.iter_mut().zip(exactly::<32>("key", key)?.as_chunks().0) {
            *word = if self.order == ByteOrder::Little { u32::from_le_bytes(bytes) } else { u32::from_be_bytes(bytes) };
        }
        Ok(())
    }

    #[inline(always)]
    fn crypt<const BLOCKS: usize, const DECRYPT: bool>(&self, blocks: [Halves; BLOCKS]) -> [Halves; BLOCKS] {
        let mut blocks = each(blocks, |block| self.reorder(block));
        for words in &KEY_ORDERS[usize::from(DECRYPT)] {
            let keys = words.map(|word| self.key[word % 8]);
            round_pair(&mut blocks, keys, |target, source, key| self.round(target, source, key));
        }
        each(blocks, |[n2, n1]| self.reorder([n1, n2]))
    }

    fn crypt_all<const DECRYPT: bool>(&self, blocks: Buffers<'_>) {
        interleave::<_, 4, DECRYPT>(self, blocks);
    }
}
