//! What the battery costs the default run, a short run and a plug-in.

use std::time::Instant;

use ciphergauge_results::Results;

use crate::support::{CIPHERGAUGE, Findings, output_of, run};

const DEFAULT_ALGORITHMS: [&str; 6] =
    ["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305", "aes-256-xts", "sha256", "sha512"];

pub fn cost(findings: &mut Findings) -> anyhow::Result<()> {
    let cut = |results: &Results| {
        let is_cut = |notes: &[String]| notes.iter().any(|note| note.contains("only part of the checks"));
        results.measurements.iter().filter(|each| is_cut(&each.notes)).count()
    };
    let lost = |results: &Results| {
        results.failures.len() + results.skipped.iter().filter(|each| each.reason.contains("budget")).count()
    };

    // No pass outlives its process, so nothing is remembered here.
    let (seconds, results) = timed(|| run(""))?;
    findings.target("The default run", format!("{seconds:.1} s"), "<= 20 s", seconds <= 20.0);
    let (cases, lost_cases, cut_cases) = (results.measurements.len(), lost(&results), cut(&results));
    findings.target("Its cases without a figure", format!("{lost_cases}; {cases} have one"), "0", lost_cases == 0);
    findings.target("Its cases with part of the battery", cut_cases.to_string(), "0", cut_cases == 0);

    let algorithms = String::from_iter(DEFAULT_ALGORITHMS.map(|name| format!(" --algorithm {name}")));
    let (seconds, checks) = timed(|| output_of(CIPHERGAUGE, &format!("verify{algorithms} --format csv")))?;
    let rows = checks.lines().filter(|row| row.starts_with("battery,"));
    let calls: u64 = rows.filter_map(|row| row.split(',').nth(3)?.parse::<u64>().ok()).sum();
    findings.target("All its checks alone", format!("{seconds:.2} s, {calls} calls"), "<= 2 s", seconds <= 2.0);

    let (seconds, results) = timed(|| run("--budget 2s"))?;
    let measured = format!("{} in {seconds:.1} s; {} with part of the battery", lost(&results), cut(&results));
    findings.target("Cases without a figure under `--budget 2s`", measured, "0", lost(&results) == 0);

    let (source, plug_in) = (
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/plug-in/chacha.c"),
        concat!(env!("CARGO_TARGET_TMPDIR"), "/chacha20.so"),
    );
    output_of("cc", &format!("-O2 -shared -fPIC -o '{plug_in}' '{source}'"))?;
    let line = format!("verify --algorithm chacha20 --library 'mine={plug_in}' --impl mine");
    let (seconds, _) = timed(|| output_of(CIPHERGAUGE, &line))?;
    findings.context("All checks of the example plug-in", format!("{seconds:.2} s"));
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<(f64, T)> {
    let began = Instant::now();
    work().map(|made| (began.elapsed().as_secs_f64(), made))
}
