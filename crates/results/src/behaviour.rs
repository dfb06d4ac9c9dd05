//! Why a case's mean cost is not that of a typical call, and how far that was looked into.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Estimate;

/// Each field is left out where there is nothing to say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Behaviour {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Inputs>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub soak: Option<Soaked>,
    /// The median of short batches in young processes, where the mean is another figure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub median: Option<Cost>,
    /// That median when every call has the same input, where it differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeated_input: Option<Cost>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stalls: Option<Stalls>,
    /// The cost late in a soak over the cost in a young process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ageing: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slow_processes: Option<SlowProcesses>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub background: Option<Background>,
    /// The part of a call's wall time in which its thread slept or waited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting_ns: Option<f64>,
    /// Set where the mean could not be pinned down. The grade is then `noisy` through the code, not the machine.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_erratic: bool,
}

impl Behaviour {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Why the mean is not the median, in a few words. `None` if it is.
    pub fn cause(&self) -> Option<&'static str> {
        self.median.map(|_| match () {
            () if self.background.is_some() => "background threads",
            () if self.ageing.is_some() => "ageing",
            () if self.slow_processes.is_some() => "slow processes",
            () if self.stalls.is_some() => "stalls",
            () => "uneven calls",
        })
    }

    /// Its counts, times and ratios, none of which is negative.
    pub(crate) fn figures(&self) -> impl Iterator<Item = f64> {
        let pairs = [
            self.stalls.map(|each| [each.every_calls, each.ns]),
            self.slow_processes.map(|each| [each.share, each.ratio]),
            self.background.map(|each| [each.ns, each.wall_ns]),
        ];
        let single = [self.soak.map(|soak| soak.ns), self.ageing, self.waiting_ns];
        pairs.into_iter().flatten().flatten().chain(single.into_iter().flatten())
    }
}

/// What the timed calls were given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Inputs {
    /// Another input for each call.
    Varied,
    /// The user's own content, in every call.
    Fixed,
    /// One input in every call, because the worker could not vary it.
    Repeated,
}

/// The longest unbroken run of calls. A stall that is rarer than one in so many calls could have been missed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Soaked {
    pub ns: f64,
    pub calls: u64,
}

/// Of one call.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cost {
    pub ns: Estimate,
    pub cycles: Option<Estimate>,
}

/// Extra time that the code itself takes now and then.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stalls {
    /// The calls from one to the next, on average.
    pub every_calls: f64,
    /// The length of one.
    pub ns: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SlowProcesses {
    /// Of all the processes.
    pub share: f64,
    /// Their cost over that of the others.
    pub ratio: f64,
}

/// Work on other threads. The measurement's `ns` is then the CPU time of all threads, if that is over `wall_ns`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Background {
    /// Their CPU time for each call.
    pub ns: f64,
    /// How long the call itself takes.
    pub wall_ns: f64,
}
