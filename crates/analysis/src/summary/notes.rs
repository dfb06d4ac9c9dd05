//! The sentences that say why a figure has its grade, and why its mean is not its median.

use ciphergauge_catalog::setting::{BUDGET, RUNS};
use ciphergauge_results::{
    Background, Behaviour, Estimate, Inputs, SlowProcesses, Stalls,
    figures::{count, number, time},
};

use super::steady_use::Doubt;

/// A repeated input that saves less than this share only trains the branch predictors.
const NOTABLE_SAVING: f64 = 0.1;

pub(super) const CROWDED: &str = "Other work kept taking the core. Stop it, or run on a free core.";

pub(super) fn seldom_quiet() -> String {
    format!("The core was seldom quiet. A longer {BUDGET} waits out more busy spells.")
}

pub(super) fn too_few_samples() -> String {
    format!("There were too few samples to be sure. Allow more with {BUDGET} or {RUNS}.")
}

pub(super) fn of_doubt(doubt: Doubt) -> String {
    let erratic = "Its mean could not be pinned down";
    match doubt {
        Doubt::Unconfirmed => {
            format!("{erratic}: only one soak showed this, so it may be the machine's. Allow more with {BUDGET}.")
        }
        Doubt::RareStalls => format!("{erratic}: its stalls are too rare to be counted, and may come only once."),
        Doubt::StillAgeing => format!("{erratic}: its cost was still changing when the soaks ended."),
        Doubt::Backlog => format!("{erratic}: its other threads never came to rest, so they may cost more."),
        Doubt::SeldomQuiet => seldom_quiet(),
    }
}

pub(super) fn unseen_ageing() -> String {
    format!("No soak met a quiet core, so a cost that rises with age is not ruled out. Allow more with {BUDGET}.")
}

pub(super) fn too_scattered() -> String {
    "Its mean could not be pinned down: it differs too much from one process to the next.".into()
}

pub(super) fn of_behaviour(behaviour: &Behaviour, mean_ns: Estimate) -> impl Iterator<Item = String> {
    let median_ns = behaviour.median.map_or(mean_ns, |median| median.ns).value;
    let repeated_ns = behaviour.repeated_input.map(|cost| cost.ns.value);
    let notes = [
        behaviour.stalls.map(|Stalls { every_calls, ns }| {
            format!("It stalls for about {} once in {} calls, which the mean includes.", time(ns), about(every_calls))
        }),
        behaviour.ageing.map(|ratio| {
            format!(
                "Its cost changes with age, to {} times that in a young process. The later cost is given.",
                number(ratio)
            )
        }),
        behaviour.slow_processes.map(|SlowProcesses { share, ratio }| {
            let percent = (100.0 * share).round();
            format!("It is {} times as slow in {percent}% of its processes, which the mean includes.", number(ratio))
        }),
        behaviour.background.map(|Background { ns, wall_ns }| {
            format!(
                "A call returns after {}, and uses {} of CPU time on background threads, which is counted.",
                time(wall_ns),
                time(ns)
            )
        }),
        behaviour.waiting_ns.map(|ns| {
            format!(
                "It sleeps or waits for {} of a call, so it is timed by the wall clock and leaves the core free then.",
                time(ns)
            )
        }),
        repeated_ns.filter(|ns| *ns < median_ns * (1.0 - NOTABLE_SAVING)).map(|ns| {
            format!(
                "It is faster on a repeated input, at {}, as code that remembers is. Varied inputs were timed.",
                time(ns)
            )
        }),
        (behaviour.inputs == Some(Inputs::Repeated)).then(|| {
            "Its worker cannot vary this input, so a cache or a cost that depends on the data would go unseen.".into()
        }),
    ];
    notes.into_iter().flatten()
}

/// A count, to two digits.
fn about(value: f64) -> String {
    count(format!("{value:.1e}").parse::<f64>().unwrap_or(value).round() as u64)
}
