//! What a use case's calls cost one contender, from whatever was measured of it.

use std::{cell::OnceCell, collections::BTreeSet};

use ciphergauge_catalog::Operation;
use ciphergauge_results::{Case, Estimate, Grade};

use super::{Call, Choice, Contender, Doubt, IMPORTED_MARGIN, evidence::Evidence, ranking::Part};
use crate::{
    model::{Model, Point, Prediction, Series},
    summary,
};

/// How far the cost of a related operation may be from that of the one wanted.
pub(super) const STAND_IN_WIDTH: f64 = 0.1;
/// What starting and ending a message, or setting a key, may cost. OpenSSL 3's AEADs take about half of it.
const SET_UP_NS: f64 = 1000.0;

/// What one timed call was, the nearest to a whole message first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loop {
    Message,
    /// The tool's output does not say.
    Unknown,
    /// One more piece of a running message.
    Stream,
    /// One more byte.
    Slope,
}

impl Loop {
    /// `None` for an operation that does not encrypt, decrypt or hash a message.
    pub fn of(operation: &str) -> Option<Self> {
        match operation {
            "encrypt" | "decrypt" | "digest" => Some(Self::Message),
            "stream-or-encrypt" | "stream-or-decrypt" | "call" => Some(Self::Unknown),
            "stream" | "stream-decrypt" => Some(Self::Stream),
            _ => Self::of(operation.strip_suffix("-per-byte").filter(|rest| !rest.ends_with("-per-byte"))?)
                .and(Some(Self::Slope)),
        }
    }
}

struct Source<'a> {
    series: &'a Series,
    case: &'a Case,
    kind: Loop,
    model: OnceCell<Option<Model>>,
}

pub(super) struct Costing<'a> {
    pub contender: Contender,
    /// Never empty.
    sources: Vec<Source<'a>>,
    doubts: BTreeSet<Doubt>,
    shared_drift: f64,
}

/// Noisy calls that make up less of a cost than this do not make the whole noisy.
const MINOR_SHARE: f64 = 0.25;

impl<'a> Costing<'a> {
    /// `None` if no series is of messages.
    pub fn new(contender: Contender, series: &[&'a Series], evidence: &Evidence) -> Option<Self> {
        let (doubts, shared_drift) = (evidence.doubts(&contender), evidence.shared_drift);
        let source = |series: &&'a Series| {
            let case = series.case.as_ref()?;
            Some(Source { series, case, kind: Loop::of(&case.operation)?, model: OnceCell::new() })
        };
        let sources = Vec::from_iter(series.iter().filter_map(source));
        (!sources.is_empty()).then_some(Self { contender, sources, doubts, shared_drift })
    }

    /// That of its first series.
    pub fn operation(&self) -> &str {
        &self.sources[0].case.operation
    }

    /// The largest size of each series that has sizes.
    pub fn largest_sizes(&self) -> impl Iterator<Item = u64> {
        let sized = self.sources.iter().filter(|source| source.kind != Loop::Slope);
        sized.map(|source| source.series.range().1).filter(|bytes| *bytes > 0)
    }

    /// Its best loop, and the figure of that for the shortest message.
    pub fn shortest(&self) -> (Loop, Point) {
        let source = self.sources.iter().min_by_key(|source| source.distance(Operation::Encrypt));
        source.map(|source| (source.kind, source.series.points[0])).expect("there is a source")
    }

    /// `None` if it was measured at only one size, and a call has another.
    pub fn choice(&self, calls: &[Call]) -> Option<Choice> {
        let (mut doubts, mut noisy_ns) = (self.doubts.clone(), 0.0);
        let part = |call: &Call| {
            let mut sources = Vec::from_iter(&self.sources);
            sources.sort_by_key(|source| source.distance(call.operation));
            let part = sources.into_iter().find_map(|source| source.part(call, &mut doubts))?;
            noisy_ns += if doubts.remove(&Doubt::Noisy) { part.share * part.call.ns.value } else { 0.0 };
            Some(part.without_drift(self.shared_drift))
        };
        let parts = calls.iter().map(part).collect::<Option<_>>()?;
        let mut choice = Choice::new(self.contender.clone(), parts, doubts);
        let doubt = if noisy_ns < MINOR_SHARE * choice.call.ns.value { Doubt::PartlyNoisy } else { Doubt::Noisy };
        choice.doubts.extend((noisy_ns > 0.0).then_some(doubt));
        Some(choice)
    }
}

impl Source<'_> {
    /// How unlike the wanted operation it is. Work in place is the same work, so it is no stand-in.
    fn distance(&self, wanted: Operation) -> (Loop, bool, bool, bool) {
        let is_reversed = self.case.operation.contains("decrypt") != (wanted == Operation::Decrypt);
        (self.kind, self.case.fresh_key, is_reversed, self.case.in_place)
    }

    fn part(&self, call: &Call, doubts: &mut BTreeSet<Doubt>) -> Option<Part> {
        let (timed, compared) = self.at(call.bytes, doubts)?;
        let Case { operation, fresh_key, .. } = self.case;
        let is_stand_in = operation != call.operation.name() || *fresh_key;
        let stand_in = format!("{operation}{}", if *fresh_key { " with a fresh key" } else { "" });
        doubts.extend(is_stand_in.then_some(Doubt::StandIn(call.operation, stand_in)));
        // A piece of a stream lacks a message's set-up, and a fresh key adds one. On short messages that is most of the cost.
        let set_up = SET_UP_NS / timed.ns.value;
        let widen = |estimate| {
            let Estimate { value, low, high } = widened(estimate, if is_stand_in { STAND_IN_WIDTH } else { 0.0 });
            let low = low.map(|low| if *fresh_key { (low - set_up * value).max(low / 10.0) } else { low });
            let high = high.map(|high| if self.kind == Loop::Message { high } else { high + set_up * value });
            Estimate { value, low, high }
        };
        let whole = Prediction { ns: widen(timed.ns), cycles: timed.cycles.map(widen), ..timed };
        let is_imported = self.series.points[0].grade == Grade::Imported;
        let compared = if is_imported { Prediction { ns: compared, ..timed } } else { whole };
        Some(Part { call: whole, compared, share: call.share })
    }

    /// The cost of the timed operation at a size, and its time with only the error of the figures that it rests on.
    fn at(&self, bytes: u64, doubts: &mut BTreeSet<Doubt>) -> Option<(Prediction, Estimate)> {
        let points = &self.series.points;
        let width = |point: &Point| point.ns.relative_width().unwrap_or(f64::INFINITY);
        let at_size = points.iter().filter(|point| point.bytes == bytes || self.kind == Loop::Slope);
        if let Some(&Point { ns, cycles, as_run_ns, grade, .. }) = at_size.min_by(|a, b| width(a).total_cmp(&width(b)))
        {
            doubts.extend((grade == Grade::Noisy).then_some(Doubt::Noisy));
            let ns = if self.kind == Loop::Slope { ns.scaled(bytes.max(1) as f64) } else { ns };
            return Some((Prediction { ns, cycles, as_run_ns, is_extrapolated: false }, ns));
        }
        let modelled = self.model.get_or_init(|| Model::fit(self.series).ok()).as_ref()?.predict(bytes);
        doubts.insert(if modelled.is_extrapolated { Doubt::Extrapolated } else { Doubt::Interpolated });
        doubts.extend(self.series.is_mostly_noisy().then_some(Doubt::Noisy));
        // Below the smallest size the fixed cost decides, and only the model's interval shows how little is known of it.
        let Some(below) = points.iter().rfind(|point| point.bytes < bytes) else {
            return Some((modelled, modelled.ns));
        };
        let above = points.iter().find(|point| point.bytes > bytes);
        // Another tool's few sizes show no steps, so they are joined by straight lines. That keeps a ratio that holds at every size.
        let value = above.filter(|_| below.grade == Grade::Imported).map_or(modelled.ns.value, |above| {
            let share = (bytes - below.bytes) as f64 / (above.bytes - below.bytes) as f64;
            below.ns.value + share * (above.ns.value - below.ns.value)
        });
        let error = width(below).max(above.map_or(0.0, width));
        let ns = modelled.ns.scaled(value / modelled.ns.value);
        Some((Prediction { ns, ..modelled }, Estimate::with_relative_width(value, Some(error))))
    }
}

/// A figure without an interval gets that of another tool's first.
pub(super) fn widened(estimate: Estimate, width: f64) -> Estimate {
    let assumed = Estimate::with_relative_width(estimate.value, Some(IMPORTED_MARGIN));
    summary::widened(
        Estimate { low: estimate.low.or(assumed.low), high: estimate.high.or(assumed.high), ..estimate },
        width,
    )
}
