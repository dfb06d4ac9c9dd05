//! `--function`: any C symbol, timed and checked.

use serde_json::Value;

use crate::support::{Scratch, column};

const ONCE: &str = "--runs 1 --format json";

pub fn with_functions() -> Scratch {
    let scratch = Scratch::new();
    scratch.compile("tests/cli/fixtures/functions.c", "-shared -fPIC -o f.so");
    scratch
}

/// Each symbol as an implementation of `f`, under its own name.
fn flags(symbols: &[&str]) -> String {
    Vec::from_iter(symbols.iter().map(|symbol| format!("--function f/{symbol}=f.so:{symbol}"))).join(" ")
}

fn is_unchecked(measurement: &Value) -> bool {
    measurement["notes"].to_string().contains("Its output is unchecked")
}

#[test]
fn functions_of_one_name_check_each_other_and_a_lone_one_is_marked() {
    let scratch = with_functions();
    let lone = format!("--function 'g/lone={}:counts_its_calls'", scratch.path("f.so").display());
    let line = format!("run {} {lone} --sizes 100 {ONCE}", flags(&["copy", "copy_bytes"]));
    let results = scratch.run(&line).expect_status(0).json();
    let measured = &results["measurements"];
    assert_eq!(column(measured, "algorithm"), ["f", "f", "g"]);
    assert_eq!(column(measured, "implementation"), ["f/copy", "f/copy_bytes", "g/lone"]);
    assert_eq!([0, 1, 2].map(|index| is_unchecked(&measured[index])), [false, false, true]);
    assert_eq!(column(&results["skipped"], "reason"), [""; 0]);
    assert!(results["runs"][0]["command"].to_string().contains("--function g/lone=f.so:counts_its_calls"), "{results}");
}

#[test]
fn a_function_that_differs_is_outvoted_and_two_that_differ_both_get_no_figure() {
    let scratch = with_functions();
    let run = |symbols| scratch.run(&format!("run {} --sizes 5000 {ONCE}", flags(symbols))).expect_status(1).json();
    let results = run(&["copy", "wrong_at_the_end", "copy_bytes"]);
    assert_eq!(column(&results["measurements"], "implementation"), ["f/copy", "f/copy_bytes"]);
    assert_eq!(column(&results["failures"], "implementation"), ["f/wrong_at_the_end"]);
    let (_, again) = results["failures"][0]["reason"].as_str().unwrap().split_once("with: ciphergauge ").unwrap();
    assert!(scratch.run(&format!("{again} --runs 1")).expect_status(1).stderr.contains("f/wrong_at_the_end"));

    let results = run(&["copy", "wrong_at_the_end"]);
    assert_eq!((column(&results["measurements"], "ns").len(), column(&results["failures"], "reason").len()), (0, 2));
}

#[test]
fn the_room_for_the_output_is_the_input_or_4096_bytes_and_no_more() {
    let scratch = with_functions();
    for size in [16, 5000] {
        scratch.run(&format!("run {} --sizes {size} {ONCE}", flags(&["fills_its_room"]))).expect_status(0);
        let ran = scratch.run(&format!("run {} --sizes {size} {ONCE}", flags(&["overruns"]))).expect_status(1);
        assert!(ran.stderr.contains("f/overruns: it wrote outside its buffer"), "{}", ran.stderr);
    }
}

#[test]
fn a_missing_symbol_a_crash_and_a_hang_name_the_function_and_spare_the_others() {
    let scratch = with_functions();
    // The library links to one that has `abort`.
    for (symbol, said) in [
        ("absent", "does not export the function 'absent'"),
        ("abort", "does not export the function 'abort'"),
        ("crashes_unless_zero", "crashed"),
        ("hangs", "hung"),
    ] {
        let line = format!("run --function g/bad=f.so:{symbol} {} --sizes 64 --timeout 2s {ONCE}", flags(&["copy"]));
        let results = scratch.run(&line).expect_status(1).json();
        assert_eq!(column(&results["measurements"], "implementation"), ["f/copy"]);
        assert_eq!(column(&results["failures"], "implementation"), ["g/bad"]);
        let reason = results["failures"][0]["reason"].to_string();
        assert!(reason.contains(said) && reason.contains(symbol), "{reason}");
    }
}

#[test]
fn two_functions_are_compared_live() {
    let line = format!("compare f --impl f/copy,f/copy_bytes {} --sizes 64 --runs 5", flags(&["copy", "copy_bytes"]));
    assert_eq!(column(&with_functions().json(&line)["comparisons"], "verdict").len(), 1);
}

#[test]
fn a_function_that_is_badly_named_is_refused() {
    let scratch = Scratch::new();
    for text in ["f=f.so:copy", "f/a=f.so", "f/a=f.so:", "/a=f.so:copy"] {
        scratch.refuses(&format!("run --function {text}"), "NAME/LABEL=PATH:SYMBOL, as in");
    }
    scratch.refuses("run --function SHA-256/a=f.so:copy", "the catalog has this name, as sha256");
    scratch.refuses("run --function f*/a=f.so:copy", "only letters, digits");
    scratch.refuses("run --function f/a=f.so:copy --function f/a=g.so:copy", "given twice");
}
