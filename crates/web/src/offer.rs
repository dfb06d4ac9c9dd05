//! What the page may choose from. It is fixed when the server starts.

use anyhow::bail;
use ciphergauge_analysis::advice::Subject;
use ciphergauge_catalog::Algorithm;
use ciphergauge_measure::{Arity, Host, Implementation, Plan, RunOption, availability};
use ciphergauge_studies::Study;
use serde::Serialize;
use serde_json::{Value, json};

use crate::upload::MAX_FILE_BYTES;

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
    /// Why it cannot take part. Only the default ones are tried, since another runtime's worker may need compiling.
    missing: Option<String>,
}

impl Offer {
    pub fn find(base: Plan, host: &Host) -> anyhow::Result<Self> {
        let sources = &base.sources;
        let tried = availability(&[Algorithm::NULL], base.implementations(), sources, host)?;
        let known = Implementation::known().into_iter().map(|each| each.name);
        let names = known.chain(sources.libraries.keys().chain(sources.workers.keys()).cloned());
        let offered = |name: String| {
            let entry = tried.iter().find(|entry| entry.implementation == name);
            let missing = entry.filter(|entry| entry.implementation_missing).and_then(|entry| entry.reason.clone());
            Offered { name, default: entry.is_some() && missing.is_none(), missing }
        };
        Ok(Self { implementations: names.map(offered).collect(), base })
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
        let algorithm = |algorithm: Algorithm| {
            let (standing, reason) = algorithm.standing_and_reason();
            let (name, class) = (algorithm.to_string(), algorithm.class());
            json!({"name": name, "class": class.name(), "encrypts": class.encrypts(), "standing": standing, "reason": reason})
        };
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
            "algorithms": Vec::from_iter(Algorithm::listed().into_iter().map(algorithm)),
            "implementations": self.implementations,
            "studies": Vec::from_iter(Study::papers().iter().map(|paper| json!({"name": paper.name(), "title": paper.title()}))),
            "options": Vec::from_iter(RunOption::all().iter().filter_map(option)),
            "uses": Vec::from_iter(Subject::all().iter().map(|job| json!({"name": job.name(), "algorithms": job.algorithms()}))),
            "file_bytes": MAX_FILE_BYTES,
        })
    }
}
