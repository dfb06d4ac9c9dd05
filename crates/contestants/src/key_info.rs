//! Keys in the wrappings that libraries import and export: X.509's `SubjectPublicKeyInfo`, and PKCS #8.

use ciphergauge_catalog::{
    Keys, MlDsaSet, MlKemSet, PrimeCurve, PublicKeyScheme, SlhDsaSet,
    der::{BIT_STRING, INTEGER, OCTET_STRING, SEQUENCE, element, split_element},
};

use crate::integers::padded;

const OBJECT_IDENTIFIER: u8 = 0x06;
/// How a seed is marked in an ML-KEM or ML-DSA key.
const SEED: u8 = 0x80;
const EC_PUBLIC_KEY: u8 = 0xa1;

/// From RFC 8017, 5480 and 8410, and NIST's register of objects.
fn algorithm_identifier(scheme: PublicKeyScheme) -> Vec<u8> {
    let identifier = |arcs: &[u8]| element(OBJECT_IDENTIFIER, arcs);
    let on_curve = |curve: &[u8]| [identifier(b"\x2a\x86\x48\xce\x3d\x02\x01"), identifier(curve)].concat();
    let by_nist = |kind: u8, number: u8| identifier(&[0x60, 0x86, 0x48, 1, 0x65, 3, 4, kind, number]);
    let content = match scheme {
        PublicKeyScheme::Rsa { .. } | PublicKeyScheme::RsaPss { .. } | PublicKeyScheme::RsaOaep { .. } => {
            [identifier(b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01"), vec![5, 0]].concat()
        }
        PublicKeyScheme::Ecdsa { curve, .. } | PublicKeyScheme::Ecdh(curve) => on_curve(match curve {
            PrimeCurve::P256 => b"\x2a\x86\x48\xce\x3d\x03\x01\x07",
            PrimeCurve::P384 => b"\x2b\x81\x04\x00\x22",
            PrimeCurve::P521 => b"\x2b\x81\x04\x00\x23",
            PrimeCurve::Secp256k1 => b"\x2b\x81\x04\x00\x0a",
        }),
        PublicKeyScheme::Sm2 => on_curve(b"\x2a\x81\x1c\xcf\x55\x01\x82\x2d"),
        PublicKeyScheme::X448 => identifier(b"\x2b\x65\x6f"),
        PublicKeyScheme::Ed448 => identifier(b"\x2b\x65\x71"),
        PublicKeyScheme::SlhDsa(set) => by_nist(3, 20 + SlhDsaSet::all().take_while(|each| *each != set).count() as u8),
        // It has none, and no library takes it wrapped.
        PublicKeyScheme::X25519MlKem768 => Vec::new(),
        PublicKeyScheme::X25519 => identifier(b"\x2b\x65\x6e"),
        PublicKeyScheme::Ed25519 => identifier(b"\x2b\x65\x70"),
        PublicKeyScheme::MlDsa(MlDsaSet::MlDsa44) => by_nist(3, 17),
        PublicKeyScheme::MlDsa(MlDsaSet::MlDsa65) => by_nist(3, 18),
        PublicKeyScheme::MlDsa(MlDsaSet::MlDsa87) => by_nist(3, 19),
        PublicKeyScheme::MlKem(MlKemSet::MlKem512) => by_nist(4, 1),
        PublicKeyScheme::MlKem(MlKemSet::MlKem768) => by_nist(4, 2),
        PublicKeyScheme::MlKem(MlKemSet::MlKem1024) => by_nist(4, 3),
    };
    element(SEQUENCE, &content)
}

pub(crate) fn wrap_public(scheme: PublicKeyScheme, public: &[u8]) -> Vec<u8> {
    element(SEQUENCE, &[algorithm_identifier(scheme), element(BIT_STRING, &[&[0], public].concat())].concat())
}

pub(crate) fn unwrap_public(info: &[u8]) -> Option<Vec<u8>> {
    let (_, rest) = split_element(SEQUENCE, split_element(SEQUENCE, info)?.0)?;
    Some(split_element(BIT_STRING, rest)?.0.get(1..)?.into())
}

/// PKCS #8 as key files have it: an elliptic key with its public half, and a post-quantum one as its seed if that is known.
pub fn key_file(scheme: PublicKeyScheme, keys: &Keys) -> Vec<u8> {
    let public = element(EC_PUBLIC_KEY, &element(BIT_STRING, &[&[0], &keys.public[..]].concat()));
    let is_seed = !is_kept_bare(scheme) && !keys.seed.is_empty();
    wrap(scheme, &Keys { private: if is_seed { Vec::new() } else { keys.private.clone() }, ..keys.clone() }, public)
}

pub(crate) fn wrap_private(scheme: PublicKeyScheme, keys: &Keys) -> Vec<u8> {
    wrap(scheme, keys, Vec::new())
}

/// Whether PKCS #8 holds its private key as it is.
fn is_kept_bare(scheme: PublicKeyScheme) -> bool {
    scheme.rsa_bits().is_some() || matches!(scheme, PublicKeyScheme::SlhDsa(_))
}

/// `more` follows an elliptic key's scalar.
fn wrap(scheme: PublicKeyScheme, keys: &Keys, more: Vec<u8>) -> Vec<u8> {
    let key = match scheme {
        _ if is_kept_bare(scheme) => keys.private.clone(),
        _ if scheme.scalar_bytes().is_some() => {
            element(SEQUENCE, &[element(INTEGER, &[1]), element(OCTET_STRING, &keys.private), more].concat())
        }
        _ if keys.private.is_empty() => element(SEED, &keys.seed),
        _ => element(OCTET_STRING, &keys.private),
    };
    element(SEQUENCE, &[element(INTEGER, &[0]), algorithm_identifier(scheme), element(OCTET_STRING, &key)].concat())
}

/// The pair of `public` and the key in a PKCS #8 structure.
pub(crate) fn unwrap_private(scheme: PublicKeyScheme, info: &[u8], public: Vec<u8>) -> Option<Keys> {
    let (_, rest) = split_element(INTEGER, split_element(SEQUENCE, info)?.0)?;
    let (key, _) = split_element(OCTET_STRING, split_element(SEQUENCE, rest)?.1)?;
    let octets = |encoded| split_element(OCTET_STRING, encoded);
    let (seed, private): (&[u8], &[u8]) = match (scheme.scalar_bytes(), split_element(SEQUENCE, key)) {
        _ if is_kept_bare(scheme) => (&[], key),
        // Botan 2 leaves out a scalar's leading zeros.
        (Some(bytes), fields) => {
            let private = padded(octets(split_element(INTEGER, fields?.0)?.1)?.0, bytes)?;
            return Some(Keys { private, public, seed: Vec::new() });
        }
        (_, Some((both, _))) => octets(both).and_then(|(seed, rest)| Some((seed, octets(rest)?.0)))?,
        (_, None) => match split_element(SEED, key) {
            Some((seed, _)) => (seed, &[]),
            None => (&[], octets(key)?.0),
        },
    };
    Some(Keys { private: private.into(), public, seed: seed.into() })
}

#[cfg(test)]
mod tests {
    use ciphergauge_catalog::Algorithm;

    use super::*;

    /// The example of RFC 8410, section 10.3.
    #[test]
    fn an_ed25519_key_has_the_published_wrapping() {
        let private = hex::decode("d4ee72dbf913584ad5b6d8f1f769f8ad3afe7c28cbf1d4fbe097a88f44755842").unwrap();
        let wrapped = wrap_private(PublicKeyScheme::Ed25519, &Keys { private: private.clone(), ..Keys::default() });
        assert_eq!(hex::encode(wrapped), format!("302e020100300506032b657004220420{}", hex::encode(private)));
    }

    #[test]
    fn every_key_survives_wrapping() {
        for scheme in PublicKeyScheme::listed() {
            let pair = Algorithm::PublicKey(scheme).specimen().unwrap().pair.clone();
            let forms = [Keys { seed: Vec::new(), ..pair.clone() }, Keys { private: Vec::new(), ..pair }];
            for pair in
                &forms[..if matches!(scheme, PublicKeyScheme::MlKem(_) | PublicKeyScheme::MlDsa(_)) { 2 } else { 1 }]
            {
                let public = unwrap_public(&wrap_public(scheme, &pair.public)).unwrap();
                assert_eq!(
                    unwrap_private(scheme, &wrap_private(scheme, pair), public).as_ref(),
                    Some(pair),
                    "{scheme}"
                );
            }
        }
    }
}
