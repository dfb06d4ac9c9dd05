//! What the scheduler is told of each trial.

use std::collections::HashMap;

use ciphergauge_catalog::Algorithm;
use ciphergauge_schedule::Brief;

use super::Ledger;
use crate::{check::Checker, plan::Plan, roster::Member, trial::Trial};

pub(super) fn briefs(trials: &[Trial], plan: &Plan, checker: &Checker, ledger: &Ledger) -> Vec<Brief> {
    // The last level is shared with the other cores.
    let own_cache_bytes = ledger.machine().caches.iter().rev().nth(1).map_or(256 << 10, |cache| cache.bytes);
    let family = |trial: &Trial| (trial.implementation, trial.algorithm.clone(), trial.operation);
    // The shortest calls are the most in a soak, so they show the rarest stalls.
    let mut by_length = Vec::from_iter(trials.iter().enumerate());
    by_length.sort_by_key(|(_, trial)| std::cmp::Reverse((trial.threads, trial.bytes)));
    let leaders = HashMap::<_, _>::from_iter(by_length.into_iter().map(|(case, trial)| (family(trial), case)));

    let old_name = plan.implementations().get(..1).filter(|_| plan.comparison.is_some());
    let old: Vec<Member> = old_name.and_then(|name| checker.roster.named(name).ok()).unwrap_or_default();
    let places = HashMap::<_, _>::from_iter(trials.iter().enumerate().map(|(case, trial)| (trial, case)));
    let rival = |trial: &Trial| {
        let mut rivals = old.iter().map(|member| Trial { implementation: *member, ..trial.clone() });
        let is_new = !old.contains(&trial.implementation) && !ledger.is_baseline(trial);
        rivals.find_map(|rival| places.get(&rival).copied()).filter(|_| is_new)
    };
    let brief = |(case, trial): (usize, &Trial)| Brief {
        is_baseline: ledger.is_baseline(trial),
        is_thorough: plan.comparison.is_some() || checker.roster.implementation(trial.implementation).is_users(),
        is_idle: trial.algorithm == Algorithm::NULL,
        has_fixed_input: checker.data.is_fixed_for(trial) || trial.algorithm.is_closure(),
        reaches_shared_memory: 2 * trial.touched_bytes() > own_cache_bytes,
        has_steady_peer: trial.operation.handshake().is_some(),
        leader: Some(leaders[&family(trial)]).filter(|leader| *leader != case),
        rival: rival(trial),
    };
    trials.iter().enumerate().map(brief).collect()
}
