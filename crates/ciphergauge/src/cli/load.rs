//! `load`: throughput and latency under concurrent users.

use std::time::Duration;

use ciphergauge_catalog::{Operation, SizeList};
use ciphergauge_measure::{Load, Plan, RateList, Selection, parse_duration};
use ciphergauge_service::Request;

use super::{
    answering::ask, implementations::Implementations, output::remark, output_flags::OutputFlags, status::Status,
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
    #[arg(long = "rate", value_name = "A,B")]
    rates: Vec<RateList>,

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
    #[arg(long, value_name = "A,B")]
    sizes: Vec<SizeList>,

    /// Set up a key for each message
    #[arg(long)]
    fresh_key: bool,

    #[command(flatten)]
    output: OutputFlags,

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
    arguments.output.check(None)?;
    let Arguments { algorithms, operations, sizes, fresh_key, output, users, rates, duration, .. } = arguments;
    let (sources, implementations) = (arguments.implementations.sources()?, arguments.implementations.names);
    let selection = Selection { algorithms, implementations, operations, fresh_key, ..Selection::default() };
    let plan =
        Plan { selections: vec![selection.with_sizes(sizes)], sources, label: output.label.clone(), ..Plan::default() };
    rates.iter().filter_map(|list| list.warning.as_ref()).for_each(|warning| remark("warning", warning));
    let rates = rates.into_iter().flat_map(|list| list.per_second).collect();
    let load = Load { users, rates, poisson: arguments.arrivals == Some(Spacing::Poisson), duration };
    output.deliver(&ask(Request::Load(plan, load))?)
}
