//! Whether `compare` finds real changes, and only those.

use anyhow::Context;
use ciphergauge_analysis::statistics::median;
use serde_json::Value;

use crate::support::{Findings, compare, output_of};

const RUNS: usize = 20;
const LONGEST_SECONDS: f64 = 5.0;
/// Leaves room within the longest time for starting and finishing.
const BUDGET: &str = "--budget 4500ms";

pub fn finds_real_changes_only(findings: &mut Findings) -> anyhow::Result<()> {
    let old = std::env::var("CIPHERGAUGE_TEST_OPENSSL_1")
        .context("set CIPHERGAUGE_TEST_OPENSSL_1 to OpenSSL 1.1.1's libcrypto")?;
    real_regression(findings, &old)?;
    planted_slowdown(findings, &old)?;
    against_itself(findings, &old)
}

fn real_regression(findings: &mut Findings, old: &str) -> anyhow::Result<()> {
    let (answer, _) = compare(&format!("aes-128-gcm --sizes 16 --library 'old={old}' --impl old,openssl"))?;
    let (found, version) = (&answer["comparisons"][0], text(&answer["new"]["libraries"][0]["version"]));
    findings.target(
        &format!("AES-128-GCM at 16 B, OpenSSL 1.1.1 against {version}"),
        format!("{:.2} times, {}, cause {}", ratio(found), text(&found["verdict"]), text(&found["cause"])),
        "with 3.0: about 2.5 times (2 to 3), slower, cause fixed",
        (2.0..3.0).contains(&ratio(found)) && found["verdict"] == "slower" && found["cause"] == "fixed",
    );
    Ok(())
}

fn planted_slowdown(findings: &mut Findings, library: &str) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let (shim, home) = (folder.path().join("slower.so"), std::path::Path::new(library).parent().context("no folder")?);
    let (shim, home, source) =
        (shim.display(), home.display(), concat!(env!("CARGO_MANIFEST_DIR"), "/benches/targets/slower_sha256.c"));
    output_of("cc", &format!("-O2 -shared -fPIC '{source}' '{library}' '-Wl,-rpath,{home}' -ldl -o '{shim}'"))?;
    let runs =
        repeated(&format!("sha256 --sizes 16K --library 'old={library}' --library 'new={shim}' --impl old,new"))?;
    let is_found = |(answer, seconds): &&(Value, f64)| {
        answer["comparisons"][0]["verdict"] == "slower" && *seconds <= LONGEST_SECONDS
    };
    let found = runs.iter().filter(is_found).count();
    findings.target(
        "2% more SHA-256 blocks at 16 KiB: called slower within 5 s",
        format!("{found} of {RUNS}"),
        "at least 18",
        found >= 18,
    );
    let ratios = runs.iter().map(|(answer, _)| ratio(&answer["comparisons"][0]));
    findings.context("Its median ratio", format!("{:.4}", median(ratios)));
    report_times(findings, &runs);
    Ok(())
}

fn against_itself(findings: &mut Findings, library: &str) -> anyhow::Result<()> {
    let runs =
        repeated(&format!("aes-128-gcm sha256 --library 'old={library}' --library 'new={library}' --impl old,new"))?;
    let verdicts: Vec<Vec<&str>> = runs
        .iter()
        .map(|(answer, _)| {
            answer["comparisons"].as_array().into_iter().flatten().map(|each| text(&each["verdict"])).collect()
        })
        .collect();
    let alarms = verdicts.iter().filter(|run| run.contains(&"slower") || run.contains(&"faster")).count();
    findings.target(
        "A library against itself, six cases: runs with any slower or faster",
        format!("{alarms} of {RUNS}"),
        "at most 1",
        alarms <= 1,
    );
    let all = verdicts.concat();
    findings.context(
        "Its cases called same",
        format!("{} of {}", all.iter().filter(|each| **each == "same").count(), all.len()),
    );
    report_times(findings, &runs);
    Ok(())
}

fn report_times(findings: &mut Findings, runs: &[(Value, f64)]) {
    let seconds = || runs.iter().map(|(_, seconds)| *seconds);
    findings.context(
        "Its median and longest run",
        format!("{:.2} s, {:.2} s", median(seconds()), seconds().fold(0.0, f64::max)),
    );
}

fn repeated(arguments: &str) -> anyhow::Result<Vec<(Value, f64)>> {
    (0..RUNS).map(|_| compare(&format!("{arguments} {BUDGET}"))).collect()
}

fn ratio(comparison: &Value) -> f64 {
    comparison["ratio"]["value"].as_f64().unwrap_or(f64::NAN)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("unknown")
}
