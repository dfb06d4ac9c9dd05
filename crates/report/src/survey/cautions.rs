//! What went wrong or is in doubt.

use std::collections::BTreeSet;

use ciphergauge_catalog::setting::BUDGET;
use ciphergauge_results::Grade;

use super::names::Survey;
use crate::{
    distinct,
    figures::{count, counted},
    grouped,
    lists::{at_most, in_words},
    reasons::by_reason,
};

const MOST_OF_A_KIND: usize = 8;

pub fn lines(survey: &Survey) -> Vec<String> {
    let results = survey.results;
    let failed = by_reason(results.failures.iter()).into_iter().map(|line| format!("Failed, with no figure: {line}"));
    let noisy = Vec::from_iter(
        results.measurements.iter().filter(|each| each.grade == Grade::Noisy && !each.behaviour.is_erratic),
    );
    let noise = (!noisy.is_empty()).then(|| {
        let affected = grouped(noisy.iter(), |each| survey.owner(&each.case)).into_iter().map(|(owner, cases)| {
            format!("{owner} ({})", in_words(BTreeSet::from_iter(cases.iter().map(|each| &each.case.algorithm))))
        });
        format!(
            "Noisy: {} of {} had too few quiet samples, in {}. Repeat the run on an idle machine or with a longer {BUDGET}.",
            count(noisy.len() as u64),
            counted(results.measurements.len() as u64, "measurement"),
            in_words(affected)
        )
    });
    let unsteady = results.measurements.iter().filter_map(|each| {
        let (cause, owner) = (each.behaviour.cause()?, survey.owner(&each.case));
        let doubt = if each.behaviour.is_erratic { ", and could not be pinned down" } else { "" };
        Some(format!(
            "Uneven: through {cause}, the mean of {} in {owner} is not its median{doubt}.",
            each.case.algorithm
        ))
    });
    let interruption = results.runs.iter().any(|run| run.interrupted);
    let interruption = interruption.then(|| "Interrupted: a run was stopped before it had finished.".into());
    let warnings = results.runs.iter().flat_map(|run| {
        let source = if survey.names_machines() { format!(" for {}", run.machine) } else { String::new() };
        run.warnings.iter().map(move |warning| format!("Warning{source}: {warning}"))
    });
    [
        at_most(MOST_OF_A_KIND, failed.collect(), "kinds of failure are in the full table"),
        crate::leaks::cautions(results),
        noise.into_iter().chain(crate::load::caution(results)).chain(interruption).collect(),
        at_most(MOST_OF_A_KIND, distinct(unsteady), "uneven costs are in the full table"),
        at_most(MOST_OF_A_KIND, distinct(warnings), "warnings are in the results file"),
    ]
    .concat()
}
