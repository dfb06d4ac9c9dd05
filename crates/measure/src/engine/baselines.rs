//! The trials that nobody asked for, but that others are held against.

use std::collections::HashSet;

use ciphergauge_analysis::relations::null_of;
use ciphergauge_catalog::{Algorithm, Operation};

use super::Ledger;
use crate::{check::Checker, roster::Member, trial::Trial};

const LARGE_BYTES: u64 = 4 << 20;

/// `trials` with their single threads and any yardsticks, each just before the first trial that needs it.
pub(super) fn added(
    trials: Vec<Trial>,
    checker: &mut Checker,
    ledger: &mut Ledger,
    with_yardsticks: bool,
) -> Vec<Trial> {
    let spare_nulls = checker.roster.named(&["builtin".into()]).expect("builtin is always known");
    ledger.set_spare_nulls(&spare_nulls);
    let mut known: HashSet<Trial> = trials.iter().cloned().collect();
    let mut all = Vec::new();
    for trial in trials {
        let mut baselines = Vec::new();
        if with_yardsticks && null_of(&ledger.case(&trial), "").is_some() {
            baselines = nulls(&trial, checker, &spare_nulls);
        } else if with_yardsticks && let Some(primitives) = primitives(&trial, checker) {
            ledger.set_primitives(&trial, &primitives);
            baselines = primitives;
        }
        for baseline in baselines.into_iter().chain([Trial { threads: 1, split: false, ..trial.clone() }]) {
            if known.insert(baseline.clone()) {
                ledger.mark_baseline(&baseline);
                all.push(baseline);
            }
        }
        all.push(trial);
    }
    all
}

fn nulls(trial: &Trial, checker: &mut Checker, spare_nulls: &[Member]) -> Vec<Trial> {
    let mut has_null = |member: &Member| checker.admit(*member, &Algorithm::NULL).is_ok();
    let members: Vec<Member> = match () {
        () if has_null(&trial.implementation) => vec![trial.implementation],
        // Memory sets the pace of a large copy, so the most tuned null alone will do.
        () if trial.bytes > LARGE_BYTES => spare_nulls.iter().copied().rfind(has_null).into_iter().collect(),
        () => spare_nulls.iter().copied().filter(has_null).collect(),
    };
    members.into_iter().map(|member| Trial::new(&Algorithm::NULL, member, Operation::Encrypt, trial.bytes)).collect()
}

/// The public-key calls of a handshake, in the code that its stack uses. `None` unless all can be timed.
fn primitives(trial: &Trial, checker: &mut Checker) -> Option<Vec<Trial>> {
    let calls = trial.algorithm.tls().filter(|_| trial.threads == 1)?.primitives(trial.operation);
    let names =
        Vec::from_iter(checker.roster.greeting(trial.implementation).ok()?.list("primitives").map(String::from));
    let providers = if names.is_empty() { vec![trial.implementation] } else { checker.roster.named(&names).ok()? };
    let primitive = |(scheme, operation)| {
        let algorithm = Algorithm::PublicKey(scheme);
        let provider = providers.iter().find(|member| checker.admit(**member, &algorithm).is_ok())?;
        Some(Trial::new(&algorithm, *provider, operation, 0))
    };
    calls.into_iter().map(primitive).collect::<Option<Vec<_>>>().filter(|trials| !trials.is_empty())
}
