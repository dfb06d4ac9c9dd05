use serde_json::Value;

use crate::support::{Scratch, column, has_implementation, skip};

fn total(checks: &Value, field: &str) -> u64 {
    checks["checks"].as_array().unwrap().iter().map(|check| check[field].as_u64().unwrap()).sum()
}

#[test]
fn every_algorithm_that_is_compiled_in_passes_its_known_answers_and_agrees() {
    let scratch = Scratch::new();
    let checks = scratch.json("verify --quick --impl builtin,rustcrypto");
    let mut verified: Vec<String> = column(&checks["checks"], "algorithm");
    verified.dedup();
    let mut entries = scratch.json("list --impl builtin,rustcrypto")["entries"].take();
    entries.as_array_mut().unwrap().retain(|entry| entry["available"] == true);
    let mut listed = column(&entries, "algorithm");
    listed.dedup();
    assert_eq!(verified, listed);
    assert!(verified.len() >= 301, "an algorithm has lost its bundled implementation");
    assert!(total(&checks, "failed") == 0 && total(&checks, "passed") > 2000);
}

#[test]
fn each_generation_of_openssl_passes_with_its_legacy_ciphers() {
    let check = |flags: &str| {
        let checks = Scratch::new().json(&format!("verify --quick {flags}"));
        assert_eq!(total(&checks, "failed"), 0);
        for algorithm in ["aes-256-xts", "blowfish-448-cbc", "des-ecb", "rc2-40-cbc", "hmac-sha256", "aes-128-ccm"] {
            assert!(column(&checks["checks"], "algorithm").contains(&algorithm.into()), "{flags} lacks {algorithm}");
        }
    };
    if has_implementation("openssl") {
        check("--impl openssl");
    }
    for variable in ["CIPHERGAUGE_TEST_OPENSSL_1", "CIPHERGAUGE_TEST_OPENSSL_4"] {
        match std::env::var(variable) {
            Ok(path) => check(&format!("--library 'other={path}' --impl other")),
            Err(_) => skip(variable),
        }
    }
}

/// The first case of each of NIST's CBCMCT128.rsp, SHA3_256Monte.rsp and gcmDecrypt128.rsp, and a forgery of the last.
fn with_vectors() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "CBCMCT128.rsp",
        "# AESVS\n[ENCRYPT]\nKEY = 8809e7dd3a959ee5d8dbb13f501f2274\nIV = e5c0bb535d7d54572ad06d170a0e58ae\n\
         PLAINTEXT = 1fd4ee65603e6130cfc2a82ab3d56c24\nCIPHERTEXT = b127a5b4c4692d87483db0c3b0d11e64\n",
    );
    scratch.write(
        "SHA3_256Monte.rsp",
        "Seed = aa64f7245e2177c654eb4de360da8761a516fdc7578c3498c5e582e096b8730c\n\n\
         COUNT = 0\nMD = 225cbac2be6f329d94228c5360a1c177bc495a761c442a1771b1d18555c309a5\n",
    );
    let case = "Key = cf063a34d4a9a76c2c86787d3f96db71\nIV = 113b9785971864c83b01c787\nCT = \nTag = 72ac8493e3a5228b5d130a69d2510e4";
    scratch.write("gcmDecrypt128.rsp", format!("{case}2\nPT = \n\n{case}3\nFAIL\n"));
    scratch
}

#[test]
fn monte_carlo_and_must_fail_cases_pass_and_can_fail() {
    let scratch = with_vectors();
    scratch.write("notes.txt", "Not a vector file.");
    assert_eq!(column(&scratch.json("verify . --impl rustcrypto")["checks"], "passed"), ["1", "1", "2"]);
    for (file, from, to) in
        [("CBCMCT128.rsp", "1e64", "1e65"), ("SHA3_256Monte.rsp", "09a5", "09a4"), ("gcmDecrypt128.rsp", "e43", "e42")]
    {
        scratch.write(file, String::from_utf8(scratch.read(file)).unwrap().replace(from, to));
        let checks = scratch.run(&format!("verify {file} --impl rustcrypto --format json")).expect_status(1).json();
        assert_eq!(total(&checks, "failed"), 1, "{file}");
    }
}

#[test]
fn a_file_in_which_nothing_ran_is_no_success() {
    let scratch = with_vectors();
    scratch.write("cases.txt", "Len = 24\nMsg = 616263\nMD = 900150983cd24fb0d6963f7d28e17f72\n");
    assert!(scratch.run("verify cases.txt --impl rustcrypto").expect_status(2).stderr.contains("--algorithm"));
    assert_eq!(total(&scratch.json("verify cases.txt --impl rustcrypto --algorithm MD5"), "passed"), 1);
    assert!(scratch.run("verify gcmDecrypt128.rsp --impl builtin").expect_status(2).stderr.contains("does not have"));
    scratch.write("empty.rsp", "");
    scratch.refuses("verify empty.rsp", "no test case");
}

#[test]
fn a_repeated_message_runs_only_with_slow() {
    let scratch = Scratch::new();
    // A million times "a", from FIPS 180-2.
    let test = r#"{"tcId":1,"largeMsg":{"content":"61","fullLength":8000000},"md":"34aa973cd4c4daa4f61eeb2bdbad27316534016f"}"#;
    scratch.write(
        "large.json",
        format!(r#"{{"algorithm":"SHA-1","testGroups":[{{"testType":"LDT","tests":[{test}]}}]}}"#),
    );
    assert!(scratch.run("verify large.json --impl rustcrypto").expect_status(2).stderr.contains("--slow"));
    assert_eq!(total(&scratch.json("verify large.json --impl rustcrypto --slow"), "passed"), 1);
}
