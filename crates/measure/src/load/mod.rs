//! Puts cases under load: checks them, then serves their levels in short interleaved spells, in several fresh processes.

mod admission;
mod course;
mod demand;
mod session;
#[cfg(test)]
mod tests;

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use admission::Entrant;
use ciphergauge_catalog::setting::DURATION;
use ciphergauge_platform as platform;
use ciphergauge_results::{Level, Results};
use course::Course;
pub use demand::{Load, RateList, parse_rate};
use session::{Session, shuffled};

use crate::{
    check::Checker,
    client::{Host, Trouble},
    cores::Cores,
    engine::Ledger,
    error::PlanError,
    expansion::{Expansion, expand},
    machine::this_machine,
    plan::{Paths, Plan},
    progress::{Progress, Stage},
    roster::Roster,
    trial::Data,
};

const PROCESSES: usize = 5;
/// Ctrl-C loses no more than this.
const LONGEST_SPELL: Duration = Duration::from_millis(250);
/// However short the duration, the queue of a closed loop may take this long to fill.
const FILLING_ALLOWED: Duration = Duration::from_secs(2);

/// A case that has passed its checks, and its levels so far.
struct Subject {
    entrant: Entrant,
    courses: Vec<Course>,
    trouble: Option<Trouble>,
}

/// Puts each of a plan's cases under each level of `load`. Where the plan names no implementation, takes the fastest.
pub fn load(
    plan: &Plan,
    load: &Load,
    host: &Host,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Results, PlanError> {
    let began = Instant::now();
    plan.check_limits()?;
    load.check()?;
    let cores = usable_cores();
    let levels = load.levels(cores.len() as u32);
    let mut roster = Roster::new(host, &plan.sources)?;
    let (Expansion { trials, ruled_out }, data) = trials_of(plan, &mut roster)?;
    admission::check_memory(&trials, levels.iter().map(|level| level.users).max().unwrap_or(1))?;

    let mut ledger = Ledger::new(plan, this_machine(plan.label.as_deref()), &roster, data.input.clone(), data.given());
    let participants = HashSet::<_>::from_iter(trials.iter().map(|trial| trial.implementation));
    let mut checker = Checker::new(roster, data, participants.into_iter().collect());
    let takes_fastest = plan.selections.iter().all(|selection| selection.implementations.is_empty());
    let mut left_out: Vec<_> = ruled_out.into_iter().map(|(trial, reason)| (trial, Trouble::Absent(reason))).collect();
    let mut entrants = Vec::new();
    for trial in &trials {
        progress(Progress { stage: Stage::Checking, done: 0.0, case: &ledger.case(trial), sample: None });
        match admission::admit(&mut checker, trial, load.duration_within(None, 1)) {
            Ok(entrant) => entrants.push(entrant),
            Err(trouble) => left_out.push((trial.clone(), trouble)),
        }
    }
    if takes_fastest {
        admission::keep_fastest(&mut entrants, &checker);
        entrants.sort_by_key(|entrant| trials.iter().position(|trial| *trial == entrant.trial));
        let served = HashSet::<_>::from_iter(entrants.iter().map(|entrant| admission::work_of(&entrant.trial)));
        let too_long = left_out.iter().filter(|(_, trouble)| admission::is_too_long(trouble));
        let too_long = HashSet::<_>::from_iter(too_long.map(|(trial, _)| admission::work_of(trial)));
        // That a library lacks the algorithm is no news when another has it.
        left_out.retain(|(trial, trouble)| {
            let work = admission::work_of(trial);
            let is_the_reason = !served.contains(&work) && too_long.contains(&work) == admission::is_too_long(trouble);
            is_the_reason || trouble.is_failure() || checker.roster.implementation(trial.implementation).is_users()
        });
    }
    left_out.iter().for_each(|(trial, trouble)| ledger.unmeasured(trial, trouble));

    let examined = entrants.iter_mut().map(|entrant| (&entrant.trial, &mut entrant.checked)).collect();
    checker.examine_all(examined, plan.budget.unwrap_or(crate::engine::DEFAULT_BUDGET), &mut |_| {});

    let duration = load.duration_within(plan.budget, entrants.len() * levels.len());
    let mut subjects: Vec<Subject> =
        entrants.into_iter().map(|entrant| Subject::new(entrant, &levels, duration, &mut ledger)).collect();
    let throttled_before = platform::throttled_periods();
    serve_all(&mut subjects, &mut checker, &cores, duration, progress);
    if platform::throttled_periods() > throttled_before {
        ledger.warn("A CPU quota throttled this run, and its pauses are in the latencies.".into());
    }
    let usable_cores = cores.len() as u32;
    subjects.into_iter().for_each(|subject| subject.enter(&mut ledger, usable_cores));

    let mut results = ledger.close(&mut checker, None, began.elapsed())?;
    results.runs[0].command = plan.command_line(&["load"], Paths::FileNames).map(|line| line + &load.flags());
    Ok(results)
}

/// In the order in which to use them. More than a CPU quota pays for would only be throttled.
fn usable_cores() -> Vec<usize> {
    let cores = Cores::find();
    let paid_for = platform::cpu_quota().map_or(usize::MAX, |quota| quota.ceil() as usize);
    cores.for_threads(cores.count().min(paid_for).max(1))
}

/// Unless the plan says otherwise, an algorithm has one size and one operation: the one that a server does.
fn trials_of(plan: &Plan, roster: &mut Roster) -> Result<(Expansion, Data), PlanError> {
    let mut plan = plan.clone();
    for selection in &mut plan.selections {
        if selection.sweep || selection.split || selection.in_place || !selection.threads.is_empty() {
            return Err(PlanError::NotForLoad);
        }
        selection.sizes.extend(selection.sizes.is_empty().then_some(demand::DEFAULT_BYTES));
    }
    let mut expansion = expand(&plan, roster, None)?;
    if plan.selections.iter().all(|selection| selection.operations.is_empty()) {
        expansion.trials.retain(|trial| trial.operation == trial.algorithm.default_operations()[0]);
    }
    let longest = expansion.trials.iter().map(|trial| trial.bytes).max();
    Ok((expansion, Data::of(&plan, longest)?))
}

/// One process lives at a time, so memory holds one case's users.
fn serve_all(
    subjects: &mut [Subject],
    checker: &mut Checker,
    cores: &[usize],
    duration: Duration,
    progress: &mut dyn FnMut(Progress<'_>),
) {
    let spells = (duration.div_duration_f64(LONGEST_SPELL) / PROCESSES as f64).ceil() as usize;
    let spell_ns = duration.as_nanos() as f64 / (PROCESSES * spells) as f64;
    let steps = PROCESSES * spells * subjects.iter().map(|subject| subject.courses.len()).sum::<usize>();
    let mut steps_done = 0;
    for process in 0..PROCESSES {
        for index in shuffled(subjects.len()) {
            let Subject { entrant, courses, trouble: trouble @ None } = &mut subjects[index] else { continue };
            let users = courses.iter().map(|course| course.level.users).max().unwrap_or(1);
            let mut session = Session::new(entrant, users);
            let mut visits = (1..=spells).flat_map({
                let levels = courses.len();
                move |spell| shuffled(levels).map(move |level| (process * spells + spell, level))
            });
            let served = visits.try_for_each(|(spells_due, level)| {
                let (course, done) = (&mut courses[level], steps_done as f64 / steps as f64);
                steps_done += 1;
                progress(Progress { stage: Stage::Timing, done, case: &course.level.case, sample: None });
                if let Some(spell) = course.next_spell(process, spells_due as f64 * spell_ns, cores, fastrand::u64(..))
                {
                    course.record(process, session.serve(checker, &spell)?);
                }
                Ok(())
            });
            *trouble = served.err().inspect(|trouble| {
                checker.roster.note(entrant.trial.implementation, trouble);
                checker.bar(entrant.trial.implementation, &entrant.trial.algorithm, trouble);
            });
        }
    }
}

impl Subject {
    fn new(entrant: Entrant, levels: &[Level], duration: Duration, ledger: &mut Ledger) -> Self {
        let case = ledger.case(&entrant.trial);
        let course = |level: &Level| Course::new(Level { case: case.clone(), ..level.clone() }, entrant.call_ns);
        let allowed_ns = duration.max(FILLING_ALLOWED).as_nanos() as f64;
        let (too_long, courses): (Vec<_>, Vec<_>) =
            levels.iter().map(course).partition(|course| course.needs_a_round() && course.round_ns() > allowed_ns);
        for course in too_long {
            let what = format!("answering each of {} users once", course.level.users);
            ledger.unmeasured(&entrant.trial, &admission::too_long(&what, course.round_ns()));
        }
        Self { entrant, courses, trouble: None }
    }

    fn enter(self, ledger: &mut Ledger, usable_cores: u32) {
        let Entrant { trial, checked, .. } = self.entrant;
        if let Some(trouble) = self.trouble.as_ref().filter(|trouble| **trouble != Trouble::Cancelled) {
            return ledger.unmeasured(&trial, trouble);
        }
        for course in self.courses {
            match course.finish(usable_cores) {
                Some(mut level) => {
                    level.notes.extend(checked.all_notes());
                    ledger.loaded(&trial, level);
                }
                None => {
                    let no_request = || Trouble::Absent(format!("no request was answered; raise {DURATION}"));
                    ledger.unmeasured(&trial, &self.trouble.clone().unwrap_or_else(no_request));
                }
            }
        }
    }
}
