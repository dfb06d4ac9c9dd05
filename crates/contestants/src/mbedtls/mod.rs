//! Mbed TLS 2.16 and later 2.x, through the module of each algorithm.
#![allow(unsafe_code)]

mod aead;
mod api;
mod block;
mod chacha20;
mod hash;

use api::{NAME, Version};
use ciphergauge_catalog::{Algorithm, BlockCipher, Derivation, Direction, Instance, Kdf, Mode, Outcome};
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity, Opened};

use crate::{
    common::lacks,
    dynamic::{Native, SharedLibrary},
};

pub(crate) const NATIVE: Native = Native {
    title: "Mbed TLS's libmbedcrypto",
    symbol: "mbedtls_version_get_number",
    file_names: &[
        "libmbedcrypto.so.7",
        "libmbedcrypto.so.3",
        "libmbedcrypto.7.dylib",
        "mbedcrypto.dll",
        "libmbedcrypto.dll",
    ],
    package: "Mbed TLS 2 (Debian: libmbedcrypto7)",
    adapt,
};

struct MbedTls {
    library: SharedLibrary,
    version: String,
}

fn adapt(library: SharedLibrary) -> Opened {
    let get_number = Version::load(&library)?.mbedtls_version_get_number;
    // SAFETY: takes no arguments.
    let [major, minor, patch, _] = unsafe { get_number() }.to_be_bytes();
    let version = format!("{major}.{minor}.{patch}");
    if major != 2 || minor < 16 {
        return Err(format!("this is Mbed TLS {version}; ciphergauge works with 2.16 and later 2.x"));
    }
    Ok(Box::new(MbedTls { library, version }))
}

impl Adapter for MbedTls {
    fn identity(&self) -> Identity {
        Identity { name: NAME.into(), version: self.version.clone(), file: self.library.file_of(NATIVE.symbol) }
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        hash::pbkdf2(&self.library, kdf)
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        let library = &self.library;
        match *algorithm {
            Algorithm::Block(cipher, _) => block::instance(library, algorithm, cipher, direction),
            Algorithm::AesXts { key_bits } => {
                block::instance(library, algorithm, BlockCipher::Aes { key_bits }, direction)
            }
            Algorithm::ChaCha20 => chacha20::instance(library),
            Algorithm::Aead(kind) => aead::instance(library, kind),
            Algorithm::Hash(_) | Algorithm::Hmac(_) | Algorithm::Poly1305 => hash::instance(library, algorithm),
            _ => Err(lacks(NAME)),
        }
    }

    fn note(&self, job: &Job) -> Option<String> {
        matches!(job.algorithm, Algorithm::Block(_, Mode::Ecb))
            .then(|| "Mbed TLS's ECB takes one block at a time, so this is one call for each block.".into())
    }
}
