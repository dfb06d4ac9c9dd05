//! The layouts of public-key and KDF cases.

use ciphergauge_catalog::Algorithm;
use ciphergauge_vectors::{Test, read};

type Case = Result<(Algorithm, Test), String>;

fn cases(name: &str, text: &str) -> Result<Vec<Case>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    let vectors = read(&folder.path().join(name), None).map_err(|error| error.to_string())?;
    Ok(vectors.into_iter().map(|vector| vector.case).collect())
}

fn outline(name: &str, text: &str) -> Vec<String> {
    let describe = |(algorithm, test): (Algorithm, Test)| match test {
        Test::Verification { is_valid, internal, .. } => format!("{algorithm} valid={is_valid} internal={internal}"),
        _ => algorithm.to_string(),
    };
    cases(name, text).unwrap().into_iter().map(|case| case.map_or_else(|reason| reason, describe)).collect()
}

#[test]
fn ecdsa_integers_become_a_point_and_a_der_signature() {
    let case = "Msg = 00\r\nQx = 1\r\nQy = 203\r\nR = 080\r\nS = 5\r\nResult = F (3 - S changed)\r\n";
    let text = format!("[P-256,SHA-512]\r\n\r\n{case}\r\n[K-163,SHA-1]\r\n\r\n{case}");
    assert_eq!(
        outline("SigVer.rsp", &text),
        ["ecdsa-p256:hash=sha512 valid=false internal=false", "ecdsa-k163 is not in the catalog"]
    );
    let Ok((_, Test::Verification { answer, .. })) = cases("SigVer.rsp", &text).unwrap().remove(0) else { panic!() };
    assert_eq!(hex::encode(answer.pair.public), format!("04{:0>64}{:0>64}", 1, 203));
    assert_eq!(hex::encode(answer.output), "300702020080020105");
}

#[test]
fn an_rsa_modulus_holds_until_the_next() {
    let case =
        |hash: &str, result: &str| format!("SHAAlg = {hash}\ne = 3\nd = 0\nMsg = 0102\nS = abc\nResult = {result}\n\n");
    let modulus = |bytes: usize| format!("n = {}\n\n", "c1".repeat(bytes));
    let text = [modulus(256), case("SHA256", "P"), case("SHA1", "F"), modulus(192), case("SHA256", "P")].concat();
    assert_eq!(
        outline("SigVer15.rsp", &text),
        [
            "rsa-2048 valid=true internal=false",
            "rsa-2048:hash=sha1 valid=false internal=false",
            "rsa-1536 is not in the catalog"
        ]
    );
    let Ok((_, Test::Verification { answer, .. })) = cases("SigVer15.rsp", &text).unwrap().remove(0) else { panic!() };
    assert_eq!(hex::encode(answer.output), format!("{:0>512}", "abc"));
    assert!(cases("SigVer15.rsp", &(case("SHA256", "P") + &text)).unwrap_err().contains("no modulus"));
    assert!(cases("SigVer15.rsp", &(text + &modulus(256) + &case("SHA256", ""))).unwrap_err().contains("no Result"));
}

#[test]
fn a_password_is_text_that_may_hold_a_nul() {
    let text = "PASSWORD = pass\\0word\nSALT =\nITERATIONS = 4096\nLENGTH = 2\nDERIVED_KEY = 56fa\n";
    let (algorithm, test) = cases("PBKDF2-SHA1.txt", text).unwrap().remove(0).unwrap();
    let Test::Answer(answer) = test else { panic!() };
    assert_eq!(
        (algorithm.to_string().as_str(), &answer.input[..], answer.iv.len()),
        ("pbkdf2-sha1:iterations=4096", &b"pass\0word"[..], 0)
    );
    assert!(cases("PBKDF2-SHA1.txt", text.trim_end_matches("fa\n")).unwrap_err().contains("stated length"));
    assert_eq!(outline("a.txt", &text.replace("ITERATIONS = 4096", "N = 16\nr = 1\np = 2")), ["scrypt:n=16:r=1:p=2"]);
    let argon2 = "length = 1\nlanes = 4\niter = 3\nmemcost = 32\npass =\nsalt = 02\noutput = 0d\n";
    assert_eq!(outline("argon2id.txt", argon2), ["argon2id:m=32:t=3:p=4"]);
    assert_eq!(outline("argon2d.txt", argon2), ["only Argon2id is in the catalog"]);
}

#[test]
fn acvp_says_which_interface_and_which_form_it_means() {
    let file = |algorithm: &str, group: &str| {
        format!(
            r#"{{"algorithm": "{algorithm}", "mode": "sigVer", "testGroups": [{{{group}, "pk": "00", "q": "00",
            "tests": [{{"tcId": 1, "message": "", "signature": "00", "testPassed": false}}]}}]}}"#
        )
    };
    for (algorithm, group, expected) in [
        ("ML-DSA", r#""parameterSet": "ML-DSA-44""#, "ml-dsa-44 valid=false internal=true"),
        (
            "ML-DSA",
            r#""parameterSet": "ML-DSA-87", "signatureInterface": "external""#,
            "ml-dsa-87 valid=false internal=false",
        ),
        (
            "ML-DSA",
            r#""parameterSet": "ML-DSA-65", "context": "01""#,
            "the catalog's ML-DSA is the pure form, with no context",
        ),
        ("EDDSA", r#""curve": "ED-25519", "preHash": false"#, "ed25519 valid=false internal=false"),
        ("EDDSA", r#""curve": "ED-25519", "preHash": true"#, "the catalog's EdDSA has no prehash and no context"),
        ("EDDSA", r#""curve": "ED-448""#, "ed448 valid=false internal=false"),
    ] {
        assert_eq!(outline("internalProjection.json", &file(algorithm, group)), [expected]);
    }
}
