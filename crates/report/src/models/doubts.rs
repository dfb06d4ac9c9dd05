//! What weakens the figures of a piece of advice.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_analysis::advice::{Choice, Doubt, IMPORTED_MARGIN, Loop};
use ciphergauge_catalog::setting::BUDGET;

use crate::{
    Align, Cell, Tone,
    figures::{self, plus_or_minus, time},
    lists::some_of,
    right,
};

/// Each doubt once, with the names of those that it holds for. `all` stands for all of the names.
pub(super) fn describe_doubts<'a>(
    each: impl IntoIterator<Item = (String, &'a BTreeSet<Doubt>)>,
    all: &str,
) -> Vec<String> {
    let (mut doubted, mut count) = (BTreeMap::<Doubt, Vec<String>>::new(), 0);
    for (name, doubts) in each {
        merged(doubts).into_iter().for_each(|doubt| doubted.entry(doubt).or_default().push(name.clone()));
        count += 1;
    }
    let whose = |names: &[String]| if names.len() == count { all.into() } else { some_of(names) };
    doubted.iter().map(|(doubt, names)| describe(doubt, &whose(names))).collect()
}

/// A loop that stands in for both directions is told of once.
fn merged(doubts: &BTreeSet<Doubt>) -> Vec<Doubt> {
    let mut met = BTreeSet::new();
    let is_news = |doubt: &&Doubt| match doubt {
        Doubt::StandIn(_, used) => {
            !is_other_loop(used) || met.insert(used.replace("-decrypt", "").replace("decrypt", "encrypt"))
        }
        _ => true,
    };
    doubts.iter().filter(is_news).cloned().collect()
}

fn is_other_loop(operation: &str) -> bool {
    operation.ends_with("fresh key") || Loop::of(operation).is_some_and(|kind| kind != Loop::Message)
}

fn describe(doubt: &Doubt, whose: &str) -> String {
    const NO_SET_UP: &str = "That leaves out the cost of starting and ending each message, so short messages may be several times slower than shown.";
    match doubt {
        Doubt::Leaks(secrets) => {
            format!("A timing leak of the {secrets} was found in {whose}. The ranking is by speed alone.")
        }
        Doubt::CpuTime => format!(
            "The figures of {whose} are per second of CPU time, which leaves out the wait for an offload engine and can overstate one many times. Run that again with -elapsed."
        ),
        Doubt::Noisy => {
            format!("The figures of {whose} are noisy, which widens the intervals. A longer {BUDGET} helps.")
        }
        Doubt::PartlyNoisy => format!("A few sizes were noisy for {whose}, but make up under a quarter of the cost."),
        Doubt::Unsteady(cause) => {
            format!("The cost of {whose} is a mean, which {cause} set apart from a typical call.")
        }
        Doubt::Erratic => format!("The mean cost of {whose} could not be pinned down, so it may be higher."),
        Doubt::StandIn(wanted, used) => match Loop::of(used) {
            Some(Loop::Stream) => {
                format!(
                    "The figures of {whose} are of a {used} loop, which adds pieces to one long message. {NO_SET_UP}"
                )
            }
            Some(Loop::Slope) => format!("The figures of {whose} are of one more byte ({used}). {NO_SET_UP}"),
            Some(Loop::Unknown) => format!(
                "The file does not say whether {whose} was timed on whole messages or as a stream. A stream leaves out the cost of starting and ending each message."
            ),
            _ if used.ends_with("fresh key") => format!(
                "The figures of {whose} are of {used}. That adds a key's set-up to each message, so short messages look slower than they are."
            ),
            _ => format!("The results lack {wanted} for {whose}, so {used} stands in for it."),
        },
        Doubt::SetUpAdded(ns, other) => format!(
            "As timed, a stream would lead only because it leaves out the set-up that {other} was timed with. So each message of {whose} is given the same set-up, which adds {}.",
            time(*ns as f64)
        ),
        Doubt::Interpolated => format!("The results lack some of the job's sizes for {whose}, so those are modelled."),
        Doubt::Extrapolated => {
            format!("Some of the job's sizes lie outside those measured for {whose}, so those are extrapolated.")
        }
        Doubt::Imported(tool) => format!(
            "The figures of {whose} are from {tool}. Each gets a margin of at least {}, the usual spread of {}. A threefold gap is decided in any case.",
            plus_or_minus(IMPORTED_MARGIN),
            if tool == "openssl speed" {
                "that tool from run to run"
            } else {
                "openssl speed, since none is known for this tool"
            }
        ),
        Doubt::Processes(count) => format!(
            "For {whose}, {count} processes ran at once (-multi). The figures here are one process's share, so the machine did {count} times as much. One process alone may be faster."
        ),
    }
}

pub(super) fn doubts_of(choices: &[Choice]) -> Vec<String> {
    describe_doubts(choices.iter().map(|choice| (choice.to_string(), &choice.doubts)), "every choice")
}

/// Follows `Speeds are for`.
pub(super) fn whose_core(choices: &[Choice]) -> &'static str {
    if choices.iter().any(Choice::is_imported) { "one core" } else { "one quiet core" }
}

/// A choice's cell for the interval by which it is compared. The usual margin of another tool is said once, below the table.
pub(super) fn width(choices: &[Choice], choice: &Choice) -> (&'static str, Align, Cell) {
    let heading = if choices[0].is_imported() { "margin" } else { "95%" };
    let width = |choice: &Choice| figures::width(choice.compared.cost());
    let is_usual = choice.is_imported() && width(choice) == Some(plus_or_minus(IMPORTED_MARGIN));
    right(heading, width(choice).filter(|_| !is_usual))
}

pub(super) fn note(doubts: &BTreeSet<Doubt>) -> Cell {
    let notes = [
        (Doubt::CpuTime, "CPU time"),
        (Doubt::Noisy, "noisy"),
        (Doubt::Erratic, "erratic"),
        (Doubt::Extrapolated, "extrapolated"),
    ];
    let notes = notes.into_iter().filter(|(doubt, _)| doubts.contains(doubt)).map(|(_, note)| note);
    let leak = doubts.iter().any(|doubt| matches!(doubt, Doubt::Leaks(_))).then_some("timing leak");
    let tone = if leak.is_some() { Tone::Bad } else { Tone::Doubtful };
    Cell::toned(Vec::from_iter(leak.into_iter().chain(notes)).join(", "), tone)
}
