//! Where the inputs of a class come from.

use ciphergauge_catalog::der_integers;
use fastrand::Rng;
use num_bigint::BigUint;

#[derive(Clone, Debug)]
pub(crate) enum Source {
    /// One of these; a fixed input is a pool of one.
    Pool(Vec<Vec<u8>>),
    Random {
        bytes: usize,
    },
    /// Letters and digits, because some libraries take only text for a password.
    Text {
        bytes: usize,
    },
    /// `valid`, with the byte `at` changed at random.
    Forged {
        valid: Vec<u8>,
        at: usize,
    },
}

impl Source {
    pub fn append(&self, to: &mut Vec<u8>, random: &mut Rng) {
        let start = to.len();
        match self {
            Self::Pool(pool) => to.extend(&pool[random.usize(..pool.len())]),
            Self::Random { bytes } => {
                to.resize(start + bytes, 0);
                random.fill(&mut to[start..]);
            }
            Self::Text { bytes } => to.extend((0..*bytes).map(|_| random.alphanumeric() as u8)),
            Self::Forged { valid, at } => {
                to.extend(valid);
                to[start + at] ^= random.u8(1..);
            }
        }
    }
}

pub(crate) fn random_bytes(bytes: usize, random: &mut Rng) -> Vec<u8> {
    let mut made = Vec::new();
    Source::Random { bytes }.append(&mut made, random);
    made
}

/// The RSA encryption of random bytes, which are no valid padding. `None` unless `public` is a key of PKCS #1.
pub(crate) fn badly_padded(public: &[u8], starts_with_zero: bool, random: &mut Rng) -> Option<Vec<u8>> {
    let [modulus, exponent] = der_integers(public)?[..] else { return None };
    let mut padded = random_bytes(modulus.len(), random);
    // The modulus has its top bit set, so this stays below it.
    *padded.first_mut()? = if starts_with_zero { 0 } else { random.u8(1..0x80) };
    let [padded, exponent, big_modulus] = [&padded, exponent, modulus].map(BigUint::from_bytes_be);
    let digits = padded.modpow(&exponent, &big_modulus).to_bytes_be();
    Some([vec![0; modulus.len() - digits.len()], digits].concat())
}

#[cfg(test)]
mod tests {
    use ciphergauge_catalog::Algorithm;

    use super::*;

    #[test]
    fn a_forgery_differs_in_its_one_byte_every_time() {
        let (source, mut random) = (Source::Forged { valid: vec![7; 4], at: 1 }, Rng::with_seed(1));
        let mut all = Vec::new();
        (0..2000).for_each(|_| source.append(&mut all, &mut random));
        assert!(all.chunks(4).all(|each| matches!(each, [7, changed, 7, 7] if *changed != 7)));
    }

    #[test]
    fn a_bad_padding_decrypts_to_the_first_byte_of_its_class() {
        let pair = &"rsa-2048-oaep".parse::<Algorithm>().unwrap().specimen().unwrap().pair;
        let key = Vec::from_iter(der_integers(&pair.private).unwrap().into_iter().map(BigUint::from_bytes_be));
        for starts_with_zero in [true, false] {
            let ciphertext = badly_padded(&pair.public, starts_with_zero, &mut Rng::with_seed(1)).unwrap();
            let padded = BigUint::from_bytes_be(&ciphertext).modpow(&key[3], &key[1]).to_bytes_be();
            assert_eq!((ciphertext.len(), padded.len()), (256, if starts_with_zero { 255 } else { 256 }));
        }
    }
}
