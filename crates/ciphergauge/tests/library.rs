//! The Rust interface, used as a program uses it. This program is its own worker, so it has no test harness.

use std::time::Duration;

use ciphergauge::{Function, Gauge, Plan, Results};
use ring::{aead, digest, hmac};

fn sha256(message: &[u8], output: &mut [u8]) {
    output.copy_from_slice(digest::digest(&digest::SHA256, message).as_ref());
}

fn gcm(label: &str, checks_the_tag: bool) -> Function {
    let nonce = |bytes: &[u8]| aead::Nonce::try_assume_unique_for_key(bytes).unwrap();
    Function::aead(
        label,
        |key| aead::LessSafeKey::new(aead::UnboundKey::new(&aead::AES_128_GCM, key).unwrap()),
        move |key, iv, aad, text, tag| {
            tag.copy_from_slice(
                key.seal_in_place_separate_tag(nonce(iv), aead::Aad::from(aad), text).unwrap().as_ref(),
            );
        },
        move |key, iv, aad, text, tag| {
            key.open_in_place_separate_tag(nonce(iv), aead::Aad::from(aad), tag.try_into().unwrap(), text, 0..).is_ok()
                || !checks_the_tag
        },
    )
}

fn functions() -> Vec<Function> {
    let xor =
        |key: &Vec<u8>, _: &[u8], text: &mut [u8]| text.iter_mut().zip(key.iter().cycle()).for_each(|(a, b)| *a ^= b);
    vec![
        Function::hash("sha256/sound", sha256),
        Function::hash("sha256/short", |message, output| sha256(&message[..message.len().min(1000)], output)),
        Function::hash("sha256/panics", |_, _| panic!("not written yet")),
        Function::mac(
            "hmac-sha256/sound",
            |key| hmac::Key::new(hmac::HMAC_SHA256, key),
            |key, message, tag| {
                tag.copy_from_slice(hmac::sign(key, message).as_ref());
            },
        ),
        Function::cipher("additive-word/sound", <[u8]>::to_vec, xor, xor),
        Function::hash("additive-word/hash", sha256),
        gcm("aes-128-gcm/sound", true),
        gcm("aes-128-gcm/gullible", false),
    ]
}

fn brief(implementations: &[&str]) -> Plan {
    Plan::new().implementations(implementations.iter().copied()).sizes([2000]).budget(Duration::from_secs(20))
}

fn measured(results: &Results) -> Vec<String> {
    results
        .measurements()
        .iter()
        .map(|each| format!("{} {} {}", each.implementation, each.operation, each.threads))
        .collect()
}

fn each_kind_of_function_is_measured_beside_the_catalog(gauge: &Gauge, once: &Plan) {
    let sound = ["sha256/sound", "hmac-sha256/sound", "additive-word/sound", "aes-128-gcm/sound", "blake3"];
    let plan = once.clone().implementations(sound).operations(["digest", "decrypt"]).threads([2]);
    let results =
        gauge.run(&plan.algorithms(["sha256", "blake3", "hmac-sha256", "additive-word", "aes-128-gcm"])).unwrap();
    assert_eq!(results.failures(), []);
    assert_eq!(
        measured(&results),
        [
            "sha256/sound digest 2",
            "blake3 digest 2",
            "hmac-sha256/sound digest 2",
            "additive-word/sound decrypt 2",
            "aes-128-gcm/sound decrypt 2"
        ]
    );
    assert!(results.measurements().iter().all(|each| each.ns.value > 0.0 && each.bytes == Some(2000)));
    assert!(results.to_string().contains("aes-128-gcm, decrypt") && !results.to_string().contains('\x1b'));

    let folder = tempfile::tempdir().unwrap();
    for (name, holds) in [("a.json", "\"format\": 1"), ("a.html", "<svg"), ("a.csv", "sha256/sound")] {
        results.save(folder.path().join(name)).unwrap();
        assert!(std::fs::read_to_string(folder.path().join(name)).unwrap().contains(holds), "{name}");
    }
    assert!(results.save(folder.path().join("a.doc")).unwrap_err().to_string().contains(".json"));
    assert!(!results.to_json().contains(env!("CARGO_MANIFEST_DIR").rsplit_once("crates").unwrap_or(("/none/", "")).0));
}

fn a_faulty_function_gets_a_reason_and_no_figure(gauge: &Gauge, once: &Plan) {
    for (label, reason) in [
        ("sha256/short", "differs from what"),
        ("sha256/panics", "not written yet"),
        ("additive-word/hash", "made by Function::hash"),
        ("aes-128-gcm/gullible", "accepted a forged message"),
    ] {
        let results = gauge.run(&once.clone().implementations([label])).unwrap();
        assert!(results.measurements().is_empty() && results.failures()[0].reason.contains(reason), "{results}");
    }
}

fn mistakes_are_errors_that_name_the_remedy(gauge: &Gauge, _: &Plan) {
    let refusal = |gauge: &Gauge, plan: Plan| gauge.run(&plan).unwrap_err().to_string();
    assert!(refusal(gauge, brief(&[]).algorithms(["sha265"])).contains("did you mean"));
    assert!(refusal(gauge, brief(&[]).operations(["hash"])).contains("choose from digest"));
    assert!(refusal(gauge, brief(&["sha256/nobody"])).contains("unknown implementation"));
    assert!(refusal(&Gauge::start([Function::hash("mine", sha256)]), Plan::new()).contains("begin with its algorithm"));
    assert!(refusal(&Gauge::start([gcm("aes-128-gcm", true), gcm("aes-128-gcm", true)]), Plan::new()).contains("two"));
    assert!(refusal(gauge, brief(&[]).sizes([2 << 30])).contains("choose smaller Plan::sizes"));
    assert!(Plan::read("absent.toml").unwrap_err().to_string().contains("absent.toml"));
}

fn main() {
    let gauge = Gauge::start(functions());
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("once.toml"), "runs = 1").unwrap();
    let once = Plan::read(folder.path().join("once.toml")).unwrap().sizes([2000]);
    for test in [
        each_kind_of_function_is_measured_beside_the_catalog,
        a_faulty_function_gets_a_reason_and_no_figure,
        mistakes_are_errors_that_name_the_remedy,
    ] {
        test(&gauge, &once);
    }
    println!("the library's 3 tests passed");
}
