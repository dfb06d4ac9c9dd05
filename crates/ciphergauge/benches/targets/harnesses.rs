//! One planted slowdown and one unchanged function, put in turn to ciphergauge, criterion and Google Benchmark.

use std::{collections::BTreeMap, fs, path::Path, process::Command, time::Instant};

use anyhow::{Context, ensure};
use serde_json::Value;

use crate::{
    history::{BLOCKS, SOURCE},
    support::{CIPHERGAUGE, Findings, compare, output_of, peer},
};

const TRIES: usize = 10;
/// Its guide to comparing asks for at least nine.
const REPETITIONS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Called {
    Slower,
    Faster,
    Neither,
}

struct Harnesses<'a> {
    folder: &'a Path,
    criterion: String,
    google_baseline: Vec<f64>,
}

/// Each times the build in a folder. The run of `old` is the baseline of the next two, of `new` and of `old` again.
type Harness = fn(&mut Harnesses, &str) -> anyhow::Result<Called>;

const HARNESSES: [(&str, Harness); 4] = [
    ("ciphergauge, both builds side by side", |it, build| it.live(build)),
    ("ciphergauge, against a stored run", |it, build| it.stored(build)),
    ("criterion 0.8, against a saved baseline", |it, build| it.criterion(build)),
    ("Google Benchmark, U test of 9 repetitions", |it, build| it.google(build)),
];

impl Harnesses<'_> {
    fn path(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }

    fn function(&self, label: &str, build: &str) -> String {
        format!("--function 'blocks/{label}={}/libblocks.so:blocks'", self.path(build))
    }

    fn live(&self, build: &str) -> anyhow::Result<Called> {
        let sides = format!("{} {}", self.function("a", "old"), self.function("b", build));
        verdict(&format!("--sizes 64 {sides} --impl blocks/a,blocks/b --budget 4s"))
    }

    fn stored(&self, build: &str) -> anyhow::Result<Called> {
        let (baseline, now) = (self.path("baseline.json"), self.path("now.json"));
        output_of(CIPHERGAUGE, &format!("run --sizes 64 {} --budget 4s -o '{now}'", self.function("c", build)))?;
        let called =
            if Path::new(&baseline).exists() { verdict(&format!("'{baseline}' '{now}'"))? } else { Called::Neither };
        if build == "old" {
            fs::rename(now, baseline)?;
        }
        Ok(called)
    }

    fn criterion(&self, build: &str) -> anyhow::Result<Called> {
        let mut command = Command::new(&self.criterion);
        command.args([
            "--bench",
            "--color",
            "never",
            if build == "old" { "--save-baseline" } else { "--baseline" },
            "old",
        ]);
        command
            .env("CRITERION_HOME", self.path("criterion"))
            .env("PEER_LIBRARY", self.path(&format!("{build}/libblocks.so")));
        let printed = String::from_utf8(command.output()?.stdout)?;
        ensure!(printed.contains("time:"), "criterion printed {printed}");
        let phrases = [("has regressed", Called::Slower), ("has improved", Called::Faster)];
        Ok(phrases
            .into_iter()
            .find(|(phrase, _)| printed.contains(phrase))
            .map_or(Called::Neither, |(_, called)| called))
    }

    /// The test of its `compare.py`: Mann and Whitney's, two-sided at 5%, on CPU time.
    fn google(&mut self, build: &str) -> anyhow::Result<Called> {
        let mut command = Command::new(self.path("google"));
        command.args([&format!("--benchmark_repetitions={REPETITIONS}"), "--benchmark_format=json"]);
        let answer: Value = serde_json::from_slice(&command.env("LD_LIBRARY_PATH", self.path(build)).output()?.stdout)?;
        let runs =
            answer["benchmarks"].as_array().context("no benchmarks")?.iter().filter(|it| it["run_type"] == "iteration");
        let times = Vec::from_iter(runs.filter_map(|run| run["cpu_time"].as_f64()));
        ensure!(times.len() == REPETITIONS, "Google Benchmark gave {answer}");
        let slower: usize = times.iter().map(|new| self.google_baseline.iter().filter(|old| new > old).count()).sum();
        if build == "old" {
            self.google_baseline = times;
        }
        // The critical value for nine against nine.
        const MOST_AGAINST: usize = 17;
        Ok(match slower {
            ..=MOST_AGAINST => Called::Faster,
            _ if REPETITIONS * REPETITIONS - slower <= MOST_AGAINST => Called::Slower,
            _ => Called::Neither,
        })
    }
}

fn verdict(arguments: &str) -> anyhow::Result<Called> {
    Ok(match compare(arguments)?.0["comparisons"][0]["verdict"].as_str().context("no verdict")? {
        "slower" => Called::Slower,
        "faster" => Called::Faster,
        _ => Called::Neither,
    })
}

pub fn on_two_percent(findings: &mut Findings) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let mut harnesses =
        Harnesses { folder: folder.path(), criterion: peer("criterion-peer")?, google_baseline: Vec::new() };
    for (build, blocks) in [("old", BLOCKS), ("new", BLOCKS * 102 / 100)] {
        let build = harnesses.path(build);
        fs::create_dir(&build)?;
        output_of("cc", &format!("-O2 -shared -fPIC -DBLOCKS={blocks} '{SOURCE}' -o '{build}/libblocks.so'"))?;
    }
    let (source, old, program) =
        (SOURCE.replace("blocks.c", "google_benchmark.cpp"), harnesses.path("old"), harnesses.path("google"));
    output_of("c++", &format!("-O2 '{source}' '-L{old}' -lblocks -lbenchmark -pthread -o '{program}'"))?;

    HARNESSES.iter().try_for_each(|(_, harness)| harness(&mut harnesses, "old").map(drop))?;
    let (mut calls, mut seconds) = (BTreeMap::new(), [0.0; HARNESSES.len()]);
    for build in ["new", "old"].repeat(TRIES) {
        for (place, (_, harness)) in HARNESSES.iter().enumerate() {
            let began = Instant::now();
            *calls.entry((place, build, harness(&mut harnesses, build)?)).or_insert(0) += 1;
            seconds[place] += began.elapsed().as_secs_f64() / (2 * TRIES) as f64;
        }
    }
    for (place, (name, _)) in HARNESSES.iter().enumerate() {
        let count = |build, called| calls.get(&(place, build, called)).copied().unwrap_or(0);
        let measured = format!(
            "found {} of {TRIES}, called it faster in {}; false alarms {} of {TRIES}; {:.1} s a run",
            count("new", Called::Slower),
            count("new", Called::Faster),
            TRIES - count("old", Called::Neither),
            seconds[place],
        );
        findings.context(name, measured);
    }
    Ok(())
}
