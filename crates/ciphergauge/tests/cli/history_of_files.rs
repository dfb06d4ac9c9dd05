//! `run --revision`, and `history` of stored results.

use ciphergauge_results::{Errors, Estimate, Grade, Machine, Measurement, Results, Run};

use crate::support::{Scratch, column, sha256_case};

/// Results with a figure for each size, to ±0.5%.
pub fn stored(revision: Option<&str>, machine: &str, ns: &[(u64, f64)]) -> String {
    let run = Run {
        id: format!("{revision:?}{ns:?}"),
        machine: machine.into(),
        revision: revision.map(String::from),
        ..Run::default()
    };
    let measurement = |&(bytes, ns): &(u64, f64)| {
        let ns = Estimate::with_relative_width(ns, Some(0.005));
        Measurement {
            run: Some(run.id.clone()),
            cycles: Some(ns.scaled(3.0)),
            errors: Some(Errors { within_run: 0.005, ..Errors::default() }),
            ..Measurement::new(sha256_case(machine, "mine", bytes), ns, Grade::Quiet)
        }
    };
    let (machines, measurements) =
        (vec![Machine { id: machine.into(), ..Machine::default() }], ns.iter().map(measurement).collect());
    Results { machines, measurements, runs: vec![run], ..Results::default() }.to_json()
}

#[test]
fn a_step_and_a_drift_are_told_apart_in_every_format() {
    let scratch = Scratch::new();
    let files = Vec::from_iter((0..20).map(|at| {
        let ns = [(64, if at < 12 { 100.0 } else { 104.0 }), (1024, 900.0 * 1.003_f64.powi(at)), (4096, 3000.0)];
        scratch.write(&format!("{at}.json"), stored(Some(&format!("=<v{at}>")), "ci", &ns));
        format!("{at}.json")
    }));
    let line = format!("history {}", files.join(" "));
    let answer = scratch.json(&line);
    assert_eq!([column(&answer["steps"], "revision"), column(&answer["steps"], "bytes")], [["=<v12>"], ["64"]]);
    assert_eq!(column(&answer["trends"], "bytes"), ["1024"]);
    for (found, ratio) in [("steps", 1.04), ("trends", 1.003_f64.powi(19))] {
        assert!((answer[found][0]["ratio"]["value"].as_f64().unwrap() - ratio).abs() < 1e-6);
    }
    let shown = scratch.run(&format!("{line} -o h.html -o h.csv")).expect_status(0).stdout;
    assert!(shown.starts_with("1 step and 1 drift in 20 revisions; the first slow one is =<v12>"), "{shown}");
    let [page, table] = ["h.html", "h.csv"].map(|name| String::from_utf8(scratch.read(name)).unwrap());
    assert!(page.contains("sha256, digest, 4 KiB, mine") && !page.contains("<v12>"));
    assert!(table.lines().count() == 3 && !table.contains(",=<v12>"), "{table}");

    scratch.run(&format!("import {} -o all.json", files.join(" "))).expect_status(0);
    assert_eq!(scratch.json("history all.json")["steps"], answer["steps"]);
}

#[test]
fn a_run_records_its_revision_and_a_file_without_one_goes_by_its_name() {
    let scratch = Scratch::new();
    scratch.run("run sha256 --impl ring --sizes 64 --runs 5 --revision 'v1 $x' -o a.json").expect_status(0);
    scratch.run("run sha256 --impl ring --sizes 64 --runs 5 -o b.json").expect_status(0);
    assert_eq!(column(&scratch.json("history a.json b.json")["revisions"], "revision"), ["v1 $x", "b.json"]);
    assert_eq!(column(&scratch.json("history b.json a.json --as-given")["revisions"], "revision"), ["b.json", "v1 $x"]);
    scratch.write("c.json", stored(None, "another", &[(64, 1.0)]));
    scratch.refuses("history a.json", "at least two revisions");
    scratch.refuses("history a.json c.json", "no case was measured twice on one machine");
    scratch.write("d.json", stored(None, "a third", &[(64, 2.0)]));
    assert_eq!(column(&scratch.json("history c.json d.json --label one")["steps"], "revision"), ["d.json"]);
    scratch.refuses("history a.json b.json --fail-if-slower 3%", "compare OLD NEW");
    scratch.refuses("history a.json b.json -o a.json", "would overwrite");
    scratch.refuses("run --revision ' '", "the revision is empty");
}
