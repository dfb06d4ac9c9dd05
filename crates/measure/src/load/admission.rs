//! Which cases go under load: those that fit in memory, pass their checks, and are served by a worker that can do it.

use std::time::{Duration, Instant};

use ciphergauge_catalog::setting::{DURATION, SIZES, THREADS, USERS};
use ciphergauge_platform as platform;

use crate::{
    check::{Checked, Checker},
    client::{Calls, Trouble, slowest_ns_of},
    error::PlanError,
    trial::{COPIES_IN_TRANSIT, Trial},
};

const OVER_DURATION: &str = "longer than the duration";
const PILOT_BATCH_NS: f64 = 200e3;
const PILOT_BATCHES: usize = 7;
const PILOT_NS: f64 = 100e6;

pub(super) struct Entrant {
    pub trial: Trial,
    pub checked: Checked,
    /// Roughly, on an idle core.
    pub call_ns: f64,
}

pub(super) fn check_memory(trials: &[Trial], users: u32) -> Result<(), PlanError> {
    let bytes = |trial: &Trial| {
        Trial { threads: users, ..trial.clone() }.memory_bytes().saturating_add(COPIES_IN_TRANSIT * trial.bytes)
    };
    match trials.iter().max_by_key(|trial| bytes(trial)).zip(platform::free_memory()) {
        Some((largest, free)) if bytes(largest) > free => Err(PlanError::OverMemory {
            what: format!("{} for {users} user{}", largest.algorithm, if users == 1 { "" } else { "s" }),
            needed: bytes(largest),
            free,
            remedy: format!("fewer {USERS}, or smaller {SIZES} or parameters"),
        }),
        _ => Ok(()),
    }
}

pub(super) fn admit(checker: &mut Checker, trial: &Trial, duration: Duration) -> Result<Entrant, Trouble> {
    checker.admit(trial.implementation, &trial.algorithm)?;
    let greeting = checker.roster.attendance(trial.implementation)?;
    if !greeting.list("capabilities").any(|capability| capability == "load") {
        return Err(Trouble::Absent(format!(
            "its worker lacks the 'load' capability, so it cannot time single requests; \
            a run with {THREADS} gives its throughput on several cores"
        )));
    }
    if let Some(time) = checker.overrun(trial, duration)? {
        return Err(too_long("one call", time.as_nanos() as f64));
    }
    let is_search = trial.is_slow_and_random();
    let checked = if is_search { checker.vouch(trial) } else { checker.check(trial) }?;
    let call_ns = pilot(checker, trial, is_search.then_some(duration)).map_err(|trouble| match trouble {
        Trouble::CutOff => over_duration("one call took"),
        other => other,
    })?;
    if call_ns > duration.as_nanos() as f64 {
        return Err(too_long("one call", call_ns));
    }
    Ok(Entrant { trial: trial.clone(), checked, call_ns })
}

pub(super) fn too_long(what: &str, ns: f64) -> Trouble {
    let time = Duration::try_from_secs_f64(ns / 1e9).unwrap_or(Duration::MAX);
    over_duration(&format!("{what} takes about {time:.1?}, which is"))
}

fn over_duration(start: &str) -> Trouble {
    Trouble::Absent(format!("{start} {OVER_DURATION}; raise {DURATION}, or ask for less"))
}

pub(super) fn is_too_long(trouble: &Trouble) -> bool {
    matches!(trouble, Trouble::Absent(reason) if reason.contains(OVER_DURATION))
}

/// The least time for a call that a few batches show, less what other work took from them.
fn pilot(checker: &mut Checker, trial: &Trial, patience: Option<Duration>) -> Result<f64, Trouble> {
    let (job, (payload, roster)) = (trial.job(), checker.payload(trial));
    roster.with_worker(trial.implementation, |worker| {
        worker.prepare(0, &job, payload)?;
        let (mut least_ns, mut spent_ns) = (f64::MAX, 0.0);
        for _ in 0..PILOT_BATCHES {
            let calls = (PILOT_BATCH_NS / least_ns).ceil().max(1.0);
            let longest_ns = slowest_ns_of(&job, payload.len(), calls as u64);
            let cut_off = patience.map(|patience| Instant::now() + patience);
            let timed = worker.run(0, Calls { timed: calls as u64, longest_ns, cut_off, ..Calls::default() })?;
            least_ns = least_ns.min(timed.running_ns() / calls).max(1.0);
            spent_ns += timed.ns;
            if spent_ns > PILOT_NS {
                break;
            }
        }
        worker.release(0).map(|()| least_ns)
    })
}

/// Of the libraries that do the same work, keeps the fastest. The user's own all stay.
pub(super) fn keep_fastest(entrants: &mut Vec<Entrant>, checker: &Checker) {
    let is_users = |entrant: &Entrant| checker.roster.implementation(entrant.trial.implementation).is_users();
    entrants.sort_by(|a, b| a.call_ns.total_cmp(&b.call_ns));
    let mut taken = std::collections::HashSet::new();
    entrants.retain(|entrant| is_users(entrant) || taken.insert(work_of(&entrant.trial)));
}

/// The same for every implementation of a case.
pub(super) fn work_of(trial: &Trial) -> Trial {
    Trial { implementation: Default::default(), ..trial.clone() }
}
