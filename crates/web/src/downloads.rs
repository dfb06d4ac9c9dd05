//! What a job leaves to show and to download.

use axum::body::Bytes;
use ciphergauge_report::{Document, FileFormat, results_csv};
use ciphergauge_service::{Answer, Conclusion};

/// Every format is rendered at once, so that a later download costs another job's measurement nothing.
#[derive(Default)]
pub struct Downloads {
    pub files: Vec<(&'static str, Bytes)>,
    /// The cases that failed a check or crashed.
    pub failures: usize,
}

impl Downloads {
    /// `report` is the document that shows the answer.
    pub fn new(report: &Document, answer: &Answer) -> Self {
        let formats =
            [("report.html", FileFormat::Html), ("report.md", FileFormat::Markdown), ("report.tex", FileFormat::Latex)];
        let mut files = Vec::from(formats.map(|(name, format)| (name, report.render(format).into())));
        if let Conclusion::Comparison(compared) = &answer.conclusion {
            files.push(("report.csv", answer.csv().into()));
            return Self { files, failures: compared.findings.failures.len() };
        }
        files.extend([("report.csv", results_csv(&answer.results).into()), ("results.json", answer.file(None).into())]);
        Self { files, failures: answer.results.failures.len() }
    }

    pub fn bytes(&self) -> usize {
        self.files.iter().map(|(_, contents)| contents.len()).sum()
    }
}
