//! RustCrypto's public-key and password crates, with the dalek curves, behind the catalog's interfaces.
//!
//! A crate of its own, because it is optimised even in a debug build: an RSA key would otherwise take minutes.
//! Internal to ciphergauge: nothing here is a stable interface.

mod common;
mod curve25519;
mod lattices;
mod nist_curves;
mod passwords;
mod rsa_schemes;

use ciphergauge_catalog::{KeyInstance, Outcome, PublicKeyScheme};
pub use passwords::derivation;

/// Each timed crate with its version, as pinned in the manifest.
pub const VERSIONS: &str = "argon2 0.6.0, ed25519-dalek 3.0.0, ml-dsa 0.1.3, ml-kem 0.3.8, p256 0.14.0, p384 0.14.0, \
    pbkdf2 0.13.0, rsa 0.10.0, scrypt 0.12.0, x25519-dalek 3.0.0";

pub fn instance(scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
    match scheme {
        PublicKeyScheme::Rsa { bits, hash } => rsa_schemes::signature(bits, hash, false),
        PublicKeyScheme::RsaPss { bits, hash } => rsa_schemes::signature(bits, hash, true),
        PublicKeyScheme::RsaOaep { bits } => Ok(rsa_schemes::oaep(bits)),
        PublicKeyScheme::Ecdsa { curve, hash } => nist_curves::ecdsa(curve, hash),
        PublicKeyScheme::EcdhP256 => Ok(nist_curves::ecdh()),
        PublicKeyScheme::Ed25519 => Ok(curve25519::ed25519()),
        PublicKeyScheme::X25519 => Ok(curve25519::x25519()),
        PublicKeyScheme::MlKem(set) => Ok(lattices::ml_kem(set)),
        PublicKeyScheme::MlDsa(set) => Ok(lattices::ml_dsa(set)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reported_versions_are_the_pinned_ones() {
        let manifest = include_str!("../Cargo.toml");
        for (name, version) in super::VERSIONS.split(", ").filter_map(|pin| pin.split_once(' ')) {
            let line = manifest.lines().find(|line| line.starts_with(&format!("{name} ="))).unwrap();
            assert!(line.contains(&format!("\"={version}\"")), "{line}");
        }
    }
}
