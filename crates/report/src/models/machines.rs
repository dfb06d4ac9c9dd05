//! Machines side by side, and what the use case costs on each in money.

use std::collections::BTreeSet;

use ciphergauge_analysis::advice::{Advice, Contender, MachineCost, Margin, Sizing, Work};
use ciphergauge_catalog::setting::{PRICE, RATE};

use super::verdict::times;
use crate::{
    Document, Table,
    figures::{number, time},
    left,
    lists::{applicable, some_of},
    right,
};

pub(super) const CAVEAT: &str = "Money is in the currency of the prices, for cores that are fully busy with cryptography alone. A machine is rented whole, and its spare cores cost as much.";

/// For several machines, or a price.
pub(super) fn describe(document: &mut Document, advice: &Advice, rate: Option<f64>) {
    let is_priced = !advice.prices.is_empty();
    if !is_priced && advice.machines.len() < 2 {
        return;
    }
    let (work, machines) = advice.machines_by_cost(rate);
    let per_work = if work == Work::Terabyte { "per TB" } else { "per million" };
    document.heading(if is_priced { "Cost in money, the cheapest first" } else { "Machines, the fastest first" });
    document.table(Table::of(machines.iter().enumerate().map(|(place, each)| {
        let against = |margin: Margin| match margin {
            _ if place == 0 => String::new(),
            _ if margin.is_undecided() => "undecided".into(),
            _ if margin.is_tie => "tie".into(),
            _ => times(margin),
        };
        [
            left("machine", &each.contender.machine),
            left("algorithm", &contender(each).algorithm),
            left("in", each.sizing.as_ref().map(|sizing| &sizing.contender().implementation)),
            right("time", (!is_priced && each.sizing.is_none()).then(|| time(each.call.ns.value))),
            right("cores", each.sizing.as_ref().map(Sizing::needed).or(each.cores).map(|cores| number(cores.value))),
            right("price", each.per_core_hour.map(|price| price.to_string())),
            right("per hour", each.needed_per_hour().or(each.per_hour).map(|money| number(money.value))),
            right(per_work, each.per_work.filter(|_| is_of_the_choice(each)).map(|money| number(money.value))),
            right("ratio", each.margin.map(against)),
        ]
    })));
    let has_rate = !advice.sizings.is_empty() || machines.iter().any(|each| each.cores.is_some());
    document.list(applicable([
        (is_priced, "price is for one core and one hour.".into()),
        (
            is_priced && machines.iter().any(is_of_the_choice),
            format!("{per_work} is for {}, on quiet cores.", describe_work(work)),
        ),
        (machines.iter().any(|each| each.sizing.is_some()), "cores are all that the sum above needs.".into()),
        (is_priced && !has_rate, format!("{RATE} adds the cores, and their cost for an hour.")),
        (is_priced, CAVEAT.into()),
    ]));
    document.cautions(cautions(advice, rate));
}

fn contender(each: &MachineCost) -> &Contender {
    each.sizing.as_ref().map_or(&each.contender, Sizing::contender)
}

/// Whether its row is of the one choice that a unit of work was priced for.
fn is_of_the_choice(each: &MachineCost) -> bool {
    let is_alike = |sizing: &Sizing| sizing.terms.len() == 1 && sizing.contender().owner == each.contender.owner;
    each.sizing.as_ref().is_none_or(is_alike)
}

fn describe_work(work: Work) -> String {
    match work {
        Work::Terabyte => "a terabyte".into(),
        Work::Million(calls) => format!("a million {calls}"),
    }
}

/// Where at least two machines have a price.
pub(super) fn cheapest(advice: &Advice, rate: Option<f64>) -> Option<String> {
    let (work, machines) = advice.machines_by_cost(rate);
    let [first, second, ..] = &machines[..] else { return None };
    let money = |each: &MachineCost| match each.needed_per_hour().or(each.per_hour) {
        Some(money) => Some(format!("{} an hour", number(money.value))),
        None => Some(format!("{} for {}", number(each.per_work?.value), describe_work(work))),
    };
    let (cost, next) = (money(first)?, &second.contender.machine);
    let comparison = match second.margin? {
        margin if margin.is_tie => format!("The figures cannot tell its cost from that of {next}."),
        margin => format!("{next} costs {} as much.", times(margin)),
    };
    let contender = contender(first);
    Some(format!(
        "The cheapest machine is {}, at {cost} with {} in {}. {comparison}",
        contender.machine, contender.algorithm, contender.implementation
    ))
}

pub(super) fn cautions(advice: &Advice, rate: Option<f64>) -> Vec<String> {
    let (_, machines) = advice.machines_by_cost(rate);
    let unpriced = machines.iter().filter(|each| each.per_core_hour.is_none() && !advice.prices.is_empty());
    let unpriced = Vec::from_iter(unpriced.map(|each| &each.contender.machine));
    let compared = BTreeSet::from_iter(machines.iter().map(|each| &each.contender.machine));
    let unlike = Vec::from_iter(advice.machines.iter().map(|each| &each.id).filter(|id| !compared.contains(id)));
    applicable([
        (!unpriced.is_empty(), format!("There is no price for {}; give one with {PRICE}.", some_of(&unpriced))),
        (
            !unlike.is_empty(),
            format!("Not among the machines ranked, for lack of a figure for the same work: {}.", some_of(&unlike)),
        ),
    ])
}
