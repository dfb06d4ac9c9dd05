//! Throughput and latency against users, or against the rate.

use ciphergauge_analysis::load::LevelSeries;
use ciphergauge_results::{Estimate, Grade, Level, Percentile};

use super::{group::Group, table::doubt};
use crate::{Axis, Datum, Document, Plot, Style, grouped};

const MOST_LATENCY_CHARTS: usize = 8;
/// Loads that span more than this factor get a logarithmic axis.
const WIDE_SPAN: f64 = 8.0;

pub(super) fn add(document: &mut Document, group: &Group<'_>) {
    let is_by_users = group.levels().all(|(_, level)| level.rate == group.first().rate)
        && (group.first().rate.is_none() || group.varies_users_at_a_rate());
    let load = |level: &Level| if is_by_users { level.users.into() } else { LevelSeries::load(level) };
    let name =
        |(name, level): &(&String, &Level)| if is_by_users { (*name).clone() } else { group.full_name(name, level) };
    let lines = grouped(group.levels(), name);
    let loads = || group.levels().map(|(_, level)| load(level));
    let (least, most) = (loads().fold(f64::MAX, f64::min), loads().fold(0.0, f64::max));
    let is_wide = most > WIDE_SPAN * least;
    let across = match (is_by_users, is_wide) {
        (true, true) => Axis::count("users").logarithmic(),
        (true, false) => Axis::count("users").tight(),
        (false, true) => Axis::new("rate asked for", "requests/s").logarithmic(),
        (false, false) => Axis::new("rate asked for", "requests/s"),
    };
    let served = Axis::new("served", "requests/s");
    let served = if is_wide && !is_by_users { served.logarithmic() } else { served };
    let mut throughput = Plot::new(format!("Throughput: {}", group.title), across.clone(), served);
    for (name, levels) in &lines {
        let point = |(_, level): &(_, &Level)| (load(level), Datum::graded(level.throughput(), level.grade));
        throughput.series(name, Style::LineAndPoints, levels.iter().map(point));
    }
    if !is_by_users && least < most {
        throughput.series("every request", Style::DashedLine, [(least, least), (most, most)]);
    }
    document.chart(throughput);

    for (name, levels) in lines.iter().take(MOST_LATENCY_CHARTS) {
        let title = format!("Latency in {name}: {}", group.title);
        let mut plot = Plot::new(title, across.clone(), Axis::time("latency").logarithmic());
        for percentile in Percentile::ALL.map(Some).into_iter().chain([None]) {
            let point = |(_, level): &(_, &Level)| {
                let ns = percentile.map_or(Estimate::bare(level.max_ns), |percentile| level.percentile_ns(percentile));
                let noise = (level.grade == Grade::Noisy).then_some(Grade::Noisy.name());
                let doubt = doubt(level, percentile).map(|(_, word)| word).or(noise);
                (load(level), Datum::doubted(ns, doubt))
            };
            plot.series(percentile.map_or("max", Percentile::name), Style::LineAndPoints, levels.iter().map(point));
        }
        document.chart(plot);
    }
}
