//! Tells a change in the fixed cost of a message from a change in the cost of each byte.
//!
//! Cost is not a straight line in size, so only the smallest and the largest size are used: the one is nearly all
//! fixed cost, and the other nearly none.

use std::collections::BTreeMap;

use ciphergauge_results::{Case, Estimate};
use serde::Serialize;

use super::{Cause, Comparison, Unit, Verdict};

/// Sizes closer together than this cannot tell the two costs apart.
const LEAST_SIZE_RATIO: u64 = 4;
/// A part that makes up this share of a difference is named alone.
const MOST_OF_IT: f64 = 0.8;
/// A long message takes more calls and other paths than a short one, so this much of a change in one cost can pass for
/// a change in the other. From OpenSSL 1.1.1 to 3.0, GCM gained 620 cycles at 16 B, 690 at 1420 B and 750 at 16 KiB.
const SPILL: f64 = 0.3;

/// One of the two costs, before and after.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Shift {
    pub old: f64,
    pub new: f64,
    pub verdict: Verdict,
}

/// The two costs of cases that differ only in size.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Attribution {
    /// The cases, without `bytes`.
    pub old: Case,
    pub new: Case,
    pub unit: Unit,
    /// The two sizes that it rests on.
    pub sizes: [u64; 2],
    /// Each is null where the line through the two sizes would make it negative.
    pub fixed: Option<Shift>,
    pub per_byte: Option<Shift>,
}

/// Also gives each slower or faster comparison its cause, where that can be told.
pub(super) fn attribute(comparisons: &mut [Comparison], references: &[Comparison]) -> Vec<Attribution> {
    let series_of = |each: &Comparison| {
        (Case { bytes: None, ..each.old.clone() }, Case { bytes: None, ..each.new.clone() }, each.unit)
    };
    let mut series: BTreeMap<_, Vec<Comparison>> = BTreeMap::new();
    for each in comparisons.iter().chain(references).filter(|each| each.same_operation && each.bytes.is_some()) {
        series.entry(series_of(each)).or_default().push(each.clone());
    }
    let (mut attributions, mut places) = (Vec::<Attribution>::new(), BTreeMap::new());
    for each in comparisons {
        let key = series_of(each);
        if let Some(attribution) = series.remove(&key).and_then(|members| split(&members)) {
            places.insert(key.clone(), attributions.len());
            attributions.push(attribution);
        }
        let own = places.get(&key).map(|place| &attributions[*place]);
        each.cause = own.filter(|_| each.verdict.is_change()).and_then(|attribution| cause(attribution, each));
    }
    attributions
}

fn split(series: &[Comparison]) -> Option<Attribution> {
    let (small, large) = (series.iter().min_by_key(|each| each.bytes)?, series.iter().max_by_key(|each| each.bytes)?);
    let sizes = [small.bytes?, large.bytes?];
    if sizes[1] < sizes[0].max(1).saturating_mul(LEAST_SIZE_RATIO) {
        return None;
    }
    let [few, many] = sizes.map(|bytes| bytes as f64);
    // Each cost is a weighted difference: it grows with one size's cost and falls with the other's.
    let shift = |(plus, plus_weight): (&Comparison, f64), (minus, minus_weight): (&Comparison, f64)| {
        let cost = |plus_ratio: f64, minus_ratio: f64| {
            (plus.old_cost * plus_ratio * plus_weight - minus.old_cost * minus_ratio * minus_weight) / (many - few)
        };
        let (old, new) = (cost(1.0, 1.0), cost(plus.ratio.value, minus.ratio.value));
        let end = |plus: Option<f64>, minus: Option<f64>| Some(cost(plus?, minus?) / old);
        let (low, high) = (end(plus.ratio.low, minus.ratio.high), end(plus.ratio.high, minus.ratio.low));
        let others_change = cost(1.0, minus.ratio.value) - old;
        let verdict = match Verdict::of(Estimate { value: new / old, low, high }) {
            verdict if verdict.is_change() && (new - old).abs() < SPILL * others_change.abs() => Verdict::Unsure,
            verdict => verdict,
        };
        (old > 0.0 && new > 0.0).then_some(Shift { old, new, verdict })
    };
    Some(Attribution {
        old: Case { bytes: None, ..small.old.clone() },
        new: Case { bytes: None, ..small.new.clone() },
        unit: small.unit,
        sizes,
        fixed: shift((small, many), (large, few)),
        per_byte: shift((large, 1.0), (small, 1.0)),
    })
}

fn cause(attribution: &Attribution, comparison: &Comparison) -> Option<Cause> {
    let difference = comparison.old_cost * (comparison.ratio.value - 1.0);
    let share = |shift: Option<Shift>, count: f64| {
        let sure = shift.filter(|shift| shift.verdict == comparison.verdict);
        sure.map_or(0.0, |shift| (shift.new - shift.old) * count / difference)
    };
    let (fixed, per_byte) = (share(attribution.fixed, 1.0), share(attribution.per_byte, comparison.bytes? as f64));
    match fixed + per_byte {
        // Something else moved, such as the cost of a remainder at this size.
        explained if explained < 0.5 => None,
        explained if fixed >= MOST_OF_IT * explained => Some(Cause::Fixed),
        explained if per_byte >= MOST_OF_IT * explained => Some(Cause::PerByte),
        _ => Some(Cause::Both),
    }
}
