//! Public-key operations and password hashes.

use serde_json::{Value, json};

use crate::support::{Scratch, column, has_implementation, skip};

const ALL: &str = "--algorithm 'rsa-2048*' --algorithm 'ec*' --algorithm '*25519' --algorithm 'ml-*' \
    --algorithm 'pbkdf2-*' --algorithm scrypt --algorithm argon2id";

fn row<'a>(results: &'a Value, algorithm: &str, operation: &str) -> &'a Value {
    let mut rows = results["measurements"].as_array().unwrap().iter();
    rows.find(|row| row["algorithm"] == algorithm && row["operation"] == operation).unwrap()
}

/// The algorithms whose known answers and agreement an implementation passes. None may fail.
fn verified(arguments: &str) -> Vec<String> {
    let answer = Scratch::new().json(&format!("verify --quick {ALL} {arguments}"));
    let checks = answer["checks"].as_array().unwrap();
    let passes = |check: &&Value| check["source"] == "agreement" && check["passed"] != 0;
    checks.iter().filter(passes).map(|check| check["algorithm"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_operation_is_measured_with_its_sizes() {
    let scratch = Scratch::new();
    let line = "run ed25519 ml-kem-768 x25519 ml-dsa-44 argon2id:m=64K:t=1 --impl rustcrypto --runs 4 -o keys.json";
    let results = scratch.json(line);
    assert_eq!(
        column(&results["measurements"], "operation").join(" "),
        "sign verify keygen decapsulate encapsulate keygen agree keygen sign verify keygen derive"
    );
    let sizes = |row: &Value| {
        json!([
            row["bytes"],
            row["public_key_bytes"],
            row["signature_bytes"],
            row["ciphertext_bytes"],
            row["memory_bytes"]
        ])
    };
    assert_eq!(sizes(row(&results, "ed25519", "sign")), json!([null, 32, 64, null, null]));
    assert_eq!(sizes(row(&results, "ml-kem-768", "encapsulate")), json!([null, 1184, null, 1088, null]));
    assert_eq!(sizes(row(&results, "argon2id:m=64:t=1:p=1", "derive")), json!([null, null, null, null, 65536]));
    let agree = row(&results, "x25519", "agree");
    let product = agree["operations_per_second"].as_f64().unwrap() * agree["ns"]["value"].as_f64().unwrap();
    assert!(
        (product / 1e9 - 1.0).abs() < 1e-9 && agree["bytes_per_second"].is_null() && agree["quartiles_ns"].is_null()
    );
    let quartiles = &row(&results, "ml-dsa-44", "sign")["quartiles_ns"];
    assert!(quartiles["first"].as_f64().unwrap() < quartiles["third"].as_f64().unwrap());

    let csv = scratch.run("report keys.json --format csv").expect_status(0).stdout;
    assert!(csv.contains(",ciphertext_bytes,") && csv.contains(",1184,2400,,1088,"), "{csv}");
    scratch.run("report keys.json -o keys.md").expect_status(0);
    let report = String::from_utf8(scratch.read("keys.md")).unwrap();
    assert!(report.contains("ciphertext 1088 B") && report.contains("64 KiB of memory"), "{report}");
    assert!(
        report.contains("algorithms for signing (keygen)") && report.contains("algorithms for key exchange (keygen)")
    );
    assert!(!report.contains("algorithms (derive)"), "a faster password hash is no better");
}

#[test]
fn rsa_encryption_is_also_known_by_that_name() {
    let results = Scratch::new().json("run RSA-OAEP-2048 --op encrypt,decrypt --impl rustcrypto --runs 1 --threads 2");
    assert_eq!(column(&results["measurements"], "operation"), ["encapsulate", "decapsulate"]);
}

#[test]
fn options_that_do_not_apply_are_not_passed_over_in_silence() {
    let scratch = Scratch::new();
    scratch.write("photo.jpg", "data");
    let results = scratch.json("run ml-dsa-44 --op sign --impl rustcrypto --runs 1 --threads 1,2 --input photo.jpg");
    assert_eq!(column(&results["measurements"], "threads"), ["1"]);
    assert!(column(&results["skipped"], "reason")[0].contains("unluckiest"));
    assert!(results["runs"][0]["input"].is_null() && results["runs"][0]["warnings"].to_string().contains("32 bytes"));
}

#[test]
fn the_compiled_in_libraries_confirm_each_other() {
    let by_ring = "pbkdf2-sha1 pbkdf2-sha256 pbkdf2-sha512 rsa-2048 rsa-2048-pss ecdsa-p256 ecdsa-p384 ecdh-p256 ecdh-p384 ed25519 x25519";
    let (found, mut expected) = (verified("--impl ring"), Vec::from_iter(by_ring.split(' ')));
    expected.retain(|name| !found.iter().any(|each| each == name));
    assert!(expected.is_empty() && found.len() == 11, "{found:?}");
}

#[test]
fn the_system_libraries_pass_what_they_have() {
    for (name, least) in [("openssl", 12), ("sodium", 4), ("gcrypt", 4), ("botan", 5), ("nettle", 3), ("mbedtls", 3)] {
        if has_implementation(name) {
            assert!(verified(&format!("--impl {name}")).len() >= least, "{name}");
        }
    }
}

#[test]
fn old_and_new_openssl_pass_what_they_have() {
    for (variable, count) in [("CIPHERGAUGE_TEST_OPENSSL_1", 15), ("CIPHERGAUGE_TEST_OPENSSL_4", 22)] {
        match std::env::var(variable) {
            Ok(path) => assert_eq!(verified(&format!("--library 'copy={path}' --impl copy")).len(), count, "{path}"),
            Err(_) => skip(variable),
        }
    }
}

#[test]
fn impossible_parameters_are_refused_before_they_start() {
    let scratch = Scratch::new();
    scratch.refuses(
        "run pbkdf2-sha256:iterations=4000000000 --impl rustcrypto,ring --budget 2s",
        "over the budget of 2 s",
    );
    scratch.refuses("run argon2id:m=8M:t=4000000 --impl rustcrypto", "over the budget");
    scratch.refuses("run argon2id:m=200M:t=99999:p=25000 --impl rustcrypto --budget 1s", "over the budget");
    scratch.refuses("run scrypt:n=1000", "power of two");
    scratch.refuses("run argon2id:m=16:p=4", "8 KiB for each lane");
    scratch.refuses("run rsa-2000", "2048, 3072 or 4096");
    scratch.refuses("run ed25519 --op digest", "signatures have sign and verify");
    scratch.refuses("apply ed25519 -", "only ciphers and hashes");
    if cfg!(target_os = "linux") {
        scratch.refuses("run argon2id:m=4000G", "free memory");
        scratch.refuses("run scrypt:n=2^62 --threads 1024", "free memory");
    }
}

#[cfg(unix)]
mod faults {
    use std::process::{Command, Stdio};

    use super::*;
    use crate::{faults::eventually, support::Ran};

    fn with_tamperer() -> Scratch {
        let scratch = Scratch::new();
        scratch.compile("tests/cli/fixtures/tamper.c", "-o tamper");
        scratch
    }

    fn line(cases: &str, fault: &str) -> String {
        let worker = format!("./tamper {fault} \"{}\" worker rustcrypto", env!("CARGO_BIN_EXE_ciphergauge"));
        format!("run {cases} --worker 'mine={worker}' --impl mine --format json")
    }

    #[test]
    fn a_wrong_answer_of_any_operation_gets_no_figure() {
        let scratch = with_tamperer();
        for (cases, fault, reason) in [
            ("ecdsa-p256 --op sign", "operation=sign", "makes a signature that rustcrypto"),
            ("ed25519 --op sign", "operation=sign", "sign fails a known answer"),
            ("ecdsa-p384 --op verify", "gullible", "accepted a forged signature"),
            ("ed25519 --op keygen", "same-key", "the same key twice"),
            ("ecdh-p256 --op keygen", "operation=keygen", "makes a key pair that rustcrypto"),
            ("rsa-2048-oaep --op encapsulate", "operation=encapsulate", "makes a ciphertext that rustcrypto"),
            ("ml-kem-512 --op decapsulate", "operation=decapsulate", "decapsulate fails a known answer"),
            ("x25519 --op agree", "operation=agree", "agree fails a known answer"),
            ("scrypt:n=32", "n=32", "differs from what rustcrypto"),
        ] {
            let results = scratch.run(&format!("{} --runs 2", line(cases, fault))).expect_status(1).json();
            assert!(column(&results["failures"], "reason")[0].contains(reason), "{cases}: {}", results["failures"]);
            assert_eq!(results["measurements"], json!([]), "{cases}");
        }
        let sound = scratch.run(&format!("{} --runs 2", line("ecdsa-p256", "none-at-all"))).expect_status(0).json();
        assert_eq!(column(&sound["measurements"], "operation"), ["sign", "verify", "keygen"]);
    }

    #[test]
    fn declining_a_cross_check_is_no_wrong_answer() {
        let ran = with_tamperer().run(&format!("{} --runs 1", line("ml-dsa-44 --op verify,keygen", "choosy")));
        assert_eq!(column(&ran.expect_status(0).json()["skipped"], "reason"), ["an odd length"]);
    }

    #[test]
    fn a_key_generation_that_outlasts_the_budget_is_cut_off() {
        let results =
            with_tamperer().run(&format!("{} --op keygen,verify --budget 3s", line("rsa-2048", "slow-keygen")));
        let results = results.expect_status(0).json();
        assert_eq!(column(&results["measurements"], "operation"), ["verify"]);
        assert!(column(&results["skipped"], "reason")[0].contains("budget ran out"), "{results}");
    }

    #[test]
    fn ctrl_c_ends_a_key_generation_and_keeps_the_rest() {
        let scratch = with_tamperer();
        let mut command = scratch.command(&format!("{} --runs 1", line("rsa-2048", "slow-keygen")));
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        eventually("the generation begins", || scratch.path("generating").exists());
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
        let results = Ran::from(child.wait_with_output().unwrap()).expect_status(130).json();
        assert_eq!(column(&results["measurements"], "operation"), ["sign", "verify"]);
    }
}
