//! `run`: check and time.

use std::path::PathBuf;

use ciphergauge_service::Request;

use super::{
    answering::{ask, deliver},
    output::Format,
    plan_flags::{PlanFlags, help},
    status::Status,
};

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

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    flags: PlanFlags,
}

pub fn run(Arguments { algorithms, output, format, flags }: Arguments) -> anyhow::Result<Status> {
    let plan = flags.plan(&algorithms)?;
    output.iter().try_for_each(|output| flags.check_output(&plan, output))?;
    deliver(&ask(Request::Run(plan))?, output.as_slice(), |_| Ok(None), format)
}
