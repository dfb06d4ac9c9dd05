//! Several algorithms against size in one picture, as papers that compare ciphers draw them.

use ciphergauge_catalog::Algorithm;
use ciphergauge_results::{Case, Estimate, Measurement};

use super::{
    names::{CallSize, Survey, operation, speed, warning},
    sizes::WIDEST_LINEAR_RANGE,
};
use crate::{Axis, Datum, Document, Plot, Style, figures::count, grouped};

/// As many as there are colours.
pub const MOST_IN_A_CHART: usize = 8;
const MOST_CHARTED: usize = 12;

/// One algorithm in one implementation and run, from its smallest size to its largest.
type Curve<'a> = Vec<&'a Measurement>;

pub fn write(survey: &Survey, document: &mut Document) {
    let charts = against_size(survey, survey.results.measurements.iter());
    if charts.is_empty() {
        return;
    }
    document.heading("Algorithms side by side");
    document.paragraph("Each algorithm is drawn in the implementation that is fastest at its largest size.");
    let more = charts.len().saturating_sub(MOST_CHARTED);
    charts.into_iter().take(MOST_CHARTED).flatten().for_each(|plot| document.chart(plot));
    if more > 0 {
        document.paragraph(format!("Another {} pairs of charts are left out.", count(more as u64)));
    }
}

/// Such as `des-ecb in openssl (insecure)`.
pub fn name(case: &Case) -> String {
    format!("{} in {}{}", case.algorithm, case.implementation, warning(case))
}

/// Time and speed, for each job that two algorithms did at two sizes.
pub fn against_size<'a>(survey: &Survey, measurements: impl Iterator<Item = &'a Measurement>) -> Vec<[Plot; 2]> {
    let null = Algorithm::NULL.to_string();
    let sized = measurements.filter(|each| {
        CallSize::of(&each.case).bytes.is_some() && each.in_flight.is_none() && each.case.algorithm != null
    });
    let jobs = grouped(sized, |Measurement { case, .. }| {
        format!("{}{}{}", operation(case), CallSize::of(case).with_threads(), survey.on_machine(case))
    });
    let mut charts = Vec::new();
    for (job, measurements) in jobs {
        let algorithms = grouped(measurements.into_iter(), |each| &each.case.algorithm);
        let mut curves = Vec::from_iter(algorithms.into_iter().filter_map(|(_, all)| fastest(survey, all)));
        curves.sort_by(|a, b| final_speed(b).total_cmp(&final_speed(a)));
        if curves.len() > 1 {
            let parts = curves.len().div_ceil(MOST_IN_A_CHART);
            for (curves, number) in curves.chunks(curves.len().div_ceil(parts)).zip(1..) {
                let job = if parts == 1 { job.clone() } else { format!("{job} ({number} of {parts})") };
                charts.push(plots(survey, &job, curves));
            }
        }
    }
    charts
}

/// Of the curves that reach furthest. `measurements` are of one algorithm.
fn fastest<'a>(survey: &Survey, mut measurements: Vec<&'a Measurement>) -> Option<Curve<'a>> {
    measurements.sort_by_key(|each| each.case.bytes);
    let reach = |curve: &Curve| curve[curve.len() - 1].case.bytes;
    let curves = grouped(measurements.into_iter(), |each| (&each.case.implementation, survey.in_run(each)));
    let curves = curves.into_iter().map(|(_, curve)| curve).filter(|curve| curve[0].case.bytes < reach(curve));
    curves.max_by(|a, b| reach(a).cmp(&reach(b)).then(final_speed(a).total_cmp(&final_speed(b))))
}

fn final_speed(curve: &Curve) -> f64 {
    speed(curve[curve.len() - 1]).value
}

fn plots(survey: &Survey, job: &str, curves: &[Curve]) -> [Plot; 2] {
    let bytes = |each: &Measurement| each.case.bytes.unwrap_or(0) as f64;
    let sizes = || curves.iter().flatten().map(|each| bytes(each));
    let is_wide = sizes().fold(0.0, f64::max) > WIDEST_LINEAR_RANGE as f64 * sizes().fold(f64::INFINITY, f64::min);
    let spaced = |axis: Axis| if is_wide { axis.logarithmic() } else { axis };
    let plot = |what: &str, axis: Axis, figure: fn(&Measurement) -> Estimate| {
        let mut plot =
            Plot::new(format!("{what} against size: {job}"), spaced(Axis::size("message size")), spaced(axis));
        for curve in curves {
            let points = curve.iter().map(|each| (bytes(each), Datum::graded(figure(each), each.grade)));
            plot.series(&(name(&curve[0].case) + &survey.in_run(curve[0])), Style::LineAndPoints, points);
        }
        plot
    };
    [plot("Time", Axis::time("time of one call"), |each| each.ns), plot("Speed", Axis::new("speed", "MB/s"), speed)]
}
