//! Levels of load as sentences, tables and charts.

mod charts;
mod group;
mod table;

use ciphergauge_results::{Grade, Results};
use group::groups;

use crate::{
    Document,
    descriptions::describe_standing,
    figures::{count, counted},
    names::Notes,
};

pub(crate) fn add_levels(document: &mut Document, results: &Results, with_charts: bool) {
    const MOST_CHARTED: usize = 24;
    let mut notes = Notes::default();
    for (index, group) in groups(results).iter().enumerate() {
        document.heading(format!("{}{}", group.title, describe_standing(&group.first().case.algorithm)));
        document.table(table::table(group, &mut notes));
        document.list(group.saturations());
        if with_charts && index < MOST_CHARTED {
            charts::add(document, group);
        }
    }
    if !results.levels.is_empty() {
        document.heading("How to read the levels");
        document.list(table::legend(&results.levels).into_iter().chain(notes.lines()));
    }
}

/// A sentence for each series.
pub(crate) fn findings(results: &Results) -> Vec<String> {
    let groups = groups(results);
    groups.iter().flat_map(|group| group.saturations().map(|sentence| format!("{}: {sentence}", group.title))).collect()
}

pub(crate) fn caution(results: &Results) -> Option<String> {
    let noisy = results.levels.iter().filter(|level| level.grade == Grade::Noisy).count() as u64;
    let all = counted(results.levels.len() as u64, "level");
    (noisy > 0).then(|| {
        format!(
            "Noisy: other work took over 2% of the time in {} of {all} of load. Repeat the run on an idle machine.",
            count(noisy)
        )
    })
}
