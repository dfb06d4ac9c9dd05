//! Mbed TLS. Version 2 is called through the module of each algorithm; its public keys, and later versions, through PSA.
#![allow(unsafe_code)]

mod aead;
mod api;
mod block;
mod chacha20;
mod hash;
mod psa;

use api::{NAME, Version};
use ciphergauge_catalog::{
    Algorithm, BlockCipher, Derivation, Direction, Fault, Instance, Kdf, KeyInstance, Mode, Operation, Outcome,
    PublicKeyScheme,
};
use ciphergauge_platform::Package;
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity, Opened};
use psa::Psa;

use crate::{
    common::lacks,
    dynamic::{Native, SharedLibrary},
};

pub(crate) const NATIVE: Native = Native {
    title: "Mbed TLS's libmbedcrypto",
    symbol: "mbedtls_platform_zeroize",
    file_names: &["libmbedcrypto.so.#", "libmbedcrypto.#.dylib", "mbedcrypto.dll", "libmbedcrypto.dll"],
    versions: 3..32,
    package: Package::new("Mbed TLS", ["libmbedtls-dev", "mbedtls", "mbedtls", "mbedtls", "mbedtls"]),
    adapt,
};

struct MbedTls {
    library: SharedLibrary,
    name: &'static str,
    version: String,
    has_modules: bool,
    psa: Outcome<&'static Psa>,
}

fn adapt(library: SharedLibrary) -> Opened {
    // From version 4, the cryptography is a project of its own, with its own numbers.
    let (name, functions) = match Version::load_family(&library, "tf_psa_crypto_") {
        Ok(functions) => ("Mbed TLS's TF-PSA-Crypto", functions),
        Err(_) => (NAME, Version::load_family(&library, "mbedtls_")?),
    };
    // SAFETY: takes no arguments.
    let [major, minor, patch, _] = unsafe { (functions.version_get_number)() }.to_be_bytes();
    let (version, release) = (format!("{major}.{minor}.{patch}"), if name == NAME { (major, minor) } else { (4, 0) });
    if release < (2, 16) {
        return Err(format!("this is Mbed TLS {version}; ciphergauge works with 2.16 and later"));
    }
    let (has_modules, psa) = (release < (3, 0), Psa::start(&library, release));
    if !has_modules {
        psa.clone().map_err(|fault| fault.to_string())?;
    }
    Ok(Box::new(MbedTls { library, name, version, has_modules, psa }))
}

impl MbedTls {
    fn goes_through_psa(&self, algorithm: &Algorithm) -> bool {
        let is_later =
            matches!(algorithm, Algorithm::AesCmac { .. } | Algorithm::Kdf(Kdf::Hkdf { .. }) | Algorithm::PublicKey(_));
        is_later || !self.has_modules
    }
}

impl Adapter for MbedTls {
    fn identity(&self) -> Identity {
        Identity { name: self.name.into(), version: self.version.clone(), file: self.library.file_of(NATIVE.symbol) }
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        match self.goes_through_psa(&Algorithm::Kdf(kdf)) {
            true => psa::derivation(self.psa.clone()?, kdf),
            false => hash::pbkdf2(&self.library, kdf),
        }
    }

    fn key_instance(&self, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        psa::key_instance(self.psa.clone()?, scheme)
    }

    fn admit(&self, job: &Job) -> Outcome {
        match job.threads > 1 && self.goes_through_psa(&job.algorithm) && !self.psa.clone()?.is_thread_safe {
            true => Err(Fault::unsupported(
                "its PSA calls are safe in threads only from 3.6, in a build with MBEDTLS_THREADING_C",
            )),
            false => Ok(()),
        }
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        let library = &self.library;
        match *algorithm {
            _ if self.goes_through_psa(algorithm) => psa::instance(self.psa.clone()?, algorithm, direction),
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
        if self.goes_through_psa(&job.algorithm) {
            let has_key = job.algorithm.key_bytes() > 0 || job.algorithm.public_key().is_some();
            return (has_key && !matches!(job.operation, Operation::Stream | Operation::Keygen))
                .then(|| "Mbed TLS's PSA interface sets the key up again for every call.".into());
        }
        matches!(job.algorithm, Algorithm::Block(_, Mode::Ecb))
            .then(|| "Mbed TLS's ECB takes one block at a time, so this is one call for each block.".into())
    }
}
