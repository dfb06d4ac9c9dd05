//! Key agreements beside KEMs. No single call of one does the work of a call of the other, so whole exchanges are compared.

use ciphergauge_analysis::relations::ratio;
use ciphergauge_catalog::{
    Algorithm, Class,
    Operation::{self, Agree, Decapsulate, Encapsulate, Keygen},
};
use ciphergauge_results::{Case, Estimate, Measurement};

use super::names::{Survey, doubt};
use crate::{
    figures::{number, time},
    grouped,
    lists::in_words,
};

/// The calls that both sides make, with new keys.
fn calls(algorithm: &str) -> Option<&'static [Operation]> {
    match algorithm.parse::<Algorithm>().ok()?.class() {
        Class::Agreement => Some(&[Keygen, Keygen, Agree, Agree]),
        Class::Kem => Some(&[Keygen, Encapsulate, Decapsulate]),
        _ => None,
    }
}

pub(super) fn is_of_an_exchange(case: &Case) -> bool {
    calls(&case.algorithm).is_some()
}

struct Exchange<'a> {
    parts: Vec<&'a Measurement>,
    ns: Estimate,
}

impl<'a> Exchange<'a> {
    /// `measured` is of one algorithm in one implementation.
    fn of(measured: &[&'a Measurement]) -> Option<Self> {
        let find = |call: &Operation| measured.iter().copied().find(|each| each.case.operation == call.name());
        let parts: Vec<_> = calls(&measured[0].case.algorithm)?.iter().map(find).collect::<Option<_>>()?;
        let sum = |end: fn(&Estimate) -> Option<f64>| parts.iter().map(|each| end(&each.ns)).sum();
        let ns = Estimate { value: sum(|ns| Some(ns.value))?, low: sum(|ns| ns.low), high: sum(|ns| ns.high) };
        Some(Self { parts, ns })
    }

    fn case(&self) -> &'a Case {
        &self.parts[0].case
    }

    fn in_words(&self) -> String {
        format!("{} with {} in {}", time(self.ns.value), self.case().algorithm, self.case().implementation)
    }
}

/// A sentence for each machine with two algorithms, each in its fastest implementation.
pub(super) fn findings(survey: &Survey) -> Vec<String> {
    let single = survey.results.measurements.iter().filter(|each| each.case.threads == 1 && !each.case.fresh_key);
    let groups = grouped(single, |&each| (&each.case.machine, &each.case.algorithm, &each.case.implementation));
    let mut all = Vec::from_iter(groups.iter().filter_map(|(_, measured)| Exchange::of(measured)));
    all.sort_by(|a, b| a.ns.value.total_cmp(&b.ns.value));
    let sentence = |(_, of_machine): (_, Vec<&Exchange>)| {
        let by_algorithm = grouped(of_machine.into_iter(), |each| &each.case().algorithm);
        let mut best = Vec::from_iter(by_algorithm.into_iter().map(|(_, exchanges)| exchanges[0]));
        best.sort_by(|a, b| a.ns.value.total_cmp(&b.ns.value));
        let (first, others) = best.split_first().filter(|(_, others)| !others.is_empty())?;
        let beside = |other: &&Exchange| match ratio(other.ns, first.ns) {
            Estimate { low: Some(..=1.0), .. } => format!("{} (cannot be told apart)", other.in_words()),
            times => format!("{} ({} times as long)", other.in_words(), number(times.value)),
        };
        Some(format!(
            "A whole key exchange, of both sides with new keys{}, takes {}.{}",
            survey.on_machine(first.case()),
            in_words([first.in_words()].into_iter().chain(others.iter().map(beside))),
            doubt(&Vec::from_iter(best.iter().flat_map(|each| each.parts.iter().copied())))
        ))
    };
    grouped(all.iter(), |each| &each.case().machine).into_iter().filter_map(sentence).collect()
}
