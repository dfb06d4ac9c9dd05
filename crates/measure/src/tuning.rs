//! Tunes password hashes: a search by single calls, then ordinary runs that confirm and correct what it found.
//!
//! Together they keep one budget, and give the results of one run with one measurement for each function and library.

use std::time::{Duration, Instant};

use ciphergauge_analysis::advice::tuning::{Goal, Timing, WORTH_CORRECTING, quiet_ns};
use ciphergauge_catalog::{
    Algorithm, Kdf, Operation, select,
    setting::{BUDGET, IMPL},
};
use ciphergauge_platform as platform;
use ciphergauge_results::{Grade, Measurement, Results, Run, Unmeasured};
use ciphergauge_runtimes::time_spent_building;

use crate::{
    check::Checker,
    client::{Calls, Host, Trouble, slowest_ns_of},
    engine::{self, out_of_budget, without_home},
    error::{PlanError, reason_lines},
    gathering,
    machine::this_machine,
    plan::{Plan, Selection},
    progress::{Progress, Stage},
    roster::{Member, Roster},
    trial::{Data, Trial},
};

// Time is counted in calls of the target's length, for each participant.
/// A short search, a check, a second opinion, and a sample or two.
const LEAST_CALLS: u32 = 8;
/// A check and a second opinion, and a sample from each of five processes, with some to spare.
const CONFIRMING_CALLS: u32 = 10;
const USUAL_CALLS: u32 = 32;
/// What starting the workers may add, to a round and to the whole.
const START: Duration = Duration::from_secs(2);
const SEARCH_SHARE: f64 = 0.3;
/// The progress before and after each round of corrections.
const CORRECTIONS: [(f64, f64); 3] = [(0.8, 0.93), (0.93, 0.98), (0.98, 1.0)];
/// A longer target takes many minutes, so the user must say how many.
const LONGEST_WITHOUT_BUDGET: Duration = Duration::from_secs(5);
/// Each takes some seconds, for each function.
const TUNED_UNASKED: usize = 2;
/// For the workers themselves.
const SPARE_BYTES: u64 = 32 << 20;

/// One function in one implementation, with the parameters that are to be measured next.
#[derive(Clone)]
struct Participant {
    kdf: Kdf,
    goal: Goal,
    member: Member,
    name: String,
    /// Those of its search.
    calls: Vec<Timing>,
}

/// `wanted` names the functions, the most wanted first, and the implementations.
pub(crate) fn run(
    goal: Goal,
    wanted: &Selection,
    base: &Plan,
    host: &Host,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Results, PlanError> {
    let target = Duration::from_secs_f64(goal.target_ns / 1e9);
    check_limits(goal, target, base.budget, platform::free_memory())?;
    let (began, built_before) = (Instant::now(), time_spent_building());
    let elapsed = || began.elapsed().saturating_sub(time_spent_building() - built_before);

    let checker = Checker::new(Roster::new(host, &base.sources)?, Data::default(), Vec::new());
    let mut searcher = Searcher { goal, checker, unmeasured: Results::default(), machine: this_machine(None).id };
    let mut participants = searcher.participants(wanted)?;
    let budget = base.budget.unwrap_or(elapsed() + 3 * START + target * USUAL_CALLS * participants.len() as u32);
    let affordable = (budget.div_duration_f64(target * LEAST_CALLS) as usize).min(participants.len());
    if affordable < participants.len() {
        let lost = participants.len() - affordable;
        searcher.unmeasured.runs.push(Run {
            warnings: vec![format!("The budget leaves out the {lost} least preferred of {} pairs of function and implementation. Allow more with {BUDGET}, or choose with {IMPL}.", participants.len())],
            ..Run::default()
        });
    }
    participants.split_off(affordable).iter().for_each(|each| searcher.lose(each, &out_of_budget()));
    let allowed = budget.saturating_sub(elapsed()).mul_f64(SEARCH_SHARE) / affordable.max(1) as u32;
    let mut found = Vec::new();
    for (place, each) in participants.iter().enumerate() {
        match searcher.search(each, allowed, SEARCH_SHARE * place as f64 / affordable as f64, progress) {
            Ok(searched) => found.push(searched),
            Err(trouble) => searcher.lose(each, &trouble),
        }
    }
    let unmeasured = searcher.finish();

    let mut confirm = |participants: &[Participant], (from, to): (f64, f64)| {
        let needed = START + target * CONFIRMING_CALLS * participants.len() as u32;
        let budget = needed.min(budget.saturating_sub(elapsed())).max(START.max(5 * target));
        let selections = participants.iter().map(Participant::selection).collect();
        let mut forward = |each: Progress<'_>| progress(Progress { done: from + each.done * (to - from), ..each });
        engine::run(&Plan { selections, budget: Some(budget), ..base.clone() }, host, &mut forward, true)
    };
    let mut results = match found.is_empty() || host.is_cancelled() {
        true => nothing_found(&unmeasured, host)?,
        false => confirm(&found, (SEARCH_SHARE, CORRECTIONS[0].0))?,
    };
    for shares in CORRECTIONS {
        let affordable = budget.saturating_sub(elapsed()).div_duration_f64(target * CONFIRMING_CALLS) as usize;
        let corrected = Vec::from_iter(found.iter().filter_map(|each| each.corrected(&results)).take(affordable));
        if corrected.is_empty() || host.is_cancelled() {
            break;
        }
        match confirm(&corrected, shares) {
            Ok(later) => gathering::add(&mut results, later),
            Err(error) => results.runs[0].warnings.push(format!("A correction could not be measured: {error}")),
        }
    }
    results.measurements = found.iter().filter_map(|each| each.nearest(&results)).cloned().collect();
    results.failures.extend(unmeasured.failures);
    results.skipped.extend(unmeasured.skipped);
    let run = &mut results.runs[0];
    run.warnings.extend(unmeasured.runs.into_iter().flat_map(|run| run.warnings));
    (run.command, run.seconds) = (None, Some(elapsed().as_secs_f64()));
    run.interrupted |= host.is_cancelled();
    Ok(results)
}

fn check_limits(goal: Goal, target: Duration, budget: Option<Duration>, free: Option<u64>) -> Result<(), PlanError> {
    match (budget, free.map(|free| free.saturating_sub(SPARE_BYTES))) {
        (_, Some(free)) if goal.memory_bytes > free => {
            Err(PlanError::GoalOverMemory { asked: goal.memory_bytes, free })
        }
        (None, _) if target > LONGEST_WITHOUT_BUDGET => {
            Err(PlanError::TargetNeedsBudget { target, needed: target * USUAL_CALLS })
        }
        (Some(budget), _) if budget < target * LEAST_CALLS => {
            Err(PlanError::TargetOverBudget { budget, target, needed: target * LEAST_CALLS })
        }
        _ => Ok(()),
    }
}

/// The results of a search that was stopped, or in which every implementation failed.
fn nothing_found(unmeasured: &Results, host: &Host) -> Result<Results, PlanError> {
    if unmeasured.failures.is_empty() && !host.is_cancelled() {
        return Err(PlanError::NothingTuned(reason_lines(&unmeasured.skipped)));
    }
    let machine = this_machine(None);
    let run = Run { machine: machine.id.clone(), tool: "ciphergauge".into(), ..Run::default() };
    Ok(Results { machines: vec![machine], runs: vec![run], ..Results::default() })
}

impl Participant {
    fn trial(&self, kdf: Kdf) -> Trial {
        Trial::new(&Algorithm::Kdf(kdf), self.member, Operation::Derive, 0)
    }

    fn selection(&self) -> Selection {
        Selection {
            algorithms: vec![self.kdf.to_string()],
            implementations: vec![self.name.clone()],
            ..Selection::default()
        }
    }

    /// Its measurements so far, each with its parameters and their time on a quiet core.
    fn measured<'a>(&self, results: &'a Results) -> Vec<(Timing, &'a Measurement)> {
        let own = results.measurements.iter().filter(|each| each.case.implementation == self.name);
        let own = Vec::from_iter(own.filter_map(|each| {
            let kdf = each.case.algorithm.parse::<Algorithm>().ok()?.kdf()?;
            (kdf.usual() == self.kdf.usual()).then_some((kdf, each))
        }));
        let samples = |&(kdf, each): &(Kdf, &'a Measurement)| {
            each.trace.iter().flat_map(|trace| &trace.ns).map(move |ns| (kdf, *ns))
        };
        let calls = Vec::from_iter(own.iter().flat_map(samples).chain(self.calls.iter().copied()));
        own.into_iter().map(|(kdf, each)| ((kdf, quiet_ns((kdf, each.ns.value), &calls)), each)).collect()
    }

    /// What to measure next. A busy core must not talk the parameters down, nor pass them, so a noisy time counts only
    /// if it is too short; otherwise the same parameters are measured again.
    fn corrected(&self, results: &Results) -> Option<Self> {
        let measured = self.measured(results);
        let is_trusted = |((_, ns), each): &(Timing, &Measurement)| {
            each.grade != Grade::Noisy || self.goal.miss(*ns) < -WORTH_CORRECTING
        };
        let kdf = match measured.last()? {
            latest if is_trusted(latest) => {
                self.goal.correction(&Vec::from_iter(measured.iter().filter(|it| is_trusted(it)).map(|it| it.0)))?
            }
            ((kdf, _), _) => *kdf,
        };
        Some(Self { kdf, ..self.clone() })
    }

    /// Of those that are as near, one that is not noisy.
    fn nearest<'a>(&self, results: &'a Results) -> Option<&'a Measurement> {
        let rank = |((_, ns), each): &(Timing, &Measurement)| {
            let miss = self.goal.miss(*ns).abs();
            (miss.max(WORTH_CORRECTING), each.grade == Grade::Noisy, miss)
        };
        let measured = self.measured(results).into_iter();
        measured.min_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("times are finite")).map(|(_, each)| each)
    }
}

struct Searcher {
    goal: Goal,
    checker: Checker,
    machine: String,
    /// Holds the failures, the absences and the warnings.
    unmeasured: Results,
}

impl Searcher {
    /// Those that get the known answers right.
    fn participants(&mut self, wanted: &Selection) -> Result<Vec<Participant>, PlanError> {
        let (members, mut sound) = (self.checker.roster.choose(&wanted.implementations)?, Vec::new());
        for kdf in select(&wanted.algorithms)?.iter().filter_map(Algorithm::kdf) {
            let mut rivals = Vec::new();
            for &member in &members {
                let goal = Goal { keeps_usual_r: kdf == Kdf::SCRYPT && !self.takes_any_r(member), ..self.goal };
                let each =
                    Participant { kdf, goal, member, name: self.checker.roster.name(member).into(), calls: Vec::new() };
                match self.checker.admit(member, &Algorithm::Kdf(kdf)) {
                    Ok(()) => rivals.push(each),
                    Err(trouble) => self.lose(&each, &trouble),
                }
            }
            sound.extend(if wanted.implementations.is_empty() { self.fastest(rivals) } else { rivals });
        }
        Ok(sound)
    }

    /// The faster the code, the stronger the parameters that fit. The user's own is always kept.
    fn fastest(&mut self, mut rivals: Vec<Participant>) -> Vec<Participant> {
        rivals.sort_by_cached_key(|each| {
            let forecasts = (0..3).filter_map(|_| self.checker.overrun(&each.trial(each.kdf), Duration::ZERO).ok()?);
            forecasts.min().unwrap_or(Duration::MAX)
        });
        let is_users = |each: &Participant| self.checker.roster.implementation(each.member).is_users();
        let (own, slower): (Vec<_>, Vec<_>) =
            rivals.split_off(TUNED_UNASKED.min(rivals.len())).into_iter().partition(is_users);
        let reason =
            Trouble::Absent(format!("only the {TUNED_UNASKED} fastest libraries are tuned; name it with {IMPL}"));
        slower.iter().for_each(|each| self.lose(each, &reason));
        [rivals, own].concat()
    }

    fn takes_any_r(&mut self, member: Member) -> bool {
        self.checker.offers(member, &Algorithm::Kdf(Kdf::Scrypt { n: 16, r: 9, p: 1 })).is_ok()
    }

    fn search(
        &mut self,
        participant: &Participant,
        allowed: Duration,
        done: f64,
        progress: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Participant, Trouble> {
        let (ends, mut calls) = (Instant::now() + allowed, Vec::<Timing>::new());
        let kdf = participant.goal.search(participant.kdf, |kdf| {
            let sample = calls.last().map(|(_, ns)| (*ns, false));
            if sample.is_some() && Instant::now() > ends {
                return Ok(None);
            }
            let trial = participant.trial(kdf);
            progress(Progress {
                stage: Stage::Timing,
                done,
                case: &trial.case(&self.machine, &participant.name),
                sample,
            });
            let (job, (payload, roster)) = (trial.job(), self.checker.payload(&trial));
            let timed = roster.with_worker(participant.member, |worker| {
                worker.prepare(0, &job, payload)?;
                worker.run(0, Calls { timed: 1, longest_ns: slowest_ns_of(&job, payload.len(), 1), ..Calls::default() })
            })?;
            let ns = timed.running_ns();
            calls.push((kdf, ns));
            Ok::<_, Trouble>(Some(ns))
        })?;
        Ok(Participant { kdf, calls, ..participant.clone() })
    }

    fn lose(&mut self, participant: &Participant, trouble: &Trouble) {
        let case = participant.trial(participant.kdf).case(&self.machine, &participant.name);
        let list = if trouble.is_failure() { &mut self.unmeasured.failures } else { &mut self.unmeasured.skipped };
        list.push(Unmeasured { case, reason: without_home(&trouble.to_string()) });
    }

    /// Ends its workers, which may still hold their memory.
    fn finish(self) -> Results {
        self.unmeasured
    }
}
