//! Summarises samples that each time one call whose cost is random. `docs/method.md` gives the reasons.
//!
//! The figure is a mean. Nothing may favour short calls, so a sample is chosen by its brackets alone: a long call is
//! likelier to be preempted, and dropping those would lower the mean.

use ciphergauge_catalog::setting::{BUDGET, RUNS};
use ciphergauge_results::{Case, Errors, Estimate, Grade, Measurement, ProcessSummary, Quartiles};

use super::{
    BUSY_SLOWDOWN, CLOCK_ERROR, Conditions, DOUBTFUL, INTERRUPT_ERROR, LEAST_PROCESSES, Sample, WITNESSED_NS, notes,
    rounded, trace, widened,
};
use crate::statistics::{mean, quantile, sorted, standard_deviation, student_t};

/// Fewer draws from so skewed a distribution say little of its spread.
const ENOUGH_CALLS: usize = 30;
/// The deviation, as a share of the mean, that is assumed until then. Rejection sampling gives up to 1; RSA's two primes
/// and ML-DSA's rounds both give about this.
const USUAL_VARIATION: f64 = 0.75;
/// Brackets say nothing about the inside of a call this long, so none is dropped for them.
const BEYOND_BRACKETS_NS: f64 = 20e6;
/// The share of all the time that may go to other work.
const MOST_LOST_TIME: f64 = 0.02;

/// `samples` is not empty.
pub fn summarise(case: Case, samples: &[Sample], conditions: &Conditions) -> Measurement {
    let mean_of = |samples: &[Sample], of: fn(&Sample) -> f64| mean(&Vec::from_iter(samples.iter().map(of))).value;
    let quiet: Vec<Sample> = samples.iter().filter(|each| each.has_quiet_brackets(conditions.level)).cloned().collect();
    let as_run_ns = mean_of(samples, |sample| sample.ns);
    let (is_beyond_brackets, has_enough_quiet) = (as_run_ns > BEYOND_BRACKETS_NS, quiet.len() >= ENOUGH_CALLS);
    let used = if has_enough_quiet && !is_beyond_brackets { &quiet } else { samples };
    let processes: Vec<&[Sample]> = used.chunk_by(|a, b| a.process == b.process).collect();

    let wall_ns = mean_of(used, |sample| sample.ns);
    let was_crowded = mean_of(used, Sample::running_ns) < wall_ns * (1.0 - MOST_LOST_TIME);
    let call_ns: fn(&Sample) -> f64 = if was_crowded { Sample::running_ns } else { |sample| sample.ns };
    let times = sorted(used.iter().map(call_ns));
    let was_busy = if is_beyond_brackets { 2 * quiet.len() < samples.len() } else { !has_enough_quiet };
    let (grade, note) = match () {
        () if was_crowded => (Grade::Noisy, Some(notes::CROWDED)),
        () if used.len() < ENOUGH_CALLS / 3 || (samples.len() < ENOUGH_CALLS && !is_beyond_brackets) => (
            Grade::Noisy,
            Some(&*format!("There were too few calls to be sure of their mean. Allow more with {BUDGET} or {RUNS}.")),
        ),
        () if was_busy => (Grade::Noisy, Some(&*notes::seldom_quiet())),
        () if wall_ns > WITNESSED_NS || used[0].brackets.is_none() || processes.len() < LEAST_PROCESSES => {
            (Grade::Unwitnessed, Some("The witnesses cannot vouch for all of these calls."))
        }
        () => (Grade::Quiet, None),
    };
    let between_processes = mean(&Vec::from_iter(processes.iter().map(|process| mean_of(process, call_ns))));
    let between_processes = between_processes.half_width().filter(|_| !is_beyond_brackets).unwrap_or(0.0);
    let value = mean(&times).value;
    let errors = Errors {
        within_run: sampling_error(&times).max(between_processes / value),
        between_runs: if grade == Grade::Quiet { 0.0 } else { DOUBTFUL },
        // A mean keeps the interrupts.
        method: CLOCK_ERROR + INTERRUPT_ERROR,
        clock_drift: conditions.clock_drift,
    };
    let estimate = Estimate::with_relative_width(value, Some(errors.without_drift()));
    let estimate = Estimate {
        low: estimate.low.map(|low| low / if was_busy { BUSY_SLOWDOWN } else { 1.0 }),
        high: estimate.high.map(|high| high * wall_ns / value),
        ..estimate
    };

    let cycle_lengths: Option<Vec<f64>> = used.iter().map(Sample::cycle_ns).collect();
    let cycle_ns = cycle_lengths.map(crate::statistics::median);
    let summary = |process: &&[Sample]| ProcessSummary {
        process: process[0].process,
        ns: rounded(mean_of(process, call_ns)),
        cycles: cycle_ns.map(|cycle_ns| rounded(mean_of(process, call_ns) / cycle_ns)),
        samples: process.len() as u64,
    };
    let all_times = Vec::from_iter(samples.iter().map(|sample| sample.ns));
    let [first, median, third] = [0.25, 0.5, 0.75].map(|share| rounded(quantile(&times, share)));
    Measurement {
        cycles: cycle_ns.map(|cycle_ns| estimate.scaled(1.0 / cycle_ns)),
        errors: Some(errors),
        as_run_ns: Some(widened(
            Estimate::with_relative_width(as_run_ns, Some(sampling_error(&all_times))),
            conditions.clock_drift,
        )),
        quartiles_ns: Some(Quartiles { first, median, third }),
        samples: Some(samples.len() as u64),
        quiet_samples: Some(quiet.len() as u64),
        notes: note.into_iter().map(String::from).collect(),
        processes: processes.iter().map(summary).collect(),
        trace: Some(trace(samples, 1, conditions, Sample::has_quiet_brackets)),
        ..Measurement::new(case, widened(estimate, conditions.clock_drift), grade)
    }
}

/// The half-width of the mean's 95% interval, as a share, on a logarithmic scale that suits the skew.
fn sampling_error(times: &[f64]) -> f64 {
    let (count, variation) = (times.len() as f64, standard_deviation(times) / mean(times).value);
    let variation = if times.len() < ENOUGH_CALLS { variation.max(USUAL_VARIATION) } else { variation };
    (student_t(0.975, (count - 1.0).max(10.0)) * variation / count.sqrt()).exp_m1()
}
