//! Decides what is timed when: shuffled rounds of all cases, in one set of fresh processes after another.
//!
//! It sees the machine only through a [`Rig`], so the tests drive it with an invented clock.

mod calibration;
#[cfg(test)]
mod tests;

pub(crate) use calibration::{Calibration, Hints, Variability};
use ciphergauge_analysis::{
    quiet::{Histograms, QuietLevel, Reading},
    summary::{LEAST_PROCESSES, Sample, WITNESSED_NS, across_processes, quiet_by_process},
};

use crate::client::Timed;

/// The processes whose spread decides, once, how many a case gets in all.
const PILOT_PROCESSES: usize = 10;
const MOST_PROCESSES: usize = 40;
/// The half-width for which the number of processes is chosen.
const WANTED_WIDTH: f64 = 0.007;
const QUIET_SAMPLES_PER_PROCESS: usize = 16;
const LONG_SAMPLES_PER_PROCESS: usize = 3;
/// Over all the processes, these give the mean of a random cost to about 3%, and of a slow one to about 20%.
const RANDOM_SAMPLES_PER_PROCESS: usize = 300;
const SLOW_RANDOM_SAMPLES_PER_PROCESS: usize = 12;
/// Consecutive samples of one case, which share their brackets and keep the caches and the vector units warm.
const SAMPLES_PER_VISIT: usize = 4;
/// These bound the memory that a long wait takes.
const MOST_SAMPLES_PER_PROCESS: usize = 4000;
const MOST_PASSES: u32 = 200;
/// How long a core may stay busy before another is tried.
const LONGEST_BUSY_NS: f64 = 20e6;
const OPENING_READINGS: usize = 100;

/// The case gets no figure; the rig knows why.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failed;

/// The machine, as the scheduler sees it. Cases are numbered from 0.
pub(crate) trait Rig {
    /// Since the run began.
    fn now_ns(&self) -> f64;

    fn is_cancelled(&self) -> bool;

    /// Reads the witnesses on every core that `case` uses, and gives the worst. `None` if there are no witnesses.
    fn witness(&mut self, case: usize) -> Option<Reading>;

    /// Moves to another core of the same kind, if there is one.
    fn change_core(&mut self);

    /// Ends every worker, so that each case is next prepared in a fresh one.
    fn end_processes(&mut self);

    /// Does nothing to a case that is already prepared.
    fn prepare(&mut self, case: usize) -> Result<Hints, Failed>;

    /// `expected_ns` is how long the calls should take, if that is known.
    fn time(&mut self, case: usize, warm: u64, calls: u64, expected_ns: Option<f64>) -> Result<Timed, Failed>;

    /// Checks the output of the case's latest batch.
    fn check_output(&mut self, case: usize) -> Result<(), Failed>;

    /// Fails a case for a reason that the scheduler found.
    fn reject(&mut self, case: usize, reason: &str) -> Failed;

    /// Called between samples, with the share of the work done and the latest sample's time per call and quietness.
    fn report(&mut self, case: usize, done: f64, latest: (f64, bool));
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// When to stop waiting for a quiet core, on the rig's clock.
    pub deadline_ns: f64,
    /// When to stop even if some cases have no sample. `None` lets every case have its fewest processes first.
    pub hard_deadline_ns: Option<f64>,
    /// A fixed number of samples for each case.
    pub runs: Option<u64>,
}

/// What was learnt of one case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub samples: Vec<Sample>,
    pub calibration: Option<Calibration>,
    has_failed: bool,
    is_baseline: bool,
    wanted_processes: usize,
    is_process_count_fixed: bool,
    /// The quiet samples wanted from the current process, and where its samples begin.
    quota: usize,
    first_of_process: usize,
}

pub(crate) struct Scheduler<'a, R> {
    rig: &'a mut R,
    histograms: &'a mut Histograms,
    limits: Limits,
    records: Vec<Record>,
    level: QuietLevel,
    random: fastrand::Rng,
    began_ns: f64,
    last_quiet_ns: f64,
    pass: u32,
    done: f64,
}

impl<'a, R: Rig> Scheduler<'a, R> {
    /// Times one case for each of `are_baselines`. A baseline only serves a ratio, so it never gets more than its pilot.
    /// Every witness reading is added to `histograms`.
    pub fn run(
        rig: &'a mut R,
        histograms: &'a mut Histograms,
        are_baselines: &[bool],
        limits: Limits,
        seed: u64,
    ) -> Vec<Record> {
        let (began_ns, level, random) = (rig.now_ns(), histograms.level(), fastrand::Rng::with_seed(seed));
        let record = |&is_baseline| Record {
            wanted_processes: PILOT_PROCESSES,
            is_baseline,
            is_process_count_fixed: is_baseline,
            ..Record::default()
        };
        let records = are_baselines.iter().map(record).collect();
        let mut scheduler = Self {
            rig,
            histograms,
            limits,
            records,
            level,
            random,
            began_ns,
            last_quiet_ns: began_ns,
            pass: 0,
            done: 0.0,
        };
        while scheduler.pass < MOST_PASSES && !scheduler.must_stop() {
            let active = scheduler.unfinished_cases();
            if active.is_empty() {
                break;
            }
            scheduler.take_pass(active);
            scheduler.pass += 1;
        }
        scheduler.rig.end_processes();
        scheduler.records
    }

    fn must_stop(&self) -> bool {
        let limit = if self.pass == 0 {
            self.limits.hard_deadline_ns
        } else {
            self.limits.hard_deadline_ns.map(|_| self.limits.deadline_ns)
        };
        let has_a_sample = || self.records.iter().any(|record| !record.samples.is_empty());
        self.rig.is_cancelled() || (limit.is_some_and(|limit| self.rig.now_ns() >= limit) && has_a_sample())
    }

    /// The processes over which a fixed number of samples is spread.
    fn fixed_processes(runs: u64) -> u64 {
        (runs / 10).clamp(LEAST_PROCESSES as u64, PILOT_PROCESSES as u64).min(runs)
    }

    fn passes_left(&self, runs: u64) -> u64 {
        Self::fixed_processes(runs) - u64::from(self.pass)
    }

    fn unfinished_cases(&mut self) -> Vec<usize> {
        let (is_overdue, pass) = (self.rig.now_ns() >= self.limits.deadline_ns, self.pass as usize);
        let (mut unfinished, mut done) = (Vec::new(), 0.0);
        for (case, record) in self.records.iter_mut().enumerate() {
            let share = match self.limits.runs {
                _ if record.has_failed => 1.0,
                Some(runs) => pass as f64 / Self::fixed_processes(runs) as f64,
                None if is_overdue => pass as f64 / LEAST_PROCESSES as f64,
                None => record.share_of_wanted_processes(self.level),
            };
            done += share.min(1.0);
            if share < 1.0 {
                unfinished.push(case);
            }
        }
        self.done = self.done.max(done / self.records.len() as f64);
        unfinished
    }

    /// Gives each of `active` its samples from one fresh process.
    fn take_pass(&mut self, mut active: Vec<usize>) {
        self.rig.end_processes();
        self.random.shuffle(&mut active);
        if self.pass == 0 {
            active.sort_by_key(|case| self.records[*case].is_baseline);
        }
        // The first round prepares each case as it comes, so that a budget which runs out still leaves figures.
        let mut visited = Vec::new();
        let slice_ns = (self.limits.deadline_ns - self.began_ns).max(0.0) / PILOT_PROCESSES as f64;
        self.look_for_quiet(active[0], slice_ns / 2.0);
        for &case in &active {
            if !self.must_stop() && self.attempt(case, |this| this.begin_process(case, slice_ns / active.len() as f64))
            {
                visited.push(case);
            }
        }
        let waiting_ends_ns = match self.limits.runs {
            None => self.rig.now_ns() + slice_ns,
            // Samples that do not fit the budget are better spread over all the processes than spent on the first.
            Some(runs) if self.limits.hard_deadline_ns.is_some() => {
                self.rig.now_ns() + (self.limits.deadline_ns - self.rig.now_ns()) / self.passes_left(runs) as f64
            }
            Some(_) => f64::INFINITY,
        };
        let mut wanting = visited.clone();
        loop {
            self.level = self.histograms.level();
            wanting.retain(|case| self.wants_more(*case));
            let is_out_of_time = self.rig.now_ns() >= waiting_ends_ns;
            if wanting.is_empty() || is_out_of_time || self.must_stop() {
                break;
            }
            self.random.shuffle(&mut wanting);
            for &case in &wanting {
                if !self.must_stop() {
                    self.attempt(case, |this| this.visit(case));
                }
            }
        }
        for case in visited {
            self.attempt(case, |this| this.rig.check_output(case));
        }
    }

    /// Takes a step for a case unless it has failed, and says whether it is still sound.
    fn attempt(&mut self, case: usize, step: impl FnOnce(&mut Self) -> Result<(), Failed>) -> bool {
        self.records[case].has_failed = self.records[case].has_failed || step(self).is_err();
        !self.records[case].has_failed
    }

    /// Reads the witnesses. A fixed number of samples cannot be topped up later, so then it also waits for a quiet spell.
    fn look_for_quiet(&mut self, case: usize, longest_ns: f64) {
        let ends_ns = self.rig.now_ns() + if self.limits.runs.is_some() { longest_ns } else { 0.0 };
        loop {
            let Some(readings) = (0..OPENING_READINGS).map(|_| self.witness(case)).collect::<Option<Vec<_>>>() else {
                return;
            };
            self.level = self.histograms.level();
            let is_quiet = 2 * readings.iter().filter(|reading| self.level.admits(**reading)).count() > readings.len();
            if is_quiet || self.rig.now_ns() >= ends_ns || self.rig.is_cancelled() {
                return;
            }
            self.rig.change_core();
        }
    }

    /// Prepares a case, warms it, sets its quota from its `share_ns` of the pass, and takes its first samples.
    fn begin_process(&mut self, case: usize, share_ns: f64) -> Result<(), Failed> {
        let hints = self.rig.prepare(case)?;
        let calibration = Calibration::settle(self.rig, case, hints, self.records[case].calibration)?;
        let fixed_quota =
            self.limits.runs.map(|runs| (runs - self.records[case].samples.len() as u64) / self.passes_left(runs));
        let record = &mut self.records[case];
        record.quota = match fixed_quota {
            Some(quota) => quota as usize,
            None if calibration.variability == Variability::SlowAndRandom => SLOW_RANDOM_SAMPLES_PER_PROCESS,
            None if calibration.variability == Variability::Random => RANDOM_SAMPLES_PER_PROCESS,
            None if calibration.is_long() => {
                ((share_ns / calibration.sample_ns()) as usize).clamp(1, LONG_SAMPLES_PER_PROCESS)
            }
            None => ((share_ns / 2.0 / calibration.sample_ns()) as usize)
                .clamp(SAMPLES_PER_VISIT, QUIET_SAMPLES_PER_PROCESS),
        };
        if record.calibration.is_none() && (calibration.is_long() || hints.warm_up_ns > 0.0) {
            record.wanted_processes = LEAST_PROCESSES;
            record.is_process_count_fixed = true;
        }
        record.is_process_count_fixed |= calibration.variability != Variability::Steady;
        (record.calibration, record.first_of_process) = (Some(calibration), record.samples.len());
        self.visit(case)
    }

    fn wants_more(&self, case: usize) -> bool {
        let record = &self.records[case];
        let taken = &record.samples[record.first_of_process..];
        let most = match record.calibration {
            _ if self.limits.runs.is_some() => return !record.has_failed && taken.len() < record.quota,
            Some(calibration) if calibration.variability == Variability::SlowAndRandom => record.quota,
            Some(calibration) if calibration.is_long() => LONG_SAMPLES_PER_PROCESS * record.quota,
            _ => MOST_SAMPLES_PER_PROCESS,
        };
        !record.has_failed
            && taken.len() < most
            && taken.iter().filter(|sample| record.counts(sample, self.level)).count() < record.quota
    }

    fn visit(&mut self, case: usize) -> Result<(), Failed> {
        let record = &self.records[case];
        let calibration = record.calibration.expect("a case is calibrated before it is visited");
        let samples = match self.limits.runs {
            _ if calibration.is_long() => 1,
            Some(_) => SAMPLES_PER_VISIT.min(record.first_of_process + record.quota - record.samples.len()),
            None => SAMPLES_PER_VISIT,
        };
        self.rig.prepare(case)?;
        if !calibration.is_long() {
            // Waking the wide vector units stalls the core and may step its frequency, so one batch is thrown away.
            self.rig.time(case, calibration.warm, calibration.calls, Some(calibration.sample_ns()))?;
        }
        let mut before = self.witness(case);
        for _ in 0..samples {
            let began_ns = self.rig.now_ns();
            let timed = self.rig.time(case, calibration.warm, calibration.calls, Some(calibration.sample_ns()))?;
            let span_ns = self.rig.now_ns() - began_ns;
            let after = self.witness(case);
            if timed.ns <= 0.0 || timed.ns > 1.01 * span_ns + WITNESSED_NS / 100.0 {
                return Err(self.rig.reject(
                    case,
                    &format!(
                        "the worker reported an impossible time: {} ns, out of {span_ns:.0} that passed",
                        timed.ns
                    ),
                ));
            }
            self.records[case].samples.push(Sample {
                process: self.pass,
                at_us: (began_ns / 1e3) as u64,
                ns: timed.ns,
                cpu_ns: timed.cpu_ns,
                was_switched_out: timed.switches > 0,
                handover_ns: span_ns
                    - timed.ns * (calibration.warm + calibration.calls) as f64 / calibration.calls as f64,
                brackets: before.zip(after).map(<[Reading; 2]>::from),
            });
            before = after;
        }
        self.after_visit(case, samples, calibration);
        Ok(())
    }

    fn after_visit(&mut self, case: usize, samples: usize, calibration: Calibration) {
        let now_ns = self.rig.now_ns();
        let mut latest = self.records[case].samples.iter().rev().take(samples);
        let last = *latest.clone().next().expect("a visit takes a sample");
        if latest.any(|sample| self.records[case].counts(sample, self.level)) {
            self.last_quiet_ns = now_ns;
        } else if now_ns - self.last_quiet_ns > LONGEST_BUSY_NS {
            self.rig.change_core();
            self.last_quiet_ns = now_ns;
        }
        let time_used = (now_ns - self.began_ns) / (self.limits.deadline_ns - self.began_ns).max(1.0);
        let done = if self.limits.hard_deadline_ns.is_some() { self.done.max(time_used) } else { self.done };
        self.rig.report(
            case,
            done.min(1.0),
            (last.ns / calibration.calls as f64, self.records[case].counts(&last, self.level)),
        );
    }

    fn witness(&mut self, case: usize) -> Option<Reading> {
        self.rig.witness(case).inspect(|reading| self.histograms.add(*reading))
    }
}

impl Record {
    fn has_random_cost(&self) -> bool {
        self.calibration.is_some_and(|calibration| calibration.variability != Variability::Steady)
    }

    fn counts(&self, sample: &Sample, level: QuietLevel) -> bool {
        if self.has_random_cost() { sample.has_quiet_brackets(level) } else { sample.is_quiet(level) }
    }

    /// Stopping as soon as an interval looks narrow would make it too narrow, so the number is set once, after the pilot.
    fn share_of_wanted_processes(&mut self, level: QuietLevel) -> f64 {
        if self.has_random_cost() {
            let is_slow =
                self.calibration.is_some_and(|calibration| calibration.variability == Variability::SlowAndRandom);
            let counts = |process: &&[Sample]| is_slow || process.iter().any(|sample| self.counts(sample, level));
            let processes = self.samples.chunk_by(|a, b| a.process == b.process).filter(counts).count();
            return processes as f64 / self.wanted_processes as f64;
        }
        let processes = quiet_by_process(&self.samples, level);
        if processes.len() >= self.wanted_processes && !std::mem::replace(&mut self.is_process_count_fixed, true) {
            let width = across_processes(&processes).1.unwrap_or(0.0);
            let needed = processes.len() as f64 * (width / WANTED_WIDTH).powi(2);
            self.wanted_processes = (needed.ceil() as usize).clamp(PILOT_PROCESSES, MOST_PROCESSES);
        }
        processes.len() as f64 / self.wanted_processes as f64
    }
}
