//! What a use case's calls cost in one implementation of one algorithm, from whatever was measured of it.

use std::{cell::OnceCell, collections::BTreeSet};

use ciphergauge_catalog::Operation;
use ciphergauge_results::{Estimate, Grade};

use super::Call;
use crate::model::{Model, Point, Prediction, Series};

/// The error assumed of another tool's figure, which comes with no interval.
const UNKNOWN_WIDTH: f64 = 0.1;
/// How far the cost of a related operation may be from that of the one wanted.
pub(super) const STAND_IN_WIDTH: f64 = 0.1;
/// What starting and ending a message, or setting a key, may cost. OpenSSL 3's AEADs take about half of it.
const SET_UP_NS: f64 = 1000.0;

/// What weakens a figure.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    Noisy,
    /// The operation that the use case uses was not measured; the second one was.
    StandIn(Operation, String),
    /// A size of the use case was not measured, but lies between sizes that were.
    Interpolated,
    Extrapolated,
    /// Another tool measured it.
    Imported,
}

pub(super) struct Costing<'a> {
    series: Vec<(&'a Series, OnceCell<Option<Model>>)>,
    pub doubts: BTreeSet<Doubt>,
}

impl<'a> Costing<'a> {
    /// `series` are of one thread. Those with options whose effect is not known here are passed over.
    pub fn new(series: &[&'a Series]) -> Self {
        let plain = series.iter().filter(|series| series.case.as_ref().is_none_or(|case| case.options.is_empty()));
        Self { series: plain.map(|series| (*series, OnceCell::new())).collect(), doubts: BTreeSet::new() }
    }

    /// `None` if nothing like it was measured, or only at one other size.
    pub fn cost(&mut self, call: &Call) -> Option<Prediction> {
        self.series.sort_by_key(|(series, _)| distance(series, call.operation));
        let (series, prediction, doubts) = self.series.iter().find_map(|(series, model)| {
            let at_size = series.points.iter().filter(|point| point.bytes == call.bytes);
            let width = |point: &&Point| point.ns.relative_width().unwrap_or(f64::INFINITY);
            if let Some(&Point { ns, cycles, as_run_ns, grade, .. }) =
                at_size.min_by(|a, b| width(a).total_cmp(&width(b)))
            {
                let doubts = [(grade == Grade::Noisy).then_some(Doubt::Noisy), None];
                return Some((series, Prediction { ns, cycles, as_run_ns, is_extrapolated: false }, doubts));
            }
            let prediction = model.get_or_init(|| Model::fit(series).ok()).as_ref()?.predict(call.bytes);
            let modelled = if prediction.is_extrapolated { Doubt::Extrapolated } else { Doubt::Interpolated };
            Some((series, prediction, [series.is_mostly_noisy().then_some(Doubt::Noisy), Some(modelled)]))
        })?;
        let case = series.case.as_ref()?;
        let is_stand_in = case.operation != call.operation.name() || case.fresh_key;
        let stand_in = format!("{}{}", case.operation, if case.fresh_key { " with a fresh key" } else { "" });
        self.doubts.extend(doubts.into_iter().flatten());
        self.doubts.extend(is_stand_in.then_some(Doubt::StandIn(call.operation, stand_in)));
        self.doubts.extend((series.points[0].grade == Grade::Imported).then_some(Doubt::Imported));
        // A piece of a stream lacks a message's set-up, and a fresh key adds one. On short messages that is most of the cost.
        let set_up = SET_UP_NS / prediction.ns.value;
        let (lacks, adds) = (case.operation.starts_with(Operation::Stream.name()), case.fresh_key);
        let widen = |estimate| {
            let Estimate { value, low, high } = widened(estimate, if is_stand_in { STAND_IN_WIDTH } else { 0.0 });
            let low = low.map(|low| if adds { (low - set_up * value).max(low / 10.0) } else { low });
            Estimate { value, low, high: high.map(|high| if lacks { high + set_up * value } else { high }) }
        };
        Some(Prediction { ns: widen(prediction.ns), cycles: prediction.cycles.map(widen), ..prediction })
    }
}

/// How unlike the wanted operation a series is. Work in place is the same work, so it is no stand-in.
fn distance(series: &Series, wanted: Operation) -> Option<(bool, bool, bool, bool)> {
    let case = series.case.as_ref()?;
    Some((case.operation == Operation::Stream.name(), case.fresh_key, case.operation != wanted.name(), case.in_place))
}

pub(super) fn widened(estimate: Estimate, width: f64) -> Estimate {
    let Estimate { value, low, high } = estimate;
    let (low, high) = (low.unwrap_or(value / (1.0 + UNKNOWN_WIDTH)), high.unwrap_or(value * (1.0 + UNKNOWN_WIDTH)));
    Estimate { value, low: Some(low / (1.0 + width)), high: Some(high * (1.0 + width)) }
}
