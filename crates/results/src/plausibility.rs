//! Figures that no measurement gives. Refusing them on reading keeps every later product and quotient finite.

use std::ops::Range;

use crate::{Arrivals, Estimate, LeakTest, LeakVerdict, Level, Measurement, Percentile, Results};

/// No call is quicker than a femtosecond or slower than thirty years.
pub const POSSIBLE_NS: Range<f64> = 1e-6..1e18;
/// For every other figure that is not zero, with room for the widest interval.
const POSSIBLE_FIGURES: Range<f64> = 1e-40..1e40;

/// The first impossible thing, with its place.
pub(crate) fn impossibility(results: &Results) -> Option<String> {
    let among = |measurements: &[Measurement]| {
        measurements.iter().zip(1..).find_map(|(each, number)| Some(format!("{number} has {}", in_measurement(each)?)))
    };
    let in_runs = || {
        results.runs.iter().zip(1..).find_map(|(run, number)| match among(&run.baselines) {
            Some(what) => Some(format!("in run {number}, baseline {what}")),
            None => (!run.seconds.into_iter().chain(run.mhz).all(is_possible))
                .then(|| format!("run {number} has an impossible duration or frequency")),
        })
    };
    let in_levels = || {
        results
            .levels
            .iter()
            .zip(1..)
            .find_map(|(level, number)| Some(format!("level {number} has {}", in_level(level)?)))
    };
    let in_leaks = || {
        let mut tests = results.leaks.iter().zip(1..);
        tests.find_map(|(test, number)| Some(format!("leak test {number} has {}", in_leak_test(test)?)))
    };
    among(&results.measurements)
        .map(|what| format!("measurement {what}"))
        .or_else(in_runs)
        .or_else(in_levels)
        .or_else(in_leaks)
}

fn is_possible(figure: f64) -> bool {
    figure == 0.0 || POSSIBLE_FIGURES.contains(&figure)
}

fn in_measurement(measurement: &Measurement) -> Option<&'static str> {
    let Measurement { ns, cycles, as_run_ns, scaling, trace, behaviour, errors, .. } = measurement;
    let processes = [&measurement.processes[..], &measurement.as_run_processes].concat();
    let medians = [behaviour.median, behaviour.repeated_input, measurement.connection.and_then(|it| it.crypto)]
        .into_iter()
        .flatten();
    let medians = medians.flat_map(|cost| [Some(cost.ns), cost.cycles]);
    let costs = || [Some(*ns), *cycles, *as_run_ns].into_iter().chain(medians.clone()).flatten();
    let coefficient = (measurement.coefficient).map(|value| Estimate {
        value,
        low: measurement.coefficient_low,
        high: measurement.coefficient_high,
    });
    let estimates = || costs().chain(coefficient).chain(scaling.map(|scaling| scaling.speed_up));
    let mut figures = (estimates().flat_map(|each| [Some(each.value), each.low.map(f64::abs), each.high]).flatten())
        .chain(measurement.bytes_per_second)
        .chain(behaviour.figures())
        .chain(errors.iter().flat_map(|each| [each.within_run, each.between_runs, each.method, each.clock_drift]))
        .chain(measurement.quartiles_ns.iter().flat_map(|each| [each.first, each.median, each.third]))
        .chain(scaling.iter().flat_map(|scaling| [scaling.efficiency, scaling.time_saved_percent.abs()]))
        .chain(processes.iter().flat_map(|process| process.cycles.into_iter().chain([process.ns])))
        .chain(trace.iter().flat_map(|trace| trace.ns.iter().chain(&trace.cycles).copied()));
    let ragged = trace.as_ref().is_some_and(|trace| {
        let lengths = [trace.process.len(), trace.at_us.len(), trace.quiet.len()];
        lengths != [trace.ns.len(); 3] || ![0, trace.ns.len()].contains(&trace.cycles.len())
    });
    if estimates().any(|each| each.value <= 0.0) || processes.iter().any(|it| it.ns <= 0.0 || it.cycles == Some(0.0)) {
        Some("a time that is not positive")
    } else if !costs().map(|cost| cost.value).chain(measurement.repeats_ns.clone()).all(|ns| POSSIBLE_NS.contains(&ns))
        || !figures.all(is_possible)
    {
        Some("an impossible figure")
    } else if estimates().any(|e| e.low.is_some_and(|low| low > e.value) || e.high.is_some_and(|high| high < e.value)) {
        Some("a value outside its own interval")
    } else if measurement.case.threads == 0 {
        Some("no threads")
    } else {
        ragged.then_some("sample columns of different lengths")
    }
}

fn in_leak_test(test: &LeakTest) -> Option<&'static str> {
    let of_controls = test.controls.iter().flat_map(|controls| [controls.like_cycles, controls.found_cycles]);
    let differences = of_controls
        .chain(test.difference_cycles)
        .chain(test.one_process_cycles)
        .flat_map(|each| [Some(each.value), each.low, each.high]);
    let sizes = test.percentile_cycles.iter().flatten().flatten().copied().chain(test.bound_cycles);
    let sizes = sizes.chain(test.controls.map(|controls| controls.planted_cycles));
    if !differences.flatten().map(f64::abs).chain(sizes).all(is_possible) {
        Some("an impossible figure")
    } else if test.verdict != LeakVerdict::Inconclusive && test.difference_cycles.and(test.bound_cycles).is_none() {
        Some("a verdict without its figures")
    } else {
        let is_ragged = |percentiles: &Vec<f64>| percentiles.len() != 99 || !percentiles.is_sorted();
        test.percentile_cycles.iter().flatten().any(is_ragged).then_some("percentiles that are missing or out of order")
    }
}

fn in_level(level: &Level) -> Option<&'static str> {
    let positive = || {
        [level.requests_per_second, level.capacity_per_second.unwrap_or(1.0), level.mean_ns, level.p50_ns]
            .into_iter()
            .chain(level.rate)
    };
    let estimates = Percentile::ALL.map(|each| level.percentile_ns(each)).into_iter();
    let ends =
        estimates.chain([level.throughput(), level.mean_latency()]).flat_map(|each| [each.low, each.high]).flatten();
    let others = [level.seconds, level.max_ns, level.utilisation, level.lost_share, level.overhead_ns];
    if level.users == 0 || level.cores == 0 {
        Some("no users or no cores")
    } else if positive().any(|figure| figure <= 0.0) {
        Some("a time or a rate that is not positive")
    } else if !positive().chain(ends).chain(others).map(f64::abs).all(is_possible) {
        Some("an impossible figure")
    } else if level.rate.is_none() != (level.arrivals == Arrivals::Closed) {
        Some("a rate that does not suit its arrivals")
    } else {
        (![level.p50_ns, level.p99_ns, level.p999_ns, level.max_ns].is_sorted()).then_some("percentiles out of order")
    }
}
