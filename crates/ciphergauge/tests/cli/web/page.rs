//! The page, in a real Chromium.

use serde_json::json;

use super::{HANGING_WORKER, Server, serve};
use crate::{
    browser::Browser,
    faults::{eventually, hung_processes, is_running, with_worker},
    import::openssl_speed,
    support::{Scratch, skip},
};

const SHOWN: &str = "section:not([hidden])";

fn open(browser: &mut Browser, server: &Server) {
    browser.open(&server.address);
    browser.wait_until(&format!("document.querySelector('{SHOWN}') !== null"));
}

fn go_to(browser: &mut Browser, panel: &str) {
    browser.click(&format!("nav [href='#{panel}']"));
    browser.wait_until(&format!("document.querySelector('{SHOWN}').dataset.panel === '{panel}'"));
}

fn press_enter(browser: &mut Browser) {
    for kind in ["keyDown", "keyUp"] {
        let event = json!({"type": kind, "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13});
        browser.call("Input.dispatchKeyEvent", event);
    }
}

fn replace_text(browser: &mut Browser, selector: &str, text: &str) {
    browser.evaluate(&format!("document.querySelector('{SHOWN} {selector}').value = ''"));
    browser.type_into(&format!("{SHOWN} {selector}"), text);
}

fn choose_only(browser: &mut Browser, search: &str) {
    while !browser.shown("#chosen button").is_empty() {
        browser.click("#chosen button");
    }
    browser.type_into("#search", search);
    press_enter(browser);
}

/// The status and the error, once the shown panel's job has ended.
fn outcome(browser: &mut Browser) -> String {
    let text = format!(
        "[...document.querySelectorAll('{SHOWN} :is(.status, .alarm)')].map(each => each.textContent).join('')"
    );
    browser.wait_until(&format!("/Done|Stopped|Error/.test({text})"));
    browser.evaluate(&text).as_str().unwrap().into()
}

fn download(browser: &mut Browser, scratch: &Scratch, name: &str) -> String {
    browser.call("Page.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": scratch.path("saved")}));
    browser.click(&format!("{SHOWN} [download='{name}']"));
    let saved = format!("saved/{name}");
    eventually("the file is saved", || scratch.path(&saved).metadata().is_ok_and(|file| file.len() > 0));
    String::from_utf8(scratch.read(&saved)).unwrap()
}

#[test]
fn a_visit_goes_from_choosing_an_algorithm_to_a_saved_report() {
    let Some(mut browser) = Browser::start() else { return skip("Chromium") };
    let (browser, scratch) = (&mut browser, Scratch::new());
    let server = serve(&scratch, "--impl rustcrypto");
    open(browser, &server);
    choose_only(browser, "SHA-512");
    assert_eq!(browser.shown("#chosen button"), ["sha512 ×"]);
    replace_text(browser, "[name=sizes]", "100");
    replace_text(browser, "[name=budget]", "3s");
    browser.click("details:has(#more) summary");
    browser.click("[name=zeros]");
    replace_text(browser, "[name=label]", "desk, left");
    press_enter(browser);
    assert_eq!(outcome(browser), "Done.");
    assert!(download(browser, &scratch, "results.json").contains("--label 'desk, left' --zeros"));
    let report = download(browser, &scratch, "report.html");
    assert!(report.contains("sha512") && report.contains("<svg") && !report.contains(&server.token));

    let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": false});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    go_to(browser, "round-trip");
    replace_text(browser, "textarea", "<b>bold</b>");
    browser.click(&format!("{SHOWN} .primary"));
    assert_eq!(outcome(browser), "Done.");
    assert_eq!(browser.shown("#verdict"), ["The decrypted bytes match the original"]);
    assert_eq!(browser.shown("#texts figure:last-child p"), ["<b>bold</b>".into(), hex::encode("<b>bold</b>")]);
    assert_eq!(browser.shown("#pictures figcaption"), ["original", "aes-128-ecb", "aes-128-cbc"]);
    let times = download(browser, &scratch, "report.csv");
    assert!(times.contains("encrypt") && times.contains("decrypt"), "{times}");

    go_to(browser, "compare");
    let files = [("<i>old.txt", "16000.00k"), ("new.txt", "8000.00k")].map(|(name, rate)| {
        scratch.write(name, openssl_speed(rate, "90000.00k"));
        scratch.path(name)
    });
    let picker = browser.call("Runtime.evaluate", json!({"expression": "document.querySelector('#files')"}));
    browser.call("DOM.setFileInputFiles", json!({"objectId": picker["result"]["objectId"], "files": files}));
    assert_eq!(outcome(browser), "Done.");
    let first_report = browser.evaluate(&format!("document.querySelector('{SHOWN} iframe').src"));
    browser.click(&format!("{SHOWN} .primary"));
    browser.wait_until(&format!("document.querySelector('{SHOWN} iframe').src !== {first_report}"));
    assert_eq!(browser.evaluate("document.querySelector('[name=old]').value"), "<i>old.txt");
    assert!(download(browser, &scratch, "report.md").contains("sha256"));

    for panel in ["measure", "round-trip", "advise", "studies", "compare"] {
        go_to(browser, panel);
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true, "{panel}");
    }
    let own = format!("http://127.0.0.1:{}/", server.port);
    let is_foreign = |address: &&str| !address.starts_with(&own) && !address.starts_with("data:");
    assert_eq!(browser.requests().into_iter().find(is_foreign), None);
    assert!(browser.errors().is_empty(), "{:?}", browser.errors());
}

#[test]
fn a_refusal_is_shown_and_both_stop_and_a_closed_tab_end_the_work() {
    let Some(mut browser) = Browser::start() else { return skip("Chromium") };
    let (browser, scratch) = (&mut browser, with_worker());
    let server = serve(&scratch, HANGING_WORKER);
    let all_have_ended = || !hung_processes(&scratch).iter().any(|id| is_running(id));
    open(browser, &server);
    choose_only(browser, "additive-word");
    replace_text(browser, "[name=sizes]", "<b>");
    press_enter(browser);
    assert!(outcome(browser).starts_with("Error: '<b>' is not a size"));

    replace_text(browser, "[name=sizes]", "64");
    replace_text(browser, "[name=budget]", "10m");
    press_enter(browser);
    eventually("the worker hangs", || hung_processes(&scratch).len() == 2);
    browser.wait_until("document.querySelector('.doing').textContent.includes(' in ')");
    browser.click(&format!("{SHOWN} .stop"));
    assert!(outcome(browser).starts_with("Stopped"));
    eventually("the worker and its child end", all_have_ended);

    browser.click(&format!("{SHOWN} .primary"));
    eventually("the next worker hangs", || hung_processes(&scratch).len() == 4);
    // A second tab keeps the browser itself alive.
    browser.call("Target.createTarget", json!({"url": "about:blank", "background": true}));
    browser.call("Page.close", json!({}));
    eventually("the next worker and its child end", all_have_ended);
}

#[test]
fn each_kind_of_advice_shows_and_sends_its_own_settings() {
    let Some(mut browser) = Browser::start() else { return skip("Chromium") };
    let (browser, scratch) = (&mut browser, Scratch::new());
    let server = serve(&scratch, "--impl ring");
    open(browser, &server);
    go_to(browser, "advise");
    assert_eq!(browser.shown("[data-uses]").len(), 1);
    browser.click("[value=password]");
    assert_eq!(browser.shown("[data-uses]").len(), 3);
    replace_text(browser, "[name=target]", "2ms");
    replace_text(browser, "[name=rate]", "700/s");
    press_enter(browser);
    assert_eq!(outcome(browser), "Done.");
    let advice = download(browser, &scratch, "report.md");
    assert!(advice.contains("2.00 ms and 64 MiB") && advice.contains("At 700 logins a second"), "{advice}");
}
