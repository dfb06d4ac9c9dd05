//! The answer of `advise`, whatever it was asked about. A rate is in calls a second.

use std::collections::BTreeMap;

use ciphergauge_analysis::advice::{Advice, Choice, Doubt, LeftOut, Ranking};
use ciphergauge_results::Grade;

use super::{doubts::doubts_of, handshakes, machines, messages, password, signing, sizing, stacks, verdict};
use crate::{Axis, Bars, Chart, Datum, Document, grouped, lists::some_of};

const NO_RECORDS: &str =
    "The results hold no cipher that can be recommended for the records, so only handshakes are given.";
const NO_HANDSHAKES: &str = "The results hold no public-key figures, so there are no cores for the rate of handshakes.";

const IN_CYCLES: &str = "95% is the interval in cycles, by which choices are compared. Times and cores also move with the \
    clock, so theirs are wider.";

pub fn advice_document(advice: &Advice, rate: Option<f64>) -> Document {
    let mut document = Document::default();
    let verdict = advice_reasons(advice, rate).into_iter().next();
    let of_records = |verdict| {
        if advice.use_case == "tls" && !advice.sizings.is_empty() {
            format!("For the records: {verdict}")
        } else {
            verdict
        }
    };
    sizing::sizing_answer(advice).into_iter().chain(verdict.map(of_records)).for_each(|answer| document.lead(answer));
    let title = match &advice.machines[..] {
        [only] => format!("Advice for {} on {}", advice.use_case, only.cpu.as_ref().unwrap_or(&only.id)),
        all => format!("Advice for {} on {} machines", advice.use_case, all.len()),
    };
    document.heading(if advice.sizings.is_empty() { title } else { title + ": the sum" });
    sizing::describe(&mut document, advice);
    if !advice.sizings.is_empty() && !matches!(advice.ranking, Ranking::Messages(None, _)) {
        document.heading("The choices");
    }
    match &advice.ranking {
        Ranking::Signing(ranking) => signing::describe(&mut document, ranking, rate),
        Ranking::Password(ranking) => password::describe(&mut document, ranking, rate),
        Ranking::Messages(records, handshakes) => {
            records.iter().for_each(|records| messages::describe(&mut document, records));
            document.cautions(missing_half(advice, rate));
            for each in handshakes {
                handshakes::describe(&mut document, each, rate, &on(advice, &each.machine));
            }
            if handshakes.iter().any(|each| each.measured.is_empty()) {
                handshakes::describe_bytes(&mut document);
            }
        }
    }
    document.list(has_cycles(&advice.ranking).then(|| IN_CYCLES.into()));
    machines::describe(&mut document, advice, rate);
    list_left_out(&mut document, &advice.left_out);
    for (machine, commands) in grouped(advice.commands.iter(), |&command| &command.machine) {
        document.heading(format!("For the figures that are missing, run on {machine}"));
        commands.iter().for_each(|command| document.command(&command.line));
    }
    if advice.commands.iter().any(|command| !command.line.starts_with("ciphergauge")) {
        document.paragraph("Add the output to that machine's file, since each file stands for one machine.");
    }
    document
}

/// The cost of each choice. A password hash has none, since all its choices take the time that was asked for.
pub fn advice_chart(advice: &Advice) -> Option<Chart> {
    const MOST_DRAWN: usize = 12;
    let (choices, what) = match &advice.ranking {
        Ranking::Signing(ranking) => (&ranking.choices, "call"),
        Ranking::Messages(records, _) => (&records.as_ref()?.choices, "message"),
        Ranking::Password(_) => return None,
    };
    let some = if choices.len() > MOST_DRAWN { format!("first {MOST_DRAWN} ") } else { String::new() };
    let axis = Axis::time(&format!("time for one {what}; shorter is faster"));
    let mut bars = Bars::new(format!("The {some}choices for {}", advice.use_case), axis);
    for choice in choices.iter().take(MOST_DRAWN) {
        let doubt = choice.doubts.contains(&Doubt::Noisy).then(|| Grade::Noisy.name());
        bars.bar(&choice.to_string(), "", Datum::doubted(choice.call.ns, doubt));
    }
    Some(bars.into())
}

/// Whether a table gives an interval in cycles beside a time.
fn has_cycles(ranking: &Ranking) -> bool {
    let any = |choices: &[Choice]| choices.iter().any(|it| !it.is_imported() && it.compared.cycles.is_some());
    match ranking {
        Ranking::Signing(ranking) => any(&ranking.choices),
        Ranking::Messages(records, handshakes) => {
            let mut measured = handshakes.iter().flat_map(|each| &each.measured);
            records.as_ref().is_some_and(|it| any(&it.choices)) || measured.any(|it| it.full.call.cycles.is_some())
        }
        Ranking::Password(_) => false,
    }
}

/// Such as ` on laptop`; empty if there is only one.
fn on(advice: &Advice, machine: &str) -> String {
    if advice.machines.len() > 1 { format!(" on {machine}") } else { String::new() }
}

fn list_left_out(document: &mut Document, left_out: &[LeftOut]) {
    let line = |(reason, alike): (&String, Vec<&LeftOut>)| {
        let faster = alike.iter().filter(|each| each.is_faster());
        let faster = faster.filter_map(|each| Some(format!("{}, {:.2}×", each.name(), each.speed_over_best?)));
        let faster = Some(Vec::from_iter(faster).join("; ")).filter(|faster| !faster.is_empty());
        let faster = faster.map(|faster| format!(". Faster than the best choice: {faster}")).unwrap_or_default();
        format!("{} ({reason}){faster}", Vec::from_iter(alike.iter().map(|each| each.name())).join("; "))
    };
    if !left_out.is_empty() {
        document.heading("Left out, however fast");
        document.list(BTreeMap::from_iter(grouped(left_out.iter(), |&each| &each.reason)).into_iter().map(line));
    }
}

/// One for each choice. The first is the verdict.
pub fn advice_reasons(advice: &Advice, rate: Option<f64>) -> Vec<String> {
    let mut reasons = match &advice.ranking {
        Ranking::Signing(ranking) => signing::reasons(ranking),
        Ranking::Password(ranking) => password::reasons(ranking),
        Ranking::Messages(records, _) => records.iter().flat_map(|it| verdict::reasons(it, &advice.machines)).collect(),
    };
    if let Some((verdict, cheapest)) = reasons.first_mut().zip(machines::cheapest(advice, rate)) {
        *verdict = format!("{cheapest} Leaving prices aside: {verdict}");
    }
    reasons
}

/// What even the best results leave out.
pub fn advice_caveats(advice: &Advice) -> Vec<&'static str> {
    let of_ranking: Vec<_> = match &advice.ranking {
        Ranking::Signing(_) => signing::CAVEATS.into(),
        Ranking::Password(_) => password::CAVEATS.into(),
        Ranking::Messages(records, handshakes) => {
            let of_records = records.as_deref().into_iter().flat_map(messages::caveats);
            let has = |is_measured| handshakes.iter().any(|each| each.measured.is_empty() != is_measured);
            let of_sums = handshakes::CAVEATS.into_iter().filter(|_| has(false));
            let of_cores = (advice.use_case == "tls" && !advice.sizings.is_empty()).then_some(sizing::LEFT_OUT);
            of_records.chain(of_sums).chain(has(true).then_some(stacks::CAVEAT)).chain(of_cores).collect()
        }
    };
    of_ranking.into_iter().chain((!advice.prices.is_empty()).then_some(machines::CAVEAT)).collect()
}

/// What the results lacked, and what was done about it.
pub fn advice_cautions(advice: &Advice, rate: Option<f64>) -> Vec<String> {
    let mut cautions = match &advice.ranking {
        Ranking::Signing(ranking) => doubts_of(&ranking.choices),
        Ranking::Password(ranking) => password::cautions(ranking),
        Ranking::Messages(records, handshakes) => {
            let of_records = records.as_deref().into_iter().flat_map(messages::cautions);
            let of_handshakes = handshakes.iter().flat_map(handshakes::cautions);
            of_records.chain(missing_half(advice, rate)).chain(of_handshakes).collect()
        }
    };
    // The document lists these with their reasons, but the CSV does not.
    let sound = Vec::from_iter(advice.left_out.iter().filter(|each| each.contender.is_some()).map(LeftOut::name));
    cautions.extend((!sound.is_empty()).then(|| format!("Not ranked, for lack of figures: {}.", some_of(&sound))));
    cautions.extend(machines::cautions(advice, rate).into_iter().chain(sizing::cautions(advice)));
    cautions
}

fn missing_half(advice: &Advice, rate: Option<f64>) -> Option<String> {
    match &advice.ranking {
        Ranking::Messages(None, _)
            if advice.sizings.iter().flat_map(|it| &it.terms).any(|it| it.what == "messages") =>
        {
            None
        }
        Ranking::Messages(None, _) => Some(NO_RECORDS.into()),
        Ranking::Messages(_, handshakes) if handshakes.is_empty() => rate.map(|_| NO_HANDSHAKES.into()),
        _ => None,
    }
}
