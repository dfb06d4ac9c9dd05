//! TLS in real stacks, and sizing a server from it.

use serde_json::Value;

use crate::support::{Scratch, column, skip};

const ONCE: &str = "--sizes 20000 --runs 1";

fn has_tls(scratch: &Scratch, stack: &str) -> bool {
    let is_here = scratch.json(&format!("list tls13 --impl {stack}"))["entries"][0]["implementation_missing"] == false;
    is_here || {
        skip(stack);
        false
    }
}

fn number(value: &Value, path: &str) -> f64 {
    value.pointer(path).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {path} in {value}"))
}

#[test]
fn every_operation_is_measured_in_each_stack_with_its_bytes_and_memory() {
    let scratch = Scratch::new();
    for stack in ["rustls", "openssl", "gnutls", "go"].into_iter().filter(|stack| has_tls(&scratch, stack)) {
        let results = scratch.json(&format!("run tls13 tls12 tls13:client=ecdsa-p256 --impl {stack} {ONCE}"));
        let all = &results["measurements"];
        let operations = ["accept", "connect", "accept-resumed", "connect-resumed", "encrypt", "decrypt"];
        assert_eq!(column(all, "operation"), operations.repeat(3), "{stack}: {}", results["skipped"]);
        let sent = |place: usize, side: &str| number(&all[place], &format!("/connection/{side}_bytes"));
        // Two records. RFC 8446 adds 5 bytes of header, 1 of type and 16 of tag to each; RFC 5288 adds 5, 8 and 16.
        assert_eq!(
            [sent(4, "server"), sent(5, "client"), sent(10, "server")],
            [20_044.0, 20_044.0, 20_058.0],
            "{stack}"
        );
        assert!(sent(2, "server") < sent(0, "server") && sent(12, "client") > sent(0, "client") + 300.0, "{stack}");
        if cfg!(target_os = "linux") {
            assert!((1e3..1e5).contains(&number(&all[0], "/connection/memory_bytes")), "{}", all[0]);
        }
    }
}

#[test]
fn go_has_the_hybrid_from_1_24() {
    let scratch = Scratch::new();
    if has_tls(&scratch, "go") {
        let results = scratch.json("run tls13:group=x25519mlkem768 --impl go,rustls --op connect --runs 1");
        let reasons = column(&results["skipped"], "reason");
        assert!(reasons.iter().all(|reason| reason.contains("from release 1.24")), "{reasons:?}");
    }
}

#[test]
fn java_and_other_libraries_pass_the_checks() {
    let scratch = Scratch::new();
    let installed = |file: &str| {
        let found = std::process::Command::new("cc").arg(format!("-print-file-name={file}")).output().unwrap().stdout;
        Some(String::from_utf8(found).unwrap().trim().to_owned()).filter(|path| path != file)
    };
    let named = |variable| std::env::var(variable).ok();
    let mut stacks = Vec::from_iter(has_tls(&scratch, "java").then(|| ("--impl java".to_owned(), "")));
    for (name, path, more) in [
        ("OpenSSL 1.1.1", named("CIPHERGAUGE_TEST_OPENSSL_1"), ""),
        ("OpenSSL 4", named("CIPHERGAUGE_TEST_OPENSSL_4"), ",tls13:group=x25519mlkem768:certificate=ml-dsa-44"),
        ("BoringSSL", installed("android/libssl.so"), ""),
        ("wolfSSL", installed("libwolfssl.so"), ""),
    ] {
        path.map_or_else(|| skip(name), |path| stacks.push((format!("--library 'it={path}' --impl it"), more)));
    }
    for (stack, more) in stacks {
        let algorithms = format!("tls13,tls12,tls13:client=ecdsa-p256{more}");
        let tallies = scratch.json(&format!("verify --algorithm {algorithms} {stack}"));
        let tallies = tallies.as_object().unwrap().values().find(|value| value.is_array()).unwrap();
        let passed = column(tallies, "passed");
        assert!(passed.len() == algorithms.split(',').count() && !passed.contains(&"0".into()), "{stack}: {tallies}");
    }
}

#[test]
fn what_a_stack_lacks_is_skipped_and_a_hybrid_share_has_its_length() {
    let lacking = "tls12:group=x25519mlkem768 tls13:certificate=ml-dsa-44";
    let results = Scratch::new()
        .json(&format!("run tls13 tls13:group=x25519mlkem768 {lacking} --impl rustls --op accept --runs 1"));
    let reasons = column(&results["skipped"], "reason");
    assert!(reasons.len() == 2 && reasons[0].contains("TLS 1.2 has no post-quantum") && reasons[1].contains("ML-DSA"));
    let hello = |place: usize| number(&results["measurements"][place], "/connection/client_bytes");
    // An encapsulation key of ML-KEM-768, by FIPS 203.
    assert_eq!(hello(1) - hello(0), 1184.0);
    assert!(number(&results["measurements"][0], "/connection/crypto/ns/value") > 0.0);
}

#[cfg(unix)]
#[test]
fn a_stack_that_does_other_than_it_was_asked_gets_no_figure() {
    let scratch = Scratch::new();
    scratch.compile("tests/cli/fixtures/tamper.c", "-o tamper");
    for (cases, fault, list, reason) in [
        ("tls13 --op accept", "trusting", "failures", "its client accepted a forged certificate"),
        ("tls13 --op encrypt", "garbling", "failures", "a message arrived changed"),
        ("tls13 --op accept-resumed", "~-resumed", "skipped", "does not resume"),
        ("tls13:group=secp256r1 --op accept", "~:group=secp256r1", "skipped", "x25519"),
        ("tls13:cipher=aes-256-gcm --op accept", "~:cipher=aes-256-gcm", "skipped", "aes-128-gcm"),
        ("tls13:client=ecdsa-p256 --op accept", "~:client=ecdsa-p256", "failures", "its server accepted a forged"),
    ] {
        let worker = format!("./tamper {fault} \"{}\" worker rustls", env!("CARGO_BIN_EXE_ciphergauge"));
        let line =
            format!("run {cases} --worker 'mine={worker}' --impl mine,rustls --sizes 100 --runs 1 --format json");
        let results = scratch.run(&line).json();
        assert_eq!(column(&results["measurements"], "implementation"), ["rustls"], "{fault}");
        assert!(results[list][0]["reason"].to_string().contains(reason), "{fault}: {results}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_libssl_beside_another_libcrypto_is_refused_by_name() {
    let Ok(libcrypto) = std::env::var("CIPHERGAUGE_TEST_OPENSSL_4") else { return skip("OpenSSL 4") };
    let scratch = Scratch::new();
    std::fs::copy(libcrypto.replace("libcrypto", "libssl"), scratch.path("libssl.so.4")).unwrap();
    let other = std::env::var("CIPHERGAUGE_TEST_OPENSSL_1").unwrap();
    std::fs::copy(other, scratch.path("libcrypto.so.4")).unwrap();
    for file in ["libssl.so.4", "libcrypto.so.4"] {
        let ran =
            scratch.run(&format!("run tls13 --library it=./{file} --impl it --op accept --runs 1")).expect_status(2);
        assert!(ran.stderr.contains("libssl.so") && ran.stderr.contains("libcrypto.so.4"), "{}", ran.stderr);
    }
}

#[test]
fn keys_are_parsed_from_der_and_pem() {
    let scratch = Scratch::new();
    if has_tls(&scratch, "openssl") {
        let results = scratch.json("run ecdsa-p256 ed25519 rsa-2048 --op parse,parse-pem --impl openssl --runs 1");
        assert_eq!(column(&results["measurements"], "operation"), ["parse", "parse-pem"].repeat(3));
    }
}

#[test]
fn a_server_is_sized_from_the_sum_of_its_terms_and_primitives_give_a_lower_bound() {
    let scratch = Scratch::new();
    let rates = "--rate 20000/s --rate 10Gbit/s --resumed 30% --headroom 20%";
    scratch.run("run tls13 --impl rustls --op accept,accept-resumed,encrypt,decrypt --sizes 512,1400,16K --runs 5 -o tls.json").expect_status(0);
    assert!(scratch.run("report tls.json --format csv").stdout.lines().next().unwrap().ends_with(",crypto_ns"));
    let sizing = &scratch.json(&format!("advise tls tls.json {rates}"))["sizing"][0];
    assert_eq!(column(&sizing["terms"], "what"), ["full handshakes", "resumed handshakes", "messages"]);
    let term = |place: usize, path: &str| number(&sizing["terms"][place], path);
    assert_eq!([term(0, "/per_second").round(), term(1, "/per_second").round()], [14_000.0, 6000.0]);
    let stored: Value = serde_json::from_slice(&scratch.read("tls.json")).unwrap();
    assert_eq!(term(0, "/ns/value"), number(&stored["measurements"][0], "/ns/value"));
    let cores: f64 = (0..3).map(|place| term(place, "/per_second") * term(place, "/ns/value") / 1e9).sum();
    assert!((number(sizing, "/needed/value") * 0.8 / cores - 1.0).abs() < 1e-9 && sizing["lower_bound"] == false);

    let priced = &scratch.json(&format!("advise tls tls.json {rates} --price 0.5"))["machines"][0];
    assert_eq!(number(priced, "/needed_cost_per_hour/value"), 0.5 * number(sizing, "/needed/value"));
    assert!(
        scratch.run(&format!("advise tls tls.json {rates} --format csv")).stderr.contains("holds only the choices")
    );

    let only = |operations: &[&str], rates: &str| {
        let mut part = stored.clone();
        part["measurements"]
            .as_array_mut()
            .unwrap()
            .retain(|each| operations.iter().any(|it| each["operation"] == *it));
        scratch.write("part.json", part.to_string());
        scratch.run(&format!("advise tls part.json {rates}")).expect_status(0).stdout
    };
    let shown = only(&["accept"], rates);
    assert!(
        shown.contains("traffic is not counted") && !shown.contains("lower bound") && !shown.contains("add a --rate"),
        "{shown}"
    );
    assert!(only(&["accept"], "--rate 1Gbit/s").contains("traffic is not counted"));
    assert!(only(&["encrypt", "decrypt"], "--rate 1Gbit/s").contains("carry 1.00 Gbit/s with tls13 in rustls"));

    scratch.run("run x25519 ecdsa-p256 --impl ring --runs 1 --label another -o primitives.json").expect_status(0);
    let shown = scratch.run("advise tls primitives.json --rate 20000/s").expect_status(0).stdout;
    assert!(shown.contains("As a lower bound,"), "{shown}");
    assert_eq!(scratch.json("advise tls primitives.json tls.json --rate 20000/s")["sizing"][0]["lower_bound"], false);
    scratch.refuses("advise tls tls.json --rate 1/s --headroom 100%", "headroom");
    scratch.refuses("advise vpn --rate 1Gbit/s --resumed 30%", "--resumed");
}

#[test]
fn a_rate_is_measured_with_all_threads_at_work() {
    let answer = Scratch::new().json("advise vpn --impl ring --rate 10Gbit/s --budget 4s");
    let sizing = &answer["sizing"][0];
    assert!(sizing["threads"].is_u64() && sizing["needed"] == sizing["vcpus"], "{sizing}");
    assert!((number(sizing, "/cores/value") / number(&answer, "/choices/0/cores/value") - 1.0).abs() < 1e-9);
    assert!(number(sizing, "/vcpus/value") >= number(sizing, "/cores/value") * (1.0 - 1e-9));
}
