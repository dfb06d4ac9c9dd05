//! A short examination: the machine, its noise now, what is installed, and what uses the CPU's AES and SHA instructions.

mod verdict;

use std::time::Duration;

use ciphergauge_contestants::MASKED_SUFFIX;
use ciphergauge_results::{Case, Grade, Machine, Measurement, Results};
use ciphergauge_runtimes::{packages, runtimes};
use serde::Serialize;
use verdict::{AES_PROBES, Evidence, Probe, SHA_PROBES, judge};
pub use verdict::{Acceleration, Verdict};

use crate::{
    client::{Host, printable},
    engine::{out_of_budget, run},
    error::PlanError,
    plan::{Plan, Selection, Sources},
    progress::Progress,
    roster::{Member, Roster},
};

const BYTES: u64 = 16 << 10;
const BUDGET: Duration = Duration::from_millis(2500);
/// The most that a busy sibling thread adds to code that waits on its own results, as all the probes' limits assume.
const NOISY_INFLATION: f64 = 1.5;

#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub machine: Machine,
    pub clock: Clock,
    pub noise: Noise,
    pub implementations: Vec<Finding>,
    /// The probes' figures, with any failures and warnings.
    #[serde(skip)]
    pub results: Results,
    /// Whether an implementation crashed or failed a check, or the user's own could not be started.
    #[serde(skip)]
    pub has_failure: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Clock {
    pub mhz: Option<f64>,
    pub cycles_method: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Noise {
    pub samples: u64,
    /// `None` where there are no witnesses to tell.
    pub quiet_samples: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Finding {
    pub implementation: String,
    pub available: bool,
    /// Why it is not available.
    pub reason: Option<String>,
    /// False for a runtime of which only the toolchain was looked for.
    pub started: bool,
    pub library: Option<String>,
    pub version: Option<String>,
    /// `None` for code that is part of ciphergauge.
    pub file: Option<String>,
    /// `None` if it lacks the algorithm, or was not started.
    pub aes: Option<Verdict>,
    pub sha: Option<Verdict>,
}

/// Examines the named implementations. No names stand for the default set and a look for each runtime's toolchain.
pub fn diagnose(
    names: &[String],
    sources: &Sources,
    host: &Host,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Diagnosis, PlanError> {
    let mut roster = Roster::new(host, sources)?;
    let (mut findings, mut participants, mut has_failure) = (Vec::new(), Vec::new(), false);
    for member in roster.named(names)? {
        let finding = meet(&mut roster, member);
        has_failure |= roster.attendance(member).is_err_and(|trouble| trouble.is_failure());
        if finding.available {
            participants.push(finding.implementation.clone());
        }
        let masked_name = format!("{}{MASKED_SUFFIX}", finding.implementation);
        let masked = roster.members().find(|each| finding.available && roster.name(*each) == masked_name);
        findings.push(finding);
        match masked.map(|masked| meet(&mut roster, masked)) {
            Some(masked) if masked.available => participants.push(masked_name),
            Some(masked) if !names.contains(&masked_name) => findings.push(masked),
            _ => {}
        }
    }
    drop(roster);
    let results = run(&plan(participants, sources), host, progress, true)?;
    let machine = results.machines[0].clone();
    for finding in findings.iter_mut().filter(|finding| finding.available) {
        let verdict =
            |probes, features| verdict(&results, &finding.implementation, probes, cpu_has(&machine, features));
        (finding.aes, finding.sha) = (verdict(AES_PROBES, &["aes"]), verdict(SHA_PROBES, &["sha", "sha2"]));
    }
    if names.is_empty() {
        let runtimes = runtimes().into_iter().map(|(name, found)| (name.to_owned(), found)).chain(packages());
        let unmet = Vec::from_iter(runtimes.filter(|(name, _)| findings.iter().all(|it| it.implementation != *name)));
        findings.extend(unmet.into_iter().map(|(implementation, found)| Finding {
            implementation,
            available: found.is_ok(),
            reason: found.err(),
            ..Finding::default()
        }));
    }
    let clock = Clock { mhz: results.runs[0].mhz, cycles_method: results.runs[0].cycles_method.clone() };
    has_failure |= !results.failures.is_empty();
    Ok(Diagnosis { machine, clock, noise: noise(&results), implementations: findings, results, has_failure })
}

fn meet(roster: &mut Roster, member: Member) -> Finding {
    let implementation = roster.name(member).to_owned();
    match roster.greeting(member) {
        Err(trouble) => Finding { implementation, reason: Some(trouble.to_string()), ..Finding::default() },
        Ok(greeting) => Finding {
            implementation,
            available: true,
            started: true,
            library: greeting.get("library").map(printable),
            version: greeting.get("version").map(|version| version.replace(char::is_control, " ")),
            file: greeting.get("file").filter(|file| roster.host.executable.as_os_str() != *file).map(printable),
            ..Finding::default()
        },
    }
}

fn plan(participants: Vec<String>, sources: &Sources) -> Plan {
    let selection = |algorithms, implementations| Selection {
        algorithms,
        implementations,
        sizes: vec![BYTES],
        ..Selection::default()
    };
    let probes = AES_PROBES.iter().chain(SHA_PROBES).map(|probe| probe.algorithm.into()).collect();
    // This one is always there, so the clock and the noise are read whatever else is missing.
    let mut selections = vec![selection(vec!["null".into()], vec!["builtin/portable".into()])];
    selections.extend((!participants.is_empty()).then(|| selection(probes, participants)));
    Plan { selections, sources: sources.clone(), budget: Some(BUDGET), ..Plan::default() }
}

fn cpu_has(machine: &Machine, features: &[&str]) -> Option<bool> {
    let is_known = matches!(machine.architecture.as_deref(), Some("x86_64" | "aarch64"));
    is_known.then(|| machine.features.iter().any(|feature| features.contains(&feature.as_str())))
}

/// `None` if the implementation offers none of `probes`.
fn verdict(results: &Results, implementation: &str, probes: &[Probe], cpu_has: Option<bool>) -> Option<Verdict> {
    let is_probe = |case: &Case| {
        case.implementation == implementation && probes.iter().any(|probe| probe.algorithm == case.algorithm)
    };
    let evidence: Vec<Evidence> = probes.iter().filter_map(|probe| evidence(results, implementation, *probe)).collect();
    if !evidence.is_empty() {
        return Some(judge(cpu_has, &evidence));
    }
    let late = results.skipped.iter().filter(|skipped| skipped.reason == out_of_budget().to_string());
    let unmeasured = results.failures.iter().chain(late).find(|unmeasured| is_probe(&unmeasured.case))?;
    Some(Verdict { verdict: Acceleration::CannotTell, reason: format!("{} has no figure", unmeasured.case.algorithm) })
}

fn evidence(results: &Results, implementation: &str, probe: Probe) -> Option<Evidence> {
    let find = |implementation: &str| {
        let is_wanted =
            |each: &&Measurement| each.case.implementation == implementation && each.case.algorithm == probe.algorithm;
        results.measurements.iter().find(is_wanted)
    };
    let (plain, masked) = (find(implementation)?, find(&format!("{implementation}{MASKED_SUFFIX}")));
    Some(Evidence {
        probe,
        cycles_per_byte: plain.cycles.map(|cycles| cycles.value / BYTES as f64),
        slow_down_when_masked: masked.map(|masked| masked.ns.value / plain.ns.value),
        most_inflation: match plain.grade {
            _ if cfg!(debug_assertions) && implementation == "rustcrypto" => f64::INFINITY,
            Grade::Quiet => 1.0,
            _ => NOISY_INFLATION,
        },
    })
}

fn noise(results: &Results) -> Noise {
    let witnessed = || results.measurements.iter().filter(|each| each.grade != Grade::Unwitnessed);
    match witnessed().filter_map(|each| each.samples).sum() {
        0 => Noise { samples: results.measurements.iter().filter_map(|each| each.samples).sum(), quiet_samples: None },
        samples => Noise { samples, quiet_samples: Some(witnessed().filter_map(|each| each.quiet_samples).sum()) },
    }
}
