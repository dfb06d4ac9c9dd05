//! `compare`: is the new side slower than the old?

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use ciphergauge_import::read_results;
use ciphergauge_measure::Plan;
use ciphergauge_service::{Conclusion, Request, Side, Sides};

use super::{
    answering::{ask, deliver},
    gate_flags::{GateFlags, remark_on},
    output::{Format, remark, warn_of_failures},
    output_files::{check_writable, is_stream, last_parts, report_format},
    plan_flags::PlanFlags,
    status::Status,
};

/// Say whether new is slower than old: two files, or two implementations timed side by side
#[derive(clap::Args)]
#[command(
    override_usage = "ciphergauge compare [OPTIONS] OLD NEW\n       ciphergauge compare [OPTIONS] [ALGORITHM]... --impl OLD,NEW",
    after_help = "Examples:\n  ciphergauge compare before.json after.json --fail-if-slower 3% --format markdown\n  \
    ciphergauge compare aes-128-gcm sha256 --library old=/opt/old/libcrypto.so --impl old,openssl"
)]
pub struct Arguments {
    /// Two results files or outputs of other tools; with --impl, the algorithms to time
    #[arg(value_name = "OLD NEW | ALGORITHM")]
    subjects: Vec<PathBuf>,

    #[command(flatten)]
    gate: GateFlags,

    /// Hold this implementation of the old file against that one of the new [default: those of the same name]
    #[arg(long = "match", value_name = "OLD,NEW", value_delimiter = ',', conflicts_with = "names")]
    matched: Vec<String>,

    /// Also write .html, .md, .tex, .csv or .svg; .json keeps a live run's results. May be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    flags: PlanFlags,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    for output in &arguments.outputs {
        report_format(output)?;
    }
    let sides = if arguments.flags.implementations.names.is_empty() { stored(&arguments) } else { live(&arguments) }?;
    let answer = ask(Request::Compare(sides, arguments.gate.gate()))?;
    let Conclusion::Comparison(compared) = &answer.conclusion else { unreachable!("a comparison was asked for") };
    if !answer.is_measured {
        warn_of_failures(&compared.findings.failures);
    }
    let status = deliver(&answer, &arguments.outputs, report_format, arguments.format)?;

    let lone = compared.findings.only_old.len() + compared.findings.only_new.len();
    if lone > 0 {
        remark("warning", &format!("Cases on one side only, which were not compared: {lone}."));
    }
    remark_on(compared.gate);
    Ok(status)
}

fn stored(arguments: &Arguments) -> anyhow::Result<Sides> {
    let [old, new] = &arguments.subjects[..] else {
        bail!(
            "give two files, as in `compare old.json new.json`, or two implementations to time, as in --impl openssl,rustcrypto"
        );
    };
    ensure!(
        arguments.flags.plan(&[""; 0])? == Plan::default(),
        "flags that say what to measure do not apply to two files; remove them, or add --impl OLD,NEW to measure now"
    );
    ensure!(!(is_stream(old) && is_stream(new)), "only one side can be standard input; save the other in a file");
    arguments.outputs.iter().try_for_each(|output| check_writable(output, &arguments.subjects))?;
    let matched = Some(arguments.matched.clone()).filter(|names| !names.is_empty()).map(|names| {
        let hint = "--match takes two implementations, the old file's and the new file's, as in --match openssl,ring";
        names.try_into().ok().context(hint)
    });
    // A folder may name its owner, so it is shown only if the files' names are alike.
    let shown_parts = if old.file_name() == new.file_name() { 2 } else { 1 };
    let side = |path: &Path| -> anyhow::Result<Side> {
        let title = last_parts(path, shown_parts);
        Ok(Side { title: title.display().to_string(), results: read_results(&[path])? })
    };
    Ok(Sides::Stored { old: side(old)?, new: side(new)?, matched: matched.transpose()? })
}

fn live(arguments: &Arguments) -> anyhow::Result<Sides> {
    if let Some(file) = arguments.subjects.iter().find(|each| each.is_file() && each.extension().is_some()) {
        bail!(
            "'{}' is a file, but --impl measures now; to choose implementations in files, use --match OLD,NEW",
            file.display()
        );
    }
    let plan = arguments.flags.plan(&arguments.subjects)?;
    arguments.outputs.iter().try_for_each(|output| arguments.flags.check_output(&plan, output))?;
    Ok(Sides::Live(plan))
}
