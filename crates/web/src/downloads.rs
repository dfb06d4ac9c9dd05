//! What a job leaves to show and to download.

use axum::body::Bytes;
use ciphergauge_report::{Document, FileFormat, results_csv};
use ciphergauge_service::{Answer, Conclusion};
use serde_json::{Map, Value, json};

use crate::label::Label;

/// Every format is rendered at once, so that a later download costs another job's measurement nothing.
#[derive(Default)]
pub struct Downloads {
    pub files: Vec<(&'static str, Bytes)>,
    /// Whether they come from a run of this job's, and so cannot be had again.
    pub is_measured: bool,
    /// The cases that have a figure.
    measured: usize,
    /// Those that failed a check or crashed.
    failures: usize,
    /// Those for which the run ended too soon.
    unreached: usize,
    /// Of the first run, in RFC 3339.
    started: Option<String>,
}

impl Downloads {
    /// `report` is the document that shows the answer.
    pub fn new(report: &Document, answer: &Answer) -> Self {
        let formats =
            [("report.html", FileFormat::Html), ("report.md", FileFormat::Markdown), ("report.tex", FileFormat::Latex)];
        let mut files = Vec::from(formats.map(|(name, format)| (name, report.render(format).into())));
        match &answer.conclusion {
            Conclusion::Comparison(compared) => {
                files.push(("report.csv", answer.csv().into()));
                return Self { files, failures: compared.findings.failures.len(), ..Self::default() };
            }
            Conclusion::Advice { .. } => files.push(("ranking.csv", answer.csv().into())),
            Conclusion::Study(_) => files.push(("verdicts.csv", answer.file(Some(FileFormat::Csv)).into())),
            _ => {}
        }
        let results = &answer.results;
        files.extend([("report.csv", results_csv(results).into()), ("results.json", answer.file(None).into())]);
        Self {
            files,
            is_measured: answer.is_measured,
            measured: results.measurements.len() + results.levels.len(),
            failures: results.failures.len(),
            unreached: results.skipped.iter().filter(|case| case.was_not_reached()).count(),
            started: results.runs.iter().filter_map(|run| run.started.clone()).min(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.files.iter().map(|(_, contents)| contents.len()).sum()
    }

    /// The job's last event.
    pub fn done(&self, label: &Label, was_stopped: bool) -> Value {
        let stem = label.file_stem() + if was_stopped || self.unreached > 0 { "-partial" } else { "" };
        let has_other_csv = self.files.iter().filter(|(name, _)| name.ends_with(".csv")).count() > 1;
        let saved_as = |name: &str| match name.split_once('.') {
            Some(("report", "csv")) if has_other_csv => format!("{stem}-measurements.csv"),
            Some(("report", extension)) => format!("{stem}.{extension}"),
            _ => format!("{stem}-{name}"),
        };
        let files = Vec::from_iter(self.files.iter().map(|(name, _)| *name));
        json!({
            "event": "done",
            "files": files,
            "names": Map::from_iter(files.iter().map(|name| (name.to_string(), saved_as(name).into()))),
            "measured": self.measured,
            "failures": self.failures,
            "unreached": self.unreached,
            "stopped": was_stopped,
            "started": self.started,
        })
    }
}
