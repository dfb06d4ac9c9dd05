//! What results make of some studies: a verdict on each claim, and a document.

use std::collections::BTreeSet;

use ciphergauge_report::{
    Align, Axis, Block, Cell, Datum, Document, Plot, Style, Table, by_reason, describe_run, figures::counted,
    partial_runs,
};
use ciphergauge_results::{Estimate, Results, Run, Unmeasured};
use serde::Serialize;

use crate::{
    claims::Verdict,
    evidence::Evidence,
    experiment::Scale,
    file::{Study, TraceChart},
    opening::{self, OUTCOMES, count_of, outcome},
    tables::StudyTable,
};

const HOW_TO_READ: &str = "A claim of order holds when the 95% intervals part, and a claim of size when the whole \
    interval lies within 20% of it. A claim is undecided when the intervals cannot tell or a part is missing. \
    In the tables, ± is the 95% interval, as a share of the figure where it has a per cent sign. \
    A ratio of times counts CPU cycles where it can, so it may differ a little from that of the times in a table.";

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

impl Assessment {
    /// A row for each claim.
    pub fn claims_csv(&self) -> String {
        Document { blocks: vec![Block::Table(self.claims_table())] }.to_csv()
    }

    /// The document's tables, and then the rows of [`Self::claims_csv`].
    pub fn report_csv(&self) -> String {
        let mut document = self.document.clone();
        document.section("Every claim, with its grounds");
        document.table(self.claims_table());
        document.to_csv()
    }

    fn claims_table(&self) -> Table {
        let names = ["study", "claim", "published", "measured", "holds", "test", "reason", "scaled_down", "verdict"];
        let mut table = Table::new(names.map(|name| (name, Align::Left)));
        for each in self.claims.iter().cloned() {
            let (holds, word) = (each.holds.map(|holds| holds.to_string()), Some(outcome(each.holds).0.into()));
            let (test, scaled_down) = (Some(each.test), Some(self.is_scaled_down.to_string()));
            let [study, claim] = [each.study, each.claim].map(Some);
            table.row([study, claim, each.published, each.measured, holds, test, each.reason, scaled_down, word]);
        }
        table
    }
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
    let quick = all.iter().filter(|(_, evidence, _)| evidence.scale == Scale::Quick).map(|(study, ..)| *study);
    let skipped = all.iter().flat_map(|(_, evidence, _)| evidence.skipped());
    let measured = all.iter().map(|(_, evidence, _)| evidence.cases_with_a_figure()).sum();
    let partial = partial_runs(runs.iter().copied(), skipped, Some(measured));
    let failures = all
        .iter()
        .flat_map(|(_, evidence, _)| sorted_reasons(evidence.failures()))
        .map(|line| format!("Failed: {line}"));
    document.cautions(partial.into_iter().chain(opening::scaled_down(quick)).chain(failures));
    let mut warnings = Vec::from_iter(warnings.into_iter().cloned());
    if all.len() > 1 {
        let verdicts = Vec::from_iter(all.iter().flat_map(|(.., verdicts)| verdicts).cloned());
        document.lead(opening::tally(&verdicts));
        document.chart(opening::chart(all.iter().map(|(study, _, verdicts)| (short_title(study), &verdicts[..]))));
        document.cautions(warnings.drain(..));
        document.table(overview(&all));
    }
    let mut missing = Vec::new();
    for (study, evidence, verdicts) in &all {
        if all.len() > 1 {
            document.section(short_title(study));
        }
        let absent: Vec<String> =
            sorted_reasons(evidence.skipped()).into_iter().chain(study.text.unavailable.clone()).collect();
        let (chart, figures) = figures(study, evidence);
        document.lead(opening::answer(verdicts));
        match chart {
            Some(chart) => document.blocks.push(chart),
            None => document.chart(opening::chart([("", &verdicts[..])])),
        }
        document.cautions(warnings.drain(..));
        add_evidence(&mut document, study, verdicts, figures, &absent);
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

/// Without its subtitle, so that a page's contents fit on one line.
fn short_title(study: &Study) -> &str {
    let title = &study.text.title;
    title.split_once(": ").map_or(title, |(main, _)| main)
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

/// The chart to open with, which is of the first experiment if it can be; and the tables with the other charts.
fn figures(study: &Study, evidence: &Evidence<'_>) -> (Option<Block>, Document) {
    let mut document = Document::default();
    let is_main = |table: &StudyTable| study.experiments.first().is_some_and(|first| table.is_of(&first.name));
    let charts =
        study.text.tables.iter().filter_map(|table| Some((!is_main(table), table.add_to(&mut document, evidence)?)));
    let chart = charts.min().map(|(_, place)| document.blocks.remove(place));
    study.text.traces.iter().for_each(|trace| add_trace(&mut document, evidence, trace));
    (chart, document)
}

fn add_evidence(document: &mut Document, study: &Study, verdicts: &[Verdict], figures: Document, absent: &[String]) {
    let text = &study.text;
    if !verdicts.is_empty() {
        let [holding, failing, undecided] = OUTCOMES.map(|holds| count_of(verdicts, holds));
        let claims = counted(verdicts.len() as u64, "claim");
        document.heading(format!("{claims}: {holding} holding, {failing} not holding, {undecided} undecided"));
        let mut table = Table::new([("no.", Align::Right), ("verdict", Align::Left), ("claim", Align::Left)]);
        for (verdict, number) in verdicts.iter().zip(1..) {
            table.row([Cell::from(format!("{number}")), verdict_cell(verdict), Cell::from(&verdict.claim)]);
        }
        document.table(table);
    }
    if text.source.is_some() || text.summary.is_some() {
        document.heading("The experiment");
        text.source.iter().chain(&text.summary).for_each(|paragraph| document.paragraph(paragraph));
    }
    document.blocks.extend(figures.blocks);
    if !verdicts.is_empty() {
        document.heading("The grounds for each verdict");
        for (verdict, number) in verdicts.iter().zip(1..) {
            document.paragraph(format!("Claim {number} ({}): {}", verdict_cell(verdict).text, verdict.claim));
            document.list(grounds(verdict));
        }
    }
    for (heading, items) in [("Not measured here", absent), ("Notes", &text.notes)] {
        if !items.is_empty() {
            document.heading(heading);
            document.list(items.iter().cloned());
        }
    }
}

fn verdict_cell(verdict: &Verdict) -> Cell {
    let (word, tone) = outcome(verdict.holds);
    Cell::toned(word, tone)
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
