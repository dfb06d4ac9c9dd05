//! The RustCrypto crates.

use ciphergauge_catalog::{Algorithm, Derivation, Direction, Instance, Kdf, KeyInstance, Outcome, PublicKeyScheme};
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity};

pub(crate) struct RustCrypto;

impl Adapter for RustCrypto {
    fn identity(&self) -> Identity {
        let versions = [ciphergauge_rustcrypto::VERSIONS, ciphergauge_rustcrypto_keys::VERSIONS];
        Identity::compiled_in("RustCrypto", &versions.join(", "))
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        ciphergauge_rustcrypto::instance(algorithm, direction)
    }

    fn key_instance(&self, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        ciphergauge_rustcrypto_keys::instance(scheme)
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        ciphergauge_rustcrypto_keys::derivation(kdf)
    }

    fn note(&self, job: &Job) -> Option<String> {
        matches!(job.algorithm, Algorithm::AesXts { .. }).then(|| {
            "RustCrypto has no XTS; this is its AES in the xts-mode crate, which takes one block at a time.".into()
        })
    }
}
