//! The integers of keys and signatures, for libraries that take them one by one.

use ciphergauge_catalog::{Fault, Outcome, der_integers, der_sequence};
use num_bigint::BigUint;

/// A big-endian integer in exactly `length` bytes, if it fits.
pub(crate) fn padded(digits: &[u8], length: usize) -> Option<Vec<u8>> {
    let digits = &digits[digits.iter().take_while(|byte| **byte == 0).count()..];
    Some([&vec![0; length.checked_sub(digits.len())?], digits].concat())
}

/// The r and s of a signature in DER, side by side.
pub(crate) fn raw_signature(der: &[u8], scalar_bytes: usize) -> Outcome<Vec<u8>> {
    let halves = || {
        let [r, s] = der_integers(der)?.try_into().ok()?;
        Some([padded(r, scalar_bytes)?, padded(s, scalar_bytes)?].concat())
    };
    halves().ok_or(Fault::Refused)
}

/// PKCS #1's `RSAPrivateKey` and `RSAPublicKey`. `inverse` is that of `q`, modulo `p`.
pub(crate) fn rsa_pair([n, e, d, p, q, inverse]: [&[u8]; 6]) -> (Vec<u8>, Vec<u8>) {
    let [dp, dq] =
        [p, q].map(|prime| (BigUint::from_bytes_be(d) % (BigUint::from_bytes_be(prime) - 1_u8)).to_bytes_be());
    (der_sequence(&[&[], n, e, d, p, q, &dp, &dq, inverse]), der_sequence(&[n, e]))
}

#[test]
fn a_published_rsa_key_is_rebuilt_from_six_of_its_integers() {
    let pair = &"rsa-2048".parse::<ciphergauge_catalog::Algorithm>().unwrap().specimen().unwrap().pair;
    let all = der_integers(&pair.private).unwrap();
    assert_eq!(rsa_pair([1, 2, 3, 4, 5, 8].map(|at| all[at])), (pair.private.clone(), pair.public.clone()));
}

#[test]
fn an_integer_that_does_not_fit_refuses_the_signature() {
    assert_eq!(raw_signature(&der_sequence(&[&[1], &[0x80, 2]]), 2), Ok(vec![0, 1, 0x80, 2]));
    assert_eq!(raw_signature(&der_sequence(&[&[1], &[1, 0, 2]]), 2), Err(Fault::Refused));
}
