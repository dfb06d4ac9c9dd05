//! The sizes at which one series overtakes another.

use ciphergauge_results::Case;

use crate::{
    grouped,
    model::{Fit, first_size},
};

/// Powers of two and their halfway points are tried, from here on: whole blocks, so that small steps make no crossings.
const SMALLEST_BYTES: u64 = 16;
/// A crossing is sought this many times beyond the largest size measured.
const REACH: u64 = 4;
/// The pairs grow with the square of this.
pub const MOST_CROSSED_SERIES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// Places among the fits.
    pub faster_below: usize,
    pub faster_above: usize,
    pub bytes: u64,
    /// The nearest sizes on either side at which the two intervals do not overlap.
    pub between: (u64, u64),
    pub is_extrapolated: bool,
}

/// Between implementations of one case, or the two series of a table. More than [`MOST_CROSSED_SERIES`] of one case are
/// passed over. With `every_pair`, between all series of one operation, on any machine; a table's may be of any operation.
pub fn crossings(fits: &[Fit], every_pair: bool) -> Vec<Crossing> {
    let case = |place: usize| fits[place].series.case.as_ref();
    let shared = |place: &usize| {
        case(*place).filter(|_| !every_pair).map(|case| Case { implementation: String::new(), ..case.clone() })
    };
    let mut pairs = Vec::new();
    for (case, places) in grouped(0..fits.len(), shared) {
        if places.len() <= if case.is_some() || every_pair { MOST_CROSSED_SERIES } else { 2 } {
            pairs.extend(places.iter().flat_map(|a| places.iter().filter(move |b| a < *b).map(move |b| [*a, *b])));
        }
    }
    pairs.retain(|[a, b]| case(*a).zip(case(*b)).is_none_or(|(a, b)| a.operation == b.operation));
    pairs.sort_unstable();
    pairs.into_iter().flat_map(|pair| of_pair(fits, pair)).collect()
}

/// The operations of `fits`. Series of different ones are never compared.
pub fn crossed_operations(fits: &[Fit]) -> Vec<&str> {
    let operations = fits.iter().filter_map(|fit| Some(fit.series.case.as_ref()?.operation.as_str()));
    grouped(operations, |operation| *operation).into_iter().map(|(operation, _)| operation).collect()
}

fn of_pair(fits: &[Fit], places: [usize; 2]) -> Vec<Crossing> {
    let pair = places.map(|place| &fits[place]);
    let predict = |bytes: u64| pair.map(|fit| fit.model.predict(bytes));
    // The cost of one message. Cycles leave out the frequency's drift, but compare only on one machine.
    let [first, second] = pair.map(|fit| fit.series.case.as_ref().map(|case| &case.machine));
    let costs = |bytes: u64| {
        let both = predict(bytes);
        let have_cycles = first == second && both.iter().all(|each| each.cycles.is_some());
        [0, 1].map(|side| {
            (if have_cycles { both[side].cost() } else { both[side].ns })
                .scaled(1.0 / pair[side].series.messages_per_call())
        })
    };
    let leader = |bytes: u64| {
        let ends = costs(bytes).map(|cost| (cost.low.unwrap_or(cost.value), cost.high.unwrap_or(cost.value)));
        Some((bytes, (0..2).find(|side| ends[*side].1 > 0.0 && ends[*side].1 < ends[1 - side].0)?))
    };
    let [(a_smallest, a_largest), (b_smallest, b_largest)] = pair.map(|fit| fit.series.range());
    let smallest = a_smallest.min(b_smallest).clamp(SMALLEST_BYTES, 1 << 60).next_power_of_two() / 2;
    let doublings =
        std::iter::successors(Some(smallest), |bytes| bytes.checked_mul(2).filter(|bytes| *bytes < 1 << 62));
    let sizes =
        doublings.flat_map(|bytes| [bytes, bytes + bytes / 2]).filter(|bytes| bytes.is_multiple_of(SMALLEST_BYTES));
    let leads: Vec<(u64, usize)> =
        sizes.take_while(|bytes| bytes / REACH <= a_largest.max(b_largest)).filter_map(leader).collect();
    let crossing = |leads: &[(u64, usize)]| {
        let [(from, below), (to, above)] = [leads[0], leads[1]];
        let bytes = first_size(from, to, |bytes| {
            let costs = costs(bytes);
            costs[above].value <= costs[below].value
        });
        let is_extrapolated = predict(bytes).iter().any(|each| each.is_extrapolated);
        Crossing {
            faster_below: places[below],
            faster_above: places[above],
            bytes,
            between: (from, to),
            is_extrapolated,
        }
    };
    leads.windows(2).filter(|leads| leads[0].1 != leads[1].1).map(crossing).collect()
}
