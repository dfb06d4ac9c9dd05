//! Finds the old figure that belongs with each new one.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Deref,
};

use ciphergauge_results::{Case, Estimate, Grade, Measurement, Results};

use super::Rivals;
use crate::{
    grouped,
    imported::between_runs,
    statistics::{mean, median},
};

/// A case's one measurement, or its repeats taken together.
pub(super) struct Pooled {
    measurement: Measurement,
    pub is_repeated: bool,
    /// For an imported figure, the share that its own interval leaves out.
    pub between_runs: f64,
}

impl From<Measurement> for Pooled {
    fn from(measurement: Measurement) -> Self {
        Self { measurement, is_repeated: false, between_runs: 0.0 }
    }
}

impl Deref for Pooled {
    type Target = Measurement;

    fn deref(&self) -> &Measurement {
        &self.measurement
    }
}

pub(super) struct Match<'a> {
    pub old: &'a Pooled,
    pub new: &'a Pooled,
}

impl Match<'_> {
    pub fn is_one_run(&self) -> bool {
        self.old.run.is_some() && self.old.run == self.new.run
    }

    /// Another tool's operation has no version, and has our name only where it times the same calls.
    pub fn is_same_operation(&self) -> bool {
        let (old, new) = (&self.old.case, &self.new.case);
        same_calls(old, new)
            && self.old.in_flight == self.new.in_flight
            && old.operation_version.zip(new.operation_version).is_none_or(|(old, new)| old == new)
    }
}

/// One for each case, in the order first met.
pub(super) fn pooled_cases(results: &Results, covers: impl Fn(&str) -> bool) -> Vec<Pooled> {
    let measurements = results.measurements.iter().filter(|each| covers(&each.case.implementation));
    let between_runs = between_runs(measurements.clone());
    grouped(measurements, |&each| &each.case).into_iter().map(|(_, repeats)| pooled(repeats, between_runs)).collect()
}

/// The measurements, with the repeats of a case taken together. An interval covers what varies between runs too.
pub fn one_for_each_case(results: &Results) -> Vec<Measurement> {
    let whole = |Pooled { measurement, between_runs, .. }: Pooled| {
        let between_runs = if measurement.grade == Grade::Imported { between_runs } else { 0.0 };
        let Estimate { value, low, high } = measurement.ns;
        let (low, high) = (low.map(|low| low / (1.0 + between_runs)), high.map(|high| high * (1.0 + between_runs)));
        Measurement { ns: Estimate { value, low, high }, ..measurement }
    };
    pooled_cases(results, |_| true).into_iter().map(whole).collect()
}

/// The median of the best-graded repeats, with an interval that spans all of theirs.
fn pooled(mut repeats: Vec<&Measurement>, between_runs: f64) -> Pooled {
    let is_repeated = repeats.len() > 1;
    let best = [Grade::Quiet, Grade::Unwitnessed, Grade::Noisy, Grade::Imported]
        .into_iter()
        .find(|grade| repeats.iter().any(|each| each.grade == *grade));
    repeats.retain(|each| Some(each.grade) == best);
    let spanning = |estimates: Vec<Estimate>| Estimate {
        value: median(estimates.iter().map(|each| each.value)),
        low: estimates.iter().try_fold(f64::INFINITY, |low, each| Some(low.min(each.low?))),
        high: estimates.iter().try_fold(0.0, |high, each| Some(each.high?.max(high))),
    };
    let mut ns = spanning(repeats.iter().map(|each| each.ns).collect());
    let mut samples = repeats[0].samples;
    // Another tool's separate runs show their spread even where no single one does.
    if best == Some(Grade::Imported) && repeats.len() > 1 && ns.relative_width().is_none() {
        let runs = mean(&Vec::from_iter(repeats.iter().map(|each| each.ns.value)));
        ns = Estimate::with_relative_width(ns.value, runs.half_width().map(|half| half / ns.value));
        samples = Some(repeats.len() as u64);
    }
    let only = Some(repeats[0]).filter(|_| repeats.len() == 1);
    let measurement = Measurement {
        errors: only.and_then(|only| only.errors),
        behaviour: repeats[0].behaviour.clone(),
        quartiles_ns: repeats[0].quartiles_ns,
        connection: only.and_then(|only| only.connection),
        run: repeats[0].run.clone(),
        samples,
        in_flight: repeats[0].in_flight,
        cycles: repeats.iter().map(|each| each.cycles).collect::<Option<_>>().map(spanning),
        processes: only.map(|only| only.processes.clone()).unwrap_or_default(),
        as_run_processes: only.map(|only| only.as_run_processes.clone()).unwrap_or_default(),
        trace: only.filter(|only| !only.as_run_processes.is_empty()).and_then(|only| only.trace.clone()),
        ..Measurement::new(repeats[0].case.clone(), ns, repeats[0].grade)
    };
    Pooled { measurement, is_repeated, between_runs }
}

/// By algorithm, in the old side's order, then by operation, implementation and size.
pub(super) fn matches<'a>(old: &'a [Pooled], new: &'a [Pooled], rivals: &Rivals) -> Vec<Match<'a>> {
    let mut found = Vec::new();
    let implementations = [old, new].map(|figures| sorted_groups(figures, |case| &case.implementation));
    for (old_name, new_name) in &rivals.pairs {
        let mut sites: BTreeMap<_, [Vec<&Pooled>; 2]> = BTreeMap::new();
        for (side, name) in [old_name, new_name].into_iter().enumerate() {
            for figure in implementations[side].get(name).into_iter().flatten() {
                let Case { algorithm, bytes, threads, split, options, .. } = &figure.case;
                sites.entry((algorithm, bytes, threads, split, options)).or_default()[side].push(figure);
            }
        }
        found.extend(sites.into_values().flat_map(|[old, new]| by_machine(&old, &new)));
    }
    let places: HashMap<&String, usize> =
        old.iter().enumerate().rev().map(|(place, figure)| (&figure.case.algorithm, place)).collect();
    found.sort_by_cached_key(|Match { old, new }| {
        let unsized_case = |case: &Case| Case { bytes: None, ..case.clone() };
        let case = &old.case;
        (places[&case.algorithm], case.operation.clone(), unsized_case(case), unsized_case(&new.case), case.bytes)
    });
    found
}

/// If each side has one machine, those two are compared. Otherwise only machines of the same name are.
fn by_machine<'a>(old: &[&'a Pooled], new: &[&'a Pooled]) -> Vec<Match<'a>> {
    let [old, mut new] = [old, new].map(|figures| sorted_groups(figures.iter().copied(), |case| &case.machine));
    if old.len() == 1 && new.len() == 1 {
        return by_operation(old.into_values().flatten().collect(), new.into_values().flatten().collect());
    }
    old.into_iter().flat_map(|(machine, old)| by_operation(old, new.remove(machine).unwrap_or_default())).collect()
}

/// Takes the strictest key first, and pairs cases only where each side has exactly one with that key.
fn by_operation<'a>(mut old: Vec<&'a Pooled>, mut new: Vec<&'a Pooled>) -> Vec<Match<'a>> {
    type Key = fn(&Case) -> (&str, Option<(bool, bool)>, Option<u32>);
    let keys: [Key; 4] = [
        |case| (&case.operation, Some((case.fresh_key, case.in_place)), case.operation_version),
        |case| (&case.operation, Some((case.fresh_key, case.in_place)), None),
        |case| (&case.operation, None, None),
        |case| (purpose(case), None, None),
    ];
    let mut found: Vec<Match> = Vec::new();
    for key in keys {
        let [old_kinds, new_kinds] = [&old, &new].map(|figures| sorted_groups(figures.iter().copied(), key));
        let pair = |figure: &Pooled| {
            let kind = key(&figure.case);
            match (&old_kinds.get(&kind)?[..], &new_kinds.get(&kind)?[..]) {
                ([old], [new]) => Some(Match { old, new }),
                _ => None,
            }
        };
        found.extend(old.iter().filter_map(|figure| pair(figure)));
        old.retain(|figure| pair(figure).is_none());
        new.retain(|figure| pair(figure).is_none());
    }
    found
}

fn sorted_groups<'a, K: Ord>(
    figures: impl IntoIterator<Item = &'a Pooled>,
    key: impl Fn(&'a Case) -> K,
) -> BTreeMap<K, Vec<&'a Pooled>> {
    let mut groups: BTreeMap<K, Vec<&Pooled>> = BTreeMap::new();
    figures.into_iter().for_each(|figure| groups.entry(key(&figure.case)).or_default().push(figure));
    groups
}

fn same_calls(a: &Case, b: &Case) -> bool {
    (&a.operation, a.fresh_key, a.in_place) == (&b.operation, b.fresh_key, b.in_place)
}

/// Operations that do the same work in different loops are shown side by side. Encryption and decryption never are.
fn purpose(case: &Case) -> &str {
    match case.operation.as_str() {
        "stream" | "digest" | "stream-or-encrypt" => "encrypt",
        "stream-decrypt" | "stream-or-decrypt" => "decrypt",
        other => other,
    }
}
