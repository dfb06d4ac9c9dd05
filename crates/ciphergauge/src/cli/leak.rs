//! `leak`: whether the time of a call depends on a secret.

use std::{path::PathBuf, time::Duration};

use ciphergauge_catalog::{Operation, SizeList};
use ciphergauge_measure::{Plan, Selection, parse_duration};
use ciphergauge_service::{Answer, Conclusion};

use super::{
    implementations::{Implementations, host},
    output::warn_about,
    output_flags::OutputFlags,
    progress::Meter,
    status::Status,
};

/// Test whether the time of a call depends on a secret
///
/// Times single calls on two classes of input, such as a fixed key and random keys. The exit status is 1 if any leaks.
/// Finding none does not prove that there is none.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ciphergauge leak aes-128-gcm chacha20-poly1305\n  \
    ciphergauge leak ecdsa-p256 --impl openssl --budget 60s -o leaks.html\n  \
    ciphergauge leak --function compare/mine=./libmine.so:compare --sizes 32 --strict")]
pub struct Arguments {
    /// Names or globs, such as aes-128-gcm or 'ecdsa-*' [default: those of your own functions and labels]
    #[arg(value_name = "ALGORITHM", required_unless_present_any = ["functions", "libraries"])]
    algorithms: Vec<String>,

    /// The operations to test [default: all that take a secret]
    #[arg(long = "op", value_name = "A,B", value_delimiter = ',')]
    operations: Vec<Operation>,

    /// Message sizes, up to 1M; a short call shows a leak best [default: 64]
    #[arg(long, value_name = "A,B")]
    sizes: Vec<SizeList>,

    /// Take the fixed message from this file, repeated or cut to size [default: zeros]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// The time to spend on all the tests; a longer one finds smaller leaks [default: at most 20s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    budget: Option<Duration>,

    /// Also exit with status 1 if a test is inconclusive, or if nothing was tested
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    implementations: Implementations,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let Arguments { algorithms, operations, sizes, input, budget, strict, output, implementations } = arguments;
    output.check(input.as_ref())?;
    let (sources, implementations) = (implementations.sources()?, implementations.names);
    let selection = Selection { algorithms, implementations, operations, ..Selection::default() }.with_sizes(sizes);
    let plan =
        Plan { selections: vec![selection], sources, input, budget, label: output.label.clone(), ..Plan::default() };
    let mut meter = Meter::new();
    let results = ciphergauge_leak::test(&plan, &host()?, &mut |progress| meter.show_run(progress))?;
    drop(meter);
    warn_about(&results);
    output.deliver(&Answer { results, is_measured: true, conclusion: Conclusion::Leaks { strict } })
}
