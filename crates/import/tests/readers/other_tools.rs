use crate::{assert_refused, assert_says, imported, samples, summary};

#[test]
fn botan_text() {
    let expected = [
        "aes-256-gcm botan encrypt 1024 1000",
        "aes-128-ecb botan/openssl decrypt 1024 500",
        "aes-128-ctr botan stream 1024 500",
        "hmac-sha256 botan stream 1024 500",
        "ecdsa-p256 botan sign - 125000",
        "rsa-2048-pss botan sign - 2000000",
        "rsa-4096 botan keygen - 2500000000",
    ];
    assert_eq!(summary(&imported(samples::BOTAN)), expected);
    assert_eq!(summary(&imported(&samples::BOTAN.replace(" bytes: ", " bytes:\n"))), expected, "wrapped");
}

#[test]
fn botan_json_in_any_layout() {
    let pretty = format!("{:#}", serde_json::from_str::<serde_json::Value>(samples::BOTAN_JSON).unwrap());
    for text in [samples::BOTAN_JSON, &pretty, &samples::BOTAN_JSON.replace('\n', "")] {
        let results = imported(text);
        assert_eq!(summary(&results), ["sha3-256 botan digest 64 200", "x25519 botan agree - 50000"]);
        assert_eq!(results.runs[0].tool_version.as_deref(), Some("3.6.1"));
    }
}

#[test]
fn cryptsetup_counts_both_keys_of_xts() {
    let results = imported(samples::CRYPTSETUP);
    let expected = [
        "pbkdf2-sha256 cryptsetup iterate - 500",
        "aes-256-cbc cryptsetup/kernel encrypt 65536 125000",
        "aes-256-cbc cryptsetup/kernel decrypt 65536 62500",
        "aes-256-xts cryptsetup/kernel encrypt 65536 31250",
        "aes-256-xts cryptsetup/kernel decrypt 65536 25000",
    ];
    assert_eq!(summary(&results), expected);
    let skipped: Vec<&str> = results.skipped.iter().map(|skipped| skipped.case.algorithm.as_str()).collect();
    assert_eq!(skipped, ["argon2id", "serpent-256-xts", "serpent-256-xts"]);
    assert_eq!(imported(&samples::CRYPTSETUP.replace(".0", ",0")).runs[0].id, results.runs[0].id);
    assert_refused(&samples::CRYPTSETUP.replace(" 500.0", " -500.0"), &["line 4", "negative"]);
}

#[test]
fn bssl_text() {
    let expected = [
        "aes-128-gcm boringssl encrypt 1350 500",
        "sha256 boringssl digest 16 100",
        "rsa-2048 boringssl verify+key - 50000",
        "ecdh-p256 boringssl keygen-and-agree - 100000",
    ];
    assert_eq!(summary(&imported(samples::BSSL)), expected);
}

#[test]
fn bssl_json_that_was_cut_short() {
    let results = imported(samples::BSSL_JSON);
    assert_eq!(summary(&results), ["aes-256-gcm aws-lc/evp decrypt 256 250", "ed25519 aws-lc sign - 20000"]);
    assert_says(results.warnings()[0], &["line 4"]);
}

#[test]
fn a_slope_has_a_rate_but_no_size() {
    let results = imported(samples::BENCH_SLOPE);
    let expected = [
        "sha512 libgcrypt digest-per-byte - 2",
        "aes-256-xts libgcrypt decrypt-per-byte - 0.25",
        "ed25519 libgcrypt sign - 400000",
    ];
    assert_eq!(summary(&results), expected);
    assert_eq!(results.measurements[1].bytes_per_second, Some(3815.0 * 1048576.0));
}

#[test]
fn wolfcrypt_and_its_units() {
    let expected = [
        "aes-256-gcm wolfcrypt decrypt 1024 7812.5",
        "sha1 wolfcrypt stream 1024 4000000",
        "ecdsa-p256 wolfcrypt sign - 10000000",
        "ml-kem-768 wolfcrypt encapsulate - 250000",
    ];
    assert_eq!(summary(&imported(samples::WOLFCRYPT)), expected);
    let decimal = imported(&format!("$ ./benchmark -base10\n{}", samples::WOLFCRYPT));
    assert_eq!(decimal.measurements[1].bytes_per_second, Some(250_000.0));
}

#[test]
fn cryptopp_with_open_and_closed_tags() {
    let results = imported(samples::CRYPTOPP);
    let expected = [
        "aes-256-xts cryptopp stream 2048 1562.5",
        "aes-256-xts cryptopp key-setup - 250",
        "blake2s (256-bit key) cryptopp stream 2048 3125",
        "dh-2048 cryptopp agree - 50000",
    ];
    assert_eq!(summary(&results), expected);
    assert_says(&results.measurements[3].notes[0], &["20%"]);
    assert_eq!(results.runs[0].tool_version.as_deref(), Some("8.7.0"));

    let cut = imported(&samples::CRYPTOPP[..samples::CRYPTOPP.find("25</TABLE>").unwrap()]);
    assert_eq!(summary(&cut), expected[..2]);
    assert_says(cut.warnings()[0], &["cut short"]);
}

#[test]
fn several_tools_in_one_paste_are_all_read() {
    let parts = [samples::CRYPTSETUP, samples::OPENSSL, samples::BOTAN, samples::WOLFCRYPT, samples::BSSL];
    assert_eq!(summary(&imported(&parts.concat())), parts.map(|part| summary(&imported(part))).concat());
}
