//! Ranks measured password hashes by their strength within a time and a memory.

use ciphergauge_catalog::{Algorithm, Kdf, Operation, Standing};
use ciphergauge_results::Results;

use super::{
    CallCost, Doubt, LeftOut,
    evidence::Evidence,
    left_out::Judge,
    tuning::{Goal, TOLERANCE},
};

pub(super) const NAME: &str = "password";
/// In the order of preference.
pub(super) const ALGORITHMS: &[&str] = &["argon2id", "scrypt", "bcrypt", "pbkdf2-sha256"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    MeasuredNow,
    File,
}

#[derive(Clone, Debug)]
pub struct PasswordAdvice {
    pub goal: Goal,
    pub origin: Origin,
    /// Best first, and never empty.
    pub choices: Vec<PasswordChoice>,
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
    /// With what it leaves out. `None` if that is everything.
    pub(super) fn new(goal: Goal, results: &Results, origin: Origin) -> (Option<Self>, Vec<LeftOut>) {
        let evidence = Evidence::of(results, |algorithm| sound_function(algorithm).is_ok());
        let choice = |cost: CallCost| {
            let kdf = sound_function(&cost.algorithm).ok()?;
            let runs = results.runs.iter().filter(|run| run.machine == cost.machine);
            let library = runs.flat_map(|run| &run.libraries).find(|each| each.implementation == cost.implementation);
            let (library, outcome) = (library.map(|each| each.name.clone()), Outcome::of(goal, kdf, &cost));
            Some(PasswordChoice { kdf, cost, library, outcome })
        };
        let mut choices = Vec::from_iter(CallCost::all(&evidence, &[Operation::Derive]).into_iter().filter_map(choice));
        choices.sort_by(|a, b| b.merit().partial_cmp(&a.merit()).expect("times are numbers"));
        let judge = Judge {
            objection: &|algorithm| sound_function(algorithm).err(),
            lack: &|_| "no whole hash of a password was timed".into(),
            // A quicker password hash is no better.
            speed_over_best: &|_| None,
        };
        let left_out = judge.left_out(results, &evidence, choices.iter().map(|choice| &choice.cost.contender));
        ((!choices.is_empty()).then_some(Self { goal, origin, choices }), left_out)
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
        Some(Kdf::Hkdf { .. }) => Err("it is quick by design, and so no password hash".into()),
        Some(kdf) => Ok(kdf),
        None if name.parse::<Algorithm>().is_ok() => Err("it is not a password hash".into()),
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
            Kdf::Argon2id { .. } => 3,
            Kdf::Scrypt { .. } => 2,
            Kdf::Bcrypt { .. } => 1,
            Kdf::Pbkdf2 { .. } | Kdf::Hkdf { .. } => 0,
        };
        let strength = (self.kdf.meets_published_minimum(), preference, self.strength());
        (self.outcome.fits().then_some(strength), -self.cost.call.ns.value)
    }
}
