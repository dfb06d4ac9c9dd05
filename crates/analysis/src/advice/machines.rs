//! Machines ranked by what the use case costs on each.

use std::collections::BTreeSet;

use ciphergauge_results::Estimate;

use super::{Advice, Contender, Margin, Ranking, Sizing, handshake::CERTIFICATES};
use crate::model::Prediction;

/// The amount of work whose price is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Terabyte,
    /// Of these, such as `logins`.
    Million(&'static str),
}

/// A machine with its best choice.
#[derive(Clone, Debug)]
pub struct MachineCost {
    pub contender: Contender,
    pub call: Prediction,
    pub cores: Option<Estimate>,
    pub per_core_hour: Option<f64>,
    pub per_hour: Option<Estimate>,
    pub per_work: Option<Estimate>,
    /// All that the rates need there, which then decides the order.
    pub sizing: Option<Sizing>,
    /// Against the first: in money where that has a price, and otherwise in time. `None` if only this one lacks a price.
    pub margin: Option<Margin>,
}

impl MachineCost {
    pub fn needed_per_hour(&self) -> Option<Estimate> {
        Some(self.sizing.as_ref()?.needed().scaled(self.per_core_hour?))
    }
}

/// A contender, the cost of its call, and that with the interval for comparing.
type Entry = (Contender, Prediction, Estimate);

impl Advice {
    /// The cheapest first, and then those without a price, the fastest first. `rate` is in calls a second.
    pub fn machines_by_cost(&self, rate: Option<f64>) -> (Work, Vec<MachineCost>) {
        let of_choice = |choice: &super::Choice| (choice.contender.clone(), choice.call, choice.compared.ns);
        let (work, calls, rate, mut entries): (_, _, _, Vec<Entry>) = match &self.ranking {
            Ranking::Messages(Some(records), handshakes) if rate.is_none() || handshakes.is_empty() => {
                let (workload, entries) = (&records.workload, records.choices.iter().map(of_choice).collect());
                (Work::Terabyte, 1e12 / workload.mean_bytes().max(1.0), workload.messages_per_second(), entries)
            }
            Ranking::Messages(..) => (Work::Million("handshakes"), 1e6, rate, self.commonest_handshake()),
            Ranking::Signing(advice) => {
                (Work::Million("calls"), 1e6, rate, advice.choices.iter().map(of_choice).collect())
            }
            // Weaker parameters are quicker, so machines are compared only on those of the first choice.
            Ranking::Password(advice) => {
                let alike = advice.choices.iter().filter(|choice| choice.kdf == advice.choices[0].kdf);
                let entry = |cost: &super::CallCost| (cost.contender.clone(), cost.call, cost.call.ns);
                (Work::Million("logins"), 1e6, rate, alike.map(|choice| entry(&choice.cost)).collect())
            }
        };
        let money = |(contender, _, ns): &Entry| self.prices.of(&contender.machine).map(|price| ns.scaled(price));
        let key = |entry: &Entry| (money(entry).is_none(), money(entry).unwrap_or(entry.2).value);
        let order = |a: &Entry, b: &Entry| key(a).0.cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1));
        entries.sort_by(order);
        let mut met = BTreeSet::new();
        entries.retain(|(contender, ..)| met.insert(contender.machine.clone()));
        let is_sized = entries.iter().all(|(contender, ..)| self.sizing_for(contender).is_some());
        let sizing = |contender: &Contender| self.sizing_for(contender).filter(|_| is_sized);
        for (contender, _, compared) in &mut entries {
            if let Some(needed) = sizing(contender).map(Sizing::needed) {
                let with_own_margin = compared.scaled(needed.value / compared.value);
                *compared = if needed.factor() > compared.factor() { needed } else { with_own_margin };
            }
        }
        entries.sort_by(order);
        let cost = |entry @ (contender, call, ns): &Entry| MachineCost {
            contender: contender.clone(),
            call: *call,
            cores: rate.map(|rate| call.cores(rate).0),
            per_core_hour: self.prices.of(&contender.machine),
            per_hour: self.prices.of_an_hour(&contender.machine, *call, rate),
            per_work: self.prices.of_calls(&contender.machine, *call, calls),
            sizing: sizing(contender).cloned(),
            margin: match money(&entries[0]) {
                Some(least) => money(entry).map(|own| Margin::between(least, own)),
                None => Some(Margin::between(entries[0].2, *ns)),
            },
        };
        (work, entries.iter().map(cost).collect())
    }

    /// For `tls`, in the stack that the answer leads with if the machine has it.
    fn sizing_for(&self, contender: &Contender) -> Option<&Sizing> {
        let leading = &self.sizings.first()?.contender().implementation;
        let own = self.sizings.iter().filter(|sizing| sizing.contender().machine == contender.machine);
        let alike = own.filter(|sizing| self.use_case == "tls" || sizing.contender().algorithm == contender.algorithm);
        alike.min_by_key(|sizing| sizing.contender().implementation != *leading)
    }

    /// The one kind of handshake that most machines have, signed if any is, in every library that has it.
    fn commonest_handshake(&self) -> Vec<Entry> {
        let Ranking::Messages(_, handshakes) = &self.ranking else { return Vec::new() };
        let measured = handshakes.iter().flat_map(|each| &each.measured).map(|each| &each.full);
        let mut all = Vec::from_iter(measured.map(|cost| (true, (cost.contender.clone(), cost.call, cost.call.ns))));
        // A sum of primitives is no rival for a whole handshake.
        let has_none = all.is_empty();
        for exchange in handshakes.iter().flat_map(|each| &each.exchanges).filter(|_| has_none) {
            let signed = CERTIFICATES.iter().zip(&exchange.signed);
            let signed =
                signed.filter_map(|(key, cost)| Some((format!("{} with {key}", exchange.group.name), cost.as_ref()?)));
            for (algorithm, cost) in signed.chain([(exchange.group.name.into(), &exchange.alone)]) {
                let is_signed = algorithm != exchange.group.name;
                all.push((
                    is_signed,
                    (Contender { algorithm, ..cost.0[0].contender.clone() }, cost.total(), cost.total().ns),
                ));
            }
        }
        let kinds = crate::grouped(all.into_iter(), |(is_signed, entry)| (*is_signed, entry.0.algorithm.clone()));
        let machines = |kind: &[(bool, Entry)]| BTreeSet::from_iter(kind.iter().map(|(_, it)| &it.0.machine)).len();
        let commonest = kinds.into_iter().rev().max_by_key(|((is_signed, _), kind)| (*is_signed, machines(kind)));
        commonest.into_iter().flat_map(|(_, kind)| kind).map(|(_, entry)| entry).collect()
    }
}
