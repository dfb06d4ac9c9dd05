//! Everything in the results that a piece of advice does not use, and why.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_results::{Results, Unmeasured};

use super::{Contender, evidence::Evidence};

#[derive(Clone, Debug, PartialEq)]
pub struct LeftOut {
    pub algorithm: String,
    /// `None` where the reason holds for the algorithm in every implementation.
    pub contender: Option<Contender>,
    pub reason: String,
    /// Its speed over that of the best choice, where it does the same work. Of several implementations, the fastest counts.
    pub speed_over_best: Option<f64>,
}

impl LeftOut {
    pub fn name(&self) -> String {
        self.contender.as_ref().map_or_else(|| self.algorithm.clone(), Contender::to_string)
    }

    /// By more than the 1% that makes a tie.
    pub fn is_faster(&self) -> bool {
        self.speed_over_best.is_some_and(|speed| speed > 1.01)
    }
}

/// How one use case judges what it does not rank.
pub(super) struct Judge<'a> {
    /// Why an algorithm must not be chosen, however fast it is.
    pub objection: &'a dyn Fn(&str) -> Option<String>,
    /// Why a sound contender's figures are not enough.
    pub lack: &'a dyn Fn(&Contender) -> String,
    pub speed_over_best: &'a dyn Fn(&Contender) -> Option<f64>,
}

impl Judge<'_> {
    /// By algorithm.
    pub fn left_out<'c>(
        &self,
        results: &Results,
        evidence: &Evidence,
        ranked: impl Iterator<Item = &'c Contender>,
    ) -> Vec<LeftOut> {
        let ranked = BTreeSet::from_iter(ranked);
        let measured = BTreeSet::from_iter(results.measurements.iter().map(|each| evidence.contender(&each.case)));
        let mut all = BTreeMap::new();
        let mut add = |contender: &Contender, lack: &dyn Fn() -> String, speed: Option<f64>| {
            let (algorithm, objection) = (contender.algorithm.clone(), (self.objection)(&contender.algorithm));
            let contender = objection.is_none().then(|| contender.clone());
            let entry = all.entry((algorithm.clone(), contender.clone())).or_insert_with(|| LeftOut {
                algorithm,
                contender,
                reason: objection.unwrap_or_else(lack),
                speed_over_best: None,
            });
            entry.speed_over_best = entry.speed_over_best.into_iter().chain(speed).reduce(f64::max);
        };
        for Unmeasured { case, reason } in &results.failures {
            let contender = evidence.contender(case);
            if !ranked.contains(&contender) {
                add(&contender, &|| format!("it failed: {reason}"), None);
            }
        }
        for contender in measured.iter().filter(|contender| !ranked.contains(contender)) {
            let lack = || evidence.unusable.get(contender).cloned().unwrap_or_else(|| (self.lack)(contender));
            add(contender, &lack, (self.speed_over_best)(contender).filter(|speed| speed.is_finite()));
        }
        // A library that lacks an algorithm is not listed as long as another has it.
        let with_figures = BTreeSet::from_iter(measured.iter().map(|each| (&each.algorithm, &each.machine)));
        for Unmeasured { case, reason } in &results.skipped {
            if !with_figures.contains(&(&case.algorithm, &case.machine)) {
                add(&evidence.contender(case), &|| format!("it has no figure: {reason}"), None);
            }
        }
        all.into_values().collect()
    }
}
