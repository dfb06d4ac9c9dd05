//! `doctor`: the machine, what is installed, and whether each library uses the CPU's AES and SHA instructions.

use ciphergauge_catalog::format_size;
use ciphergauge_measure::{Acceleration, Clock, Diagnosis, Finding, Noise, Verdict, diagnose};
use ciphergauge_report::{
    Align::Left,
    Cell, Document, Table, Tone, csv,
    figures::{count, counted, number},
};
use ciphergauge_results::Machine;

use super::{
    Status,
    implementations::{Implementations, host},
    output::{Format, warn_about},
    progress::Meter,
};

/// Examine this machine: its CPU, clock and noise, its libraries, and which of them use the AES and SHA instructions
#[derive(clap::Args)]
pub struct Arguments {
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    implementations: Implementations,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let (implementations, host, mut meter) = (&arguments.implementations, host()?, Meter::new());
    let diagnosis =
        diagnose(&implementations.names, &implementations.sources()?, &host, &mut |progress| meter.show_run(progress));
    drop(meter);
    if host.is_cancelled() {
        return Ok(Status::Interrupted);
    }
    let diagnosis = diagnosis?;
    warn_about(&diagnosis.results);
    let json = || serde_json::to_string_pretty(&diagnosis).expect("plain data serialises") + "\n";
    arguments.format.print(|| document(&diagnosis), json, || as_csv(&diagnosis.implementations))?;
    Ok(if diagnosis.has_failure { Status::CheckFailed } else { Status::Done })
}

fn answer(diagnosis: &Diagnosis) -> String {
    let findings = &diagnosis.implementations;
    let found = counted(findings.iter().filter(|finding| finding.available).count() as u64, "implementation");
    let idle = |subject: &str, verdict: fn(&Finding) -> &Option<Verdict>| {
        let is_idle = |it: &&Finding| verdict(it).as_ref().is_some_and(|it| it.verdict == Acceleration::NotInUse);
        let names = Vec::from_iter(findings.iter().filter(is_idle).map(|finding| finding.implementation.as_str()));
        (!names.is_empty()).then(|| format!(" No {subject} instructions are used by {}.", names.join(", ")))
    };
    let idle = [idle("AES", |finding| &finding.aes), idle("SHA", |finding| &finding.sha)];
    let failure = if diagnosis.has_failure { " At least one has failed a check." } else { "" };
    let noise = quiet_percent(&diagnosis.noise).map(|percent| format!(" The core was quiet {percent}% of the time."));
    format!("Found {found}.{failure}{}", String::from_iter(idle.into_iter().chain([noise]).flatten()))
}

fn quiet_percent(noise: &Noise) -> Option<u64> {
    Some(100 * noise.quiet_samples? / noise.samples)
}

fn document(diagnosis: &Diagnosis) -> Document {
    let findings = &diagnosis.implementations;
    let mut document = Document::default();
    document.lead(answer(diagnosis));
    document.heading("Machine");
    document.list(
        describe_machine(&diagnosis.machine)
            .chain([describe_clock(&diagnosis.clock), describe_noise(&diagnosis.noise)]),
    );
    let mut found = Table::new([("implementation", Left), ("library", Left), ("file", Left)]);
    let mut verdicts =
        Table::new([("implementation", Left), ("for", Left), ("instructions", Left), ("evidence", Left)]);
    for finding in findings.iter().filter(|finding| finding.started) {
        found.row([
            finding.implementation.clone(),
            describe_library(finding),
            finding.file.clone().unwrap_or_default(),
        ]);
        for (subject, verdict) in [("AES", &finding.aes), ("SHA", &finding.sha)] {
            if let Some(verdict) = verdict {
                verdicts.row([
                    finding.implementation.as_str().into(),
                    subject.into(),
                    cell(verdict),
                    verdict.reason.as_str().into(),
                ]);
            }
        }
    }
    for (heading, table) in [("Found", found), ("Acceleration", verdicts)] {
        if !table.rows.is_empty() {
            document.heading(heading);
            document.table(table.without_empty_columns());
        }
    }
    let idle = findings.iter().filter(|finding| finding.available && !finding.started);
    let idle: Vec<&str> = idle.map(|finding| finding.implementation.as_str()).collect();
    if !idle.is_empty() {
        document.heading("Runtimes");
        document.paragraph(format!(
            "Found the toolchains and packages of {}. `ciphergauge doctor --impl all` builds their workers and examines them too.",
            idle.join(", ")
        ));
    }
    let missing =
        findings.iter().filter_map(|finding| Some(format!("{}: {}", finding.implementation, finding.reason.as_ref()?)));
    if findings.iter().any(|finding| !finding.available) {
        document.heading("Missing");
        document.list(missing);
    }
    document
}

fn describe_machine(machine: &Machine) -> impl Iterator<Item = String> {
    let line = |label: &str, facts: &[Option<String>]| {
        let facts: Vec<&str> = facts.iter().flatten().map(String::as_str).filter(|fact| !fact.is_empty()).collect();
        (!facts.is_empty()).then(|| format!("{label}: {}", facts.join(", ")))
    };
    let caches = machine.caches.iter().map(|cache| Some(format!("L{} {}", cache.level, format_size(cache.bytes))));
    let cores = machine.cores.map(|cores| counted(cores.into(), "core"));
    let is_virtual = (machine.virtualised == Some(true)).then(|| "in a virtual machine".into());
    [
        line("CPU", &[machine.cpu.clone(), machine.cpu_model.clone(), cores, is_virtual]),
        line("Features", &[Some(machine.features.join(" "))]),
        line("Caches", &caches.collect::<Vec<_>>()),
        line("System", &[machine.os.clone(), machine.kernel.clone(), machine.architecture.clone()]),
    ]
    .into_iter()
    .flatten()
}

fn describe_clock(clock: &Clock) -> String {
    match (clock.mhz, &clock.cycles_method) {
        (Some(mhz), Some(method)) => format!("Clock: {} MHz as measured. Cycles are {method}", number(mhz)),
        _ => "Clock: its rate could not be measured, so figures will have no cycles".into(),
    }
}

fn describe_noise(noise: &Noise) -> String {
    let Some(percent) = quiet_percent(noise) else {
        return "Noise: other work on a core cannot be seen here, so figures will be graded unwitnessed".into();
    };
    let advice = match percent {
        50.. => "a good time to measure",
        5.. => "runs will wait for quiet moments",
        _ => "stop other work, or give runs a longer --budget",
    };
    format!("Noise: {percent}% of {} samples had a quiet core; {advice}", count(noise.samples))
}

/// A list of versions, as RustCrypto has, is left to the JSON.
fn describe_library(finding: &Finding) -> String {
    let version = finding.version.iter().filter(|version| version.len() <= 48);
    finding.library.iter().chain(version).cloned().collect::<Vec<_>>().join(" ")
}

fn cell(verdict: &Verdict) -> Cell {
    let text = verdict.verdict.describe();
    match verdict.verdict {
        Acceleration::InUse => Cell::toned(text, Tone::Good),
        Acceleration::NotInUse => Cell::toned(text, Tone::Doubtful),
        Acceleration::CannotTell => text.into(),
    }
}

fn as_csv(findings: &[Finding]) -> String {
    let header = [
        "implementation",
        "available",
        "reason",
        "library",
        "version",
        "file",
        "aes",
        "aes_reason",
        "sha",
        "sha_reason",
    ];
    let row = |finding: &Finding| {
        let facts = [&finding.reason, &finding.library, &finding.version, &finding.file]
            .map(|fact| fact.clone().unwrap_or_default());
        let verdicts = [&finding.aes, &finding.sha].map(|verdict| match verdict {
            Some(verdict) => [verdict.verdict.describe().into(), verdict.reason.clone()],
            None => Default::default(),
        });
        [&[finding.implementation.clone(), finding.available.to_string()][..], &facts, verdicts.as_flattened()].concat()
    };
    csv([header.map(String::from).into()].into_iter().chain(findings.iter().map(row)))
}
