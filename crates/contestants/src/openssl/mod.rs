//! OpenSSL 1.1.1, 3.x and 4.x, through the EVP interface. Algorithms are fetched once, outside the timing.
#![allow(unsafe_code)]

mod aead;
mod api;
mod capabilities;
mod context;
mod hash;
mod kdf;
mod key_holder;
mod names;
mod public_key;

use std::path::PathBuf;

use api::Api;
use ciphergauge_catalog::{Algorithm, Derivation, Direction, Instance, Kdf, KeyInstance, Outcome, PublicKeyScheme};
use ciphergauge_worker::{Adapter, Identity, Opened};

use crate::dynamic::{Native, SharedLibrary};

pub(crate) const NATIVE: Native = Native {
    title: "OpenSSL's libcrypto",
    symbol: "EVP_CipherInit_ex",
    file_names: &[
        "libcrypto.so.4",
        "libcrypto.so.3",
        "libcrypto.so.1.1",
        "libcrypto.4.dylib",
        "libcrypto.3.dylib",
        "libcrypto.1.1.dylib",
        "libcrypto-4-x64.dll",
        "libcrypto-3-x64.dll",
        "libcrypto-1_1-x64.dll",
        "libcrypto-4-arm64.dll",
        "libcrypto-3-arm64.dll",
    ],
    package: "OpenSSL (Debian: libssl3)",
    adapt,
};

struct OpenSsl {
    api: &'static Api,
    file: Option<PathBuf>,
}

fn adapt(library: SharedLibrary) -> Opened {
    let api = Box::leak(Box::new(Api::load(&library)?));
    Ok(Box::new(OpenSsl { api, file: library.file_of(NATIVE.symbol) }))
}

pub(crate) fn adapt_masked(library: SharedLibrary) -> Opened {
    match capabilities::show_the_mask(&api::cpu_info(&library)?) {
        Some(true) => adapt(library),
        Some(false) => Err("this OpenSSL ignored the mask, and still uses the AES or SHA instructions".into()),
        None => Err("this OpenSSL cannot confirm a mask; that takes version 3 or later, built with assembly".into()),
    }
}

impl Adapter for OpenSsl {
    fn identity(&self) -> Identity {
        let (name, version) = self.api.name_and_version();
        Identity { name, version, file: self.file.clone() }
    }

    fn key_instance(&self, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        public_key::instance(self.api, scheme)
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        kdf::derivation(self.api, kdf)
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        match algorithm {
            Algorithm::Hash(function) => Ok(Instance::Hash(Box::new(hash::EvpDigest::new(self.api, *function)?))),
            Algorithm::Hmac(function) => hash::hmac(self.api, *function),
            Algorithm::Poly1305 => hash::poly1305(self.api),
            Algorithm::Aead(kind) => aead::instance(context::Context::new(self.api, algorithm, direction)?, *kind),
            _ => Ok(Instance::Cipher(Box::new(context::Context::new(self.api, algorithm, direction)?))),
        }
    }
}
