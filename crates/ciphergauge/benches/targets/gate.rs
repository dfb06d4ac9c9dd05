//! Whether the gate can be left switched on: it fails slower code, and passes unchanged code.

use std::path::Path;

use anyhow::Context;
use ciphergauge_catalog::parse_size;
use ciphergauge_results::Results;
use serde_json::Value;

use crate::{
    plug_in::{Planted, PlugIns, STEADY},
    support::{CIPHERGAUGE, Findings, compare, output_of, parsed, quiet_run},
};

const RUNS: usize = 20;
const GATE: &str = "--fail-if-slower 3% --strict";
/// With the plug-in's two sizes, 30 cases.
const STORED_CASES: &str = "sha256 sha512 aes-128-gcm chacha20-poly1305 aes-256-gcm sha384 sha1 --sizes 64,16K";

/// The plug-in of this kind that does `share` more work at one size, as measured side by side.
fn slower(plug_ins: &PlugIns, kind: &'static str, size: &str, share: f64) -> anyhow::Result<Planted> {
    let mut planted = Planted { kind, every: parse_size(size)?, work: 1 };
    // Short work overlaps with the call, so the first guess is corrected by what it was seen to add.
    for _ in 0..3 {
        let sides = format!("{} {}", plug_ins.flag("old", STEADY)?, plug_ins.flag("new", planted)?);
        let results = quiet_run(&format!("sha256 --sizes {size} {sides} --impl sha256/old,sha256/new --budget 4s"))?;
        let cost =
            |name: &str| Some(results.measurements.iter().find(|each| each.case.implementation == name)?.cost().value);
        let (old, new) = cost("sha256/old").zip(cost("sha256/new")).context("a plug-in was not measured")?;
        let added = if old < SHORT_CYCLES { new - old } else { MULTIPLICATION_CYCLES * planted.work as f64 };
        planted.work = (planted.work as f64 + (share * old - added) / MULTIPLICATION_CYCLES).round().max(0.0) as u64;
        if old >= SHORT_CYCLES {
            break;
        }
    }
    Ok(planted)
}

const SHORT_CYCLES: f64 = 2000.0;
/// On every x86-64 core since 2008.
const MULTIPLICATION_CYCLES: f64 = 3.0;

fn count(answers: &[(Value, f64)], outcome: &str) -> usize {
    answers.iter().filter(|(answer, _)| answer["gate"]["outcome"] == outcome).count()
}

pub fn live(findings: &mut Findings) -> anyhow::Result<()> {
    let plug_ins = PlugIns::new()?;
    for size in ["64", "16K", "1M", "10MB"] {
        for (title, planted, outcome, least) in [
            ("5% more work", slower(&plug_ins, "PER_BYTE", size, 0.05)?, "failed", 19),
            ("Unchanged code", STEADY, "passed", 18),
        ] {
            let sides = format!("{} {}", plug_ins.flag("old", STEADY)?, plug_ins.flag("new", planted)?);
            let line = format!("sha256 --sizes {size} {sides} --impl sha256/old,sha256/new {GATE} --budget 3600ms");
            let answers = (0..RUNS).map(|_| compare(&line)).collect::<anyhow::Result<Vec<_>>>()?;
            let (right, longest) =
                (count(&answers, outcome), answers.iter().map(|(_, seconds)| *seconds).fold(0.0, f64::max));
            let undecided = count(&answers, "inconclusive");
            let measured = format!("{right} of {RUNS}, {undecided} inconclusive; at most {longest:.1} s");
            let target = format!("≥ {least}, within 5 s");
            findings.target(
                &format!("{title} at {size}: `{outcome}`"),
                measured,
                &target,
                right >= least && longest <= 5.0,
            );
        }
    }
    Ok(())
}

fn store(arguments: &str, file: &Path) -> anyhow::Result<Results> {
    output_of(CIPHERGAUGE, &format!("run {arguments} -o '{}'", file.display()))?;
    parsed(&std::fs::read_to_string(file)?)
}

fn compare_files(old: &Path, new: &Path) -> anyhow::Result<(Value, f64)> {
    compare(&format!("'{}' '{}' {GATE}", old.display(), new.display()))
}

pub fn stored(findings: &mut Findings) -> anyhow::Result<()> {
    let (plug_ins, folder) = (PlugIns::new()?, tempfile::tempdir()?);
    let [old, new, slow] = ["old", "new", "slow"].map(|name| folder.path().join(format!("{name}.json")));
    // It is next to nothing at 16 KiB.
    let planted = slower(&plug_ins, "EVERY_CALL", "64", 0.1)?;
    let line = |planted| {
        anyhow::Ok(format!("{STORED_CASES} {} --impl openssl,ring,sha256/mine", plug_ins.flag("mine", planted)?))
    };
    let cases = store(&line(STEADY)?, &new)?.measurements.len();
    let (mut unchanged, mut changed) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        std::fs::rename(&new, &old)?;
        store(&line(planted)?, &slow)?;
        store(&line(STEADY)?, &new)?;
        unchanged.push(compare_files(&old, &new)?);
        changed.push(compare_files(&old, &slow)?);
    }
    for (title, answers, outcome) in
        [("Unchanged code", unchanged, "passed"), ("10% more work in one", changed, "failed")]
    {
        let right = count(&answers, outcome);
        findings.target(
            &format!("{title}, stored runs of {cases} cases: `{outcome}`"),
            format!("{right} of {RUNS}, {} inconclusive", count(&answers, "inconclusive")),
            "≥ 18",
            right >= 18,
        );
    }
    Ok(())
}

pub fn false_verdicts(findings: &mut Findings) -> anyhow::Result<()> {
    /// Every two of them make a pair.
    const DEFAULT_RUNS: usize = 7;
    let folder = tempfile::tempdir()?;
    let files = Vec::from_iter((0..DEFAULT_RUNS).map(|index| folder.path().join(format!("{index}.json"))));
    files.iter().try_for_each(|file| store("", file).map(drop))?;
    let (mut pairs, mut false_ones) = (0, 0);
    for (old, new) in files.iter().enumerate().flat_map(|(at, old)| files[at + 1..].iter().map(move |new| (old, new))) {
        let (answer, _) = compare_files(old, new)?;
        let mut all = answer["comparisons"].as_array().into_iter().flatten();
        pairs += 1;
        false_ones += usize::from(all.any(|each| each["verdict"] == "slower" || each["verdict"] == "faster"));
    }
    let measured = format!("{false_ones} of {pairs}");
    findings.target(
        "Pairs of default runs with a false `slower` or `faster`",
        measured,
        "≤ 1 in 20",
        20 * false_ones <= pairs,
    );
    Ok(())
}
