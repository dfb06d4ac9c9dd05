//! Botan 2 and later, through its C interface.
#![allow(unsafe_code)]

mod aead;
mod api;
mod cipher;
mod features;
mod hash;
mod kdf;
mod key_api;
mod keys;
mod names;

use api::{Api, Botan, NAME, Version};
use ciphergauge_catalog::{
    Algorithm, Derivation, Direction, Instance, Kdf, KeyInstance, Mode, Outcome, PublicKeyScheme,
};
use ciphergauge_platform::Package;
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity, Opened};

use crate::{
    dynamic::{Native, SharedLibrary},
    unreduced,
};

pub(crate) const NATIVE: Native = Native {
    title: "Botan",
    symbol: "botan_version_major",
    file_names: &[
        "libbotan-3.so.#",
        "libbotan-2.so.#",
        "libbotan-3.#.dylib",
        "libbotan-2.#.dylib",
        "botan-3.dll",
        "botan.dll",
    ],
    versions: 0..32,
    package: Package::new("it", ["libbotan-3-dev", "botan3", "botan", "botan3", "botan"])
        .before_debian_13("libbotan-2-dev"),
    adapt,
};

fn adapt(library: SharedLibrary) -> Opened {
    let version = checked_version(&library)?;
    let api = Box::leak(Box::new(Api::load_family(&library, "botan_")?));
    Ok(Box::new(Botan { library, api, version }))
}

pub(crate) fn adapt_masked(library: SharedLibrary) -> Opened {
    if !checked_version(&library)?.starts_with("2.") {
        return Err(
            "only Botan 2 can confirm a mask; later versions read BOTAN_CLEAR_CPUID, which the results record".into()
        );
    }
    features::mask(&library)?;
    adapt(library)
}

fn checked_version(library: &SharedLibrary) -> Result<String, String> {
    let Version { botan_version_major, botan_version_minor, botan_version_patch } = Version::load(library)?;
    // SAFETY: none takes an argument.
    match unsafe { (botan_version_major(), botan_version_minor(), botan_version_patch()) } {
        (major @ 2.., minor, patch) => Ok(format!("{major}.{minor}.{patch}")),
        (major, minor, _) => Err(format!("this is Botan {major}.{minor}; ciphergauge works with Botan 2 and later")),
    }
}

impl Adapter for Botan {
    fn identity(&self) -> Identity {
        Identity { name: NAME.into(), version: self.version.clone(), file: self.library.file_of(NATIVE.symbol) }
    }

    fn key_instance(&self, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        keys::instance(self, scheme)
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        kdf::derivation(self.api, kdf)
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        match *algorithm {
            _ if algorithm.class().digests() => hash::instance(self, algorithm),
            Algorithm::Aead(kind) => aead::instance(self.api, kind, direction),
            Algorithm::Block(cipher, Mode::Ecb) => cipher::ecb(self.api, cipher, direction),
            _ => cipher::in_mode(self.api, algorithm, direction),
        }
    }

    fn note(&self, job: &Job) -> Option<String> {
        match job.algorithm {
            Algorithm::Block(_, Mode::Ecb) => None,
            Algorithm::PublicKey(_) if self.identity().version.starts_with("2.") => {
                unreduced::note(job, "Botan 2", |it| it == PublicKeyScheme::Ed25519)
            }
            _ if !job.algorithm.class().encrypts() => None,
            _ => Some(String::from(
                "This is Botan's C interface, whose copying can cost 2 cycles a byte, even in place. \
                The implementation botan-cpp times its C++ interface, as `botan speed` does, which can be several times faster.",
            )),
        }
    }
}
