//! Summarises a case's samples as estimates, intervals and a grade. `docs/method.md` gives the reasons.

use ciphergauge_catalog::setting::{BUDGET, RUNS};
use ciphergauge_results::{Case, Estimate, Grade, Measurement, ProcessSummary, Trace};

use crate::{
    quiet::{QuietLevel, Reading},
    statistics::{mean, median, quantile, sorted, student_t, trimmed_mean},
};

/// The longest batch of which the readings before and after can show that the core was quiet.
pub const WITNESSED_NS: f64 = 1e6;
/// The fewest processes, each with quiet samples of its own, that make a figure `quiet`.
pub const LEAST_PROCESSES: usize = 5;
const LEAST_QUIET_SAMPLES: usize = 15;
const LEAST_QUIET_PER_PROCESS: usize = 3;
const LEAST_UNWITNESSED_PROCESSES: usize = 3;
/// The share of a sample's wall time that may go to other work before it counts as preempted.
const MOST_LOST_TIME: f64 = 0.01;
/// Brackets whose clocks differ by more than this saw the frequency step in mid-sample.
const MOST_CLOCK_STEP: f64 = 0.01;

// Errors that are the same in every process of a run, so that the spread between them cannot show them.
/// The clock witness's own error, and the cost of reading the clock.
pub(crate) const FLOOR: f64 = 0.004;
/// Timer interrupts, which no longer fall between samples, for a batch of [`WITNESSED_NS`].
pub(crate) const INTERRUPT_FLOOR: f64 = 0.015;
/// Other cores' use of the shared cache and of memory, which the witnesses do not detect.
const MEMORY_FLOOR: f64 = 0.08;
/// Busy spells inside a long call, or a figure from too few quiet samples.
pub(crate) const DOUBTFUL_FLOOR: f64 = 0.1;
/// The frequency's drift beyond what a short run sees of it. One virtual machine ranged from 2.95 to 3.4 GHz in an hour.
pub(crate) const DRIFT_FLOOR: f64 = 0.1;
/// How much a busy sibling thread can slow a call.
pub(crate) const BUSY_SLOWDOWN: f64 = 2.2;

/// One timed batch of calls.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub process: u32,
    pub at_us: u64,
    /// The whole batch's wall time, by the worker.
    pub ns: f64,
    /// The part of it in which the worker really ran, where it can tell.
    pub cpu_ns: Option<f64>,
    pub was_switched_out: bool,
    /// Time between the brackets that went neither to warming nor to the batch.
    pub handover_ns: f64,
    /// `None` where the architecture has no witnesses.
    pub brackets: Option<[Reading; 2]>,
}

impl Sample {
    fn is_long(&self) -> bool {
        self.ns > WITNESSED_NS
    }

    /// Nearly every long call is switched out at least once, so for those only the time lost counts.
    fn was_preempted(&self) -> bool {
        match self.cpu_ns {
            Some(cpu_ns) => cpu_ns < self.ns * (1.0 - MOST_LOST_TIME) || (self.was_switched_out && !self.is_long()),
            None => self.was_switched_out,
        }
    }

    pub fn is_quiet(&self, level: QuietLevel) -> bool {
        let brackets_agree = |[before, after]: [Reading; 2]| {
            let clock_held = self.is_long() || (before.cycle_ns / after.cycle_ns - 1.0).abs() <= MOST_CLOCK_STEP;
            self.has_quiet_brackets(level) && clock_held && self.handover_ns <= WITNESSED_NS + self.ns
        };
        !self.was_preempted() && self.brackets.is_none_or(brackets_agree)
    }

    pub fn has_quiet_brackets(&self, level: QuietLevel) -> bool {
        self.brackets.is_none_or(|[before, after]| level.admits(before) && level.admits(after))
    }

    /// Disturbance only lengthens a reading of the cycle, so where one was disturbed the shorter is taken.
    pub(crate) fn cycle_ns(&self) -> Option<f64> {
        let [before, after] = self.brackets?;
        let both_sound = before.contention.is_finite() && after.contention.is_finite();
        Some(if both_sound { (before.cycle_ns + after.cycle_ns) / 2.0 } else { before.cycle_ns.min(after.cycle_ns) })
    }

    /// Cycles, or nanoseconds where there are no witnesses.
    fn cost(&self) -> f64 {
        self.ns / self.cycle_ns().unwrap_or(1.0)
    }
}

/// The quiet samples of each process that has enough of them. `samples` are in the order taken.
pub fn quiet_by_process(samples: &[Sample], level: QuietLevel) -> Vec<Vec<Sample>> {
    let enough = |process: &[Sample]| {
        let quiet: Vec<Sample> = process.iter().copied().filter(|sample| sample.is_quiet(level)).collect();
        let least = if quiet.first()?.is_long() { 1 } else { LEAST_QUIET_PER_PROCESS.min(process.len().div_ceil(2)) };
        (quiet.len() >= least).then_some(quiet)
    };
    samples.chunk_by(|a, b| a.process == b.process).filter_map(enough).collect()
}

/// The cost of a batch, and the half-width of its interval as a share, from the spread between processes alone.
pub fn across_processes(processes: &[Vec<Sample>]) -> (f64, Option<f64>) {
    let medians: Vec<f64> = processes.iter().map(|samples| median(samples.iter().map(Sample::cost))).collect();
    let location = trimmed_mean(&medians);
    (location.value, location.half_width().map(|half_width| half_width / location.value))
}

/// What the run as a whole showed, and what is known of the case.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub level: QuietLevel,
    /// The shortest and the longest cycle that were usual during the run.
    pub cycle_range_ns: Option<(f64, f64)>,
    /// Whether the case's buffers overflow the core's own caches.
    pub reaches_shared_memory: bool,
    pub most_traced_samples: usize,
}

/// `samples` is not empty; each timed `calls` calls.
pub fn summarise(case: Case, samples: &[Sample], calls: u64, conditions: Conditions) -> Measurement {
    let quiet = quiet_by_process(samples, conditions.level);
    let (grade, note) = grade(samples, &quiet);
    let everything = || samples.chunk_by(|a, b| a.process == b.process).map(<[Sample]>::to_vec).collect();
    let processes: Vec<Vec<Sample>> = if quiet.is_empty() { everything() } else { quiet.clone() };
    let used = processes.concat();

    let batch =
        if quiet.is_empty() { cost_when_never_quiet(samples) } else { cost_when_quiet(&quiet, grade, conditions) };
    let cost = batch.scaled(1.0 / calls as f64);
    let cycle_lengths: Option<Vec<f64>> = used.iter().map(Sample::cycle_ns).collect();
    let cycle_ns = cycle_lengths.map(|lengths| if quiet.is_empty() { median(lengths) } else { mean(&lengths).value });
    let drift = cycle_ns
        .zip(conditions.cycle_range_ns)
        .map_or(0.0, |(own, (shortest, longest))| (own / shortest).max(longest / own) - 1.0);
    let drift = drift.max(DRIFT_FLOOR);
    let ns = widened(cost.scaled(cycle_ns.unwrap_or(1.0)), drift);

    let per_call = |values: &mut dyn Iterator<Item = f64>| median(values) / calls as f64;
    let summary = |samples: &Vec<Sample>| ProcessSummary {
        process: samples[0].process,
        ns: rounded(per_call(&mut samples.iter().map(|sample| sample.ns))),
        cycles: cycle_ns.map(|_| rounded(per_call(&mut samples.iter().map(Sample::cost)))),
        samples: samples.len() as u64,
    };
    Measurement {
        cycles: cycle_ns.map(|_| cost),
        as_run_ns: Some(widened(mean_as_run(samples), drift).scaled(1.0 / calls as f64)),
        samples: Some(samples.len() as u64),
        quiet_samples: Some(samples.iter().filter(|sample| sample.is_quiet(conditions.level)).count() as u64),
        notes: note.into_iter().collect(),
        processes: processes.iter().map(summary).collect(),
        trace: Some(trace(samples, calls, conditions, Sample::is_quiet)),
        ..Measurement::new(case, ns, grade)
    }
}

fn grade(samples: &[Sample], quiet: &[Vec<Sample>]) -> (Grade, Option<String>) {
    let times = sorted(samples.iter().map(|sample| sample.ns));
    let processes = samples.chunk_by(|a, b| a.process == b.process).count();
    let is_long = quiet.first().map_or(times[0], |first| median(first.iter().map(|sample| sample.ns))) > WITNESSED_NS;
    let has_enough = match is_long {
        true => quiet.len() >= LEAST_UNWITNESSED_PROCESSES.min(processes),
        false => quiet.len() >= LEAST_PROCESSES && quiet.iter().map(Vec::len).sum::<usize>() >= LEAST_QUIET_SAMPLES,
    };
    let share = |test: &dyn Fn(&Sample) -> bool| {
        samples.iter().filter(|sample| test(sample)).count() as f64 / samples.len() as f64
    };
    let is_scattered = quantile(&times, 0.75) > quantile(&times, 0.25) * (1.0 + DOUBTFUL_FLOOR);
    let (grade, note) = match samples[0].brackets {
        Some(_) if has_enough && !is_long => return (Grade::Quiet, None),
        Some(_) if has_enough => (Grade::Unwitnessed, "A batch this long can hide a busy spell from the witnesses."),
        None if has_enough && !is_scattered => {
            (Grade::Unwitnessed, "No witnesses could watch the core; the samples agree with each other.")
        }
        _ if share(&|sample| sample.was_preempted() || sample.handover_ns > WITNESSED_NS + sample.ns) > 0.5 => {
            (Grade::Noisy, "Other work kept taking the core. Stop it, or run on a free core.")
        }
        _ if !is_long && (processes < LEAST_PROCESSES || samples.len() < 2 * LEAST_QUIET_SAMPLES) => {
            (Grade::Noisy, &*format!("There were too few samples to be sure. Allow more with {BUDGET} or {RUNS}."))
        }
        _ => (Grade::Noisy, &*format!("The core was seldom quiet. A longer {BUDGET} waits out more busy spells.")),
    };
    (grade, Some(note.into()))
}

fn cost_when_quiet(processes: &[Vec<Sample>], grade: Grade, conditions: Conditions) -> Estimate {
    let (value, spread) = across_processes(processes);
    let batch_ns = median(processes.iter().flatten().map(|sample| sample.ns));
    let floor = match grade {
        Grade::Quiet if conditions.reaches_shared_memory => MEMORY_FLOOR,
        Grade::Quiet => FLOOR + INTERRUPT_FLOOR * batch_ns / WITNESSED_NS,
        _ => DOUBTFUL_FLOOR,
    };
    // One process says nothing of the spread between processes, so it gets the widest error that they are known to have.
    let estimate = Estimate::with_relative_width(value, Some(spread.unwrap_or(BUSY_SLOWDOWN - 1.0).hypot(floor)));
    if grade == Grade::Quiet {
        return estimate;
    }
    // Disturbance only ever adds time, so the cost is at most a little above the best that was seen.
    let best = processes.iter().flatten().map(Sample::cost).fold(value, f64::min);
    Estimate { low: estimate.low.map(|low| low.min(best)), ..estimate }
}

/// The faster samples are the best guess, but even they may have shared the core throughout.
fn cost_when_never_quiet(samples: &[Sample]) -> Estimate {
    let costs = sorted(samples.iter().map(Sample::cost));
    let running = sorted(
        samples
            .iter()
            .map(|sample| sample.cost() * sample.cpu_ns.map_or(1.0, |cpu| (cpu / sample.ns).clamp(0.01, 1.0))),
    );
    let (low, high) = (quantile(&running, 0.1) / BUSY_SLOWDOWN, quantile(&costs, 0.5) * (1.0 + DOUBTFUL_FLOOR));
    Estimate { value: quantile(&costs, 0.1), low: Some(low), high: Some(high) }
}

/// The mean of all samples. Those of one process share its memory layout and are close in time, so they count as one cluster.
fn mean_as_run(samples: &[Sample]) -> Estimate {
    let value = samples.iter().map(|sample| sample.ns).sum::<f64>() / samples.len() as f64;
    let clusters = samples.chunk_by(|a, b| a.process == b.process);
    let excesses: Vec<f64> = clusters.map(|cluster| cluster.iter().map(|sample| sample.ns - value).sum()).collect();
    let count = excesses.len() as f64;
    let standard_error = mean(&excesses).standard_error * count / samples.len() as f64;
    Estimate::with_relative_width(value, (count > 1.0).then(|| student_t(0.975, count - 1.0) * standard_error / value))
}

pub(crate) fn widened(estimate: Estimate, share: f64) -> Estimate {
    Estimate {
        low: estimate.low.map(|low| low / (1.0 + share)),
        high: estimate.high.map(|high| high * (1.0 + share)),
        ..estimate
    }
}

pub(crate) fn trace(
    samples: &[Sample],
    calls: u64,
    conditions: Conditions,
    is_quiet: fn(&Sample, QuietLevel) -> bool,
) -> Trace {
    let kept = || samples.iter().step_by(samples.len().div_ceil(conditions.most_traced_samples.max(1)));
    Trace {
        calls,
        process: kept().map(|sample| sample.process).collect(),
        at_us: kept().map(|sample| sample.at_us).collect(),
        ns: kept().map(|sample| rounded(sample.ns / calls as f64)).collect(),
        cycles: kept()
            .filter(|sample| sample.brackets.is_some())
            .map(|sample| rounded(sample.cost() / calls as f64))
            .collect(),
        quiet: kept().map(|sample| is_quiet(sample, conditions.level)).collect(),
    }
}

/// Six digits: more than any sample is good for, and a third of the file's size.
pub(crate) fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}
