//! How many cores a job's rates need, as a sum that can be followed.

use std::collections::BTreeMap;

use ciphergauge_catalog::Operation;
use ciphergauge_results::{Estimate, Results};

use super::{
    CallCost, Choice, Contender, Doubt, MessageAdvice, Ranking, Subject, Workload,
    all_threads::AllThreads,
    evidence::Evidence,
    handshake::Handshakes,
    messages::costings,
    stacks::{Handshake, tls_of},
};
use crate::{distinct, model::Prediction};

/// The stack that most servers use comes first.
const COMMONEST_STACK: &str = "openssl";

/// What is to be carried, besides a workload's own rate of messages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Demand {
    /// Of connections, signatures or logins.
    pub calls_per_second: Option<f64>,
    /// The share of the connections that resume a session.
    pub resumed: f64,
    /// The share of the CPU that is to stay idle. It is under 1.
    pub headroom: f64,
}

/// One kind of call within a term.
#[derive(Clone, Debug)]
pub struct Step {
    pub contender: Contender,
    pub operation: Operation,
    pub bytes: Option<u64>,
    pub share: f64,
    pub call: Prediction,
    /// So many of another tool's processes ran at once.
    pub(super) processes: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Term {
    /// Such as `full handshakes`.
    pub what: &'static str,
    pub per_second: f64,
    /// Never empty.
    pub steps: Vec<Step>,
    /// The cost of a call to each thread while all are at work.
    pub all_threads: Option<Prediction>,
}

#[derive(Clone, Debug)]
pub struct Sizing {
    /// Never empty.
    pub terms: Vec<Term>,
    /// The threads that were at work together, if every term was measured so.
    pub threads: Option<u32>,
    pub headroom: f64,
    /// Whether it adds up primitives where a TLS stack does more, or lacks a term.
    pub is_lower_bound: bool,
    /// What was asked for and could not be counted as such.
    pub(super) gaps: Vec<&'static str>,
}

impl Term {
    fn new(what: &'static str, per_second: f64, steps: Vec<Step>) -> Self {
        Self { what, per_second, steps, all_threads: None }
    }

    pub fn call(&self) -> Prediction {
        Prediction::sum(&Vec::from_iter(self.steps.iter().map(|step| (step.call, step.share))))
    }
}

impl Sizing {
    pub fn contender(&self) -> &Contender {
        &self.terms[0].steps[0].contender
    }

    /// Quiet ones, and as run.
    pub fn cores(&self) -> (Estimate, Option<Estimate>) {
        Prediction::sum(&Vec::from_iter(self.terms.iter().map(|term| (term.call(), term.per_second)))).cores(1.0)
    }

    /// The same while all of a machine's threads are at work.
    pub fn vcpus(&self) -> Option<(Estimate, Option<Estimate>)> {
        let terms: Option<Vec<_>> = self.terms.iter().map(|term| Some((term.all_threads?, term.per_second))).collect();
        Some(Prediction::sum(&terms?).cores(1.0))
    }

    /// With the headroom: virtual CPUs where those are known, and otherwise quiet cores.
    pub fn needed(&self) -> Estimate {
        self.vcpus().unwrap_or_else(|| self.cores()).0.scaled(1.0 / (1.0 - self.headroom))
    }
}

fn processes(doubts: &std::collections::BTreeSet<Doubt>) -> Option<u32> {
    doubts.iter().find_map(|doubt| if let Doubt::Processes(count) = doubt { Some(*count) } else { None })
}

fn step(CallCost { contender, operation, call, doubts }: &CallCost) -> Step {
    let (contender, processes) = (contender.clone(), processes(doubts));
    Step { contender, operation: *operation, bytes: None, share: 1.0, call: *call, processes }
}

fn steps(choice: &Choice, calls: impl Iterator<Item = (Operation, Option<u64>)>) -> Vec<Step> {
    let step = |(part, (operation, bytes)): (&super::ranking::Part, _)| {
        let (contender, processes) = (choice.contender.clone(), processes(&choice.doubts));
        Step { contender, operation, bytes, share: part.share, call: part.call, processes }
    };
    choice.parts.iter().zip(calls).map(step).collect()
}

fn of_messages(what: &'static str, choice: &Choice, workload: &Workload) -> Option<Term> {
    let calls = workload.calls().into_iter().map(|call| (call.operation, Some(call.bytes)));
    Some(Term::new(what, workload.messages_per_second()?, steps(choice, calls)))
}

fn whole(terms: Vec<Term>) -> Sizing {
    Sizing { terms, threads: None, headroom: 0.0, is_lower_bound: false, gaps: Vec::new() }
}

/// The sizings, and what they could not count.
type Sized = (Vec<Sizing>, Vec<&'static str>);

/// One for each machine's best choice; for TLS, one for each stack. None without a rate.
pub(super) fn all(subject: &Subject, ranking: &Ranking, results: &Results, demand: Demand) -> Sized {
    let per_call = |what, steps| demand.calls_per_second.map(|rate| Term::new(what, rate, steps));
    let terms: Vec<Term> = match (subject, ranking) {
        (_, Ranking::Signing(advice)) => {
            let calls = || advice.calls.iter().map(|(operation, _)| (*operation, None));
            advice.choices.iter().filter_map(|choice| per_call("calls", steps(choice, calls()))).collect()
        }
        (_, Ranking::Password(advice)) => {
            advice.choices.iter().filter_map(|choice| per_call("logins", vec![step(&choice.cost)])).collect()
        }
        (Subject::Messages(workload), Ranking::Messages(records, handshakes)) if subject.has_handshakes() => {
            let server = Server { workload, records: records.as_deref(), demand };
            return finished(server.sizings(handshakes, results), results, demand);
        }
        (_, Ranking::Messages(records, _)) => {
            let choices = records.iter().flat_map(|it| it.choices.iter().map(|choice| (choice, &it.workload)));
            choices.filter_map(|(choice, workload)| of_messages("messages", choice, workload)).collect()
        }
    };
    let by_machine = crate::grouped(terms.into_iter(), |term| term.steps[0].contender.machine.clone());
    finished(by_machine.into_iter().map(|(_, mut terms)| whole(vec![terms.swap_remove(0)])).collect(), results, demand)
}

fn finished(mut sizings: Vec<Sizing>, results: &Results, demand: Demand) -> Sized {
    let gaps = distinct(sizings.iter().flat_map(|sizing| sizing.gaps.iter().copied()));
    sizings.retain(|sizing| !sizing.terms.is_empty());
    sizings.sort_by_key(|sizing| (sizing.gaps.contains(&PRIMITIVES), sizing.is_lower_bound));
    let all_threads = AllThreads::of(results);
    for sizing in &mut sizings {
        let mut threads = Vec::new();
        for term in &mut sizing.terms {
            let busy = term.steps.iter().map(|step| {
                let (count, call) = all_threads.cost_of(step)?;
                threads.push(count);
                Some((call, step.share))
            });
            term.all_threads = busy.collect::<Option<Vec<_>>>().map(|parts| Prediction::sum(&parts));
        }
        (sizing.threads, sizing.headroom) = (sizing.vcpus().and(threads.into_iter().min()), demand.headroom);
    }
    (sizings, gaps)
}

/// The cost of a workload's records in each stack, with the most usual parameters that it was measured with.
pub(super) fn records_by_stack(workload: &Workload, results: &Results) -> BTreeMap<String, Choice> {
    let evidence = Evidence::of(results, |algorithm| tls_of(algorithm).is_some());
    let series = evidence.series();
    let costings = costings(&series, &evidence).into_values();
    let mut all = Vec::from_iter(
        costings.filter_map(|it| Some((tls_of(&it.contender.algorithm)?, it.choice(&workload.calls())?))),
    );
    all.sort_by_key(|(tls, _)| *tls);
    all.into_iter().rev().map(|(_, choice)| (choice.owner.clone(), choice)).collect()
}

struct Server<'a> {
    workload: &'a Workload,
    /// The bare ciphers.
    records: Option<&'a MessageAdvice>,
    demand: Demand,
}

impl Server<'_> {
    fn sizings(&self, handshakes: &[Handshakes], results: &Results) -> Vec<Sizing> {
        let of_stacks = records_by_stack(self.workload, results);
        let choices = self.records.iter().flat_map(|records| &records.choices).chain(of_stacks.values());
        let machines =
            distinct(choices.map(|choice| &choice.machine).chain(handshakes.iter().map(|each| &each.machine)));
        let handshakes = BTreeMap::from_iter(handshakes.iter().map(|each| (&each.machine, each)));
        let of_machine = |machine: &String| {
            let handshakes = handshakes.get(machine).copied();
            let measured = handshakes.iter().flat_map(|each| &each.measured);
            let stacks = crate::grouped(measured, |&handshake| &handshake.full.owner).into_iter();
            let usual = stacks.filter_map(|(_, own)| own.into_iter().min_by_key(|handshake| handshake.tls));
            let mut sizings = Vec::from_iter(usual.map(|it| self.of_stack(it, of_stacks.get(&it.full.owner))));
            let has_handshakes = handshakes.is_some_and(|each| !each.is_empty());
            let of_records = of_stacks.values().filter(|records| records.machine == *machine && !has_handshakes);
            sizings.extend(of_records.map(|records| self.of_records_alone(records)));
            sizings.retain(|sizing| !sizing.terms.is_empty());
            sizings.sort_by(|a, b| {
                let rank = |it: &Sizing| (it.contender().implementation != COMMONEST_STACK, it.is_lower_bound);
                rank(a).cmp(&rank(b)).then(a.cores().0.value.total_cmp(&b.cores().0.value))
            });
            if sizings.is_empty() { vec![self.of_primitives(machine, handshakes)] } else { sizings }
        };
        machines.into_iter().flat_map(of_machine).collect()
    }

    fn of_stack(&self, handshake: &Handshake, records: Option<&Choice>) -> Sizing {
        let resumed = handshake.resumed.as_ref().map(|cost| vec![step(cost)]);
        let mut sizing = self.with_handshakes(vec![step(&handshake.full)], resumed);
        match records {
            Some(records) => sizing.terms.extend(of_messages("messages", records, self.workload)),
            None => self.add_bare_cipher(&mut sizing, &handshake.full.machine),
        }
        // Resumptions that count as full handshakes err the other way.
        Sizing { is_lower_bound: sizing.is_lower_bound && !sizing.gaps.contains(&NO_RESUMPTION), ..sizing }
    }

    fn of_records_alone(&self, records: &Choice) -> Sizing {
        let gaps = Vec::from_iter(self.demand.calls_per_second.map(|_| NO_HANDSHAKES));
        let terms = Vec::from_iter(of_messages("messages", records, self.workload));
        Sizing { is_lower_bound: !gaps.is_empty(), gaps, ..whole(terms) }
    }

    fn of_primitives(&self, machine: &str, handshakes: Option<&Handshakes>) -> Sizing {
        let exchanges = handshakes.iter().flat_map(|each| &each.exchanges);
        let signed = exchanges.filter_map(|exchange| {
            let (key, cost) = exchange.signed.iter().enumerate().find_map(|(key, cost)| Some((key, cost.as_ref()?)))?;
            Some(((key, exchange.group.is_hybrid, cost.total().ns.value as u64), cost, &exchange.alone))
        });
        let mut sizing = match signed.min_by_key(|(rank, ..)| *rank) {
            Some((_, full, alone)) => {
                self.with_handshakes(full.0.iter().map(step).collect(), Some(alone.0.iter().map(step).collect()))
            }
            None => Sizing {
                gaps: Vec::from_iter(self.demand.calls_per_second.map(|_| NO_HANDSHAKES)),
                ..whole(Vec::new())
            },
        };
        sizing.gaps.extend((!sizing.terms.is_empty()).then_some(PRIMITIVES));
        self.add_bare_cipher(&mut sizing, machine);
        Sizing { is_lower_bound: true, ..sizing }
    }

    fn with_handshakes(&self, full: Vec<Step>, resumed: Option<Vec<Step>>) -> Sizing {
        let Some(rate) = self.demand.calls_per_second else { return whole(Vec::new()) };
        let share = if resumed.is_some() { self.demand.resumed } else { 0.0 };
        let terms = [("full handshakes", 1.0 - share, Some(full)), ("resumed handshakes", share, resumed)];
        let terms = terms.into_iter().filter(|(_, share, _)| *share > 0.0);
        let terms = terms.filter_map(|(what, share, steps)| Some(Term::new(what, share * rate, steps?)));
        Sizing {
            gaps: Vec::from_iter((share < self.demand.resumed).then_some(NO_RESUMPTION)),
            ..whole(terms.collect())
        }
    }

    fn add_bare_cipher(&self, sizing: &mut Sizing, machine: &str) {
        if self.workload.rate.is_some() {
            let library = sizing.terms.first().map(|term| term.steps[0].contender.implementation.clone());
            let term = self.records.and_then(|records| {
                let own = records.choices.iter().filter(|choice| choice.machine == machine);
                let best = own.min_by_key(|choice| Some(&choice.implementation) != library.as_ref())?;
                of_messages("messages", best, &records.workload)
            });
            sizing.gaps.push(if term.is_some() { BARE_CIPHER } else { NO_RECORDS });
            sizing.terms.extend(term);
            sizing.is_lower_bound = true;
        }
    }
}

const PRIMITIVES: &str = "A sum of primitives is a lower bound. A real TLS stack takes up to three times as long for a \
    handshake; `ciphergauge advise tls` on that machine measures it.";
const BARE_CIPHER: &str = "The results hold no TLS records, so the traffic counts as the bare cipher, which is less.";
pub const NO_HANDSHAKES: &str = "The results hold no handshake, so the connections are not counted.";
const NO_RESUMPTION: &str = "The results hold no resumed handshake, so every connection counts as a full one.";
pub const NO_RECORDS: &str = "The results hold no records and no cipher for them, so the traffic is not counted.";
