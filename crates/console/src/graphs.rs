//! The two graphs: the times of one case's runs, and time against size with the fitted line.

use ciphergauge_analysis::{model::Fit, statistics::median};
use ciphergauge_catalog::{Algorithm, format_size};
use ciphergauge_report::{
    describe_operation,
    figures::{count, time},
    printable,
};
use ciphergauge_results::{Case, Grade};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::{Style, Stylize},
    symbols::Marker,
    text::Line,
    widgets::{Axis, Chart, Dataset, GraphType, Paragraph},
};

use crate::text;

/// A few slow runs must not flatten all the others, so the axis ends at this multiple of the usual time.
const TALLEST: f64 = 2.0;
/// The axis, its labels and the key.
const ROWS_BELOW_PLOT: u16 = 3;

/// Such as `2/5 md5 (broken) in openssl, digest, 64 B`.
pub fn caption(case: &Case, place: usize, among: usize) -> Line<'static> {
    let mut line = Line::from(vec![format!("{}/{among} ", place + 1).dim(), printable(&case.algorithm).bold()]);
    if let Ok(algorithm) = case.algorithm.parse::<Algorithm>() {
        line.extend([" (".into(), text::standing(algorithm.standing()), ")".into()]);
    }
    let size = case.bytes.map(|bytes| format!(", {}", format_size(bytes))).unwrap_or_default();
    let threads = if case.threads > 1 { format!(", {} threads", case.threads) } else { String::new() };
    line.push_span(printable(&format!(" in {}, {}{size}{threads}", case.implementation, describe_operation(case))));
    line
}

/// `samples` are nanoseconds per call, in the order taken, and whether the core was quiet.
pub fn run_times(frame: &mut Frame<'_>, area: Rect, above: Vec<Line<'_>>, samples: &[(f64, bool)]) {
    let Some(slowest) = samples.iter().map(|(ns, _)| *ns).reduce(f64::max) else {
        return frame.render_widget(Paragraph::new(above), area);
    };
    let top = (1.1 * slowest).min(TALLEST * median(samples.iter().map(|(ns, _)| *ns)));
    let points = |wanted: bool| -> Vec<(f64, f64)> {
        let numbered = samples.iter().zip(1..).filter(|((_, is_quiet), _)| *is_quiet == wanted);
        numbered.map(|((ns, _), number)| (f64::from(number), ns.min(top))).collect()
    };
    let (quiet, others) = (points(true), points(false));
    let mut key =
        Line::from(vec!["Time per call, run by run:  ".into(), "• quiet core  ".green(), "x not quiet".red()]);
    key.extend((slowest > top).then(|| "  (top row: or slower)".dim()));
    let last = samples.len().max(2);
    let across = axis(1.0, last as f64, ["1".into(), count(last as u64)]);
    let chart = Chart::new(vec![marks(&others, 'x', Style::new().red()), marks(&quiet, '•', Style::new().green())]);
    draw(frame, area, above, chart.x_axis(across).y_axis(times(top)), key);
}

pub fn fitted_line(frame: &mut Frame<'_>, area: Rect, above: Vec<Line<'_>>, Fit { series, line, .. }: &Fit) {
    let (smallest, largest) = series.range();
    let ends = [smallest, largest].map(|bytes| (bytes as f64, line.at(bytes as f64)));
    let top = 1.05 * series.points.iter().map(|point| point.ns.value).fold(ends[1].1, f64::max);
    // The line has four dots to a row and a mark has one. Left to round apart, a point on the line would miss it.
    let rows = f64::from(area.height.saturating_sub(above.len() as u16 + ROWS_BELOW_PLOT).max(2));
    let in_its_row =
        |ns: f64| top * (1.0 - (((1.0 - ns / top) * (4.0 * rows - 1.0)).round() / 4.0).floor() / (rows - 1.0));
    let points = |wanted: bool| -> Vec<(f64, f64)> {
        let points = series.points.iter().filter(|point| (point.grade == Grade::Quiet) == wanted);
        points.map(|point| (point.bytes as f64, in_its_row(point.ns.value))).collect()
    };
    let (quiet, others) = (points(true), points(false));
    let chart = Chart::new(vec![
        Dataset::default().data(&ends).graph_type(GraphType::Line).marker(Marker::Braille).cyan(),
        marks(&others, 'x', Style::new().red().bold()),
        marks(&quiet, '●', Style::new().green()),
    ]);
    let across = axis(0.0, largest as f64, ["0".into(), format_size(largest)]);
    let key = Line::from(vec!["Time by size:  ".into(), "● graded quiet  ".green(), "x noisy or unwitnessed".red()]);
    draw(frame, area, above, chart.x_axis(across).y_axis(times(top)), key);
}

fn marks(points: &[(f64, f64)], mark: char, style: Style) -> Dataset<'_> {
    Dataset::default().data(points).graph_type(GraphType::Scatter).marker(Marker::Custom(mark)).style(style)
}

fn times(top: f64) -> Axis<'static> {
    axis(0.0, top, ["0".into(), time(top / 2.0), time(top)])
}

fn axis<const N: usize>(from: f64, to: f64, labels: [String; N]) -> Axis<'static> {
    Axis::default().bounds([from, to]).labels(labels).style(Style::new().dim())
}

fn draw(frame: &mut Frame<'_>, area: Rect, above: Vec<Line<'_>>, chart: Chart<'_>, key: Line<'_>) {
    let [above_area, chart_area, key_area] =
        Layout::vertical([Constraint::Length(above.len() as u16), Constraint::Fill(1), Constraint::Length(1)])
            .areas(area);
    frame.render_widget(Paragraph::new(above), above_area);
    frame.render_widget(chart, chart_area);
    frame.render_widget(key, key_area);
}
