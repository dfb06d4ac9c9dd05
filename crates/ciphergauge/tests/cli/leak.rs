//! `leak`, on real libraries whose times are invented, and its findings in reports and advice.

use serde_json::{Value, json};

use crate::{
    functions::with_functions,
    support::{Scratch, column, has_program},
};

/// A test that finds a leak or a fault ends at once, so this is never spent.
const AMPLE: &str = "--budget 10m";
const STORED: &str = include_str!("fixtures/format-1-leaks.json");

/// The status and the answer for RustCrypto under a rule of `invented_clock.py`. `None` without Python.
fn by_invented_clock(scratch: &Scratch, rule: &str, line: &str) -> Option<(Option<i32>, Value)> {
    if !has_program("python3") {
        return None;
    }
    scratch.write("clock.py", include_str!("fixtures/invented_clock.py"));
    let worker = format!("mine=python3 clock.py {rule} \"{}\" worker rustcrypto", env!("CARGO_BIN_EXE_ciphergauge"));
    let ran = scratch.run(&format!("leak {line} --impl mine --worker '{worker}' --format json"));
    Some((ran.status, ran.json()))
}

/// A test that finds nothing spends its budget, so that grows until even a slow machine has made enough calls.
fn with_enough_calls(rule: &str, line: &str) -> Option<(Option<i32>, Value)> {
    let run = |seconds| by_invented_clock(&Scratch::new(), rule, &format!("{line} --budget {seconds}s"));
    let is_short = |(_, answer): &(_, Value)| answer["leaks"][0]["notes"].to_string().contains("--budget");
    [3, 10, 30, 100].into_iter().map(run).find(|ran| !ran.as_ref().is_some_and(is_short)).unwrap_or_else(|| run(300))
}

#[test]
fn a_time_that_depends_on_a_key_a_message_or_a_password_is_a_leak() {
    let line =
        format!("aes-128-ctr x25519 ed25519 pbkdf2-sha256:iterations=2 --op encrypt,rekey,agree,sign,derive {AMPLE}");
    let Some((status, answer)) = by_invented_clock(&Scratch::new(), "slow-on-fixed", &line) else { return };
    let tests = &answer["leaks"];
    assert_eq!(column(tests, "secret"), ["key", "message", "key", "key", "key", "key"]);
    assert_eq!((status, column(tests, "verdict")), (Some(1), vec!["leaks".into(); 6]), "{answer}");
    for test in tests.as_array().unwrap() {
        assert!(test["difference_cycles"]["value"].as_f64().unwrap() < 0.0 && test["processes"].as_u64() > Some(10));
        assert_eq!(test["notes"].to_string().contains("public key"), test["algorithm"].to_string().contains("25519"));
    }
}

#[test]
fn a_forgery_that_is_refused_later_is_a_leak_and_is_stored_and_drawn() {
    let (scratch, line) = (Scratch::new(), format!("aes-128-gcm --op decrypt -o l.json -o l.html {AMPLE}"));
    let Some((status, answer)) = by_invented_clock(&scratch, "slow-on-late-forgery", &line) else { return };
    let test = &answer["leaks"][0];
    assert_eq!((status, &test["secret"], &test["verdict"]), (Some(1), &json!("tag"), &json!("leaks")), "{answer}");
    let stored: Value = serde_json::from_slice(&scratch.read("l.json")).unwrap();
    let median = |class: usize| stored["leaks"][0]["percentile_cycles"][class][49].as_f64().unwrap();
    assert!(test["difference_cycles"]["value"].as_f64().unwrap() > 0.0 && median(1) > median(0));
    let page = String::from_utf8(scratch.read("l.html")).unwrap();
    assert!(page.contains("calls ended") && page.contains("tags wrong in the last byte"));
}

#[test]
fn a_steady_time_gives_a_bound_and_passes_even_when_strict() {
    for (line, secret) in [("sha256 --strict", "message"), ("ml-kem-512 --strict", "ciphertext")] {
        let Some((status, answer)) = with_enough_calls("steady", line) else { return };
        assert_eq!(column(&answer["leaks"], "secret"), [secret]);
        let test = &answer["leaks"][0];
        assert_eq!((status, &test["verdict"]), (Some(0), &json!("none_found")), "{answer}");
        assert!(test["bound_cycles"].is_number() && test["calls"].as_u64() >= Some(256));
    }
}

#[test]
fn a_failed_control_gives_no_verdict_and_fails_only_when_strict() {
    for (flag, expected) in [("", 0), ("--strict", 1)] {
        let line = format!("sha256 {flag}");
        let Some((status, answer)) = with_enough_calls("misses-delays", &line) else { return };
        let test = &answer["leaks"][0];
        assert_eq!((status, &test["verdict"]), (Some(expected), &json!("inconclusive")), "{answer}");
        assert!(test["bound_cycles"].is_null() && test["controls"]["passed"] == false, "{test}");
    }
}

#[test]
fn a_wrong_answer_among_the_timed_calls_takes_away_every_verdict() {
    for (algorithm, rule, said) in [
        ("aes-128-gcm", "accepts-forgeries", "accepted a forgery"),
        ("rsa-2048-oaep", "accepts-forgeries", "accepted a forgery"),
        ("aes-128-gcm", "changes-its-output", "two outputs"),
    ] {
        let line = format!("{algorithm} {AMPLE}");
        let Some((status, answer)) = by_invented_clock(&Scratch::new(), rule, &line) else { return };
        assert_eq!((status, &answer["leaks"]), (Some(1), &json!([])), "{answer}");
        assert!(answer["failures"][0]["reason"].to_string().contains(said), "{answer}");
    }
}

#[test]
fn a_function_that_fails_only_on_the_random_class_is_named() {
    let scratch = with_functions();
    for (symbol, said) in [("crashes_unless_zero", "crashed"), ("overruns_unless_zero", "outside its buffer")] {
        let ran = scratch.run(&format!("leak --function f/a=f.so:{symbol} {AMPLE}")).expect_status(1);
        assert!(ran.stderr.contains("f in f/a") && ran.stderr.contains(said), "{}", ran.stderr);
        assert!(ran.stdout.contains("nothing was tested"), "{}", ran.stdout);
    }
}

#[test]
fn what_varies_by_design_is_explained_and_not_tested() {
    let (scratch, line) = (Scratch::new(), "leak ml-dsa-44 scrypt:n=16 --impl rustcrypto");
    let answer = scratch.json(line);
    assert_eq!(answer["leaks"], json!([]));
    for said in ["rejects candidates", "are public", "draws its own secret", "which memory it reads"] {
        assert!(answer["skipped"].to_string().contains(said), "{said}: {answer}");
    }
    assert!(scratch.run("leak rsa-2048 --op keygen --impl rustcrypto").expect_status(0).stdout.contains("for primes"));
    scratch.run(&format!("{line} --strict")).expect_status(1);
}

#[test]
fn a_worker_that_cannot_time_single_calls_is_inconclusive() {
    if !has_program("python3") {
        return;
    }
    let scratch = Scratch::new();
    scratch.write("old.py", include_str!("fixtures/protocol-1-worker.py"));
    let test = &scratch.json(&format!("leak hmac-sha256 --worker 'old=python3 old.py' --impl old {AMPLE}"))["leaks"][0];
    assert!(test["verdict"] == "inconclusive" && test["notes"].to_string().contains("finely enough"), "{test}");
}

#[test]
fn bad_usage_is_refused_before_anything_is_timed() {
    let scratch = Scratch::new();
    scratch.refuses("leak", "<ALGORITHM>");
    scratch.refuses("leak sha256 --sizes 2M", "choose smaller --sizes");
    scratch.refuses("leak sha256 --sizes 0", "--sizes of 1 or more");
    scratch.refuses("leak sha256 --op sign", "no chosen operation applies");
    scratch.refuses("leak sha256 -o absent/l.json", "absent");
}

#[test]
fn advice_and_reports_show_a_leak_beside_the_speed_of_that_implementation_alone() {
    let scratch = Scratch::new();
    scratch.write("r.json", STORED);
    for (line, mark) in [("advise vpn r.json", "timing leak"), ("report r.json --sections tables", " key ")] {
        let said = scratch.run(line).expect_status(0).stdout;
        let rows = Vec::from_iter(said.lines().filter(|row| row.starts_with("  aes-128-gcm")));
        assert!(rows.len() >= 2 && rows.iter().all(|row| row.contains(mark) == row.contains("nettle")), "{said}");
    }
    let said = scratch.run("report r.json --format markdown").expect_status(0).stdout;
    assert!(said.contains("cannot see") && !said.to_lowercase().contains("constant"), "{said}");
}

#[test]
fn a_stored_verdict_needs_possible_figures() {
    let scratch = Scratch::new();
    for (field, value, said) in [
        ("bound_cycles", json!(null), "a verdict without its figures"),
        ("bound_cycles", json!(-1), "an impossible figure"),
        ("percentile_cycles", json!([[1], [2]]), "percentiles that are missing"),
    ] {
        let mut stored: Value = serde_json::from_str(STORED).unwrap();
        stored["leaks"][0][field] = value;
        scratch.write("r.json", stored.to_string());
        scratch.refuses("report r.json", &format!("leak test 1 has {said}"));
    }
}

#[test]
fn a_label_stays_text_in_pages_and_spreadsheets() {
    let (scratch, mut stored) = (Scratch::new(), serde_json::from_str::<Value>(STORED).unwrap());
    let label = "=1+<img src=x>\x1b[31m";
    stored["measurements"] = json!([]);
    for test in stored["leaks"].as_array_mut().unwrap() {
        (test["implementation"], test["classes"], test["notes"]) =
            (json!(label), json!([label, label]), json!([label]));
    }
    scratch.write("r.json", stored.to_string());
    for (format, unsafe_text) in [("html", "<img"), ("svg", "<img"), ("csv", ",=1"), ("table", "\x1b")] {
        let said = scratch.run(&format!("report r.json --format {format}")).expect_status(0).stdout;
        assert!(said.contains("img src") && !said.contains(unsafe_text) && !said.contains('\x1b'), "{format}: {said}");
    }
}
