//! That the page loses no run, and says what each one came to, in Chromium.

use serde_json::json;

use super::{
    HANGING_WORKER,
    visit::{Visit, element},
};
use crate::{
    faults::{eventually, hung_processes, is_running, with_worker},
    support::Scratch,
};

fn start_an_endless_run() -> Option<Visit> {
    let mut visit = Visit::start(with_worker(), HANGING_WORKER)?;
    visit.choose_only(&["additive-word"]);
    visit.fill("sizes", "64");
    visit.click(".primary");
    eventually("the worker hangs", || hung_processes(&visit.scratch).len() == 2);
    Some(visit)
}

fn wait_for_jobs(visit: &mut Visit, count: usize) {
    visit.browser.wait_until(&format!("document.querySelectorAll('#underway .stop').length === {count}"));
}

fn still_runs(visit: &Visit) -> bool {
    hung_processes(&visit.scratch).iter().any(|id| is_running(id))
}

#[test]
fn neither_a_typo_nor_a_second_submission_ends_a_run_or_hides_its_stop() {
    let Some(mut visit) = start_an_endless_run() else { return };
    visit.fill("sizes", "<b>");
    visit.click(".primary");
    visit.wait_for_text(".alarm", "Error: '<b>' is not a size");
    assert_eq!(visit.browser.shown("#underway .stop").len(), 1);

    visit.choose_only(&["null"]);
    visit.fill("sizes", "64");
    visit.click(".primary");
    wait_for_jobs(&mut visit, 2);
    assert_eq!(visit.browser.shown("#underway .title"), ["Measure: additive-word", "Measure: null"]);
    assert!(still_runs(&visit));

    visit.browser.click("#underway .stop");
    eventually("the worker and its child end", || !still_runs(&visit));
    assert_eq!(visit.outcome(), "Stopped before its first figure: “Measure: additive-word”. Done.");
}

#[test]
fn a_running_job_and_the_form_outlast_a_reload_and_a_closed_page() {
    let Some(mut visit) = start_an_endless_run() else { return };
    visit.select("[name=direction]", "both");
    visit.click("details:has(#more) summary");
    visit.click("[name=zeros]");
    visit.reload();
    assert_eq!(visit.shown(".chosen button"), ["additive-word ×"]);
    assert_eq!([visit.value("[name=sizes]"), visit.value("[name=direction]")], ["64", "both"]);
    assert_eq!(visit.shown("[name=zeros]:checked").len(), 1);
    assert!(visit.browser.shown("#underway .doing")[0].contains(" in "));

    visit.browser.call("Page.navigate", json!({"url": "about:blank"}));
    visit.browser.wait_until("location.href === 'about:blank'");
    visit.browser.open(&visit.server.address);
    wait_for_jobs(&mut visit, 1);
    assert!(still_runs(&visit));
    visit.browser.click("#underway .stop");
    assert!(visit.outcome().starts_with("Stopped"));
    eventually("the worker and its child end", || !still_runs(&visit));
}

#[test]
fn a_lost_server_is_reported_with_the_remedy() {
    let Some(mut visit) = start_an_endless_run() else { return };
    wait_for_jobs(&mut visit, 1);
    visit.server.process.kill().unwrap();
    wait_for_jobs(&mut visit, 0);
    assert!(visit.browser.shown("#trouble")[0].contains("start `ciphergauge serve` again"));
}

#[test]
fn a_run_that_its_budget_cuts_short_says_so_and_by_default_there_is_no_budget() {
    let scratch = with_worker();
    // Once `slow` is there, the next start takes longer than a tiny budget and its grace.
    scratch.write("slow.sh", "if rm slow 2>/dev/null; then sleep 4; fi; exec ./worker");
    let Some(mut visit) = Visit::start(scratch, "--worker 'mine=sh slow.sh' --impl mine") else { return };
    visit.choose_only(&["additive-word"]);
    visit.fill("sizes", "64, 128, 256");
    assert_eq!(visit.submit(), "Done.");
    assert!(!visit.results()["runs"][0]["command"].as_str().unwrap().contains("--budget"));

    visit.scratch.write("slow", "");
    visit.fill("budget", "1ms");
    assert_eq!(visit.submit(), "Partial: only 1 of 3 cases measured.");
    assert!(visit.shown(".caution")[0].contains("clear “Time budget”"));
    assert!(visit.options(".earlier select").1.ends_with("(partial)"));
    let (name, report) = visit.download("Markdown");
    assert!(name == "measure-additive-word-partial.md" && report.contains("Partial"), "{name}: {report}");
}

#[test]
fn every_study_is_kept_and_saved_under_its_own_name_with_its_verdicts() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl builtin/portable") else { return };
    visit.go_to("studies");
    for paper in ["friedman-hoffman", "roe"] {
        visit.click(&format!("[value={paper}]"));
        assert!(!visit.submit().contains("Error"));
    }
    visit.reload();
    assert_eq!(visit.value("[name=study]:checked"), "roe");
    assert_eq!(visit.options(".earlier select").0.len(), 2);
    let (name, report) = visit.download("HTML");
    assert!(name.starts_with("study-roe-quick") && report.contains("smaller messages"), "{name}");

    visit.select(".earlier select", "friedman-hoffman");
    visit.reload();
    assert!(visit.outcome().starts_with("Earlier result."));
    let (name, report) = visit.download("HTML");
    assert!(name.starts_with("study-friedman-hoffman-quick") && !report.contains("smaller messages"), "{name}");
    let (name, verdicts) = visit.download("CSV");
    assert!(name.ends_with("-verdicts.csv") && verdicts.contains("undecided"), "{name}: {verdicts}");
}

#[test]
fn a_chart_can_be_saved_from_a_report_in_its_sandbox() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl ring") else { return };
    visit.fill("budget", "3s");
    visit.submit();
    let frame = visit.browser.evaluate(&format!("{}.src", element("iframe")));
    visit.browser.open(frame.as_str().unwrap());
    visit.browser.wait_until("origin === 'null' && document.querySelector('.save') !== null");
    visit.browser.click(".save [value=png]");
    let is_picture = |file: std::fs::DirEntry| file.path().extension().is_some_and(|ending| ending == "png");
    eventually("the chart is saved", || {
        visit.scratch.path("saved").read_dir().is_ok_and(|all| all.flatten().any(is_picture))
    });
}
