//! The models that are tried on a series, and the choice between them.

use ciphergauge_results::Estimate;

use super::{
    FitError, Series,
    covariance::{Blocks, CovarianceKernel},
    curve::Curve,
    observations::{Observation, Observations},
};
use crate::line::Line;

/// A model replaces a simpler one only if it leaves at most this share of its error.
const WORTHWHILE: f64 = 0.9;
/// Errors this small are within those of measuring, and all alike.
const NEGLIGIBLE_ERROR: f64 = 0.003;
/// Fewer sizes in a table cannot tell a bend from scatter.
const SIZES_FOR_A_TABLES_CURVE: usize = 5;
/// The errors that are tried for a table's times, which come with none.
const TABLE_ERRORS: [f64; 2] = [0.05, 0.005];

/// From the simplest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Ordinary least squares, as in the papers.
    Line,
    /// Least squares on errors as shares of the time, so that short messages count as much as long ones.
    WeightedLine,
    /// A hand-over time, plus a multiple of one thread's time.
    Threads,
    /// Bends with the caches, and steps with the algorithm's blocks.
    Curve,
    /// A curve that also repeats the cost of a remainder, every so many bytes.
    Strided(u64),
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::WeightedLine => "weighted line",
            Self::Threads => "threads",
            Self::Curve => "curve",
            Self::Strided(_) => "strided curve",
        }
    }
}

/// How well a model predicts each size from the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub kind: Kind,
    /// The mean error, as a share of the time. `None` with two sizes, which leave none to spare.
    pub left_out_error: Option<f64>,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Line(Line),
    WeightedLine(Line),
    /// One thread's model, and the line that takes its cost to that of all.
    Threads(Box<(Shape, Observations)>, Line),
    Curve(Box<Curve>),
}

impl Shape {
    /// May be negative.
    pub fn cost(&self, bytes: u64) -> f64 {
        match self {
            Self::Line(line) | Self::WeightedLine(line) => line.at(bytes as f64),
            Self::Threads(single, line) => line.at(single.0.bounded_cost(bytes, &single.1)),
            Self::Curve(curve) => curve.cost(bytes as f64),
        }
    }

    /// Above zero. A shorter message costs no more than the smallest measured, and no less for each byte.
    /// A longer one costs no less than the largest.
    pub fn bounded_cost(&self, bytes: u64, observations: &Observations) -> f64 {
        let fitted = |bytes| self.cost(bytes).max(observations.floor / 1e3);
        let (smallest, largest) = observations.range;
        match bytes {
            _ if bytes < smallest => {
                fitted(bytes).clamp(fitted(smallest) * bytes as f64 / smallest as f64, fitted(smallest))
            }
            _ if bytes > largest => fitted(bytes).max(fitted(largest)),
            _ => fitted(bytes),
        }
    }

    /// May be negative.
    pub fn predict(&self, bytes: u64, observations: &Observations) -> Estimate {
        let weight = || observations.weight_of(self.cost(bytes));
        match self {
            Self::Line(line) => line.predict(bytes as f64),
            Self::WeightedLine(line) => line.predict_weighted(bytes as f64, weight()),
            Self::Threads(single, line) => line.predict_weighted(single.0.bounded_cost(bytes, &single.1), weight()),
            Self::Curve(curve) => curve.predict(bytes as f64),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub shape: Shape,
    pub score: Score,
    /// Whether it passes within the errors of every point, with enough points to rule out steps between them.
    fits_the_data: bool,
}

impl Candidate {
    fn new(kind: Kind, shape: Shape, left_out: &[f64], observations: &Observations) -> Self {
        let may_miss_steps = observations.may_miss_steps() && kind != Kind::Threads;
        let fits_the_data = matches!(shape, Shape::Curve(_))
            || !may_miss_steps
                && observations.all.iter().all(|each| {
                    let cost = shape.cost(each.bytes as u64);
                    cost > 0.0 && each.error.is_none_or(|error| (cost / each.cost - 1.0).abs() <= 2.0 * error)
                });
        let left_out_error = (left_out.len() > 2).then(|| observations.mean_error(left_out));
        Self { shape, score: Score { kind, left_out_error }, fits_the_data }
    }

    fn of_line(
        kind: Kind,
        shape: impl FnOnce(Line) -> Shape,
        point: impl Fn(&Observation) -> (f64, f64, f64),
        observations: &Observations,
    ) -> Option<Self> {
        let points = observations.all.iter().map(&point);
        let line = Line::fit_weighted(points.clone())?;
        let left_out: Vec<f64> = points.map(|point| line.without(point)).collect();
        Some(Self::new(kind, shape(line), &left_out, observations))
    }

    fn error(&self) -> f64 {
        self.score.left_out_error.unwrap_or(0.0).max(NEGLIGIBLE_ERROR)
    }
}

/// The papers' line, fitted to every point rather than to the pooled observations.
pub(super) fn line(series: &Series, observations: &Observations) -> Result<Candidate, FitError> {
    let point =
        |point: super::Point| (point.bytes as f64, observations.clock.and(point.cycles).unwrap_or(point.ns).value, 1.0);
    let line = Line::fit_weighted(series.all_points().map(point)).ok_or(FitError::OutOfRange)?;
    Candidate::of_line(Kind::Line, |_| Shape::Line(line), |each| (each.bytes, each.cost, 1.0), observations)
        .ok_or(FitError::OutOfRange)
}

/// The best of each kind that applies, in order of preference. The weighted line comes before the papers', whose
/// interval is as wide for a short message as for a long one.
pub(super) fn all(series: &Series, observations: &Observations) -> Result<Vec<Candidate>, FitError> {
    let trend = observations.weighted_line()?;
    let curve = |stride: Option<u64>, assumed_error: f64| {
        let curve =
            Curve::fit(observations, CovarianceKernel::new(&trend, observations.floor, series, stride), assumed_error)?;
        let left_out = curve.left_out.clone();
        let kind = stride.map_or(Kind::Curve, Kind::Strided);
        Some(Candidate::new(kind, Shape::Curve(Box::new(curve)), &left_out, observations))
    };
    let weighted = |each: &Observation| observations.weighted(each, each.bytes);
    let mut all = Vec::from_iter(Candidate::of_line(Kind::WeightedLine, Shape::WeightedLine, weighted, observations));
    all.push(line(series, observations)?);
    all.extend(threads(series, observations));
    let sizes = observations.all.len();
    match Blocks::of(series) {
        None if sizes < SIZES_FOR_A_TABLES_CURVE => {}
        None => all.extend(simplest_of_the_best(TABLE_ERRORS.into_iter().filter_map(|error| curve(None, error)))),
        Some(blocks) => {
            all.extend(curve(None, 0.0));
            let strides = blocks.strides().filter(|_| !observations.may_miss_steps() && !observations.is_thinned);
            all.extend(
                strides.filter_map(|stride| curve(Some(stride), 0.0)).min_by(|a, b| a.error().total_cmp(&b.error())),
            );
        }
    }
    Ok(all)
}

fn threads(series: &Series, observations: &Observations) -> Option<Candidate> {
    let points = series.single_thread.clone();
    let single = Series { points, rows: Default::default(), single_thread: Vec::new(), ..series.clone() };
    let observed = Observations::of(&single).ok().filter(|it| it.clock.is_some() == observations.clock.is_some())?;
    let single = Box::new((choose(&all(&single, &observed).ok()?).shape.clone(), observed));
    let point = |each: &Observation| observations.weighted(each, single.0.bounded_cost(each.bytes as u64, &single.1));
    Candidate::of_line(Kind::Threads, |line| Shape::Threads(single.clone(), line), point, observations)
}

pub(super) fn choose(candidates: &[Candidate]) -> &Candidate {
    let fitting = simplest_of_the_best(candidates.iter().filter(|each| each.fits_the_data));
    fitting.unwrap_or(&candidates[0])
}

fn simplest_of_the_best<C: std::borrow::Borrow<Candidate>>(candidates: impl Iterator<Item = C>) -> Option<C> {
    candidates.reduce(|best, next| if next.borrow().error() < WORTHWHILE * best.borrow().error() { next } else { best })
}
