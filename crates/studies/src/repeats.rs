//! Which experiments to carry out again, since other work disturbed them.
//!
//! The choice between two tries rests on their grades and never on their figures.

use ciphergauge_results::{Case, Grade, Results};

/// Of the time that all the experiments took. More would take the five papers past eight minutes.
pub(crate) const SHARE_FOR_REPEATS: f64 = 1.0 / 16.0;
const LEAST_NOISY_SHARE: f64 = 0.1;
const MOST_REPEATS: u32 = 2;
const REPEATED: &str =
    "Experiments that other work disturbed were carried out again, and the try with fewer noisy figures was kept.";

pub(crate) struct Repeats {
    /// One for each experiment, with one run.
    pub parts: Vec<Results>,
    made: Vec<u32>,
}

impl Repeats {
    pub fn of(parts: Vec<Results>) -> Self {
        Self { made: vec![0; parts.len()], parts }
    }

    /// Of the experiments that matter and fit in `seconds`, the one with the most noisy figures for its time.
    pub fn next(&mut self, seconds: f64, matters: impl Fn(usize) -> bool) -> Option<usize> {
        let took = |index: usize| self.parts[index].runs[0].seconds.unwrap_or(f64::INFINITY);
        let is_due = |index: &usize| {
            let is_disturbed = noisy_share(&self.parts[*index]) >= LEAST_NOISY_SHARE;
            is_disturbed && self.made[*index] < MOST_REPEATS && took(*index) <= seconds && matters(*index)
        };
        let gain = |index: &usize| noisy_share(&self.parts[*index]) / took(*index);
        let index = (0..self.parts.len()).filter(is_due).max_by(|a, b| gain(a).total_cmp(&gain(b)))?;
        self.made[index] += 1;
        Some(index)
    }

    /// The run that is kept says that it was one of two. A failure in either stays.
    pub fn keep_the_quieter(&mut self, index: usize, mut again: Results) {
        let kept = &mut self.parts[index];
        let is_whole = again.measurements.len() >= kept.measurements.len() && !again.runs[0].interrupted;
        if is_whole && noisy_share(&again) < noisy_share(kept) {
            std::mem::swap(kept, &mut again);
        }
        for failure in again.failures {
            let is_blamed = |case: &Case| {
                (&case.algorithm, &case.implementation) == (&failure.case.algorithm, &failure.case.implementation)
            };
            kept.measurements.retain(|each| !is_blamed(&each.case));
            if !kept.failures.contains(&failure) {
                kept.failures.push(failure);
            }
        }
        if !kept.runs[0].warnings.iter().any(|warning| warning == REPEATED) {
            kept.runs[0].warnings.push(REPEATED.into());
        }
    }
}

fn noisy_share(part: &Results) -> f64 {
    let noisy = part.measurements.iter().filter(|each| each.grade == Grade::Noisy).count();
    noisy as f64 / part.measurements.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use ciphergauge_results::{Estimate, Measurement, Run, Unmeasured};

    use super::*;

    /// Of ten figures.
    fn part(noisy: usize, seconds: f64) -> Results {
        let grade = |index| if index < noisy { Grade::Noisy } else { Grade::Quiet };
        Results {
            measurements: (0..10).map(|it| Measurement::new(Case::default(), Estimate::bare(1.0), grade(it))).collect(),
            runs: vec![Run { seconds: Some(seconds), ..Run::default() }],
            ..Results::default()
        }
    }

    #[test]
    fn only_a_disturbed_experiment_that_matters_and_fits_is_repeated_and_only_twice() {
        let mut repeats = Repeats::of(vec![part(0, 1.0), part(9, 1.0), part(9, 60.0), part(5, 5.0)]);
        let chosen = [(); 3].map(|()| repeats.next(30.0, |index| index != 1));
        assert_eq!(chosen, [Some(3), Some(3), None]);
    }

    #[test]
    fn the_quieter_try_is_kept_and_so_is_a_failure() {
        let mut repeats = Repeats::of(vec![part(5, 1.0)]);
        let case = Case { implementation: "other".into(), ..Case::default() };
        let failures = vec![Unmeasured { case, reason: "wrong".into() }];
        let cut_short = Results { failures, measurements: Vec::new(), ..part(0, 1.0) };
        let kept = [part(7, 1.0), part(2, 1.0), cut_short, part(0, 1.0)].map(|again| {
            repeats.keep_the_quieter(0, again);
            (noisy_share(&repeats.parts[0]), repeats.parts[0].failures.len())
        });
        assert_eq!(kept, [(0.5, 0), (0.2, 0), (0.2, 1), (0.0, 1)]);
        assert_eq!(repeats.parts[0].runs[0].warnings, [REPEATED]);
    }
}
