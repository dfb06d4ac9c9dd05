//! A comparison's answer in plain words.

use ciphergauge_analysis::comparison::{Comparison, Findings, NOISE_FLOOR, Verdict};
use ciphergauge_catalog::format_size;
use ciphergauge_results::Case;

use super::naming::{Naming, operations};
use crate::{
    distinct,
    figures::{counted, number},
    lists::first_few,
};

const MOST_NAMED: usize = 3;

/// What changed, and then what could not be compared. `titles` name the old and the new side.
pub(super) fn answer(findings: &Findings, titles: [&str; 2], naming: Naming) -> String {
    let failed = distinct(
        findings.failures.iter().map(|each| name(&each.case, &each.case, Naming { implementations: true, ..naming })),
    );
    let missing = Vec::from_iter(findings.only_old.iter().map(|case| {
        let implementations = naming.implementations || !findings.old.implementations.contains(&case.implementation);
        let machines = naming.machines || findings.old.machines.iter().any(|machine| machine.id != case.machine);
        name(case, case, Naming { implementations, machines })
    }));
    let cases = |names: &[String]| counted(names.len() as u64, "case");
    let verb = if missing.len() == 1 { "is" } else { "are" };
    let sentences = [
        Some(changes(findings, titles, naming)),
        (!failed.is_empty()).then(|| format!("{} failed: {}.", cases(&failed), first_few(MOST_NAMED, &failed))),
        (!missing.is_empty()).then(|| {
            format!(
                "{} of the old side {verb} missing from the new: {}.",
                cases(&missing),
                first_few(MOST_NAMED, &missing)
            )
        }),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

/// A slowdown is the whole answer, unless an undecided case may be slower still.
fn changes(findings: &Findings, titles: [&str; 2], naming: Naming) -> String {
    let all = &findings.comparisons;
    if all.is_empty() {
        return "Nothing could be compared.".into();
    }
    let [slower, faster, unsure] =
        [Verdict::Slower, Verdict::Faster, Verdict::Unsure].map(|verdict| largest_first(all, verdict));
    let name = |each: &Comparison| name(&each.old, &each.new, naming);
    let got = |cases: &[&Comparison], word: &str| match cases {
        [only] => format!("{} got {word}: it takes {}", name(only), change(only)),
        _ => {
            let named = Vec::from_iter(cases.iter().map(|each| format!("{} takes {}", name(each), change(each))));
            format!("{} got {word}: {}", counted(cases.len() as u64, "case"), first_few(MOST_NAMED, &named))
        }
    };
    let [old, new] = if titles[0] == titles[1] { ["old", "new"] } else { titles };
    // A large change that lacks an interval, as another tool's may, must not pass for none.
    let worst = slower.first().map_or(1.0 + NOISE_FLOOR, |each| each.ratio.value);
    let suspect = unsure.iter().find(|each| each.ratio.value > worst);
    let doubt = (!unsure.is_empty() && (slower.is_empty() || suspect.is_some())).then(|| {
        let suspect = suspect.map(|each| format!("; {} seems to take {}", name(each), change(each)));
        format!(" {} could not be decided{}.", counted(unsure.len() as u64, "case"), suspect.unwrap_or_default())
    });
    let doubt = doubt.unwrap_or_default();
    if !slower.is_empty() {
        return format!("From {old} to {new}, {}.{doubt}", got(&slower, "slower"));
    }
    let is_whole = findings.only_old.is_empty() && findings.failures.is_empty() && findings.unreached == 0;
    let nothing = if is_whole { "nothing" } else { "nothing that was compared" };
    let verb = if unsure.is_empty() { "got" } else { "is shown to be" };
    let gain = if faster.is_empty() { String::new() } else { format!(", and {}", got(&faster, "faster")) };
    format!("From {old} to {new}, {nothing} {verb} slower{gain}.{doubt}")
}

/// Those with one verdict. A change counts by its factor, so that half the time ranks with twice the time.
pub(super) fn largest_first(comparisons: &[Comparison], verdict: Verdict) -> Vec<&Comparison> {
    let mut found = Vec::from_iter(comparisons.iter().filter(|each| each.verdict == verdict));
    found.sort_by(|a, b| b.ratio.value.ln().abs().total_cmp(&a.ratio.value.ln().abs()));
    found
}

/// Continues "it takes".
fn change(comparison: &Comparison) -> String {
    match comparison.ratio.value {
        ratio @ 2.0.. => format!("{} times as long", number(ratio)),
        ratio @ 1.0.. => format!("{}% longer", number(100.0 * (ratio - 1.0))),
        ratio => format!("{}% less time", number(100.0 * (1.0 - ratio))),
    }
}

/// Such as `sha256 (digest) at 16 B`.
fn name(old: &Case, new: &Case, naming: Naming) -> String {
    let size = new.bytes.map(|bytes| format!(" at {}", format_size(bytes))).unwrap_or_default();
    format!("{} ({}){size}", new.algorithm, naming.label([operations(old, new)], old, new))
}
