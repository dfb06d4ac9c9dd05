//! One adapter for each cryptographic library that this binary can serve as a worker.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

#[cfg(feature = "aegis")]
mod aegis_crate;
#[cfg(feature = "blake3")]
mod blake3_crate;
mod botan;
#[cfg(feature = "builtin")]
mod builtin;
mod common;
mod dynamic;
mod function;
mod gcrypt;
#[cfg(test)]
mod headers;
mod integers;
mod key_info;
mod mask;
mod mbedtls;
mod nettle;
mod openssl;
mod plugin;
#[cfg(any(feature = "ring", feature = "aws-lc"))]
mod ring_like;
#[cfg(feature = "rustcrypto")]
mod rustcrypto;
mod secp256k1;
mod sodium;
mod table;
mod tls;
mod unreduced;
mod wolfcrypt;

pub use dynamic::NOT_FOUND;
pub use key_info::key_file;
pub use mask::MASKED_SUFFIX;
pub use table::{contestants, environment, is_meant_for, is_uncommon, open};
