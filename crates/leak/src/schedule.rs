//! Shares the budget among the tests, in visits of one fresh process each. It sees the machine only through [`Rig`].

use std::time::Duration;

use ciphergauge_client::Trouble;
use fastrand::Rng;

use crate::{
    course::{Course, LEAST_CALLS, SHORTEST_VISIT},
    tally::{Arm, Tally},
};

/// Short, so that the neighbours and the frequency seldom change within one.
const BATCH: Duration = Duration::from_millis(1);
const LEAST_BATCH_CALLS: usize = 32;
const MOST_BATCH_CALLS: usize = 4096;
/// One call in this many is made first and not counted, since the hand-over leaves the caches cold.
const WARM_EVERY: usize = 16;
/// Alarms are few, so a confirmation may take one in this many parts of what is left, however many tests there are.
const CONFIRMATION_SHARE: usize = 16;

pub(crate) trait Rig {
    /// Since the run began.
    fn now(&self) -> Duration;

    /// Starts a fresh process for a test, in place of the last one. Making its inputs may take about `allowed`.
    fn begin(&mut self, test: usize, allowed: Duration, random: &mut Rng) -> Result<(), Trouble>;

    /// Makes a call for each of `arms`, in that order, and gives the cycles of each.
    fn time(&mut self, arms: &[Arm], delay_cycles: u32, random: &mut Rng) -> Result<Vec<f64>, Trouble>;

    /// Hears of the trouble that ends a test.
    fn give_up(&mut self, test: usize, trouble: &Trouble);
}

/// `progress` is told the test whose turn it is, and the share of the budget that is spent.
pub(crate) fn run(
    rig: &mut impl Rig,
    courses: &mut [Course],
    budget: Duration,
    random: &mut Rng,
    progress: &mut dyn FnMut(usize, f64),
) {
    loop {
        let open = || courses.iter().enumerate().filter(|(_, course)| !course.is_over);
        let (began, left) = (rig.now(), budget.saturating_sub(rig.now()));
        let next = open().min_by_key(|(_, course)| (!course.is_confirming(), course.spent));
        let Some((test, course)) = next.filter(|_| left > 4 * SHORTEST_VISIT) else { break };
        progress(test, began.div_duration_f64(budget));
        let sharing = open().count().min(if course.is_confirming() { CONFIRMATION_SHARE } else { usize::MAX });
        let (share, course) = (left / sharing as u32, &mut courses[test]);
        let outcome = Visit { rig, course, random, budget }.make(test, share);
        course.spent += rig.now() - began;
        match outcome {
            Ok(()) => {}
            Err(Trouble::Cancelled) => break,
            Err(Trouble::CutOff) => course.cut_short(),
            Err(trouble) => {
                rig.give_up(test, &trouble);
                (course.trouble, course.is_over) = (Some(trouble), true);
            }
        }
    }
    courses.iter_mut().for_each(Course::cut_short);
}

struct Visit<'a, R> {
    rig: &'a mut R,
    course: &'a mut Course,
    random: &'a mut Rng,
    budget: Duration,
}

impl<R: Rig> Visit<'_, R> {
    fn make(&mut self, test: usize, share: Duration) -> Result<(), Trouble> {
        let length = self.course.next_visit(share);
        self.rig.begin(test, length, self.random)?;
        if self.course.pace.is_none() {
            self.pilot(share)?;
        }
        let (began, mut tally) = (self.rig.now(), Tally::default());
        let outcome = loop {
            let delay_cycles = self.course.delay_cycles(&tally);
            match self.batch(delay_cycles) {
                Ok((arms, cycles)) => {
                    tally.add(&arms, &cycles, delay_cycles);
                    self.course.keep_some(&arms, &cycles, self.random);
                }
                Err(trouble) => break Err(trouble),
            }
            if self.rig.now() - began >= length {
                break Ok(());
            }
        };
        if tally.calls > 0 {
            self.course.record(tally, self.rig.now() - began);
        }
        outcome
    }

    /// Learns the pace and the noise, from calls that are not counted.
    fn pilot(&mut self, share: Duration) -> Result<(), Trouble> {
        let is_too_slow = |course: &Course| course.pace.is_some_and(|pace| pace * LEAST_CALLS as u32 > share);
        // The first call also loads code, and any one may be preempted.
        for _ in 0..3 {
            let began = self.rig.now();
            self.rig.time(&[Arm::Second], 0, self.random)?;
            let taken = self.rig.now() - began;
            self.course.pace = Some(self.course.pace.map_or(taken, |pace| pace.min(taken)));
            if taken * LEAST_BATCH_CALLS as u32 > self.budget {
                break;
            }
        }
        // The time of a quick call is mostly that of the request.
        if is_too_slow(self.course) && self.course.pace > Some(BATCH) {
            self.course.is_too_slow = true;
            return Err(Trouble::CutOff);
        }
        let (arms, cycles) = self.batch(0)?;
        self.course.pilot.add(&arms, &cycles, 0);
        Ok(())
    }

    fn batch(&mut self, delay_cycles: u32) -> Result<(Vec<Arm>, Vec<f64>), Trouble> {
        let (began, pace) = (self.rig.now(), self.course.pace.unwrap_or(BATCH));
        let calls = (BATCH.div_duration_f64(pace) as usize).clamp(LEAST_BATCH_CALLS, MOST_BATCH_CALLS);
        let (calls, warm) = (calls.next_multiple_of(Arm::DEAL.len()), calls / WARM_EVERY);
        if began + pace * (warm + calls) as u32 > self.budget {
            return Err(Trouble::CutOff);
        }
        let mut arms = Vec::from_iter(Arm::DEAL.into_iter().cycle().take(warm + calls));
        let (warm_arms, counted_arms) = arms.split_at_mut(warm);
        self.random.shuffle(warm_arms);
        self.random.shuffle(counted_arms);
        let mut cycles = self.rig.time(&arms, delay_cycles, self.random)?;
        // One batch that was preempted must not make the test look too slow for the rest of the budget.
        self.course.pace =
            Some(((self.rig.now() - began) / arms.len() as u32).clamp(Duration::from_nanos(1), 2 * pace));
        Ok((arms.split_off(warm), cycles.split_off(warm)))
    }
}
