//! The difference between two groups of calls, taken within each batch and pooled over many.
//!
//! Both groups of a batch meet the same neighbours and the same frequency, so those cancel. A batch is weighted by the
//! inverse of its variance, so a busy spell counts for little. That variance is of both groups together and does not
//! depend on which call is in which: if the groups are alike, it is exactly the variance over all ways to deal them.

use std::{iter::Sum, ops::Add};

/// The variance by which a batch is weighted.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Noise {
    /// Its own, but no less than this, which is positive.
    AtLeast(f64),
    Given(f64),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub fn push(&mut self, value: f64) {
        *self = *self + Self { count: 1.0, sum: value, squares: value * value };
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, sum: self.sum + other.sum, squares: self.squares + other.squares }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contrast {
    pub weight: f64,
    weighted_difference: f64,
    weighted_variance: f64,
}

impl Contrast {
    /// The mean of `second` less that of `first`. Neither is empty.
    pub fn between(first: Moments, second: Moments, noise: Noise) -> Self {
        let (both, scale) = (first + second, 1.0 / first.count + 1.0 / second.count);
        let variance = ((both.squares - both.sum * both.sum / both.count) / (both.count - 1.0)).max(0.0);
        let weight = match noise {
            Noise::AtLeast(least) => 1.0 / (variance.max(least) * scale),
            Noise::Given(given) => 1.0 / (given * scale),
        };
        Self {
            weight,
            weighted_difference: weight * (second.sum / second.count - first.sum / first.count),
            weighted_variance: weight * weight * variance * scale,
        }
    }

    pub fn value(&self) -> f64 {
        self.weighted_difference / self.weight
    }

    pub fn standard_error(&self) -> f64 {
        self.weighted_variance.sqrt() / self.weight
    }

    /// Standard normal, if the groups are alike. Zero where nothing has varied.
    pub fn z(&self) -> f64 {
        if self.weighted_variance > 0.0 { self.weighted_difference / self.weighted_variance.sqrt() } else { 0.0 }
    }
}

impl Add for Contrast {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            weighted_difference: self.weighted_difference + other.weighted_difference,
            weighted_variance: self.weighted_variance + other.weighted_variance,
        }
    }
}

impl Sum for Contrast {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

#[test]
fn the_variance_is_that_over_all_deals() {
    let moments = |values: &[f64]| {
        let mut moments = Moments::default();
        values.iter().for_each(|value| moments.push(*value));
        moments
    };
    let values = [100.0, 104.0, 99.0, 131.0, 98.0, 120.0];
    let contrast = Contrast::between(moments(&values[..2]), moments(&values[2..]), Noise::AtLeast(1.0));
    let pairs = (0..6).flat_map(|one| (0..one).map(move |other| values[one] + values[other]));
    let squares: f64 = pairs.map(|pair| ((values.iter().sum::<f64>() - pair) / 4.0 - pair / 2.0).powi(2)).sum();
    assert!((contrast.value() - 10.0).abs() < 1e-9);
    assert!((contrast.standard_error().powi(2) - squares / 15.0).abs() < 1e-9);
}
