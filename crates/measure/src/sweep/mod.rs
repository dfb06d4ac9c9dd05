//! Chooses sizes for a model as the run goes: an outline, then stages that measure where the model knows least.
//!
//! Each stage is an ordinary run. Together they keep one budget and give the results of one run.

mod sizes;
#[cfg(test)]
mod tests;

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use ciphergauge_analysis::{model::Series, summary::LEAST_PROCESSES};
use ciphergauge_catalog::setting::BUDGET;
use ciphergauge_results::{Case, Results};
use ciphergauge_runtimes::time_spent_building;

use crate::{
    check::time_on_users_code,
    client::Host,
    engine,
    error::PlanError,
    gathering,
    plan::{Paths, Plan, Selection},
    progress::Progress,
};

const DEFAULT_BUDGET_PER_SERIES: Duration = Duration::from_secs(4);
/// The outline's part of a budget, and its time when there is none.
const OUTLINE_SHARE: f64 = 0.12;
const STAGES: u32 = 4;
/// Kept back from each stage, for the checks that follow its deadline.
const MARGIN: f64 = 0.06;
/// What a size needs for a few samples in each of ten processes. A slow start raises it.
const TIME_PER_SIZE: Duration = Duration::from_millis(15);
/// A stage that could not give a series this many sizes is not worth its start.
const LEAST_SIZES_PER_STAGE: usize = 8;

/// Runs a plan, with nulls or without. The numbers are the shares of the whole sweep done before and after it.
type Measure<'a> = dyn FnMut(&Plan, bool, (f64, f64)) -> Result<Results, PlanError> + 'a;

/// Measures a plan, in stages if it has a sweep. An implementation's failure is part of the results, not an error.
pub fn run(plan: &Plan, host: &Host, progress: &mut dyn FnMut(Progress<'_>)) -> Result<Results, PlanError> {
    if !plan.selections.iter().any(|selection| selection.sweep) {
        return engine::run(plan, host, progress, true);
    }
    if plan.input.as_ref().is_some_and(|path| {
        path.as_os_str() == "-" || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    }) {
        return Err(PlanError::SweepOfStream);
    }
    let outside_the_budget = || time_spent_building() + time_on_users_code();
    let (began, outside_before) = (Instant::now(), outside_the_budget());
    let elapsed = || began.elapsed().saturating_sub(outside_the_budget() - outside_before);
    let mut measure = |plan: &Plan, with_nulls: bool, (from, to): (f64, f64)| {
        let mut forward = |each: Progress<'_>| progress(Progress { done: from + each.done * (to - from), ..each });
        engine::run(plan, host, &mut forward, with_nulls)
    };
    sweep(plan, &mut measure, &elapsed, &mut fastrand::Rng::new())
}

fn sweep(
    plan: &Plan,
    measure: &mut Measure<'_>,
    elapsed: &dyn Fn() -> Duration,
    random: &mut fastrand::Rng,
) -> Result<Results, PlanError> {
    let mut results = measure(&outline(plan), true, (0.0, OUTLINE_SHARE))?;
    let count = swept(&results).len() as u32;
    let budget = plan.budget.unwrap_or(elapsed() + DEFAULT_BUDGET_PER_SERIES * count);
    let mut time_per_size = TIME_PER_SIZE.max(slow_start(&results));
    let mut stages_left = STAGES;
    while stages_left > 0 && !results.runs[0].interrupted {
        let series = swept(&results);
        let sizes_left =
            budget.saturating_sub(elapsed()).div_duration_f64(time_per_size) as usize / series.len().max(1);
        stages_left = stages_left.min((sizes_left / LEAST_SIZES_PER_STAGE).max(1) as u32);
        let choose =
            |series: &Series| selection(series, sizes::next(series, sizes_left / stages_left as usize, random));
        let selections: Vec<Selection> = series.iter().filter_map(choose).collect();
        if selections.is_empty() {
            break;
        }
        let (now, allowed) = (elapsed(), budget.saturating_sub(elapsed()) / stages_left);
        let stage = Plan { selections, budget: Some(allowed.mul_f64(1.0 - MARGIN)), shard: None, ..plan.clone() };
        let done = |time: Duration| time.div_duration_f64(budget).clamp(OUTLINE_SHARE, 1.0);
        match measure(&stage, false, (done(now), done(now + allowed))) {
            Ok(later) => {
                time_per_size = time_per_size.max(slow_start(&later));
                gathering::add(&mut results, later);
            }
            Err(error) => {
                results.runs[0].warnings.push(format!("The sweep ended early: {error}"));
                break;
            }
        }
        stages_left -= 1;
    }
    let is_thin = swept(&results).iter().any(|series| series.sizes() < sizes::ENOUGH_FOR_STEPS);
    let run = &mut results.runs[0];
    if is_thin && !run.interrupted {
        run.warnings.push(format!("The sweep had time for too few sizes to find the steps. Allow about 4 s of {BUDGET} for each algorithm, implementation and operation."));
    }
    (run.command, run.seconds) = (plan.command_line(&["run"], Paths::FileNames), Some(elapsed().as_secs_f64()));
    Ok(results)
}

/// All that the plan lists, and the first sizes of each sweep.
fn outline(plan: &Plan) -> Plan {
    let outlined = |selection: &Selection| {
        let outline = sizes::OUTLINE.into_iter().filter(|_| selection.sweep);
        Selection { sizes: selection.sizes.iter().copied().chain(outline).collect(), sweep: false, ..selection.clone() }
    };
    let share = if plan.selections.iter().all(|selection| selection.sweep) { OUTLINE_SHARE } else { 0.5 };
    Plan {
        selections: plan.selections.iter().map(outlined).collect(),
        budget: plan.budget.map(|budget| budget.mul_f64(share)),
        ..plan.clone()
    }
}

/// The series that were given the whole outline, measured or not. Those whose sizes the plan lists are left as they are.
fn swept(results: &Results) -> Vec<Series> {
    let unmeasured = results.skipped.iter().map(|each| &each.case);
    let cases: HashSet<&Case> = results.measurements.iter().map(|each| &each.case).chain(unmeasured).collect();
    let has_outline =
        |case: &Case| sizes::OUTLINE.iter().all(|bytes| cases.contains(&Case { bytes: Some(*bytes), ..case.clone() }));
    Series::from_results(results).into_iter().filter(|series| series.case.as_ref().is_some_and(has_outline)).collect()
}

fn selection(series: &Series, sizes: Vec<u64>) -> Option<Selection> {
    let case = series.case.as_ref().filter(|_| !sizes.is_empty())?;
    let plain = Selection {
        algorithms: vec![case.algorithm.clone()],
        implementations: vec![case.implementation.clone()],
        operations: vec![case.operation.parse().ok()?],
        sizes,
        threads: vec![case.threads],
        split: case.split,
        ..Selection::default()
    };
    case.call_options().try_fold(plain, Selection::with_call_option)
}

/// The time that each size would have needed, if a stage ran out before its cases had enough processes.
fn slow_start(stage: &Results) -> Duration {
    let traces = stage.measurements.iter().filter_map(|each| each.trace.as_ref());
    let processes = traces.filter_map(|trace| trace.process.last()).max().map_or(1, |last| last + 1);
    let cases = stage.measurements.len() + stage.runs[0].baselines.len();
    let each = Duration::from_secs_f64(stage.runs[0].seconds.unwrap_or(0.0)) / processes / cases.max(1) as u32;
    if processes < LEAST_PROCESSES as u32 { each * (LEAST_PROCESSES as u32 + 1) } else { Duration::ZERO }
}
