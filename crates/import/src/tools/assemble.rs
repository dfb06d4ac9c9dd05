//! Checks what the readers found and makes results of it.

use std::collections::{BTreeSet, HashSet};

use ciphergauge_results::{
    Case, Estimate, Grade, Library, Machine, Measurement, POSSIBLE_NS, Results, Run, Unmeasured, merge, wording::quoted,
};
use sha2::{Digest, Sha256};

use super::figure::{Draft, Figure, Speed};

pub(super) fn results(label: &str, drafts: Vec<Draft>) -> Result<Results, String> {
    drafts.iter().flat_map(|draft| &draft.figures).try_for_each(refuse_negative)?;
    let drafts: Vec<Draft> = drafts.into_iter().flat_map(part_repeats).collect();
    let ids: Vec<String> = drafts.iter().map(content_id).collect();
    // No tool says which machine it ran on, so each file stands for one.
    let machine = format!("{label}-{}", &ids[0][..4]);
    let versions: BTreeSet<(&str, Option<&str>)> =
        drafts.iter().map(|draft| (draft.library.as_str(), draft.version.as_deref())).collect();
    let runs = drafts.iter().zip(ids).map(|(draft, id)| {
        let has_rival = versions.iter().any(|(library, version)| {
            *library == draft.library && version.is_some() && *version != draft.version.as_deref()
        });
        let library = match &draft.version {
            Some(version) if has_rival => format!("{}-{version}", draft.library),
            _ => draft.library.clone(),
        };
        one_run(draft, Run { id, machine: machine.clone(), ..Run::default() }, &library)
    });
    let mut results = merge(runs);
    if results.measurements.is_empty() {
        let reason = results.skipped.first().map_or("", |skipped| &skipped.reason);
        return Err(format!("holds output of {}, but no usable figure ({reason}); run it again", drafts[0].tool));
    }
    warn_of_repeats(&mut results);
    Ok(results)
}

fn refuse_negative(figure: &Figure) -> Result<(), String> {
    match figure.speed {
        Speed::Bytes(rate) | Speed::Calls(rate) | Speed::Slope(rate) if rate < 0.0 => Err(format!(
            "has a negative figure, {}, on line {}: the tool's timer or counter was broken, so none of its figures \
             can be trusted; run it again",
            quoted(&figure.printed.text),
            figure.line
        )),
        _ => Ok(()),
    }
}

fn case(figure: &Figure, machine: &str, library: &str) -> Case {
    Case {
        machine: machine.into(),
        algorithm: figure.algorithm.clone(),
        implementation: figure.variant.as_ref().map_or(library.into(), |variant| format!("{library}/{variant}")),
        operation: figure.operation.clone(),
        operation_version: None,
        fresh_key: figure.fresh_key,
        in_place: figure.in_place,
        bytes: figure.bytes,
        threads: figure.threads,
        split: false,
    }
}

/// Where runs were pasted together without their banners, a case that comes again begins the next.
fn part_repeats(mut draft: Draft) -> Vec<Draft> {
    let figures = std::mem::take(&mut draft.figures);
    let (mut parts, mut seen) = (Vec::new(), HashSet::new());
    for figure in figures {
        let case = case(&figure, "", "");
        if seen.contains(&case) {
            seen.clear();
            let figures = std::mem::take(&mut draft.figures);
            let warnings = std::mem::take(&mut draft.warnings);
            parts.push(Draft { figures, warnings, ..draft.clone() });
        }
        seen.insert(case);
        draft.figures.push(figure);
    }
    parts.push(draft);
    parts
}

/// A digest of the figures alone, so that a run is recognised however it was saved.
fn content_id(draft: &Draft) -> String {
    let mut digest = Sha256::new_with_prefix(format!("{} {}\n", draft.library, draft.version.as_deref().unwrap_or("")));
    for figure in &draft.figures {
        let Figure { algorithm, operation, threads, .. } = figure;
        let (bytes, text) = (figure.bytes.unwrap_or(0), figure.printed.text.replace(',', "."));
        digest.update(format!("{algorithm} {operation} {bytes} {threads} {text}\n"));
    }
    digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn one_run(draft: &Draft, mut run: Run, library: &str) -> Results {
    let mut results = Results::default();
    let mut warnings = draft.warnings.clone();
    let mut implementations = BTreeSet::new();
    for figure in &draft.figures {
        let case = case(figure, &run.machine, library);
        implementations.insert(case.implementation.clone());
        match measurement(figure, &case) {
            Ok(measurement) => {
                warnings.extend(figure.assumed.iter().cloned());
                results.measurements.push(Measurement { run: Some(run.id.clone()), ..measurement });
            }
            Err(reason) => {
                warnings.push(format!("Skipped {} on line {}: {reason}.", quoted(&case.algorithm), figure.line));
                results.skipped.push(Unmeasured { case, reason: format!("line {}: {reason}", figure.line) });
            }
        }
    }
    let mut said = HashSet::new();
    warnings.retain(|warning| said.insert(warning.clone()));
    let described = |implementation| Library {
        implementation,
        name: draft.library.clone(),
        version: draft.version.clone(),
        ..Library::default()
    };
    run.libraries = implementations.into_iter().map(described).collect();
    results.machines.push(Machine { id: run.machine.clone(), ..Machine::default() });
    let (tool_version, command) = (draft.version.clone(), draft.command.clone());
    results.runs.push(Run { tool: draft.tool.into(), tool_version, command, warnings, ..run });
    results
}

fn measurement(figure: &Figure, case: &Case) -> Result<Measurement, String> {
    let (work, rate, bytes_per_second) = match (&figure.speed, figure.bytes) {
        (Speed::Absent(reason), _) => return Err((*reason).into()),
        (Speed::Bytes(_), None) => return Err("its message size is not in the file".into()),
        (Speed::Bytes(rate), Some(bytes)) => (bytes as f64, *rate, Some(*rate)),
        (Speed::Calls(rate), bytes) => (1.0, *rate, bytes.map(|bytes| bytes as f64 * rate)),
        (Speed::Slope(rate), _) => (1.0, *rate, Some(*rate)),
    };
    let ns = work * f64::from(figure.threads) * 1e9 / rate;
    if !POSSIBLE_NS.contains(&ns) {
        return Err(format!("{} {} is not a possible figure", quoted(&figure.printed.text), figure.printed.unit));
    }
    Ok(Measurement {
        bytes_per_second,
        notes: figure.notes.iter().cloned().chain(coarseness(&figure.printed.text)).collect(),
        printed: Some(figure.printed.clone()),
        ..Measurement::new(case.clone(), Estimate::bare(ns), Grade::Imported)
    })
}

fn coarseness(printed: &str) -> Option<String> {
    let digits: u32 = printed.replace(['.', ','], "").parse().ok().filter(|digits| (1..100).contains(digits))?;
    Some(format!("The tool printed so few digits that the last is worth {:.0}%.", 100.0 / f64::from(digits)))
}

fn warn_of_repeats(results: &mut Results) {
    let mut seen = HashSet::new();
    let repeats = results.measurements.iter().filter(|measurement| !seen.insert(&measurement.case)).count();
    if repeats > 0 {
        results.runs[0].warnings.push(format!(
            "Later runs measure {repeats} of the cases again, and all are kept as repeats on one machine. \
             If the machine or the options differed, give each run a file of its own."
        ));
    }
}
