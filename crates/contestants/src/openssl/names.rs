//! OpenSSL's names for the catalog's algorithms.

use std::ffi::CString;

use ciphergauge_catalog::{AeadCipher, Algorithm, BlockCipher, Fault, HashFunction, Mode, Outcome};

pub(super) fn c_name(name: Option<String>) -> Outcome<CString> {
    name.and_then(|name| CString::new(name).ok())
        .ok_or_else(|| Fault::unsupported("OpenSSL does not have this algorithm"))
}

pub(super) fn of_cipher(algorithm: &Algorithm) -> Outcome<CString> {
    c_name(match algorithm {
        Algorithm::Block(BlockCipher::Blowfish { .. }, mode) => Some(format!("bf-{}", mode.name())),
        Algorithm::Block(BlockCipher::Rc2 { .. }, mode) => Some(format!("rc2-{}", mode.name())),
        Algorithm::Block(BlockCipher::DesEde, Mode::Ecb) => Some("des-ede".into()),
        Algorithm::Block(BlockCipher::DesEde3, Mode::Ecb) => Some("des-ede3".into()),
        Algorithm::Block(
            BlockCipher::Aes { .. }
            | BlockCipher::Aria { .. }
            | BlockCipher::Camellia { .. }
            | BlockCipher::Des
            | BlockCipher::DesEde
            | BlockCipher::DesEde3
            | BlockCipher::Desx
            | BlockCipher::Sm4,
            _,
        )
        | Algorithm::AesXts { .. }
        | Algorithm::ChaCha20 => Some(algorithm.to_string()),
        Algorithm::Aead(AeadCipher::XChaCha20Poly1305 | AeadCipher::Aegis128L | AeadCipher::Aegis256) => None,
        Algorithm::Aead(aead) => Some(aead.to_string()),
        _ => None,
    })
}

pub(super) fn of_hash(hash: HashFunction) -> Outcome<CString> {
    c_name(match hash {
        HashFunction::Ripemd0 | HashFunction::Sha0 | HashFunction::Blake3 => None,
        HashFunction::Blake2b => Some("blake2b512".into()),
        HashFunction::Blake2s => Some("blake2s256".into()),
        _ => Some(hash.name().into()),
    })
}
