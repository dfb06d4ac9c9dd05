//! Bars of throughput and of coefficients.

use ciphergauge_results::{Case, Estimate, Measurement};

use super::names::{CallSize, Survey, speed};
use crate::{Axis, Bars, Datum, Document, grouped};

/// Beyond this ratio, the shortest bars would not show on a linear axis.
const WIDEST_LINEAR_RANGE: f64 = 2000.0;

pub fn write_throughput(survey: &Survey, document: &mut Document) {
    let all = Vec::from_iter(&survey.results.measurements);
    let call_sizes = CallSize::charted(&all);
    if !call_sizes.is_empty() {
        document.paragraph("Longer is faster. The error bars are 95% intervals, and a MB is a million bytes.");
    }
    for call_size in call_sizes {
        let measured = all.iter().map(|each| (&each.case, Some(*each)));
        let failed = survey.results.failures.iter().map(|each| (&each.case, None));
        let of_size = measured.chain(failed).filter(|(case, _)| CallSize::of(case) == call_size);
        // Calls without a size have nothing in common but their operation.
        for (_, rivals) in grouped(of_size, |(case, _)| call_size.bytes_per_call().is_none().then_some(&case.operation))
        {
            let measured = Vec::from_iter(rivals.iter().filter_map(|(_, measurement)| *measurement));
            let (shared, names) = survey.brief_chart_names(rivals.iter().map(|(case, _)| *case));
            let mut bars = speed_bars(survey, &measured, call_size, &shared, &names);
            for (case, _) in rivals.iter().filter(|(_, measurement)| measurement.is_none()) {
                let (group, series) = names(case);
                bars.absent(&group, &series, "failed");
            }
            document.chart(bars);
        }
    }
}

/// `names` gives a case's group and series, and `shared` ends the title.
pub fn speed_bars(
    survey: &Survey,
    all: &[&Measurement],
    call_size: CallSize,
    shared: &str,
    names: impl Fn(&Case) -> (String, String),
) -> Bars {
    let of_size = all.iter().filter(|each| CallSize::of(&each.case) == call_size);
    let mut entries = Vec::from_iter(of_size.map(|each| (*each, speed(each))));
    entries.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let title = if call_size.bytes_per_call().is_some() { "Throughput" } else { "Calls per second" };
    bars(survey, format!("{title}{call_size}{shared}"), Axis::new("speed", call_size.unit()), &entries, names)
}

pub fn write_coefficients(survey: &Survey, document: &mut Document) {
    let all = Vec::from_iter(survey.results.measurements.iter().filter(|each| each.coefficient.is_some()));
    if all.is_empty() {
        return;
    }
    document.paragraph(
        "The encryption time coefficient is the time of an operation over that of merely copying the message, so shorter is \
         cheaper and 1 is free. Each implementation is held against its own copy, or the fastest builtin one if it has none.",
    );
    for call_size in CallSize::charted(&all) {
        let coefficient = |each: &Measurement| {
            Some(Estimate { value: each.coefficient?, low: each.coefficient_low, high: each.coefficient_high })
        };
        let of_size = all.iter().filter(|each| CallSize::of(&each.case) == call_size);
        let mut entries = Vec::from_iter(of_size.filter_map(|each| Some((*each, coefficient(each)?))));
        entries.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
        let axis = Axis::new("time over that of a copy", "");
        let (shared, names) = survey.brief_chart_names(entries.iter().map(|(each, _)| &each.case));
        document.chart(bars(survey, format!("Coefficient{call_size}{shared}"), axis, &entries, names));
    }
}

pub fn bars(
    survey: &Survey,
    title: String,
    axis: Axis,
    entries: &[(&Measurement, Estimate)],
    names: impl Fn(&Case) -> (String, String),
) -> Bars {
    let values = || entries.iter().map(|(_, estimate)| estimate.value);
    let is_wide = values().fold(0.0, f64::max) > WIDEST_LINEAR_RANGE * values().fold(f64::INFINITY, f64::min);
    let mut bars = Bars::new(title, if is_wide { axis.logarithmic() } else { axis });
    for (measurement, estimate) in entries {
        let (group, series) = names(&measurement.case);
        bars.bar(&group, &(series + &survey.in_run(measurement)), Datum::graded(*estimate, measurement.grade));
    }
    bars
}
