//! What the calls of one process came to.

use ciphergauge_analysis::statistics::Location;
use ciphergauge_results::Estimate;

use crate::contrast::{Contrast, Moments};

/// Two steps of a counter that advances every 10 ns, so that a cap never falls on the commonest readings.
const SLACK_CYCLES: f64 = 80.0;
/// Mispredictions and cache misses stay below this, and interrupts do not.
const INTERRUPT_CYCLES: f64 = 1000.0;

/// The part that a call plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arm {
    First,
    /// The first class again, to be held against it.
    Like,
    /// The first class, with a delay.
    Planted,
    Second,
}

impl Arm {
    /// In the proportions of a batch.
    pub const DEAL: [Self; 8] =
        [Self::First, Self::First, Self::Like, Self::Planted, Self::Second, Self::Second, Self::Second, Self::Second];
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
        let mut unplanted = Vec::from_iter(arms.iter().zip(cycles).filter(|it| *it.0 != Arm::Planted).map(|it| *it.1));
        let tenth = unplanted.len() / 10;
        let [low, median, high] = [tenth, unplanted.len() / 2, unplanted.len() - 1 - tenth]
            .map(|place| *unplanted.select_nth_unstable_by(place, f64::total_cmp).1);
        let bulk_cap = high + (high - low) + SLACK_CYCLES;
        let cap = bulk_cap + INTERRUPT_CYCLES.max(median);
        let mut moments = [[Moments::default(); 4]; 3];
        for (arm, cycles) in arms.iter().zip(cycles) {
            let bulk = cycles.min(bulk_cap) - median;
            for (moments, value) in moments.iter_mut().zip([cycles.min(cap) - median, bulk, bulk.abs()]) {
                moments[*arm as usize].push(value);
            }
        }
        for (statistic, [first, like, _, second]) in moments.into_iter().enumerate() {
            self.classes[statistic] = self.classes[statistic] + Contrast::between(first + like, second);
            self.like[statistic] = self.like[statistic] + Contrast::between(first, like);
        }
        let [first, like, planted, _] = moments[Statistic::Mean as usize];
        let planted = Contrast::between(first + like, planted);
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
        let (value, margin) = (self.whole.value(), self.margin(1.96));
        Estimate { value, low: Some(value - margin), high: Some(value + margin) }
    }
}
