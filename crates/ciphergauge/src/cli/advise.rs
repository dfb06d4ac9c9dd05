//! `advise`: what to choose for a job.

use std::{path::PathBuf, time::Duration};

use anyhow::ensure;
use ciphergauge_analysis::{
    advice::{Price, Subject, parse_share, tuning::Goal},
    prediction::Rate,
};
use ciphergauge_import::{DecimalMark, read_results};
use ciphergauge_measure::{Plan, parse_duration};
use ciphergauge_results::WholeFile;
use ciphergauge_service::{AdviceRequest, Conclusion, Part, Request, ResultsFrom};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{
    answering::ask_and_keep,
    figures_file::read_mix,
    implementations::Implementations,
    output::Format,
    output_files::{check_writable, is_stream},
    status::Status,
};

/// Rank the sound choices for a job, or tune a password hash
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ciphergauge advise tls --rate 20000/s --rate 10Gbit/s --resumed 30%\n  ciphergauge advise disk results.json\n  \
    ciphergauge advise vpn --mix packets.csv --rate 10Gbit/s\n  ciphergauge advise vpn a.txt b.txt --rate 10Gbit/s --price a=0.04 --price b=0.03\n  \
    ciphergauge advise signing --signs 1%\n  \
    ciphergauge advise password --target 250ms --memory 64M"
)]
pub struct Arguments {
    /// What the cryptography is for
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(Subject::all().iter().map(Subject::name)).try_map(|name| name.parse::<Subject>()))]
    job: Subject,

    /// Results files or other tools' output, from one machine or several [default: measure now]
    #[arg(value_name = "FILE", conflicts_with_all = ["budget", "output", "libraries", "workers", "timeout"])]
    files: Vec<PathBuf>,

    /// Your own message sizes: imix, a file with a size and its count on each line, or a folder of files
    #[arg(long, value_name = "imix|FILE|DIR")]
    mix: Option<PathBuf>,

    /// The columns of that file's sizes and counts, by heading or number. With sizes alone, each row is one message
    #[arg(long, value_name = "SIZE[,COUNT]", value_delimiter = ',', requires = "mix")]
    mix_columns: Vec<String>,

    /// The decimal mark in that file, where a number such as 1,024 could be read either way: comma or point
    #[arg(long, value_name = "MARK", requires = "mix")]
    decimal: Option<DecimalMark>,

    /// The share of messages that are encrypted rather than decrypted, such as 30%
    #[arg(long, value_name = "PERCENT", value_parser = parse_share)]
    writes: Option<f64>,

    /// For signing: the share of calls that sign rather than verify [default: 50%]
    #[arg(long, value_name = "PERCENT", value_parser = parse_share)]
    signs: Option<f64>,

    /// For password: how long one hash should take [default: 250ms]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    target: Option<Duration>,

    /// For password: the most memory that one hash may fill [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = Goal::parse_memory)]
    memory: Option<u64>,

    /// Give the cores for this much traffic (10Gbit/s), or this many messages, connections, calls or logins (5000/s). For tls, give both
    #[arg(long = "rate", value_name = "RATE")]
    rates: Vec<Rate>,

    /// For tls: the share of the connections that resume a session [default: 0%]
    #[arg(long, value_name = "PERCENT", value_parser = parse_share)]
    resumed: Option<f64>,

    /// The share of the CPU that is to stay idle at those rates [default: 0%]
    #[arg(long, value_name = "PERCENT", value_parser = parse_share)]
    headroom: Option<f64>,

    /// What a core costs for an hour, on every machine or on the one named. Repeat it to rank machines by money
    #[arg(long = "price", value_name = "[MACHINE=]PER_CORE_HOUR")]
    prices: Vec<Price>,

    /// The machine to advise for, where the files have several
    #[arg(long, value_name = "NAME", requires = "files")]
    machine: Option<String>,

    /// The longest that measuring may take
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    budget: Option<Duration>,

    /// Also write the results that the advice rests on to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    implementations: Implementations,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let Arguments {
        job,
        writes,
        signs,
        target,
        memory,
        rates,
        resumed,
        headroom,
        prices,
        machine,
        budget,
        output,
        implementations,
        ..
    } = arguments;
    if let Some(output) = &output {
        ensure!(!is_stream(output), "standard output holds the advice; give -o the name of a file");
        check_writable(output, &arguments.mix)?;
    }
    let mix = arguments.mix.map(|mix| read_mix(&mix, arguments.decimal, &arguments.mix_columns)).transpose()?;
    let from = match &arguments.files[..] {
        files @ [_, ..] => {
            ResultsFrom::File(read_results(files)?, Part { machine, implementations: implementations.names })
        }
        [] => ResultsFrom::Run(Plan { budget, ..implementations.plan()? }),
    };
    let request = Request::Advise(
        AdviceRequest { job, mix, writes, signs, target, memory, rates, resumed, headroom, prices },
        from,
    );
    let mut written = Ok(());
    let answer = ask_and_keep(request, |results| {
        if let Some(path) = output.as_ref().filter(|_| results.has_figures()) {
            written = WholeFile::write(path, results.to_json());
        }
    })?;
    if !matches!(answer.conclusion, Conclusion::NothingToRank) {
        arguments.format.answer(&answer)?;
    }
    written?;
    Ok(answer.ending().into())
}
