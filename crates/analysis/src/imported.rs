//! What another tool's own error leaves out.

use ciphergauge_results::{Estimate, Grade, Measurement};

/// The share by which two runs of one benchmark are assumed to differ, beyond the error that each shows by itself: the
/// clock, the memory's layout and the neighbours stay much the same within a run.
pub(crate) const BETWEEN_RUNS: f64 = 0.03;

/// A measurement's time, with an interval that should also hold another run's.
pub(crate) fn ns_between_runs(measurement: &Measurement) -> Estimate {
    match measurement.ns.relative_width().filter(|_| measurement.grade == Grade::Imported) {
        Some(width) => Estimate::with_relative_width(measurement.ns.value, Some(width.hypot(BETWEEN_RUNS))),
        None => measurement.ns,
    }
}
