//! The page and its scripts, which are part of the binary.

use ciphergauge_catalog::setting::{MATCH, MEMORY, QUICK, RATE, SIGNS, Setting, TARGET};
use ciphergauge_measure::RunOption;
use serde_json::{Map, json};

const PAGE: &str = include_str!("assets/page.html");
const ASSETS: [(&str, &str); 7] = [
    ("compare.js", include_str!("assets/compare.js")),
    ("dom.js", include_str!("assets/dom.js")),
    ("jobs.js", include_str!("assets/jobs.js")),
    ("main.js", include_str!("assets/main.js")),
    ("measure.js", include_str!("assets/measure.js")),
    ("page.css", include_str!("assets/page.css")),
    ("round-trip.js", include_str!("assets/round-trip.js")),
];

/// What the page's messages call a setting.
pub fn name_of(setting: Setting) -> String {
    let label = match setting {
        MATCH => Some("Match libraries of different names"),
        MEMORY => Some("Most memory for one hash"),
        QUICK => Some("Quick"),
        RATE => Some("Count the cores for a rate"),
        SIGNS => Some("Calls that sign rather than verify"),
        TARGET => Some("Time for one hash"),
        _ => RunOption::all().iter().find(|option| option.setting == setting).and_then(|option| option.label),
    };
    label.map_or_else(|| format!("the command line's {}", setting.flag()), |label| format!("“{label}”"))
}

pub fn asset(name: &str) -> Option<&'static str> {
    ASSETS.into_iter().find(|(known, _)| *known == name).map(|(_, contents)| contents)
}

/// The page and its content security policy. An import map adds `query`, the token, to each script's address.
pub fn page(query: &str, nonce: &str) -> (String, String) {
    let imports =
        Map::from_iter(ASSETS.map(|(name, _)| (format!("/assets/{name}"), format!("/assets/{name}{query}").into())));
    let html = PAGE
        .replace("{{imports}}", &json!({"imports": imports}).to_string())
        .replace("{{query}}", query)
        .replace("{{nonce}}", nonce);
    let policy = format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}'; style-src 'self'; connect-src 'self'; frame-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    (html, policy)
}
