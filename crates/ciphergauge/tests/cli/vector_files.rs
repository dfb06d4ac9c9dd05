//! Vector files that are easy to misread, through real implementations. The answers were computed with OpenSSL.

use ciphergauge_catalog::Algorithm;
use serde_json::{Value, json};

use crate::support::{Scratch, column, has_implementation};

/// An RSA key, and its signatures of "abc" with SHA-256: in PKCS #1 v1.5, and in PSS with salts of 0 and 7 bytes.
const MODULUS: &str = "b87f6968d382addcc1b05e0920a7d85b6a5e1f4ca38bc736cf0b411e9e7e715ba142c34731048974f6dfd5\
    060ac82003ac50b30108ffe9e27f461d71d22f5d4877e42811441d42c72adcd967163e378fc0a3b6b4abb0\
    a169115738262e8052f9d66f47ae8584305277aa1757f5a40ff8d1ee17b693021891517d16367eadc0b3";
const PKCS1: &str = "9a26a6fe6d96a109a16a50774db4a0778dc02420d45ccf525ef7e2e60ec13a220c61b421b8ba3624afb1f8\
    b8aa32d65ca1e6043c2ae9e89b83a9db7f8f3ff223cba0bf996c7fe42459c40039cb31d7051cda21985a4d\
    0dbf221f44073a048bd28207494b4969f526f7cfe4a3bece8eb9ba8d5f0222dd58fdd2b926e7e2bccb3e";
const UNSALTED: &str = "9297d92cf6d839b1d25c64c2f788ab23407b149b2862a602d3aa66245b4c9973a9ca7118de18d6f3a9a43c\
    ce5f36f7e1d6ee58afe7e1ee3db783327c169a8192b72de548165966cbbfa8c8e3ea44a6594a39724b5148\
    ecb044c832e7e18de754772d44e5641da112bb23a64a4166aa695b10efbf2eecda087947c9543d9720c2";
const SALTED: &str = "9a223ea91a189d784170b06e88e432a756d7c500580b68730d4034acf14f2b2d122d872a223bb9779a9e2b\
    300bdf9ac26b7550cfa125903535340f28b9c60ba851648a42fc41faac0d4464a4751c5f493928520c13c8\
    bce1b7bdfa000f22f21a4d0d9c6c1e905e519a08f78adf739a05518b5a448ae87a47a61ee49910d943b6";
/// AES-128 of a block of zeros, under a key of ones.
const BLOCK: &str = "KEY = 01010101010101010101010101010101\nPLAINTEXT = 00000000000000000000000000000000\n\
    CIPHERTEXT = b6aeaffa752dc08b51639731761aed00\n\n";

/// The cases that passed, failed and were skipped.
fn totals(checks: &Value) -> [u64; 3] {
    let total = |field| checks["checks"].as_array().unwrap().iter().map(|check| check[field].as_u64().unwrap()).sum();
    ["passed", "failed", "skipped"].map(total)
}

fn verify(name: &str, text: &str, implementation: &str, status: i32) -> Value {
    let scratch = Scratch::new();
    scratch.write(name, text);
    scratch.run(&format!("verify {name} --impl {implementation} --format json")).expect_status(status).json()
}

fn with_any_salt() -> impl Iterator<Item = &'static str> {
    ["rustcrypto", "openssl"].into_iter().filter(|name| has_implementation(name))
}

#[test]
fn generated_signatures_verify_with_the_salt_of_the_heading() {
    let file = |heading: &str, signature: &str| {
        format!(
            "# {heading}\n[mod = 1024]\n\nn = {MODULUS}\n\ne = 010001\nSHAAlg = SHA256\nMsg = 616263\nS = {signature}\n"
        )
    };
    let combinations =
        "Mod Size 1024 with SHA-1(Salt len: 20); SHA-256(Salt len: 7);; Mod Size 2048 with SHA-256(Salt len: 0);";
    for implementation in with_any_salt() {
        for (name, text) in [
            ("SigGen15.rsp", file("CAVS", PKCS1)),
            ("SigGenPSS.rsp", file("Salt len: 0", UNSALTED)),
            ("SigGenPSS.rsp", file(combinations, SALTED)),
        ] {
            assert_eq!(totals(&verify(name, &text, implementation, 0)), [1, 0, 0], "{text}");
        }
        assert_eq!(totals(&verify("SigGenPSS.rsp", &file("Salt len: 8", SALTED), implementation, 1)), [0, 1, 0]);
        let unsaid = verify("SigGenPSS.rsp", &file("CAVS", SALTED), implementation, 2);
        assert!(unsaid.to_string().contains("does not state the length of the salt"), "{unsaid}");
    }
}

#[test]
fn nists_ccm_layout_passes_and_can_fail() {
    let case = |payload: &str, sealed: &str, result: &str| {
        format!(
            "Count = 0\nNonce = {}\nAdata = 00\nCT = {sealed}\nResult = {result}\nPayload = {payload}\n\n",
            "02".repeat(12)
        )
    };
    let section = |bytes| format!("[Alen = 0, Plen = {bytes}, Nlen = 12, Tlen = 16]\n\nKey = {}\n\n", "01".repeat(16));
    let (empty, abc) = ("8a67b6626c20d9a279968361e0b5dcb5", "307a4a2efd21a8bc85fc32bfefff7c43482513");
    let text = [
        section(0),
        case("00", empty, "Pass"),
        section(3),
        case("616263", abc, "Pass"),
        case("616263", &"0".repeat(38), "Fail"),
    ];
    let text = format!("# \"CCM-DVPT\" information\n# AES Keylen: 128\n{}", text.concat());
    assert_eq!(totals(&verify("DVPT128.rsp", &text, "rustcrypto", 0)), [3, 0, 0]);
    assert_eq!(totals(&verify("DVPT128.rsp", &text.replace("616263", "616264"), "rustcrypto", 1)), [2, 1, 0]);
}

#[test]
fn an_acvp_key_may_be_a_seed() {
    let specimen = |name: &str| name.parse::<Algorithm>().unwrap().specimen().unwrap();
    let (kem, dsa) = (specimen("ml-kem-512"), specimen("ml-dsa-44"));
    let set = |algorithm: &str, mode: &str, parameters: &str, test: Value| {
        let group = json!({"parameterSet": parameters, "function": "decapsulation", "signatureInterface": "external",
            "keyFormat": "seed", "tests": [test]});
        json!({"algorithm": algorithm, "mode": mode, "testGroups": [group]})
    };
    let [d, z, c, k] = [&kem.pair.seed[..32], &kem.pair.seed[32..], &kem.input, &kem.output].map(hex::encode);
    let [seed, message, signature] = [&dsa.pair.seed, &dsa.input, &dsa.output].map(hex::encode);
    let text = json!([
        set("ML-KEM", "encapDecap", "ML-KEM-512", json!({"tcId": 1, "d": d, "z": z, "c": c, "k": k})),
        set(
            "ML-DSA",
            "sigGen",
            "ML-DSA-44",
            json!({"tcId": 2, "seed": seed, "message": message, "signature": signature})
        ),
    ])
    .to_string();
    assert_eq!(totals(&verify("seeds.json", &text, "rustcrypto", 0)), [2, 0, 0]);
    assert_eq!(totals(&verify("seeds.json", &text.replace(&d, &z).replace(&seed, &z), "rustcrypto", 1)), [0, 2, 0]);
}

#[test]
fn a_refusal_by_policy_is_no_failure_but_a_wrong_answer_is() {
    let text = format!(
        "Key = {}\ni = {1}\nPT = {1}\nCT = d20882ff2aaf856a1f542e1658816363\n",
        "01".repeat(32),
        "00".repeat(16)
    );
    assert_eq!(totals(&verify("XTSGenAES128.rsp", &text, "rustcrypto", 0)), [1, 0, 0]);
    assert_eq!(totals(&verify("XTSGenAES128.rsp", &text.replace("PT = 00", "PT = 01"), "rustcrypto", 1)), [0, 1, 0]);
    if has_implementation("openssl") {
        let checks = verify("XTSGenAES128.rsp", &text, "openssl,rustcrypto", 0);
        assert_eq!(totals(&checks), [1, 0, 1]);
        assert!(checks.to_string().contains("it refuses XTS with two equal keys"), "{checks}");
    }
}

#[test]
fn a_hint_blames_nobody_until_a_case_bears_it_out() {
    let (heading, other) = ("# Derived from the AESVS test data for ECB\n", BLOCK.replace("KEY = 01", "KEY = 02"));
    let unknown = verify("frob.txt", &format!("{heading}{other}"), "rustcrypto", 2);
    assert_eq!((totals(&unknown), column(&unknown["checks"], "algorithm")), ([0, 0, 1], vec!["unknown".into()]));
    assert_eq!(totals(&verify("frob.txt", &format!("{heading}{other}{BLOCK}"), "rustcrypto", 1)), [1, 1, 0]);
    assert_eq!(totals(&verify("aes-ecb.txt", &other, "rustcrypto", 1)), [0, 1, 0]);
    let reduced = format!("Rounds = 10\n{BLOCK}Rounds = 4\n{other}");
    assert_eq!(totals(&verify("aes-ecb.txt", &reduced, "rustcrypto", 0)), [1, 0, 1]);
}

#[test]
fn a_forgery_is_no_pass_where_the_cipher_was_misread() {
    let case = format!("Key = {0}\nIV = {1}\nCT = \nTag = {0}\n", "01".repeat(16), "02".repeat(12));
    assert_eq!(totals(&verify("frob-gcm.txt", &format!("{case}PT = \n\n{case}FAIL\n"), "rustcrypto", 2)), [0, 0, 2]);
}

#[test]
fn a_damaged_file_does_not_end_its_folder() {
    let scratch = Scratch::new();
    scratch.write("1-aes-ecb.txt", BLOCK.replace("KEY = 01", "KEY = 0"));
    scratch.write("2-aes-ecb.txt", BLOCK);
    scratch.write("settings.json", "{ // Not a vector file.\n}");
    let outcome = scratch.run("verify . --impl rustcrypto --format json").expect_status(2);
    assert_eq!(totals(&outcome.json()), [1, 0, 0]);
    assert!(outcome.stderr.contains("1-aes-ecb.txt' is damaged at line 1") && !outcome.stderr.contains("settings"));
}

#[test]
fn algorithms_may_be_listed_with_commas() {
    let scratch = Scratch::new();
    let checks = scratch.json("verify --impl builtin/portable --algorithm 'ripemd0,SEA(48,8)/ECB, sha0'");
    let mut names = column(&checks["checks"], "algorithm");
    names.dedup();
    assert_eq!(names, ["ripemd0", "sea-48-8-ecb", "sha0"]);
    let checks = scratch.json("verify --impl rustcrypto --algorithm scrypt:n=16,r=1");
    assert_eq!(checks["checks"][0]["algorithm"], "scrypt:n=16:r=1:p=1");
    scratch.refuses("verify --algorithm md5,sha265", "'sha265'");
}
