//! `load`: throughput and latency under concurrent users.

use std::{path::PathBuf, time::Duration};

use ciphergauge_analysis::load::{LevelSeries, series};
use ciphergauge_catalog::{Operation, parse_size};
use ciphergauge_measure::{Load, Plan, Selection, parse_duration, parse_rate};
use ciphergauge_report::{results_csv, results_or_report, run_document};
use ciphergauge_results::{Results, WholeFile};

use super::{
    Status,
    implementations::{Implementations, host},
    output::{self, Format},
    output_files::{ended_empty, report_format, write_and_answer},
    progress::Meter,
};

/// Measure requests per second and latency under concurrent users
///
/// Each user asks again as soon as it is answered; or, with --rate, requests fall due at a fixed rate and their latency
/// counts from then. Without --impl, the fastest library is used.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ciphergauge load aes-128-gcm --users 1,4,16 --sizes 16K\n  \
    ciphergauge load ecdsa-p256 --rate 10k/s,30k/s,90k/s --arrivals poisson -o load.html\n  \
    ciphergauge load argon2id --users 1,8 --duration 10s")]
pub struct Arguments {
    /// Names or globs, such as aes-128-gcm, ecdsa-p256 or argon2id
    #[arg(value_name = "ALGORITHM", required = true)]
    algorithms: Vec<String>,

    /// Numbers of users, up to 1024 [default: 1, 2, 4 and so on to twice the cores; with --rate, one for each core]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    users: Vec<u32>,

    /// Requests that fall due from all users together, such as 500/s or 20k/s
    #[arg(long = "rate", value_name = "A,B", value_delimiter = ',', value_parser = parse_rate)]
    rates: Vec<f64>,

    /// How they are spaced [default: even]
    #[arg(long, value_enum, requires = "rates")]
    arrivals: Option<Spacing>,

    /// How long each level of each case is served [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,

    /// The operation that a request makes [default: a server's: encrypt, digest, sign, decapsulate, agree or derive]
    #[arg(long = "op", value_name = "A,B", value_delimiter = ',')]
    operations: Vec<Operation>,

    /// Message sizes; K and M are binary, KB and MB decimal [default: 1K]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = parse_size)]
    sizes: Vec<u64>,

    /// Set up a key for each message
    #[arg(long)]
    fresh_key: bool,

    /// Also write the results file (.json) or a report (.html, .md, .tex, .csv, .svg); may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Name this machine in the results
    #[arg(long, value_name = "NAME")]
    label: Option<String>,

    #[command(flatten)]
    implementations: Implementations,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Spacing {
    /// Equal gaps
    Even,
    /// Random gaps, as from independent clients
    Poisson,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    for path in &arguments.output {
        report_format(path)?;
        WholeFile::probe(path)?;
    }
    let results = arguments.measure()?;
    write_and_answer(
        &arguments.output,
        ended_empty(&results),
        |path| Ok(results_or_report(&results, report_format(path)?)),
        || arguments.format.print(|| run_document(&results), || json(&results), || results_csv(&results)),
    )?;
    Ok(Status::of_results(&results))
}

impl Arguments {
    fn measure(&self) -> anyhow::Result<Results> {
        let selection = Selection {
            algorithms: self.algorithms.clone(),
            implementations: self.implementations.names.clone(),
            operations: self.operations.clone(),
            sizes: self.sizes.clone(),
            fresh_key: self.fresh_key,
            ..Selection::default()
        };
        let (sources, label) = (self.implementations.sources()?, self.label.clone());
        let plan = Plan { selections: vec![selection], sources, label, ..Plan::default() };
        let poisson = self.arrivals == Some(Spacing::Poisson);
        let load = Load { users: self.users.clone(), rates: self.rates.clone(), poisson, duration: self.duration };
        let mut meter = Meter::new();
        let results = ciphergauge_measure::load(&plan, &load, &host()?, &mut |progress| meter.show_run(progress))?;
        drop(meter);
        output::warn_about(&results);
        Ok(results)
    }
}

/// The results file, always with `levels`, and with the `saturation` of each series.
fn json(results: &Results) -> String {
    let mut answer = serde_json::json!(results);
    answer["levels"] = serde_json::json!(results.levels);
    answer["saturation"] =
        serde_json::json!(Vec::from_iter(series(&results.levels).iter().map(LevelSeries::saturation)));
    format!("{answer:#}\n")
}
