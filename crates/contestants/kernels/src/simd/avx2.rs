//! AVX2 and nothing newer: vectors of 32 bytes.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::{PART_BYTES, Simd, Vector};

/// Proof that the CPU has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(pub(super) ());

#[derive(Clone, Copy)]
pub(crate) struct Ymm(#[cfg(target_arch = "x86_64")] __m256i, #[cfg(not(target_arch = "x86_64"))] [u8; 32]);

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return Some(Self(()));
        }
        None
    }

    /// Takes the first bytes of each.
    #[inline(always)]
    pub(super) fn load_parts(self, low: &[u8], high: &[u8]) -> Ymm {
        intrinsic!(Ymm(_mm256_loadu2_m128i(high[..PART_BYTES].as_ptr().cast(), low[..PART_BYTES].as_ptr().cast())))
    }
}

impl Simd for Avx2 {
    type Vector = Ymm;

    with_features!(run: Ymm, "avx2");

    splats! { Ymm:
        splat8(u8) = _mm256_set1_epi8;
        splat32(u32) = _mm256_set1_epi32;
        splat64(u64) = _mm256_set1_epi64x;
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Ymm {
        intrinsic!(Ymm(_mm256_loadu_si256(bytes[..Self::BYTES].as_ptr().cast())))
    }

    #[inline(always)]
    fn load_from_word<const N: usize>(self, lines: &[u8], word: usize) -> [Ymm; N] {
        let (mut vectors, bytes) = ([self.zero(); N], &lines[8 * word..8 * word + N * Self::BYTES]);
        for (index, vector) in vectors.iter_mut().enumerate() {
            *vector = self.load(&bytes[index * Self::BYTES..]);
        }
        vectors
    }

    #[inline(always)]
    fn table(self, bytes: &[u8; PART_BYTES]) -> Ymm {
        self.load_parts(bytes, bytes)
    }
}

impl Vector for Ymm {
    type Simd = Avx2;

    #[inline(always)]
    fn simd(self) -> Avx2 {
        Avx2(())
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        intrinsic!(_mm256_storeu_si256(bytes[..Avx2::BYTES].as_mut_ptr().cast(), self.0))
    }

    binary! {
        fn add8 = _mm256_add_epi8;
        fn add16 = _mm256_add_epi16;
        fn add32 = _mm256_add_epi32;
        fn add64 = _mm256_add_epi64;
        fn sub8 = _mm256_sub_epi8;
        fn shuffle = _mm256_shuffle_epi8;
    }

    #[inline(always)]
    fn interleave(self, other: Self, width: usize) -> (Self, Self) {
        intrinsic!({
            let (a, b) = (self.0, other.0);
            let (low, high) = match width {
                1 => (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)),
                2 => (_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)),
                4 => (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)),
                _ => (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)),
            };
            (Self(low), Self(high))
        })
    }

    #[inline(always)]
    fn rotate_left_once(self, width: usize) -> Self {
        match width {
            1 => self.add8(self).sub8(self.negative8().opaque()),
            2 => self.left16::<1>() | self.right16::<15>(),
            4 => self.left32::<1>() | self.right32::<31>(),
            _ => self.left64::<1>() | self.right64::<63>(),
        }
    }

    #[inline(always)]
    fn rotate_right_once(self, width: usize) -> Self {
        let one = self.simd().splat8(1);
        match width {
            // AVX2 cannot shift bytes, but (x + 255 + 1) / 2 rotates an odd byte and (x + 0 + 1) / 2 an even one.
            1 => self.average8((self & one).opaque().equal8(one)),
            2 => self.right16::<1>() | self.left16::<15>(),
            4 => self.right32::<1>() | self.left32::<31>(),
            _ => self.right64::<1>() | self.left64::<63>(),
        }
    }
}

/// A comparison fills a lane with ones if it is true.
impl Ymm {
    with_features!(opaque: __m256i, ymm_reg, "avx2");

    /// Ones in each byte whose top bit is set.
    #[inline(always)]
    pub(crate) fn negative8(self) -> Self {
        self.simd().zero().greater8(self)
    }

    binary! {
        /// Unsigned, rounded up, without overflow.
        fn average8 = _mm256_avg_epu8;
        pub(crate) fn multiply16 = _mm256_mullo_epi16;
        /// The upper half of the unsigned product.
        pub(crate) fn multiply_high16 = _mm256_mulhi_epu16;
        pub(crate) fn multiply32 = _mm256_mullo_epi32;
        pub(crate) fn equal8 = _mm256_cmpeq_epi8;
        /// Signed.
        pub(crate) fn greater8 = _mm256_cmpgt_epi8;
    }

    shifts! {
        left16 = _mm256_slli_epi16;
        left32 = _mm256_slli_epi32;
        left64 = _mm256_slli_epi64;
        right16 = _mm256_srli_epi16;
        right32 = _mm256_srli_epi32;
        right64 = _mm256_srli_epi64;
    }
}

operators! { Ymm:
    BitAnd bitand = _mm256_and_si256;
    BitOr bitor = _mm256_or_si256;
    BitXor bitxor = _mm256_xor_si256;
}
