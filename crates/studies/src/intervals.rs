//! Arithmetic on estimates.

use ciphergauge_analysis::{
    relations::ratio,
    statistics::{mean, standard_deviation},
};
use ciphergauge_results::Estimate;

use crate::formula::Operator;

pub(crate) fn exact(value: f64) -> Estimate {
    Estimate::with_relative_width(value, Some(0.0))
}

pub(crate) fn ends(estimate: Estimate) -> Option<[f64; 2]> {
    Some([estimate.low?, estimate.high?])
}

/// Products and ratios of positive estimates take their errors as independent. Everything else takes the worst case,
/// since the terms of a sum usually share theirs.
pub(crate) fn apply(left: Estimate, operator: Operator, right: Estimate) -> Estimate {
    let are_positive = [left, right].iter().all(|each| each.low.is_some_and(|low| low > 0.0));
    match operator {
        Operator::Times if are_positive => ratio(left, ratio(exact(1.0), right)),
        Operator::Over if are_positive => ratio(left, right),
        Operator::Over if ends(right).is_some_and(|[low, high]| low * high <= 0.0) => {
            Estimate::bare(left.value / right.value)
        }
        Operator::Plus => worst_case(left, right, |a, b| a + b),
        Operator::Minus => worst_case(left, right, |a, b| a - b),
        Operator::Times => worst_case(left, right, |a, b| a * b),
        Operator::Over => worst_case(left, right, |a, b| a / b),
    }
}

fn worst_case(left: Estimate, right: Estimate, work: fn(f64, f64) -> f64) -> Estimate {
    let corners = ends(left).zip(ends(right)).map(|([a, b], [c, d])| [work(a, c), work(a, d), work(b, c), work(b, d)]);
    let extreme = |pick: fn(f64, f64) -> f64| corners.and_then(|corners| corners.into_iter().reduce(pick));
    Estimate { value: work(left.value, right.value), low: extreme(f64::min), high: extreme(f64::max) }
}

pub(crate) fn weighted_sum(terms: impl IntoIterator<Item = (f64, Estimate)>) -> Estimate {
    let weighted = terms.into_iter().map(|(weight, term)| apply(exact(weight), Operator::Times, term));
    weighted.fold(exact(0.0), |sum, term| apply(sum, Operator::Plus, term))
}

/// `samples` are at least two, here and below.
pub(crate) fn mean_of(samples: &[f64]) -> Estimate {
    let location = mean(samples);
    Estimate::with_relative_width(location.value, location.half_width().map(|half| half / location.value))
}

/// A variance is a mean of squares, and takes its error from theirs. That holds for heavy tails too.
pub(crate) fn deviation_of(samples: &[f64]) -> Estimate {
    let centre = mean(samples).value;
    let variance = mean(&Vec::from_iter(samples.iter().map(|each| (each - centre).powi(2))));
    let width = variance.half_width().map(|half| if half > 0.0 { (half / variance.value / 2.0).exp_m1() } else { 0.0 });
    Estimate::with_relative_width(standard_deviation(samples), width)
}

/// By Fisher's transformation. Three points or fewer leave every value open.
pub(crate) fn correlation_of(value: f64, points: usize) -> Estimate {
    let end = |side: f64| match points {
        ..=3 => side,
        _ => (value.clamp(-1.0, 1.0).atanh() + side * 1.96 / (points as f64 - 3.0).sqrt()).tanh(),
    };
    Estimate { value, low: Some(end(-1.0)), high: Some(end(1.0)) }
}

pub(crate) fn squared(estimate: Estimate) -> Estimate {
    let square = worst_case(estimate, estimate, |a, b| a * b);
    Estimate { low: square.low.map(|low| low.max(0.0)), ..square }
}

#[test]
fn a_correlation_has_fishers_interval() {
    // tanh(1.4722 ± 0.6533)
    let Estimate { low, high, .. } = correlation_of(0.9, 12);
    assert_eq!([low, high].map(|end| (end.unwrap() * 1e3).round()), [674.0, 972.0]);
    assert_eq!(squared(correlation_of(0.5, 3)).low, Some(0.0));
}
