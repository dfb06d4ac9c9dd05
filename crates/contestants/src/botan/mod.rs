//! Botan 2, through its C interface.
#![allow(unsafe_code)]

mod aead;
mod api;
mod cipher;
mod features;
mod hash;
mod kdf;
mod names;

use api::{Api, Botan, NAME, Version};
use ciphergauge_catalog::{Algorithm, Derivation, Direction, Instance, Kdf, Mode, Outcome};
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity, Opened};

use crate::dynamic::{Native, SharedLibrary};

pub(crate) const NATIVE: Native = Native {
    title: "Botan",
    symbol: "botan_version_major",
    file_names: &["libbotan-2.so.19", "libbotan-2.so.18", "libbotan-2.so.17", "libbotan-2.19.dylib", "botan.dll"],
    package: "Botan 2 (Debian: libbotan-2-19)",
    adapt,
};

fn adapt(library: SharedLibrary) -> Opened {
    let version = checked_version(&library)?;
    let api = Box::leak(Box::new(Api::load_family(&library, "botan_")?));
    Ok(Box::new(Botan { library, api, version }))
}

pub(crate) fn adapt_masked(library: SharedLibrary) -> Opened {
    checked_version(&library)?;
    features::mask(&library)?;
    adapt(library)
}

fn checked_version(library: &SharedLibrary) -> Result<String, String> {
    let Version { botan_version_major, botan_version_minor, botan_version_patch } = Version::load(library)?;
    // SAFETY: none takes an argument.
    match unsafe { (botan_version_major(), botan_version_minor(), botan_version_patch()) } {
        (2, minor, patch) => Ok(format!("2.{minor}.{patch}")),
        (major, minor, _) => Err(format!("this is Botan {major}.{minor}; ciphergauge works with Botan 2")),
    }
}

impl Adapter for Botan {
    fn identity(&self) -> Identity {
        Identity { name: NAME.into(), version: self.version.clone(), file: self.library.file_of(NATIVE.symbol) }
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        kdf::derivation(self.api, kdf)
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        match *algorithm {
            Algorithm::Hash(_) | Algorithm::Hmac(_) | Algorithm::Poly1305 => hash::instance(self, algorithm),
            Algorithm::Aead(kind) => aead::instance(self.api, kind, direction),
            Algorithm::Block(cipher, Mode::Ecb) => cipher::ecb(self.api, cipher, direction),
            _ => cipher::in_mode(self.api, algorithm, direction),
        }
    }

    fn note(&self, job: &Job) -> Option<String> {
        match job.algorithm {
            Algorithm::Block(_, Mode::Ecb)
            | Algorithm::Hash(_)
            | Algorithm::Hmac(_)
            | Algorithm::Poly1305
            | Algorithm::Kdf(_) => None,
            _ => Some(String::from(
                "This is Botan's C interface, whose copying can cost 2 cycles a byte, even in place. \
                The implementation botan-cpp times its C++ interface, as `botan speed` does, which can be several times faster.",
            )),
        }
    }
}
