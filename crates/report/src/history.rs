//! A history as a document: what changed and where, and each case over time.

use ciphergauge_analysis::{
    comparison::{NOISE_FLOOR, Unit, Verdict},
    history::{History, Revision, Series, Step, Trend, short},
};
use ciphergauge_results::{Case, Estimate};

use crate::{
    Axis, Cell, ComparisonView, Datum, Document, Plot, Style, Table, Tone,
    comparison::{amount, tone_of},
    describe_case, describe_ruling, distinct,
    figures::{change, changes_between, counted},
    left, right,
};

/// A terminal draws only cases in which something was found.
const MOST_CHARTS_ON_A_TERMINAL: usize = 2;
/// Stored results that could hide a step of this share rule out little.
const VAGUE: f64 = 0.05;

pub fn history_document(history: &History, view: ComparisonView) -> Document {
    let mut document = Document::default();
    let has_machines = distinct(history.series.iter().map(|series| &series.case.machine)).len() > 1;
    let name =
        |case: &Case| describe_case(case) + &if has_machines { format!(", on {}", case.machine) } else { "".into() };
    match view {
        ComparisonView::Page => document.title(headline(history)),
        _ => document.heading(headline(history)),
    }
    history.gate.into_iter().for_each(|ruling| document.paragraph(describe_ruling(ruling)));
    if !history.steps.is_empty() {
        document.table(Table::of(history.steps.iter().map(|step| {
            let [changed, interval] = change_cells(step.ratio);
            let subject =
                history.revisions.iter().find(|it| step.candidates == [&*it.name]).and_then(|it| it.subject.as_ref());
            [
                left("step in", name(&step.case)),
                changed,
                interval,
                left("revision", place(step)),
                left("subject", subject),
            ]
        })));
    }
    if !history.trends.is_empty() {
        document.table(Table::of(history.trends.iter().map(|Trend { case, first, last, ratio }| {
            let [changed, interval] = change_cells(*ratio);
            [left("drift in", name(case)), changed, interval, left("from", short(first)), left("to", short(last))]
        })));
    }
    let stepped_over = |it: &Revision| Some(format!("Stepped over {}: {}", titled(it), it.stepped_over.as_ref()?));
    document.cautions(history.revisions.iter().filter_map(stepped_over));
    if view >= ComparisonView::Summary {
        document.cautions(history.warnings.iter().map(|warning| format!("Warning: {warning}")));
    }
    if !history.comparisons.is_empty() {
        document.heading("The newest against the oldest");
        document.table(Table::of(history.comparisons.iter().map(|each| {
            [
                left("case", name(&each.new)),
                right("oldest", amount(each.old_cost, each.unit)),
                right("newest", amount(each.new_cost, each.unit)),
                right("change", change(each.ratio.value)),
                right("95%", changes_between(each.ratio)),
                left("verdict", Cell::toned(each.verdict.name(), tone_of(each.verdict))),
            ]
        })));
    }
    document.paragraph(reach(history));
    let found = Vec::from_iter(history.steps.iter().map(|it| &it.case).chain(history.trends.iter().map(|it| &it.case)));
    let (changed, level): (Vec<&Series>, _) = history.series.iter().partition(|series| found.contains(&&series.case));
    let drawn = match view {
        ComparisonView::Tables => {
            changed.into_iter().filter(|it| it.points.len() > 2).take(MOST_CHARTS_ON_A_TERMINAL).collect()
        }
        ComparisonView::Summary => Vec::new(),
        ComparisonView::Page => [changed, level].concat(),
    };
    drawn.into_iter().for_each(|series| document.chart(chart(series, name(&series.case))));
    if view == ComparisonView::Page {
        document.heading("Revisions");
        document.table(Table::of(history.revisions.iter().zip(1..).map(|(each, number): (_, u64)| {
            [
                right("number", number.to_string()),
                left("revision", short(&each.name)),
                left("subject", each.subject.as_ref()),
            ]
        })));
    }
    document
}

fn headline(history: &History) -> String {
    let place_among = |step: &&Step| history.revisions.iter().position(|revision| revision.name == step.revision);
    let first_slow = history.steps.iter().filter(|step| step.ratio.value > 1.0).min_by_key(place_among);
    let found = [(history.steps.len(), "step"), (history.trends.len(), "drift")];
    let found =
        Vec::from_iter(found.into_iter().filter(|it| it.0 > 0).map(|(count, noun)| counted(count as u64, noun)));
    let is_unsure = history.comparisons.iter().any(|each| each.verdict == Verdict::Unsure)
        || vaguest(history).is_some_and(|it| it.0 > VAGUE);
    let revisions = counted(history.revisions.len() as u64, "revision");
    match first_slow {
        Some(step) => format!("{} in {revisions}; the first slow one is {}", found.join(" and "), place(step)),
        None if !found.is_empty() => format!("{} in {revisions}", found.join(" and ")),
        None if is_unsure => format!("No step or drift is shown in {revisions}, though one is not ruled out"),
        None => format!("No step or drift is shown in {revisions}"),
    }
}

fn place(step: &Step) -> String {
    match &step.candidates[..] {
        [first, .., last] => format!("one of {} from {} to {}", step.candidates.len(), short(first), short(last)),
        _ => short(&step.revision).into(),
    }
}

fn titled(revision: &Revision) -> String {
    revision.subject.iter().fold(short(&revision.name).into(), |name, subject| format!("{name} ({subject})"))
}

fn change_cells(ratio: Estimate) -> [(&'static str, crate::Align, Cell); 2] {
    let (word, tone) = if ratio.value > 1.0 { ("slower", Tone::Bad) } else { ("faster", Tone::Good) };
    [
        right("change", Cell::toned(format!("{} {word}", change(ratio.value)), tone)),
        right("95%", changes_between(ratio)),
    ]
}

/// The largest step that stored results could hide, and its case.
fn vaguest(history: &History) -> Option<(f64, &Case)> {
    history
        .series
        .iter()
        .filter_map(|series| Some((series.least_step?, &series.case)))
        .max_by(|a, b| a.0.total_cmp(&b.0))
}

/// What the findings rest on, and what they could have missed.
fn reach(history: &History) -> String {
    let timed = distinct(history.series.iter().flat_map(|series| &series.points).map(|point| point.index)).len();
    let unseen = match timed == history.revisions.len() {
        true => String::new(),
        false => {
            format!(" {timed} revisions were timed. A change that came and went between two of them does not show.")
        }
    };
    let missed = vaguest(history).filter(|(share, _)| *share > NOISE_FLOOR).map(|(share, case)| {
        format!(" A step of under {:.0}% could have been missed in {}.", (100.0 * share).ceil(), describe_case(case))
    });
    let unseen = unseen + &missed.unwrap_or_default();
    let cases = counted(history.series.len() as u64, "case");
    format!(
        "Changes are in the cost of a call, in {cases}; those under {}% are not reported.{unseen}",
        100.0 * NOISE_FLOOR
    )
}

fn chart(series: &Series, title: String) -> Plot {
    let cost = if series.unit == Unit::Cycles { Axis::new("One call", "cycles") } else { Axis::time("One call") };
    let mut plot = Plot::new(title, Axis::count("Revision, oldest first").tight(), cost.tight());
    let points = series.points.iter().map(|point| (point.index as f64 + 1.0, Datum::graded(point.cost, point.grade)));
    plot.series(&series.case.implementation, Style::LineAndPoints, points);
    plot
}
