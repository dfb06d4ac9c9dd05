//! A figure is the mean in steady use. Times are held only to what a sleep must take at the least.

use serde_json::Value;

use crate::support::{Scratch, column};

/// The fewest that are followed by a soak.
const SOAKED: &str = "--runs 15";

fn with_uneven_functions() -> Scratch {
    let scratch = Scratch::new();
    scratch.compile("tests/cli/fixtures/uneven.c", "-shared -fPIC -o f.so");
    scratch
}

fn measured(scratch: &Scratch, symbol: &str, flags: &str) -> Value {
    scratch.json(&format!("run --function f/mine=f.so:{symbol} --sizes 37 {SOAKED} {flags}"))["measurements"][0].take()
}

#[test]
fn inputs_change_from_call_to_call_unless_the_user_fixed_them() {
    for (flags, inputs) in [("", "varied"), ("--zeros", "fixed"), ("--input f.so", "fixed")] {
        let scratch = with_uneven_functions();
        let behaviour = &measured(&scratch, "watches_its_input", flags)["behaviour"];
        assert_eq!((&behaviour["inputs"], scratch.path("varied").exists()), (&inputs.into(), inputs == "varied"));
        assert!(behaviour["soak"]["calls"].as_u64() > Some(20_000), "{behaviour}");
    }
}

#[test]
fn every_kind_of_operation_is_varied_and_soaked() {
    let cases = [
        "aes-128-gcm --op encrypt,decrypt,stream,rekey --sizes 100",
        "aes-128-cbc hmac-sha256 --fresh-key --sizes 96",
        "ed25519 x25519 ml-kem-512 pbkdf2-sha256:iterations=2 --op verify,agree,decapsulate,derive",
    ];
    for case in cases {
        let results = Scratch::new().json(&format!("run {case} --impl rustcrypto {SOAKED}"));
        assert!(!column(&results["measurements"], "ns").is_empty(), "{results}");
        for each in results["measurements"].as_array().unwrap() {
            assert!(each["behaviour"]["inputs"] == "varied" && each["behaviour"]["soak"].is_object(), "{each}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_call_that_waits_is_timed_by_the_wall_clock() {
    let measurement = measured(&with_uneven_functions(), "waits", "");
    assert!(measurement["ns"]["value"].as_f64() > Some(150e3), "{measurement}");
    assert!(measurement["behaviour"]["waiting_ns"].is_f64() && measurement["notes"].to_string().contains("waits"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_rare_stall_is_in_the_figure_and_fails_the_gate() {
    let scratch = with_uneven_functions();
    let sides = "--function f/old=f.so:steady --function f/new=f.so:stalls --impl f/old,f/new";
    let line = format!("compare {sides} --sizes 300 {SOAKED} --fail-if-slower 3% -o run.json --format json");
    assert_eq!(scratch.run(&line).expect_status(1).json()["gate"]["outcome"], "failed");
    let results: Value = serde_json::from_slice(&scratch.read("run.json")).unwrap();
    let new = results["measurements"].as_array().unwrap().iter().find(|it| it["implementation"] == "f/new").unwrap();
    // The stall is a sleep. Whether it is also told as a stall, with a rate, depends on how quiet the machine is.
    let has_cause = new["behaviour"]["stalls"].is_object() || new["behaviour"]["waiting_ns"].is_f64();
    assert!(new["ns"]["value"].as_f64() > Some(800.0) && has_cause, "{new}");
}

#[test]
fn the_size_that_compare_adds_cannot_fail_the_gate() {
    let scratch = Scratch::new();
    scratch.write("a.c", "int crypto_hash(unsigned char *d, const unsigned char *m, unsigned long long n) { *d = n ? *m : 0; return 0; }");
    scratch.compile(scratch.path("a.c").to_str().unwrap(), "-O2 -shared -fPIC -o a.so");
    let plan = "[define.first]\nclass = 'hash'\ndigest_bytes = 1\nvectors = 'first.txt'\n";
    scratch.write("first.txt", "Count = 1\nMsg = 6162\nMD = 61\n");
    scratch.write("plan.toml", plan);
    let sides = "--library first/old=a.so --library first/new=a.so --impl first/old,first/new";
    let answer =
        scratch.json(&format!("compare first --plan plan.toml {sides} --sizes 16 --runs 5 --fail-if-slower 1000%"));
    assert_eq!(column(&answer["failures"], "reason"), [""; 0]);
}
