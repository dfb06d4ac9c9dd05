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

use crate::block::request::Request;
pub use crate::block::request::Variant;
use crate::des::{Construction, inner_cbc::InnerCbc};
use crate::gost::ByteOrder;
use crate::hash::{Iterated, ripemd0::Ripemd0, sha0::Sha0};

/// Makes an unkeyed instance of `algorithm`. A hash ignores `direction`.
///
/// # Errors
/// [`Fault::Unsupported`] if there is no such kernel, or the CPU cannot run it.
pub fn instance(algorithm: &Algorithm, direction: Direction, variant: Variant) -> Outcome<Instance> {
    match *algorithm {
        Algorithm::Additive(kind) => Ok(Instance::Cipher(additive::cipher(kind, variant.proofs()?))),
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
