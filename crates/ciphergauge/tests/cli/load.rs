//! `load`, on the real clock. What theory predicts of its figures is tested on an invented one, in `measure`.

use serde_json::Value;

use crate::{
    run::BRIEFLY,
    support::{Scratch, column},
};

const SMALL: &str = "--impl rustcrypto --sizes 64 --duration 50ms";

fn figure(level: &Value, name: &str) -> f64 {
    level[name].as_f64().unwrap_or_else(|| panic!("no {name} in {level}"))
}

#[test]
fn each_level_of_a_closed_loop_names_its_case_and_adds_up() {
    let answer = Scratch::new().json(&format!("load AES-128/GCM --users 1024,1,3,1 {SMALL}"));
    assert_eq!(column(&answer["levels"], "users"), ["1", "3", "1024"]);
    for (field, value) in [("algorithm", "aes-128-gcm"), ("operation", "encrypt"), ("bytes", "64"), ("rate", "null")] {
        assert_eq!(column(&answer["levels"], field), [value; 3]);
    }
    let levels = answer["levels"].as_array().unwrap();
    for level in levels {
        assert!(["p50_ns", "p99_ns", "p999_ns", "max_ns"].map(|name| figure(level, name)).is_sorted(), "{level}");
        assert!(figure(level, "seconds") >= 0.0499 && figure(level, "overhead_ns") > 0.0, "{level}");
    }
    // One user's requests follow each other without a gap, however busy the machine is.
    let in_service = figure(&levels[0], "requests_per_second") * figure(&levels[0], "mean_ns") / 1e9;
    assert!((in_service - 1.0).abs() < 0.002, "{}", levels[0]);
    assert_eq!((&levels[2]["saturated"], &answer["saturation"][0]["reached"]), (&true.into(), &true.into()));
}

#[test]
fn every_operation_passes_its_checks_under_load() {
    let line = format!("load aes-128-ctr chacha20-poly1305 hmac-sha256 --users 3 {SMALL}");
    let answer = Scratch::new().json(&format!("{line} --fresh-key --op digest,encrypt,decrypt,stream,rekey,seek"));
    let mut operations = column(&answer["levels"], "operation");
    operations.sort();
    operations.dedup();
    assert_eq!(operations, ["decrypt", "digest", "encrypt", "rekey", "seek", "stream"]);
}

#[test]
fn a_public_key_algorithm_does_what_a_server_does() {
    let (scratch, flags) = (Scratch::new(), "--impl rustcrypto --users 3 --duration 500ms");
    let answer = scratch.json(&format!("load ed25519 x25519 ml-kem-512 argon2id:m=64,t=1 {flags}"));
    assert_eq!(column(&answer["levels"], "operation"), ["sign", "agree", "decapsulate", "derive"]);
    assert_eq!(column(&answer["levels"], "bytes"), ["null"; 4]);
    let answer = scratch.json(&format!("load ed25519 ml-kem-512 --op verify,encapsulate,keygen {flags}"));
    assert_eq!(column(&answer["levels"], "operation"), ["verify", "keygen", "encapsulate", "keygen"]);
}

#[test]
fn a_kdf_beyond_memory_or_the_duration_is_refused_before_it_starts() {
    let scratch = Scratch::new();
    scratch.refuses("load pbkdf2-sha256:iterations=4000000000 --impl rustcrypto", "longer than the duration");
    scratch.refuses("load argon2id:m=64G --users 1024", "limit of free memory");
}

#[test]
fn a_rate_that_cannot_be_served_is_saturated() {
    let line = "load sha256 --impl rustcrypto --sizes 64 --users 1 --rate 20/s,1000G/s --duration 500ms";
    let answer = Scratch::new().json(line);
    let [gentle, flood] = &answer["levels"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert!(figure(gentle, "requests") + figure(gentle, "unserved") >= 10.0, "{gentle}");
    assert_eq!(column(&answer["levels"], "saturated"), ["false", "true"]);
    assert_eq!(gentle["too_few_for"], serde_json::json!(["p50", "p99", "p99.9"]));
    assert!(figure(flood, "unserved") > 4.9e11 && figure(flood, "max_ns") > 0.49e9, "{flood}");
    assert_eq!(answer["saturation"][0]["rate"], 1e12);
}

#[test]
fn without_a_choice_one_library_is_taken_beside_the_users_own() {
    let scratch = Scratch::new();
    scratch.compile("../../examples/plug-in/chacha.c", "-shared -fPIC -o mine.so");
    let answer = scratch.json("load chacha20 --library mine=mine.so --users 2 --duration 50ms");
    let names = column(&answer["levels"], "implementation");
    assert!(names.len() == 2 && names.contains(&"mine".into()), "{names:?}");
    assert_eq!(column(&answer["levels"], "bytes"), ["1024"; 2]);
}

#[cfg(unix)]
#[test]
fn an_answer_that_is_wrong_only_under_load_gets_no_figure() {
    let scratch = Scratch::new();
    scratch.compile("tests/cli/fixtures/one_thread.c", "-shared -fPIC -o mine.so");
    let line = "load chacha20 --library mine=mine.so --impl mine,rustcrypto --users 2 --duration 50ms --format json";
    let answer = scratch.run(line).expect_status(1).json();
    assert_eq!(column(&answer["levels"], "implementation"), ["rustcrypto"]);
    assert!(column(&answer["failures"], "reason")[0].ends_with("under load"), "{answer}");
}

#[cfg(unix)]
#[test]
fn a_worker_without_the_capability_is_listed_with_the_reason() {
    let (scratch, line) = (crate::faults::with_worker(), "load additive-word --worker mine=./worker --duration 50ms");
    let answer = scratch.json(&format!("{line} --impl mine,builtin/portable --users 1"));
    assert_eq!(column(&answer["levels"], "implementation"), ["builtin/portable"]);
    assert!(column(&answer["skipped"], "reason")[0].contains("lacks the 'load' capability"));
    scratch.refuses(&format!("{line} --impl mine"), "a run with --threads");
}

#[test]
fn levels_survive_a_merge_and_show_in_every_format() {
    let scratch = Scratch::new();
    scratch.run(&format!("load sha256 --users 1,4 {SMALL} -o closed.json -o direct.html")).expect_status(0);
    let open = format!("load sha256 --rate 200/s,900G/s --arrivals poisson {SMALL} --label '<b>other' -o open.json");
    assert!(scratch.run(&open).expect_status(0).stdout.contains("is saturated at"));
    scratch.run(&format!("run sha256 --impl rustcrypto --sizes 64 {BRIEFLY} -o run.json")).expect_status(0);
    assert!(!String::from_utf8(scratch.read("run.json")).unwrap().contains("\"levels\""));

    let merged = scratch.json("import closed.json run.json open.json closed.json -o all.json");
    assert_eq!(column(&merged["levels"], "arrivals"), ["closed", "closed", "poisson", "poisson"]);
    assert_eq!(
        merged["runs"][0]["command"],
        "ciphergauge load sha256 --impl rustcrypto --sizes 64 --users 1,4 --duration 50ms"
    );
    let text = |name: &str| String::from_utf8(scratch.read(name)).unwrap();
    for file in ["a.html", "a.md", "a.tex", "a.svg"] {
        scratch.run(&format!("report all.json -o {file}")).expect_status(0);
        let report = text(file);
        assert!(["Throughput: sha256", "Latency in", "p99.9"].iter().all(|it| report.contains(it)), "{report}");
    }
    assert!(text("direct.html").contains("Latency in rustcrypto"));
    assert!(!text("a.html").contains("<b>other") && !text("a.svg").contains("<b>other"));
    let csv = scratch.run("report all.json --format csv").stdout;
    assert!(csv.lines().count() == 6 && csv.lines().next().unwrap().contains(",p999_ns,"), "{csv}");

    scratch.write("damaged.json", text("closed.json").replace("\"users\":4", "\"users\":0"));
    scratch.refuses("report damaged.json", "level 2 has no users");
}

#[test]
fn one_rate_for_several_numbers_of_users_is_charted_against_them() {
    let scratch = Scratch::new();
    let ran = scratch.run(&format!("load sha256 --users 1,4 --rate 500/s {SMALL} -o a.svg")).expect_status(0);
    assert!(ran.stdout.contains("rustcrypto with 4 users"), "{}", ran.stdout);
    let picture = String::from_utf8(scratch.read("a.svg")).unwrap();
    assert!(picture.contains(">users<") && !picture.contains("rate asked for"), "{picture}");
}

#[test]
fn bad_usage_is_refused() {
    let scratch = Scratch::new();
    for (flags, said) in [
        ("--users 0", "from 1 to 1024"),
        ("--rate 0/s", "not a rate"),
        ("--rate 10Gbit/s", "20k/s"),
        ("--rate 1/min --duration 2s", "less than one request"),
        ("--arrivals poisson", "--rate"),
        ("--duration 0", "above zero"),
        ("--op encrypt", "no chosen operation applies"),
        ("--impl opensl", "did you mean openssl"),
        ("-o levels.pdf", ".json for the results file"),
        ("-o nowhere/levels.json", "create its folder first"),
        ("--impl rustcrypto --sizes 32M --users 1 --duration 1ms", "longer than the duration"),
    ] {
        scratch.refuses(&format!("load sha256 {flags}"), said);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_what_was_measured() {
    use std::{
        io::{BufRead, BufReader},
        process::{Command, Stdio},
    };
    let scratch = Scratch::new();
    let mut command = scratch.command("load sha256 --impl rustcrypto --users 1 --duration 5m -o kept.json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    progress.find(|line| line.contains("% timing") && !line.trim().starts_with("0%")).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    assert!(crate::support::Ran::from(child.wait_with_output().unwrap()).expect_status(130).stdout.contains("p99.9"));
    let kept: Value = serde_json::from_slice(&scratch.read("kept.json")).unwrap();
    assert!((1.0..300.0).contains(&figure(&kept["levels"][0], "seconds")) && kept["runs"][0]["interrupted"] == true);
}

#[test]
fn a_study_puts_its_cases_under_load() {
    let scratch = Scratch::new();
    let study = "title = 'Queues'\n\
        [[experiments]]\nalgorithms = 'md5'\nimplementations = 'rustcrypto'\nusers = [1, 2]\nduration = '50ms'\n\
        [[claims]]\nclaim = 'One user never waits'\nvalue = '(requests_per_second * latency)[users=1]'\nabove = 0\n\
        [[tables]]\ntitle = 'Served'\nrows = ['users=1', 'users=2']\n\
        columns = [{heading = 'MD5', value = 'requests_per_second'}]\nfigures = [{title = 'By users', axis = 'served'}]";
    scratch.write("mine.toml", study);
    let answer = scratch.json("study mine.toml -o kept.json");
    assert!((figure(&answer["claims"][0]["values"][0], "value") - 1.0).abs() < 0.002, "{answer}");
    let again = scratch.run("study mine.toml --from kept.json").expect_status(0).stdout;
    assert!(again.contains("By users") && again.contains("on 1,024 bytes in rustcrypto"), "{again}");
}
