//! Ranks the sound choices for a use case at its own message sizes.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_results::{Machine, Results};

use super::{Choice, NoAdvice, Workload, costing::Costing, ranking::cheapest_first};
use crate::{model::Series, prediction::Mix};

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
    let is_unmeasured = |name: &&str| rivals.keys().all(|(algorithm, _)| algorithm != name);
    Ok(MessageAdvice {
        machine: results.machines.iter().find(|machine| machines.contains(&machine.id)).cloned(),
        workload: only_size.map_or_else(|| workload.clone(), |bytes| workload.clone().with_mix(Mix::single(bytes))),
        only_size,
        unfit,
        unranked: rivals.keys().filter(|rival| !is_ranked(rival)).cloned().collect(),
        unmeasured: use_case.algorithms().iter().copied().filter(is_unmeasured).collect(),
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
