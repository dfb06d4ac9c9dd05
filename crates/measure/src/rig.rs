//! The real machine behind the scheduler: cores, witnesses and worker processes.

use std::{
    collections::{HashMap, HashSet},
    time::Instant,
};

use ciphergauge_analysis::quiet::Reading;
use ciphergauge_catalog::Operation;
use ciphergauge_platform as platform;
use ciphergauge_protocol::Job;

use crate::{
    check::Checker,
    client::{Calls, Launch, SLOWDOWN_ALLOWED, Timed, Trouble, Worker, slowest_ns_of},
    cores::Cores,
    roster::Member,
    schedule::{Failed, Hints, Rig, Variability},
    trial::Trial,
    witnesses::Witnesses,
};

/// Threads start within some microseconds of each other, so their batch is longer than one thread's.
const THREADED_BATCH_NS: f64 = 500e3;

/// A case as it stands in the current set of processes.
struct Prepared {
    cores: Vec<usize>,
    hints: Hints,
    /// One more than the number of its latest call.
    latest_calls: Option<u64>,
}

pub(crate) struct RealRig<'a> {
    pub checker: &'a mut Checker,
    pub trials: &'a [Trial],
    pub cores: &'a mut Cores,
    pub witnesses: Option<&'a Witnesses>,
    pub began: Instant,
    pub report: &'a mut dyn FnMut(usize, f64, (f64, bool)),
    pub state: RigState,
}

#[derive(Default)]
pub(crate) struct RigState {
    workers: HashMap<Member, Worker>,
    ready: HashMap<usize, Prepared>,
    /// Why each failed case failed.
    pub troubles: HashMap<usize, Trouble>,
    /// Those whose timing thread could not be held on the witnesses' core.
    pub unpinned: HashSet<Member>,
}

impl RealRig<'_> {
    /// Runs a step for a case, and records its trouble.
    fn attempt<T>(
        &mut self,
        case: usize,
        step: impl FnOnce(&mut Self, &Trial) -> Result<T, Trouble>,
    ) -> Result<T, Failed> {
        let trial = &self.trials[case];
        let admitted = self.checker.admit(trial.implementation, &trial.algorithm);
        let trouble = match admitted.clone().and_then(|()| step(self, trial)) {
            Ok(value) => return Ok(value),
            Err(trouble) => trouble,
        };
        // If `admit` refused the case for another case's crash or hang, the current process is sound and is kept.
        if admitted.is_ok() && trouble.ends_the_process() && self.state.workers.remove(&trial.implementation).is_some()
        {
            self.checker.roster.note(trial.implementation, &trouble);
            self.state.ready.retain(|case, _| self.trials[*case].implementation != trial.implementation);
        }
        self.checker.condemn(trial, &trouble);
        self.state.troubles.insert(case, trouble);
        Err(Failed)
    }

    fn start_worker(&mut self, member: Member) -> Result<(), Trouble> {
        if !self.state.workers.contains_key(&member) {
            let roster = &mut self.checker.roster;
            let worker = self.cores.unpinned(|| roster.attendance(member).and_then(|_| roster.start(member)))?;
            if !worker.pin(self.cores.home()) {
                self.state.unpinned.insert(member);
            }
            self.state.workers.insert(member, worker);
        }
        Ok(())
    }

    fn worker(&mut self, trial: &Trial) -> &mut Worker {
        self.state.workers.get_mut(&trial.implementation).expect("a prepared case has a worker")
    }
}

fn with_the_worse_levels(reading: Reading, other: Reading) -> Reading {
    Reading {
        contention: reading.contention.max(other.contention),
        window: reading.window.max(other.window),
        ..reading
    }
}

impl Rig for RealRig<'_> {
    fn now_ns(&self) -> f64 {
        self.began.elapsed().as_nanos() as f64
    }

    fn is_cancelled(&self) -> bool {
        self.checker.roster.host.is_cancelled()
    }

    fn witness(&mut self, case: usize) -> Option<Reading> {
        let witnesses = self.witnesses?;
        let cores = self.state.ready.get(&case).map_or(&[][..], |ready| &ready.cores);
        let others = cores.iter().take(self.cores.count()).skip(1).map(|core| {
            platform::pin_current_thread(&[*core]);
            // The first reading wakes the core.
            witnesses.read();
            witnesses.read()
        });
        let worst = others.reduce(with_the_worse_levels).inspect(|_| {
            self.cores.pin();
            witnesses.read();
        });
        let home = witnesses.read();
        Some(worst.map_or(home, |worst| with_the_worse_levels(home, worst)))
    }

    fn change_core(&mut self) {
        if self.cores.move_on() {
            for worker in self.state.workers.values() {
                worker.pin(self.cores.home());
            }
            // Their other threads were given cores to suit the old home. Their output so far is checked first.
            let threaded: Vec<usize> =
                self.state.ready.keys().copied().filter(|case| self.trials[*case].threads > 1).collect();
            for case in threaded {
                let _recorded = self.check_output(case);
                self.state.ready.remove(&case);
            }
        }
    }

    fn end_processes(&mut self) {
        self.state.ready.clear();
        self.state.workers.clear();
    }

    fn prepare(&mut self, case: usize) -> Result<Hints, Failed> {
        self.attempt(case, |rig, trial| {
            if let Some(ready) = rig.state.ready.get(&case) {
                return Ok(ready.hints);
            }
            rig.start_worker(trial.implementation)?;
            let cores = if trial.threads > 1 { rig.cores.for_threads(trial.threads as usize) } else { Vec::new() };
            let worker = rig.state.workers.get_mut(&trial.implementation).expect("started above");
            worker.prepare(case, &Job { cores: cores.clone(), ..trial.job() }, rig.checker.payload(trial).0)?;
            let asked = |name, most: f64| Ok::<_, Trouble>(worker.hint(name)?.map(|ns| (ns as f64).min(most)));
            let batch_ns = asked("batch_ns", 1e9)?
                .map(|ns| ns.max(1e3))
                .into_iter()
                .chain((trial.threads > 1).then_some(THREADED_BATCH_NS))
                .reduce(f64::max);
            // Threads and work in place are prepared anew for each batch, outside the timed part.
            let is_users_program =
                matches!(rig.checker.roster.implementation(trial.implementation).launch, Launch::Command(_));
            let needs_audit = is_users_program && trial.threads == 1 && !trial.is_in_place();
            let variability = match trial.has_random_cost() {
                true if trial.can_be_slow() => Variability::SlowAndRandom,
                true => Variability::Random,
                false => Variability::Steady,
            };
            let hints =
                Hints { variability, needs_audit, batch_ns, warm_up_ns: asked("warm_up_ns", 1e9)?.unwrap_or(0.0) };
            rig.state.ready.insert(case, Prepared { cores, hints, latest_calls: None });
            Ok(hints)
        })
    }

    fn time(&mut self, case: usize, warm: u64, calls: u64, expected_ns: Option<f64>) -> Result<Timed, Failed> {
        let trial = &self.trials[case];
        let unknown = || slowest_ns_of(&trial.job(), trial.message_bytes(), warm + calls);
        let longest_ns =
            expected_ns.filter(|_| !trial.has_random_cost()).map_or_else(unknown, |ns| SLOWDOWN_ALLOWED * ns);
        // A signer without randomness of its own would otherwise sign the same message, at the same cost, in every sample.
        let first = if trial.operation == Operation::Sign { fastrand::u64(..1 << 30) } else { 0 };
        let cut_off = self.checker.roster.cut_off.filter(|_| trial.can_be_slow());
        let timed = self.worker(trial).run(case, Calls { first, warm, timed: calls, longest_ns, cut_off });
        self.state.ready.entry(case).and_modify(|ready| ready.latest_calls = Some(first + warm + calls));
        let timed = timed.or_else(|trouble| self.attempt(case, |_, _| Err(trouble)))?;
        // The next call may be cut off, and its process with it.
        if trial.can_be_slow() {
            self.check_output(case)?;
        }
        Ok(timed)
    }

    fn check_output(&mut self, case: usize) -> Result<(), Failed> {
        let Some(calls) = self.state.ready.get_mut(&case).and_then(|ready| ready.latest_calls.take()) else {
            return Ok(());
        };
        self.attempt(case, |rig, trial| {
            let output = rig.worker(trial).output(case, trial.message_bytes())?;
            let confirmed = rig.cores.unpinned(|| rig.checker.confirm(trial, calls, &output.bytes));
            confirmed.map(drop).map_err(|trouble| match trouble {
                Trouble::Wrong(reason) => Trouble::Wrong(format!("{reason}, after timing")),
                other => other,
            })
        })
    }

    fn reject(&mut self, case: usize, reason: &str) -> Failed {
        self.attempt(case, |_, _| Err::<(), _>(Trouble::Wrong(reason.into()))).unwrap_err()
    }

    fn report(&mut self, case: usize, done: f64, latest: (f64, bool)) {
        (self.report)(case, done, latest);
    }
}
