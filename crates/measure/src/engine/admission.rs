//! Which of a plan's trials can begin: those whose implementation is sound, and whose one call fits the budget.

use std::{collections::HashMap, time::Duration};

use ciphergauge_catalog::setting::BUDGET;

use super::ledger::Ledger;
use crate::{
    check::Checker,
    client::Trouble,
    error::PlanError,
    progress::{Progress, Stage},
    trial::Trial,
};

/// How long a plan without a budget waits for a quiet core, unless it has many cases.
pub(crate) const DEFAULT_BUDGET: Duration = Duration::from_secs(16);
/// How far a budget may be overrun so that every case gets a first sample.
pub(super) const GRACE: Duration = Duration::from_secs(3);
/// A check, a second opinion, one to find the pace, and a sample.
const CALLS_FOR_A_FIGURE: u32 = 4;

/// The others go to the ledger. Parameters that no implementation could finish within `budget` are an error.
pub(super) fn admit(
    trials: Vec<Trial>,
    budget: Option<Duration>,
    checker: &mut Checker,
    ledger: &mut Ledger,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Vec<Trial>, PlanError> {
    let strict_limit = budget.map(|budget| budget.min((budget + GRACE) / CALLS_FOR_A_FIGURE));
    let (longest_call, budget) = (strict_limit.unwrap_or(DEFAULT_BUDGET), budget.unwrap_or(DEFAULT_BUDGET));
    let (mut admitted, mut quickest_overruns) = (Vec::new(), HashMap::new());
    for trial in trials {
        progress(Progress { stage: Stage::Checking, done: 0.0, case: &ledger.case(&trial), sample: None });
        match checker.admit(trial.implementation, &trial.algorithm).and_then(|()| checker.overrun(&trial, longest_call))
        {
            Ok(None) => admitted.push(trial),
            Ok(Some(time)) => {
                let quickest = quickest_overruns.entry(trial.algorithm.clone()).or_insert(time);
                *quickest = time.min(*quickest);
                ledger.unmeasured(&trial, &Trouble::Absent(over_budget(time, budget)));
            }
            Err(trouble) => ledger.unmeasured(&trial, &trouble),
        }
    }
    match quickest_overruns.into_iter().find(|(algorithm, _)| admitted.iter().all(|each| each.algorithm != *algorithm))
    {
        Some((algorithm, time)) => {
            Err(PlanError::CallOverBudget { algorithm: algorithm.to_string(), reason: over_budget(time, budget) })
        }
        None => Ok(admitted),
    }
}

fn over_budget(time: Duration, budget: Duration) -> String {
    format!(
        "one call would take about {:.1} s, and a figure takes four: over the budget of {} s; choose lighter parameters, or allow more with {BUDGET}",
        time.as_secs_f64(),
        budget.as_secs_f32()
    )
}
