//! Figures that hold only a median, as those stored without `errors` do, are held against medians.

use std::{borrow::Cow, collections::HashSet};

use ciphergauge_results::{Case, Cost, Grade, Measurement, Results, wording::list};

use crate::distinct;

fn is_median(measurement: &Measurement) -> bool {
    measurement.errors.is_none() && measurement.grade != Grade::Imported && measurement.quartiles_ns.is_none()
}

/// `results` with a median for each case of which `other` has only that, and a warning if there is such a case.
pub(crate) fn like<'a>(results: &'a Results, other: &Results, other_side: &str) -> (Cow<'a, Results>, Option<String>) {
    let site = |case: &Case| (case.algorithm.clone(), case.bytes, case.threads);
    let medians =
        HashSet::<_>::from_iter(other.measurements.iter().filter(|it| is_median(it)).map(|it| site(&it.case)));
    let is_affected = |each: &Measurement| each.errors.is_some() && medians.contains(&site(&each.case));
    if !results.measurements.iter().any(is_affected) {
        return (Cow::Borrowed(results), None);
    }
    let (mut results, mut differing) = (results.clone(), Vec::new());
    for measurement in results.measurements.iter_mut().filter(|each| is_affected(each)) {
        let behaviour = std::mem::take(&mut measurement.behaviour);
        if let Some(Cost { ns, cycles }) = behaviour.repeated_input.or(behaviour.median) {
            (measurement.ns, measurement.cycles, measurement.errors) = (ns, cycles, None);
            measurement.processes.clear();
            // It was the mean that was in doubt.
            measurement.grade = if behaviour.is_erratic { Grade::Unwitnessed } else { measurement.grade };
        }
        let Case { algorithm, implementation, .. } = &measurement.case;
        differing.extend(behaviour.median.map(|_| format!("{algorithm} in {implementation}")));
    }
    let hidden = match distinct(differing.into_iter()) {
        cases if cases.is_empty() => String::new(),
        cases => {
            format!(" That leaves out the stalls or other costs that were found in {}.", list(&cases, cases.len()))
        }
    };
    let warning = format!(
        "The {other_side} side holds only medians on one input, as an earlier version stored them, so median is held \
         against median.{hidden} Measure it again to compare means."
    );
    (Cow::Owned(results), Some(warning))
}
