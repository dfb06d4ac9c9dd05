//! Answers go to standard output; warnings and errors go to standard error.

use std::{
    collections::HashSet,
    io::{self, Write},
};

use anyhow::Context;
use ciphergauge_report::{Document, printable};
use ciphergauge_results::{Results, Unmeasured, wording::with_json_escapes};
use ciphergauge_service::{Answer, Records};
use clap::ValueEnum;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    #[value(alias = "text")]
    Table,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

impl Format {
    /// Prints an answer in this format. Only the form that is wanted is made.
    pub fn print(
        self,
        document: impl FnOnce() -> Document,
        json: impl FnOnce() -> String,
        csv: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        match self {
            Self::Table => show(&document()),
            Self::Markdown => print(&document().to_markdown()),
            Self::Json => print(&json()),
            Self::Csv => print(&csv()),
        }
    }

    pub fn answer(self, answer: &Answer) -> anyhow::Result<()> {
        if self == Self::Markdown {
            return print(&answer.markdown());
        }
        self.caution(&answer.cautions());
        self.caution(answer.beyond_the_csv().filter(|_| self == Self::Csv).as_slice());
        self.print(|| answer.document(), || answer.json(), || answer.csv())
    }

    pub fn records(self, records: &Records, document: impl FnOnce() -> Document) -> anyhow::Result<()> {
        self.caution(&records.cautions);
        self.print(document, || records.json(), || records.csv())
    }

    /// A document holds its cautions; beside JSON and CSV, they go to standard error.
    fn caution(self, cautions: &[String]) {
        if matches!(self, Self::Json | Self::Csv) {
            cautions.iter().for_each(|caution| remark("warning", caution));
        }
    }
}

pub fn show(document: &Document) -> anyhow::Result<()> {
    show_within(document, usize::MAX)
}

/// In no more than `most` columns, even in a file or a pipe.
pub fn show_within(document: &Document, most: usize) -> anyhow::Result<()> {
    let width = terminal_size::terminal_size_of(io::stdout()).map_or(most, |(width, _)| most.min(width.0.into()));
    write(&mut anstream::stdout(), &document.to_terminal(width))
}

/// `{"name": [...]}`, with one element to a line.
pub fn json_array<T: Serialize>(name: &str, elements: &[T]) -> String {
    let lines: Vec<String> = elements
        .iter()
        .map(|each| format!("\n  {}", serde_json::to_string(each).expect("plain data serialises")))
        .collect();
    format!("{{\"{name}\": [{}\n]}}\n", lines.join(","))
}

/// No control in a label reaches the terminal, whatever the format.
pub fn print(text: &str) -> anyhow::Result<()> {
    write(&mut io::stdout(), &with_json_escapes(text))
}

/// A closed pipe is no error, and leaves the exit status to the checks.
fn write(stream: &mut dyn Write, text: &str) -> anyhow::Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// A message on standard error, such as `warning: ...`. With no `kind`, the message alone.
pub fn remark(kind: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    let separator = if kind.is_empty() { "" } else { ": " };
    let _nowhere_left_to_complain = writeln!(io::stderr(), "{kind}{separator}{}", lines.join("\n"));
}

/// Repeats on standard error what a reader of the answer alone might miss.
pub fn warn_about(results: &Results) {
    let mut said = HashSet::new();
    for run in &results.runs {
        let whose = if results.machines.len() > 1 { format!("{}: ", run.machine) } else { String::new() };
        for warning in run.warnings.iter().filter(|warning| said.insert((&run.machine, *warning))) {
            remark("warning", &format!("{whose}{warning}"));
        }
    }
    warn_of_failures(&results.failures);
}

pub fn warn_of_failures(failures: &[Unmeasured]) {
    let mut said = HashSet::new();
    for failure in failures.iter().filter(|failure| said.insert((&failure.case.implementation, &failure.reason))) {
        remark("failed", &format!("{} in {}: {}", failure.case.algorithm, failure.case.implementation, failure.reason));
    }
}
