//! `run`: check and time.

use std::path::PathBuf;

use ciphergauge_measure::{Plan, Selection};
use ciphergauge_report::{run_summary, run_tables};
use ciphergauge_service::Request;

use super::{
    answering::{ask, deliver_by},
    output::{Format, show, show_within},
    plan_flags::{PlanFlags, help},
    status::Status,
};

const SUMMARY_WIDTH: usize = 100;

/// Check and time algorithms in every implementation that has them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ciphergauge run\n  ciphergauge run 'aes-*-gcm' chacha20-poly1305 --sizes 1420 --op encrypt,decrypt\n  \
    ciphergauge run sea-96-8-ecb --sizes 10MB --threads 1,2 --split -o results.json"
)]
pub struct Arguments {
    #[arg(value_name = "ALGORITHM", help = help("algorithms"))]
    algorithms: Vec<String>,

    /// Also write the results, with their samples, to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print every figure, and the reason for every case that has none
    #[arg(long)]
    details: bool,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    flags: PlanFlags,
}

pub fn run(Arguments { algorithms, output, details, format, flags }: Arguments) -> anyhow::Result<Status> {
    let plan = flags.plan(&algorithms)?;
    output.iter().try_for_each(|output| flags.check_output(&plan, output))?;
    let is_bare = chooses_nothing(&plan);
    let answer = ask(Request::Run(plan))?;
    let print = || match format {
        Format::Table if !details && is_bare => show_within(&run_summary(&answer.results), SUMMARY_WIDTH),
        Format::Table if !details => show(&run_tables(&answer.results)),
        _ => format.answer(&answer),
    };
    deliver_by(&answer, output.as_slice(), |_| Ok(None), print)
}

/// Whoever names an algorithm, a size or a library wants its own figures, and not only the winners'.
fn chooses_nothing(plan: &Plan) -> bool {
    !plan.runs_code() && plan.selections.iter().all(|selection| *selection == Selection::default())
}
