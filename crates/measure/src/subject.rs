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
/// Longer messages, such as the largest files of a folder, are modelled from this size and its half.
const LARGEST_BYTES: u64 = 8 << 20;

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
        if sizes.last() > Some(&LARGEST_BYTES) {
            sizes.retain(|bytes| *bytes < LARGEST_BYTES / 2);
            sizes.extend([LARGEST_BYTES / 2, LARGEST_BYTES]);
        }
        sizes.dedup();
        (calls[0].operation, sizes)
    };
    workload.calls().chunk_by(|a, b| a.operation == b.operation).map(spread).collect()
}

#[test]
fn sizes_beyond_what_can_be_timed_are_left_to_the_model() {
    use ciphergauge_analysis::{advice::UseCase, prediction::Mix};
    let measured = |counts: &[(u64, f64)]| sizes(&UseCase::Vpn.workload().with_mix(Mix::counted("files", counts)));
    assert_eq!(measured(&[(5000, 1.0), (3 << 30, 1.0)])[0].1, [5000, 4 << 20, 8 << 20]);
    assert_eq!(measured(&[(5000, 1.0), (8 << 20, 1.0)])[0].1, [5000, 8 << 20]);
}
