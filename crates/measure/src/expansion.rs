//! Turns a plan's selections into trials, within the limits.

use std::collections::{HashMap, HashSet};

use ciphergauge_catalog::{Algorithm, MAX_MESSAGE_BYTES, Operation};
use ciphergauge_contestants::is_meant_for;
use ciphergauge_results::Case;

use crate::{
    client::{Implementation, Launch},
    error::{MAX_CASES, MAX_THREADS, PlanError},
    plan::{MAX_CASES_WITH_REPEATS, Plan, Selection},
    roster::{Member, Roster},
    trial::Trial,
};

/// A small record, a full packet, and the largest TLS record.
const DEFAULT_SIZES: [u64; 3] = [64, 1420, 16 << 10];

#[derive(Default)]
pub(crate) struct Expansion {
    /// Those that are compared with each other are neighbours.
    pub trials: Vec<Trial>,
    /// Combinations that the algorithm's definition rules out, with the reason.
    pub ruled_out: Vec<(Trial, String)>,
}

/// `input_bytes` is the size of the plan's input file.
pub(crate) fn expand(plan: &Plan, roster: &mut Roster, input_bytes: Option<u64>) -> Result<Expansion, PlanError> {
    let mut all = trials(plan, input_bytes, |names| {
        let members = roster.choose(names)?;
        Ok((members.clone(), roster.own_algorithms(&members)))
    })?;
    // That everyone else lacks a user's function is no news, unless that is why nothing is measured. Nor is it that
    // a TLS stack has no ciphers of its own, or the reverse.
    let is_named = |name: &str| {
        plan.selections.iter().flat_map(|each| &each.implementations).any(|it| it.trim().eq_ignore_ascii_case(name))
    };
    let is_news = |Trial { algorithm, implementation, .. }: &Trial| {
        let Implementation { name, launch, .. } = roster.implementation(*implementation);
        match algorithm.is_function() {
            true => roster.sole_algorithm(*implementation).as_ref() == Some(algorithm),
            false => *launch != Launch::Contestant || is_meant_for(name, algorithm) || is_named(name),
        }
    };
    if all.iter().any(is_news) {
        all.retain(is_news);
    }
    let mut expansion = Expansion::default();
    for trial in in_shard(all, plan) {
        let serial = trial.algorithm.serial_reason(trial.operation).filter(|_| trial.split);
        let unlucky = (trial.threads > 1 && trial.has_random_cost()).then_some(
            "its cost is random, so threads that start together wait for the unluckiest; `load` gives its throughput",
        );
        match trial.algorithm.forbids_length(trial.bytes as usize).or(serial).or(unlucky) {
            Some(reason) => expansion.ruled_out.push((trial, reason.into())),
            None => expansion.trials.push(trial),
        }
    }
    Ok(expansion)
}

impl Plan {
    /// The limits that need neither a worker nor the input, so that their refusal waits for neither.
    pub fn check_limits(&self) -> Result<(), PlanError> {
        if self.runs == Some(0) {
            return Err(PlanError::NoRuns);
        }
        if self.zeros && self.input.is_some() {
            return Err(PlanError::ZerosAndInput);
        }
        if self.label.as_ref().is_some_and(|label| label.trim().is_empty()) {
            return Err(PlanError::EmptyMachineLabel);
        }
        if self.revision.as_ref().is_some_and(|revision| revision.trim().is_empty()) {
            return Err(PlanError::EmptyRevision);
        }
        self.selections.iter().try_for_each(|selection| sizes(selection, None).and(threads(selection)).map(drop))
    }

    /// The cases that each implementation would get, without a machine's or an implementation's name.
    pub fn cases(&self) -> Result<Vec<Case>, PlanError> {
        let trials = trials(self, None, |_| Ok((vec![Member::default()], self.sources.algorithms.clone())))?;
        Ok(trials.iter().map(|trial| trial.case("", "")).collect())
    }
}

/// `choose` gives the members that names stand for, and the algorithms that those define themselves.
fn trials(
    plan: &Plan,
    input_bytes: Option<u64>,
    mut choose: impl FnMut(&[String]) -> Result<(Vec<Member>, Vec<Algorithm>), PlanError>,
) -> Result<Vec<Trial>, PlanError> {
    plan.check_limits()?;
    let (mut all, mut seen, mut with_repeats) = (Vec::new(), HashSet::new(), 0);
    for selection in &plan.selections {
        let (implementations, own_algorithms) = choose(&selection.implementations)?;
        let algorithms = match own_algorithms {
            own if selection.algorithms.is_empty() && !own.is_empty() => own,
            _ => selection.chosen_algorithms(&plan.sources.algorithms)?,
        };
        let sizes = sizes(selection, input_bytes)?;
        let threads = threads(selection)?;
        let options = selection.call_options();
        for algorithm in &algorithms {
            for (operation, bytes) in operations_and_sizes(algorithm, selection, &sizes) {
                for (&threads, &implementation) in
                    threads.iter().flat_map(|threads| implementations.iter().map(move |each| (threads, each)))
                {
                    let trial = Trial {
                        threads,
                        split: selection.split && threads > 1,
                        options: options(algorithm, operation),
                        ..Trial::new(algorithm, implementation, operation, bytes)
                    };
                    if seen.insert(trial.clone()) {
                        all.push(trial);
                    }
                    with_repeats += 1;
                    if all.len() > MAX_CASES || with_repeats > MAX_CASES_WITH_REPEATS {
                        return Err(PlanError::TooManyCases);
                    }
                }
            }
        }
    }
    if all.is_empty() {
        return Err(PlanError::NoOperationApplies);
    }
    Ok(all)
}

fn sizes(selection: &Selection, input_bytes: Option<u64>) -> Result<Vec<u64>, PlanError> {
    let default = || input_bytes.map_or(DEFAULT_SIZES.into(), |bytes| vec![bytes]);
    let mut sizes = if selection.sizes.is_empty() { default() } else { selection.sizes.clone() };
    sizes.sort_unstable();
    sizes.dedup();
    match sizes.last() {
        Some(&largest) if largest > MAX_MESSAGE_BYTES => Err(PlanError::MessageTooLarge(largest)),
        _ => Ok(sizes),
    }
}

pub(crate) fn check_threads(threads: usize) -> Result<(), PlanError> {
    if (1..=MAX_THREADS).contains(&threads) { Ok(()) } else { Err(PlanError::Threads(threads)) }
}

fn threads(selection: &Selection) -> Result<Vec<u32>, PlanError> {
    selection.threads.iter().try_for_each(|threads| check_threads(*threads as usize))?;
    if selection.split && selection.threads.iter().all(|threads| *threads == 1) {
        return Err(PlanError::SplitOfOneThread);
    }
    Ok(if selection.threads.is_empty() { vec![1] } else { selection.threads.clone() })
}

fn operations_and_sizes(algorithm: &Algorithm, selection: &Selection, sizes: &[u64]) -> Vec<(Operation, u64)> {
    let operations =
        if selection.operations.is_empty() { algorithm.default_operations() } else { &selection.operations };
    let with_sizes = |operation: Operation| {
        let sizes = algorithm.fixed_bytes(operation).map_or_else(|| sizes.to_vec(), |bytes| vec![bytes as u64]);
        sizes.into_iter().map(move |bytes| (operation, bytes))
    };
    operations.iter().filter_map(|asked| algorithm.operation_for(*asked)).flat_map(with_sizes).collect()
}

/// An algorithm's libraries, sizes and threads are compared and fitted together, so whole algorithms are dealt out.
/// The deal depends on the plan alone, and is the same on machines with different libraries.
fn in_shard(trials: Vec<Trial>, plan: &Plan) -> Vec<Trial> {
    let Some(shard) = plan.shard else { return trials };
    let mut hands = HashMap::new();
    let mut is_mine = |trial: &Trial| {
        let next = hands.len() as u32 % shard.count + 1;
        *hands.entry(trial.algorithm.clone()).or_insert(next) == shard.index
    };
    trials.into_iter().filter(|trial| is_mine(trial)).collect()
}
