//! A visit to the page in Chromium, in the steps that a user takes. A selector is looked for in the shown panel.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Server, serve};
use crate::{
    browser::Browser,
    faults::eventually,
    support::{Scratch, skip},
};

pub const SHOWN: &str = "section:not([hidden])";

pub struct Visit {
    pub browser: Browser,
    pub server: Server,
    pub scratch: Scratch,
}

impl Visit {
    /// Serves with these flags and opens the page. Without Chromium, says that the test is skipped.
    #[track_caller]
    pub fn start(scratch: Scratch, flags: &str) -> Option<Self> {
        let Some(mut browser) = Browser::start() else {
            skip("Chromium");
            return None;
        };
        let server = serve(&scratch, flags);
        browser
            .call("Browser.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": scratch.path("saved")}));
        browser.open(&server.address);
        browser.wait_until(&format!("document.querySelector('{SHOWN}') !== null"));
        Some(Self { browser, server, scratch })
    }

    pub fn reload(&mut self) {
        self.browser.evaluate("window.isOld = true");
        self.browser.call("Page.reload", json!({}));
        self.browser.wait_until(&format!("!window.isOld && document.querySelector('{SHOWN}') !== null"));
    }

    pub fn go_to(&mut self, panel: &str) {
        self.browser.click(&format!("nav [href='#{panel}']"));
        self.browser.wait_until(&format!("document.querySelector('{SHOWN}').dataset.panel === '{panel}'"));
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        self.browser.click(&format!("{SHOWN} {selector}"));
    }

    #[track_caller]
    pub fn shown(&mut self, selector: &str) -> Vec<String> {
        self.browser.shown(&format!("{SHOWN} {selector}"))
    }

    #[track_caller]
    pub fn value(&mut self, selector: &str) -> Value {
        self.browser.evaluate(&format!("{}.value", element(selector)))
    }

    /// The texts of a list's options, and that of the chosen one.
    #[track_caller]
    pub fn options(&mut self, selector: &str) -> (Vec<String>, String) {
        let texts = "(list => [[...list.options].map(each => each.text), list.selectedOptions[0].text])";
        serde_json::from_value(self.browser.evaluate(&format!("{texts}({})", element(selector)))).unwrap()
    }

    /// Chooses the first option whose text holds `text`.
    #[track_caller]
    pub fn select(&mut self, selector: &str, text: &str) {
        self.browser.evaluate(&format!(
            "(list => {{
                [...list.options].find(each => each.text.includes({})).selected = true;
                list.dispatchEvent(new Event('change', {{bubbles: true}}));
            }})({})",
            json!(text),
            element(selector)
        ));
    }

    /// Replaces the text of the field with this name.
    #[track_caller]
    pub fn fill(&mut self, name: &str, text: &str) {
        self.replace_text(&format!("[name={name}]"), text);
        // The line under the sizes may grow, and move what is clicked next.
        self.browser.wait_until(&format!("{} === null", element(".reading[aria-busy=true]")));
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, selector: &str, text: &str) {
        let texts = format!("[...document.querySelectorAll({})]", json!(format!("{SHOWN} {selector}")));
        self.browser.wait_until(&format!("{texts}.some(each => each.textContent.includes({}))", json!(text)));
    }

    /// Types into the search box and presses Enter at once.
    pub fn search(&mut self, text: &str) {
        self.replace_text(".search", text);
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13});
            self.browser.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Gives the names that the searches chose.
    pub fn choose_only(&mut self, searches: &[&str]) -> Vec<String> {
        for _ in self.shown(".chosen button") {
            self.click(".chosen button");
        }
        for (search, count) in searches.iter().zip(1..) {
            self.search(search);
            self.browser.wait_until(&format!("{}.children.length === {count}", element(".chosen")));
        }
        self.shown(".chosen button").iter().map(|chip| chip.replace(" ×", "")).collect()
    }

    pub fn add_files(&mut self, names: &[&str]) {
        let files: Vec<PathBuf> = names.iter().map(|name| self.scratch.path(name)).collect();
        let picker = self.browser.call("Runtime.evaluate", json!({"expression": element("#files")}));
        self.browser.call("DOM.setFileInputFiles", json!({"objectId": picker["result"]["objectId"], "files": files}));
    }

    /// Presses the panel's button, and gives the [`Visit::outcome`].
    #[track_caller]
    pub fn submit(&mut self) -> String {
        self.click(".primary");
        self.outcome()
    }

    /// The errors and the status, once the panel's jobs have ended.
    #[track_caller]
    pub fn outcome(&mut self) -> String {
        self.browser.wait_until(&format!("{}.ariaBusy === 'false'", element(".output")));
        self.shown(":is(.alarm, .status)").join(" ").trim().into()
    }

    /// Follows the link with this text. Gives the name that the file is saved under, and its contents.
    #[track_caller]
    pub fn download(&mut self, text: &str) -> (String, String) {
        let place = self.shown(".downloads a").iter().position(|link| link == text).expect("such a link");
        let link = format!(".downloads a:nth-of-type({})", place + 1);
        let name = self.browser.evaluate(&format!("{}.download", element(&link))).as_str().unwrap().to_owned();
        self.click(&link);
        let path = self.scratch.path("saved").join(&name);
        eventually("the file is saved", || path.metadata().is_ok_and(|file| file.len() > 0));
        let contents = std::fs::read_to_string(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        (name, contents)
    }

    #[track_caller]
    pub fn results(&mut self) -> Value {
        serde_json::from_str(&self.download("results file").1).unwrap()
    }

    #[track_caller]
    fn replace_text(&mut self, selector: &str, text: &str) {
        self.click(selector);
        self.browser.evaluate(&format!("{}.select()", element(selector)));
        self.browser.call("Input.insertText", json!({"text": text}));
    }
}

/// A JavaScript expression for the first match.
pub fn element(selector: &str) -> String {
    format!("document.querySelector({})", json!(format!("{SHOWN} {selector}")))
}
