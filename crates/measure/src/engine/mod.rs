//! Runs a plan: expand it, check every case, time the sound ones batch by batch, and gather the results.

mod admission;
mod baselines;
mod batches;
mod briefs;
mod clock;
mod ledger;
mod watch;

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

pub(crate) use admission::DEFAULT_BUDGET;
use admission::GRACE;
use ciphergauge_platform as platform;
use ciphergauge_results::Results;
use ciphergauge_runtimes::time_spent_building;
use ciphergauge_schedule::{Limits, Scheduler};
pub(crate) use clock::BudgetClock;
pub(crate) use ledger::{Ledger, MOST_TRACED, out_of_budget, without_home};
use watch::Watch;

use crate::{
    check::Checker,
    client::{Host, Trouble},
    cores::Cores,
    error::PlanError,
    expansion::{Expansion, expand},
    machine::this_machine,
    plan::{Plan, Selection},
    progress::{Progress, Stage},
    rig::{RealRig, RigState},
    roster::{Member, Roster},
    trial::{Data, Trial},
};

const CASES_PER_DEFAULT_BUDGET: f64 = 200.0;
const NO_MESSAGES: &str = "Sizes, input files, fresh keys and working in place do not apply to public keys and \
    passwords. A signed message has 32 bytes.";

/// Measures the sizes that a plan lists. Yardsticks are the nulls for the coefficients and the primitives of handshakes,
/// and can take more time than the cases.
pub(crate) fn run(
    plan: &Plan,
    host: &Host,
    progress: &mut dyn FnMut(Progress<'_>),
    with_yardsticks: bool,
) -> Result<Results, PlanError> {
    plan.check_limits()?;
    let (began, built_before) = (Instant::now(), time_spent_building());
    let sizes: Option<Vec<u64>> =
        plan.selections.iter().map(|selection| selection.sizes.iter().copied().max()).collect();
    let longest = sizes.and_then(|sizes| sizes.into_iter().max());
    let data = Data::of(plan, longest)?;
    let input_bytes = plan.input.as_ref().and(data.input.as_ref()).map(|input| input.bytes);
    let mut roster = Roster::new(host, &plan.sources)?;
    let Expansion { trials, ruled_out } = expand(plan, &mut roster, input_bytes)?;
    let memory_limit = batches::memory_limit(&trials, platform::free_memory())?;

    let participants: HashSet<Member> = trials.iter().map(|trial| trial.implementation).collect();
    let input = data.input.clone().filter(|_| trials.iter().any(Trial::has_message));
    let mut ledger = Ledger::new(plan, this_machine(plan.label.as_deref()), &roster, input, data.given());
    let shapes_messages = |each: &Selection| !each.sizes.is_empty() || each.fresh_key || each.in_place;
    let takes_messages = |trial: &Trial| trial.has_message() || trial.algorithm.tls().is_some();
    if !trials.iter().all(takes_messages) && (plan.input.is_some() || plan.selections.iter().all(shapes_messages)) {
        ledger.warn(NO_MESSAGES.into());
    }
    let mut checker = Checker::new(roster, data, participants.into_iter().collect());
    for (trial, reason) in ruled_out {
        if !matches!(checker.offers(trial.implementation, &trial.algorithm), Err(Trouble::Absent(_))) {
            ledger.unmeasured(&trial, &Trouble::Absent(reason));
        }
    }
    let mut offered = admission::admit(trials, plan.budget, &mut checker, &mut ledger, progress)?;
    offered.sort_by_key(Trial::is_slow_and_random);
    let began = began + (time_spent_building() - built_before);
    let trials = baselines::added(offered, &mut checker, &mut ledger, with_yardsticks);

    let mut cores = Cores::find();
    let mut watch = Watch::new(ledger.machine(), cores.home());
    let budget = plan
        .budget
        .unwrap_or_else(|| DEFAULT_BUDGET.mul_f64((trials.len() as f64 / CASES_PER_DEFAULT_BUDGET).max(1.0)));
    let last_call = plan.budget.map(|budget| budget + GRACE);
    let mut clock = BudgetClock::new(began, budget, last_call);
    let throttled_before = platform::throttled_periods();

    let mut finished = 0;
    for batch in batches::split(&trials, memory_limit) {
        let (done_before, share) = (finished as f64 / trials.len() as f64, batch.len() as f64 / trials.len() as f64);
        // Each batch gets its share of what the earlier ones left.
        let deadline = clock.elapsed()
            + budget.saturating_sub(clock.elapsed()).mul_f64(batch.len() as f64 / (trials.len() - finished) as f64);
        finished += batch.len();
        let mut sound = Vec::new();
        let (baselines, asked_for): (Vec<&Trial>, Vec<&Trial>) =
            batch.iter().partition(|trial| ledger.is_baseline(trial));
        for trial in asked_for.into_iter().chain(baselines) {
            progress(Progress { stage: Stage::Checking, done: done_before, case: &ledger.case(trial), sample: None });
            let has_something = done_before > 0.0 || !sound.is_empty();
            // A slow call is cut off at the last call, so its checks must leave time for its samples.
            let parts = if trial.algorithm.kdf().is_some() { 2 } else { 1 };
            let is_too_late = has_something && last_call.is_some_and(|last_call| clock.elapsed() > last_call / parts);
            let check = if trial.is_slow_and_random() { Checker::vouch } else { Checker::check };
            checker.roster.cut_off = clock.cut_off();
            let check_began = Instant::now();
            let verdict = if is_too_late { Err(ledger::out_of_budget()) } else { check(&mut checker, trial) };
            clock.excuse_check(trial, check_began.elapsed());
            match verdict {
                Ok(checked) => sound.push((trial.clone(), checked)),
                Err(trouble) => ledger.unmeasured(trial, &trouble),
            }
        }
        let mut show = |trial: &Trial| {
            progress(Progress { stage: Stage::Checking, done: done_before, case: &ledger.case(trial), sample: None })
        };
        let examined = sound.iter_mut().map(|(trial, checked)| (&*trial, checked)).collect();
        clock.excuse(checker.examine_all(examined, budget.mul_f64(share), &mut show));
        let (sound, checks): (Vec<_>, Vec<_>) = sound.into_iter().unzip();
        let cases: Vec<_> = sound.iter().map(|trial| ledger.case(trial)).collect();
        let mut report = |case: usize, done: f64, (ns, is_quiet): (f64, bool)| {
            let stage = if is_quiet { Stage::Timing } else { Stage::Waiting };
            progress(Progress {
                stage,
                done: done_before + done * share,
                case: &cases[case],
                sample: Some((ns, is_quiet)),
            });
        };
        let is_pinned = cores.pin();
        let briefs = briefs::briefs(&sound, plan, &checker, &ledger);
        let mut rig = RealRig {
            checker: &mut checker,
            trials: &sound,
            cores: &mut cores,
            witnesses: watch.witnesses.filter(|_| is_pinned),
            tick_cycles: &mut watch.tick_cycles,
            clock: &mut clock,
            report: &mut report,
            state: RigState::default(),
        };
        let nanoseconds = |time: Duration| time.as_nanos() as f64;
        let limits = Limits {
            deadline_ns: nanoseconds(deadline),
            hard_deadline_ns: last_call.map(nanoseconds),
            runs: plan.runs,
            slowdown: plan.comparison.and_then(|comparison| comparison.limit),
        };
        let records = Scheduler::run(&mut rig, &mut watch.histograms, &briefs, limits, fastrand::u64(..));
        let mut state = rig.state;
        cores.unpin();
        for (case, ((trial, checked), record)) in sound.into_iter().zip(checks).zip(records).enumerate() {
            let is_pinned = !state.unpinned.contains(&trial.implementation);
            ledger.timed(ledger::Timed { trial, checked, record, is_pinned, trouble: state.troubles.remove(&case) });
        }
        checker.forget_trials();
    }
    watch.learn_levels().into_iter().for_each(|warning| ledger.warn(warning));
    if platform::throttled_periods() > throttled_before {
        let quota = platform::cpu_quota().map_or_else(String::new, |cores| format!(" of {cores:.2} cores"));
        ledger.warn(format!("A CPU quota{quota} throttled this run. Throttled samples are not counted as quiet, but sustained work will be slower than these figures."));
    }
    ledger.close(&mut checker, Some(&watch), clock.elapsed())
}
