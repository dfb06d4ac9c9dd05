//! SHA-0 and the original RIPEMD against known answers and their oracles.

use ciphergauge_catalog::{Algorithm, Direction, Fault, Hash, HashFunction, Instance};
use ciphergauge_kernels::{Variant, instance};
use fastrand::Rng;

use crate::oracle::hashes::{ripemd0, sha0};
use crate::support::random_bytes;

fn kernel(function: HashFunction) -> Box<dyn Hash> {
    match instance(&Algorithm::Hash(function), Direction::Encrypt, Variant::Portable) {
        Ok(Instance::Hash(hash)) => hash,
        _ => panic!("builtin has no hash {function:?}"),
    }
}

fn oracle(function: HashFunction, message: &[u8]) -> Vec<u8> {
    if function == HashFunction::Sha0 { sha0(message) } else { ripemd0(message) }
}

fn check(function: HashFunction, answers: &[(&[u8], &str)]) {
    let (mut hash, mut digest) = (kernel(function), vec![0; function.digest_bytes()]);
    for &(message, expected) in answers {
        hash.digest(message, &mut digest).unwrap();
        assert_eq!(hex::encode(&digest), expected, "kernel, {} bytes", message.len());
        assert_eq!(hex::encode(oracle(function, message)), expected, "oracle, {} bytes", message.len());
    }
}

/// The first three are in sphlib's test suite; the rest, with Roe's two messages, are sphlib's output.
#[test]
fn sha0_known_answers() {
    check(
        HashFunction::Sha0,
        &[
            (b"abc", "0164b8a914cd2a5e74c4f7ff082c4d97f1edf880"),
            (b"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", "d2516ee1acfa5baf33dfc1c471e438449ef134c8"),
            (&vec![b'a'; 1_000_000], "3232affa48628a26653b5aaa44541fd90d690603"),
            (b"", "f96cea198ad1dd5617ac084a3d92c6107708c0ef"),
            (&[0; 64], "e7d2105da9833fe19bc2535d9da7d43f279d2f6f"),
            (&vec![0; 6_400_000], "e88e87257567a88c1485b29c082e4fec2f0d51c2"),
        ],
    );
}

/// The first four are in sphlib's test suite; Roe's two messages are sphlib's output.
#[test]
fn ripemd0_known_answers() {
    check(
        HashFunction::Ripemd0,
        &[
            (b"", "9f73aa9b372a9dacfb86a6108852e2d9"),
            (b"abc", "3f14bad4c2f9b0ea805e5485d3d6882d"),
            (b"message digest", "5f5c7ebe1abbb3c7036482942d5f9d49"),
            (&b"1234567890".repeat(8), "dfd6b45f60fe79bbbde87c6bfc6580a5"),
            (&[0; 64], "e5f99191155aa6af407f0423c49cae7f"),
            (&vec![0; 6_400_000], "0addddd9655c996c0a7f242b422a921e"),
        ],
    );
}

#[test]
fn every_length_split_at_every_byte() {
    let text = random_bytes(&mut Rng::with_seed(4), 200);
    for function in [HashFunction::Sha0, HashFunction::Ripemd0] {
        let (mut hash, mut digest) = (kernel(function), vec![0; function.digest_bytes()]);
        for length in 0..=text.len() {
            let expected = oracle(function, &text[..length]);
            for split in 0..=length {
                hash.absorb(b"an unfinished message").unwrap();
                hash.start().unwrap();
                for piece in [&text[..split / 2], &text[split / 2..split], &text[split..length]] {
                    hash.absorb(piece).unwrap();
                }
                hash.finish(&mut digest).unwrap();
                assert_eq!(digest, expected, "{function:?}, {length} bytes split at {split}");
            }
        }
    }
}

#[test]
fn a_digest_of_the_wrong_length_is_refused() {
    let outcome = kernel(HashFunction::Sha0).digest(b"abc", &mut [0; 16]);
    assert_eq!(outcome, Err(Fault::unsupported("the digest has 20 bytes, not 16")));
}
