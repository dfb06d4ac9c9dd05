//! Code with an everyday mistake gets no figure, and the same code without it gets one.

use std::{path::Path, process::Command};

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, column, has_program};

const ONE_SAMPLE: &str = "--runs 1 --format json";
const WORKER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/fixtures/planted_worker/main.py");
const PROGRAM: &str = env!("CARGO_BIN_EXE_ciphergauge");

/// A fault of the fixture, and what its reason must say.
type Planted = (&'static str, &'static str);

fn with_plug_in() -> Scratch {
    let scratch = Scratch::new();
    scratch.compile("tests/cli/fixtures/planted.c", "-O2 -shared -fPIC -o planted.so");
    scratch
}

fn run_plug_in(scratch: &Scratch, line: &str, fault: &str) -> Ran {
    let mut command = scratch.command(line);
    command.env("FAULT", fault).envs(line.contains("aes-128-ctr").then_some(("AES", "1")));
    command.output().unwrap().into()
}

/// The one reason for which nothing was measured.
#[track_caller]
fn refusal(ran: Ran, fault: &str) -> String {
    assert_eq!(ran.status, Some(1), "{fault} is not caught: {}", ran.stderr);
    let results = ran.json();
    assert_eq!(results["measurements"], json!([]), "{fault}");
    column(&results["failures"], "reason").remove(0)
}

#[track_caller]
fn catches(faults: &[Planted], run: impl Fn(&str) -> Ran) {
    for (fault, said) in faults {
        let reason = refusal(run(fault), fault);
        assert!(reason.contains(said) && reason.contains("Repeat with: ciphergauge "), "{fault}: {reason}");
    }
    let sound = run("none").expect_status(0).json();
    assert_eq!(column(&sound["measurements"], "implementation"), ["mine"]);
}

#[track_caller]
fn catches_in_plug_in(algorithm: &str, faults: &[Planted]) {
    let line = format!("run {algorithm} --library mine=planted.so --impl mine --sizes 64 {ONE_SAMPLE}");
    let scratch = with_plug_in();
    catches(faults, |fault| run_plug_in(&scratch, &line, fault));
}

#[track_caller]
fn catches_in_worker(case: &str, faults: &[Planted]) {
    if !has_program("python3") {
        return;
    }
    let worker = |fault: &str| format!("--worker 'mine=python3 -B \"{WORKER}\" {fault}' --impl mine");
    catches(faults, |fault| Scratch::new().run(&format!("run {case} {} {ONE_SAMPLE}", worker(fault))));
}

#[test]
fn mistakes_in_a_hash() {
    catches_in_plug_in(
        "sha256",
        &[
            ("empty-hash", "digest of 0 bytes"),
            ("every-11th", "only on some calls"),
            ("every-97th", "only on some calls"),
            ("every-1000th", "wrong answer"),
            ("padding-at-55", "digest of 55 bytes"),
            ("wide-path", "digest of 960 bytes"),
            ("bits-in-16", "digest of 8192 bytes"),
            ("short-size", "digest of 65536 bytes"),
            ("bits-in-24", "digest of 2097152 bytes"),
            ("long-crash", "digest of 40001 bytes"),
            ("aligned-load", "misaligned by"),
            ("hash-overrun", "wrote outside its buffer"),
        ],
    );
}

#[test]
fn mistakes_in_a_stream_cipher() {
    catches_in_plug_in(
        "chacha20",
        &[
            ("counter-in-8", "encrypt of 16385 bytes"),
            ("counter-in-16", "encrypt of 4194305 bytes"),
            ("lost-tail", "encrypt of 513 bytes"),
            ("kept-key", "wrong answer"),
            ("clears-output", "in place"),
            ("adds-to-output", "wrong answer"),
        ],
    );
}

#[test]
fn mistakes_in_a_counter() {
    catches_in_plug_in("aes-128-ctr", &[("carry-in-32", "of 49 bytes"), ("carry-in-64", "of 49 bytes")]);
}

#[test]
fn mistakes_in_an_aead() {
    catches_in_plug_in(
        "chacha20-poly1305",
        &[
            ("empty-data", "associated data empty"),
            ("empty-message", "encrypt of 0 bytes"),
            ("refuses-empty", "decrypt of 0 bytes refused a valid input"),
            ("pads-whole-data", "associated data 00 x 16,"),
            ("data-length-in-8", "associated data 00 x 256,"),
            ("data-length-in-16", "associated data 00 x 65536,"),
            ("trusts-empty", "accepted a forged message"),
            ("strncmp", "the tag changed after a zero byte"),
            ("xor-of-bytes", "bytes 0 and 1 of the tag changed alike"),
            ("xor-of-words", "bytes 0 and 4 of the tag changed alike"),
            ("sum-of-bytes", "accepted a forged message"),
            ("low-seven-bits", "byte 7 of the tag changed"),
            ("skips-a-byte", "accepted a forged message"),
        ],
    );
}

#[test]
fn mistakes_in_a_mac() {
    catches_in_worker(
        "hmac-sha256 --sizes 64",
        &[("hashes-a-full-key", "key 00 x 64,"), ("key-as-string", "wrong answer"), ("whole-chunks", "of 4097 bytes")],
    );
    catches_in_worker("poly1305 --sizes 64", &[("skips-zero-blocks", "differs"), ("no-final-reduction", "differs")]);
}

#[test]
fn mistakes_in_a_kdf() {
    catches_in_worker(
        "pbkdf2-sha256:iterations=10",
        &[
            ("password-as-string", "differs"),
            ("short-password", "(73 bytes)"),
            ("short-salt", "differs"),
            ("two-blocks", "output of 100 bytes"),
        ],
    );
}

#[test]
fn mistakes_in_rsa() {
    catches_in_worker(
        "rsa-2048 --op verify",
        &[
            ("digest-alone", "of the padded message changed"),
            ("skips-filling", "of the padded message changed"),
            ("short-message", "verify of 65536 bytes"),
        ],
    );
}

#[test]
fn mistakes_on_a_curve() {
    catches_in_worker(
        "ecdsa-p256 --op sign",
        &[
            ("one-nonce", "the same nonce for two messages"),
            ("accepts-zero", "every byte of the signature set to 00"),
            ("unreduced", "the modulus added"),
        ],
    );
    catches_in_worker("ecdh-p256 --op agree", &[("any-point", "of the public key changed")]);
}

#[test]
fn mistakes_in_a_kem() {
    catches_in_worker(
        "ml-kem-512 --op decapsulate",
        &[
            ("first-part-unchecked", "accepted a forged ciphertext"),
            ("xor-of-bytes", "accepted a forged ciphertext"),
            ("any-length", "the byte 01 added to the ciphertext"),
            ("one-rejection", "decapsulate"),
            ("no-randomness", "the same ciphertext twice"),
        ],
    );
}

#[test]
fn a_failure_shows_its_smallest_input_and_a_command_that_repeats_it() {
    let scratch = with_plug_in();
    let library = format!("--library 'my own={}' --impl 'my own'", scratch.path("planted.so").display());
    let line = |sizes| format!("run sha256 {library} --sizes {sizes} {ONE_SAMPLE}");
    // The digest of 55 zero bytes, from sha256sum.
    let shown = "message 00 x 55; expected 02779466cdec163811d078815c633f21901413081449002f24aa3e80f0b88ef7, got ";
    for (sizes, verb) in [(64, "verify"), (119, "run")] {
        let reason = refusal(run_plug_in(&scratch, &line(sizes), "padding-at-55"), "padding-at-55");
        let command = reason.split_once("Repeat with: ciphergauge ").unwrap().1;
        assert!(reason.contains(shown) && command.starts_with(verb) && command.contains("=./planted.so"), "{reason}");
        let again = run_plug_in(&scratch, command, "padding-at-55").expect_status(1);
        assert!(format!("{}{}", again.stdout, again.stderr).contains("00 x 55"), "{}{}", again.stdout, again.stderr);
    }
}

#[test]
fn every_command_that_times_runs_the_battery() {
    let (scratch, library) = (with_plug_in(), "--library sha256/mine=planted.so");
    for line in [
        "load sha256 --sizes 64 --duration 50ms --impl sha256/mine",
        "compare sha256 --sizes 64 --budget 60ms --impl rustcrypto,sha256/mine",
        "advise hash --budget 60ms --impl sha256/mine",
    ] {
        let ran = run_plug_in(&scratch, &format!("{line} {library}"), "padding-at-55");
        assert!(ran.status != Some(0) && ran.stderr.contains("digest of 55 bytes"), "{line}: {}", ran.stderr);
    }
}

/// Who was measured, and who failed.
fn outcome(results: &Value) -> [Vec<String>; 2] {
    ["measurements", "failures"].map(|list| column(&results[list], "implementation"))
}

#[test]
fn between_two_builds_of_a_defined_algorithm_only_a_third_decides() {
    let scratch = with_plug_in();
    scratch.write(
        "abc.txt",
        "Count = 1\nMsg = 616263\nMD = ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\n",
    );
    scratch.write("plan.toml", "[define.new-hash]\nclass = 'hash'\ndigest_bytes = 32\nvectors = 'abc.txt'\n");
    // With the workers in the home folder, the command that repeats a failure needs a shell for its `$HOME`.
    let home = Path::new(PROGRAM).parent().unwrap();
    let at_home = |mut command: Command| Ran::from(command.env("HOME", home).output().unwrap());
    let run = |builds: &[(&str, &str)]| {
        let worker = |(label, fault): &(&str, &str)| {
            format!("--worker '{label}=env FAULT={fault} \"{PROGRAM}\" worker library planted.so' --impl {label} ")
        };
        let workers = String::from_iter(builds.iter().map(worker));
        at_home(scratch.command(&format!("run --plan plan.toml {workers} --sizes 64 {ONE_SAMPLE}")))
    };
    let reason = refusal(run(&[("old", "none"), ("new", "padding-at-55")]), "two builds");
    assert!(reason.starts_with("cannot tell which is wrong: old and new disagree on digest of 55 bytes"), "{reason}");
    assert!(reason.contains("$HOME") && !reason.contains(PROGRAM), "{reason}");
    let script = format!("exec \"$0\" \"$@\" {}", reason.split_once("Repeat with: ciphergauge ").unwrap().1);
    let again = at_home(scratch.command_under(&["sh", "-c", &script], "")).expect_status(1);
    assert!(again.stdout.contains("cannot tell which is wrong"), "{}", again.stdout);

    let three = run(&[("old", "none"), ("new", "padding-at-55"), ("third", "none")]).expect_status(1).json();
    assert_eq!(outcome(&three), [&["old", "third"][..], &["new"]]);

    // Alone, it can only be held to itself.
    assert!(refusal(run(&[("new", "every-1000th")]), "alone").contains("from one call to the next"));
    let alone = run(&[("old", "none")]).expect_status(0).json();
    assert!(alone["measurements"][0]["notes"].to_string().contains("which are weaker"), "{alone}");
}

#[cfg(unix)]
#[test]
fn a_library_can_be_the_one_that_is_wrong() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = with_plug_in();
    scratch.compile("tests/cli/fixtures/tamper.c", "-o tamper");
    let launcher = "#!/bin/sh\ncase $3 in rustcrypto) exec ./tamper output-of-100 \"$@\";; esac\nexec \"$@\"\n";
    scratch.write("launcher", launcher);
    std::fs::set_permissions(scratch.path("launcher"), PermissionsExt::from_mode(0o755)).unwrap();
    let run = |line: &str| {
        let mut command = scratch.command(&format!("{line} {ONE_SAMPLE}"));
        Ran::from(command.env("CIPHERGAUGE_LAUNCHER", "./launcher").output().unwrap()).expect_status(1).json()
    };
    let outvoted = run("run chacha20-poly1305 --library mine=planted.so --impl rustcrypto,mine --sizes 64");
    assert_eq!(outcome(&outvoted), [["mine"], ["rustcrypto"]]);

    // Only one library has BLAKE3.
    let mine = format!("--worker 'mine=./tamper input-of-100 \"{PROGRAM}\" worker blake3'");
    let undecided = run(&format!("run blake3 {mine} --impl blake3,mine --sizes 100"));
    assert_eq!(outcome(&undecided), [&[][..], &["mine", "blake3"]]);
    assert!(
        column(&undecided["failures"], "reason").iter().all(|reason| reason.starts_with("cannot tell which is wrong"))
    );
}

#[test]
fn a_worker_with_a_small_buffer_keeps_its_figure_and_says_what_went_unchecked() {
    let results = crate::faults::with_worker()
        .run(&format!("run additive-word --worker mine=./worker --impl mine --sizes 64 {ONE_SAMPLE}"))
        .expect_status(0)
        .json();
    assert!(
        results["measurements"][0]["notes"].to_string().contains("checks of long inputs were left out"),
        "{results}"
    );
}

#[test]
fn no_library_is_refused() {
    let algorithms = "aes-128-ccm aes-128-ctr chacha20 hmac-sha256 ed25519 scrypt".replace(' ', " --algorithm ");
    let checks = Scratch::new().json(&format!("verify --algorithm {algorithms}"));
    let is_battery = |check: &&Value| check["source"] == "battery" && check["failed"] == 0;
    assert!(checks["checks"].as_array().unwrap().iter().filter(is_battery).count() >= 6, "{checks}");
}

#[test]
fn a_short_budget_shortens_a_librarys_battery_and_says_so() {
    let notes = |budget: &str| {
        let results =
            Scratch::new().json(&format!("run sha256 --impl rustcrypto --sizes 64 --runs 1 --budget {budget}"));
        results["measurements"][0]["notes"].to_string()
    };
    assert!(notes("1ms").contains("only part of the checks") && !notes("1h").contains("only part"));
}
