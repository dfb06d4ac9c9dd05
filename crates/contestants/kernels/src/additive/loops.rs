//! The two loops that the null and every additive cipher share, so that their times differ by the key alone.

use ciphergauge_catalog::{Buffers, WORD_BYTES};

use crate::codegen::keep_order;
use crate::simd::{Simd, Vector};

pub(super) const STRIDE_VECTORS: usize = 4;

pub(super) const fn stride_bytes<S: Simd>() -> usize {
    STRIDE_VECTORS * S::BYTES
}

/// XORs each word with `key` of its index, one 64-bit word at a time.
#[inline(always)]
pub(super) fn xor_words(mut words: Buffers<'_>, mut key: impl FnMut(usize) -> u64) {
    for index in 0..words.len() / WORD_BYTES {
        let word = u64::from_le_bytes(words.get_in().as_chunks().0[index]) ^ key(index);
        words.get_out().as_chunks_mut().0[index] = word.to_le_bytes();
        keep_order();
    }
}

/// XORs each stride with the next vectors from `key`, an `#[inline(always)]` closure.
#[inline(always)]
pub(super) fn xor_strides<S: Simd>(
    simd: S,
    mut strides: Buffers<'_>,
    mut key: impl FnMut() -> [S::Vector; STRIDE_VECTORS],
) {
    while strides.len() >= stride_bytes::<S>() {
        let (mut stride, rest) = strides.split_at(stride_bytes::<S>());
        let mut vectors = key();
        for (index, vector) in vectors.iter_mut().enumerate() {
            *vector = *vector ^ simd.load(&stride.get_in()[index * S::BYTES..]);
        }
        for (index, vector) in vectors.iter().enumerate() {
            vector.store(&mut stride.get_out()[index * S::BYTES..]);
            // Stores that leave address order, and so alternate between cache lines, are much slower.
            keep_order();
        }
        strides = rest;
    }
}
