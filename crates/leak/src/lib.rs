//! Tests whether the time of a call depends on a secret, by timing single calls on two classes of input.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod contrast;
mod course;
mod design;
mod inputs;
mod rig;
mod schedule;
mod tally;
#[cfg(test)]
mod tests;
mod verdict;

use std::time::{Duration, Instant};

use ciphergauge_catalog::{Operation, format_size, setting::SIZES};
use ciphergauge_client::Trouble;
use ciphergauge_measure::{Candidate, Host, Paths, Plan, PlanError, Progress, Stage, Stand, reason_lines};
use ciphergauge_protocol::Singles;
use ciphergauge_results::{LeakTest, Results};
use course::{Course, LEAST_CALLS, Rules};
use design::Design;
use rig::{RealRig, Subject};

const DEFAULT_BUDGET: Duration = Duration::from_secs(20);
/// A year. An `Instant` cannot be moved by just any duration.
const LONGEST_BUDGET: Duration = Duration::from_secs(365 * 86_400);
const DEFAULT_BYTES: u64 = 64;
/// The inputs of a whole batch are held at once.
const MOST_BYTES: u64 = 1 << 20;

const NO_CYCLES: &str = "Cycles cannot be counted on this CPU, or under an emulator.";
const TOO_COARSE: &str = "Its worker cannot time single calls finely enough: it reads a wall clock around whole batches, \
    and a runtime adds delays of its own. Test the C library beneath it instead, if there is one.";

#[derive(Debug, thiserror::Error)]
pub enum LeakError {
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error("a message of {} is over the limit of 1 MiB for a leak test; choose smaller {SIZES}", format_size(*.0))]
    MessageTooLarge(u64),
    #[error("an empty message has no bytes in which two classes could differ; choose {SIZES} of 1 or more")]
    EmptyMessage,
}

/// Tests each case of `plan` for each secret that it has. The plan's input, if any, is the fixed message.
///
/// A budget that the plan sets is spent, unless every test finds a leak. Otherwise a test also ends at a fine bound.
pub fn test(plan: &Plan, host: &Host, progress: &mut dyn FnMut(Progress<'_>)) -> Result<Results, LeakError> {
    let (began, budget) = (Instant::now(), plan.budget.unwrap_or(DEFAULT_BUDGET).min(LONGEST_BUDGET));
    let (mut stand, candidates) = Stand::new(&with_defaults(plan)?, host, began + budget)?;
    let (mut subjects, mut untimed, mut is_explained) = (Vec::new(), Vec::new(), false);
    for candidate in candidates {
        progress(Progress { stage: Stage::Checking, done: 0.0, case: &candidate.case, sample: None });
        let is_in_time = if began.elapsed() < budget { Ok(()) } else { Err(Trouble::CutOff) };
        let admitted = is_in_time.and_then(|()| stand.admit(&candidate)).and_then(|()| {
            let designs = Design::all_of(&candidate.job).inspect_err(|_| is_explained = true)?;
            Ok((designs, ready(&mut stand, &candidate, budget)?))
        });
        match admitted {
            Ok((designs, Ok((payload, doubt)))) => subjects.extend(designs.iter().map(|&design| Subject {
                candidate: candidate.clone(),
                design,
                payload: payload.clone(),
                doubt: doubt.clone(),
            })),
            Ok((designs, Err(why))) => {
                untimed.extend(designs.iter().map(|it| it.untimed(&candidate.case, [why.clone()])))
            }
            // A case that was never reached must not pass for one that was tested.
            Err(Trouble::CutOff) => untimed.extend(
                (Design::all_of(&candidate.job).into_iter().flatten())
                    .map(|design| design.untimed(&candidate.case, [verdict::too_few_calls()])),
            ),
            Err(trouble) => stand.leave_out(&candidate, &trouble),
        }
    }

    let (rules, mut random) = (Rules::new(subjects.len(), plan.budget.is_none()), fastrand::Rng::new());
    let mut courses = Vec::from_iter(subjects.iter().map(|_| Course::new(rules)));
    let mut rig = RealRig::new(&mut stand, &subjects, began, host);
    schedule::run(&mut rig, &mut courses, budget, &mut random, &mut |index, done| {
        progress(Progress { stage: Stage::Timing, done, case: &subjects[index].candidate.case, sample: None });
    });
    let (mhz, mut tests) = (rig.mhz(), Vec::new());
    for (subject, course) in subjects.iter().zip(&courses) {
        // A wrong answer in one test also takes away the verdicts of the others.
        match course.trouble.clone().map_or_else(|| stand.admit(&subject.candidate), Err) {
            Ok(()) => {
                let mut test = course.conclude(subject.design.untimed(&subject.candidate.case, subject.doubt.clone()));
                test.notes
                    .extend(subject.design.other_cause().filter(|_| course.confirmed.is_some()).map(String::from));
                tests.push(test);
            }
            Err(trouble) => stand.leave_out(&subject.candidate, &trouble),
        }
    }

    let mut results = stand.close();
    let run = &mut results.runs[0];
    (run.seconds, run.mhz) = (Some(began.elapsed().as_secs_f64()), mhz);
    run.command = plan.command_line(&["leak"], Paths::FileNames);
    run.input = run.input.take().filter(|_| plan.input.is_some());
    let (id, is_interrupted) = (run.id.clone(), run.interrupted);
    results.leaks = tests.into_iter().chain(untimed).map(|test| LeakTest { run: Some(id.clone()), ..test }).collect();
    results.failures.dedup();
    if results.leaks.is_empty() && results.failures.is_empty() && !is_explained && !is_interrupted {
        return Err(PlanError::NothingMeasured(reason_lines(&results.skipped)).into());
    }
    Ok(results)
}

fn with_defaults(plan: &Plan) -> Result<Plan, LeakError> {
    use Operation::{Rekey, Seek, Stream};
    let mut plan = Plan { zeros: plan.input.is_none(), ..plan.clone() };
    for selection in &mut plan.selections {
        if let Some(bytes) = selection.sizes.iter().find(|bytes| **bytes > MOST_BYTES) {
            return Err(LeakError::MessageTooLarge(*bytes));
        }
        if selection.sizes.contains(&0) {
            return Err(LeakError::EmptyMessage);
        }
        selection.sizes.extend(selection.sizes.is_empty().then_some(DEFAULT_BYTES));
        if selection.operations.is_empty() {
            selection
                .operations
                .extend(Operation::ALL.into_iter().filter(|it| !matches!(it, Stream | Rekey | Seek) && !it.parses()));
        }
    }
    Ok(plan)
}

/// What [`Stand::check`] gives for a case, or why its calls cannot be timed.
type Readiness = Result<(Vec<u8>, Option<String>), String>;

fn ready(stand: &mut Stand, candidate: &Candidate, budget: Duration) -> Result<Readiness, Trouble> {
    if !stand.has_capability(candidate, Singles::VERB)? {
        return Ok(Err(TOO_COARSE.into()));
    }
    if let Some(call) = stand.overrun(candidate, budget / LEAST_CALLS as u32)? {
        return Ok(Err(verdict::too_slow(call)));
    }
    let checked = stand.check(candidate)?;
    Ok(stand.cycle_ns().map(|_| checked).ok_or_else(|| NO_CYCLES.into()))
}
