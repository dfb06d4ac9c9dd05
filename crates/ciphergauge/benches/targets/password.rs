//! Whether the parameters of `advise password` take their target time when they are measured again.

use std::time::Instant;

use anyhow::Context;
use ciphergauge_analysis::statistics::sorted;
use serde_json::Value;

use crate::support::{CIPHERGAUGE, Findings, find, output_of, run};

/// The usual goal, and one whose time is too short for its memory.
const GOALS: [(f64, &str); 2] = [(250.0, "64M"), (50.0, "256M")];

pub fn measured_again(findings: &mut Findings) -> anyhow::Result<()> {
    let mut misses = Vec::new();
    for (milliseconds, memory) in GOALS {
        let (flags, began) = (format!("--target {milliseconds}ms --memory {memory}"), Instant::now());
        let advice: Value =
            serde_json::from_str(&output_of(CIPHERGAUGE, &format!("advise password {flags} --format json"))?)?;
        findings.context(&format!("`advise password {flags}`"), format!("{:.0} s", began.elapsed().as_secs_f64()));
        let [algorithm, implementation] =
            ["algorithm", "implementation"].map(|field| advice["choices"][0][field].as_str().unwrap_or(""));
        let once = |_| {
            Ok(find(&run(&format!("{algorithm} --impl {implementation} --runs 5"))?, algorithm, implementation)?
                .ns
                .value
                / 1e6)
        };
        let times = sorted((0..5).map(once).collect::<anyhow::Result<Vec<f64>>>()?);
        findings.context(
            "Five runs of its first choice, one after another",
            format!("{:.0} to {:.0} ms", times[0], times[4]),
        );
        for choice in advice["choices"].as_array().context("the advice has no choices")? {
            let [algorithm, implementation] =
                ["algorithm", "implementation"].map(|field| choice[field].as_str().unwrap_or(""));
            let results = run(&format!("{algorithm} --impl {implementation}"))?;
            let again = find(&results, algorithm, implementation)?;
            let miss = again.ns.value / (1e6 * milliseconds) - 1.0;
            let measured = format!("{:.1} ms ({:+.1}%, {})", again.ns.value / 1e6, 100.0 * miss, again.grade.name());
            findings.context(&format!("{algorithm} in {implementation}"), measured);
            // bcrypt's cost can only double, so it is shown and not counted.
            misses.extend((!algorithm.starts_with("bcrypt")).then_some(miss.abs()));
        }
    }
    let (close, all) = (misses.iter().filter(|miss| **miss <= 0.1).count(), misses.len());
    findings.target(
        "Choices within 10% of their target, bcrypt aside",
        format!("{close} of {all}"),
        "≥ 11 in 12",
        12 * close >= 11 * all,
    );
    Ok(())
}
