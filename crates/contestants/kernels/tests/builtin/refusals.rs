//! What builtin lacks or does not take, and the reasons that it gives.

use ciphergauge_catalog::{Algorithm, BlockCipher, Direction, Fault, HashFunction, Mode};
use ciphergauge_kernels::{Variant, instance};

use crate::support::{cpu_runs, every_cipher, keyed};

const BLOWFISH: Algorithm = Algorithm::Block(BlockCipher::Blowfish { key_bits: 128 }, Mode::Ecb);

fn reason(algorithm: &Algorithm, variant: Variant) -> Option<String> {
    match instance(algorithm, Direction::Encrypt, variant).err()? {
        Fault::Unsupported(reason) => Some(reason.into()),
        fault => panic!("{algorithm}: {fault:?}"),
    }
}

#[test]
fn absences_have_reasons() {
    let ecb = |cipher| Algorithm::Block(cipher, Mode::Ecb);
    for (algorithm, variant, expected) in [
        (Algorithm::ChaCha20, Variant::Portable, "does not have"),
        (Algorithm::Hash(HashFunction::Sha1), Variant::Avx2, "does not have"),
        (ecb(BlockCipher::Aes { key_bits: 128 }), Variant::Avx2, "does not have"),
        (BLOWFISH, Variant::Avx2, "no AVX2 kernel"),
        (Algorithm::Hash(HashFunction::Sha0), Variant::Avx2, "no AVX2 kernel"),
        (Algorithm::Hash(HashFunction::Sha0), Variant::Avx512, "no AVX-512 kernel"),
        (ecb(BlockCipher::Sea { block_bits: 48, word_bits: 16 }), Variant::Portable, "multiple of 6 words"),
        (ecb(BlockCipher::Sea { block_bits: 432, word_bits: 8 }), Variant::Portable, "up to 384"),
        (ecb(BlockCipher::SaferK64 { rounds: 0 }), Variant::Portable, "1 to 13 rounds"),
        (ecb(BlockCipher::SaferK64 { rounds: 14 }), Variant::Portable, "1 to 13 rounds"),
    ] {
        let reason = reason(&algorithm, variant).unwrap();
        assert!(reason.contains(expected), "{algorithm}: {reason}");
    }
    for (variant, lack) in
        [(Variant::Avx2, "this CPU lacks AVX2"), (Variant::Avx512, "this CPU lacks AVX-512 with VBMI, IFMA and GFNI")]
    {
        for algorithm in [Algorithm::NULL, Algorithm::DesInnerCbc, ecb(BlockCipher::Magma)] {
            assert_eq!(reason(&algorithm, variant).as_deref(), (!cpu_runs(variant)).then_some(lack));
        }
    }
}

#[test]
fn wrong_lengths_and_impossible_seeks_are_refused() {
    for algorithm in every_cipher() {
        let (key_bytes, iv_bytes) = (algorithm.key_bytes(), algorithm.iv_bytes());
        let mut cipher = keyed(&algorithm, Direction::Encrypt, Variant::Portable, &vec![1; key_bytes]);
        let wrong =
            |what, wanted, given| Err(Fault::unsupported(format!("the {what} must have {wanted} bytes, not {given}")));
        let others =
            |right: usize| [0, right.saturating_sub(1), right + 1].into_iter().filter(move |&other| other != right);
        if !matches!(algorithm, Algorithm::Block(BlockCipher::Blowfish { .. }, _)) {
            for length in others(key_bytes) {
                assert_eq!(cipher.set_key(&vec![1; length]), wrong("key", key_bytes, length), "{algorithm}");
            }
        }
        for length in others(iv_bytes) {
            assert_eq!(cipher.start(&vec![1; length]), wrong("IV", iv_bytes, length), "{algorithm}");
        }

        let iv = vec![1; iv_bytes];
        assert_eq!(cipher.seek(&iv, 5).is_ok(), algorithm.has_random_access_key_stream(), "{algorithm}");
        if algorithm.needs_whole_blocks() {
            let mut message = vec![7; algorithm.block_bytes() + 1];
            assert!(matches!(cipher.message(&iv, message.as_mut_slice().into()), Err(Fault::Failed(_))), "{algorithm}");
            assert!(message.iter().all(|&byte| byte == 7), "{algorithm} changed a message that it refused");
        }
    }
}

#[test]
fn blowfish_takes_keys_of_1_to_72_bytes() {
    let mut cipher = keyed(&BLOWFISH, Direction::Encrypt, Variant::Portable, &[1]);
    let taken: Vec<_> = (0..80).filter(|&length| cipher.set_key(&vec![1; length]).is_ok()).collect();
    assert_eq!(taken, Vec::from_iter(1..=72));
}
