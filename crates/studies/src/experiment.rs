//! An experiment: a named plan, and the smaller plan that stands for it in a quick run.

use std::path::Path;

use ciphergauge_measure::{Load, Plan};
use ciphergauge_results::Case;
use toml::{Table, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    Full,
    Quick,
}

#[derive(Clone, Debug)]
pub(crate) struct Experiment {
    pub name: String,
    pub full: Planned,
    quick: Option<Planned>,
}

#[derive(Clone, Debug)]
pub(crate) struct Planned {
    pub plan: Plan,
    /// Its cases are put under this, instead of being timed in batches.
    pub load: Option<Load>,
    /// Without a machine or an implementation, in the order of the plan.
    pub cases: Vec<Case>,
}

impl Experiment {
    pub fn from_table(name: String, mut table: Table, folder: &Path) -> Result<Self, String> {
        let changes = match table.remove("quick") {
            None | Some(Value::Boolean(true)) => Some(Table::new()),
            Some(Value::Boolean(false)) => None,
            Some(Value::Table(changes)) => Some(changes),
            Some(_) => return Err("`quick` must be false, or a table of the keys that change".into()),
        };
        let full = Planned::from_table(&table, folder)?;
        let quick = changes.map(|changes| {
            table.extend(changes);
            Planned::from_table(&table, folder).map_err(|problem| format!("in `quick`, {problem}"))
        });
        Ok(Self { name, full, quick: quick.transpose()? })
    }

    /// `None` if a quick run leaves it out.
    pub fn at(&self, scale: Scale) -> Option<&Planned> {
        if scale == Scale::Full { Some(&self.full) } else { self.quick.as_ref() }
    }

    pub fn plans(&self) -> impl Iterator<Item = &Plan> {
        self.quick.iter().chain([&self.full]).map(|planned| &planned.plan)
    }

    /// Begins the `id` of its runs, by which they are found again in a results file.
    pub fn run_prefix(&self, study: &str, scale: Scale) -> String {
        format!("{study}/{}/{}/", self.name, if scale == Scale::Full { "full" } else { "quick" })
    }
}

impl Planned {
    fn from_table(table: &Table, folder: &Path) -> Result<Self, String> {
        let mut table = table.clone();
        let load = Load::take_from(&mut table)?;
        let plan = Plan::from_table(&table, folder)?;
        if plan.selections.iter().any(|selection| selection.algorithms.is_empty()) {
            return Err("it has no `algorithms`; name some".into());
        }
        if plan.input.is_some() && plan.selections.iter().any(|selection| selection.sizes.is_empty()) {
            return Err("it has an `input` but no `sizes`; say how much of the file to time".into());
        }
        Ok(Self { cases: plan.cases().map_err(|error| error.to_string())?, plan, load })
    }
}

/// Whether two cases differ in nothing but their machine and implementation.
pub(crate) fn is_same_work(a: &Case, b: &Case) -> bool {
    *a == Case { machine: a.machine.clone(), implementation: a.implementation.clone(), ..b.clone() }
}
