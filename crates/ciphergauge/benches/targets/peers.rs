//! Our figures at 16 KiB against those of the libraries' own benchmarks, for like operations.

use std::{path::Path, time::Instant};

use anyhow::{Context, bail};
use ciphergauge_import::{Source, TableOptions, source_from_text};

use crate::support::{Findings, find, output_of, run};

/// The algorithm, our options, and the peer's name for the like.
type Like = (&'static str, &'static str, &'static str);

const OPENSSL: [Like; 4] = [
    ("aes-128-gcm", "--fresh-key --in-place", "aes-128-gcm"),
    ("aes-128-ctr", "--op stream --in-place", "aes-128-ctr"),
    ("aes-128-cbc", "--op stream --in-place", "aes-128-cbc"),
    ("sha256", "", "sha256"),
];
const BOTAN: [Like; 3] =
    [("aes-128-ecb", "--in-place", "AES-128"), ("des-ecb", "--in-place", "DES"), ("sha256", "", "SHA-256")];
/// `botan speed` calls the C++ interface. `botan` is the C interface, which copies in every mode but ECB.
const BOTAN_MODES: [Like; 2] =
    [("aes-128-ctr", "--op stream --in-place", "CTR-BE(AES-128)"), ("aes-128-gcm", "--in-place", "AES-128/GCM")];
const GO: [Like; 3] =
    [("aes-128-gcm", "", "GCM"), ("aes-128-ctr", "--op stream --in-place", "CTR"), ("sha256", "", "SHA256")];

pub fn beside_their_own_tools(findings: &mut Findings) -> anyhow::Result<()> {
    compare(findings, "openssl", &OPENSSL, 4, |name| {
        imported_ns(&output_of("openssl", &format!("speed -mr -elapsed -seconds 1 -bytes 16384 -evp {name}"))?)
    })?;
    let botan_speed =
        |name: &str| imported_ns(&output_of("botan", &format!("speed --msec=20 --buf-size=16384 '{name}'"))?);
    compare(findings, "botan", &BOTAN, 30, botan_speed)?;
    compare(findings, "botan", &BOTAN_MODES, 30, botan_speed)?;
    compare(findings, "botan-cpp", &BOTAN_MODES, 30, botan_speed)?;
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/targets/peers_test.go");
    let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/peers.test");
    output_of("go", &format!("test -c -o '{program}' '{source}'"))?;
    compare(findings, "go", &GO, 30, |name| {
        let output = output_of(program, &format!("-test.bench {name} -test.benchtime 20ms"))?;
        let figure = output.split_once(" ns/op").and_then(|(before, _)| before.split_whitespace().last()?.parse().ok());
        figure.context("no figure from go test")
    })
}

/// The first figure, which for a cipher is that of encrypting.
fn imported_ns(output: &str) -> anyhow::Result<f64> {
    match source_from_text(Path::new("the peer's output"), output, &TableOptions::default())? {
        Source::Results(results) => Ok(results.measurements.first().context("the peer gave no figure")?.ns.value),
        Source::Table(_) => bail!("the peer's output was not recognised"),
    }
}

/// Half of the peer's `runs` come before ours and half after, so that both meet the same clock.
fn compare(
    findings: &mut Findings,
    implementation: &str,
    likes: &[Like],
    runs: usize,
    peer_ns: impl Fn(&str) -> anyhow::Result<f64>,
) -> anyhow::Result<()> {
    for (algorithm, options, name) in likes {
        let best = || (0..runs / 2).try_fold(f64::INFINITY, |best, _| peer_ns(name).map(|ns| ns.min(best)));
        let before = best()?;
        let results = run(&format!("{algorithm} --impl {implementation} --sizes 16K --budget 2s {options}"))?;
        let (ours, theirs) = (find(&results, algorithm, implementation)?, before.min(best()?));
        let excess = |ns: f64| 100.0 * (ns / theirs - 1.0);
        let as_run =
            ours.as_run_ns.map_or_else(String::new, |as_run| format!("; as run {:+.1}%", excess(as_run.value)));
        findings.target(
            &format!(
                "{algorithm} in {implementation}: {:.0} ns ({}) against the best of {runs}, {theirs:.0} ns",
                ours.ns.value,
                ours.grade.name()
            ),
            format!("{:+.1}%{as_run}", excess(ours.ns.value)),
            "within 5%",
            excess(ours.ns.value).abs() <= 5.0,
        );
    }
    Ok(())
}

pub fn default_run(findings: &mut Findings) -> anyhow::Result<()> {
    let began = Instant::now();
    let results = run("")?;
    let seconds = began.elapsed().as_secs_f64();
    let figure = format!(
        "The default run, of {} cases in {} implementations",
        results.measurements.len(),
        results.runs[0].libraries.len()
    );
    findings.target(&figure, format!("{seconds:.1} s"), "≤ 20 s", seconds <= 20.0 && results.failures.is_empty());
    Ok(())
}
