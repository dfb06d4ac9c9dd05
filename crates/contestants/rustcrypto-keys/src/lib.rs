//! RustCrypto's public-key and password crates, with the dalek curves, behind the catalog's interfaces.
//!
//! A crate of its own, because it is optimised even in a debug build: an RSA key would otherwise take minutes.
//! Internal to ciphergauge: nothing here is a stable interface.

mod curve25519;
mod lattices;
mod nist_curves;
mod passwords;
mod rsa_schemes;

use ciphergauge_catalog::{Fault, KeyInstance, Outcome, PublicKeyScheme};
pub use passwords::derivation;

/// Each contestant crate with its version, as pinned in the manifest.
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

/// Evaluates `$body` with `$digest` standing for the type of `$hash`.
macro_rules! with_hash {
    ($hash:expr, $digest:ident => $body:expr) => {
        with_hash!($hash, $digest => $body; Sha1 sha1, Sha224 sha2, Sha256 sha2, Sha384 sha2, Sha512 sha2)
    };
    ($hash:expr, $digest:ident => $body:expr; $($name:ident $home:ident),+) => {
        match $hash {
            $(ciphergauge_catalog::HashFunction::$name => {
                type $digest = $home::$name;
                $body
            })+
            _ => return Err(ciphergauge_catalog::Fault::unsupported("it is compiled in only with SHA-1 and SHA-2")),
        }
    };
}
use with_hash;

/// The keys that an instance holds.
struct Pair<Private, Public> {
    private: Option<Private>,
    public: Option<Public>,
}

impl<Private, Public> Default for Pair<Private, Public> {
    fn default() -> Self {
        Self { private: None, public: None }
    }
}

impl<Private, Public> Pair<Private, Public> {
    fn private(&self) -> Outcome<&Private> {
        self.private.as_ref().ok_or_else(|| Fault::failed("used before its private key was set"))
    }

    fn public(&self) -> Outcome<&Public> {
        self.public.as_ref().ok_or_else(|| Fault::failed("used before its public key was set"))
    }

    fn set_private<E>(&mut self, parsed: Result<Private, E>) -> Outcome {
        self.private = Some(parsed.map_err(|_| Fault::failed("RustCrypto does not take this private key"))?);
        Ok(())
    }

    fn set_public<E>(&mut self, parsed: Result<Public, E>) -> Outcome {
        self.public = Some(parsed.map_err(refused)?);
        Ok(())
    }
}

fn refused<E>(_: E) -> Fault {
    Fault::Refused
}

fn failed(error: impl std::fmt::Display) -> Fault {
    Fault::failed(format!("RustCrypto: {error}"))
}

fn random<const N: usize>() -> Outcome<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(failed)?;
    Ok(bytes)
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
