//! `advise`.

use serde_json::{Value, json};

use crate::support::{Scratch, column};

/// A results file of 4 KiB and 256 KiB digests, at these nanoseconds for each byte.
fn with_hashes(costs: &[(&str, f64)]) -> Scratch {
    let measurement = |(algorithm, per_byte): (&str, f64), bytes: u32| {
        let ns = per_byte * f64::from(bytes);
        json!({
            "machine": "m", "algorithm": algorithm, "implementation": "a", "operation": "digest", "fresh_key": false, "in_place": false,
            "bytes": bytes, "threads": 1, "split": false, "grade": "quiet", "ns": {"value": ns, "low": 0.98 * ns, "high": 1.02 * ns},
        })
    };
    let measurements: Value =
        costs.iter().flat_map(|cost| [4 << 10, 256 << 10].map(|bytes| measurement(*cost, bytes))).collect();
    let scratch = Scratch::new();
    scratch.write("r.json", json!({"format": 1, "machines": [{"id": "m"}], "measurements": measurements}).to_string());
    scratch
}

#[test]
fn the_winner_has_a_margin_and_a_reason_and_the_broken_are_left_out() {
    let scratch = with_hashes(&[("md5", 0.1), ("sha512", 1.5), ("sha256", 1.0)]);
    let answer = scratch.json("advise hash r.json");
    assert_eq!(column(&answer["choices"], "algorithm"), ["sha256", "sha512"]);
    let reason = "Choose sha256 in a: it is 1.50× as fast as sha512 in a, because it leads in every call of the job";
    assert!(column(&answer["choices"], "reason")[0].starts_with(reason), "{answer}");
    let text = scratch.run("advise hash r.json").expect_status(0).stdout;
    for said in ["ceiling set by cryptography alone", "md5 (broken", "no figure for sha3-256"] {
        assert!(text.contains(said), "{text}");
    }
}

#[test]
fn a_tie_is_called_a_tie() {
    let text = with_hashes(&[("sha256", 1.0), ("sha512", 1.02)]).run("advise hash r.json").expect_status(0).stdout;
    assert!(text.contains("A tie: sha256 in a; sha512 in a.") && !text.contains("Choose"), "{text}");
}

#[test]
fn a_file_that_cannot_serve_is_refused() {
    let scratch = with_hashes(&[("sha1", 1.0)]);
    scratch.refuses("advise hash r.json", "sha1: broken");
    scratch.refuses("advise tls r.json", "needs aes-128-gcm");
    scratch.refuses("advise hash r.json --machine other", "choose from m");
    scratch.refuses("advise hash r.json --impl other", "no implementation 'other'");
    scratch.refuses("advise hash r.json --writes 5%", "no direction");
}

#[test]
fn a_job_is_measured_and_its_file_gives_the_same_advice() {
    let scratch = Scratch::new();
    let live = scratch.json("advise disk --impl rustcrypto --budget 200ms -o disk.json");
    assert_eq!(column(&live["choices"], "implementation"), ["rustcrypto"; 4]);
    assert_eq!(column(&live["calls"], "operation"), ["encrypt", "decrypt"]);
    assert!(live["caveats"][1].as_str().unwrap().contains("dm-crypt runs the kernel's own code"));
    assert_eq!(scratch.json("advise disk disk.json"), live);
}

#[test]
fn a_links_rate_gives_each_choice_its_cores() {
    let scratch = Scratch::new();
    scratch.run("advise vpn --impl ring --budget 2s -o vpn.json").expect_status(0);
    let best = |rate: &str| scratch.json(&format!("advise vpn vpn.json {rate}"))["choices"][0].clone();
    let (by_bits, by_packets) = (best("--rate 10Gbit/s"), best("--rate 1Mpps"));
    let cores = |choice: &serde_json::Value| choice["cores"]["value"].as_f64().unwrap();
    assert!((cores(&by_bits) * by_bits["bytes_per_second"].as_f64().unwrap() / 1.25e9 - 1.0).abs() < 1e-9);
    assert!((cores(&by_packets) / by_packets["ns"]["value"].as_f64().unwrap() / 1e-3 - 1.0).abs() < 1e-9);
    assert!(best("")["cores"].is_null());
    assert!(scratch.run("advise vpn vpn.json --rate 10Gbit/s").stdout.contains("At 10.0 Gbit/s"));
}

#[test]
fn an_interval_in_cycles_is_not_passed_off_as_that_of_the_time_beside_it() {
    let scratch = with_hashes(&[("sha512", 1.5), ("sha256", 1.0)]);
    let advice = || scratch.run("advise hash r.json").expect_status(0).stdout;
    assert!(advice().contains("±2.") && !advice().contains("in cycles"), "{}", advice());
    let mut results: Value = serde_json::from_slice(&scratch.read("r.json")).unwrap();
    for measurement in results["measurements"].as_array_mut().unwrap() {
        let cycles = 3.0 * measurement["ns"]["value"].as_f64().unwrap();
        measurement["cycles"] = json!({"value": cycles, "low": 0.995 * cycles, "high": 1.005 * cycles});
    }
    scratch.write("r.json", results.to_string());
    assert!(advice().contains("±0.") && advice().contains("95% is the interval in cycles"), "{}", advice());
}
