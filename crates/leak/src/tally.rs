//! What the calls of one process came to.

use ciphergauge_analysis::statistics::Location;
use ciphergauge_results::Estimate;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::contrast::{Contrast, Moments, Noise};

/// Two steps of a counter that advances every 10 ns, so that a cap never falls on the commonest readings.
const SLACK_CYCLES: f64 = 80.0;
/// Two readings of one step differ by a tick where a step is not a whole number of ticks.
const ROUNDING_CYCLES: f64 = 3.0;
/// Mispredictions and cache misses stay below this, and interrupts do not.
const INTERRUPT_CYCLES: f64 = 1000.0;

/// The part that a call plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arm {
    First,
    /// The first class again, to be held against it.
    Like,
    Second,
    /// Delays go into both classes alike. Otherwise the branch predictor would learn the class from the delay.
    PlantedFirst,
    PlantedSecond,
}

impl Arm {
    /// In the proportions of a batch.
    pub const DEAL: [Self; 16] = {
        use Arm::{First as A, Like as L, PlantedFirst, PlantedSecond, Second as B};
        [A, A, A, A, L, L, L, B, B, B, B, B, B, B, PlantedFirst, PlantedSecond]
    };

    pub fn is_planted(self) -> bool {
        matches!(self, Self::PlantedFirst | Self::PlantedSecond)
    }
}

/// What is compared of two classes' times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Statistic {
    /// The mean, with only interrupted calls capped. It shows a path that is rare and slow.
    Mean,
    /// The mean, with all of the tail capped. It shows the smallest shifts.
    Bulk,
    /// The mean distance from the median. It shows classes that differ although their means do not.
    Spread,
}

impl Statistic {
    pub const ALL: [Self; 3] = [Self::Mean, Self::Bulk, Self::Spread];
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub calls: u64,
    /// Each by [`Statistic`].
    pub classes: [Contrast; 3],
    pub like: [Contrast; 3],
    pub planted: Contrast,
    /// The delays, each times the weight of its batch in `planted`.
    pub weighted_delay: f64,
}

impl Tally {
    /// Every arm is among `arms`.
    pub fn add(&mut self, arms: &[Arm], cycles: &[f64], delay_cycles: u32) {
        // The caps are set without regard to class, so they favour neither.
        let mut unplanted = Vec::from_iter(arms.iter().zip(cycles).filter(|it| !it.0.is_planted()).map(|it| *it.1));
        let tenth = unplanted.len() / 10;
        let [low, median, high] = [tenth, unplanted.len() / 2, unplanted.len() - 1 - tenth]
            .map(|place| *unplanted.select_nth_unstable_by(place, f64::total_cmp).1);
        let bulk_cap = high + (high - low) + SLACK_CYCLES;
        let cap = bulk_cap + INTERRUPT_CYCLES.max(median);
        let mut moments = [[Moments::default(); 5]; 3];
        for (arm, cycles) in arms.iter().zip(cycles) {
            let bulk = cycles.min(bulk_cap) - median;
            for (moments, value) in moments.iter_mut().zip([cycles.min(cap) - median, bulk, bulk.abs()]) {
                moments[*arm as usize].push(value);
            }
        }
        // A batch whose readings happen to lie on one step of the counter must not outweigh the others.
        let distances = unplanted.iter().map(|cycles| (cycles - median).abs());
        let step = distances.filter(|distance| *distance > ROUNDING_CYCLES).fold(2.0 * SLACK_CYCLES, f64::min);
        let own = Noise::AtLeast(step * step / 4.0);
        // By its own variance, a batch would count for less the more often it took a rare path, and the mean would be low.
        let noises = [Noise::Given((high - low + step).powi(2)), own, own];
        for (statistic, [first, like, second, ..]) in moments.into_iter().enumerate() {
            self.classes[statistic] =
                self.classes[statistic] + Contrast::between(first + like, second, noises[statistic]);
            self.like[statistic] = self.like[statistic] + Contrast::between(first, like, noises[statistic]);
        }
        let [first, like, second, planted_first, planted_second] = moments[Statistic::Mean as usize];
        let planted =
            Contrast::between(first + like, planted_first, own) + Contrast::between(second, planted_second, own);
        self.planted = self.planted + planted;
        self.weighted_delay += planted.weight * f64::from(delay_cycles);
        self.calls += arms.len() as u64;
    }
}

/// One contrast, in each of several processes.
pub(crate) struct Pooled {
    parts: Vec<Contrast>,
    pub whole: Contrast,
}

impl Pooled {
    pub fn of(tallies: &[Tally], part: impl Fn(&Tally) -> Contrast) -> Self {
        let parts = Vec::from_iter(tallies.iter().map(part));
        Self { whole: parts.iter().copied().sum(), parts }
    }

    pub fn classes(tallies: &[Tally], statistic: Statistic) -> Self {
        Self::of(tallies, |tally| tally.classes[statistic as usize])
    }

    /// Whether the processes each show a difference, whatever its sign: their χ² as a z, by Wilson and Hilferty.
    ///
    /// Where a leak comes from the addresses that are read, memory layout can turn it round, and its mean may be zero.
    pub fn scatter_z(&self) -> f64 {
        let count = self.parts.len() as f64;
        let (mean_square, variance) =
            (self.parts.iter().map(|part| part.z().powi(2)).sum::<f64>() / count, 2.0 / (9.0 * count));
        if count > 0.0 { (mean_square.cbrt() - 1.0 + variance) / variance.sqrt() } else { 0.0 }
    }

    /// The difference in the process in which it is plainest. Its interval allows for that choice.
    pub fn plainest(&self) -> Estimate {
        let part = self.parts.iter().copied().max_by(|a, b| a.z().abs().total_cmp(&b.z().abs())).unwrap_or_default();
        let z = -Normal::standard().inverse_cdf(0.025 / self.parts.len() as f64);
        around(part.value(), z * part.standard_error())
    }

    /// `z` standard errors, or the 95% interval across processes if that is wider: memory layout can change a leak's size.
    pub fn margin(&self, z: f64) -> f64 {
        let (value, count) = (self.whole.value(), self.parts.len() as f64);
        let share = |part: &Contrast| part.weight / self.whole.weight;
        let squares: f64 = self.parts.iter().map(|part| (share(part) * (part.value() - value)).powi(2)).sum();
        let standard_error = (squares * count / (count - 1.0).max(1.0)).sqrt();
        let across = Location { value, standard_error, degrees_of_freedom: count - 1.0 }.half_width();
        across.unwrap_or(0.0).max(z * self.whole.standard_error())
    }

    pub fn estimate(&self) -> Estimate {
        around(self.whole.value(), self.margin(1.96))
    }
}

fn around(value: f64, margin: f64) -> Estimate {
    Estimate { value, low: Some(value - margin), high: Some(value + margin) }
}
