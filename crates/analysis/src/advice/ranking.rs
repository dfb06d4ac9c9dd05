//! Choices in order of cost, and the margins between them.

use std::collections::BTreeSet;

use ciphergauge_results::Estimate;

use super::Doubt;
use crate::{model::Prediction, relations::ratio, statistics::median};

/// A smaller difference is a tie, however sure it is.
const LEAST_MARGIN: f64 = 0.01;
/// Where the slower may take this many times as long, the two are not known to be alike.
const WIDEST_TIE: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct Choice {
    pub algorithm: String,
    pub implementation: String,
    /// The mean of the use case's calls. Either every choice has cycles, or none has.
    pub call: Prediction,
    /// The cost of each of the workload's calls, in their order.
    pub costs: Vec<Estimate>,
    pub doubts: BTreeSet<Doubt>,
}

/// How much longer one cost is than another that is no more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margin {
    pub ratio: Estimate,
    pub is_tie: bool,
}

impl Margin {
    /// Whether it is a tie only because the interval is too wide to tell.
    pub fn is_undecided(&self) -> bool {
        self.is_tie && self.ratio.value > 1.0 && self.ratio.high.is_none_or(|high| high > WIDEST_TIE)
    }

    pub fn between(faster: Estimate, slower: Estimate) -> Self {
        let ratio = ratio(slower, faster);
        Self { ratio, is_tie: ratio.value < 1.0 + LEAST_MARGIN || ratio.low.is_none_or(|low| low <= 1.0) }
    }
}

impl Choice {
    pub fn lead_over(&self, slower: &Self) -> Margin {
        Margin::between(self.call.cost(), slower.call.cost())
    }
}

/// An algorithm and its implementation, the costs of their calls with the shares, and what weakens those.
type Costed = ((String, String), Vec<(Prediction, f64)>, BTreeSet<Doubt>);

pub(super) fn cheapest_first(mut costed: Vec<Costed>) -> Vec<Choice> {
    if costed.iter().flat_map(|(_, parts, _)| parts).any(|(part, _)| part.cycles.is_none()) {
        costed.iter_mut().flat_map(|(_, parts, _)| parts).for_each(|(part, _)| part.cycles = None);
    }
    let mut choices: Vec<Choice> = (costed.into_iter())
        .map(|((algorithm, implementation), parts, doubts)| Choice {
            algorithm,
            implementation,
            call: Prediction::sum(&parts),
            costs: parts.iter().map(|(part, _)| part.cost()).collect(),
            doubts,
        })
        .collect();
    choices.sort_by(|a, b| a.call.cost().value.total_cmp(&b.call.cost().value));
    // The frequency differs a little from case to case. At one frequency, the times rank as the cycles do.
    let cycle_lengths: Vec<f64> =
        choices.iter().map(|choice| choice.call.ns.value / choice.call.cost().value).collect();
    if !choices.is_empty() {
        let usual = median(cycle_lengths.iter().copied());
        choices
            .iter_mut()
            .zip(cycle_lengths)
            .for_each(|(choice, own)| choice.call.ns = choice.call.ns.scaled(usual / own));
    }
    choices
}
