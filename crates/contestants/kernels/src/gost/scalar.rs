//! GOST in scalar code, by tables that join two S-boxes to the rotation.

use ciphergauge_catalog::{Buffers, Outcome};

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

pub(super) static KEY_ORDERS: [[[usize; 2]; 16]; 2] = [key_order(false), key_order(true)];

pub(super) struct Gost {
    pub(super) order: ByteOrder,
    pub(super) key: [u32; 8],
    /// For each byte, its two S-boxes and the rotation.
    pub(super) tables: [[u32; 256]; 4],
}

impl Gost {
    #[inline(always)]
    fn round(&self, target: u32, source: u32, key: u32) -> u32 {
        let sum = source.wrapping_add(key);
        let look_up = |byte: usize| self.tables[byte][(sum >> (8 * byte) & 0xff) as usize];
        // The tables set different bits, so OR does for XOR, and keeps the compiler from making one long chain.
        target ^ look_up(0) ^ look_up(3) ^ (look_up(1) | look_up(2))
    }
}

impl Interleaved for Gost {
    type Half = u32;

    fn set_key(&mut self, key: &[u8]) -> Outcome {
        for (word, &bytes) in self.key.iter_mut().zip(exactly::<32>("key", key)?.as_chunks().0) {
            *word = if self.order == ByteOrder::Little { u32::from_le_bytes(bytes) } else { u32::from_be_bytes(bytes) };
        }
        Ok(())
    }

    #[inline(always)]
    fn enter(&self, [first, second]: Halves) -> Halves {
        if self.order == ByteOrder::Little { [second.swap_bytes(), first.swap_bytes()] } else { [first, second] }
    }

    #[inline(always)]
    fn leave(&self, block: Halves) -> Halves {
        self.enter(block)
    }

    #[inline(always)]
    fn crypt<const BLOCKS: usize, const DECRYPT: bool>(&self, mut blocks: [Halves; BLOCKS]) -> [Halves; BLOCKS] {
        for words in &KEY_ORDERS[usize::from(DECRYPT)] {
            let keys = words.map(|word| self.key[word % 8]);
            round_pair(&mut blocks, keys, |target, source, key| self.round(target, source, key));
        }
        each(blocks, |[n2, n1]| [n1, n2])
    }

    fn crypt_all<const DECRYPT: bool>(&self, blocks: Buffers<'_>) {
        interleave::<_, 4, DECRYPT>(self, blocks);
    }
}
