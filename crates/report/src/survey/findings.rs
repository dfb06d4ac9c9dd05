//! The results in plain sentences. One thing is called faster than another only where the intervals say so.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashSet},
};

use ciphergauge_analysis::relations::ratio;
use ciphergauge_catalog::{Algorithm, Class, Operation, Standing};
use ciphergauge_results::{Case, Estimate, Measurement, Results};

use super::{
    algorithms::MOST_IN_A_CHART,
    exchanges, machines,
    names::{CallSize, Survey, doubt, operation, speed_in_words, standing},
    opening, threads,
};
use crate::{
    Document,
    figures::{counted, number},
    grouped,
    lists::{at_most, in_words},
};

/// Ratios in cycles and in time that differ by less than this share are not both given.
const ROUNDING: f64 = 0.005;
const BOTH_RATIOS: &str = "Ratios count CPU cycles where they can, since time and MB/s also move with the CPU's clock \
    speed. Where time gives another ratio, it stands in brackets.";
const IN_CYCLES: &str = " in cycles (";

/// A sentence, and what it ranks, the fastest first.
type Finding<'a> = (String, Vec<&'a Measurement>);

/// The first finding leads, with its charts.
pub fn write(survey: &Survey, document: &mut Document) {
    let all = Vec::from_iter(&survey.results.measurements);
    let (of_algorithms, mut rankings): (Vec<_>, Vec<_>) = fastest_algorithms(survey, &all).into_iter().unzip();
    let (mut of_implementations, others): (Vec<_>, Vec<_>) = fastest_implementations(survey, &all).into_iter().unzip();
    rankings.extend(others);
    let mut of_algorithms = at_most(4, of_algorithms, "rankings are in the charts of throughput");
    of_implementations = at_most(6, of_implementations, "comparisons of implementations are in the charts");
    let ranked_first = [&mut of_algorithms, &mut of_implementations].into_iter().find(|lines| !lines.is_empty());
    let ranked_first = Vec::from_iter(ranked_first.map(|lines| lines.remove(0)));
    let has_tests = !survey.results.leaks.is_empty();
    let sentences = [
        ranked_first,
        of_algorithms,
        exchanges::findings(survey),
        of_implementations,
        at_most(4, machines::findings(survey), "machines are compared below"),
        Vec::from_iter(threads::finding(survey)),
        at_most(6, crate::load::findings(survey.results), "series of load are in their own section"),
        Vec::from_iter(unsafe_algorithms(&all)),
        Vec::from_iter(has_tests.then(|| format!("Timing leaks: {}.", crate::leaks::summary(survey.results)))),
    ]
    .concat();
    if let Some((first, others)) = sentences.split_first() {
        document.lead(first);
        opening::add_charts(survey, document, &rankings.into_iter().next().unwrap_or_default());
        document.list(others.iter().cloned());
    }
    let has_both_ratios = sentences.iter().any(|sentence| sentence.contains(IN_CYCLES));
    document.paragraph(if has_both_ratios { format!("{} {BOTH_RATIOS}", extent(survey)) } else { extent(survey) });
}

fn extent(survey: &Survey) -> String {
    let Results { measurements, levels, leaks, .. } = survey.results;
    let distinct = |name: fn(&Case) -> &String, noun: &str| {
        counted(HashSet::<&String>::from_iter(measurements.iter().map(|each| name(&each.case))).len() as u64, noun)
    };
    match measurements.len() {
        0 if !levels.is_empty() => format!("These results hold {} of load.", counted(levels.len() as u64, "level")),
        0 if !leaks.is_empty() => "These results hold only tests for timing leaks.".into(),
        0 => "These results hold no measurement.".into(),
        count => format!(
            "These results hold {} of {} in {}.",
            counted(count as u64, "measurement"),
            distinct(|case| &case.algorithm, "algorithm"),
            distinct(|case| &case.implementation, "implementation")
        ),
    }
}

/// For each machine and operation, among the recommended algorithms if there are two. The largest field comes first.
fn fastest_algorithms<'a>(survey: &Survey, all: &[&'a Measurement]) -> Vec<Finding<'a>> {
    // A password hash is as slow as its parameters make it, and a faster one is no better.
    let has_rivals =
        |case: &Case| case.algorithm != Algorithm::NULL.to_string() && case.operation != Operation::Derive.name();
    let real = all.iter().copied().filter(|each| has_rivals(&each.case));
    let sentence = |(_, candidates): (_, Vec<&'a Measurement>)| {
        let call_size = *CallSize::covering(&candidates).first()?;
        let ranking = ranked(&candidates, call_size, |case| &case.algorithm);
        let mut candidates = ranking.clone();
        let is_recommended = |each: &&Measurement| standing(&each.case) == Some(Standing::Recommended);
        let narrows = (2..candidates.len()).contains(&candidates.iter().copied().filter(is_recommended).count());
        candidates.retain(|each| !narrows || is_recommended(each));
        let (first, second) = (candidates.first()?, candidates.get(1)?);
        let sentence = format!(
            "Among the {}algorithms{}{} ({}){call_size}{}, {}",
            if narrows { "recommended " } else { "" },
            if was_cut_short(survey, |case| operation(case) == operation(&first.case)) {
                " that were measured"
            } else {
                ""
            },
            purpose(&first.case),
            operation(&first.case),
            survey.on_machine(&first.case),
            verdict(first, second, |case| format!("{} in {}", case.algorithm, case.implementation))
        );
        Some((sentence, if ranking.len() <= MOST_IN_A_CHART { ranking } else { candidates }))
    };
    let mut jobs = grouped(real, |each| (each.case.machine.clone(), operation(&each.case), purpose(&each.case)));
    jobs.sort_by_key(|(_, rivals)| {
        Reverse(HashSet::<_>::from_iter(rivals.iter().map(|each| &each.case.algorithm)).len())
    });
    jobs.into_iter().filter_map(sentence).collect()
}

fn was_cut_short(survey: &Survey, is_rival: impl Fn(&Case) -> bool) -> bool {
    survey.results.skipped.iter().any(|each| each.was_not_reached() && is_rival(&each.case))
}

/// Key generation is compared only among algorithms of one purpose.
pub(super) fn purpose(case: &Case) -> &'static str {
    match case.algorithm.parse().map(|algorithm: Algorithm| algorithm.class()) {
        _ if case.operation != Operation::Keygen.name() => "",
        Ok(Class::Signature) => " for signing",
        Ok(_) => " for key exchange",
        Err(_) => "",
    }
}

fn fastest_implementations<'a>(survey: &Survey, all: &[&'a Measurement]) -> Vec<Finding<'a>> {
    let sentence = |(_, candidates): (_, Vec<&'a Measurement>)| {
        let mut call_sizes = CallSize::charted(&candidates).into_iter();
        let call_size = call_sizes.next()?;
        let at = |call_size: CallSize| ranked(&candidates, call_size, |case| &case.implementation);
        let ranking = at(call_size);
        let (first, case) = (ranking.first()?, &ranking.first()?.case);
        let opening = format!("For {} ({}){call_size}{}", case.algorithm, operation(case), survey.on_machine(case));
        let is_partial =
            was_cut_short(survey, |other| other.algorithm == case.algorithm && operation(other) == operation(case));
        let opening = if is_partial { opening + ", of those that were measured" } else { opening };
        let Some(second) = ranking.get(1) else {
            let (name, speed) = (&case.implementation, speed_in_words(first));
            return Some((format!("{opening}, {name} reaches {speed}.{}", doubt(&[first])), ranking));
        };
        let reversal = call_sizes.find_map(|call_size| {
            let ranking = at(call_size);
            let (leader, former) =
                (ranking.first()?, ranking.iter().find(|each| each.case.implementation == case.implementation)?);
            let (name, lead) = (&leader.case.implementation, lead(leader, former));
            let is_sure = name != &case.implementation && lead.low? > 1.0 && doubt(&[leader, former]).is_empty();
            is_sure.then(|| {
                format!(" But{call_size}, {name} is {} as {}.", times_as_fast(leader, former), case.implementation)
            })
        });
        let verdict = verdict(first, second, |case| case.implementation.clone());
        Some((format!("{opening}, {verdict}{}", reversal.unwrap_or_default()), ranking))
    };
    let kind = |each: &&Measurement| (each.case.machine.clone(), each.case.algorithm.clone(), operation(&each.case));
    grouped(all.iter().copied(), kind).into_iter().filter_map(sentence).collect()
}

/// The fastest of each name at one call size, fastest first.
pub(super) fn ranked<'a>(
    candidates: &[&'a Measurement],
    call_size: CallSize,
    name: fn(&Case) -> &String,
) -> Vec<&'a Measurement> {
    let mut ranking = Vec::from_iter(candidates.iter().copied().filter(|each| CallSize::of(&each.case) == call_size));
    let in_cycles = ranking.iter().all(|each| shares_clock(each, ranking[0]));
    let cost = |each: &Measurement| if in_cycles { each.cost().value } else { each.ns.value };
    ranking.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let mut met = HashSet::new();
    ranking.retain(|each| met.insert(name(&each.case)));
    ranking
}

/// The cases of one run have shared the drift of the clock.
fn shares_clock(one: &Measurement, other: &Measurement) -> bool {
    one.run == other.run && one.cycles.is_some() == other.cycles.is_some()
}

/// How many times as fast `first` is.
pub(super) fn lead(first: &Measurement, second: &Measurement) -> Estimate {
    if shares_clock(first, second) {
        ratio(second.cost_in_run(), first.cost_in_run())
    } else {
        ratio(second.ns, first.ns)
    }
}

/// With the ratio of their times too, if that is another, since the speeds beside it come from those.
pub(super) fn times_as_fast(first: &Measurement, second: &Measurement) -> String {
    let (lead, in_time) = (lead(first, second).value, second.ns.value / first.ns.value);
    let differs = (lead / in_time - 1.0).abs() > ROUNDING && number(lead) != number(in_time);
    let other = if differs { format!("{IN_CYCLES}{} in time)", number(in_time)) } else { String::new() };
    format!("{} times as fast{other}", number(lead))
}

fn verdict(first: &Measurement, second: &Measurement, name: fn(&Case) -> String) -> String {
    let (lead, speed) = (lead(first, second), speed_in_words(first));
    let (winner, rival, times) = (name(&first.case), name(&second.case), times_as_fast(first, second));
    let verdict = match lead.low {
        Some(low) if low > 1.0 => {
            format!("{winner} is the fastest, at {speed}: {times} as the next, {rival}.")
        }
        Some(_) => {
            format!("{winner} ({speed}) and {rival} ({}) lead, and cannot be told apart.", speed_in_words(second))
        }
        None => format!("{winner} has the best figure, {speed}: {times} as {rival}, with no interval to judge by."),
    };
    verdict + doubt(&[first, second])
}

fn unsafe_algorithms(all: &[&Measurement]) -> Option<String> {
    let broken = all.iter().filter(|each| standing(&each.case) == Some(Standing::Broken));
    let names = BTreeSet::from_iter(broken.map(|each| &each.case.algorithm));
    let verb = if names.len() == 1 { "is" } else { "are" };
    (!names.is_empty()).then(|| format!("Speed is no reason to choose {}, which {verb} broken.", in_words(names)))
}
