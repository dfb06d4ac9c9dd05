//! AVX2 and AVX-512 behind a safe interface.
//!
//! Only `detect` makes an [`Avx2`] or an [`Avx512`], and only those make their vectors, so either proves that the CPU
//! has the instructions. On other architectures the kernels compile, but nothing can call them.
//!
//! Code that uses vectors must be inlined into [`Simd::run`], or each instruction becomes a call. Hence the
//! `#[inline(always)]` on it, and its plain loops where `map` or `from_fn` would read better.
#![allow(unsafe_code)]
#![cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, dead_code))]

use std::ops::{BitAnd, BitOr, BitXor};

#[cfg(target_arch = "x86_64")]
macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: every use is in a method of a proof or of its vector, and takes only instructions that it proves.
        // Those that touch memory make unaligned accesses, through slices cut to the size accessed.
        unsafe { $call }
    };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! intrinsic {
    ($call:expr) => {
        unreachable!("only x86-64 has these instructions")
    };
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

macro_rules! splats {
    ($vector:ident: $($name:ident($word:ty) = $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, value: $word) -> $vector {
            intrinsic!($vector($instruction(value.cast_signed())))
        }
    )*};
}

macro_rules! operators {
    ($vector:ident: $($operator:ident $name:ident = $instruction:ident;)*) => {$(
        impl std::ops::$operator for $vector {
            type Output = Self;
            binary! { fn $name = $instruction; }
        }
    )*

        impl std::ops::Not for $vector {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ self.simd().splat8(0xff)
            }
        }
    };
}

/// Defines `run` and `opaque`, the two methods that name the features of their instruction set.
macro_rules! with_features {
    (run: $vector:ident, $features:literal) => {
        #[inline(always)]
        fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = $features)]
            fn compiled<T>(kernel: impl FnOnce() -> T) -> T {
                // One aligned local aligns the frame, so that spilled vectors do not straddle cache lines.
                std::hint::black_box(&mut std::mem::MaybeUninit::<$vector>::uninit());
                kernel()
            }
            intrinsic!(compiled(kernel))
        }
    };
    (opaque: $register:ty, $class:ident, $features:literal) => {
        /// Returns the value but hides it from the optimiser, which would rewrite the code around it into slower code.
        #[inline(always)]
        pub(crate) fn opaque(self) -> Self {
            #[cfg(target_arch = "x86_64")]
            #[inline]
            #[target_feature(enable = $features)]
            fn hide(mut vector: $register) -> $register {
                // SAFETY: the assembly is only a comment.
                unsafe {
                    std::arch::asm!("/* {} */", inout($class) vector, options(pure, nomem, nostack, preserves_flags))
                };
                vector
            }
            intrinsic!(Self(hide(self.0)))
        }
    };
}

mod avx2;
mod avx512;
pub(crate) mod groups;
pub(crate) mod transpose;
pub(crate) mod zip;

pub(crate) use self::avx2::{Avx2, Ymm};
pub(crate) use self::avx512::{Avx512, Mask, Zmm};
use self::transpose::Slicing;
use self::zip::Zipping;

/// Shuffles and interleavings work within each part of a vector.
pub(crate) const PART_BYTES: usize = 16;

/// Proof that the CPU has an instruction set.
pub(crate) trait Simd: Copy + Send + 'static {
    type Vector: Vector<Simd = Self>;

    /// The size of a vector.
    const BYTES: usize = size_of::<Self::Vector>();

    /// Runs `kernel`, an `#[inline(always)]` closure, compiled for these instructions.
    fn run<T>(self, kernel: impl FnOnce() -> T) -> T;

    fn splat8(self, value: u8) -> Self::Vector;

    fn splat32(self, value: u32) -> Self::Vector;

    fn splat64(self, value: u64) -> Self::Vector;

    /// Takes the first bytes.
    fn load(self, bytes: &[u8]) -> Self::Vector;

    /// Takes the vectors from any 64-bit `word` of `lines`, which start a cache line and have one more to spare.
    fn load_from_word<const N: usize>(self, lines: &[u8], word: usize) -> [Self::Vector; N];

    /// Loads a table or a pattern for [`Vector::shuffle`] into every part.
    fn table(self, bytes: &[u8; PART_BYTES]) -> Self::Vector;

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.splat32(0)
    }
}

/// What kernels written for either width may use. A number in a name is the width of the lanes in bits. Arithmetic wraps.
pub(crate) trait Vector:
    Copy + Send + 'static + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Slicing + Zipping
{
    type Simd: Simd<Vector = Self>;

    fn simd(self) -> Self::Simd;

    /// Fills the first bytes.
    fn store(self, bytes: &mut [u8]);

    fn add8(self, other: Self) -> Self;

    fn add16(self, other: Self) -> Self;

    fn add32(self, other: Self) -> Self;

    fn add64(self, other: Self) -> Self;

    fn sub8(self, other: Self) -> Self;

    /// Looks up the low four bits of each byte of `other` in `self`; a byte with its top bit set gives zero.
    fn shuffle(self, other: Self) -> Self;

    /// Alternates the `width`-byte words of two vectors: first from the lower half of each part, then from the upper.
    fn interleave(self, other: Self, width: usize) -> (Self, Self);

    /// `self ^ (a & b)`.
    #[inline(always)]
    fn xor_and(self, a: Self, b: Self) -> Self {
        self ^ (a & b)
    }

    /// Rotates each `width`-byte word by one bit.
    fn rotate_left_once(self, width: usize) -> Self;

    fn rotate_right_once(self, width: usize) -> Self;
}

/// The instruction sets that a variant may use. With AVX-512 comes AVX2.
#[derive(Clone, Copy, Default)]
pub(crate) struct Proofs {
    pub(crate) avx2: Option<Avx2>,
    pub(crate) avx512: Option<Avx512>,
}

impl Proofs {
    /// Runs `plain`, an `#[inline(always)]` closure, with the widest vectors at hand for the compiler to use.
    #[inline(always)]
    pub(crate) fn vectorise(self, plain: impl FnOnce()) {
        match (self.avx512, self.avx2) {
            (Some(avx512), _) => avx512.run(plain),
            (None, Some(avx2)) => avx2.run(plain),
            (None, None) => plain(),
        }
    }
}
