//! The straight line by least squares, as the papers fit it.

use ciphergauge_results::Estimate;

use crate::statistics::student_t;

/// `y = intercept + slope × x`. Intervals are 95%, and absent where two points leave nothing to judge by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub intercept: Estimate,
    pub slope: Estimate,
    /// Pearson's r; `None` if every `y` is the same.
    pub correlation: Option<f64>,
    pub r_squared: Option<f64>,
    pub points: usize,
    sums: Sums,
    /// Student's t times the residuals' standard deviation.
    spread: Option<f64>,
}

/// Squares and products are taken about the means, which keeps their digits when sizes are large.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Sums {
    weight: f64,
    mean_x: f64,
    xx: f64,
}

impl Sums {
    /// The line's variance at `x`, in units of a residual's.
    fn variance_at(&self, x: f64) -> f64 {
        1.0 / self.weight + (x - self.mean_x).powi(2) / self.xx
    }
}

impl Line {
    /// Ordinary least squares through `(x, y)`. `None` unless there are two different `x`.
    pub fn fit(points: &[(f64, f64)]) -> Option<Self> {
        Self::fit_weighted(points.iter().map(|&(x, y)| (x, y, 1.0)))
    }

    /// Through `(x, y, weight)`, with positive weights.
    pub(crate) fn fit_weighted(points: impl Iterator<Item = (f64, f64, f64)> + Clone) -> Option<Self> {
        let first = points.clone().next().filter(|first| points.clone().any(|point| point.0 != first.0))?;
        let sum = |term: &dyn Fn(f64, f64) -> f64| points.clone().map(|(x, y, w)| w * term(x, y)).sum::<f64>();
        let weight = sum(&|_, _| 1.0);
        let (mean_x, mean_y) = (sum(&|x, _| x) / weight, first.1 + sum(&|_, y| y - first.1) / weight);
        let sums = Sums { weight, mean_x, xx: sum(&|x, _| (x - mean_x).powi(2)) };
        let (xy, yy) = (sum(&|x, y| (x - mean_x) * (y - mean_y)), sum(&|_, y| (y - mean_y).powi(2)));
        let slope = xy / sums.xx;
        let intercept = mean_y - slope * mean_x;
        let count = points.clone().count();
        let freedom = count as f64 - 2.0;
        let squares = sum(&|x, y| (y - intercept - slope * x).powi(2));
        let spread = (freedom > 0.0).then(|| student_t(0.975, freedom) * (squares / freedom).sqrt());
        let correlation = (yy > 0.0).then(|| (xy / sums.xx.sqrt() / yy.sqrt()).clamp(-1.0, 1.0));
        (slope.is_finite() && squares.is_finite()).then(|| Self {
            intercept: around(intercept, spread, sums.variance_at(0.0)),
            slope: around(slope, spread, 1.0 / sums.xx),
            correlation,
            r_squared: correlation.map(|r| r * r),
            points: count,
            sums,
            spread,
        })
    }

    /// May be negative.
    pub fn at(&self, x: f64) -> f64 {
        self.intercept.value + self.slope.value * x
    }

    /// With the prediction interval, in which a new point at `x` falls. May be negative.
    pub fn predict(&self, x: f64) -> Estimate {
        self.predict_weighted(x, 1.0)
    }

    pub(crate) fn predict_weighted(&self, x: f64, weight: f64) -> Estimate {
        around(self.at(x), self.spread, 1.0 / weight + self.sums.variance_at(x))
    }

    /// What the line would give at one of its own points, had that point been left out.
    pub(crate) fn without(&self, (x, y, weight): (f64, f64, f64)) -> f64 {
        let leverage = weight * self.sums.variance_at(x);
        y - (y - self.at(x)) / (1.0 - leverage).max(1e-15)
    }
}

fn around(value: f64, spread: Option<f64>, variance: f64) -> Estimate {
    let arm = spread.map(|spread| spread * variance.sqrt());
    Estimate { value, low: arm.map(|arm| value - arm), high: arm.map(|arm| value + arm) }
}
