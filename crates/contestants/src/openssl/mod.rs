//! OpenSSL from 1.1.1 and its forks, through the EVP interface. Algorithms are fetched once, outside the timing.
#![allow(unsafe_code)]

mod aead;
mod api;
mod capabilities;
mod context;
mod fork_aead;
mod hash;
mod kdf;
mod key_holder;
mod names;
mod public_key;

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
};

use api::Api;
use ciphergauge_catalog::{
    Algorithm, Derivation, Direction, Endpoint, Fault, Instance, Kdf, KeyInstance, Outcome, PublicKeyScheme, TlsSetup,
};
use ciphergauge_platform::Package;
use ciphergauge_worker::{Adapter, Identity, Opened, TlsStack};

use crate::{
    dynamic::{Native, SharedLibrary},
    tls::{Libssl, libssl},
};

pub(crate) const NATIVE: Native = Native {
    title: "OpenSSL's libcrypto",
    symbol: "EVP_CipherInit_ex",
    file_names: &[
        "libcrypto.so.#",
        "libcrypto.so.1.1",
        "libcrypto.#.dylib",
        "libcrypto.1.1.dylib",
        "libcrypto-#-x64.dll",
        "libcrypto-1_1-x64.dll",
        "libcrypto-#-arm64.dll",
    ],
    versions: 3..10,
    package: Package::new("OpenSSL", ["libssl-dev", "openssl-libs", "openssl", "libcrypto3", "openssl"]),
    adapt,
};
/// The name that its build for distributions has.
pub(crate) const AWS_LC: Native = Native {
    title: "shared AWS-LC",
    file_names: &["libcrypto-awslc.so.#"],
    versions: 0..10,
    package: Package::new("it, or name its libcrypto as a library of your own", [""; 5]),
    ..NATIVE
};
/// Debian has the copy that Android's tools use.
pub(crate) const BORINGSSL: Native = Native {
    title: "BoringSSL",
    file_names: &[
        "/usr/lib/x86_64-linux-gnu/android/libcrypto.so.0",
        "/usr/lib/aarch64-linux-gnu/android/libcrypto.so.0",
    ],
    package: Package::new("it", ["android-libboringssl", "", "", "", ""]),
    ..NATIVE
};
pub(crate) const LIBRESSL: Native = Native {
    title: "LibreSSL",
    file_names: &[
        "libcrypto.so.#",
        "/usr/lib/libressl/libcrypto.so.#",
        "/opt/homebrew/opt/libressl/lib/libcrypto.#.dylib",
    ],
    versions: 50..70,
    package: Package::new("it", ["", "", "libressl", "libressl", "libressl"]),
    ..NATIVE
};

struct OpenSsl {
    api: &'static Api,
    libcrypto: SharedLibrary,
    /// It is loaded when it is first needed, unless the user named it.
    libssl: OnceCell<Result<&'static Libssl, String>>,
    file: Option<PathBuf>,
}

fn adapt(library: SharedLibrary) -> Opened {
    adapt_with(library, None)
}

pub(crate) fn adapt_with(libcrypto: SharedLibrary, libssl: Option<&Path>) -> Opened {
    let api = Box::leak(Box::new(Api::load(&libcrypto)?));
    let file = libssl.map(PathBuf::from).or_else(|| libcrypto.file_of(NATIVE.symbol));
    let adapter = OpenSsl { api, libcrypto, libssl: OnceCell::new(), file };
    libssl.map(|path| adapter.libssl(Some(path))).transpose()?;
    Ok(Box::new(adapter))
}

impl OpenSsl {
    fn libssl(&self, named: Option<&Path>) -> Result<&'static Libssl, String> {
        let load = || Libssl::load(&self.libcrypto, named, &self.api.name_and_version().0);
        self.libssl.get_or_init(|| load().map(|api| &*Box::leak(Box::new(api)))).clone()
    }
}

impl TlsStack for OpenSsl {
    fn endpoint(&self, setup: TlsSetup<'_>) -> Outcome<Box<dyn Endpoint>> {
        libssl::endpoint(self.libssl(None).map_err(Fault::unsupported)?, setup)
    }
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

    fn tls(&self) -> Option<&dyn TlsStack> {
        Some(self)
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        kdf::derivation(self.api, kdf)
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        match algorithm {
            Algorithm::Hash(function) => Ok(Instance::Hash(Box::new(hash::EvpDigest::new(self.api, *function)?))),
            Algorithm::Shake(sponge) => hash::shake(self.api, *sponge),
            Algorithm::Hmac(function) => hash::hmac(self.api, *function),
            Algorithm::Poly1305 | Algorithm::Kmac(_) | Algorithm::AesCmac { .. } | Algorithm::AesGmac { .. } => {
                hash::other_mac(self.api, algorithm)
            }
            Algorithm::Aead(kind) if self.api.fork.is_some() => fork_aead::instance(&self.libcrypto, self.api, *kind),
            Algorithm::Aead(kind) => aead::instance(context::Context::new(self.api, algorithm, direction)?, *kind),
            _ => Ok(Instance::Cipher(Box::new(context::Context::new(self.api, algorithm, direction)?))),
        }
    }
}
