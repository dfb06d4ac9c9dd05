//! Names for a pair of cases.

use std::collections::BTreeSet;

use ciphergauge_analysis::comparison::Comparison;
use ciphergauge_results::Case;

use crate::{describe_operation, descriptions::describe_threads};

/// What tells rows apart, besides algorithm, operation and size.
#[derive(Clone, Copy)]
pub(super) struct Naming {
    pub implementations: bool,
    pub machines: bool,
}

impl Naming {
    pub fn needed_by(comparisons: &[Comparison]) -> Self {
        let is_varied = |field: fn(&Case) -> &String| {
            comparisons.iter().map(|each| (field(&each.old), field(&each.new))).collect::<BTreeSet<_>>().len() > 1
        };
        Self { implementations: is_varied(|case| &case.implementation), machines: is_varied(|case| &case.machine) }
    }

    /// `first`, and then whatever else must be said.
    pub fn label(self, first: impl IntoIterator<Item = String>, old: &Case, new: &Case) -> String {
        first.into_iter().chain(self.of(old, new)).filter(|name| !name.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// Machine, implementation and threads; each is empty if it need not be said.
    pub fn of(self, old: &Case, new: &Case) -> [String; 3] {
        [
            (self.machines, old_to_new(&old.machine, &new.machine)),
            (self.implementations, old_to_new(&old.implementation, &new.implementation)),
            (new.threads > 1, describe_threads(new)),
        ]
        .map(|(is_said, text)| if is_said { text } else { String::new() })
    }
}

pub(super) fn old_to_new(old: &str, new: &str) -> String {
    if old == new { old.into() } else { format!("{old} → {new}") }
}

pub(super) fn operations(old: &Case, new: &Case) -> String {
    let versions = old.operation_version.zip(new.operation_version).filter(|(old, new)| old != new);
    let version = versions.map(|(old, new)| format!(", version {old} → {new}")).unwrap_or_default();
    old_to_new(&describe_operation(old), &describe_operation(new)) + &version
}
