//! Fits a series with level segments that share one slope, by optimal partitioning (Jackson and others, 2005).

use std::ops::Range;

use crate::statistics::{robust_deviation, student_t};

/// A place for a step is ruled out if it fits worse than the best by this much χ², which is 99% for a sharp step.
const PLACE_MARGIN: f64 = 9.0;
/// With fewer, the points' scatter says too little, and only their own intervals count.
const LEAST_FOR_SCATTER: usize = 6;
const LEAST_FOR_A_SLOPE: usize = 4;
/// What the points' own intervals are worth, in degrees of freedom.
const OWN_FREEDOM: f64 = 20.0;
/// No figure is known better, even if a series repeats it exactly.
const LEAST_ERROR: f64 = 5e-4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Observation {
    pub x: f64,
    pub y: f64,
    /// The standard error that it claims.
    pub error: Option<f64>,
}

/// Arms are those of intervals that hold with the risk that was given. Indices are of the observations.
#[derive(Debug, Default)]
pub(super) struct Fit {
    pub jumps: Vec<Jump>,
    /// What the slope adds from the first point to the last, and its arm.
    pub drift: (f64, f64),
    /// Points that were left out because they lie far from two neighbours which agree.
    pub lone: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Jump {
    /// The points on either side.
    pub between: [usize; 2],
    /// The widest such pair that the fit allows.
    pub within: [usize; 2],
    pub size: f64,
    pub arm: f64,
    /// Whether most of it shows between the nearest points. If not, it is a slope that the others do not share.
    pub is_sharp: bool,
}

#[derive(Clone, Copy)]
struct Weighted {
    index: usize,
    x: f64,
    y: f64,
    weight: f64,
}

/// `risk` is the chance of finding anything in a level series. `None` if nothing shows how far the points can be trusted.
pub(super) fn fit(observations: &[Observation], risk: f64) -> Option<Fit> {
    let differences = Vec::from_iter(observations.windows(2).map(|pair| pair[1].y - pair[0].y));
    let scatter = (observations.len() >= LEAST_FOR_SCATTER).then(|| robust_deviation(&differences) / 2_f64.sqrt());
    let weighted = |(index, &Observation { x, y, error }): (usize, &Observation)| {
        let error = error.into_iter().chain(scatter).reduce(f64::max)?.max(LEAST_ERROR);
        Some(Weighted { index, x, y: y - observations[0].y, weight: error.powi(-2) })
    };
    let mut points = observations.iter().enumerate().map(weighted).collect::<Option<Vec<_>>>()?;
    let count = points.len() as f64;
    let own_freedom = if observations.iter().all(|each| each.error.is_some()) { OWN_FREEDOM } else { 0.0 };
    let quantile = student_t(1.0 - risk / 2.0 / count, own_freedom + count / 2.0);

    let lone = Vec::from_iter(points.windows(3).filter(|three| is_lone(three, quantile)).map(|three| three[1].index));
    points.retain(|point| !lone.contains(&point.index));
    let penalty = quantile * quantile;
    let level = Model::of(&points, 0.0, penalty);
    let sloped = (points.len() >= LEAST_FOR_A_SLOPE).then(|| Model::sloped(&points, &level, penalty));
    let model = sloped.filter(|sloped| sloped.cost + penalty < level.cost).unwrap_or(level);
    let freedom = (points.len() - model.segments.len()).max(1) as f64;
    let excess = (model.chi_squared(penalty) / freedom).max(1.0);
    let (quantile, span) = (quantile * excess.sqrt(), points[points.len() - 1].x - points[0].x);
    let slope_variance = if model.slope == 0.0 { 0.0 } else { 1.0 / pooled_slope(&points, &model.segments).1 };
    let jump = |pair: &[Range<usize>]| {
        let mean = |range: Range<usize>| Mean::of(&points[range], model.slope);
        let (before, after, at) = (mean(pair[0].clone()), mean(pair[1].clone()), pair[1].start);
        let near = mean(at..pair[1].end.min(at + 2)).y - mean(at.saturating_sub(2).max(pair[0].start)..at).y;
        let variance = 1.0 / before.weight + 1.0 / after.weight + (after.x - before.x).powi(2) * slope_variance;
        let split_at = |at| model.sums.chi_squared(pair[0].start..at) + model.sums.chi_squared(at..pair[1].end);
        let mut places =
            (pair[0].start + 1..pair[1].end).filter(|place| split_at(*place) <= split_at(at) + PLACE_MARGIN * excess);
        let (earliest, latest) = (places.next().unwrap_or(at), places.next_back().unwrap_or(at));
        Jump {
            between: [points[at - 1].index, points[at].index],
            within: [points[earliest - 1].index, points[latest].index],
            size: after.y - before.y,
            arm: quantile * variance.sqrt(),
            is_sharp: near / (after.y - before.y) > 0.5,
        }
    };
    let drift = (model.slope * span, quantile * slope_variance.sqrt() * span);
    Some(Fit { jumps: model.segments.windows(2).map(jump).collect(), drift, lone })
}

fn is_lone(three: &[Weighted], quantile: f64) -> bool {
    let apart = |a: Weighted, b: Weighted| (b.y - a.y) / (1.0 / a.weight + 1.0 / b.weight).sqrt();
    let (up, down) = (apart(three[0], three[1]), apart(three[2], three[1]));
    up * down > 0.0 && up.abs().min(down.abs()) > quantile && apart(three[0], three[2]).abs() < quantile
}

struct Model {
    slope: f64,
    sums: Sums,
    segments: Vec<Range<usize>>,
    /// χ², and a penalty for each segment.
    cost: f64,
}

impl Model {
    fn of(points: &[Weighted], slope: f64, penalty: f64) -> Self {
        let sums = Sums::of(points, slope);
        // For each number of points, the least cost and where the last segment then starts.
        let mut best = vec![(0.0, 0)];
        for end in 1..=points.len() {
            let from = |start: usize| (best[start].0 + sums.chi_squared(start..end) + penalty, start);
            best.extend((0..end).map(from).min_by(|a, b| a.0.total_cmp(&b.0)));
        }
        let ending_at = |end: usize| (end > 0).then(|| best[end].1..end);
        let mut segments = Vec::from_iter(std::iter::successors(ending_at(points.len()), |it| ending_at(it.start)));
        segments.reverse();
        Self { slope, sums, segments, cost: best[points.len()].0 }
    }

    /// Slope and segments are fitted in turn, starting both from no steps and from those of the `level` model.
    fn sloped(points: &[Weighted], level: &Self, penalty: f64) -> Self {
        let refit = |segments: &[Range<usize>]| Self::of(points, pooled_slope(points, segments).0, penalty);
        let whole = 0..points.len();
        let [first, second] =
            [std::slice::from_ref(&whole), &level.segments].map(|segments| refit(&refit(segments).segments));
        if first.cost <= second.cost { first } else { second }
    }

    fn chi_squared(&self, penalty: f64) -> f64 {
        self.cost - penalty * self.segments.len() as f64
    }
}

/// The slope within the segments, and its weight.
fn pooled_slope(points: &[Weighted], segments: &[Range<usize>]) -> (f64, f64) {
    let (mut xx, mut xy) = (0.0, 0.0);
    for segment in segments.iter().map(|range| &points[range.clone()]) {
        let mean = Mean::of(segment, 0.0);
        for Weighted { x, y, weight, .. } in segment {
            (xx, xy) = (xx + weight * (x - mean.x).powi(2), xy + weight * (x - mean.x) * (y - mean.y));
        }
    }
    (if xx > 0.0 { xy / xx } else { 0.0 }, xx)
}

struct Mean {
    x: f64,
    y: f64,
    weight: f64,
}

impl Mean {
    /// With `slope` taken out of `y`.
    fn of(points: &[Weighted], slope: f64) -> Self {
        let sum = |term: fn(&Weighted) -> f64| points.iter().map(|point| point.weight * term(point)).sum::<f64>();
        let weight = sum(|_| 1.0);
        let x = sum(|point| point.x) / weight;
        Self { x, y: sum(|point| point.y) / weight - slope * x, weight }
    }
}

/// The running sums of the weights, and of the weighted values and their squares, with a slope taken out.
struct Sums(Vec<[f64; 3]>);

impl Sums {
    fn of(points: &[Weighted], slope: f64) -> Self {
        let running = points.iter().scan([0.0; 3], |sums, point| {
            let y = point.y - slope * point.x;
            *sums = [sums[0] + point.weight, sums[1] + point.weight * y, sums[2] + point.weight * y * y];
            Some(*sums)
        });
        Self([[0.0; 3]].into_iter().chain(running).collect())
    }

    /// About the mean of these points.
    fn chi_squared(&self, points: Range<usize>) -> f64 {
        let [weight, sum, squares] = [0, 1, 2].map(|part| self.0[points.end][part] - self.0[points.start][part]);
        squares - sum * sum / weight
    }
}
