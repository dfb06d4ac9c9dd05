//! The ratio of two figures of one run whose core was too seldom quiet for either to be known alone.
//!
//! Their samples were interleaved, so both met the same neighbours.

use ciphergauge_results::{Measurement, ProcessSummary};

use super::{Unit, matching::Match, ratio::log_ratios};
use crate::{
    statistics::{Location, mean, quantile, sorted},
    summary::{BUSY_SLOWDOWN, LEAST_PROCESSES},
};

/// Two sides feel the neighbours alike if their samples' spreads differ by less than this share, or than `LEAST_SPREAD`.
const ALIKE: f64 = 0.5;
const LEAST_SPREAD: f64 = 0.05;

/// The logarithm of the ratio on the busy core. No process is trimmed, since only a few are old enough to show ageing.
pub(super) fn log_ratio(Match { old, new }: &Match, unit: Unit) -> Option<Location> {
    let (old_spread, new_spread) = spread(old).zip(spread(new))?;
    let feel_alike = (old_spread - new_spread).abs() <= LEAST_SPREAD.max(ALIKE * old_spread.max(new_spread));
    let logs = log_ratios(&whole_processes(old), &whole_processes(new), unit);
    (feel_alike && logs.len() >= LEAST_PROCESSES).then(|| mean(&logs))
}

/// Without one that the end of the budget cut short.
fn whole_processes(side: &Measurement) -> Vec<ProcessSummary> {
    let mut processes = side.as_run_processes.clone();
    if matches!(processes[..], [.., before, last] if 2 * last.samples < before.samples) {
        processes.pop();
    }
    processes
}

/// The logarithm of the samples' third quartile over their first.
fn spread(side: &Measurement) -> Option<f64> {
    let times = Some(sorted(side.trace.as_ref()?.ns.iter().copied())).filter(|times| !times.is_empty())?;
    Some((quantile(&times, 0.75) / quantile(&times, 0.25)).ln())
}

/// Work that a neighbour does not slow counts for more on a quiet core, so an end that lies outwards from 1 goes further.
pub(super) fn with_the_quiet_core(log_ratio: f64, [down, up]: [f64; 2]) -> [f64; 2] {
    let (low, high) = (log_ratio - down, log_ratio + up);
    [log_ratio - low.min(low * BUSY_SLOWDOWN), high.max(high * BUSY_SLOWDOWN) - log_ratio]
}
