//! Whether the figure is the mean, for real code whose short batches show something else.

use anyhow::Context;
use ciphergauge_analysis::statistics::median;
use ciphergauge_platform::Witnesses;
use ciphergauge_results::{Estimate, Grade, Measurement};

use crate::{
    plug_in::{Planted, PlugIns, STEADY},
    support::{Findings, compare, covers, quiet_run, run},
};

const RUNS: usize = 20;
const CASE: &str = "sha256 --sizes 64";
/// Of each kind's draws, these also go through the gate.
const GATED: usize = 3;

struct Kind {
    title: &'static str,
    /// As in the C source.
    name: &'static str,
    /// The range of `EVERY`, which is drawn on a logarithmic scale.
    every: [f64; 2],
    /// What a note must say if the figure is flagged.
    cause: &'static str,
}

const KINDS: [Kind; 8] = [
    Kind { title: "One stall in 100 to 2,000 calls", name: "STALLS", every: [100.0, 2e3], cause: "stalls" },
    Kind { title: "One stall in 2,000 to 20,000 calls", name: "STALLS", every: [2e3, 2e4], cause: "stalls" },
    Kind { title: "One sleep in 100 to 20,000 calls", name: "SLEEPS", every: [100.0, 2e4], cause: "sleeps" },
    Kind { title: "Slower for half of all messages", name: "SLOW_INPUTS", every: [2.0, 2.0], cause: "repeated input" },
    Kind { title: "Remembers its last answer", name: "REMEMBERS", every: [1.0, 1.0], cause: "repeated input" },
    Kind { title: "Slower after 20,000 to 200,000 calls", name: "AGES", every: [2e4, 2e5], cause: "with age" },
    Kind { title: "Slow in 15 to 50% of processes", name: "SLOW_PROCESSES", every: [15.0, 50.0], cause: "processes" },
    Kind { title: "Works on a background thread", name: "BACKGROUND", every: [1.0, 1.0], cause: "background" },
];

fn line(plug_ins: &PlugIns, planted: Planted) -> anyhow::Result<String> {
    Ok(format!("{CASE} {} --impl sha256/new --budget 4s", plug_ins.flag("new", planted)?))
}

fn measured(plug_ins: &PlugIns, planted: Planted) -> anyhow::Result<Measurement> {
    run(&line(plug_ins, planted)?)?.measurements.pop().context("nothing was measured")
}

/// The median of `runs` quiet ones.
fn reference(plug_ins: &PlugIns, planted: Planted, runs: usize) -> anyhow::Result<Measurement> {
    let once = |_| quiet_run(&line(plug_ins, planted)?)?.measurements.pop().context("nothing was measured");
    let mut all = (0..runs).map(once).collect::<anyhow::Result<Vec<_>>>()?;
    all.sort_by(|a, b| a.cost().value.total_cmp(&b.cost().value));
    Ok(all.swap_remove(runs / 2))
}

struct Bench {
    plug_ins: PlugIns,
    steady: Measurement,
    multiplication_cycles: f64,
}

impl Bench {
    /// A plug-in that adds 20 to 400% on average.
    fn draw(&self, kind: &Kind, random: &mut fastrand::Rng) -> Planted {
        let mut between = |[low, high]: [f64; 2]| low * (high / low).powf(random.f64());
        let (every, added) = (between(kind.every).round(), between([0.2, 4.0]));
        let multiplications = added * self.steady.cost().value / self.multiplication_cycles;
        let work = match kind.name {
            "STALLS" | "SLOW_INPUTS" => multiplications * every,
            "SLEEPS" => added * self.steady.ns.value * every,
            "SLOW_PROCESSES" => multiplications * 100.0 / every,
            _ => multiplications,
        };
        Planted { kind: kind.name, every: every as u64, work: work as u64 }
    }

    /// The true mean and the figure for it. Work that every call of a process does overlaps a little with the next
    /// call, so that is timed in a steady plug-in. How long a sleep takes only a plain loop can tell.
    fn truth(&self, planted: Planted, found: &Measurement) -> anyhow::Result<(f64, Estimate)> {
        let (steady, work) = (self.steady.cost().value, planted.work as f64 * self.multiplication_cycles);
        let always =
            || anyhow::Ok(reference(&self.plug_ins, Planted { kind: "EVERY_CALL", ..planted }, 1)?.cost().value);
        let cycles = match planted.kind {
            "SLEEPS" => return Ok((self.plug_ins.plain_loop_ns(planted)?, found.ns)),
            "STALLS" => steady + work / planted.every as f64,
            "SLOW_INPUTS" => steady + work / 2.0,
            "AGES" => always()?,
            "SLOW_PROCESSES" => steady + (always()? - steady) * planted.every as f64 / 100.0,
            "BACKGROUND" => steady + work,
            _ => steady,
        };
        Ok((cycles, found.cost()))
    }

    /// Whether the gate failed it, and whether it passed under `--strict`.
    fn gate(&self, planted: Planted) -> anyhow::Result<(bool, bool)> {
        let sides = format!("{} {}", self.plug_ins.flag("old", STEADY)?, self.plug_ins.flag("new", planted)?);
        let (answer, _) =
            compare(&format!("{CASE} {sides} --impl sha256/old,sha256/new --fail-if-slower 3% --strict --budget 6s"))?;
        if answer["gate"]["outcome"] != "failed" {
            eprintln!("{planted:?}: {} for {}", answer["gate"]["outcome"], answer["comparisons"]);
        }
        Ok((answer["gate"]["outcome"] == "failed", answer["gate"]["passed"] == true))
    }
}

pub fn with_stalls(findings: &mut Findings) -> anyhow::Result<()> {
    means_of_plug_ins(findings, &KINDS[..3])
}

pub fn of_other_kinds(findings: &mut Findings) -> anyhow::Result<()> {
    means_of_plug_ins(findings, &KINDS[3..])
}

fn means_of_plug_ins(findings: &mut Findings, kinds: &[Kind]) -> anyhow::Result<()> {
    let plug_ins = PlugIns::new()?;
    let multiplication_cycles = Witnesses::calibrate().context("this needs witnesses")?.multiplication_cycles;
    let bench = Bench { steady: reference(&plug_ins, STEADY, 5)?, plug_ins, multiplication_cycles };
    let (mut gated, mut against_loop) = (Vec::new(), Vec::new());
    for (seed, kind) in (1..).zip(kinds) {
        let (mut random, mut right, mut close) = (fastrand::Rng::with_seed(seed), 0, 0);
        for draw in 0..RUNS {
            let planted = bench.draw(kind, &mut random);
            let found = measured(&bench.plug_ins, planted)?;
            let (truth, figure) = bench.truth(planted, &found)?;
            let is_flagged = found.notes.concat().contains(kind.cause);
            let is_right = covers(figure, truth) || is_flagged;
            if !is_right || (figure.value / truth - 1.0).abs() > 0.1 {
                eprintln!("{planted:?}: {figure:?} for {truth:.0}, {}, {:?}", found.grade.name(), found.notes);
            }
            right += usize::from(is_right);
            close += usize::from((figure.value / truth - 1.0).abs() <= 0.1);
            if draw < GATED && kind.name != "REMEMBERS" {
                gated.push((found.grade == Grade::Quiet, bench.gate(planted)?));
            }
            if draw < GATED && kind.name == "STALLS" {
                against_loop.push(found.ns.value / bench.plug_ins.plain_loop_ns(planted)?);
            }
        }
        findings.target(
            &format!("{}: covered, or flagged with its cause", kind.title),
            format!("{right} of {RUNS}"),
            "≥ 19",
            right >= 19,
        );
        match kind.name {
            "STALLS" | "SLEEPS" => {
                findings.target("Of those, within ±10%", format!("{close} of {RUNS}"), "≥ 16", close >= 16)
            }
            _ => findings.context("Of those, within ±10%", format!("{close} of {RUNS}")),
        }
    }
    if !against_loop.is_empty() {
        findings.context(
            "Stalling code: our time over a plain loop's, at the median",
            format!("{:.2}", median(against_loop)),
        );
    }
    let quiet = Vec::from_iter(gated.iter().filter(|(is_quiet, _)| *is_quiet));
    let (failed, passed) = (quiet.iter().filter(|(_, it)| it.0).count(), gated.iter().filter(|(_, it)| it.1).count());
    findings.target(
        "A 3% gate fails those whose cost was measured",
        format!("{failed} of {}", quiet.len()),
        "all",
        failed == quiet.len(),
    );
    findings.target(
        "Slower ones that pass with `--strict`",
        format!("{passed} of {}", gated.len()),
        "none",
        passed == 0,
    );
    Ok(())
}
