//! The inputs that a standard or a library's own rules forbid, though the algorithm is defined on them.

use ciphergauge_catalog::{Algorithm, BlockCipher, Class, HashFunction, Kdf, KnownAnswer, der_integers};

/// 112 bits, the least that NIST accepts of a secret.
const LEAST_SECRET_BYTES: usize = 14;

/// What a library may refuse about this case, if anything.
pub(super) fn objection(algorithm: &Algorithm, answer: &KnownAnswer) -> Option<&'static str> {
    use BlockCipher::{Des, DesEde, DesEde3};
    let KnownAnswer { key, pair, iv, input, output, .. } = answer;
    let unless = |is_usual: bool, what| (!is_usual).then_some(what);
    match algorithm {
        Algorithm::AesXts { .. } => unless(key[..key.len() / 2] != key[key.len() / 2..], "XTS with two equal keys"),
        Algorithm::Block(Des | DesEde | DesEde3, _) => unless(!is_weak_des(key), "a weak or repeated DES key"),
        Algorithm::Hmac(_) => unless(key.len() >= LEAST_SECRET_BYTES, "a key under 112 bits"),
        Algorithm::Aead(_) => {
            let tag_bytes = output.len().saturating_sub(input.len());
            unless(iv.len() == algorithm.iv_bytes() && tag_bytes >= 12, "this length of nonce or tag")
        }
        Algorithm::Kdf(kdf) => {
            let is_long = iv.len() >= Kdf::SALT_BYTES && input.len().min(output.len()) >= LEAST_SECRET_BYTES;
            unless(is_long && kdf.work() >= 1000.0, "a short salt, password or key, or so little work")
        }
        Algorithm::PublicKey(scheme) if scheme.class() == Class::Agreement => {
            unless(output.iter().any(|byte| *byte != 0), "a point of low order")
        }
        Algorithm::PublicKey(scheme) => {
            let exponent = scheme.rsa_bits().and_then(|_| der_integers(&pair.public)?.get(1).copied());
            unless(scheme.hash() != Some(HashFunction::Sha1), "signatures with SHA-1")
                .or(unless(scheme.security_bits() >= 112, "a modulus under 2048 bits"))
                .or(unless(exponent.is_none_or(|exponent| exponent == [1, 0, 1]), "an exponent other than 65537"))
        }
        _ => None,
    }
}

/// The weak and semi-weak keys are made of six bytes, parity aside. Triple DES with a key repeated is single DES.
fn is_weak_des(key: &[u8]) -> bool {
    let parts = Vec::from_iter(key.as_chunks::<8>().0.iter().map(|part| part.map(|byte| byte & 0xfe)));
    let is_weak = |part: &[u8; 8]| part.iter().all(|byte| [0x00, 0x0e, 0x1e, 0xe0, 0xf0, 0xfe].contains(byte));
    parts.iter().enumerate().any(|(index, part)| is_weak(part) || parts[..index].contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unusual_input_may_be_refused() {
        let of = |name: &str, key: &str| {
            objection(&name.parse().unwrap(), &KnownAnswer { key: hex::decode(key).unwrap(), ..KnownAnswer::default() })
        };
        assert!(of("aes-128-xts", &"0123".repeat(16)).is_some());
        assert!(of("aes-128-xts", &("01".repeat(31) + "02")).is_none());
        assert!(of("des-ecb", "e001e001f101f101").is_some() && of("des-ecb", "0123456789abcdef").is_none());
        assert!(of("des-ede-ecb", "0123456789abcdef0023456789abcdef").is_some());
        assert!(of("aes-128-ecb", &"00".repeat(16)).is_none());
        for name in ["aes-128-gcm", "hmac-sha512-256", "rsa-2048", "x25519", "ml-dsa-44"] {
            let algorithm: Algorithm = name.parse().unwrap();
            assert!(algorithm.known_answers().iter().any(|answer| objection(&algorithm, answer).is_none()), "{name}");
        }
    }
}
