use serde_json::Value;

use crate::support::{Scratch, column, has_implementation};

/// Enough to exercise everything, without waiting for a quiet core.
pub const BRIEFLY: &str = "--runs 5 --budget 60ms";

#[test]
fn a_measurement_names_its_whole_case_and_is_consistent() {
    let results = Scratch::new().json(&format!("run AES-128/CBC --impl rustcrypto --sizes 1000 {BRIEFLY}"));
    let measurement = &results["measurements"][0];
    let expected = serde_json::json!({
        "machine": results["machines"][0]["id"], "algorithm": "aes-128-cbc", "implementation": "rustcrypto", "operation": "encrypt",
        "operation_version": 1, "fresh_key": false, "in_place": false, "bytes": 1000, "threads": 1, "split": false, "standing": "legacy",
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&measurement[field], value, "{field}");
    }
    let number = |value: &Value| value.as_f64().unwrap();
    let ns = &measurement["ns"];
    assert!(
        0.0 < number(&ns["low"])
            && number(&ns["low"]) < number(&ns["value"])
            && number(&ns["value"]) < number(&ns["high"])
    );
    assert!((number(&measurement["bytes_per_second"]) * number(&ns["value"]) / 1e12 - 1.0).abs() < 1e-9);
    assert_eq!((&results["format"], results["measurements"].as_array().unwrap().len()), (&1.into(), 1));
}

#[test]
fn a_library_is_recorded_with_its_version_and_hash() {
    if has_implementation("openssl") {
        let results = Scratch::new().json(&format!("run md5 --impl openssl --sizes 64 {BRIEFLY}"));
        let libraries = &results["runs"][0]["libraries"];
        let place = column(libraries, "implementation").iter().position(|name| name == "openssl").unwrap();
        assert!(column(libraries, "file")[place].starts_with("libcrypto."));
        assert!(column(libraries, "version")[place].starts_with(['1', '3', '4']));
        assert_eq!(column(libraries, "sha256")[place].len(), 64);
    }
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    let scratch = Scratch::new();
    scratch.refuses("run aes-128-gmc", "did you mean aes-128-gcm");
    scratch.refuses("run sha256 --impl opensl", "did you mean openssl");
    scratch.write("data", "abc");
    scratch.refuses("run sha256 --input data -o data", "would overwrite");
    assert_eq!(scratch.read("data"), b"abc");
}

#[test]
fn every_operation_is_checked_and_timed_where_it_applies() {
    let scratch = Scratch::new();
    for options in ["", "--fresh-key --in-place"] {
        let algorithms = "aes-128-ctr aes-128-cbc aes-128-gcm hmac-sha256";
        let line = format!(
            "run {algorithms} --impl rustcrypto --op digest,encrypt,decrypt,stream,rekey,seek --sizes 100 --runs 1 {options}"
        );
        let results = scratch.json(&line);
        let operations = column(&results["measurements"], "operation").join(" ");
        let expected = [
            "encrypt decrypt stream rekey seek",
            "encrypt decrypt stream rekey",
            "encrypt decrypt rekey",
            "digest stream",
        ];
        assert_eq!(operations, expected.join(" "));
        assert_eq!(column(&results["measurements"], "bytes")[..5], ["100", "100", "100", "16", "8"]);
        assert_eq!(column(&results["measurements"], "samples"), ["1"; 14]);
        assert!(column(&results["skipped"], "reason")[0].contains("whole messages"));
    }
}

#[test]
fn threads_share_a_message_only_where_the_mode_allows() {
    let algorithms = "sea-96-8-ctr des-cbc des-cfb des-ofb aes-128-xts additive-random";
    let line = format!(
        "run {algorithms} --impl builtin/portable,rustcrypto --op encrypt,decrypt --sizes 37,1003 --threads 3 --split --runs 1"
    );
    let results = Scratch::new().json(&line);
    let cases = |array: &str| {
        let mut cases: Vec<String> = results[array]
            .as_array()
            .unwrap()
            .iter()
            .filter(|each| array == "measurements" || each["reason"].as_str().unwrap().contains("serial"))
            .map(|each| {
                format!("{} {}", each["algorithm"].as_str().unwrap(), &each["operation"].as_str().unwrap()[..2])
            })
            .collect();
        cases.dedup();
        cases.join(", ")
    };
    let shared = "sea-96-8-ctr en, sea-96-8-ctr de, des-cbc de, des-cfb de, aes-128-xts en, aes-128-xts de, additive-random en, additive-random de";
    assert_eq!(cases("measurements"), shared);
    assert_eq!(cases("skipped"), "des-cbc en, des-cfb en, des-ofb en, des-ofb de");
    assert!(
        results["measurements"]
            .as_array()
            .unwrap()
            .iter()
            .all(|each| each["scaling"]["efficiency"].as_f64().unwrap() > 0.0)
    );
}

#[test]
fn independent_threads_each_add_their_message_to_the_throughput() {
    let results = Scratch::new().json("run aes-128-gcm --impl rustcrypto --sizes 1000 --threads 2 --runs 1");
    let measurement = &results["measurements"][0];
    let bytes = measurement["bytes_per_second"].as_f64().unwrap() * measurement["ns"]["value"].as_f64().unwrap() / 1e9;
    assert_eq!(bytes.round(), 2000.0);
}

#[test]
fn an_input_file_gives_the_size_and_the_results_file_keeps_the_samples() {
    let scratch = Scratch::new();
    scratch.write("data.bin", [7; 777]);
    let ran = scratch.run(&format!(
        "run sea-96-8-ecb --impl builtin --input '{}' -o out.json {BRIEFLY}",
        scratch.path("data.bin").display()
    ));
    assert!(ran.expect_status(0).stdout.contains("777 B  builtin/portable"));
    let results = ciphergauge_results::Results::read(&scratch.path("out.json")).unwrap();
    assert!(
        results.measurements.iter().all(|each| each.trace.as_ref().unwrap().ns.len() as u64 == each.samples.unwrap())
    );
    assert!(!results.to_json().contains(scratch.path("").to_str().unwrap()), "the results name no folder");
}

#[test]
fn the_recorded_command_has_every_option_and_the_help_every_operation() {
    let line = "run md5 --impl rustcrypto --sizes 64 --runs 1 --label 'my box' --timeout 30s --zeros";
    assert_eq!(Scratch::new().json(line)["runs"][0]["command"], format!("ciphergauge {line}"));
    let help = Scratch::new().run("run --help").stdout;
    assert!(ciphergauge_catalog::Operation::ALL.iter().all(|operation| help.contains(operation.name())), "{help}");
}

#[test]
fn shards_of_other_messages_are_of_another_plan() {
    let scratch = Scratch::new();
    scratch.write("a", "abc");
    scratch.write("b", "abd");
    let digest = |flags: &str| {
        let results = scratch.json(&format!("run md5 --impl rustcrypto --sizes 64 --runs 1 --shard 1/2 {flags}"));
        results["runs"][0]["shard"]["plan"].as_str().unwrap().to_owned()
    };
    let digests = ["", "--zeros", "--input a", "--input b"].map(digest);
    assert_eq!(std::collections::HashSet::from(digests).len(), 4);
}

#[test]
fn what_cannot_work_is_refused_before_any_timing() {
    let scratch = Scratch::new();
    scratch.write("empty", "");
    let many_sizes = (1..=400).map(|size| size.to_string()).collect::<Vec<_>>().join(",");
    for (line, said) in [
        ("run --input absent", "cannot be read"),
        ("run --input .", "cannot be read"),
        ("run --input empty", "is empty"),
        ("run --input empty --zeros", "keep one"),
        ("run --plan empty", "it is empty"),
        ("run -o absent/out.json", "create its folder"),
        ("run --sizes 1025M", "limit of 1 GiB"),
        ("run --sizes 1G --threads 1024", if cfg!(target_os = "linux") { "free memory" } else { "" }),
        ("run --sizes 12q", "not a size"),
        ("run --threads 1025", "1024"),
        ("run --runs 0", "at least 1"),
        ("run --budget soon", "not a time"),
        ("run sha256 --op seek", "no chosen operation applies"),
        ("run aes-128-xts --sizes 8 --impl rustcrypto", "at least 16 bytes"),
        ("run --worker openssl=true", "already an implementation's name"),
        (&format!("run '*' --sizes {many_sizes}"), "100000 cases"),
    ] {
        scratch.refuses(line, said);
    }
}

#[test]
fn the_published_schema_is_current() {
    let published =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/results.schema.json")).unwrap();
    assert!(Scratch::new().run("schema").stdout == published, "run `ciphergauge schema > docs/results.schema.json`");
}
