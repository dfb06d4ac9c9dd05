//! What the sections share.

use std::{
    process::Command,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use anyhow::{Context, ensure};
use ciphergauge_analysis::statistics::median;
use ciphergauge_platform::{allowed_cores, pin_current_thread, witness::independent_additions};
use ciphergauge_results::{Estimate, Grade, Measurement, Results};
use serde_json::Value;

pub const CIPHERGAUGE: &str = env!("CARGO_BIN_EXE_ciphergauge");

/// Prints the rows of a section's table as they are found.
pub struct Findings;

impl Findings {
    pub fn target(&mut self, figure: &str, measured: String, target: &str, is_met: bool) {
        println!("| {figure} | {measured} | {target} | {} |", if is_met { "yes" } else { "**no**" });
    }

    /// A figure that has no target of its own.
    pub fn context(&mut self, figure: &str, measured: String) {
        println!("| {figure} | {measured} | | |");
    }

    /// `errors` are those of the `quiet` figures, in per cent. With none there is no verdict.
    pub fn worst_quiet(&mut self, setting: &str, errors: &[f64], figures: usize, most: f64) {
        let figure = format!("{setting}: the worst `quiet` figure, against a run alone");
        let count = format!("{} of {figures} are `quiet`", errors.len());
        match errors.iter().copied().max_by(f64::total_cmp) {
            Some(worst) => {
                self.target(&figure, format!("{worst:.1}% off; {count}"), &format!("≤ {most}%"), worst <= most)
            }
            None => self.context(&figure, count),
        }
    }
}

/// The standard output of a program that must succeed. `arguments` are split as a shell would split them.
pub fn output_of(program: &str, arguments: &str) -> anyhow::Result<String> {
    let words = shlex::split(arguments).context("unclosed quote")?;
    let output = Command::new(program).args(words).output().with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// The path of what a C file of the benchmark compiles to. It is compiled again only after a change.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub fn compiled(name: &str, flags: &str) -> anyhow::Result<String> {
    let source = format!("{}/benches/targets/{name}.c", env!("CARGO_MANIFEST_DIR"));
    let made = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    if is_stale(&made, &source) {
        output_of("cc", &format!("-O2 '{source}' -o '{made}' {flags}"))?;
    }
    Ok(made)
}

/// The path of a program of the `.peers` package, which is built first.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub fn peer(program: &str) -> anyhow::Result<String> {
    let (package, target) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../../.peers"), env!("CARGO_TARGET_TMPDIR"));
    let places = format!("--manifest-path '{package}/Cargo.toml' --target-dir '{target}/peers'");
    output_of(env!("CARGO"), &format!("build --release --locked --bin {program} {places}"))?;
    Ok(format!("{target}/peers/release/{program}"))
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn is_stale(made: &str, source: &str) -> bool {
    let changed = |path| std::fs::metadata(path).and_then(|file| file.modified()).ok();
    changed(made) <= changed(source)
}

pub fn run(arguments: &str) -> anyhow::Result<Results> {
    parsed(&output_of(CIPHERGAUGE, &format!("run {arguments} -o -"))?)
}

/// For a figure that others rest on.
pub fn quiet_run(arguments: &str) -> anyhow::Result<Results> {
    let is_unfit = |results: &Results| results.measurements.iter().any(|each| each.grade != Grade::Quiet);
    (0..30)
        .map(|_| run(arguments))
        .find(|found| !found.as_ref().is_ok_and(is_unfit))
        .context("the core was never quiet")?
}

static QUIET_SHARES: Mutex<Vec<f64>> = Mutex::new(Vec::new());

pub fn parsed(json: &str) -> anyhow::Result<Results> {
    let results = Results::from_json(json).map_err(anyhow::Error::msg)?;
    let audits = results.runs.iter().filter_map(|run| run.witnesses.as_ref());
    QUIET_SHARES.lock().expect("no holder panics").extend(audits.map(|audit| audit.contention.quiet_share));
    Ok(results)
}

/// What the neighbours left to the runs since this was last called.
pub fn show_quietness(findings: &mut Findings) {
    let shares = std::mem::take(&mut *QUIET_SHARES.lock().expect("no holder panics"));
    if !shares.is_empty() {
        let (runs, crowded) = (shares.len(), shares.iter().filter(|share| **share < 0.05).count());
        let measured = format!("{:.0}%; under 5% in {crowded} of {runs} runs", 100.0 * median(shares));
        findings.context("Readings that found the core quiet, at the median", measured);
    }
}

pub fn find<'a>(results: &'a Results, algorithm: &str, implementation: &str) -> anyhow::Result<&'a Measurement> {
    let is_wanted =
        |each: &&Measurement| each.case.algorithm == algorithm && each.case.implementation == implementation;
    results
        .measurements
        .iter()
        .find(is_wanted)
        .with_context(|| format!("{algorithm} was not measured in {implementation}"))
}

/// The time of one call in the fastest of many batches, over about a second.
pub fn fastest_ns(calls: u32, mut call: impl FnMut()) -> f64 {
    let (began, mut fastest) = (Instant::now(), f64::INFINITY);
    while began.elapsed().as_secs() < 1 {
        let batch = Instant::now();
        (0..calls).for_each(|_| call());
        fastest = fastest.min(batch.elapsed().as_nanos() as f64 / f64::from(calls));
    }
    fastest
}

/// The answer of `compare`, whatever its gate says, and the seconds that it took.
pub fn compare(arguments: &str) -> anyhow::Result<(Value, f64)> {
    let (words, began) = (shlex::split(arguments).context("unclosed quote")?, Instant::now());
    let output = Command::new(CIPHERGAUGE).args(["compare", "--format", "json"]).args(words).output()?;
    let answer =
        serde_json::from_slice(&output.stdout).with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    Ok((answer, began.elapsed().as_secs_f64()))
}

pub fn covers(estimate: Estimate, value: f64) -> bool {
    estimate.low.zip(estimate.high).is_some_and(|(low, high)| (low..=high).contains(&value))
}

/// What `measure` starts inherits one core, which another thread keeps busy.
pub fn beside_a_busy_thread<T>(measure: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    let (cores, is_over) = (allowed_cores(), AtomicBool::new(false));
    ensure!(pin_current_thread(&cores[..1]), "this system cannot pin a process");
    let found = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                independent_additions(100);
            }
        });
        let found = measure();
        is_over.store(true, Ordering::Relaxed);
        found
    });
    pin_current_thread(&cores);
    found
}
