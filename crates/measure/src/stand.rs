//! A plan's cases, with their checks, workers and ledger, for a crate that times calls in a way of its own.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use ciphergauge_analysis::quiet::Reading;
use ciphergauge_platform::Witnesses;
use ciphergauge_protocol::Job;
use ciphergauge_results::{Case, Results};

use crate::{
    check::Checker,
    client::{Calls, Host, Joins, Trouble, Worker, slowest_ns_of},
    cores::Cores,
    engine::Ledger,
    error::PlanError,
    expansion::{Expansion, expand},
    machine::this_machine,
    plan::Plan,
    roster::{Member, Roster},
    trial::{Data, Trial},
};

pub struct Stand {
    checker: Checker,
    ledger: Ledger,
    cores: Cores,
    witnesses: Option<Witnesses>,
    checked: BTreeSet<Member>,
}

#[derive(Clone)]
pub struct Candidate {
    pub case: Case,
    pub job: Job,
    trial: Trial,
}

impl Stand {
    /// A call that can take seconds is given up at `cut_off`.
    pub fn new(plan: &Plan, host: &Host, cut_off: Instant) -> Result<(Self, Vec<Candidate>), PlanError> {
        let mut roster = Roster::new(host, &plan.sources)?;
        roster.cut_off = Some(cut_off);
        let Expansion { trials, ruled_out } = expand(plan, &mut roster, None)?;
        let data = Data::of(plan, trials.iter().map(|trial| trial.bytes).max())?;
        let machine = this_machine(plan.label.as_deref());
        let mut ledger = Ledger::new(plan, machine, &roster, data.input.clone(), data.given());
        ruled_out.into_iter().for_each(|(trial, reason)| ledger.unmeasured(&trial, &Trouble::Absent(reason)));
        let participants = BTreeSet::from_iter(trials.iter().map(|trial| trial.implementation));
        let checker = Checker::new(roster, data, participants.into_iter().collect());
        let candidate = |trial: Trial| Candidate { case: ledger.case(&trial), job: trial.job(), trial };
        let candidates = trials.into_iter().map(candidate).collect();
        let (cores, witnesses) = (Cores::find(), Witnesses::calibrate());
        Ok((Self { checker, ledger, cores, witnesses, checked: BTreeSet::new() }, candidates))
    }

    /// Whether its implementation has the algorithm, and has given no wrong answer for it.
    pub fn admit(&mut self, Candidate { trial, .. }: &Candidate) -> Result<(), Trouble> {
        self.checker.admit(trial.implementation, &trial.algorithm)
    }

    pub fn has_capability(&mut self, candidate: &Candidate, name: &str) -> Result<bool, Trouble> {
        let greeting = self.checker.roster.attendance(candidate.trial.implementation)?;
        Ok(greeting.list("capabilities").any(|capability| capability == name))
    }

    /// How long one call would take, if it is foreseen to take longer than `allowed`.
    pub fn overrun(&mut self, candidate: &Candidate, allowed: Duration) -> Result<Option<Duration>, Trouble> {
        self.checker.overrun(&candidate.trial, allowed)
    }

    /// Gives its payload, and any doubt about its output.
    pub fn check(&mut self, Candidate { trial, .. }: &Candidate) -> Result<(Vec<u8>, Option<String>), Trouble> {
        let doubt = self.checker.check(trial)?.doubt();
        self.checked.insert(trial.implementation);
        Ok((self.checker.payload(trial).0.into(), doubt))
    }

    /// A fresh process, on the core of this thread and its witnesses.
    pub fn start(&mut self, candidate: &Candidate) -> Result<Worker, Trouble> {
        self.admit(candidate)?;
        self.checker.roster.attendance(candidate.trial.implementation)?;
        let worker = self.cores.unpinned(|| self.checker.roster.start(candidate.trial.implementation))?;
        worker.pin(self.cores.home());
        Ok(worker)
    }

    /// By the clock witness; `None` where there is none.
    pub fn cycle_ns(&self) -> Option<f64> {
        Some(Reading::from(self.witnesses?.read()).cycle_ns)
    }

    /// The output of a job with no payload, such as `keygen`, from the first library that gives a usable one.
    pub fn made_by_any(&mut self, job: &Job, is_usable: impl Fn(&[u8]) -> bool) -> Result<Vec<u8>, Trouble> {
        let roster = &self.checker.roster;
        let mut members =
            Vec::from_iter(roster.members().filter(|it| roster.implementation(*it).joins == Joins::ByDefault));
        // It is several times as fast as the others at finding primes.
        members.sort_by_key(|member| roster.name(*member) != "openssl");
        let calls =
            Calls { timed: 1, longest_ns: slowest_ns_of(job, 0, 1), cut_off: roster.cut_off, ..Calls::default() };
        for member in members {
            let made = self.checker.admit(member, &job.algorithm).and_then(|()| {
                self.checker.roster.with_worker(member, |worker| {
                    worker.prepare(0, job, &[]).and_then(|()| worker.run(0, calls)).and_then(|_| worker.output(0, 0))
                })
            });
            match made {
                Ok(output) if is_usable(&output.bytes) => return Ok(output.bytes),
                Err(stopped @ (Trouble::Cancelled | Trouble::CutOff)) => return Err(stopped),
                _ => {}
            }
        }
        Err(Trouble::Absent(format!("no library here can make its inputs, by {}", job.operation)))
    }

    /// Records why it has no figure.
    pub fn leave_out(&mut self, Candidate { trial, .. }: &Candidate, trouble: &Trouble) {
        self.ledger.unmeasured(trial, trouble);
    }

    /// Bars its implementation from the algorithm, if the trouble is a failure.
    pub fn bar(&mut self, Candidate { trial, .. }: &Candidate, trouble: &Trouble) {
        self.checker.roster.note(trial.implementation, trouble);
        self.checker.bar(trial.implementation, &trial.algorithm, trouble);
    }

    /// Results with one run, and as yet no figure.
    pub fn close(self) -> Results {
        let (results, mut run) = self.ledger.into_parts();
        run.interrupted = self.checker.roster.host.is_cancelled();
        run.libraries = self.checker.roster.libraries(self.checked.into_iter());
        run.cycles_method = self.witnesses.as_ref().map(Witnesses::method);
        Results { runs: vec![run], ..results }
    }
}
