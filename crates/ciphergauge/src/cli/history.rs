//! `history`: which revision changed the cost?

use std::path::PathBuf;

use anyhow::{bail, ensure};
use ciphergauge_analysis::{
    comparison::Gate,
    distinct,
    history::{History, short},
};
use ciphergauge_history::{Event, HistoryError, Search, of_files};
use ciphergauge_import::read_results;
use ciphergauge_measure::Plan;
use ciphergauge_results::Results;
use ciphergauge_service::{Answer, Conclusion};

use super::{
    answering::deliver,
    gate_flags::{GateFlags, remark_on},
    implementations::host,
    output::{Format, remark},
    output_files::{check_writable, last_parts, report_format},
    plan_flags::PlanFlags,
    progress::Meter,
    status::Status,
};

/// Find the revision that changed a cost, and slow drifts: in stored results, or by building commits
#[derive(clap::Args)]
#[command(
    override_usage = "ciphergauge history [OPTIONS] FILE...\n       \
    ciphergauge history [OPTIONS] [ALGORITHM]... --revisions A..B --build COMMAND",
    after_help = "Examples:\n  ciphergauge history results/*.json -o history.html\n  \
    ciphergauge history sha256 --revisions v1.2..HEAD --build make --library mine=build/libmine.so\n  \
    ciphergauge history --revisions main..HEAD --bench field --fail-if-slower 3%"
)]
#[command(group(clap::ArgGroup::new("builder").args(["build", "bench"]).multiple(true).requires("revisions")))]
pub struct Arguments {
    /// Results files, oldest first unless they record an order; with --revisions, the algorithms or benchmarks to time
    #[arg(value_name = "FILE | ALGORITHM")]
    subjects: Vec<PathBuf>,

    /// Take the files in the order given, whatever they record
    #[arg(long, conflicts_with = "revisions")]
    as_given: bool,

    /// Build and time the commits from A to B of the repository that you are in; --budget is then for each round
    #[arg(long, value_name = "A..B", requires = "builder", allow_hyphen_values = true)]
    revisions: Option<String>,

    /// The shell command that builds a revision; --library, --function, --worker or --bench names what it makes
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,

    /// Time this `cargo bench` target [default --build: cargo bench --no-run --bench TARGET]
    #[arg(long, value_name = "TARGET", value_parser = parse_target)]
    bench: Option<String>,

    /// Build again what was kept from an earlier search
    #[arg(long, requires = "revisions")]
    rebuild: bool,

    #[command(flatten)]
    gate: GateFlags,

    /// Also write .html, .md, .tex, .csv or .svg; .json keeps the results of what was built. May be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    flags: PlanFlags,
}

/// It becomes part of a shell's line.
fn parse_target(text: &str) -> Result<String, &'static str> {
    let is_name =
        text.starts_with(char::is_alphanumeric) && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if is_name { Ok(text.into()) } else { Err("give the target's name, as in Cargo.toml") }
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    for output in &arguments.outputs {
        report_format(output)?;
        check_writable(output, &arguments.subjects)?;
    }
    let gate = arguments.gate.gate();
    let found = match &arguments.revisions {
        Some(range) => built(&arguments, range, gate),
        None => stored(&arguments, gate).map(|history| (history, Results::default())),
    };
    let (history, results) = match found {
        Err(error) if gate.is_some() && matches!(error.downcast_ref(), Some(HistoryError::TooFewSound(_))) => {
            remark("failed", &error.to_string());
            return Ok(Status::CheckFailed);
        }
        found => found?,
    };
    history.warnings.iter().for_each(|warning| remark("warning", warning));
    let (ruling, is_measured) = (history.gate, arguments.revisions.is_some());
    let answer = Answer { results, is_measured, conclusion: Conclusion::History(history.into()) };
    let status = deliver(&answer, &arguments.outputs, report_format, arguments.format)?;
    remark_on(ruling);
    Ok(status)
}

fn stored(arguments: &Arguments, gate: Option<Gate>) -> anyhow::Result<History> {
    let (files, plan) = (&arguments.subjects, arguments.flags.plan(&[""; 0])?);
    ensure!(
        !files.is_empty() && plan == Plan { label: plan.label.clone(), ..Plan::default() },
        "give results files and nothing to measure, or else --revisions A..B and --build COMMAND"
    );
    ensure!(gate.is_none(), "a gate needs --revisions; for two files, use `compare OLD NEW --fail-if-slower`");
    // A folder may name its owner, so no more of it is shown than tells the files apart.
    let count = |parts| distinct(files.iter().map(|path| last_parts(path, parts))).len();
    let parts = (1..).find(|parts| count(*parts) == count(usize::MAX)).unwrap_or(1);
    let read = |path: &PathBuf| anyhow::Ok((last_parts(path, parts).display().to_string(), read_results(&[path])?));
    Ok(of_files(files.iter().map(read).collect::<Result<_, _>>()?, arguments.as_given, plan.label.as_deref())?)
}

fn built(arguments: &Arguments, range: &str, gate: Option<Gate>) -> anyhow::Result<(History, Results)> {
    let (plan, bench) = (arguments.flags.plan(&arguments.subjects)?, arguments.bench.clone());
    if plan.revision.is_some() || plan.shard.is_some() || plan.selections.iter().any(|selection| selection.sweep) {
        bail!("--revision, --shard and a sweep do not apply to a search; leave them out");
    }
    plan.warnings().iter().for_each(|warning| remark("warning", warning));
    let usual = || format!("cargo bench --no-run --bench {}", bench.as_deref().unwrap_or_default());
    let build = arguments.build.clone().unwrap_or_else(usual);
    let search = Search { range: range.into(), build, rebuilds: arguments.rebuild, plan, bench, gate };
    let mut meter = None;
    Ok(search.run(&host()?, &mut |event| match event {
        Event::Building(revision) => {
            meter = None;
            remark(
                "",
                &format!("Building {} {}", short(&revision.name), revision.subject.as_deref().unwrap_or_default()),
            );
        }
        Event::Round { members, is_recalled } => {
            meter = None;
            let names = Vec::from_iter(members.iter().map(|revision| short(&revision.name))).join(", ");
            remark("", &format!("{} {names}", if is_recalled { "Already timed:" } else { "Timing" }));
        }
        Event::Progress(progress) => meter.get_or_insert_with(Meter::new).show_run(progress),
    })?)
}
