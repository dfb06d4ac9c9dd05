//! Why cases have no figure, in as few lines as will say it.

use std::collections::BTreeSet;

use ciphergauge_catalog::{
    format_size,
    setting::{BUDGET, DETAILS},
};
use ciphergauge_results::{Results, Run, Unmeasured};

use crate::{
    distinct,
    figures::{count, counted},
    grouped,
    lists::in_words,
};

/// One line for each reason, with the implementations and algorithms that it holds for.
pub fn by_reason<'a>(entries: impl Iterator<Item = &'a Unmeasured>) -> Vec<String> {
    let of_each = grouped(entries, |entry| (&entry.case.implementation, &entry.reason)).into_iter().map(
        |((name, reason), entries)| {
            (name.as_str(), (reason, BTreeSet::from_iter(entries.iter().map(|entry| entry.case.algorithm.as_str()))))
        },
    );
    let alike = grouped(of_each, |(_, shared)| shared.clone()).into_iter();
    alike
        .map(|((reason, algorithms), names)| {
            reason_line(&Vec::from_iter(names.into_iter().map(|(name, _)| name)).join(", "), &algorithms, reason)
        })
        .collect()
}

/// Says so if the results hold less than was planned.
pub fn partial(results: &Results) -> Option<String> {
    // The cases of a load have levels, and no measurements to count.
    let measured = results.levels.is_empty().then_some(results.measurements.len());
    partial_runs(&results.runs, &results.skipped, measured)
}

/// As [`partial`], for some runs of a file and what they skipped. `measured` counts their cases that have a figure.
pub fn partial_runs<'a>(
    runs: impl IntoIterator<Item = &'a Run>,
    skipped: impl IntoIterator<Item = &'a Unmeasured>,
    measured: Option<usize>,
) -> Option<String> {
    let unreached = Vec::from_iter(skipped.into_iter().filter(|each| each.was_not_reached()));
    let cause = match unreached.first() {
        _ if runs.into_iter().any(|run| run.interrupted) => "was interrupted".into(),
        Some(each) if each.reason.starts_with(Unmeasured::EXHAUSTED) => "ran out of processes, files or memory".into(),
        Some(_) => format!("ran out of its {BUDGET}"),
        None => return None,
    };
    let left = unreached.len() as u64;
    Some(match measured {
        Some(measured) if left > 0 => ended_before(
            &format!("the run {cause}"),
            &format!("{} of {}", count(left), counted(left + measured as u64, "case")),
        ),
        _ => format!("Partial: the run {cause}; this is what it had measured."),
    })
}

/// `unreached` counts the cases that either side's run did not get to.
pub(crate) fn partial_comparison(unreached: usize) -> Option<String> {
    (unreached > 0).then(|| ended_before("a run ended", &counted(unreached as u64, "case")))
}

fn ended_before(ending: &str, cases: &str) -> String {
    format!("Partial: {ending} before {cases}. All that follows is of the others only.")
}

/// As [`by_reason`], but where an implementation has other figures for the algorithm, the very case is named.
pub(crate) fn skipped_by_reason(results: &Results) -> Vec<String> {
    named_by_reason(results.skipped.iter(), &measured(results))
}

/// The same, but many implementations that have no figure at all for an algorithm share one line.
pub(crate) fn skipped_in_short(results: &Results) -> Vec<String> {
    const MOST_SPELT_OUT: usize = 2;
    let measured = measured(results);
    let algorithms = BTreeSet::from_iter(measured.iter().map(|(algorithm, _)| *algorithm));
    let is_wholly_absent = |each: &&Unmeasured| {
        let has_no_figure = !measured.contains(&(&each.case.algorithm, &each.case.implementation));
        has_no_figure && algorithms.contains(&each.case.algorithm) && !each.was_not_reached()
    };
    let (absent, others): (Vec<_>, Vec<_>) = results.skipped.iter().partition(is_wholly_absent);
    let mut lines = by_reason(absent.iter().copied());
    if lines.len() > MOST_SPELT_OUT {
        let names = in_words(distinct(absent.iter().map(|each| &each.case.implementation)));
        lines = vec![format!("{names} are missing or lack something that was asked for; {DETAILS} gives each reason.")];
    }
    [named_by_reason(others.into_iter(), &measured), lines].concat()
}

/// Each algorithm with each implementation that has a figure for it.
fn measured(results: &Results) -> BTreeSet<(&String, &String)> {
    results.measurements.iter().map(|each| (&each.case.algorithm, &each.case.implementation)).collect()
}

fn named_by_reason<'a>(
    entries: impl Iterator<Item = &'a Unmeasured>,
    measured: &BTreeSet<(&String, &String)>,
) -> Vec<String> {
    let named = |entry: &Unmeasured| {
        let (case, mut entry) = (&entry.case, entry.clone());
        if measured.contains(&(&case.algorithm, &case.implementation)) {
            let size = case.bytes.map(|bytes| format!(" at {}", format_size(bytes))).unwrap_or_default();
            let threads = if case.threads > 1 { format!(" on {} threads", case.threads) } else { String::new() };
            entry.case.algorithm = format!("{} {}{size}{threads}", case.algorithm, case.operation);
        }
        entry
    };
    by_reason(entries.map(named).collect::<Vec<_>>().iter())
}

/// A reason that holds for some algorithms of one implementation.
pub fn reason_line(implementation: &str, algorithms: &BTreeSet<&str>, reason: &str) -> String {
    const MOST_NAMED: usize = 6;
    let named = algorithms.iter().copied().take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    match algorithms.len().saturating_sub(MOST_NAMED) {
        0 => format!("{implementation} ({named}): {reason}"),
        more => format!("{implementation} ({named} and {more} more): {reason}"),
    }
}
