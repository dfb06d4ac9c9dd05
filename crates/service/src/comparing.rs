//! Holds one side against another: two stored results, or two implementations of one run.

use std::collections::BTreeSet;

use ciphergauge_analysis::{
    comparison::{Findings, Gate, Rivals, Ruling, compare},
    relations::IMPOSSIBLE_SPEED,
};
use ciphergauge_measure::{Plan, Selection, reason_lines};
use ciphergauge_report::{ComparisonView, Document, comparison_document};
use ciphergauge_results::{Case, Results, Unmeasured};
use serde::Serialize;

use crate::error::RequestError;

/// Where no message is longer than this, a long one is timed too, to tell the fixed cost from the cost per byte.
const SHORT_BYTES: u64 = 256;
const YARDSTICK_BYTES: u64 = 16 << 10;

pub enum Sides {
    Stored {
        old: Side,
        new: Side,
        /// The old side's implementation and the new side's; by default, those of the same name.
        matched: Option<[String; 2]>,
    },
    /// The plan names the old implementation and the new.
    Live(Plan),
}

pub struct Side {
    pub title: String,
    pub results: Results,
}

#[derive(Serialize)]
pub struct Compared {
    #[serde(flatten)]
    pub findings: Findings,
    pub gate: Option<Ruling>,
    #[serde(skip)]
    titles: [String; 2],
}

pub(crate) fn old_and_new(plan: &Plan) -> Result<[&String; 2], RequestError> {
    match plan.implementations() {
        names if names.iter().any(|name| name.trim().eq_ignore_ascii_case("all")) => {
            Err(RequestError::NotTwoImplementations)
        }
        [old, new] if old.trim().eq_ignore_ascii_case(new.trim()) => {
            Err(RequestError::SameImplementationTwice(old.clone()))
        }
        [old, new] => Ok([old, new]),
        _ => Err(RequestError::NotTwoImplementations),
    }
}

/// Gives the size that it added, if any.
pub(crate) fn add_yardstick(plan: &mut Plan) -> Option<u64> {
    let is_short = |each: &Selection| each.sizes.iter().max().is_some_and(|longest| *longest <= SHORT_BYTES);
    let yardstick = plan.selections.iter().all(is_short).then_some(YARDSTICK_BYTES);
    plan.selections.iter_mut().for_each(|selection| selection.sizes.extend(yardstick));
    yardstick
}

/// An algorithm that the user defines may ignore the size, and nobody asked for the one that was added.
pub(crate) fn excuse_yardstick(results: &mut Results, yardstick: Option<u64>) {
    let is_excused = |each: &mut Unmeasured| {
        yardstick.is_some() && each.case.bytes == yardstick && each.reason.starts_with(IMPOSSIBLE_SPEED)
    };
    results.skipped.extend(results.failures.extract_if(.., is_excused));
}

impl Compared {
    pub(crate) fn of_files(
        Side { title: old_title, results: old }: Side,
        Side { title: new_title, results: new }: Side,
        matched: Option<[String; 2]>,
        gate: Option<Gate>,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Self, RequestError> {
        let rivals = match matched {
            Some([old_name, new_name]) => Rivals::named(&old, &old_name, &new, &new_name),
            None => Rivals::found(&old, &new),
        };
        let mut findings = compare(&old, &new, &rivals, None);
        findings.inherit_warnings(&old, &new);
        findings.warnings.iter().for_each(|warning| warn(warning));
        if findings.comparisons.is_empty() && findings.failures.is_empty() {
            let error =
                if rivals.is_empty() { RequestError::NoImplementationInCommon } else { RequestError::NoCaseInCommon };
            return Err(error(format!("old has{}\nnew has{}", contents(&old), contents(&new))));
        }
        Ok(Self::judged(findings, gate, [old_title, new_title]))
    }

    /// A run that is not whole, through a failure or an interruption, may well have nothing to compare.
    pub(crate) fn of_run(
        results: &Results,
        is_whole: bool,
        [old, new]: [&String; 2],
        yardstick: Option<u64>,
        gate: Option<Gate>,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Self, RequestError> {
        let mut findings = compare(results, results, &Rivals::named(results, old, results, new), yardstick);
        findings.warnings.iter().for_each(|warning| warn(warning));
        findings.warnings.extend(results.warnings().into_iter().map(String::from));
        let (old, new) = (old.clone(), new.clone());
        if findings.comparisons.is_empty() && is_whole {
            return Err(RequestError::NothingOfferedByBoth { old, new, reasons: reason_lines(&findings.skipped) });
        }
        Ok(Self::judged(findings, gate, [old, new]))
    }

    fn judged(mut findings: Findings, gate: Option<Gate>, titles: [String; 2]) -> Self {
        Self { gate: gate.map(|gate| gate.rule(&mut findings)), findings, titles }
    }

    pub(crate) fn document(&self, view: ComparisonView) -> Document {
        comparison_document(&self.findings, self.titles.each_ref().map(String::as_str), self.gate, view)
    }
}

/// A line for each thing in which two cases must agree.
fn contents(results: &Results) -> String {
    const MOST_NAMED: usize = 12;
    let line = |what: &str, field: fn(&Case) -> Option<String>| {
        let mut seen = BTreeSet::new();
        let values = results.measurements.iter().filter_map(|each| field(&each.case));
        let named: Vec<String> = values.filter(|value| seen.insert(value.clone())).take(MOST_NAMED + 1).collect();
        let more = if named.len() > MOST_NAMED { " and more" } else { "" };
        format!("\n  {what}: {}{more}", named[..named.len().min(MOST_NAMED)].join(", "))
    };
    if results.measurements.is_empty() {
        return " no measurements".into();
    }
    [
        line("machines", |case| Some(case.machine.clone())),
        line("implementations", |case| Some(case.implementation.clone())),
        line("algorithms", |case| Some(case.algorithm.clone())),
        line("operations", |case| Some(case.operation.clone())),
        line("bytes", |case| Some(case.bytes?.to_string())),
        line("threads", |case| Some(case.threads.to_string())),
    ]
    .concat()
}
