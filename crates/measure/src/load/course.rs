//! One level in the course of being measured: a series of spells, each going on from where the last stopped.

use ciphergauge_analysis::load::{Service, Tally, is_short_for_its_clock};
use ciphergauge_catalog::Operation;
use ciphergauge_protocol::{Account, Spell};
use ciphergauge_results::{Arrivals, Level};

/// A round is one call for each user. One this short is made, untimed, before every spell, whose threads are new.
const CHEAP_ROUND_NS: f64 = 10e6;
/// Up to these, a fresh process gets an untimed round, since a library may set a key up on its first use.
const LONGEST_WARMED_CALL_NS: f64 = 50e6;
const LONGEST_WARMING_NS: f64 = 1e9;

pub(super) struct Course {
    /// What is asked.
    pub level: Level,
    /// Roughly, on an idle core.
    call_ns: f64,
    waited_ns: Vec<f64>,
    latest_process: Option<usize>,
    tally: Tally,
}

impl Course {
    pub fn new(level: Level, call_ns: f64) -> Self {
        Self { level, call_ns, waited_ns: Vec::new(), latest_process: None, tally: Tally::default() }
    }

    /// Roughly how long it takes to answer each user once.
    pub fn round_ns(&self) -> f64 {
        self.call_ns * f64::from(self.level.users.div_ceil(self.level.cores))
    }

    /// Whether users queue in a closed loop, so that a round must pass before latencies are as they will stay.
    pub fn needs_a_round(&self) -> bool {
        self.level.rate.is_none() && self.level.users > self.level.cores
    }

    /// The spell that brings the time served up to `until_ns`; `None` if a long call has already done that.
    pub fn next_spell(&self, process: usize, until_ns: f64, cores: &[usize], seed: u64) -> Option<Spell> {
        let ns = Some(until_ns - self.tally.spent_ns()).filter(|ns| *ns >= 1.0)? as u64;
        let is_fresh = self.latest_process != Some(process);
        let can_warm = self.call_ns <= LONGEST_WARMED_CALL_NS && self.round_ns() <= LONGEST_WARMING_NS;
        let warming_rounds = u64::from(self.round_ns() <= CHEAP_ROUND_NS || (is_fresh && can_warm));
        let filling_rounds = u64::from(self.needs_a_round() && self.latest_process.is_none());
        Some(Spell {
            users: self.level.users as usize,
            cores: cores[..self.level.cores as usize].to_vec(),
            warm: warming_rounds + filling_rounds,
            // A signer without randomness of its own would otherwise meet the same luck in every spell.
            first: (self.level.case.operation == Operation::Sign.name()).then_some(seed >> 34),
            ns,
            rate: self.level.rate,
            poisson_seed: (self.level.arrivals == Arrivals::Poisson).then_some(seed),
            waited_ns: self.waited_ns.clone(),
        })
    }

    pub fn record(&mut self, process: usize, account: Account) {
        let cores = account.threads.iter().map(|thread| Service {
            requests: thread.served as f64,
            ns: thread.ns as f64,
            busy_ns: thread.busy_ns as f64,
            lost_ns: thread.lost_ns as f64,
        });
        let tally = &mut self.tally;
        tally.add(process, &Vec::from_iter(cores), &account.latencies);
        tally.max_ns = tally.max_ns.max(account.max_ns);
        tally.late += account.late;
        tally.overhead_ns = Some(tally.overhead_ns.map_or(account.overhead_ns, |least| least.min(account.overhead_ns)));
        (self.waited_ns, self.latest_process) = (account.waited_ns, Some(process));
    }

    /// `None` if no request was answered.
    pub fn finish(self, usable_cores: u32) -> Option<Level> {
        let mut level = self.tally.summarise(self.level, usable_cores, &self.waited_ns)?;
        let notes = [
            (
                level.is_overloaded(),
                "Requests came faster than they were served, so a longer run would show longer latencies.",
            ),
            (
                is_short_for_its_clock(&level),
                "Timing a request takes over 5% of so short a call, and is in these figures; `run` gives the cost without it.",
            ),
        ];
        level.notes.extend(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()));
        Some(level)
    }
}
