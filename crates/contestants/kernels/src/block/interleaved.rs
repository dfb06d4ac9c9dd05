//! Scalar code that works on several 64-bit blocks at once, to hide the latency of its table look-ups.

use std::ops::BitXor;

use ciphergauge_catalog::{Buffers, Direction, Mode, Outcome};

use super::ScalarKernel;
use super::serial::Form;
use crate::bytes::{map_chunks, split_whole};
use crate::codegen::{each, keep_order};

/// A block as two big-endian words.
pub(crate) type Halves = [u32; 2];

pub(crate) trait Interleaved: Send + 'static {
    /// Half of a block, as the rounds hold it.
    type Half: Copy + Default + BitXor<Output = Self::Half>;

    fn set_key(&mut self, key: &[u8]) -> Outcome;

    /// Only moves and copies bits, as does `leave`, which undoes it.
    fn enter(&self, block: Halves) -> [Self::Half; 2];

    fn leave(&self, block: [Self::Half; 2]) -> Halves;

    fn crypt<const BLOCKS: usize, const DECRYPT: bool>(
        &self,
        blocks: [[Self::Half; 2]; BLOCKS],
    ) -> [[Self::Half; 2]; BLOCKS];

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

    #[inline(never)]
    fn chain(&self, mode: Mode, register: &mut [u8; 8], blocks: Buffers<'_>) {
        let form = Form {
            enter: |block| self.enter(halves(&block)),
            leave: |block| join(self.leave(block)),
            xor: |a: [K::Half; 2], b: [K::Half; 2]| [a[0] ^ b[0], a[1] ^ b[1]],
        };
        form.chain(
            mode,
            register,
            blocks,
            #[inline(always)]
            |block| self.crypt::<1, false>([block])[0],
        );
    }
}

#[inline(never)]
fn one<K: Interleaved, const DECRYPT: bool>(kernel: &K, block: [u8; 8]) -> [u8; 8] {
    join(kernel.leave(kernel.crypt::<1, DECRYPT>([kernel.enter(halves(&block))])[0]))
}

#[inline(never)]
pub(crate) fn interleave<K: Interleaved, const WAYS: usize, const DECRYPT: bool>(kernel: &K, blocks: Buffers<'_>) {
    let (mut groups, rest) = split_whole(blocks, 8 * WAYS);
    for index in 0..groups.len() / 8 / WAYS {
        let inputs: [[u8; 8]; WAYS] = groups.get_in().as_chunks().0.as_chunks().0[index];
        let results = kernel.crypt::<WAYS, DECRYPT>(each(
            inputs,
            #[inline(always)]
            |block| kernel.enter(halves(&block)),
        ));
        let outputs: &mut [[u8; 8]; WAYS] = &mut groups.get_out().as_chunks_mut().0.as_chunks_mut().0[index];
        for (output, &result) in outputs.iter_mut().zip(&results) {
            for (bytes, half) in output.as_chunks_mut().0.iter_mut().zip(kernel.leave(result)) {
                *bytes = half.to_be_bytes();
                keep_order();
            }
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
pub(crate) fn round_pair<const BLOCKS: usize, Half: Copy>(
    blocks: &mut [[Half; 2]; BLOCKS],
    keys: [Half; 2],
    round: impl Fn(Half, Half, Half) -> Half,
) {
    for [first, second] in &mut *blocks {
        *first = round(*first, *second, keys[0]);
    }
    for [first, second] in blocks {
        *second = round(*second, *first, keys[1]);
    }
}
