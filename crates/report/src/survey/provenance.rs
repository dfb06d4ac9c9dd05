//! The machines, the libraries and the commands that gave the results.

use std::collections::HashSet;

use ciphergauge_catalog::format_size;
use ciphergauge_results::{Machine, Run};

use super::names::Survey;
use crate::{Align::Left, Document, Table, descriptions::describe_run, figures::number, left};

/// Enough of a SHA-256 digest to tell files apart.
const DIGEST_DIGITS: usize = 16;

pub fn write(survey: &Survey, document: &mut Document) {
    let results = survey.results;
    for machine in &results.machines {
        let mut table = Table::new([("machine", Left), (&machine.id, Left)]);
        facts(machine).for_each(|(name, value)| table.row([name, &value]));
        match table.rows.is_empty() {
            true => document.paragraph(format!("The results do not describe the machine {}.", machine.id)),
            false => document.table(table),
        }
    }
    let libraries = libraries(survey);
    if !libraries.rows.is_empty() {
        document.heading("Libraries");
        document.table(libraries);
    }
    for (index, run) in results.runs.iter().enumerate() {
        document.heading(if results.runs.len() == 1 { "The run".into() } else { format!("Run {}", index + 1) });
        document.paragraph(format!("{} {}", describe_run(&survey.directory, run), circumstances(run)));
        if let Some(command) = &run.command {
            document.paragraph("To repeat it:");
            document.command(command);
        }
    }
}

fn facts(machine: &Machine) -> impl Iterator<Item = (&'static str, String)> {
    let caches = machine.caches.iter().map(|cache| format!("L{} {}", cache.level, format_size(cache.bytes)));
    let facts = [
        ("CPU", machine.cpu.clone()),
        ("model", machine.cpu_model.clone()),
        ("architecture", machine.architecture.clone()),
        ("extensions", Some(machine.features.join(", "))),
        ("cores", machine.cores.map(|cores| cores.to_string())),
        ("data caches", Some(Vec::from_iter(caches).join(", "))),
        ("memory", machine.memory_bytes.map(|bytes| format!("{} GiB", number(bytes as f64 / f64::from(1 << 30))))),
        ("system", machine.os.clone()),
        ("kernel", machine.kernel.clone()),
        ("virtual", machine.virtualised.map(|is_virtual| if is_virtual { "yes" } else { "no" }.into())),
    ];
    facts.into_iter().filter_map(|(name, value)| Some((name, value.filter(|value| !value.is_empty())?)))
}

fn libraries(survey: &Survey) -> Table {
    let libraries = survey.results.runs.iter().flat_map(|run| run.libraries.iter().map(move |library| (run, library)));
    let mut table = Table::of(libraries.map(|(run, library)| {
        let digest = library.sha256.iter().flat_map(|digest| digest.chars().take(DIGEST_DIGITS));
        [
            left("machine", survey.names_machines().then_some(&run.machine)),
            left("implementation", &library.implementation),
            left("library", &library.name),
            left("version", library.version.as_ref()),
            left("file", library.file.as_ref()),
            left("SHA-256 begins", String::from_iter(digest)),
        ]
    }));
    let mut listed = HashSet::new();
    table.rows.retain(|row| listed.insert(Vec::from_iter(row.iter().map(|cell| cell.text.clone()))));
    table
}

fn circumstances(run: &Run) -> String {
    let details = [
        run.tool_version.as_ref().map(|version| format!(" {version}")),
        run.started.as_ref().map(|started| format!(", starting at {started}")),
        run.seconds.map(|seconds| format!(", in {} s", number(seconds))),
        Some(".".into()),
        run.cycles_method.as_ref().map(|method| format!(" Cycles: {method}.")),
    ];
    format!("Measured by {}{}", run.tool, String::from_iter(details.into_iter().flatten()))
}
