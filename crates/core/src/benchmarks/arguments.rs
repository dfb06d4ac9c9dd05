//! What follows `cargo bench --`. It is read by hand, since a parser would be a good part of this package's weight.

use std::{ffi::OsString, path::PathBuf};

use ciphergauge_analysis::comparison::Gate;
use ciphergauge_measure::{Plan, RunOption, is_wanted_closure};

use crate::error::Error;

pub(super) const USAGE: &str = "\
Usage: cargo bench [--bench TARGET] -- [FILTER]... [OPTIONS]

  FILTER                    Time those with this in their name, or that match it as a regular expression
  --exact                   A filter is the whole name
  --list                    Print the names
  --test                    Call each once, as `cargo test --benches` does
  --save-baseline NAME      Compare with this baseline, if there is one, and then replace it [default: base]
  --baseline NAME           Compare with this baseline, and leave it as it is
  --fail-if-slower PERCENT  Exit with 1 if a whole interval is more than this much slower
  --strict                  Exit with 1 when that is inconclusive too
  --output FILE             Also write the results, for `ciphergauge history`, `compare` and `report`
  --revision TEXT           Name the version of your code in the results
  --label NAME              Name this machine in the results
  --budget TIME             The longest that the run may take
  --runs N                  Take exactly this many samples of each
  --timeout TIME            How long a call may take before it counts as hung [default: 10s]
";
/// Cargo's, libtest's and criterion's, which scripts pass and which change nothing here.
const IGNORED: [&str; 6] = ["--nocapture", "--no-capture", "--noplot", "--quiet", "-q", "--verbose"];
const IGNORED_WITH_A_VALUE: [&str; 3] = ["--color", "--format", "--test-threads"];
const OF_THE_PLAN: [&str; 5] = ["revision", "label", "budget", "runs", "timeout"];

/// A later one wins over an earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Task {
    #[default]
    Time,
    Test,
    List,
    Help,
}

#[derive(Debug, Default)]
pub(super) struct Arguments {
    pub task: Task,
    filters: Vec<String>,
    is_exact: bool,
    /// libtest's request for the ignored ones, of which there are none.
    wants_ignored: bool,
    pub baseline: Option<String>,
    pub save_baseline: Option<String>,
    pub gate: Option<Gate>,
    pub output: Option<PathBuf>,
    pub plan: Plan,
}

impl Arguments {
    pub fn parse(words: Vec<OsString>) -> Result<Self, Error> {
        let mut words = words.into_iter().map(|word| word.to_string_lossy().into_owned());
        // Only `cargo bench` passes --bench, and it does so last.
        let (mut parsed, mut is_bench, mut limit, mut is_strict) = (Self::default(), false, None, false);
        while let Some(word) = words.next() {
            let (flag, attached) =
                word.split_once('=').map_or((&*word, None), |(flag, value)| (flag, Some(value.to_owned())));
            let value = || {
                let value = attached.or_else(|| words.next().filter(|next| !next.starts_with("--")));
                value.ok_or_else(|| Error(format!("{flag} needs a value; see --help")))
            };
            let wrong = |problem| Error(format!("{flag}: {problem}"));
            match flag {
                _ if !flag.starts_with('-') => parsed.filters.push(word.clone()),
                "--bench" => is_bench = true,
                "--exact" => parsed.is_exact = true,
                "--ignored" => parsed.wants_ignored = true,
                "--strict" => is_strict = true,
                "--test" => parsed.task = parsed.task.max(Task::Test),
                "--list" => parsed.task = parsed.task.max(Task::List),
                "--help" | "-h" => parsed.task = Task::Help,
                "--baseline" | "-b" => parsed.baseline = Some(value()?),
                "--save-baseline" | "-s" => parsed.save_baseline = Some(value()?),
                "--fail-if-slower" => limit = Some(Gate::parse_limit(&value()?).map_err(wrong)?),
                "--output" | "-o" => parsed.output = Some(value()?.into()),
                _ if IGNORED.contains(&flag) => {}
                _ if IGNORED_WITH_A_VALUE.contains(&flag) => drop(value()?),
                _ => {
                    match flag.strip_prefix("--").filter(|key| OF_THE_PLAN.contains(key)).and_then(RunOption::of_key) {
                        Some(option) => option.set(&mut parsed.plan, &[value()?]).map_err(wrong)?,
                        None => return Err(Error(format!("there is no flag {flag}; see --help"))),
                    }
                }
            }
        }
        let is_file_name = |name: &&String| name.starts_with(char::is_alphanumeric) && !name.contains(['/', '\\', ':']);
        if let Some(name) = parsed.baseline.iter().chain(&parsed.save_baseline).find(|name| !is_file_name(name)) {
            return Err(Error(format!(
                "'{name}' cannot name a baseline; begin with a letter or digit, and use no / \\ or :"
            )));
        }
        let task = if is_bench { parsed.task } else { parsed.task.max(Task::Test) };
        Ok(Self { task, gate: Gate::of(limit, is_strict), ..parsed })
    }

    pub fn wants(&self, name: &str) -> bool {
        let is_named = self.filters.is_empty() || self.filters.iter().any(|filter| filter == name);
        !self.wants_ignored && if self.is_exact { is_named } else { is_wanted_closure(name, &self.filters) }
    }
}
