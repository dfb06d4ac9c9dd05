//! `leak` beside dudect-bencher and tacet, in turn, on the same compiled functions and the same classes of input.

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, ensure};
use ciphergauge_analysis::statistics::median;
use ciphergauge_results::{LeakTest, LeakVerdict, Results};
use tempfile::TempDir;

use crate::support::{CIPHERGAUGE, Findings, output_of};

/// As its README advises.
const DUDECT_T: f64 = 5.0;

struct Bench {
    folder: TempDir,
    peers: PathBuf,
}

/// Each run's verdict and seconds.
#[derive(Default)]
struct Runs(Vec<(LeakVerdict, f64)>);

impl Runs {
    fn time(&mut self, run: impl FnOnce() -> anyhow::Result<LeakVerdict>) -> anyhow::Result<()> {
        let began = Instant::now();
        self.0.push((run()?, began.elapsed().as_secs_f64()));
        Ok(())
    }

    fn count(&self, verdict: LeakVerdict) -> usize {
        self.0.iter().filter(|(each, _)| *each == verdict).count()
    }

    fn describe(&self) -> String {
        let (found, unsure) = (self.count(LeakVerdict::Leaks), self.count(LeakVerdict::Inconclusive));
        let seconds = || self.0.iter().map(|(_, seconds)| *seconds);
        let (usual, longest) = (median(seconds()), seconds().fold(0.0, f64::max));
        format!("{found} of {}, {unsure} inconclusive; {usual:.2} s, at most {longest:.2} s", self.0.len())
    }
}

impl Bench {
    fn build() -> anyhow::Result<Self> {
        let (folder, here) = (tempfile::tempdir()?, Path::new(env!("CARGO_MANIFEST_DIR")));
        let (sources, made) = (here.join("benches/targets"), folder.path().display());
        let sources = sources.display();
        output_of(
            "cc",
            &format!(
                "-O2 -shared -fPIC -DWITH_LIBRARIES '{sources}/leaky.c' -o '{made}/leaky.so' -lmbedcrypto -lcrypto"
            ),
        )?;
        output_of("cc", &format!("-O2 '{sources}/plain_harness.c' -o '{made}/plain' -lm -ldl"))?;
        let (manifest, target) =
            (here.join("../../.peers/Cargo.toml"), Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers"));
        let build = format!(
            "build --release --locked --manifest-path '{}' --target-dir '{}'",
            manifest.display(),
            target.display()
        );
        output_of(env!("CARGO"), &build)?;
        Ok(Self { folder, peers: target.join("release/leak-peers") })
    }

    fn library(&self) -> String {
        self.folder.path().join("leaky.so").display().to_string()
    }

    fn ours(&self, symbol: &str, seconds: Option<f64>) -> anyhow::Result<LeakTest> {
        let mut command = Command::new(CIPHERGAUGE);
        command.args(["leak", "--sizes", "16", "-o", "-", "--function", &format!("f/c={}:{symbol}", self.library())]);
        let output = command.args(seconds.map(|seconds| format!("--budget={seconds}s"))).output()?;
        let test = Results::from_json(&String::from_utf8(output.stdout)?)?.leaks.pop().context("nothing was tested")?;
        ensure!(output.status.code() == Some(i32::from(test.verdict == LeakVerdict::Leaks)), "{}", output.status);
        Ok(test)
    }

    /// It never stops by itself, so it is stopped at its first alarm or when the time is up.
    fn dudect_bencher(&self, symbol: &str, seconds: f64) -> anyhow::Result<LeakVerdict> {
        let (began, mut command) = (Instant::now(), Command::new(&self.peers));
        let mut child = command.args(["dudect-bencher", &self.library(), symbol]).stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines().map_while(Result::ok);
        let verdict = lines.find_map(|line| {
            let t: f64 = line.split_once("max t = ")?.1.split(',').next()?.parse().ok()?;
            let is_over = began.elapsed().as_secs_f64() > seconds;
            if t.abs() > DUDECT_T { Some(LeakVerdict::Leaks) } else { is_over.then_some(LeakVerdict::NoneFound) }
        });
        child.kill().and_then(|()| child.wait())?;
        verdict.context("dudect-bencher gave no figure")
    }

    fn tacet(&self, symbol: &str, seconds: f64) -> anyhow::Result<LeakVerdict> {
        let said = output_of(&self.peers.to_string_lossy(), &format!("tacet '{}' {symbol} {seconds}", self.library()))?;
        Ok(serde_json::from_value(said.lines().last().unwrap_or_default().into())?)
    }

    /// Our runs and tests. The peers' rows are printed.
    fn race(
        &self,
        findings: &mut Findings,
        symbol: &str,
        runs: usize,
        seconds: [Option<f64>; 2],
    ) -> anyhow::Result<(Runs, Vec<LeakTest>)> {
        let ([mut ours, mut dudect, mut tacet], mut tests) = (<[Runs; 3]>::default(), Vec::new());
        for _ in 0..runs {
            ours.time(|| {
                self.ours(symbol, seconds[0]).inspect(|test| tests.push(test.clone())).map(|test| test.verdict)
            })?;
            dudect.time(|| self.dudect_bencher(symbol, seconds[1].unwrap_or(10.0)))?;
            tacet.time(|| self.tacet(symbol, seconds[0].unwrap_or(10.0)))?;
        }
        findings.context(&format!("{symbol}: called a leak by dudect-bencher"), dudect.describe());
        findings.context(&format!("{symbol}: called a leak by tacet"), tacet.describe());
        Ok((ours, tests))
    }

    /// The differences in ticks that the plain harness sees, each in a fresh process, and their t.
    fn plainly(&self, symbol: &str, processes: usize) -> anyhow::Result<Vec<(f64, f64)>> {
        let harness = self.folder.path().join("plain");
        let run = |_| {
            let said = output_of(&harness.to_string_lossy(), &format!("'{}' {symbol} 16 300000", self.library()))?;
            let (ticks, t) = said.trim().split_once(' ').context("no figures")?;
            Ok((ticks.parse()?, t.parse()?))
        };
        (0..processes).map(run).collect()
    }
}

fn median_difference(tests: &[LeakTest]) -> f64 {
    median(tests.iter().map(|test| test.difference_cycles.map_or(f64::NAN, |difference| difference.value)))
}

pub fn that_are_known(findings: &mut Findings) -> anyhow::Result<()> {
    let bench = Bench::build()?;
    for symbol in ["early_exit", "key_bit", "square_and_multiply", "libc_memcmp"] {
        let (ours, tests) = bench.race(findings, symbol, 20, [Some(10.0); 2])?;
        let is_met =
            ours.0.iter().filter(|(verdict, seconds)| *verdict == LeakVerdict::Leaks && *seconds <= 10.0).count() >= 19;
        findings.target(&format!("{symbol}: called a leak by us"), ours.describe(), "≥ 19, within 10 s", is_met);
        let ticks = median(bench.plainly(symbol, 3)?.into_iter().map(|(ticks, _)| ticks));
        let sizes = format!("{:+.2} cycles; {ticks:+.2} ticks", median_difference(&tests));
        findings.context(&format!("{symbol}: its size by us, and by the plain harness"), sizes);
    }
    Ok(())
}

pub fn of_aes_by_tables(findings: &mut Findings) -> anyhow::Result<()> {
    let bench = Bench::build()?;
    let (ours, _) = bench.race(findings, "mbedtls_tables", 20, [Some(30.0), Some(4.0)])?;
    findings.target(
        "mbedtls_tables: called a leak by us",
        ours.describe(),
        "found",
        ours.count(LeakVerdict::Leaks) >= 19,
    );
    let plain = bench.plainly("mbedtls_tables", 40)?;
    let (shown, ticks) =
        (plain.iter().filter(|(_, t)| t.abs() > DUDECT_T).count(), || plain.iter().map(|(ticks, _)| *ticks));
    let range = format!("{:+.2} to {:+.2} ticks", ticks().fold(f64::MAX, f64::min), ticks().fold(f64::MIN, f64::max));
    findings.context("Processes in which the plain harness sees it", format!("{shown} of {}; {range}", plain.len()));
    Ok(())
}

/// We stop by ourselves, at a fine bound. dudect-bencher gets about as long as that takes.
fn in_sound(findings: &mut Findings, symbol: &str) -> anyhow::Result<()> {
    let (ours, tests) = Bench::build()?.race(findings, symbol, 100, [None, Some(0.3)])?;
    let is_met = ours.count(LeakVerdict::Leaks) <= 1 && ours.count(LeakVerdict::Inconclusive) <= 10;
    findings.target(&format!("{symbol}: called a leak by us"), ours.describe(), "≤ 1, and ≤ 10 inconclusive", is_met);
    widest_bound(findings, &tests);
    let covers =
        |test: &&LeakTest| test.difference_cycles.is_some_and(|it| it.low <= Some(0.0) && it.high >= Some(0.0));
    findings
        .context("Intervals that cover zero", format!("{} of {}", tests.iter().filter(covers).count(), tests.len()));
    let found =
        median(tests.iter().filter_map(|test| test.controls).map(|it| it.found_cycles.value / it.planted_cycles));
    findings.context("The planted delay as found, over its true size", format!("{found:.2}"));
    Ok(())
}

fn widest_bound(findings: &mut Findings, tests: &[LeakTest]) {
    let widest = tests.iter().filter_map(|test| test.bound_cycles).reduce(f64::max).unwrap_or(f64::INFINITY);
    findings.target("Our widest bound", format!("{widest:.3} cycles"), "≤ 2", widest <= 2.0);
}

pub fn in_sound_aes(findings: &mut Findings) -> anyhow::Result<()> {
    in_sound(findings, "openssl_aes")
}

pub fn in_a_sound_comparison(findings: &mut Findings) -> anyhow::Result<()> {
    in_sound(findings, "sound_comparison")
}

/// A long run would also accuse sound code of any bias in the harness that is too small for a short one to see.
pub fn with_a_long_budget(findings: &mut Findings) -> anyhow::Result<()> {
    let (bench, mut ours, mut tests) = (Bench::build()?, Runs::default(), Vec::new());
    for symbol in ["openssl_aes", "sound_comparison"].repeat(5) {
        ours.time(|| bench.ours(symbol, Some(10.0)).inspect(|test| tests.push(test.clone())).map(|test| test.verdict))?;
    }
    findings.target("Sound code called a leak in 10 s", ours.describe(), "0", ours.count(LeakVerdict::Leaks) == 0);
    widest_bound(findings, &tests);
    Ok(())
}
