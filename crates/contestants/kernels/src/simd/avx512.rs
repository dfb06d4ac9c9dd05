//! AVX-512 as Ice Lake and Zen 4 have it: vectors of 64 bytes, masks, and look-ups across a whole vector.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::{Avx2, PART_BYTES, Simd, Vector};

/// Proof that the CPU has AVX2, GFNI, and AVX-512 F, BW, VL, VBMI and IFMA.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

#[derive(Clone, Copy)]
pub(crate) struct Zmm(#[cfg(target_arch = "x86_64")] __m512i, #[cfg(not(target_arch = "x86_64"))] [u8; 64]);

/// A bit for each byte of a vector.
pub(crate) type Mask = u64;

impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("gfni")
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512ifma")
        {
            return Some(Self(()));
        }
        None
    }

    #[inline(always)]
    pub(crate) fn avx2(self) -> Avx2 {
        Avx2(())
    }

    /// Each 64-bit lane holds its own number.
    #[inline(always)]
    fn count64(self) -> Zmm {
        intrinsic!(Zmm(_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7)))
    }
}

impl Simd for Avx512 {
    type Vector = Zmm;

    with_features!(run: Zmm, "avx2,gfni,avx512f,avx512bw,avx512vl,avx512vbmi,avx512ifma");

    splats! { Zmm:
        splat8(u8) = _mm512_set1_epi8;
        splat32(u32) = _mm512_set1_epi32;
        splat64(u64) = _mm512_set1_epi64;
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Zmm {
        intrinsic!(Zmm(_mm512_loadu_si512(bytes[..Self::BYTES].as_ptr().cast())))
    }

    /// Every unaligned vector would straddle two lines, so this loads whole lines and picks the words from them.
    #[inline(always)]
    fn load_from_word<const N: usize>(self, lines: &[u8], word: usize) -> [Zmm; N] {
        let (mut vectors, bytes) = ([self.zero(); N], &lines[word / 8 * Self::BYTES..][..(N + 1) * Self::BYTES]);
        let places = self.count64().add64(self.splat64(word as u64 % 8));
        for (index, vector) in vectors.iter_mut().enumerate() {
            let (low, high) =
                (self.load(&bytes[index * Self::BYTES..]), self.load(&bytes[(index + 1) * Self::BYTES..]));
            *vector = places.look_up_lanes64([low, high]);
        }
        vectors
    }

    #[inline(always)]
    fn table(self, bytes: &[u8; PART_BYTES]) -> Zmm {
        intrinsic!(Zmm(_mm512_broadcast_i32x4(_mm_loadu_si128(bytes.as_ptr().cast()))))
    }
}

impl Vector for Zmm {
    type Simd = Avx512;

    #[inline(always)]
    fn simd(self) -> Avx512 {
        Avx512(())
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        intrinsic!(_mm512_storeu_si512(bytes[..Avx512::BYTES].as_mut_ptr().cast(), self.0))
    }

    binary! {
        fn add8 = _mm512_add_epi8;
        fn add16 = _mm512_add_epi16;
        fn add32 = _mm512_add_epi32;
        fn add64 = _mm512_add_epi64;
        fn sub8 = _mm512_sub_epi8;
        fn shuffle = _mm512_shuffle_epi8;
    }

    #[inline(always)]
    fn interleave(self, other: Self, width: usize) -> (Self, Self) {
        intrinsic!(match width {
            1 => (Self(_mm512_unpacklo_epi8(self.0, other.0)), Self(_mm512_unpackhi_epi8(self.0, other.0))),
            2 => (Self(_mm512_unpacklo_epi16(self.0, other.0)), Self(_mm512_unpackhi_epi16(self.0, other.0))),
            4 => (Self(_mm512_unpacklo_epi32(self.0, other.0)), Self(_mm512_unpackhi_epi32(self.0, other.0))),
            _ => (Self(_mm512_unpacklo_epi64(self.0, other.0)), Self(_mm512_unpackhi_epi64(self.0, other.0))),
        })
    }

    /// The compiler fuses only some of these by itself.
    #[inline(always)]
    fn xor_and(self, a: Self, b: Self) -> Self {
        self.logic::<0x78>(a, b)
    }

    #[inline(always)]
    fn rotate_left_once(self, width: usize) -> Self {
        match width {
            1 => self.transform8([0x80, 0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40]),
            2 => intrinsic!(Self(_mm512_srli_epi16::<15>(self.0)) | self.add16(self)),
            4 => self.rotate32::<1>(),
            _ => self.rotate64::<1>(),
        }
    }

    #[inline(always)]
    fn rotate_right_once(self, width: usize) -> Self {
        match width {
            1 => self.transform8([0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x01]),
            2 => intrinsic!(Self(_mm512_srli_epi16::<1>(self.0)) | Self(_mm512_slli_epi16::<15>(self.0))),
            4 => self.rotate32::<31>(),
            _ => self.rotate64::<63>(),
        }
    }
}

impl Zmm {
    with_features!(opaque: __m512i, zmm_reg, "avx512f");

    /// Any function of three bits: bit 4a + 2b + c of `TABLE` is its value, where a is the bit of `self`.
    #[inline(always)]
    pub(crate) fn logic<const TABLE: i32>(self, b: Self, c: Self) -> Self {
        intrinsic!(Self(_mm512_ternarylogic_epi32::<TABLE>(self.0, b.0, c.0)))
    }

    /// Bit i of each byte becomes the parity of its bits under `masks[i]`.
    #[inline(always)]
    pub(crate) fn transform8(self, masks: [u8; 8]) -> Self {
        self.multiply_bits(self.simd().splat64(u64::from_be_bytes(masks)))
    }

    /// Bit i of each byte becomes the parity of its bits under byte 7 - i of the same 64-bit lane of `matrices`.
    #[inline(always)]
    pub(super) fn multiply_bits(self, matrices: Self) -> Self {
        intrinsic!(Self(_mm512_gf2p8affine_epi64_epi8::<0>(self.0, matrices.0)))
    }

    /// Looks up the low six bits of each byte in `table`.
    #[inline(always)]
    pub(crate) fn look_up64(self, table: Self) -> Self {
        intrinsic!(Self(_mm512_permutexvar_epi8(self.0, table.0)))
    }

    /// Looks up the low seven bits of each byte in `table`.
    #[inline(always)]
    pub(crate) fn look_up128(self, table: [Self; 2]) -> Self {
        intrinsic!(Self(_mm512_permutex2var_epi8(table[0].0, self.0, table[1].0)))
    }

    /// Likewise for the bytes in `mask`. The others stay.
    #[inline(always)]
    pub(crate) fn look_up128_where(self, mask: Mask, table: [Self; 2]) -> Self {
        intrinsic!(Self(_mm512_mask2_permutex2var_epi8(table[0].0, self.0, mask, table[1].0)))
    }

    /// Looks up the low six bits of each 16-bit lane in `table`.
    #[inline(always)]
    pub(crate) fn look_up_words(self, table: [Self; 2]) -> Self {
        intrinsic!(Self(_mm512_permutex2var_epi16(table[0].0, self.0, table[1].0)))
    }

    /// Looks up the low four bits of each 64-bit lane in `table`.
    #[inline(always)]
    fn look_up_lanes64(self, table: [Self; 2]) -> Self {
        intrinsic!(Self(_mm512_permutex2var_epi64(table[0].0, self.0, table[1].0)))
    }

    /// Takes the bytes in `mask` from `source.shuffle(pattern)`.
    #[inline(always)]
    pub(super) fn shuffle_in(self, mask: Mask, source: Self, pattern: Self) -> Self {
        intrinsic!(Self(_mm512_mask_shuffle_epi8(self.0, mask, source.0, pattern.0)))
    }

    /// The bytes whose top bit is set.
    #[inline(always)]
    pub(crate) fn negatives8(self) -> Mask {
        intrinsic!(_mm512_movepi8_mask(self.0))
    }

    /// Takes the bytes in `mask` from `minuend.sub8(subtrahend)`.
    #[inline(always)]
    pub(crate) fn sub8_in(self, mask: Mask, minuend: Self, subtrahend: Self) -> Self {
        intrinsic!(Self(_mm512_mask_sub_epi8(self.0, mask, minuend.0, subtrahend.0)))
    }

    /// Adds to each 64-bit lane the low 52 bits of the product of `a` and `b`.
    #[inline(always)]
    pub(crate) fn add_product52(self, a: Self, b: Self) -> Self {
        intrinsic!(Self(_mm512_madd52lo_epu64(self.0, a.0, b.0)))
    }

    // The rotations are to the left.
    shifts! {
        rotate32 = _mm512_rol_epi32;
        rotate64 = _mm512_rol_epi64;
    }
}

operators! { Zmm:
    BitAnd bitand = _mm512_and_si512;
    BitOr bitor = _mm512_or_si512;
    BitXor bitxor = _mm512_xor_si512;
}
