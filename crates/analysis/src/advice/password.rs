//! Ranks measured password hashes by their strength within a time and a memory.

use std::collections::BTreeMap;

use ciphergauge_catalog::{Algorithm, Kdf, Operation, Standing};
use ciphergauge_results::{Machine, Results};

use super::{
    CallCost, Doubt, NoAdvice,
    call_costs::CallCosts,
    tuning::{Goal, TOLERANCE},
};

pub(super) const NAME: &str = "password";
/// In the order of preference.
pub(super) const ALGORITHMS: &[&str] = &["argon2id", "scrypt", "pbkdf2-sha256"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    MeasuredNow,
    File,
}

#[derive(Clone, Debug)]
pub struct PasswordAdvice {
    pub machine: Option<Machine>,
    pub goal: Goal,
    pub origin: Origin,
    /// Best first, and never empty.
    pub choices: Vec<PasswordChoice>,
    /// Algorithms that were measured and are unfit with any parameters, with the reason.
    pub unfit: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct PasswordChoice {
    pub kdf: Kdf,
    pub cost: CallCost,
    /// The library's own name, where the results have it.
    pub library: Option<String>,
    pub outcome: Outcome,
}

/// How a choice stands to the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    OnTarget,
    Quicker,
    /// The time is noisy or too long, but on a quiet core it may be on the target.
    Unsure,
    TooSlow,
    TooLarge,
}

impl PasswordAdvice {
    pub fn new(goal: Goal, results: &Results, origin: Origin) -> Result<Self, NoAdvice> {
        let CallCosts { machine, all } = CallCosts::of(results, &[Operation::Derive])?;
        let (mut choices, mut unfit) = (Vec::new(), BTreeMap::new());
        for cost in all {
            match sound_function(&cost.algorithm) {
                Ok(kdf) => {
                    let mut libraries = results.runs.iter().flat_map(|run| &run.libraries);
                    let library = libraries.find(|each| each.implementation == cost.implementation);
                    let (library, outcome) = (library.map(|each| each.name.clone()), Outcome::of(goal, kdf, &cost));
                    choices.push(PasswordChoice { kdf, cost, library, outcome });
                }
                Err(objection) => drop(unfit.insert(cost.algorithm, objection)),
            }
        }
        let unfit = unfit.into_iter().collect();
        if choices.is_empty() {
            return Err(NoAdvice::NothingFit { use_case: NAME, needs: ALGORITHMS, unfit });
        }
        choices.sort_by(|a, b| b.merit().partial_cmp(&a.merit()).expect("times are numbers"));
        Ok(Self { machine, goal, origin, choices, unfit })
    }

    /// Whether the choice was sought for this goal, and then measured on it.
    pub fn confirms(&self, choice: &PasswordChoice) -> bool {
        self.origin == Origin::MeasuredNow && choice.outcome == Outcome::OnTarget
    }
}

/// Weak parameters are no objection: they are ranked, and said to be weak.
fn sound_function(name: &str) -> Result<Kdf, String> {
    match name.parse::<Algorithm>().ok().and_then(|algorithm| algorithm.kdf()) {
        Some(kdf @ Kdf::Pbkdf2 { hash, .. }) if Algorithm::Hash(hash).standing() != Standing::Recommended => {
            let (standing, reason) = Algorithm::Kdf(kdf).standing_and_reason();
            Err(format!("{}: {reason}", standing.name()))
        }
        Some(kdf) => Ok(kdf),
        None => Err("it is not a password hash in ciphergauge's catalog, so its standing is unknown".into()),
    }
}

impl Outcome {
    fn of(goal: Goal, kdf: Kdf, cost: &CallCost) -> Self {
        let ns = cost.call.ns;
        let may_be_on_target = ns.low <= Some(goal.target_ns) && Some(goal.target_ns) <= ns.high;
        match goal.miss(ns.value) {
            _ if kdf.memory_bytes() > goal.memory_bytes => Self::TooLarge,
            miss if miss < -TOLERANCE => Self::Quicker,
            miss if miss > TOLERANCE && !may_be_on_target => Self::TooSlow,
            miss if miss > TOLERANCE || cost.doubts.contains(&Doubt::Noisy) => Self::Unsure,
            _ => Self::OnTarget,
        }
    }

    pub fn fits(self) -> bool {
        !matches!(self, Self::TooSlow | Self::TooLarge)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::OnTarget => "on target",
            Self::Quicker => "under the target",
            Self::Unsure => "unsure",
            Self::TooSlow => "too slow",
            Self::TooLarge => "too much memory",
        }
    }
}

impl PasswordChoice {
    /// What a guess costs an attacker, to compare choices of one function: memory times time, or PBKDF2's iterations
    /// over those of its bare name.
    pub fn strength(&self) -> f64 {
        match self.kdf {
            Kdf::Pbkdf2 { .. } => self.kdf.work() / self.kdf.usual().work(),
            kdf => kdf.work() * kdf.memory_bytes() as f64,
        }
    }

    /// The sort key. Choices that exceed the goal are ordered by speed alone.
    fn merit(&self) -> (Option<(bool, u8, f64)>, f64) {
        let preference = match self.kdf {
            Kdf::Argon2id { .. } => 2,
            Kdf::Scrypt { .. } => 1,
            Kdf::Pbkdf2 { .. } => 0,
        };
        let strength = (self.kdf.meets_published_minimum(), preference, self.strength());
        (self.outcome.fits().then_some(strength), -self.cost.call.ns.value)
    }
}
