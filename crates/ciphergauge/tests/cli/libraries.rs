//! The libraries that are loaded or compiled in, their masked variants, and `doctor`.

use serde_json::Value;

use crate::{
    run::BRIEFLY,
    support::{Ran, Scratch, column, has_implementation, skip},
};

/// Runs every built-in check of what `flags` choose. Each of `algorithms` must have passed some.
#[track_caller]
fn assert_verified(flags: &str, algorithms: &str) {
    let checks = &Scratch::new().json(&format!("verify --quick {flags}"))["checks"];
    let passed = checks.as_array().unwrap().iter().filter(|check| check["passed"].as_u64() > Some(0));
    let verified = Vec::from_iter(passed.map(|check| check["algorithm"].as_str().unwrap()));
    for algorithm in algorithms.split_whitespace() {
        assert!(verified.contains(&algorithm), "{algorithm} is not among {verified:?}");
    }
}

macro_rules! offers {
    ($($test:ident: $implementation:literal, $algorithms:literal;)+) => {$(
        #[test]
        fn $test() {
            if has_implementation($implementation) {
                assert_verified(concat!("--impl ", $implementation), $algorithms);
            }
        }
    )+};
}

offers! {
    gcrypt_passes_every_check: "gcrypt", "aes-128-ocb aes-256-xts blowfish-448-cfb des-ede-cbc gost28147-ctr hmac-blake2s poly1305 aes-128-siv aes-256-gmac rsa-2048-pss ecdsa-p521 ed448 x448";
    nettle_passes_every_check: "nettle", "aes-128-ccm aes-256-xts chacha20 des-ede-cbc hmac-sha3-256 md2 rc2-40-cbc twofish-192-ctr aes-128-cmac bcrypt rsa-2048 ecdsa-p384 ed448 x448";
    botan_passes_every_check: "botan", "aes-128-ocb aria-128-ofb des-xex3-cbc gost28147-ecb poly1305 sm3 xchacha20-poly1305 aes-128-siv shake128 hkdf-sha256 rsa-2048-oaep ecdsa-secp256k1 sm2";
    sodium_passes_every_check: "sodium", "blake2b chacha20 hmac-sha512 poly1305 sha256 xchacha20-poly1305";
    mbedtls_passes_every_check: "mbedtls", "aes-128-ccm aes-128-ofb aes-256-xts chacha20-poly1305 des-ede-cbc hmac-sha1 poly1305 aes-128-cmac rsa-2048 ecdh-p384";
    ring_passes_every_check: "ring", "aes-128-gcm chacha20-poly1305 hmac-sha384 sha512-256";
    blake3_passes_every_check: "blake3", "blake3";
    aegis_passes_every_check: "aegis", "aegis-128l aegis-256";
    secp256k1_passes_every_check: "secp256k1", "ecdsa-secp256k1";
    boringssl_passes_every_check: "boringssl", "aes-128-gcm chacha20-poly1305 ecdsa-p521 ed25519 hmac-sha256";
    wolfssl_passes_every_check: "wolfssl", "aes-128-gcm sha256";
}

/// `library` lies in the `lib` of the folder that `CIPHERGAUGE_TEST_PREFIX_{prefix}` names.
#[track_caller]
fn assert_later_version_verified(prefix: &str, library: &str, algorithms: &str) {
    let variable = format!("CIPHERGAUGE_TEST_PREFIX_{prefix}");
    match std::env::var(&variable) {
        Ok(folder) => assert_verified(&format!("--library 'later={folder}/lib/{library}' --impl later"), algorithms),
        Err(_) => skip(&variable),
    }
}

#[test]
fn mbed_tls_3_and_4_pass_every_check() {
    for prefix in ["MBEDTLS_3", "MBEDTLS_4"] {
        let algorithms = "aes-128-gcm aes-128-cmac sha3-256 hmac-sha256 hkdf-sha256 rsa-2048-pss ecdsa-p256 x25519";
        assert_later_version_verified(prefix, "libmbedcrypto.so", algorithms);
    }
}

#[test]
fn newer_libraries_pass_every_check_of_what_they_added() {
    assert_later_version_verified("NEWER", "libsodium.so", "aegis-128l aegis-256 hkdf-sha256");
    assert_later_version_verified("NEWER", "libgcrypt.so", "ml-kem-768");
    assert_later_version_verified("NEWER", "libnettle.so", "aes-128-gcm bcrypt");
    assert_later_version_verified("NEWER", "libsecp256k1.so", "ecdsa-secp256k1");
}

#[cfg(feature = "aws-lc")]
offers! {
    aws_lc_passes_every_check: "aws-lc", "aes-128-gcm-siv aes-192-gcm aes-256-ofb hmac-sha224 sha3-256";
}

#[cfg(not(feature = "aws-lc"))]
#[test]
fn aws_lc_is_missing_with_its_remedy() {
    Scratch::new().refuses("run sha256 --impl aws-lc", "--features aws-lc");
}

#[cfg(not(feature = "aws-lc"))]
#[test]
fn a_default_run_passes_over_what_the_build_leaves_out_but_a_list_shows_it() {
    let scratch = Scratch::new();
    let ran = scratch.run(&format!("run md5 --sizes 16 {}", crate::run::BRIEFLY));
    assert!(ran.stdout.contains("rustcrypto") && !ran.stdout.contains("aws-lc"), "{}", ran.stdout);
    assert!(scratch.run("list md5").stdout.contains("--features aws-lc"));
}

#[test]
fn a_masked_variant_joins_only_by_name() {
    for flag in ["", "--impl openssl"] {
        let names = column(&Scratch::new().json(&format!("list sha256 {flag}"))["entries"], "implementation");
        assert!(names.contains(&"openssl".into()) && !names.iter().any(|name| name.contains("noaccel")), "{names:?}");
    }
}

#[test]
fn a_masked_variant_gives_right_answers_and_says_where_the_mask_may_not_matter() {
    let names = ["openssl", "gcrypt", "nettle", "botan"].map(|name| format!("{name}/noaccel"));
    for name in names.iter().filter(|name| has_implementation(name)) {
        let results = Scratch::new().json(&format!("run aes-128-cbc md5 --impl {name} --sizes 300 {BRIEFLY}"));
        let notes = column(&results["measurements"], "notes");
        assert_eq!(notes.iter().map(|notes| notes.contains("without the mask")).collect::<Vec<_>>(), [false, true]);
    }
}

#[test]
fn a_library_that_copies_says_so_unless_it_works_in_place() {
    for (flag, copies) in [("", true), ("--in-place", false)] {
        let results = Scratch::new().json(&format!("run aes-128-gcm --impl ring --sizes 300 {flag} {BRIEFLY}"));
        assert_eq!(column(&results["measurements"], "notes")[0].contains("includes a copy"), copies);
    }
}

fn finding<'a>(diagnosis: &'a Value, name: &str) -> &'a Value {
    diagnosis["implementations"].as_array().unwrap().iter().find(|each| each["implementation"] == name).unwrap()
}

#[test]
fn a_library_is_recognised_by_its_path() {
    let names: Vec<&str> = ["gcrypt", "nettle", "botan", "sodium", "mbedtls"]
        .into_iter()
        .filter(|name| has_implementation(name))
        .collect();
    let scratch = Scratch::new();
    let diagnosis = scratch
        .json(&format!("doctor --impl blake3{}", names.iter().map(|name| format!(",{name}")).collect::<String>()));
    for found in names.iter().map(|name| finding(&diagnosis, name)) {
        let file = found["file"].as_str().unwrap();
        let results = scratch.json(&format!("run sha512 --library 'copy={file}' --impl copy --sizes 64 {BRIEFLY}"));
        let libraries = column(&results["runs"][0]["libraries"], "name");
        assert_eq!(libraries.last().map(String::as_str), found["library"].as_str());
    }
}

#[test]
fn a_later_version_whose_interface_may_differ_is_refused() {
    let scratch = Scratch::new();
    for (file, said) in [("nettle", "Nettle 5.0"), ("sodium", "libsodium 2.0.0")] {
        let flags = format!("-shared -fPIC -D{} -o {file}.so", file.to_uppercase());
        scratch.compile("tests/cli/fixtures/later_versions.c", &flags);
        let entries = &scratch.json(&format!("list sha256 --library later={file}.so --impl later"))["entries"];
        assert!(column(entries, "reason")[0].contains(&format!("this is {said}; ciphergauge works with")), "{entries}");
    }
}

fn with_variable(scratch: &Scratch, name: &str, value: &str, line: &str) -> Ran {
    Ran::from(scratch.command(line).env(name, value).output().unwrap())
}

#[test]
fn what_fips_mode_forbids_is_skipped_for_that_reason() {
    let scratch = Scratch::new();
    scratch.write("fips.cnf", "openssl_conf = a\n[a]\nalg_section = b\n[b]\ndefault_properties = fips=yes\n");
    let configuration = scratch.path("fips.cnf").display().to_string();
    for (library, name, value) in
        [("gcrypt", "LIBGCRYPT_FORCE_FIPS_MODE", "1"), ("openssl", "OPENSSL_CONF", &configuration)]
    {
        if has_implementation(library) {
            let line =
                format!("run aes-128-gcm chacha20 --impl {library},rustcrypto --sizes 64 --format json {BRIEFLY}");
            let results = with_variable(&scratch, name, value, &line).expect_status(0).json();
            let reasons = column(&results["skipped"], "reason");
            assert!(!reasons.is_empty() && reasons.iter().all(|reason| reason.contains("FIPS")), "{reasons:?}");
        }
    }
}

#[test]
fn a_library_that_takes_an_unreduced_signature_keeps_its_figure_with_a_note() {
    for (library, algorithm) in
        [("gcrypt", "ed25519"), ("gcrypt", "rsa-2048"), ("botan", "ed25519"), ("nettle", "ed448")]
    {
        if has_implementation(library) {
            let results =
                Scratch::new().json(&format!("run {algorithm} --op verify --impl {library} --runs 1 --budget 60s"));
            assert!(column(&results["measurements"], "notes")[0].contains("unreduced form"), "{results}");
        }
    }
}

#[test]
fn compare_names_a_switch_that_differs() {
    let scratch = Scratch::new();
    let line = |file: &str| format!("run md5 --impl rustcrypto --sizes 64 -o {file} {BRIEFLY}");
    scratch.run(&line("a.json")).expect_status(0);
    with_variable(&scratch, "OPENSSL_ia32cap", "~0x200000200000000", &line("b.json")).expect_status(0);
    let said = |files: &str| scratch.run(&format!("compare {files}")).expect_status(0).stderr;
    assert!(said("a.json b.json").contains("OPENSSL_ia32cap") && !said("b.json b.json").contains("OPENSSL_ia32cap"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_library_that_is_there_and_cannot_load_shows_the_loaders_words() {
    let scratch = Scratch::new();
    scratch.write("libsodium.so.26", [b'x'; 4096]);
    scratch.write("libsodium.so.23", [b'x'; 4096]);
    let folder = scratch.path("").display().to_string();
    let listed = with_variable(&scratch, "LD_LIBRARY_PATH", &folder, "list sha256 --impl sodium --format json").json();
    let reason = &column(&listed["entries"], "reason")[0];
    assert!(reason.contains("invalid ELF header") && !reason.contains("found no"), "{reason}");
}

#[test]
fn doctor_gives_verdicts_with_reasons_and_none_for_what_a_library_lacks() {
    let diagnosis = Scratch::new().json("doctor --impl ring,blake3");
    assert_eq!(column(&diagnosis["implementations"], "implementation"), ["ring", "blake3"]);
    assert!(diagnosis["machine"]["cores"].as_u64() > Some(0) && diagnosis["noise"]["samples"].as_u64() > Some(0));
    for subject in ["aes", "sha"] {
        let verdict = &finding(&diagnosis, "ring")[subject];
        assert!(["in_use", "not_in_use", "cannot_tell"].contains(&verdict["verdict"].as_str().unwrap()));
        assert!(verdict["reason"].is_string() && finding(&diagnosis, "blake3")[subject].is_null());
    }
}

#[test]
fn doctor_reports_a_users_library_that_cannot_be_loaded() {
    let scratch = Scratch::new();
    scratch.write("text.so", "not a library");
    let ran = scratch.run("doctor --library mine=text.so --impl mine").expect_status(1);
    assert!(ran.stdout.contains("Clock: ") && ran.stdout.contains("mine: cannot load"), "{}", ran.stdout);
}

#[test]
fn doctor_names_a_missing_runtime_with_its_remedy() {
    let scratch = Scratch::new();
    let mut command = scratch.command("doctor --format json");
    let ran = Ran::from(command.env("PATH", "").output().unwrap());
    let diagnosis = ran.expect_status(0).json();
    let node = finding(&diagnosis, "node");
    assert!(node["available"] == false && node["reason"].as_str().unwrap().contains("install"), "{node}");
}
