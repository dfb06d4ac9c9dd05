//! The measurements of calls that have no message size, as advice needs them.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Deref,
};

use ciphergauge_catalog::Operation;
use ciphergauge_results::{Grade, Measurement};

use super::{Contender, Doubt, costing::widened, evidence::Evidence};
use crate::model::Prediction;

/// The cost of one operation to one contender.
#[derive(Clone, Debug)]
pub struct CallCost {
    pub contender: Contender,
    pub operation: Operation,
    /// It has an interval even if its source gave none.
    pub call: Prediction,
    pub doubts: BTreeSet<Doubt>,
}

impl Deref for CallCost {
    type Target = Contender;

    fn deref(&self) -> &Contender {
        &self.contender
    }
}

impl CallCost {
    /// By contender and operation, with one for each. Of two measurements, one with a ready key is taken first, and then
    /// the one with the narrower interval.
    pub(super) fn all(evidence: &Evidence, operations: &[Operation]) -> Vec<Self> {
        let doubt = |each: &Measurement| (each.case.fresh_key, each.ns.relative_width().unwrap_or(f64::INFINITY));
        let mut surest = BTreeMap::<_, &Measurement>::new();
        for each in &evidence.usable.measurements {
            let Some(operation) = operations.iter().find(|known| known.name() == each.case.operation) else { continue };
            let known = surest.entry((evidence.contender(&each.case), *operation)).or_insert(each);
            if doubt(each) < doubt(known) {
                *known = each;
            }
        }
        let cost = |((contender, operation), each): ((Contender, Operation), &Measurement)| {
            let mut doubts = evidence.doubts(&contender);
            doubts.extend((each.grade == Grade::Noisy).then_some(Doubt::Noisy));
            let (ns, cycles) = (widened(each.ns, 0.0), each.cycles.map(|cycles| widened(cycles, 0.0)));
            let call = Prediction { ns, cycles, as_run_ns: each.as_run_ns, is_extrapolated: false };
            Self { contender, operation, call, doubts }
        };
        surest.into_iter().map(cost).collect()
    }
}
