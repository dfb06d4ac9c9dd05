//! A curve through the measured costs, by Gaussian-process regression (kriging) about a weighted line.
//!
//! It follows each point as far as the point's error allows, and its interval widens away from the measured sizes.

use ciphergauge_results::Estimate;

use super::{
    cholesky::{Cholesky, dot},
    covariance::{CovarianceKernel, Features},
    observations::{Observation, Observations},
};
use crate::statistics::{median, quantile, sorted, student_t};

/// With fewer sizes than this, small errors on those left out may be chance, and do not narrow the intervals.
const CONVINCING_SIZES: usize = 40;

#[derive(Clone, Debug)]
pub(super) struct Curve {
    kernel: CovarianceKernel,
    inputs: Vec<Features>,
    factor: Cholesky,
    coefficients: Vec<f64>,
    /// The variance of a new, sound measurement.
    noise: f64,
    /// Standard deviations to the end of a 95% interval.
    critical_value: f64,
    /// The cost at each observation, as the others predict it.
    pub left_out: Vec<f64>,
    /// How far off that is, in standard deviations.
    pub standardised_residuals: Vec<f64>,
}

impl Curve {
    /// `assumed_error` stands in for the errors that a table does not give.
    pub fn fit(observations: &Observations, kernel: CovarianceKernel, assumed_error: f64) -> Option<Self> {
        let inputs: Vec<Features> = observations.all.iter().map(|each| kernel.features(each.bytes)).collect();
        let (mut factor, mut deviations) = (Cholesky::default(), Vec::new());
        for (index, (input, observation)) in inputs.iter().zip(&observations.all).enumerate() {
            let multiple = observation.cost / input.scale;
            let error = observation.error.map_or(assumed_error, |error| error * multiple);
            let covariances = inputs[..index].iter().map(|earlier| kernel.covariance(earlier, input)).collect();
            factor.push(covariances, kernel.covariance(input, input) + error * error)?;
            deviations.push(multiple - 1.0);
        }
        let whitened = factor.solve(deviations, 0);
        // Rasmussen and Williams, section 5.4.2: the inverse's diagonal gives every leave-one-out error at once.
        let (mut coefficients, mut left_out, mut standardised_residuals) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (input, observation)) in inputs.iter().zip(&observations.all).enumerate() {
            let column = factor.inverse_column(index);
            let (coefficient, precision) = (dot(&column, &whitened), dot(&column, &column));
            coefficients.push(coefficient);
            left_out.push(observation.cost - input.scale * coefficient / precision);
            standardised_residuals.push(coefficient.abs() / precision.sqrt());
        }
        let noise = median(observations.all.iter().map(|each| each.error.unwrap_or(assumed_error))).powi(2);
        Some(Self {
            kernel,
            inputs,
            factor,
            coefficients,
            noise,
            critical_value: critical_value(&standardised_residuals, observations),
            left_out,
            standardised_residuals,
        })
    }

    pub fn cost(&self, bytes: f64) -> f64 {
        let input = self.kernel.features(bytes);
        input.scale * (1.0 + dot(&self.covariances(&input), &self.coefficients))
    }

    pub fn predict(&self, bytes: f64) -> Estimate {
        let input = self.kernel.features(bytes);
        let explained = self.factor.solve(self.covariances(&input), 0);
        let variance = (self.kernel.covariance(&input, &input) - dot(&explained, &explained)).max(0.0) + self.noise;
        let (value, arm) = (self.cost(bytes), self.critical_value * input.scale * variance.sqrt());
        Estimate { value, low: Some(value - arm), high: Some(value + arm) }
    }

    /// Up to `count` of `pool`, each with the largest variance once those before it have been measured.
    /// `interest` multiplies the variance at a size.
    pub fn most_uncertain(&self, pool: &[u64], count: usize, interest: impl Fn(u64) -> f64) -> Vec<u64> {
        struct Open {
            bytes: u64,
            interest: f64,
            input: Features,
            explained: Vec<f64>,
            variance: f64,
        }
        let open = |&bytes: &u64| {
            let input = self.kernel.features(bytes as f64);
            let explained = self.factor.solve(self.covariances(&input), 0);
            let variance = self.kernel.covariance(&input, &input) - dot(&explained, &explained);
            Open { bytes, interest: interest(bytes), input, explained, variance }
        };
        let (mut pool, mut chosen): (Vec<Open>, _) = (pool.iter().map(open).collect(), Vec::new());
        while chosen.len() < count {
            let worth = |index: &usize| pool[*index].variance * pool[*index].interest;
            let Some(best) = (0..pool.len()).max_by(|a, b| worth(a).total_cmp(&worth(b))) else { break };
            let best = pool.swap_remove(best);
            let deviation = (best.variance.max(0.0) + self.noise).sqrt();
            for other in &mut pool {
                let shared = self.kernel.covariance(&best.input, &other.input) - dot(&best.explained, &other.explained);
                other.explained.push(shared / deviation);
                other.variance -= (shared / deviation).powi(2);
            }
            chosen.push(best.bytes);
        }
        chosen
    }

    fn covariances(&self, input: &Features) -> Vec<f64> {
        self.inputs.iter().map(|known| self.kernel.covariance(known, input)).collect()
    }
}

fn critical_value(standardised_residuals: &[f64], observations: &Observations) -> f64 {
    // Noisy points are left out: their wide intervals make their standardised residuals small.
    let usual_reliability = median(observations.all.iter().map(Observation::reliability)).min(0.5);
    let sound = standardised_residuals
        .iter()
        .zip(&observations.all)
        .filter(|(_, each)| each.reliability() >= usual_reliability);
    let sound = sorted(sound.map(|(residual, _)| *residual));
    let freedom = sound.len().saturating_sub(2).max(4) as f64;
    let deviation = (dot(&sound, &sound) / sound.len() as f64).sqrt();
    let least = if sound.len() < CONVINCING_SIZES { 1.0 } else { 0.7 };
    // Memory layout gives errors a long tail, which the quantile sees and the deviation does not.
    (student_t(0.975, freedom) * deviation.max(least)).max(quantile(&sound, 0.95))
}
