//! From a plan to results: check each implementation, then time it between witnesses in fresh worker processes.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod apply;
mod availability;
mod check;
mod cores;
mod doctor;
mod engine;
mod error;
mod expansion;
mod gathering;
mod load;
mod machine;
mod memory;
mod plan;
mod progress;
mod rig;
mod roster;
mod stand;
mod subject;
mod sweep;
mod switches;
mod ticks;
mod trial;
mod tuning;
mod verify;

pub use apply::{Application, Applied, ApplyError, RoundTrip, apply, round_trip};
pub use availability::{Availability, availability};
pub use check::Depth;
use ciphergauge_client as client;
pub use client::{Host, Implementation, own_command};
pub use doctor::{Acceleration, Clock, Diagnosis, Finding, Noise, Verdict, diagnose};
pub use error::{PlanError, reason_lines};
pub use load::{Load, RateList, load, parse_rate};
pub use machine::this_machine;
pub use plan::{
    Arity, CLOSURES_LABEL, CLOSURES_WORKER, Comparison, Function, Given, Paths, Plan, RunOption, Selection,
    ShardChoice, Sources, closures_command, is_wanted_closure, parse_duration, without_folders,
};
pub use progress::{Progress, Stage};
pub use stand::{Candidate, Stand};
pub use subject::measure_subject;
pub use sweep::run;
pub use verify::{Tally, VectorFiles, verify_built_in};
