//! Advice in sentences: the winner, its margin and the reason.

use ciphergauge_analysis::advice::{Call, Choice, Doubt, Margin, MessageAdvice};
use ciphergauge_catalog::{format_size, setting::BUDGET};
use ciphergauge_results::{Estimate, Machine};

use crate::{Cell, Tone, lists::some_of};

/// Says where the lead of one choice over another comes from, to follow a comma.
pub(super) type Explain<'a> = &'a dyn Fn(&Choice, &Choice) -> String;

/// What to choose, or that there is a tie.
fn verdict(choices: &[Choice], explain: Explain<'_>) -> String {
    let (best, others) = (&choices[0], &choices[1..]);
    let tied: Vec<&Choice> = choices.iter().filter(|choice| best.lead_over(choice).is_tie).collect();
    let next = others.iter().find(|choice| tied.iter().all(|tied| tied.algorithm != choice.algorithm));
    let lead =
        next.map(|next| format!("{} as fast as {}, {}", times(best.lead_over(next)), name(next), explain(best, next)));
    let others_tied = || some_of(&Vec::from_iter(tied[1..].iter().copied().map(name)));
    match (&tied[..], lead) {
        _ if best.doubts.contains(&Doubt::CpuTime) && !others.is_empty() => format!(
            "Undecided: {} leads, but it was timed by CPU time, which can overstate an engine many times. Run it again with -elapsed.",
            name(best)
        ),
        ([_], _) if others.is_empty() => {
            format!("{} is the only sound choice that was measured, so there is no ranking.", name(best))
        }
        ([_], None) => format!(
            "Choose {}: it is {} as fast as the next implementation. No other sound algorithm was measured.",
            name(best),
            times(best.lead_over(&others[0]))
        ),
        ([_], Some(lead)) => format!("Choose {}: it is {lead}.", name(best)),
        _ if tied.iter().any(|choice| best.lead_over(choice).is_undecided()) => {
            let remedy = format!(" To decide it, let `advise` measure the job with a longer {BUDGET}.");
            let remedy = if best.is_imported() { "" } else { &remedy };
            format!(
                "Undecided: {} leads, but the figures are too uncertain to rule out {}.{remedy}",
                name(best),
                others_tied()
            )
        }
        // There may be no better figures to be had, so the best of them is named.
        (_, lead) if tied.iter().any(|choice| choice.is_imported()) => format!(
            "Choose {}: it has the best figure{}. Within the margin, and so as good a choice: {}.",
            name(best),
            lead.map(|lead| format!(", and is {lead}")).unwrap_or_default(),
            others_tied()
        ),
        (_, lead) if tied.iter().all(|choice| choice.algorithm == best.algorithm) => {
            let implementations: Vec<&str> = tied.iter().map(|choice| choice.owner.as_str()).collect();
            let lead = lead.map(|lead| format!(" It is {lead}.")).unwrap_or_default();
            format!("Choose {}, in which {} tie.{lead}", best.algorithm, implementations.join(" and "))
        }
        _ => format!(
            "A tie: {}. The measurements cannot tell them apart, so choose on other grounds than speed.",
            some_of(&tied.iter().copied().map(name).collect::<Vec<_>>())
        ),
    }
}

/// One for each choice.
pub fn reasons(advice: &MessageAdvice, machines: &[Machine]) -> Vec<String> {
    reasons_among(&advice.choices, &|faster, slower| {
        explain(advice, faster, slower) + hardware(machines, faster, slower)
    })
}

/// The first is the verdict.
pub(super) fn reasons_among(choices: &[Choice], explain: Explain<'_>) -> Vec<String> {
    let best = &choices[0];
    let reason = |choice: &Choice| match best.lead_over(choice) {
        margin if margin.is_undecided() => {
            format!("{} seems {} as fast, but the figures are too uncertain to be sure.", name(best), times(margin))
        }
        margin if margin.is_tie => format!("It ties with {}: the measurements cannot tell them apart.", name(best)),
        margin => format!("{} is {} as fast, {}.", name(best), times(margin), explain(best, choice)),
    };
    [verdict(choices, explain)].into_iter().chain(choices[1..].iter().map(reason)).collect()
}

pub(super) fn name(choice: &Choice) -> String {
    choice.to_string()
}

pub(super) fn times(margin: Margin) -> String {
    format!("{:.2}×", margin.ratio.value)
}

/// Its cell in a ranking.
pub(super) fn against_the_best(choices: &[Choice], choice: &Choice) -> Cell {
    let is_tie = |other| choices[0].lead_over(other).is_tie && !choices[0].lead_over(other).is_undecided();
    match choices[0].lead_over(choice) {
        margin if margin.is_undecided() => {
            Cell::toned(format!("undecided; perhaps {} the time", times(margin)), Tone::Doubtful)
        }
        margin if margin.is_tie => {
            Cell::toned(if choices[1..].iter().any(is_tie) { "tie" } else { "best" }, Tone::Good)
        }
        margin => format!("{} the time", times(margin)).into(),
    }
}

fn explain(advice: &MessageAdvice, faster: &Choice, slower: &Choice) -> String {
    let describe = |call: &Call| (format!("{} at {}", call.operation, format_size(call.bytes)), call.share);
    let calls = Vec::from_iter(advice.workload.calls().iter().map(describe));
    source_of_lead(&calls, faster, slower)
}

/// `calls` are the use case's, each in words and with its share.
pub(super) fn source_of_lead(calls: &[(String, f64)], faster: &Choice, slower: &Choice) -> String {
    let parts = faster.parts.iter().zip(&slower.parts);
    let costs = parts.map(|(fast, slow)| faster.in_one_unit(slower, [fast.compared, slow.compared]));
    let costs = Vec::from_iter(calls.iter().zip(costs));
    let saved = |((_, share), [fast, slow]): &(&(String, f64), [Estimate; 2])| share * (slow.value - fast.value);
    let ((decisive, _), _) = costs.iter().max_by(|a, b| saved(a).total_cmp(&saved(b))).expect("a use case has calls");
    let lost = costs.iter().find(|(_, [fast, slow])| !Margin::between(*slow, *fast).is_tie);
    let is_always_ahead = costs.iter().all(|(_, [fast, slow])| !Margin::between(*fast, *slow).is_tie);
    match lost {
        _ if calls.len() == 1 => format!("in {decisive}"),
        Some(((lost, _), _)) => format!("because its lead in {decisive} outweighs its loss in {lost}"),
        None if is_always_ahead => format!("because it leads in every call of the job, and saves most in {decisive}"),
        None => format!("mostly because it leads in {decisive}"),
    }
}

/// The CPU's instructions, where they fit the outcome.
fn hardware(machines: &[Machine], faster: &Choice, slower: &Choice) -> &'static str {
    let machine = machines.iter().find(|machine| [&faster.machine, &slower.machine] == [&machine.id; 2]);
    let Some(machine) = machine.filter(|machine| !machine.features.is_empty()) else { return "" };
    let has_aes = machine.features.iter().any(|feature| feature == "aes");
    match [faster, slower].map(|choice| choice.algorithm.starts_with("aes-")) {
        [true, false] if has_aes => "; this CPU has AES instructions",
        [false, true] if !has_aes => "; this CPU has no AES instructions",
        _ => "",
    }
}
