//! Checks what the readers found and makes results of it.

use std::collections::{BTreeSet, HashSet};

use ciphergauge_results::{
    Case, Estimate, Footprint, Grade, Library, Machine, Measurement, Results, Run, Unmeasured, merge, wording::quoted,
};
use sha2::{Digest, Sha256};

use super::figure::{Draft, Figure, Speed, Work};

pub(super) fn results(label: &str, drafts: &[Draft]) -> Result<Results, String> {
    drafts.iter().flat_map(|draft| &draft.figures).try_for_each(refuse_negative)?;
    // No tool says which machine it ran on, so each file stands for one.
    let machine = format!("{label}-{}", &content_id(&drafts[0])[..4]);
    let results = merge(drafts.iter().map(|draft| one_run(draft, &machine)));
    if results.measurements.is_empty() {
        let reason = results.skipped.first().map_or("", |skipped| &skipped.reason);
        return Err(format!("holds output of {}, but no usable figure ({reason}); run it again", drafts[0].tool));
    }
    Ok(results)
}

fn refuse_negative(figure: &Figure) -> Result<(), String> {
    match figure.speed {
        Speed::Bytes(rate) | Speed::Calls(rate) | Speed::Slope(rate) | Speed::Time(rate) if rate < 0.0 => Err(format!(
            "has a negative figure, {}, on line {}: the tool's timer or counter was broken, so none of its figures \
             can be trusted; run it again",
            quoted(&figure.printed.text),
            figure.line
        )),
        _ => Ok(()),
    }
}

/// A digest of the figures alone, so that a run is recognised however it was saved.
fn content_id(draft: &Draft) -> String {
    let mut digest = Sha256::new_with_prefix(format!("{} {}\n", draft.library, draft.version.as_deref().unwrap_or("")));
    for figure in &draft.figures {
        let Figure { algorithm, operation, threads, .. } = figure;
        let (bytes, text) = (figure.bytes.unwrap_or(0), figure.printed.text.replace(',', "."));
        digest.update(format!("{algorithm} {operation} {bytes} {threads} {text}\n"));
        figure.series.iter().for_each(|part| digest.update(part));
    }
    digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn one_run(draft: &Draft, machine: &str) -> Results {
    let mut run = Run { id: content_id(draft), machine: machine.into(), ..Run::default() };
    let mut results = Results::default();
    let mut warnings = draft.warnings.clone();
    let mut implementations = BTreeSet::new();
    for figure in &draft.figures {
        let case = figure.case(machine, &draft.implementation);
        implementations.insert(case.implementation.clone());
        match measurement(figure, &case) {
            Ok(measurement) => {
                warnings.extend(figure.assumed.iter().cloned().chain(concurrency_warning(figure, &case)));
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
    let value = figure.ns()?;
    let calls_per_second = f64::from(figure.threads) * 1e9 / value;
    let bytes_per_second = match (&figure.speed, figure.bytes, figure.work) {
        (Speed::Bytes(rate) | Speed::Slope(rate), ..) => Some(*rate),
        (Speed::Calls(rate), Some(bytes), _) => Some(bytes as f64 * rate),
        (_, Some(bytes), _) => Some(bytes as f64 * calls_per_second),
        (_, None, Some(Work::Bytes([low, high]))) => Some(low.midpoint(high) * calls_per_second),
        _ => None,
    };
    let is_sound = |[low, high]: &[f64; 2]| (1e-9..=1.0).contains(low) && (1.0..1e9).contains(high);
    let [low, high] = [0, 1].map(|end| figure.spread.interval.filter(is_sound).map(|ends| value * ends[end]));
    let mut measurement = Measurement {
        bytes_per_second,
        notes: figure.notes.iter().cloned().chain(coarseness(&figure.printed.text)).collect(),
        printed: Some(figure.printed.clone()),
        in_flight: figure.in_flight,
        samples: figure.spread.samples,
        repeats_ns: figure.spread.repeats_ns.clone(),
        ..Measurement::new(case.clone(), Estimate { value, low, high }, Grade::Imported)
    };
    // A bare name of a KDF stands for our parameters, of which the tool's figure says nothing.
    if measurement.footprint.memory_bytes.is_some() && case.operation != "derive" {
        (measurement.footprint, measurement.standing) = (Footprint::default(), None);
    }
    Ok(measurement)
}

/// Says in every command that such a figure is not the time of a lone call.
fn concurrency_warning(figure: &Figure, case: &Case) -> Option<String> {
    let name = quoted(&case.implementation);
    match figure.in_flight {
        Some(in_flight) => Some(format!(
            "{name} was timed with {in_flight}. Its rates are their total, and give neither one call's time nor one \
             core's cost, so no model or count of cores is made from them."
        )),
        None => (case.threads > 1).then(|| {
            format!(
                "{name} was timed in {} processes or threads at once, and its rates are their total. A time is that \
                 of one among them, and is one core's cost only if each had a core to itself.",
                case.threads
            )
        }),
    }
}

fn coarseness(printed: &str) -> Option<String> {
    let digits: u32 = printed.replace(['.', ','], "").parse().ok().filter(|digits| (1..100).contains(digits))?;
    Some(format!("The tool printed so few digits that the last is worth {:.0}%.", 100.0 / f64::from(digits)))
}
