//! A request for advice, and its checks.

use std::time::Duration;

use ciphergauge_analysis::{
    advice::{Demand, Price, Subject, UseCase, Workload, machine_named},
    prediction::{Mix, Rate},
};
use ciphergauge_catalog::setting::{HEADROOM, MEMORY, MIX, RESUMED, SIGNS, Setting, TARGET, WRITES};
use ciphergauge_measure::Plan;
use ciphergauge_results::{Case, Results};

use crate::error::RequestError;

/// Where an answer's figures come from.
pub enum ResultsFrom {
    File(Results, Part),
    /// A run with this plan's implementations, sources and limits. The request supplies the cases.
    Run(Plan),
}

/// The part of a file that is wanted; by default, all of it.
#[derive(Default)]
pub struct Part {
    pub machine: Option<String>,
    pub implementations: Vec<String>,
}

/// Each `None` leaves the job's usual value.
pub struct AdviceRequest {
    pub job: Subject,
    pub mix: Option<Mix>,
    pub writes: Option<f64>,
    pub signs: Option<f64>,
    pub target: Option<Duration>,
    pub memory: Option<u64>,
    /// For TLS, one of connections and one of bytes. Otherwise one at most.
    pub rates: Vec<Rate>,
    pub resumed: Option<f64>,
    pub headroom: Option<f64>,
    pub prices: Vec<Price>,
}

impl AdviceRequest {
    pub(crate) fn check(&self, from: &ResultsFrom) -> Result<(), RequestError> {
        self.subject()?;
        let is_one_price = matches!(self.prices[..], [] | [Price { machine: None, .. }]);
        if matches!(from, ResultsFrom::Run(_)) && !is_one_price {
            Err(RequestError::PricesOfOtherMachines)
        } else {
            Ok(())
        }
    }

    pub(crate) fn subject(&self) -> Result<Subject, RequestError> {
        let (job, of_messages) = (self.job.name(), UseCase::ALL.map(UseCase::name));
        let settings: [(Setting, bool, &[&'static str]); 6] = [
            (RESUMED, self.resumed.is_some(), &["tls"]),
            (MIX, self.mix.is_some(), &of_messages),
            (WRITES, self.writes.is_some(), &of_messages),
            (SIGNS, self.signs.is_some(), &["signing"]),
            (TARGET, self.target.is_some(), &["password"]),
            (MEMORY, self.memory.is_some(), &["password"]),
        ];
        if job == UseCase::Hash.name() && self.writes.is_some() {
            return Err(RequestError::HashHasNoDirection);
        }
        if let Some((setting, _, jobs)) = settings.into_iter().find(|(_, given, jobs)| *given && !jobs.contains(&job)) {
            return Err(RequestError::NotForThisJob { setting, job, jobs: jobs.into() });
        }
        let (of_calls, of_messages): (Vec<Rate>, Vec<Rate>) =
            self.rates.iter().partition(|it| self.of_calls(it).is_some());
        if of_calls.len() > 1 || of_messages.len() > 1 {
            return Err(RequestError::TwoRatesOfOneKind);
        }
        if self.resumed.is_some() && of_calls.is_empty() {
            return Err(RequestError::NeedsRate { setting: RESUMED, example: "5000/s" });
        }
        if self.headroom.is_some() && self.rates.is_empty() {
            return Err(RequestError::NeedsRate { setting: HEADROOM, example: "5000/s or 10Gbit/s" });
        }
        if self.headroom >= Some(1.0) {
            return Err(RequestError::NoRoomToWork);
        }
        let rate = of_messages.first().copied();
        Ok(match self.job.clone() {
            Subject::Messages(usual) => {
                let workload = self.mix.clone().into_iter().fold(usual, Workload::with_mix);
                Subject::Messages(Workload { writes: self.writes.unwrap_or(workload.writes), rate, ..workload })
            }
            _ if rate.is_some() => return Err(RequestError::RateOfBytes(job)),
            Subject::Signing { signs } => Subject::Signing { signs: self.signs.unwrap_or(signs) },
            Subject::Password(goal) => Subject::Password(goal.with(self.target, self.memory)),
        })
    }

    /// A rate of handshakes, signatures or logins, as opposed to one of a job's messages.
    fn of_calls(&self, rate: &Rate) -> Option<f64> {
        match rate {
            Rate::Messages(calls) if Subject::WITH_RATES.contains(&self.job.name()) => Some(*calls),
            _ => None,
        }
    }

    pub(crate) fn demand(&self) -> Demand {
        Demand {
            calls_per_second: self.rates.iter().find_map(|rate| self.of_calls(rate)),
            resumed: self.resumed.unwrap_or(0.0),
            headroom: self.headroom.unwrap_or(0.0),
        }
    }
}

impl Part {
    pub(crate) fn of(&self, mut results: Results) -> Result<Results, RequestError> {
        if let Some(name) = &self.machine {
            let known = Vec::from_iter(results.machines.iter().map(|each| each.id.as_str()));
            let Some(id) = machine_named(name, &known).map(String::from) else {
                let known = known.into_iter().map(String::from).collect();
                return Err(RequestError::NoSuchMachine { name: name.clone(), known });
            };
            results.machines.retain(|machine| machine.id == id);
            keep_cases(&mut results, |case| case.machine == id);
        }
        let names = &self.implementations;
        if !names.is_empty() && !names.iter().any(|name| name == "all") {
            let is_in = |implementation: &str, name: &String| implementation.eq_ignore_ascii_case(name.trim());
            let is_known = |name| results.measurements.iter().any(|each| is_in(&each.case.implementation, name));
            if let Some(name) = names.iter().find(|name| !is_known(name)) {
                return Err(RequestError::NoSuchImplementation(name.clone()));
            }
            keep_cases(&mut results, |case| names.iter().any(|name| is_in(&case.implementation, name)));
        }
        Ok(results)
    }
}

fn keep_cases(results: &mut Results, is_wanted: impl Fn(&Case) -> bool) {
    results.measurements.retain(|each| is_wanted(&each.case));
    results.leaks.retain(|each| is_wanted(&each.case));
    results.failures.retain(|each| is_wanted(&each.case));
    results.skipped.retain(|each| is_wanted(&each.case));
}
