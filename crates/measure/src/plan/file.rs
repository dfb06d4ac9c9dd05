//! Plans as TOML files. `docs/plans.md` describes them.

use std::{collections::BTreeMap, path::Path};

use ciphergauge_catalog::{did_you_mean, nearest, setting::TRUST_PLAN};
use ciphergauge_results::{ReadError, read_text};
use serde::{Deserialize, de::DeserializeOwned};
use toml::{Table, Value};

use super::{
    commas,
    definitions::Definition,
    options::{Plan, RunOption},
    values::{Given, Scalar},
};
use crate::error::{MAX_CASES, PlanError};

const FORMAT: i64 = 1;
/// Groups may overlap, but counting the repeats must not take for ever.
pub(crate) const MAX_CASES_WITH_REPEATS: usize = 5 * MAX_CASES;
/// The keys that are no option of a run.
const OWN_KEYS: [&str; 5] = ["format", "cases", "libraries", "workers", "define"];

#[derive(Deserialize)]
struct PlanFile {
    cases: Option<Vec<Table>>,
    #[serde(default)]
    libraries: BTreeMap<String, Scalar>,
    #[serde(default)]
    workers: BTreeMap<String, Scalar>,
    #[serde(default)]
    define: BTreeMap<String, Definition>,
}

impl Plan {
    /// Relative paths in the file start from its folder. A plan that loads libraries or starts commands is refused
    /// unless `trusted`.
    pub fn read(path: &Path, trusted: bool) -> Result<Self, ReadError> {
        let not_a_plan = |problem: String| ReadError::new(path, format!("is not a valid plan: {problem}"));
        let text = read_text(path)?;
        let table: Table = text.parse().map_err(|error| not_a_plan(commas::with_remedy(&error)))?;
        if table.is_empty() {
            return Err(not_a_plan("it is empty; give it at least one key, such as algorithms = [\"sha256\"]".into()));
        }
        let mut plan = Self::from_table(&table, path.parent().unwrap_or(Path::new(""))).map_err(not_a_plan)?;
        commas::warn(&mut plan, &text);
        plan.sources.plan_file = (!plan.sources.algorithms.is_empty()).then(|| path.into());
        plan.check_trust(path, trusted).map(|()| plan)
    }

    /// `path` is the file that holds the plan.
    pub fn check_trust(&self, path: &Path, trusted: bool) -> Result<(), ReadError> {
        let problem = "loads libraries or starts commands, which run with your rights";
        match self.runs_code() && !trusted {
            true => Err(ReadError::new(path, format!("{problem}; read it, then pass {TRUST_PLAN}"))),
            false => Ok(()),
        }
    }

    /// The error continues a sentence that names the file.
    pub fn from_table(table: &Table, folder: &Path) -> Result<Self, String> {
        match table.get("format") {
            None | Some(Value::Integer(FORMAT)) => {}
            Some(Value::Integer(format)) if *format > FORMAT => {
                return Err(format!(
                    "it has format {format}, newer than this version reads ({FORMAT}); upgrade ciphergauge"
                ));
            }
            Some(_) => return Err(format!("`format` must be {FORMAT}")),
        }
        // Which part to measure differs from machine to machine, and the file is the same on all.
        let mut plan = Self::default().given(table, |option| option.key != "shard", &OWN_KEYS)?;
        let file: PlanFile = from_toml(table.clone())?;
        if let Some(groups) = file.cases {
            let shared = Self::default().with_only(&plan.selections.remove(0));
            let mut least_cases = 0;
            for group in groups {
                // Each group gets a copy of the lists that it inherits.
                let mut group = shared.clone().given(&group, RunOption::is_of_group, &[])?;
                least_cases += RunOption::all().iter().map(|option| option.words(&group).len()).fold(1, usize::max);
                if least_cases > MAX_CASES_WITH_REPEATS {
                    return Err(PlanError::TooManyCases.to_string());
                }
                plan.selections.append(&mut group.selections);
            }
        }
        if plan.selections.is_empty() {
            return Err("each group of cases must begin with [[cases]]".into());
        }
        if plan.zeros && plan.input.is_some() {
            return Err(PlanError::ZerosAndInput.to_string());
        }
        plan.input = plan.input.map(|path| folder.join(path));
        let sources = &mut plan.sources;
        sources.libraries.extend(file.libraries.into_iter().map(|(label, path)| (label, folder.join(path.text()))));
        sources.workers.extend(file.workers.into_iter().map(|(label, command)| (label, command.text())));
        for (name, definition) in file.define {
            let algorithm = definition.algorithm(&name, folder);
            sources.algorithms.push(algorithm.map_err(|problem| format!("in [define.{name}], {problem}"))?);
        }
        Ok(plan)
    }

    /// With the options that `table` sets, which may have `others` of its keys too.
    fn given(mut self, table: &Table, is_allowed: fn(&RunOption) -> bool, others: &[&str]) -> Result<Self, String> {
        for (key, value) in table.iter().filter(|(key, _)| !others.contains(&key.as_str())) {
            let Some(option) = RunOption::of_key(key).filter(|option| is_allowed(option)) else {
                let options = RunOption::all().iter().filter(|option| is_allowed(option)).map(|option| option.key);
                let known = Vec::from_iter(options.chain(others.iter().copied()));
                let hint = did_you_mean(&nearest(key, known.iter().map(ToString::to_string)));
                return Err(format!("unknown key `{key}`{hint}; the keys here are {}", known.join(", ")));
            };
            let in_key = |problem| format!("in `{key}`, {problem}");
            let words =
                from_toml::<Given>(value.clone()).and_then(|given| given.words(option.arity())).map_err(in_key)?;
            if words.is_empty() && value.is_array() {
                return Err(format!("`{key}` is empty; fill it, or leave it out for the default"));
            }
            option.set(&mut self, &words).map_err(in_key)?;
        }
        Ok(self)
    }
}

/// The error is one line, which ends with the key.
pub(crate) fn from_toml<T: DeserializeOwned>(value: impl Into<Value>) -> Result<T, String> {
    value.into().try_into().map_err(|error: toml::de::Error| error.to_string().trim_end().replace('\n', " "))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use ciphergauge_catalog::Operation;
    use proptest::prelude::*;

    use super::*;
    use crate::Selection;

    fn plan(text: &str) -> Result<Plan, String> {
        Plan::from_table(&text.parse().unwrap(), Path::new("plans"))
    }

    #[test]
    fn groups_inherit_what_they_do_not_set() {
        let text = "sizes = [64, '16K']\nbudget = 1.5\ninput = 'data'\nsplit = true\n\
            [[cases]]\nalgorithms = 'sha256'\n[[cases]]\noperations = ['decrypt']\nsizes = 8\nsplit = false";
        let plan = plan(text).unwrap();
        let first = Selection {
            algorithms: vec!["sha256".into()],
            sizes: vec![64, 16_384],
            split: true,
            ..Selection::default()
        };
        let second = Selection { operations: vec![Operation::Decrypt], sizes: vec![8], ..Selection::default() };
        assert_eq!(plan.selections, [first, second]);
        assert_eq!((plan.budget, plan.input), (Some(Duration::from_millis(1500)), Some("plans/data".into())));
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, said) in [
            ("algoritms = ['md5']", "did you mean algorithms"),
            ("[[cases]]\nbudget = '1s'", "unknown key `budget`"),
            ("sizes = [-1]", "in `sizes`, '-1' is not a size"),
            ("sizes = []", "is empty"),
            ("split = 'yes'", "true or false"),
            ("zeros = true\ninput = 'data'", "keep one"),
            ("format = 2", "upgrade"),
            ("budget = 0", "above zero"),
        ] {
            let message = plan(text).unwrap_err();
            assert!(message.contains(said), "{message}");
        }
    }

    #[test]
    fn a_plan_that_runs_code_must_be_trusted() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for text in ["[workers]\nmine = 'true'", "[libraries]\nold = 'libcrypto.so'"] {
            std::fs::write(&file, text).unwrap();
            assert!(Plan::read(file.path(), false).unwrap_err().to_string().contains("trust-plan"));
            assert!(Plan::read(file.path(), true).is_ok());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_value_is_taken_or_refused_by_its_keys_name(
            key in prop::sample::select(Vec::from_iter(RunOption::all().iter().map(|option| option.key).chain(OWN_KEYS))),
            value in r"-?[1-9][0-9]{0,17}|[1-9]e[0-9]{1,2}|nan|inf|true|'[0-9.]{0,30}[a-zé]{0,3}'|\[\]|\[\[1\]\]|\{a=1\}|\[\{\}\]",
        ) {
            if let Err(message) = plan(&format!("{key} = {value}")) {
                prop_assert!(message.contains(key), "{}", message);
            }
        }
    }
}
