//! Measures what a piece of advice needs.

use ciphergauge_analysis::advice::{Call, Subject, Workload, handshake, signing};
use ciphergauge_catalog::Operation;
use ciphergauge_results::Results;

use crate::{
    client::Host,
    engine,
    error::PlanError,
    plan::{Plan, Selection},
    progress::Progress,
    tuning,
};

/// Of a longer histogram, this many sizes are measured, and the rest are modelled.
const MOST_SIZES: usize = 24;

/// `base` gives the implementations, the sources and the budget.
pub fn measure_subject(
    subject: &Subject,
    base: &Plan,
    host: &Host,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Results, PlanError> {
    let names = || subject.algorithms().iter().map(ToString::to_string).collect();
    let select = |algorithms: Vec<String>, operations: &[Operation]| Selection {
        algorithms,
        implementations: base.implementations().to_vec(),
        operations: operations.to_vec(),
        ..Selection::default()
    };
    let mut selections = match subject {
        Subject::Password(goal) => return tuning::run(*goal, &select(names(), &[]), base, host, progress),
        Subject::Signing { .. } => vec![select(names(), &signing::OPERATIONS)],
        Subject::Messages(workload) => Vec::from_iter(
            sizes(workload).into_iter().map(|(operation, sizes)| Selection { sizes, ..select(names(), &[operation]) }),
        ),
    };
    if subject.has_handshakes() {
        let calls = handshake::calls().into_iter();
        selections.extend(calls.map(|(scheme, operation)| select(vec![scheme.to_string()], &[operation])));
    }
    engine::run(&Plan { selections, ..base.clone() }, host, progress, true)
}

fn sizes(workload: &Workload) -> Vec<(Operation, Vec<u64>)> {
    let spread = |calls: &[Call]| {
        let mut sizes =
            Vec::from_iter((0..MOST_SIZES).map(|step| calls[step * (calls.len() - 1) / (MOST_SIZES - 1)].bytes));
        sizes.dedup();
        (calls[0].operation, sizes)
    };
    workload.calls().chunk_by(|a, b| a.operation == b.operation).map(spread).collect()
}
