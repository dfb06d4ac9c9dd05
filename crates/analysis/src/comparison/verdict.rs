//! The outcome for one case, and the unit in which it is judged.

use ciphergauge_results::{Case, Directory, Estimate, Grade, Measurement};
use serde::Serialize;

use super::matching::Match;

/// A difference smaller than this share is no difference.
pub const NOISE_FLOOR: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Slower,
    Faster,
    Same,
    Unsure,
}

impl Verdict {
    /// `ratio` is the new cost over the old.
    pub(super) fn of(ratio: Estimate) -> Self {
        let floor = 1.0 - NOISE_FLOOR..=1.0 + NOISE_FLOOR;
        match ratio.low.zip(ratio.high) {
            Some((low, high)) if floor.contains(&low) && floor.contains(&high) => Self::Same,
            Some((low, _)) if low > 1.0 && !floor.contains(&ratio.value) => Self::Slower,
            Some((_, high)) if high < 1.0 && !floor.contains(&ratio.value) => Self::Faster,
            _ => Self::Unsure,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Slower => "slower",
            Self::Faster => "faster",
            Self::Same => "same",
            Self::Unsure => "unsure",
        }
    }

    pub fn is_change(self) -> bool {
        matches!(self, Self::Slower | Self::Faster)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Cycles,
    Ns,
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cycles => "cycles",
            Self::Ns => "ns",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Fixed,
    PerByte,
    Both,
}

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fixed => "fixed",
            Self::PerByte => "per-byte",
            Self::Both => "both",
        }
    }
}

/// One case, old against new.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    pub algorithm: String,
    pub operation: String,
    pub bytes: Option<u64>,
    pub old: Case,
    pub new: Case,
    /// The new cost over the old. The intervals of all comparisons hold together with 95% confidence, until a
    /// gate has ruled on them.
    pub ratio: Estimate,
    /// The upper end of a 95% interval for this case alone. `None` for figures that were stored without their errors.
    #[serde(skip)]
    pub(super) own_high: Option<f64>,
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub unit: Unit,
    pub old_cost: f64,
    pub new_cost: f64,
    pub old_grade: Grade,
    pub new_grade: Grade,
    /// Whether the ratio was taken process by process, from one run. With a noisy side, it is that on a busy core.
    pub paired: bool,
    /// If not, the two sides timed different calls, and there is no interval.
    pub same_operation: bool,
    /// Of a handshake: the part of each cost that is its public-key calls, where both sides know it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crypto: Option<CryptoCosts>,
}

/// In the unit of their comparison.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CryptoCosts {
    pub old: Estimate,
    pub new: Estimate,
}

impl CryptoCosts {
    pub(super) fn of(Match { old, new }: &Match, unit: Unit) -> Option<Self> {
        let of = |side: &Measurement| {
            side.connection?.crypto.and_then(|cost| if unit == Unit::Cycles { cost.cycles } else { Some(cost.ns) })
        };
        Some(Self { old: of(old)?, new: of(new)? })
    }
}

pub(super) fn cost(measurement: &Measurement, unit: Unit) -> Estimate {
    match unit {
        Unit::Cycles => measurement.cost(),
        Unit::Ns => measurement.ns,
    }
}

/// Cycles ignore the frequency's drift, but mean the same on one CPU model only.
pub(super) fn unit(old: &Directory, new: &Directory, pair: &Match) -> Unit {
    let cpu = |directory: &Directory, case: &Case| {
        let machine = directory.machine(&case.machine);
        machine.map_or((None, None), |machine| (machine.cpu.clone(), machine.cpu_model.clone()))
    };
    let (old_cpu, new_cpu) = (cpu(old, &pair.old.case), cpu(new, &pair.new.case));
    let is_one_model =
        old_cpu == new_cpu && (old_cpu != (None, None) || pair.old.case.machine == pair.new.case.machine);
    if is_one_model && pair.old.cycles.is_some() && pair.new.cycles.is_some() { Unit::Cycles } else { Unit::Ns }
}
