//! Go, JMH, Google Benchmark, criterion and libtest.

use ciphergauge_results::{Measurement, Results};

use crate::{assert_refused, assert_says, imported, samples, summary, warnings};

#[track_caller]
fn assert_interval(measurement: &Measurement, expected: [f64; 2]) {
    let found = [measurement.ns.low.unwrap(), measurement.ns.high.unwrap()];
    assert!((0..2).all(|end| (found[end] / expected[end] - 1.0).abs() < 1e-4), "{found:?} is not {expected:?}");
}

fn error(results: &Results) -> &str {
    results.measurements[0].printed.as_ref().unwrap().error.as_deref().unwrap()
}

#[test]
fn go_keeps_its_repeats() {
    let results = imported(samples::GO);
    assert_eq!(summary(&results), ["sha512 go/sha512 digest 1024 1250", "Marshal/short go/sha512 call - 52.5"]);
    assert_eq!(warnings(&results), "");
    let [repeated, single] = &results.measurements[..] else { panic!() };
    assert_eq!((&repeated.repeats_ns[..], repeated.samples), (&[1240.0, 1250.0, 1260.0][..], Some(3)));
    // Student's t for 2 degrees of freedom is 4.3027.
    let width = 4.3027 * 10.0 / 3_f64.sqrt() / 1250.0;
    assert_interval(repeated, [1250.0 / (1.0 + width), 1250.0 * (1.0 + width)]);
    assert_eq!(single.ns.low, None);
}

#[test]
fn go_rows_that_printed_failed_or_were_pasted_twice() {
    let text = "BenchmarkF-2 \tready\nagain\n 100\t 30.0 ns/op\nBenchmarkG-2 100 50.0 ns/op\n--- BENCH: BenchmarkG-2\n    g_test.go:9: key\n\
                BenchmarkG-2 100 70.0 ns/op\nBenchmarkG-2 100 50.0 ns/op\nBenchmarkG-2 100 70.0 ns/op\n--- FAIL: BenchmarkH\n";
    let results = imported(text);
    assert_eq!(summary(&results), ["F go call - 30", "G go call - 60"]);
    assert_eq!((results.measurements[1].samples, &*results.skipped[0].case.algorithm), (Some(2), "H"));
}

#[test]
fn go_s_suffix_is_told_from_a_names_own_number() {
    let found =
        |rows: &[&str]| summary(&imported(&String::from_iter(rows.iter().map(|row| format!("Benchmark{row}\n")))));
    assert_eq!(found(&["F 9 10 ns/op", "F-4 9 20 ns/op"]), ["F go call - 10", "F go/procs-4 call - 20"]);
    assert_eq!(found(&["F-64 9 10 ns/op", "F-1350 9 20 ns/op"]), ["F-64 go call - 10", "F-1350 go call - 20"]);
    assert_eq!(found(&["F-64 9 100 ns/op 640.00 MB/s"]), ["F go call 64 100"]);
    assert_eq!(found(&["F/8-8 9 100 ns/op 80.00 MB/s"]), ["F go call 8 100"]);
    assert_eq!(found(&["Sign/RSA-2048 9 100 ns/op"]), ["rsa-2048 go sign - 100"]);
    assert!(imported("BenchmarkSealParallel-8 9 10 ns/op\n").measurements[0].in_flight.is_some());
}

#[test]
fn a_name_gives_an_algorithm_and_a_size_only_where_that_is_plain() {
    for (name, bytes_per_call, expected) in [
        ("AESGCMSeal4K", 4096, "aes-gcm libtest encrypt 4096"),
        ("AESGCM/Open-256-1350", 1350, "aes-256-gcm libtest decrypt 1350"),
        ("AESGCM/Open-128-128", 128, "aes-128-gcm libtest decrypt 128"),
        ("bench_xchacha20poly1305_encrypt_1kb", 1000, "xchacha20-poly1305 libtest encrypt 1000"),
        ("sha3_256_1MB", 0, "sha3-256 libtest digest 1048576"),
        ("Sha512/256", 256, "sha512 libtest digest 256"),
        ("hmac_sha256/avx2/size=64", 0, "hmac-sha256 libtest/avx2 digest 64"),
        ("mlkem1024-decaps/portable", 0, "ml-kem-1024 libtest/portable decapsulate -"),
        ("ecdsa::verify::p384", 0, "ecdsa-p384 libtest verify -"),
        (
            "o.b.AESBench.decrypt/algorithm=AES/CBC/NoPadding/dataSize=64/keyLength=192",
            0,
            "aes-192-cbc libtest decrypt 64",
        ),
        ("Ed25519KeyGen", 0, "ed25519 libtest keygen -"),
        ("aes-128-ctr/4096", 0, "aes-128-ctr libtest call 4096"),
        // Not plain: another word beside the algorithm, two operations, a mode or parameters that are not given.
        ("Sha256Tree/1024", 1024, "Sha256Tree libtest call 1024"),
        ("aes_128_gcm_key_setup", 0, "aes_128_gcm_key_setup libtest call -"),
        ("aes_128_gcm_seal_open_64B", 0, "aes_128_gcm_seal_open libtest call 64"),
        ("sm4/gcm/seal", 0, "sm4/gcm/seal libtest call -"),
        ("sha256/update/1K", 0, "sha256/update libtest call 1024"),
        ("parse/sha256/1K", 0, "parse/sha256 libtest call 1024"),
        ("des_encrypt", 0, "des_encrypt libtest call -"),
        ("argon2id_hash", 0, "argon2id_hash libtest call -"),
        ("sha256/Sum224", 0, "sha256/Sum224 libtest call -"),
        // Not sizes: bits, a count, a tag, and a number that the throughput contradicts.
        ("blake2b/256", 0, "blake2b/256 libtest call -"),
        ("sort/1000", 0, "sort/1000 libtest call -"),
        ("verify_2048bits", 0, "verify_2048bits libtest call -"),
        ("seal/tagSize=16", 0, "seal/tagSize=16 libtest call -"),
        ("sha256/16", 16384, "sha256/16 libtest call -"),
    ] {
        let rate = if bytes_per_call > 0 { format!(" = {} MB/s", bytes_per_call * 10) } else { String::new() };
        let results = imported(&format!("test {name} ... bench: 100.00 ns/iter (+/- 1.00){rate}\n"));
        assert_eq!(summary(&results), [format!("{expected} 100")], "{name}");
        assert_eq!(results.measurements[0].printed.as_ref().unwrap().benchmark.as_deref(), Some(name));
    }
}

#[test]
fn names_that_would_become_one_case_are_kept() {
    let results = imported("BenchmarkSHA256Sum1K 9 10 ns/op\nBenchmarkSHA256Hash1K 9 20 ns/op\n");
    assert_eq!(summary(&results), ["SHA256Sum1K go call - 10", "SHA256Hash1K go call - 20"]);
}

#[test]
fn jmh_s_error_is_brought_from_99_9_to_95_percent() {
    let results = imported(samples::JMH);
    let expected =
        ["aes-256-gcm jmh decrypt 4096 4000", "aes-256-gcm jmh/BC decrypt 4096 20000", "Pool.take jmh call - 1500"];
    assert_eq!(summary(&results), expected);
    // With 4 degrees of freedom, Student's t is 8.610 at 99.9% and 2.776 at 95%.
    let width = 2776.0 / 250_000.0;
    assert_interval(&results.measurements[0], [4000.0 / (1.0 + width), 4000.0 * (1.0 + width)]);
    assert_eq!(error(&results), "± 8610.000, a 99.9% interval");
    assert_says(&warnings(&results), &["line 5: a percentile or a profiler", "one is assumed"]);
    for damaged in [samples::JMH.replace('±', "?"), samples::JMH.replace('±', "Â±"), samples::JMH.replace(".0", ",0")]
    {
        assert_eq!(imported(&damaged).measurements[0].ns, results.measurements[0].ns);
    }
}

#[test]
fn jmh_s_log_gives_each_benchmark_its_threads() {
    let log = |name: &str, threads: u32| {
        format!(
            "# JMH version: 1.36\n# Threads: {threads} threads, will synchronize iterations\n# Benchmark: org.x.B.{name}\nIteration   1: 9.000 ops/ms\n"
        )
    };
    let logs = log("one", 1) + &log("four", 4);
    let table = "Benchmark Mode Cnt Score Error Units\nB.one thrpt 10.000 ops/ms\nB.four thrpt 20.000 ops/ms\nB.four ss 3.000 ms/op\n";
    let results = imported(&format!("{logs}{table}"));
    assert_eq!(
        summary(&results),
        ["B.one jmh call - 100000", "B.four jmh/thrpt call x4 - 200000", "B.four jmh/ss call x4 - 3000000"]
    );
    assert_eq!(results.runs[0].tool_version.as_deref(), Some("1.36"));
    assert_refused(&logs, &["JMH", "line 4", "table"]);
}

#[test]
fn google_benchmark_takes_repetitions_or_else_their_aggregates() {
    let results = imported(samples::GOOGLE);
    assert_eq!(
        summary(&results),
        ["blake3 google-benchmark digest 512 255", "BM_Sort/64 google-benchmark call - 1250000"]
    );
    assert_eq!(results.measurements[0].repeats_ns, [250.0, 260.0]);
    assert_eq!(warnings(&results), "Skipped line 9: a fitted complexity is no time.");

    let aggregates =
        imported(&String::from_iter(samples::GOOGLE.split_inclusive('\n').filter(|line| !line.contains("2800000"))));
    assert_eq!(summary(&aggregates), summary(&results));
    let ns = results.measurements[0].ns;
    assert_interval(&aggregates.measurements[0], [ns.low.unwrap(), ns.high.unwrap()]);
}

#[test]
fn google_benchmark_s_arguments_and_threads() {
    let text =
        "BM_Sha256/256 200 ns 200 ns 90\nBM_Sha256/1024 800 ns 800 ns 90\nBM_Sha256/1024/threads:4 250 ns 1000 ns 90\n";
    let expected = ["256 200", "1024 800", "x4 1024 1000"].map(|end| format!("sha256 google-benchmark digest {end}"));
    assert_eq!(summary(&imported(text)), expected);
}

#[test]
fn google_benchmark_s_json_in_any_layout() {
    let pretty = format!("{:#}", serde_json::from_str::<serde_json::Value>(samples::GOOGLE_JSON).unwrap());
    for text in [samples::GOOGLE_JSON, &pretty, &samples::GOOGLE_JSON.replace('\n', "")] {
        let results = imported(text);
        assert_eq!(summary(&results), ["sha1 google-benchmark digest 2048 2000"]);
        assert_eq!((results.skipped.len(), results.warnings().len()), (1, 1), "{}", warnings(&results));
        assert!(!results.to_json().contains("box"));
    }
}

#[test]
fn criterion_keeps_its_interval_and_not_its_change() {
    let results = imported(samples::CRITERION);
    assert_eq!(
        summary(&results),
        ["chacha20-poly1305 criterion/ring decrypt 4096 1000", "parse header criterion call - 25"]
    );
    assert_interval(&results.measurements[0], [990.0, 1020.0]);
    assert_says(&warnings(&results), &["line 6: a change"]);
    assert_eq!(summary(&imported(&samples::CRITERION.replace("25.500 ns]", "25.500 ns] <- mine"))), summary(&results));
}

#[test]
fn criterion_s_elements_are_calls_unless_its_time_says_otherwise() {
    let rate = "thrpt: [8.0000 Kelem/s 10.000 Kelem/s 12.500 Kelem/s]";
    let alone = imported(&format!("ed25519-verify/fast\n{rate}\n"));
    assert_eq!(summary(&alone), ["ed25519 criterion/fast verify - 100000"]);
    assert_interval(&alone.measurements[0], [80_000.0, 125_000.0]);
    let batch = imported(&format!("ed25519-verify/fast time: [5.1200 ms 6.4000 ms 8.0000 ms]\n{rate}\n"));
    assert_eq!(summary(&batch), ["ed25519-verify/fast criterion call - 6400000"]);
}

#[test]
fn libtest_s_spread_is_kept_as_a_range() {
    let results = imported(samples::LIBTEST);
    assert_eq!(summary(&results), ["aes-gcm libtest decrypt 2048 1600", "schedule libtest call - 12.5"]);
    assert_interval(&results.measurements[0], [1600.0 / 1.05, 1680.0]);
    assert_interval(&results.measurements[1], [12.5 / 1.02, 12.75]);
    assert_eq!((error(&results), &*warnings(&results)), ("+/- 80, the spread of its samples", ""));
}

#[test]
fn a_password_hashs_memory_is_no_message_size() {
    let results = imported("BenchmarkArgon2id/64MB-8 20 1000 ns/op\nBenchmarkScrypt/16MB-8 20 1000 ns/op\n");
    assert_eq!(Vec::from_iter(results.measurements.iter().map(|each| each.case.bytes)), [None, None]);
}
