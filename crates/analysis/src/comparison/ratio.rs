//! The new cost over the old, with an interval that allows for the number of comparisons (Bonferroni).
//!
//! An arm is the distance from a value to one end of its interval. Arms are kept as logarithms, in which the errors of
//! a ratio add.

use ciphergauge_results::{Estimate, Grade, ProcessSummary};

use super::{
    Unit,
    matching::{Match, Pooled},
    verdict::cost,
};
use crate::{
    imported::log_time,
    statistics::{Location, student_t, trimmed_mean},
    summary::{DOUBTFUL_FLOOR, LEAST_PROCESSES},
};

/// The chance that any interval of a comparison misses.
const RISK: f64 = 0.05;
/// The share of a figure's error floor that remains when both sides are timed in the same moments. The clock's error
/// cancels, but two pieces of code may feel the same neighbour differently.
const UNSHARED_FLOOR: f64 = 0.5;
const LONGEST_ARM: f64 = 80.0;

pub(super) fn has_interval(pair: &Match) -> bool {
    pair.is_same_operation() && pair.old.ns.relative_width().is_some() && pair.new.ns.relative_width().is_some()
}

/// The ratio as one of `tests`, and whether it was taken process by process.
pub(super) fn of(pair: &Match, unit: Unit, tests: usize) -> (Estimate, bool) {
    let value = cost(pair.new, unit).value / cost(pair.old, unit).value;
    let errors = Errors::of(pair.old, unit).zip(Errors::of(pair.new, unit)).filter(|_| has_interval(pair));
    let Some((old, new)) = errors else { return (Estimate::bare(value), false) };
    if let Some(ratio) = paired(pair, unit) {
        let is_quiet = pair.old.grade == Grade::Quiet && pair.new.grade == Grade::Quiet;
        let floor = UNSHARED_FLOOR * old.floors.into_iter().chain(new.floors).fold(0.0, f64::max);
        let errors = Errors { spread: Some(ratio), floors: [floor; 2], is_bound: !is_quiet };
        return (with_arms(ratio.value.exp(), errors.arms(tests)), true);
    }
    let ([old_down, old_up], [new_down, new_up]) = (old.arms(tests), new.arms(tests));
    (with_arms(value, [new_down.hypot(old_up), new_up.hypot(old_down)]), false)
}

fn with_arms(value: f64, [down, up]: [f64; 2]) -> Estimate {
    // Two repeats among many comparisons say next to nothing, but the ends must stay finite.
    let [down, up] = [down, up].map(|arm| arm.min(LONGEST_ARM).exp());
    Estimate { value, low: Some(value / down), high: Some(value * up) }
}

/// The logarithm of the ratio, from the processes of one run that were timed side by side.
/// A noisy figure is left out: a busy neighbour slows some code by half and other code not at all.
fn paired(Match { old, new }: &Match, unit: Unit) -> Option<Location> {
    let is_one_run = old.run.is_some() && old.run == new.run;
    let log_ratio = |process: &ProcessSummary| {
        let partner = new.processes.iter().find(|other| other.process == process.process)?;
        Some(log_cost(partner, unit)? - log_cost(process, unit)?)
    };
    let logs: Vec<f64> = old.processes.iter().filter_map(log_ratio).collect();
    // A call of random cost is not paired, since each side draws its own inputs.
    let is_sound = is_one_run && old.quartiles_ns.is_none() && old.grade != Grade::Noisy && new.grade != Grade::Noisy;
    (is_sound && logs.len() >= LEAST_PROCESSES).then(|| trimmed_mean(&logs))
}

fn log_cost(process: &ProcessSummary, unit: Unit) -> Option<f64> {
    let cost = if unit == Unit::Cycles { process.cycles? } else { process.ns };
    Some(cost.ln()).filter(|log| log.is_finite())
}

/// A 95% interval, split into its random and its systematic error.
struct Errors {
    /// What the spread between processes shows.
    spread: Option<Location>,
    /// The rest of the lower and of the upper arm.
    floors: [f64; 2],
    /// Whether the floors bound errors that a whole run shares, which more comparisons do not make worse.
    is_bound: bool,
}

impl Errors {
    fn of(measurement: &Pooled, unit: Unit) -> Option<Self> {
        if measurement.grade == Grade::Imported {
            let floors = [measurement.between_runs.ln_1p(); 2];
            return Some(Self { spread: Some(log_time(measurement)?), floors, is_bound: true });
        }
        let Estimate { value, low, high } = cost(measurement, unit);
        let arms = [(value / low.filter(|low| *low > 0.0)?).ln(), (high? / value).ln()];
        let logs: Vec<f64> = measurement.processes.iter().filter_map(|each| log_cost(each, unit)).collect();
        // The interval of a random cost comes from its single calls, which say far more than its few processes.
        let is_random = measurement.quartiles_ns.is_some();
        let spread = (logs.len() > 1 && !is_random).then(|| trimmed_mean(&logs));
        let shown = spread.and_then(|spread| spread.half_width()).unwrap_or(0.0);
        let least = if measurement.grade == Grade::Noisy { DOUBTFUL_FLOOR.ln_1p() } else { 0.0 };
        let floors = arms.map(|arm| (arm * arm - shown * shown).max(least * least).sqrt());
        // Where the processes' values are missing, a quiet figure's whole interval is taken as random error.
        Some(Self { spread, floors, is_bound: !is_random && (spread.is_some() || measurement.grade != Grade::Quiet) })
    }

    fn arms(&self, tests: usize) -> [f64; 2] {
        let quantile = |tests: usize, freedom: f64| student_t(1.0 - RISK / 2.0 / tests as f64, freedom);
        let spread = self.spread.map_or(0.0, |each| quantile(tests, each.degrees_of_freedom) * each.standard_error);
        let growth = if self.is_bound { 1.0 } else { quantile(tests, f64::INFINITY) / quantile(1, f64::INFINITY) };
        self.floors.map(|floor| spread.hypot(floor * growth))
    }
}
