//! Decides what is timed when: shuffled rounds of all cases, in one set of fresh processes after another.
//!
//! It sees the machine only through a [`Rig`], so the tests drive it with an invented clock.
//! Internal to ciphergauge: nothing here is a stable interface.

mod calibration;
mod record;
mod rig;
mod sampling;
mod soaking;

use calibration::Calibration;
use ciphergauge_analysis::{
    comparison::is_worth_more_processes,
    quiet::{Histograms, QuietLevel, Reading},
    summary::LEAST_PROCESSES,
};
use ciphergauge_results::Case;
pub use record::{Brief, PILOT_PROCESSES, Record};
pub use rig::{Batch, Failed, Hints, Rig, Variability};

/// Bounds the memory that a long wait takes.
const MOST_PASSES: u32 = 400;
/// The most that a case is given to decide a comparison.
const MOST_PROCESSES_FOR_A_VERDICT: usize = 160;
/// Fewer samples cannot give a quiet figure, and whoever asks for so few wants an answer at once.
const LEAST_RUNS_TO_SOAK: u64 = 15;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// When to stop waiting for a quiet core, on the rig's clock.
    pub deadline_ns: f64,
    /// When to stop even if some cases have no sample. `None` lets every case have its fewest processes first.
    pub hard_deadline_ns: Option<f64>,
    /// A fixed number of samples for each case.
    pub runs: Option<u64>,
    /// The share by which a case may be slower than its rival. Timing goes on while that is undecided.
    pub slowdown: Option<f64>,
}

pub struct Scheduler<'a, R> {
    rig: &'a mut R,
    histograms: &'a mut Histograms,
    limits: Limits,
    records: Vec<Record>,
    level: QuietLevel,
    random: fastrand::Rng,
    began_ns: f64,
    last_quiet_ns: f64,
    /// Waits for a quiet spell that have failed since one came.
    fruitless_waits: u32,
    soaked_ns: f64,
    /// The last to have been sampled on this core.
    warm_case: Option<usize>,
    pass: u32,
    done: f64,
}

impl<'a, R: Rig> Scheduler<'a, R> {
    /// Times one case for each of `briefs`. Every witness reading is added to `histograms`.
    pub fn run(
        rig: &'a mut R,
        histograms: &'a mut Histograms,
        briefs: &[Brief],
        limits: Limits,
        seed: u64,
    ) -> Vec<Record> {
        let (began_ns, level, random) = (rig.now_ns(), histograms.level(), fastrand::Rng::with_seed(seed));
        let mut scheduler = Self {
            rig,
            histograms,
            limits,
            records: briefs.iter().copied().map(Record::new).collect(),
            level,
            random,
            began_ns,
            last_quiet_ns: began_ns,
            fruitless_waits: 0,
            soaked_ns: 0.0,
            warm_case: None,
            pass: 0,
            done: 0.0,
        };
        while scheduler.pass < MOST_PASSES && !scheduler.must_stop() && scheduler.take_pass() {
            scheduler.pass += 1;
        }
        scheduler.end_processes();
        scheduler.records
    }

    /// Gives each case what it still needs from one fresh process, and says whether any needed something.
    fn take_pass(&mut self) -> bool {
        self.end_processes();
        let sampled = self.unfinished_cases();
        let has_sampled = !sampled.is_empty();
        // Soaks wait until the figures have their fewest processes, unless those take half the time.
        let is_early = has_sampled && self.pass as usize + 1 < LEAST_PROCESSES;
        let is_time_to_soak = |this: &Self| {
            this.limits.runs.is_none_or(|runs| runs >= LEAST_RUNS_TO_SOAK) && (!is_early || this.time_used() > 0.5)
        };
        // On a busy core ageing shows only side by side, so there the samples follow the soaks.
        let soaks_first = is_time_to_soak(self) && self.compares_on_a_busy_core();
        let mut has_soaked = soaks_first && self.soak_all(is_early);
        if has_sampled {
            self.sample(sampled);
        }
        has_soaked |= !soaks_first && is_time_to_soak(self) && self.soak_all(is_early);
        has_sampled || has_soaked
    }

    fn is_comparison(&self) -> bool {
        self.records.iter().any(|record| record.brief.rival.is_some())
    }

    fn compares_on_a_busy_core(&self) -> bool {
        let mut compared = self.records.iter().filter(|record| record.brief.rival.is_some() && record.can_be_soaked());
        compared.any(|record| 2 * record.quiet_processes(self.level) < record.processes())
    }

    fn end_processes(&mut self) {
        self.rig.end_processes();
        self.records.iter_mut().for_each(|record| record.is_settled = false);
    }

    fn budget_ns(&self) -> f64 {
        (self.limits.deadline_ns - self.began_ns).max(1.0)
    }

    fn time_used(&self) -> f64 {
        (self.rig.now_ns() - self.began_ns) / self.budget_ns()
    }

    fn must_stop(&self) -> bool {
        let limit = if self.pass == 0 {
            self.limits.hard_deadline_ns
        } else {
            self.limits.hard_deadline_ns.map(|_| self.limits.deadline_ns)
        };
        let has_a_sample = || self.records.iter().any(|record| !record.timings.samples.is_empty());
        self.rig.is_cancelled() || (limit.is_some_and(|limit| self.rig.now_ns() >= limit) && has_a_sample())
    }

    /// The processes over which a fixed number of samples is spread.
    fn fixed_processes(runs: u64) -> u64 {
        (runs / 10).clamp(LEAST_PROCESSES as u64, PILOT_PROCESSES as u64).min(runs)
    }

    fn unfinished_cases(&mut self) -> Vec<usize> {
        let (is_overdue, pass) = (self.time_used() >= 1.0, self.pass as usize);
        let is_comparison = self.is_comparison();
        let share = |record: &mut Record| match self.limits.runs {
            _ if record.has_failed => 1.0,
            Some(runs) => pass as f64 / Self::fixed_processes(runs) as f64,
            // Its ratio is not what a comparison was asked for.
            None if is_comparison && record.brief.is_baseline => pass as f64 / record.fewest_processes() as f64,
            None if is_overdue => pass as f64 / LEAST_PROCESSES as f64,
            None => record.share_of_wanted_processes(self.level),
        };
        let mut shares = Vec::from_iter(self.records.iter_mut().map(share).map(|share| share.min(1.0)));
        self.done = self.done.max(shares.iter().sum::<f64>() / shares.len() as f64);
        let pair = |(new, record): (usize, &Record)| Some([record.brief.rival?, new]);
        let pairs = Vec::from_iter(self.records.iter().enumerate().filter_map(pair));
        for &pair in &pairs {
            if pair.iter().all(|case| !self.records[*case].has_failed) {
                let is_finished = pair.iter().all(|case| shares[*case] >= 1.0);
                if !is_finished || (!is_overdue && self.extend_if_undecided(pair, pairs.len())) {
                    pair.into_iter().for_each(|case| shares[case] = 0.0);
                }
            }
        }
        (0..shares.len()).filter(|case| shares[*case] < 1.0).collect()
    }

    /// Doubles the processes of an old and a new case while the limit lies inside the interval of their ratio.
    fn extend_if_undecided(&mut self, pair: [usize; 2], tests: usize) -> bool {
        let wanted = 2 * self.records[pair[0]].wanted_processes.max(self.records[pair[1]].wanted_processes);
        let Some(limit) = self.limits.slowdown.filter(|_| self.limits.runs.is_none()) else { return false };
        let figure = |case: usize| {
            let record = &self.records[case];
            record.measurement(Case::default(), &record.conditions(self.level))
        };
        let is_undecided = || {
            figure(pair[0])
                .zip(figure(pair[1]))
                .is_some_and(|(old, new)| is_worth_more_processes(old, new, limit, tests))
        };
        let extends = wanted <= MOST_PROCESSES_FOR_A_VERDICT && is_undecided();
        pair.into_iter().filter(|_| extends).for_each(|case| self.records[case].wanted_processes = wanted);
        extends
    }

    /// Takes a step for a case unless it has failed, and says whether it is still sound.
    fn attempt(&mut self, case: usize, step: impl FnOnce(&mut Self) -> Result<(), Failed>) -> bool {
        self.records[case].has_failed = self.records[case].has_failed || step(self).is_err();
        !self.records[case].has_failed
    }

    /// Prepares a case and warms it, unless that has been done in this process.
    fn settle(&mut self, case: usize) -> Result<Calibration, Failed> {
        let (hints, record) = (self.rig.prepare(case)?, &mut self.records[case]);
        let calibration = match record.calibration.filter(|_| record.is_settled) {
            Some(known) => known,
            None => Calibration::settle(self.rig, case, hints, record.calibration)?,
        };
        if record.calibration.is_none() {
            record.calibrated(calibration, hints);
        }
        record.is_settled = true;
        Ok(calibration)
    }

    /// Only the prepared input has a known output, so a last batch is made on that.
    fn check_output(&mut self, case: usize) -> Result<(), Failed> {
        let needs_plain_batch = |each: &Calibration| each.is_varied && !each.warms_itself();
        if let Some(calibration) = self.records[case].calibration.filter(needs_plain_batch) {
            self.rig.prepare(case)?;
            let warm = if calibration.is_long() { 0 } else { calibration.warm };
            self.rig.time(case, Batch { warm, ..calibration.batch(false) })?;
        }
        self.rig.check_output(case)
    }

    fn witness(&mut self, case: usize) -> Option<Reading> {
        self.rig.witness(case).inspect(|reading| self.histograms.add(*reading))
    }

    fn report(&mut self, case: usize, latest: (f64, bool)) {
        let done = if self.limits.hard_deadline_ns.is_some() { self.done.max(self.time_used()) } else { self.done };
        self.rig.report(case, done.min(1.0), latest);
    }
}
