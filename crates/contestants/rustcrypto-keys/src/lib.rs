//! RustCrypto's public-key and password crates, with the dalek curves, behind the catalog's interfaces.
//!
//! A crate of its own, because it is optimised even in a debug build: an RSA key would otherwise take minutes.
//! Internal to ciphergauge: nothing here is a stable interface.

mod common;
mod curve25519;
mod hybrid;
mod lattices;
mod passwords;
mod prime_curves;
mod rsa_schemes;
mod slh;

use ciphergauge_catalog::{KeyInstance, Outcome, PublicKeyScheme};
pub use passwords::derivation;

/// Each timed crate with its version, as pinned in the manifest.
pub const VERSIONS: &str = "argon2 0.6.0, bcrypt 0.19.3, ed25519-dalek 3.0.0, hkdf 0.13.0, k256 0.14.0, ml-dsa 0.1.3, \
    ml-kem 0.3.8, p256 0.14.0, p384 0.14.0, p521 0.14.1, pbkdf2 0.13.0, rsa 0.10.0, scrypt 0.12.0, slh-dsa 0.2.0, \
    x25519-dalek 3.0.0";

pub fn instance(scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
    match scheme {
        PublicKeyScheme::Rsa { bits, hash } => rsa_schemes::signature(bits, hash, false),
        PublicKeyScheme::RsaPss { bits, hash } => rsa_schemes::signature(bits, hash, true),
        PublicKeyScheme::RsaOaep { bits } => Ok(rsa_schemes::oaep(bits)),
        PublicKeyScheme::Ecdsa { curve, hash } => prime_curves::ecdsa(curve, hash),
        PublicKeyScheme::Ecdh(curve) => prime_curves::ecdh(curve),
        PublicKeyScheme::Ed25519 => Ok(curve25519::ed25519()),
        PublicKeyScheme::X25519 => Ok(curve25519::x25519()),
        PublicKeyScheme::MlKem(set) => Ok(lattices::ml_kem(set)),
        PublicKeyScheme::MlDsa(set) => Ok(lattices::ml_dsa(set)),
        PublicKeyScheme::X25519MlKem768 => Ok(hybrid::instance()),
        PublicKeyScheme::SlhDsa(set) => Ok(slh::instance(set)),
        PublicKeyScheme::Ed448 | PublicKeyScheme::X448 | PublicKeyScheme::Sm2 => Err(common::not_compiled_in()),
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
