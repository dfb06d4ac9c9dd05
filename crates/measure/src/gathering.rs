//! Joins a later stage's results to the earlier ones, as one run.

use std::collections::HashSet;

use ciphergauge_results::{Case, Measurement, Results};

use crate::engine::MOST_TRACED;

/// Each of the two holds one run.
pub(crate) fn add(results: &mut Results, mut later: Results) {
    let (run, later_run) = (&mut results.runs[0], later.runs.remove(0));
    let began_us = (run.seconds.unwrap_or(0.0) * 1e6) as u64;
    run.seconds = Some(run.seconds.unwrap_or(0.0) + later_run.seconds.unwrap_or(0.0));
    run.interrupted |= later_run.interrupted;
    for warning in later_run.warnings {
        if !run.warnings.contains(&warning) {
            run.warnings.push(warning);
        }
    }
    let traced = results.measurements.iter().filter_map(|each| each.trace.as_ref()).map(|trace| trace.ns.len());
    let has_room = traced.sum::<usize>() < MOST_TRACED;
    for (all, new) in [(&mut results.measurements, later.measurements), (&mut run.baselines, later_run.baselines)] {
        for mut measurement in new {
            measurement.run = Some(run.id.clone());
            measurement.trace = measurement.trace.filter(|_| has_room);
            measurement.trace.iter_mut().flat_map(|trace| &mut trace.at_us).for_each(|at_us| *at_us += began_us);
            keep_the_surer(all, measurement);
        }
    }
    results.failures.extend(later.failures);

    // One wrong answer takes away all of an implementation's figures for that algorithm.
    let owner = |case: &Case| (case.implementation.clone(), case.algorithm.clone());
    let failed: HashSet<_> = results.failures.iter().map(|failure| owner(&failure.case)).collect();
    results.measurements.retain(|each| !failed.contains(&owner(&each.case)));
    // Nobody asked for the sizes that a later stage did not reach, and it may have reached those that an earlier one missed.
    let measured: HashSet<&Case> = results.measurements.iter().map(|each| &each.case).collect();
    results.skipped.retain(|each| !measured.contains(&each.case));
    results.measurements.sort_by_key(|each| each.case.bytes);
}

fn keep_the_surer(all: &mut Vec<Measurement>, new: Measurement) {
    let width = |each: &Measurement| each.cost().relative_width().unwrap_or(f64::INFINITY);
    match all.iter_mut().find(|known| known.case.bytes == new.case.bytes && known.case == new.case) {
        Some(known) if width(&new) < width(known) => *known = new,
        Some(_) => {}
        None => all.push(new),
    }
}
