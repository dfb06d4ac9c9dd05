//! Our own ciphers and hashes: the `builtin` implementations.
//!
//! They exist to be measured and do not protect data. Internal to ciphergauge: nothing here is a stable interface.

mod additive;
mod block;
mod blowfish;
mod bytes;
mod codegen;
mod des;
mod gost;
mod hash;
mod safer;
mod sea;
mod simd;

use ciphergauge_catalog::{
    Algorithm, BlockCipher, Cipher, Direction, Fault, GostSbox, HashFunction, Instance, Outcome,
};

use crate::block::Request;
use crate::des::{Construction, InnerCbc};
use crate::gost::ByteOrder;
use crate::hash::{Iterated, Ripemd0, Sha0};
use crate::simd::Avx2;

/// The technique in which a kernel is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Scalar code for any CPU.
    Portable,
    /// AVX2 wherever blocks can run side by side, and the scalar code elsewhere.
    Avx2,
}

/// Makes an unkeyed instance of `algorithm`. A hash ignores `direction`.
///
/// # Errors
/// [`Fault::Unsupported`] if there is no such kernel, or the CPU cannot run it.
pub fn instance(algorithm: &Algorithm, direction: Direction, variant: Variant) -> Outcome<Instance> {
    match *algorithm {
        Algorithm::Additive(kind) => Ok(Instance::Cipher(additive::cipher(kind, variant.avx2()?))),
        Algorithm::Block(cipher, mode) => {
            block_cipher(cipher, Request { mode, direction, variant }).map(Instance::Cipher)
        }
        Algorithm::DesInnerCbc => Ok(Instance::Cipher(Box::new(InnerCbc::new(direction, variant)?))),
        Algorithm::Hash(HashFunction::Ripemd0) => variant.scalar_only(Instance::Hash(Iterated::<Ripemd0>::boxed())),
        Algorithm::Hash(HashFunction::Sha0) => variant.scalar_only(Instance::Hash(Iterated::<Sha0>::boxed())),
        _ => Err(no_such_algorithm()),
    }
}

fn block_cipher(cipher: BlockCipher, request: Request) -> Outcome<Box<dyn Cipher>> {
    match cipher {
        BlockCipher::Blowfish { .. } => blowfish::cipher(request),
        BlockCipher::Des => des::cipher(Construction::Single, request),
        BlockCipher::DesEde => des::cipher(Construction::TwoKeyEde, request),
        BlockCipher::DesEde3 => des::cipher(Construction::ThreeKeyEde, request),
        BlockCipher::DesXex3 => des::cipher(Construction::Xex3, request),
        BlockCipher::Desx => des::cipher(Construction::Desx, request),
        BlockCipher::Gost28147(set) => gost::cipher(set, ByteOrder::Little, request),
        BlockCipher::Magma => gost::cipher(GostSbox::Z, ByteOrder::Big, request),
        BlockCipher::SaferK64 { rounds } => safer::cipher(rounds, request),
        BlockCipher::Sea { block_bits, word_bits } => sea::cipher(block_bits, word_bits, request),
        _ => Err(no_such_algorithm()),
    }
}

fn no_such_algorithm() -> Fault {
    Fault::unsupported("builtin does not have this algorithm")
}

impl Variant {
    fn scalar_only<T>(self, scalar: T) -> Outcome<T> {
        match self {
            Self::Portable => Ok(scalar),
            Self::Avx2 => Err(Fault::unsupported("builtin has no AVX2 kernel for this algorithm")),
        }
    }

    /// The proof that this variant's kernels need, if they need one.
    fn avx2(self) -> Outcome<Option<Avx2>> {
        match self {
            Self::Portable => Ok(None),
            Self::Avx2 => Avx2::detect().map(Some).ok_or(Fault::unsupported("this CPU lacks AVX2")),
        }
    }
}
