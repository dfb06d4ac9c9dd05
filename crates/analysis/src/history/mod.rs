//! How costs changed over revisions: steps, and slow drifts. `docs/history.md` gives the reasons.

mod bisection;
mod segments;
mod stored;
#[cfg(test)]
mod tests;

pub use bisection::{Laboratory, Round, TooFewSound, bisect};
use ciphergauge_results::{Case, Estimate, Grade};
use serde::Serialize;
pub use stored::of_results;

use crate::comparison::{Comparison, Ruling, Unit};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct History {
    pub steps: Vec<Step>,
    pub trends: Vec<Trend>,
    /// Of revisions that were built: the newest sound one against the oldest.
    pub comparisons: Vec<Comparison>,
    pub gate: Option<Ruling>,
    /// Oldest first.
    pub revisions: Vec<Revision>,
    pub series: Vec<Series>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Revision {
    #[serde(rename = "revision")]
    pub name: String,
    /// The first line of a commit's message.
    pub subject: Option<String>,
    /// Why it has no figures, if it was tried.
    pub stepped_over: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    #[serde(flatten)]
    pub case: Case,
    /// The first that is seen to have the new cost.
    pub revision: String,
    /// The last that is seen to have the old one.
    pub after: String,
    /// Every revision that could have brought the change, oldest first.
    pub candidates: Vec<String>,
    /// The new cost over the old.
    pub ratio: Estimate,
}

/// Change that belongs to no one revision.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trend {
    #[serde(flatten)]
    pub case: Case,
    pub first: String,
    pub last: String,
    /// The last cost over the first, with the steps between them taken out.
    pub ratio: Estimate,
}

/// One case on one machine.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Series {
    #[serde(flatten)]
    pub case: Case,
    pub unit: Unit,
    pub points: Vec<Point>,
    /// Of stored results: a step of less than this share could have been missed.
    pub least_step: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    /// Among the history's revisions, from 0.
    pub index: usize,
    pub cost: Estimate,
    pub grade: Grade,
}

/// A revision's name for a reader: a commit's hash is cut short.
pub fn short(name: &str) -> &str {
    let is_hash = [40, 64].contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_hash { &name[..10] } else { name }
}

fn names(revisions: &[Revision]) -> Vec<String> {
    revisions.iter().map(|revision| revision.name.clone()).collect()
}

/// From a logarithm and the arm of its interval.
fn ratio(log: f64, arm: f64) -> Estimate {
    Estimate { value: log, low: Some(log - arm), high: Some(log + arm) }.map(f64::exp)
}
