//! Time against size, with the fitted model and what it leaves unexplained.

use ciphergauge_analysis::model::{Model, Point, Series};
use ciphergauge_catalog::format_size;
use ciphergauge_results::{Case, Estimate};

use super::{
    algorithms,
    names::{CallSize, Survey},
    tables::case_cells,
};
use crate::{
    Axis, Cell, Datum, Document, Plot, Style, Table, Tone,
    figures::{count, number, time},
    grouped, left, right,
};

const MOST_CHARTED: usize = 40;
const STEPS_IN_A_CURVE: u32 = 40;
/// Sizes that span more than this ratio get logarithmic axes.
pub const WIDEST_LINEAR_RANGE: u64 = 30;

struct Fitted<'a> {
    case: &'a Case,
    series: &'a Series,
    model: Model,
}

impl Fitted<'_> {
    /// Any model passes through two sizes, which therefore say nothing of its quality.
    fn can_be_judged(&self) -> bool {
        self.series.sizes() > 2
    }

    /// By how many per cent the measurement lies above the model.
    fn residual(&self, point: &Point) -> Estimate {
        let prediction = self.model.predict(point.bytes);
        let (measured, modelled) = point.cycles.zip(prediction.cycles).unwrap_or((point.ns, prediction.ns));
        measured.map(|cost| 100.0 * (cost / modelled.value - 1.0))
    }

    fn curve(&self) -> impl Iterator<Item = (f64, f64)> {
        let (smallest, largest) = self.series.range();
        let (from, to) = (smallest.max(1) as f64, largest as f64);
        let between = (0..STEPS_IN_A_CURVE)
            .map(move |step| from * (to / from).powf(f64::from(step) / f64::from(STEPS_IN_A_CURVE)));
        between.chain([to]).map(|bytes| (bytes.round(), self.model.predict(bytes.round() as u64).ns.value))
    }
}

pub fn write(survey: &Survey, document: &mut Document) {
    algorithms::write(survey, document);
    let all = Series::from_results(survey.results);
    let fitted = all
        .iter()
        .filter_map(|series| Some(Fitted { case: series.case.as_ref()?, series, model: Model::fit(series).ok()? }));
    let fitted = Vec::from_iter(fitted);
    if fitted.is_empty() {
        return;
    }
    document.heading("Each algorithm and its model");
    document.paragraph(
        "The points are measurements and each line is the model that the predict command uses. The residuals show how far \
         each measurement lies from its model, in cycles where there are any; they need at least three sizes.",
    );
    let mut charts =
        grouped(fitted.iter(), |each| survey.chart_names(each.case).0 + &CallSize::of(each.case).with_threads());
    // A chart with residuals fills a row of two, so those come first.
    charts.sort_by_key(|(_, members)| !members.iter().any(|each| each.can_be_judged()));
    for (name, members) in charts.iter().take(MOST_CHARTED) {
        plots(name, members).into_iter().for_each(|plot| document.chart(plot));
    }
    if let more @ 1.. = charts.len().saturating_sub(MOST_CHARTED) {
        document.paragraph(format!("Another {} are not charted, but are in the table.", count(more as u64)));
    }
    document.heading("Straight lines");
    document.paragraph(
        "Time = intercept + slope × size, by ordinary least squares. Large sizes govern such a line, so its intercept can be \
         far from the cost of a short message. The residual is the largest of the model that is drawn above.",
    );
    document.table(lines(survey, &fitted));
}

fn plots(name: &str, members: &[&Fitted]) -> [Plot; 2] {
    let is_wide =
        members.iter().map(|each| each.series.range()).any(|(low, high)| high / low.max(1) > WIDEST_LINEAR_RANGE);
    let spaced = |axis: Axis| if is_wide { axis.logarithmic() } else { axis };
    let size = spaced(Axis::size("message size"));
    let mut times = Plot::new(name, size.clone(), spaced(Axis::time("time of one call")));
    let mut residuals = Plot::new(format!("Residuals of {name}"), size, Axis::change("time above the model"));
    for fitted in members {
        let (owner, points) = (&fitted.case.implementation, || fitted.series.points.iter());
        let placed = |point: &Point, estimate: Estimate| (point.bytes as f64, Datum::graded(estimate, point.grade));
        times.series(owner, Style::Line, fitted.curve());
        times.series(owner, Style::Points, points().map(|point| placed(point, point.ns)));
        if fitted.can_be_judged() {
            residuals.series(owner, Style::LineAndPoints, points().map(|point| placed(point, fitted.residual(point))));
        }
    }
    [times, residuals]
}

fn lines(survey: &Survey, all: &[Fitted]) -> Table {
    Table::of(all.iter().filter_map(|fitted| {
        let (line, (smallest, largest)) = (fitted.series.line()?, fitted.series.range());
        let residuals = fitted.series.points.iter().map(|point| fitted.residual(point).value);
        let worst = residuals.filter(|percent| percent.is_finite()).max_by(|a, b| a.abs().total_cmp(&b.abs()));
        let noisy = Some(fitted.series.noisy_points()).filter(|noisy| *noisy > 0);
        Some(case_cells(fitted.case).into_iter().chain([
            left("machine", survey.names_machines().then_some(&fitted.case.machine)),
            right("from", format_size(smallest)),
            right("to", format_size(largest)),
            right("intercept", time(line.intercept.value)),
            right("ns/B", number(line.slope.value)),
            right("R²", line.r_squared.filter(|_| fitted.can_be_judged()).map(|square| format!("{square:.6}"))),
            right("residual", worst.filter(|_| fitted.can_be_judged()).map(|percent| format!("{percent:+.1}%"))),
            right("noisy sizes", noisy.map(|noisy| Cell::toned(noisy.to_string(), Tone::Bad))),
        ]))
    }))
}
