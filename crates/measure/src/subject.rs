//! Measures what a piece of advice needs.

use std::time::Duration;

use ciphergauge_analysis::advice::{Call, Demand, Origin, Subject, Workload, handshake, signing, stacks};
use ciphergauge_catalog::{Operation, Tls};
use ciphergauge_results::Results;

use crate::{
    client::Host,
    engine,
    error::PlanError,
    gathering,
    plan::{Plan, Selection},
    progress::Progress,
    tuning,
};

/// Of a longer histogram, this many sizes are measured, and the rest are modelled.
const MOST_SIZES: usize = 24;
/// Longer messages, such as the largest files of a folder, are modelled from this size and its half.
const LARGEST_BYTES: u64 = 8 << 20;

/// Of a budget, and of the progress, for the run with all threads at work.
const ALL_THREADS_SHARE: f64 = 0.25;
/// What that run gets unless a budget is set: this, and some calls of the slowest kind.
const ALL_THREADS_BUDGET: Duration = Duration::from_secs(6);
const ALL_THREADS_CALLS: u32 = 16;

/// `base` gives the implementations, the sources and the budget. What a rate rests on is then measured again, with all
/// of the machine's threads at work.
pub fn measure_subject(
    subject: &Subject,
    demand: Demand,
    base: &Plan,
    host: &Host,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Results, PlanError> {
    let has_rate = demand.calls_per_second.is_some() || matches!(subject, Subject::Messages(it) if it.rate.is_some());
    let threads = crate::machine::this_machine(None).cores.filter(|cores| has_rate && *cores > 1);
    let Some(threads) = threads else { return one_thread(subject, base, host, progress) };
    let share = 1.0 - ALL_THREADS_SHARE;
    let first = Plan { budget: base.budget.map(|budget| budget.mul_f64(share)), ..base.clone() };
    let mut results = one_thread(subject, &first, host, &mut |it| progress(Progress { done: share * it.done, ..it }))?;
    let Ok(advice) = subject.advise(&results, Origin::MeasuredNow, &[]) else { return Ok(results) };
    let sizings = advice.sized(subject, &results, demand).sizings;
    let steps = Vec::from_iter(sizings.iter().flat_map(|sizing| &sizing.terms).flat_map(|term| &term.steps));
    let mut selections = Vec::new();
    for alike in steps.chunk_by(|a, b| a.contender == b.contender && a.operation == b.operation) {
        let mut sizes = Vec::from_iter(alike.iter().filter_map(|step| Some(step.bytes?.min(LARGEST_BYTES))));
        // The slowdown changes little with the size, so a few stand for a long histogram.
        sizes = sizes.iter().rev().step_by(sizes.len().div_ceil(3).max(1)).copied().collect();
        selections.push(Selection {
            algorithms: vec![alike[0].contender.algorithm.clone()],
            implementations: vec![alike[0].contender.implementation.clone()],
            operations: vec![alike[0].operation],
            threads: vec![threads],
            sizes,
            ..Selection::default()
        });
    }
    if selections.is_empty() || host.is_cancelled() {
        return Ok(results);
    }
    let slowest = Duration::from_nanos(steps.iter().map(|step| step.call.ns.value as u64).max().unwrap_or(0));
    let usual = ALL_THREADS_BUDGET + ALL_THREADS_CALLS * slowest;
    let budget = Some(base.budget.map_or(usual, |budget| budget.mul_f64(ALL_THREADS_SHARE)));
    let mut forward = |it: Progress<'_>| progress(Progress { done: share + ALL_THREADS_SHARE * it.done, ..it });
    match engine::run(&Plan { selections, budget, ..base.clone() }, host, &mut forward, false) {
        Ok(later) => gathering::add(&mut results, later),
        Err(error) => results.runs[0].warnings.push(format!("It could not be measured on {threads} threads: {error}")),
    }
    Ok(results)
}

fn one_thread(
    subject: &Subject,
    base: &Plan,
    host: &Host,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Results, PlanError> {
    let names = || subject.algorithms().iter().map(ToString::to_string).collect();
    let select = |algorithms: Vec<String>, operations: &[Operation]| Selection {
        algorithms,
        implementations: base.implementations().to_vec(),
        operations: operations.to_vec(),
        ..Selection::default()
    };
    let mut selections = match subject {
        Subject::Password(goal) => return tuning::run(*goal, &select(names(), &[]), base, host, progress),
        Subject::Signing { .. } => vec![select(names(), &signing::OPERATIONS)],
        Subject::Messages(workload) => Vec::from_iter(
            sizes(workload).into_iter().map(|(operation, sizes)| Selection { sizes, ..select(names(), &[operation]) }),
        ),
    };
    if let Subject::Messages(workload) = subject
        && subject.has_handshakes()
    {
        for (tls, is_resumed) in stacks::usual() {
            let operations = [Operation::Accept, Operation::AcceptResumed];
            selections.push(select(vec![tls.to_string()], &operations[..1 + usize::from(is_resumed)]));
        }
        let records = |(operation, sizes)| Selection { sizes, ..select(vec![Tls::TLS13.to_string()], &[operation]) };
        selections.extend(sizes(workload).into_iter().map(records));
        let calls = handshake::calls().into_iter();
        selections.extend(calls.map(|(scheme, operation)| select(vec![scheme.to_string()], &[operation])));
    }
    engine::run(&Plan { selections, ..base.clone() }, host, progress, true)
}

fn sizes(workload: &Workload) -> Vec<(Operation, Vec<u64>)> {
    let spread = |calls: &[Call]| {
        let mut sizes =
            Vec::from_iter((0..MOST_SIZES).map(|step| calls[step * (calls.len() - 1) / (MOST_SIZES - 1)].bytes));
        if sizes.last() > Some(&LARGEST_BYTES) {
            sizes.retain(|bytes| *bytes < LARGEST_BYTES / 2);
            sizes.extend([LARGEST_BYTES / 2, LARGEST_BYTES]);
        }
        sizes.dedup();
        (calls[0].operation, sizes)
    };
    workload.calls().chunk_by(|a, b| a.operation == b.operation).map(spread).collect()
}

#[test]
fn sizes_beyond_what_can_be_timed_are_left_to_the_model() {
    use ciphergauge_analysis::{advice::UseCase, prediction::Mix};
    let measured = |counts: &[(u64, f64)]| sizes(&UseCase::Vpn.workload().with_mix(Mix::counted("files", counts)));
    assert_eq!(measured(&[(5000, 1.0), (3 << 30, 1.0)])[0].1, [5000, 4 << 20, 8 << 20]);
    assert_eq!(measured(&[(5000, 1.0), (8 << 20, 1.0)])[0].1, [5000, 8 << 20]);
}
