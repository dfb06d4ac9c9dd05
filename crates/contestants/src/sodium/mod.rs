//! Libsodium 1.0.
#![allow(unsafe_code)]

mod api;
mod cipher;
mod hash;
mod keys;

use api::{Api, NAME, Sodium, Version};
use ciphergauge_catalog::{
    AeadCipher, Algorithm, Derivation, Direction, Fault, HashFunction, Instance, Kdf, KeyInstance, Outcome,
    PublicKeyScheme,
};
use ciphergauge_platform::Package;
use ciphergauge_worker::{Adapter, Identity, Opened};

use crate::{
    common::lacks,
    dynamic::{Native, SharedLibrary, from_c_string},
};

pub(crate) const NATIVE: Native = Native {
    title: "libsodium",
    symbol: "sodium_version_string",
    file_names: &["libsodium.so.#", "libsodium.#.dylib", "libsodium-#.dll", "libsodium.dll"],
    versions: 23..32,
    package: Package::new("it", ["libsodium-dev", "libsodium", "libsodium", "libsodium", "libsodium"]),
    adapt,
};

fn adapt(library: SharedLibrary) -> Opened {
    let version_string = Version::load(&library)?.sodium_version_string;
    // SAFETY: it returns a static string.
    let version = unsafe { from_c_string(version_string()) };
    if !version.starts_with("1.") {
        return Err(format!("this is libsodium {version}; ciphergauge works with 1.x"));
    }
    let api = Box::leak(Box::new(Api::load(&library)?));
    // SAFETY: takes no arguments. Until this call, libsodium runs its slowest code.
    if unsafe { (api.sodium_init)() } < 0 {
        return Err("libsodium could not initialise itself".into());
    }
    Ok(Box::new(Sodium { library, api, version }))
}

impl Adapter for Sodium {
    fn identity(&self) -> Identity {
        Identity { name: NAME.into(), version: self.version.clone(), file: self.library.file_of(NATIVE.symbol) }
    }

    fn key_instance(&self, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        keys::instance(&self.library, scheme)
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        keys::derivation(&self.library, kdf)
    }

    fn instance(&self, algorithm: &Algorithm, _: Direction) -> Outcome<Instance> {
        use HashFunction::{Blake2b, Sha256, Sha512};
        match algorithm {
            Algorithm::ChaCha20 => Ok(cipher::chacha20(self.api)),
            Algorithm::Aead(AeadCipher::AesGcm { key_bits: 256 }) => cipher::gcm(&self.library, algorithm),
            Algorithm::Aead(AeadCipher::ChaCha20Poly1305 | AeadCipher::XChaCha20Poly1305) => {
                cipher::detached(&self.library, algorithm, "ietf_").map_err(Fault::unsupported)
            }
            Algorithm::Aead(AeadCipher::Aegis128L | AeadCipher::Aegis256) => {
                cipher::detached(&self.library, algorithm, "")
                    .map_err(|_| Fault::unsupported("it takes libsodium 1.0.19 or later"))
            }
            Algorithm::Hash(Blake2b) => Ok(hash::blake2b(self.api)),
            Algorithm::Hash(Sha256 | Sha512) | Algorithm::Hmac(Sha256 | Sha512) | Algorithm::Poly1305 => {
                hash::instance(self, algorithm)
            }
            _ => Err(lacks(NAME)),
        }
    }
}
