//! Fits a series with level and sloping segments, by optimal partitioning (Jackson and others, 2005).

use std::ops::Range;

use crate::statistics::{median, robust_deviation, student_t};

/// A place for a step is ruled out if it fits worse than the best by this much χ², which is 99% for a sharp step.
const PLACE_MARGIN: f64 = 9.0;
/// Among fewer points, as among releases, real steps could make up most of the scatter. Their own intervals then count alone.
const LEAST_FOR_SCATTER: usize = 12;
const LEAST_WITHOUT_INTERVALS: usize = 6;
const LEAST_FOR_A_SLOPE: usize = 4;
/// As a share of a step's. A step is free to choose its place, and so fits noise better than a slope does.
const SLOPE_PENALTY: f64 = 0.6;
/// What the points' own intervals are worth, in degrees of freedom.
const OWN_FREEDOM: f64 = 20.0;
/// They are worth nothing if the points scatter by more than this many times their own error.
const BORNE_OUT: f64 = 1.5;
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
#[derive(Debug)]
pub(super) struct Fit {
    pub steps: Vec<Jump>,
    /// The change from the first point to the last besides the steps, and its arm, if there is any beyond doubt.
    pub drift: Option<(f64, f64)>,
    /// Points that were left out because they lie far from two neighbours which agree.
    pub lone: Vec<usize>,
    /// The size that a step needs in order to show at the last point, or at a usual one if that is more.
    pub least_step: f64,
}

#[derive(Debug)]
pub(super) struct Jump {
    /// The points on either side.
    pub between: [usize; 2],
    /// The widest such pair that the fit allows.
    pub within: [usize; 2],
    pub size: f64,
    pub arm: f64,
}

#[derive(Clone, Copy)]
struct Weighted {
    index: usize,
    x: f64,
    y: f64,
    weight: f64,
}

/// `risk` is the chance of finding anything in a level series, and no change under `floor` counts.
/// `None` if nothing shows how far the points can be trusted.
pub(super) fn fit(observations: &[Observation], risk: f64, floor: f64) -> Option<Fit> {
    let differences = Vec::from_iter(observations.windows(2).map(|pair| pair[1].y - pair[0].y));
    let has_intervals = observations.iter().all(|each| each.error.is_some());
    let least = if has_intervals { LEAST_FOR_SCATTER } else { LEAST_WITHOUT_INTERVALS };
    let scatter = (observations.len() >= least).then(|| robust_deviation(&differences) / 2_f64.sqrt());
    let weighted = |(index, &Observation { x, y, error }): (usize, &Observation)| {
        let error = error.into_iter().chain(scatter).reduce(f64::max)?.max(LEAST_ERROR);
        Some(Weighted { index, x, y: y - observations[0].y, weight: error.powi(-2) })
    };
    let mut points = observations.iter().enumerate().map(weighted).collect::<Option<Vec<_>>>()?;
    let count = points.len() as f64;
    let claimed = has_intervals.then(|| median(observations.iter().filter_map(|each| each.error)));
    let are_borne_out = claimed.is_some_and(|claimed| scatter < Some(BORNE_OUT * claimed));
    let own_freedom = if are_borne_out { OWN_FREEDOM } else { 0.0 };
    let quantile = student_t(1.0 - risk / 2.0 / count, own_freedom + count / 2.0);

    let lone = Vec::from_iter(points.windows(3).filter(|three| is_lone(three, quantile)).map(|three| three[1].index));
    points.retain(|point| !lone.contains(&point.index));
    let partition = Partition::of(&points, quantile * quantile);
    let segments = partition.best();
    let parameters: usize = segments.iter().map(|segment| 1 + usize::from(segment.slope != 0.0)).sum();
    let chi_squared: f64 = segments.iter().map(|segment| segment.chi_squared).sum();
    let excess = (chi_squared / (points.len() - parameters).max(1) as f64).max(1.0);
    let arm = |variance: f64| quantile * (excess * variance).sqrt();
    let is_real = |size: f64, variance: f64| size.abs() > arm(variance).max(floor);

    let (mut steps, mut drift, mut drift_variance) = (Vec::new(), 0.0, 0.0);
    for segment in &segments {
        let span = points[segment.range.end - 1].x - points[segment.range.start].x;
        (drift, drift_variance) = (drift + segment.slope * span, drift_variance + segment.slope_variance * span * span);
    }
    for (before, after) in segments.iter().zip(&segments[1..]) {
        let (start, at, end) = (before.range.start, after.range.start, after.range.end);
        let ((old, old_variance), (new, new_variance)) = (before.at(points[at - 1].x), after.at(points[at].x));
        let slopes = (before.slope + after.slope) / 2.0 * (points[at].x - points[at - 1].x);
        let (size, variance) = (new - old - slopes, old_variance + new_variance);
        let mean = |range| partition.segment(range).y;
        // A slope that was fitted as two levels shows little of its change between the nearest points.
        let is_sharp = (mean(at..end.min(at + 2)) - mean(at.saturating_sub(2).max(start)..at)) / size > 0.5;
        drift += slopes;
        if is_sharp && is_real(size, variance) {
            let split_at = |at| partition.segment(start..at).cost + partition.segment(at..end).cost;
            let mut places = (start + 1..end).filter(|place| split_at(*place) <= split_at(at) + PLACE_MARGIN * excess);
            let (earliest, latest) = (places.next().unwrap_or(at), places.next_back().unwrap_or(at));
            let [between, within] = [[at, at], [earliest, latest]].map(|[a, b]| [points[a - 1].index, points[b].index]);
            steps.push(Jump { between, within, size, arm: arm(variance) });
        } else {
            (drift, drift_variance) = (drift + size, drift_variance + variance);
        }
    }
    let variance = 1.0 / median(points.iter().map(|point| point.weight)).min(points[points.len() - 1].weight);
    let drift = is_real(drift, drift_variance).then(|| (drift, arm(drift_variance)));
    Some(Fit { steps, drift, lone, least_step: arm(variance * count / (count - 1.0)) })
}

fn is_lone(three: &[Weighted], quantile: f64) -> bool {
    let apart = |a: Weighted, b: Weighted| (b.y - a.y) / (1.0 / a.weight + 1.0 / b.weight).sqrt();
    let (up, down) = (apart(three[0], three[1]), apart(three[2], three[1]));
    up * down > 0.0 && up.abs().min(down.abs()) > quantile && apart(three[0], three[2]).abs() < quantile
}

/// A level or a straight line through some points, by weighted least squares.
struct Segment {
    range: Range<usize>,
    /// The points' centre, and its weight.
    x: f64,
    y: f64,
    weight: f64,
    /// These two are zero for a level.
    slope: f64,
    slope_variance: f64,
    chi_squared: f64,
    /// χ², with the penalties for the segment and for any slope.
    cost: f64,
}

impl Segment {
    /// With its variance.
    fn at(&self, x: f64) -> (f64, f64) {
        (self.y + self.slope * (x - self.x), 1.0 / self.weight + self.slope_variance * (x - self.x).powi(2))
    }
}

struct Partition {
    /// Before each point, and after the last: the weighted sums of 1, x, y, xx, xy and yy.
    sums: Vec<[f64; 6]>,
    penalty: f64,
}

impl Partition {
    fn of(points: &[Weighted], penalty: f64) -> Self {
        let running = points.iter().scan([0.0; 6], |sums, &Weighted { x, y, weight, .. }| {
            let terms = [1.0, x, y, x * x, x * y, y * y];
            *sums = std::array::from_fn(|part| sums[part] + weight * terms[part]);
            Some(*sums)
        });
        Self { sums: [[0.0; 6]].into_iter().chain(running).collect(), penalty }
    }

    fn segment(&self, range: Range<usize>) -> Segment {
        let [weight, x, y, xx, xy, yy] =
            std::array::from_fn(|part| self.sums[range.end][part] - self.sums[range.start][part]);
        let (xx, xy, yy) = (xx - x * x / weight, xy - x * y / weight, yy - y * y / weight);
        let is_sloping = range.len() >= LEAST_FOR_A_SLOPE && xy * xy > SLOPE_PENALTY * self.penalty * xx;
        let (slope, slope_variance, penalties) =
            if is_sloping { (xy / xx, 1.0 / xx, 1.0 + SLOPE_PENALTY) } else { (0.0, 0.0, 1.0) };
        let (chi_squared, x, y) = (yy - slope * xy, x / weight, y / weight);
        Segment {
            range,
            x,
            y,
            weight,
            slope,
            slope_variance,
            chi_squared,
            cost: chi_squared + penalties * self.penalty,
        }
    }

    /// The segments of the least cost, in order.
    fn best(&self) -> Vec<Segment> {
        // For each number of points, the least cost and where the last segment then starts.
        let mut best = vec![(0.0, 0)];
        for end in 1..self.sums.len() {
            let from = |start: usize| (best[start].0 + self.segment(start..end).cost, start);
            best.extend((0..end).map(from).min_by(|a, b| a.0.total_cmp(&b.0)));
        }
        let ending_at = |end: usize| (end > 0).then(|| self.segment(best[end].1..end));
        let mut segments =
            Vec::from_iter(std::iter::successors(ending_at(best.len() - 1), |it| ending_at(it.range.start)));
        segments.reverse();
        segments
    }
}
