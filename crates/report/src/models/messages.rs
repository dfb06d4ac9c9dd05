//! A use case's ranking, with what it rests on and what it leaves out.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_analysis::advice::{Choice, Doubt, MessageAdvice, Workload};
use ciphergauge_catalog::{format_size, setting::BUDGET};
use ciphergauge_results::Machine;

use super::{
    CEILING, CORES, cores_cells, rough_size,
    verdict::{against_the_best, name, reasons, times},
};
use crate::{
    Cell, Document, Table, Tone,
    figures::{number, plus_or_minus, time},
    left,
    lists::some_of,
    right,
};

/// A workload with more kinds of call than this is described by its mean.
const MOST_LISTED_CALLS: usize = 6;

pub(super) fn document(advice: &MessageAdvice) -> Document {
    let mut document = Document::default();
    document.heading(heading(advice.workload.use_case.name(), advice.machine.as_ref()));
    document.paragraph(reasons(advice).swap_remove(0));
    document.table(ranking(advice));
    let traffic = describe_traffic(&advice.workload);
    let exceptions = within_libraries(&advice.choices);
    let cores = advice.workload.messages_per_second().map(|messages| {
        let gigabits = 8.0 * messages * advice.workload.mean_bytes() / 1e9;
        format!(
            "At {} Gbit/s, or {} messages a second, in both directions together: {CORES}",
            number(gigabits),
            number(messages)
        )
    });
    document.list([traffic].into_iter().chain(cores).chain(exceptions).chain(caveats(advice).map(String::from)));
    document.cautions(cautions(advice));
    list_unfit(&mut document, &advice.unfit);
    document
}

pub(super) fn heading(job: &str, machine: Option<&Machine>) -> String {
    let cpu = machine.map(|machine| format!(" on {}", machine.cpu.as_ref().unwrap_or(&machine.id)));
    format!("Advice for {job}{}", cpu.unwrap_or_default())
}

/// `unfit` are algorithms, each with its reason.
pub(super) fn list_unfit(document: &mut Document, unfit: &[(String, String)]) {
    if !unfit.is_empty() {
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (algorithm, reason) in unfit {
            by_reason.entry(reason).or_default().push(algorithm);
        }
        document.heading("Left out, however fast");
        document.list(by_reason.iter().map(|(reason, algorithms)| format!("{} ({reason})", some_of(algorithms))));
    }
}

/// What even the best results leave out.
pub(super) fn caveats(advice: &MessageAdvice) -> [&'static str; 2] {
    [CEILING, advice.workload.use_case.caveat()]
}

/// Each doubt once, with the names of those that it holds for. `all` stands for all of the names.
pub(super) fn describe_doubts<'a>(
    each: impl IntoIterator<Item = (String, &'a BTreeSet<Doubt>)>,
    all: &str,
) -> Vec<String> {
    let (mut doubted, mut count) = (BTreeMap::<&Doubt, Vec<String>>::new(), 0);
    for (name, doubts) in each {
        doubts.iter().for_each(|doubt| doubted.entry(doubt).or_default().push(name.clone()));
        count += 1;
    }
    let doubts = doubted.into_iter().map(|(doubt, names)| {
        let whose = if names.len() == count { all.into() } else { some_of(&names) };
        match doubt {
            Doubt::Noisy => {
                format!("The core was seldom quiet for {whose}, which widens the intervals. A longer {BUDGET} helps.")
            }
            Doubt::StandIn(wanted, used) if used.starts_with("stream") => format!(
                "The results lack {wanted} for {whose}, so {used} stands in for it. That leaves out the cost of starting and ending each message, so short messages may be several times slower than shown."
            ),
            Doubt::StandIn(wanted, used) => {
                format!("The results lack {wanted} for {whose}, so {used} stands in for it.")
            }
            Doubt::Interpolated => {
                format!("The results lack some of the job's sizes for {whose}, so those are modelled.")
            }
            Doubt::Extrapolated => {
                format!("Some of the job's sizes lie outside those measured for {whose}, so those are extrapolated.")
            }
            Doubt::Imported => format!("Another tool measured {whose} and gave no interval, so ±10% is assumed."),
        }
    });
    doubts.collect()
}

pub(super) fn doubts_of(choices: &[Choice]) -> Vec<String> {
    describe_doubts(choices.iter().map(|choice| (name(choice), &choice.doubts)), "every choice")
}

/// What the results lacked, and what was done about it.
pub(super) fn cautions(advice: &MessageAdvice) -> Vec<String> {
    let unranked: Vec<String> =
        advice.unranked.iter().map(|(algorithm, library)| format!("{algorithm} in {library}")).collect();
    let gaps = [
        advice.only_size.map(|bytes| {
            format!("The results lack the job's sizes, so this ranking is for {} alone. Without a file, `advise` measures the job itself.", format_size(bytes))
        }),
        (!unranked.is_empty()).then(|| format!("Not ranked, for lack of the job's sizes: {}.", some_of(&unranked))),
        (!advice.unmeasured.is_empty()).then(|| format!("There is no figure for {}.", advice.unmeasured.join(", "))),
    ];
    gaps.into_iter().flatten().chain(doubts_of(&advice.choices)).collect()
}

fn ranking(advice: &MessageAdvice) -> Table {
    let bytes = advice.workload.mean_bytes();
    Table::of(advice.choices.iter().map(|choice @ Choice { call, .. }| {
        let [cores, as_run] = cores_cells(*call, advice.workload.messages_per_second());
        [
            left("algorithm", &choice.algorithm),
            left("implementation", &choice.implementation),
            right("MB/s", number(1e3 * bytes / call.ns.value)),
            right("Gbit/s", number(8.0 * bytes / call.ns.value)),
            right("time", time(call.ns.value)),
            right("95%", call.cost().relative_width().map(plus_or_minus)),
            right("cores", cores),
            right("as run", as_run),
            left("against the best", against_the_best(&advice.choices, choice)),
            left("note", note(&choice.doubts)),
        ]
    }))
}

pub(super) fn note(doubts: &BTreeSet<Doubt>) -> Cell {
    let notes = [(Doubt::Noisy, "noisy"), (Doubt::Extrapolated, "extrapolated")];
    let notes = notes.into_iter().filter(|(doubt, _)| doubts.contains(doubt)).map(|(_, note)| note);
    Cell::toned(Vec::from_iter(notes).join(", "), Tone::Doubtful)
}

fn describe_traffic(workload: &Workload) -> String {
    let calls = workload.calls();
    let traffic = match calls.len() > MOST_LISTED_CALLS {
        true => format!("{} on average", rough_size(workload.mean_bytes())),
        false => {
            let parts = calls
                .iter()
                .map(|call| format!("{:.0}% {} {}", 100.0 * call.share, call.operation, format_size(call.bytes)));
            parts.collect::<Vec<_>>().join(", ")
        }
    };
    format!("Speeds are for one quiet core, and the time is the mean for one message: {traffic}.")
}

/// Programs seldom let one change the library, so a library with a different winner gets a line.
pub(super) fn within_libraries(choices: &[Choice]) -> Vec<String> {
    let libraries: BTreeSet<&String> = choices.iter().map(|choice| &choice.implementation).collect();
    let exception = |library: &String| {
        let own: Vec<&Choice> = choices.iter().filter(|choice| choice.implementation == *library).collect();
        let margin = own[0].lead_over(own.iter().find(|choice| choice.algorithm == choices[0].algorithm)?);
        (!margin.is_tie).then(|| {
            format!(
                "If you must use {library}, {} is {} as fast there as {}.",
                own[0].algorithm,
                times(margin),
                choices[0].algorithm
            )
        })
    };
    libraries.into_iter().filter_map(exception).collect()
}
