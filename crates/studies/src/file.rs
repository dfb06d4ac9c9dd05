//! Studies as TOML files. Every mistake is found on reading, before anything is timed.

use std::path::{Path, PathBuf};

use ciphergauge_results::{ReadError, read_text};
use serde::Deserialize;

use crate::{
    claims::Claim,
    experiment::Experiment,
    formula::{Formula, Quantity},
    scope::Scope,
    tables::StudyTable,
};

/// The name and the text of each study that comes with ciphergauge.
pub const PAPERS: &[(&str, &str)] = &[
    ("friedman-hoffman", include_str!("papers/friedman-hoffman.toml")),
    ("roe", include_str!("papers/roe.toml")),
    ("c3p", include_str!("papers/c3p.toml")),
    ("sea", include_str!("papers/sea.toml")),
    ("al-tamimi", include_str!("papers/al-tamimi.toml")),
];

#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) name: String,
    /// What `ciphergauge study` is given to run it.
    pub(crate) argument: String,
    pub(crate) experiments: Vec<Experiment>,
    pub(crate) text: Text,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Text {
    pub title: String,
    pub source: Option<String>,
    pub summary: Option<String>,
    #[serde(default)]
    pub notes: Vec<String>,
    /// Parts of the paper that cannot be run anywhere, each with its reason.
    #[serde(default)]
    pub unavailable: Vec<String>,
    experiments: Vec<toml::Table>,
    #[serde(default)]
    pub claims: Vec<Claim>,
    #[serde(default)]
    pub tables: Vec<StudyTable>,
    #[serde(default)]
    pub traces: Vec<TraceChart>,
}

/// A figure of one case's samples, in the order taken.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TraceChart {
    pub title: String,
    pub case: String,
}

impl Study {
    pub fn papers() -> Vec<Self> {
        PAPERS.iter().filter_map(|(name, _)| Self::paper(name)).collect()
    }

    /// One of [`PAPERS`].
    pub fn paper(name: &str) -> Option<Self> {
        let (name, text) = PAPERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(Self::parse(name, text, Path::new("")).expect("the papers are tested"))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn title(&self) -> &str {
        &self.text.title
    }

    pub fn summary(&self) -> Option<&str> {
        self.text.summary.as_deref()
    }

    /// The study takes its file's name. One that loads libraries or starts commands is refused unless `trusted`.
    pub fn read(path: &Path, trusted: bool) -> Result<Self, ReadError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let study = Self::parse(&name, &read_text(path)?, path.parent().unwrap_or(Path::new("")))
            .map_err(|problem| ReadError::new(path, format!("is not a valid study: {problem}")))?;
        study.experiments.iter().flat_map(Experiment::plans).try_for_each(|plan| plan.check_trust(path, trusted))?;
        Ok(Self { argument: path.file_name().unwrap_or_default().to_string_lossy().into(), ..study })
    }

    /// The files from which it takes its messages.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.experiments.iter().flat_map(Experiment::plans).flat_map(|plan| &plan.input)
    }

    pub(crate) fn parse(name: &str, text: &str, folder: &Path) -> Result<Self, String> {
        let mut text: Text = toml::from_str(text).map_err(|error| error.to_string().trim_end().to_owned())?;
        let mut experiments: Vec<Experiment> = Vec::new();
        for (mut table, number) in std::mem::take(&mut text.experiments).into_iter().zip(1..) {
            let name = table.remove("name").unwrap_or_else(|| format!("experiment-{number}").into());
            let is_sound = |name: &&str| {
                let is_word = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
                is_word && !Scope::is_reserved(name) && experiments.iter().all(|earlier| earlier.name != *name)
            };
            let name = name.as_str().filter(is_sound).ok_or_else(|| {
                format!("experiment {number} needs another `name`: one word of its own, and not an algorithm, operation or size")
            })?;
            let experiment = Experiment::from_table(name.into(), table, folder);
            experiments.push(experiment.map_err(|problem| format!("in the experiment '{name}', {problem}"))?);
        }
        if experiments.is_empty() {
            return Err("it measures nothing; add an [[experiments]] section".into());
        }
        let study = Self { name: name.into(), argument: name.into(), experiments, text };
        study.check()?;
        Ok(study)
    }

    fn check(&self) -> Result<(), String> {
        for claim in &self.text.claims {
            let checked = claim.formulas().and_then(|formulas| self.check_formulas(formulas));
            checked.map_err(|problem| format!("in the claim '{}', {problem}", claim.claim))?;
        }
        for table in &self.text.tables {
            let checked = table.formulas().and_then(|formulas| self.check_formulas(formulas));
            checked.map_err(|problem| format!("in the table '{}', {problem}", table.title))?;
        }
        self.text.traces.iter().try_for_each(|trace| {
            self.check_case(&trace.case).map_err(|problem| format!("in the trace '{}', {problem}", trace.title))
        })
    }

    fn check_formulas(&self, formulas: Vec<Formula>) -> Result<(), String> {
        formulas.iter().flat_map(|formula| formula.quantities("")).try_for_each(|(quantity, words)| {
            match (quantity, Scope::new(&words, &self.experiments).users) {
                (Quantity::Load(_), None) => Err("a figure of load needs its level; add a word such as users=4".into()),
                (Quantity::Load(_) | Quantity::Bytes, _) | (_, None) => self.check_case(&words),
                (_, Some(_)) => {
                    Err("a level of load has only requests_per_second, latency, p50, p99, p999 and bytes".into())
                }
            }
        })
    }

    fn check_case(&self, words: &str) -> Result<(), String> {
        let found = Scope::new(words, &self.experiments).experiment(&self.experiments);
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        found.map(drop).map_err(|problem| format!("for the case [{words}], {problem}"))
    }
}
