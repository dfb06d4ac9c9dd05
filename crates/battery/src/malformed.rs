//! Signatures and ciphertexts that pass the arithmetic and break a rule, so that only a check of the rule refuses them.

use ciphergauge_catalog::{Keys, PrimeCurve, PublicKeyScheme, der_integers, der_sequence};
use num_bigint::BigUint;

use crate::change::Change;

const P256_ORDER: &[u8] = b"ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551";
const P384_ORDER: &[u8] =
    b"ffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973";
const P521_ORDER: &[u8] = b"01ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
    fa51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409";
const SECP256K1_ORDER: &[u8] = b"fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141";
const ED25519_ORDER: &[u8] = b"1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed";

/// Adds the modulus or the group's order to the last number, where there is room.
pub(crate) fn unreduced(scheme: PublicKeyScheme, pair: &Keys, original: &[u8]) -> Option<Vec<u8>> {
    let order = |digits| BigUint::parse_bytes(digits, 16);
    match scheme {
        PublicKeyScheme::Ed25519 => {
            let (point, scalar) = original.split_at_checked(32)?;
            Some([point, &(BigUint::from_bytes_le(scalar) + order(ED25519_ORDER)?).to_bytes_le()].concat())
        }
        PublicKeyScheme::Ecdsa { curve, .. } => {
            let [r, s] = der_integers(original)?.try_into().ok()?;
            let order = order(match curve {
                PrimeCurve::P256 => P256_ORDER,
                PrimeCurve::P384 => P384_ORDER,
                PrimeCurve::P521 => P521_ORDER,
                PrimeCurve::Secp256k1 => SECP256K1_ORDER,
            })?;
            Some(der_sequence(&[r, &(BigUint::from_bytes_be(s) + order).to_bytes_be()]))
        }
        _ => padded(&(BigUint::from_bytes_be(original) + Rsa::of(scheme, pair)?.modulus), original.len()),
    }
}

/// Changes ECDSA's r and s, side by side, and leaves their encoding sound: some libraries overlook a flaw in that.
pub(crate) fn changed_integers(scalar_bytes: usize, signature: &[u8], change: Change) -> Option<Vec<u8>> {
    let integers = der_integers(signature)?.into_iter().map(|each| padded(&BigUint::from_bytes_be(each), scalar_bytes));
    let changed = change.apply(&integers.collect::<Option<Vec<_>>>()?.concat())?;
    let (r, s) = changed.split_at_checked(scalar_bytes)?;
    Some(der_sequence(&[r, s])).filter(|forged| forged != signature)
}

/// Changes the padded message inside an RSA signature, with the help of the private key.
pub(crate) fn changed_padding(
    scheme: PublicKeyScheme,
    pair: &Keys,
    original: &[u8],
    change: Change,
) -> Option<Vec<u8>> {
    let Rsa { modulus, public, private } = Rsa::of(scheme, pair)?;
    let inner = padded(&BigUint::from_bytes_be(original).modpow(&public, &modulus), original.len())?;
    let changed = Some(BigUint::from_bytes_be(&change.apply(&inner)?)).filter(|changed| *changed < modulus)?;
    padded(&changed.modpow(&private, &modulus), original.len())
}

struct Rsa {
    modulus: BigUint,
    public: BigUint,
    private: BigUint,
}

impl Rsa {
    fn of(scheme: PublicKeyScheme, pair: &Keys) -> Option<Self> {
        let integers = scheme.rsa_bits().and(der_integers(&pair.private))?;
        let [modulus, public, private] = <[&[u8]; 3]>::try_from(integers.get(1..4)?).ok()?.map(BigUint::from_bytes_be);
        Some(Self { modulus, public, private })
    }
}

fn padded(number: &BigUint, length: usize) -> Option<Vec<u8>> {
    let digits = number.to_bytes_be();
    Some([vec![0; length.checked_sub(digits.len())?], digits].concat())
}

#[cfg(test)]
mod tests {
    use ciphergauge_catalog::Algorithm;

    use super::*;

    #[test]
    fn a_change_to_the_padding_leaves_the_digest_in_place() {
        let algorithm: Algorithm = "rsa-2048".parse().unwrap();
        let (scheme, specimen) = (algorithm.public_key().unwrap(), algorithm.specimen().unwrap());
        let Rsa { modulus, public, .. } = Rsa::of(scheme, &specimen.pair).unwrap();
        let inner =
            |signature: &[u8]| padded(&BigUint::from_bytes_be(signature).modpow(&public, &modulus), 256).unwrap();
        let forged =
            changed_padding(scheme, &specimen.pair, &specimen.output, Change::Flip { at: 3, mask: 1 }).unwrap();
        assert_eq!(inner(&forged)[..5], [0, 1, 0xff, 0xfe, 0xff]);
        assert_eq!(inner(&forged)[5..], inner(&specimen.output)[5..]);
    }
}
