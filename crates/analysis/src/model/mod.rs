//! Cost as a function of message size. `docs/models.md` describes the models and their intervals.

mod candidates;
mod cholesky;
mod covariance;
mod curve;
mod fit;
mod observations;
mod series;

use candidates::{Candidate, Shape};
pub use candidates::{Kind, Score};
use ciphergauge_results::Estimate;
use curve::Curve;
pub use fit::{Fit, Miss, ThreadTerm};
pub use observations::FitError;
use observations::Observations;
pub use series::{Point, Series};

use crate::{
    line::Line,
    relations::ratio,
    statistics::{mean, median, standard_deviation},
    summary::widened,
};

/// How far a whole run's cycles move from one run to the next, which no error within one run shows.
const BETWEEN_RUNS: f64 = 0.015;
/// What each doubling beyond the largest size adds to the interval.
const DOUBT_PER_DOUBLING: f64 = 0.02;
/// What a byte may cost, at most, once the message no longer fits the caches that it was measured in: 4 GB/s.
const MEMORY_NS_PER_BYTE: f64 = 0.25;

/// The cost of one call. Intervals are 95% prediction intervals. Nothing is negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// On a quiet core. Where there are cycles, its interval also covers the drift of the frequency.
    pub ns: Estimate,
    pub cycles: Option<Estimate>,
    /// Among the neighbours that the measurements had.
    pub as_run_ns: Option<Estimate>,
    /// Whether the size lies outside those measured.
    pub is_extrapolated: bool,
}

impl Prediction {
    /// Cycles where there are any, since they ignore frequency drift.
    pub fn cost(&self) -> Estimate {
        self.cycles.unwrap_or(self.ns)
    }
}

#[derive(Clone, Debug)]
pub struct Model {
    chosen: Candidate,
    /// The others that were tried.
    alternatives: Vec<Candidate>,
    observations: Observations,
    /// The size at which the buffers overflow a cache that held those of the largest size measured.
    next_overflow: Option<u64>,
    /// The time on a quiet core over the time as run.
    quiet_share: Option<Estimate>,
    /// The papers' line is given as it is, even where it makes no sense, so that their forecasts can be repeated.
    papers_line: Option<Line>,
}

impl Model {
    /// The model that best predicts sizes left out of its fit.
    pub fn fit(series: &Series) -> Result<Self, FitError> {
        let observations = Observations::of(series)?;
        let mut alternatives = candidates::all(series, &observations)?;
        let chosen = candidates::choose(&alternatives).clone();
        alternatives.retain(|other| other.score.kind != chosen.score.kind);
        Ok(Self::new(series, chosen, alternatives, observations))
    }

    /// The papers' line, by ordinary least squares. Where it falls below zero, it predicts zero.
    pub fn fit_line(series: &Series) -> Result<Self, FitError> {
        let observations = Observations::of(series)?;
        let chosen = candidates::line(series, &observations)?;
        Ok(Self { papers_line: series.line(), ..Self::new(series, chosen, Vec::new(), observations) })
    }

    fn new(series: &Series, chosen: Candidate, alternatives: Vec<Candidate>, observations: Observations) -> Self {
        // Leaving the first level costs little, and input and output share a cache.
        let overflows = series.caches.iter().filter(|cache| cache.level > 1).map(|cache| cache.bytes / 2);
        let next_overflow = overflows.filter(|bytes| *bytes >= observations.range.1).min();
        Self { chosen, alternatives, observations, next_overflow, quiet_share: quiet_share(series), papers_line: None }
    }

    pub fn score(&self) -> Score {
        self.chosen.score
    }

    /// Of every kind that was tried, the chosen one first.
    pub fn scores(&self) -> Vec<Score> {
        self.candidates().map(|candidate| candidate.score).collect()
    }

    /// The frequency at which its cycles become time, if it has cycles.
    pub fn mhz(&self) -> Option<f64> {
        self.observations.clock.map(|clock| 1e3 / clock.cycle_ns)
    }

    /// Whether too few sizes were measured to find the steps between them.
    pub fn may_miss_steps(&self) -> bool {
        self.observations.may_miss_steps()
    }

    pub fn predict(&self, bytes: u64) -> Prediction {
        let cost = match self.papers_line {
            Some(_) => self.chosen.shape.predict(bytes, &self.observations).map(|cost| cost.max(0.0)),
            None => self.estimate(bytes),
        };
        let clock = self.observations.clock;
        let ns = match self.papers_line {
            Some(line) => line.predict(bytes as f64).map(|cost| cost.max(0.0)),
            None => cost.scaled(self.cost_ns()),
        };
        let ns = widened(ns, clock.map_or(0.0, |clock| clock.drift));
        Prediction {
            ns,
            cycles: clock.map(|_| cost),
            as_run_ns: self.quiet_share.filter(|_| ns.value > 0.0).map(|share| ratio(ns, share)),
            is_extrapolated: !(self.observations.range.0..=self.observations.range.1).contains(&bytes),
        }
    }

    /// The value of [`Model::predict`]'s `ns`, for far less work.
    pub fn ns(&self, bytes: u64) -> f64 {
        self.papers_line.map_or_else(|| self.cost(bytes) * self.cost_ns(), |line| line.at(bytes as f64).max(0.0))
    }

    /// The `count` sizes of `pool` whose measurement would improve the model most: those in gaps, at remainders not yet seen,
    /// and near sizes that the others predict badly.
    pub fn most_informative(&self, pool: &[u64], count: usize) -> Vec<u64> {
        let Some(curve) = self.curve() else { return Vec::new() };
        let misses_nearby = |bytes: u64| {
            let (mut sum, mut weights) = (0.0, 0.0);
            for (observation, residual) in self.observations.all.iter().zip(&curve.standardised_residuals) {
                let weight = observation.reliability()
                    * (-2.0 * (observation.bytes.ln_1p() - (bytes as f64).ln_1p()).abs()).exp();
                (sum, weights) = (sum + weight * residual.min(3.0).powi(2), weights + weight);
            }
            (1.0 + sum) / (1.0 + weights)
        };
        curve.most_uncertain(pool, count, misses_nearby)
    }

    fn curve(&self) -> Option<&Curve> {
        self.candidates().find_map(|candidate| match &candidate.shape {
            Shape::Curve(curve) => Some(&**curve),
            _ => None,
        })
    }

    fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        [&self.chosen].into_iter().chain(&self.alternatives)
    }

    /// Nanoseconds in the unit of cost.
    fn cost_ns(&self) -> f64 {
        self.observations.clock.map_or(1.0, |clock| clock.cycle_ns)
    }

    fn cost(&self, bytes: u64) -> f64 {
        self.chosen.shape.bounded_cost(bytes, &self.observations)
    }

    fn estimate(&self, bytes: u64) -> Estimate {
        let value = self.cost(bytes);
        // Round sizes can lie on a line that misses those between them. Only a curve allows for steps never seen.
        let fitted = match self.curve().filter(|_| self.observations.are_measured()) {
            Some(curve) => curve.predict(bytes as f64),
            None => self.chosen.shape.predict(bytes, &self.observations),
        };
        let Some(high) = fitted.high else { return Estimate::bare(value) };
        let arm = high - fitted.value + (fitted.value - value).abs();
        let (smallest, largest) = self.observations.range;
        let doublings = (bytes as f64 / largest as f64).log2().max(0.0);
        let between_runs = if self.observations.are_measured() { BETWEEN_RUNS } else { 0.0 };
        // The papers' line went through every point, so its interval already holds their scatter.
        let scatter = if self.score().kind == Kind::Line { 0.0 } else { self.observations.scatter };
        let doubts = [2.0 * scatter, DOUBT_PER_DOUBLING * doublings, between_runs];
        let share = doubts.into_iter().fold(arm / value, f64::hypot);
        // The exponential is 1 - share for a narrow interval, and keeps a wide one above zero.
        let (low, high) = (value * (-share).exp().max(f64::EPSILON), value * (1.0 + share));
        let memory = if self.next_overflow.is_some_and(|overflow| bytes > overflow) { bytes as f64 } else { 0.0 };
        let ceiling =
            if bytes < smallest { self.estimate(smallest).high.unwrap_or(high).max(value) } else { f64::INFINITY };
        Estimate { value, low: Some(low), high: Some(high.min(ceiling) + memory * MEMORY_NS_PER_BYTE / self.cost_ns()) }
    }
}

/// By bisection, to a thousandth: a size at which `holds` begins to, given that it does at `above` and not at `below`.
pub(crate) fn first_size(mut below: u64, mut above: u64, holds: impl Fn(u64) -> bool) -> u64 {
    while above - below > 1 + above / 1000 {
        let between = below.midpoint(above);
        *(if holds(between) { &mut above } else { &mut below }) = between;
    }
    above
}

/// The quiet time over the time as run. Other load varies, so the interval spans the slowdowns seen at all sizes.
fn quiet_share(series: &Series) -> Option<Estimate> {
    let slowdown = |point: Point| Some(point.as_run_ns?.value / point.ns.value);
    let slowdowns: Vec<f64> = series.all_points().map(slowdown).collect::<Option<_>>()?;
    let value = mean(&slowdowns).value.max(1.0);
    let ends = |point: &Point| Some(point.as_run_ns?.high? / point.ns.high?);
    let high = median(series.points.iter().map(|point| ends(point).unwrap_or(value)));
    let high = high.max(value + 2.0 * standard_deviation(&slowdowns));
    Some(Estimate { value: 1.0 / value, low: Some(1.0 / high), high: Some((high / value / value).min(1.0)) })
}
