//! Estimates of a centre, with their standard errors.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The share of values dropped from each end by [`trimmed_mean`]; Wilcox's usual choice.
const TRIM: f64 = 0.2;

/// A centre and how well it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    pub value: f64,
    pub standard_error: f64,
    pub degrees_of_freedom: f64,
}

impl Location {
    /// Half the 95% interval; `None` when there was only one value.
    pub fn half_width(&self) -> Option<f64> {
        (self.degrees_of_freedom > 0.0).then(|| student_t(0.975, self.degrees_of_freedom) * self.standard_error)
    }
}

/// The quantile of Student's t. `degrees_of_freedom` is positive.
pub(crate) fn student_t(probability: f64, degrees_of_freedom: f64) -> f64 {
    // Beyond this the inverse converges slowly, and the value no longer changes in the fifth digit.
    let degrees_of_freedom = degrees_of_freedom.min(1e5);
    StudentsT::new(0.0, 1.0, degrees_of_freedom).expect("degrees of freedom are positive").inverse_cdf(probability)
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Interpolates between the two nearest of `sorted`, which is not empty.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

/// `values` is not empty.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(&sorted(values), 0.5)
}

/// The median of the half of `values` that lie closest together. Unlike a plain median, a tail on one side does not
/// move it. They are not empty.
pub(crate) fn shorth(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = sorted(values);
    let length = |half: &&[f64]| half[half.len() - 1] - half[0];
    let shortest = values.windows(values.len() / 2 + 1).min_by(|a, b| length(a).total_cmp(&length(b)));
    quantile(shortest.expect("there is a value"), 0.5)
}

/// `values` is not empty.
pub fn mean(values: &[f64]) -> Location {
    let count = values.len() as f64;
    let value = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|each| (each - value).powi(2)).sum();
    Location {
        value,
        standard_error: (squares / (count * (count - 1.0).max(1.0))).sqrt(),
        degrees_of_freedom: count - 1.0,
    }
}

pub fn standard_deviation(values: &[f64]) -> f64 {
    mean(values).standard_error * (values.len() as f64).sqrt()
}

/// The standard deviation that the bulk of `values` suggests, from their median absolute deviation. They are not empty.
pub(crate) fn robust_deviation(values: &[f64]) -> f64 {
    let centre = median(values.iter().copied());
    1.4826 * median(values.iter().map(|value| (value - centre).abs()))
}

/// The 20% trimmed mean with Yuen's (1974) standard error. `values` is not empty.
pub(crate) fn trimmed_mean(values: &[f64]) -> Location {
    let values = sorted(values.iter().copied());
    let cut = (TRIM * values.len() as f64) as usize;
    let middle = &values[cut..values.len() - cut];
    let winsorised: Vec<f64> = values.iter().map(|value| value.clamp(middle[0], middle[middle.len() - 1])).collect();
    let squares = standard_deviation(&winsorised).powi(2) * (values.len() - 1) as f64;
    let kept = middle.len() as f64;
    Location { standard_error: (squares / (kept * (kept - 1.0).max(1.0))).sqrt(), ..mean(middle) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VALUES: [f64; 10] = [803.0, 805.0, 801.0, 877.0, 804.0, 809.0, 802.0, 1394.0, 806.0, 800.0];

    fn assert_close(actual: f64, expected: f64) {
        assert!((actual / expected - 1.0).abs() < 1e-6, "{actual} is not {expected}");
    }

    /// The expected values are SciPy's and NumPy's.
    #[test]
    fn agrees_with_scipy() {
        assert_close(student_t(0.975, 4.0), 2.776_445_105);
        assert_close(student_t(0.975, 99.0), 1.984_216_952);
        assert_close(quantile(&sorted(VALUES), 0.9), 928.700000);
        assert_close(mean(&VALUES).standard_error, 58.670161);
        assert_close(trimmed_mean(&VALUES).value, 804.833333);
        assert_close(trimmed_mean(&VALUES).standard_error, 1.642153);
    }

    #[test]
    fn a_tail_on_one_side_moves_the_median_but_not_the_shorth() {
        let values = [98.0, 99.0, 100.0, 101.0, 102.0, 110.0, 120.0, 130.0, 140.0];
        assert_eq!((median(values), shorth(values)), (102.0, 100.0));
    }

    #[test]
    fn one_value_has_no_interval() {
        assert_eq!(trimmed_mean(&[5.0]).value, 5.0);
        assert_eq!(trimmed_mean(&[5.0]).half_width(), None);
    }
}
