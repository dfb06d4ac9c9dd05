//! Figures that a post gives twice, in whole or in part, as a reply does.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
};

use super::{
    figure::{Draft, Figure, Speed},
    skipped::line_ranges,
};

/// Two measurements do not agree in so many digits by chance.
const DIGITS_BEYOND_CHANCE: usize = 10;
/// Bounds the work on a file in which one figure comes very often.
const MOST_ORIGINALS: usize = 16;

/// Drops the rows that only say again what another run says, and gives the warning. At least one run is left.
pub(super) fn drop_quoted(runs: &mut Vec<Draft>) -> Option<String> {
    // A quotation may come first, but seldom says more of its run than the original does.
    let mut order = Vec::from_iter(0..runs.len());
    order.sort_by_key(|place| {
        let run = &runs[*place];
        Reverse((run.command.is_some(), run.version.is_some(), run.figures.len()))
    });
    let mut originals: HashMap<Key, Vec<(&Draft, &Figure)>> = HashMap::new();
    let mut quoted: Vec<BTreeSet<usize>> = vec![BTreeSet::new(); runs.len()];
    for place in order {
        let run = &runs[place];
        let is_known = |figure: &Figure| {
            keys(figure).all(|key| {
                let mut candidates = originals.get(&key).into_iter().flatten().take(MOST_ORIGINALS);
                candidates.any(|original| may_quote((run, figure), *original))
            })
        };
        let is_whole = run.figures.iter().all(is_known);
        let digits =
            |row: &[Figure]| row.iter().flat_map(|figure| figure.printed.text.matches(char::is_numeric)).count();
        let rows = run.figures.chunk_by(|a, b| a.line == b.line);
        let rows = rows.filter(|row| is_whole || (digits(row) >= DIGITS_BEYOND_CHANCE && row.iter().all(is_known)));
        quoted[place] = rows.map(|row| row[0].line).collect();
        for figure in run.figures.iter().filter(|figure| !quoted[place].contains(&figure.line)) {
            keys(figure).for_each(|key| originals.entry(key).or_default().push((run, figure)));
        }
    }
    for (run, lines) in runs.iter_mut().zip(&quoted) {
        run.figures.retain(|figure| !lines.contains(&figure.line));
    }
    runs.retain(|run| !run.figures.is_empty());
    let lines = BTreeSet::from_iter(quoted.into_iter().flatten());
    (!lines.is_empty())
        .then(|| format!("Skipped {}: the same figures are elsewhere in the file, and count once.", line_ranges(lines)))
}

/// The name, the size and the number as printed.
type Key<'a> = (&'a str, Option<u64>, &'a str);

/// One for each of the figure's repeats.
fn keys(figure: &Figure) -> impl Iterator<Item = Key<'_>> {
    let name = figure.printed.benchmark.as_deref().unwrap_or(&figure.algorithm);
    let text = if let Speed::Absent(reason) = figure.speed { reason } else { &figure.printed.text };
    text.split(' ').map(move |number| (name, figure.bytes, number))
}

/// A quotation may leave out what the original says of its run, but never contradicts it.
fn may_quote((run, figure): (&Draft, &Figure), (original_run, original): (&Draft, &Figure)) -> bool {
    let facts = [(&run.command, &original_run.command), (&run.version, &original_run.version)];
    let says_less = facts.iter().any(|(own, other)| own.is_none() && other.is_some());
    let is_same_loop = (&figure.operation, figure.threads) == (&original.operation, original.threads);
    run.tool == original_run.tool
        && facts.iter().all(|(own, other)| own.is_none() || own == other)
        && figure.series.iter().all(|part| original.series.contains(part))
        && figure.variant == original.variant
        && (says_less || is_same_loop)
}
