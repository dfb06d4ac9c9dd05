//! Values from outside this crate, which the kernels and the oracles must both give.

use ciphergauge_catalog::Direction::{Decrypt, Encrypt};
use ciphergauge_catalog::{Additive, Algorithm, BlockCipher, GostSbox, Mode};

use crate::oracle;
use crate::support::{keyed, unhex, variants};

fn check(algorithm: &Algorithm, key: &str, iv: &str, plaintext: &str, ciphertext: &str) {
    let (key, iv) = (unhex(key), unhex(iv));
    for (direction, input, expected) in [(Encrypt, plaintext, ciphertext), (Decrypt, ciphertext, plaintext)] {
        let output = oracle::cipher(algorithm, direction, &key, &iv, &unhex(input));
        assert_eq!(hex::encode(output), expected, "{algorithm} oracle {direction:?}");
        // Enough copies of an ECB block reach the sliced kernels as well.
        let copies = if matches!(algorithm, Algorithm::Block(_, Mode::Ecb)) && input.len() <= 96 { 257 } else { 1 };
        for variant in variants(algorithm) {
            let mut message = unhex(input).repeat(copies);
            keyed(algorithm, direction, variant, &key).message(&iv, message.as_mut_slice().into()).unwrap();
            assert_eq!(hex::encode(message), expected.repeat(copies), "{algorithm} {variant:?} {direction:?}");
        }
    }
}

fn check_block(cipher: BlockCipher, key: &str, plaintext: &str, ciphertext: &str) {
    check(&Algorithm::Block(cipher, Mode::Ecb), key, "", plaintext, ciphertext);
}

/// `length` bytes that count up from `first`, in hex.
fn counting(first: u8, length: usize) -> String {
    hex::encode((first..=u8::MAX).take(length).collect::<Vec<_>>())
}

/// No published value is known. These come from a separate implementation of the same definition.
#[test]
fn sea() {
    let zeros = "00".repeat(12);
    check_block(BlockCipher::Sea { block_bits: 96, word_bits: 8 }, &zeros, &zeros, "f1c7b5d36da567c05ad7959d");
    for (block_bits, word_bits, ciphertext) in [
        (96, 8, "eafe28cb22e4141ede13e091"),
        (48, 8, "91adc29d138d"),
        (96, 16, "b42d55686cc1093cfdc39ded"),
        (192, 8, "455fb875d44b881ba99cae4f4c39ec4c2be575e25c1392a6"),
        (192, 32, "3b71ef40855c2829f4d68c4e02291083676f4c33a1409f54"),
    ] {
        let (key, plaintext) = (counting(0, block_bits / 8), counting(0xe0, block_bits / 8));
        check_block(BlockCipher::Sea { block_bits, word_bits }, &key, &plaintext, ciphertext);
    }
}

#[test]
fn sea_round_counts() {
    let sizes = [(48, 8), (96, 8), (96, 16), (144, 8), (192, 8), (192, 16), (192, 32), (384, 64)];
    assert_eq!(sizes.map(|(n, b)| oracle::sea::rounds(n, b)), [51, 93, 95, 135, 177, 173, 183, 359]);
}

#[test]
fn sea_intermediate_values() {
    let sea = oracle::sea::Sea::new(8, &unhex(&counting(0, 12)));
    let round_keys = [0, 1, 2, 46].map(|index| hex::encode(sea.bytes(&sea.round_keys[index])));
    assert_eq!(round_keys, ["060708090a0b", "01060c090617", "000124068615", "e82ff2dfad96"]);
    for (rounds, state) in [(1, "e6e7e8e9eaebc500edec13e3"), (47, "234265c81f166a9f6368285f")] {
        let (left, right) = sea.after_rounds(rounds, Encrypt, &unhex(&counting(0xe0, 12)));
        assert_eq!(hex::encode([left, right].concat()), state);
    }
}

/// The one doubtful point of the definition: this is what the other reading gives.
#[test]
fn sea_with_the_middle_key_taken_after_the_switch_is_another_cipher() {
    let mut sea = oracle::sea::Sea::new(8, &unhex(&counting(0, 12)));
    sea.round_keys[46] = sea.round_keys[45].clone();
    let (left, right) = sea.after_rounds(93, Encrypt, &unhex(&counting(0xe0, 12)));
    assert_eq!(hex::encode([right, left].concat()), "e5c3e2c0952c3ed6a4be0df2");
}

/// x_1 is Cray's default seed and x_10000 is GSL's test value; the rest follow from the definition.
#[test]
fn ranf() {
    const SEED: u64 = 0x2bc6_8cfe_166d;
    let states = [1, 2, 3, 10_000].map(|i| oracle::additive::ranf(SEED, i));
    assert_eq!(states, [0x9482_53fc_9cd1, 0xf354_cd77_2c85, 0xc94f_a342_4dc9, 141_091_827_447_341]);

    let algorithm = Algorithm::Additive(Additive::Random);
    let key_words = hex::encode([0x9482_53fc_f354_cd77, 0xc94f_a342_4c30_d774].map(u64::to_le_bytes).concat());
    for key in ["2bc68cfe166d", "2bc68cfe166c"] {
        check(&algorithm, key, "", &"00".repeat(16), &key_words);
    }
    for variant in variants(&algorithm) {
        let mut stream = vec![0; 40_064];
        keyed(&algorithm, Encrypt, variant, &SEED.to_be_bytes()[2..])
            .message(&[], stream.as_mut_slice().into())
            .unwrap();
        assert_eq!(stream[39_992..39_996], 0x8052_8041_u32.to_le_bytes(), "the top of x_10000, {variant:?}");
    }
}

/// From Crypto++'s test data (the first two), LibTomCrypt's self-test (the third) and Crypto++'s output.
#[test]
fn safer() {
    let zeros = "00".repeat(8);
    for (rounds, key, plaintext, ciphertext) in [
        (6, &*zeros, &*zeros, "032808c90ee7ab7f"),
        (6, &zeros, "0102030405060708", "7d28038633b92eb4"),
        (6, "0807060504030201", "0102030405060708", "c8f29cdd87783ed9"),
        (1, "0807060504030201", "0102030405060708", "2c691ffdcda6e965"),
        (8, "0807060504030201", "0102030405060708", "2332c300e17ed44b"),
        (10, "0807060504030201", "0102030405060708", "a99829878c98fc31"),
    ] {
        check_block(BlockCipher::SaferK64 { rounds }, key, plaintext, ciphertext);
    }
}

/// From libgcrypt's test suite, and the example in GOST R 34.12-2015.
#[test]
fn gost_and_magma() {
    let key = "8182838485868788898a8b8c8d8e8f80d1d2d3d4d5d6d7d8d9dadbdcdddedfd0";
    for (set, ciphertext) in [
        (GostSbox::HashTest, "ced52a7ff7f260d5"),
        (GostSbox::HashCryptoPro, "e42175e16922d0a8"),
        (GostSbox::CipherTest, "9856cf8bfcc282f4"),
        (GostSbox::CryptoProA, "668184aedc48c917"),
        (GostSbox::Z, "ce5a5ed7e0577a5f"),
    ] {
        check_block(BlockCipher::Gost28147(set), key, "0102030405060708", ciphertext);
    }
    let key = "ffeeddccbbaa99887766554433221100f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff";
    check_block(BlockCipher::Magma, key, "fedcba9876543210", "4ee901e5c2d8ca3d");
}

const THREE_KEYS: &str = "0123456789abcdeffedcba987654321089abcdef01234567";
const NOW_IS_THE_TIME: &str = "4e6f77206973207468652074696d6520";

/// From Crypto++'s test data, the output of Crypto++ and Botan, and (DESX) the output of OpenSSL.
#[test]
fn whitened_des() {
    let key = "0123456789abcdef01010101010101011011121314151617";
    check_block(BlockCipher::DesXex3, key, "94dbe082549a14ef", "9011121314151617");
    check_block(BlockCipher::DesXex3, THREE_KEYS, "0123456789abcde7", "569c682c73bfdd11");
    let desx = Algorithm::Block(BlockCipher::Desx, Mode::Cbc);
    check(&desx, THREE_KEYS, "0000000000000000", "0123456789abcde7", "a96397d38c4022ee");
    check(&desx, THREE_KEYS, "1234567890abcdef", NOW_IS_THE_TIME, "1885461fe99aefaf9829dcaf773c2049");
}

/// From Crypto++'s test data (ECB), PuTTY's test suite, and three passes of OpenSSL's DES-CBC (the last two).
#[test]
fn triple_des() {
    check_block(BlockCipher::DesEde, &THREE_KEYS[..32], "0123456789abcde7", "7f1d0a77826b8aff");
    check_block(BlockCipher::DesEde3, THREE_KEYS, "0123456789abcde7", "de0b7c06ae5e0ed5");

    let [key, iv, text] = ["sixty-four bytes of test", "16 bytes", "64 bytes of test input d"].map(hex::encode);
    let (outer, inner) = (Algorithm::Block(BlockCipher::DesEde3, Mode::Cbc), Algorithm::DesInnerCbc);
    check(&outer, &key, &iv, &text, "d5f1cc25b8fbc62decc74b432344de674f7249b2e38871f7");
    check(&inner, &key, &iv.repeat(3), &text, "d5f1cc25b8fbc62de63590b9b92344adf6dd72753273ff0f");

    check(&inner, THREE_KEYS, &"00".repeat(24), NOW_IS_THE_TIME, "fbe62b683922941e45b7d109207a8c6b");
    let ivs = "1234567890abcdef1011121314151617a5c3e1f00f1e3c5a";
    check(&inner, THREE_KEYS, ivs, NOW_IS_THE_TIME, "cbd992c0d8841e9f1c08b89d0887a7fc");
}

/// From Botan's test data (the first two), and the output of Crypto++, Botan, libgcrypt, Nettle and OpenSSL.
#[test]
fn blowfish() {
    for (key, plaintext, ciphertext) in [
        ("0000000000000000", "0000000000000000", "4ef997456198dd78"),
        ("f0e1d2c3b4a5968778695a4b3c2d1e0f0011223344556677", "fedcba9876543210", "05044b62fa52d080"),
        (&counting(0, 56), "0123456789abcdef", "47a3abd719e825fa"),
        (&counting(0, 16), "0123456789abcdef", "5b2c1ca4d5528ad2"),
    ] {
        check_block(BlockCipher::Blowfish { key_bits: 4 * key.len() }, key, plaintext, ciphertext);
    }
}

/// The oracles read the kernels' tables for DES and GOST, and one block does not touch every entry. These are the
/// output of libgcrypt 1.10 after encrypting a zero block 1,000 times over.
#[test]
fn long_chains_reach_every_table_entry() {
    for (cipher, last_block) in [
        (BlockCipher::Des, "854805a5fd129296"),
        (BlockCipher::Blowfish { key_bits: 576 }, "d5ff4f2a2692c92d"),
        (BlockCipher::Gost28147(GostSbox::HashTest), "f88465aaf7378dea"),
        (BlockCipher::Gost28147(GostSbox::HashCryptoPro), "95239abde03a676a"),
        (BlockCipher::Gost28147(GostSbox::CipherTest), "2b8318d7c20bfe55"),
        (BlockCipher::Gost28147(GostSbox::CryptoProA), "db1ff7b8bd7f9375"),
        (BlockCipher::Gost28147(GostSbox::Z), "b76d0a7d7e7b4beb"),
    ] {
        let (algorithm, key) = (Algorithm::Block(cipher, Mode::Ofb), counting(0, cipher.key_bytes()));
        let chain = hex::encode(oracle::cipher(&algorithm, Encrypt, &unhex(&key), &[0; 8], &[0; 8000]));
        assert_eq!(&chain[chain.len() - 16..], last_block, "{algorithm}");
        let inputs = "00".repeat(8) + &chain[..chain.len() - 16];
        check(&Algorithm::Block(cipher, Mode::Ecb), &key, "", &inputs, &chain);
    }
}
