//! What a study's document begins with: what a quick run gave up, and the answer.

use ciphergauge_catalog::setting::QUICK;
use ciphergauge_report::{Axis, Bars, Tone, figures::counted};

use crate::{
    claims::Verdict,
    experiment::{Planned, Scale},
    file::Study,
};

pub const OUTCOMES: [Option<bool>; 3] = [Some(true), Some(false), None];

pub fn outcome(holds: Option<bool>) -> (&'static str, Tone) {
    match holds {
        Some(true) => ("holds", Tone::Good),
        Some(false) => ("does not hold", Tone::Bad),
        None => ("undecided", Tone::Doubtful),
    }
}

pub fn count_of(verdicts: &[Verdict], holds: Option<bool>) -> usize {
    verdicts.iter().filter(|verdict| verdict.holds == holds).count()
}

/// Names only what the quick runs of these studies did give up.
pub fn scaled_down<'a>(studies: impl Iterator<Item = &'a Study>) -> Option<String> {
    let experiments = Vec::from_iter(studies.flat_map(|study| &study.experiments));
    let any = |is_less: &dyn Fn(&Planned, &Planned) -> bool| {
        experiments.iter().any(|each| each.at(Scale::Quick).is_some_and(|quick| is_less(quick, &each.full)))
    };
    let largest = |planned: &Planned| planned.cases.iter().map(|case| case.bytes).max();
    let savings = [
        (any(&|quick, full| largest(quick) < largest(full)), ", smaller messages"),
        (any(&|quick, full| quick.cases.len() < full.cases.len()), ", fewer cases"),
        (any(&|quick, full| quick.plan.implementations() != full.plan.implementations()), ", fewer implementations"),
        (experiments.iter().any(|each| each.at(Scale::Quick).is_none()), ", fewer experiments"),
    ];
    let mut savings = String::from_iter(savings.into_iter().filter_map(|(applies, words)| applies.then_some(words)));
    if let Some(last) = savings.rfind(',') {
        savings.replace_range(last..=last, " and");
    }
    (!experiments.is_empty()).then(|| {
        format!("Scaled down: this quick run has less time{savings}. Leave out {QUICK} for the whole experiment.")
    })
}

/// How many claims came to each verdict.
pub fn tally(verdicts: &[Verdict]) -> String {
    let verbs = [["holds", "hold"], ["does not hold", "do not hold"], ["is undecided", "are undecided"]];
    let counts = OUTCOMES.map(|holds| count_of(verdicts, holds)).into_iter().zip(verbs).filter(|(count, _)| *count > 0);
    let parts = Vec::from_iter(counts.map(|(count, verbs)| format!("{count} {}", verbs[usize::from(count > 1)])));
    let parts = match &parts[..] {
        [] => return "There is no claim to test, so the figures are the answer.".into(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    };
    format!("Of {} tested, {parts}.", counted(verdicts.len() as u64, "claim"))
}

/// The tally, and the first claim that was decided each way.
pub fn answer(verdicts: &[Verdict]) -> String {
    let examples = [Some(true), Some(false)].into_iter().filter_map(|holds| {
        let first = verdicts.iter().find(|verdict| verdict.holds == holds)?;
        Some(format!("“{}” {}", first.claim, outcome(holds).0))
    });
    match Vec::from_iter(examples).join("; ") {
        examples if examples.is_empty() => tally(verdicts),
        examples => format!("{} {examples}.", tally(verdicts)),
    }
}

/// The tallies of some studies, each under its name.
pub fn chart<'a>(studies: impl IntoIterator<Item = (&'a str, &'a [Verdict])>) -> Bars {
    let mut bars = Bars::new("Claims by verdict", Axis::count("claims"));
    for (name, verdicts) in studies.into_iter().filter(|(_, verdicts)| !verdicts.is_empty()) {
        for holds in OUTCOMES {
            bars.judged(name, outcome(holds).0, outcome(holds), count_of(verdicts, holds) as f64);
        }
    }
    bars
}
