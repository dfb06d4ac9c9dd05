//! The results file as a whole.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Audit, Case, LeakTest, Level, Machine, Measurement};

/// Raised only when a reader of the previous format would misread a file. New fields do not raise it.
pub const FORMAT: u32 = 1;

/// Measurements, and the machines and libraries that gave them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "ciphergauge results")]
pub struct Results {
    #[schemars(range(min = 1, max = FORMAT))]
    pub format: u32,
    pub machines: Vec<Machine>,
    #[serde(default)]
    pub runs: Vec<Run>,
    pub measurements: Vec<Measurement>,
    /// What `load` measured. Left out when there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<Level>,
    /// What `leak` tested. Left out when there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leaks: Vec<LeakTest>,
    /// Cases whose implementation gave a wrong answer, crashed or hung.
    #[serde(default)]
    pub failures: Vec<Unmeasured>,
    /// Cases that have no figure through nobody's fault: not offered, not applicable, or not reached.
    #[serde(default)]
    pub skipped: Vec<Unmeasured>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unmeasured {
    #[serde(flatten)]
    pub case: Case,
    pub reason: String,
}

impl Unmeasured {
    /// Opens the reason where processes, open files or memory ran out.
    pub const EXHAUSTED: &str = ciphergauge_platform::EXHAUSTED;

    /// Whether it would have had a figure if the run had gone on. The reasons' openings are part of the format.
    pub fn was_not_reached(&self) -> bool {
        let openings = ["the budget ran out", "the run was interrupted", Self::EXHAUSTED];
        openings.iter().any(|opening| self.reason.starts_with(opening))
    }
}

/// One invocation of ciphergauge, or one imported output of another tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    /// Identifies the run among merged files.
    pub id: String,
    pub machine: String,
    pub tool: String,
    pub tool_version: Option<String>,
    /// RFC 3339, in UTC.
    pub started: Option<String>,
    pub seconds: Option<f64>,
    /// A command that repeats the run, with paths cut down to file names.
    pub command: Option<String>,
    /// The version of the user's code, such as a commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// The number of commits up to that one, along first parents. It puts revisions in order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<u64>,
    /// Whether the user stopped it early.
    #[serde(default)]
    pub interrupted: bool,
    pub shard: Option<Shard>,
    /// The user's file that served as data; null for random bytes.
    pub input: Option<Input>,
    /// How cycles were obtained.
    pub cycles_method: Option<String>,
    /// The core's mean frequency by the clock witness.
    pub mhz: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub witnesses: Option<Audit>,
    #[serde(default)]
    pub libraries: Vec<Library>,
    /// The environment variables that were set and can change a library's speed. Absent where they are not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub switches: Option<BTreeMap<String, String>>,
    #[serde(default)]
    pub warnings: Vec<String>,
    /// Nulls and single threads that were not asked for, but measured for the coefficients and the scaling.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub baselines: Vec<Measurement>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// From 1 to `count`.
    pub index: u32,
    pub count: u32,
    /// A digest of the plan, the same for all of its shards.
    pub plan: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Input {
    pub file: String,
    pub bytes: u64,
}

/// The code behind an implementation's name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Library {
    pub implementation: String,
    pub name: String,
    pub version: Option<String>,
    /// The name of the file that holds the code, without its folder.
    pub file: Option<String>,
    pub sha256: Option<String>,
}

impl Default for Results {
    fn default() -> Self {
        Self {
            format: FORMAT,
            machines: vec![],
            runs: vec![],
            measurements: vec![],
            levels: vec![],
            leaks: vec![],
            failures: vec![],
            skipped: vec![],
        }
    }
}

impl Results {
    /// Whether anything was measured, by `run`, `load` or `leak`.
    pub fn has_figures(&self) -> bool {
        !self.measurements.is_empty() || !self.levels.is_empty() || !self.leaks.is_empty()
    }

    /// One element to a line, so that the file is small, yet suits `diff` and `grep`.
    pub fn to_json(&self) -> String {
        fn array<T: Serialize>(name: &str, elements: &[T]) -> String {
            let line = |element| format!("\n    {}", serde_json::to_string(element).expect("plain data serialises"));
            let end = if elements.is_empty() { "" } else { "\n  " };
            format!("  \"{name}\": [{}{end}]", elements.iter().map(line).collect::<Vec<_>>().join(","))
        }
        let Self { format, machines, runs, measurements, levels, leaks, failures, skipped } = self;
        let mut arrays = vec![
            array("machines", machines),
            array("runs", runs),
            array("measurements", measurements),
            array("failures", failures),
            array("skipped", skipped),
        ];
        arrays.extend((!levels.is_empty()).then(|| array("levels", levels)));
        arrays.extend((!leaks.is_empty()).then(|| array("leaks", leaks)));
        crate::wording::with_json_escapes(&format!("{{\n  \"format\": {format},\n{}\n}}\n", arrays.join(",\n")))
    }

    pub fn json_schema() -> String {
        let schema = serde_json::to_string_pretty(&schemars::schema_for!(Results)).expect("a schema serialises");
        schema + "\n"
    }
}
