//! Whether a comparison should stop a build.

use serde::Serialize;

use super::{Findings, NOISE_FLOOR};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    /// The share by which the new side may be slower.
    pub limit: f64,
    /// Whether doubt fails too.
    pub is_strict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// Every interval lies under the limit.
    Passed,
    /// An interval lies beyond it, or an implementation failed.
    Failed,
    Inconclusive,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ruling {
    pub limit: f64,
    pub outcome: Outcome,
    /// The cases whose whole interval lies beyond the limit.
    pub beyond: usize,
    /// Those that have the limit inside their interval, have no interval, or were not reached by a run.
    pub undecided: usize,
    /// Whether the command succeeds.
    pub passed: bool,
}

impl Gate {
    /// To be strict without a limit is to allow the noise floor.
    pub fn of(limit: Option<f64>, is_strict: bool) -> Option<Self> {
        limit.or(is_strict.then_some(NOISE_FLOOR)).map(|limit| Self { limit, is_strict })
    }

    /// From a percentage.
    pub fn parse_limit(text: &str) -> Result<f64, String> {
        let percent = text.trim().strip_suffix('%').unwrap_or(text).trim().parse::<f64>().ok();
        match percent.filter(|percent| percent.is_finite() && *percent >= 0.0) {
            Some(percent) if !text.contains('%') && percent > 0.0 && percent < 1.0 => {
                Err(format!("it could mean {percent}% or a share of the whole; add the percent sign, as in 0.5% or 3%"))
            }
            Some(percent) => Ok(percent / 100.0),
            None => Err("write a percentage of zero or more, as in 3%".into()),
        }
    }

    /// Leaves in `findings` the intervals that it went by.
    pub fn rule(self, findings: &mut Findings) -> Ruling {
        findings.allow_for_a_gate();
        let ratios = findings.comparisons.iter().map(|each| each.ratio);
        let beyond = ratios.clone().filter(|ratio| ratio.low > Some(1.0 + self.limit)).count();
        let under = ratios.clone().filter(|ratio| ratio.high.is_some_and(|high| high <= 1.0 + self.limit)).count();
        let undecided = ratios.count() - beyond - under + findings.unreached;
        let is_sound = findings.failures.is_empty() && findings.comparisons.iter().any(|each| each.same_operation);
        let outcome = match () {
            () if beyond > 0 || !is_sound => Outcome::Failed,
            () if undecided > 0 => Outcome::Inconclusive,
            () => Outcome::Passed,
        };
        let passed = outcome == Outcome::Passed || (outcome == Outcome::Inconclusive && !self.is_strict);
        Ruling { limit: self.limit, outcome, beyond, undecided, passed }
    }
}
