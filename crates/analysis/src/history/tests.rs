use ciphergauge_results::{Errors, Machine, Measurement, Results};

use super::*;
use crate::comparison::{Gate, Outcome};

/// The standard deviation of a figure.
const NOISE: f64 = 0.003;

fn revisions(count: usize) -> Vec<Revision> {
    (0..count).map(|index| Revision { name: format!("r{index}"), ..Revision::default() }).collect()
}

/// A figure for each cost, which claims the error `NOISE` and has `noise`.
fn results(costs: &[f64], cpu: &str, noise: f64, random: &mut fastrand::Rng) -> Results {
    let measurement = |(case, cost): (usize, &f64)| {
        let normal = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        let figure = Estimate::with_relative_width(cost * (1.0 + noise * normal), Some(1.96 * NOISE));
        let case = Case { machine: "ci".into(), algorithm: format!("f{case}"), threads: 1, ..Case::default() };
        let errors = Some(Errors { within_run: 1.96 * NOISE, ..Errors::default() });
        Measurement { cycles: Some(figure), errors, ..Measurement::new(case, figure, Grade::Quiet) }
    };
    let machines = vec![Machine { id: "ci".into(), cpu: Some(cpu.into()), ..Machine::default() }];
    Results { machines, measurements: costs.iter().enumerate().map(measurement).collect(), ..Results::default() }
}

fn stored(seed: u64, noise: f64, costs: impl Fn(usize) -> (Vec<f64>, &'static str)) -> History {
    let mut random = fastrand::Rng::with_seed(seed);
    let snapshot = |(index, revision)| (revision, results(&costs(index).0, costs(index).1, noise, &mut random));
    of_results(&Vec::from_iter(revisions(30).into_iter().enumerate().map(snapshot)))
}

fn of_one_case(seed: u64, cost: impl Fn(usize) -> f64) -> History {
    stored(seed, NOISE, |index| (vec![cost(index)], "one"))
}

fn stepped(index: usize, at: usize, ratio: f64) -> f64 {
    if index < at { 1.0 } else { ratio }
}

fn places(history: &History) -> Vec<&str> {
    history.steps.iter().map(|step| step.revision.as_str()).collect()
}

fn covers(estimate: Estimate, value: f64) -> bool {
    (estimate.low.unwrap()..=estimate.high.unwrap()).contains(&value)
}

#[test]
fn a_step_is_placed_wherever_it_is() {
    let is_found = |at: &usize| {
        let history = of_one_case(*at as u64, |index| stepped(index, *at, 1.02));
        places(&history) == [format!("r{at}")] && covers(history.steps[0].ratio, 1.02) && history.trends.is_empty()
    };
    assert!((1..30).filter(is_found).count() >= 28);
}

#[test]
fn level_histories_of_many_cases_seldom_show_anything_even_if_their_intervals_are_too_narrow() {
    for noise in [NOISE, 4.0 * NOISE] {
        let shows_something = |seed: &u64| {
            let history = stored(*seed, noise, |_| (vec![1.0; 20], "one"));
            !history.steps.is_empty() || !history.trends.is_empty()
        };
        let false_ones = (0..60).filter(shows_something).count();
        assert!(false_ones <= 3, "{false_ones} at {noise}");
    }
}

#[test]
fn a_drift_is_no_step_and_hides_none() {
    for seed in 0..10 {
        let drifting = |index: usize| 1.002_f64.powi(index as i32);
        let history = of_one_case(seed, drifting);
        assert!(history.steps.is_empty() && covers(history.trends[0].ratio, drifting(29)), "{history:?}");
        let history = of_one_case(seed, |index| drifting(index) * stepped(index, 12, 0.95));
        assert_eq!(places(&history), ["r12"]);
        assert!(covers(history.trends[0].ratio, drifting(29)));
    }
}

#[test]
fn a_drift_in_part_of_the_history_is_reported() {
    let is_drift = |seed: &u64| {
        let history = of_one_case(*seed, |index| 1.002_f64.powi(index.saturating_sub(14) as i32));
        history.steps.is_empty() && history.trends.iter().any(|trend| trend.ratio.value > 1.015)
    };
    assert!((0..20).filter(is_drift).count() >= 16);
}

#[test]
fn every_change_among_a_few_releases_is_a_step() {
    let mut random = fastrand::Rng::with_seed(1);
    let costs = [1.0, 0.7, 0.7, 0.4, 0.6, 1.2].map(|cost| results(&[cost], "one", NOISE, &mut random));
    let history = of_results(&Vec::from_iter(revisions(6).into_iter().zip(costs)));
    assert_eq!(places(&history), ["r1", "r3", "r4", "r5"]);
    let scattered = stored(1, 0.1, |_| (vec![1.0], "one"));
    assert!(scattered.series[0].least_step > Some(0.2) && history.series[0].least_step < Some(0.02));
}

#[test]
fn a_lone_result_is_a_warning_and_two_in_a_row_are_steps() {
    let history = of_one_case(1, |index| if index == 9 { 1.2 } else { 1.0 });
    assert!(history.steps.is_empty() && history.warnings[0].contains("f0 at r9"), "{history:?}");
    assert_eq!(places(&of_one_case(1, |index| stepped(index, 9, 1.2) / stepped(index, 11, 1.2))), ["r9", "r11"]);
}

#[test]
fn a_change_of_machine_is_no_step_and_widens_the_place_of_one() {
    let moved = stored(1, NOISE, |index| (vec![stepped(index, 15, 1.3)], if index < 15 { "one" } else { "two" }));
    assert!(moved.steps.is_empty() && moved.trends.is_empty() && moved.warnings[0].contains("2 machines"));
    let turns = [(1.0, "one"), (1.3, "two")];
    let history = stored(1, NOISE, |index| (vec![turns[index % 2].0 * stepped(index, 15, 1.05)], turns[index % 2].1));
    let candidates = Vec::from_iter(history.steps.iter().map(|step| step.candidates.join(" ")));
    assert_eq!(candidates, ["r15 r16", "r14 r15"]);
}

struct Invented<F> {
    /// `None` for a revision that does not build.
    cost: F,
    built: std::collections::BTreeSet<usize>,
    random: fastrand::Rng,
}

impl<F: Fn(usize) -> Option<f64>> Laboratory for Invented<F> {
    type Error = TooFewSound;

    fn time(&mut self, members: &[usize], _limit: Option<f64>) -> Result<Round, TooFewSound> {
        self.built.extend(members);
        let broken = members.iter().filter(|member| (self.cost)(**member).is_none());
        let broken = Vec::from_iter(broken.map(|member| (*member, "it does not build".into())));
        let timed = |cost| results(&[cost], "one", NOISE / 2.0, &mut self.random);
        let costs = members.iter().filter_map(|member| (self.cost)(*member));
        Ok(if broken.is_empty() { Round::Timed(costs.map(timed).collect()) } else { Round::Unsound(broken) })
    }
}

/// With the number of builds.
fn bisected(count: usize, cost: impl Fn(usize) -> Option<f64>) -> (Result<History, TooFewSound>, usize) {
    let mut laboratory = Invented { cost, built: <_>::default(), random: fastrand::Rng::with_seed(count as u64) };
    let found = bisect(&mut laboratory, revisions(count), Some(Gate { limit: 0.03, is_strict: false }));
    (found.map(|(history, _)| history), laboratory.built.len())
}

#[test]
fn bisection_finds_a_step_anywhere_with_few_builds() {
    for (count, at) in [2, 3, 4, 7, 30].into_iter().flat_map(|count| (1..count).map(move |at| (count, at))) {
        let (history, builds) = bisected(count, |index| Some(stepped(index, at, 1.05)));
        let history = history.unwrap();
        assert_eq!((places(&history), history.trends.len()), (vec![&*format!("r{at}")], 0));
        assert_eq!(history.steps[0].candidates.len(), 1);
        assert!(builds <= 8 && history.gate.unwrap().outcome == Outcome::Failed);
    }
}

#[test]
fn bisection_tells_a_drift_a_level_range_and_a_change_that_was_undone() {
    let drift = bisected(30, |index| Some(1.002_f64.powi(index as i32))).0.unwrap();
    assert!(drift.steps.is_empty() && covers(drift.trends[0].ratio, 1.002_f64.powi(29)));
    let (level, builds) = bisected(30, |_| Some(1.0));
    assert!(
        level.is_ok_and(|it| it.steps.is_empty() && it.trends.is_empty() && it.gate.unwrap().passed) && builds == 5
    );
    let undone = bisected(30, |index| Some(stepped(index, 5, 1.1) / stepped(index, 17, 1.1))).0.unwrap();
    assert_eq!((places(&undone), undone.gate.unwrap().outcome), (vec!["r5", "r17"], Outcome::Passed));
}

#[test]
fn unsound_revisions_widen_the_answer_and_never_pass_the_gate() {
    let history = bisected(30, |index| (!(12..15).contains(&index)).then(|| stepped(index, 13, 1.1))).0.unwrap();
    assert_eq!((&*history.steps[0].after, history.steps[0].candidates.join(" ")), ("r11", "r12 r13 r14 r15".into()));
    assert_eq!(history.revisions.iter().filter(|revision| revision.stepped_over.is_some()).count(), 3);
    for (sound, outcome) in [(0..5, Outcome::Failed), (3..30, Outcome::Inconclusive)] {
        let history = bisected(30, |index| sound.contains(&index).then_some(1.0)).0.unwrap();
        assert!(history.gate.unwrap().outcome == outcome && history.warnings[0].starts_with("Nothing here holds"));
    }
    let history = bisected(12, |index| (index < 9).then(|| stepped(index, 8, 2.0))).0.unwrap();
    assert_eq!(places(&history), ["r8"]);
    let (hopeless, builds) = bisected(1000, |_| None);
    assert!(hopeless.is_err() && builds == 6);
    assert!(bisected(2, |index| (index == 0).then_some(1.0)).0.is_err());
}
