//! What a page may ask for, and the limits on it. No field is ever a path, a library or a command.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, anyhow, bail, ensure};
use ciphergauge_analysis::advice::{Subject, parse_share, tuning::Goal};
use ciphergauge_catalog::{Algorithm, format_size, parse_size};
use ciphergauge_measure::{Given, Plan, RunOption, parse_duration};
use ciphergauge_service::{AdviceRequest, Request, ResultsFrom};
use ciphergauge_studies::{PAPERS, Study};
use serde::Deserialize;

use crate::{
    offer::Offer,
    task::{Message, Task},
    upload::{Name, Upload},
};

const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const MAX_CASES: usize = 2000;
const MAX_LIST: usize = 200;
const MAX_SIZES: usize = 32;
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
enum Submission {
    /// The options of a run, by their keys.
    Run(BTreeMap<String, Option<Given>>),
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

/// The error is for the page to show.
pub fn task_in(body: &[u8], offer: &Offer) -> Result<Task, String> {
    let submission: Submission =
        serde_json::from_slice(body).map_err(|error| format!("the request is not a job: {error}"))?;
    submission.into_task(offer).map_err(|error| format!("{error:#}"))
}

impl Submission {
    fn into_task(self, offer: &Offer) -> anyhow::Result<Task> {
        let within = |budget| Plan { budget, ..offer.base.clone() };
        Ok(match self {
            Self::Run(options) => checked(Request::Run(plan(&options, offer)?))?,
            Self::Advise { r#use, signs, target, memory, rate, budget } => {
                let (job, rate) = (r#use.0.parse().map_err(anyhow::Error::msg)?, parsed(rate, str::parse)?);
                let (target, memory) = (parsed(target, parse_duration)?, parsed(memory, Goal::parse_memory)?);
                ensure!(
                    target <= Some(MAX_PASSWORD_TARGET) && memory <= Some(MAX_PASSWORD_BYTES),
                    "that is over the page's limit of {} s and {} for a password hash; choose less, or use the command line",
                    MAX_PASSWORD_TARGET.as_secs(),
                    format_size(MAX_PASSWORD_BYTES)
                );
                let usual = if matches!(job, Subject::Password(_)) { PASSWORD_BUDGET } else { DEFAULT_BUDGET };
                let from = ResultsFrom::Run(within(parsed(budget, parse_duration)?.or(Some(usual))));
                let signs = parsed(signs, parse_share)?;
                let request = AdviceRequest {
                    job,
                    mix: None,
                    writes: None,
                    signs,
                    target,
                    memory,
                    rates: Vec::from_iter(rate),
                    resumed: None,
                    headroom: None,
                    prices: Vec::new(),
                };
                checked(Request::Advise(request, from))?
            }
            Self::Study { study: Name(name), quick, budget } => {
                let known = Vec::from_iter(PAPERS.iter().map(|(known, _)| *known)).join(", ");
                let paper =
                    Study::paper(&name).with_context(|| format!("unknown study '{name}'; choose from {known}"))?;
                let from = ResultsFrom::Run(within(parsed(budget, parse_duration)?));
                checked(Request::Study { name, studies: vec![paper], quick, from })?
            }
            Self::RoundTrip { algorithm, implementation, text, size: asked_size } => {
                let message = match (text, asked_size) {
                    (Some(text), None) => Message::Text(text),
                    (None, Some(asked)) => Message::Random(limited(parse_size(&asked.0)?)? as usize),
                    _ => bail!("give either a text or a size"),
                };
                ensure!(message.bytes() > 0, "the message is empty; type some text, or give a size above zero");
                let (implementations, _) = offer.choose(Vec::from_iter(implementation.map(|name| name.0)))?;
                let budget = if message.bytes() <= SHORT_TRIP_BYTES { SHORT_TRIP_BUDGET } else { DEFAULT_BUDGET };
                let plan = Plan { budget: Some(budget), ..Plan::using(&implementations, offer.base.sources.clone()) };
                Task::RoundTrip(algorithm.0.parse::<Algorithm>()?, message, plan.into())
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

fn checked(request: Request) -> anyhow::Result<Task> {
    request.check()?;
    ensure!(
        request.plan().and_then(|plan| plan.budget) <= Some(MAX_BUDGET),
        "the budget is over the page's limit of {} minutes; choose a shorter one, or use the command line",
        MAX_BUDGET.as_secs() / 60
    );
    Ok(Task::Ask(request.into()))
}

fn plan(options: &BTreeMap<String, Option<Given>>, offer: &Offer) -> anyhow::Result<Plan> {
    let mut plan = Plan { budget: Some(DEFAULT_BUDGET), ..Plan::using(&[], offer.base.sources.clone()) };
    for (key, given) in options {
        let option = RunOption::of_key(key).filter(|option| option.label.is_some());
        let option = option.with_context(|| format!("unknown field `{key:.200}`; /catalog lists the options"))?;
        let Some(given) = given else { continue };
        let in_field = |problem| anyhow!("{problem} (in {})", option.setting);
        let words = given.words(option.arity()).map_err(in_field)?;
        at_most(if key == "sizes" { MAX_SIZES } else { MAX_LIST }, words.len(), key)?;
        words.iter().try_for_each(|word| Name::try_from(word.clone()).map(drop)).map_err(in_field)?;
        option.set(&mut plan, &words).map_err(in_field)?;
    }
    let selection = &mut plan.selections[0];
    ensure!(!selection.algorithms.is_empty(), "choose at least one algorithm");
    ensure!(!selection.sweep, "a sweep chooses more sizes than the page's limit; list them, or use `ciphergauge run`");
    // Each thread has its own message, and its own memory for a password hash.
    let threads = selection.threads.iter().max().map_or(1, |most| u64::from(*most));
    let messages = if selection.split { 1 } else { threads };
    selection.sizes.iter().try_for_each(|bytes| limited(bytes.saturating_mul(messages)).map(drop))?;
    selection.operations.sort_unstable();
    selection.operations.dedup();
    let count;
    (selection.implementations, count) = offer.choose(std::mem::take(&mut selection.implementations))?;
    let cases = plan.cases()?;
    at_most(MAX_CASES, cases.len() * count, "cases (algorithms × libraries × sizes × operations)")?;
    let kdfs = cases.iter().filter_map(|case| case.algorithm.parse::<Algorithm>().ok()?.kdf());
    ensure!(
        kdfs.map(|kdf| kdf.allocated_bytes().saturating_mul(threads)).max() <= Some(MAX_PASSWORD_BYTES),
        "a password hash is over this page's limit of {} of memory; use `ciphergauge run`",
        format_size(MAX_PASSWORD_BYTES)
    );
    Ok(plan)
}

fn parsed<T, E: ToString>(text: Option<Name>, parse: fn(&str) -> Result<T, E>) -> anyhow::Result<Option<T>> {
    text.map(|Name(text)| parse(&text).map_err(|error| error.to_string())).transpose().map_err(anyhow::Error::msg)
}

fn at_most(limit: usize, count: usize, things: &str) -> anyhow::Result<()> {
    ensure!(
        count <= limit,
        "{count} {things} are over the page's limit of {limit}; choose fewer, or use the command line"
    );
    Ok(())
}

fn limited(bytes: u64) -> anyhow::Result<u64> {
    ensure!(
        bytes <= MAX_MESSAGE_BYTES,
        "{} of messages at once is over the page's limit of {}; choose a smaller size, or use `ciphergauge run`",
        format_size(bytes),
        format_size(MAX_MESSAGE_BYTES)
    );
    Ok(bytes)
}
