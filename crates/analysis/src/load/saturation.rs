//! Where more load stops giving more throughput.

use ciphergauge_results::{Arrivals, Case, Level};
use serde::Serialize;

use crate::grouped;

/// Throughput within this share of the most counts as the most: the clock's drift alone can make the difference.
const PLATEAU: f64 = 0.1;

/// Levels of one run that differ only in their users, or at a fixed rate only in that, from the lightest up.
#[derive(Clone, Debug)]
pub struct LevelSeries<'a> {
    pub levels: Vec<&'a Level>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Saturation {
    #[serde(flatten)]
    pub case: Case,
    pub arrivals: Arrivals,
    /// Whether any level was saturated.
    pub reached: bool,
    /// In a closed loop, the fewest users that got nine tenths of the most throughput; `None` if not reached.
    /// At a fixed rate, the users of the series.
    pub users: Option<u32>,
    /// The lowest rate that was not served.
    pub rate: Option<f64>,
    /// The most that was served; or, at rates that were all served, any capacity that the highest implies.
    pub requests_per_second: f64,
}

/// In the order in which each is first met.
pub fn series(levels: &[Level]) -> Vec<LevelSeries<'_>> {
    let groups =
        grouped(levels.iter(), |&level| (&level.case, &level.run, level.arrivals, level.rate.map(|_| level.users)));
    let mut all = Vec::from_iter(groups.into_iter().map(|(_, levels)| LevelSeries { levels }));
    all.iter_mut().for_each(|each| each.levels.sort_by(|a, b| LevelSeries::load(a).total_cmp(&LevelSeries::load(b))));
    all
}

impl<'a> LevelSeries<'a> {
    /// What varies along a series: the rate, or else the users.
    pub fn load(level: &Level) -> f64 {
        level.rate.unwrap_or(level.users.into())
    }

    pub fn heaviest(&self) -> &'a Level {
        self.levels[self.levels.len() - 1]
    }

    pub fn saturation(&self) -> Saturation {
        let heaviest = self.heaviest();
        let most = self.levels.iter().map(|level| level.requests_per_second).fold(0.0, f64::max);
        let saturated = self.levels.iter().find(|level| level.saturated);
        let on_plateau = self.levels.iter().find(|level| level.requests_per_second >= (1.0 - PLATEAU) * most);
        let is_closed = heaviest.rate.is_none();
        Saturation {
            case: heaviest.case.clone(),
            arrivals: heaviest.arrivals,
            reached: saturated.is_some(),
            users: if is_closed { saturated.and(on_plateau).map(|level| level.users) } else { Some(heaviest.users) },
            rate: saturated.and_then(|level| level.rate),
            requests_per_second: heaviest
                .capacity_per_second
                .filter(|_| !is_closed && saturated.is_none())
                .unwrap_or(most),
        }
    }
}
