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
        let note = match job.algorithm {
            Algorithm::AesXts { .. } => {
                "RustCrypto has no XTS; this is its AES in the xts-mode crate, which takes one block at a time."
            }
            Algorithm::Wide(_) => {
                "This is RustCrypto's ciphers in the crate adiantum or hctr2-rs. Disks run Linux's own code, which can differ widely."
            }
            Algorithm::Kdf(Kdf::Bcrypt { .. }) => "This is RustCrypto's Blowfish in the bcrypt crate.",
            Algorithm::PublicKey(PublicKeyScheme::X25519MlKem768) => {
                "This is the crates ml-kem and x25519-dalek, called in turn."
            }
            _ => return None,
        };
        Some(note.into())
    }
}
