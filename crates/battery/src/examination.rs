//! Takes one implementation of one algorithm through the rounds, as far as its time allows.

use std::{collections::HashMap, time::Instant};

use ciphergauge_catalog::{Algorithm, Class, Keys, Operation, PublicKeyScheme, der_integers};
use ciphergauge_protocol::{Job, decode_keys};

use crate::{
    case::{Case, Expected, Law, Layout},
    comparison::{Comparer, Field, Opinions},
    finding::{Finding, breach, call, expected_and_got, input},
    panel::{Answers, Interrupted, Panel, Probe, Reply},
    rounds::{Extent, Round, Source, rounds},
};

/// What a call costs before its first byte, in bytes.
const CALL_BYTES: usize = 128;
/// A shorter round is begun without a forecast, which cold code would have inflated.
const LONG_ROUND_BYTES: f64 = 150e3;

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub extent: Extent,
    /// For the time inside the calls, the references' included. The first round is not counted, and in a
    /// thorough battery every essential one may overrun it.
    pub call_ns: f64,
    /// No round begins after it.
    pub deadline: Option<Instant>,
}

/// Why part of the standard battery was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    SlowCalls,
    Deadline,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Those of the implementation under test.
    pub calls: u64,
    pub cut: Option<Cut>,
    /// Against it, or against a reference that turned out to be wrong.
    pub findings: Vec<Finding>,
}

pub fn examine(
    panel: &mut dyn Panel,
    field: Field,
    algorithm: &Algorithm,
    effort: Effort,
    opinions: &mut Opinions,
) -> Result<Report, Interrupted> {
    let comparer = Comparer { panel, field, opinions, calls: 0, ns: 0.0 };
    let mut examination = Examination { comparer, effort, report: Report::default(), seen: HashMap::new() };
    let mut ns_per_byte = f64::INFINITY;
    for (place, round) in rounds(algorithm, effort.extent).into_iter().enumerate() {
        if effort.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            examination.report.cut = Some(Cut::Deadline);
            break;
        }
        let weight = |case: &Case| (CALL_BYTES + case.message.len() + case.job.aad.len()) * (2 + case.laws.len());
        let (bytes, before) = (round.cases.iter().map(weight).sum::<usize>() as f64, examination.comparer.ns);
        let is_long = algorithm.class().has_messages() && bytes > LONG_ROUND_BYTES;
        let forecast_ns = if is_long { bytes * ns_per_byte } else { 0.0 };
        let is_mandatory = place == 0 || (round.extent == Extent::Essential && effort.extent >= Extent::Thorough);
        if !is_mandatory && before + forecast_ns >= effort.call_ns {
            examination.leave_out(&round);
            continue;
        }
        examination.take(round)?;
        if examination.has_failed() {
            break;
        }
        ns_per_byte = ns_per_byte.min((examination.comparer.ns - before) / bytes.max(1.0));
        if place == 0 {
            // Much of it was the loading and compiling that comes only once.
            examination.comparer.ns = 0.0;
        }
    }
    Ok(Report { calls: examination.comparer.calls, ..examination.report })
}

/// The findings for the smallest input on which one plain call of `job` fails as it did on `message`; none if it passes.
pub fn explain(panel: &mut dyn Panel, field: Field, job: Job, message: Vec<u8>) -> Result<Vec<Finding>, Interrupted> {
    let mut comparer = Comparer { panel, field, opinions: &mut Opinions::default(), calls: 0, ns: 0.0 };
    let mut case = Case::new(job, message);
    if case.job.operation == Operation::Decrypt {
        case.job.operation = Operation::Encrypt;
        case.laws.push(Law::Inverse(Layout::Plain));
    }
    comparer.compare(&[case])?.map_or_else(|mismatch| comparer.settle(*mismatch), |_| Ok(Vec::new()))
}

struct Examination<'a> {
    comparer: Comparer<'a>,
    effort: Effort,
    report: Report,
    /// The subject's random values, each with the message that it was for. None may come twice.
    seen: HashMap<Vec<u8>, Vec<u8>>,
}

impl Examination<'_> {
    fn has_failed(&self) -> bool {
        self.report.findings.iter().any(|finding| finding.id == self.comparer.field.subject.id)
    }

    fn blame(&mut self, what: String, detail: String) {
        self.report.findings.push(Finding { id: self.comparer.field.subject.id, is_certain: true, what, detail });
    }

    fn leave_out(&mut self, round: &Round) {
        if round.extent <= Extent::Standard {
            self.report.cut = Some(Cut::SlowCalls);
        }
    }

    fn take(&mut self, mut round: Round) -> Result<(), Interrupted> {
        self.supply_keys(&mut round)?;
        while !self.has_failed() {
            let before = self.comparer.ns;
            match self.comparer.compare(&round.cases)? {
                Ok(outputs) => {
                    self.require_fresh(&round.cases, &outputs);
                    let call_ns = (self.comparer.ns - before) / 2.0;
                    let first = outputs.first().and_then(Reply::output).filter(|_| round.repeats > 0);
                    return first.map_or(Ok(()), |output| self.repeat(&round, output, call_ns));
                }
                Err(mismatch) => {
                    let mut findings = self.comparer.settle(*mismatch)?;
                    if round.keys == Source::Subject {
                        findings.iter_mut().for_each(|each| each.what += ", with a key pair from its own keygen");
                    }
                    self.comparer.field.others.retain(|other| findings.iter().all(|finding| finding.id != other.id));
                    self.report.findings.extend(findings);
                }
            }
        }
        Ok(())
    }

    /// Makes the round's one call and its inverse again and again, and looks at every output.
    fn repeat(&mut self, round: &Round, output: &[u8], call_ns: f64) -> Result<(), Interrupted> {
        let case = &round.cases[0];
        let plain = (!case.is_random()).then(|| (case.plain(), output.to_vec()));
        for (probe, expected) in plain.into_iter().chain(case.inverse(output)) {
            let affordable = (self.effort.call_ns - self.comparer.ns) / 2.0 / call_ns.max(1.0);
            let times = round.repeats.min(affordable as usize);
            if times < round.repeats {
                self.leave_out(round);
            }
            let Answers { replies, ns } = self.comparer.panel.repeat(self.comparer.field.subject.id, &probe, times)?;
            self.comparer.ns += ns;
            self.comparer.calls += replies.iter().filter(|reply| reply.is_opinion()).count() as u64;
            let expected = Expected::Output(expected);
            if let Some((before, reply)) = replies.iter().enumerate().find(|(_, reply)| !expected.allows(reply)) {
                let what = match reply {
                    Reply::Output(_) => format!("wrong answer: {} differs from one call to the next", call(&probe)),
                    _ => breach(case, None, &probe, reply),
                };
                let difference = expected_and_got(probe.job.operation, Some(&expected), reply);
                self.blame(
                    what,
                    format!("Input, which it got right {before} times in a row: {}; {difference}", input(&probe)),
                );
                break;
            }
        }
        Ok(())
    }

    /// A ciphertext must be new every time, and so must ECDSA's r unless the message is the same: else the key leaks.
    fn require_fresh(&mut self, cases: &[Case], outputs: &[Reply]) {
        for (case, output) in cases.iter().zip(outputs).filter(|(case, _)| case.is_random()) {
            let Some(output) = output.output() else { continue };
            let (value, what) = match case.job.algorithm.public_key() {
                Some(PublicKeyScheme::Ecdsa { .. } | PublicKeyScheme::Sm2) => {
                    (der_integers(output).and_then(|integers| integers.first().copied()), "nonce for two messages")
                }
                _ => ((case.class() == Class::Kem).then_some(output), "ciphertext twice"),
            };
            let earlier = value.and_then(|value| self.seen.insert(value.into(), case.message.clone()));
            if earlier.is_some_and(|message| case.class() == Class::Kem || message != case.message) {
                let (operation, input) = (case.job.operation, input(&case.plain()));
                return self.blame(
                    format!("wrong answer: {operation} gave the same {what}"),
                    format!("Input of the second call: {input}"),
                );
            }
        }
    }

    /// Gives each case a key pair of its own. One that cannot be had leaves the case with the built-in pair.
    fn supply_keys(&mut self, round: &mut Round) -> Result<(), Interrupted> {
        let keygen = |case: &Case, seed: Vec<u8>| {
            let job =
                Job { pair: Keys { seed, ..Keys::default() }, ..Job::new(&case.job.algorithm, Operation::Keygen) };
            Probe { job, payload: Vec::new(), calls: 1, is_unusual: false }
        };
        let (subject, mut pairs) = (self.comparer.field.subject.id, vec![None; round.cases.len()]);
        let libraries = self.comparer.field.others.iter().filter(|other| !other.is_users).map(|other| other.id);
        let makers = match &round.keys {
            Source::BuiltIn => return Ok(()),
            Source::Subject => vec![(subject, None)],
            Source::Seeds(seeds) => [Some(seeds), None]
                .map(|seeds| libraries.clone().map(move |id| (id, seeds)))
                .into_iter()
                .flatten()
                .collect(),
        };
        for (maker, seeds) in makers {
            let seed = |place: usize| seeds.map_or_else(Vec::new, |seeds| seeds[place].clone());
            let probes = Vec::from_iter(round.cases.iter().enumerate().map(|(place, case)| keygen(case, seed(place))));
            let replies = self.comparer.ask(maker, &Vec::from_iter(&probes))?;
            pairs = Vec::from_iter(replies.iter().map(|reply| decode_keys(reply.output()?)));
            if pairs.iter().all(Option::is_some) {
                break;
            }
        }
        for (case, pair) in round.cases.iter_mut().zip(pairs) {
            let Some(pair) = pair else { continue };
            if round.keys == Source::Subject && self.seen.insert(pair.public.clone(), Vec::new()).is_some() {
                self.blame(
                    "wrong answer: keygen gave the same key twice".into(),
                    format!("Its public half begins {}", hex::encode(&pair.public[..pair.public.len().min(16)])),
                );
                break;
            }
            case.job.pair = pair;
        }
        Ok(())
    }
}
