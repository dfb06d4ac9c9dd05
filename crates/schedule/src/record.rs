//! What is asked of one case, what was learnt of it, and whether that is enough.

use ciphergauge_analysis::{
    quiet::QuietLevel,
    summary::{
        ASSUMED_DRIFT, Conditions, LEAST_PROCESSES, LEAST_PROCESSES_OF_LONG_CALL, Processes, Sample, Signs, Soak,
        SteadyUse, Timings, random_cost, summarise,
    },
};
use ciphergauge_results::{Case, Inputs, Measurement};

use crate::{Hints, Variability, calibration::Calibration};

/// The processes whose spread decides, once, how many a case gets in all.
pub const PILOT_PROCESSES: usize = 10;
/// Twenty hold one that is slow in itself 96 times in 100, if 15% of all are.
pub(crate) const THOROUGH_PILOT_PROCESSES: usize = 20;
const LONG_PILOT_PROCESSES: usize = 6;
/// A null that only serves a coefficient.
const PROCESSES_OF_A_NULL: usize = 6;
const MOST_PROCESSES: usize = 40;
/// The half-widths for which the number of processes is chosen.
const WANTED_WIDTH: f64 = 0.007;
const WANTED_LONG_WIDTH: f64 = 0.015;
const SOAK_NS: f64 = 50e6;
const THOROUGH_SOAK_NS: f64 = 250e6;

/// What the scheduler is told of a case beforehand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Brief {
    /// It only serves a ratio, so it never gets more than its pilot.
    pub is_baseline: bool,
    /// It gets longer soaks and more processes.
    pub is_thorough: bool,
    /// It does no work that could stall or age.
    pub is_idle: bool,
    pub has_fixed_input: bool,
    pub reaches_shared_memory: bool,
    /// Between its timed parts, the other side of a handshake does the same work in every call.
    pub has_steady_peer: bool,
    /// The case whose soaks stand for its own while time is short, unless they show something.
    pub leader: Option<usize>,
    /// The case that it is compared with, which is timed in the same passes.
    pub rival: Option<usize>,
}

/// What was learnt of one case.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub timings: Timings,
    pub(crate) brief: Brief,
    pub(crate) calibration: Option<Calibration>,
    pub(crate) signs: Signs,
    pub(crate) has_failed: bool,
    pub(crate) wanted_processes: usize,
    is_process_count_fixed: bool,
    /// The quiet samples wanted from the current process, and where its samples begin.
    pub(crate) quota: usize,
    pub(crate) first_of_process: usize,
    /// Whether it has been warmed in the current process.
    pub(crate) is_settled: bool,
}

impl Record {
    pub(crate) fn new(brief: Brief) -> Self {
        let is_thorough = brief.is_thorough && !brief.is_baseline;
        Self {
            brief,
            timings: Timings { must_show_age: is_thorough, ..Timings::default() },
            wanted_processes: match () {
                () if is_thorough => THOROUGH_PILOT_PROCESSES,
                () if brief.is_baseline && brief.is_idle => PROCESSES_OF_A_NULL,
                () => PILOT_PROCESSES,
            },
            is_process_count_fixed: brief.is_baseline,
            ..Self::default()
        }
    }

    /// `None` if it has no sample, or has failed. `conditions` are those of the whole run.
    pub fn measurement(&self, case: Case, conditions: &Conditions) -> Option<Measurement> {
        let conditions = Conditions { reaches_shared_memory: self.brief.reaches_shared_memory, ..*conditions };
        (!self.timings.samples.is_empty()).then(|| match self.has_random_cost() {
            true => random_cost::summarise(case, &self.timings.samples, &conditions),
            false if self.brief.is_thorough => summarise(case, &self.timings, &conditions),
            false => Measurement { as_run_processes: Vec::new(), ..summarise(case, &self.timings, &conditions) },
        })
    }

    /// For its first process.
    pub(crate) fn calibrated(&mut self, calibration: Calibration, hints: Hints) {
        self.calibration = Some(calibration);
        self.timings.calls = calibration.calls;
        self.timings.inputs = match () {
            () if self.brief.is_idle => None,
            () if self.brief.has_fixed_input => Some(Inputs::Fixed),
            () if calibration.is_varied => Some(Inputs::Varied),
            () => Some(Inputs::Repeated),
        };
        if hints.warm_up_ns > 0.0 || (self.has_random_cost() && calibration.is_long()) {
            (self.wanted_processes, self.is_process_count_fixed) = (LEAST_PROCESSES, true);
        } else if self.has_random_cost() {
            (self.wanted_processes, self.is_process_count_fixed) = (PILOT_PROCESSES, true);
        } else if calibration.is_long() {
            self.wanted_processes = LONG_PILOT_PROCESSES;
        }
    }

    pub(crate) fn conditions(&self, level: QuietLevel) -> Conditions {
        let reaches_shared_memory = self.brief.reaches_shared_memory;
        Conditions { level, clock_drift: ASSUMED_DRIFT, reaches_shared_memory, most_traced_samples: 1 }
    }

    pub(crate) fn processes(&self) -> usize {
        self.timings.samples.chunk_by(|a, b| a.process == b.process).count()
    }

    pub(crate) fn fewest_processes(&self) -> usize {
        if self.calibration.is_some_and(|it| it.is_long()) { LEAST_PROCESSES_OF_LONG_CALL } else { LEAST_PROCESSES }
    }

    pub(crate) fn quiet_processes(&self, level: QuietLevel) -> usize {
        Processes::sufficient(&self.timings.samples, &self.conditions(level)).count()
    }

    pub(crate) fn has_random_cost(&self) -> bool {
        self.calibration.is_some_and(|calibration| calibration.variability != Variability::Steady)
    }

    pub(crate) fn counts(&self, sample: &Sample, level: QuietLevel) -> bool {
        if self.has_random_cost() { sample.has_quiet_brackets(level) } else { sample.is_quiet(level) }
    }

    pub(crate) fn soak_ns(&self) -> f64 {
        if self.brief.is_thorough { THOROUGH_SOAK_NS } else { SOAK_NS }
    }

    pub(crate) fn next_soak_ns(&self) -> f64 {
        if self.signs.is_strong { THOROUGH_SOAK_NS } else { self.soak_ns() }
    }

    /// A random cost is a mean of single calls already, and a library's call that outlasts a soak is one itself.
    pub(crate) fn can_be_soaked(&self) -> bool {
        let is_of_use = |calibration: Calibration| self.brief.is_thorough || calibration.call_ns < SOAK_NS;
        !(self.has_failed || self.brief.is_idle || self.has_random_cost()) && self.calibration.is_some_and(is_of_use)
    }

    pub(crate) fn add_soak(&mut self, soak: Soak, level: QuietLevel) {
        self.timings.soaks.push(soak);
        self.signs = SteadyUse::of(&self.timings, &self.conditions(level)).signs();
    }

    /// Stopping as soon as an interval looks narrow would make it too narrow, so the number is set once, after the pilot.
    pub(crate) fn share_of_wanted_processes(&mut self, level: QuietLevel) -> f64 {
        let samples = &self.timings.samples;
        if self.has_random_cost() {
            let is_slow =
                self.calibration.is_some_and(|calibration| calibration.variability == Variability::SlowAndRandom);
            let counts = |process: &&[Sample]| is_slow || process.iter().any(|sample| self.counts(sample, level));
            let processes = samples.chunk_by(|a, b| a.process == b.process).filter(counts).count();
            return processes as f64 / self.wanted_processes as f64;
        }
        let processes = Processes::sufficient(samples, &self.conditions(level));
        if processes.count() >= self.wanted_processes && !std::mem::replace(&mut self.is_process_count_fixed, true) {
            let is_long = self.calibration.is_some_and(|calibration| calibration.is_long());
            let excess = processes.width().unwrap_or(0.0) / if is_long { WANTED_LONG_WIDTH } else { WANTED_WIDTH };
            let needed = (processes.count() as f64 * excess.powi(2)).ceil() as usize;
            // Only more processes tell whether a lone slow one was the code's doing.
            let needed = if self.brief.is_thorough && processes.outliers() > 0 { MOST_PROCESSES } else { needed };
            self.wanted_processes = needed.clamp(self.wanted_processes, MOST_PROCESSES);
        }
        processes.count() as f64 / self.wanted_processes as f64
    }
}
