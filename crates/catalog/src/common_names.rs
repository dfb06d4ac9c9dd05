//! What people call algorithms, beyond the spellings that name one exactly.

use wildmatch::WildMatch;

use crate::{Algorithm, Class};

/// A glob of our names, and what those are also called. A hyphen parts the words of one name.
///
/// These only find an algorithm. They do not name it for a run, since most stand for several, and since Kyber,
/// Dilithium, SPHINCS+ and Keccak differ from the standards that were made of them.
const COMMON_NAMES: &[(&str, &str)] = &[
    ("aes-*", "rijndael"),
    ("des-???", "single-des"),
    ("des-ede-*", "2des 2tdea two-key"),
    ("des-ede3-???", "triple-des 3tdea three-key"),
    ("des-xex3-*", "desx"),
    ("magma-*", "gost"),
    ("sha224", "sha2"),
    ("sha256", "sha2"),
    ("sha384", "sha2"),
    ("sha512*", "sha2"),
    ("sha3-*", "keccak"),
    ("shake*", "keccak"),
    ("kmac*", "keccak"),
    ("aes-*-cmac", "omac"),
    ("rsa-????", "pkcs1"),
    ("*-p256", "nist-p256 secp256r1 prime256v1"),
    ("*-p384", "nist-p384 secp384r1"),
    ("*-p521", "nist-p521 secp521r1"),
    ("*-secp256k1", "k256 bitcoin"),
    ("*25519*", "curve25519"),
    ("*d448", "curve448 goldilocks"),
    ("x448", "goldilocks"),
    ("ed*", "eddsa edwards"),
    ("*ml-kem-*", "crystals-kyber fips-203"),
    ("x25519-ml-kem-*", "hybrid"),
    ("ml-dsa-*", "crystals-dilithium fips-204"),
    ("ml-dsa-44", "dilithium2"),
    ("ml-dsa-65", "dilithium3"),
    ("ml-dsa-87", "dilithium5"),
    ("slh-dsa-*", "sphincs-plus fips-205"),
    ("tls*", "ssl https handshake"),
    ("*-xts", "disk"),
];

pub(crate) fn all_common_names() -> impl Iterator<Item = &'static str> {
    COMMON_NAMES.iter().flat_map(|(_, names)| names.split([' ', '-'])).filter(|word| word.len() > 4)
}

pub(crate) fn common_names(name: &str) -> impl Iterator<Item = &'static str> {
    let rows = COMMON_NAMES.iter().filter(move |(glob, _)| WildMatch::new(glob).matches(name));
    rows.flat_map(|(_, names)| names.split(' '))
}

/// The kinds of algorithm to which it belongs.
pub(crate) fn kinds(algorithm: &Algorithm) -> Vec<&'static str> {
    let of_class: &[&str] = match algorithm.class() {
        Class::Hash => &["digest"],
        Class::Aead => &["authenticated-encryption"],
        Class::Kdf if algorithm.to_string().starts_with("hkdf") => &["key-derivation"],
        Class::Kdf => &["key-derivation", "password-hashing"],
        Class::Signature => &["signing", "public-key"],
        Class::Kem => &["key-exchange", "key-encapsulation", "public-key"],
        Class::Agreement => &["key-exchange", "key-agreement", "diffie-hellman", "ecdhe", "public-key"],
        Class::Mac | Class::Cipher | Class::Tls | Class::Closure => &[],
    };
    let of_problem: &[&str] = match algorithm.public_key() {
        Some(scheme) if scheme.is_post_quantum() => &["post-quantum", "pq", "pqc", "quantum-safe"],
        Some(scheme) if scheme.rsa_bits().is_none() => &["elliptic-curve", "ecc"],
        Some(_) | None => &[],
    };
    [&[algorithm.class().name(), algorithm.standing().name()][..], of_class, of_problem].concat()
}

#[test]
fn every_common_name_is_of_a_listed_algorithm() {
    let names = Vec::from_iter(Algorithm::listed().iter().map(ToString::to_string));
    for (glob, _) in COMMON_NAMES {
        assert!(names.iter().any(|name| WildMatch::new(glob).matches(name)), "{glob}");
    }
}
