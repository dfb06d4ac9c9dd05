//! Whether one case gives the same figure again, and what a busy neighbour does to it.

use std::time::Instant;

use anyhow::Context;
use ciphergauge_analysis::statistics::{mean, median, standard_deviation};
use ciphergauge_results::{Estimate, Grade, Measurement};

use crate::support::{Findings, beside_a_busy_thread, covers, output_of, run};

const RUNS: usize = 20;

fn gcm(options: &str) -> anyhow::Result<Measurement> {
    run(&format!("aes-128-gcm --impl openssl {options}"))?.measurements.pop().context("nothing was measured")
}

/// Bytes per second, from the last field of the machine-readable table.
fn openssl_speed() -> anyhow::Result<f64> {
    let output = output_of("openssl", "speed -mr -elapsed -bytes 16384 -evp aes-128-gcm")?;
    output
        .lines()
        .filter(|line| line.starts_with("+F:"))
        .find_map(|line| line.rsplit(':').next()?.parse().ok())
        .context("no figure from openssl speed")
}

/// The standard deviation as a percentage of the mean.
fn spread(values: &[f64]) -> f64 {
    100.0 * standard_deviation(values) / mean(values).value
}

pub fn beside_openssl_speed(findings: &mut Findings) -> anyhow::Result<()> {
    let (mut ours, mut seconds, mut theirs) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let began = Instant::now();
        ours.push(gcm("--sizes 16K")?);
        seconds.push(began.elapsed().as_secs_f64());
        theirs.push(openssl_speed()?);
    }
    let is_narrow = |each: &&Measurement| {
        each.grade == Grade::Quiet && each.cost().relative_width().is_some_and(|width| width <= 0.015)
    };
    let narrow = ours.iter().filter(is_narrow).count();
    findings.target(
        "AES-128-GCM at 16 KiB: runs graded `quiet` and within ±1.5%",
        format!("{narrow} of {RUNS}"),
        "≥ 16",
        narrow >= 16,
    );
    let quiet: Vec<f64> = ours.iter().filter(|each| each.grade == Grade::Quiet).map(|each| each.cost().value).collect();
    anyhow::ensure!(quiet.len() > 1, "the machine was never quiet");
    let (our_spread, their_spread) = (spread(&quiet), spread(&theirs));
    findings.context("Spread of `openssl speed`, run in turn (3 s each)", format!("{their_spread:.1}%"));
    findings.target("Spread of our cycles", format!("{our_spread:.2}%"), "≤ 0.1%", our_spread <= 0.1);
    let seconds = median(seconds);
    findings.target("Median time of a run", format!("{seconds:.2} s"), "< 0.7 s", seconds < 0.7);
    for (unit, estimate) in
        [("cycles", Measurement::cost as fn(&Measurement) -> Estimate), ("nanoseconds", |each| each.ns)]
    {
        let long_run = median(ours.iter().map(|each| estimate(each).value));
        let covering = ours.iter().map(estimate).filter(|each| covers(*each, long_run)).count();
        findings.target(
            &format!("Intervals in {unit} that cover the long-run value"),
            format!("{covering} of {RUNS}"),
            "≥ 90%",
            10 * covering >= 9 * RUNS,
        );
    }
    Ok(())
}

pub fn beside_a_busy_process(findings: &mut Findings) -> anyhow::Result<()> {
    let alone = gcm("--sizes 16K")?;
    let crowded = (0..RUNS)
        .map(|_| beside_a_busy_thread(|| gcm("--sizes 16K --budget 3s")))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let quiet = crowded.iter().filter(|each| each.grade == Grade::Quiet);
    let errors = Vec::from_iter(quiet.map(|each| 100.0 * (each.cost().value / alone.cost().value - 1.0).abs()));
    findings.worst_quiet("AES-128-GCM at 16 KiB with a busy process on its core", &errors, RUNS, 2.0);
    let blamed = crowded.iter().filter(|each| each.behaviour.median.is_some()).count();
    findings.target("Runs that blame such a process on the code", format!("{blamed} of {RUNS}"), "none", blamed == 0);
    Ok(())
}
