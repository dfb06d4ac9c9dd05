//! The course of one test: a search for a difference, and its confirmation in fresh processes.
//!
//! The search looks after every process, so its alarms prove nothing. Only a confirmation does: its statistic, sign and
//! length are fixed beforehand, its calls are new, and it is judged once.

use std::time::Duration;

use ciphergauge_client::Trouble;
use ciphergauge_platform::Stopwatch;
use fastrand::Rng;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::{
    contrast::Contrast,
    tally::{Arm, Pooled, Statistic, Tally},
};

/// Fewer give no verdict.
pub(crate) const LEAST_CALLS: u64 = 256;
pub(crate) const LEAST_PROCESSES: usize = 2;
/// Those of a confirmation, and those before a search may end early.
const PROCESSES: usize = 10;
/// The chance that a run, with all its tests and confirmations, accuses any code that is sound.
const FALSE_ACCUSATION: f64 = 0.001;
/// The chance that one look at all of a run's sound tests raises an alarm. Also that any of its bounds is too low.
const FALSE_ALARM: f64 = 0.01;
/// The chance that a run's like controls fail by bad luck.
const FALSE_CONTROL: f64 = 0.001;
/// The ways in which a difference can show: each statistic in each direction, and the scatter.
const SIGNS: f64 = (2 * Statistic::ALL.len() + 1) as f64;
/// A confirmation is long enough to pass its threshold by this many standard errors, if the alarm was exact.
const SPARE_Z: f64 = 3.0;
/// A search that may end early does so once its bound has a margin as fine as this.
const FINE_CYCLES: f64 = 0.2;
/// A delay is this many standard errors of its control so far, so it shrinks as the test sharpens.
const PLANTED_Z: f64 = 5.0;
pub(crate) const SHORTEST_VISIT: Duration = Duration::from_millis(5);
const LONGEST_VISIT: Duration = Duration::from_millis(100);
/// Of each class, for its percentiles.
const MOST_KEPT: usize = 8192;
const KEPT_PER_BATCH: usize = 128;

/// The thresholds of a run, which grow with its number of tests.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    tests: f64,
    may_end_early: bool,
}

impl Rules {
    pub fn new(tests: usize, may_end_early: bool) -> Self {
        Self { tests: tests.max(1) as f64, may_end_early }
    }

    /// The z that is exceeded with `chance`, shared among the tests.
    fn z(&self, chance: f64) -> f64 {
        -Normal::standard().inverse_cdf(chance / self.tests)
    }

    pub fn alarm_z(&self) -> f64 {
        self.z(FALSE_ALARM / SIGNS)
    }

    pub fn control_z(&self) -> f64 {
        self.z(FALSE_CONTROL / SIGNS)
    }

    /// The shares 1/2, 1/6, 1/12 and so on add up to one, however many attempts there are. Each has two ways to pass.
    fn confirmation_z(&self, attempt: u32) -> f64 {
        self.z(FALSE_ACCUSATION / (2.0 * f64::from(attempt) * f64::from(attempt + 1)))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Alarm {
    pub statistic: Statistic,
    sign: f64,
    z: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Confirmation {
    pub alarm: Alarm,
    /// Its first process, among the tallies.
    pub from: usize,
    visit: Duration,
}

pub(crate) struct Course {
    pub rules: Rules,
    /// One for each process.
    pub tallies: Vec<Tally>,
    pub spent: Duration,
    /// The part of that which went to the tallies' calls.
    timed: Duration,
    attempts: u32,
    pending: Option<Confirmation>,
    pub confirmed: Option<Confirmation>,
    /// What a call takes, with its preparation. `None` before the pilot.
    pub pace: Option<Duration>,
    /// Its calls are not counted.
    pub pilot: Tally,
    pub is_too_slow: bool,
    pub is_over: bool,
    pub trouble: Option<Trouble>,
    /// A uniform sample of each class's times, and how many it was drawn from.
    pub kept: [(Vec<f64>, usize); 2],
}

impl Course {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            tallies: Vec::new(),
            spent: Duration::ZERO,
            timed: Duration::ZERO,
            attempts: 0,
            pending: None,
            confirmed: None,
            pace: None,
            pilot: Tally::default(),
            is_too_slow: false,
            is_over: false,
            trouble: None,
            kept: Default::default(),
        }
    }

    pub fn is_confirming(&self) -> bool {
        self.pending.is_some()
    }

    /// How long its next process is to be timed, where `share` is all that is left for this test.
    pub fn next_visit(&self, share: Duration) -> Duration {
        let (wanted, to_come) = match self.pending {
            Some(pending) => (pending.visit, pending.from + PROCESSES - self.tallies.len()),
            None => ((self.timed / 4).min(LONGEST_VISIT), PROCESSES),
        };
        wanted.min(share / to_come as u32).max(SHORTEST_VISIT)
    }

    /// For the next batch of the process that has come to `current`.
    pub fn delay_cycles(&self, current: &Tally) -> u32 {
        let is_first = self.tallies.is_empty() && current.calls == 0;
        let so_far = || self.tallies.iter().chain([if is_first { &self.pilot } else { current }]);
        let error = so_far().map(|tally| tally.planted).sum::<Contrast>().standard_error();
        // Code with a large leak has branches, whose prediction moves by more than a small delay would add.
        let difference = so_far().map(|tally| tally.classes[Statistic::Mean as usize]).sum::<Contrast>().value();
        ((PLANTED_Z * error).max(difference.abs() / 2.0).ceil() as u32)
            .clamp(Stopwatch::LEAST_DELAY_CYCLES, 1 << 30)
            .next_power_of_two()
    }

    pub fn keep_some(&mut self, arms: &[Arm], cycles: &[f64], random: &mut Rng) {
        for (arm, cycles) in arms.iter().zip(cycles).take(KEPT_PER_BATCH).filter(|it| !it.0.is_planted()) {
            let (kept, seen) = &mut self.kept[usize::from(*arm == Arm::Second)];
            *seen += 1;
            if kept.len() < MOST_KEPT {
                kept.push(*cycles);
            } else if let Some(place) = kept.get_mut(random.usize(..*seen)) {
                *place = *cycles;
            }
        }
    }

    /// Adds a process whose calls took `timed`, and decides what comes next.
    pub fn record(&mut self, tally: Tally, timed: Duration) {
        self.tallies.push(tally);
        self.timed += timed;
        if self.pending.is_some_and(|pending| self.tallies.len() >= pending.from + PROCESSES) {
            self.judge();
        }
        if self.is_over || self.pending.is_some() {
            return;
        }
        match self.alarm() {
            Some(alarm) => {
                self.attempts += 1;
                let growth = ((self.rules.confirmation_z(self.attempts) + SPARE_Z) / alarm.z).powi(2);
                let visit = self.timed.mul_f64(growth) / PROCESSES as u32;
                self.pending = Some(Confirmation { alarm, from: self.tallies.len(), visit });
            }
            None => {
                let margin =
                    self.rules.alarm_z() * Pooled::classes(&self.tallies, Statistic::Mean).whole.standard_error();
                self.is_over = self.rules.may_end_early && self.tallies.len() >= PROCESSES && margin <= FINE_CYCLES;
            }
        }
    }

    /// Ends it for lack of time. That does not depend on the calls, so a confirmation that is cut short still counts.
    pub fn cut_short(&mut self) {
        self.judge();
        self.is_over = true;
    }

    fn judge(&mut self) {
        let Some(pending @ Confirmation { alarm, from, .. }) = self.pending.take() else { return };
        let fresh = &self.tallies[from..];
        let z = Pooled::classes(fresh, alarm.statistic).whole.z() * alarm.sign;
        let z = z.max(Pooled::classes(fresh, Statistic::Bulk).scatter_z());
        if is_enough(fresh) && z >= self.rules.confirmation_z(self.attempts) {
            (self.confirmed, self.is_over) = (Some(pending), true);
        }
    }

    /// The strongest sign of a difference in all the calls so far, if it is strong enough.
    pub fn alarm(&self) -> Option<Alarm> {
        let alarm = |statistic| {
            let pooled = Pooled::classes(&self.tallies, statistic);
            let (z, scatter_z) =
                (pooled.whole.z(), if statistic == Statistic::Bulk { pooled.scatter_z() } else { 0.0 });
            Alarm { statistic, sign: z.signum(), z: z.abs().max(scatter_z) }
        };
        Statistic::ALL
            .map(alarm)
            .into_iter()
            .max_by(|a, b| a.z.total_cmp(&b.z))
            .filter(|it| it.z >= self.rules.alarm_z())
    }
}

pub(crate) fn is_enough(tallies: &[Tally]) -> bool {
    tallies.len() >= LEAST_PROCESSES && tallies.iter().map(|tally| tally.calls).sum::<u64>() >= LEAST_CALLS
}
