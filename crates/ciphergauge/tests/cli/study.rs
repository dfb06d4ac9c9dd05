use serde_json::Value;

use crate::{
    run::BRIEFLY,
    support::{Scratch, column},
};

/// Its verdicts rest on sizes and on what is missing, so that no machine is too busy for them.
const STUDY: &str = r#"
title = "Mine <script>"
unavailable = ["The abacus: it was not found."]

[[experiments]]
name = "main"
algorithms = ["md5", "sha0"]
implementations = ["slide-rule", "builtin/portable|rustcrypto"]
sizes = [64, 128]
zeros = true
quick.sizes = 64

[[claims]]
claim = "The largest message has 128 bytes"
value = "bytes[md5]"
about = 128

[[claims]]
claim = "Hashing takes no time"
published = "0 s"
value = "time"
each = ["md5", "sha0"]
below = 0

[[claims]]
claim = "A slide rule is slow"
value = "time[md5 slide-rule] / time[md5]"
above = 1

[[tables]]
title = "Times"
rows = ["50%_a = md5", "sha0"]
columns = [{ heading = "then", published = ["1.250", 7] }, { heading = "{implementation}", value = "time / ns" }]
figures = [{ title = "Then and now", axis = "time", unit = "ns" }]
"#;

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mine.toml", STUDY);
    scratch
}

fn text(scratch: &Scratch, name: &str) -> String {
    String::from_utf8(scratch.read(name)).unwrap()
}

#[test]
fn a_study_uses_what_is_present_and_is_rendered_again_from_its_results() {
    let scratch = scratch();
    let answer = scratch.json(&format!("study mine.toml {BRIEFLY} -o kept.json -o first.html"));
    assert_eq!(column(&answer["claims"], "holds"), ["true", "false", "null"]);
    assert_eq!((&answer["claims"][1]["study"], &answer["claims"][1]["published"]), (&"mine".into(), &"0 s".into()));
    assert!(column(&answer["claims"], "measured")[1].contains("in builtin/portable and rustcrypto"));
    let missing = column(&answer["missing"], "reason").join("\n");
    assert!(
        missing.contains("slide-rule (md5, sha0): unknown implementation") && missing.contains("abacus"),
        "{missing}"
    );

    let page = text(&scratch, "first.html");
    assert!(page.contains("1.250") && page.contains("Then and now") && !page.contains("Mine <script>"));
    assert_eq!(scratch.json("study mine.toml --from kept.json -o again.html"), answer);
    assert_eq!(text(&scratch, "again.html"), page);
    scratch.refuses("study roe --from kept.json", "no run of 'roe'");
}

#[test]
fn a_quick_run_says_in_every_format_that_it_is_scaled_down() {
    let scratch = scratch();
    let files = ["a.html", "a.md", "a.tex", "a.csv", "a.svg"];
    let ran = scratch.run(&format!("study mine.toml --quick {BRIEFLY} -o {}", files.join(" -o "))).expect_status(0);
    assert!(ran.stdout.contains("Scaled down"), "{}", ran.stdout);
    files.into_iter().for_each(|file| assert!(text(&scratch, file).contains("Scaled down"), "{file}"));
}

#[test]
fn the_csv_file_holds_the_tables_and_then_every_verdict() {
    let scratch = scratch();
    let claims = scratch.run(&format!("study mine.toml {BRIEFLY} --format csv -o a.csv")).expect_status(0).stdout;
    let file = text(&scratch, "a.csv");
    assert!(claims.starts_with("study,claim,published,measured,holds,test,reason,scaled_down,verdict\n"), "{claims}");
    assert!(claims.lines().nth(2).unwrap().ends_with(",false,below 0,,false,does not hold"), "{claims}");
    assert!(file.ends_with(&claims), "{file}");
    for row in ["no.,verdict,claim,", "2,does not hold,Hashing takes no time,", "50%_a,1.250,"] {
        assert!(file.lines().any(|line| line.starts_with(row)), "{row}\n{file}");
    }
}

#[test]
fn a_users_worker_joins_the_study_or_takes_its_place() {
    let worker = format!("--worker 'a|b={} worker rustcrypto'", env!("CARGO_BIN_EXE_ciphergauge"));
    let implementations = |flags: &str| {
        let results = scratch().run(&format!("study mine.toml --quick {BRIEFLY} {flags} -o -")).expect_status(0).json();
        column(&results["measurements"], "implementation")
    };
    assert_eq!(implementations(&worker), ["rustcrypto", "a|b", "builtin/portable"]);
    assert_eq!(implementations(&format!("{worker} --impl 'a|b'")), ["a|b"]);
}

#[test]
fn a_paper_runs_from_its_printed_file() {
    let scratch = Scratch::new();
    scratch.write("copy.toml", scratch.run("study friedman-hoffman --print").expect_status(0).stdout);
    let answer = scratch.json(&format!("study copy.toml --quick --impl builtin/portable {BRIEFLY}"));
    let claim = |begins: &str| {
        answer["claims"]
            .as_array()
            .unwrap()
            .iter()
            .find(|each| each["claim"].as_str().unwrap().starts_with(begins))
            .unwrap()
    };
    assert_eq!(claim("The time per word")["values"].as_array().unwrap().len(), 5);
    assert_eq!((&claim("In FORTRAN")["holds"], &answer["scaled_down"]), (&Value::Null, &true.into()));
}

#[test]
fn bad_usage_is_refused_before_any_timing() {
    let scratch = scratch();
    scratch.refuses("study row", "did you mean roe");
    scratch.refuses("study absent.toml", "cannot be read");
    scratch.refuses("study all -o report.pdf", ".json for the results file");
    scratch.refuses("study all -o nowhere/report.html", "create its folder first");
    scratch.refuses("study all --impl opensl", "did you mean openssl");
    scratch.refuses("study all --worker mine=./absent", "'mine' is missing");
    scratch.write("cut.json", "{\"format\": 1, \"machines\": [");
    scratch.refuses("study all --from cut.json", "truncated");
    scratch.refuses("study all --from cut.json -o cut.json", "would overwrite");
    scratch.write("typo.toml", STUDY.replace("about =", "abuot ="));
    scratch.refuses("study typo.toml", "line 16");
    scratch.write("code.toml", STUDY.replace("quick.sizes = 64", "quick.workers.mine = 'true'"));
    scratch.refuses("study code.toml", "--trust-plan");
    scratch.write("nobody.toml", STUDY.replace("builtin/portable|rustcrypto", "abacus"));
    scratch.refuses("study nobody.toml", "nothing could be measured");
}

#[cfg(unix)]
#[test]
fn an_interrupted_study_keeps_its_finished_experiments() {
    let scratch = Scratch::new();
    // The second experiment's worker interrupts its parent, as Ctrl-C would.
    let second = "[[experiments]]\nname = 'late'\nalgorithms = 'md4'\nimplementations = 'stop'\n\
        workers.stop = \"sh -c 'kill -INT $PPID; sleep 5'\"\n\
        [[claims]]\nclaim = 'Never reached'\nvalue = 'time[md4]'\nabove = 0\n";
    scratch.write("two.toml", format!("{STUDY}{second}"));
    let ran =
        scratch.run(&format!("study two.toml --trust-plan {BRIEFLY} -o kept.json --format json")).expect_status(130);
    assert_eq!(column(&ran.json()["claims"], "holds"), ["true", "false", "null", "null"]);
    assert!(scratch.run("study two.toml --from kept.json").expect_status(0).stdout.contains("interrupted"));
}
