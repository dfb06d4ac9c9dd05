//! What results make of some studies: a verdict on each claim, and a document.

use std::collections::BTreeSet;

use ciphergauge_catalog::setting::QUICK;
use ciphergauge_report::{
    Align, Axis, Cell, Datum, Document, Plot, Style, Table, Tone, by_reason, describe_run, figures::counted,
};
use ciphergauge_results::{Estimate, Results, Run, Unmeasured};
use serde::Serialize;

use crate::{
    claims::Verdict,
    evidence::Evidence,
    experiment::Scale,
    file::{Study, TraceChart},
};

const SCALED_DOWN: &str = "Scaled down: this quick run has smaller messages, fewer samples and fewer implementations \
    than the paper calls for.";
const HOW_TO_READ: &str = "A claim of order holds when the 95% intervals part, and a claim of size when the whole \
    interval lies within 20% of it. A claim is undecided when the intervals cannot tell or a part is missing. \
    In the tables, ± is the 95% interval, as a share of the figure where it has a per cent sign.";

pub struct Assessment {
    pub claims: Vec<Verdict>,
    pub missing: Vec<MissingPart>,
    pub is_scaled_down: bool,
    pub document: Document,
}

#[derive(Clone, Debug, Serialize)]
pub struct MissingPart {
    pub study: String,
    /// What is missing, and why.
    pub reason: String,
}

/// Leaves out a study of which the results hold no run; `None` if that is all of them.
pub fn assess<'a>(studies: &'a [Study], results: &'a Results) -> Option<Assessment> {
    let judged = |study: &'a Study| {
        let evidence = Evidence::new(&study.name, &study.experiments, results)?;
        let verdicts: Vec<Verdict> = study.text.claims.iter().map(|claim| claim.judge(&evidence)).collect();
        Some((study, evidence, verdicts))
    };
    let all: Vec<(&Study, Evidence<'_>, Vec<Verdict>)> = studies.iter().filter_map(judged).collect();
    let is_scaled_down = all.iter().any(|(_, evidence, _)| evidence.scale == Scale::Quick);
    let runs: Vec<&Run> = all.iter().flat_map(|(_, evidence, _)| &evidence.runs).map(|each| each.run).collect();
    let mut document = Document::default();
    match &all[..] {
        [] => return None,
        [(only, ..)] => document.title(&only.text.title),
        _ => document.title(format!("{} studies, measured again", all.len())),
    }
    let warnings: BTreeSet<&String> = runs.iter().flat_map(|run| &run.warnings).collect();
    let interruption =
        runs.iter().any(|run| run.interrupted).then_some("The run was interrupted; this is what it had measured.");
    let scaled_down = is_scaled_down.then(|| format!("{SCALED_DOWN} Leave out {QUICK} for the whole experiment."));
    let cautions = scaled_down.into_iter().chain(interruption.map(String::from));
    let failures = all
        .iter()
        .flat_map(|(_, evidence, _)| sorted_reasons(evidence.failures()))
        .map(|line| format!("Failed: {line}"));
    document.cautions(cautions.chain(warnings.into_iter().cloned()).chain(failures));
    if all.len() > 1 {
        document.table(overview(&all));
    }
    let mut missing = Vec::new();
    for (study, evidence, verdicts) in &all {
        if all.len() > 1 {
            // A page's contents fit on one line only without the subtitles.
            let title = &study.text.title;
            document.section(title.split_once(": ").map_or(title.as_str(), |(main, _)| main));
        }
        let absent: Vec<String> =
            sorted_reasons(evidence.skipped()).into_iter().chain(study.text.unavailable.clone()).collect();
        add_study(&mut document, study, evidence, verdicts, &absent);
        missing.extend(absent.into_iter().map(|reason| MissingPart { study: study.name.clone(), reason }));
    }
    add_provenance(&mut document, results, &runs);
    Some(Assessment {
        claims: all.into_iter().flat_map(|(.., verdicts)| verdicts).collect(),
        missing,
        is_scaled_down,
        document,
    })
}

fn overview(all: &[(&Study, Evidence<'_>, Vec<Verdict>)]) -> Table {
    let counts = ["claims that hold", "do not hold", "undecided"].map(|heading| (heading, Align::Right));
    let mut table = Table::new([("study", Align::Left)].into_iter().chain(counts));
    for (study, _, verdicts) in all {
        let counts = OUTCOMES.map(|holds| count_of(verdicts, holds).to_string());
        table.row([study.text.title.clone()].into_iter().chain(counts));
    }
    table
}

const OUTCOMES: [Option<bool>; 3] = [Some(true), Some(false), None];

fn count_of(verdicts: &[Verdict], holds: Option<bool>) -> usize {
    verdicts.iter().filter(|verdict| verdict.holds == holds).count()
}

fn add_study(document: &mut Document, study: &Study, evidence: &Evidence<'_>, verdicts: &[Verdict], absent: &[String]) {
    let text = &study.text;
    text.source.iter().chain(&text.summary).for_each(|paragraph| document.paragraph(paragraph));
    if !verdicts.is_empty() {
        let [holding, failing, undecided] = OUTCOMES.map(|holds| count_of(verdicts, holds));
        let claims = counted(verdicts.len() as u64, "claim");
        document.heading(format!("{claims}: {holding} holding, {failing} not holding, {undecided} undecided"));
        let mut table = Table::new([("no.", Align::Right), ("verdict", Align::Left), ("claim", Align::Left)]);
        for (verdict, number) in verdicts.iter().zip(1..) {
            table.row([Cell::from(format!("{number}")), verdict_cell(verdict), Cell::from(&verdict.claim)]);
        }
        document.table(table);
        document.heading("The grounds");
        for (verdict, number) in verdicts.iter().zip(1..) {
            document.paragraph(format!("Claim {number} ({}): {}", verdict_cell(verdict).text, verdict.claim));
            document.list(grounds(verdict));
        }
    }
    text.tables.iter().for_each(|table| table.add_to(document, evidence));
    text.traces.iter().for_each(|trace| add_trace(document, evidence, trace));
    for (heading, items) in [("Not measured here", absent), ("Notes", &text.notes)] {
        if !items.is_empty() {
            document.heading(heading);
            document.list(items.iter().cloned());
        }
    }
}

fn verdict_cell(verdict: &Verdict) -> Cell {
    match verdict.holds {
        Some(true) => Cell::toned("holds", Tone::Good),
        Some(false) => Cell::toned("does not hold", Tone::Bad),
        None => Cell::toned("undecided", Tone::Doubtful),
    }
}

fn grounds(verdict: &Verdict) -> Vec<String> {
    let test = verdict.measured.as_ref().map(|_| &verdict.test);
    let parts = [
        ("Published", verdict.published.as_ref()),
        ("Measured", verdict.measured.as_ref()),
        ("To hold", test),
        ("Undecided", verdict.reason.as_ref()),
    ];
    parts.into_iter().filter_map(|(name, text)| Some(format!("{name}: {}.", text?))).collect()
}

fn add_trace(document: &mut Document, evidence: &Evidence<'_>, figure: &TraceChart) {
    let Ok(measurement) = evidence.measurement(&figure.case) else { return };
    let Some(trace) = &measurement.trace else { return };
    let reading = |(ns, is_quiet): (&f64, &bool)| Datum::doubted(Estimate::bare(*ns), (!is_quiet).then_some("busy"));
    let mut plot = Plot::new(&figure.title, Axis::count("run"), Axis::time("time"));
    let points = (1..).map(f64::from).zip(trace.ns.iter().zip(&trace.quiet).map(reading));
    plot.series(&measurement.case.implementation, Style::Points, points);
    document.chart(plot);
}

fn sorted_reasons<'a>(entries: impl Iterator<Item = &'a Unmeasured>) -> Vec<String> {
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|entry| (&entry.case.implementation, &entry.reason));
    by_reason(entries.into_iter())
}

fn add_provenance(document: &mut Document, results: &Results, runs: &[&Run]) {
    let mut whole =
        Run { machine: runs[0].machine.clone(), mhz: runs.iter().find_map(|run| run.mhz), ..Run::default() };
    for library in runs.iter().flat_map(|run| &run.libraries) {
        if !whole.libraries.contains(library) {
            whole.libraries.push(library.clone());
        }
    }
    document.section("The method and the machine");
    document.paragraph(HOW_TO_READ);
    document.paragraph(describe_run(&results.directory(), &whole));
    let mut said = BTreeSet::new();
    runs.iter().flat_map(|run| &run.command).filter(|line| said.insert(*line)).for_each(|line| document.command(line));
}
