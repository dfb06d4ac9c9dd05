//! How sharp and how true the figures of long calls, large messages and threads are.

use anyhow::Context;
use ciphergauge_analysis::statistics::median;
use ciphergauge_results::{Estimate, Measurement};

use crate::support::{Findings, beside_a_busy_thread, covers, run};

const RUNS: usize = 10;
const BUDGET: &str = "--budget 1900ms";
/// Each with the widest interval that it may have.
const CASES: [(&str, &str, f64); 6] = [
    ("RSA-4096 signing", "rsa-4096 --op sign --impl openssl", 0.03),
    ("Triple DES on 1 MB", "des-ede3-cbc --sizes 1MB --impl openssl", 0.03),
    ("SHA-512 on 10 MB", "sha512 --sizes 10MB --impl openssl", 0.03),
    ("AES-GCM on 1 MiB", "aes-128-gcm --sizes 1M --impl openssl", 0.03),
    ("AES-GCM on 20 MB", "aes-128-gcm --sizes 20MB --impl openssl", 0.06),
    ("Argon2id at 64 MiB", "argon2id:m=65536,t=1,p=1 --impl sodium", 0.06),
];

fn measured(case: &str) -> anyhow::Result<Measurement> {
    run(&format!("{case} {BUDGET}"))?.measurements.pop().with_context(|| format!("{case} was not measured"))
}

fn median_width(estimates: &[Estimate]) -> f64 {
    median(estimates.iter().map(|each| each.factor().map_or(f64::INFINITY, |factor| factor - 1.0)))
}

pub fn within_two_seconds(findings: &mut Findings) -> anyhow::Result<()> {
    // In rounds, so that each case's runs are spread over the whole time.
    let mut costs = CASES.map(|_| Vec::new());
    for _ in 0..RUNS {
        for ((_, case, _), costs) in CASES.iter().zip(&mut costs) {
            costs.push(measured(case)?.cost());
        }
    }
    let mut covering = 0;
    for ((title, case, widest), costs) in CASES.iter().zip(&costs) {
        let (long_run, width) = (median(costs.iter().map(|each| each.value)), median_width(costs));
        covering += costs.iter().filter(|each| covers(**each, long_run)).count();
        let target = format!("≤ ±{}%", 100.0 * widest);
        findings.target(
            &format!("{title}: median interval"),
            format!("±{:.1}%", 100.0 * width),
            &target,
            width <= *widest,
        );
        let change = beside_a_busy_thread(|| measured(case))?.cost().value / long_run - 1.0;
        findings.target(
            "With a busy process on its core",
            format!("{:+.1}%", 100.0 * change),
            "within 5%",
            change.abs() <= 0.05,
        );
    }
    let all = RUNS * CASES.len();
    findings.target(
        "Intervals that cover the long-run value",
        format!("{covering} of {all}"),
        "≥ 90%",
        10 * covering >= 9 * all,
    );

    let speed_up = |_| {
        let results = run("sea-96-8-ecb --impl builtin/avx2 --sizes 10MB --threads 2 --split")?;
        results.measurements.iter().find_map(|each| Some(each.scaling?.speed_up)).context("there is no speed-up")
    };
    let speed_ups = (0..5).map(speed_up).collect::<anyhow::Result<Vec<_>>>()?;
    let (value, width) = (median(speed_ups.iter().map(|each| each.value)), median_width(&speed_ups));
    let measured = format!("{value:.2} ±{:.1}%", 100.0 * width);
    findings.target("Speed-up of SEA on 10 MB, split between two threads", measured, "≤ ±5%", width <= 0.05);
    Ok(())
}
