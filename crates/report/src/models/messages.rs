//! A use case's ranking, with what it rests on and what it leaves out.

use std::collections::BTreeMap;

use ciphergauge_analysis::advice::{Choice, MessageAdvice};
use ciphergauge_catalog::format_size;

use super::{
    CEILING, CORES, cores_cells,
    doubts::{doubts_of, note, whose_core, width},
    rough_size,
    verdict::{against_the_best, times},
};
use crate::{
    Document, Table,
    figures::{number, time},
    grouped, left, right,
};

/// A workload with more kinds of call than this is described by its mean.
const MOST_LISTED_CALLS: usize = 6;

pub(super) fn describe(document: &mut Document, advice: &MessageAdvice) {
    document.table(ranking(advice));
    let traffic = describe_traffic(advice);
    let exceptions = within_libraries(&advice.choices);
    let cores = advice.workload.messages_per_second().map(|messages| {
        let gigabits = 8.0 * messages * advice.workload.mean_bytes() / 1e9;
        let cores = if advice.choices[0].is_imported() { "cores are fully busy ones." } else { CORES };
        format!(
            "At {} Gbit/s, or {} messages a second, in both directions together: {cores}",
            number(gigabits),
            number(messages)
        )
    });
    document.list([traffic].into_iter().chain(cores).chain(exceptions).chain(caveats(advice).map(String::from)));
    document.cautions(cautions(advice));
}

/// What even the best results leave out.
pub(super) fn caveats(advice: &MessageAdvice) -> [&'static str; 2] {
    [CEILING, advice.workload.use_case.caveat()]
}

/// What the results lacked, and what was done about it.
pub(super) fn cautions(advice: &MessageAdvice) -> Vec<String> {
    let gaps = [
        advice.only_size.map(|bytes| {
            format!("The results lack the job's sizes, so this ranking is for {} alone.", format_size(bytes))
        }),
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
            left("implementation", &choice.owner),
            right("MB/s", number(1e3 * bytes / call.ns.value)),
            right("Gbit/s", (choice.owner == choice.implementation).then(|| number(8.0 * bytes / call.ns.value))),
            right("time", time(call.ns.value)),
            width(&advice.choices, choice),
            right("cores", cores),
            right("crowded", as_run),
            left("against the best", against_the_best(&advice.choices, choice)),
            left("note", note(&choice.doubts)),
        ]
    }))
}

fn describe_traffic(MessageAdvice { workload, choices, .. }: &MessageAdvice) -> String {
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
    format!("Speeds are for {}, and the time is the mean for one message: {traffic}.", whose_core(choices))
}

/// Programs seldom let one change the library, so a library with a different winner gets a line.
pub(super) fn within_libraries(choices: &[Choice]) -> Vec<String> {
    let of_one_machine = choices.iter().filter(|choice| choice.machine == choices[0].machine);
    let libraries = BTreeMap::from_iter(grouped(of_one_machine, |&choice| &choice.owner));
    let exception = |(library, own): (&String, Vec<&Choice>)| {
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
