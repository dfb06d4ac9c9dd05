//! The new cost over the old, with an interval that allows for the number of comparisons (Bonferroni).
//!
//! An arm is the distance from a value to one end of its interval. Arms are kept as logarithms, in which the errors of
//! a ratio add.

use ciphergauge_results::{Estimate, Grade, Measurement, ProcessSummary};

use super::{
    Unit, busy,
    matching::{Match, Pooled},
    verdict::cost,
};
use crate::{
    imported::log_time,
    statistics::{Location, student_t, trimmed_mean},
    summary::{BUSY_SLOWDOWN, DOUBTFUL, LEAST_PROCESSES},
};

/// The chance that any interval of a comparison misses.
const RISK: f64 = 0.05;
/// The share of a figure's error floor that remains when both sides are timed in the same moments. The clock's error
/// cancels, but two pieces of code may feel the same neighbour differently.
const UNSHARED_FLOOR: f64 = 0.5;
/// The same for a ratio of busy samples.
const BUSY_FLOOR: f64 = 0.003;
const LONGEST_ARM: f64 = 80.0;
/// Each look at a ratio is another chance of a false verdict, so timing stops only when the limit is clear by this factor.
const INTERIM_MARGIN: f64 = 1.3;

/// Whether the limit lies in or near the interval of two figures of one run, and more processes could change that.
pub fn is_worth_more_processes(old: Measurement, new: Measurement, limit: f64, tests: usize) -> bool {
    let unit = if old.cycles.and(new.cycles).is_some() { Unit::Cycles } else { Unit::Ns };
    // The error of these comes from their soaks or their single calls.
    let is_hopeless = [&old, &new].iter().any(|each| {
        each.quartiles_ns.is_some() || (each.behaviour.median.is_some() && each.behaviour.slow_processes.is_none())
    });
    let [old, new] = [old, new].map(|each| Pooled::from(Measurement { run: Some(String::new()), ..each }));
    let [together, alone] = [tests, 1].map(|tests| of(&Match { old: &old, new: &new }, unit, tests).0);
    let ratio = Estimate { high: alone.high, ..together };
    let is_near = |end: f64| (end / ratio.value).ln().abs() * INTERIM_MARGIN > ((1.0 + limit) / ratio.value).ln().abs();
    !is_hopeless && if ratio.value > 1.0 + limit { ratio.low } else { ratio.high }.is_some_and(is_near)
}

pub(super) fn has_interval(pair: &Match) -> bool {
    pair.is_same_operation() && pair.old.ns.relative_width().is_some() && pair.new.ns.relative_width().is_some()
}

/// The ratio as one of `tests`, and whether it was taken process by process.
pub(super) fn of(pair: &Match, unit: Unit, tests: usize) -> (Estimate, bool) {
    let value = cost(pair.new, unit).value / cost(pair.old, unit).value;
    let errors = |side| Errors::of(side, unit, pair.is_one_run()).filter(|_| has_interval(pair));
    let Some((old, new)) = errors(pair.old).zip(errors(pair.new)) else { return (Estimate::bare(value), false) };
    if let Some(ratio) = paired(pair, unit) {
        let unshared = |side: &Pooled, errors: &Errors| match side.errors {
            // What moves a whole run moves both sides, unless it stands for a neighbour that could not be watched.
            Some(parts) => parts.method.hypot(if parts.between_runs < DOUBTFUL { 0.0 } else { parts.between_runs }),
            None => errors.random.into_iter().chain(errors.bounds).fold(0.0, f64::max),
        };
        let floor = UNSHARED_FLOOR * unshared(pair.old, &old).max(unshared(pair.new, &new));
        let errors = match pair.old.grade == Grade::Quiet && pair.new.grade == Grade::Quiet {
            true => Errors { spread: Some(ratio), random: [floor; 2], bounds: [0.0; 2] },
            false => Errors { spread: Some(ratio), random: [0.0; 2], bounds: [floor; 2] },
        };
        return (with_arms(ratio.value.exp(), errors.arms(tests)), true);
    }
    let ([old_down, old_up], [new_down, new_up]) = (old.arms(tests), new.arms(tests));
    let (old_down, new_down) = (old_down.min(fall(pair.old, unit)), new_down.min(fall(pair.new, unit)));
    let apart = with_arms(value, [new_down.hypot(old_up), new_up.hypot(old_down)]);
    match on_a_busy_core(pair, unit, tests) {
        Some(together) if together.factor() < apart.factor() => (together, true),
        _ => (apart, false),
    }
}

/// The longest lower arm that a figure can have, however few its processes: noise only adds time, and only so much.
/// A file without measured errors keeps the answers that it gave.
fn fall(side: &Pooled, unit: Unit) -> f64 {
    let Estimate { value, low, .. } = cost(side, unit);
    let fastest = side.processes.iter().filter_map(|each| log_cost(each, unit)).reduce(f64::min);
    let least = fastest.zip(low).map(|(fastest, low)| (fastest - BUSY_SLOWDOWN.ln()).min(low.ln()));
    least
        .filter(|_| side.grade == Grade::Noisy && side.errors.is_some())
        .map_or(f64::INFINITY, |least| value.ln() - least)
}

fn on_a_busy_core(pair: &Match, unit: Unit, tests: usize) -> Option<Estimate> {
    let sides = [pair.old, pair.new];
    let applies = pair.is_one_run()
        && sides.iter().any(|side| side.grade == Grade::Noisy)
        && sides.iter().all(|side| is_steady(side));
    let ratio = applies.then(|| busy::log_ratio(pair, unit))??;
    let arms = Errors { spread: Some(ratio), random: [0.0; 2], bounds: [BUSY_FLOOR; 2] }.arms(tests);
    Some(with_arms(ratio.value.exp(), busy::with_the_quiet_core(ratio.value, arms)))
}

/// Each side of a random cost draws its own inputs, and the samples of uneven code do not show its mean.
fn is_steady(side: &Measurement) -> bool {
    side.quartiles_ns.is_none() && side.behaviour.median.is_none()
}

fn with_arms(value: f64, [down, up]: [f64; 2]) -> Estimate {
    // Two repeats among many comparisons say next to nothing, but the ends must stay finite.
    let [down, up] = [down, up].map(|arm| arm.min(LONGEST_ARM).exp());
    Estimate { value, low: Some(value / down), high: Some(value * up) }
}

/// The logarithm of the ratio, from the quiet samples of processes that were timed side by side.
fn paired(pair @ Match { old, new }: &Match, unit: Unit) -> Option<Location> {
    let logs = log_ratios(&old.processes, &new.processes, unit);
    let is_sound = |side: &Pooled| is_steady(side) && side.grade != Grade::Noisy;
    (pair.is_one_run() && is_sound(old) && is_sound(new) && logs.len() >= LEAST_PROCESSES).then(|| trimmed_mean(&logs))
}

/// For each process that both sides have.
pub(super) fn log_ratios(old: &[ProcessSummary], new: &[ProcessSummary], unit: Unit) -> Vec<f64> {
    let log_ratio = |process: &ProcessSummary| {
        let partner = new.iter().find(|other| other.process == process.process)?;
        Some(log_cost(partner, unit)? - log_cost(process, unit)?)
    };
    old.iter().filter_map(log_ratio).collect()
}

fn log_cost(process: &ProcessSummary, unit: Unit) -> Option<f64> {
    let cost = if unit == Unit::Cycles { process.cycles? } else { process.ns };
    Some(cost.ln()).filter(|log| log.is_finite())
}

/// A 95% interval, split by how each part grows with the number of comparisons.
struct Errors {
    /// What the spread between processes shows.
    spread: Option<Location>,
    /// For the lower and the upper arm, other errors that each case draws anew.
    random: [f64; 2],
    /// For each arm, limits on what a whole run shares. More comparisons do not make those worse.
    bounds: [f64; 2],
}

impl Errors {
    fn of(measurement: &Pooled, unit: Unit, is_one_run: bool) -> Option<Self> {
        if measurement.grade == Grade::Imported {
            let bounds = [measurement.between_runs.ln_1p(); 2];
            return Some(Self { spread: Some(log_time(measurement)?), random: [0.0; 2], bounds });
        }
        let estimate =
            if is_one_run && unit == Unit::Ns { measurement.ns_without_drift() } else { cost(measurement, unit) };
        let Estimate { value, low, high } = estimate;
        let arms = [(value / low.filter(|low| *low > 0.0)?).ln(), (high? / value).ln()];
        let rest = |arm: f64, part: f64, least: f64| (arm * arm - part * part).max(least * least).sqrt();
        let logs: Vec<f64> = measurement.processes.iter().filter_map(|each| log_cost(each, unit)).collect();
        // The interval of a random cost comes from its single calls, which say far more than its few processes.
        let is_random = measurement.quartiles_ns.is_some() && measurement.errors.is_some();
        let spread = (logs.len() > 1 && !is_random).then(|| trimmed_mean(&logs));
        let shown = spread.and_then(|spread| spread.half_width()).unwrap_or(0.0);
        let least = if measurement.grade == Grade::Noisy { DOUBTFUL.ln_1p() } else { 0.0 };
        Some(match measurement.errors {
            Some(parts) if measurement.grade != Grade::Noisy => {
                let between_runs = if parts.between_runs < DOUBTFUL { parts.between_runs } else { 0.0 };
                let random = rest(parts.within_run.ln_1p(), shown, 0.0).hypot(between_runs);
                let counted = parts.within_run.hypot(between_runs).hypot(parts.method).ln_1p();
                let bounds = arms.map(|arm| rest(arm, counted, 0.0).hypot(UNSHARED_FLOOR * parts.method));
                Self { spread, random: [random; 2], bounds }
            }
            // Where its parts are not known, a quiet figure's whole interval is taken as random error.
            _ if is_random || measurement.grade == Grade::Quiet && (unit == Unit::Cycles || spread.is_none()) => {
                Self { spread, random: arms.map(|arm| rest(arm, shown, least)), bounds: [0.0; 2] }
            }
            _ => Self { spread, random: [0.0; 2], bounds: arms.map(|arm| rest(arm, shown, least)) },
        })
    }

    fn arms(&self, tests: usize) -> [f64; 2] {
        let quantile = |tests: usize, freedom: f64| student_t(1.0 - RISK / 2.0 / tests as f64, freedom);
        let (error, freedom) = self.spread.map_or((0.0, 1.0), |each| (each.standard_error, each.degrees_of_freedom));
        [0, 1].map(|arm| {
            let whole = error.hypot(self.random[arm] / quantile(1, f64::INFINITY));
            // Welch and Satterthwaite: only the spread's share of the variance rests on few processes.
            let freedom = if error > 0.0 { freedom * (whole / error).powi(4) } else { f64::INFINITY };
            (quantile(tests, freedom) * whole).hypot(self.bounds[arm])
        })
    }
}
