//! DES in scalar code, by tables that join each S-box to the permutation.

use ciphergauge_catalog::{Buffers, Outcome};

use super::schedule::{self, RoundKeys, byte_of_box, round_keys};
use super::standard;
use crate::block::interleaved::{Halves, Interleaved, halves, interleave, round_pair};
use crate::bytes::exactly;
use crate::codegen::{each, settled};

#[derive(Clone, Copy)]
pub(crate) enum Construction {
    Single,
    TwoKeyEde,
    ThreeKeyEde,
    /// Key: input whitening, DES key, output whitening.
    Xex3,
    /// Key: DES key, input whitening, output whitening.
    Desx,
}

/// One or three passes of sixteen rounds. Between passes the final and initial permutations cancel, and are left out.
pub(super) struct Des {
    pub(super) construction: Construction,
    /// In the order of encryption, so that the middle pass of three is stored backwards.
    pub(super) passes: Box<[RoundKeys]>,
    /// XORed into the plaintext and the ciphertext; zero but in DES-XEX3 and DESX.
    pub(super) whitening: [[Expanded; 2]; 2],
}

impl Des {
    fn set_ede_keys(&mut self, first: RoundKeys, mut second: RoundKeys, third: RoundKeys) {
        second.reverse();
        self.passes.copy_from_slice(&[first, second, third]);
    }
}

fn key_parts<const BYTES: usize, const PARTS: usize>(key: &[u8]) -> Outcome<[[u8; 8]; PARTS]> {
    let parts = exactly::<BYTES>("key", key)?.as_chunks().0;
    Ok(std::array::from_fn(|index| parts[index]))
}

impl Interleaved for Des {
    type Half = Expanded;

    fn set_key(&mut self, key: &[u8]) -> Outcome {
        match self.construction {
            Construction::Single => self.passes[0] = round_keys(key_parts::<8, 1>(key)?[0]),
            Construction::TwoKeyEde => {
                let [outer, middle] = key_parts::<16, _>(key)?.map(round_keys);
                self.set_ede_keys(outer, middle, outer);
            }
            Construction::ThreeKeyEde => {
                let [first, second, third] = key_parts::<24, _>(key)?.map(round_keys);
                self.set_ede_keys(first, second, third);
            }
            Construction::Xex3 => {
                let [input, key, output] = key_parts::<24, _>(key)?;
                (self.passes[0], self.whitening) =
                    (round_keys(key), [input, output].map(|part| self.enter(halves(&part))));
            }
            Construction::Desx => {
                let [key, input, output] = key_parts::<24, _>(key)?;
                (self.passes[0], self.whitening) =
                    (round_keys(key), [input, output].map(|part| self.enter(halves(&part))));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn enter(&self, block: Halves) -> [Expanded; 2] {
        each(initial_permutation(block), expand)
    }

    #[inline(always)]
    fn leave(&self, block: [Expanded; 2]) -> Halves {
        final_permutation(each(block, contract))
    }

    /// Each half carries the key of the next round that reads it. That XOR then need not wait for the look-ups.
    #[inline(always)]
    fn crypt<const BLOCKS: usize, const DECRYPT: bool>(
        &self,
        mut blocks: [[Expanded; 2]; BLOCKS],
    ) -> [[Expanded; 2]; BLOCKS] {
        let whiten = |[left, right]: [Expanded; 2], keys: [Expanded; 2]| [left ^ keys[0], right ^ keys[1]];
        blocks = each(blocks, |block| whiten(block, self.whitening[usize::from(DECRYPT)]));
        for pass in 0..self.passes.len() {
            let keys = &self.passes[if DECRYPT { self.passes.len() - 1 - pass } else { pass }];
            let key = |round: usize| if round < 16 { keys[if DECRYPT { 15 - round } else { round }] } else { 0 };
            blocks = each(blocks, |block| whiten(block, [0, key(0)]));
            let mut carried = 0;
            for pair in 0..8 {
                let odd = key(2 * pair + 1);
                round_pair(&mut blocks, [carried ^ odd, key(2 * pair) ^ key(2 * pair + 2)], round::<BLOCKS>);
                carried = odd;
            }
            blocks = each(blocks, |[left, right]| [right, left ^ carried]);
        }
        each(blocks, |block| whiten(block, self.whitening[usize::from(!DECRYPT)]))
    }

    fn crypt_all<const DECRYPT: bool>(&self, blocks: Buffers<'_>) {
        interleave::<_, 4, DECRYPT>(self, blocks);
    }
}

/// A half after E, laid out as a round key is.
pub(super) type Expanded = u64;

/// Takes a half rotated left by one bit. The inputs of boxes 8, 6, 4 and 2 are then the low six bits of each byte, and
/// those of boxes 7, 5, 3 and 1 lie four bits higher.
#[inline(always)]
const fn expand(half: u32) -> Expanded {
    ((half.rotate_right(4) as u64) << 32 | half as u64) & 0x3f3f_3f3f_3f3f_3f3f
}

/// Undoes [`expand`]. Of a bit that E copies, it takes the input of the even box.
#[inline(always)]
pub(super) fn contract(expanded: Expanded) -> u32 {
    expanded as u32 | ((expanded >> 32) as u32).rotate_left(4) & 0xc0c0_c0c0
}

#[inline(always)]
fn round<const BLOCKS: usize>(target: Expanded, source: Expanded, key_change: Expanded) -> Expanded {
    let look_up = |byte: usize| SUBSTITUTE_AND_PERMUTE[byte][usize::from((source >> (8 * byte)) as u8)];
    let settled = settled::<BLOCKS>;
    // The bytes that take one instruction to extract come first.
    let early = settled(settled(target ^ key_change) ^ look_up(0)) ^ settled(look_up(7) ^ look_up(3));
    let late = settled(look_up(1) ^ look_up(2)) ^ settled(look_up(4) ^ look_up(5));
    settled(settled(early) ^ look_up(6)) ^ settled(late)
}

/// For each byte, its S-box followed by P and E. Only 64 entries are read; with 256, a byte needs no check.
pub(super) static SUBSTITUTE_AND_PERMUTE: [[Expanded; 256]; 8] = {
    let mut tables = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 64 {
        let (index, input) = (entry / 64, entry % 64);
        let substituted = standard::s_box(index, input) << (28 - 4 * index);
        let permuted = schedule::select(substituted, 32, &standard::P) as u32;
        tables[byte_of_box(index)][input] = expand(permuted.rotate_left(1));
        entry += 1;
    }
    tables
};

/// IP is a transposition of an 8 by 8 matrix of bits. Each step exchanges the bits under a mask in one half (0 or 1)
/// with those a distance higher in the other.
const EXCHANGES: [(usize, u32, u32); 5] =
    [(1, 4, 0x0f0f_0f0f), (1, 16, 0x0000_ffff), (0, 2, 0x3333_3333), (0, 8, 0x00ff_00ff), (1, 1, 0x5555_5555)];

#[inline(always)]
fn exchange(mut halves: Halves, &(half, distance, mask): &(usize, u32, u32)) -> Halves {
    let difference = (halves[1 - half] >> distance ^ halves[half]) & mask;
    halves[half] ^= difference;
    halves[1 - half] ^= difference << distance;
    halves
}

#[inline(always)]
fn initial_permutation(block: Halves) -> Halves {
    EXCHANGES.iter().fold(block, exchange).map(|half| half.rotate_left(1))
}

#[inline(always)]
pub(super) fn final_permutation(block: Halves) -> Halves {
    EXCHANGES.iter().rfold(block.map(|half| half.rotate_right(1)), exchange)
}
