//! `list`: what can be measured here, and why not the rest.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_catalog::{Algorithm, NameError, search, select};
use ciphergauge_measure::{Availability, availability};
use ciphergauge_report::{Align::Left, Document, Table, csv};
use ciphergauge_runtimes::runtimes;

use super::{
    Status,
    implementations::{Implementations, host},
    output::{Format, json_array},
};

/// Up to this many algorithms, every absence is shown with its reason.
const MOST_IN_DETAIL: usize = 6;

/// Show what can be measured here, and why not the rest
#[derive(clap::Args)]
pub struct Arguments {
    /// Names, globs, or words to search for, such as kyber, 3des or 'post quantum' [default: the whole catalog]
    #[arg(value_name = "ALGORITHM")]
    algorithms: Vec<String>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    implementations: Implementations,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let algorithms = if arguments.algorithms.is_empty() { Algorithm::listed() } else { found(&arguments.algorithms)? };
    let (implementations, host) = (&arguments.implementations, host()?);
    let entries = availability(&algorithms, &implementations.names, &implementations.sources()?, &host)?;
    if host.is_cancelled() {
        return Ok(Status::Interrupted);
    }
    let document = || {
        let mut document = Document::default();
        document.paragraph(answer(&entries));
        let add_algorithms = if algorithms.len() <= MOST_IN_DETAIL { add_details } else { add_table };
        add_algorithms(&mut document, &entries);
        add_missing(&mut document, &entries);
        if implementations.names.is_empty() {
            add_runtimes(&mut document);
        }
        document
    };
    arguments.format.print(document, || json_array("entries", &entries), || as_csv(&entries))?;
    Ok(Status::Done)
}

/// A name or a glob stands for just what it would in a run. Anything else is searched for.
fn found(queries: &[String]) -> Result<Vec<Algorithm>, NameError> {
    let mut all = Vec::new();
    for query in queries {
        let searched =
            |error| Some(search(query, &[])).filter(|it| !it.is_empty() && !query.trim().is_empty()).ok_or(error);
        let more = select(&[query]).or_else(searched)?;
        all.extend(Vec::from_iter(more.into_iter().filter(|algorithm| !all.contains(algorithm))));
    }
    Ok(all)
}

fn by_algorithm(entries: &[Availability]) -> impl Iterator<Item = &[Availability]> {
    entries.chunk_by(|a, b| a.algorithm == b.algorithm)
}

fn names_here(entries: &[Availability]) -> Vec<&str> {
    entries.iter().filter(|entry| entry.available).map(|entry| entry.implementation.as_str()).collect()
}

fn answer(entries: &[Availability]) -> String {
    let (here, absent): (Vec<_>, Vec<_>) = by_algorithm(entries).partition(|each| !names_here(each).is_empty());
    match (&here[..], &absent[..]) {
        ([only], []) => format!("{} can be measured here.", only[0].algorithm),
        ([], [only]) => format!("{} cannot be measured here.", only[0].algorithm),
        _ => format!("{} of these {} algorithms can be measured here.", here.len(), here.len() + absent.len()),
    }
}

/// One line for each reason, with the implementations to which it applies.
fn by_reason<'a>(entries: impl Iterator<Item = &'a Availability>) -> Vec<(String, &'a str)> {
    let mut names: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for entry in entries {
        entry.reason.iter().for_each(|reason| _ = names.entry(reason).or_default().insert(&entry.implementation));
    }
    let mut lines = Vec::from_iter(names.into_iter().map(|(reason, names)| (Vec::from_iter(names).join(", "), reason)));
    lines.sort();
    lines
}

fn add_details(document: &mut Document, entries: &[Availability]) {
    let absences = |entries: &mut dyn Iterator<Item = &Availability>| {
        let lines = by_reason(entries.filter(|entry| !entry.implementation_missing));
        Vec::from_iter(lines.into_iter().map(|(names, reason)| format!("Not in {names}: {reason}")))
    };
    let is_shared = |entry: &&Availability| {
        let namesakes = Vec::from_iter(entries.iter().filter(|other| other.implementation == entry.implementation));
        namesakes.len() > 1 && namesakes.iter().all(|other| other.reason == entry.reason)
    };
    for entries in by_algorithm(entries) {
        let Availability { algorithm, standing, standing_reason, .. } = &entries[0];
        document.heading(format!("{algorithm} ({}: {standing_reason})", standing.name()));
        let here = Some(names_here(entries).join(", ")).filter(|names| !names.is_empty());
        let absent = absences(&mut entries.iter().filter(|entry| !is_shared(entry)));
        document.list(here.map(|names| format!("In {names}")).into_iter().chain(absent));
    }
    let shared = absences(&mut entries.iter().filter(is_shared));
    if !shared.is_empty() {
        document.heading("All of these");
        document.list(shared);
    }
}

fn add_table(document: &mut Document, entries: &[Availability]) {
    let mut table = Table::new([("algorithm", Left), ("standing", Left), ("implementations here", Left)]);
    for entries in by_algorithm(entries) {
        let here = names_here(entries);
        table.row([
            entries[0].algorithm.as_str(),
            entries[0].standing.name(),
            &if here.is_empty() { "none".into() } else { here.join(" ") },
        ]);
    }
    document.table(table);
    document.paragraph("`ciphergauge list ALGORITHM` gives the reasons for a standing and for each absence. Blowfish and RC2 take other key sizes too; SAFER takes :rounds=N, RC2 :effective=N and GOST :sbox=NAME.");
}

fn add_missing(document: &mut Document, entries: &[Availability]) {
    let missing = by_reason(entries.iter().filter(|entry| entry.implementation_missing));
    if !missing.is_empty() {
        document.heading("Missing here");
        document.list(missing.into_iter().map(|(names, reason)| format!("{names}: {reason}")));
    }
}

/// Asking a runtime what it offers would build its worker, so this only says which toolchains are here.
fn add_runtimes(document: &mut Document) {
    let runtimes = runtimes();
    let found: Vec<&str> = runtimes.iter().filter(|(_, found)| found.is_ok()).map(|(name, _)| *name).collect();
    document.paragraph(match found.join(", ") {
        names if names.is_empty() => "No runtimes were found.".into(),
        names => {
            format!("Runtimes found: {names}. `--impl all` or `--impl NAME` adds them; each is built on first use.")
        }
    });
    let missing = runtimes.into_iter().filter_map(|(name, found)| Some(format!("{name} is missing: {}", found.err()?)));
    document.list(missing);
}

fn as_csv(entries: &[Availability]) -> String {
    let header = ["algorithm", "implementation", "available", "reason", "standing"].map(String::from).into();
    let row = |entry: &Availability| {
        let reason = entry.reason.clone().unwrap_or_default();
        vec![
            entry.algorithm.clone(),
            entry.implementation.clone(),
            entry.available.to_string(),
            reason,
            entry.standing.name().into(),
        ]
    };
    csv([header].into_iter().chain(entries.iter().map(row)))
}
