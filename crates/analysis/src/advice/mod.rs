//! Ranks the sound choices for a job at its own message sizes. `docs/advice.md` describes the use cases.

mod call_costs;
mod costing;
pub mod handshake;
pub mod password;
pub mod signing;
mod subject;
pub mod tuning;
mod use_case;

use std::collections::{BTreeMap, BTreeSet};

pub use call_costs::CallCost;
use ciphergauge_results::{Estimate, Machine, Results};
use costing::Costing;
pub use costing::Doubt;
pub use subject::{Advice, Origin, Subject, parse_share};
pub use use_case::{Call, UseCase, Workload};

use crate::{
    model::{Prediction, Series},
    prediction::Mix,
    relations::ratio,
    statistics::median,
};

/// A smaller difference is a tie, however sure it is.
const LEAST_MARGIN: f64 = 0.01;
/// Where the slower may take this many times as long, the two are not known to be alike.
const WIDEST_TIE: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct MessageAdvice {
    pub machine: Option<Machine>,
    pub workload: Workload,
    /// The one size at which the choices were ranked, because the results have none of the use case's, nor two for a model.
    pub only_size: Option<u64>,
    /// Best first, and never empty.
    pub choices: Vec<Choice>,
    /// Algorithms that were measured and are unfit for the use case, with the reason.
    pub unfit: Vec<(String, String)>,
    /// Fit algorithms and their implementations, of which too little was measured.
    pub unranked: Vec<(String, String)>,
    /// The use case's usual algorithms of which there is no figure.
    pub unmeasured: Vec<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub algorithm: String,
    pub implementation: String,
    /// The mean of the use case's calls. Either every choice has cycles, or none has.
    pub call: Prediction,
    /// The cost of each of the workload's calls, in their order.
    pub costs: Vec<Estimate>,
    pub doubts: BTreeSet<Doubt>,
}

/// How much longer one cost is than another that is no more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margin {
    pub ratio: Estimate,
    pub is_tie: bool,
}

impl Margin {
    /// Whether it is a tie only because the interval is too wide to tell.
    pub fn is_undecided(&self) -> bool {
        self.is_tie && self.ratio.value > 1.0 && self.ratio.high.is_none_or(|high| high > WIDEST_TIE)
    }

    pub fn between(faster: Estimate, slower: Estimate) -> Self {
        let ratio = ratio(slower, faster);
        Self { ratio, is_tie: ratio.value < 1.0 + LEAST_MARGIN || ratio.low.is_none_or(|low| low <= 1.0) }
    }
}

impl Choice {
    pub fn lead_over(&self, slower: &Self) -> Margin {
        Margin::between(self.call.cost(), slower.call.cost())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum NoAdvice {
    #[error("the results are from several machines ({}); choose one with --machine", .0.join(", "))]
    SeveralMachines(Vec<String>),
    #[error(
        "the results hold nothing that can be recommended for {use_case}{}; it needs {}, on one thread. `ciphergauge advise {use_case}` without a file measures them",
        unfit.iter().take(3).map(|(algorithm, reason)| format!(" ({algorithm}: {reason})")).collect::<String>(),
        needs.join(" or ")
    )]
    NothingFit { use_case: &'static str, needs: &'static [&'static str], unfit: Vec<(String, String)> },
}

pub fn advise(workload: &Workload, results: &Results) -> Result<MessageAdvice, NoAdvice> {
    let (use_case, all) = (workload.use_case, Series::from_results(results));
    let (mut rivals, mut unfit, mut machines) = (BTreeMap::<_, Vec<&Series>>::new(), BTreeMap::new(), BTreeSet::new());
    for series in &all {
        let Some((case, algorithm)) = series.case.as_ref().filter(|case| case.threads == 1).zip(series.algorithm())
        else {
            continue;
        };
        if use_case.concerns(&algorithm) {
            match use_case.objection(&algorithm) {
                Some(objection) => drop(unfit.insert(algorithm.to_string(), objection)),
                None => {
                    machines.insert(case.machine.clone());
                    rivals.entry((algorithm.to_string(), case.implementation.clone())).or_default().push(series);
                }
            }
        }
    }
    if machines.len() > 1 {
        return Err(NoAdvice::SeveralMachines(machines.into_iter().collect()));
    }
    let unfit: Vec<(String, String)> = unfit.into_iter().collect();
    let (mut choices, mut only_size) = (rank(workload, &rivals), None);
    if choices.is_empty() {
        let sizes: Vec<u64> =
            rivals.values().flatten().map(|series| series.range().1).filter(|bytes| *bytes > 0).collect();
        only_size = sizes.iter().copied().max_by_key(|bytes| sizes.iter().filter(|other| *other == bytes).count());
        let Some(bytes) = only_size else {
            return Err(NoAdvice::NothingFit { use_case: use_case.name(), needs: use_case.algorithms(), unfit });
        };
        choices = rank(&workload.clone().with_mix(Mix::single(bytes)), &rivals);
    }
    let is_ranked = |(algorithm, implementation): &(String, String)| {
        choices.iter().any(|choice| (&choice.algorithm, &choice.implementation) == (algorithm, implementation))
    };
    Ok(MessageAdvice {
        machine: results.machines.iter().find(|machine| machines.contains(&machine.id)).cloned(),
        workload: only_size.map_or_else(|| workload.clone(), |bytes| workload.clone().with_mix(Mix::single(bytes))),
        only_size,
        unfit,
        unranked: rivals.keys().filter(|rival| !is_ranked(rival)).cloned().collect(),
        unmeasured: use_case
            .algorithms()
            .iter()
            .copied()
            .filter(|name| rivals.keys().all(|(algorithm, _)| algorithm != name))
            .collect(),
        choices,
    })
}

fn rank(workload: &Workload, rivals: &BTreeMap<(String, String), Vec<&Series>>) -> Vec<Choice> {
    let calls = workload.calls();
    let mut costed = Vec::new();
    for (names, series) in rivals {
        let mut costing = Costing::new(series);
        let parts: Option<Vec<_>> = calls.iter().map(|call| Some((costing.cost(call)?, call.share))).collect();
        costed.extend(parts.map(|parts| (names.clone(), parts, costing.doubts)));
    }
    cheapest_first(costed)
}

/// An algorithm and its implementation, the costs of their calls with the shares, and what weakens those.
type Costed = ((String, String), Vec<(Prediction, f64)>, BTreeSet<Doubt>);

fn cheapest_first(mut costed: Vec<Costed>) -> Vec<Choice> {
    if costed.iter().flat_map(|(_, parts, _)| parts).any(|(part, _)| part.cycles.is_none()) {
        costed.iter_mut().flat_map(|(_, parts, _)| parts).for_each(|(part, _)| part.cycles = None);
    }
    let mut choices: Vec<Choice> = (costed.into_iter())
        .map(|((algorithm, implementation), parts, doubts)| Choice {
            algorithm,
            implementation,
            call: Prediction::sum(&parts),
            costs: parts.iter().map(|(part, _)| part.cost()).collect(),
            doubts,
        })
        .collect();
    choices.sort_by(|a, b| a.call.cost().value.total_cmp(&b.call.cost().value));
    // The frequency differs a little from case to case. At one frequency, the times rank as the cycles do.
    let cycle_lengths: Vec<f64> =
        choices.iter().map(|choice| choice.call.ns.value / choice.call.cost().value).collect();
    if !choices.is_empty() {
        let usual = median(cycle_lengths.iter().copied());
        choices
            .iter_mut()
            .zip(cycle_lengths)
            .for_each(|(choice, own)| choice.call.ns = choice.call.ns.scaled(usual / own));
    }
    choices
}
