//! Nettle from 3.6 to 4.x. Its functions return no errors and abort on bad lengths, so those are checked first.
#![allow(unsafe_code)]

mod aead;
mod api;
mod block;
mod cipher;
mod hash;
mod hogweed;
mod kdf;
mod keys;
mod mac;

use api::{Api, NAME, Nettle, Version};
use ciphergauge_catalog::{
    Algorithm, Derivation, Direction, Fault, Instance, Kdf, KeyInstance, Outcome, PublicKeyScheme,
};
use ciphergauge_platform::Package;
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity, Opened};

use crate::{
    common::lacks,
    dynamic::{Native, SharedLibrary},
    unreduced,
};

pub(crate) const NATIVE: Native = Native {
    title: "Nettle",
    symbol: "nettle_version_major",
    file_names: &["libnettle.so.#", "libnettle.#.dylib", "libnettle-#.dll"],
    versions: 8..10,
    package: Package::new("it", ["nettle-dev", "nettle", "nettle", "nettle", "nettle"]),
    adapt,
};
const MASK_VARIABLE: &str = "NETTLE_FAT_OVERRIDE";

fn adapt(library: SharedLibrary) -> Opened {
    let functions = Version::load(&library)?;
    // SAFETY: neither takes an argument.
    let (major, minor) = unsafe { ((functions.nettle_version_major)(), (functions.nettle_version_minor)()) };
    // Each major version changes its functions' arguments, so an unknown one cannot be tried.
    if !((3, 6)..(5, 0)).contains(&(major, minor)) {
        return Err(format!("this is Nettle {major}.{minor}; ciphergauge works with 3.6 to 4.x"));
    }
    let api = Box::leak(Box::new(Api::load_family(&library, "nettle_")?));
    Ok(Box::new(Nettle { library, api, version: format!("{major}.{minor}"), is_version_3: major == 3 }))
}

/// The variable lists all that Nettle may use. On x86 that includes the vendor, by which it chooses its XOR.
pub(crate) fn mask() -> (&'static str, &'static str) {
    #[cfg(target_arch = "x86_64")]
    if std::arch::x86_64::__cpuid(0).ebx.to_le_bytes() == *b"Genu" {
        return (MASK_VARIABLE, "vendor:intel");
    }
    (MASK_VARIABLE, "none")
}

/// Nettle cannot be asked what it chose. Only a "fat" build chooses as it loads, and only that holds the variable's name.
pub(crate) fn adapt_masked(library: SharedLibrary) -> Opened {
    let code = library.file_of(NATIVE.symbol).and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
    if !code.windows(MASK_VARIABLE.len()).any(|bytes| bytes == MASK_VARIABLE.as_bytes()) {
        return Err(
            "this Nettle chose its instructions when it was built; a mask takes one built with --enable-fat".into()
        );
    }
    adapt(library)
}

impl Adapter for Nettle {
    fn identity(&self) -> Identity {
        Identity { name: NAME.into(), version: self.version.clone(), file: self.library.file_of(NATIVE.symbol) }
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        kdf::derivation(self, kdf)
    }

    fn note(&self, job: &Job) -> Option<String> {
        unreduced::note(job, "Nettle, at least up to 3.10,", |scheme| scheme == PublicKeyScheme::Ed448)
    }

    fn key_instance(&self, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        keys::instance(self, scheme)
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        match *algorithm {
            Algorithm::Block(cipher, mode) => block::instance(self, cipher, mode, direction),
            Algorithm::AesXts { key_bits } => cipher::xts(self, key_bits, direction),
            Algorithm::ChaCha20 => Ok(cipher::chacha20(self.api)),
            Algorithm::Aead(kind) => aead::instance(self, kind),
            Algorithm::Hmac(function) if !self.is_version_3 => mac::hmac(self, function),
            Algorithm::AesCmac { key_bits } => mac::cmac(self, key_bits),
            Algorithm::Shake(_) | Algorithm::AesGmac { .. } => {
                Err(Fault::unsupported("ciphergauge does not call this algorithm in Nettle"))
            }
            Algorithm::Hash(function) | Algorithm::Hmac(function) => hash::instance(self, algorithm, function),
            _ => Err(lacks(NAME)),
        }
    }
}
