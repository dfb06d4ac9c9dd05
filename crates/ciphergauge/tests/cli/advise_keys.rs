//! `advise`, `predict` and `fit` on public-key operations and password hashes.

use serde_json::{Value, json};

use crate::support::{Scratch, column};

/// A results file from lines of algorithm, implementation, operation and microseconds. As run, each takes twice that.
fn with_figures(lines: &str) -> Scratch {
    let measurement = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        let ns = 1e3 * words[3].parse::<f64>().unwrap();
        json!({
            "machine": "m", "algorithm": words[0], "implementation": words[1], "operation": words[2], "fresh_key": false,
            "in_place": false, "bytes": words[2].ends_with("crypt").then_some(1400), "threads": 1, "split": false,
            "grade": words.get(4).unwrap_or(&"quiet"),
            "ns": {"value": ns, "low": 0.98 * ns, "high": 1.02 * ns}, "as_run_ns": {"value": 2.0 * ns},
        })
    };
    let (scratch, measurements) = (Scratch::new(), Value::from_iter(lines.split(',').map(measurement)));
    scratch.write("r.json", json!({"format": 1, "machines": [{"id": "m"}], "measurements": measurements}).to_string());
    scratch
}

#[track_caller]
fn assert_near(estimate: &Value, expected: f64) {
    assert!((estimate["value"].as_f64().unwrap() / expected - 1.0).abs() < 1e-9, "{estimate} is not {expected}");
}

#[track_caller]
fn assert_says(text: &str, sayings: &[&str]) {
    sayings.iter().for_each(|said| assert!(text.contains(said), "no '{said}' in {text}"));
}

const SIGNATURES: &str = "ed25519 a sign 20, ed25519 a verify 60, rsa-2048-pss a sign 600, rsa-2048-pss a verify 20,
    ml-dsa-44 b sign 300, ml-dsa-44 b verify 100, rsa-1024 a sign 1, rsa-1024 a verify 1, dsa-2048 a sign 1,
    ecdsa-p256 a verify 70";

#[test]
fn the_mix_decides_the_signature_and_the_post_quantum_choice_is_named() {
    let scratch = with_figures(SIGNATURES);
    let answer = scratch.json("advise signing r.json --rate 50000/s");
    let choices = &answer["choices"];
    assert_eq!(column(choices, "algorithm"), ["ed25519", "ml-dsa-44", "rsa-2048-pss"]);
    assert_eq!(column(choices, "signature_bytes"), ["64", "2420", "256"]);
    assert_eq!(column(choices, "security_bits"), ["128", "128", "112"]);
    assert_eq!(column(&answer["left_out"], "algorithm"), ["dsa-2048", "ecdsa-p256", "rsa-1024"]);
    assert_eq!(column(&answer["left_out"], "faster"), ["false", "false", "true"]);
    assert_near(&choices[0]["cores"], 2.0);
    assert_says(
        &column(choices, "reason")[0],
        &["Choose ed25519 in a", "post-quantum choice is ml-dsa-44 in b: it takes 5.00×"],
    );
    assert_says(&answer["cautions"].to_string(), &["Not ranked", "ecdsa-p256 in a"]);

    let verifying = scratch.json("advise signing r.json --signs 0%");
    assert_eq!(column(&verifying["choices"], "algorithm"), ["rsa-2048-pss", "ed25519", "ecdsa-p256", "ml-dsa-44"]);
    assert_says(&column(&verifying["choices"], "reason")[0], &["112 bits"]);
    let tied = with_figures("ed25519 a sign 20, ecdsa-p256 a sign 20.3").run("advise signing r.json --signs 100%");
    assert_says(&tied.expect_status(0).stdout, &["A tie: ed25519 in a; ecdsa-p256 in a", "No post-quantum signature"]);
    with_figures("rsa-1024 a sign 1, rsa-1024 a verify 1").refuses("advise signing r.json", "rsa-1024: broken");
}

#[test]
fn openssl_speed_gives_signing_advice_handshakes_and_cores() {
    let scratch = Scratch::new();
    let lines = [
        "version: 3.0.16",
        "                  sign    verify    sign/s verify/s",
        "rsa 2048 bits 0.000500s 0.000020s   2000.0  50000.0",
        "                              sign    verify    sign/s verify/s",
        " 256 bits ecdsa (nistp256)   0.0000s   0.0001s  50000.0  12500.0",
        "                              op      op/s",
        " 253 bits ecdh (X25519)   0.0000s  25000.0",
    ];
    scratch.write("speed.txt", lines.join("\n") + "\n");
    assert_eq!(column(&scratch.json("advise signing speed.txt")["choices"], "algorithm"), ["ecdsa-p256", "rsa-2048"]);
    assert_near(&scratch.json("predict speed.txt --rate 5000/s --only rsa-2048")["predictions"][0]["cores"], 2.5);
    let tls = scratch.json("advise tls speed.txt");
    assert_eq!(column(&tls["handshakes"], "certificate"), ["null", "ecdsa-p256", "rsa-2048-pss"]);
    assert_near(&tls["handshakes"][2]["ns"], 580e3);
    let said = ["only handshakes", "x25519 agree stands in", "rsa-2048 sign stands in", "ml-kem-768 encapsulate"];
    assert_says(&tls["cautions"].to_string(), &said);
}

#[test]
fn a_handshake_adds_up_one_librarys_parts_and_says_what_it_borrows() {
    let scratch = with_figures(
        "aes-128-gcm a encrypt 1, x25519 a keygen 30, x25519 a agree 40, ecdsa-p256 a sign 20, x25519 b keygen 50,
        x25519 b agree 60, ecdsa-p256 b sign 100, ml-kem-768 b encapsulate 35, ed25519 b sign 10",
    );
    let answer = scratch.json("advise tls r.json --rate 10000/s");
    assert_eq!(column(&answer["choices"], "algorithm"), ["aes-128-gcm"]);
    let handshakes = answer["handshakes"].as_array().unwrap();
    let with_key = |key: &str| Value::from_iter(handshakes.iter().filter(|each| each["certificate"] == key).cloned());
    let ecdsa = with_key("ecdsa-p256");
    assert_eq!(column(&ecdsa, "key_exchange"), ["X25519", "X25519MLKEM768", "X25519", "X25519MLKEM768"]);
    assert_eq!(column(&ecdsa, "mixes_libraries"), ["false", "true", "false", "false"]);
    for (place, microseconds) in [90.0, 125.0, 210.0, 245.0].into_iter().enumerate() {
        assert_near(&ecdsa[place]["ns"], 1e3 * microseconds);
        assert_near(&ecdsa[place]["cores"], microseconds / 100.0);
        assert_near(&ecdsa[place]["cores_as_run"], microseconds / 50.0);
    }
    let bytes = ["client_share_bytes", "server_share_bytes", "wire_bytes"].map(|field| ecdsa[1][field].clone());
    assert_eq!(bytes, [1216, 1120, 1216 + 1120 + 72]);
    assert_eq!(column(&with_key("ed25519"), "implementation"), ["b", "b"]);
    let said =
        ["In b, with an ecdsa-p256", "1.17× the time, and 2,272 more", "*125 µs", "encapsulate in b", "ml-dsa-44 sign"];
    assert_says(&scratch.run("advise tls r.json").expect_status(0).stdout, &said);

    with_figures("rsa-2048 a sign 500").refuses("advise tls r.json", "needs aes-128-gcm");
    let records_only = with_figures("aes-128-gcm a encrypt 1");
    assert_eq!(records_only.json("advise tls r.json")["handshakes"], json!([]));
    assert_says(&records_only.run("advise tls r.json --rate 5/s").expect_status(0).stdout, &["no public-key figures"]);
}

#[test]
fn a_file_of_password_hashes_is_ranked_and_nothing_is_called_confirmed() {
    let scratch = with_figures(
        "pbkdf2-sha256 ring derive 90000, argon2id:m=64M:t=5 sodium derive 245000, argon2id:m=64M:t=9 sodium derive 400000,
        argon2id:m=128M:t=1 sodium derive 150000, argon2id:m=8M:t=1 sodium derive 5000, pbkdf2-sha1 ring derive 1000,
        scrypt:n=65536:p=2 openssl derive 251000 noisy",
    );
    let answer = scratch.json("advise password r.json --rate 100/s");
    let choices = &answer["choices"];
    let outcomes = ["on target", "unsure", "under the target", "under the target", "too much memory", "too slow"];
    assert_eq!(column(choices, "outcome"), outcomes);
    assert_eq!(column(choices, "meets_minimum")[..4], ["true", "true", "true", "false"]);
    assert_eq!(column(choices, "confirmed"), ["false"; 6]);
    assert_eq!(choices[0]["spelling"], "crypto_pwhash: opslimit=5 memlimit=67108864");
    assert_near(&choices[0]["cores"], 24.5);
    assert_eq!(column(&answer["left_out"], "algorithm"), ["pbkdf2-sha1"]);
    let text = |flags: &str| scratch.run(&format!("advise password r.json {flags}")).expect_status(0).stdout;
    assert_says(&text(""), &["Choose argon2id:m=65536:t=5:p=1 in sodium", "Nothing was tuned or confirmed"]);
    assert_says(&text("--target 10ms"), &["argon2id:m=8192:t=1:p=1 in sodium, which is below OWASP's minimum"]);
    assert_says(&text("--target 1ms"), &["Nothing in the file fits 1.00 ms and 64 MiB"]);
}

#[test]
fn passwords_are_tuned_within_the_memory_and_run_takes_their_names() {
    let scratch = Scratch::new();
    let line = "advise password --target 2ms --memory 256K";
    let live = scratch.json(&format!("{line} --impl rustcrypto --budget 60s -o tuned.json"));
    let mut names = column(&live["choices"], "algorithm");
    assert_eq!(column(&scratch.json(&format!("{line} tuned.json"))["choices"], "algorithm"), names);
    assert!(live["choices"].as_array().unwrap().iter().all(|each| each["memory_bytes"].as_u64() <= Some(256 << 10)));
    assert_eq!(column(&live["choices"], "meets_minimum"), ["false"; 4]);
    names.sort();
    let again = scratch.json(&format!("run {} --impl rustcrypto --runs 1", names.join(" ")));
    assert_eq!(column(&again["measurements"], "algorithm"), names);
}

#[test]
fn what_cannot_be_tuned_is_refused_before_it_starts() {
    let scratch = Scratch::new();
    for (flags, said) in [
        ("password --memory 900T", "over the limit of free memory"),
        ("password --memory 64", "as in 64M"),
        ("password --target 250", "allow that with --budget"),
        ("password --budget 1s", "allow at least 2s"),
        ("password --impl builtin", "no password hash could be measured"),
        ("password --mix imix", "--mix is for tls"),
        ("signing --target 1s", "--target is for password"),
        ("signing --rate 10Gbit/s", "as in 5000/s"),
    ] {
        scratch.refuses(&format!("advise {flags}"), said);
    }
}

#[test]
fn calls_without_a_size_get_cores_and_no_model() {
    let scratch = with_figures("ed25519 a sign 20, argon2id:m=64M:t=3 a derive 125000");
    let predictions = &scratch.json("predict r.json --rate 100/s")["predictions"];
    assert_near(&predictions[0]["cores"], 0.002);
    assert_near(&predictions[1]["cores_as_run"], 25.0);
    assert_eq!(column(predictions, "memory_bytes"), ["null".into(), (13 * (64 << 20)).to_string()]);
    scratch.refuses("predict r.json --rate 1Gbit/s", "cannot carry a rate of bytes");
    scratch.refuses("predict r.json --size 64", "no message size");
    scratch.refuses("fit r.json", "predict FILE --rate");
}
