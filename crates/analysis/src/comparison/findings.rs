//! Compares every case that two sets of results share, and lists the rest.

use std::collections::{BTreeSet, HashSet};

use ciphergauge_results::{Case, Library, Machine, Results, Unmeasured};
use serde::Serialize;

use super::{
    Attribution, Comparison, Rivals, Unit, Verdict, attribution, cautions,
    matching::{self, Match},
    medians, ratio,
    verdict::{CryptoCosts, cost, unit},
};
use crate::distinct;

/// The implementations, machines and libraries of one side.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Side {
    pub implementations: BTreeSet<String>,
    pub machines: Vec<Machine>,
    pub libraries: Vec<Library>,
}

/// All that a comparison finds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Findings {
    pub comparisons: Vec<Comparison>,
    pub attributions: Vec<Attribution>,
    pub only_old: Vec<Case>,
    pub only_new: Vec<Case>,
    pub failures: Vec<Unmeasured>,
    /// Why cases of the other side have no figure on this one, where that is known.
    pub skipped: Vec<Unmeasured>,
    /// The cases that were not compared because a run ended before them.
    #[serde(skip)]
    pub unreached: usize,
    pub warnings: Vec<String>,
    pub old: Side,
    pub new: Side,
}

impl Findings {
    /// Gives each interval the upper end of its case alone, or 1 where that would hint that the case is faster.
    ///
    /// Any one of many cases can fail a gate by chance, so the lower ends allow for their number. To pass, all must lie
    /// under the limit, so a slow case is passed no more often for having company (Berger's intersection-union test).
    pub(super) fn allow_for_a_gate(&mut self) {
        for Comparison { ratio, own_high, verdict, .. } in &mut self.comparisons {
            ratio.high = ratio.high.map(|high| own_high.map_or(high, |own| own.max(1.0).min(high)));
            *verdict = if verdict.is_change() { *verdict } else { Verdict::of(*ratio) };
        }
    }

    /// Puts the warnings of two files, each marked with its side, before the comparison's own.
    pub fn inherit_warnings(&mut self, old: &Results, new: &Results) {
        let inherited = [("old", old), ("new", new)].into_iter().flat_map(|(side, results)| {
            results.warnings().into_iter().map(move |warning| format!("{side}: {warning}"))
        });
        self.warnings.splice(..0, inherited);
    }
}

/// `old` and `new` may be the same results. Cases of `reference_bytes` get no verdict: they serve only to tell the
/// fixed cost from the cost per byte.
pub fn compare(old: &Results, new: &Results, rivals: &Rivals, reference_bytes: Option<u64>) -> Findings {
    let ((old, new_has_medians), (new, old_has_medians)) =
        (medians::like(old, new, "new"), medians::like(new, old, "old"));
    let (old, new) = (&*old, &*new);
    let is_asked_for = |case: &Case| reference_bytes.is_none() || case.bytes != reference_bytes;
    let old_figures = matching::pooled_cases(old, |name| rivals.covers_old(name));
    let new_figures = matching::pooled_cases(new, |name| rivals.covers_new(name));
    let (matches, references): (Vec<Match>, Vec<Match>) = matching::matches(&old_figures, &new_figures, rivals)
        .into_iter()
        .partition(|each| is_asked_for(&each.old.case));

    let tests = matches.iter().filter(|each| ratio::has_interval(each)).count().max(1);
    let (old_directory, new_directory) = (old.directory(), new.directory());
    let judge = |each: &Match| judge(each, unit(&old_directory, &new_directory, each), tests);
    let mut comparisons: Vec<Comparison> = matches.iter().map(judge).collect();
    let attributions = attribution::attribute(&mut comparisons, &references.iter().map(judge).collect::<Vec<_>>());

    let old_cases: HashSet<&Case> = matches.iter().map(|each| &each.old.case).collect();
    let new_cases: HashSet<&Case> = matches.iter().map(|each| &each.new.case).collect();
    let unmatched = |figures: &[matching::Pooled], matched: &HashSet<&Case>| -> Vec<Case> {
        let cases = figures.iter().map(|each| &each.case);
        cases.filter(|case| is_asked_for(case) && !matched.contains(case)).cloned().collect()
    };
    let (only_old, only_new) = (unmatched(&old_figures, &old_cases), unmatched(&new_figures, &new_cases));
    let unmeasured = |list: fn(&Results) -> &Vec<Unmeasured>| {
        let of_old = list(old).iter().filter(|each| rivals.covers_old(&each.case.implementation));
        let of_new = list(new).iter().filter(|each| rivals.covers_new(&each.case.implementation));
        let mut seen = HashSet::new();
        of_old.chain(of_new).filter(|each| seen.insert((&each.case, &each.reason))).cloned().collect::<Vec<_>>()
    };
    let mut skipped = unmeasured(|results| &results.skipped);
    let site = |case: &Case| Case { implementation: String::new(), machine: String::new(), ..case.clone() };
    let unreached = skipped.iter().filter(|each| each.was_not_reached() && is_asked_for(&each.case));
    let unreached = HashSet::<_>::from_iter(unreached.map(|each| site(&each.case))).len();
    let cautions = cautions::cautions(&old_directory, &new_directory, &matches, &comparisons);
    let lone: HashSet<&String> = only_old.iter().chain(&only_new).map(|case| &case.algorithm).collect();
    skipped.retain(|each| matches.is_empty() || lone.contains(&each.case.algorithm));
    Findings {
        comparisons,
        attributions,
        failures: unmeasured(|results| &results.failures),
        skipped,
        unreached,
        warnings: [old_has_medians, new_has_medians].into_iter().flatten().chain(cautions).collect(),
        old: side(old, &old_cases),
        new: side(new, &new_cases),
        only_old,
        only_new,
    }
}

fn judge(pair: &Match, unit: Unit, tests: usize) -> Comparison {
    let Match { old, new } = pair;
    let (ratio, paired) = ratio::of(pair, unit, tests);
    Comparison {
        algorithm: new.case.algorithm.clone(),
        operation: new.case.operation.clone(),
        bytes: new.case.bytes,
        old: old.case.clone(),
        new: new.case.clone(),
        ratio,
        own_high: (tests > 1 && old.errors.and(new.errors).is_some())
            .then(|| ratio::of(pair, unit, 1).0.high)
            .flatten(),
        verdict: Verdict::of(ratio),
        cause: None,
        unit,
        old_cost: cost(old, unit).value,
        new_cost: cost(new, unit).value,
        old_grade: old.grade,
        new_grade: new.grade,
        paired,
        same_operation: pair.is_same_operation(),
        crypto: CryptoCosts::of(pair, unit),
    }
}

fn side(results: &Results, cases: &HashSet<&Case>) -> Side {
    let used: HashSet<(&String, &String)> = cases.iter().map(|case| (&case.machine, &case.implementation)).collect();
    let mut side = Side { implementations: used.iter().map(|(_, name)| (*name).clone()).collect(), ..Side::default() };
    let machines: HashSet<&String> = used.iter().map(|(id, _)| *id).collect();
    side.machines.extend(results.machines.iter().filter(|each| machines.contains(&each.id)).cloned());
    let libraries = results
        .runs
        .iter()
        .flat_map(|run| run.libraries.iter().filter(|each| used.contains(&(&run.machine, &each.implementation))));
    side.libraries = distinct(libraries.cloned());
    side
}
