//! `leak` beside dudect-bencher and tacet, in turn, on the same compiled functions and the same classes of input.

use std::time::Instant;

use ciphergauge_analysis::statistics::median;
use ciphergauge_results::{
    LeakTest,
    LeakVerdict::{self, Inconclusive, Leaks},
};

use crate::{
    leak_rivals::{DUDECT_T, Rivals},
    support::Findings,
};

const SECONDS: f64 = 10.0;

/// Each run's verdict and seconds, and our own runs' tests.
#[derive(Default)]
struct Runs {
    verdicts: Vec<(LeakVerdict, f64)>,
    tests: Vec<LeakTest>,
}

impl Runs {
    fn add(&mut self, run: impl FnOnce() -> anyhow::Result<LeakVerdict>) -> anyhow::Result<()> {
        let began = Instant::now();
        self.verdicts.push((run()?, began.elapsed().as_secs_f64()));
        Ok(())
    }

    fn add_ours(&mut self, rivals: &Rivals, symbol: &str, seconds: Option<f64>) -> anyhow::Result<()> {
        let (began, test) = (Instant::now(), rivals.ours(symbol, seconds)?);
        self.verdicts.push((test.verdict, began.elapsed().as_secs_f64()));
        self.tests.push(test);
        Ok(())
    }

    fn seconds(&self) -> impl Iterator<Item = f64> {
        self.verdicts.iter().map(|(_, seconds)| *seconds)
    }

    fn count(&self, verdict: LeakVerdict) -> usize {
        self.verdicts.iter().filter(|(each, _)| *each == verdict).count()
    }

    fn describe(&self) -> String {
        let (found, unsure, runs) = (self.count(Leaks), self.count(Inconclusive), self.verdicts.len());
        let (usual, longest) = (median(self.seconds()), self.seconds().fold(0.0, f64::max));
        format!("{found} of {runs}, {unsure} inconclusive; {usual:.2} s, at most {longest:.2} s")
    }

    fn show_widest_bound(&self, findings: &mut Findings) {
        let widest = self.tests.iter().filter_map(|test| test.bound_cycles).reduce(f64::max).unwrap_or(f64::INFINITY);
        findings.target("Our widest bound", format!("{widest:.3} cycles"), "≤ 2", widest <= 2.0);
    }
}

/// Gives our runs, and prints the peers'. With no `budget`, dudect-bencher gets as long as we took just before.
fn race(
    rivals: &Rivals,
    findings: &mut Findings,
    symbol: &str,
    runs: usize,
    budget: Option<f64>,
) -> anyhow::Result<Runs> {
    let [mut ours, mut dudect, mut tacet, mut research] = <[Runs; 4]>::default();
    for _ in 0..runs {
        ours.add_ours(rivals, symbol, budget)?;
        dudect.add(|| rivals.dudect_bencher(symbol, budget.or(ours.seconds().last()).unwrap_or(SECONDS)))?;
        tacet.add(|| rivals.tacet("tacet", symbol, budget.unwrap_or(SECONDS)))?;
        research.add(|| rivals.tacet("tacet-research", symbol, budget.unwrap_or(SECONDS)))?;
    }
    for (name, runs) in [("dudect-bencher", dudect), ("tacet at 0.4 ns", tacet), ("tacet for research", research)] {
        findings.context(&format!("{symbol}: called a leak by {name}"), runs.describe());
    }
    Ok(ours)
}

fn show_found(findings: &mut Findings, symbol: &str, ours: &Runs) {
    let in_time = ours.verdicts.iter().filter(|(verdict, seconds)| *verdict == Leaks && *seconds <= SECONDS).count();
    findings.target(&format!("{symbol}: called a leak by us"), ours.describe(), "≥ 19, within 10 s", in_time >= 19);
}

pub fn that_are_known(findings: &mut Findings) -> anyhow::Result<()> {
    let rivals = Rivals::build()?;
    for symbol in ["early_exit", "key_bit", "square_and_multiply", "libc_memcmp"] {
        let ours = race(&rivals, findings, symbol, 20, Some(SECONDS))?;
        show_found(findings, symbol, &ours);
        let cycles = median(ours.tests.iter().filter_map(|test| Some(test.difference_cycles?.value)));
        let ticks = median(rivals.plainly(symbol, 3)?.into_iter().map(|(ticks, _)| ticks));
        let sizes = format!("{cycles:+.2} cycles; {ticks:+.2} ticks");
        findings.context(&format!("{symbol}: its size by us, and by the plain harness"), sizes);
    }
    Ok(())
}

pub fn of_aes_by_tables(findings: &mut Findings) -> anyhow::Result<()> {
    let (rivals, symbol) = (Rivals::build()?, "mbedtls_tables");
    let ours = race(&rivals, findings, symbol, 20, Some(3.0))?;
    show_found(findings, symbol, &ours);
    let plain = rivals.plainly(symbol, 40)?;
    let shown = plain.iter().filter(|(_, t)| t.abs() > DUDECT_T).count();
    let ticks = || plain.iter().map(|(ticks, _)| *ticks);
    let range = format!("{:+.2} to {:+.2} ticks", ticks().fold(f64::MAX, f64::min), ticks().fold(f64::MIN, f64::max));
    findings.context("Processes in which the plain harness sees it", format!("{shown} of {}; {range}", plain.len()));
    Ok(())
}

/// The target is for 100 runs, of which each of the two functions has half.
pub fn in_sound_code(findings: &mut Findings, symbol: &str) -> anyhow::Result<()> {
    let ours = race(&Rivals::build()?, findings, symbol, 50, None)?;
    let is_met = ours.count(Leaks) == 0 && ours.count(Inconclusive) <= 5;
    findings.target(&format!("{symbol}: called a leak by us"), ours.describe(), "0, and ≤ 5 inconclusive", is_met);
    ours.show_widest_bound(findings);
    let differences = ours.tests.iter().filter_map(|test| test.difference_cycles);
    let covering = differences.filter(|it| it.low <= Some(0.0) && it.high >= Some(0.0)).count();
    findings.context("Intervals that cover zero", format!("{covering} of {}", ours.tests.len()));
    let controls = ours.tests.iter().filter_map(|test| test.controls);
    let found = median(controls.map(|it| it.found_cycles.value / it.planted_cycles));
    findings.context("The planted delay as found, over its true size", format!("{found:.2}"));
    Ok(())
}

/// A long run would also accuse sound code of any bias in the harness that is too small for a short one to see.
pub fn with_a_long_budget(findings: &mut Findings) -> anyhow::Result<()> {
    let (rivals, mut ours) = (Rivals::build()?, Runs::default());
    for symbol in ["openssl_aes", "sound_comparison"].repeat(2) {
        ours.add_ours(&rivals, symbol, Some(SECONDS))?;
    }
    findings.target("Sound code called a leak in 10 s", ours.describe(), "0", ours.count(Leaks) == 0);
    ours.show_widest_bound(findings);
    Ok(())
}
