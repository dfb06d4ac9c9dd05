//! A live comparison, from the scheduler's first sample to the gate's outcome.

use ciphergauge_analysis::comparison::{Gate, Outcome, Rivals, compare};
use ciphergauge_results::Results;

use crate::machine::{Invented, QUIET_LEVEL, Quirk};

const LIMIT: f64 = 0.03;

/// The outcome, and how many processes it took.
fn judged(machine: &mut Invented) -> (Outcome, usize) {
    (machine.is_thorough, machine.slowdown) = (true, Some(LIMIT));
    let results = Results {
        measurements: machine.measure_with(16.0, None).into_iter().flatten().collect(),
        ..Results::default()
    };
    let mut findings = compare(&results, &results, &Rivals::named(&results, "0", &results, "1"), None);
    (Gate { limit: LIMIT, is_strict: true }.rule(&mut findings).outcome, results.measurements[1].processes.len())
}

#[test]
fn five_per_cent_fail_and_unchanged_code_passes_at_every_length_and_without_cycles() {
    for (cycles, has_witnesses) in [(1500.0, true), (1e6, true), (15e6, true), (1500.0, false)] {
        for (factor, outcome) in [(1.0, Outcome::Passed), (1.05, Outcome::Failed)] {
            let mut machine =
                Invented { has_witnesses, layout_spread: 0.01, ..Invented::new(&[cycles, factor * cycles]) };
            assert_eq!(judged(&mut machine).0, outcome, "{factor} times {cycles}");
        }
    }
}

#[test]
fn only_an_undecided_case_gets_more_processes() {
    let processes = |factor| judged(&mut Invented { layout_spread: 0.02, ..Invented::new(&[15e6, factor * 15e6]) }).1;
    let (undecided, plain) = (processes(1.03), processes(1.5));
    assert!(undecided >= 4 * plain, "{undecided} against {plain}");
}

#[test]
fn a_rare_stall_fails_the_gate() {
    let quirk = Quirk::Stalls { every: 10_000, ns: 20e6 };
    assert_eq!(judged(&mut Invented { quirk, ..Invented::new(&[1500.0; 2]) }).0, Outcome::Failed);
}

fn never_quiet(costs: [f64; 2]) -> Invented {
    let machine = Invented { busy_swing: 0.2, remembered: Some(QUIET_LEVEL), ..Invented::new(&costs) };
    machine.busy_during(&[(0.0, 100.0)])
}

#[test]
fn a_core_that_is_never_quiet_still_passes_unchanged_code_and_fails_slower_code() {
    for cycles in [1500.0, 15e6] {
        assert_eq!(judged(&mut never_quiet([cycles; 2])).0, Outcome::Passed, "{cycles}");
        assert_eq!(judged(&mut never_quiet([cycles, 1.06 * cycles])).0, Outcome::Failed, "{cycles}");
    }
}

#[test]
fn a_busy_core_hides_no_slowdown_from_the_gate() {
    let with = |quirk| Invented { quirk, ..never_quiet([1500.0; 2]) };
    let machines = [
        (
            "added work that feels no neighbour",
            Invented { last_sensitivity: 1.0 / 1.04, ..never_quiet([1500.0, 1560.0]) },
        ),
        ("other code, as fast only while busy", Invented { last_sensitivity: 0.0, ..never_quiet([1500.0, 2700.0]) }),
        ("ageing", with(Quirk::Ages { after: 300_000, factor: 1.2 })),
        ("stalls", with(Quirk::Stalls { every: 10_000, ns: 1e6 })),
        ("slow processes", with(Quirk::SlowProcesses { share: 0.2, factor: 2.0 })),
    ];
    for (kind, mut machine) in machines {
        assert_ne!(judged(&mut machine).0, Outcome::Passed, "{kind}");
    }
}
