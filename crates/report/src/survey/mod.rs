//! The document that `report` makes of any results: the findings, then the evidence for them.

mod algorithms;
mod brief;
mod cautions;
mod exchanges;
mod findings;
mod machines;
mod names;
mod opening;
mod provenance;
mod samples;
mod sizes;
mod speed;
mod tables;
mod threads;

pub(crate) use brief::answer;
pub use brief::run_summary;
use ciphergauge_results::Results;
use names::Survey;
pub(crate) use names::warning;

use crate::{Block, Document, FileFormat, leaks, load, partial, results_csv};

/// In the order of the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Findings,
    Throughput,
    Machines,
    Sizes,
    Coefficients,
    Threads,
    Load,
    Leaks,
    Samples,
    Tables,
    Setup,
}

impl Section {
    pub const ALL: [Self; 11] = [
        Self::Findings,
        Self::Throughput,
        Self::Machines,
        Self::Sizes,
        Self::Coefficients,
        Self::Threads,
        Self::Load,
        Self::Leaks,
        Self::Samples,
        Self::Tables,
        Self::Setup,
    ];

    pub fn name(self) -> &'static str {
        self.parts().0
    }

    fn parts(self) -> (&'static str, &'static str, fn(&Survey, &mut Document)) {
        match self {
            Self::Findings => ("findings", "Findings", findings::write),
            Self::Throughput => ("throughput", "Throughput", speed::write_throughput),
            Self::Machines => ("machines", "Machines compared", machines::write),
            Self::Sizes => ("sizes", "Time against size", sizes::write),
            Self::Coefficients => ("coefficients", "Coefficients", speed::write_coefficients),
            Self::Threads => ("threads", "Thread scaling", threads::write),
            Self::Load => ("load", "Under load", |survey, document| load::add_levels(document, survey.results, true)),
            Self::Leaks => {
                ("leaks", "Timing leaks", |survey, document| leaks::add_tests(document, survey.results, true))
            }
            Self::Samples => ("samples", "Samples over time", samples::write),
            Self::Tables => ("tables", "All measurements", tables::write),
            Self::Setup => ("setup", "Machine and libraries", provenance::write),
        }
    }
}

pub fn report_text(results: &Results, sections: &[Section], format: FileFormat) -> String {
    match format {
        // Every case at full precision serves a spreadsheet better than the document's rounded tables.
        FileFormat::Csv => results_csv(results),
        _ => survey_document(results, sections).render(format),
    }
}

/// The whole report, or with no format the results file.
pub fn results_or_report(results: &Results, format: Option<FileFormat>) -> String {
    format.map_or_else(|| results.to_json(), |format| report_text(results, &Section::ALL, format))
}

/// A section for which the results have no data is left out. The cautions are there whichever are chosen.
pub fn survey_document(results: &Results, sections: &[Section]) -> Document {
    let survey = Survey::new(results);
    let mut document = Document::default();
    document.title(match &results.machines[..] {
        [machine] => format!("What cryptography costs on {}", machine.cpu.as_ref().unwrap_or(&machine.id)),
        [] => "What cryptography costs".into(),
        machines => format!("What cryptography costs on {} machines", machines.len()),
    });
    // With no section, the cautions go before some other document, which says this itself.
    if !sections.is_empty() {
        document.cautions(partial(results));
    }
    for section in Section::ALL {
        let ((_, heading, write), mut part) = (section.parts(), Document::default());
        if sections.contains(&section) {
            write(&survey, &mut part);
        }
        if !part.blocks.is_empty() {
            document.section(heading);
            document.blocks.append(&mut part.blocks);
        }
        if section == Section::Findings {
            // They go between the first finding's charts and the other findings.
            let others = document.blocks.iter().position(|block| matches!(block, Block::List(_) | Block::Paragraph(_)));
            let others = document.blocks.split_off(others.unwrap_or(document.blocks.len()));
            document.cautions(cautions::lines(&survey));
            document.blocks.extend(others);
        }
    }
    document
}
