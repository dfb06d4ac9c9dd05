//! The cores that a job's rates need, and the sum behind that figure.

use ciphergauge_analysis::advice::{Advice, NO_HANDSHAKES, NO_RECORDS, Sizing, Term};
use ciphergauge_catalog::setting::RATE;
use ciphergauge_results::Estimate;

use super::span;
use crate::{
    Document, Table, distinct,
    figures::{IN_WORDS, counted, number, time},
    left,
    lists::{applicable, in_words},
    right,
};

pub(super) const LEFT_OUT: &str = "Left out of these cores: the kernel, with its TCP and system calls, and the application. \
    Between handshakes they also push the stack out of the caches, which makes it slower in a real server than here.";

fn unit(sizing: &Sizing) -> &'static str {
    if sizing.threads.is_some() { "virtual CPUs" } else { "quiet cores" }
}

fn rate(term: &Term) -> String {
    let bytes: f64 = term.steps.iter().map(|step| step.share * step.bytes.unwrap_or(0) as f64).sum();
    match bytes * term.per_second {
        0.0 => format!("{} {} a second", number(term.per_second), term.what),
        bytes => format!("{} Gbit/s", number(8.0 * bytes / 1e9)),
    }
}

fn algorithms(term: &Term) -> String {
    distinct(term.steps.iter().map(|step| step.contender.algorithm.as_str())).join(" + ")
}

/// The answer to a rate, in a sentence.
pub fn sizing_answer(advice: &Advice) -> Option<String> {
    let sizing = advice.sizings.first()?;
    let interval = match span(sizing.needed(), number) {
        _ if sizing.is_lower_bound => String::new(),
        span if span == IN_WORDS => format!(" (a {span} figure)"),
        span if span.is_empty() => span,
        span => format!(" ({span})"),
    };
    let idle = (sizing.headroom > 0.0).then(|| format!(", leaving {:.0}% idle", 100.0 * sizing.headroom));
    Some(format!(
        "{} {} {}{interval} carry {} with {} in {}{}.{}",
        if sizing.is_lower_bound { "As a lower bound," } else { "About" },
        number(sizing.needed().value),
        unit(sizing),
        in_words(sizing.terms.iter().map(rate)),
        in_words(distinct(sizing.terms.iter().map(algorithms))),
        sizing.contender().owner,
        idle.unwrap_or_default(),
        if advice.use_case == "tls" { " The kernel and the application come on top." } else { "" },
    ))
}

pub(super) fn describe(document: &mut Document, advice: &Advice) {
    let Some(first) = advice.sizings.first() else { return document.cautions(cautions(advice)) };
    let is_mixed = distinct(advice.sizings.iter().flat_map(|sizing| &sizing.terms).map(algorithms)).len() > 1;
    let rows = advice.sizings.iter().flat_map(|sizing| {
        let owner = (advice.sizings.len() > 1).then_some(&sizing.contender().owner);
        let row = |what: String, term: Option<&Term>, cores: Option<f64>, vcpus: [Option<f64>; 2]| {
            [
                left("in", owner),
                left("work", what),
                left("with", term.filter(|_| is_mixed).map(algorithms)),
                right("a second", term.map(|term| number(term.per_second))),
                right("each", term.map(|term| time(term.call().ns.value))),
                right("quiet cores", cores.map(number)),
                right("vCPUs", vcpus[0].map(number)),
                right("crowded", vcpus[1].map(number)),
            ]
        };
        let values = |cores: Option<(Estimate, Option<Estimate>)>| {
            [cores.map(|it| it.0.value), cores.and_then(|it| Some(it.1?.value))]
        };
        let mut rows = Vec::from_iter(sizing.terms.iter().map(|term| {
            let vcpus = values(term.all_threads.map(|call| call.cores(term.per_second)));
            row(term.what.into(), Some(term), Some(term.call().cores(term.per_second).0.value), vcpus)
        }));
        let (cores, vcpus) = (sizing.cores().0.value, values(sizing.vcpus()));
        rows.extend((rows.len() > 1).then(|| row("together".into(), None, Some(cores), vcpus)));
        let with_room = |cores: f64| cores / (1.0 - sizing.headroom);
        rows.extend((sizing.headroom > 0.0).then(|| {
            let what = format!("with {:.0}% idle", 100.0 * sizing.headroom);
            row(what, None, Some(with_room(cores)), vcpus.map(|vcpus| vcpus.map(with_room)))
        }));
        rows
    });
    document.table(Table::of(rows));
    let threads = counted(first.threads.unwrap_or(0).into(), "thread");
    let has = |what: &str| first.terms.iter().any(|term| term.what.ends_with(what));
    document.list(applicable([
        (
            first.threads.is_some(),
            format!(
                "A vCPU is one hardware thread, timed with {threads} at work. Two that share a core each do less than \
                 a quiet core. crowded adds the other work that this machine had."
            ),
        ),
        (advice.use_case == "tls", LEFT_OUT.into()),
        (
            advice.use_case == "tls" && !has("handshakes") && !advice.gaps.contains(&NO_HANDSHAKES),
            format!("Handshakes are not counted; add a {RATE} such as 5000/s."),
        ),
        (
            advice.use_case == "tls" && !has("messages") && !advice.gaps.contains(&NO_RECORDS),
            format!("Traffic is not counted; add a {RATE} such as 10Gbit/s."),
        ),
    ]));
    document.cautions(cautions(advice));
}

pub(super) fn cautions(advice: &Advice) -> Vec<String> {
    const WHOLE_CORES: &str = "Where the results lack a figure with all threads at work, the sum is in whole cores. A virtual \
        CPU is often half of one, and up to twice as many are then needed.";
    let is_in_cores = advice.sizings.iter().any(|sizing| sizing.threads.is_none());
    advice.gaps.iter().copied().chain(is_in_cores.then_some(WHOLE_CORES)).map(String::from).collect()
}
