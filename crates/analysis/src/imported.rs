//! What another tool's own error leaves out.

use ciphergauge_results::{Estimate, Grade, Measurement};

use crate::statistics::{Location, median, student_t};

/// The least share by which two runs of one benchmark are assumed to differ, beyond the error that each shows by itself: the
/// clock, the memory's layout and the neighbours stay much the same within a run.
pub(crate) const BETWEEN_RUNS: f64 = 0.03;
/// On a busy machine, runs differ by about as much as single repeats do. With the usual ten, that is three standard errors.
const STANDARD_ERRORS_BETWEEN_RUNS: f64 = 3.0;

/// The logarithm of an imported time. The tool's interval is Student's where it counts its samples, and else normal.
pub(crate) fn log_time(measurement: &Measurement) -> Option<Location> {
    let width = measurement.ns.relative_width().filter(|_| measurement.grade == Grade::Imported)?;
    let degrees_of_freedom = measurement.samples.map_or(f64::INFINITY, |samples| samples.max(2) as f64 - 1.0);
    let standard_error = width / student_t(0.975, degrees_of_freedom);
    Some(Location { value: measurement.ns.value.ln(), standard_error, degrees_of_freedom })
}

/// The share by which another run would differ from these. A busy machine shows in the errors of most of them.
pub(crate) fn between_runs<'a>(measurements: impl Iterator<Item = &'a Measurement>) -> f64 {
    let errors = Vec::from_iter(measurements.filter_map(log_time).map(|time| time.standard_error));
    if errors.is_empty() { BETWEEN_RUNS } else { BETWEEN_RUNS.max(STANDARD_ERRORS_BETWEEN_RUNS * median(errors)) }
}

/// A measurement's time, with an interval that should also hold another run's.
pub(crate) fn ns_between_runs(measurement: &Measurement) -> Estimate {
    match measurement.ns.relative_width().filter(|_| measurement.grade == Grade::Imported) {
        Some(width) => Estimate::with_relative_width(measurement.ns.value, Some(width.hypot(BETWEEN_RUNS))),
        None => measurement.ns,
    }
}
