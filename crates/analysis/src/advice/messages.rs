//! Ranks the sound choices for a use case at its own message sizes.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_catalog::format_size;
use ciphergauge_results::Results;

use super::{
    Call, Choice, Contender, Doubt, LeftOut, Workload,
    costing::{Costing, Loop},
    evidence::Evidence,
    left_out::Judge,
    ranking::{Part, cheapest_first},
};
use crate::{
    model::{Prediction, Series},
    prediction::Mix,
};

/// The time of a message this short is nearly all set-up.
const SHORT_BYTES: u64 = 64;

#[derive(Clone, Debug)]
pub struct MessageAdvice {
    pub workload: Workload,
    /// The one size at which the choices were ranked, because the results have none of the use case's, nor two for a model.
    pub only_size: Option<u64>,
    /// Best first, and never empty.
    pub choices: Vec<Choice>,
    /// The use case's usual algorithms of which there is no figure.
    pub unmeasured: Vec<&'static str>,
}

type Costings<'a> = BTreeMap<Contender, Costing<'a>>;

impl MessageAdvice {
    /// With what it leaves out. `None` if that is everything.
    pub(super) fn new(workload: &Workload, results: &Results) -> (Option<Self>, Vec<LeftOut>) {
        let use_case = workload.use_case;
        let is_sound = |algorithm: &str| use_case.objection(algorithm).is_none();
        let evidence = Evidence::of(results, is_sound);
        let series = evidence.series();
        let costings = costings(&series, &evidence);
        let sound = Vec::from_iter(costings.values().filter(|each| is_sound(&each.contender.algorithm)));
        let advice = Self::of_sound(workload, &sound);

        let judge = Judge {
            objection: &|algorithm| use_case.objection(algorithm),
            lack: &|contender| match costings.get(contender).and_then(|costing| costing.largest_sizes().max()) {
                Some(bytes) => format!("it was timed only at {}, and the job has other sizes", format_size(bytes)),
                None => "it was not timed on messages".into(),
            },
            speed_over_best: &|contender| {
                let own = costings
                    .get(contender)
                    .filter(|own| use_case.may_compete(&contender.algorithm, own.operation()))?;
                advice.as_ref()?.speed_over_best(own, &costings)
            },
        };
        let ranked = advice.iter().flat_map(|advice| &advice.choices).map(|choice| &choice.contender);
        let left_out = judge.left_out(results, &evidence, ranked);
        (advice, left_out)
    }

    fn of_sound(workload: &Workload, sound: &[&Costing]) -> Option<Self> {
        let is_unmeasured = |name: &&str| sound.iter().all(|each| each.contender.algorithm != *name);
        let advice = |only_size: Option<u64>| {
            let workload = only_size.map(Mix::single).into_iter().fold(workload.clone(), Workload::with_mix);
            let unmeasured = workload.use_case.algorithms().iter().copied().filter(is_unmeasured).collect();
            Self { choices: rank(&workload.calls(), sound), workload, only_size, unmeasured }
        };
        let algorithms = |advice: &Self| BTreeSet::from_iter(advice.choices.iter().map(|each| &each.algorithm)).len();
        let at_own_sizes = advice(None);
        // Our own run can be repeated at the right sizes. Another tool's figures may be all that there is.
        if algorithms(&at_own_sizes) > 1 || !at_own_sizes.choices.iter().all(Choice::is_imported) {
            return Some(at_own_sizes);
        }
        let mut counts = BTreeMap::<u64, usize>::new();
        for costing in sound {
            let is_ranked = at_own_sizes.choices.iter().any(|choice| choice.contender == costing.contender);
            costing.largest_sizes().filter(|_| !is_ranked).for_each(|bytes| *counts.entry(bytes).or_default() += 1);
        }
        let at_one_size = counts.into_iter().max_by_key(|(_, count)| *count).map(|(bytes, _)| advice(Some(bytes)));
        let best = at_one_size.filter(|it| algorithms(it) > algorithms(&at_own_sizes)).unwrap_or(at_own_sizes);
        (!best.choices.is_empty()).then_some(best)
    }

    /// At the use case's sizes, or else at the one that it has.
    fn speed_over_best(&self, own: &Costing, costings: &Costings) -> Option<f64> {
        let best = &self.choices[0];
        let (own, best) = own.choice(&self.workload.calls()).map(|own| (own, best.clone())).or_else(|| {
            let calls = self.workload.clone().with_mix(Mix::single(own.largest_sizes().max()?)).calls();
            own.choice(&calls).zip(costings[&best.contender].choice(&calls))
        })?;
        Some(own.lead_over(&best).ratio.value)
    }
}

pub(super) fn costings<'a>(all: &'a [Series], evidence: &Evidence) -> Costings<'a> {
    let mut own = BTreeMap::<Contender, Vec<&Series>>::new();
    for (series, case) in all.iter().filter_map(|series| Some((series, series.case.as_ref()?))) {
        own.entry(evidence.contender(case)).or_default().push(series);
    }
    let costing = |(contender, series): (Contender, Vec<&'a Series>)| {
        Some((contender.clone(), Costing::new(contender, &series, evidence)?))
    };
    own.into_iter().filter_map(costing).collect()
}

/// As timed, unless the leader leads only because another tool's loop spared it each message's set-up.
fn rank(calls: &[Call], sound: &[&Costing]) -> Vec<Choice> {
    let costed = Vec::from_iter(sound.iter().filter_map(|costing| Some((*costing, costing.choice(calls)?))));
    let as_timed = cheapest_first(costed.iter().map(|(_, choice)| choice.clone()).collect());
    let mut set_ups = BTreeMap::new();
    for (costing, _) in &costed {
        let ((kind, point), Contender { algorithm, owner, .. }) = (costing.shortest(), &costing.contender);
        if kind < Loop::Stream && point.bytes <= SHORT_BYTES {
            let least = set_ups.entry((owner, point.bytes)).or_insert((point.ns.value, algorithm));
            *least = if point.ns.value < least.0 { (point.ns.value, algorithm) } else { *least };
        }
    }
    let with_set_up = |(costing, choice): &(&Costing, Choice)| {
        let (kind, point) = costing.shortest();
        match set_ups.get(&(&costing.contender.owner, point.bytes)) {
            Some((ns, algorithm)) if kind == Loop::Stream && choice.is_imported() && *ns > point.ns.value => {
                plus_set_up(choice, ns - point.ns.value, algorithm)
            }
            _ => choice.clone(),
        }
    };
    let evened = cheapest_first(costed.iter().map(with_set_up).collect());
    let leader = |choices: &[Choice]| choices.first().map(|choice| choice.contender.clone());
    if leader(&evened) == leader(&as_timed) { as_timed } else { evened }
}

fn plus_set_up(choice: &Choice, ns: f64, algorithm: &str) -> Choice {
    let plus = |cost: Prediction| Prediction { ns: cost.ns.scaled(1.0 + ns / cost.ns.value), ..cost };
    let parts = choice.parts.iter().map(|part| Part { call: plus(part.call), compared: plus(part.compared), ..*part });
    let doubts = choice.doubts.iter().cloned().chain([Doubt::SetUpAdded(ns.round() as u64, algorithm.into())]);
    Choice::new(choice.contender.clone(), parts.collect(), doubts.collect())
}
