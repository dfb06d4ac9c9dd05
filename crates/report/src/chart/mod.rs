//! Charts as descriptions. They are laid out once, as a [`Drawing`] for HTML, SVG and LaTeX, or else drawn in text.

mod axis;
mod bars;
pub(crate) mod drawing;
mod frame;
pub(crate) mod palette;
mod plot;
mod text;

pub use axis::Axis;
use ciphergauge_results::{Estimate, Grade};
use drawing::Drawing;
use palette::Pen;

use crate::{Tone, names::Names};

#[derive(Clone, Debug)]
pub enum Chart {
    Bars(Bars),
    Plot(Plot),
}

/// Horizontal bars in groups, with one colour for each series.
#[derive(Clone, Debug)]
pub struct Bars {
    title: String,
    axis: Axis,
    series: Names,
    /// One for each series if they are verdicts, and otherwise none.
    tones: Vec<Tone>,
    group_names: Names,
    groups: Vec<(String, Vec<Bar>)>,
}

#[derive(Clone, Debug)]
struct Bar {
    series: usize,
    /// Where its series is a verdict, and so does not name it.
    name: Option<String>,
    /// Or the word that stands in its place.
    datum: Result<Datum, String>,
}

/// Lines and points on two axes.
#[derive(Clone, Debug)]
pub struct Plot {
    title: String,
    x: Axis,
    y: Axis,
    series: Names,
    curves: Vec<Curve>,
}

#[derive(Clone, Debug)]
struct Curve {
    series: usize,
    style: Style,
    points: Vec<(f64, Datum)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Points,
    /// Small points, for a great many.
    Dots,
    Line,
    /// For a reference, such as an ideal or a published figure.
    DashedLine,
    LineAndPoints,
}

/// A value, with an error bar if it has an interval. One that is in doubt is drawn hollow.
#[derive(Clone, Debug)]
pub struct Datum {
    estimate: Estimate,
    doubt: Option<&'static str>,
}

impl Datum {
    /// `doubt` is a word for the reason, such as `busy`.
    pub fn doubted(estimate: Estimate, doubt: Option<&'static str>) -> Self {
        Self { estimate, doubt }
    }

    pub fn graded(estimate: Estimate, grade: Grade) -> Self {
        Self::doubted(estimate, (grade == Grade::Noisy).then(|| grade.name()))
    }

    /// A very rough interval runs off the axis, rather than flatten the rest.
    fn extent(&self) -> impl Iterator<Item = f64> + use<> {
        let Estimate { value, low, high } = self.estimate;
        let is_rough = self.estimate.factor() >= Some(crate::figures::VERY_ROUGH);
        [low, high].into_iter().flatten().filter(move |_| !is_rough).chain([value])
    }

    fn interval(&self) -> Option<(f64, f64)> {
        self.estimate.low.zip(self.estimate.high)
    }

    /// The value with its unit, interval and doubt.
    fn describe(&self, axis: &Axis) -> String {
        let interval = self.interval().map(|(low, high)| format!(" ({} to {})", axis.format(low), axis.format(high)));
        let doubt = self.doubt.map(|doubt| format!(", {doubt}"));
        [Some(axis.quantity(self.estimate.value)), interval, doubt].into_iter().flatten().collect()
    }
}

impl From<Estimate> for Datum {
    fn from(estimate: Estimate) -> Self {
        Self::doubted(estimate, None)
    }
}

impl From<f64> for Datum {
    fn from(value: f64) -> Self {
        Estimate::bare(value).into()
    }
}

impl Bars {
    pub fn new(title: impl Into<String>, axis: Axis) -> Self {
        let (series, group_names) = Default::default();
        Self { title: title.into(), axis: axis.for_bars(), series, tones: Vec::new(), group_names, groups: Vec::new() }
    }

    /// Groups and bars keep the order in which they are added.
    pub fn bar(&mut self, group: &str, series: &str, datum: impl Into<Datum>) {
        self.add(group, series, None, Ok(datum.into()));
    }

    /// A bar in the colour of its verdict. Every bar of the chart must then have one.
    pub fn judged(&mut self, group: &str, name: &str, (verdict, tone): (&str, Tone), datum: impl Into<Datum>) {
        self.add(group, verdict, (name != verdict).then(|| name.into()), Ok(datum.into()));
        self.tones.resize(self.series.len(), tone);
    }

    /// A word, such as `failed`, in the place of a bar.
    pub fn absent(&mut self, group: &str, series: &str, word: &str) {
        self.add(group, series, None, Err(word.into()));
    }

    fn add(&mut self, group: &str, series: &str, name: Option<String>, datum: Result<Datum, String>) {
        let is_off_the_scale = datum.as_ref().is_ok_and(|datum| !self.axis.holds(datum.estimate.value));
        let datum = if is_off_the_scale { Err("off the scale".into()) } else { datum };
        let bar = Bar { series: self.series.place_of(series), name, datum };
        match self.groups.get_mut(self.group_names.place_of(group)) {
            Some((_, bars)) => bars.push(bar),
            None => self.groups.push((group.into(), vec![bar])),
        }
    }

    fn has_verdicts(&self) -> bool {
        !self.tones.is_empty()
    }

    fn data(&self) -> impl Iterator<Item = &Datum> {
        self.groups.iter().flat_map(|(_, bars)| bars).flat_map(|bar| &bar.datum)
    }
}

impl Plot {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, series: Names::default(), curves: Vec::new() }
    }

    /// Curves of one name, such as points and the line through them, share a colour and an entry in the legend.
    /// Points that have no place on the axes, such as zero on a logarithmic one, are left out.
    pub fn series(&mut self, name: &str, style: Style, points: impl IntoIterator<Item = (f64, impl Into<Datum>)>) {
        let points = points.into_iter().map(|(x, y)| (x, y.into()));
        let mut points: Vec<(f64, Datum)> =
            points.filter(|(x, y): &(f64, Datum)| self.x.holds(*x) && self.y.holds(y.estimate.value)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        if !points.is_empty() {
            self.curves.push(Curve { series: self.series.place_of(name), style, points });
        }
    }

    fn points(&self) -> impl Iterator<Item = &(f64, Datum)> {
        self.curves.iter().flat_map(|curve| &curve.points)
    }

    /// Lines whose points all have one place, such as one size, would be a stack of dots.
    fn as_bars(&self) -> Option<Bars> {
        let place = self.points().next()?.0;
        let is_stack = self.points().all(|(x, _)| *x == place)
            && self.curves.iter().all(|curve| curve.style == Style::LineAndPoints || curve.points.len() == 1)
            && self.curves.iter().any(|curve| !matches!(curve.style, Style::Points | Style::Dots));
        is_stack.then(|| {
            let mut bars = Bars::new(format!("{} ({})", self.title, self.x.quantity(place)), self.y.clone());
            for curve in &self.curves {
                curve.points.iter().for_each(|(_, datum)| bars.bar("", &self.series[curve.series], datum.clone()));
            }
            bars
        })
    }
}

impl Chart {
    pub(crate) fn title(&self) -> &str {
        let (Self::Bars(Bars { title, .. }) | Self::Plot(Plot { title, .. })) = self;
        title
    }

    pub(crate) fn series(&self) -> &[String] {
        let (Self::Bars(Bars { series, .. }) | Self::Plot(Plot { series, .. })) = self;
        series
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.series().is_empty()
    }

    /// The picture without title or legend, in parts that each fit a page. There is a pen for each series.
    pub(crate) fn panels(&self, pens: &[Pen]) -> Vec<Drawing> {
        match self {
            Self::Bars(bars) => bars.panels(pens),
            Self::Plot(plot) => vec![plot.drawing(pens)],
        }
    }

    /// Explains the hollow marks, if there are any.
    pub(crate) fn key(&self) -> Option<String> {
        let doubts = self.doubts()?;
        Some(format!("hollow: {doubts}"))
    }

    fn doubts(&self) -> Option<String> {
        let doubts: std::collections::BTreeSet<&str> = match self {
            Self::Bars(bars) => bars.data().filter_map(|datum| datum.doubt).collect(),
            Self::Plot(plot) => plot.points().filter_map(|(_, datum)| datum.doubt).collect(),
        };
        (!doubts.is_empty()).then(|| Vec::from_iter(doubts).join(" or "))
    }
}

impl From<Bars> for Chart {
    fn from(bars: Bars) -> Self {
        Self::Bars(bars)
    }
}

impl From<Plot> for Chart {
    fn from(plot: Plot) -> Self {
        plot.as_bars().map_or(Self::Plot(plot), Self::Bars)
    }
}
