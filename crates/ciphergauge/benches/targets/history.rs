//! Whether `history` finds the commit, in real git repositories.

use std::{fs, process::Command, time::Instant};

use anyhow::{Context, ensure};
use serde_json::Value;

use crate::support::{CIPHERGAUGE, Findings, output_of};

const COMMITS: usize = 30;
const TRIES: usize = 20;
const DRIFT_TRIES: usize = 3;
/// As in `blocks.c`.
pub const BLOCKS: usize = 500;
pub const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/targets/blocks.c");

/// The answer for a new repository whose commits do so many `blocks`, and the seconds that it took, with the builds.
fn search(blocks: impl Fn(usize) -> usize) -> anyhow::Result<(Value, f64)> {
    let (repository, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let git = |line: &str| {
        output_of("git", &format!("-C '{}' -c user.name=b -c user.email=b@b.test {line}", repository.path().display()))
    };
    git("init")?;
    fs::copy(SOURCE, repository.path().join("blocks.c"))?;
    for commit in 0..COMMITS {
        fs::write(repository.path().join("work.h"), format!("/* {commit} */\n#define BLOCKS {}\n", blocks(commit)))?;
        git("add .").and_then(|_| git(&format!("commit -m {commit}")))?;
    }
    let (mut command, began) = (Command::new(CIPHERGAUGE), Instant::now());
    command.args([
        "history",
        "--revisions",
        &format!("HEAD~{}..HEAD", COMMITS - 1),
        "--sizes",
        "64",
        "--format",
        "json",
    ]);
    command.args([
        "--build",
        "cc -O2 -shared -fPIC -include work.h blocks.c -o b.so",
        "--function",
        "blocks/c=b.so:blocks",
    ]);
    // The builds are kept in the cache, where the machine's quiet level also is.
    let levels = ciphergauge_platform::cache_folder().context("there is no cache")?;
    let kept = cache.path().join("ciphergauge");
    fs::create_dir(&kept)?;
    for file in fs::read_dir(levels).into_iter().flatten().flatten().filter(|entry| entry.path().is_file()) {
        fs::copy(file.path(), kept.join(file.file_name()))?;
    }
    let output = command.current_dir(&repository).env("XDG_CACHE_HOME", cache.path()).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok((serde_json::from_slice(&output.stdout)?, began.elapsed().as_secs_f64()))
}

fn count(answer: &Value, field: &str) -> usize {
    answer[field].as_array().map_or(0, Vec::len)
}

pub fn in_a_repository(findings: &mut Findings) -> anyhow::Result<()> {
    let (mut random, mut right, mut seconds) = (fastrand::Rng::with_seed(1), 0, Vec::new());
    for _ in 0..TRIES {
        let at = random.usize(1..COMMITS);
        let (answer, took) = search(|commit| if commit < at { BLOCKS } else { BLOCKS * 102 / 100 })?;
        right += usize::from(
            count(&answer, "steps") == 1 && answer["steps"][0]["revision"] == answer["revisions"][at]["revision"],
        );
        seconds.push(took);
    }
    let (longest, usual) =
        (seconds.iter().copied().fold(0.0, f64::max), ciphergauge_analysis::statistics::median(seconds));
    let measured = format!("{right} of {TRIES}; {usual:.0} s at the median, at most {longest:.0} s, builds included");
    findings.target("A 2% step is placed on its commit", measured, "≥ 18, within 60 s", right >= 18 && longest <= 60.0);

    let drifts = (0..DRIFT_TRIES).map(|_| search(|commit| BLOCKS + commit)).collect::<anyhow::Result<Vec<_>>>()?;
    let reported = drifts.iter().filter(|(answer, _)| count(answer, "steps") == 0);
    let reported = reported.filter_map(|(answer, _)| answer["trends"][0]["ratio"]["value"].as_f64());
    let reported = Vec::from_iter(reported.map(ciphergauge_results::figures::change));
    let measured = format!("{} of {DRIFT_TRIES}: {}", reported.len(), reported.join(", "));
    findings.target(
        "0.2% a commit, 5.8% in all, is a drift and no step",
        measured,
        "reported",
        reported.len() == DRIFT_TRIES,
    );

    let level = (0..TRIES).map(|_| search(|_| BLOCKS)).collect::<anyhow::Result<Vec<_>>>()?;
    let [steps, trends] = ["steps", "trends"].map(|field| level.iter().filter(|(it, _)| count(it, field) > 0).count());
    let measured = format!("{steps} of {TRIES}, and a false drift in {trends}");
    findings.target("A level history gives a false step", measured, "≤ 1", steps <= 1);
    Ok(())
}
