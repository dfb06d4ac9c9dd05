//! Calls that outlast the time between two readings of the witnesses.

use ciphergauge_results::Grade;

use crate::{covers, machine::Invented, spells};

#[track_caller]
fn assert_sharp(mut machine: Invented, widest: f64) {
    let measurement = machine.measure(4.0);
    let cycles = measurement.cycles.unwrap();
    assert_eq!(measurement.grade, Grade::Quiet);
    assert!(covers(cycles, machine.costs[0]) && cycles.relative_width().unwrap() < widest, "{cycles:?}");
}

#[test]
fn a_long_call_is_witnessed_from_inside() {
    for cycles in [12e6, 100e6] {
        assert_sharp(Invented::new(&[cycles]), 0.02);
        assert_sharp(Invented::new(&[cycles]).busy_during(&spells(0.19, 0.5)), 0.03);
    }
}

#[test]
fn a_rival_on_the_core_is_taken_off_a_long_call() {
    assert_sharp(Invented { rival_slice_ns: Some(3e6), ..Invented::new(&[30e6]) }, 0.02);
}

#[test]
fn a_call_that_outlasts_every_quiet_spell_still_has_an_interval_that_covers() {
    let measurement = Invented::new(&[300e6]).busy_during(&spells(0.05, 0.5)).measure(4.0);
    assert!(covers(measurement.cycles.unwrap(), 300e6), "{measurement:?}");
}

#[test]
fn without_ticks_a_long_call_is_unwitnessed_and_a_rival_spoils_it() {
    let machine = Invented { has_ticks: false, ..Invented::new(&[30e6]) };
    let crowded = Invented { rival_slice_ns: Some(3e6), ..machine.clone() };
    for (mut machine, grade) in [(machine, Grade::Unwitnessed), (crowded, Grade::Noisy)] {
        let measurement = machine.measure(3.0);
        assert_eq!(measurement.grade, grade);
        assert!(covers(measurement.cycles.unwrap(), 30e6));
    }
}
