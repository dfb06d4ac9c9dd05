//! A row for each level, with a mark on every figure that is in doubt.

use ciphergauge_catalog::setting::DURATION;
use ciphergauge_results::{Estimate, Grade, Level, Percentile};

use super::group::{Group, rounded};
use crate::{
    Cell, Table, Tone,
    figures::{count, number, time, width},
    left,
    lists::applicable,
    names::Notes,
    right,
};

/// Less lost time than this cannot reach p99.9.
const LEAST_LOST_SHOWN: f64 = 0.001;

pub(super) fn table(group: &Group<'_>, notes: &mut Notes) -> Table {
    Table::of(group.levels().map(|(name, level)| {
        let percentile = |each: Percentile| right(each.name(), latency(level, level.percentile_ns(each), Some(each)));
        let [p50, p99, p999] = Percentile::ALL.map(percentile);
        let is_noisy = level.grade == Grade::Noisy;
        let state =
            applicable([(level.saturated, "saturated"), (is_noisy, "noisy")]).join(", ") + &notes.marks(&level.notes);
        let tone = if is_noisy || level.is_overloaded() { Tone::Bad } else { Tone::Plain };
        let throughput = if level.saturated || level.rate.is_none() { rounded } else { number };
        [
            left("implementation", name),
            right("users", count(level.users.into())),
            right("rate", level.rate.map(number)),
            right("requests/s", throughput(level.requests_per_second)),
            right("95%", width(level.throughput())),
            p50,
            p99,
            p999,
            right("max", latency(level, Estimate::bare(level.max_ns), None)),
            right("busy", level.rate.map(|_| format!("{:.0}%", 100.0 * level.utilisation))),
            right("unserved", level.is_overloaded().then(|| count(level.unserved))),
            right("lost", (level.lost_share >= LEAST_LOST_SHOWN).then(|| format!("{:.1}%", 100.0 * level.lost_share))),
            left("state", Cell::toned(state.trim_start(), tone)),
        ]
    }))
}

/// The mark that a latency gets, and the word for it. `percentile` is `None` for the maximum.
pub(super) fn doubt(level: &Level, percentile: Option<Percentile>) -> Option<(&'static str, &'static str)> {
    let is_among = |list: &[Percentile]| percentile.is_some_and(|percentile| list.contains(&percentile));
    let doubts = [
        (level.is_overloaded(), (">", "saturated")),
        (is_among(&level.stalled_at), ("!", "stalled")),
        (is_among(&level.too_few_for), ("~", "too few requests")),
    ];
    doubts.into_iter().find_map(|(applies, doubt)| applies.then_some(doubt))
}

fn latency(level: &Level, ns: Estimate, percentile: Option<Percentile>) -> Cell {
    let text =
        [time(ns.value)].into_iter().chain(width(ns).filter(|_| !level.is_overloaded())).collect::<Vec<_>>().join(" ");
    match doubt(level, percentile) {
        Some((mark, _)) => Cell::toned(format!("{mark}{text}"), Tone::Doubtful),
        None => text.into(),
    }
}

pub(super) fn legend(levels: &[Level]) -> Vec<String> {
    let any = |test: &dyn Fn(&Level) -> bool| levels.iter().any(test);
    let is_marked = |mark: &str| {
        any(&|level| Percentile::ALL.into_iter().any(|each| doubt(level, Some(each)).is_some_and(|(it, _)| it == mark)))
    };
    applicable([
        (
            true,
            "Latency runs from when a request fell due until it was answered. Users beyond the cores wait their turn.",
        ),
        (any(&|level| level.rate.is_some()), "busy is the share of the cores' time that went to requests."),
        (is_marked(">"), "> marks latencies that were still growing. The unserved requests are not among them."),
        (
            is_marked("!"),
            "! marks a percentile that stalls of an idle core may have set, rather than calls and queueing.",
        ),
        (is_marked("~"), &format!("~ marks a percentile from too few requests; raise {DURATION}.")),
        (
            any(&|level| level.lost_share >= LEAST_LOST_SHOWN),
            "lost is the share of time that other work took. It shows in the highest latencies first; over 2% is noisy.",
        ),
    ])
}
