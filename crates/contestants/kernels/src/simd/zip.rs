//! Alternates the words of two vectors, and parts them again. Repeated, this slices blocks of any even number of words.
#![deny(unsafe_code)]

use super::{Avx2, Avx512, PART_BYTES, Simd, Vector, Ymm, Zmm};

/// Words are `width` bytes long, and stay within their span of a vector.
pub(crate) trait Zipping: Sized {
    const SPAN_BYTES: usize;

    /// Becomes vector `index` of `bytes`, which is cut into one equal stretch for each span.
    fn load_spans(&mut self, bytes: &[u8], index: usize);

    fn store_spans(self, bytes: &mut [u8], index: usize);

    /// Gives the words of the lower halves in turn, then those of the upper halves.
    fn zip(self, other: Self, width: usize) -> (Self, Self);

    /// Undoes `zip`: gives the even words, then the odd ones.
    fn unzip(self, other: Self, width: usize) -> (Self, Self);
}

/// For each byte of the even words followed by the odd ones, `half` bytes of each, its place when they are zipped.
#[inline(always)]
const fn zipped_place(byte: usize, half: usize, width: usize) -> usize {
    (byte % half / width * 2 + byte / half) * width + byte % width
}

impl Zipping for Ymm {
    const SPAN_BYTES: usize = PART_BYTES;

    #[inline(always)]
    fn load_spans(&mut self, bytes: &[u8], index: usize) {
        let (low, high) = bytes.split_at(bytes.len() / 2);
        *self = self.simd().load_parts(&low[index * PART_BYTES..], &high[index * PART_BYTES..]);
    }

    #[inline(always)]
    fn store_spans(self, bytes: &mut [u8], index: usize) {
        let mut parts = [0; Avx2::BYTES];
        self.store(&mut parts);
        let (low, high) = bytes.split_at_mut(bytes.len() / 2);
        low[index * PART_BYTES..][..PART_BYTES].copy_from_slice(&parts[..PART_BYTES]);
        high[index * PART_BYTES..][..PART_BYTES].copy_from_slice(&parts[PART_BYTES..]);
    }

    #[inline(always)]
    fn zip(self, other: Self, width: usize) -> (Self, Self) {
        self.interleave(other, width)
    }

    #[inline(always)]
    fn unzip(self, other: Self, width: usize) -> (Self, Self) {
        let evens_first = self.simd().table(&std::array::from_fn(|byte| zipped_place(byte, 8, width) as u8));
        self.shuffle(evens_first).interleave(other.shuffle(evens_first), 8)
    }
}

/// By the logarithm of the width, the look-ups in two vectors that zip them and those that unzip them.
const PLACES: [[[u8; 2 * Avx512::BYTES]; 2]; 4] = {
    let (mut places, mut entry) = ([[[0; _]; 2]; 4], 0);
    while entry < 4 * 2 * Avx512::BYTES {
        let (logarithm, byte) = (entry % 4, entry / 4);
        let zipped = zipped_place(byte, Avx512::BYTES, 1 << logarithm);
        (places[logarithm][0][zipped], places[logarithm][1][byte]) = (byte as u8, zipped as u8);
        entry += 1;
    }
    places
};

#[inline(always)]
fn rearrange(pair: [Zmm; 2], places: &[u8; 2 * Avx512::BYTES]) -> (Zmm, Zmm) {
    let avx512 = pair[0].simd();
    (avx512.load(places).look_up128(pair), avx512.load(&places[Avx512::BYTES..]).look_up128(pair))
}

impl Zipping for Zmm {
    const SPAN_BYTES: usize = Avx512::BYTES;

    #[inline(always)]
    fn load_spans(&mut self, bytes: &[u8], index: usize) {
        *self = self.simd().load(&bytes[index * Avx512::BYTES..]);
    }

    #[inline(always)]
    fn store_spans(self, bytes: &mut [u8], index: usize) {
        self.store(&mut bytes[index * Avx512::BYTES..]);
    }

    #[inline(always)]
    fn zip(self, other: Self, width: usize) -> (Self, Self) {
        rearrange([self, other], &PLACES[width.ilog2() as usize][0])
    }

    #[inline(always)]
    fn unzip(self, other: Self, width: usize) -> (Self, Self) {
        rearrange([self, other], &PLACES[width.ilog2() as usize][1])
    }
}
