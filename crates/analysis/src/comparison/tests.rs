use ciphergauge_results::{
    Case, Cost, Errors, Estimate, Grade, Library, Machine, Measurement, ProcessSummary, Results, Run, Unmeasured,
};

use super::*;
use crate::statistics::trimmed_mean;

fn measured(implementation: &str, bytes: u64, cycles: f64, width: f64) -> Measurement {
    let case = Case {
        machine: "here".into(),
        algorithm: "aes-128-gcm".into(),
        implementation: implementation.into(),
        operation: "encrypt".into(),
        operation_version: Some(1),
        bytes: Some(bytes),
        threads: 1,
        ..Case::default()
    };
    Measurement {
        cycles: Some(Estimate::with_relative_width(cycles, Some(width))),
        ..Measurement::new(case, Estimate::with_relative_width(cycles / 3.0, Some(width + 0.05)), Grade::Quiet)
    }
}

fn one(cycles: f64) -> Measurement {
    measured("openssl", 64, cycles, 0.004)
}

fn changed(mut measurement: Measurement, change: impl FnOnce(&mut Measurement)) -> Measurement {
    change(&mut measurement);
    measurement
}

fn results(measurements: impl IntoIterator<Item = Measurement>) -> Results {
    let machine = Machine { id: "here".into(), cpu_model: Some("family 25".into()), ..Machine::default() };
    Results { machines: vec![machine], measurements: measurements.into_iter().collect(), ..Results::default() }
}

fn stored(old: &Results, new: &Results) -> Findings {
    compare(old, new, &Rivals::found(old, new), None)
}

fn between(old: Measurement, new: Measurement) -> Findings {
    stored(&results([old]), &results([new]))
}

fn names(findings: &Findings) -> Vec<String> {
    findings.comparisons.iter().map(|each| format!("{}>{}", each.old.implementation, each.new.implementation)).collect()
}

#[test]
fn verdicts_follow_the_interval_and_the_noise_floor() {
    use Verdict::{Faster, Same, Slower, Unsure};
    let verdicts =
        [1000.0, 1004.0, 1008.0, 1020.0, 980.0].map(|new| between(one(1000.0), one(new)).comparisons[0].verdict);
    assert_eq!(verdicts, [Same, Same, Unsure, Slower, Faster]);
    assert_eq!(between(one(1000.0), measured("openssl", 64, 1020.0, 0.05)).comparisons[0].verdict, Unsure);
}

#[test]
fn more_comparisons_widen_each_interval() {
    let side = |sizes: u64, cycles| results((1..=sizes).map(|bytes| measured("openssl", bytes, cycles, 0.01)));
    let first = |sizes| stored(&side(sizes, 1000.0), &side(sizes, 1020.0)).comparisons.remove(0);
    assert_eq!((first(1).verdict, first(50).verdict), (Verdict::Slower, Verdict::Unsure));
    let arm = |each: Comparison| (each.ratio.high.unwrap() / each.ratio.value).ln();
    // The normal quantiles of 0.9995 and 0.975.
    assert!((arm(first(50)) / arm(first(1)) - 3.2905 / 1.96).abs() < 1e-3);
}

#[test]
fn many_cases_make_a_gate_no_harder_to_pass_and_no_easier_to_fail() {
    let errors = Some(Errors { within_run: 0.015, ..Errors::default() });
    let side = |cycles| {
        results((1..=30).map(|bytes| changed(measured("openssl", bytes, cycles, 0.015), |it| it.errors = errors)))
    };
    // A ratio's own interval is ±2.1%, and ±3.4% as one of 30.
    let outcome = |cycles| {
        let mut findings = stored(&side(1000.0), &side(cycles));
        let outcome = Gate { limit: 0.03, is_strict: true }.rule(&mut findings).outcome;
        assert!(findings.comparisons.iter().all(|each| (each.ratio.high < Some(1.0)) == (cycles < 960.0)));
        outcome
    };
    use Outcome::{Failed, Inconclusive, Passed};
    assert_eq!(
        [950.0, 975.0, 1000.0, 1015.0, 1060.0, 1070.0].map(outcome),
        [Passed, Passed, Passed, Inconclusive, Inconclusive, Failed]
    );
}

#[test]
fn a_slower_clock_is_no_regression_but_a_slower_cpu_is() {
    let (old, mut new) = (results([one(900.0)]), results([changed(one(900.0), |it| it.ns = it.ns.scaled(1.5))]));
    let drifted = stored(&old, &new);
    assert_eq!((drifted.comparisons[0].verdict, drifted.comparisons[0].unit), (Verdict::Same, Unit::Cycles));
    assert_eq!(drifted.warnings, [""; 0]);
    new.machines[0].cpu_model = Some("family 6".into());
    let moved = stored(&old, &new);
    assert_eq!((moved.comparisons[0].verdict, moved.comparisons[0].unit), (Verdict::Slower, Unit::Ns));
    assert!(moved.warnings[0].contains("differ in CPU"));
}

#[test]
fn noisy_and_imported_figures_get_no_unearned_verdict() {
    let graded = |cycles, grade| between(one(1000.0), changed(one(cycles), |it| it.grade = grade));
    let verdicts = [1000.0, 1050.0, 2000.0].map(|cycles| graded(cycles, Grade::Noisy).comparisons[0].verdict);
    assert_eq!(verdicts, [Verdict::Unsure, Verdict::Unsure, Verdict::Slower]);
    let imported = between(one(1000.0), imported(2000.0 / 3.0, None, None));
    assert_eq!(
        (imported.comparisons[0].ratio, imported.comparisons[0].verdict),
        (Estimate::bare(2.0), Verdict::Unsure)
    );
    assert!(imported.warnings[0].contains("grades differ"));
}

fn imported(ns: f64, width: Option<f64>, samples: Option<u64>) -> Measurement {
    Measurement {
        samples,
        ..Measurement::new(one(1.0).case, Estimate::with_relative_width(ns, width), Grade::Imported)
    }
}

#[test]
fn a_tools_own_error_gives_a_verdict_with_room_for_what_differs_between_runs() {
    use Verdict::{Faster, Slower, Unsure};
    let judged = |ns, width| between(imported(100.0, Some(width), None), imported(ns, Some(width), None));
    let verdicts = [100.0, 103.0, 106.0, 94.0].map(|ns| judged(ns, 0.001).comparisons[0].verdict);
    assert_eq!(verdicts, [Unsure, Unsure, Slower, Faster]);
    assert_eq!(judged(106.0, 0.05).comparisons[0].verdict, Unsure);
    assert!(judged(106.0, 0.001).warnings.concat().contains("3% more"));
}

#[test]
fn a_lucky_error_among_wide_ones_gives_no_verdict() {
    let verdict = |others: f64| {
        let side =
            |ns| {
                let cases = [(ns, 0.005), (100.0, others), (100.0, others)].into_iter().zip(1..);
                results(cases.map(|((ns, width), bytes)| {
                    changed(imported(ns, Some(width), None), |it| it.case.bytes = Some(bytes))
                }))
            };
        stored(&side(100.0), &side(115.0)).comparisons[0].verdict
    };
    assert_eq!([0.005, 0.15].map(verdict), [Verdict::Slower, Verdict::Unsure]);
}

#[test]
fn few_repeats_widen_faster_with_more_comparisons() {
    let arm = |samples| {
        let sized = |bytes| changed(imported(100.0, Some(0.1), samples), |it| it.case.bytes = Some(bytes));
        let side = results((1..=10).map(sized));
        stored(&side, &side).comparisons[0].ratio.high.unwrap().ln() / 2_f64.sqrt()
    };
    // The quantiles of 0.9975 and 0.975, of the normal distribution and of Student's with 2 degrees of freedom.
    for (samples, strict, usual) in [(None, 2.807, 1.96), (Some(3), 14.089, 4.303)] {
        let error: f64 = 0.1 / usual;
        assert!((arm(samples) - f64::hypot(strict * error, (3.0 * error).ln_1p())).abs() < 1e-3);
    }
}

#[test]
fn separate_runs_of_a_tool_give_a_verdict_from_their_spread() {
    let side = |times: [f64; 3]| results(times.map(|ns| imported(ns, None, None)));
    let verdict = |new| stored(&side([99.0, 100.0, 101.0]), &side(new)).comparisons[0].verdict;
    assert_eq!([[119.0, 120.0, 121.0], [105.0, 120.0, 135.0]].map(verdict), [Verdict::Slower, Verdict::Unsure]);
}

#[test]
fn jobs_in_flight_are_not_held_against_a_lone_call() {
    let in_flight = Some(ciphergauge_results::InFlight { calls: Some(8) });
    let findings =
        between(imported(100.0, Some(0.01), None), Measurement { in_flight, ..imported(20.0, Some(0.01), None) });
    assert_eq!((findings.comparisons[0].verdict, findings.comparisons[0].same_operation), (Verdict::Unsure, false));
    assert!(findings.warnings.concat().contains("with 8 jobs in flight"));
}

#[test]
fn different_operations_get_a_warning_and_no_verdict() {
    let changes: [fn(&mut Case); 3] = [
        |case| case.operation_version = Some(2),
        |case| case.fresh_key = true,
        |case| case.operation = "stream".into(),
    ];
    for change in changes {
        let findings = between(one(1000.0), changed(one(8000.0), |it| change(&mut it.case)));
        assert_eq!(findings.comparisons[0].ratio, Estimate::bare(8.0));
        assert!(findings.warnings[0].contains("operations differ"));
        assert!(!Gate { limit: 10.0, is_strict: false }.rule(&mut findings.clone()).passed);
    }
    let reversed = between(one(1000.0), changed(one(1000.0), |it| it.case.operation = "decrypt".into()));
    assert_eq!((reversed.comparisons.len(), reversed.only_old.len(), reversed.only_new.len()), (0, 1, 1));

    let fresh = changed(one(8000.0), |it| it.case.fresh_key = true);
    let closest = stored(&results([one(1000.0)]), &results([fresh.clone(), one(1000.0)]));
    assert_eq!((closest.comparisons[0].verdict, closest.only_new), (Verdict::Same, vec![fresh.case]));
}

#[test]
fn implementations_are_matched_only_where_it_is_no_guess() {
    let side = |names: &[&str]| {
        let library = |name: &&str| Library {
            implementation: (*name).into(),
            name: if name.starts_with('v') { "OpenSSL" } else { name }.into(),
            ..Library::default()
        };
        let run = Run { libraries: names.iter().map(library).collect(), ..Run::default() };
        Results { runs: vec![run], ..results(names.iter().map(|name| measured(name, 64, 900.0, 0.01))) }
    };
    let matched = |old, new| names(&stored(&side(old), &side(new)));
    assert_eq!(matched(&["ring"], &["botan"]), ["ring>botan"]);
    assert_eq!(matched(&["go", "ring"], &["botan", "go"]), ["go>go"]);
    assert_eq!(matched(&["go", "v1"], &["go", "v3"]), ["go>go", "v1>v3"]);
    assert_eq!(matched(&["go", "ring"], &["botan"]), [""; 0]);

    let all = side(&["builtin/avx2", "builtin/portable", "go", "go/noaccel"]);
    let named = |old, new| names(&compare(&all, &all, &Rivals::named(&all, old, &all, new), None));
    assert_eq!(named("builtin/portable", "builtin"), ["builtin/portable>builtin/avx2"]);
    assert_eq!(named("builtin", "GO"), ["builtin/avx2>go", "builtin/portable>go"]);
}

#[test]
fn each_of_several_machines_goes_with_itself() {
    let on = |machine: &str, cycles| changed(one(cycles), |it| it.case.machine = machine.into());
    let findings = stored(&results([on("a", 100.0), on("b", 900.0)]), &results([on("c", 100.0), on("b", 900.0)]));
    assert_eq!(findings.comparisons.iter().map(|each| each.ratio.value).collect::<Vec<_>>(), [1.0]);
    assert_eq!((&*findings.only_old[0].machine, &*findings.only_new[0].machine), ("a", "c"));
}

#[test]
fn repeats_that_disagree_decide_nothing() {
    let noisy = changed(one(5000.0), |it| it.grade = Grade::Noisy);
    let findings = stored(&results([one(1000.0), noisy, one(1100.0)]), &results([one(1100.0)]));
    assert_eq!((findings.comparisons[0].old_cost, findings.comparisons[0].verdict), (1050.0, Verdict::Unsure));
}

#[test]
fn a_change_is_put_down_to_the_fixed_or_the_per_byte_cost() {
    let line = |fixed: f64, per_byte: f64| {
        results([16, 1024, 16_384].map(|bytes| measured("openssl", bytes, fixed + per_byte * bytes as f64, 0.002)))
    };
    let causes = |new: Results| {
        let findings = stored(&line(300.0, 0.5), &new);
        findings.comparisons.iter().map(|each| each.cause.map_or("", Cause::name)).collect::<Vec<_>>()
    };
    assert_eq!(causes(line(800.0, 0.5)), ["fixed"; 3]);
    assert_eq!(causes(line(300.0, 0.55)), ["", "per-byte", "per-byte"]);
    assert_eq!(causes(line(600.0, 1.0)), ["fixed", "both", "per-byte"]);

    let (old, new) = (line(300.0, 0.5), line(800.0, 0.5));
    let findings = compare(&old, &new, &Rivals::found(&old, &new), Some(16_384));
    let Attribution { sizes, fixed: Some(fixed), per_byte: Some(per_byte), .. } = findings.attributions[0] else {
        panic!()
    };
    assert_eq!((findings.comparisons.len(), findings.only_old.len(), sizes), (2, 0, [16, 16_384]));
    assert!((fixed.new - 800.0).abs() < 1e-6 && (per_byte.new - 0.5).abs() < 1e-9);
    assert_eq!((fixed.verdict, per_byte.verdict), (Verdict::Slower, Verdict::Same));
}

#[test]
fn a_large_change_in_fixed_cost_does_not_spill_into_the_per_byte_cost() {
    let side = |small, large| results([measured("a", 16, small, 0.001), measured("a", 16_384, large, 0.001)]);
    let Attribution { fixed, per_byte, .. } = stored(&side(313.0, 9078.0), &side(936.0, 9823.0)).attributions[0];
    assert_eq!([fixed, per_byte].map(|shift| shift.unwrap().verdict), [Verdict::Slower, Verdict::Unsure]);
}

#[test]
fn the_gate_tests_the_low_end_and_fails_doubt_only_when_strict() {
    let passes = |cycles, width| {
        let findings = between(one(1000.0), measured("openssl", 64, cycles, width));
        [false, true].map(|is_strict| Gate { limit: 0.03, is_strict }.rule(&mut findings.clone()).passed)
    };
    assert_eq!(passes(1020.0, 0.004), [true, true]);
    assert_eq!(passes(1040.0, 0.004), [false, false]);
    assert_eq!(passes(1040.0, 0.02), [true, false], "slower, but perhaps within the limit");
    assert_eq!(passes(1040.0, 0.2), [true, false], "unsure");
}

/// One run of 12 sizes, whose moments move both sides by up to 5%, and whose layouts move each by up to 1% or by 40%.
fn simulated(random: &mut fastrand::Rng, slowdown: f64) -> Findings {
    let mut run = results([]);
    for bytes in 1..=12 {
        let moments: Vec<f64> = (0..20).map(|_| 1.0 + 0.05 * random.f64()).collect();
        for (name, cost) in [("old", 1000.0), ("new", 1000.0 * slowdown)] {
            let mut layout = || if random.f64() < 0.02 { 1.4 } else { 1.0 + 0.01 * random.f64() };
            let costs: Vec<f64> = moments.iter().map(|moment| cost * moment * layout()).collect();
            let centre = trimmed_mean(&costs);
            let width = (centre.half_width().unwrap() / centre.value).hypot(0.005);
            let summary = |(process, cycles): (u32, &f64)| ProcessSummary {
                process,
                ns: 1.0,
                cycles: Some(*cycles),
                samples: 16,
            };
            let processes = (0..).zip(&costs).map(summary).collect();
            run.measurements.push(Measurement {
                run: Some("one".into()),
                processes,
                ..measured(name, bytes, centre.value, width)
            });
        }
    }
    compare(&run, &run, &Rivals::named(&run, "old", &run, "new"), None)
}

#[test]
fn pairing_drops_what_both_sides_share_and_keeps_its_confidence() {
    let mut random = fastrand::Rng::with_seed(7);
    let covers = |each: &Comparison| each.paired && each.ratio.low <= Some(1.0) && Some(1.0) <= each.ratio.high;
    assert!((0..20).filter(|_| !simulated(&mut random, 1.0).comparisons.iter().all(covers)).count() <= 1);
    assert!(simulated(&mut random, 1.02).comparisons.iter().all(|each| each.verdict == Verdict::Slower));
}

#[test]
fn cases_that_differ_in_an_option_are_neither_matched_nor_pooled() {
    let cold = |cycles| changed(one(cycles), |each| each.case.options = [("cold".into(), "1".into())].into());
    assert_eq!(names(&between(one(100.0), cold(300.0))).len(), 0);
    assert_eq!(names(&stored(&results([one(100.0), cold(300.0)]), &results([cold(300.0), one(100.0)]))).len(), 2);
}

fn with_errors(cycles: f64, between_runs: f64) -> Measurement {
    let errors = Errors { within_run: 0.002, between_runs, method: 0.004, clock_drift: 0.05 };
    Measurement { errors: Some(errors), ..measured("openssl", 64, cycles, errors.without_drift()) }
}

#[test]
fn a_larger_slowdown_never_has_a_better_outcome() {
    use Outcome::{Failed, Inconclusive, Passed};
    let ruling = |cycles| Gate { limit: 0.03, is_strict: true }.rule(&mut between(one(1000.0), one(cycles)));
    let mut outcomes = Vec::from_iter((950..1100).map(|cycles| ruling(cycles.into()).outcome));
    outcomes.dedup();
    assert_eq!(outcomes, [Passed, Inconclusive, Failed]);
    assert!(ruling(1008.0).passed, "it is unsure, but wholly under the limit");
}

#[test]
fn a_case_that_was_not_reached_keeps_the_gate_from_passing() {
    let (old, mut new) = (results([one(1000.0)]), results([one(1000.0)]));
    let case = measured("openssl", 16_384, 1.0, 0.0).case;
    new.skipped.push(Unmeasured { case, reason: "the budget ran out first".into() });
    let ruling = Gate { limit: 0.03, is_strict: false }.rule(&mut stored(&old, &new));
    assert_eq!((ruling.outcome, ruling.undecided, ruling.passed), (Outcome::Inconclusive, 1, true));
}

#[test]
fn stored_figures_allow_for_their_error_between_runs() {
    let verdict = |error| between(with_errors(1000.0, error), with_errors(1020.0, error)).comparisons[0].verdict;
    assert_eq!([0.002, 0.02].map(verdict), [Verdict::Slower, Verdict::Unsure]);
}

#[test]
fn a_file_of_medians_is_held_against_medians() {
    let median = Some(Cost { ns: one(1000.0).ns, cycles: one(1000.0).cycles });
    let stalling = changed(with_errors(4700.0, 0.01), |each| each.behaviour.median = median);
    let findings = between(one(1000.0), stalling.clone());
    assert_eq!(findings.comparisons[0].verdict, Verdict::Same);
    assert!(
        findings.warnings[0].contains("median is held against median") && findings.warnings[0].contains("aes-128-gcm")
    );
    assert_eq!(between(with_errors(1000.0, 0.01), stalling).comparisons[0].ratio.value, 4.7);
}

#[test]
fn a_gross_slowdown_is_slower_however_few_and_unlike_its_processes() {
    let process = |process, cycles: f64| ProcessSummary { process, ns: cycles / 3.0, cycles: Some(cycles), samples: 9 };
    let erratic = changed(with_errors(65e3, 0.5), |new| {
        (new.grade, new.processes) = (Grade::Noisy, vec![process(0, 40e3), process(1, 90e3)]);
        new.cycles = Some(Estimate { value: 65e3, low: Some(18e3), high: Some(400e3) });
    });
    assert_eq!(between(one(1000.0), erratic).comparisons[0].verdict, Verdict::Slower);
}
