//! `list`: what can be measured here, and why not the rest.

use std::collections::BTreeSet;

use ciphergauge_catalog::{Algorithm, select};
use ciphergauge_measure::{Availability, availability};
use ciphergauge_report::{Align::Left, Cell, Document, Table, Tone, csv};
use ciphergauge_runtimes::runtimes;

use super::{
    Status,
    implementations::{Implementations, host},
    output::{Format, json_array},
};

/// Up to this many algorithms, every absence is shown with its reason.
const MOST_IN_DETAIL: usize = 12;

/// Show what can be measured here, and why not the rest
#[derive(clap::Args)]
pub struct Arguments {
    /// Names or globs [default: the whole catalog]
    #[arg(value_name = "ALGORITHM")]
    algorithms: Vec<String>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    implementations: Implementations,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let algorithms = if arguments.algorithms.is_empty() { Algorithm::listed() } else { select(&arguments.algorithms)? };
    let (implementations, host) = (&arguments.implementations, host()?);
    let entries = availability(&algorithms, &implementations.names, &implementations.sources()?, &host)?;
    if host.is_cancelled() {
        return Ok(Status::Interrupted);
    }
    let document = || {
        let mut document = if algorithms.len() <= MOST_IN_DETAIL { in_detail(&entries) } else { in_brief(&entries) };
        if implementations.names.is_empty() {
            add_runtimes(&mut document);
        }
        document
    };
    arguments.format.print(document, || json_array("entries", &entries), || as_csv(&entries))?;
    Ok(Status::Done)
}

fn by_algorithm(entries: &[Availability]) -> impl Iterator<Item = &[Availability]> {
    entries.chunk_by(|a, b| a.algorithm == b.algorithm)
}

fn in_detail(entries: &[Availability]) -> Document {
    let mut document = Document::default();
    for entries in by_algorithm(entries) {
        document.heading(format!(
            "{} ({}: {})",
            entries[0].algorithm,
            entries[0].standing.name(),
            entries[0].standing_reason
        ));
        let mut table = Table::new([("implementation", Left), ("here", Left), ("why not", Left)]);
        for entry in entries {
            let here = if entry.available { Cell::toned("yes", Tone::Good) } else { "no".into() };
            table.row([entry.implementation.as_str().into(), here, entry.reason.clone().unwrap_or_default().into()]);
        }
        document.table(table.without_empty_columns());
    }
    document
}

fn in_brief(entries: &[Availability]) -> Document {
    let mut table = Table::new([("algorithm", Left), ("standing", Left), ("implementations here", Left)]);
    for entries in by_algorithm(entries) {
        let here: Vec<&str> =
            entries.iter().filter(|entry| entry.available).map(|entry| entry.implementation.as_str()).collect();
        table.row([
            entries[0].algorithm.as_str(),
            entries[0].standing.name(),
            &if here.is_empty() { "none".into() } else { here.join(" ") },
        ]);
    }
    let missing = entries.iter().filter(|entry| entry.implementation_missing);
    let missing: BTreeSet<String> = missing
        .filter_map(|entry| Some(format!("{} is missing: {}", entry.implementation, entry.reason.as_ref()?)))
        .collect();
    let mut document = Document::default();
    document.table(table);
    document.list(missing);
    document.paragraph("`ciphergauge list ALGORITHM` gives the reasons for a standing and for each absence. Blowfish and RC2 take other key sizes too; SAFER takes :rounds=N, RC2 :effective=N and GOST :sbox=NAME.");
    document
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
