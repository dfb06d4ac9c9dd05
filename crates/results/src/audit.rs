//! What the witnesses read during a run, from which its grades can be checked.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Audit {
    /// How often the witnesses were read.
    pub readings: u64,
    /// The readings that were themselves interrupted, which the summaries leave out.
    pub interrupted: u64,
    pub contention: WitnessSummary,
    pub window: WitnessSummary,
    /// The cycles taken off a long call for each reading made inside it. Null if there was no long call.
    pub tick_cycles: Option<f64>,
}

/// In cycles for each instruction of the witness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WitnessSummary {
    /// The quiet level by which samples were judged. Null if none was found.
    pub level: Option<f64>,
    /// The level that earlier runs had left in the cache.
    pub remembered: Option<f64>,
    /// The share of the readings that were within the tolerance of `level`.
    pub quiet_share: f64,
    /// The 1st, 10th, 25th, 50th, 75th and 90th percentiles of the readings.
    pub percentiles: Vec<f64>,
}
