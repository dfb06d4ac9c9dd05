//! Users' own workers, plug-ins and algorithms, the shipped examples among them.

use std::path::Path;

use crate::{
    run::BRIEFLY,
    support::{Scratch, column, has_program},
};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

#[test]
fn the_example_worker_is_measured() {
    if !has_program("python3") {
        return;
    }
    let results = Scratch::new().json(&format!(
        "run sha256 --worker 'mine=python3 {EXAMPLES}/worker/worker.py' --impl mine --sizes 100 {BRIEFLY}"
    ));
    assert_eq!(column(&results["measurements"], "implementation"), ["mine"]);
    assert!(!results.to_string().contains(EXAMPLES), "the results name no folder");
}

#[test]
fn a_worker_of_the_first_release_is_timed_with_the_options_that_it_declares_and_no_others() {
    if !has_program("python3") {
        return;
    }
    let scratch = Scratch::new();
    scratch.write("old.py", include_str!("fixtures/protocol-1-worker.py"));
    let cases = "hmac-sha256 --op digest,stream --sizes 100 --fresh-key --threads 1,2";
    let results = scratch.json(&format!("run {cases} --worker 'old=python3 old.py' --impl old --runs 5"));
    let (measured, skipped) = (&results["measurements"], &results["skipped"]);
    assert_eq!(column(measured, "operation"), ["digest", "stream"]);
    assert_eq!(column(measured, "fresh_key"), ["true", "false"]);
    assert_eq!(column(measured, "threads"), ["1"; 2]);
    assert!(!measured.to_string().contains("No second implementation"), "{measured}");
    assert_eq!(column(skipped, "threads"), ["2"; 2]);
    assert_eq!(column(skipped, "reason"), ["its worker lacks the 'threads' capability"; 2]);
}

#[test]
fn a_plug_in_is_checked_against_the_algorithm_that_it_is_named_as() {
    let scratch = Scratch::new();
    scratch.compile("../../examples/plug-in/chacha.c", "-shared -fPIC -o chacha20.so");
    let results =
        scratch.json(&format!("run --library chacha20/mine=chacha20.so --impl chacha20/mine --sizes 100 {BRIEFLY}"));
    assert_eq!(column(&results["measurements"], "algorithm"), ["chacha20"]);
    let ran = scratch.run(&format!(
        "run chacha20 aes-256-ctr --library mine=chacha20.so --impl mine --sizes 100 --format json {BRIEFLY}"
    ));
    let results = ran.expect_status(1).json();
    assert_eq!(column(&results["measurements"], "algorithm"), ["chacha20"]);
    assert_eq!(column(&results["failures"], "algorithm"), ["aes-256-ctr"]);
}

#[test]
fn the_example_plan_measures_a_new_algorithm() {
    let scratch = Scratch::new();
    scratch.compile("../../examples/plug-in/chacha.c", "-shared -fPIC -DROUNDS=12 -o chacha12.so");
    for name in ["plan.toml", "chacha12.txt"] {
        scratch.write(name, std::fs::read(Path::new(EXAMPLES).join("plug-in").join(name)).unwrap());
    }
    scratch.refuses("run --plan plan.toml", "--trust-plan");
    let results =
        scratch.json(&format!("run --plan plan.toml --trust-plan --impl chacha12,rustcrypto --sizes 100 {BRIEFLY}"));
    assert_eq!(column(&results["measurements"], "algorithm"), ["chacha12", "chacha20"]);
    assert_eq!(column(&results["measurements"], "implementation"), ["chacha12/mine", "rustcrypto"]);
    let checks = scratch.json("verify chacha12.txt --algorithm chacha12 --plan plan.toml --trust-plan --impl chacha12");
    assert_eq!(column(&checks["checks"], "passed"), ["2"]);
}

fn with_toys() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("hash.txt", "Count = 1\nMsg = 0102\nMD = 03\n");
    scratch.write("aead.txt", "Count = 1\nKey = 10\nNonce = 01\nPT = 0002\nAD = 05\nCT = 111329\n");
    let hash = "[define.toy-hash]\nclass = 'hash'\ndigest_bytes = 1\nvectors = 'hash.txt'\n";
    let aead =
        "[define.toy-aead]\nclass = 'aead'\nkey_bytes = 1\nnonce_bytes = 1\ntag_bytes = 1\nvectors = 'aead.txt'\n";
    scratch.write("plan.toml", format!("{hash}{aead}"));
    scratch
}

#[test]
fn a_faulty_plug_in_gets_no_figure() {
    let scratch = with_toys();
    for (fault, failed, reason) in [
        ("SOUND", &[][..], ""),
        ("WRONG", &["toy-hash"], "wrong answer"),
        ("OVERRUN", &["toy-aead", "toy-aead", "toy-hash"], "wrote outside its buffer"),
        ("CRASH", &["toy-hash"], "crashed"),
        ("GULLIBLE", &["toy-aead", "toy-aead"], "accepted a forged message"),
    ] {
        scratch.compile("tests/cli/fixtures/toy.c", &format!("-shared -fPIC -D{fault} -o toy.so"));
        let line = format!(
            "run --plan plan.toml --library toy=toy.so --impl toy --op digest,encrypt,decrypt --sizes 99 --format json {BRIEFLY}"
        );
        let results = scratch.run(&line).expect_status(i32::from(!failed.is_empty())).json();
        assert_eq!(column(&results["failures"], "algorithm"), failed, "{fault}");
        assert!(
            column(&results["failures"], "reason").iter().all(|said| said.contains(reason)),
            "{}",
            results["failures"]
        );
        assert_eq!(results["measurements"].as_array().unwrap().len(), 3 - failed.len(), "{fault}");
    }
}

#[test]
fn a_definition_must_be_whole_and_checkable() {
    let scratch = with_toys();
    for (definition, said) in [
        ("[define.x]\nclass = 'hash'\ndigest_bytes = 1", "`vectors` must name a file"),
        ("[define.x]\nclass = 'hash'\ndigest_bytes = 2\nvectors = 'hash.txt'", "no case with these lengths"),
        ("[define.x]\nclass = 'aead'\nkey_bytes = 1\nvectors = 'aead.txt'", "`nonce_bytes` must be"),
        ("[define.sha-256]\nclass = 'hash'", "already has this name"),
    ] {
        scratch.write("plan.toml", definition);
        scratch.refuses("run --plan plan.toml", said);
    }
}
