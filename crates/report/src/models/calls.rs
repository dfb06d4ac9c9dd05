//! The times of calls that have no message size, and the cores that a rate of them needs.

use ciphergauge_analysis::prediction::{CallForecast, Question, Rate};
use ciphergauge_catalog::setting::THREADS;
use ciphergauge_results::Grade;

use super::{CEILING, CORES, naming::standing, prediction::SCALING, rough_size, series_names, span, with_span};
use crate::{
    Document, Table,
    figures::{count, number, time},
    left,
    lists::applicable,
    lists::some_of,
    right,
};

pub fn call_document(question: &Question, forecasts: &[CallForecast]) -> Document {
    let mut document = Document::default();
    document.lead(answer(forecasts));
    let heading = [
        Some(if let Some(Rate::Messages(rate)) = question.rate {
            format!("At {} calls/s", number(rate))
        } else {
            "One call".into()
        }),
        question.target_mhz.map(|mhz| format!("scaled to {} MHz", count(mhz.round() as u64))),
    ];
    document.heading(Vec::from_iter(heading.into_iter().flatten()).join(", "));
    document.table(table(forecasts));
    let any = |test: fn(&CallForecast) -> bool| forecasts.iter().any(test);
    document.list(applicable([
        (any(|each| each.cores_as_run.is_some()), CORES),
        (
            any(|each| each.cores.is_some() && each.memory_bytes.is_some()),
            &format!("memory is for one call on each of those cores. Such calls share the memory's bandwidth, so measure with {THREADS} to see how they slow each other."),
        ),
        (any(|each| each.cores.is_some()), CEILING),
    ]));
    document.cautions(call_cautions(question, forecasts));
    document
}

/// Unlike calls are no alternatives, so the first few are given rather than the fastest.
fn answer(forecasts: &[CallForecast]) -> String {
    const MOST_ANSWERED: usize = 2;
    let named = forecasts.iter().zip(series_names(forecasts.iter().map(|each| each.series)));
    let sentence = |(each, name): (&CallForecast, String)| match each.call {
        Some(call) => {
            let cores = each.cores.map(|cores| format!(", so the rate needs {} cores", with_span(cores, number)));
            format!("{name} takes {}{}.", with_span(call.ns, time), cores.unwrap_or_default())
        }
        None => format!("{name} makes {} calls/s.", number(each.operations_per_second)),
    };
    let more = Some(forecasts.len().saturating_sub(MOST_ANSWERED)).filter(|more| *more > 0);
    let more = more.map(|more| format!("The table has {} more.", count(more as u64)));
    Vec::from_iter(named.take(MOST_ANSWERED).map(sentence).chain(more)).join(" ")
}

pub fn call_cautions(question: &Question, forecasts: &[CallForecast]) -> Vec<String> {
    let named = forecasts.iter().zip(series_names(forecasts.iter().map(|each| each.series)));
    let noisy =
        Vec::from_iter(named.filter(|(each, _)| each.series.points[0].grade == Grade::Noisy).map(|(_, name)| name));
    let cautions = [
        (!noisy.is_empty())
            .then(|| format!("The figures of {} are noisy, which widens the intervals.", some_of(&noisy))),
        question.target_mhz.map(|_| SCALING.into()),
        forecasts.iter().find_map(|each| each.series.in_flight).map(|in_flight| {
            format!(
                "A rate with {in_flight} is their total, so it gives no time and no cores. For those, time one call \
                 at a time on that machine."
            )
        }),
    ];
    cautions.into_iter().flatten().collect()
}

fn table(forecasts: &[CallForecast]) -> Table {
    let cases = || forecasts.iter().filter_map(|each| each.series.case.as_ref());
    let has_threads = cases().any(|case| case.threads > 1);
    let has_machines = cases().zip(cases().skip(1)).any(|(a, b)| a.machine != b.machine);
    Table::of(forecasts.iter().zip(cases()).map(|(forecast, case)| {
        [
            left("algorithm", &case.algorithm),
            left("implementation", &case.implementation),
            left("operation", &case.operation),
            left("machine", has_machines.then_some(&case.machine)),
            right("threads", has_threads.then(|| case.threads.to_string())),
            right("time", forecast.call.map(|call| time(call.ns.value))),
            left("95%", forecast.call.map(|call| span(call.ns, time))),
            right("calls/s", number(forecast.operations_per_second)),
            right("cores", forecast.cores.map(|cores| number(cores.value))),
            left("95%", forecast.cores.map(|cores| span(cores, number))),
            right("crowded", forecast.cores_as_run.map(|cores| number(cores.value))),
            right("memory", forecast.memory_bytes.map(|bytes| rough_size(bytes as f64))),
            left("standing", standing(forecast.series)),
        ]
    }))
}
