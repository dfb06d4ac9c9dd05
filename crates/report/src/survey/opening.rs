//! The charts of a report's first finding.

use ciphergauge_results::{Case, Measurement};

use super::{
    algorithms::{self, MOST_IN_A_CHART},
    names::{CallSize, Survey, operation, speed},
    speed::bars,
};
use crate::{Axis, Block, Document, distinct, leaks, load};

/// `ranking` is what the finding ranks, the fastest first. Its algorithms are also drawn against size.
pub fn add_charts(survey: &Survey, document: &mut Document, ranking: &[&Measurement]) {
    let Some(Measurement { case: first, .. }) = ranking.first() else { return add_other_chart(survey, document) };
    let (shown, call_size) = (&ranking[..ranking.len().min(MOST_IN_A_CHART)], CallSize::of(first));
    let is_one_algorithm = distinct(shown.iter().map(|each| &each.case.algorithm)).len() == 1;
    let subject =
        if is_one_algorithm { format!("{}, {}", first.algorithm, operation(first)) } else { operation(first) };
    let mut title = format!("Speed{call_size}{}: {subject}", survey.on_machine(first));
    if shown.len() < ranking.len() {
        title += &format!(" (the first {} of {})", shown.len(), ranking.len());
    }
    let entries = Vec::from_iter(shown.iter().map(|each| (*each, speed(each))));
    let name = |case: &Case| if is_one_algorithm { case.implementation.clone() } else { algorithms::name(case) };
    let axis = Axis::new("speed", call_size.unit());
    document.chart(bars(survey, title, axis, &entries, |case| (name(case), String::new())));
    let is_shown =
        |each: &&Measurement| shown.iter().any(|bar| each.case == Case { bytes: each.case.bytes, ..bar.case.clone() });
    let plots = algorithms::against_size(survey, survey.results.measurements.iter().filter(is_shown));
    plots.into_iter().take(1).for_each(|[time, _]| document.chart(time));
}

/// For results that rank nothing: the first chart of their loads or their tests for leaks.
fn add_other_chart(survey: &Survey, document: &mut Document) {
    let mut others = Document::default();
    load::add_levels(&mut others, survey.results, true);
    leaks::add_tests(&mut others, survey.results, true);
    document.blocks.extend(others.blocks.into_iter().find(|block| matches!(block, Block::Chart(_))));
}
