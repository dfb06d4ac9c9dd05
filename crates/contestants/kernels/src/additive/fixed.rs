//! The key streams that never change: none at all, and one word.

use ciphergauge_catalog::{Buffers, Outcome};

use super::loops::{STRIDE_VECTORS, xor_strides, xor_words};
use super::random_lanes::Generator;
use super::stream::KeyStream;
use crate::bytes::exactly;
use crate::simd::Simd;

/// The null transformation. Its key word is a constant zero, so the XOR compiles away and the loops copy.
#[derive(Default)]
pub(super) struct NoKey;

#[derive(Default)]
pub(super) struct WordKey(u64);

pub(super) trait FixedKey: Default + Send + 'static {
    fn parse(key: &[u8]) -> Outcome<Self>;

    fn word(&self) -> u64;
}

impl FixedKey for NoKey {
    fn parse(key: &[u8]) -> Outcome<Self> {
        exactly::<0>("key", key).map(|_| Self)
    }

    #[inline(always)]
    fn word(&self) -> u64 {
        0
    }
}

impl FixedKey for WordKey {
    fn parse(key: &[u8]) -> Outcome<Self> {
        Ok(Self(u64::from_le_bytes(*exactly("key", key)?)))
    }

    #[inline(always)]
    fn word(&self) -> u64 {
        self.0
    }
}

impl<K: FixedKey> KeyStream for K {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        *self = Self::parse(key)?;
        Ok(())
    }

    fn seek(&mut self, _word: u64) {}

    #[inline]
    fn xor_words(&mut self, words: Buffers<'_>) {
        let key = self.word();
        xor_words(words, |_| key);
    }

    #[inline(always)]
    fn xor_strides<S: Simd<Vector: Generator>>(&mut self, simd: S, strides: Buffers<'_>) {
        let key = [simd.splat64(self.word()); STRIDE_VECTORS];
        xor_strides(simd, strides, || key);
    }
}
