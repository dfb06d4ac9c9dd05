//! `verify`: the checks without the timing.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anyhow::{bail, ensure};
use ciphergauge_catalog::{Algorithm, select_among};
use ciphergauge_measure::{Depth, Plan, Tally, VectorFiles, verify_built_in};
use ciphergauge_report::{
    Align::{Left, Right},
    Cell, Document, Table, Tone, csv,
    figures::{count, counted},
    reason_line,
};

use super::{
    Status,
    implementations::{Implementations, host},
    output::{Format, json_array, remark},
    progress::Meter,
};

/// Check implementations against known answers and each other, or against vector files
#[derive(clap::Args)]
pub struct Arguments {
    /// CAVP .rsp, ACVP .json or Botan .vec files, or folders of them [default: the built-in checks]
    #[arg(value_name = "VECTOR_FILE_OR_FOLDER")]
    paths: Vec<PathBuf>,

    /// With files, the algorithm that their cases are of; without, check only these (names or globs, with commas between)
    #[arg(long = "algorithm", value_name = "NAME")]
    algorithms: Vec<String>,

    /// Also run the cases that take seconds: gigabyte hashes, heavy KDFs, generating long RSA keys, and the whole battery
    #[arg(long)]
    slow: bool,

    /// Give libraries only the first round of the battery; your own code still gets all of it
    #[arg(long, conflicts_with_all = ["slow", "paths"])]
    quick: bool,

    /// Take your own algorithms, libraries and workers from this plan
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,

    /// Let the plan load the libraries and start the commands that it names
    #[arg(long, requires = "plan")]
    trust_plan: bool,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    implementations: Implementations,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let plan =
        arguments.plan.as_deref().map(|path| Plan::read(path, arguments.trust_plan)).transpose()?.unwrap_or_default();
    let (names, sources) = (&arguments.implementations.names, arguments.implementations.added_to(plan.sources)?);
    let patterns = Vec::from_iter(arguments.algorithms.iter().flat_map(|list| names_in(list, &sources.algorithms)));
    let algorithms = select_among(&patterns, &sources.algorithms)?;
    let (host, mut meter) = (host()?, Meter::new());
    let mut progress = |done, what: &str| meter.show(done, || format!("checking {what}"));
    let (tallies, files) = if arguments.paths.is_empty() {
        let algorithms =
            if algorithms.is_empty() { [Algorithm::listed(), sources.algorithms.clone()].concat() } else { algorithms };
        let depth = if arguments.slow {
            Depth::Slow
        } else if arguments.quick {
            Depth::Quick
        } else {
            Depth::Usual
        };
        (verify_built_in(&algorithms, names, &sources, &host, depth, &mut progress)?, None)
    } else {
        let is_a_name =
            |path: &&PathBuf| !path.exists() && select_among(&[path.to_string_lossy()], &sources.algorithms).is_ok();
        if let Some(name) = arguments.paths.iter().find(is_a_name) {
            bail!("'{0}' is not a file; to check that algorithm, write --algorithm '{0}'", name.display());
        }
        ensure!(
            algorithms.len() <= 1,
            "with vector files, --algorithm names the one algorithm that their cases are of"
        );
        let files = VectorFiles::read(&arguments.paths, algorithms.first(), ciphergauge_rustcrypto::instance)?;
        (files.verify(names, &sources, &host, arguments.slow, &mut progress)?, Some(files))
    };
    drop(meter);
    if !host.is_cancelled() && files.is_none() && tallies.iter().all(|tally| tally.passed + tally.failed == 0) {
        bail!(
            "nothing could be checked: no chosen implementation has a chosen algorithm; `ciphergauge list` shows which do"
        );
    }
    arguments.format.print(|| document(&tallies), || json_array("checks", &tallies), || as_csv(&tallies))?;
    let refusals = files.as_ref().map_or(&[][..], |files| &files.refusals);
    refusals.iter().for_each(|refusal| remark("error", &refusal.to_string()));
    let idle = files.as_ref().filter(|_| !host.is_cancelled()).map(|files| files.idle(&tallies)).unwrap_or_default();
    for (file, reason, is_whole_argument) in &idle {
        remark(
            if *is_whole_argument { "error" } else { "warning" },
            &format!("nothing in '{file}' could run: {reason}"),
        );
    }
    Ok(match host.is_cancelled() {
        _ if tallies.iter().any(|tally| tally.failed > 0) => Status::CheckFailed,
        true => Status::Interrupted,
        false if !refusals.is_empty() || idle.iter().any(|(_, _, is_whole_argument)| *is_whole_argument) => {
            Status::BadUsage
        }
        false => Status::Done,
    })
}

/// A comma may also stand inside one name, as in `scrypt:n=16,r=1` and `SEA(96,8)/ECB`.
fn names_in(list: &str, own: &[Algorithm]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for piece in list.split(',').filter(|piece| !piece.trim().is_empty()) {
        let is_parameter = piece.split(':').next().is_some_and(|start| start.contains('='));
        match names.last_mut() {
            Some(last) if is_parameter || last.matches('(').count() > last.matches(')').count() => {
                *last += &format!(",{piece}")
            }
            _ => names.push(piece.trim().into()),
        }
    }
    let is_one_name = select_among(&names, own).is_err() && select_among(&[list], own).is_ok();
    if is_one_name || names.is_empty() { vec![list.into()] } else { names }
}

fn answer(tallies: &[Tally]) -> String {
    let total = |field: fn(&Tally) -> u64| tallies.iter().map(field).sum::<u64>();
    let (passed, failed, skipped) = (total(|it| it.passed), total(|it| it.failed), total(|it| it.skipped));
    let whose = |test: fn(&&Tally) -> bool| {
        Vec::from_iter(BTreeSet::from_iter(tallies.iter().filter(test).map(|tally| tally.implementation.as_str())))
    };
    let verdict = match (passed, failed) {
        (0, 0) => "Nothing could be checked.".into(),
        (_, 0) => {
            let implementations = counted(whose(|tally| tally.passed > 0).len() as u64, "implementation");
            format!("Nothing is wrong in {} of {implementations}.", counted(passed, "check"))
        }
        _ => {
            let names = whose(|tally| tally.failed > 0);
            let theirs = tallies.iter().filter(|tally| names.contains(&tally.implementation.as_str()));
            let checks = counted(theirs.map(|tally| tally.passed + tally.failed).sum(), "check");
            format!("Wrong: {} failed {} of {checks}.", names.join(", "), count(failed))
        }
    };
    if skipped > 0 { format!("{verdict} Another {} could not be made.", count(skipped)) } else { verdict }
}

fn document(tallies: &[Tally]) -> Document {
    let mut by_implementation: BTreeMap<&str, Vec<&Tally>> = BTreeMap::new();
    for tally in tallies {
        by_implementation.entry(&tally.implementation).or_default().push(tally);
    }
    let mut table = Table::new([
        ("implementation", Left),
        ("algorithms", Right),
        ("passed", Right),
        ("failed", Right),
        ("skipped", Right),
    ]);
    for (implementation, tallies) in by_implementation {
        let total = |field: fn(&Tally) -> u64| tallies.iter().map(|tally| field(tally)).sum::<u64>();
        let algorithms = tallies
            .iter()
            .filter(|tally| tally.passed + tally.failed > 0)
            .map(|tally| &tally.algorithm)
            .collect::<BTreeSet<_>>()
            .len() as u64;
        let failed = total(|tally| tally.failed);
        let failed = Cell::toned(count(failed), if failed == 0 { Tone::Good } else { Tone::Bad });
        table.row([
            implementation.into(),
            count(algorithms).into(),
            count(total(|tally| tally.passed)).into(),
            failed,
            count(total(|tally| tally.skipped)).into(),
        ]);
    }
    let mut document = Document::default();
    document.lead(answer(tallies));
    document.table(table);
    for (heading, lines) in [
        ("Failed", by_reason(tallies, |tally| &tally.failure_reasons)),
        ("Skipped", by_reason(tallies, |tally| &tally.skip_reasons)),
    ] {
        if !lines.is_empty() {
            document.heading(heading);
            document.list(lines);
        }
    }
    document
}

/// One line for each reason. A reason that several implementations give is said once.
fn by_reason(tallies: &[Tally], reasons: fn(&Tally) -> &Vec<String>) -> Vec<String> {
    let mut groups: BTreeMap<&str, [BTreeSet<&str>; 2]> = BTreeMap::new();
    for tally in tallies {
        for reason in reasons(tally) {
            let [implementations, algorithms] = groups.entry(reason).or_default();
            implementations.insert(&tally.implementation);
            algorithms.insert(&tally.algorithm);
        }
    }
    let everyone = tallies.iter().map(|tally| &tally.implementation).collect::<BTreeSet<_>>().len();
    let line = |(reason, [implementations, algorithms]): (&str, [BTreeSet<&str>; 2])| {
        let who = if implementations.len() == everyone && everyone > 1 {
            "all".into()
        } else {
            Vec::from_iter(implementations).join(", ")
        };
        reason_line(&who, &algorithms, reason)
    };
    groups.into_iter().map(line).collect()
}

fn as_csv(tallies: &[Tally]) -> String {
    let header =
        ["source", "algorithm", "implementation", "passed", "failed", "skipped", "reasons"].map(String::from).into();
    let row = |tally: &Tally| {
        let names = [&tally.source, &tally.algorithm, &tally.implementation].map(String::clone);
        let counts = [tally.passed, tally.failed, tally.skipped].map(|count| count.to_string());
        [&names[..], &counts, &[[&tally.failure_reasons[..], &tally.skip_reasons].concat().join("; ")]].concat()
    };
    csv([header].into_iter().chain(tallies.iter().map(row)))
}
