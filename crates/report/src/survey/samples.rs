//! The samples in the order taken, with those that met a busy core marked.

use ciphergauge_results::{Grade, Measurement, Trace};

use super::names::{CallSize, Survey, task};
use crate::{Axis, Document, Plot, Style, figures::count, grouped};

const MOST_RUNS: usize = 4;
const MOST_CHARTS: usize = 6;
const MOST_DOTS: usize = 600;
/// Samples that span more than this ratio get a logarithmic axis.
const WIDEST_LINEAR_RANGE: f64 = 4.0;

struct Dot {
    seconds: f64,
    value: f64,
    kind: &'static str,
}

pub fn write(survey: &Survey, document: &mut Document) {
    let traced = survey.results.measurements.iter().filter_map(|each| Some((each, each.trace.as_ref()?)));
    let mut traced = Vec::from_iter(traced.filter(|(_, trace)| !trace.ns.is_empty()));
    if traced.is_empty() {
        return;
    }
    document.paragraph(
        "Cases are timed in turn, in short samples. A sample is busy if something else was using the core; quiet figures come \
         from the others. The first chart of a run shows all its cases, and the rest show those with the widest intervals.",
    );
    let runs = grouped(traced.iter().copied(), |(each, _)| each.run.clone());
    for (_, cases) in runs.iter().take(MOST_RUNS) {
        let dots = cases.iter().flat_map(|(each, trace)| dots(trace, each.ns.value));
        let run = survey.run_number(cases[0].0).filter(|_| survey.results.runs.len() > 1);
        let title = run
            .map_or("All cases".into(), |run| format!("All cases of run {run}{}", survey.on_machine(&cases[0].0.case)));
        document.chart(plot(title, Axis::new("time over the figure for its case", "×"), dots.collect()));
    }
    let doubt = |each: &Measurement| (each.grade == Grade::Noisy, each.cost().relative_width().unwrap_or(f64::MAX));
    traced.sort_by(|(a, _), (b, _)| doubt(b).0.cmp(&doubt(a).0).then(doubt(b).1.total_cmp(&doubt(a).1)));
    for (each, trace) in traced.iter().take(MOST_CHARTS - runs.len().min(MOST_RUNS)) {
        let (case, grade) = (&each.case, each.grade.name());
        let title =
            format!("{} in {}{}{}: {grade}", task(case), survey.owner(case), CallSize::of(case), survey.in_run(each));
        document.chart(plot(title, Axis::time("time of one call"), dots(trace, 1.0).collect()));
    }
}

fn dots(trace: &Trace, unit_ns: f64) -> impl Iterator<Item = Dot> {
    let samples = trace.at_us.iter().zip(&trace.ns).zip(&trace.quiet);
    samples.map(move |((at_us, ns), is_quiet)| {
        let kind = match is_quiet {
            true => "quiet",
            false if trace.cycles.is_empty() => "unwitnessed",
            false => "busy",
        };
        Dot { seconds: *at_us as f64 / 1e6, value: ns / unit_ns, kind }
    })
}

fn plot(mut title: String, axis: Axis, mut dots: Vec<Dot>) -> Plot {
    let stride = dots.len().div_ceil(MOST_DOTS);
    if stride > 1 {
        title += &format!(" (1 in {} of the samples)", count(stride as u64));
        dots.sort_unstable_by(|a, b| a.seconds.total_cmp(&b.seconds));
    }
    let shown = || dots.iter().step_by(stride);
    let values = || shown().map(|dot| dot.value);
    let is_wide = values().fold(0.0, f64::max) > WIDEST_LINEAR_RANGE * values().fold(f64::INFINITY, f64::min);
    let axis = if is_wide { axis.logarithmic() } else { axis.tight() };
    let mut plot = Plot::new(title, Axis::new("since the run began", "s"), axis);
    for kind in ["quiet", "busy", "unwitnessed"] {
        plot.series(kind, Style::Dots, shown().filter(|dot| dot.kind == kind).map(|dot| (dot.seconds, dot.value)));
    }
    plot
}
