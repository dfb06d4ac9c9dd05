//! Runs a study's experiments with the implementations that this machine has.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use ciphergauge_catalog::{Algorithm, select_among, setting::QUICK};
use ciphergauge_measure::{
    Host, Load, Paths, Plan, PlanError, Progress, Selection, Sources, availability, this_machine,
};
use ciphergauge_report::figures::counted;
use ciphergauge_results::{Case, Results, Run, Unmeasured, merge};

use crate::{
    document::assess,
    experiment::{Experiment, Planned, Scale},
    file::Study,
    repeats::{Repeats, SHARE_FOR_REPEATS},
};

/// What a quick run shares among its experiments, and the most that one of them gets.
const QUICK_BUDGET: Duration = Duration::from_secs(20);
const QUICK_EXPERIMENT_BUDGET: Duration = Duration::from_secs(3);
/// An experiment may overrun its budget by some seconds, so a quick run starts none after this.
const QUICK_LAST_START: Duration = Duration::from_secs(24);

#[derive(Debug, thiserror::Error)]
pub enum StudyError {
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error("every experiment has `quick = false`; leave out {QUICK}")]
    NothingIsQuick,
}

/// Each experiment becomes a run of the results. A part that is missing is among their `skipped` cases, and no error.
///
/// The implementations of `asked` take the place of those that the experiments name; without any, its sources join
/// every experiment. Its budget is that of each experiment.
pub fn run(
    studies: &[Study],
    quick: bool,
    asked: &Plan,
    host: &Host,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Results, StudyError> {
    let began = Instant::now();
    check_presence(asked, host)?;
    let scale = if quick { Scale::Quick } else { Scale::Full };
    let experiments: Vec<(&Study, &Experiment, &Planned)> = studies
        .iter()
        .flat_map(|study| study.experiments.iter().filter_map(move |each| Some((study, each, each.at(scale)?))))
        .collect();
    if experiments.is_empty() {
        return Err(StudyError::NothingIsQuick);
    }
    let carry_out = |index: usize, plan: Plan, progress: &mut dyn FnMut(Progress<'_>)| {
        let (study, experiment, planned) = experiments[index];
        let mut part = measure(plan, planned.load.as_ref(), host, progress)?;
        let run = &mut part.runs[0];
        run.id.insert_str(0, &experiment.run_prefix(&study.name, scale));
        run.command = command_line(study, quick, asked, Paths::FileNames);
        run.interrupted |= host.is_cancelled();
        for measurement in part.measurements.iter_mut().chain(&mut run.baselines) {
            measurement.run = Some(run.id.clone());
        }
        part.levels.iter_mut().for_each(|level| level.run = Some(run.id.clone()));
        Ok::<_, PlanError>(part)
    };
    let plan_of = |index: usize| overridden(experiments[index].2.plan.clone(), asked);
    let may_repeat = !quick && asked.budget.is_none() && asked.runs.is_none();
    let first_round = if may_repeat { 1.0 / (1.0 + SHARE_FOR_REPEATS) } else { 1.0 };
    let mut parts = Vec::new();
    for index in 0..experiments.len() {
        let mut plan = plan_of(index);
        if quick && asked.budget.is_none() {
            plan.budget =
                quick_budget(if index == 0 { Duration::ZERO } else { began.elapsed() }, experiments.len() - index);
            if plan.budget.is_none() {
                let last: &mut Results = parts.last_mut().expect("this is not the first");
                let left = counted((experiments.len() - index) as u64, "experiment");
                last.runs[0].warnings.push(format!("Partial: the quick run had no time left for {left}."));
                break;
            }
        }
        parts.push(carry_out(index, plan, &mut |step| {
            progress(Progress { done: first_round * (index as f64 + step.done) / experiments.len() as f64, ..step });
        })?);
        if host.is_cancelled() {
            break;
        }
    }
    let allowed = began.elapsed().as_secs_f64() * (1.0 + SHARE_FOR_REPEATS);
    let mut repeats = Repeats::of(parts);
    while may_repeat && !host.is_cancelled() {
        let claims = assess(studies, &merge(repeats.parts.clone())).map(|it| it.claims).unwrap_or_default();
        let is_undecided =
            |index: usize| claims.iter().any(|claim| claim.holds.is_none() && claim.study == experiments[index].0.name);
        let Some(index) = repeats.next(allowed - began.elapsed().as_secs_f64(), is_undecided) else { break };
        let again = carry_out(index, plan_of(index), &mut |step| {
            progress(Progress { done: (began.elapsed().as_secs_f64() / allowed).clamp(first_round, 1.0), ..step });
        })?;
        repeats.keep_the_quieter(index, again);
    }
    Ok(merge(repeats.parts))
}

/// For the next of the `left` experiments of a quick run. `None` if it is too late to start one.
fn quick_budget(elapsed: Duration, left: usize) -> Option<Duration> {
    let share = QUICK_BUDGET.saturating_sub(elapsed) / left as u32;
    (elapsed <= QUICK_LAST_START).then_some(share.min(QUICK_EXPERIMENT_BUDGET))
}

/// `asked` is as for [`run`].
pub fn command_line(study: &Study, quick: bool, asked: &Plan, paths: Paths) -> Option<String> {
    let quick_flag = QUICK.flag();
    asked.command_line(&["study", &study.argument, &quick_flag][..2 + usize::from(quick)], paths)
}

/// What the user asks for by name must be there, unlike what a study names.
fn check_presence(asked: &Plan, host: &Host) -> Result<(), PlanError> {
    let names = if asked.implementations().is_empty() { labels(asked) } else { asked.implementations().into() };
    if names.is_empty() {
        return Ok(());
    }
    let is_named = |name: &str| names.iter().any(|each| each.trim().eq_ignore_ascii_case(name));
    let entries = availability(&[Algorithm::NULL], &names, &asked.sources, host)?;
    // One that was stopped while it started is not missing.
    let mut entries = entries.into_iter().filter(|_| !host.is_cancelled());
    entries
        .find(|entry| entry.implementation_missing && is_named(&entry.implementation))
        .map_or(Ok(()), |entry| Err(PlanError::of_absence(entry.implementation, entry.reason.unwrap_or_default())))
}

fn labels(plan: &Plan) -> Vec<String> {
    plan.sources.libraries.keys().chain(plan.sources.workers.keys()).cloned().collect()
}

fn overridden(mut plan: Plan, asked: &Plan) -> Plan {
    for Selection { implementations, .. } in &mut plan.selections {
        if !asked.implementations().is_empty() {
            *implementations = asked.implementations().into();
        } else if !implementations.is_empty() {
            implementations.extend(labels(asked));
        }
    }
    plan.sources.libraries.extend(asked.sources.libraries.clone());
    plan.sources.workers.extend(asked.sources.workers.clone());
    plan.sources.timeout = asked.sources.timeout.or(plan.sources.timeout);
    // A study's own budget would cut short the samples that the user asks for.
    let budget = asked.budget.or(plan.budget.filter(|_| asked.runs.is_none()));
    Plan { budget, runs: asked.runs.or(plan.runs), label: asked.label.clone(), ..plan }
}

/// The results have one run, even if nothing could be measured.
fn measure(
    mut plan: Plan,
    load: Option<&Load>,
    host: &Host,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Results, PlanError> {
    let machine = this_machine(plan.label.as_deref());
    let (mut missing, sources) = (Vec::new(), plan.sources.clone());
    let mut record = |selection: &Selection, implementation: &str, reason: &str| {
        let cases = Plan { selections: vec![selection.clone()], sources: sources.clone(), ..Plan::default() }
            .cases()
            .unwrap_or_default();
        missing.extend(cases.into_iter().map(|case| Unmeasured {
            case: Case { machine: machine.id.clone(), implementation: implementation.into(), ..case },
            reason: reason.into(),
        }));
    };
    for selection in std::mem::take(&mut plan.selections) {
        for (algorithm, Casting { taken, passed_over }) in cast(&selection, &plan.sources, host)? {
            let selection = Selection { algorithms: vec![algorithm], implementations: taken, ..selection.clone() };
            passed_over.iter().for_each(|(implementation, reason)| record(&selection, implementation, reason));
            plan.selections.extend(Some(selection).filter(|selection| !selection.implementations.is_empty()));
        }
    }
    // An experiment that cannot run must not cost the others their results.
    let measured = (!plan.selections.is_empty()).then(|| match load {
        Some(load) => ciphergauge_measure::load(&plan, load, host, progress),
        None => ciphergauge_measure::run(&plan, host, progress),
    });
    if let Some(Err(error)) = &measured {
        for selection in &plan.selections {
            selection.implementations.iter().for_each(|name| record(selection, name, &error.to_string()));
        }
    }
    let mut results = measured.and_then(Result::ok).unwrap_or_else(|| {
        let id = format!("{:016x}", fastrand::u64(..));
        let run = Run { id, machine: machine.id.clone(), tool: "ciphergauge".into(), ..Run::default() };
        Results { machines: vec![machine.clone()], runs: vec![run], ..Results::default() }
    });
    results.skipped.extend(missing);
    Ok(results)
}

/// The implementations that will measure an algorithm, and those that cannot, with their reasons.
#[derive(Default)]
struct Casting {
    taken: Vec<String>,
    passed_over: Vec<(String, String)>,
}

/// Of alternatives such as `mono|openssl`, each algorithm takes the first that has it.
fn cast(selection: &Selection, sources: &Sources, host: &Host) -> Result<Vec<(String, Casting)>, PlanError> {
    let algorithms = select_among(&selection.algorithms, &sources.algorithms)?;
    let mut castings: HashMap<String, Casting> =
        algorithms.iter().map(|each| (each.to_string(), Casting::default())).collect();
    let alternatives = |part: &String| {
        let is_label = sources.libraries.contains_key(part) || sources.workers.contains_key(part);
        part.split(|c| c == '|' && !is_label).map(|name| vec![name.trim().to_owned()]).collect()
    };
    // No names stand for the default set.
    let mut parts: Vec<Vec<Vec<String>>> = selection.implementations.iter().map(alternatives).collect();
    if parts.is_empty() {
        parts.push(vec![Vec::new()]);
    }
    for alternatives in parts {
        let mut wanting = algorithms.clone();
        for (index, names) in alternatives.iter().enumerate() {
            let is_last = index + 1 == alternatives.len();
            let entries = match availability(&wanting, names, sources, host) {
                Ok(entries) => entries,
                Err(error) => {
                    let reason = match error {
                        PlanError::UnknownImplementation { name, hint, .. } => {
                            format!("unknown implementation '{name}'{hint}")
                        }
                        other => other.to_string(),
                    };
                    for algorithm in &wanting {
                        castings
                            .entry(algorithm.to_string())
                            .or_default()
                            .passed_over
                            .push((names.concat(), reason.clone()));
                    }
                    continue;
                }
            };
            for entry in entries {
                let casting = castings.entry(entry.algorithm.clone()).or_default();
                // One that fails goes to the engine, which reports it as a failure.
                match entry.reason.filter(|_| !entry.failed) {
                    // That one alternative lacks an algorithm is no loss while there are others to try.
                    Some(_) if !entry.implementation_missing && !is_last => {}
                    Some(reason) => casting.passed_over.push((entry.implementation, reason)),
                    None => {
                        casting.taken.push(entry.implementation);
                        wanting.retain(|algorithm| algorithm.to_string() != entry.algorithm);
                    }
                }
            }
        }
    }
    Ok(algorithms.iter().filter_map(|algorithm| castings.remove_entry(&algorithm.to_string())).collect())
}

#[test]
fn a_quick_run_shares_the_time_that_is_left_and_starts_nothing_late() {
    let seconds = |elapsed, left| quick_budget(Duration::from_secs(elapsed), left).map(|it| it.as_secs_f64());
    assert_eq!([seconds(0, 2), seconds(0, 10), seconds(16, 8)], [Some(3.0), Some(2.0), Some(0.5)]);
    assert_eq!([seconds(24, 1), seconds(25, 1)], [Some(0.0), None]);
}
