//! One case under one level of load.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Case, Estimate, Grade};

/// When requests fall due.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Arrivals {
    /// Each user asks again as soon as it is answered.
    #[default]
    Closed,
    /// At a fixed rate, with equal gaps.
    Even,
    /// At a fixed mean rate, with random gaps.
    Poisson,
}

impl Arrivals {
    pub fn name(self) -> &'static str {
        match self {
            Self::Closed => "closed",
            Self::Even => "even",
            Self::Poisson => "poisson",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Percentile {
    #[serde(rename = "p50")]
    P50,
    #[serde(rename = "p99")]
    P99,
    #[serde(rename = "p99.9")]
    P999,
}

impl Percentile {
    pub const ALL: [Self; 3] = [Self::P50, Self::P99, Self::P999];

    pub fn name(self) -> &'static str {
        match self {
            Self::P50 => "p50",
            Self::P99 => "p99",
            Self::P999 => "p99.9",
        }
    }

    /// One request in so many takes longer.
    pub fn rarity(self) -> f64 {
        match self {
            Self::P50 => 2.0,
            Self::P99 => 100.0,
            Self::P999 => 1000.0,
        }
    }
}

/// A request is one call on one thread. Its latency runs from when it fell due until it was answered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Level {
    #[serde(flatten)]
    pub case: Case,
    /// The `id` of an entry in `runs`.
    pub run: Option<String>,
    pub users: u32,
    /// How many cores served them, each with one thread.
    pub cores: u32,
    pub arrivals: Arrivals,
    /// The requests that fell due in a second, from all users together; null in a closed loop.
    pub rate: Option<f64>,
    pub seconds: f64,
    /// How many were answered.
    pub requests: u64,
    pub requests_per_second: f64,
    /// The ends of its 95% interval; null where the rate sets the figure, or one process served every request.
    pub requests_per_second_low: Option<f64>,
    pub requests_per_second_high: Option<f64>,
    pub mean_ns: f64,
    pub mean_ns_low: Option<f64>,
    pub mean_ns_high: Option<f64>,
    pub p50_ns: f64,
    pub p99_ns: f64,
    pub p999_ns: f64,
    /// The ends of the percentiles' 95% intervals; null where one process served every request.
    pub p50_ns_low: Option<f64>,
    pub p50_ns_high: Option<f64>,
    pub p99_ns_low: Option<f64>,
    pub p99_ns_high: Option<f64>,
    pub p999_ns_low: Option<f64>,
    pub p999_ns_high: Option<f64>,
    pub max_ns: f64,
    /// The percentiles that rest on too few requests.
    #[serde(default)]
    pub too_few_for: Vec<Percentile>,
    /// The percentiles that late wake-ups may have set, rather than calls and queueing.
    #[serde(default)]
    pub stalled_at: Vec<Percentile>,
    /// In a closed loop, every core that may be used is busy. At a fixed rate, requests come faster than they are served.
    pub saturated: bool,
    /// The requests that were due and not begun at the end. They are not among the latencies.
    pub unserved: u64,
    /// The share of the cores' time that went to requests.
    pub utilisation: f64,
    /// The requests that these cores would serve in a second if they were never idle.
    /// Null if they were idle for most of the time, since a call after a pause runs cold and says little of the rest.
    pub capacity_per_second: Option<f64>,
    /// The share of the cores' time that went to other work on the machine.
    pub lost_share: f64,
    /// What timing a request costs. It is part of every figure.
    pub overhead_ns: f64,
    /// `noisy` if other work took over 2% of the time, and otherwise `unwitnessed`.
    pub grade: Grade,
    /// What a reader must know about these figures.
    #[serde(default)]
    pub notes: Vec<String>,
}

impl Level {
    pub fn throughput(&self) -> Estimate {
        Estimate {
            value: self.requests_per_second,
            low: self.requests_per_second_low,
            high: self.requests_per_second_high,
        }
    }

    pub fn mean_latency(&self) -> Estimate {
        Estimate { value: self.mean_ns, low: self.mean_ns_low, high: self.mean_ns_high }
    }

    pub fn percentile_ns(&self, percentile: Percentile) -> Estimate {
        let (value, low, high) = match percentile {
            Percentile::P50 => (self.p50_ns, self.p50_ns_low, self.p50_ns_high),
            Percentile::P99 => (self.p99_ns, self.p99_ns_low, self.p99_ns_high),
            Percentile::P999 => (self.p999_ns, self.p999_ns_low, self.p999_ns_high),
        };
        Estimate { value, low, high }
    }

    /// Whether its queue was growing, so that a longer run would show longer latencies.
    pub fn is_overloaded(&self) -> bool {
        self.saturated && self.rate.is_some()
    }
}
