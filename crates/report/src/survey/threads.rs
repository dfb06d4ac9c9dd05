//! What more threads gain.

use std::collections::BTreeSet;

use ciphergauge_results::{Case, Estimate, Measurement};

use super::{
    names::{CallSize, Survey, doubt},
    speed::bars,
};
use crate::{
    Axis, Datum, Document, Plot, Style,
    figures::{count, number},
    grouped,
};

const MOST_CHARTED: usize = 24;

fn speed_ups<'a>(survey: &Survey<'a>) -> Vec<(&'a Measurement, Estimate)> {
    survey.results.measurements.iter().filter_map(|each| Some((each, each.scaling?.speed_up))).collect()
}

pub fn finding(survey: &Survey) -> Option<String> {
    let mut all = speed_ups(survey);
    let threads = all.iter().map(|(each, _)| each.case.threads).max()?;
    all.retain(|(each, _)| each.case.threads == threads);
    all.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let [least, most] = [all.first()?, all.last()?];
    let [from, to] = [least, most].map(|(Measurement { case, .. }, speed_up)| {
        let size = CallSize::of(&Case { threads: 1, ..case.clone() });
        format!("{} times ({} in {}{size})", number(speed_up.value), case.algorithm, survey.owner(case))
    });
    let gain = if all.len() == 1 { to } else { format!("from {from} to {to}") };
    Some(format!("{threads} threads give {gain} the speed of one.{}", doubt(&[least.0, most.0])))
}

pub fn write(survey: &Survey, document: &mut Document) {
    let all = speed_ups(survey);
    let counts = BTreeSet::from_iter(all.iter().map(|(each, _)| each.case.threads));
    let Some(&most) = counts.last() else { return };
    document
        .paragraph("The speed-up is the throughput of all threads over that of one. Ideally it equals their number.");
    let axis = Axis::new("speed-up over one thread", "×");
    if counts.len() == 1 {
        let charted = CallSize::charted(&Vec::from_iter(all.iter().map(|(each, _)| *each)));
        for (call_size, entries) in grouped(all.into_iter(), |(each, _)| CallSize::of(&each.case)) {
            if charted.contains(&call_size) {
                let names = |case: &Case| survey.chart_names(case);
                document.chart(bars(survey, format!("Speed-up{call_size}"), axis.clone(), &entries, names));
            }
        }
        return;
    }
    let charts = grouped(all.into_iter(), |(Measurement { case, .. }, _)| {
        let sharing = if case.split { ", one message split" } else { "" };
        format!("{}{}{sharing}", survey.chart_names(case).0, CallSize::of(&Case { threads: 1, ..case.clone() }))
    });
    for (name, entries) in charts.iter().take(MOST_CHARTED) {
        let mut plot = Plot::new(name, Axis::count("threads").tight(), axis.clone());
        for (owner, entries) in
            grouped(entries.iter(), |(each, _)| each.case.implementation.clone() + &survey.in_run(each))
        {
            let points =
                entries.iter().map(|(each, gain)| (f64::from(each.case.threads), Datum::graded(*gain, each.grade)));
            plot.series(&owner, Style::LineAndPoints, points.chain([(1.0, 1.0.into())]));
        }
        plot.series("ideal", Style::DashedLine, [1, most].map(|threads| (f64::from(threads), f64::from(threads))));
        document.chart(plot);
    }
    if let more @ 1.. = charts.len().saturating_sub(MOST_CHARTED) {
        document.paragraph(format!("Another {} are not charted, but are among the measurements.", count(more as u64)));
    }
}
