//! The libraries that are loaded or compiled in, their masked variants, and `doctor`.

use serde_json::Value;

use crate::{
    run::BRIEFLY,
    support::{Ran, Scratch, column, has_implementation},
};

/// Runs every built-in check, and gives the algorithms that passed some.
#[track_caller]
fn verified(implementation: &str) -> Vec<String> {
    let checks = &Scratch::new().json(&format!("verify --quick --impl {implementation}"))["checks"];
    let passed = checks.as_array().unwrap().iter().filter(|check| check["passed"].as_u64() > Some(0));
    passed.map(|check| check["algorithm"].as_str().unwrap().to_owned()).collect()
}

macro_rules! offers {
    ($($test:ident: $implementation:literal, $algorithms:literal;)+) => {$(
        #[test]
        fn $test() {
            if has_implementation($implementation) {
                let verified = verified($implementation);
                for algorithm in $algorithms.split(' ') {
                    assert!(verified.iter().any(|each| each == algorithm), "{algorithm} is not among {verified:?}");
                }
            }
        }
    )+};
}

offers! {
    gcrypt_passes_every_check: "gcrypt", "aes-128-ocb aes-256-xts blowfish-448-cfb des-ede-cbc gost28147-ctr hmac-blake2s poly1305";
    nettle_passes_every_check: "nettle", "aes-128-ccm aes-256-xts chacha20 des-ede-cbc hmac-sha3-256 md2 rc2-40-cbc twofish-192-ctr";
    botan_passes_every_check: "botan", "aes-128-ocb aria-128-ofb des-xex3-cbc gost28147-ecb poly1305 sm3 xchacha20-poly1305";
    sodium_passes_every_check: "sodium", "blake2b chacha20 hmac-sha512 poly1305 sha256 xchacha20-poly1305";
    mbedtls_passes_every_check: "mbedtls", "aes-128-ccm aes-128-ofb aes-256-xts chacha20-poly1305 des-ede-cbc hmac-sha1 poly1305";
    ring_passes_every_check: "ring", "aes-128-gcm chacha20-poly1305 hmac-sha384 sha512-256";
    blake3_passes_every_check: "blake3", "blake3";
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
fn an_unchecked_major_version_is_refused() {
    let scratch = Scratch::new();
    for (file, said) in
        [("nettle", "Nettle 4.0"), ("botan", "Botan 3.7"), ("mbedtls", "Mbed TLS 3.6.2"), ("sodium", "libsodium 2.0.0")]
    {
        let flags = format!("-shared -fPIC -D{} -o {file}.so", file.to_uppercase());
        scratch.compile("tests/cli/fixtures/later_versions.c", &flags);
        let entries = &scratch.json(&format!("list sha256 --library later={file}.so --impl later"))["entries"];
        assert!(column(entries, "reason")[0].contains(&format!("this is {said}; ciphergauge works with")), "{entries}");
    }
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
