//! Predicted times and cores, one table for each size or mix, and the sizes at which series cross.

use std::collections::HashSet;

use ciphergauge_analysis::{
    model::{Fit, Kind, Miss},
    prediction::{Crossing, Forecast, Mix, Question, Rate, crossed_operations},
};
use ciphergauge_catalog::{format_size, setting::MODEL};

use super::{
    CEILING, CORES, describe_model, fit_cautions,
    naming::{standing, warning},
    rough_size, series_names, span, with_span,
};
use crate::{
    Cell, Document, Table, Tone,
    figures::{count, counted, fine_time, number, time},
    left,
    lists::{applicable, some_of},
    right,
};

/// A line whose error on sizes left out is above this gets a caution.
const POOR_LINE: f64 = 0.25;
const MOST_ANSWERED: usize = 2;
pub(super) const SCALING: &str = "Scaling by clock frequency is unreliable across machines, and the interval does not cover that. \
    C3P's own forecast for MD5 was 68 ms, against 29 ms measured. Measure on the target if you can.";

/// `forecasts` are of `fits`, with those of one mix together. `crossings` is `None` if none were sought.
pub fn prediction_document(
    fits: &[Fit],
    question: &Question,
    forecasts: &[Forecast],
    crossings: Option<&[Crossing]>,
) -> Document {
    let names = series_names(fits.iter().map(|fit| &fit.series));
    let mut document = Document::default();
    let name = |fit: &Fit| fits.element_offset(fit).map_or("", |place| &names[place]);
    let by_mix = || forecasts.chunk_by(|a, b| std::ptr::eq(a.mix, b.mix));
    let mut answers = Vec::from_iter(by_mix().take(MOST_ANSWERED).map(|of_mix| answer(of_mix, question, &name)));
    if answers.is_empty() {
        answers.extend(crossings.into_iter().flatten().take(1).map(|crossing| describe_crossing(crossing, &names)));
    }
    if !answers.is_empty() {
        document.lead(answers.join(" "));
    }
    for forecasts in by_mix() {
        document.heading(heading(forecasts[0].mix, question));
        document.table(table(forecasts.iter().map(|forecast| (name(forecast.fit), forecast))));
    }
    if let Some(crossings) = crossings {
        document.heading("Crossings");
        document.list(crossings.iter().map(|crossing| describe_crossing(crossing, &names)));
        if crossings.is_empty() {
            document.paragraph("No series overtakes another by more than their intervals.");
        }
    }
    let any = |test: fn(&Forecast) -> bool| forecasts.iter().any(test);
    document.list(applicable([
        (
            any(|each| each.call.cycles.is_some()),
            "The interval in time also covers the drift of the clock; the interval in cycles does not need to.",
        ),
        (
            any(|each| each.fit.series.messages_per_call() > 1.0),
            "With several threads that take a message each, the time is for one message in every thread.",
        ),
        (any(|each| each.cores_as_run.is_some()), CORES),
        (any(|each| each.cores.is_some()), CEILING),
    ]));
    document.cautions(prediction_cautions(fits, question, forecasts, crossings));
    document
}

pub fn prediction_cautions(
    fits: &[Fit],
    question: &Question,
    forecasts: &[Forecast],
    crossings: Option<&[Crossing]>,
) -> Vec<String> {
    let any = |test: fn(&Forecast) -> bool| forecasts.iter().any(test);
    let is_poor_line = |each: &Forecast| {
        let score = each.fit.model.score();
        score.kind == Kind::Line && score.left_out_error.is_some_and(|error| error > POOR_LINE)
    };
    let names = series_names(fits.iter().map(|fit| &fit.series));
    let describe_miss = |each: &Forecast| {
        let (Miss { bytes, measured_ns, predicted_ns }, place) = (each.miss?, fits.element_offset(each.fit)?);
        Some(format!(
            "{} at {} took {}, not {}",
            names[place],
            format_size(bytes),
            time(measured_ns),
            time(predicted_ns)
        ))
    };
    let mut said = HashSet::new();
    let misses = Vec::from_iter(forecasts.iter().filter_map(describe_miss).filter(|miss| said.insert(miss.clone())));
    let is_asked = crossings.is_some_and(|found| found.is_empty() || forecasts.is_empty());
    let operations = if is_asked { crossed_operations(fits) } else { Vec::new() };
    let cautions = [
        (
            !misses.is_empty(),
            &*format!(
                "The model misses what was measured, so trust the measurement near that size: {}.",
                some_of(&misses)
            ),
        ),
        (
            operations.len() > 1,
            &*format!("Crossings are sought only within one operation, and these differ: {}.", some_of(&operations)),
        ),
        (
            any(|each| each.call.is_extrapolated),
            "An extrapolated figure is for a size outside those measured. Caches and fixed costs can take it outside its interval.",
        ),
        (
            any(|each| each.is_cut_at_zero),
            &*format!("The line falls below zero at a size asked for, so zero is shown. Leave out {MODEL} line."),
        ),
        (
            any(is_poor_line),
            "The line misses the measured times by more than a quarter, on average. `fit` shows by how much.",
        ),
        (
            question.rate.is_some() && any(|each| each.fit.series.cores_per_call().is_none()),
            "Rows of several threads get no cores, since a table does not say whether their figure is of one thread or of all.",
        ),
        (question.target_mhz.is_some(), SCALING),
    ];
    [applicable(cautions), fit_cautions(fits)].concat()
}

/// `forecasts` are of one mix.
fn answer<'a>(forecasts: &[Forecast], question: &Question, name: &dyn Fn(&Fit) -> &'a str) -> String {
    let ns = |each: &&Forecast| each.call.ns.value / each.fit.series.messages_per_call();
    let best = forecasts.iter().min_by(|a, b| ns(a).total_cmp(&ns(b))).expect("a mix has a forecast");
    let overlaps = |other: &&Forecast| other.call.ns.low.zip(best.call.ns.high).is_none_or(|(low, high)| low <= high);
    let among = match (forecasts.len() as u64, forecasts.iter().filter(overlaps).count().saturating_sub(1) as u64) {
        (1, _) => String::new(),
        (all, 0) => format!(". That is the least of {}", count(all)),
        (all, close) => format!(". That is the lowest figure of {}, but {} may be as low", count(all), count(close)),
    };
    format!(
        "For {}, {}{} takes {}{}{}{}.",
        heading(best.mix, question),
        name(best.fit),
        warning(&best.fit.series),
        with_span(best.call.ns, time),
        if best.call.is_extrapolated { ", by extrapolation" } else { "" },
        best.cores.map(|cores| format!(", and needs {} cores", with_span(cores, number))).unwrap_or_default(),
        among,
    )
}

fn heading(mix: &Mix, question: &Question) -> String {
    let parts = [
        Some(match &mix.name {
            Some(name) => format!("{name}, {} on average", rough_size(mix.mean_bytes())),
            None => format_size(mix.sizes[0].bytes),
        }),
        question.messages_per_key.map(|messages| format!("{} to a key", counted(messages, "message"))),
        question.rate.map(|rate| match rate {
            Rate::Bytes(bytes) if bytes < 1.25e8 => format!("at {} Mbit/s", number(bytes * 8e-6)),
            Rate::Bytes(bytes) => format!("at {} Gbit/s", number(bytes * 8e-9)),
            Rate::Messages(messages) => format!("at {} messages/s", number(messages)),
        }),
        question.target_mhz.map(|mhz| format!("scaled to {} MHz", count(mhz.round() as u64))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn table<'a>(rows: impl Iterator<Item = (&'a str, &'a Forecast<'a>)>) -> Table {
    Table::of(rows.map(|(name, forecast @ Forecast { fit, call, cores, .. })| {
        let kind = fit.model.score().kind;
        let mut notes = applicable([(call.is_extrapolated, "extrapolated"), (forecast.is_cut_at_zero, "below zero")]);
        notes.extend(
            forecast
                .miss
                .map(|miss| format!("misses {} measured at {}", time(miss.measured_ns), format_size(miss.bytes))),
        );
        [
            left("series", name),
            right("time", if kind == Kind::Line { fine_time(call.ns.value) } else { time(call.ns.value) }),
            left("95%", span(call.ns, time)),
            right("cycles", call.cycles.map(|cycles| number(cycles.value))),
            right("MB/s", forecast.bytes_per_second.map(|rate| number(rate / 1e6))),
            right("cores", cores.map(|cores| number(cores.value))),
            left("95%", cores.map(|cores| span(cores, number))),
            right("crowded", forecast.cores_as_run.map(|cores| number(cores.value))),
            left("model", cores.is_none().then(|| describe_model(kind))),
            left("standing", standing(&fit.series)),
            left("note", Cell::toned(notes.join(", "), Tone::Doubtful)),
        ]
    }))
}

fn describe_crossing(crossing: &Crossing, names: &[String]) -> String {
    let [bytes, from, to] =
        [crossing.bytes, crossing.between.0, crossing.between.1].map(|bytes| rough_size(bytes as f64));
    format!(
        "{} overtakes {} at about {bytes} (between {from} and {to}{}).",
        names[crossing.faster_above],
        names[crossing.faster_below],
        if crossing.is_extrapolated { "; extrapolated" } else { "" }
    )
}
