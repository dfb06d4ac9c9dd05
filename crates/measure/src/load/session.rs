//! A fresh worker process that holds one case's users, serves spells, and has its output checked after each.

use std::time::Instant;

use ciphergauge_catalog::Operation;
use ciphergauge_protocol::{Account, Job, Spell};

use super::admission::Entrant;
use crate::{
    check::Checker,
    client::{SLOWDOWN_ALLOWED, Trouble, Worker, slowest_ns_of},
};

const CASE: usize = 0;
/// Each check can cost a call of another implementation.
const MOST_USERS_CHECKED: usize = 2;
const LONGEST_WARM_UP_NS: u64 = 1_000_000_000;

pub(super) struct Session<'a> {
    entrant: &'a Entrant,
    users: u32,
    /// Started for the first spell.
    worker: Option<Worker>,
}

impl<'a> Session<'a> {
    pub fn new(entrant: &'a Entrant, users: u32) -> Self {
        Self { entrant, users, worker: None }
    }

    pub fn serve(&mut self, checker: &mut Checker, spell: &Spell) -> Result<Account, Trouble> {
        let mut worker = self.worker.take().map_or_else(|| self.start(checker, spell), Ok)?;
        let account = self.ask(&mut worker, spell)?;
        if self.entrant.trial.operation == Operation::Stream {
            // Confirming a running message means making all its calls again, so a short one stands in for it.
            let brief = closed_loop(spell, 1);
            let calls = self.ask(&mut worker, &brief)?.calls;
            self.check_output(checker, &mut worker, &brief, &calls)?;
        } else {
            self.check_output(checker, &mut worker, spell, &account.calls)?;
        }
        self.worker = Some(worker);
        Ok(account)
    }

    fn start(&self, checker: &mut Checker, spell: &Spell) -> Result<Worker, Trouble> {
        let trial = &self.entrant.trial;
        if checker.roster.host.is_cancelled() {
            return Err(Trouble::Cancelled);
        }
        checker.admit(trial.implementation, &trial.algorithm)?;
        let mut worker = checker.roster.start(trial.implementation)?;
        checker.forgeries(trial).put_to(&mut worker, CASE)?;
        worker.prepare(CASE, &Job { threads: self.users as usize, ..trial.job() }, checker.payload(trial).0)?;
        if let Some(ns) = worker.hint("warm_up_ns")? {
            self.ask(&mut worker, &closed_loop(spell, ns.clamp(1, LONGEST_WARM_UP_NS)))?;
        }
        Ok(worker)
    }

    fn ask(&self, worker: &mut Worker, spell: &Spell) -> Result<Account, Trouble> {
        let calls = 1 + spell.warm * spell.users.div_ceil(spell.cores.len()) as u64;
        let Entrant { trial, call_ns, .. } = self.entrant;
        let longest_calls_ns = match trial.has_random_cost() {
            true => slowest_ns_of(&trial.job(), 0, calls),
            false => SLOWDOWN_ALLOWED * call_ns * calls as f64,
        };
        let longest_ns = spell.ns as f64 + longest_calls_ns;
        let began = Instant::now();
        let (reply, payload) = worker.ask(&spell.request(CASE), &[], longest_ns)?;
        // Two clocks may run at slightly different speeds.
        let passed_ns = 1.01 * began.elapsed().as_nanos() as f64;
        let account = Account::from_reply(spell, &reply, &payload)?;
        match account.threads.iter().find(|thread| thread.ns as f64 > passed_ns) {
            Some(thread) => Err(Trouble::Wrong(format!("the worker reported an impossible time, {} ns", thread.ns))),
            None => Ok(account),
        }
    }

    /// Takes users at random, each from another thread.
    fn check_output(
        &self,
        checker: &mut Checker,
        worker: &mut Worker,
        spell: &Spell,
        calls: &[u64],
    ) -> Result<(), Trouble> {
        let trial = &self.entrant.trial;
        let user_of = |thread| fastrand::choice(Vec::from_iter(spell.users_of(thread).filter(|user| calls[*user] > 0)));
        for user in shuffled(spell.cores.len()).filter_map(user_of).take(MOST_USERS_CHECKED) {
            let output = worker.output_of(CASE, Some(user), trial.message_bytes())?;
            checker.confirm(trial, spell.first_call_of(user) + calls[user], &output.bytes).map_err(|trouble| {
                match trouble {
                    Trouble::Wrong(reason) => Trouble::Wrong(format!("{reason}, under load")),
                    other => other,
                }
            })?;
        }
        Ok(())
    }
}

/// With the users and cores of `spell`.
fn closed_loop(spell: &Spell, ns: u64) -> Spell {
    Spell { users: spell.users, cores: spell.cores.clone(), ns, ..Spell::default() }
}

pub(super) fn shuffled(count: usize) -> impl Iterator<Item = usize> {
    let mut order = Vec::from_iter(0..count);
    fastrand::shuffle(&mut order);
    order.into_iter()
}
