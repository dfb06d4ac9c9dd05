//! The key streams that repeat: one key of 125 words, and the XOR of two keys of 125 and 123.

use std::hint::select_unpredictable;

use ciphergauge_catalog::{Buffers, Outcome, WORD_BYTES};

use super::loops::{STRIDE_VECTORS, stride_bytes, xor_strides, xor_words};
use super::random_lanes::Generator;
use super::stream::KeyStream;
use crate::bytes::{LINE_BYTES, exactly};
use crate::simd::{Avx512, Simd, Vector};

const LONG_WORDS: usize = 125;
const SECOND_WORDS: usize = 123;
const WIDEST_STRIDE_WORDS: usize = stride_bytes::<Avx512>() / WORD_BYTES;

/// A key of `PERIOD` words that is read round and round.
#[repr(C, align(64))]
struct Ring<const PERIOD: usize> {
    /// The key and then its beginning again, so that a stride can start at any word; and a line to spare.
    words: [[u8; WORD_BYTES]; LONG_WORDS + WIDEST_STRIDE_WORDS + LINE_BYTES / WORD_BYTES],
    position: usize,
}

impl<const PERIOD: usize> Default for Ring<PERIOD> {
    fn default() -> Self {
        Self { words: [[0; WORD_BYTES]; _], position: 0 }
    }
}

impl<const PERIOD: usize> Ring<PERIOD> {
    fn fill(&mut self, key: &[u8]) {
        self.words[..PERIOD].as_flattened_mut().copy_from_slice(key);
        self.words.copy_within(..WIDEST_STRIDE_WORDS, PERIOD);
    }

    fn seek(&mut self, word: u64) {
        self.position = (word % PERIOD as u64) as usize;
    }

    fn words_before_wrap(&self) -> usize {
        PERIOD - self.position
    }

    /// Takes at most `words_before_wrap` words.
    #[inline(always)]
    fn take(&mut self, count: usize) -> &[[u8; WORD_BYTES]] {
        let words = &self.words[self.position..][..count];
        self.position = Self::after(self.position, count);
        words
    }

    #[inline(always)]
    fn after(position: usize, count: usize) -> usize {
        // The wraps fall in a pattern too long for a branch predictor.
        let next = position + count;
        select_unpredictable(next >= PERIOD, next.wrapping_sub(PERIOD), next)
    }

    /// XORs the stride at `position` into `vectors`, and moves on. The caller keeps the position in a register.
    #[inline(always)]
    fn xor_stride<V: Vector>(&self, position: &mut usize, mut vectors: [V; STRIDE_VECTORS]) -> [V; STRIDE_VECTORS] {
        let stride: [V; STRIDE_VECTORS] = vectors[0].simd().load_from_word(self.words.as_flattened(), *position);
        for (vector, key) in vectors.iter_mut().zip(stride) {
            *vector = *vector ^ key;
        }
        *position = Self::after(*position, size_of_val(&vectors) / WORD_BYTES);
        vectors
    }
}

#[derive(Default)]
pub(super) struct LongKey(Ring<LONG_WORDS>);

impl KeyStream for LongKey {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.0.fill(exactly::<{ LONG_WORDS * WORD_BYTES }>("key", key)?);
        Ok(())
    }

    fn seek(&mut self, word: u64) {
        self.0.seek(word);
    }

    #[inline]
    fn xor_words(&mut self, mut words: Buffers<'_>) {
        while !words.is_empty() {
            let count = (words.len() / WORD_BYTES).min(self.0.words_before_wrap());
            let (run, rest) = words.split_at(count * WORD_BYTES);
            let key = self.0.take(run.len() / WORD_BYTES);
            xor_words(run, |index| u64::from_le_bytes(key[index]));
            words = rest;
        }
    }

    #[inline(always)]
    fn xor_strides<S: Simd<Vector: Generator>>(&mut self, simd: S, strides: Buffers<'_>) {
        let mut position = self.0.position;
        xor_strides(
            simd,
            strides,
            #[inline(always)]
            || self.0.xor_stride(&mut position, [simd.zero(); _]),
        );
        self.0.position = position;
    }
}

#[derive(Default)]
pub(super) struct DoubleKey(Ring<LONG_WORDS>, Ring<SECOND_WORDS>);

impl KeyStream for DoubleKey {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        let key = exactly::<{ (LONG_WORDS + SECOND_WORDS) * WORD_BYTES }>("key", key)?;
        let (first, second) = key.split_at(LONG_WORDS * WORD_BYTES);
        self.0.fill(first);
        self.1.fill(second);
        Ok(())
    }

    fn seek(&mut self, word: u64) {
        self.0.seek(word);
        self.1.seek(word);
    }

    #[inline]
    fn xor_words(&mut self, mut words: Buffers<'_>) {
        while !words.is_empty() {
            let count = (words.len() / WORD_BYTES).min(self.0.words_before_wrap()).min(self.1.words_before_wrap());
            let (run, rest) = words.split_at(count * WORD_BYTES);
            let (first, second) = (self.0.take(run.len() / WORD_BYTES), self.1.take(run.len() / WORD_BYTES));
            xor_words(run, |index| u64::from_le_bytes(first[index]) ^ u64::from_le_bytes(second[index]));
            words = rest;
        }
    }

    #[inline(always)]
    fn xor_strides<S: Simd<Vector: Generator>>(&mut self, simd: S, strides: Buffers<'_>) {
        let (mut first, mut second) = (self.0.position, self.1.position);
        xor_strides(
            simd,
            strides,
            #[inline(always)]
            || self.1.xor_stride(&mut second, self.0.xor_stride(&mut first, [simd.zero(); _])),
        );
        (self.0.position, self.1.position) = (first, second);
    }
}
