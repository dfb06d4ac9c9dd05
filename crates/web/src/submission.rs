//! What a page may ask for. No field is ever a path, a library or a command.

use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use ciphergauge_analysis::advice::{Subject, parse_share, tuning::Goal};
use ciphergauge_catalog::{
    Algorithm, format_size, parse_size,
    setting::{HEADROOM, MEMORY, PRICE, RATE, RESUMED, SIGNS, Setting, TARGET, WRITES},
};
use ciphergauge_measure::{Arity, Given, Plan, parse_duration};
use ciphergauge_service::{AdviceRequest, Request, ResultsFrom};
use ciphergauge_studies::{PAPERS, Study};
use serde::Deserialize;

use crate::{
    label::Label,
    limits::{MAX_FILES, MAX_PASSWORD_BYTES, MAX_PASSWORD_TARGET, at_most, limited_bytes},
    offer::Offer,
    planning::{self, DEFAULT_BUDGET, Fields},
    task::{Message, Task},
    upload::{Name, Upload},
};

/// Tuning ends sooner when its first parameters are confirmed.
const PASSWORD_BUDGET: Duration = Duration::from_secs(90);
/// Enough for a message of up to [`SHORT_TRIP_BYTES`], and short enough to try one mode after another.
const SHORT_TRIP_BUDGET: Duration = Duration::from_secs(3);
const SHORT_TRIP_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
enum Submission {
    Run(Fields),
    Load(Fields),
    Advise(Box<Advise>),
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Advise {
    r#use: Name,
    implementations: Option<Vec<Name>>,
    writes: Option<Name>,
    signs: Option<Name>,
    target: Option<Name>,
    memory: Option<Name>,
    rate: Option<Given>,
    resumed: Option<Name>,
    headroom: Option<Name>,
    price: Option<Name>,
    budget: Option<Name>,
}

/// The error is for the page to show.
pub fn task_in(body: &[u8], offer: &Offer) -> Result<(Label, Task), String> {
    let submission: Submission =
        serde_json::from_slice(body).map_err(|error| format!("the request is not a job: {error}"))?;
    submission.into_task(offer).map_err(|error| format!("{error:#}"))
}

impl Submission {
    fn into_task(self, offer: &Offer) -> anyhow::Result<(Label, Task)> {
        Ok(match self {
            Self::Run(fields) => {
                let plan = planning::run(fields, offer)?;
                let (label, warnings) =
                    (Label::new("run", "Measure", &plan.selections[0].algorithms), planning::warnings(&plan)?);
                (label, checked(Request::Run(plan), warnings)?)
            }
            Self::Load(fields) => {
                let (plan, load) = planning::load(fields, offer)?;
                let (label, warnings) =
                    (Label::new("load", "Load", &plan.selections[0].algorithms), planning::warnings(&plan)?);
                (label, checked(Request::Load(plan, load), warnings)?)
            }
            Self::Advise(advise) => advise.into_task(offer)?,
            Self::Study { study: Name(name), quick, budget } => {
                let known = Vec::from_iter(PAPERS.iter().map(|(known, _)| *known)).join(", ");
                let paper =
                    Study::paper(&name).with_context(|| format!("unknown study '{name}'; choose from {known}"))?;
                let budget = planning::budget(budget.as_ref().map(Name::as_str), None)?;
                let from = ResultsFrom::Run(Plan { budget, ..offer.base.clone() });
                let label = Label::new("study", "Study", [paper.name()].into_iter().chain(quick.then_some("quick")));
                (label, checked(Request::Study { name, studies: vec![paper], quick, from }, Vec::new())?)
            }
            Self::RoundTrip { algorithm, implementation, text, size: asked_size } => {
                let message = match (text, asked_size) {
                    (Some(text), None) => Message::Text(text),
                    (None, Some(asked)) => Message::Random(limited_bytes(parse_size(&asked.0)?)? as usize),
                    _ => bail!("give either a text or a size"),
                };
                ensure!(message.bytes() > 0, "the message is empty; type some text, or give a size above zero");
                let (implementations, _) = offer.choose(Vec::from_iter(implementation.map(|name| name.0)))?;
                let budget = if message.bytes() <= SHORT_TRIP_BYTES { SHORT_TRIP_BUDGET } else { DEFAULT_BUDGET };
                let plan = Plan { budget: Some(budget), ..Plan::using(&implementations, offer.base.sources.clone()) };
                let algorithm: Algorithm = algorithm.0.parse()?;
                let subjects = [algorithm.to_string(), format_size(message.bytes() as u64)];
                (Label::new("round_trip", "Round trip", subjects), Task::RoundTrip(algorithm, message, plan.into()))
            }
            Self::Picture { algorithm: Name(name) } => {
                (Label::new("picture", "Picture", [&name]), Task::Picture(name.parse()?))
            }
            Self::Report { files } => {
                ensure!(!files.is_empty(), "choose at least one file");
                at_most(MAX_FILES, files.len(), "files")?;
                (Label::new("report", "Report", files.iter().map(Upload::title)), Task::Report(files))
            }
            Self::Compare { old, new, r#match } => {
                let label = Label::new("compare", "Comparison", [old.title(), new.title()]);
                (label, Task::Compare([old, new], r#match.map(|names| names.map(|name| name.0))))
            }
        })
    }
}

impl Advise {
    fn into_task(self, offer: &Offer) -> anyhow::Result<(Label, Task)> {
        let written = planning::values(self.rate.as_ref(), RATE, Arity::List, |text| Ok(text.to_owned()))?;
        let rates = written.iter().map(|text| text.parse().map_err(|error| anyhow!("{error} (in {RATE})")));
        let request = AdviceRequest {
            job: self.r#use.0.parse().map_err(anyhow::Error::msg)?,
            mix: None,
            writes: parsed(self.writes, WRITES, parse_share)?,
            signs: parsed(self.signs, SIGNS, parse_share)?,
            target: parsed(self.target, TARGET, parse_duration)?,
            memory: parsed(self.memory, MEMORY, Goal::parse_memory)?,
            rates: rates.collect::<Result<_, _>>()?,
            resumed: parsed(self.resumed, RESUMED, parse_share)?,
            headroom: parsed(self.headroom, HEADROOM, parse_share)?,
            prices: Vec::from_iter(parsed(self.price, PRICE, str::parse)?),
        };
        ensure!(
            request.target <= Some(MAX_PASSWORD_TARGET) && request.memory <= Some(MAX_PASSWORD_BYTES),
            "that is over the page's limit of {} s and {} for a password hash; choose less, or use the command line",
            MAX_PASSWORD_TARGET.as_secs(),
            format_size(MAX_PASSWORD_BYTES)
        );
        let usual = if matches!(request.job, Subject::Password(_)) { PASSWORD_BUDGET } else { DEFAULT_BUDGET };
        let budget = planning::budget(self.budget.as_ref().map(Name::as_str), Some(usual))?;
        let (names, _) = offer.choose(self.implementations.into_iter().flatten().map(|name| name.0).collect())?;
        let from = ResultsFrom::Run(Plan { budget, ..Plan::using(&names, offer.base.sources.clone()) });
        let label = Label::new("advise", "Advice", [request.job.name().to_owned()].into_iter().chain(written));
        Ok((label, checked(Request::Advise(request, from), Vec::new())?))
    }
}

fn checked(request: Request, warnings: Vec<String>) -> anyhow::Result<Task> {
    request.check()?;
    Ok(Task::Ask(request.into(), warnings))
}

fn parsed<T, E: std::fmt::Display>(
    text: Option<Name>,
    setting: Setting,
    parse: fn(&str) -> Result<T, E>,
) -> anyhow::Result<Option<T>> {
    text.map(|Name(text)| parse(&text).map_err(|error| anyhow!("{error} (in {setting})"))).transpose()
}
