//! A series as the models see it: one cost for each size, in cycles where there are any.

use ciphergauge_results::Estimate;

use super::Series;
use crate::{
    line::Line,
    statistics::{median, quantile, sorted},
};

/// Beyond these many sizes, neighbours are pooled, since a curve's work grows with the cube of their number.
const MOST_MEASURED_SIZES: usize = 512;
const MOST_TABLE_SIZES: usize = 64;
/// Fewer sizes cannot tell one stride from another, nor show that there are no steps.
const SIZES_FOR_A_STRIDE: usize = 24;
/// The error assumed of another tool's figure, which comes with no interval.
const IMPORTED_ERROR: f64 = 0.05;
/// No figure is taken as exact, whatever its interval says.
const LEAST_ERROR: f64 = 0.001;
/// How far a line usually misses a sound point. A point whose own error is larger weighs less.
const LINE_MISFIT: f64 = 0.03;

/// Why a series has no model. It continues a sentence that the series' name begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FitError {
    #[error("has only one size, and a model needs at least two")]
    OneSize,
    #[error("has no time above zero, so the clock was too coarse for it")]
    NoTime,
    #[error("has numbers too large or too small to calculate with")]
    OutOfRange,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Observation {
    pub bytes: f64,
    pub cost: f64,
    /// The cost's standard error, as a share of it. A table gives none.
    pub error: Option<f64>,
}

impl Observation {
    /// From 1 for a sound point towards 0 for a noisy one.
    pub fn reliability(&self) -> f64 {
        1.0 / (1.0 + (self.error.unwrap_or(0.0) / LINE_MISFIT).powi(2))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Observations {
    /// Smallest first; at least two.
    pub all: Vec<Observation>,
    /// The smallest and the largest size, before pooling.
    pub range: (u64, u64),
    /// The least cost above zero. Errors are shares of a cost or of this, whichever is more.
    pub floor: f64,
    /// The standard deviation between the points that were pooled, as a share.
    pub scatter: f64,
    /// Whether some stand for several sizes, which hides any steps.
    pub is_thinned: bool,
    pub clock: Option<Clock>,
}

/// Turns cycles into nanoseconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub cycle_ns: f64,
    /// How far the frequency wanders, as a share.
    pub drift: f64,
}

impl Clock {
    fn of(series: &Series) -> Option<Self> {
        let pairs: Vec<(Estimate, Estimate)> =
            series.all_points().map(|point| Some((point.ns, point.cycles?))).collect::<Option<_>>()?;
        let cycle_ns = median(pairs.iter().map(|(ns, cycles)| ns.value / cycles.value));
        let longest =
            |(ns, cycles): &(Estimate, Estimate)| ns.high.unwrap_or(ns.value) / cycles.high.unwrap_or(cycles.value);
        let stated = median(pairs.iter().map(longest)) / cycle_ns - 1.0;
        let seen = pairs.iter().map(|(ns, cycles)| (ns.value / cycles.value / cycle_ns).ln().abs().exp_m1());
        Some(Self { cycle_ns, drift: quantile(&sorted(seen), 0.95).max(stated) })
    }
}

impl Observations {
    pub fn of(series: &Series) -> Result<Self, FitError> {
        let sizes = series.sizes();
        if sizes < 2 {
            return Err(FitError::OneSize);
        }
        let clock = Clock::of(series);
        let observe = |place: usize| {
            let point = series.point(place);
            let cost = clock.and(point.cycles).unwrap_or(point.ns);
            let error = cost.relative_width().map_or(IMPORTED_ERROR, |width| (width / 2.0).max(LEAST_ERROR));
            Observation { bytes: point.bytes as f64, cost: cost.value, error: series.case.as_ref().map(|_| error) }
        };
        let costs = series.places().map(|place| observe(place).cost);
        let floor = costs.filter(|cost| *cost > 0.0).reduce(f64::min).ok_or(FitError::NoTime)?;
        let most = if series.case.is_some() { MOST_MEASURED_SIZES } else { MOST_TABLE_SIZES };
        Self { all: Vec::new(), range: series.range(), floor, scatter: 0.0, is_thinned: sizes > most, clock }
            .pooled(series.places().end, observe)
    }

    /// Whether they come from results, which say what was timed and how well, rather than from a table.
    pub fn are_measured(&self) -> bool {
        self.all[0].error.is_some()
    }

    pub fn may_miss_steps(&self) -> bool {
        self.are_measured() && self.all.len() < SIZES_FOR_A_STRIDE
    }

    /// The point for a line that weighs errors as shares of the cost, with `x` in the place of its size.
    pub fn weighted(&self, observation: &Observation, x: f64) -> (f64, f64, f64) {
        (x, observation.cost, observation.reliability() * self.weight_of(observation.cost))
    }

    pub fn weight_of(&self, cost: f64) -> f64 {
        (self.floor / cost.max(self.floor)).powi(2)
    }

    pub fn weighted_line(&self) -> Result<Line, FitError> {
        Line::fit_weighted(self.all.iter().map(|each| self.weighted(each, each.bytes))).ok_or(FitError::OutOfRange)
    }

    /// The mean error of `predicted`, one for each observation, as a share. Noisy points count for less.
    pub fn mean_error(&self, predicted: &[f64]) -> f64 {
        let error = |(each, predicted): (&Observation, &f64)| {
            each.reliability() * (predicted - each.cost).abs() / each.cost.max(self.floor)
        };
        self.all.iter().zip(predicted).map(error).sum::<f64>()
            / self.all.iter().map(Observation::reliability).sum::<f64>()
    }

    /// Fills `all` from `count` points. Each is made when it is needed, since a table may have millions.
    fn pooled(mut self, count: usize, observe: impl Fn(usize) -> Observation + Copy) -> Result<Self, FitError> {
        let weighted = (0..count).map(observe).map(|each| self.weighted(&each, each.bytes));
        let line = Line::fit_weighted(weighted).ok_or(FitError::OutOfRange)?;
        let (first, last) = (observe(0).bytes.ln_1p(), observe(count - 1).bytes.ln_1p());
        let pool_of = |each: Observation| match self.is_thinned {
            true => ((each.bytes.ln_1p() - first) / (last - first) * (MOST_TABLE_SIZES - 1) as f64).round(),
            false => each.bytes,
        };
        let (mut start, mut squares) = (0, 0.0);
        while start < count {
            let head = observe(start);
            let end = (start..count).find(|place| pool_of(observe(*place)) != pool_of(head)).unwrap_or(count);
            let pool = || (start..end).map(observe);
            let weight = |each: Observation| each.error.map_or(1.0, |error| error.powi(-2));
            let total: f64 = pool().map(weight).sum();
            let mean = |of: fn(Observation) -> f64| {
                of(head) + pool().map(|each| weight(each) * (of(each) - of(head))).sum::<f64>() / total
            };
            let (bytes, cost) = (mean(|each| each.bytes), mean(|each| each.cost));
            for each in pool() {
                let expected = cost + line.slope.value * (each.bytes - bytes);
                squares += each.reliability() * ((each.cost - expected) / cost.max(self.floor)).powi(2);
            }
            // Repeats share most of their error, so pooling does not narrow it.
            self.all.push(Observation { bytes, cost, error: pool().filter_map(|each| each.error).reduce(f64::min) });
            start = end;
        }
        Ok(Self { scatter: (squares / (count - self.all.len()).max(1) as f64).sqrt(), ..self })
    }
}
