//! The real machine behind the scheduler: cores, witnesses and worker processes.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use ciphergauge_analysis::{quiet::Reading, summary::Ticks};
use ciphergauge_catalog::{Algorithm, Operation};
use ciphergauge_platform::{self as platform, Witnesses, witness::independent_additions};
use ciphergauge_protocol::{Job, Piece, Timed};
use ciphergauge_schedule::{Batch, Failed, Hints, Rig, Variability};

use crate::{
    check::Checker,
    client::{Calls, Launch, SLOWDOWN_ALLOWED, Trouble, Worker, slowest_ns_of},
    cores::Cores,
    engine::BudgetClock,
    roster::Member,
    ticks::{tick_cycles, tick_gap, watching},
    trial::Trial,
};

/// A round of the control takes about this long.
const CONTROL_ROUND_NS: f64 = 5.0;
/// With fewer ticks than one in this time, a busy spell could pass between two.
const LONGEST_TICK_GAP_NS: f64 = 6e6;
/// Threads start within some microseconds of each other, so their batch is longer than one thread's.
const THREADED_BATCH_NS: f64 = 500e3;

/// A case as it stands in the current set of processes.
struct Prepared {
    cores: Vec<usize>,
    hints: Hints,
    /// One more than the number of its latest call, if that had the prepared input.
    latest_calls: Option<u64>,
    has_run: bool,
}

pub(crate) struct RealRig<'a> {
    pub checker: &'a mut Checker,
    pub trials: &'a [Trial],
    pub cores: &'a mut Cores,
    pub witnesses: Option<Witnesses>,
    /// Found when the first long call needs it.
    pub tick_cycles: &'a mut Option<f64>,
    pub clock: &'a mut BudgetClock,
    pub report: &'a mut dyn FnMut(usize, f64, (f64, bool)),
    pub state: RigState,
}

#[derive(Default)]
pub(crate) struct RigState {
    workers: HashMap<Member, Worker>,
    ready: HashMap<usize, Prepared>,
    /// In the current processes.
    tried_forgeries: HashSet<(Member, Algorithm)>,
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

    fn calls(&self, trial: &Trial, batch: Batch) -> Calls {
        let Batch { warm, calls, expected_ns, is_varied } = batch;
        let unknown = || slowest_ns_of(&trial.job(), trial.message_bytes(), warm + calls);
        Calls {
            // A signer without randomness of its own would otherwise sign the same message, at the same cost, in every sample.
            first: if trial.operation == Operation::Sign { fastrand::u64(..1 << 30) } else { 0 },
            warm,
            timed: calls,
            vary: (is_varied && trial.takes_an_input() && !self.checker.data.is_fixed_for(trial))
                .then(|| fastrand::u32(..)),
            longest_ns: expected_ns
                .filter(|_| !trial.has_random_cost())
                .map_or_else(unknown, |ns| SLOWDOWN_ALLOWED * ns),
            cut_off: self.clock.cut_off().filter(|_| trial.can_be_slow()),
        }
    }

    fn finish(&mut self, case: usize, calls: Calls, timed: Result<Timed, Trouble>) -> Result<Timed, Failed> {
        let (trial, timed) = (&self.trials[case], timed.or_else(|trouble| self.attempt(case, |_, _| Err(trouble)))?);
        if let Some(ready) = self.state.ready.get_mut(&case) {
            ready.latest_calls = (!timed.is_varied).then_some(calls.first + calls.warm + calls.timed);
            if !std::mem::replace(&mut ready.has_run, true) {
                self.free_background(trial);
            }
        }
        // The next call may be cut off, and its process with it.
        if trial.can_be_slow() {
            self.check_output(case)?;
        }
        Ok(Timed { is_varied: timed.is_varied || !trial.takes_an_input(), ..timed })
    }

    /// A thread that a call starts inherits the core that we pinned, which no user's program would confine it to.
    fn free_background(&mut self, trial: &Trial) {
        if trial.threads == 1 && self.checker.roster.implementation(trial.implementation).launch != Launch::Runtime {
            let cores = self.cores.besides_home();
            self.worker(trial).unpin_background(&cores);
        }
    }
}

/// A JIT that compiles by the count of calls has long plateaus, in which its times seem to have settled.
fn make_warm_up_calls(
    worker: &mut Worker,
    case: usize,
    trial: &Trial,
    cut_off: Option<Instant>,
) -> Result<(), Trouble> {
    const MOST_CALLS: u64 = 100_000;
    const BATCH_CALLS: u64 = 50;
    /// With the compiling. A warm-up that the budget could not hold would only take the time of the other cases.
    const USUAL_CALL: Duration = Duration::from_millis(15);
    let calls = worker.hint("warm_up_calls")?.unwrap_or(0).min(MOST_CALLS);
    if calls > 0 && cut_off.is_some_and(|cut_off| cut_off < Instant::now() + USUAL_CALL * calls as u32) {
        return Err(Trouble::CutOff);
    }
    let longest_ns = slowest_ns_of(&trial.job(), trial.message_bytes(), BATCH_CALLS);
    let batch = Calls { timed: BATCH_CALLS, longest_ns, cut_off, ..Calls::default() };
    (0..calls.div_ceil(BATCH_CALLS)).try_for_each(|_| worker.run(case, batch).map(drop))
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
        self.clock.elapsed().as_nanos() as f64
    }

    fn pause(&mut self, ns: f64) {
        std::thread::sleep(Duration::from_nanos(ns as u64));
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
            Reading::from(witnesses.read())
        });
        let worst = others.reduce(with_the_worse_levels).inspect(|_| {
            self.cores.pin();
            witnesses.read();
        });
        let home = Reading::from(witnesses.read());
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
        self.state.tried_forgeries.clear();
    }

    fn prepare(&mut self, case: usize) -> Result<Hints, Failed> {
        self.attempt(case, |rig, trial| {
            if let Some(ready) = rig.state.ready.get(&case) {
                return Ok(ready.hints);
            }
            rig.start_worker(trial.implementation)?;
            let cores = if trial.threads > 1 { rig.cores.for_threads(trial.threads as usize) } else { Vec::new() };
            let worker = rig.state.workers.get_mut(&trial.implementation).expect("started above");
            if rig.state.tried_forgeries.insert((trial.implementation, trial.algorithm.clone())) {
                rig.checker.forgeries(trial).put_to(worker, case)?;
            }
            worker.prepare(case, &Job { cores: cores.clone(), ..trial.job() }, rig.checker.payload(trial).0)?;
            make_warm_up_calls(worker, case, trial, rig.clock.cut_off())?;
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
            rig.state.ready.insert(case, Prepared { cores, hints, latest_calls: None, has_run: false });
            Ok(hints)
        })
    }

    fn time(&mut self, case: usize, batch: Batch) -> Result<Timed, Failed> {
        let calls = self.calls(&self.trials[case], batch);
        let timed = self.worker(&self.trials[case]).run(case, calls);
        self.finish(case, calls, timed)
    }

    fn time_with_ticks(&mut self, case: usize, batch: Batch) -> Result<(Timed, Option<Ticks>), Failed> {
        let (trial, cores) = (&self.trials[case], self.state.ready[&case].cores.clone());
        // Threads that share a core keep it busy themselves, which is part of their cost.
        let has_own_cores =
            HashSet::<_>::from_iter(cores.iter().map(|core| platform::physical_core(*core))).len() == cores.len();
        let witnesses =
            self.witnesses.filter(|_| has_own_cores && !self.state.unpinned.contains(&trial.implementation));
        *self.tick_cycles = self.tick_cycles.or_else(|| tick_cycles(witnesses?));
        let Some((witnesses, price)) = witnesses.zip(*self.tick_cycles) else {
            return Ok((self.time(case, batch)?, None));
        };
        let (calls, mut at_home) = (self.calls(trial, batch), Vec::new());
        let (worker, gap) = (self.worker(trial), tick_gap(batch.expected_ns.unwrap_or(0.0)));
        let (timed, mut readings) = watching(cores.get(1..).unwrap_or_default(), gap, witnesses, || {
            worker.run_with_ticks(case, calls, Some((gap, &mut || at_home.push(witnesses.read().into()))))
        });
        let timed = self.finish(case, calls, timed)?;
        // A tick that found another process on the core cost this one nothing.
        let interruptions = (at_home.len() as f64).min(timed.switches as f64 / f64::from(trial.threads));
        readings.push(at_home);
        let is_watched =
            readings.iter().all(|each| (each.len() + 1) as f64 * LONGEST_TICK_GAP_NS >= timed.running_ns());
        // Without the worker's CPU time, the ticks could not be taken off.
        let ticks = Ticks { readings, overhead_cycles: interruptions * price * timed.ns / timed.whole_ns().max(1.0) };
        Ok((timed, Some(ticks).filter(|_| is_watched && timed.cpu_ns.is_some())))
    }

    fn soak(&mut self, case: usize, piece: Batch, ns: f64) -> Result<Option<Vec<Piece>>, Failed> {
        let trial = &self.trials[case];
        let (calls, witnesses) = (self.calls(trial, piece), self.witnesses);
        self.free_background(trial);
        self.state.ready.entry(case).and_modify(|ready| ready.latest_calls = None);
        match self.worker(trial).soak(case, calls, ns, witnesses) {
            Ok(pieces) => Ok(Some(pieces)),
            Err(Trouble::Absent(_)) => Ok(None),
            Err(trouble) => self.attempt(case, |_, _| Err(trouble)),
        }
    }

    fn control(&mut self, ns: f64) -> Timed {
        let (before, began) = (platform::thread_usage(), Instant::now());
        independent_additions((ns / CONTROL_ROUND_NS) as u64);
        let ns = began.elapsed().as_nanos().max(1) as u64;
        let used = before.zip(platform::thread_usage()).map(|(before, after)| after.since(before));
        Timed {
            ns: ns as f64,
            cpu_ns: used.map(|used| (ns - used.lost_and_asleep_ns(ns).0) as f64),
            switches: used.map_or(0, |used| used.involuntary_switches),
            ..Timed::default()
        }
    }

    fn background_ns(&mut self, case: usize) -> Option<f64> {
        let trial = Some(&self.trials[case]).filter(|trial| trial.threads == 1)?;
        Some(self.worker(trial).background_ns()? as f64)
    }

    fn check_output(&mut self, case: usize) -> Result<(), Failed> {
        let Some(calls) = self.state.ready.get_mut(&case).and_then(|ready| ready.latest_calls.take()) else {
            return Ok(());
        };
        let began = Instant::now();
        let verdict = self.attempt(case, |rig, trial| {
            let output = rig.worker(trial).output(case, trial.message_bytes())?;
            let confirmed = rig.cores.unpinned(|| rig.checker.confirm(trial, calls, &output.bytes));
            confirmed.map(drop).map_err(|trouble| match trouble {
                Trouble::Wrong(reason) => Trouble::Wrong(format!("{reason}, after timing")),
                other => other,
            })
        });
        self.clock.excuse_check(&self.trials[case], began.elapsed());
        verdict
    }

    fn reject(&mut self, case: usize, reason: &str) -> Failed {
        self.attempt(case, |_, _| Err::<(), _>(Trouble::Wrong(reason.into()))).unwrap_err()
    }

    fn report(&mut self, case: usize, done: f64, latest: (f64, bool)) {
        (self.report)(case, done, latest);
    }
}
