//! Code whose mean cost is not that of a short batch on one input in a young process.

use ciphergauge_results::{Grade, Inputs, Measurement};

use crate::{
    assert_quiet_at, covers,
    machine::{Invented, QUIET_LEVEL, Quirk},
    spells,
};

/// 500 ns a call.
const CYCLES: f64 = 1500.0;

fn users_code(quirk: Quirk) -> Invented {
    Invented { quirk, is_thorough: true, ..Invented::new(&[CYCLES]) }
}

/// On a quiet machine, on one with busy spells, and from a worker that cannot soak by itself.
#[track_caller]
fn assert_mean(quirk: Quirk, ns: f64, said: &str) -> Measurement {
    let busy = users_code(quirk).busy_during(&spells(0.047, 0.3));
    let measured = [users_code(quirk), busy, Invented { can_soak: false, ..users_code(quirk) }].map(|mut machine| {
        let measurement = machine.measure(16.0);
        let cycles = measurement.cycles.unwrap();
        assert!(covers(cycles, 3.0 * ns) && cycles.relative_width().unwrap() < 0.2, "{cycles:?} for {quirk:?}");
        measurement
    });
    assert_eq!(measured[0].grade, Grade::Quiet);
    assert!((measured[0].ns.value / ns - 1.0).abs() < 0.03, "{:?}", measured[0].ns);
    assert!(measured[0].notes.concat().contains(said), "{:?}", measured[0].notes);
    measured[0].clone()
}

#[test]
fn regular_stalls_are_in_the_mean_with_their_rate_and_size() {
    for (every, ns) in [(1000, 1e6), (10_000, 20e6), (20_000, 2e6), (400, 40e3)] {
        let behaviour = assert_mean(Quirk::Stalls { every, ns }, 500.0 + ns / every as f64, "stalls").behaviour;
        let stalls = behaviour.stalls.unwrap();
        assert!(
            (stalls.every_calls / every as f64 - 1.0).abs() < 0.15 && (stalls.ns / ns - 1.0).abs() < 0.15,
            "{stalls:?}"
        );
        assert!(covers(behaviour.median.unwrap().cycles.unwrap(), CYCLES) || every < 500);
    }
}

#[test]
fn sleep_is_timed_by_the_wall_clock() {
    assert_mean(Quirk::Sleeps { every: 1000, ns: 1e6 }, 1500.0, "sleeps or waits");
    let waiting_ns = assert_mean(Quirk::Sleeps { every: 1, ns: 80e3 }, 80.5e3, "sleeps or waits").behaviour.waiting_ns;
    assert!((waiting_ns.unwrap() / 80e3 - 1.0).abs() < 0.02);
}

#[test]
fn inputs_are_varied() {
    assert_mean(Quirk::SlowInputs { ns: 10e3 }, 5500.0, "repeated input");
    let repeated = assert_mean(Quirk::Remembers, 500.0, "faster on a repeated input").behaviour.repeated_input;
    assert!(repeated.unwrap().ns.value < 10.0);
}

#[test]
fn a_worker_that_cannot_vary_is_marked() {
    let measurement = Invented { can_vary: false, ..users_code(Quirk::Remembers) }.measure(16.0);
    assert_eq!(measurement.behaviour.inputs, Some(Inputs::Repeated));
    assert!(measurement.notes.concat().contains("cannot vary"));
}

#[test]
fn the_later_cost_of_code_that_ages_is_given() {
    assert_mean(Quirk::Ages { after: 20_000, factor: 2.0 }, 1000.0, "with age");
}

#[test]
fn background_threads_are_counted() {
    assert_mean(Quirk::Background { ns: 5000.0 }, 5500.0, "background threads");
}

#[test]
fn slow_processes_are_covered_and_named() {
    let mut machine = users_code(Quirk::SlowProcesses { share: 0.2, factor: 5.0 });
    let is_right = |measurement: &Measurement| {
        measurement.behaviour.slow_processes.is_some() && covers(measurement.cycles.unwrap(), 1.8 * CYCLES)
    };
    assert!((0..20).filter(|_| is_right(&machine.measure(16.0))).count() >= 19);
}

#[test]
fn a_stall_too_rare_to_count_is_not_quiet() {
    let measurement = users_code(Quirk::Stalls { every: 300_000, ns: 150e6 }).measure(16.0);
    assert!(measurement.grade == Grade::Noisy && measurement.behaviour.is_erratic, "{measurement:?}");
    assert!(measurement.notes.concat().contains("too rare"));
}

#[test]
fn a_neighbour_is_never_blamed_on_steady_code() {
    for (period, share) in [(0.003, 0.1), (0.011, 0.5), (0.13, 0.6), (0.4, 0.3)] {
        for rival_slice_ns in [None, Some(3e6)] {
            let busy = users_code(Quirk::None).busy_during(&spells(period, share));
            let measurement = Invented { rival_slice_ns, ..busy }.measure(16.0);
            assert_quiet_at(&measurement, CYCLES);
            assert_eq!((measurement.behaviour.median, &measurement.notes[..]), (None, &[][..]));
            assert!(measurement.behaviour.soak.unwrap().ns >= 200e6);
        }
    }
}

#[test]
fn a_stall_in_every_batch_or_every_other_is_covered_and_blamed_on_nothing_else() {
    let is_missed = |every: &u64| {
        let measurement = users_code(Quirk::Stalls { every: *every, ns: 300.0 * *every as f64 }).measure(16.0);
        assert_eq!((measurement.behaviour.ageing, measurement.behaviour.repeated_input), (None, None), "{every}");
        !covers(measurement.cycles.unwrap(), 2400.0)
    };
    let missed = Vec::from_iter((30..500).step_by(17).filter(is_missed));
    assert!(missed.len() <= 2, "under 90% of 28 intervals cover: {missed:?}");
}

#[test]
fn a_busy_core_does_not_make_the_batches_that_slept_stand_for_all() {
    for (every, busy_share) in [(300, 0.9), (500, 0.9), (2500, 0.97), (500, 1.0)] {
        let sleeping = users_code(Quirk::Sleeps { every, ns: 500.0 * every as f64 });
        let mut machine = Invented { remembered: Some(QUIET_LEVEL), ..sleeping }.busy_during(&spells(0.1, busy_share));
        let measurement = machine.measure(8.0);
        assert!(covers(measurement.ns, 1000.0), "{every}: {:?}", measurement.ns);
        assert_eq!(measurement.behaviour.ageing, None, "{every}");
    }
}

#[test]
fn what_no_neighbour_could_cause_counts_even_on_a_busy_core() {
    let busy_after = |seconds, quirk| users_code(quirk).busy_during(&[(seconds, 100.0)]).measure(8.0);
    let aged = busy_after(0.03, Quirk::Ages { after: 20_000, factor: 3.0 });
    assert!(aged.behaviour.ageing.is_some() && covers(aged.cycles.unwrap(), 3.0 * CYCLES), "{:?}", aged.cycles);
    let is_seen = |seed: &u64| {
        let mut machine = users_code(Quirk::SlowProcesses { share: 0.2, factor: 5.0 }).busy_during(&[(0.03, 100.0)]);
        machine.random.seed(*seed);
        covers(machine.measure(8.0).cycles.unwrap(), 1.8 * CYCLES)
    };
    assert!((0..10).filter(is_seen).count() >= 8);
}

#[test]
fn slow_processes_are_named_and_never_called_ageing_where_few_were_quiet() {
    let is_right = |seed: &u64| {
        let slow = users_code(Quirk::SlowProcesses { share: 0.4, factor: 7.0 });
        let mut machine = Invented { remembered: Some(QUIET_LEVEL), ..slow }.busy_during(&[(0.015, 100.0)]);
        machine.random.seed(*seed);
        let measurement = machine.measure(8.0);
        assert_eq!(measurement.behaviour.ageing, None, "{seed}");
        covers(measurement.cycles.unwrap(), 3.4 * CYCLES) && measurement.notes.concat().contains("process")
    };
    assert!((0..20).filter(is_right).count() >= 19);
}

#[test]
fn ageing_shows_where_every_quiet_spell_is_far_shorter_than_a_soak() {
    for seed in 0..5 {
        let ageing = users_code(Quirk::Ages { after: 100_000, factor: 1.2 });
        let mut machine = Invented { remembered: Some(QUIET_LEVEL), ..ageing }.busy_during(&spells(0.1, 0.93));
        machine.random.seed(seed);
        let measurement = machine.measure(8.0);
        assert!(measurement.behaviour.ageing.is_some(), "{seed}: {:?}", measurement.notes);
        assert!(covers(measurement.cycles.unwrap(), 1.2 * CYCLES), "{seed}: {:?}", measurement.cycles);
    }
}

#[test]
fn a_figure_is_not_quiet_if_the_core_was_quiet_only_before_the_soaks() {
    let mut machine = users_code(Quirk::Ages { after: 100_000, factor: 1.2 }).busy_during(&[(0.1, 100.0)]);
    let measurement = machine.measure(8.0);
    assert_eq!(measurement.grade, Grade::Noisy);
    assert!(measurement.notes.concat().contains("rises with age is not ruled out"), "{:?}", measurement.notes);
    assert!(covers(measurement.cycles.unwrap(), 1.2 * CYCLES), "{:?}", measurement.cycles);
}
