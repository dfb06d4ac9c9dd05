//! Gathers what a run finds, and turns it into results.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    time::{Duration, SystemTime},
};

use ciphergauge_analysis::{
    relations::{
        IMPOSSIBLE_SPEED, MOST_BYTES_PER_NS, add_up_primitives, allow_for_the_clock, doubt_the_unsoaked, is_idle,
        relate,
    },
    slow_builds::flag_slow_builds,
    statistics::{mean, quantile, sorted},
    summary::{ASSUMED_DRIFT, Conditions},
};
use ciphergauge_catalog::setting::{BUDGET, RUNS};
use ciphergauge_results::{Case, Input, Level, Machine, Measurement, Results, Run, Shard, Unmeasured};
use ciphergauge_schedule::Record;

use super::watch::Watch;
use crate::{
    check::{Checked, Checker},
    client::Trouble,
    error::{PlanError, reason_lines},
    plan::{Paths, Plan},
    roster::{Member, Roster},
    trial::Trial,
};

/// The samples kept in a results file: of one case, and of all together, which keeps the file within its limit.
const MOST_TRACED_PER_CASE: usize = 1000;
pub(crate) const MOST_TRACED: usize = 1_000_000;

pub(super) struct Timed {
    pub trial: Trial,
    pub checked: Checked,
    pub record: Record,
    pub is_pinned: bool,
    pub trouble: Option<Trouble>,
}

pub(crate) struct Ledger {
    results: Results,
    run: Run,
    names: HashMap<Member, String>,
    spare_nulls: Vec<String>,
    baselines: HashSet<Trial>,
    /// Of each handshake.
    primitives: HashMap<Case, Vec<Case>>,
    timed: Vec<Timed>,
    loaded: Vec<(Trial, Level)>,
    runs: Option<u64>,
}

pub(crate) fn out_of_budget() -> Trouble {
    Trouble::Absent(format!("the budget ran out first; allow more with {BUDGET}"))
}

impl Ledger {
    pub fn new(plan: &Plan, machine: Machine, roster: &Roster, input: Option<Input>, messages: Option<&[u8]>) -> Self {
        let mut run = Run {
            id: format!("{:016x}", fastrand::u64(..)),
            machine: machine.id.clone(),
            tool: "ciphergauge".into(),
            tool_version: Some(env!("CARGO_PKG_VERSION").into()),
            started: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            command: plan.command_line(&["run"], Paths::FileNames),
            shard: plan.shard.map(|shard| Shard {
                index: shard.index,
                count: shard.count,
                plan: plan.digest(messages),
            }),
            input,
            revision: plan.revision.clone(),
            switches: Some(crate::switches::of_this_process()),
            warnings: plan.warnings(),
            ..Run::default()
        };
        if cfg!(debug_assertions) {
            run.warnings.push(
                "This is an unoptimised build, so Rust code is far slower than it should be. Build with --release."
                    .into(),
            );
        }
        if ciphergauge_platform::cpu().is_emulated {
            run.warnings.push("This program runs under an emulator, so its times are the emulator's and it has no cycles. Use a build for this machine's own CPU.".into());
        }
        let names = roster.members().map(|member| (member, roster.name(member).to_owned())).collect();
        let results = Results { machines: vec![machine], ..Results::default() };
        Self {
            results,
            run,
            names,
            spare_nulls: Vec::new(),
            baselines: HashSet::new(),
            primitives: HashMap::new(),
            timed: Vec::new(),
            loaded: Vec::new(),
            runs: plan.runs,
        }
    }

    pub fn machine(&self) -> &Machine {
        &self.results.machines[0]
    }

    pub fn case(&self, trial: &Trial) -> Case {
        trial.case(&self.run.machine, &self.names[&trial.implementation])
    }

    pub fn set_spare_nulls(&mut self, members: &[Member]) {
        self.spare_nulls = members.iter().map(|member| self.names[member].clone()).collect();
    }

    pub fn set_primitives(&mut self, handshake: &Trial, primitives: &[Trial]) {
        self.primitives.insert(self.case(handshake), primitives.iter().map(|trial| self.case(trial)).collect());
    }

    /// A baseline was not asked for, so it stays out of the measurements.
    pub fn mark_baseline(&mut self, trial: &Trial) {
        self.baselines.insert(trial.clone());
    }

    pub fn is_baseline(&self, trial: &Trial) -> bool {
        self.baselines.contains(trial)
    }

    pub fn warn(&mut self, warning: String) {
        self.run.warnings.push(warning);
    }

    pub fn unmeasured(&mut self, trial: &Trial, trouble: &Trouble) {
        let entry = Unmeasured { case: self.case(trial), reason: without_home(&trouble.to_string()) };
        if trouble.is_failure() {
            self.results.failures.push(entry);
        } else if !self.baselines.contains(trial) {
            self.results.skipped.push(entry);
        }
    }

    pub fn loaded(&mut self, trial: &Trial, level: Level) {
        self.loaded.push((trial.clone(), Level { run: Some(self.run.id.clone()), ..level }));
    }

    /// For a run whose figures are gathered elsewhere.
    pub fn into_parts(self) -> (Results, Run) {
        (self.results, self.run)
    }

    pub(super) fn timed(&mut self, timed: Timed) {
        self.timed.push(timed);
    }

    pub fn close(
        mut self,
        checker: &mut Checker,
        watch: Option<&Watch>,
        elapsed: Duration,
    ) -> Result<Results, PlanError> {
        let timed = std::mem::take(&mut self.timed);
        self.run.interrupted = checker.roster.host.is_cancelled();
        self.run.seconds = Some(elapsed.as_secs_f64());
        let mut members: BTreeSet<Member> = timed.iter().map(|each| each.trial.implementation).collect();
        for (trial, level) in std::mem::take(&mut self.loaded) {
            members.insert(trial.implementation);
            match checker.admit(trial.implementation, &trial.algorithm) {
                Ok(()) => self.results.levels.push(level),
                Err(trouble) => self.unmeasured(&trial, &trouble),
            }
        }
        self.run.libraries = checker.roster.libraries(members.into_iter());

        let conditions = Conditions {
            level: watch.map(|watch| watch.histograms.level()).unwrap_or_default(),
            clock_drift: watch.and_then(|watch| self.record_witnesses(watch, &timed)).unwrap_or(ASSUMED_DRIFT),
            reaches_shared_memory: false,
            most_traced_samples: (MOST_TRACED / timed.len().max(1)).min(MOST_TRACED_PER_CASE),
        };
        let mut measured = Vec::new();
        for mut each in timed {
            // A wrong answer at one size also takes away the figures that the others already had.
            let verdict = checker.admit(each.trial.implementation, &each.trial.algorithm);
            match verdict.and_then(|()| self.measurement(&mut each, conditions)) {
                Ok(measurement) => measured.push((measurement, self.baselines.contains(&each.trial))),
                Err(trouble) => self.unmeasured(&each.trial, &trouble),
            }
        }
        let (mut measurements, are_baselines): (Vec<Measurement>, Vec<bool>) = measured.into_iter().unzip();
        doubt_the_unsoaked(&mut measurements);
        relate(&mut measurements, &self.spare_nulls);
        flag_slow_builds(&mut measurements, &self.run, &self.results.machines[0]);
        add_up_primitives(&mut measurements, &self.primitives);
        for (measurement, is_baseline) in measurements.into_iter().zip(are_baselines) {
            match is_baseline {
                true => self.run.baselines.push(Measurement { trace: None, ..measurement }),
                false => self.results.measurements.push(measurement),
            }
        }
        self.refuse_an_empty_run()?;
        if self.run.shard.is_some() && self.results.measurements.is_empty() && self.results.failures.is_empty() {
            self.warn("This shard has nothing to measure here. Whole algorithms are dealt out, so use no more shards than algorithms.".into());
        }
        Ok(Results { runs: vec![self.run], ..self.results })
    }

    /// Gives the drift of the clock, if the witnesses were read.
    fn record_witnesses(&mut self, watch: &Watch, timed: &[Timed]) -> Option<f64> {
        let samples = timed.iter().flat_map(|each| &each.record.timings.samples);
        let readings = samples.filter_map(|sample| Some(sample.brackets?[1])).filter(|each| !each.was_interrupted());
        let cycles = Some(sorted(readings.map(|reading| reading.cycle_ns))).filter(|cycles| !cycles.is_empty())?;
        let cycle_ns = mean(&cycles).value;
        self.run.cycles_method = watch.witnesses.map(|witnesses| witnesses.method());
        self.run.mhz = Some((1e3 / cycle_ns).round());
        self.run.witnesses = watch.histograms.audit(watch.tick_cycles);
        Some(watch.drift_memory.drift(cycle_ns, [0.025, 0.975].map(|share| quantile(&cycles, share))))
    }

    fn measurement(&self, timed: &mut Timed, conditions: Conditions) -> Result<Measurement, Trouble> {
        let Timed { trial, checked, record, is_pinned, trouble } = timed;
        if let Some(trouble) = trouble.take().filter(|trouble| !matches!(trouble, Trouble::Cancelled | Trouble::CutOff))
        {
            return Err(trouble);
        }
        if !*is_pinned {
            record.timings.forget_witnesses();
        }
        let Some(mut measurement) = record.measurement(self.case(trial), &conditions) else {
            return Err(if self.run.interrupted { Trouble::Cancelled } else { out_of_budget() });
        };
        if trial.bytes as f64 > MOST_BYTES_PER_NS * f64::from(trial.threads) * measurement.ns.value
            && !is_idle(&measurement.case)
            && !trial.algorithm.is_function()
        {
            return Err(Trouble::Wrong(format!(
                "{IMPOSSIBLE_SPEED}: no core moves a terabyte in a second, so the calls cannot all have been made"
            )));
        }
        if trial.algorithm.is_closure() && record.timings.samples.iter().any(|sample| sample.peer_ns > 0.0) {
            allow_for_the_clock(&mut measurement, record.timings.calls);
        }
        let too_few = format!("The run ended before it had all the samples that {RUNS} asked for.");
        let notes = [
            (measurement.samples < self.runs, too_few.as_str()),
            (!*is_pinned, "Its worker could not be pinned to the witnesses' core, so there are no cycles."),
            (Some(trial.threads) > self.machine().cores, "There are more threads than cores, so they take turns."),
        ];
        measurement.notes.extend(checked.all_notes());
        measurement.notes.extend(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()));
        Ok(Measurement { run: Some(self.run.id.clone()), connection: checked.connection, ..measurement })
    }

    /// A shard may be empty, but a whole plan in which nothing could be measured is a mistake.
    fn refuse_an_empty_run(&self) -> Result<(), PlanError> {
        let Results { failures, skipped, .. } = &self.results;
        if self.results.has_figures() || !failures.is_empty() || self.run.interrupted || self.run.shard.is_some() {
            return Ok(());
        }
        Err(match skipped.iter().find(|each| each.reason.starts_with(Unmeasured::EXHAUSTED)) {
            Some(each) => PlanError::Exhausted(each.reason.clone()),
            None => PlanError::NothingMeasured(reason_lines(skipped)),
        })
    }
}

/// Loaders and workers quote paths in their messages, and results must not name the user.
pub(crate) fn without_home(text: &str) -> String {
    let home = std::env::home_dir().map(|home| home.to_string_lossy().trim_end_matches('/').to_owned());
    home.filter(|home| !home.is_empty()).map_or_else(|| text.to_owned(), |home| text.replace(&format!("{home}/"), "~/"))
}
