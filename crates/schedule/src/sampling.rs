//! Takes the samples of one pass: short batches between witnesses, and long ones with witnesses inside.

use ciphergauge_analysis::{
    quiet::Reading,
    summary::{LEAST_PROCESSES, Sample, WITNESSED_NS},
};
use ciphergauge_protocol::Timed;

use crate::{
    Batch, Failed, PILOT_PROCESSES, Rig, Scheduler, Variability, calibration::Calibration,
    record::THOROUGH_PILOT_PROCESSES,
};

const QUIET_SAMPLES_PER_PROCESS: usize = 16;
/// With one case alone, starting its process takes longer than all its samples. A thorough case has more processes instead.
const QUIET_SAMPLES_OF_A_LONE_CASE: usize = 28;
const LONG_SAMPLES_PER_PROCESS: usize = 3;
/// Over all the processes, these give the mean of a random cost to about 3%, and of a slow one to about 20%.
const RANDOM_SAMPLES_PER_PROCESS: usize = 300;
const SLOW_RANDOM_SAMPLES_PER_PROCESS: usize = 12;
/// Consecutive samples of one case, which share their brackets and keep the caches and the vector units warm.
const SAMPLES_PER_VISIT: usize = 4;
const REPEATED_SAMPLES_PER_PROCESS: usize = 2;
const REPEATED_LONG_PROCESSES: usize = 3;
/// Bounds the memory that a long wait takes.
const MOST_SAMPLES_PER_PROCESS: usize = 4000;
/// How long a core may stay busy before another is tried.
const LONGEST_BUSY_NS: f64 = 20e6;
/// A longer call hardly feels the caches that another case has left.
const FEELS_COLD_NS: f64 = 5e6;
const OPENING_READINGS: usize = 100;
/// So many quiet readings in a row announce a quiet spell.
const QUIET_READINGS_IN_A_ROW: usize = 8;
/// After so many the core counts as busy for good, and the time is better spent on samples.
const MOST_FRUITLESS_WAITS: u32 = 8;

impl<R: Rig> Scheduler<'_, R> {
    /// Gives each of `active` its samples from the current process.
    pub(crate) fn sample(&mut self, mut active: Vec<usize>) {
        self.random.shuffle(&mut active);
        if self.pass == 0 {
            active.sort_by_key(|case| self.records[*case].brief.is_baseline);
        }
        // The first round prepares each case as it comes, so that a budget which runs out still leaves figures.
        let (mut visited, began_ns) = (Vec::new(), self.rig.now_ns());
        let slice_ns =
            self.budget_ns() / if self.is_comparison() { THOROUGH_PILOT_PROCESSES } else { PILOT_PROCESSES } as f64;
        self.look_for_quiet(active[0], slice_ns / 2.0);
        for &case in &active {
            if !self.must_stop() && self.attempt(case, |this| this.begin_process(case, slice_ns / active.len() as f64))
            {
                visited.push(case);
            }
        }
        let waiting_ends_ns = match self.limits.runs {
            None => self.rig.now_ns() + slice_ns.min(self.spare_ns(&visited, self.rig.now_ns() - began_ns)),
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
            self.attempt(case, |this| this.try_repeated_input(case).and_then(|()| this.check_output(case)));
        }
    }

    /// What each pass can spare for waiting, if the fewest processes of `cases` are to fit in the budget.
    fn spare_ns(&self, cases: &[usize], round_ns: f64) -> f64 {
        let fewest = cases.iter().map(|case| self.records[*case].fewest_processes()).max().unwrap_or(0);
        let later_passes = fewest.saturating_sub(self.pass as usize + 1) as f64;
        (self.limits.deadline_ns - self.rig.now_ns() - later_passes * round_ns) / (later_passes + 1.0)
    }

    fn passes_left(&self, runs: u64) -> u64 {
        Self::fixed_processes(runs) - u64::from(self.pass)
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

    /// Spells last for many milliseconds, so what starts in a quiet one often ends in it. Says whether one came.
    pub(crate) fn await_quiet_spell(&mut self, case: usize, longest_ns: f64) -> bool {
        let longest_ns = if self.fruitless_waits < MOST_FRUITLESS_WAITS { longest_ns } else { longest_ns / 10.0 };
        let (ends_ns, mut in_a_row) = (self.rig.now_ns() + longest_ns, 0);
        while in_a_row < QUIET_READINGS_IN_A_ROW && self.rig.now_ns() < ends_ns {
            // These are made only while the core is busy, and would swamp the run's other readings.
            let Some(reading) = self.rig.witness(case) else { return true };
            in_a_row = if self.level.admits(reading) { in_a_row + 1 } else { 0 };
        }
        self.fruitless_waits = if in_a_row == QUIET_READINGS_IN_A_ROW { 0 } else { self.fruitless_waits + 1 };
        self.fruitless_waits == 0
    }

    pub(crate) fn change_core(&mut self) {
        self.rig.change_core();
        (self.last_quiet_ns, self.warm_case) = (self.rig.now_ns(), None);
    }

    /// Prepares a case, warms it, sets its quota from its `share_ns` of the pass, and takes its first samples.
    fn begin_process(&mut self, case: usize, share_ns: f64) -> Result<(), Failed> {
        let calibration = self.settle(case)?;
        let taken = self.records[case].timings.samples.len();
        self.records[case].first_of_process = taken;
        let is_alone =
            self.records.iter().enumerate().all(|(other, record)| (other == case) != record.brief.is_baseline);
        let is_brief = calibration.sample_ns() < WITNESSED_NS / 4.0 && !self.records[case].brief.is_thorough;
        let most = if is_alone && is_brief { QUIET_SAMPLES_OF_A_LONE_CASE } else { QUIET_SAMPLES_PER_PROCESS };
        self.records[case].quota = match self.limits.runs {
            Some(runs) => ((runs - taken as u64) / self.passes_left(runs)) as usize,
            None if calibration.variability == Variability::SlowAndRandom => SLOW_RANDOM_SAMPLES_PER_PROCESS,
            None if calibration.variability == Variability::Random => RANDOM_SAMPLES_PER_PROCESS,
            None if calibration.is_long() => {
                ((share_ns / calibration.sample_ns()) as usize).clamp(1, LONG_SAMPLES_PER_PROCESS)
            }
            None => ((share_ns / 2.0 / calibration.sample_ns()) as usize).clamp(SAMPLES_PER_VISIT, most),
        };
        self.visit(case)
    }

    fn wants_more(&self, case: usize) -> bool {
        let record = &self.records[case];
        let taken = &record.timings.samples[record.first_of_process..];
        let most = match record.calibration {
            _ if self.limits.runs.is_some() => return !record.has_failed && taken.len() < record.quota,
            _ if record.brief.is_baseline && self.is_comparison() => record.quota,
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
        let taken = record.timings.samples.len() - record.first_of_process;
        let is_put_off = taken > 0 && record.calibration.is_some_and(|calibration| calibration.has_ticks());
        if is_put_off && !self.await_quiet_spell(case, LONGEST_BUSY_NS / 2.0) {
            self.change_core();
            self.await_quiet_spell(case, LONGEST_BUSY_NS);
        }
        let (calibration, record) = (self.settle(case)?, &self.records[case]);
        let most = if calibration.is_long() { 1 } else { SAMPLES_PER_VISIT };
        let count = if self.limits.runs.is_some() { most.min(record.quota - taken) } else { most };
        // A fresh process has seen no input yet, so its first call can have the one whose output is known.
        let is_checked = calibration.warms_itself() && taken == 0;
        let mut samples = self.take_samples(case, calibration, count, !is_checked)?;
        samples.iter_mut().for_each(|sample| sample.was_put_off = is_put_off);
        if is_checked {
            self.rig.check_output(case)?;
        }

        let (record, now_ns) = (&self.records[case], self.rig.now_ns());
        let last = samples.last().expect("a visit takes a sample");
        let latest = (last.ns / calibration.calls as f64, record.counts(last, self.level));
        if samples.iter().any(|sample| record.counts(sample, self.level)) {
            self.last_quiet_ns = now_ns;
        } else if now_ns - self.last_quiet_ns > LONGEST_BUSY_NS {
            self.change_core();
        }
        self.records[case].timings.samples.extend(samples);
        self.report(case, latest);
        Ok(())
    }

    fn try_repeated_input(&mut self, case: usize) -> Result<(), Failed> {
        let (calibration, record) = (self.settle(case)?, &self.records[case]);
        let level = self.level;
        let processes = record.timings.repeated.chunk_by(|a, b| a.process == b.process);
        let sound =
            processes.filter(|all| calibration.is_long() || all.iter().any(|each| each.is_quiet(level))).count();
        let wanted = if calibration.is_long() { REPEATED_LONG_PROCESSES } else { LEAST_PROCESSES };
        let applies = calibration.is_varied && !calibration.warms_itself() && !record.has_random_cost();
        if applies && !record.brief.is_idle && sound < wanted && !self.must_stop() {
            let count = if calibration.is_long() { 1 } else { REPEATED_SAMPLES_PER_PROCESS };
            let samples = self.take_samples(case, calibration, count, false)?;
            self.records[case].timings.repeated.extend(samples);
        }
        Ok(())
    }

    fn take_samples(
        &mut self,
        case: usize,
        calibration: Calibration,
        count: usize,
        is_varied: bool,
    ) -> Result<Vec<Sample>, Failed> {
        let (has_ticks, mut batch) = (calibration.has_ticks(), calibration.batch(is_varied));
        let is_warm = self.warm_case.replace(case) == Some(case);
        if has_ticks {
            // The ticks would fall into warm calls too, so those are a batch of their own.
            let (warm, record) = (std::mem::take(&mut batch.warm), &self.records[case]);
            let is_first = record.timings.samples.len() == record.first_of_process;
            if warm > 0 && (is_first || !is_varied || (!is_warm && calibration.call_ns < FEELS_COLD_NS)) {
                self.rig.time(case, Batch { calls: warm, ..batch })?;
            }
        } else if !calibration.is_long() {
            // Waking the wide vector units stalls the core and may step its frequency, so one batch is thrown away.
            self.rig.time(case, batch)?;
        }
        let mut before = self.witness(case);
        (0..count).map(|_| self.take_sample(case, batch, has_ticks, &mut before)).collect()
    }

    /// `before` is the latest reading of the witnesses, and is replaced by the one after the sample.
    pub(crate) fn take_sample(
        &mut self,
        case: usize,
        batch: Batch,
        has_ticks: bool,
        before: &mut Option<Reading>,
    ) -> Result<Sample, Failed> {
        let began_ns = self.rig.now_ns();
        let (timed, inside) =
            if has_ticks { self.rig.time_with_ticks(case, batch)? } else { (self.rig.time(case, batch)?, None) };
        let span_ns = self.rig.now_ns() - began_ns;
        let after = self.witness(case);
        if timed.ns <= 0.0 || timed.whole_ns() > 1.01 * span_ns + WITNESSED_NS / 100.0 {
            let reason = format!(
                "the worker reported an impossible time: {} ns, out of {span_ns:.0} that passed",
                timed.whole_ns()
            );
            return Err(self.rig.reject(case, &reason));
        }
        inside.iter().flat_map(|ticks| &ticks.readings).flatten().for_each(|reading| self.histograms.add(*reading));
        Ok(Sample {
            at_us: (began_ns / 1e3) as u64,
            handover_ns: span_ns - timed.whole_ns() * (batch.warm + batch.calls) as f64 / batch.calls as f64,
            inside,
            ..self.sample_of(case, timed, [std::mem::replace(before, after), after])
        })
    }

    pub(crate) fn sample_of(&self, case: usize, timed: Timed, [before, after]: [Option<Reading>; 2]) -> Sample {
        Sample {
            process: self.pass,
            ns: timed.ns,
            cpu_ns: timed.cpu_ns,
            asleep_ns: timed.asleep_ns,
            peer_ns: timed.peer_ns,
            has_steady_peer: self.records[case].brief.has_steady_peer,
            always_waits: self.records[case].calibration.is_some_and(|calibration| calibration.always_waits),
            was_switched_out: timed.switches > 0,
            brackets: before.zip(after).map(<[Reading; 2]>::from),
            ..Sample::default()
        }
    }
}
