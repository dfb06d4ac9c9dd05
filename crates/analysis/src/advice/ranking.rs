//! Choices in order of cost, and the margins between them.

use std::{collections::BTreeSet, ops::Deref};

use ciphergauge_results::Estimate;

use super::{Contender, Doubt};
use crate::{grouped, model::Prediction, relations::ratio, statistics::median};

/// A smaller difference is a tie, however sure it is.
const LEAST_MARGIN: f64 = 0.01;
/// Where the slower may take this many times as long, the two are not known to be alike.
const WIDEST_TIE: f64 = 1.5;
/// A lead this large in another tool's figures is decided, whatever they lack.
/// It is threefold, less what rounding and modelling may take off.
const DECISIVE_LEAD: f64 = 2.9;

/// One kind of call in a choice.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub call: Prediction,
    /// The same cost, with the interval by which choices are compared. For imported figures that is the tool's margin:
    /// what its loop leaves out, it leaves out of every choice.
    pub compared: Prediction,
    pub share: f64,
}

impl Part {
    /// For choices whose times all have the same `drift` of the clock in them.
    pub(super) fn without_drift(self, drift: f64) -> Self {
        Self { compared: Prediction { ns: self.compared.ns.narrowed(drift), ..self.compared }, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub contender: Contender,
    /// The mean of the use case's calls. Either every choice of a machine has cycles, or none has.
    pub call: Prediction,
    /// The same for [`Part::compared`].
    pub compared: Prediction,
    /// In the order of the use case's calls.
    pub parts: Vec<Part>,
    pub doubts: BTreeSet<Doubt>,
}

impl Deref for Choice {
    type Target = Contender;

    fn deref(&self) -> &Contender {
        &self.contender
    }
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
    pub(super) fn new(contender: Contender, parts: Vec<Part>, doubts: BTreeSet<Doubt>) -> Self {
        let mean = |of: fn(&Part) -> Prediction| {
            Prediction::sum(&Vec::from_iter(parts.iter().map(|part| (of(part), part.share))))
        };
        Self { contender, call: mean(|part| part.call), compared: mean(|part| part.compared), parts, doubts }
    }

    pub fn is_imported(&self) -> bool {
        self.doubts.iter().any(|doubt| matches!(doubt, Doubt::Imported(_)))
    }

    pub fn lead_over(&self, slower: &Self) -> Margin {
        let [own, others] = self.in_one_unit(slower, [self.compared, slower.compared]);
        let margin = Margin::between(own, others);
        let is_decisive = (self.is_imported() || slower.is_imported()) && margin.ratio.value > DECISIVE_LEAD;
        Margin { is_tie: margin.is_tie && !is_decisive, ..margin }
    }

    /// A cost of this choice and one of `other`: in cycles if both have them on one machine, and otherwise in time.
    pub fn in_one_unit(&self, other: &Self, costs: [Prediction; 2]) -> [Estimate; 2] {
        let in_cycles = self.machine == other.machine && costs.iter().all(|cost| cost.cycles.is_some());
        costs.map(|cost| if in_cycles { cost.cost() } else { cost.ns })
    }
}

pub(super) fn cheapest_first(choices: Vec<Choice>) -> Vec<Choice> {
    let of_machines = grouped(choices.into_iter(), |choice| choice.machine.clone());
    let mut choices = Vec::from_iter(of_machines.into_iter().flat_map(|(_, choices)| at_one_frequency(choices)));
    choices.sort_by(|a, b| a.call.ns.value.total_cmp(&b.call.ns.value));
    choices
}

/// A machine's frequency differs a little from case to case. At its median, the times rank as the cycles do.
fn at_one_frequency(mut choices: Vec<Choice>) -> Vec<Choice> {
    let have_cycles = choices.iter().all(|choice| choice.call.cycles.is_some());
    let cycle_ns = |choice: &Choice| if have_cycles { choice.call.ns.value / choice.call.cost().value } else { 1.0 };
    let usual = median(choices.iter().map(cycle_ns));
    for choice in &mut choices {
        let factor = usual / cycle_ns(choice);
        let parts = choice.parts.iter_mut().flat_map(|part| [&mut part.call, &mut part.compared]);
        for cost in parts.chain([&mut choice.call, &mut choice.compared]) {
            (cost.ns, cost.cycles) = (cost.ns.scaled(factor), cost.cycles.filter(|_| have_cycles));
        }
    }
    choices.sort_by(|a, b| a.call.cost().value.total_cmp(&b.call.cost().value));
    choices
}
