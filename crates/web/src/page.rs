//! The page and its scripts, which are part of the binary.

use ciphergauge_catalog::setting::{
    ARRIVALS, DURATION, HEADROOM, MATCH, MEMORY, PRICE, QUICK, RATE, RESUMED, SIGNS, Setting, TARGET, USERS, WRITES,
};
use ciphergauge_measure::RunOption;
use serde_json::{Map, json};

const PAGE: &str = include_str!("assets/page.html");
const FRAME_SCRIPT: &str = include_str!("assets/frame.js");

macro_rules! assets {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("assets/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = assets! {
    "advise.js" "algorithms.js" "compare.js" "dom.js" "jobs.js" "libraries.js" "main.js" "measure.js" "memory.js"
    "output.js" "page.css" "round-trip.js" "server.js" "sides.js" "sizes.js" "studies.js" "underway.js"
};

/// What the page's messages call a setting.
pub fn name_of(setting: Setting) -> String {
    let label = match setting {
        ARRIVALS => Some("Random gaps"),
        DURATION => Some("Time for each level"),
        HEADROOM => Some("CPU to keep idle"),
        MATCH => Some("Match libraries of different names"),
        MEMORY => Some("Most memory for one hash"),
        PRICE => Some("Price of a core for an hour"),
        QUICK => Some("Quick"),
        RATE => Some("Rate"),
        RESUMED => Some("Connections that resume"),
        SIGNS => Some("Calls that sign rather than verify"),
        TARGET => Some("Time for one hash"),
        USERS => Some("Users"),
        WRITES => Some("Messages that are encrypted"),
        _ => RunOption::all().iter().find(|option| option.setting == setting).and_then(|option| option.label),
    };
    label.map_or_else(|| format!("the command line's {}", setting.flag()), |label| format!("“{label}”"))
}

pub fn asset(name: &str) -> Option<&'static str> {
    ASSETS.iter().find(|(known, _)| *known == name).map(|(_, contents)| *contents)
}

/// A report as the page's frame shows it.
pub fn framed(report: &[u8]) -> Vec<u8> {
    [report, b"<script type=\"module\">\n", FRAME_SCRIPT.as_bytes(), b"</script>\n"].concat()
}

/// The page and its content security policy. An import map adds `query`, the token, to each script's address.
pub fn page(query: &str, nonce: &str) -> (String, String) {
    let imports = Map::from_iter(
        ASSETS.iter().map(|(name, _)| (format!("/assets/{name}"), format!("/assets/{name}{query}").into())),
    );
    let html = PAGE
        .replace("{{imports}}", &json!({"imports": imports}).to_string())
        .replace("{{query}}", query)
        .replace("{{nonce}}", nonce);
    // Firefox takes a chart that is saved from a report for a frame that loads a blob.
    let policy = format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}'; style-src 'self'; connect-src 'self'; \
         frame-src 'self' blob:; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    (html, policy)
}
