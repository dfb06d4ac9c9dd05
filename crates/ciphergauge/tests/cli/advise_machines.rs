//! `advise` across files and machines, and with prices.

use serde_json::Value;

use crate::{
    advise_imported::openssl_speed,
    support::{Scratch, column},
};

/// AES-128-GCM takes 1 ns for a byte on `big`, 2 on `small` and 4 on `old`.
fn machines() -> Scratch {
    let scratch = Scratch::new();
    for (name, per_byte) in [("big", 1.0), ("small", 2.0), ("old", 4.0)] {
        let rows = [("AES-128-GCM", 0.0, per_byte), ("ChaCha20-Poly1305", 0.0, 5.0 * per_byte)];
        scratch.write(&format!("{name}.txt"), openssl_speed("3.0.11", &rows));
    }
    scratch
}

fn names(records: &Value) -> Vec<String> {
    column(records, "machine").iter().map(|id| id.split('-').next().unwrap().into()).collect()
}

#[track_caller]
fn assert_near(estimate: &Value, expected: f64) {
    assert!((estimate["value"].as_f64().unwrap() / expected - 1.0).abs() < 1e-4, "{estimate} is not {expected}");
}

#[test]
fn several_files_are_ranked_together() {
    let scratch = machines();
    let answer = scratch.json("advise vpn small.txt big.txt");
    assert_eq!(names(&answer["choices"]), ["big", "small", "big", "small"]);
    assert_near(&answer["choices"][3]["ratio"], 10.0);
    assert_eq!(names(&answer["machines"]), ["big", "small"]);
    assert!(answer["machines"][0]["cost_per_terabyte"].is_null());
    let alone = scratch.json("advise vpn small.txt big.txt --machine small");
    assert_eq!(alone, scratch.json("advise vpn small.txt"));
}

#[test]
fn prices_turn_cores_into_money_and_rank_the_machines() {
    let scratch = machines();
    let line = "advise vpn big.txt small.txt old.txt --rate 8Gbit/s --price big=0.09 --price small=0.03";
    let answer = scratch.json(line);
    let ranked = &answer["machines"];
    assert_eq!(names(ranked), ["small", "big", "old"]);
    assert_near(&ranked[0]["cores"], 2.0);
    assert_near(&ranked[0]["cost_per_hour"], 0.06);
    assert_near(&ranked[0]["cost_per_terabyte"], 2000.0 / 3600.0 * 0.03);
    assert_near(&ranked[1]["ratio"], 1.5);
    assert!(ranked[2]["cost_per_hour"].is_null() && answer["cautions"].to_string().contains("no price for old"));
    assert_eq!(names(&answer["choices"])[0], "big");
    assert_near(&answer["choices"][0]["cost_per_hour"], 0.09);
    assert!(scratch.run(line).expect_status(0).stdout.contains("The cheapest machine is small"));
    assert_eq!(names(&scratch.json(&format!("{line} --price 0.001"))["machines"]), ["old", "small", "big"]);
}

#[test]
fn handshakes_and_signatures_are_priced_by_the_call() {
    let scratch = Scratch::new();
    for (name, rate) in [("fast", 40_000.0), ("slow", 10_000.0)] {
        let text = format!(
            "version: 3.0.11\n sign verify sign/s verify/s\n 256 bits ecdsa (nistp256) 0.0000s 0.0001s {rate:.1} {rate:.1}\n\
             op op/s\n 253 bits ecdh (X25519) 0.0000s {rate:.1}\n"
        );
        scratch.write(&format!("{name}.txt"), text);
    }
    let flags = "fast.txt slow.txt --rate 10000/s --price fast=0.5 --price slow=0.1";
    let (tls, signing) =
        (scratch.json(&format!("advise tls {flags}")), scratch.json(&format!("advise signing {flags}")));
    assert_eq!(names(&tls["machines"]), ["slow", "fast"]);
    assert_eq!(column(&tls["machines"], "algorithm"), ["X25519 with ecdsa-p256"; 2]);
    assert_near(&tls["machines"][0]["cost_per_hour"], 0.3);
    assert_near(&signing["machines"][0]["cost_per_million"], 100.0 / 3600.0 * 0.1);
}

#[test]
fn a_price_that_cannot_be_meant_is_refused() {
    let scratch = machines();
    for (flags, said) in [
        ("big.txt --price 0,04", "as in 0.04"),
        ("big.txt --price $0.04", "without a currency"),
        ("big.txt --price 0", "above zero"),
        ("big.txt --price =1", "MACHINE=0.04"),
        ("big.txt --price huge=1", "choose from big-"),
        ("big.txt --price big=1 --price big=2", "given twice"),
        ("--price big=1", "only this machine"),
    ] {
        scratch.refuses(&format!("advise vpn {flags}"), said);
    }
}
