//! Names that tell series apart.

use std::collections::HashMap;

use ciphergauge_analysis::model::Series;
use ciphergauge_catalog::Standing;

use crate::{Cell, Tone, describe_operation};

/// Such as `aes-128-gcm in openssl, decrypt`, for each series. What all of them share is left out.
pub fn series_names<'a>(series: impl IntoIterator<Item = &'a Series>) -> Vec<String> {
    let series: Vec<&Series> = series.into_iter().collect();
    let cases = || series.iter().filter_map(|each| each.case.as_ref());
    let names_machines = cases().any(|case| Some(&case.machine) != cases().next().map(|first| &first.machine));
    let mut times_used = HashMap::new();
    let name = |series: &&Series| {
        let mut parts = vec![series.name.clone()];
        if let Some(case) = &series.case {
            parts[0] += &format!(" in {}", case.implementation);
            let operation = describe_operation(case);
            let is_default = series.algorithm().is_some_and(|known| known.default_operations()[0].name() == operation);
            parts.extend((!is_default).then_some(operation));
            parts.extend(
                (case.threads > 1)
                    .then(|| format!("{} threads{}", case.threads, if case.split { " split" } else { "" })),
            );
            parts.extend(names_machines.then(|| format!("on {}", case.machine)));
        }
        parts.extend(series.labels.iter().map(|(heading, cell)| format!("{heading} {cell}")));
        let name = parts.join(", ");
        match *times_used.entry(name.clone()).and_modify(|times| *times += 1).or_insert(1) {
            1 => name,
            times => format!("{name} ({times})"),
        }
    };
    series.iter().map(name).collect()
}

/// Empty for a table, whose heading may leave out the mode that decides it.
/// Such as ` (insecure)`, to follow a name. Empty for one that is recommended.
pub(super) fn warning(series: &Series) -> String {
    series.case.as_ref().map(crate::survey::warning).unwrap_or_default()
}

pub(super) fn standing(series: &Series) -> Cell {
    match series.case.as_ref().and(series.algorithm()).map(|algorithm| algorithm.standing()) {
        Some(Standing::Recommended) => Standing::Recommended.name().into(),
        Some(standing) => Cell::toned(standing.name(), Tone::Bad),
        None => Cell::default(),
    }
}
