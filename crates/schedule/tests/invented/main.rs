//! The scheduler and the statistics together, on an invented machine whose true costs are known.

mod gate;
mod long_calls;
mod machine;
mod steady_code;
mod uneven_code;

use ciphergauge_results::{Estimate, Grade, Measurement};

fn covers(estimate: Estimate, truth: f64) -> bool {
    (estimate.low.unwrap()..=estimate.high.unwrap()).contains(&truth)
}

#[track_caller]
fn assert_quiet_at(measurement: &Measurement, truth: f64) {
    let cycles = measurement.cycles.unwrap();
    assert_eq!(measurement.grade, Grade::Quiet);
    assert!(covers(cycles, truth) && cycles.relative_width().unwrap() < 0.015, "{cycles:?}");
}

/// Busy for `share` of every `period` seconds.
fn spells(period: f64, share: f64) -> Vec<(f64, f64)> {
    (0..(20.0 / period) as u32)
        .map(|index| f64::from(index) * period)
        .map(|from| (from, from + share * period))
        .collect()
}
