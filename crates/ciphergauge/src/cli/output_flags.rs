//! The flags that say where the answer of `load` or `leak` goes. Other commands word theirs differently.

use std::path::PathBuf;

use ciphergauge_service::Answer;

use super::{
    answering::deliver,
    output::Format,
    output_files::{check_writable, report_format},
    status::Status,
};

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Also write the results file (.json) or a report (.html, .md, .tex, .csv, .svg); may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Name this machine in the results
    #[arg(long, value_name = "NAME")]
    pub label: Option<String>,
}

impl OutputFlags {
    /// Finds a file that cannot be written before any time is spent on measuring.
    pub fn check(&self, input: Option<&PathBuf>) -> anyhow::Result<()> {
        self.output.iter().try_for_each(|path| report_format(path).and_then(|_| check_writable(path, input)))
    }

    pub fn deliver(&self, answer: &Answer) -> anyhow::Result<Status> {
        deliver(answer, &self.output, report_format, self.format)
    }
}
