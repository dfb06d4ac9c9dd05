//! Arithmetic on estimates.

use ciphergauge_analysis::relations::ratio;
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
