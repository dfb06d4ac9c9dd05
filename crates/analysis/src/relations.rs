//! What the measurements of one run say about each other: coefficients, thread scaling and plausibility.

use std::collections::{BTreeMap, HashMap};

use ciphergauge_catalog::{Algorithm, Operation, setting::BUDGET};
use ciphergauge_results::{Case, Cost, Estimate, Grade, Measurement, Scaling};

use crate::model::Prediction;

/// No core moves more bytes in a nanosecond than this.
pub const MOST_BYTES_PER_NS: f64 = 1000.0;
/// Opens the reason of a case that seems to.
pub const IMPOSSIBLE_SPEED: &str = "impossible speed";
/// Sizes this far apart differ in time by more than any call's noise.
const LEAST_GROWTH_BYTES: u64 = 8 << 10;

/// The ratio of two independent estimates.
pub fn ratio(above: Estimate, below: Estimate) -> Estimate {
    let value = above.value / below.value;
    let arm = |end: Option<f64>, of: Estimate| Some((end? / of.value).ln());
    let joined = |a: Option<f64>, b: Option<f64>| Some(a?.hypot(b?).exp());
    Estimate {
        value,
        low: joined(arm(above.low, above), arm(below.high, below)).map(|factor| value / factor),
        high: joined(arm(above.high, above), arm(below.low, below)).map(|factor| value * factor),
    }
}

/// The null case that is the baseline of `case` in `implementation`, if `case` has a coefficient.
pub fn null_of(case: &Case, implementation: &str) -> Option<Case> {
    let is_sized = case.operation.parse::<Operation>().is_ok_and(Operation::is_sized);
    (is_sized && case.threads == 1).then(|| Case {
        algorithm: Algorithm::NULL.to_string(),
        implementation: implementation.into(),
        operation: Operation::Encrypt.to_string(),
        operation_version: Some(Operation::Encrypt.version()),
        fresh_key: false,
        in_place: false,
        options: Default::default(),
        ..case.clone()
    })
}

/// A set-up that is far slower than its closure leaves few `calls` between two readings of the clock, whose cost then shows.
pub fn allow_for_the_clock(measurement: &mut Measurement, calls: u64) {
    /// Of a stretch of calls, with the cold start that follows a system call.
    const MOST_ADDED_NS: f64 = 200.0;
    const NEGLIGIBLE: f64 = 0.02;
    let added_ns = MOST_ADDED_NS / calls as f64;
    let share = (added_ns / measurement.ns.value).min(0.99);
    if share > NEGLIGIBLE {
        for cost in measurement.cycles.iter_mut().chain([&mut measurement.ns]) {
            cost.low = cost.low.map(|low| low * (1.0 - share));
        }
        measurement.notes.push(
            "Its set-up is so much slower that few calls are timed together, and the figure includes some of the \
             clock's own cost. Give each call more work."
                .into(),
        );
    }
}

pub(crate) fn single_thread_of(case: &Case) -> Case {
    Case { threads: 1, split: false, ..case.clone() }
}

/// Fills in each measurement's coefficient and scaling, and notes times that do not grow with size.
/// An implementation without a null of its own is compared with the fastest of `spare_nulls`.
pub fn relate(measurements: &mut [Measurement], spare_nulls: &[String]) {
    let costs: HashMap<Case, (Estimate, f64)> =
        measurements.iter().map(|each| (each.case.clone(), (each.cost_in_run(), each.ns.value))).collect();
    for measurement in measurements.iter_mut() {
        let (case, cost) = (&measurement.case, measurement.cost_in_run());
        let null =
            |implementation: &String| Some((implementation.clone(), costs.get(&null_of(case, implementation)?)?.0));
        let fastest_spare = || spare_nulls.iter().filter_map(null).min_by(|a, b| a.1.value.total_cmp(&b.1.value));
        if let Some((implementation, null_cost)) = null(&case.implementation).or_else(fastest_spare) {
            let is_itself = null_of(case, &implementation).as_ref() == Some(case);
            let coefficient =
                if is_itself { Estimate::with_relative_width(1.0, Some(0.0)) } else { ratio(cost, null_cost) };
            measurement.coefficient = Some(coefficient.value);
            (measurement.coefficient_low, measurement.coefficient_high) = (coefficient.low, coefficient.high);
            measurement.coefficient_null = Some(implementation);
        }
        if let Some((single_cost, single_ns)) = costs.get(&single_thread_of(case)).filter(|_| case.threads > 1) {
            // Busy cores may run at a lower frequency, so the value is in wall time. Interleaving cancels the drift.
            let in_cycles = ratio(*single_cost, cost);
            let value = single_ns / measurement.ns.value * f64::from(case.messages_per_call());
            measurement.scaling = Some(Scaling {
                speed_up: in_cycles.scaled(value / in_cycles.value),
                efficiency: value / f64::from(case.threads),
                time_saved_percent: 100.0 * (1.0 - 1.0 / value),
            });
        }
    }
    note_flat_times(measurements);
}

/// Gives each handshake the sum of its `primitives`, if all of those were measured.
pub fn add_up_primitives(measurements: &mut [Measurement], primitives: &HashMap<Case, Vec<Case>>) {
    let costs = HashMap::<_, _>::from_iter(measurements.iter().map(|each| {
        (each.case.clone(), Prediction { ns: each.ns, cycles: each.cycles, as_run_ns: None, is_extrapolated: false })
    }));
    for Measurement { case, connection, ns: whole_ns, cycles: whole_cycles, .. } in measurements {
        let parts = primitives.get(case).and_then(|all| all.iter().map(|it| Some((*costs.get(it)?, 1.0))).collect());
        let Some((connection, parts)): Option<(_, Vec<_>)> = connection.as_mut().zip(parts) else { continue };
        let Prediction { ns, cycles, .. } = Prediction::sum(&parts);
        // At the handshake's own frequency, so that the share is the same in both units.
        let factor =
            cycles.zip(*whole_cycles).map_or(1.0, |(own, whole)| own.value / whole.value * whole_ns.value / ns.value);
        connection.crypto = Some(Cost { ns: ns.scaled(factor), cycles });
    }
}

/// Where one size of some code has a mean that is not its median, a size that had no soak has shown only its median.
pub fn doubt_the_unsoaked(measurements: &mut [Measurement]) {
    let family = |case: &Case| (case.implementation.clone(), case.algorithm.clone(), case.operation.clone());
    let excess = |each: &Measurement| {
        let median = each.behaviour.median.filter(|_| each.behaviour.slow_processes.is_none())?;
        Some((family(&each.case), (each.ns.value / median.ns.value, each.behaviour.cause()?)))
    };
    let excesses = HashMap::<_, _>::from_iter(measurements.iter().filter_map(excess));
    for each in measurements.iter_mut().filter(|each| each.behaviour.soak.is_none()) {
        if let Some(&(factor, cause)) = excesses.get(&family(&each.case)) {
            for cost in [&mut each.ns].into_iter().chain(&mut each.cycles) {
                (cost.low, cost.high) =
                    (cost.low.map(|it| it * factor.min(1.0)), cost.high.map(|it| it * factor.max(1.0)));
            }
            (each.grade, each.behaviour.is_erratic) = (Grade::Noisy, true);
            each.notes.push(format!(
                "Its mean could not be pinned down: another size showed {cause}, and this one had no soak. Allow more with {BUDGET}."
            ));
        }
    }
}

/// Whether a case does no work at all, so that any speed is possible.
pub fn is_idle(case: &Case) -> bool {
    case.in_place && case.algorithm == Algorithm::NULL.to_string()
}

fn note_flat_times(measurements: &mut [Measurement]) {
    let mut series: BTreeMap<Case, Vec<&mut Measurement>> = BTreeMap::new();
    for measurement in measurements.iter_mut().filter(|each| each.case.bytes.is_some() && !is_idle(&each.case)) {
        series.entry(Case { bytes: None, ..measurement.case.clone() }).or_default().push(measurement);
    }
    for mut series in series.into_values() {
        series.sort_by_key(|measurement| measurement.case.bytes);
        let (smallest, smallest_cost) = (series[0].case.bytes.unwrap_or(0), series[0].cost().value);
        for larger in series {
            let is_far_larger = larger.case.bytes >= Some((4 * smallest).max(smallest + LEAST_GROWTH_BYTES));
            if is_far_larger && larger.cost().value < 1.02 * smallest_cost {
                larger
                    .notes
                    .push("The time does not grow with the size. Check that the whole message is processed.".into());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measured(algorithm: &str, implementation: &str, bytes: u64, ns: f64) -> Measurement {
        let case = Case { operation: "encrypt".into(), bytes: Some(bytes), threads: 1, ..Case::default() };
        let case = Case { algorithm: algorithm.into(), ..null_of(&case, implementation).unwrap() };
        Measurement::new(case, Estimate::with_relative_width(ns, Some(0.01)), Grade::Quiet)
    }

    #[test]
    fn a_coefficient_uses_its_own_null_or_else_the_fastest_spare() {
        let mut all = [
            measured("additive-word", "slow", 64, 60.0),
            measured("aes-128-ctr", "other", 64, 60.0),
            measured("null", "slow", 64, 20.0),
            measured("null", "fast", 64, 10.0),
            measured("null", "fast", 16, 1.0),
        ];
        relate(&mut all, &["slow".into(), "fast".into()]);
        let found = all.map(|each| (each.coefficient.unwrap(), each.coefficient_null.unwrap()));
        assert_eq!(found[..3], [(3.0, "slow".into()), (6.0, "fast".into()), (1.0, "slow".into())]);
    }

    #[test]
    fn scaling_compares_equal_work() {
        let with = |split, ns| {
            let mut two = measured("aes-128-ctr", "a", 64, ns);
            (two.case.threads, two.case.split) = (2, split);
            two
        };
        let mut all = [with(false, 125.0), with(true, 62.5), measured("aes-128-ctr", "a", 64, 100.0)];
        relate(&mut all, &[]);
        for scaling in all[..2].iter().map(|each| each.scaling.unwrap()) {
            assert!((scaling.speed_up.value - 1.6).abs() < 1e-9);
            assert_eq!((scaling.efficiency, scaling.time_saved_percent), (0.8, 37.5));
        }
        assert_eq!(all[2].scaling, None);
    }

    #[test]
    fn a_time_that_does_not_grow_is_noted() {
        let mut all = [
            ("flat", 16, 90.0),
            ("flat", 16_384, 90.5),
            ("sound", 16, 90.0),
            ("sound", 64, 89.0),
            ("sound", 16_384, 900.0),
        ]
        .map(|(implementation, bytes, ns)| measured("sha256", implementation, bytes, ns));
        relate(&mut all, &[]);
        assert_eq!(all.map(|each| each.notes.len()), [0, 1, 0, 0, 0]);
    }
}
