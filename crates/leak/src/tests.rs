//! Whole runs on an invented machine, whose true differences are known.

use std::time::Duration;

use ciphergauge_client::Trouble;
use ciphergauge_results::{
    Case, LeakTest,
    LeakVerdict::{self, Inconclusive, Leaks, NoneFound},
};
use fastrand::Rng;

use crate::{
    course::{Course, Rules},
    design::Design,
    schedule::{self, Rig},
    tally::Arm,
};

struct Call<'a> {
    arm: Arm,
    is_second: bool,
    /// Counted from 1.
    process: u32,
    random: &'a mut Rng,
}

/// Cycles on top of the base.
type Code = fn(Call<'_>) -> f64;

const SOUND: Code = |_| 0.0;

/// Its counter advances every 32 cycles, a neighbour comes and goes, and now and then a call is interrupted.
struct Machine {
    code: Vec<Code>,
    base_cycles: f64,
    /// What a call takes of the budget.
    pace: Duration,
    /// The share of a delay that is really spent.
    delay_share: f64,
    trouble: Option<(Duration, Trouble)>,
    now: Duration,
    test: usize,
    processes: u32,
}

impl Machine {
    fn running(code: &[Code]) -> Self {
        let (pace, now) = (Duration::from_micros(4), Duration::ZERO);
        Self {
            code: code.into(),
            base_cycles: 200.0,
            pace,
            delay_share: 1.0,
            trouble: None,
            now,
            test: 0,
            processes: 0,
        }
    }

    fn courses(&mut self, milliseconds: u64, may_end_early: bool, seed: u64) -> Vec<Course> {
        let rules = Rules::new(self.code.len(), may_end_early);
        let (mut courses, budget) =
            (Vec::from_iter(self.code.iter().map(|_| Course::new(rules))), Duration::from_millis(milliseconds));
        schedule::run(self, &mut courses, budget, &mut Rng::with_seed(seed), &mut |_, _| {});
        assert!(self.now <= budget, "{:?}", self.now);
        courses
    }

    fn tests(&mut self, milliseconds: u64, seed: u64) -> Vec<LeakTest> {
        self.courses(milliseconds, false, seed).iter().map(concluded).collect()
    }
}

fn concluded(course: &Course) -> LeakTest {
    course.conclude(Design::Message.untimed(&Case::default(), []))
}

impl Rig for Machine {
    fn now(&self) -> Duration {
        self.now
    }

    fn begin(&mut self, test: usize, _: Duration, _: &mut Rng) -> Result<(), Trouble> {
        (self.test, self.processes, self.now) = (test, self.processes + 1, self.now + Duration::from_millis(2));
        Ok(())
    }

    fn time(&mut self, arms: &[Arm], delay_cycles: u32, random: &mut Rng) -> Result<Vec<f64>, Trouble> {
        if let Some((_, trouble)) = self.trouble.take_if(|(at, _)| *at <= self.now) {
            return Err(trouble);
        }
        let busy_cycles = if (self.now.as_millis() / 37).is_multiple_of(3) { 150.0 } else { 0.0 };
        self.now += self.pace * arms.len() as u32;
        let time = |&arm: &Arm| {
            let is_second = matches!(arm, Arm::Second | Arm::PlantedSecond);
            let own = self.code[self.test](Call { arm, is_second, process: self.processes, random });
            let delay = if arm.is_planted() { self.delay_share * f64::from(delay_cycles) } else { 0.0 };
            let noise = busy_cycles * random.f64() + if random.u32(..5000) == 0 { 40_000.0 } else { 0.0 };
            32.0 * ((self.base_cycles + own + delay + noise) / 32.0 + random.f64()).floor()
        };
        Ok(arms.iter().map(time).collect())
    }

    fn give_up(&mut self, _: usize, _: &Trouble) {}
}

fn one(code: Code, milliseconds: u64, seed: u64) -> LeakTest {
    Machine::running(&[code]).tests(milliseconds, seed).remove(0)
}

fn covers(test: &LeakTest, truth: f64) -> bool {
    test.difference_cycles.is_some_and(|it| it.low <= Some(truth) && Some(truth) <= it.high)
}

fn count(tests: &[LeakTest], verdict: LeakVerdict) -> usize {
    tests.iter().filter(|test| test.verdict == verdict).count()
}

#[track_caller]
fn assert_says(test: &LeakTest, verdict: LeakVerdict, words: &str) {
    assert!(test.verdict == verdict && test.notes.iter().any(|note| note.contains(words)), "{test:?}");
    assert_eq!(test.bound_cycles.is_none(), verdict == Inconclusive);
}

#[test]
fn a_shift_far_below_the_counters_step_is_found_and_sized() {
    let tests = Vec::from_iter((0..60).map(|seed| one(|call| if call.is_second { 2.0 } else { 0.0 }, 2000, seed)));
    assert_eq!(count(&tests, Leaks), 60);
    assert!(tests.iter().filter(|test| covers(test, 2.0)).count() >= 54);
}

#[test]
fn sound_code_is_not_accused_however_often_it_is_looked_at() {
    let tests = Vec::from_iter((0..300).map(|seed| one(SOUND, 250, seed)));
    assert_eq!(count(&tests, Leaks), 0);
    assert!(count(&tests, Inconclusive) <= 6);
    assert!((275..=299).contains(&tests.iter().filter(|test| covers(test, 0.0)).count()));
}

#[test]
fn one_leak_among_many_tests_is_the_only_one_accused() {
    let mut code = [SOUND; 60];
    code[41] = |call| if call.is_second { -8.0 } else { 0.0 };
    let tests = Machine::running(&code).tests(6000, 1);
    assert_eq!((tests[41].verdict, count(&tests, Leaks), count(&tests, NoneFound)), (Leaks, 1, 59));
}

#[test]
fn a_leak_that_is_missed_lies_within_the_bound() {
    let tests = Vec::from_iter((0..100).map(|seed| one(|call| if call.is_second { 0.3 } else { 0.0 }, 150, seed)));
    let missed = Vec::from_iter(tests.iter().filter(|test| test.verdict == NoneFound));
    assert!(missed.len() > 50 && missed.iter().all(|test| test.bound_cycles > Some(0.3)));
}

#[test]
fn a_difference_in_one_process_alone_is_not_confirmed() {
    let test = one(|call| if call.is_second && call.process == 1 { 60.0 } else { 0.0 }, 500, 1);
    assert_says(&test, Inconclusive, "did not confirm");
}

#[test]
fn a_difference_that_changes_sign_with_the_process_is_found() {
    let test = one(|call| if call.is_second { [3.0, -3.0][call.process as usize % 2] } else { 0.0 }, 2000, 1);
    assert_says(&test, Leaks, "from process to process");
    assert!(covers(&test, 0.0) && (2.0..6.0).contains(&test.one_process_cycles.unwrap().value.abs()), "{test:?}");
}

#[test]
fn classes_of_one_mean_and_another_spread_are_told_apart() {
    let test = one(|call| if call.is_second { [-30.0, 30.0][call.random.usize(..2)] } else { 0.0 }, 2000, 1);
    assert_says(&test, Leaks, "in spread");
}

#[test]
fn a_spread_that_differs_in_only_some_processes_is_not_given_as_a_shift() {
    let code: Code =
        |call| if call.is_second && call.process % 5 == 1 { [-40.0, 40.0][call.random.usize(..2)] } else { 0.0 };
    assert_says(&one(code, 2000, 1), Leaks, "in spread");
}

#[test]
fn a_rare_slow_path_counts_in_full() {
    let test = one(|call| if call.is_second && call.random.u32(..20) == 0 { 600.0 } else { 0.0 }, 2000, 1);
    assert!(test.verdict == Leaks && (test.difference_cycles.unwrap().value - 30.0).abs() < 5.0, "{test:?}");
}

#[test]
fn a_harness_that_tells_like_from_like_gives_no_verdict_even_on_a_leak() {
    let test = one(|call| if call.arm == Arm::Like || call.is_second { 20.0 } else { 0.0 }, 500, 1);
    assert_says(&test, Inconclusive, "two parts of one class");
    assert!(!test.controls.unwrap().passed);
}

#[test]
fn like_and_like_must_not_differ_from_process_to_process_either() {
    let code: Code = |call| match call.arm {
        Arm::Like | Arm::Second => [6.0, -6.0][call.process as usize % 2],
        _ => 0.0,
    };
    assert_says(&one(code, 2000, 1), Inconclusive, "two parts of one class");
}

#[test]
fn a_counter_that_misses_a_delay_or_most_of_it_gives_no_verdict() {
    for delay_share in [0.0, 0.25] {
        let tests = Machine { delay_share, ..Machine::running(&[SOUND]) }.tests(3000, 1);
        assert_says(&tests[0], Inconclusive, "planted delay");
    }
}

#[test]
fn a_counter_that_stands_still_gives_no_verdict() {
    let tests = Machine { delay_share: 0.0, ..Machine::running(&[|_| -1e30]) }.tests(200, 1);
    assert_says(&tests[0], Inconclusive, "planted delay");
}

#[test]
fn a_long_noisy_call_gets_a_delay_and_a_bound_to_match() {
    let (code, pace): (Code, _) = (|call| 50_000.0 * call.random.f64(), Duration::from_micros(700));
    let test = Machine { base_cycles: 2e6, pace, ..Machine::running(&[code]) }.tests(5000, 1).remove(0);
    let (bound, planted) = (test.bound_cycles.unwrap(), test.controls.unwrap().planted_cycles);
    assert!(test.verdict == NoneFound && (800.0..3000.0).contains(&bound) && planted < 10.0 * bound, "{test:?}");
}

#[test]
fn a_call_too_slow_for_the_budget_is_given_up_at_once() {
    let mut machine = Machine { pace: Duration::from_millis(300), ..Machine::running(&[SOUND]) };
    assert_says(&machine.tests(20_000, 1)[0], Inconclusive, "takes about 300ms");
    assert!(machine.now < Duration::from_secs(1));
}

#[test]
fn only_a_budget_that_was_not_set_is_cut_short_at_a_fine_bound() {
    for (may_end_early, seconds) in [(true, 0..6), (false, 7..8)] {
        let mut machine = Machine::running(&[SOUND]);
        let test = concluded(&machine.courses(8000, may_end_early, 1)[0]);
        assert!(test.bound_cycles.unwrap() < 0.5 && seconds.contains(&machine.now.as_secs()), "{:?}", machine.now);
    }
}

#[test]
fn an_interruption_keeps_what_there_is_and_a_crash_ends_only_its_own_test() {
    let after = |milliseconds, trouble| {
        let trouble = Some((Duration::from_millis(milliseconds), trouble));
        Machine { trouble, ..Machine::running(&[SOUND; 2]) }.courses(1000, false, 1)
    };
    assert_says(&concluded(&after(5, Trouble::Cancelled)[1]), Inconclusive, "enough calls");
    assert_eq!(concluded(&after(300, Trouble::Cancelled)[1]).verdict, NoneFound);
    let crashed = after(5, Trouble::Died("crashed".into()));
    assert!(crashed[0].trouble.is_some() && concluded(&crashed[1]).verdict == NoneFound);
}
