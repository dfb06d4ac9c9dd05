//! DES in scalar code, by tables that join each S-box to the permutation.

use ciphergauge_catalog::{Buffers, Outcome};

use super::schedule::{self, RoundKeys, round_keys};
use super::standard;
use crate::block::interleaved::{Halves, Interleaved, halves, interleave, round_pair};
use crate::bytes::exactly;
use crate::codegen::each;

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
    pub(super) whitening: [[u8; 8]; 2],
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
                (self.passes[0], self.whitening) = (round_keys(key), [input, output]);
            }
            Construction::Desx => {
                let [key, input, output] = key_parts::<24, _>(key)?;
                (self.passes[0], self.whitening) = (round_keys(key), [input, output]);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn crypt<const BLOCKS: usize, const DECRYPT: bool>(&self, blocks: [Halves; BLOCKS]) -> [Halves; BLOCKS] {
        let (before, after) =
            (halves(&self.whitening[usize::from(DECRYPT)]), halves(&self.whitening[usize::from(!DECRYPT)]));
        let mut blocks = each(
            blocks,
            #[inline(always)]
            |[left, right]| initial_permutation([left ^ before[0], right ^ before[1]]),
        );
        for pass in 0..self.passes.len() {
            let keys = &self.passes[if DECRYPT { self.passes.len() - 1 - pass } else { pass }];
            let key = |round: usize| keys[if DECRYPT { 15 - round } else { round }];
            for pair in 0..8 {
                round_pair(&mut blocks, [key(2 * pair), key(2 * pair + 1)], round);
            }
            for [left, right] in &mut blocks {
                std::mem::swap(left, right);
            }
        }
        each(
            blocks,
            #[inline(always)]
            |block| {
                let [left, right] = final_permutation(block);
                [left ^ after[0], right ^ after[1]]
            },
        )
    }

    fn crypt_all<const DECRYPT: bool>(&self, blocks: Buffers<'_>) {
        interleave::<_, 4, DECRYPT>(self, blocks);
    }
}

/// Halves are held rotated left by one bit. The inputs of boxes 8, 6, 4 and 2 are then the low six bits of each byte,
/// and those of boxes 7, 5, 3 and 1 lie four bits higher.
#[inline(always)]
fn round(mut target: u32, source: u32, key: [u32; 2]) -> u32 {
    for (group, inputs) in [source ^ key[0], source.rotate_right(4) ^ key[1]].into_iter().enumerate() {
        let look_up =
            |byte: usize| SUBSTITUTE_AND_PERMUTE[7 - group - 2 * byte][(inputs >> (8 * byte) & 0xff) as usize];
        // The boxes set different bits. Mixing the operators keeps the compiler from making one long chain of them.
        target ^= (look_up(0) | look_up(1)).wrapping_add(look_up(2) | look_up(3));
    }
    target
}

/// Each S-box followed by P. The top two bits of the index are ignored, which saves masking them.
static SUBSTITUTE_AND_PERMUTE: [[u32; 256]; 8] = {
    let mut tables = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (index, input) = (entry / 256, entry % 256);
        let substituted = standard::s_box(index, input) << (28 - 4 * index);
        tables[index][input] = (schedule::select(substituted, 32, &standard::P) as u32).rotate_left(1);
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
fn final_permutation(block: Halves) -> Halves {
    EXCHANGES.iter().rfold(block.map(|half| half.rotate_right(1)), exchange)
}
