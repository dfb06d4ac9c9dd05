//! AVX2 behind a safe interface. All of the crate's `unsafe` is here.
//!
//! Only [`Avx2::detect`] makes an [`Avx2`], and only an `Avx2` makes a [`Vector`], so either proves that the CPU has
//! the instructions. On other architectures the kernels compile, but nothing can call them.
//!
//! Code that uses vectors must be inlined into [`Avx2::run`], or each instruction becomes a call. Hence the
//! `#[inline(always)]` on it, and its plain loops where `map` or `from_fn` would read better.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, dead_code))]

pub(crate) mod transpose;

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[cfg(target_arch = "x86_64")]
macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: every use is in a method of `Avx2` or `Vector`, which prove that the CPU has AVX2. Those that
        // touch memory make unaligned accesses, through references to arrays of the size accessed.
        unsafe { $call }
    };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! intrinsic {
    ($call:expr) => {
        unreachable!("only x86-64 has AVX2")
    };
}

pub(crate) const VECTOR_BYTES: usize = 32;

/// Shuffles and interleavings work within each half of a vector.
pub(crate) const HALF_BYTES: usize = 16;

/// Proof that the CPU has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

#[derive(Clone, Copy)]
pub(crate) struct Vector(#[cfg(target_arch = "x86_64")] __m256i);

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return Some(Self(()));
        }
        None
    }

    /// Runs `kernel`, an `#[inline(always)]` closure, compiled for AVX2.
    #[inline(always)]
    pub(crate) fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
            // One aligned local aligns the frame, so that spilled vectors do not straddle cache lines.
            std::hint::black_box(&mut std::mem::MaybeUninit::<Vector>::uninit());
            kernel()
        }
        intrinsic!(with_avx2(kernel))
    }

    #[inline(always)]
    pub(crate) fn zero(self) -> Vector {
        self.splat32(0)
    }

    #[inline(always)]
    pub(crate) fn splat8(self, value: u8) -> Vector {
        intrinsic!(Vector(_mm256_set1_epi8(value as i8)))
    }

    #[inline(always)]
    pub(crate) fn splat32(self, value: u32) -> Vector {
        intrinsic!(Vector(_mm256_set1_epi32(value as i32)))
    }

    #[inline(always)]
    pub(crate) fn splat64(self, value: u64) -> Vector {
        intrinsic!(Vector(_mm256_set1_epi64x(value as i64)))
    }

    #[inline(always)]
    pub(crate) fn load(self, bytes: &[u8; VECTOR_BYTES]) -> Vector {
        intrinsic!(Vector(_mm256_loadu_si256(bytes.as_ptr().cast())))
    }

    #[inline(always)]
    pub(crate) fn load_halves(self, low: &[u8; HALF_BYTES], high: &[u8; HALF_BYTES]) -> Vector {
        intrinsic!(Vector(_mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast())))
    }

    /// Loads a table or a pattern for [`Vector::shuffle`] into both halves.
    #[inline(always)]
    pub(crate) fn table(self, bytes: &[u8; HALF_BYTES]) -> Vector {
        self.load_halves(bytes, bytes)
    }
}

macro_rules! binary {
    ($($(#[$doc:meta])* $visibility:vis fn $name:ident = $instruction:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $visibility fn $name(self, other: Self) -> Self {
            intrinsic!(Self($instruction(self.0, other.0)))
        }
    )*};
}

macro_rules! shifts {
    ($($name:ident = $instruction:ident;)*) => {$(
        #[inline(always)]
        pub(crate) fn $name<const BITS: i32>(self) -> Self {
            intrinsic!(Self($instruction::<BITS>(self.0)))
        }
    )*};
}

/// A number in a name is the width of the lanes in bits. Arithmetic wraps; a comparison fills a lane with ones if true.
impl Vector {
    #[inline(always)]
    pub(crate) fn avx2(self) -> Avx2 {
        Avx2(())
    }

    #[inline(always)]
    pub(crate) fn store(self, bytes: &mut [u8; VECTOR_BYTES]) {
        intrinsic!(_mm256_storeu_si256(bytes.as_mut_ptr().cast(), self.0))
    }

    #[inline(always)]
    pub(crate) fn to_bytes(self) -> [u8; VECTOR_BYTES] {
        let mut bytes = [0; VECTOR_BYTES];
        self.store(&mut bytes);
        bytes
    }

    /// Returns the value but hides it from the optimiser, which would otherwise rewrite the code around it into slower code.
    #[inline(always)]
    pub(crate) fn opaque(self) -> Self {
        #[cfg(target_arch = "x86_64")]
        #[inline]
        #[target_feature(enable = "avx2")]
        fn hide(mut vector: __m256i) -> __m256i {
            // SAFETY: the assembly is only a comment.
            unsafe {
                std::arch::asm!("/* {} */", inout(ymm_reg) vector, options(pure, nomem, nostack, preserves_flags))
            };
            vector
        }
        intrinsic!(Self(hide(self.0)))
    }

    /// Ones in each byte whose top bit is set.
    #[inline(always)]
    pub(crate) fn negative8(self) -> Self {
        self.avx2().zero().greater8(self)
    }

    binary! {
        pub(crate) fn add8 = _mm256_add_epi8;
        pub(crate) fn add16 = _mm256_add_epi16;
        pub(crate) fn add32 = _mm256_add_epi32;
        pub(crate) fn add64 = _mm256_add_epi64;
        pub(crate) fn sub8 = _mm256_sub_epi8;
        /// Unsigned, rounded up, without overflow.
        pub(crate) fn average8 = _mm256_avg_epu8;
        pub(crate) fn multiply16 = _mm256_mullo_epi16;
        /// The upper half of the unsigned product.
        pub(crate) fn multiply_high16 = _mm256_mulhi_epu16;
        pub(crate) fn multiply32 = _mm256_mullo_epi32;
        pub(crate) fn equal8 = _mm256_cmpeq_epi8;
        /// Signed.
        pub(crate) fn greater8 = _mm256_cmpgt_epi8;
        /// Looks up the low four bits of each byte of `other` in `self`; a byte with its top bit set gives zero.
        pub(crate) fn shuffle = _mm256_shuffle_epi8;
    }

    shifts! {
        left16 = _mm256_slli_epi16;
        left32 = _mm256_slli_epi32;
        left64 = _mm256_slli_epi64;
        right16 = _mm256_srli_epi16;
        right32 = _mm256_srli_epi32;
        right64 = _mm256_srli_epi64;
    }

    /// Alternates the `width`-byte words of two vectors: first from the lower part of each half, then from the upper.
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
}

impl BitAnd for Vector {
    type Output = Self;
    binary! { fn bitand = _mm256_and_si256; }
}

impl BitOr for Vector {
    type Output = Self;
    binary! { fn bitor = _mm256_or_si256; }
}

impl BitXor for Vector {
    type Output = Self;
    binary! { fn bitxor = _mm256_xor_si256; }
}

impl Not for Vector {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ self.avx2().splat8(0xff)
    }
}
