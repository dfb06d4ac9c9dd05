//! What the sections share.

use std::process::Command;

use anyhow::{Context, ensure};
use ciphergauge_results::{Measurement, Results};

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

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub fn is_stale(made: &str, source: &str) -> bool {
    let changed = |path| std::fs::metadata(path).and_then(|file| file.modified()).ok();
    changed(made) <= changed(source)
}

pub fn run(arguments: &str) -> anyhow::Result<Results> {
    Results::from_json(&output_of(CIPHERGAUGE, &format!("run {arguments} -o -"))?).map_err(anyhow::Error::msg)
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
    let (began, mut fastest) = (std::time::Instant::now(), f64::INFINITY);
    while began.elapsed().as_secs() < 1 {
        let batch = std::time::Instant::now();
        (0..calls).for_each(|_| call());
        fastest = fastest.min(batch.elapsed().as_nanos() as f64 / f64::from(calls));
    }
    fastest
}
