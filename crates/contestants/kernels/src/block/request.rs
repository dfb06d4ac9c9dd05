//! Puts a cipher's kernels together in a mode.

use ciphergauge_catalog::{Cipher, Direction, Fault, Mode, Outcome};

use super::dispatch::Dispatcher;
use super::modes::InMode;
use super::{ScalarKernel, SlicedKernel};
use crate::simd::Avx2;

/// The technique in which a kernel is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Scalar code for any CPU.
    Portable,
    /// AVX2 wherever blocks can run side by side, and the scalar code elsewhere.
    Avx2,
}

impl Variant {
    pub(crate) fn scalar_only<T>(self, scalar: T) -> Outcome<T> {
        match self {
            Self::Portable => Ok(scalar),
            Self::Avx2 => Err(Fault::unsupported("builtin has no AVX2 kernel for this algorithm")),
        }
    }

    /// The proof that this variant's kernels need, if they need one.
    pub(crate) fn avx2(self) -> Outcome<Option<Avx2>> {
        match self {
            Self::Portable => Ok(None),
            Self::Avx2 => Avx2::detect().map(Some).ok_or(Fault::unsupported("this CPU lacks AVX2")),
        }
    }
}

/// The form in which a block cipher is wanted.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) mode: Mode,
    pub(crate) direction: Direction,
    pub(crate) variant: Variant,
}

impl Request {
    /// Puts a cipher that has no sliced kernel in the mode.
    pub(crate) fn build_scalar<const N: usize>(self, scalar: impl ScalarKernel<N>) -> Outcome<Box<dyn Cipher>> {
        let kernels = Dispatcher::new(self.variant.scalar_only(scalar)?, None);
        Ok(Box::new(InMode::new(kernels, self.mode, self.direction)))
    }

    /// Puts a cipher in the mode, with its sliced kernel if the variant has one.
    pub(crate) fn build<const N: usize, K: ScalarKernel<N>, S: SlicedKernel<K>>(
        self,
        scalar: K,
        sliced: impl FnOnce(Avx2) -> S,
    ) -> Outcome<Box<dyn Cipher>> {
        let sliced = self.variant.avx2()?.map(|avx2| Box::new(sliced(avx2)) as Box<dyn SlicedKernel<K>>);
        Ok(Box::new(InMode::new(Dispatcher::new(scalar, sliced), self.mode, self.direction)))
    }
}
