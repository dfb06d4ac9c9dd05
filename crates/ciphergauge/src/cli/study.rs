//! `study`: a paper's experiment, made again and held against its claims.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, bail};
use ciphergauge_catalog::{did_you_mean, nearest};
use ciphergauge_measure::{Plan, parse_duration};
use ciphergauge_results::Results;
use ciphergauge_service::{Part, Request, ResultsFrom};
use ciphergauge_studies::{PAPERS, Study};

use super::{
    answering::{ask, deliver},
    implementations::Implementations,
    output::{self, Format},
    output_files::{check_writable, report_format},
    status::Status,
};

/// Repeat a paper's experiment on this machine, and test its claims
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ciphergauge study roe --quick\n  ciphergauge study all -o studies.html -o studies.json\n  \
    ciphergauge study all --from studies.json -o studies.tex\n  ciphergauge study roe --print > mine.toml"
)]
pub struct Arguments {
    #[arg(value_name = "STUDY", help = format!("{}, all, or a TOML file of your own", names().join(", ")))]
    study: PathBuf,

    /// Scale it down, to end within 30 seconds
    #[arg(long)]
    quick: bool,

    /// Also write a report (.html, .md, .tex, .csv, .svg) or the results file (.json); may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Time nothing: take the measurements from the results file of an earlier study
    #[arg(long, value_name = "FILE", conflicts_with_all = ["quick", "budget", "runs", "label", "names", "libraries", "workers"])]
    from: Option<PathBuf>,

    /// Time nothing: print a paper's study file, as a start for your own
    #[arg(long, conflicts_with_all = ["from", "output"])]
    print: bool,

    /// The longest that each experiment may take
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    budget: Option<Duration>,

    /// Take exactly this many samples of each case
    #[arg(long, value_name = "N")]
    runs: Option<u64>,

    /// Name this machine in the results
    #[arg(long, value_name = "NAME")]
    label: Option<String>,

    /// Let a study file load the libraries and start the commands that it names
    #[arg(long)]
    trust_plan: bool,

    #[command(flatten)]
    implementations: Implementations,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let name = arguments.study.to_string_lossy().into_owned();
    if arguments.print {
        let paper = PAPERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
        let (_, text) = paper.with_context(|| format!("--print takes one of {}", names().join(", ")))?;
        return output::print(text).map(|()| Status::Done);
    }
    let studies = arguments.studies(&name)?;
    arguments.output.iter().try_for_each(|path| arguments.check_output(path, &studies))?;
    let Arguments { quick, budget, runs, label, .. } = arguments;
    let from = match &arguments.from {
        Some(path) => ResultsFrom::File(Results::read(path)?, Part::default()),
        None => ResultsFrom::Run(Plan { budget, runs, label, ..arguments.implementations.plan()? }),
    };
    deliver(&ask(Request::Study { name, studies, quick, from })?, &arguments.output, report_format, arguments.format)
}

fn names() -> Vec<String> {
    PAPERS.iter().map(|(name, _)| (*name).to_owned()).collect()
}

impl Arguments {
    fn studies(&self, name: &str) -> anyhow::Result<Vec<Study>> {
        match Study::paper(name) {
            Some(paper) => Ok(vec![paper]),
            None if name.eq_ignore_ascii_case("all") => Ok(Study::papers()),
            None if self.study.extension().is_some() || self.study.exists() || name == "-" => {
                Ok(vec![Study::read(&self.study, self.trust_plan || self.from.is_some())?])
            }
            None => {
                let hint = did_you_mean(&nearest(name, names()));
                bail!("unknown study '{name}'{hint}; choose from {}, all, or name a .toml file", names().join(", "))
            }
        }
    }

    /// Finds out before any timing whether `path` can be written, and without harm.
    fn check_output(&self, path: &Path, studies: &[Study]) -> anyhow::Result<()> {
        report_format(path)?;
        let read = studies.iter().flat_map(Study::inputs).chain(&self.from).chain([&self.study]);
        check_writable(path, read)
    }
}
