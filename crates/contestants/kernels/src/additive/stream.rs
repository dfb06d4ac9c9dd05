//! What a key stream must offer, and the cipher that any of them makes.

use ciphergauge_catalog::{Buffers, Cipher, Outcome, WORD_BYTES};

use super::loops::stride_bytes;
use super::random_lanes::Generator;
use crate::bytes::{exactly, map_chunks, split_whole};
use crate::simd::{Avx2, Avx512, Proofs, Simd};

/// A shorter piece costs less in AVX2.
const FEWEST_WIDE_BYTES: usize = 4096;

/// A sequence of key words, and a position in it.
pub(super) trait KeyStream: Default + Send + 'static {
    fn set_key(&mut self, key: &[u8]) -> Outcome;

    fn seek(&mut self, word: u64);

    /// Takes whole words.
    fn xor_words(&mut self, words: Buffers<'_>);

    /// Takes whole strides. Must be `#[inline(always)]`.
    fn xor_strides<S: Simd<Vector: Generator>>(&mut self, simd: S, strides: Buffers<'_>);
}

/// Lets a key stream stop and resume at any byte.
pub(super) struct Stream<K> {
    key: K,
    proofs: Proofs,
    /// The key word that the last piece ended in, of which the last `unused` bytes are still to come.
    pad: [u8; WORD_BYTES],
    unused: usize,
}

impl<K: KeyStream> Stream<K> {
    pub(super) fn boxed(proofs: Proofs) -> Box<dyn Cipher> {
        Box::new(Self { key: K::default(), proofs, pad: [0; WORD_BYTES], unused: 0 })
    }

    #[inline(never)]
    fn process_any(&mut self, piece: Buffers<'_>) {
        let head_bytes = self.unused.min(piece.len());
        let (head, mut rest) = piece.split_at(head_bytes);
        self.use_pad(head);
        if rest.len() >= FEWEST_WIDE_BYTES
            && let Some(avx512) = self.proofs.avx512
        {
            let (strides, after) = split_whole(rest, stride_bytes::<Avx2>());
            avx512.run(
                #[inline(always)]
                || {
                    let (wide, narrow) = split_whole(strides, stride_bytes::<Avx512>());
                    self.key.xor_strides(avx512, wide);
                    if !narrow.is_empty() {
                        self.key.xor_strides(avx512.avx2(), narrow);
                    }
                },
            );
            rest = after;
        } else if rest.len() >= stride_bytes::<Avx2>()
            && let Some(avx2) = self.proofs.avx2
        {
            let (strides, after) = split_whole(rest, stride_bytes::<Avx2>());
            avx2.run(
                #[inline(always)]
                || self.key.xor_strides(avx2, strides),
            );
            rest = after;
        }
        let (words, tail) = split_whole(rest, WORD_BYTES);
        self.key.xor_words(words);
        if !tail.is_empty() {
            self.refill_pad();
            self.use_pad(tail);
        }
    }

    fn refill_pad(&mut self) {
        self.pad = [0; WORD_BYTES];
        self.key.xor_words(self.pad.as_mut_slice().into());
        self.unused = WORD_BYTES;
    }

    /// Takes at most `self.unused` bytes.
    #[inline]
    fn use_pad(&mut self, bytes: Buffers<'_>) {
        map_chunks(bytes, |[byte]| {
            self.unused -= 1;
            [byte ^ self.pad[WORD_BYTES - 1 - self.unused]]
        });
    }
}

impl<K: KeyStream> Cipher for Stream<K> {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.key.set_key(key)
    }

    #[inline]
    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.seek(iv, 0)
    }

    #[inline]
    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        // A few whole words cost less than the set-up of the general case.
        if self.unused == 0 && piece.len() < stride_bytes::<Avx2>() && piece.len().is_multiple_of(WORD_BYTES) {
            self.key.xor_words(piece);
        } else {
            self.process_any(piece);
        }
        Ok(())
    }

    #[inline(always)]
    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        exactly::<0>("IV", iv)?;
        self.key.seek(offset / WORD_BYTES as u64);
        self.unused = 0;
        let within_word = (offset % WORD_BYTES as u64) as usize;
        if within_word > 0 {
            self.refill_pad();
            self.unused -= within_word;
        }
        Ok(())
    }
}
