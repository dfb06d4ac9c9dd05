//! Summarises what was timed of a case as estimates, intervals and a grade. `docs/method.md` gives the reasons.

mod as_run;
mod notes;
mod processes;
pub mod random_cost;
mod sample;
mod soak;
mod steady_use;

use as_run::{as_run_ns, as_run_processes, mean_as_run, rounded, trace};
use ciphergauge_results::{
    Behaviour, Case, Cost, Errors, Estimate, Grade, Inputs, Measurement, ProcessSummary, Soaked,
};
pub use processes::Processes;
use processes::{Process, unlike_beyond_doubt};
pub use sample::{Sample, Ticks, WITNESSED_NS};
pub use soak::Soak;
use steady_use::{Doubt, Finding};
pub use steady_use::{LEAST_BACKGROUND, LEAST_EXCESS, Signs, SteadyUse};

use crate::{
    quiet::QuietLevel,
    statistics::{mean, median, quantile, robust_deviation, sorted, trimmed_mean},
};

/// The fewest processes, each with quiet samples of its own, that make a figure `quiet`.
pub const LEAST_PROCESSES: usize = 5;
pub const LEAST_PROCESSES_OF_LONG_CALL: usize = 3;
const LEAST_QUIET_SAMPLES: usize = 15;
/// The clock witness's own error and the cost of reading the clock, as found on work of known cycles.
const CLOCK_ERROR: f64 = 0.004;
/// Timer interrupts, which no longer fall between samples, for a batch of [`WITNESSED_NS`].
const INTERRUPT_ERROR: f64 = 0.015;
/// The control that prices the readings inside a long call has less to refill after each than real code has.
const TICK_ERROR: f64 = 0.5;
/// A soak's pieces follow the witnesses without warm calls.
const SOAK_ERROR: f64 = 0.01;
/// How far a run of short batches moves, over the scatter of its quiet samples. On Zen 5 it was 0.2 to 0.6.
const SCATTER_THAT_MOVES_A_RUN: f64 = 0.4;
/// The witnesses miss no more in a short batch. Greater scatter comes from the inputs, and averages out.
const MOST_MISSED: f64 = 0.05;
/// Allowed where too little was quiet for an error to be measured. No `quiet` figure's spread gives a wider interval.
pub(crate) const DOUBTFUL: f64 = 0.1;
/// Allowed until runs on this machine have shown their own. One virtual machine ranged from 2.95 to 3.4 GHz in an hour.
pub const ASSUMED_DRIFT: f64 = 0.1;
/// How much a busy sibling thread can slow a call.
pub(crate) const BUSY_SLOWDOWN: f64 = 2.2;
/// A call that is asleep for less than this share of its time has only met a page fault or a lock.
const LEAST_WAITING: f64 = 0.05;
/// A repeated input counts as different if it moves the cost by more than this in nearly every process.
const LEAST_REPEAT_EFFECT: f64 = 0.01;

/// What the run as a whole showed, and what is known of the case.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub level: QuietLevel,
    /// How far the core's frequency moves, as a share.
    pub clock_drift: f64,
    /// Whether the case's buffers overflow the core's own caches.
    pub reaches_shared_memory: bool,
    pub most_traced_samples: usize,
}

/// All that was timed of one case.
#[derive(Clone, Debug, Default)]
pub struct Timings {
    /// In each sample.
    pub calls: u64,
    /// In the order taken.
    pub samples: Vec<Sample>,
    /// Samples whose calls all had one input, taken in some of the same processes.
    pub repeated: Vec<Sample>,
    pub soaks: Vec<Soak>,
    pub inputs: Option<Inputs>,
    /// Whether its figure is `quiet` only if the soaks rule out ageing.
    pub must_show_age: bool,
}

impl Timings {
    /// For a worker that may have run on another core than theirs.
    pub fn forget_witnesses(&mut self) {
        let pieces = self
            .soaks
            .iter_mut()
            .flat_map(|soak| soak.pieces.iter_mut().chain(&mut soak.tail).chain(&mut soak.control));
        pieces.chain(&mut self.samples).chain(&mut self.repeated).for_each(|sample| sample.brackets = None);
    }
}

/// The cost of one call, in cycles or else in nanoseconds, and how it is known.
struct Figure {
    cost: Estimate,
    errors: Errors,
    grade: Grade,
    note: Option<String>,
    /// Their costs are of `calls` calls.
    processes: Vec<Process>,
    calls: f64,
}

impl Figure {
    fn cycle_ns(&self) -> Option<f64> {
        self.processes.iter().map(|each| each.cycle_ns).collect::<Option<Vec<_>>>().map(|all| mean(&all).value)
    }

    fn cover(&mut self, least: f64, most: f64, cause: String) {
        self.cost.low = self.cost.low.map(|low| low.min(least));
        self.cost.high = self.cost.high.map(|high| high.max(most));
        self.note = Some(
            self.note.take().filter(|note| *note != cause).map_or(cause.clone(), |note| format!("{cause} {note}")),
        );
    }

    fn in_both_units(&self, cost: Estimate) -> Cost {
        let ns = widened(cost.scaled(self.cycle_ns().unwrap_or(1.0)), self.errors.clock_drift);
        Cost { ns, cycles: self.cycle_ns().map(|_| cost) }
    }
}

/// `timings` has a sample.
pub fn summarise(case: Case, timings: &Timings, conditions: &Conditions) -> Measurement {
    let Timings { samples, calls, .. } = timings;
    let processes = Processes::usable(samples, conditions);
    let steady_use = SteadyUse::of(timings, conditions);
    let finding = steady_use.finding();
    let mut young = of_samples(timings, &processes, conditions);
    let slow_processes = processes.slow_ones().filter(|_| finding.is_none() && processes.count() >= LEAST_PROCESSES);
    let is_uncounted = finding.is_none() && slow_processes.is_none() && young.grade == Grade::Noisy;
    if let Some([least, most]) = unlike_beyond_doubt(samples).filter(|_| is_uncounted) {
        young.cover(least / young.calls / BUSY_SLOWDOWN, most / young.calls, notes::too_scattered());
    }
    let typical = match slow_processes {
        Some(_) => {
            let trimmed = trimmed_mean(&processes.costs());
            let width = trimmed.half_width().map(|half| (half / trimmed.value).hypot(young.errors.method));
            Estimate::with_relative_width(trimmed.value / young.calls, width)
        }
        None => young.cost,
    };
    let repeated = repeat_ratio(timings, conditions.level).map(|ratio| young.in_both_units(typical.scaled(ratio)));
    let (typical, young_ns) = (young.in_both_units(typical), young.in_both_units(young.cost).ns.value);
    let is_trusted = finding.is_none() && young.grade == Grade::Quiet;
    let unseen_ageing = steady_use.unseen_ageing().filter(|_| is_trusted && timings.must_show_age);
    if let Some(most) = unseen_ageing {
        young.cover(young.cost.value, most, notes::unseen_ageing());
        young.grade = Grade::Noisy;
    }
    let mut behaviour = Behaviour {
        inputs: timings.inputs,
        soak: longest_soak(timings),
        median: (finding.is_some() || slow_processes.is_some() || unseen_ageing.is_some()).then_some(typical),
        repeated_input: repeated,
        is_erratic: slow_processes.is_some() && young.errors.within_run > DOUBTFUL,
        slow_processes,
        ..Behaviour::default()
    };
    let figure = match finding {
        Some(finding) => of_soaks(finding, young.cost, conditions, &mut behaviour),
        None => young,
    };
    let Cost { ns, cycles } = figure.in_both_units(figure.cost);
    let wall_ns = behaviour.background.map_or(ns.value, |background| background.wall_ns);
    behaviour.waiting_ns = Some(waiting_share(timings)).filter(|it| *it > LEAST_WAITING).map(|share| share * wall_ns);

    let summary = |process: &Process| ProcessSummary {
        process: process.number,
        ns: rounded(process.cost * process.cycle_ns.unwrap_or(1.0) / figure.calls),
        cycles: cycles.map(|_| rounded(process.cost / figure.calls)),
        samples: process.samples as u64,
    };
    // The samples show what the neighbours add. Their mean would count the code's stalls a second time.
    let unchosen = Vec::from_iter(samples.iter().filter(|sample| !sample.was_put_off).cloned());
    let as_run = mean_as_run(&unchosen).scaled(1.0 / *calls as f64);
    let as_run = match behaviour.median {
        Some(_) => ns.scaled((median(unchosen.iter().map(as_run_ns)) / *calls as f64 / young_ns).max(1.0)),
        None => widened(as_run, conditions.clock_drift),
    };
    Measurement {
        cycles,
        errors: Some(figure.errors),
        as_run_ns: Some(as_run),
        samples: Some(samples.len() as u64),
        quiet_samples: Some(samples.iter().filter(|sample| sample.is_quiet(conditions.level)).count() as u64),
        notes: notes::of_behaviour(&behaviour, ns).chain(figure.note).collect(),
        processes: figure.processes.iter().map(summary).collect(),
        as_run_processes: as_run_processes(samples, *calls),
        trace: Some(trace(samples, *calls, conditions, Sample::is_quiet)),
        behaviour,
        ..Measurement::new(case, ns, figure.grade)
    }
}

fn of_samples(timings: &Timings, quiet: &Processes, conditions: &Conditions) -> Figure {
    let (samples, calls) = (&timings.samples, timings.calls as f64);
    let (grade, note) = grade(samples, quiet);
    if quiet.count() == 0 {
        let of_process = |all: &[Sample]| Process::of(&Vec::from_iter(all), Sample::cost);
        let processes = samples.chunk_by(|a, b| a.process == b.process).map(of_process).collect();
        let cost = cost_when_never_quiet(samples).scaled(1.0 / calls);
        let between_runs = cost.low.map_or(DOUBTFUL, |low| cost.value / low - 1.0);
        let errors = Errors { between_runs, clock_drift: conditions.clock_drift, ..Errors::default() };
        return Figure { cost, errors, grade, note, processes, calls };
    }
    let (value, batch_ns) = (quiet.location().value, median(samples.iter().map(Sample::running_ns)));
    let has_ticks = samples.iter().any(|sample| sample.inside.is_some());
    // What the witnesses miss moves the samples within a process, and can as well move a whole run. Memory layout
    // moves one process against the next, but averages out, unless the batch is large enough for it not to matter.
    let scatters = Vec::from_iter(quiet.each.iter().filter_map(|process| process.scatter));
    let within_processes = if scatters.is_empty() { 0.0 } else { median(scatters) };
    let is_large = has_ticks || conditions.reaches_shared_memory;
    let missed = match is_large {
        true => 1.96 * within_processes.max(robust_deviation(&quiet.costs()) / value),
        false => SCATTER_THAT_MOVES_A_RUN * (1.96 * within_processes).min(MOST_MISSED),
    };
    let sleep_drift = conditions.clock_drift * waiting_share(timings) * f64::from(samples[0].brackets.is_some());
    let is_watched = has_ticks || batch_ns <= WITNESSED_NS || samples[0].brackets.is_none();
    let allowance = if grade == Grade::Noisy || !is_watched { DOUBTFUL } else { 0.0 };
    let interrupts = match has_ticks {
        true => (TICK_ERROR * median(samples.iter().map(|each| each.overhead_cycles() / each.cost())))
            .hypot(INTERRUPT_ERROR / 2.0),
        false => INTERRUPT_ERROR * (batch_ns / WITNESSED_NS).min(1.0),
    };
    let errors = Errors {
        // One process says nothing of the spread between processes, so it gets the widest error that they are known to have.
        within_run: quiet.width().unwrap_or(BUSY_SLOWDOWN - 1.0),
        between_runs: missed.hypot(sleep_drift).max(allowance),
        method: CLOCK_ERROR.hypot(interrupts).hypot(quiet.correction_error).hypot(quiet.skew),
        clock_drift: conditions.clock_drift,
    };
    let mut cost = Estimate::with_relative_width(value, Some(errors.without_drift()));
    if grade != Grade::Quiet && allowance > 0.0 {
        // Disturbance only ever adds time, so the cost is at most a little above the best that was seen.
        cost.low = cost.low.map(|low| quiet.costs().into_iter().fold(low, f64::min));
    }
    // Two processes that differ give a statistical interval that reaches nearly to zero, which no neighbour explains.
    let fastest = samples.iter().map(Sample::running_cost).fold(value, f64::min);
    cost.low = cost.low.map(|low| low.max(fastest / BUSY_SLOWDOWN));
    Figure { cost: cost.scaled(1.0 / calls), errors, grade, note, processes: quiet.each.clone(), calls }
}

fn of_soaks(finding: Finding, young: Estimate, conditions: &Conditions, behaviour: &mut Behaviour) -> Figure {
    let Finding { processes, control_error, unwatched, stalls, ageing, background, doubt } = finding;
    let costs = sorted(processes.costs());
    let location = mean(&costs);
    let errors = Errors {
        within_run: location.half_width().map_or(BUSY_SLOWDOWN - 1.0, |half| half / location.value),
        between_runs: (1.96 * robust_deviation(&costs) / location.value).hypot(control_error),
        method: CLOCK_ERROR.hypot(SOAK_ERROR),
        clock_drift: conditions.clock_drift,
    };
    let mut cost = Estimate::with_relative_width(location.value, Some(errors.without_drift()));
    cost.low = cost.low.map(|low| (low * (1.0 - unwatched)).max(young.value.min(costs[0]) / BUSY_SLOWDOWN));
    let is_scattered = errors.within_run > DOUBTFUL;
    let note = doubt.map(notes::of_doubt).or_else(|| is_scattered.then(notes::too_scattered));
    if note.is_some() {
        let may_be_absent = matches!(doubt, Some(Doubt::Unconfirmed | Doubt::RareStalls));
        let [least, most] = match doubt {
            Some(Doubt::SeldomQuiet) => [costs[0] / BUSY_SLOWDOWN, costs[costs.len() - 1]],
            Some(Doubt::Backlog | Doubt::StillAgeing) => [costs[0], 2.0 * costs[costs.len() - 1]],
            _ => [costs[0], costs[costs.len() - 1]],
        };
        let seen =
            [least, most].into_iter().chain([young.low, young.high].into_iter().flatten().filter(|_| may_be_absent));
        cost.low = cost.low.map(|low| seen.clone().fold(low, f64::min));
        cost.high = cost.high.map(|high| seen.fold(high, f64::max));
    }
    let is_erratic = note.is_some() && doubt != Some(Doubt::SeldomQuiet);
    (behaviour.stalls, behaviour.ageing, behaviour.background) = (stalls, ageing, background);
    behaviour.is_erratic = is_erratic;
    let has_witnesses = processes.each[0].cycle_ns.is_some();
    let grade = match () {
        () if note.is_some() => Grade::Noisy,
        () if has_witnesses => Grade::Quiet,
        () => Grade::Unwitnessed,
    };
    Figure { cost, errors, grade, note, processes: processes.each, calls: 1.0 }
}

fn grade(samples: &[Sample], quiet: &Processes) -> (Grade, Option<String>) {
    let times = sorted(samples.iter().map(|sample| sample.ns));
    let processes = samples.chunk_by(|a, b| a.process == b.process).count();
    let share = |test: &dyn Fn(&Sample) -> bool| {
        samples.iter().filter(|sample| test(sample)).count() as f64 / samples.len() as f64
    };
    let has_ticks = share(&|sample| sample.inside.is_some()) > 0.5;
    let is_long = has_ticks || quantile(&times, 0.25) > WITNESSED_NS;
    let quiet_samples: usize = quiet.each.iter().map(|process| process.samples).sum();
    let has_enough = match (has_ticks, is_long) {
        (true, _) => quiet.count() >= LEAST_PROCESSES_OF_LONG_CALL && quiet.correction_error <= DOUBTFUL / 2.0,
        (false, true) => quiet.count() >= LEAST_PROCESSES_OF_LONG_CALL.min(processes),
        (false, false) => quiet.count() >= LEAST_PROCESSES && quiet_samples >= LEAST_QUIET_SAMPLES,
    };
    let is_scattered = quantile(&times, 0.75) > quantile(&times, 0.25) * (1.0 + DOUBTFUL);
    let is_few = match is_long {
        true => processes < LEAST_PROCESSES_OF_LONG_CALL,
        false => processes < LEAST_PROCESSES || samples.len() < 2 * LEAST_QUIET_SAMPLES,
    };
    let was_crowded = |sample: &Sample| sample.was_preempted() || sample.handover_ns > WITNESSED_NS + sample.ns;
    let (grade, note) = match samples[0].brackets {
        _ if has_enough && quiet.outliers() > 0 && quiet.width() > Some(DOUBTFUL) => {
            (Grade::Noisy, notes::too_scattered())
        }
        Some(_) if has_enough && (has_ticks || !is_long) => return (Grade::Quiet, None),
        Some(_) if has_enough => (
            Grade::Unwitnessed,
            "The witnesses could not be read inside so long a batch, which can hide a busy spell.".into(),
        ),
        None if has_enough && !is_scattered => {
            (Grade::Unwitnessed, "No witnesses could watch the core; the samples agree with each other.".into())
        }
        _ if !has_ticks && share(&was_crowded) > 0.5 => (Grade::Noisy, notes::CROWDED.into()),
        _ if is_few => (Grade::Noisy, notes::too_few_samples()),
        _ => (Grade::Noisy, notes::seldom_quiet()),
    };
    (grade, Some(note))
}

/// The faster samples are the best guess, but even they may have shared the core throughout.
fn cost_when_never_quiet(samples: &[Sample]) -> Estimate {
    let (costs, running) = (sorted(samples.iter().map(Sample::cost)), sorted(samples.iter().map(Sample::running_cost)));
    let (low, high) = (quantile(&running, 0.1) / BUSY_SLOWDOWN, quantile(&costs, 0.5) * (1.0 + DOUBTFUL));
    Estimate { value: quantile(&costs, 0.1), low: Some(low), high: Some(high) }
}

/// The cost of a batch on one repeated input over that on varied ones, if the processes agree that they differ.
fn repeat_ratio(timings: &Timings, level: QuietLevel) -> Option<f64> {
    let of_process = |repeated: &[Sample]| {
        let varied = timings.samples.iter().filter(|sample| sample.process == repeated[0].process);
        let quiet = |samples: &mut dyn Iterator<Item = &Sample>| {
            let costs =
                Vec::from_iter(samples.filter(|each| each.is_quiet(level) && !each.is_long()).map(Sample::cost));
            (!costs.is_empty()).then(|| sorted(costs))
        };
        let least = |samples: &mut dyn Iterator<Item = &Sample>| samples.map(Sample::running_cost).reduce(f64::min);
        // A saving that no busy sibling could explain needs no quiet samples.
        let gross =
            Some(least(&mut repeated.iter())? / least(&mut varied.clone())?).filter(|it| it * BUSY_SLOWDOWN < 1.0);
        // A cost that varied samples have too may only have held one stall more or less.
        let ratio = |(same, varied): (Vec<f64>, Vec<f64>)| {
            let (least, most) = (varied[0], quantile(&varied, 0.9));
            let usual = least * (1.0 - LEAST_REPEAT_EFFECT)..=most * (1.0 + LEAST_REPEAT_EFFECT);
            Some(median(same)).filter(|same| !usual.contains(same)).map_or(1.0, |same| same / median(varied))
        };
        quiet(&mut repeated.iter()).zip(quiet(&mut varied.clone())).map(ratio).or(gross)
    };
    let ratios = Vec::from_iter(timings.repeated.chunk_by(|a, b| a.process == b.process).filter_map(of_process));
    let shown = |direction: f64| ratios.iter().filter(|it| (*it - 1.0) * direction > LEAST_REPEAT_EFFECT).count();
    let agreeing = shown(1.0).max(shown(-1.0));
    (agreeing >= LEAST_PROCESSES_OF_LONG_CALL && 5 * agreeing >= 4 * ratios.len()).then(|| median(ratios))
}

/// The share of the time that is spent asleep, in the median soak or else in the median process.
fn waiting_share(timings: &Timings) -> f64 {
    let share = |samples: &[Sample]| {
        samples.iter().map(|each| each.asleep_ns).sum::<f64>() / samples.iter().map(Sample::running_ns).sum::<f64>()
    };
    match &timings.soaks[..] {
        [_, _, ..] => median(timings.soaks.iter().map(|soak| share(&soak.pieces))),
        _ => median(timings.samples.chunk_by(|a, b| a.process == b.process).map(share)),
    }
}

fn longest_soak(timings: &Timings) -> Option<Soaked> {
    let soaks = timings.soaks.iter().map(|soak| Soaked { ns: soak.ns().round(), calls: soak.all_calls() });
    soaks.max_by_key(|soak| soak.calls)
}

pub(crate) fn widened(estimate: Estimate, share: f64) -> Estimate {
    Estimate {
        low: estimate.low.map(|low| low / (1.0 + share)),
        high: estimate.high.map(|high| high * (1.0 + share)),
        ..estimate
    }
}
