//! What a page may ask for, and the limits on it. No field is ever a path, a library or a command.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use ciphergauge_analysis::{
    advice::{Subject, parse_share, tuning::Goal},
    prediction::Rate,
};
use ciphergauge_catalog::{Algorithm, Kdf, format_size, parse_size};
use ciphergauge_measure::{Plan, Selection, parse_duration};
use ciphergauge_results::check_json_depth;
use serde::Deserialize;

use super::{
    Offer,
    task::{Message, Task},
    upload::Upload,
};
use crate::studies::{Options, PAPERS, Study};

const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const MAX_CASES: usize = 2000;
const MAX_ALGORITHMS: usize = 200;
const MAX_SIZES: usize = 32;
const MAX_NAME_BYTES: usize = 200;
const MAX_FILES: usize = 16;
const MAX_BUDGET: Duration = Duration::from_secs(600);
const DEFAULT_BUDGET: Duration = Duration::from_secs(20);
/// Tuning ends sooner when its first parameters are confirmed.
const PASSWORD_BUDGET: Duration = Duration::from_secs(90);
const MAX_PASSWORD_TARGET: Duration = Duration::from_secs(2);
const MAX_PASSWORD_BYTES: u64 = 256 << 20;
/// Enough for a message of up to [`SHORT_TRIP_BYTES`], and short enough to try one mode after another.
const SHORT_TRIP_BUDGET: Duration = Duration::from_secs(3);
const SHORT_TRIP_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Run {
        algorithms: Vec<Name>,
        #[serde(default)]
        implementations: Vec<Name>,
        #[serde(default)]
        operations: Vec<Name>,
        #[serde(default)]
        sizes: Vec<Name>,
        budget: Option<Name>,
    },
    Advise {
        r#use: Name,
        signs: Option<Name>,
        target: Option<Name>,
        memory: Option<Name>,
        rate: Option<Name>,
        budget: Option<Name>,
    },
    Study {
        study: Name,
        #[serde(default)]
        quick: bool,
        budget: Option<Name>,
    },
    RoundTrip {
        algorithm: Name,
        implementation: Option<Name>,
        text: Option<String>,
        size: Option<Name>,
    },
    Picture {
        algorithm: Name,
    },
    Report {
        files: Vec<Upload>,
    },
    Compare {
        old: Upload,
        new: Upload,
        r#match: Option<[Name; 2]>,
    },
}

/// Text short enough to search the catalog for, and to repeat in a refusal.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Name(pub String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.len() {
            ..=MAX_NAME_BYTES => Ok(Self(text)),
            _ => Err(format!("a name is over the limit of {MAX_NAME_BYTES} bytes")),
        }
    }
}

impl Request {
    /// The error is for the page to show.
    pub fn task_in(body: &[u8], offer: &Offer) -> Result<Task, String> {
        let text = str::from_utf8(body).map_err(|_| "the request is not UTF-8 text; send JSON")?;
        check_json_depth(text).map_err(|problem| format!("the request {problem}"))?;
        let request: Self = serde_json::from_str(text).map_err(|error| format!("the request is not a job: {error}"))?;
        request.into_task(offer).map_err(|error| format!("{error:#}"))
    }

    fn into_task(self, offer: &Offer) -> anyhow::Result<Task> {
        let plan_of = |selection, budget| Plan {
            selections: vec![selection],
            sources: offer.sources.clone(),
            budget: Some(budget),
            ..Plan::default()
        };
        Ok(match self {
            Self::Run { algorithms, implementations, operations, sizes, budget } => {
                ensure!(!algorithms.is_empty(), "choose at least one algorithm");
                at_most(MAX_ALGORITHMS, algorithms.len(), "algorithms")?;
                at_most(MAX_SIZES, sizes.len(), "sizes")?;
                let (implementations, count) = offer.choose(texts(implementations))?;
                let mut operations = operations.iter().map(|name| name.0.parse()).collect::<Result<Vec<_>, _>>()?;
                operations.sort_unstable();
                operations.dedup();
                let sizes = sizes.iter().map(size).collect::<Result<_, _>>()?;
                let selection = Selection {
                    algorithms: texts(algorithms),
                    implementations,
                    operations,
                    sizes,
                    ..Selection::default()
                };
                let plan = plan_of(selection, limited(budget)?.unwrap_or(DEFAULT_BUDGET));
                let cases = plan.cases()?;
                at_most(MAX_CASES, cases.len() * count, "cases (algorithms × libraries × sizes × operations)")?;
                let memory = cases
                    .iter()
                    .filter_map(|case| case.algorithm.parse::<Algorithm>().ok()?.kdf())
                    .map(Kdf::allocated_bytes)
                    .max();
                ensure!(
                    memory <= Some(MAX_PASSWORD_BYTES),
                    "a password hash is over this page's limit of {} of memory; use `ciphergauge run`",
                    format_size(MAX_PASSWORD_BYTES)
                );
                Task::Run(plan)
            }
            Self::Advise { r#use, signs, target, memory, rate, budget } => {
                let subject = subject(&r#use, signs, target, memory)?;
                let (name, rate) = (subject.name(), parsed(rate, Rate::parse_calls)?);
                ensure!(rate.is_none() || Subject::WITH_RATES.contains(&name), "{name} takes no rate; leave it out");
                let usual = if matches!(subject, Subject::Password(_)) { PASSWORD_BUDGET } else { DEFAULT_BUDGET };
                let base =
                    Plan { selections: Vec::new(), ..plan_of(Selection::default(), limited(budget)?.unwrap_or(usual)) };
                Task::Advise { subject, rate, implementations: offer.preferred.clone(), base }
            }
            Self::Study { study: Name(name), quick, budget } => {
                let paper = PAPERS.iter().copied().find(|(known, _)| *known == name).with_context(|| {
                    format!(
                        "unknown study '{name}'; choose from {}",
                        Vec::from_iter(PAPERS.iter().map(|(known, _)| *known)).join(", ")
                    )
                })?;
                let (implementations, sources) = (offer.preferred.clone(), offer.sources.clone());
                let options =
                    Options { quick, implementations, sources, budget: limited(budget)?, ..Options::default() };
                Task::Study(Box::new(Study::paper(paper)), options)
            }
            Self::RoundTrip { algorithm, implementation, text, size: asked_size } => {
                let message = match (text, asked_size) {
                    (Some(text), None) => Message::Text(text),
                    (None, Some(asked)) => Message::Random(size(&asked)? as usize),
                    _ => bail!("give either a text or a size"),
                };
                ensure!(message.bytes() > 0, "the message is empty; type some text, or give a size above zero");
                let (implementations, _) = offer.choose(texts(implementation))?;
                let budget = if message.bytes() <= SHORT_TRIP_BYTES { SHORT_TRIP_BUDGET } else { DEFAULT_BUDGET };
                let plan = plan_of(Selection { implementations, ..Selection::default() }, budget);
                Task::RoundTrip(algorithm.0.parse::<Algorithm>()?, message, plan)
            }
            Self::Picture { algorithm } => Task::Picture(algorithm.0.parse()?),
            Self::Report { files } => {
                ensure!(!files.is_empty(), "choose at least one file");
                at_most(MAX_FILES, files.len(), "files")?;
                Task::Report(files)
            }
            Self::Compare { old, new, r#match } => {
                Task::Compare([old, new], r#match.map(|names| names.map(|name| name.0)))
            }
        })
    }
}

fn subject(job: &Name, signs: Option<Name>, target: Option<Name>, memory: Option<Name>) -> anyhow::Result<Subject> {
    let signs = parsed(signs, parse_share)?;
    let (target, memory) = (parsed(target, parse_duration)?, parsed(memory, Goal::parse_memory)?);
    ensure!(
        target <= Some(MAX_PASSWORD_TARGET) && memory <= Some(MAX_PASSWORD_BYTES),
        "that is over the page's limit of {} s and {} for a password hash; choose less, or use the command line",
        MAX_PASSWORD_TARGET.as_secs(),
        format_size(MAX_PASSWORD_BYTES)
    );
    Ok(match (job.0.parse().map_err(anyhow::Error::msg)?, signs, target, memory) {
        (subject, None, None, None) => subject,
        (Subject::Signing { .. }, Some(signs), None, None) => Subject::Signing { signs },
        (Subject::Password(goal), None, target, memory) => Subject::Password(goal.with(target, memory)),
        _ => {
            bail!("signs is for signing, and target and memory are for password; leave out what the job does not take")
        }
    })
}

fn parsed<T, E: ToString>(text: Option<Name>, parse: fn(&str) -> Result<T, E>) -> anyhow::Result<Option<T>> {
    text.map(|Name(text)| parse(&text).map_err(|error| error.to_string())).transpose().map_err(anyhow::Error::msg)
}

fn texts(names: impl IntoIterator<Item = Name>) -> Vec<String> {
    names.into_iter().map(|name| name.0).collect()
}

fn at_most(limit: usize, count: usize, things: &str) -> anyhow::Result<()> {
    ensure!(
        count <= limit,
        "{count} {things} are over the page's limit of {limit}; choose fewer, or use the command line"
    );
    Ok(())
}

fn size(Name(text): &Name) -> anyhow::Result<u64> {
    let bytes = parse_size(text)?;
    ensure!(
        bytes <= MAX_MESSAGE_BYTES,
        "a message of {} is over the page's limit of {}; choose a smaller size, or use `ciphergauge run`",
        format_size(bytes),
        format_size(MAX_MESSAGE_BYTES)
    );
    Ok(bytes)
}

fn limited(budget: Option<Name>) -> anyhow::Result<Option<Duration>> {
    let Some(Name(text)) = budget else { return Ok(None) };
    let budget = parse_duration(&text).map_err(anyhow::Error::msg)?;
    ensure!(
        budget <= MAX_BUDGET,
        "a budget of {text} is over the page's limit of {} minutes; choose a shorter one, or use the command line",
        MAX_BUDGET.as_secs() / 60
    );
    Ok(Some(budget))
}
