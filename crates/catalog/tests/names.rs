use ciphergauge_catalog::{Algorithm, format_size, parse_size, select};
use proptest::prelude::*;

fn canonical(name: &str) -> String {
    name.parse::<Algorithm>().unwrap_or_else(|error| panic!("{error}")).to_string()
}

#[test]
fn every_listed_name_reads_back_as_itself() {
    for algorithm in Algorithm::listed() {
        assert_eq!(algorithm.to_string().parse(), Ok(algorithm));
    }
}

#[test]
fn common_spellings_are_understood() {
    for (written, name) in [
        ("SHA-256", "sha256"),
        ("SHA2-512", "sha512"),
        ("SHA-512/256", "sha512-256"),
        ("3DES", "des-ede3-cbc"),
        ("3des-ecb", "des-ede3-ecb"),
        ("bf-cbc", "blowfish-128-cbc"),
        ("AES-128/GCM", "aes-128-gcm"),
        ("id-aes256-GCM", "aes-256-gcm"),
        ("HMAC(SHA-1)", "hmac-sha1"),
        ("ChaCha20Poly1305", "chacha20-poly1305"),
        ("SEA(96,8)/ECB", "sea-96-8-ecb"),
        ("blowfish-256-ofb", "blowfish-256-ofb"),
        ("aes-128-cfb128", "aes-128-cfb"),
        ("safer-k64-cbc:rounds=6", "safer-k64-cbc"),
        ("SAFER-K64-CBC:Rounds=8", "safer-k64-cbc:rounds=8"),
        ("rc2-128-ecb:effective=64", "rc2-128-ecb:effective=64"),
        ("gost28147-ecb:sbox=Z", "gost28147-ecb:sbox=z"),
        ("HMAC-SHA2-512/256", "hmac-sha512-256"),
    ] {
        assert_eq!(canonical(written), name);
    }
}

#[test]
fn every_released_alias_still_reads() {
    for (name, aliases) in [
        ("pbkdf2-sha384", "pbkdf2-hmac-sha2-384"),
        ("ecdsa-p256", "ecdsa-nistp256 ecdsa-secp256r1 ecdsa-prime256v1"),
        ("ecdsa-p384", "ecdsa-nistp384 ecdsa-secp384r1"),
        ("ecdh-p256", "ecdh-nistp256 ecdh-secp256r1 ecdh-prime256v1 ecdhe-p256"),
        ("x25519", "ecdh-x25519 curve25519"),
        ("des-ede3-cbc", "3des des3 triple-des tdes-cbc tdea"),
        ("des-ede3-inner-cbc", "3des-inner-cbc"),
        ("des-ede-ofb", "des-ede2-ofb"),
        ("blowfish-448-cfb", "bf-448-cfb64"),
        ("aes-256-xts", "rijndael-256-xts id-aes256-xts"),
        ("gost28147-ctr", "gost-28147-89-ctr-be gost89-ctr"),
        ("sha1", "sha-160"),
        ("sha224", "sha2-224"),
        ("sha256", "sha2-256"),
        ("sha512-256", "sha2-512/256"),
        ("ripemd160", "rmd160"),
        ("blake2b", "blake2b-512"),
        ("blake2s", "blake2s-256"),
        ("chacha20-poly1305", "chacha-poly1305 chachapoly chacha20-ietf-poly1305"),
        ("xchacha20-poly1305", "xchacha20-ietf-poly1305"),
        ("additive-word", "additive-one-word"),
        ("sm4-ecb", "sms4-ecb"),
        ("safer-k64-ecb", "safer-ecb"),
        ("hmac-sha256", "hmac-sha2-256"),
    ] {
        aliases.split(' ').for_each(|alias| assert_eq!(canonical(alias), name));
    }
}

#[test]
fn a_typo_gets_the_nearest_names() {
    for (typo, meant) in [("aes-128-gmc", "aes-128-gcm"), ("sha265", "sha256"), ("gcm", "aes-128-gcm")] {
        let message = typo.parse::<Algorithm>().unwrap_err().to_string();
        assert!(message.contains(&format!("did you mean {meant}")), "{message}");
    }
}

#[test]
fn an_invalid_parameter_gets_its_rule() {
    for (name, rule) in [
        ("sea-100-8-ecb", "48, 96, 144"),
        ("sea-96-7-ecb", "8, 16, 32 or 64"),
        ("sea-432-8-ecb", "up to 384"),
        ("blowfish-512-cbc", "32 to 448"),
        ("safer-k64-ecb:rounds=14", "1 to 13"),
        ("sha256:rounds=1", "no parameters"),
        ("gost28147-ecb:sbox=b", "cryptopro-a"),
    ] {
        let message = name.parse::<Algorithm>().unwrap_err().to_string();
        assert!(message.contains(rule), "{message}");
    }
}

#[test]
fn globs_select_each_match_once() {
    let names: Vec<String> = select(&["AES-*-GCM", "aes-128-gcm"]).unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(names, ["aes-128-gcm", "aes-192-gcm", "aes-256-gcm"]);
    assert!(select(&["rot*"]).is_err());
}

#[test]
fn sizes_are_binary_unless_they_end_in_a_bare_b() {
    for (text, bytes) in
        [("1420", 1420), ("16K", 16_384), ("16kib", 16_384), ("16KB", 16_000), ("20 mb", 20_000_000), ("0.5M", 524_288)]
    {
        assert_eq!(parse_size(text), Ok(bytes), "{text}");
    }
    for text in ["", "K", "-1", "1.5", "16Q", "1e3", "1.2.3", "99999999999999999999", "16é"] {
        assert!(parse_size(text).is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_printed_size_reads_back(count in 0..1_u64 << 20, unit in prop::sample::select(&[1, 1000, 1024, 1 << 20][..])) {
        prop_assert_eq!(parse_size(&format_size(count * unit)), Ok(count * unit));
    }

    #[test]
    fn whatever_is_accepted_has_a_stable_name(
        text in "(sea|rc2|bf|safer|gost28147|des|é)[-0-9]{0,8}(ecb|cbc|ctr)?(:(rounds|effective|sbox)=[0-9z]{0,4})?"
    ) {
        if let Ok(algorithm) = text.parse::<Algorithm>() {
            prop_assert_eq!(algorithm.to_string().parse(), Ok(algorithm));
        }
    }
}

#[test]
fn keys_and_passwords_take_the_usual_spellings() {
    for (written, name) in [
        ("RSA2048", "rsa-2048"),
        ("RSA-PSS-3072:hash=SHA-384", "rsa-3072-pss:hash=sha384"),
        ("rsa-4096:hash=sha256", "rsa-4096"),
        ("ECDSA-secp384r1", "ecdsa-p384"),
        ("ecdhx25519", "x25519"),
        ("MLKEM768", "ml-kem-768"),
        ("PBKDF2-HMAC-SHA256", "pbkdf2-sha256"),
        ("pbkdf2-sha512:i=220_000", "pbkdf2-sha512"),
        ("scrypt:ln=14,r=8,p=5", "scrypt:n=16384:r=8:p=5"),
        ("scrypt:N=2^17", "scrypt"),
        ("Argon2id:m=65536,t=3,p=4", "argon2id:m=65536:t=3:p=4"),
        ("argon2id:memory=64MiB:passes=3:lanes=4", "argon2id:m=65536:t=3:p=4"),
    ] {
        assert_eq!(written.parse::<Algorithm>().unwrap().to_string(), name);
    }
    for wrong in
        ["rsa-2048-oaep:hash=sha1", "ed25519:hash=sha256", "scrypt:n=65536:r=1", "argon2id:t=0", "argon2id:m=4T"]
    {
        assert!(wrong.parse::<Algorithm>().is_err(), "{wrong}");
    }
}
