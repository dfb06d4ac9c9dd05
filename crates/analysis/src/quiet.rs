//! Finds the levels that the witnesses show on a quiet core, and judges readings by them.
//!
//! Quiet readings form a very narrow spike, with nothing below it. A busy sibling thread can form a spike too, so a
//! level must also be possible for the CPU, and no worse than the best that this CPU model has shown before.

use std::ops::Range;

use ciphergauge_results::{Audit, WitnessSummary};

/// How far from the level a quiet reading may lie. A lightly loaded sibling already adds 5%.
const TOLERANCE: f64 = 0.03;
/// How far above its level the window witness may read. Half a window adds 80%.
const WINDOW_TOLERANCE: f64 = 0.2;
/// Readings are counted in bins of this relative width.
const BIN: f64 = 0.0025;
const LOWEST_BINNED: f64 = 0.05;
const BINS: usize = 1600;
/// A spike is this many bins to each side of its centre: ±0.6%.
const SPIKE_BINS: usize = 2;
const SURROUNDING_BINS: usize = (TOLERANCE / BIN) as usize;
/// The share of the readings within the tolerance that the spike must hold. An even spread would give it a fifth.
const NARROWNESS: f64 = 0.7;
const LEAST_SPIKE_READINGS: u64 = 30;
/// Readings that lie clearly below a spike, as a share of the spike's own, beyond which it is not the floor.
const MOST_BELOW: f64 = 0.02;

/// A remembered level that no reading comes near is given up once a spike elsewhere has this many.
const READINGS_TO_HEAL: u64 = 2000;
/// What a steady sibling thread does to either witness. Such a spike may be no level, however long it lasts.
const SIBLING_FACTORS: Range<f64> = 1.3..2.3;
const TIGHT_CEILING: f64 = 0.4;
const PERCENTILES: [f64; 6] = [0.01, 0.1, 0.25, 0.5, 0.75, 0.9];

/// What the witnesses showed at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// The length of a core cycle.
    pub cycle_ns: f64,
    /// Cycles for each addition of the contention witness: 0.26 on an idle core that can do four at once.
    /// Infinite if the reading was itself disturbed.
    pub contention: f64,
    /// Cycles for each instruction of the window witness. They rise whenever a sibling thread is awake, even if it only
    /// waits, since the core then splits its queues between the two.
    pub window: f64,
}

impl From<[f64; 3]> for Reading {
    fn from([cycle_ns, contention, window]: [f64; 3]) -> Self {
        Self { cycle_ns, contention, window }
    }
}

impl Reading {
    pub fn was_interrupted(&self) -> bool {
        !self.contention.is_finite()
    }
}

/// A narrow spike of readings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spike {
    pub level: f64,
    pub readings: u64,
}

/// The readings of a run so far, for each witness.
#[derive(Clone, Debug)]
pub struct Histograms {
    pub contention: Histogram,
    pub window: Histogram,
}

impl Histograms {
    pub fn add(&mut self, reading: Reading) {
        self.contention.add(reading.contention);
        self.window.add(reading.window);
    }

    pub fn level(&self) -> QuietLevel {
        let most_window = self.window.level().map_or(self.window.ceiling, |level| level * (1.0 + WINDOW_TOLERANCE));
        QuietLevel { contention: self.contention.level(), most_window }
    }

    /// `None` if nothing was read.
    pub fn audit(&self, tick_cycles: Option<f64>) -> Option<Audit> {
        let sound: u64 = self.contention.counts.iter().sum();
        (sound > 0).then(|| Audit {
            readings: self.contention.readings,
            interrupted: self.contention.readings - sound,
            contention: self.contention.summary(TOLERANCE),
            window: self.window.summary(WINDOW_TOLERANCE),
            tick_cycles,
        })
    }
}

fn level_of_bin(bin: usize) -> f64 {
    LOWEST_BINNED * ((bin as f64 + 0.5) * BIN).exp()
}

/// The readings of one witness.
#[derive(Clone, Debug)]
pub struct Histogram {
    counts: Vec<u64>,
    /// Those outside the bins included.
    readings: u64,
    ceiling: f64,
    remembered: Option<f64>,
}

impl Histogram {
    /// `ceiling` is the highest level that an idle core of this kind could show, and `remembered` the best seen before.
    pub fn new(ceiling: f64, remembered: Option<f64>) -> Self {
        Self { counts: vec![0; BINS], readings: 0, ceiling, remembered }
    }

    fn add(&mut self, cycles: f64) {
        self.readings += 1;
        let bin = (cycles / LOWEST_BINNED).ln() / BIN;
        if (0.0..BINS as f64).contains(&bin) {
            self.counts[bin as usize] += 1;
        }
    }

    /// The lowest narrow spike of this run, if it is under the ceiling and has next to no readings below it.
    pub fn spike(&self) -> Option<Spike> {
        let around = |centre: usize, bins: usize| &self.counts[centre - bins..=centre + bins];
        let mut below = 0;
        for centre in SURROUNDING_BINS..BINS - SURROUNDING_BINS {
            let level = level_of_bin(centre);
            if level > self.ceiling {
                break;
            }
            if self.counts[centre] > 0 {
                let (spike, surroundings) = (around(centre, SPIKE_BINS), around(centre, SURROUNDING_BINS));
                let readings: u64 = spike.iter().sum();
                let is_peak = spike.iter().all(|count| *count <= self.counts[centre]);
                let is_narrow = readings as f64 >= NARROWNESS * surroundings.iter().sum::<u64>() as f64;
                if is_peak
                    && is_narrow
                    && readings >= LEAST_SPIKE_READINGS
                    && below as f64 <= MOST_BELOW * readings as f64
                {
                    return Some(Spike { level, readings });
                }
            }
            below += self.counts[centre - SURROUNDING_BINS];
        }
        None
    }

    pub fn level(&self) -> Option<f64> {
        match (self.spike(), self.remembered) {
            (Some(spike), Some(remembered)) if self.is_outranked(spike) && !self.disproves_memory(spike) => {
                Some(remembered)
            }
            (Some(spike), _) => Some(spike.level),
            (None, remembered) => remembered,
        }
    }

    /// The remembered level and this run's spike, if the two disagree and no reading came near the former.
    pub fn disagreement(&self) -> Option<(f64, f64)> {
        let spike = self.spike().filter(|spike| self.is_outranked(*spike) && self.stands_alone(*spike))?;
        Some((self.remembered?, spike.level))
    }

    fn is_outranked(&self, spike: Spike) -> bool {
        self.remembered.is_some_and(|remembered| spike.level > remembered * (1.0 + TOLERANCE))
    }

    /// A reading now and then is far off, since the clock witness that scales it was disturbed.
    fn stands_alone(&self, spike: Spike) -> bool {
        let near = self.remembered.map_or(0, |remembered| self.readings_near(remembered, TOLERANCE / 3.0));
        spike.readings >= READINGS_TO_HEAL && 500 * near < spike.readings
    }

    fn disproves_memory(&self, spike: Spike) -> bool {
        let is_like_a_sibling = self.remembered.is_some_and(|level| SIBLING_FACTORS.contains(&(spike.level / level)));
        // A tight ceiling is known only for CPUs on which a sibling's spike lies above it.
        let is_vouched_for = self.ceiling < TIGHT_CEILING;
        self.stands_alone(spike) && (is_vouched_for || !is_like_a_sibling)
    }

    fn readings_near(&self, level: f64, tolerance: f64) -> u64 {
        let bins = self.counts.iter().enumerate().filter(|(_, count)| **count > 0);
        bins.filter(|(bin, _)| (level_of_bin(*bin) / level - 1.0).abs() <= tolerance).map(|(_, count)| count).sum()
    }

    fn summary(&self, tolerance: f64) -> WitnessSummary {
        let (all, level) = (self.counts.iter().sum::<u64>().max(1) as f64, self.level());
        let percentile = |share: f64| {
            let mut so_far = 0;
            let bin = self.counts.iter().position(|count| {
                so_far += count;
                so_far as f64 >= share * all
            });
            bin.map(|bin| (level_of_bin(bin) * 1e4).round() / 1e4)
        };
        WitnessSummary {
            level,
            remembered: self.remembered,
            quiet_share: level.map_or(0.0, |level| self.readings_near(level, tolerance) as f64 / all),
            percentiles: PERCENTILES.into_iter().filter_map(percentile).collect(),
        }
    }
}

/// What a quiet core shows. While its contention is unknown, nothing counts as quiet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct QuietLevel {
    contention: Option<f64>,
    most_window: f64,
}

impl QuietLevel {
    pub fn admits(self, reading: Reading) -> bool {
        reading.window <= self.most_window
            && self.contention.is_some_and(|level| (reading.contention / level - 1.0).abs() <= TOLERANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each band is a centre, a relative half-width and a count.
    fn level(ceiling: f64, remembered: Option<f64>, bands: &[(f64, f64, usize)]) -> Option<f64> {
        let (mut histogram, mut random) = (Histogram::new(ceiling, remembered), fastrand::Rng::with_seed(1));
        for &(centre, spread, count) in bands {
            for _ in 0..count {
                histogram.add(centre * (1.0 + spread * (2.0 * random.f64() - 1.0)));
            }
        }
        histogram.level().map(|level| (level * 100.0).round() / 100.0)
    }

    #[test]
    fn a_small_quiet_spike_is_found_under_a_large_busy_one() {
        assert_eq!(level(1.0, None, &[(0.26, 0.003, 60), (0.46, 0.003, 20_000), (0.4, 0.2, 5000)]), Some(0.26));
    }

    #[test]
    fn a_broad_band_is_no_level() {
        assert_eq!(level(1.0, None, &[(0.46, 0.05, 20_000)]), None);
    }

    #[test]
    fn a_steady_neighbour_is_not_taken_for_quiet() {
        let steady = (0.46, 0.003, 20_000);
        assert_eq!(level(0.3, None, &[steady]), None, "impossible for the CPU");
        assert_eq!(level(1.0, None, &[steady, (0.32, 0.1, 2000)]), None, "better readings were seen");
        assert_eq!(level(1.0, Some(0.26), &[steady]), Some(0.26), "a better level is remembered");
    }

    #[test]
    fn a_window_witness_without_a_level_is_held_only_to_its_ceiling() {
        let admits = |ceiling| {
            let histograms =
                Histograms { contention: Histogram::new(0.3, Some(0.26)), window: Histogram::new(ceiling, None) };
            histograms.level().admits(Reading { cycle_ns: 0.3, contention: 0.26, window: 0.44 })
        };
        assert!(admits(f64::INFINITY));
        assert!(!admits(0.33));
    }

    #[test]
    fn a_stale_level_is_given_up_once_the_true_one_has_shown_itself() {
        let quiet = (0.26, 0.003, 3000);
        assert_eq!(level(1.1, Some(0.24), &[quiet, (0.4, 0.2, 3000)]), Some(0.26));
        assert_eq!(level(1.1, Some(0.08), &[quiet]), Some(0.26));
        assert_eq!(level(0.3, Some(0.15), &[quiet]), Some(0.26), "the ceiling rules out a sibling");
        assert_eq!(level(1.1, Some(0.24), &[(0.26, 0.003, 500)]), Some(0.24), "too early to say");
        assert_eq!(level(1.1, Some(0.24), &[quiet, (0.24, 0.003, 20)]), Some(0.24), "it was seen again");
    }

    #[test]
    fn a_better_spike_replaces_the_remembered_level() {
        assert_eq!(level(1.0, Some(0.46), &[(0.26, 0.003, 100)]), Some(0.26));
    }
}
