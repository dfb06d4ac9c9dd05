//! Turns the fields of a run or a load into a plan.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, anyhow, bail, ensure};
use ciphergauge_catalog::{
    Algorithm, Operation, format_size, select_among,
    setting::{ARRIVALS, BUDGET, DURATION, OP, RATE, Setting, USERS},
};
use ciphergauge_measure::{Arity, Given, Load, Plan, RunOption, parse_duration, parse_rate};

use crate::{
    limits::{MAX_CASES, MAX_LIST, MAX_PASSWORD_BYTES, MAX_SIZES, at_most, limited_bytes, limited_time},
    offer::Offer,
    upload::Name,
};

pub const DEFAULT_BUDGET: Duration = Duration::from_secs(20);
const OPTIONS_OF_A_LOAD: [&str; 6] = ["algorithms", "implementations", "operations", "sizes", "fresh_key", "label"];

/// By key. Null is the same as leaving one out.
pub type Fields = BTreeMap<String, Option<Given>>;

pub fn run(mut fields: Fields, offer: &Offer) -> anyhow::Result<Plan> {
    let asked_budget = take(&mut fields, "budget", BUDGET, Arity::One, |text| Ok(text.to_owned()))?.pop();
    let directions = take(&mut fields, "direction", OP, Arity::One, directions)?.pop();
    let budget = budget(asked_budget.as_deref(), Some(DEFAULT_BUDGET))?;
    let mut plan = Plan { budget, ..plan_of(&fields, offer)? };
    if let Some(directions) = directions.filter(|_| plan.selections[0].operations.is_empty()) {
        let usual = algorithms(&plan)?.into_iter().flat_map(|algorithm| algorithm.default_operations());
        let others = usual.filter(|operation| ![Operation::Encrypt, Operation::Decrypt].contains(operation));
        plan.selections[0].operations = others.chain(directions).copied().collect();
    }
    within_limits(plan, offer)
}

pub fn load(mut fields: Fields, offer: &Offer) -> anyhow::Result<(Plan, Load)> {
    let users = |text: &str| text.trim().parse().map_err(|_| format!("'{text}' is not a whole number above zero"));
    let duration = take(&mut fields, "duration", DURATION, Arity::One, parse_duration)?.pop();
    let load = Load {
        users: take(&mut fields, "users", USERS, Arity::List, users)?,
        rates: take(&mut fields, "rates", RATE, Arity::List, parse_rate)?,
        poisson: !take(&mut fields, "poisson", ARRIVALS, Arity::Switch, |_| Ok(()))?.is_empty(),
        duration: limited_time(duration, "duration")?,
    };
    at_most(MAX_SIZES, load.users.len().max(1) * load.rates.len().max(1), "levels (numbers of users × rates)")?;
    if let Some(key) = fields.keys().find(|key| !OPTIONS_OF_A_LOAD.contains(&key.as_str())) {
        bail!("unknown field `{key:.200}`; of a run's options, a load takes {}", OPTIONS_OF_A_LOAD.join(", "));
    }
    Ok((within_limits(plan_of(&fields, offer)?, offer)?, load))
}

/// `auto` sets none, so that the run takes as long as its cases need.
pub fn budget(text: Option<&str>, usual: Option<Duration>) -> anyhow::Result<Option<Duration>> {
    match text {
        None => Ok(usual),
        Some(text) if text.trim().eq_ignore_ascii_case("auto") => Ok(None),
        Some(text) => limited_time(Some(parse_duration(text).map_err(in_field(BUDGET))?), "budget"),
    }
}

/// The plan's own, and one for the algorithms that have none of the chosen operations, and so no case.
pub fn warnings(plan: &Plan) -> anyhow::Result<Vec<String>> {
    let operations = &plan.selections[0].operations;
    let has_none = |algorithm: &Algorithm| operations.iter().all(|asked| algorithm.operation_for(*asked).is_none());
    let names = Vec::from_iter(algorithms(plan)?.into_iter().filter(has_none).map(|each| each.to_string()));
    let left_out = (!operations.is_empty() && !names.is_empty())
        .then(|| format!("Not measured, since nothing in {OP} applies: {}.", names.join(", ")));
    Ok(plan.warnings().into_iter().chain(left_out).collect())
}

/// The values of a field, whose problems are said to be in `setting`.
pub fn values<T>(
    given: Option<&Given>,
    setting: Setting,
    arity: Arity,
    parse: impl Fn(&str) -> Result<T, String>,
) -> anyhow::Result<Vec<T>> {
    let words = given.map_or(Ok(Vec::new()), |given| given.words(arity)).map_err(in_field(setting))?;
    at_most(MAX_LIST, words.len(), &format!("entries in {setting}"))?;
    words.into_iter().map(|word| parse(&Name::try_from(word)?.0)).collect::<Result<_, _>>().map_err(in_field(setting))
}

fn take<T>(
    fields: &mut Fields,
    key: &str,
    setting: Setting,
    arity: Arity,
    parse: impl Fn(&str) -> Result<T, String>,
) -> anyhow::Result<Vec<T>> {
    values(fields.remove(key).flatten().as_ref(), setting, arity, parse)
}

fn in_field(setting: Setting) -> impl Fn(String) -> anyhow::Error {
    move |problem| anyhow!("{problem} (in {setting})")
}

fn directions(text: &str) -> Result<&'static [Operation], String> {
    match text {
        "encrypt" => Ok(&[Operation::Encrypt]),
        "decrypt" => Ok(&[Operation::Decrypt]),
        "both" => Ok(&[Operation::Encrypt, Operation::Decrypt]),
        _ => Err(format!("'{text}' is not a direction; choose encrypt, decrypt or both")),
    }
}

fn algorithms(plan: &Plan) -> anyhow::Result<Vec<Algorithm>> {
    Ok(select_among(&plan.selections[0].algorithms, &plan.sources.algorithms)?)
}

fn plan_of(fields: &Fields, offer: &Offer) -> anyhow::Result<Plan> {
    let mut plan = Plan::using(&[], offer.base.sources.clone());
    for (key, given) in fields {
        let option = RunOption::of_key(key).filter(|option| option.label.is_some());
        let option = option.with_context(|| format!("unknown field `{key:.200}`; /catalog lists the options"))?;
        let words = values(given.as_ref(), option.setting, option.arity(), |word| Ok(word.to_owned()))?;
        option.set(&mut plan, &words).map_err(in_field(option.setting))?;
    }
    ensure!(!plan.selections[0].algorithms.is_empty(), "choose at least one algorithm");
    Ok(plan)
}

fn within_limits(mut plan: Plan, offer: &Offer) -> anyhow::Result<Plan> {
    let selection = &mut plan.selections[0];
    ensure!(!selection.sweep, "a sweep chooses more sizes than the page's limit; list them, or use `ciphergauge run`");
    at_most(MAX_SIZES, selection.sizes.len(), "sizes")?;
    // Each thread has its own message, and its own memory for a password hash.
    let threads = selection.threads.iter().max().map_or(1, |most| u64::from(*most));
    let messages = if selection.split { 1 } else { threads };
    selection.sizes.iter().try_for_each(|bytes| limited_bytes(bytes.saturating_mul(messages)).map(drop))?;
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
