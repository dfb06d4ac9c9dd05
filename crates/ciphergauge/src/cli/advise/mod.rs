//! `advise`: what to choose for a job.

mod answer;

use std::{path::PathBuf, time::Duration};

use anyhow::ensure;
use ciphergauge_analysis::{
    advice::{Origin, Subject, UseCase, Workload, parse_share, tuning::Goal},
    prediction::Rate,
};
use ciphergauge_import::{DecimalMark, read_results};
use ciphergauge_measure::{Plan, measure_subject, parse_duration};
use ciphergauge_results::{Results, WholeFile};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{
    Status,
    figures_file::read_mix,
    implementations::{Implementations, host},
    output::{Format, warn_about},
    output_files::check_writable,
    progress,
};

/// Rank the sound choices for a job, or tune a password hash
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ciphergauge advise tls --rate 5000/s\n  ciphergauge advise disk results.json\n  \
    ciphergauge advise vpn --mix packets.csv --rate 10Gbit/s\n  ciphergauge advise signing --signs 1%\n  \
    ciphergauge advise password --target 250ms --memory 64M")]
pub struct Arguments {
    /// What the cryptography is for
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(Subject::all().iter().map(Subject::name)).try_map(|name| name.parse::<Subject>()))]
    job: Subject,

    /// A results file or another tool's output [default: measure now]
    #[arg(value_name = "FILE", conflicts_with_all = ["budget", "output", "libraries", "workers", "timeout"])]
    file: Option<PathBuf>,

    /// Your own message sizes: imix, or a file with a size and its count on each line
    #[arg(long, value_name = "imix|FILE")]
    mix: Option<PathBuf>,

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

    /// Give the cores for this much traffic (10Gbit/s), or this many messages, handshakes, calls or logins (5000/s)
    #[arg(long)]
    rate: Option<Rate>,

    /// The machine to advise for, where the file has several
    #[arg(long, value_name = "NAME", requires = "file")]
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
    let subject = arguments.subject()?;
    let (results, origin, status) = match &arguments.file {
        Some(file) => (arguments.chosen_from(read_results(&[file])?)?, Origin::File, Status::Done),
        None => {
            let results = arguments.measure(&subject)?;
            let status = Status::of_results(&results);
            (results, Origin::MeasuredNow, status)
        }
    };
    // Having nothing to rank is no fault of the usage when the run was stopped or its implementations failed.
    if results.measurements.is_empty() && status != Status::Done {
        return Ok(status);
    }
    let written = arguments.output.as_ref().map_or(Ok(()), |path| WholeFile::write(path, results.to_json()));
    match subject.advise(&results, origin) {
        Ok(advice) => answer::print(&subject, &advice, arguments.calls_per_second(), arguments.format)?,
        Err(error) if status == Status::Done => return Err(error.into()),
        Err(_) => {}
    }
    written?;
    Ok(status)
}

impl Arguments {
    fn subject(&self) -> anyhow::Result<Subject> {
        let of_messages = UseCase::ALL.map(UseCase::name);
        let flags: [(&str, bool, &[&str]); 5] = [
            ("--mix", self.mix.is_some(), &of_messages),
            ("--writes", self.writes.is_some(), &of_messages),
            ("--signs", self.signs.is_some(), &["signing"]),
            ("--target", self.target.is_some(), &["password"]),
            ("--memory", self.memory.is_some(), &["password"]),
        ];
        let job = self.job.name();
        ensure!(job != UseCase::Hash.name() || self.writes.is_none(), "a hash has no direction; leave out --writes");
        for (flag, is_given, jobs) in flags {
            ensure!(
                !is_given || jobs.contains(&job),
                "{flag} is for {}, and not for {job}; leave it out",
                jobs.join(", ")
            );
        }
        ensure!(
            of_messages.contains(&job) || self.rate.is_some() == self.calls_per_second().is_some(),
            "{job} has no messages to carry a rate of bytes; write --rate as in 5000/s"
        );
        Ok(match self.job.clone() {
            Subject::Messages(mut workload) => {
                if let Some(mix) = &self.mix {
                    workload = workload.with_mix(read_mix(mix, self.decimal)?);
                }
                let rate = self.rate.filter(|_| self.calls_per_second().is_none());
                Subject::Messages(Workload { writes: self.writes.unwrap_or(workload.writes), rate, ..workload })
            }
            Subject::Signing { signs } => Subject::Signing { signs: self.signs.unwrap_or(signs) },
            Subject::Password(goal) => Subject::Password(goal.with(self.target, self.memory)),
        })
    }

    /// The rate of handshakes, signatures or logins, as opposed to that of a job's messages.
    fn calls_per_second(&self) -> Option<f64> {
        match self.rate {
            Some(Rate::Messages(calls)) if Subject::WITH_RATES.contains(&self.job.name()) => Some(calls),
            _ => None,
        }
    }

    fn measure(&self, subject: &Subject) -> anyhow::Result<Results> {
        if let Some(output) = &self.output {
            ensure!(output.as_os_str() != "-", "standard output holds the advice; give -o the name of a file");
            check_writable(output, &self.mix)?;
        }
        let base = Plan { budget: self.budget, sources: self.implementations.sources()?, ..Plan::default() };
        let host = host()?;
        progress::watch(|progress| measure_subject(subject, &self.implementations.names, &base, &host, progress))
    }

    /// The part of a file that `--machine` and `--impl` choose.
    fn chosen_from(&self, mut results: Results) -> anyhow::Result<Results> {
        warn_about(&results);
        if let Some(machine) = &self.machine {
            let known: Vec<&str> = results.machines.iter().map(|each| each.id.as_str()).collect();
            ensure!(
                known.contains(&machine.as_str()),
                "the file has no machine '{machine}'; choose from {}",
                known.join(", ")
            );
            results.measurements.retain(|each| each.case.machine == *machine);
        }
        let names = &self.implementations.names;
        if !names.is_empty() && !names.iter().any(|name| name == "all") {
            let is_in = |implementation: &str, name: &String| implementation.eq_ignore_ascii_case(name.trim());
            for name in names {
                let is_known = results.measurements.iter().any(|each| is_in(&each.case.implementation, name));
                ensure!(is_known, "the file has no implementation '{name}'; `advise` without --impl lists them");
            }
            results.measurements.retain(|each| names.iter().any(|name| is_in(&each.case.implementation, name)));
        }
        Ok(results)
    }
}
