//! `import`: other tools' output, or several results files, into one.

use std::path::PathBuf;

use ciphergauge_import::read_results;
use ciphergauge_results::Results;

use super::{
    Status,
    answering::deliver,
    output::{Format, warn_about},
    output_files::check_writable,
};

/// Read other tools' output, or merge results files
///
/// Reads openssl speed, botan speed, cryptsetup benchmark, bssl speed, bench-slope, the benchmarks of wolfCrypt, Mbed
/// TLS and Crypto++, go test -bench, JMH, Google Benchmark, criterion and cargo bench, and tells them apart by content.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ssh router openssl speed -elapsed -evp aes-128-gcm | ciphergauge import -\n  \
    ciphergauge import shard-*.json -o results.json")]
pub struct Arguments {
    /// Results files or other tools' output; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Also write the results to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let results = read_results(&arguments.files)?;
    if let Some(output) = &arguments.output {
        // A results file may grow by merging, since it loses nothing. A tool's own output would be lost.
        let is_results = output.is_file() && Results::read(output).is_ok();
        check_writable(output, arguments.files.iter().filter(|_| !is_results))?;
    }
    warn_about(&results);
    deliver(&results.into(), arguments.output.as_slice(), |_| Ok(None), arguments.format)
}
