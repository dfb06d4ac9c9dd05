//! One case and what its samples came to.

use std::collections::BTreeMap;

use ciphergauge_catalog::{Algorithm, Operation, Standing};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Behaviour, Connection};

/// A value with its 95% interval. The ends are null where the source gives none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    pub value: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    pub fn bare(value: f64) -> Self {
        Self { value, low: None, high: None }
    }

    /// From `value / (1 + width)` to `value * (1 + width)`, so that a wide interval never reaches below zero.
    pub fn with_relative_width(value: f64, width: Option<f64>) -> Self {
        Self { value, low: width.map(|width| value / (1.0 + width)), high: width.map(|width| value * (1.0 + width)) }
    }

    /// The longer arm of the interval, as a share of the value.
    pub fn relative_width(&self) -> Option<f64> {
        Some((self.high? - self.value).max(self.value - self.low?) / self.value)
    }

    /// The longer arm as a factor, which is the same for a time and for its rate. `None` unless both ends are positive.
    pub fn factor(&self) -> Option<f64> {
        Some((self.high? / self.value).max(self.value / self.low.filter(|low| *low > 0.0)?))
    }

    /// Without a factor of `1 + share` that each arm was widened by.
    pub fn narrowed(&self, share: f64) -> Self {
        let Self { value, low, high } = *self;
        let (low, high) = (low.map(|low| low * (1.0 + share)), high.map(|high| high / (1.0 + share)));
        Self { value, low: low.map(|low| low.min(value)), high: high.map(|high| high.max(value)) }
    }

    /// The same estimate in another unit. `factor` is positive.
    pub fn scaled(&self, factor: f64) -> Self {
        self.map(|each| each * factor)
    }

    /// Applies an increasing function to the value and to both ends.
    pub fn map(&self, function: impl Fn(f64) -> f64 + Copy) -> Self {
        Self { value: function(self.value), low: self.low.map(function), high: self.high.map(function) }
    }
}

/// The parts of an interval. Each is half a 95% interval, as a share of the value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Errors {
    /// From the spread between this run's processes.
    pub within_run: f64,
    /// How far a whole run may lie from the next on the same machine.
    pub between_runs: f64,
    /// The method's own bias, which every run shares.
    pub method: f64,
    /// How far the core's frequency moves. It is in `ns` and not in `cycles`.
    pub clock_drift: f64,
}

impl Errors {
    pub fn without_drift(&self) -> f64 {
        self.within_run.hypot(self.between_runs).hypot(self.method)
    }
}

/// Exactly what was timed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Case {
    /// The `id` of an entry in `machines`.
    pub machine: String,
    pub algorithm: String,
    pub implementation: String,
    pub operation: String,
    /// Null where another tool defined the operation.
    pub operation_version: Option<u32>,
    pub fresh_key: bool,
    pub in_place: bool,
    /// The message size as asked for, before rounding up to whole blocks.
    pub bytes: Option<u64>,
    pub threads: u32,
    /// Whether the threads shared one message, rather than taking one each.
    pub split: bool,
    /// Any other options that changed the calls, by their keys in a plan. A switch that is on is `1`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, String>,
}

impl Case {
    /// Every option that changed the calls, those with a field of their own included.
    pub fn call_options(&self) -> impl Iterator<Item = (&str, &str)> {
        let switches = [("fresh_key", self.fresh_key), ("in_place", self.in_place)];
        let switches = switches.into_iter().filter_map(|(key, is_on)| is_on.then_some((key, "1")));
        switches.chain(self.options.iter().map(|(key, value)| (key.as_str(), value.as_str())))
    }

    /// The size, where the operation takes messages of any length. A closure's `call` has none, but another tool's may.
    pub fn message_bytes(&self) -> Option<u64> {
        let takes_messages = |known: Operation| known.is_sized() || known == Operation::Call;
        self.bytes.filter(|_| self.operation.parse().ok().is_none_or(takes_messages))
    }

    /// The messages that are finished in the time of one call.
    pub fn messages_per_call(&self) -> u32 {
        if self.split { 1 } else { self.threads }
    }
}

/// How far a figure can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// Enough samples, from enough processes, were taken on a core that the witnesses found quiet.
    Quiet,
    /// Too few were, or the code is too erratic for its mean to be pinned down. The interval is widened.
    Noisy,
    /// The witnesses cannot vouch for these samples, usually because this system has none.
    Unwitnessed,
    /// Another tool measured it.
    #[default]
    Imported,
}

impl Grade {
    pub fn name(self) -> &'static str {
        match self {
            Self::Quiet => "quiet",
            Self::Noisy => "noisy",
            Self::Unwitnessed => "unwitnessed",
            Self::Imported => "imported",
        }
    }
}

/// Times and cycles are per call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Measurement {
    #[serde(flatten)]
    pub case: Case,
    /// The `id` of an entry in `runs`.
    pub run: Option<String>,
    /// The mean cost of a call in steady use, on a quiet core. Its interval also covers the drift of the core's frequency.
    /// In a measurement of ciphergauge's that has no `errors`, it is the median of short batches on one input.
    /// An imported interval is the tool's own at 95%, and covers only what varied within the tool's run.
    pub ns: Estimate,
    /// Core cycles on a quiet core, by the clock witness.
    pub cycles: Option<Estimate>,
    /// The parts of those intervals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub errors: Option<Errors>,
    #[serde(default, skip_serializing_if = "Behaviour::is_empty")]
    pub behaviour: Behaviour,
    /// The mean of all samples, disturbed ones included.
    pub as_run_ns: Option<Estimate>,
    /// From `ns` and `bytes`, all threads together.
    pub bytes_per_second: Option<f64>,
    /// From `ns`, all threads together.
    pub operations_per_second: Option<f64>,
    /// Of single calls, where their cost is random.
    pub quartiles_ns: Option<Quartiles>,
    /// The sizes of a public-key algorithm or a KDF.
    #[serde(flatten)]
    pub footprint: Footprint,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub connection: Option<Connection>,
    /// The encryption time coefficient: this time over the null transformation's at the same size.
    pub coefficient: Option<f64>,
    /// The ends of the coefficient's 95% interval.
    pub coefficient_low: Option<f64>,
    pub coefficient_high: Option<f64>,
    /// The implementation whose null that was.
    pub coefficient_null: Option<String>,
    /// Several threads against one.
    pub scaling: Option<Scaling>,
    pub grade: Grade,
    /// How many samples were taken.
    pub samples: Option<u64>,
    /// How many of them had quiet brackets and were not preempted.
    pub quiet_samples: Option<u64>,
    pub standing: Option<Standing>,
    /// What a reader must know about this figure.
    #[serde(default)]
    pub notes: Vec<String>,
    /// The figure from which an imported measurement was worked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<Printed>,
    /// Set where another tool kept several calls under way at once. Only the rates then hold: `ns` is the time from
    /// the end of one call to the end of the next, which is neither one call's time nor one core's cost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_flight: Option<InFlight>,
    /// Another tool's own repeats of the case, of which `ns` is the mean.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeats_ns: Vec<f64>,
    /// The figures from which `ns` and `cycles` were estimated, one for each worker process.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub processes: Vec<ProcessSummary>,
    /// Each process's average over all its samples, quiet or not. Kept in comparisons and for the user's own code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub as_run_processes: Vec<ProcessSummary>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
}

impl Measurement {
    /// A measurement that has a time and nothing else yet.
    pub fn new(case: Case, ns: Estimate, grade: Grade) -> Self {
        // The size of these two is not a choice, and a rate of bytes would mislead.
        let moves_data = !matches!(case.operation.as_str(), "rekey" | "seek");
        let bytes = case.bytes.filter(|_| moves_data).map(|bytes| bytes as f64 * f64::from(case.messages_per_call()));
        let algorithm = case.algorithm.parse::<Algorithm>().ok();
        Self {
            operations_per_second: Some(f64::from(case.messages_per_call()) * 1e9 / ns.value),
            quartiles_ns: None,
            footprint: algorithm.as_ref().map(Footprint::of).unwrap_or_default(),
            connection: None,
            run: None,
            ns,
            cycles: None,
            errors: None,
            behaviour: Behaviour::default(),
            as_run_ns: None,
            bytes_per_second: bytes.map(|bytes| bytes * 1e9 / ns.value),
            coefficient: None,
            coefficient_low: None,
            coefficient_high: None,
            coefficient_null: None,
            scaling: None,
            grade,
            samples: None,
            quiet_samples: None,
            standing: algorithm.as_ref().map(Algorithm::standing),
            notes: Vec::new(),
            printed: None,
            in_flight: None,
            repeats_ns: Vec::new(),
            processes: Vec::new(),
            as_run_processes: Vec::new(),
            trace: None,
            case,
        }
    }

    /// The cost by which cases on one CPU are compared: cycles where there are any, since they ignore frequency drift.
    pub fn cost(&self) -> Estimate {
        self.cycles.unwrap_or(self.ns)
    }

    /// The cost for a ratio within one run, in which the clock's drift cancels even where there are no cycles.
    pub fn cost_in_run(&self) -> Estimate {
        self.cycles.unwrap_or_else(|| self.ns_without_drift())
    }

    pub fn ns_without_drift(&self) -> Estimate {
        self.ns.narrowed(self.errors.map_or(0.0, |each| each.clock_drift))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quartiles {
    pub first: f64,
    pub median: f64,
    pub third: f64,
}

/// What an algorithm takes in space, besides its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Footprint {
    /// Without any wrapping. RSA's is its modulus.
    pub public_key_bytes: Option<u64>,
    /// RSA's is its private exponent; ML-KEM's and ML-DSA's are expanded.
    pub private_key_bytes: Option<u64>,
    /// ECDSA's is the longest in DER.
    pub signature_bytes: Option<u64>,
    pub ciphertext_bytes: Option<u64>,
    /// What one call of a KDF fills.
    pub memory_bytes: Option<u64>,
}

impl Footprint {
    pub fn of(algorithm: &Algorithm) -> Self {
        let (scheme, wide) = (algorithm.public_key(), |bytes: usize| bytes as u64);
        Self {
            public_key_bytes: scheme.map(|scheme| wide(scheme.public_key_bytes())),
            private_key_bytes: scheme.map(|scheme| wide(scheme.private_key_bytes())),
            signature_bytes: scheme.and_then(|scheme| scheme.signature_bytes()).map(wide),
            ciphertext_bytes: scheme.and_then(|scheme| scheme.ciphertext_bytes()).map(wide),
            memory_bytes: algorithm.kdf().map(|kdf| kdf.memory_bytes()),
        }
    }
}

/// A figure as another tool printed it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Printed {
    pub text: String,
    pub unit: String,
    /// The tool's own error or spread, and what kind it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The benchmark's name, where its author chose it and not the tool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub benchmark: Option<String>,
}

/// Calls that were under way at once, as with `openssl speed -async_jobs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct InFlight {
    /// Null where the output does not say how many.
    pub calls: Option<u32>,
}

impl std::fmt::Display for InFlight {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.calls {
            Some(calls) => write!(formatter, "{calls} jobs in flight"),
            None => formatter.write_str("an unknown number of jobs in flight"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scaling {
    /// Throughput over that of one thread.
    pub speed_up: Estimate,
    /// Speed-up over the number of threads.
    pub efficiency: f64,
    /// Of the time that one thread needs for the same work.
    pub time_saved_percent: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProcessSummary {
    /// The process's number, as in `trace.process`.
    pub process: u32,
    pub ns: f64,
    pub cycles: Option<f64>,
    /// The samples behind these figures.
    pub samples: u64,
}

/// The samples in the order taken, as columns of one length. A long run keeps every n-th.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Trace {
    /// The calls timed in each sample.
    pub calls: u64,
    pub process: Vec<u32>,
    /// Microseconds since the run began.
    pub at_us: Vec<u64>,
    pub ns: Vec<f64>,
    /// Empty where the architecture has no witnesses.
    pub cycles: Vec<f64>,
    pub quiet: Vec<bool>,
}
