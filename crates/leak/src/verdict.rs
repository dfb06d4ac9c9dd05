//! Turns the course of a test into its verdict and figures.

use std::time::Duration;

use ciphergauge_analysis::statistics::{quantile, sorted};
use ciphergauge_catalog::setting::BUDGET;
use ciphergauge_results::{Controls, LeakTest, LeakVerdict};

use crate::{
    course::{Course, LEAST_CALLS, is_enough},
    tally::{Pooled, Statistic},
};

/// The standard errors by which the planted delay must show.
const FOUND_Z: f64 = 3.0;

const UNLIKE: &str = "A control failed: two parts of one class took different times, so the order of the calls or the \
    counter cannot be trusted here. Repeat the test.";
const UNSEEN: &str = "A control failed: a planted delay was missed, or seen at under half its size, so a leak could be \
    missed too. Repeat the test on a quieter machine.";
const CAPPED: &str = "The difference is given with the slowest calls capped, since their noise hides it.";
const SPREAD: &str = "The classes differ in spread more than in mean; the chart in a report shows how.";
const UNSTEADY: &str = "The difference changes from process to process, so its mean says little. The process in which \
    it was plainest is given too.";

pub(crate) fn too_few_calls() -> String {
    format!("The run ended before it had enough calls; allow more with {BUDGET}, or test fewer cases.")
}

pub(crate) fn too_slow(call: Duration) -> String {
    format!(
        "With its set-up, a call takes about {call:.0?}, and a test needs {LEAST_CALLS} or more; allow that with {BUDGET}, \
         or choose fewer cases or lighter parameters."
    )
}

impl Course {
    /// Fills in a test that has no figures yet.
    pub fn conclude(&self, mut test: LeakTest) -> LeakTest {
        (test.calls, test.processes) = (self.tallies.iter().map(|tally| tally.calls).sum(), self.tallies.len() as u32);
        if !is_enough(&self.tallies) {
            test.notes.push(self.pace.filter(|_| self.is_too_slow).map_or_else(too_few_calls, too_slow));
            return test;
        }
        // The calls that raised an alarm would overstate the difference.
        let tallies = &self.tallies[self.confirmed.map_or(0, |confirmed| confirmed.from)..];
        let [mean, bulk, spread] = Statistic::ALL.map(|statistic| Pooled::classes(tallies, statistic));
        let reach = |pooled: &Pooled| pooled.whole.value().abs() + pooled.margin(self.rules.alarm_z());
        let shows = |pooled: &Pooled| pooled.whole.value().abs() > pooled.margin(self.rules.alarm_z());
        test.difference_cycles = Some(mean.estimate());
        test.percentile_cycles = Some(self.kept.each_ref().map(|(kept, _)| percentiles(kept)));

        let (controls, mut doubts) = self.controls();
        test.controls = Some(controls);
        if self.confirmed.is_none() && self.alarm().is_some() {
            doubts.push(format!(
                "A difference showed, but fresh processes did not confirm it; allow more with {BUDGET}."
            ));
        }
        if !doubts.is_empty() {
            test.notes.extend(doubts);
            return test;
        }
        test.bound_cycles = Some(reach(&mean).max(reach(&bulk)));
        test.verdict = if self.confirmed.is_some() { LeakVerdict::Leaks } else { LeakVerdict::NoneFound };
        if self.confirmed.is_none() || shows(&mean) {
            return test;
        }
        let strength = |pooled: &Pooled| pooled.whole.z().abs();
        let note = if shows(&bulk) {
            test.difference_cycles = Some(bulk.estimate());
            CAPPED
        } else if strength(&spread) > strength(&mean).max(strength(&bulk)) && bulk.scatter_z() < self.rules.alarm_z() {
            SPREAD
        } else {
            test.one_process_cycles = Some(bulk.plainest());
            UNSTEADY
        };
        test.notes.push(note.into());
        test
    }

    /// With a sentence for each that failed.
    fn controls(&self) -> (Controls, Vec<String>) {
        let like = Statistic::ALL.map(|statistic| Pooled::of(&self.tallies, |tally| tally.like[statistic as usize]));
        let found = Pooled::of(&self.tallies, |tally| tally.planted);
        let planted_cycles = self.tallies.iter().map(|tally| tally.weighted_delay).sum::<f64>() / found.whole.weight;
        let signs = like.iter().map(|like| like.whole.z().abs()).chain([like[Statistic::Bulk as usize].scatter_z()]);
        let is_unlike = signs.fold(0.0, f64::max) >= self.rules.control_z();
        let at_most = found.whole.value() + FOUND_Z * found.whole.standard_error();
        let is_unseen = found.whole.z() < FOUND_Z || at_most < planted_cycles / 2.0;
        let failures = [is_unlike.then_some(UNLIKE), is_unseen.then_some(UNSEEN)];
        let controls = Controls {
            like_cycles: like[Statistic::Mean as usize].estimate(),
            planted_cycles,
            found_cycles: found.estimate(),
            passed: !is_unlike && !is_unseen,
        };
        (controls, failures.into_iter().flatten().map(String::from).collect())
    }
}

fn percentiles(cycles: &[f64]) -> Vec<f64> {
    let cycles = sorted(cycles.iter().copied());
    (1..100).map(|percent| (10.0 * quantile(&cycles, f64::from(percent) / 100.0)).round() / 10.0).collect()
}
