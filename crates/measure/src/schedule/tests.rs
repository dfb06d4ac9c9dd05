//! The scheduler and the statistics together, on an invented machine whose true costs are known.

use std::ops::Range;

use ciphergauge_analysis::{
    quiet::Histogram,
    summary::{Conditions, summarise},
};
use ciphergauge_results::{Case, Estimate, Grade, Measurement};

use super::*;

const SECOND: f64 = 1e9;
const QUIET_LEVEL: f64 = 0.258;
const QUIET_WINDOW: f64 = 0.247;

#[derive(Clone)]
struct Invented {
    /// The true cycles of one call of each case.
    costs: Vec<f64>,
    /// A random cost is a run of tries, of which one in four succeeds. Its mean is the true cost.
    variability: Variability,
    /// For each core, the seconds in which a sibling thread slows it by 80%.
    busy: Vec<Vec<Range<f64>>>,
    /// The relative spread of the contention witness in those spells.
    busy_spread: f64,
    /// The seconds in which a sibling thread only waits, which costs 14% and shows in the window witness alone.
    spinning: Range<f64>,
    gigahertz: fn(f64) -> f64,
    /// The relative spread of cost between processes.
    layout_spread: f64,
    /// A process on the same core that takes every second slice of this length, unseen by the witnesses.
    rival_slice_ns: Option<f64>,
    /// Calls in each process that run five times slower, until a compiler has been at them.
    cold_calls: u64,
    has_witnesses: bool,
    /// The factor by which the worker misreports its time.
    misreport: f64,
    cancel_at: f64,
    bad_output: Option<usize>,
    remembered: Option<f64>,
    remembered_window: Option<f64>,
    random: fastrand::Rng,
    now: f64,
    core: usize,
    /// For each prepared case, its process's layout factor and the calls made so far.
    prepared: Vec<Option<(f64, u64)>>,
    visits: Vec<usize>,
    rejections: Vec<String>,
}

impl Invented {
    fn new(costs: &[f64]) -> Self {
        Self {
            costs: costs.into(),
            variability: Variability::Steady,
            busy: vec![vec![]],
            busy_spread: 0.1,
            spinning: 0.0..0.0,
            gigahertz: |_| 3.0,
            layout_spread: 0.002,
            rival_slice_ns: None,
            cold_calls: 0,
            has_witnesses: true,
            misreport: 1.0,
            cancel_at: f64::INFINITY,
            bad_output: None,
            remembered: None,
            remembered_window: None,
            random: fastrand::Rng::with_seed(1),
            now: 0.0,
            core: 0,
            prepared: vec![None; costs.len()],
            visits: vec![],
            rejections: vec![],
        }
    }

    fn busy_during(self, spells: &[(f64, f64)]) -> Self {
        Self { busy: vec![spells.iter().map(|(from, to)| *from..*to).collect()], ..self }
    }

    fn is_busy(&self) -> bool {
        self.busy[self.core].iter().any(|spell| spell.contains(&(self.now / SECOND)))
    }

    fn is_spinning(&self) -> bool {
        self.spinning.contains(&(self.now / SECOND))
    }

    /// One, give or take a roughly normal error with this deviation.
    fn jitter(&mut self, deviation: f64) -> f64 {
        1.0 + deviation * 2.0 * (self.random.f64() + self.random.f64() + self.random.f64() - 1.5)
    }

    fn measure_with(&mut self, budget: f64, runs: Option<u64>) -> Vec<Option<Measurement>> {
        let deadline_ns = self.now + budget * SECOND;
        let limits = Limits { deadline_ns, hard_deadline_ns: Some(deadline_ns + SECOND), runs };
        let mut histograms = Histograms {
            contention: Histogram::new(1.1, self.remembered),
            window: Histogram::new(f64::INFINITY, self.remembered_window),
        };
        let (cases, seed) = (self.costs.len(), self.random.u64(..));
        let records = Scheduler::run(self, &mut histograms, &vec![false; cases], limits, seed);
        let conditions = Conditions {
            level: histograms.level(),
            cycle_range_ns: None,
            reaches_shared_memory: false,
            most_traced_samples: 1,
        };
        let summary = |record: Record| {
            let calls = record.calibration.filter(|_| !record.has_failed && !record.samples.is_empty())?.calls;
            let case = Case { threads: 1, ..Case::default() };
            Some(match self.variability {
                Variability::Steady => summarise(case, &record.samples, calls, conditions),
                _ => ciphergauge_analysis::random_cost::summarise(case, &record.samples, conditions),
            })
        };
        records.into_iter().map(summary).collect()
    }

    fn measure(&mut self, budget: f64) -> Measurement {
        self.measure_with(budget, None).remove(0).unwrap()
    }
}

impl Rig for Invented {
    fn now_ns(&self) -> f64 {
        self.now
    }

    fn is_cancelled(&self) -> bool {
        self.now >= self.cancel_at * SECOND
    }

    fn witness(&mut self, _case: usize) -> Option<Reading> {
        self.now += 6e3;
        let contention =
            if self.is_busy() { 0.46 * self.jitter(self.busy_spread) } else { QUIET_LEVEL * self.jitter(0.001) };
        let window = if self.is_busy() || self.is_spinning() { 0.444 } else { QUIET_WINDOW } * self.jitter(0.001);
        let reading =
            Reading { cycle_ns: self.jitter(0.001) / (self.gigahertz)(self.now / SECOND), contention, window };
        self.has_witnesses.then_some(reading)
    }

    fn change_core(&mut self) {
        self.core = (self.core + 1) % self.busy.len();
    }

    fn end_processes(&mut self) {
        self.prepared.fill(None);
    }

    fn prepare(&mut self, case: usize) -> Result<Hints, Failed> {
        if self.prepared[case].is_none() {
            self.now += 2e6;
            self.prepared[case] = Some((self.jitter(self.layout_spread), 0));
        }
        Ok(Hints {
            variability: self.variability,
            needs_audit: self.misreport != 1.0,
            batch_ns: None,
            warm_up_ns: if self.cold_calls > 0 { 50e6 } else { 0.0 },
        })
    }

    fn time(&mut self, case: usize, warm: u64, calls: u64, _expected_ns: Option<f64>) -> Result<Timed, Failed> {
        let (layout, made) = self.prepared[case].unwrap();
        self.prepared[case] = Some((layout, made + warm + calls));
        self.visits.push(case);
        let cold =
            1.0 + 4.0 * (1.0 - made as f64 / self.cold_calls.max(1) as f64).max(0.0) * f64::from(self.cold_calls > 0);
        let busy = if self.is_busy() {
            1.8
        } else if self.is_spinning() {
            1.14
        } else {
            1.0
        };
        let interrupt = if self.random.u8(..10) == 0 { 8e3 } else { 0.0 };
        let call_ns =
            self.costs[case] * layout * cold * busy * self.jitter(0.001) / (self.gigahertz)(self.now / SECOND);
        self.now += 12e3 + warm as f64 * call_ns;
        let mut tries = || (1..).find(|_| self.random.u8(..4) == 0).unwrap() as f64;
        let luck = if self.variability == Variability::Steady {
            calls as f64
        } else {
            (0..calls).map(|_| tries() / 4.0).sum()
        };
        let cpu_ns = luck * call_ns + interrupt;
        let switches = self.rival_slice_ns.map_or(0.0, |slice| ((self.now % slice + cpu_ns) / slice).floor());
        let ns = cpu_ns + switches * self.rival_slice_ns.unwrap_or(0.0);
        self.now += ns;
        Ok(Timed { ns: ns * self.misreport, cpu_ns: Some(cpu_ns * self.misreport), switches: switches as u64 })
    }

    fn check_output(&mut self, case: usize) -> Result<(), Failed> {
        if self.bad_output == Some(case) { Err(Failed) } else { Ok(()) }
    }

    fn reject(&mut self, _case: usize, reason: &str) -> Failed {
        self.rejections.push(reason.into());
        Failed
    }

    fn report(&mut self, _case: usize, done: f64, _latest: (f64, bool)) {
        assert!((0.0..=1.0).contains(&done));
    }
}

fn covers(estimate: Estimate, truth: f64) -> bool {
    (estimate.low.unwrap()..=estimate.high.unwrap()).contains(&truth)
}

#[track_caller]
fn assert_quiet_at(measurement: &Measurement, truth: f64) {
    let cycles = measurement.cycles.unwrap();
    assert_eq!(measurement.grade, Grade::Quiet);
    assert!(covers(cycles, truth) && cycles.relative_width().unwrap() < 0.015, "{cycles:?}");
}

#[test]
fn a_quiet_machine_is_measured_without_using_up_the_budget() {
    let mut machine = Invented::new(&[9000.0]);
    let measurement = machine.measure(20.0);
    assert_quiet_at(&measurement, 9000.0);
    assert!(covers(measurement.ns, 3000.0));
    assert_eq!(measurement.processes.len(), PILOT_PROCESSES);
    assert!(machine.now < 0.2 * SECOND);
}

#[test]
fn busy_spells_change_the_time_as_run_but_not_the_cost() {
    let measurement = Invented::new(&[9000.0]).busy_during(&[(0.0, 0.4), (0.41, 0.9), (0.92, 1.3)]).measure(20.0);
    assert_quiet_at(&measurement, 9000.0);
    assert!(measurement.as_run_ns.unwrap().value > 1.6 * measurement.ns.value);
}

#[test]
fn a_run_that_is_busy_throughout_is_noisy_and_its_interval_still_covers() {
    let busy = Invented::new(&[9000.0]).busy_during(&[(0.0, 99.0)]);
    let steady_neighbour = Invented { busy_spread: 0.001, remembered: Some(QUIET_LEVEL), ..busy.clone() };
    for mut machine in [busy, steady_neighbour] {
        let measurement = machine.measure(1.0);
        assert_eq!((measurement.grade, measurement.quiet_samples), (Grade::Noisy, Some(0)));
        assert!(covers(measurement.cycles.unwrap(), 9000.0));
        assert!(measurement.notes[0].contains("`budget`"));
        assert!((1.0..1.01).contains(&(machine.now / SECOND)), "it waits for the whole budget and no longer");
    }
}

#[test]
fn samples_from_a_steady_busy_start_are_dropped_once_true_quiet_is_seen() {
    let mut machine = Invented { busy_spread: 0.001, ..Invented::new(&[9000.0]).busy_during(&[(0.0, 0.03)]) };
    assert_quiet_at(&machine.measure(5.0), 9000.0);
}

#[test]
fn a_sibling_that_only_waits_is_not_taken_for_quiet() {
    assert_quiet_at(&Invented { spinning: 0.01..1.0, ..Invented::new(&[9000.0]) }.measure(20.0), 9000.0);

    let throughout =
        Invented { spinning: 0.0..99.0, remembered_window: Some(QUIET_WINDOW), ..Invented::new(&[9000.0]) }
            .measure(1.0);
    assert_eq!(throughout.grade, Grade::Noisy);
    assert!(covers(throughout.cycles.unwrap(), 9000.0));
}

#[test]
fn another_core_is_tried_when_one_stays_busy() {
    let mut machine = Invented::new(&[9000.0]).busy_during(&[(0.0, 99.0)]);
    machine.busy.push(Vec::new());
    assert_quiet_at(&machine.measure(20.0), 9000.0);
    assert!(machine.now < 0.3 * SECOND);
}

#[test]
fn frequency_drift_moves_nanoseconds_but_not_cycles() {
    let mut machine = Invented { gigahertz: |seconds| 3.0 + 0.22 * (seconds * 2.0).sin(), ..Invented::new(&[9000.0]) };
    let mut times = Vec::new();
    for _ in 0..10 {
        let measurement = machine.measure(20.0);
        assert_quiet_at(&measurement, 9000.0);
        assert!(covers(measurement.ns, 3000.0));
        times.push(measurement.ns.value);
        machine.now += 0.3 * SECOND;
    }
    assert!(times.iter().any(|ns| *ns < 2850.0) && times.iter().any(|ns| *ns > 3170.0));
}

#[test]
fn intervals_cover_the_truth_when_processes_differ() {
    let mut machine = Invented { layout_spread: 0.03, ..Invented::new(&[800.0]) };
    let measurements: Vec<Measurement> = (0..100).map(|_| machine.measure(20.0)).collect();
    assert!(measurements.iter().filter(|each| covers(each.cycles.unwrap(), 800.0)).count() >= 90);
    assert!(measurements.iter().filter(|each| each.processes.len() > PILOT_PROCESSES).count() >= 90);
}

#[test]
fn a_rival_on_the_core_spoils_a_long_call_but_not_a_short_one() {
    let with_rival = |cost| Invented { rival_slice_ns: Some(3e6), ..Invented::new(&[cost]) }.measure(3.0);
    assert_quiet_at(&with_rival(9000.0), 9000.0);
    let long = with_rival(30e6);
    assert_eq!(long.grade, Grade::Noisy);
    assert!(covers(long.cycles.unwrap(), 30e6));
}

#[test]
fn a_long_call_is_unwitnessed_even_on_a_quiet_machine() {
    let measurement = Invented::new(&[30e6]).measure(20.0);
    assert_eq!((measurement.grade, measurement.processes.len()), (Grade::Unwitnessed, LEAST_PROCESSES));
    assert!(covers(measurement.cycles.unwrap(), 30e6));
}

#[test]
fn without_witnesses_there_are_no_cycles_and_the_spread_gives_the_grade() {
    let calm = Invented { has_witnesses: false, ..Invented::new(&[9000.0]) };
    let measurement = calm.clone().measure(5.0);
    assert_eq!((measurement.grade, measurement.cycles), (Grade::Unwitnessed, None));
    assert!(covers(measurement.ns, 3000.0));
    let half_the_time: Vec<(f64, f64)> =
        (0..99).map(|index| (f64::from(index) / 50.0, f64::from(index) / 50.0 + 0.012)).collect();
    assert_eq!(calm.busy_during(&half_the_time).measure(5.0).grade, Grade::Noisy);
}

#[test]
fn a_compiling_runtime_is_warmed_until_it_settles() {
    assert_quiet_at(&Invented { cold_calls: 30_000, ..Invented::new(&[9000.0]) }.measure(20.0), 9000.0);
}

#[test]
fn a_fixed_number_of_runs_is_exact() {
    for (runs, processes, grade) in
        [(1, 1, Grade::Noisy), (7, 5, Grade::Noisy), (23, 5, Grade::Quiet), (100, 10, Grade::Quiet)]
    {
        let measurement = Invented::new(&[9000.0]).measure_with(20.0, Some(runs)).remove(0).unwrap();
        assert_eq!(
            (measurement.samples, measurement.processes.len(), measurement.grade),
            (Some(runs), processes, grade)
        );
    }
}

#[test]
fn more_runs_than_the_budget_holds_are_still_spread_over_processes() {
    let measurement = Invented::new(&[9000.0]).measure_with(0.5, Some(1_000_000)).remove(0).unwrap();
    assert_quiet_at(&measurement, 9000.0);
    assert_eq!(measurement.processes.len(), PILOT_PROCESSES);
}

#[test]
fn cases_are_interleaved_and_one_that_fails_does_not_stop_the_rest() {
    let mut machine = Invented { bad_output: Some(1), ..Invented::new(&[100.0, 200.0, 300.0]) };
    let measurements = machine.measure_with(20.0, None);
    assert_quiet_at(measurements[0].as_ref().unwrap(), 100.0);
    assert!(measurements[1].is_none());
    assert_quiet_at(measurements[2].as_ref().unwrap(), 300.0);
    assert!(machine.visits.chunk_by(|a, b| a == b).count() > 4 * PILOT_PROCESSES);
}

#[test]
fn a_budget_shorter_than_one_call_still_gives_a_figure() {
    let measurements = Invented::new(&[9e9, 9e9, 9e9]).measure_with(0.1, None);
    assert_eq!(measurements.iter().flatten().count(), 1);
}

#[test]
fn an_interruption_keeps_what_was_measured() {
    let mut machine = Invented { cancel_at: 0.012, ..Invented::new(&[9000.0]) };
    let measurement = machine.measure(20.0);
    assert_eq!(measurement.grade, Grade::Noisy);
    assert!(covers(measurement.cycles.unwrap(), 9000.0) && machine.now < 0.016 * SECOND);
}

#[test]
fn impossible_times_get_no_figure() {
    for (misreport, said) in
        [(0.0, "does not grow"), (1000.0, "impossible time"), (0.001, "far below"), (0.5, "far below")]
    {
        let mut machine = Invented { misreport, ..Invented::new(&[9000.0]) };
        assert!(machine.measure_with(20.0, None)[0].is_none());
        assert!(machine.rejections[0].contains(said), "{:?}", machine.rejections);
    }
}

#[test]
fn a_random_cost_gets_its_mean_and_quartiles_despite_busy_spells() {
    let machine = Invented { variability: Variability::Random, ..Invented::new(&[1.2e6]) };
    let found = machine.busy_during(&[(0.2, 0.6), (1.0, 1.3)]).measure(10.0);
    let (cycles, quartiles) = (found.cycles.unwrap(), found.quartiles_ns.unwrap());
    assert_eq!(found.grade, Grade::Quiet);
    assert!(covers(cycles, 1.2e6) && cycles.relative_width().unwrap() < 0.06, "{cycles:?}");
    // A try takes 100 µs. A quarter of the calls need one, half need three or fewer, three quarters five or fewer.
    assert_eq!([quartiles.median, quartiles.third].map(|ns| (ns / 1e5).round()), [3.0, 5.0]);
    assert!(quartiles.first < 2.1e5 && found.as_run_ns.unwrap().value > 1.05 * found.ns.value);
}

#[test]
fn the_interval_of_a_random_cost_covers_its_mean() {
    for (variability, cycles, budget) in [
        (Variability::Random, 1.2e6, 0.3),
        (Variability::SlowAndRandom, 3e8, 16.0),
        (Variability::SlowAndRandom, 3e9, 4.0),
    ] {
        let mut machine = Invented { variability, ..Invented::new(&[cycles]) };
        let covered = (0..200).filter(|_| covers(machine.measure(budget).cycles.unwrap(), cycles)).count();
        assert!(covered >= 184, "{variability:?} in {budget} s: {covered} of 200");
    }
}

#[test]
fn a_rival_process_does_not_bias_a_random_cost_towards_short_calls() {
    let found = Invented { variability: Variability::Random, rival_slice_ns: Some(1e6), ..Invented::new(&[1.2e6]) }
        .measure(10.0);
    assert_eq!(found.grade, Grade::Noisy);
    assert!((found.cycles.unwrap().value / 1.2e6 - 1.0).abs() < 0.05, "{:?}", found.cycles);
}
