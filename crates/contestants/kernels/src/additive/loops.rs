//! The two loops that the null and every additive cipher share, so that their times differ by the key alone.

use ciphergauge_catalog::{Buffers, WORD_BYTES};

use crate::codegen::keep_order;
use crate::simd::{Avx2, VECTOR_BYTES, Vector};

pub(super) const STRIDE_VECTORS: usize = 4;
pub(super) const STRIDE_BYTES: usize = STRIDE_VECTORS * VECTOR_BYTES;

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
pub(super) fn xor_strides(avx2: Avx2, mut strides: Buffers<'_>, mut key: impl FnMut() -> [Vector; STRIDE_VECTORS]) {
    for index in 0..strides.len() / STRIDE_BYTES {
        let mut vectors = key();
        let input = &strides.get_in().as_chunks::<STRIDE_BYTES>().0[index];
        for (vector, bytes) in vectors.iter_mut().zip(input.as_chunks().0) {
            *vector = *vector ^ avx2.load(bytes);
        }
        let output = &mut strides.get_out().as_chunks_mut::<STRIDE_BYTES>().0[index];
        for (vector, bytes) in vectors.iter().zip(output.as_chunks_mut().0) {
            vector.store(bytes);
            // Stores that leave address order, and so alternate between cache lines, are much slower.
            keep_order();
        }
    }
}
