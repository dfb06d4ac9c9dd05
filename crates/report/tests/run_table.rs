use ciphergauge_report::{results_csv, run_document};
use ciphergauge_results::{Case, Estimate, Grade, Measurement, Results, Unmeasured};

fn case(implementation: &str) -> Case {
    let (algorithm, operation) = ("des-ecb".into(), "encrypt".into());
    Case {
        algorithm,
        implementation: implementation.into(),
        operation,
        bytes: Some(2048),
        threads: 1,
        ..Case::default()
    }
}

fn measured(implementation: &str, ns: f64, grade: Grade) -> Measurement {
    let cycles = Some(Estimate::with_relative_width(3.0 * ns, Some(0.005)));
    Measurement { cycles, ..Measurement::new(case(implementation), Estimate::bare(ns), grade) }
}

#[test]
fn the_fastest_comes_first_and_doubts_are_shown() {
    let slow = Measurement { notes: vec!["Busy.".into()], ..measured("slow", 20_480.0, Grade::Noisy) };
    let failures = vec![Unmeasured { case: case("broken"), reason: "wrong answer".into() }];
    let results =
        Results { measurements: vec![slow, measured("fast", 1024.0, Grade::Quiet)], failures, ..Results::default() };
    let markdown = run_document(&results).to_markdown();
    let lines: Vec<&str> = markdown.lines().skip(2).collect();
    assert_eq!(lines[0], "### des-ecb, encrypt (broken: the key is short enough to search)");
    assert_eq!(lines[2], "| size | implementation | MB/s | time | cycles/B | 95% | grade |");
    assert_eq!(lines[4], "| 2 KiB | fast | 2,000 | 1.02 µs | 1.50 | ±0.5% | quiet |");
    assert_eq!(lines[5], "| 2 KiB | slow | 100 | 20.5 µs | 30.0 | ±0.5% | noisy (1) |");
    assert!(lines.contains(&"- (1) Busy.") && lines.contains(&"- broken (des-ecb): wrong answer"));
    assert!(results_csv(&results).ends_with(",failed,wrong answer\n"));
}

#[test]
fn a_skipped_case_is_told_apart_from_its_measured_neighbours() {
    let skipped =
        ["some", "none"].map(|name| Unmeasured { case: Case { threads: 2, ..case(name) }, reason: "serial".into() });
    let results = Results {
        measurements: vec![measured("some", 1.0, Grade::Quiet)],
        skipped: skipped.into(),
        ..Results::default()
    };
    let markdown = run_document(&results).to_markdown();
    assert!(
        markdown.ends_with("- some (des-ecb encrypt at 2 KiB on 2 threads): serial\n- none (des-ecb): serial\n"),
        "{markdown}"
    );
}

#[test]
fn a_label_stays_text() {
    let labels = ["<script>", "=1+1", "a|b_c", "\x1b[2J", "x,\"y\""];
    let results =
        Results { measurements: labels.map(|label| measured(label, 1.0, Grade::Quiet)).into(), ..Results::default() };
    let (document, csv) = (run_document(&results), results_csv(&results));
    assert!(document.to_markdown().contains("| &lt;script&gt; |") && document.to_markdown().contains(r"| a\|b\_c |"));
    assert!(!document.to_terminal(80).contains("\x1b[2J"));
    assert!(csv.contains(",'=1+1,") && csv.contains(r#","x,""y""","#));
}
