//! Puts a cipher's kernels together in a mode.

use ciphergauge_catalog::{Cipher, Direction, Fault, Mode, Outcome};

use super::ScalarKernel;
use super::dispatch::{Dispatcher, Tier};
use super::modes::InMode;
use crate::simd::{Avx2, Avx512, Proofs};

/// The technique in which a kernel is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Scalar code for any CPU.
    Portable,
    /// AVX2 wherever blocks can run side by side, and the scalar code elsewhere.
    Avx2,
    /// AVX-512 where there are blocks enough, AVX2 where there are fewer, and the scalar code elsewhere.
    Avx512,
}

impl Variant {
    pub(crate) fn scalar_only<T>(self, scalar: T) -> Outcome<T> {
        match self {
            Self::Portable => Ok(scalar),
            Self::Avx2 => Err(Fault::unsupported("builtin has no AVX2 kernel for this algorithm")),
            Self::Avx512 => Err(Fault::unsupported("builtin has no AVX-512 kernel for this algorithm")),
        }
    }

    pub(crate) fn proofs(self) -> Outcome<Proofs> {
        match self {
            Self::Portable => Ok(Proofs::default()),
            Self::Avx2 => {
                let avx2 = Avx2::detect().ok_or(Fault::unsupported("this CPU lacks AVX2"))?;
                Ok(Proofs { avx2: Some(avx2), avx512: None })
            }
            Self::Avx512 => {
                let lack = Fault::unsupported("this CPU lacks AVX-512 with VBMI, IFMA and GFNI");
                let avx512 = Avx512::detect().ok_or(lack)?;
                Ok(Proofs { avx2: Some(avx512.avx2()), avx512: Some(avx512) })
            }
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
    /// Puts a cipher in the mode, with those of its sliced kernels that the variant has, listed from the widest.
    pub(crate) fn build<const N: usize, const TIERS: usize, K: ScalarKernel<N>>(
        self,
        scalar: K,
        tiers: impl FnOnce(Proofs) -> [Option<Tier<K>>; TIERS],
    ) -> Outcome<Box<dyn Cipher>> {
        let proofs = self.variant.proofs()?;
        let kernels = Dispatcher::new(scalar, tiers(proofs).into_iter().flatten().collect());
        Ok(Box::new(InMode::new(kernels, proofs, self.mode, self.direction)))
    }
}
