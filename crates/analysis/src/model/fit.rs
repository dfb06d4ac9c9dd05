//! A series with its models, and the single figures that sum it up.

use ciphergauge_results::Estimate;

use super::{FitError, Model, Series, Shape, first_size};
use crate::{line::Line, relations::ratio};

#[derive(Clone, Debug)]
pub struct Fit {
    pub series: Series,
    /// The papers' line, in nanoseconds and bytes.
    pub line: Line,
    pub model: Model,
}

/// The time of several threads, as `overhead_ns` plus a multiple of one thread's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThreadTerm {
    pub overhead_ns: f64,
    /// On long messages: the speed-up over the number of threads.
    pub efficiency: f64,
}

/// A measured size at which the model's time is far from the measured one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Miss {
    pub bytes: u64,
    /// The mean, if the size was measured more than once.
    pub measured_ns: f64,
    pub predicted_ns: f64,
}

impl Miss {
    /// The larger of the two times over the smaller.
    pub fn factor(&self) -> f64 {
        (self.measured_ns / self.predicted_ns).max(self.predicted_ns / self.measured_ns)
    }
}

impl Fit {
    /// `fit` is [`Model::fit`] or [`Model::fit_line`].
    pub fn new(series: &Series, fit: impl Fn(&Series) -> Result<Model, FitError>) -> Result<Self, FitError> {
        Ok(Self { model: fit(series)?, line: series.line().ok_or(FitError::OutOfRange)?, series: series.clone() })
    }

    /// Where the model is more than `tolerance` outside the interval of what was measured at `bytes`. If that size was not
    /// measured, the nearest on either side count.
    pub fn misses(&self, bytes: u64, tolerance: f64) -> impl Iterator<Item = Miss> {
        let at = self.series.places_of(bytes);
        let sides = if at.is_empty() { [at.start.checked_sub(1), Some(at.end)] } else { [Some(at.start), None] };
        sides.into_iter().flatten().filter(|place| self.series.places().contains(place)).filter_map(move |place| {
            let bytes = self.series.point(place).bytes;
            let places = self.series.places_of(bytes);
            let mean = |of: fn(Estimate) -> f64| {
                places.clone().map(|place| of(self.series.point(place).ns)).sum::<f64>() / places.len() as f64
            };
            let (low, high) = (mean(|ns| ns.low.unwrap_or(ns.value)), mean(|ns| ns.high.unwrap_or(ns.value)));
            let miss = Miss { bytes, measured_ns: mean(|ns| ns.value), predicted_ns: self.model.ns(bytes) };
            let agrees = (low * (1.0 - tolerance)..=high * (1.0 + tolerance)).contains(&miss.predicted_ns);
            (miss.measured_ns > 0.0 && !agrees).then_some(miss)
        })
    }

    /// The best rate at a size that was measured, all threads together.
    pub fn peak_bytes_per_second(&self) -> f64 {
        let rate = |bytes: u64| Some(bytes as f64 * 1e9 / self.model.ns(bytes)).filter(|rate| rate.is_finite());
        let sizes =
            self.model.observations.all.iter().map(|each| each.bytes as u64).chain([self.model.observations.range.1]);
        sizes.filter_map(rate).fold(0.0, f64::max) * self.series.messages_per_call()
    }

    /// The size at which half of the speed of long messages is reached. For a line, that is intercept over slope.
    /// `None` if no fixed cost shows, or if the time does not grow with size.
    pub fn half_peak_bytes(&self) -> Option<u64> {
        let line = match &self.model.chosen.shape {
            Shape::Line(line) => *line,
            _ => self.model.observations.weighted_line().ok()?,
        };
        let slope = Some(line.slope.value).filter(|slope| *slope > 0.0)?;
        // Long messages may have left a cache, or the longest may not have reached the peak.
        let peak_ns_per_byte = 1e9 * self.series.messages_per_call() / self.peak_bytes_per_second();
        let half_speed_ns_per_byte = 2.0 * peak_ns_per_byte.min(slope * self.model.cost_ns());
        let is_fast = |bytes: u64| self.model.ns(bytes) <= half_speed_ns_per_byte * bytes as f64;
        let (smallest, largest) = self.model.observations.range;
        if is_fast(smallest) || !is_fast(largest) {
            // A curve is not valid outside the sizes measured, so the line is used there.
            let has_fixed_cost = line.intercept.low.unwrap_or(line.intercept.value) >= slope;
            return has_fixed_cost.then(|| (line.intercept.value / slope).round() as u64);
        }
        let doublings = std::iter::successors(Some(1_u64), |bytes| bytes.checked_mul(2));
        let mut inside = doublings.filter(|bytes| (smallest..largest).contains(bytes));
        let fast = inside.find(|bytes| is_fast(*bytes)).unwrap_or(largest);
        Some(first_size((fast / 2).max(smallest), fast, is_fast))
    }

    /// Roe's ratio: the bits of a long message that are encrypted in the time of one key change with its one block.
    pub fn key_change_ratio(&self) -> Option<Estimate> {
        let largest = self.model.observations.range.1;
        let long = Some(self.model.predict(largest).ns).filter(|ns| ns.value > 0.0 && ns.low != Some(0.0))?;
        Some(ratio(self.series.rekey_ns?, long).scaled(8.0 * largest as f64))
    }

    /// `None` for one thread, and where most points are noisy, since the term has no interval to show that.
    pub fn thread_term(&self) -> Option<ThreadTerm> {
        let threads = f64::from(self.series.case.as_ref().filter(|_| !self.series.is_mostly_noisy())?.threads);
        self.model.candidates().find_map(|candidate| match &candidate.shape {
            Shape::Threads(_, line) if line.slope.value > 0.0 => Some(ThreadTerm {
                overhead_ns: line.intercept.value.max(0.0) * self.model.cost_ns(),
                efficiency: self.series.messages_per_call() / (line.slope.value * threads),
            }),
            _ => None,
        })
    }
}
