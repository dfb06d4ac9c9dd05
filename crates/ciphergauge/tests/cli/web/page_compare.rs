//! The page's comparisons, in Chromium.

use serde_json::{Value, json};

use super::visit::{Visit, element};
use crate::{import::openssl_speed, support::Scratch};

/// A results file of a run that began at this hour and reached this rate.
pub fn write_results(scratch: &Scratch, name: &str, hour: u32, rate: &str) {
    scratch.write("speed.txt", openssl_speed(rate, "90000.00k"));
    let mut results: Value = scratch.json("import speed.txt -o imported.json");
    results["runs"][0]["started"] = format!("2024-05-01T{hour:02}:00:00Z").into();
    scratch.write(name, results.to_string());
    std::fs::remove_file(scratch.path("imported.json")).unwrap();
}

fn start() -> Option<Visit> {
    let mut visit = Visit::start(Scratch::new(), "--impl builtin/portable")?;
    visit.go_to("compare");
    Some(visit)
}

/// The names of the old side and the new, once there are this many to choose from.
fn sides(visit: &mut Visit, sources: usize) -> [String; 2] {
    visit.browser.wait_until(&format!("{}.children.length === {sources}", element("#sources")));
    visit.outcome();
    ["[name=old]", "[name=new]"].map(|side| visit.options(side).1.split(',').next().unwrap().to_owned())
}

#[test]
fn files_that_are_chosen_together_take_their_sides_by_name_or_else_by_their_start() {
    let Some(mut visit) = start() else { return };
    for (name, hour, rate) in
        [("a.json", 11, "10000.00k"), ("b.json", 10, "13000.00k"), ("new.json", 8, "1.00k"), ("old.json", 9, "2.00k")]
    {
        write_results(&visit.scratch, name, hour, rate);
    }
    visit.add_files(&["a.json", "b.json"]);
    assert_eq!(sides(&mut visit, 2), ["b.json", "a.json"]);
    assert_eq!(visit.submit(), "Done.");
    let (name, report) = visit.download("Markdown");
    assert!(name == "comparison-b-json-a-json.md" && report.contains("+30.0%"), "{name}: {report}");

    visit.add_files(&["new.json", "old.json"]);
    assert_eq!(sides(&mut visit, 4), ["old.json", "new.json"]);
    assert_eq!(visit.shown("#order"), ["The new side was measured before the old."]);
    visit.click("#swap");
    visit.reload();
    assert_eq!(sides(&mut visit, 4), ["new.json", "old.json"]);
}

#[test]
fn a_refused_file_is_never_listed_and_any_other_can_be_removed() {
    let Some(mut visit) = start() else { return };
    let names = ["<i>one.txt", "notes.txt", "two.txt", "three.txt"];
    for name in names {
        visit
            .scratch
            .write(name, if name == "notes.txt" { "hello".into() } else { openssl_speed("8000.00k", "90000.00k") });
    }
    visit.add_files(&names);
    assert_eq!(sides(&mut visit, 3), ["two.txt", "three.txt"]);
    let outcome = visit.outcome();
    assert!(outcome.starts_with("Error") && outcome.contains("notes.txt"), "{outcome}");
    assert_eq!(visit.options("[name=old]").0, ["<i>one.txt", "two.txt", "three.txt"]);

    visit.click("[aria-label='Remove three.txt']");
    visit.reload();
    assert_eq!(sides(&mut visit, 2), ["<i>one.txt", "two.txt"]);
    assert_eq!(visit.submit(), "Done.");
    assert!(visit.download("HTML").1.contains("&lt;i&gt;one.txt"));
}

#[test]
fn a_file_that_is_dropped_on_the_report_is_taken_in() {
    let Some(mut visit) = start() else { return };
    write_results(&visit.scratch, "first.json", 9, "2.00k");
    write_results(&visit.scratch, "second.json", 10, "1.00k");
    visit.browser.evaluate("document.addEventListener('load', ({target}) => target.hasLoaded = true, true)");
    visit.add_files(&["first.json"]);
    visit.browser.wait_until(&format!("{}?.hasLoaded === true", element("iframe")));
    let at = visit.browser.point_at("[data-panel=compare] iframe");
    let data = json!({"items": [], "files": [visit.scratch.path("second.json")], "dragOperationsMask": 1});
    for kind in ["dragEnter", "dragOver", "drop"] {
        visit.browser.call("Input.dispatchDragEvent", json!({"type": kind, "x": at[0], "y": at[1], "data": data}));
    }
    assert_eq!(sides(&mut visit, 2), ["first.json", "second.json"]);
}
