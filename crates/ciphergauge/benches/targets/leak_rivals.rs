//! The detectors of timing leaks that the benchmark compares, each started as a program on one function of `leaky.c`.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, ensure};
use ciphergauge_results::{LeakTest, LeakVerdict, Results};

use crate::support::{CIPHERGAUGE, compiled, output_of, peer};

/// The t above which its README calls code leaky.
pub const DUDECT_T: f64 = 5.0;

pub struct Rivals {
    library: String,
    plain_harness: String,
    peers: String,
}

impl Rivals {
    pub fn build() -> anyhow::Result<Self> {
        Ok(Self {
            library: compiled("leaky", "-shared -fPIC -lmbedcrypto -lcrypto")?,
            plain_harness: compiled("plain_harness", "-lm -ldl")?,
            peers: peer("leak-peers")?,
        })
    }

    /// With no `seconds`, it stops by itself at a fine bound.
    pub fn ours(&self, symbol: &str, seconds: Option<f64>) -> anyhow::Result<LeakTest> {
        let mut command = Command::new(CIPHERGAUGE);
        command.args(["leak", "--sizes", "16", "-o", "-", "--function", &format!("f/c={}:{symbol}", self.library)]);
        let output = command.args(seconds.map(|seconds| format!("--budget={seconds}s"))).output()?;
        let test = Results::from_json(&String::from_utf8(output.stdout)?)?.leaks.pop().context("nothing was tested")?;
        ensure!(output.status.code() == Some(i32::from(test.verdict == LeakVerdict::Leaks)), "{}", output.status);
        Ok(test)
    }

    /// It never stops by itself, so it is stopped at its first alarm or when the time is up.
    pub fn dudect_bencher(&self, symbol: &str, seconds: f64) -> anyhow::Result<LeakVerdict> {
        let (began, mut command) = (Instant::now(), Command::new(&self.peers));
        let mut child = command.args(["dudect-bencher", &self.library, symbol]).stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines().map_while(Result::ok);
        let verdict = lines.find_map(|line| {
            let t: f64 = line.split_once("max t = ")?.1.split(',').next()?.parse().ok()?;
            let is_over = began.elapsed().as_secs_f64() > seconds;
            if t.abs() > DUDECT_T { Some(LeakVerdict::Leaks) } else { is_over.then_some(LeakVerdict::NoneFound) }
        });
        child.kill().and_then(|()| child.wait())?;
        verdict.context("dudect-bencher gave no figure")
    }

    /// `mode` is `tacet` or `tacet-research`.
    pub fn tacet(&self, mode: &str, symbol: &str, seconds: f64) -> anyhow::Result<LeakVerdict> {
        let said = output_of(&self.peers, &format!("{mode} '{}' {symbol} {seconds}", self.library))?;
        Ok(serde_json::from_value(said.lines().last().unwrap_or_default().into())?)
    }

    /// The differences in ticks that the plain harness sees, each in a fresh process, and their t.
    pub fn plainly(&self, symbol: &str, processes: usize) -> anyhow::Result<Vec<(f64, f64)>> {
        let run = |_| {
            let said = output_of(&self.plain_harness, &format!("'{}' {symbol} 16 300000", self.library))?;
            let (ticks, t) = said.trim().split_once(' ').context("no figures")?;
            Ok((ticks.parse()?, t.parse()?))
        };
        (0..processes).map(run).collect()
    }
}
