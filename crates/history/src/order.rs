//! Sorts stored results into revisions, and those into their order.

use ciphergauge_analysis::{
    distinct, grouped,
    history::{History, Revision, of_results, short},
};
use ciphergauge_catalog::setting::AS_GIVEN;
use ciphergauge_results::{Results, Run, merge, wording::list};

use crate::error::HistoryError;

type Snapshot = (Revision, Results);

/// `files` come with their titles, which name the results that have no revision.
/// With a `machine`, all are taken to be of that one, unless their CPUs differ.
pub fn of_files(
    mut files: Vec<(String, Results)>,
    keeps_order: bool,
    machine: Option<&str>,
) -> Result<History, HistoryError> {
    for (results, machine) in files.iter_mut().filter_map(|(_, results)| Some((results, machine?))) {
        let cases = results.measurements.iter_mut().map(|each| &mut each.case.machine);
        let runs = results.runs.iter_mut().map(|run| &mut run.machine);
        cases.chain(runs).chain(results.machines.iter_mut().map(|it| &mut it.id)).for_each(|id| *id = machine.into());
    }
    let parts = files.iter().flat_map(|(title, results)| by_revision(title, results));
    let snapshot = |(name, parts): (String, Vec<(String, Results)>)| {
        let results = merge(parts.into_iter().map(|(_, results)| results));
        let failed = results.failures.first().filter(|_| results.measurements.is_empty());
        let stepped_over =
            failed.map(|it| format!("{} in {}: {}", it.case.algorithm, it.case.implementation, it.reason));
        (Revision { name, subject: None, stepped_over }, results)
    };
    let mut snapshots = Vec::from_iter(grouped(parts, |(name, _)| name.clone()).into_iter().map(snapshot));
    if snapshots.len() < 2 {
        return Err(HistoryError::OneRevision);
    }
    let reordered = if keeps_order { None } else { put_in_order(&mut snapshots) };
    let snapshots = with_those_between(snapshots);
    let mut history = of_results(&snapshots);
    let failed =
        snapshots.iter().filter(|(revision, results)| !results.failures.is_empty() && revision.stepped_over.is_none());
    let failed = Vec::from_iter(failed.map(|(revision, _)| short(&revision.name)));
    let failed = (!failed.is_empty())
        .then(|| format!("Some cases failed, and have no figure, in {}.", list(&failed, failed.len())));
    history.warnings.splice(..0, reordered.into_iter().chain(failed));
    let is_repeated = history.series.iter().any(|series| series.points.len() > 1);
    if is_repeated { Ok(history) } else { Err(HistoryError::NothingRepeated) }
}

fn by_revision(title: &str, results: &Results) -> Vec<(String, Results)> {
    let revisions = distinct(results.runs.iter().map(|run| &run.revision));
    if revisions.len() < 2 {
        return vec![(revisions.first().and_then(|it| it.as_deref()).unwrap_or(title).into(), results.clone())];
    }
    let part = |revision: &Option<String>| {
        let runs = Vec::from_iter(results.runs.iter().filter(|run| run.revision == *revision).cloned());
        let own = results.measurements.iter().filter(|each| runs.iter().any(|run| each.run.as_ref() == Some(&run.id)));
        let (machines, measurements) = (results.machines.clone(), own.cloned().collect());
        (revision.as_deref().unwrap_or(title).into(), Results { machines, measurements, runs, ..Results::default() })
    };
    revisions.into_iter().map(part).collect()
}

/// A search stores only the commits that it timed, and a step may be at any of the others. They go by git's `NEXT~N`.
fn with_those_between(snapshots: Vec<Snapshot>) -> Vec<Snapshot> {
    const LONGEST_GAP: u64 = 100_000;
    let (mut all, mut last) = (Vec::new(), None);
    for snapshot in snapshots {
        let position = snapshot.1.runs.iter().find_map(|run| run.position);
        let gap = position.zip(last).map_or(0, |(position, last)| position.saturating_sub(last).min(LONGEST_GAP));
        let untimed = |back| Revision { name: format!("{}~{back}", short(&snapshot.0.name)), ..Revision::default() };
        all.extend((1..gap).rev().map(|back| (untimed(back), Results::default())));
        all.push(snapshot);
        last = position;
    }
    all
}

/// Gives a warning if the order was changed by anything less sure than the repository's own.
fn put_in_order(snapshots: &mut [Snapshot]) -> Option<String> {
    fn sort<Key: Ord>(snapshots: &mut [Snapshot], of_run: fn(&Run) -> Option<Key>) -> Option<bool> {
        let key = |(_, results): &Snapshot| results.runs.iter().map(of_run).min().flatten();
        let mut keys = snapshots.iter().map(key).collect::<Option<Vec<_>>>()?;
        let was_sorted = keys.is_sorted();
        keys.sort();
        keys.is_sorted_by(|a, b| a < b).then(|| snapshots.sort_by_cached_key(key)).map(|()| was_sorted)
    }
    if sort(snapshots, |run| run.position).is_some() || count_upwards(snapshots) {
        return None;
    }
    let was_sorted = sort(snapshots, |run| run.started.clone())?;
    (!was_sorted)
        .then(|| format!("The results were put in the order in which they were measured. {AS_GIVEN} keeps yours."))
}

/// Whether the revisions are named as `v1.9` and `v1.10` are, and in that order. Old ones are often measured last.
fn count_upwards(snapshots: &[Snapshot]) -> bool {
    let parts = |(revision, _): &Snapshot| -> (String, Vec<u64>) {
        let numbers = revision.name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        (revision.name.replace(|c: char| c.is_ascii_digit() || c == '.', ""), numbers.collect())
    };
    snapshots.iter().map(parts).is_sorted_by(|a, b| a.0 == b.0 && a.1 < b.1)
}

#[test]
fn the_order_is_the_repositorys_or_the_names_or_the_clocks() {
    let order = |given: &[(&str, Option<u64>, &str)]| {
        let snapshot = |&(name, position, started): &(&str, _, &str)| {
            let runs = vec![Run { position, started: Some(started.into()), ..Run::default() }];
            (Revision { name: name.into(), ..Revision::default() }, Results { runs, ..Results::default() })
        };
        let mut snapshots = Vec::from_iter(given.iter().map(snapshot));
        let is_warned = put_in_order(&mut snapshots).is_some();
        (Vec::from_iter(snapshots.into_iter().map(|(revision, _)| revision.name)).join(" "), is_warned)
    };
    assert_eq!(order(&[("b", Some(10), "1"), ("a", Some(9), "2")]), ("a b".into(), false));
    assert_eq!(order(&[("v1.9", None, "2"), ("v1.10.1", None, "1")]), ("v1.9 v1.10.1".into(), false));
    assert_eq!(order(&[("r1", None, "1"), ("r10", None, "3"), ("r2", None, "2")]), ("r1 r2 r10".into(), true));
    assert_eq!(order(&[("c", None, "2"), ("a", Some(1), "1"), ("b", None, "2")]), ("c a b".into(), false));
}
