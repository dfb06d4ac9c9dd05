//! Libgcrypt 1.8 and later.
#![allow(unsafe_code)]

mod aead;
mod api;
mod cipher;
mod hash;
mod kdf;
mod keys;
mod ml_kem;

use api::{Api, NAME};
use ciphergauge_catalog::{Algorithm, Derivation, Direction, Instance, Kdf, KeyInstance, Outcome, PublicKeyScheme};
use ciphergauge_platform::Package;
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity, Opened};

use crate::{
    dynamic::{Native, SharedLibrary},
    unreduced,
};

pub(crate) const NATIVE: Native = Native {
    title: "libgcrypt",
    symbol: "gcry_cipher_open",
    file_names: &["libgcrypt.so.20", "libgcrypt.20.dylib", "libgcrypt-20.dll"],
    versions: 0..1,
    package: Package::new("it", ["libgcrypt20", "libgcrypt", "libgcrypt", "libgcrypt", "libgcrypt"]),
    adapt,
};

/// Its names for the instructions that `noaccel` masks.
const MASKED_FEATURES: &[&str] = &[
    "intel-aesni",
    "intel-pclmul",
    "intel-shaext",
    "intel-vaes-vpclmul",
    "arm-aes",
    "arm-pmull",
    "arm-sha1",
    "arm-sha2",
    "arm-sha512",
];

struct Gcrypt {
    api: &'static Api,
    version: String,
    library: SharedLibrary,
}

fn adapt(library: SharedLibrary) -> Opened {
    Ok(Box::new(Gcrypt::without(library, &[])?))
}

pub(crate) fn adapt_masked(library: SharedLibrary) -> Opened {
    let gcrypt = Gcrypt::without(library, MASKED_FEATURES)?;
    let in_use = gcrypt.api.features_in_use();
    if !in_use.starts_with("hwflist:") || in_use.split(':').any(|feature| MASKED_FEATURES.contains(&feature)) {
        return Err(format!("this libgcrypt did not confirm the mask; it reports '{in_use}'"));
    }
    Ok(Box::new(gcrypt))
}

impl Gcrypt {
    fn without(library: SharedLibrary, features: &[&str]) -> Result<Self, String> {
        let (api, version) = Api::start(&library, features)?;
        Ok(Self { api: Box::leak(Box::new(api)), version, library })
    }
}

impl Adapter for Gcrypt {
    fn identity(&self) -> Identity {
        Identity { name: NAME.into(), version: self.version.clone(), file: self.library.file_of(NATIVE.symbol) }
    }

    fn note(&self, job: &Job) -> Option<String> {
        unreduced::note(job, "libgcrypt, at least up to 1.12,", |it| {
            it == PublicKeyScheme::Ed25519 || it.rsa_bits().is_some()
        })
    }

    fn key_instance(&self, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        match scheme {
            PublicKeyScheme::MlKem(set) => ml_kem::instance(self.api, &self.library, set),
            _ => keys::instance(self, scheme),
        }
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        kdf::derivation(self.api, &self.library, kdf)
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        let context = || cipher::Context::new(self.api, algorithm, direction);
        Ok(match *algorithm {
            Algorithm::Hash(function) => Instance::Hash(Box::new(hash::Digest::new(self.api, function, false)?)),
            Algorithm::Hmac(function) => Instance::Mac(Box::new(hash::Digest::new(self.api, function, true)?)),
            Algorithm::Shake(sponge) => Instance::Hash(Box::new(hash::Digest::shake(self.api, sponge)?)),
            Algorithm::Poly1305 | Algorithm::AesCmac { .. } | Algorithm::AesGmac { .. } => {
                Instance::Mac(Box::new(hash::OtherMac::new(self.api, algorithm)?))
            }
            Algorithm::Aead(kind) => Instance::Aead(Box::new(aead::Authenticated::new(context()?, kind))),
            _ => Instance::Cipher(Box::new(context()?)),
        })
    }
}
