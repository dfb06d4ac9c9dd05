//! Short calls that always cost the same, and random ones, whatever the machine does.

use ciphergauge_results::{Grade, Measurement};
use ciphergauge_schedule::{PILOT_PROCESSES, Variability};

use crate::{
    assert_quiet_at, covers,
    machine::{Invented, QUIET_LEVEL, QUIET_WINDOW, SECOND},
    spells,
};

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
        assert!((1.0..1.1).contains(&(machine.now / SECOND)), "it waits for the whole budget, and only ends its soak");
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
fn a_rival_on_the_core_does_not_spoil_a_short_call() {
    assert_quiet_at(&Invented { rival_slice_ns: Some(3e6), ..Invented::new(&[9000.0]) }.measure(3.0), 9000.0);
}

#[test]
fn a_stale_remembered_level_heals_within_the_run() {
    let mut machine = Invented { remembered: Some(0.24), ..Invented::new(&[9000.0]) };
    assert_quiet_at(&machine.measure(16.0), 9000.0);
    assert!(machine.now < 0.6 * SECOND);
}

#[test]
fn without_witnesses_there_are_no_cycles_and_the_spread_gives_the_grade() {
    let calm = Invented { has_witnesses: false, ..Invented::new(&[9000.0]) };
    let measurement = calm.clone().measure(5.0);
    assert_eq!((measurement.grade, measurement.cycles), (Grade::Unwitnessed, None));
    assert!(covers(measurement.ns, 3000.0));
    assert_eq!(calm.busy_during(&spells(0.0137, 0.5)).measure(5.0).grade, Grade::Noisy);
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
