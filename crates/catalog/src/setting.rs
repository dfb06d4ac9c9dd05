//! The settings that a remedy can point to.
//!
//! A library crate writes `format!("allow more with {BUDGET}")`, and the front end of the process decides what the user
//! reads: a flag, a field of a form or a method. Like a locale, that choice is made once, at the start.

use std::{fmt, sync::OnceLock};

/// Something that the user can set, by its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting(pub &'static str);

impl Setting {
    /// As a command line spells it.
    pub fn flag(self) -> String {
        format!("--{}", self.0)
    }
}

static VOCABULARY: OnceLock<fn(Setting) -> String> = OnceLock::new();

/// Names every setting from now on. Until then, a setting is shown by its key. Only the first call counts.
pub fn use_vocabulary(name: fn(Setting) -> String) {
    VOCABULARY.get_or_init(|| name);
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match VOCABULARY.get() {
            Some(name) => formatter.write_str(&name(*self)),
            None => write!(formatter, "`{}`", self.0),
        }
    }
}

pub const ALGORITHM: Setting = Setting("algorithm");
pub const ARRIVALS: Setting = Setting("arrivals");
pub const AS_GIVEN: Setting = Setting("as-given");
pub const BATCH_BLOCKS: Setting = Setting("batch-blocks");
pub const BENCH: Setting = Setting("bench");
pub const BUDGET: Setting = Setting("budget");
pub const BUILD: Setting = Setting("build");
pub const DECIMAL: Setting = Setting("decimal");
pub const DECRYPT: Setting = Setting("decrypt");
pub const DETAILS: Setting = Setting("details");
pub const DURATION: Setting = Setting("duration");
pub const FRESH_KEY: Setting = Setting("fresh-key");
pub const FUNCTION: Setting = Setting("function");
pub const HEADROOM: Setting = Setting("headroom");
pub const IMPL: Setting = Setting("impl");
pub const IN_PLACE: Setting = Setting("in-place");
pub const INPUT: Setting = Setting("input");
pub const IV: Setting = Setting("iv");
pub const KEY: Setting = Setting("key");
pub const LABEL: Setting = Setting("label");
pub const LIBRARY: Setting = Setting("library");
pub const MACHINE: Setting = Setting("machine");
pub const MATCH: Setting = Setting("match");
pub const MEASURED_MHZ: Setting = Setting("measured-mhz");
pub const MEMORY: Setting = Setting("memory");
pub const MIX: Setting = Setting("mix");
pub const MIX_COLUMNS: Setting = Setting("mix-columns");
pub const MODEL: Setting = Setting("model");
pub const NO_PAD: Setting = Setting("no-pad");
pub const OP: Setting = Setting("op");
pub const OUTPUT: Setting = Setting("output");
pub const PER_KEY: Setting = Setting("per-key");
pub const PLAN: Setting = Setting("plan");
pub const PRICE: Setting = Setting("price");
pub const QUICK: Setting = Setting("quick");
pub const RATE: Setting = Setting("rate");
pub const RATE_COLUMN: Setting = Setting("rate-column");
pub const RATE_UNIT: Setting = Setting("rate-unit");
pub const RESUMED: Setting = Setting("resumed");
pub const REVISIONS: Setting = Setting("revisions");
pub const RUNS: Setting = Setting("runs");
pub const SHARD: Setting = Setting("shard");
pub const SIGNS: Setting = Setting("signs");
pub const SIZE_COLUMN: Setting = Setting("size-column");
pub const SIZE_UNIT: Setting = Setting("size-unit");
pub const SIZES: Setting = Setting("sizes");
pub const SLOW: Setting = Setting("slow");
pub const SPLIT: Setting = Setting("split");
pub const TARGET: Setting = Setting("target");
pub const THREADS: Setting = Setting("threads");
pub const TIME_COLUMN: Setting = Setting("time-column");
pub const TIME_UNIT: Setting = Setting("time-unit");
pub const TIMEOUT: Setting = Setting("timeout");
pub const TRUST_PLAN: Setting = Setting("trust-plan");
pub const USERS: Setting = Setting("users");
pub const WORKER: Setting = Setting("worker");
pub const WRITES: Setting = Setting("writes");
