//! `compare`: is the new side slower than the old?

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{bail, ensure};
use ciphergauge_analysis::comparison::{Findings, Gate, NOISE_FLOOR, Rivals, Ruling, compare};
use ciphergauge_import::read_results;
use ciphergauge_measure::{Plan, Selection};
use ciphergauge_report::{ComparisonView, FileFormat, comparison_csv, comparison_document, describe_ruling};
use ciphergauge_results::{Case, Results};
use serde::Serialize;

use super::{
    Status,
    implementations::host,
    output::{Format, remark, warn_of_failures},
    output_files::{check_writable, is_stream, report_format, write_and_answer},
    progress,
    run::Cases,
};

/// Where no message is longer than this, a long one is timed too, to tell the fixed cost from the cost per byte.
const SHORT_BYTES: u64 = 256;
const YARDSTICK_BYTES: u64 = 16 << 10;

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

    /// Exit with 1 if a case's whole interval is more than this much slower, such as 3%
    #[arg(long, value_name = "PERCENT", value_parser = parse_percentage, allow_hyphen_values = true)]
    fail_if_slower: Option<f64>,

    /// Fail on undecided cases too; alone, it implies --fail-if-slower 1%
    #[arg(long)]
    strict: bool,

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
    cases: Cases,
}

fn parse_percentage(text: &str) -> Result<f64, String> {
    let percent = text.trim().strip_suffix('%').unwrap_or(text).trim().parse::<f64>().ok();
    match percent.filter(|percent| percent.is_finite() && *percent >= 0.0) {
        Some(percent) if !text.contains('%') && percent > 0.0 && percent < 1.0 => {
            Err(format!("it could mean {percent}% or a share of the whole; add the percent sign, as in 0.5% or 3%"))
        }
        Some(percent) => Ok(percent / 100.0),
        None => Err("write a percentage of zero or more, as in 3%".into()),
    }
}

struct Compared {
    findings: Findings,
    titles: [String; 2],
    /// What a live comparison measured.
    results: Option<Results>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    for output in &arguments.outputs {
        report_format(output)?;
    }
    let compared =
        if arguments.cases.implementations.names.is_empty() { stored(&arguments) } else { live(&arguments) }?;
    let Compared { findings, results, .. } = &compared;
    let limit = arguments.fail_if_slower.or(arguments.strict.then_some(NOISE_FLOOR));
    let ruling = limit.map(|limit| Gate { limit, is_strict: arguments.strict }.rule(findings));
    deliver(&compared, ruling, &arguments)?;

    let lone = findings.only_old.len() + findings.only_new.len();
    if lone > 0 {
        remark("warning", &format!("Cases on one side only, which were not compared: {lone}."));
    }
    if let Some(ruling) = ruling.filter(|ruling| !ruling.passed || ruling.undecided > 0) {
        let remedy = if ruling.passed { " With --strict, an unsure or undecided case fails." } else { "" };
        remark(if ruling.passed { "warning" } else { "" }, &(describe_ruling(ruling) + remedy));
    }
    Ok(match results.as_ref().map(Status::of_results) {
        Some(status) if status != Status::Done => status,
        _ if !findings.failures.is_empty() || ruling.is_some_and(|ruling| !ruling.passed) => Status::CheckFailed,
        _ => Status::Done,
    })
}

fn stored(arguments: &Arguments) -> anyhow::Result<Compared> {
    let [old_path, new_path] = &arguments.subjects[..] else {
        bail!(
            "give two files, as in `compare old.json new.json`, or two implementations to time, as in --impl openssl,rustcrypto"
        );
    };
    ensure!(
        arguments.cases.plan(&[])? == Plan { selections: vec![Selection::default()], ..Plan::default() },
        "flags that say what to measure do not apply to two files; remove them, or add --impl OLD,NEW to measure now"
    );
    ensure!(
        !(is_stream(old_path) && is_stream(new_path)),
        "only one side can be standard input; save the other in a file"
    );
    arguments.outputs.iter().try_for_each(|output| check_writable(output, &arguments.subjects))?;
    let (old, new) = (read_results(&[old_path])?, read_results(&[new_path])?);
    let rivals = match &arguments.matched[..] {
        [] => Rivals::found(&old, &new),
        [old_name, new_name] => Rivals::named(&old, old_name, &new, new_name),
        _ => bail!("--match takes two implementations, the old file's and the new file's, as in --match openssl,ring"),
    };
    let mut findings = compare(&old, &new, &rivals, None);
    findings.inherit_warnings(&old, &new);
    findings.warnings.iter().for_each(|warning| remark("warning", warning));
    warn_of_failures(&findings.failures);
    if findings.comparisons.is_empty() && findings.failures.is_empty() {
        let remedy = match rivals.is_empty() {
            true => "name the two implementations with --match OLD,NEW",
            false => "measure the same algorithms, operations and sizes on both sides",
        };
        bail!("the two files have no case in common; {remedy}\nold has{}\nnew has{}", contents(&old), contents(&new));
    }
    // A folder may name its owner, so it is shown only if the files' names are alike.
    let is_ambiguous = old_path.file_name() == new_path.file_name();
    let title = |path: &Path| {
        let hidden = path.iter().count().saturating_sub(if is_ambiguous { 2 } else { 1 });
        path.iter().skip(hidden).collect::<PathBuf>().display().to_string()
    };
    Ok(Compared { findings, titles: [title(old_path), title(new_path)], results: None })
}

fn live(arguments: &Arguments) -> anyhow::Result<Compared> {
    let [old, new] = match &arguments.cases.implementations.names[..] {
        [old, new] if ![old, new].iter().any(|name| name.trim().eq_ignore_ascii_case("all")) => [old, new],
        _ => bail!(
            "--impl takes exactly two implementations, old and new, as in --impl openssl,rustcrypto; `run` ranks more"
        ),
    };
    ensure!(
        !old.trim().eq_ignore_ascii_case(new.trim()),
        "--impl names '{old}' twice; to hold a library against itself, give it two labels with --library"
    );
    if let Some(file) = arguments.subjects.iter().find(|each| each.is_file() && each.extension().is_some()) {
        bail!(
            "'{}' is a file, but --impl measures now; to choose implementations in files, use --match OLD,NEW",
            file.display()
        );
    }
    let algorithms: Vec<String> = arguments.subjects.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    let mut plan = arguments.cases.plan(&algorithms)?;
    arguments.outputs.iter().try_for_each(|output| arguments.cases.check_output(&plan, output))?;
    let is_short = |each: &Selection| each.sizes.iter().max().is_some_and(|longest| *longest <= SHORT_BYTES);
    let yardstick = plan.selections.iter().all(is_short).then_some(YARDSTICK_BYTES);
    plan.selections.iter_mut().for_each(|selection| selection.sizes.extend(yardstick));

    let results = progress::measure(&plan, &host()?)?;
    let mut findings = compare(&results, &results, &Rivals::named(&results, old, &results, new), yardstick);
    findings.warnings.iter().for_each(|warning| remark("warning", warning));
    findings.warnings.extend(results.warnings().into_iter().map(String::from));
    if findings.comparisons.is_empty() && Status::of_results(&results) == Status::Done {
        let reasons: BTreeSet<String> = findings
            .skipped
            .iter()
            .map(|it| format!("\n  {} in {}: {}", it.case.algorithm, it.case.implementation, it.reason))
            .collect();
        bail!(
            "'{old}' and '{new}' have no case in common; `ciphergauge list` shows what each has{}",
            String::from_iter(reasons)
        );
    }
    Ok(Compared { findings, titles: [old.clone(), new.clone()], results: Some(results) })
}

/// A line for each thing in which two cases must agree.
fn contents(results: &Results) -> String {
    const MOST_NAMED: usize = 12;
    let line = |what: &str, field: fn(&Case) -> Option<String>| {
        let mut seen = BTreeSet::new();
        let values = results.measurements.iter().filter_map(|each| field(&each.case));
        let named: Vec<String> = values.filter(|value| seen.insert(value.clone())).take(MOST_NAMED + 1).collect();
        let more = if named.len() > MOST_NAMED { " and more" } else { "" };
        format!("\n  {what}: {}{more}", named[..named.len().min(MOST_NAMED)].join(", "))
    };
    if results.measurements.is_empty() {
        return " no measurements".into();
    }
    [
        line("machines", |case| Some(case.machine.clone())),
        line("implementations", |case| Some(case.implementation.clone())),
        line("algorithms", |case| Some(case.algorithm.clone())),
        line("operations", |case| Some(case.operation.clone())),
        line("bytes", |case| Some(case.bytes?.to_string())),
        line("threads", |case| Some(case.threads.to_string())),
    ]
    .concat()
}

/// A `.json` file holds the results of a live comparison, and otherwise the answer.
fn deliver(compared: &Compared, ruling: Option<Ruling>, arguments: &Arguments) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Answer<'a> {
        #[serde(flatten)]
        findings: &'a Findings,
        gate: Option<Ruling>,
    }
    let Compared { findings, titles: [old, new], results } = compared;
    let document = |view| comparison_document(findings, [old, new], ruling, view);
    let json =
        || serde_json::to_string_pretty(&Answer { findings, gate: ruling }).expect("plain data serialises") + "\n";
    let contents = |output: &Path| {
        Ok(match report_format(output)? {
            None => results.as_ref().map_or_else(json, Results::to_json),
            Some(FileFormat::Csv) => comparison_csv(findings),
            Some(FileFormat::Markdown) => document(ComparisonView::Summary).to_markdown(),
            Some(format) => document(ComparisonView::Page).render(format),
        })
    };
    let has_nothing = findings.comparisons.is_empty() && findings.failures.is_empty();
    let view = if arguments.format == Format::Markdown { ComparisonView::Summary } else { ComparisonView::Tables };
    let answer = || arguments.format.print(|| document(view), json, || comparison_csv(findings));
    write_and_answer(&arguments.outputs, has_nothing, contents, answer)
}
