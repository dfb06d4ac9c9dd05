//! The closures of a `cargo bench` target, a line for each.

use ciphergauge_analysis::comparison::{Findings, Ruling};
use ciphergauge_results::{Measurement, Results};

use crate::{
    Cell, Document, Table, comparison, describe_case, describe_ruling,
    figures::{change, changes_between, number, time, width},
    left,
    names::Notes,
    partial, right, run_table,
};

/// `earlier` is the name of a baseline, and the comparison with it.
pub fn benchmarks_document(results: &Results, earlier: Option<(&str, &Findings)>, ruling: Option<Ruling>) -> Document {
    let (mut document, mut notes) = (Document::default(), Notes::default());
    let comparisons = earlier.map_or(&[][..], |(_, findings)| &findings.comparisons);
    let heading = format!("against {}", earlier.map_or("", |(name, _)| name));
    let row = |each: &Measurement| {
        let compared = comparisons.iter().find(|compared| compared.new == each.case);
        let grade = format!("{}{}", each.grade.name(), notes.marks(&each.notes));
        [
            left("benchmark", describe_case(&each.case)),
            right("time", time(each.ns.value)),
            right("median", each.behaviour.median.map(|median| time(median.ns.value))),
            right("cycles", each.cycles.map(|cycles| number(cycles.value))),
            right("95%", width(each.cost())),
            left("grade", Cell::toned(grade, run_table::tone_of(each.grade))),
            right(&heading, compared.map(|it| change(it.ratio.value))),
            right("95%", compared.and_then(|it| changes_between(it.ratio))),
            left("verdict", compared.map(|it| Cell::toned(it.verdict.name(), comparison::tone_of(it.verdict)))),
        ]
    };
    document.cautions(partial(results));
    if !results.measurements.is_empty() {
        document.table(Table::of(results.measurements.iter().map(row)));
        document.list(notes.lines());
    }
    let unmeasured = results.failures.iter().map(|each| ("failed", each));
    let unmeasured = unmeasured.chain(results.skipped.iter().map(|each| ("has no figure", each)));
    document.cautions(unmeasured.map(|(what, each)| format!("{} {what}: {}", describe_case(&each.case), each.reason)));
    let warnings = earlier.into_iter().flat_map(|(_, findings)| &findings.warnings).map(String::as_str);
    document.cautions(results.warnings().into_iter().chain(warnings).map(|warning| format!("Warning: {warning}")));
    ruling.into_iter().for_each(|ruling| document.paragraph(describe_ruling(ruling)));
    document
}
