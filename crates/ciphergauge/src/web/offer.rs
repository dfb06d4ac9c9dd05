//! What the page may choose from. It is fixed when the server starts.

use anyhow::bail;
use ciphergauge_analysis::advice::Subject;
use ciphergauge_catalog::Algorithm;
use ciphergauge_measure::Implementation;
use ciphergauge_measure::{Host, Sources, availability};
use serde::Serialize;
use serde_json::{Value, json};

use crate::studies::{PAPERS, Study};

pub struct Offer {
    /// The user's own libraries and workers, which a request reaches by label alone.
    pub(super) sources: Sources,
    /// What `--impl` named.
    pub(super) preferred: Vec<String>,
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
    pub fn find(preferred: &[String], sources: Sources, host: &Host) -> anyhow::Result<Self> {
        let tried = availability(&[Algorithm::NULL], preferred, &sources, host)?;
        let known = Implementation::known().into_iter().map(|each| each.name);
        let names = known.chain(sources.libraries.keys().chain(sources.workers.keys()).cloned());
        let offered = |name: String| {
            let entry = tried.iter().find(|entry| entry.implementation == name);
            let missing = entry.filter(|entry| entry.implementation_missing).and_then(|entry| entry.reason.clone());
            Offered { name, default: entry.is_some() && missing.is_none(), missing }
        };
        Ok(Self { implementations: names.map(offered).collect(), preferred: preferred.to_vec(), sources })
    }

    /// The names as a plan takes them, and how many implementations they stand for.
    pub(super) fn choose(&self, mut names: Vec<String>) -> anyhow::Result<(Vec<String>, usize)> {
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
            0 => (self.preferred.clone(), self.implementations.iter().filter(|each| each.default).count()),
            count => (names, count),
        })
    }

    pub(super) fn catalog(&self) -> Value {
        let algorithm = |algorithm: Algorithm| {
            let (standing, reason) = algorithm.standing_and_reason();
            let (name, class) = (algorithm.to_string(), algorithm.class());
            json!({"name": name, "class": class.name(), "encrypts": class.encrypts(), "standing": standing, "reason": reason})
        };
        json!({
            "algorithms": Vec::from_iter(Algorithm::listed().into_iter().map(algorithm)),
            "implementations": self.implementations,
            "studies": Vec::from_iter(PAPERS.iter().map(|&paper| json!({"name": paper.0, "title": Study::paper(paper).title()}))),
            "uses": Vec::from_iter(Subject::all().iter().map(|job| json!({"name": job.name(), "algorithms": job.algorithms()}))),
            "file_bytes": super::upload::MAX_FILE_BYTES,
        })
    }
}
