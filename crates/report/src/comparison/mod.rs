//! Old against new, as a document.

mod naming;
mod opening;
mod rows;

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_analysis::comparison::{
    Attribution, Cause, Comparison, CryptoCosts, Findings, NOISE_FLOOR, Outcome, Ruling, Shift, Side, Unit, Verdict,
};
use ciphergauge_catalog::{Operation, format_size, setting::SIZES};
use ciphergauge_results::{Case, Estimate, Grade, Library};
use naming::{Naming, old_to_new, operations};
pub use rows::comparison_csv;

use crate::{
    Axis, Bars, Cell, Datum, Document, Table, Tone, describe_operation,
    descriptions::describe_standing,
    distinct,
    figures::{IN_WORDS, VERY_ROUGH, counted, number, time},
    grouped, left,
    reasons::{by_reason, partial_comparison},
    right,
};

/// How much a comparison's document holds. Each adds to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ComparisonView {
    /// For a terminal, where the warnings have been seen already.
    Tables,
    /// With the warnings, for a pull request.
    Summary,
    /// With a chart.
    Page,
}

/// `titles` name the old and the new side. `ruling` is the gate's, if there is one.
pub fn comparison_document(
    findings: &Findings,
    titles: [&str; 2],
    ruling: Option<Ruling>,
    view: ComparisonView,
) -> Document {
    let mut document = Document::default();
    let naming = Naming::needed_by(&findings.comparisons);
    if view == ComparisonView::Page {
        document.title(headline(findings));
    }
    document.cautions(partial_comparison(findings.unreached));
    document.lead(opening::answer(findings, titles, naming));
    if let Some(ruling) = ruling {
        document.paragraph(describe_ruling(ruling));
    }
    if view != ComparisonView::Page {
        document.heading(headline(findings));
    }
    document.list([describe_side("old", titles[0], &findings.old), describe_side("new", titles[1], &findings.new)]);
    if view >= ComparisonView::Summary {
        document.cautions(findings.warnings.iter().map(|warning| format!("Warning: {warning}")));
    }
    if view == ComparisonView::Page {
        document.chart(chart(&findings.comparisons, naming));
    }
    let of_cases = findings.attributions.iter().rev().map(|each| ((&each.old, &each.new), each)).collect();
    let by_table = |each: &&Comparison| (each.algorithm.clone(), operations(&each.old, &each.new));
    for ((algorithm, operation), rows) in grouped(findings.comparisons.iter(), by_table) {
        document.heading(format!("{algorithm}, {operation}{}", describe_standing(&algorithm)));
        document.table(table(&rows, naming));
        let of_handshakes = rows.iter().filter_map(|row| share_of_cryptography(row, naming));
        document.list(attributions(&of_cases, &rows, naming).into_iter().chain(of_handshakes));
    }
    if !findings.comparisons.is_empty() {
        document.paragraph(legend(findings, ruling.is_some()));
    }
    if !findings.failures.is_empty() {
        document.heading("Failed");
        document.cautions(by_reason(findings.failures.iter()));
    }
    let lists = [
        ("Only in old", summarise_cases(&findings.only_old)),
        ("Only in new", summarise_cases(&findings.only_new)),
        ("Not measured", by_reason(findings.skipped.iter())),
    ];
    for (heading, lines) in lists.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        document.heading(heading);
        document.list(lines);
    }
    document
}

/// What got slower comes first.
fn chart(comparisons: &[Comparison], naming: Naming) -> Bars {
    let mut bars = Bars::new("Change in the time of one call", Axis::change("new against old; more is slower"));
    let others = comparisons.iter().filter(|each| each.verdict != Verdict::Slower);
    for each in opening::largest_first(comparisons, Verdict::Slower).into_iter().chain(others) {
        let Comparison { algorithm, bytes, old, new, ratio, verdict, .. } = each;
        let change = ratio.map(|ratio| 100.0 * (ratio - 1.0));
        bars.judged(
            &naming.label([algorithm.clone(), operations(old, new)], old, new),
            &bytes.map_or_else(|| "one call".into(), format_size),
            (verdict.name(), tone_of(*verdict)),
            Datum::doubted(change, (*verdict == Verdict::Unsure).then(|| verdict.name())),
        );
    }
    bars
}

fn headline(findings: &Findings) -> String {
    let verdicts = [Verdict::Slower, Verdict::Faster, Verdict::Same, Verdict::Unsure]
        .map(|verdict| (findings.comparisons.iter().filter(|each| each.verdict == verdict).count(), verdict.name()));
    let others =
        [(findings.failures.len(), "failed"), (findings.only_old.len() + findings.only_new.len(), "on one side only")];
    let counts = verdicts.into_iter().chain(others).filter(|(count, _)| *count > 0);
    let counts: Vec<String> = counts.map(|(count, what)| format!("{count} {what}")).collect();
    format!("New against old: {}", if counts.is_empty() { "nothing was compared".into() } else { counts.join(", ") })
}

pub fn describe_ruling(ruling: Ruling) -> String {
    let limit = format!("{}%", (ruling.limit * 1e6).round() / 1e4);
    let cases = |count: usize| format!("{} {}", counted(count as u64, "case"), if count == 1 { "is" } else { "are" });
    let doubt = match ruling.undecided {
        0 => String::new(),
        count => format!(", and {} undecided", cases(count)),
    };
    match (ruling.outcome, ruling.beyond) {
        (Outcome::Passed, _) => format!("Passed: every case is shown to be at most {limit} slower."),
        (Outcome::Inconclusive, _) => format!("Inconclusive: no case is shown to be more than {limit} slower{doubt}."),
        (Outcome::Failed, 0) => "Failed: not every case could be measured soundly.".into(),
        (Outcome::Failed, beyond) => format!("Failed: {} more than {limit} slower{doubt}.", cases(beyond)),
    }
}

fn describe_side(role: &str, title: &str, side: &Side) -> String {
    // RustCrypto's version is a list of thirty crates.
    let library = |library: &Library| match library.version.as_ref().filter(|version| !version.contains(',')) {
        Some(version) => format!("{} {version}", library.name),
        None => library.name.clone(),
    };
    let machines = side.machines.iter().filter_map(|machine| machine.cpu.clone());
    let mut facts = distinct(side.libraries.iter().map(library).chain(machines));
    // Rows name their implementations only where there are several.
    let is_news =
        |name: &&str| *name != role && !facts.iter().any(|fact| fact.to_lowercase().starts_with(&name.to_lowercase()));
    let only_implementation = side.implementations.first().filter(|_| side.implementations.len() == 1);
    let mut names: Vec<&str> =
        [title].into_iter().chain(only_implementation.map(String::as_str)).filter(is_news).collect();
    names.dedup();
    facts.splice(..0, names.into_iter().map(String::from));
    if facts.is_empty() { role.into() } else { format!("{role}: {}", facts.join(", ")) }
}

fn table(rows: &[&Comparison], naming: Naming) -> Table {
    Table::of(rows.iter().map(|row| {
        let [machine, implementation, threads] = naming.of(&row.old, &row.new);
        let is_quiet = (row.old_grade, row.new_grade) == (Grade::Quiet, Grade::Quiet);
        let grades = (!is_quiet).then(|| old_to_new(row.old_grade.name(), row.new_grade.name()));
        // Rounded outwards, so that it never looks narrower than it is.
        let interval = |(low, high): (f64, f64)| match ((low * 1e3).floor() / 1e3, (high * 1e3).ceil() / 1e3) {
            _ if row.ratio.factor() >= Some(VERY_ROUGH) => IN_WORDS.into(),
            (low, high) => format!("{low:.3} to {high:.3}"),
        };
        [
            left("machine", machine),
            left("implementation", implementation),
            left("threads", threads),
            right("size", row.bytes.map(format_size)),
            right("old", amount(row.old_cost, row.unit)),
            right("new", amount(row.new_cost, row.unit)),
            right("ratio", format!("{:.3}", row.ratio.value)),
            right("95%", row.ratio.low.zip(row.ratio.high).map(interval)),
            left("verdict", Cell::toned(row.verdict.name(), tone_of(row.verdict))),
            left("cause", row.cause.map(Cause::name)),
            left("grade", Cell::toned(grades.unwrap_or_default(), Tone::Doubtful)),
        ]
    }))
}

pub(crate) fn amount(cost: f64, unit: Unit) -> String {
    match unit {
        Unit::Cycles => format!("{} cycles", number(cost)),
        Unit::Ns => time(cost),
    }
}

pub(crate) fn tone_of(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Slower => Tone::Bad,
        Verdict::Faster => Tone::Good,
        Verdict::Same => Tone::Plain,
        Verdict::Unsure => Tone::Doubtful,
    }
}

/// The two costs of each series in which something changed, or whose imported figures cannot tell.
fn attributions(
    of_cases: &BTreeMap<(&Case, &Case), &Attribution>,
    rows: &[&Comparison],
    naming: Naming,
) -> Vec<String> {
    let without_size = |case: &Case| Case { bytes: None, ..case.clone() };
    let telling = rows.iter().filter(|row| row.same_operation && (row.verdict.is_change() || row.ratio.low.is_none()));
    let line = |((old, new), rows): ((Case, Case), Vec<&&Comparison>)| {
        let found = of_cases.get(&(&old, &new));
        let has_message = new.operation.parse().is_ok_and(Operation::is_sized);
        let Some(Attribution { unit, fixed, per_byte, .. }) = found else {
            let hint =
                format!("To tell fixed cost from per-byte cost, measure a small and a large size: {SIZES} 16,16K.");
            return (has_message && rows[0].verdict.is_change()).then(|| vec![hint]);
        };
        let names = naming.label([], &old, &new);
        let sentence = |what: &str, shift: &Option<Shift>| {
            let Shift { old, new, verdict } = (*shift)?;
            let whose = if names.is_empty() { String::new() } else { format!(" ({names})") };
            Some(format!("{what}{whose}: {} → {} {}, {}.", number(old), number(new), unit.name(), verdict.name()))
        };
        Some([sentence("Fixed cost", fixed), sentence("Per-byte cost", per_byte)].into_iter().flatten().collect())
    };
    let series = grouped(telling, |row| (without_size(&row.old), without_size(&row.new)));
    let mut lines = series.into_iter().filter_map(line).collect::<Vec<Vec<String>>>().concat();
    lines.dedup();
    lines
}

/// For a handshake that changed.
fn share_of_cryptography(row: &Comparison, naming: Naming) -> Option<String> {
    let CryptoCosts { old, new } = row.crypto.filter(|_| row.verdict.is_change())?;
    let names = Some(naming.label([], &row.old, &row.new)).filter(|names| !names.is_empty());
    let change = row.new_cost - row.old_cost;
    let arm = |cost: Estimate| cost.relative_width().unwrap_or(1.0) * cost.value;
    let (share, error) = ((new.value - old.value) / change, arm(old).hypot(arm(new)) / change.abs());
    Some(format!(
        "Cryptography{}: {} → {}, which is {:.0}% (±{:.0}) of the change. The rest is in the TLS stack.",
        names.map(|names| format!(" ({names})")).unwrap_or_default(),
        amount(old.value, row.unit),
        amount(new.value, row.unit),
        100.0 * share,
        (100.0 * error).ceil(),
    ))
}

fn legend(findings: &Findings, has_gate: bool) -> String {
    let intervals = match findings.comparisons.iter().filter(|each| each.ratio.low.is_some()).count() {
        0 => return "The ratio is new over old, for one call.".into(),
        1 => String::new(),
        count if has_gate => format!(
            " The lower ends of the {count} intervals hold together with 95% confidence. To pass, every case must, \
             so an upper end above 1 is that of its case alone."
        ),
        count => format!(" The {count} intervals hold together with 95% confidence."),
    };
    let is_other =
        |each: &Comparison| (each.ratio.value * each.old_cost / each.new_cost - 1.0).abs() > NOISE_FLOOR / 2.0;
    let pairing = match findings.comparisons.iter().any(|each| each.paired && is_other(each)) {
        true => " A ratio is taken from samples of the same moments, so it can differ from that of the two columns.",
        false => "",
    };
    format!("The ratio is new over old, for one call; same means within ±{}%.{intervals}{pairing}", 100.0 * NOISE_FLOOR)
}

/// One line for the cases that differ only in size.
fn summarise_cases(cases: &[Case]) -> Vec<String> {
    let naming = Naming { implementations: true, machines: cases.iter().any(|case| case.machine != cases[0].machine) };
    let line = |(series, cases): (Case, Vec<&Case>)| {
        let names = naming.label([series.algorithm.clone(), describe_operation(&series)], &series, &series);
        let sizes = BTreeSet::from_iter(cases.iter().filter_map(|case| case.bytes));
        let sizes = Vec::from_iter(sizes.into_iter().map(format_size)).join(", ");
        if sizes.is_empty() { names } else { format!("{names}: {sizes}") }
    };
    grouped(cases.iter(), |case| Case { bytes: None, ..(*case).clone() }).into_iter().map(line).collect()
}
