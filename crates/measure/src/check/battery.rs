//! How much of the battery each implementation gets, and what follows from its findings.

use std::{
    cell::Cell,
    collections::HashSet,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use ciphergauge_battery::{Cut, Effort, Extent, Finding, Interrupted, examine, explain};
use ciphergauge_catalog::{Algorithm, Operation, setting::BUDGET};
use ciphergauge_platform::free_memory;

use super::{Checked, Checker};
use crate::{
    client::{Launch, Trouble},
    roster::Member,
    trial::{Data, Trial},
};

/// The time inside the calls, for one implementation of one algorithm.
const LIBRARY_CALL_NS: f64 = 30e6;
const PUBLIC_KEY_CALL_NS: f64 = 100e6;
/// Its first calls are interpreted.
const RUNTIME_CALL_NS: f64 = 300e6;
const OWN_CODE_CALL_NS: f64 = 3e9;
const SLOW_CALL_NS: f64 = 30e9;
/// The memory for the copies of the longest message, in the parent and in the workers.
const HUGE_BYTES: u64 = 8 << 30;
/// What the libraries' batteries may take of a budget.
const BUDGET_SHARE: f64 = 0.2;
/// Of a longer message, the search for the smallest failing one would take minutes.
const MOST_EXPLAINED_BYTES: usize = 16 << 20;

/// The libraries that have passed in this process, so that the stages of a sweep or a study need not begin again. The CPU
/// and the environment stay the same for a process, a mask is part of the name, and the rest is in the key.
static PASSES: Mutex<Vec<String>> = Mutex::new(Vec::new());

thread_local! {
    static TIME_ON_USERS_CODE: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// The sum of all that [`Checker::examine_all`] has returned on this thread.
pub(crate) fn time_on_users_code() -> Duration {
    TIME_ON_USERS_CODE.get()
}

/// Each output of a null is held to its input, a function may take only the sizes that were asked for, and TLS has
/// checks of its own.
pub(super) fn has_battery(algorithm: &Algorithm) -> bool {
    *algorithm != Algorithm::NULL && !algorithm.is_function() && algorithm.tls().is_none()
}

/// Why the battery is run.
#[derive(Clone, Copy)]
pub(crate) enum Occasion {
    /// Before timing. A library's battery begins no round after this.
    Timing(Instant),
    /// On its own. It gets further than before timing, so that it finds again what was found there.
    Verifying(Depth),
}

/// How far `verify` goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// A library gets only the battery's first round.
    Quick,
    Usual,
    /// Also what takes seconds.
    Slow,
}

/// A battery that was passed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Passed {
    pub calls: u64,
    pub notes: Vec<String>,
}

impl Checker {
    /// Runs the battery for each implementation and algorithm among `trials`. One that fails is no longer admitted.
    ///
    /// The libraries keep to a share of `budget`. The user's code gets its whole battery; the time of that is returned,
    /// and is not to be taken from the budget.
    pub fn examine_all(
        &mut self,
        trials: Vec<(&Trial, &mut Checked)>,
        budget: Duration,
        progress: &mut dyn FnMut(&Trial),
    ) -> Duration {
        let is_users = |checker: &Self, trial: &Trial| checker.roster.implementation(trial.implementation).is_users();
        let libraries = trials.iter().filter(|(trial, _)| !is_users(self, trial) && has_battery(&trial.algorithm));
        let mut waiting = HashSet::<_>::from_iter(libraries.map(|(trial, _)| (trial.implementation, &trial.algorithm)));
        let (mut left, mut own_time) = (budget.mul_f64(BUDGET_SHARE), Duration::ZERO);
        for (trial, checked) in trials {
            progress(trial);
            // Twice an even share, since some algorithms need more than others.
            let (began, allowed) = (Instant::now(), left.min(2 * left / waiting.len().max(1) as u32));
            if let Ok(passed) = self.examine(trial.implementation, &trial.algorithm, Occasion::Timing(began + allowed))
            {
                checked.notes.extend(passed.notes);
            }
            waiting.remove(&(trial.implementation, &trial.algorithm));
            match is_users(self, trial) {
                true => own_time += began.elapsed(),
                false => left = left.saturating_sub(began.elapsed()),
            }
        }
        self.roster.cut_off = self.roster.cut_off.map(|cut_off| cut_off + own_time);
        TIME_ON_USERS_CODE.set(time_on_users_code() + own_time);
        own_time
    }

    pub fn examine(&mut self, member: Member, algorithm: &Algorithm, occasion: Occasion) -> Result<Passed, Trouble> {
        self.admit(member, algorithm)?;
        // A KDF's battery has parameters of its own.
        let key = (member, algorithm.kdf().map_or_else(|| algorithm.clone(), |kdf| Algorithm::Kdf(kdf.usual())));
        if has_battery(algorithm) && !self.examined.contains_key(&key) {
            let verdict = self.examine_anew(member, algorithm, occasion);
            self.examined.insert(key.clone(), verdict);
        }
        let verdict = self.examined.get(&key).cloned().unwrap_or_else(|| Ok(Passed::default()));
        verdict.inspect_err(|trouble| self.bar(member, algorithm, trouble))
    }

    fn examine_anew(&mut self, member: Member, algorithm: &Algorithm, occasion: Occasion) -> Result<Passed, Trouble> {
        let passes = || PASSES.lock().unwrap_or_else(PoisonError::into_inner);
        let pass = self.pass_of(member, algorithm).filter(|_| matches!(occasion, Occasion::Timing(_)));
        if pass.as_ref().is_some_and(|pass| passes().contains(pass)) {
            return Ok(Passed::default());
        }
        self.is_slow = matches!(occasion, Occasion::Verifying(Depth::Slow));
        let (effort, is_own_code) = (self.effort(member, algorithm, occasion), self.is_own_code(member));
        if self.opinions.0 != *algorithm {
            self.opinions = (algorithm.clone(), <_>::default());
        }
        let mut opinions = std::mem::take(&mut self.opinions.1);
        let (mut workers, field) = self.panel(member, algorithm);
        let report =
            examine(&mut workers, field, algorithm, effort, &mut opinions).map_err(|Interrupted| Trouble::Cancelled)?;
        let too_long_bytes = workers.too_long_bytes;
        self.opinions = (algorithm.clone(), opinions);
        for Finding { id, is_certain, what, detail } in report.findings {
            let barred = self.member(id);
            // A dispute shows again only where both sides take part.
            let command = self.command(None, algorithm, &[barred, member]);
            self.undecided.extend((!is_certain).then(|| (barred, algorithm.clone())));
            self.bar(barred, algorithm, &Trouble::Wrong(format!("{what}. {detail}{command}")));
        }
        self.admit(member, algorithm)?;
        let cut = match report.cut {
            Some(Cut::Deadline) => Some(format!(
                "The budget left time for only part of the checks of this library; allow more with {BUDGET}."
            )),
            Some(Cut::SlowCalls) if is_own_code && algorithm.class().has_messages() => {
                Some("Its calls are so slow that it got only part of the checks.".into())
            }
            _ => None,
        };
        passes().extend(pass.filter(|_| cut.is_none()));
        let limit = too_long_bytes.map(|bytes| {
            format!("Its worker could not take an input of {bytes} bytes, so the checks of long inputs were left out.")
        });
        Ok(Passed { calls: report.calls, notes: cut.into_iter().chain(limit).collect() })
    }

    fn effort(&mut self, member: Member, algorithm: &Algorithm, occasion: Occasion) -> Effort {
        let (extent, call_ns) = match self.roster.implementation(member).launch == Launch::Runtime {
            true => (Extent::Standard, RUNTIME_CALL_NS),
            false if self.is_own_code(member) => (Extent::Thorough, OWN_CODE_CALL_NS),
            false if algorithm.class().has_messages() => (Extent::Standard, LIBRARY_CALL_NS),
            false => (Extent::Standard, PUBLIC_KEY_CALL_NS),
        };
        let (extent, call_ns, deadline) = match occasion {
            Occasion::Timing(deadline) => {
                (extent, call_ns, (!self.roster.implementation(member).is_users()).then_some(deadline))
            }
            Occasion::Verifying(Depth::Slow) if extent == Extent::Thorough && free_memory() > Some(HUGE_BYTES) => {
                (Extent::Huge, SLOW_CALL_NS, None)
            }
            Occasion::Verifying(Depth::Slow) => (Extent::Thorough, SLOW_CALL_NS, None),
            Occasion::Verifying(_) if extent == Extent::Thorough => (extent, 2.0 * call_ns, None),
            Occasion::Verifying(Depth::Usual) => (extent, call_ns, None),
            Occasion::Verifying(Depth::Quick) => (Extent::Essential, 0.0, None),
        };
        Effort { extent, call_ns, deadline }
    }

    /// A worker or a plug-in, as against the user's copy of a known library.
    pub(super) fn is_own_code(&mut self, member: Member) -> bool {
        match self.roster.implementation(member).launch {
            Launch::Command(_) => true,
            Launch::Library(_) => {
                self.roster.greeting(member).is_ok_and(|greeting| greeting.get("library") == Some("plug-in"))
            }
            _ => false,
        }
    }

    /// What a pass is remembered under. Nothing that the user has named is remembered.
    fn pass_of(&mut self, member: Member, algorithm: &Algorithm) -> Option<String> {
        let greeting = self.roster.greeting(member).ok().filter(|_| !self.roster.implementation(member).is_users())?;
        let (name, version, file) = (self.roster.name(member), greeting.get("version"), greeting.get("file"));
        let stamp =
            file.and_then(|file| std::fs::metadata(file).ok()).map(|found| (found.len(), found.modified().ok()));
        Some(format!("{name} {algorithm} {version:?} {file:?} {stamp:?}"))
    }

    /// For a failure that another check has found: the smallest input that fails too, and whether `verify` shows it.
    pub(super) fn smallest_failure(
        &mut self,
        member: Member,
        algorithm: &Algorithm,
        trial: Option<&Trial>,
    ) -> Option<(String, bool)> {
        let effort = self.effort(member, algorithm, Occasion::Verifying(Depth::Usual));
        let (mut workers, field) = self.panel(member, algorithm);
        let id = field.subject.id;
        let own = |findings: Vec<Finding>| {
            findings.into_iter().find(|finding| finding.id == id).map(|finding| finding.detail)
        };
        let is_whole = |trial: &&Trial| {
            matches!(trial.operation, Operation::Digest | Operation::Encrypt | Operation::Decrypt)
                && trial.message_bytes() <= MOST_EXPLAINED_BYTES
        };
        // Not the user's own input, which is not to appear in the results.
        let timed = trial.filter(is_whole).and_then(|trial| {
            let message = Data::default().message(trial.message_bytes()).to_vec();
            own(explain(&mut workers, field.clone(), trial.job().plainest(1).0, message).ok()?)
        });
        timed.map(|detail| (detail, false)).or_else(|| {
            Some((own(examine(&mut workers, field, algorithm, effort, &mut <_>::default()).ok()?.findings)?, true))
        })
    }
}
