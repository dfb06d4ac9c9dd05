//! Scalar code that works on several 64-bit blocks at once, to hide the latency of its table look-ups.

use ciphergauge_catalog::{Buffers, Direction, Outcome};

use super::ScalarKernel;
use crate::bytes::{map_chunks, split_whole};
use crate::codegen::keep_order;

/// A block as two big-endian words.
pub(crate) type Halves = [u32; 2];

pub(crate) trait Interleaved: Send + 'static {
    fn set_key(&mut self, key: &[u8]) -> Outcome;

    fn crypt<const BLOCKS: usize, const DECRYPT: bool>(&self, blocks: [Halves; BLOCKS]) -> [Halves; BLOCKS];

    /// Calls [`interleave`] with as many ways as this cipher has registers for on x86-64.
    fn crypt_all<const DECRYPT: bool>(&self, blocks: Buffers<'_>);
}

impl<K: Interleaved> ScalarKernel<8> for K {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        Interleaved::set_key(self, key)
    }

    fn encrypt(&self, block: [u8; 8]) -> [u8; 8] {
        one::<K, false>(self, block)
    }

    fn decrypt(&self, block: [u8; 8]) -> [u8; 8] {
        one::<K, true>(self, block)
    }

    fn process(&self, direction: Direction, blocks: Buffers<'_>) {
        match direction {
            Direction::Encrypt => self.crypt_all::<false>(blocks),
            Direction::Decrypt => self.crypt_all::<true>(blocks),
        }
    }
}

#[inline(never)]
fn one<K: Interleaved, const DECRYPT: bool>(kernel: &K, block: [u8; 8]) -> [u8; 8] {
    join(kernel.crypt::<1, DECRYPT>([halves(&block)])[0])
}

#[inline(never)]
pub(crate) fn interleave<K: Interleaved, const WAYS: usize, const DECRYPT: bool>(kernel: &K, blocks: Buffers<'_>) {
    let (mut groups, rest) = split_whole(blocks, 8 * WAYS);
    for index in 0..groups.len() / 8 / WAYS {
        let inputs: &[[u8; 8]; WAYS] = &groups.get_in().as_chunks().0.as_chunks().0[index];
        let mut blocks = [[0; 2]; WAYS];
        for (half, bytes) in blocks.as_flattened_mut().iter_mut().zip(inputs.as_flattened().as_chunks().0) {
            *half = u32::from_be_bytes(*bytes);
        }
        let results = kernel.crypt::<WAYS, DECRYPT>(blocks);
        let outputs: &mut [[u8; 8]; WAYS] = &mut groups.get_out().as_chunks_mut().0.as_chunks_mut().0[index];
        for (output, result) in outputs.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(results.as_flattened()) {
            *output = result.to_be_bytes();
            keep_order();
        }
    }
    map_chunks(rest, |block| one::<K, DECRYPT>(kernel, block));
}

#[inline(always)]
pub(crate) fn halves(block: &[u8; 8]) -> Halves {
    let words = block.as_chunks().0;
    [u32::from_be_bytes(words[0]), u32::from_be_bytes(words[1])]
}

#[inline(always)]
pub(crate) fn join([first, second]: Halves) -> [u8; 8] {
    (u64::from(first) << 32 | u64::from(second)).to_be_bytes()
}

/// Two Feistel rounds on every block: the first half changes under the first key, then the second under the second.
#[inline(always)]
pub(crate) fn round_pair<const BLOCKS: usize, Key: Copy>(
    blocks: &mut [Halves; BLOCKS],
    keys: [Key; 2],
    round: impl Fn(u32, u32, Key) -> u32,
) {
    for [first, second] in &mut *blocks {
        *first = round(*first, *second, keys[0]);
    }
    for [first, second] in blocks {
        *second = round(*second, *first, keys[1]);
    }
}
