//! Why cases have no figure, in as few lines as will say it.

use std::collections::BTreeSet;

use ciphergauge_catalog::{format_size, setting::BUDGET};
use ciphergauge_results::{Results, Unmeasured};

use crate::{
    figures::{count, counted},
    grouped,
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

/// For results that hold only part of what was planned.
pub(crate) fn unfinished(results: &Results) -> Option<String> {
    let unreached = results.skipped.iter().filter(|each| each.was_not_reached()).count() as u64;
    let cause = match results.runs.iter().any(|run| run.interrupted) {
        true => "was interrupted".into(),
        false => format!("ran out of its {BUDGET}"),
    };
    (unreached > 0).then(|| {
        let planned = counted(unreached + results.measurements.len() as u64, "case");
        format!(
            "Partial: the run {cause} before {} of {planned}. All that follows is of the others only.",
            count(unreached)
        )
    })
}

/// As [`by_reason`], but where an implementation has other figures for the algorithm, the very case is named.
pub(crate) fn skipped_by_reason(results: &Results) -> Vec<String> {
    let measured: BTreeSet<_> =
        results.measurements.iter().map(|each| (&each.case.algorithm, &each.case.implementation)).collect();
    let named = |entry: &Unmeasured| {
        let (case, mut entry) = (&entry.case, entry.clone());
        if measured.contains(&(&case.algorithm, &case.implementation)) {
            let size = case.bytes.map(|bytes| format!(" at {}", format_size(bytes))).unwrap_or_default();
            let threads = if case.threads > 1 { format!(" on {} threads", case.threads) } else { String::new() };
            entry.case.algorithm = format!("{} {}{size}{threads}", case.algorithm, case.operation);
        }
        entry
    };
    by_reason(results.skipped.iter().map(named).collect::<Vec<_>>().iter())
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
