//! What a browser makes of reports and comparisons: colours, tables, phones and saved charts.

use std::{
    thread,
    time::{Duration, Instant},
};

use ciphergauge_report::{Document, FileFormat, Table, left};
use ciphergauge_results::Estimate;
use serde_json::json;

use crate::{
    browser::Browser,
    compare::{against_old, results},
    report::scratch_with_results,
    support::{Scratch, skip},
};

fn open(browser: &mut Browser, scratch: &Scratch, name: &str) {
    browser.open(&format!("file://{}", scratch.path(name).display()));
}

fn become_a_phone(browser: &mut Browser) {
    let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": true});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
}

/// The text of each match that passes a test, which is JavaScript about `each`.
fn texts_where(browser: &mut Browser, selector: &str, test: &str) -> Vec<String> {
    let texts =
        format!("[...document.querySelectorAll('{selector}')].filter(each => {test}).map(each => each.textContent)");
    serde_json::from_value(browser.evaluate(&texts)).unwrap()
}

/// `a.html`, in which one case is slower and the other unsure.
fn comparison() -> Scratch {
    let mut new = results("openssl", 268.0, 0.002);
    new.measurements[1].cycles = Some(Estimate::with_relative_width(33_300.0, Some(0.2)));
    let scratch = against_old(&new);
    scratch.run("compare old.json new.json -o a.html").expect_status(0);
    scratch
}

/// `t.html`, with one table of these columns.
fn table(rows: &[[&str; 2]]) -> Scratch {
    let (scratch, mut document) = (Scratch::new(), Document::default());
    document.table(Table::of(rows.iter().map(|[data, name]| [left("data", data), left("name", name)])));
    scratch.write("t.html", document.render(FileFormat::Html));
    scratch
}

#[test]
fn only_what_got_slower_is_red() {
    let Some(mut browser) = Browser::start() else { return skip("Chromium") };
    let scratch = comparison();
    open(&mut browser, &scratch, "a.html");
    for scheme in ["light", "dark"] {
        browser.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        let red = "getComputedStyle(document.querySelector('td.bad')).color";
        let is_red =
            format!("['color', 'fill', 'stroke', 'borderLeftColor'].some(it => getComputedStyle(each)[it] === {red})");
        // Those without text are its mark in the legend and its bar.
        assert_eq!(texts_where(&mut browser, "main *", &is_red), ["", "", "+50.0% slower", "slower"], "{scheme}");
    }
    assert!(browser.shown("figure text").contains(&"+1.11% unsure".into()));
}

#[test]
fn on_a_phone_no_verdict_or_figure_is_off_screen() {
    let Some(mut browser) = Browser::start() else { return skip("Chromium") };
    let is_off_screen = "each.getBoundingClientRect().right > 360";
    let report = scratch_with_results();
    report.run("report r.json -o a.html").expect_status(0);
    become_a_phone(&mut browser);
    for (scratch, parts) in [(comparison(), ["slower", "300 cycles"]), (report, ["noisy", "1,000"])] {
        browser.call("Page.navigate", json!({"url": "about:blank"}));
        open(&mut browser, &scratch, "a.html");
        assert_eq!(texts_where(&mut browser, "td, figure text", is_off_screen), [""; 0]);
        assert!(parts.iter().all(|part| browser.shown("td").contains(&(*part).into())), "{parts:?}");
        assert_eq!(texts_where(&mut browser, ".lead", "each.getBoundingClientRect().bottom < 740").len(), 1);
    }
}

#[test]
fn a_column_of_sizes_sorts_by_value_and_a_column_of_names_by_name() {
    let Some(mut browser) = Browser::start() else { return skip("Chromium") };
    let scratch = table(&[["2 MB", "DES"], ["all", "3DES"], ["20 MB", "AES"], ["500 KB", "RC4"], ["1 MiB", "RC2"]]);
    open(&mut browser, &scratch, "t.html");
    browser.click("th:first-child");
    assert_eq!(browser.shown("td:first-child"), ["500 KB", "1 MiB", "2 MB", "20 MB", "all"]);
    browser.click("th:last-child");
    assert_eq!(browser.shown("td:last-child"), ["3DES", "AES", "DES", "RC2", "RC4"]);
}

#[test]
fn a_filter_takes_a_number_and_its_unit_as_one() {
    let Some(mut browser) = Browser::start() else { return skip("Chromium") };
    let sizes = ["16 B", "16 KiB", "116 B", "1.16 B", "160 B", "64 B", "16"];
    let scratch =
        table(&Vec::from_iter(["botan", "aes-128-gcm"].iter().flat_map(|name| sizes.map(|size| [size, *name]))));
    open(&mut browser, &scratch, "t.html");
    for (filter, kept) in [
        ("16 B", &["16 B", "16 B"][..]),
        ("botan 16b", &["16 B"]),
        ("16 k aes", &["16 KiB"]),
        ("128 gcm 64", &["64 B"]),
    ] {
        browser.evaluate("document.querySelector('.controls input').value = ''");
        browser.type_into(".controls input", filter);
        assert_eq!(browser.shown("td:first-child"), kept, "{filter}");
    }
}

/// A browser gives a download its name once it is whole.
fn downloaded(scratch: &Scratch, name: &str) -> Vec<u8> {
    let start = Instant::now();
    while !scratch.path(name).metadata().is_ok_and(|file| file.len() > 0) {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "no {name} in {:?}",
            scratch.path("").read_dir().map(Vec::from_iter)
        );
        thread::sleep(Duration::from_millis(20));
    }
    scratch.read(name)
}

fn browser_that_saves_in(scratch: &Scratch) -> Option<Browser> {
    let mut browser = Browser::start()?;
    browser.call("Browser.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": scratch.path("")}));
    Some(browser)
}

#[test]
fn a_chart_is_saved_as_it_is_shown_under_a_name_that_says_what_it_is() {
    let scratch = scratch_with_results();
    let Some(mut browser) = browser_that_saves_in(&scratch) else { return skip("Chromium") };
    scratch.run("report r.json --sections sizes -o r.html").expect_status(0);
    open(&mut browser, &scratch, "r.html");
    browser.click("figure .legend button[value='1']");
    browser.click("figure .save [value=svg]");
    browser.click("figure .save [value=png]");
    let [svg, png] = ["svg", "png"].map(|ending| format!("time-against-size-sha256-digest.{ending}"));
    assert!(downloaded(&scratch, &png).starts_with(b"\x89PNG"));
    downloaded(&scratch, &svg);
    assert!(browser.errors().is_empty(), "{:#?}", browser.errors());

    open(&mut browser, &scratch, &svg);
    browser.wait_until("document.documentElement.tagName === 'svg'");
    let shown = browser.shown("text");
    let has = |text: &str| shown.contains(&text.into());
    assert!(has("sha256, digest") && has("<script>alert(1)</script>") && has("1 ms") && !has("=1+1"), "{shown:?}");
}

#[test]
fn a_chart_is_saved_from_a_sandboxed_frame() {
    let scratch = comparison();
    let Some(mut browser) = browser_that_saves_in(&scratch) else { return skip("Chromium") };
    // The frame fills the window, so the button has the same place in both pages.
    open(&mut browser, &scratch, "a.html");
    let at = browser.point_at(".save [value=png]");
    let frame = "<iframe src=a.html sandbox='allow-scripts allow-downloads' onload='document.title = \"ready\"' \
        style='position: fixed; inset: 0; width: 100%; height: 100%; border: 0'></iframe>";
    scratch.write("outer.html", frame);
    open(&mut browser, &scratch, "outer.html");
    browser.wait_until("document.title === 'ready'");
    let name = "new-against-old-change-in-the-time-of-one-call.png";
    // A frame takes no click until it has been drawn.
    for _ in (0..100).take_while(|_| !scratch.path(name).exists()) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1});
            browser.call("Input.dispatchMouseEvent", event);
        }
        thread::sleep(Duration::from_millis(300));
    }
    assert!(downloaded(&scratch, name).starts_with(b"\x89PNG"));
}
