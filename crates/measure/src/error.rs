//! Why a plan cannot be carried out.

use std::{collections::BTreeSet, path::PathBuf, time::Duration};

use ciphergauge_catalog::{
    NameError, format_size,
    setting::{BUDGET, DURATION, INPUT, MEMORY, RATE, RUNS, SIZES, SPLIT, TARGET, THREADS},
};
use ciphergauge_platform::EXHAUSTED;
use ciphergauge_results::{ReadError, Unmeasured};
use humantime::format_duration;

pub(crate) const MAX_CASES: usize = 100_000;
pub(crate) const MAX_THREADS: usize = 1024;
pub(crate) const MAX_USERS: u32 = 1024;

/// Bad usage or input. An implementation's failure is none: it is part of the results.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error(transparent)]
    Name(#[from] NameError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{0:?} cannot be a label; use printable text without commas or outer spaces")]
    UnprintableLabel(String),
    #[error("the label '{0}' is already an implementation's name; choose another")]
    TakenLabel(String),
    #[error("the label is empty; name the machine, or leave the label out")]
    EmptyMachineLabel,
    #[error("the revision is empty; name the version of your code, or leave it out")]
    EmptyRevision,
    #[error("this program's path is not text; move or rename it")]
    PathIsNotText,
    /// With the filters.
    #[error(
        "the target lists no benchmark{}; it must call ciphergauge's Benchmarks::run, and `cargo bench -- --list` shows its names",
        String::from_iter(.0.iter().map(|filter| format!(" with '{filter}' in its name")).take(1))
    )]
    NoClosure(Vec<String>),
    #[error("unknown implementation '{name}'{hint}; choose from {}, or all", known.join(", "))]
    UnknownImplementation { name: String, hint: String, known: Vec<String> },
    #[error("the implementation '{name}' is missing: {reason}")]
    MissingImplementation { name: String, reason: String },
    #[error("cannot start a worker: {0}")]
    Exhausted(String),
    #[error("the input '{}' {problem}", path.display())]
    Input { path: PathBuf, problem: String },
    #[error("`zeros` and `input` both say what the messages are; keep one")]
    ZerosAndInput,
    #[error("a sweep reads its input once for each stage; save the data, and give the file to {INPUT}")]
    SweepOfStream,
    #[error("{RUNS} must be at least 1")]
    NoRuns,
    #[error("the plan is over the limit of {MAX_CASES} cases; choose fewer, or split it into several plans")]
    TooManyCases,
    #[error(
        "no chosen operation applies to any chosen algorithm: hashes and MACs have digest and stream; ciphers have \
        encrypt, decrypt, stream and rekey; seek needs a key stream such as CTR's; signatures have sign and verify, KEMs \
        encapsulate and decapsulate, key agreements agree, all of those keygen, and KDFs derive"
    )]
    NoOperationApplies,
    #[error(
        "a message of {} is over the limit of 1 GiB; choose smaller {SIZES}, or use `apply` for a whole large file",
        format_size(*.0)
    )]
    MessageTooLarge(u64),
    #[error("{0} threads is outside the limit; choose from 1 to {MAX_THREADS}")]
    Threads(usize),
    #[error("{SPLIT} shares a message between threads; say how many, as in {THREADS} 1,2")]
    SplitOfOneThread,
    #[error("{what} needs {} MiB, over the limit of free memory, {} MiB; choose {remedy}", needed >> 20, free >> 20)]
    OverMemory { what: String, needed: u64, free: u64, remedy: String },
    #[error("{algorithm}: {reason}")]
    CallOverBudget { algorithm: String, reason: String },
    /// The reasons of the cases that were skipped.
    #[error("nothing could be measured; `ciphergauge list` shows what can{0}")]
    NothingMeasured(String),
    #[error("no password hash could be measured; `ciphergauge list` shows what can{0}")]
    NothingTuned(String),
    #[error("'{}' holds no test case; name a CAVP .rsp, ACVP .json or Botan .vec file", .0.display())]
    NoTestCase(PathBuf),
    #[error("found no vector file; name CAVP .rsp, ACVP .json or Botan .vec files, or a folder of them")]
    NoVectorFile,

    #[error(
        "a memory of {} is over the limit of free memory, {} MiB; choose a smaller {MEMORY}",
        format_size(*asked),
        free >> 20
    )]
    GoalOverMemory { asked: u64, free: u64 },
    #[error(
        "a target of {} takes about {} for each function and library; allow that with {BUDGET}, or choose a shorter \
        {TARGET}, as in 250ms",
        format_duration(*target),
        format_duration(*needed)
    )]
    TargetNeedsBudget { target: Duration, needed: Duration },
    #[error(
        "a budget of {} cannot find and confirm a target of {}; allow at least {} with {BUDGET}",
        format_duration(*budget),
        format_duration(*target),
        format_duration(*needed)
    )]
    TargetOverBudget { budget: Duration, target: Duration, needed: Duration },

    #[error("{0} users is outside the limit; choose from 1 to {MAX_USERS}")]
    Users(u32),
    #[error("Poisson arrivals need a mean rate; give one, as in {RATE} 1000/s")]
    PoissonWithoutRate,
    #[error("the duration is under the limit of 1ms; choose a longer one")]
    DurationTooShort,
    #[error("at {0}/s, less than one request falls due in {duration}; raise {RATE} or {DURATION}", duration = format_duration(*.1))]
    NoRequestDue(f64, Duration),
    #[error("a load takes plain sizes, and neither threads, split nor in_place; leave those out")]
    NotForLoad,
}

impl PlanError {
    /// For an implementation that was asked for by name.
    pub fn of_absence(name: String, reason: String) -> Self {
        if reason.starts_with(EXHAUSTED) {
            Self::Exhausted(reason)
        } else {
            Self::MissingImplementation { name, reason }
        }
    }
}

/// A line for each of the first few different reasons, to end a message.
pub fn reason_lines<'a>(cases: impl IntoIterator<Item = &'a Unmeasured>) -> String {
    let line = |it: &Unmeasured| format!("\n  {} in {}: {}", it.case.algorithm, it.case.implementation, it.reason);
    BTreeSet::from_iter(cases.into_iter().map(line)).into_iter().take(20).collect()
}
