//! What one unbroken run of calls shows: its mean beside its median, and the stalls that part the two.

use super::{Sample, sample::QUIET_PEER};
use crate::{
    quiet::QuietLevel,
    statistics::{mean, median, quantile, sorted, standard_deviation},
};

/// A piece is held against this many neighbours on each side, which shared its busy or quiet spell.
const NEIGHBOURS: usize = 5;
/// No busy sibling makes a piece this many times as long as its neighbours.
const LONG_STALL: f64 = 3.0;
const LEAST_QUIET_PIECES: usize = 8;
const LEAST_QUIET_SHARE: f64 = 0.1;
/// Stalls whose gaps deviate by less than this share come at regular intervals.
const REGULAR: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub struct Soak {
    /// In each piece.
    pub calls: u64,
    /// Not empty.
    pub pieces: Vec<Sample>,
    /// A few more pieces, from a later quiet spell of the same process. Empty unless the soak ended on a busy core.
    pub tail: Vec<Sample>,
    /// Pieces of work that never stalls, timed straight afterwards. Empty if there was nothing to explain.
    pub control: Vec<Sample>,
    /// The CPU time of the process's other threads, until they came to rest.
    pub background_ns: f64,
    /// Whether they were still at work when the wait for them ended.
    pub has_backlog: bool,
}

impl Soak {
    pub fn ns(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.ns).sum()
    }

    pub fn all_calls(&self) -> u64 {
        self.calls * self.pieces.len() as u64
    }

    /// By how much its mean is over or under its median, as a share.
    pub fn excess(&self, level: QuietLevel) -> f64 {
        Profile::of(&self.pieces, level).excess()
    }

    /// Whether it shows what a call costs on a quiet core once the process has aged.
    pub fn shows_age(&self, level: QuietLevel) -> bool {
        self.aged(level).is_quiet
    }

    pub(super) fn later_half(&self, level: QuietLevel) -> Profile {
        Profile::of(&self.pieces[self.pieces.len() / 2..], level)
    }

    /// The later half, at the level of its tail if only that was quiet.
    pub(super) fn aged(&self, level: QuietLevel) -> Profile {
        let late = self.later_half(level);
        let tail = (!self.tail.is_empty()).then(|| Profile::of(&self.tail, level));
        match tail.filter(|tail| tail.is_quiet && !late.is_quiet) {
            None => late,
            Some(tail) => {
                let [mean, stall, in_long_stalls] =
                    [late.mean, late.stall, late.in_long_stalls].map(|cost| cost * tail.median / late.median);
                Profile { mean, stall, in_long_stalls, stalls: late.stalls, ..tail }
            }
        }
    }

    /// The excess of the control, which is what the machine adds to any work.
    pub(super) fn machine_excess(&self, level: QuietLevel) -> f64 {
        if self.control.is_empty() { 0.0 } else { Profile::of(&self.control, level).excess().max(0.0) }
    }
}

/// Costs are of a piece on a quiet core, in cycles, or in nanoseconds where there are no witnesses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    pub median: f64,
    pub mean: f64,
    /// Of a piece without a stall, even where most have one.
    pub least: f64,
    /// The size of the stalls that make up most of what the mean has above that.
    pub stall: f64,
    /// How many of about that size there were.
    pub stalls: usize,
    /// The part of the mean that comes from stalls which no busy sibling could explain.
    pub in_long_stalls: f64,
    /// Whether enough pieces had quiet brackets. If not, the costs may all be too high by one factor.
    pub is_quiet: bool,
}

struct Piece {
    cost: f64,
    is_quiet: bool,
    is_long: bool,
    has_slept: bool,
}

impl Profile {
    /// `samples` are not empty.
    ///
    /// A stall is likelier than a plain piece to meet a busy spell, so choosing pieces by their brackets would drop
    /// stalls. Long ones and sleeps are therefore counted among all pieces, and only their size comes from the quiet ones.
    pub fn of(samples: &[Sample], level: QuietLevel) -> Self {
        let costs = Vec::from_iter(samples.iter().map(Sample::running_cost));
        let peers =
            sorted(samples.iter().filter(|each| each.has_quiet_brackets(level)).filter_map(Sample::peer_witness));
        let slowest_peer = (!peers.is_empty()).then(|| QUIET_PEER * quantile(&peers, 0.1));
        let is_quiet = |at: usize| {
            let piece = &samples[at];
            (piece.has_quiet_brackets(level) && piece.peer_witness() <= slowest_peer) || piece.is_mostly_asleep()
        };
        let quiet = Vec::from_iter((0..costs.len()).filter(|at| is_quiet(*at)).map(|at| costs[at]));
        let least_quiet = (LEAST_QUIET_SHARE * costs.len() as f64).max(LEAST_QUIET_PIECES.min(costs.len()) as f64);
        let has_enough = quiet.len() as f64 >= least_quiet;
        let middle = median(if has_enough { quiet } else { costs.clone() });
        let piece = |at: usize| {
            let around = median(costs[at.saturating_sub(NEIGHBOURS)..costs.len().min(at + NEIGHBOURS + 1)].to_vec());
            let is_quiet = has_enough && is_quiet(at);
            let cost = if is_quiet { costs[at] } else { costs[at] * middle / around };
            Piece { cost, is_quiet, is_long: costs[at] > LONG_STALL * around, has_slept: samples[at].asleep_ns > 0.0 }
        };
        let pieces = Vec::from_iter((0..costs.len()).map(piece));

        let trusted = sorted(pieces.iter().filter(|each| each.is_quiet || !has_enough).map(|each| each.cost));
        let least = quantile(&trusted, 0.1).min(middle);
        let stall = weighted_median(sorted(pieces.iter().map(|each| (each.cost - least).max(0.0))));
        let stalled = Vec::from_iter((0..pieces.len()).filter(|at| pieces[*at].cost - least >= stall / 2.0));
        let pieces = whole_periods(&pieces, &stalled);
        let [plain, slept, long] = [(false, false), (false, true), (true, false)].map(|kind| {
            let stratum =
                Vec::from_iter(pieces.iter().filter(|each| (each.is_long, each.has_slept && !each.is_long) == kind));
            let has_quiet = stratum.iter().any(|each| each.is_quiet);
            let used = Vec::from_iter(stratum.iter().filter(|each| each.is_quiet || !has_quiet).map(|each| each.cost));
            if used.is_empty() {
                0.0
            } else {
                (mean(&used).value - middle) * stratum.len() as f64 / pieces.len() as f64
            }
        });
        let (mean, stalls) = (middle + plain + slept + long, stalled.len());
        Self { median: middle, mean, least, stall, stalls, in_long_stalls: long, is_quiet: has_enough }
    }

    pub fn excess(&self) -> f64 {
        self.mean / self.median - 1.0
    }
}

/// The value below which half of the total lies. `values` are sorted, and not empty.
fn weighted_median(values: Vec<f64>) -> f64 {
    let mut left = values.iter().sum::<f64>() / 2.0;
    let reaches_half = |value: &f64| {
        left -= value;
        left <= 0.0
    };
    values.into_iter().find(reaches_half).unwrap_or(0.0)
}

/// A soak ends in mid-period, and most likely just after a stall. Regular ones are counted from the first to the last.
fn whole_periods<'a>(pieces: &'a [Piece], stalled: &[usize]) -> &'a [Piece] {
    let gaps = Vec::from_iter(stalled.windows(2).map(|pair| (pair[1] - pair[0]) as f64));
    let is_regular = gaps.len() > 1 && standard_deviation(&gaps) < REGULAR * mean(&gaps).value;
    let span = stalled.last().zip(stalled.first()).map_or(0, |(last, first)| last - first);
    // A burst of stalls has even gaps too, but says nothing of the rest of the soak.
    if is_regular && span * (gaps.len() + 3) >= pieces.len() * gaps.len() {
        &pieces[stalled[0] + 1..=stalled[0] + span]
    } else {
        pieces
    }
}
