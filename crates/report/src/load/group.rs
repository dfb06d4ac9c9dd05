//! Series of levels that are shown together, and where each saturates.

use ciphergauge_analysis::load::{LevelSeries, series};
use ciphergauge_catalog::{
    format_size,
    setting::{RATE, USERS},
};
use ciphergauge_results::{Arrivals, Grade, Level, Results};

use crate::{
    describe_operation,
    figures::{counted, number},
    grouped,
};

/// The series of one algorithm, operation, size and kind of arrivals, which share a table and its charts.
pub(super) struct Group<'a> {
    pub title: String,
    /// Each with the name of its implementation, and if need be of its machine and run.
    series: Vec<(String, LevelSeries<'a>)>,
}

impl<'a> Group<'a> {
    pub fn first(&self) -> &'a Level {
        self.series[0].1.levels[0]
    }

    /// Each level, with the name of its series.
    pub fn levels(&self) -> impl Iterator<Item = (&String, &'a Level)> {
        self.series.iter().flat_map(|(name, series)| series.levels.iter().map(move |level| (name, *level)))
    }

    /// Whether there are series at a fixed rate that differ only in their users.
    pub fn varies_users_at_a_rate(&self) -> bool {
        self.levels().any(|(_, level)| level.rate.is_some() && level.users != self.first().users)
    }

    /// Tells a level's series from all the others.
    pub fn full_name(&self, name: &str, level: &Level) -> String {
        let users = self.varies_users_at_a_rate().then(|| format!(" with {}", counted(level.users.into(), "user")));
        format!("{name}{}", users.unwrap_or_default())
    }

    pub fn saturations(&self) -> impl Iterator<Item = String> {
        self.series.iter().map(|(name, series)| {
            format!("{} {}", self.full_name(name, series.heaviest()), describe_saturation(series))
        })
    }
}

pub(super) fn groups(results: &Results) -> Vec<Group<'_>> {
    let title = |series: &LevelSeries<'_>| {
        let Level { case, arrivals, .. } = series.heaviest();
        let size = case.bytes.map(|bytes| format!(" {}", format_size(bytes))).unwrap_or_default();
        let arrivals = match arrivals {
            Arrivals::Closed => "closed loop",
            Arrivals::Even => "even arrivals",
            Arrivals::Poisson => "Poisson arrivals",
        };
        let operation = describe_operation(case).replacen(&case.operation, &format!("{}{size}", case.operation), 1);
        format!("{}, {operation}, {arrivals}", case.algorithm)
    };
    let group = |(title, series)| Group { title, series: named(results, series) };
    grouped(series(&results.levels).into_iter(), title).into_iter().map(group).collect()
}

fn named<'a>(results: &Results, all: Vec<LevelSeries<'a>>) -> Vec<(String, LevelSeries<'a>)> {
    let levels: Vec<&Level> = all.iter().map(LevelSeries::heaviest).collect();
    let name = |level: &Level| {
        let is_repeated = levels.iter().any(|other| other.case == level.case && other.run != level.run);
        let run = results.runs.iter().position(|run| Some(&run.id) == level.run.as_ref()).filter(|_| is_repeated);
        let parts = [
            Some(level.case.implementation.clone()),
            (results.machines.len() > 1).then(|| format!(" on {}", level.case.machine)),
            run.map(|index| format!(" (run {})", index + 1)),
        ];
        parts.into_iter().flatten().collect()
    };
    levels.iter().map(|level| name(level)).zip(all).collect()
}

/// Follows the name of the series.
fn describe_saturation(series: &LevelSeries<'_>) -> String {
    let (saturation, heaviest) = (series.saturation(), series.heaviest());
    let (most, users) = (rounded(saturation.requests_per_second), |users: u32| counted(users.into(), "user"));
    let sentence = match (heaviest.rate, saturation.rate, saturation.users) {
        (None, _, Some(fewest)) => {
            let fewer = series.levels.iter().map(|level| level.users).rfind(|users| *users < fewest).unwrap_or(0);
            let point = if fewer + 1 == fewest { users(fewest) } else { format!("{} or fewer", users(fewest)) };
            format!("saturates at {point}, serving up to {most} requests/s; more users only wait longer.")
        }
        (None, _, None) => {
            format!(
                "serves up to {most} requests/s, and is not saturated by {}; try more {USERS}.",
                users(heaviest.users)
            )
        }
        (_, Some(rate), _) => format!("is saturated at {} requests/s, and serves up to {most}.", number(rate)),
        (Some(rate), None, _) if heaviest.capacity_per_second.is_none() => {
            format!(
                "keeps up with {} requests/s, and is mostly idle; leave out {RATE} to find its limit.",
                number(rate)
            )
        }
        (Some(rate), None, _) => format!(
            "keeps up with {} requests/s, and would saturate {} at about {most}.",
            number(rate),
            counted(heaviest.cores.into(), "core")
        ),
    };
    let is_noisy = series.levels.iter().any(|level| level.grade == Grade::Noisy);
    format!("{sentence}{}", if is_noisy { " Other work disturbed it." } else { "" })
}

/// To three digits, which is more than a throughput repeats to.
pub(super) fn rounded(value: f64) -> String {
    number(format!("{value:.2e}").parse().unwrap_or(value))
}
