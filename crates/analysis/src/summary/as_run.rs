//! What all the samples show, the disturbed ones included.

use ciphergauge_results::{Estimate, ProcessSummary, Trace};

use super::{Conditions, Sample};
use crate::{
    quiet::QuietLevel,
    statistics::{mean, student_t, trimmed_mean},
};

/// The mean of each process, for one of `calls` calls. It is trimmed unless the samples are in CPU time.
pub(super) fn as_run_processes(samples: &[Sample], calls: u64) -> Vec<ProcessSummary> {
    let summary = |all: &[Sample]| {
        let average = if all.iter().all(|sample| sample.inside.is_some()) { mean } else { trimmed_mean };
        let of_call = |of_batch: fn(&Sample) -> f64| {
            rounded(average(&Vec::from_iter(all.iter().map(of_batch))).value / calls as f64)
        };
        let cycles = all[0].brackets.map(|_| of_call(Sample::cost));
        ProcessSummary { process: all[0].process, ns: of_call(as_run_ns), cycles, samples: all.len() as u64 }
    };
    samples.chunk_by(|a, b| a.process == b.process).map(summary).collect()
}

/// The mean of all samples. Those of one process share its memory layout and are close in time, so they count as one cluster.
pub(super) fn mean_as_run(samples: &[Sample]) -> Estimate {
    let value = samples.iter().map(as_run_ns).sum::<f64>() / samples.len() as f64;
    let clusters = samples.chunk_by(|a, b| a.process == b.process);
    let excesses: Vec<f64> = clusters.map(|cluster| cluster.iter().map(|each| as_run_ns(each) - value).sum()).collect();
    let count = excesses.len() as f64;
    let standard_error = mean(&excesses).standard_error * count / samples.len() as f64;
    Estimate::with_relative_width(value, (count > 1.0).then(|| student_t(0.975, count - 1.0) * standard_error / value))
}

/// The readings inside a sample are no part of the machine as it runs.
pub(super) fn as_run_ns(sample: &Sample) -> f64 {
    sample.inside.as_ref().and(sample.cycle_ns()).map_or(sample.ns, |cycle_ns| sample.running_cost() * cycle_ns)
}

pub(super) fn trace(
    samples: &[Sample],
    calls: u64,
    conditions: &Conditions,
    is_quiet: fn(&Sample, QuietLevel) -> bool,
) -> Trace {
    let kept = || samples.iter().step_by(samples.len().div_ceil(conditions.most_traced_samples.max(1)));
    Trace {
        calls,
        process: kept().map(|sample| sample.process).collect(),
        at_us: kept().map(|sample| sample.at_us).collect(),
        ns: kept().map(|sample| rounded(as_run_ns(sample) / calls as f64)).collect(),
        cycles: kept()
            .filter(|sample| sample.brackets.is_some())
            .map(|sample| rounded(sample.cost() / calls as f64))
            .collect(),
        quiet: kept().map(|sample| is_quiet(sample, conditions.level)).collect(),
    }
}

/// Six digits: more than any sample is good for, and a third of the file's size.
pub(super) fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}
