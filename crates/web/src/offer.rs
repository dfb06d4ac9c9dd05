//! What the page may choose from. It is fixed when the server starts.

use anyhow::bail;
use ciphergauge_analysis::advice::Subject;
use ciphergauge_catalog::{Algorithm, TlsCipher, TlsGroup, TlsKey};
use ciphergauge_measure::{Arity, Host, Implementation, Plan, RunOption, availability};
use ciphergauge_runtimes as runtimes;
use ciphergauge_studies::Study;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{lookup, upload::MAX_FILE_BYTES};

pub struct Offer {
    /// With the implementations that the command line named, and the user's own, which a request reaches by label alone.
    pub(crate) base: Plan,
    implementations: Vec<Offered>,
}

#[derive(Serialize)]
struct Offered {
    name: String,
    /// Whether it takes part when a request names none.
    default: bool,
    /// Why it cannot take part. Of another runtime, whose worker may need compiling, only the tools are looked for.
    missing: Option<String>,
}

impl Offer {
    pub fn find(base: Plan, host: &Host) -> anyhow::Result<Self> {
        let sources = &base.sources;
        let own = Vec::from_iter(sources.libraries.keys().chain(sources.workers.keys()).cloned());
        let known = Implementation::known().into_iter().map(|each| each.name);
        let known = Vec::from_iter(known.filter(|name| !own.iter().any(|label| label.eq_ignore_ascii_case(name))));
        let usual = availability(&[Algorithm::NULL], base.implementations(), sources, host)?;
        let is_usual = |name: &str| usual.iter().any(|entry| entry.implementation == name);
        let is_untried = |name: &&String| !is_usual(name) && !runtimes::names().any(|runtime| runtime == *name);
        let untried = Vec::from_iter(known.iter().chain(&own).filter(is_untried).cloned());
        let others =
            if untried.is_empty() { Vec::new() } else { availability(&[Algorithm::NULL], &untried, sources, host)? };
        let toolchains = runtimes::runtimes().into_iter().map(|(name, found)| (name.to_owned(), found));
        let tools = Vec::from_iter(toolchains.chain(runtimes::packages()));
        let offered = |name: String| {
            let missing = match usual.iter().chain(&others).find(|entry| entry.implementation == name) {
                Some(entry) => entry.reason.clone().filter(|_| entry.implementation_missing),
                None => {
                    let is_needed = |tool: &str| tool == name || name.split('/').next() == Some(tool);
                    tools.iter().filter(|(tool, _)| is_needed(tool)).find_map(|(_, found)| found.clone().err())
                }
            };
            Offered { default: is_usual(&name) && missing.is_none(), name, missing }
        };
        Ok(Self { implementations: known.into_iter().chain(own).map(offered).collect(), base })
    }

    /// The names as a plan takes them, and how many implementations they stand for.
    pub(crate) fn choose(&self, mut names: Vec<String>) -> anyhow::Result<(Vec<String>, usize)> {
        let known = Vec::from_iter(self.implementations.iter().map(|each| each.name.as_str()));
        if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
            bail!(
                "unknown implementation '{unknown}'; choose from {}, or add your own with `ciphergauge serve --library`",
                known.join(", ")
            );
        }
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        Ok(match names.len() {
            0 => (self.base.implementations().into(), self.implementations.iter().filter(|each| each.default).count()),
            count => (names, count),
        })
    }

    pub(crate) fn catalog(&self) -> Value {
        let option = |option: &RunOption| {
            let takes = match option.arity() {
                Arity::Switch => "switch",
                Arity::One => "one",
                Arity::List => "list",
            };
            let RunOption { key, label, help, default, .. } = option;
            label.map(|label| json!({"name": key, "label": label, "takes": takes, "help": help, "default": default}))
        };
        json!({
            "algorithms": Vec::from_iter(Algorithm::listed().iter().map(lookup::describe)),
            "implementations": self.implementations,
            "implementations_named": !self.base.implementations().is_empty(),
            "studies": Vec::from_iter(Study::papers().iter().map(|paper| json!({"name": paper.name(), "title": paper.title()}))),
            "options": Vec::from_iter(RunOption::all().iter().filter_map(option)),
            "uses": Vec::from_iter(Subject::all().iter().map(|job| json!({"name": job.name(), "algorithms": job.algorithms()}))),
            "tls": {
                "group": TlsGroup::ALL.map(TlsGroup::name),
                "certificate": TlsKey::ALL.map(TlsKey::name),
                "cipher": TlsCipher::ALL.map(TlsCipher::name),
                "client": TlsKey::ALL.map(TlsKey::name),
            },
            "file_bytes": MAX_FILE_BYTES,
        })
    }
}
