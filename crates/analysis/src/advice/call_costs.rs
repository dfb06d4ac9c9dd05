//! The measurements of calls that have no message size, as advice needs them: of one machine and one thread.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_catalog::Operation;
use ciphergauge_results::{Grade, Machine, Measurement, Results};

use super::{Doubt, NoAdvice, costing::widened};
use crate::model::Prediction;

/// The cost of one operation in one implementation.
#[derive(Clone, Debug)]
pub struct CallCost {
    pub algorithm: String,
    pub implementation: String,
    pub operation: Operation,
    /// It has an interval even if its source gave none.
    pub call: Prediction,
    pub doubts: BTreeSet<Doubt>,
}

pub(super) struct CallCosts {
    pub machine: Option<Machine>,
    /// By algorithm, implementation and operation, with one for each.
    pub all: Vec<CallCost>,
}

impl CallCosts {
    /// Where a case was measured twice, the measurement with the narrower interval is taken.
    pub fn of(results: &Results, operations: &[Operation]) -> Result<Self, NoAdvice> {
        let width = |each: &Measurement| each.ns.relative_width().unwrap_or(f64::INFINITY);
        let (mut surest, mut machines) = (BTreeMap::<_, &Measurement>::new(), BTreeSet::new());
        let is_plain = |each: &&Measurement| each.case.threads == 1 && each.case.options.is_empty();
        for each in results.measurements.iter().filter(is_plain).filter(|each| each.in_flight.is_none()) {
            let case = &each.case;
            let Some(operation) = operations.iter().find(|known| known.name() == case.operation) else { continue };
            machines.insert(case.machine.clone());
            let known = surest.entry((&case.algorithm, &case.implementation, *operation)).or_insert(each);
            if width(each) < width(known) {
                *known = each;
            }
        }
        if machines.len() > 1 {
            return Err(NoAdvice::SeveralMachines(machines.into_iter().collect()));
        }
        Ok(Self {
            machine: results.machines.iter().find(|machine| machines.contains(&machine.id)).cloned(),
            all: surest.into_iter().map(|((_, _, operation), each)| CallCost::new(each, operation)).collect(),
        })
    }
}

impl CallCost {
    fn new(measurement: &Measurement, operation: Operation) -> Self {
        let doubt = match measurement.grade {
            Grade::Noisy => Some(Doubt::Noisy),
            Grade::Imported => Some(Doubt::Imported),
            Grade::Quiet | Grade::Unwitnessed => None,
        };
        Self {
            algorithm: measurement.case.algorithm.clone(),
            implementation: measurement.case.implementation.clone(),
            operation,
            call: Prediction {
                ns: widened(crate::imported::ns_between_runs(measurement), 0.0),
                cycles: measurement.cycles.map(|cycles| widened(cycles, 0.0)),
                as_run_ns: measurement.as_run_ns,
                is_extrapolated: false,
            },
            doubts: doubt.into_iter().collect(),
        }
    }
}
