//! Models, predictions and advice, on invented measurements whose true costs are known.

mod advice;
mod curves;
mod lines;
mod predictions;
mod tuning;

use ciphergauge_analysis::model::{Fit, Model, Series};
use ciphergauge_import::{Point, Table};
use ciphergauge_results::{Case, Estimate, Grade, Measurement, Results};

/// At 2,500 MHz.
const CYCLE_NS: f64 = 0.4;

/// `names` is the algorithm, the implementation and the operation.
fn measured(names: &str, bytes: u64, cycles: f64) -> Measurement {
    let [algorithm, implementation, operation] = [0, 1, 2].map(|place| names.split(' ').nth(place).unwrap().to_owned());
    let case = Case { algorithm, implementation, operation, bytes: Some(bytes), threads: 1, ..Case::default() };
    let ns = Estimate::with_relative_width(cycles * CYCLE_NS, Some(1.005 * 1.05 - 1.0));
    Measurement {
        cycles: Some(Estimate::with_relative_width(cycles, Some(0.005))),
        as_run_ns: Some(ns.scaled(1.25)),
        ..Measurement::new(case, ns, Grade::Quiet)
    }
}

fn at_sizes(names: &str, sizes: impl IntoIterator<Item = u64>, cycles: impl Fn(f64) -> f64) -> Vec<Measurement> {
    sizes.into_iter().map(|bytes| measured(names, bytes, cycles(bytes as f64))).collect()
}

fn doublings() -> impl Iterator<Item = u64> {
    (4..=16).map(|power| 1 << power)
}

fn results(measurements: Vec<Measurement>) -> Results {
    Results { measurements, ..Results::default() }
}

fn fits(results: &Results) -> Vec<Fit> {
    Series::from_results(results).iter().map(|series| Fit::new(series, Model::fit).unwrap()).collect()
}

fn table(points: impl IntoIterator<Item = (u64, f64)>) -> Series {
    let points = points.into_iter().map(|(bytes, ns)| Point { bytes, ns }).collect();
    let series = vec![ciphergauge_import::Series { name: "mine".into(), labels: Vec::new(), points }];
    Series::from_table(Table { series, warnings: Vec::new() }).remove(0)
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, share: f64) {
    assert!((actual / expected - 1.0).abs() <= share, "{actual} is not {expected}");
}

fn covers(estimate: Estimate, value: f64) -> bool {
    (estimate.low.unwrap()..=estimate.high.unwrap()).contains(&value)
}
