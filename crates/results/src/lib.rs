//! The results file, and how files are read and written.
//!
//! The JSON is a stable interface; these Rust types are internal to ciphergauge.

mod audit;
mod behaviour;
mod connection;
mod directory;
mod document;
pub mod figures;
mod json;
mod leak;
mod load;
mod machine;
mod measurement;
mod merge;
mod plausibility;
mod reading;
mod room;
mod whole_file;
pub mod wording;

pub use audit::{Audit, WitnessSummary};
pub use behaviour::{Background, Behaviour, Cost, Inputs, SlowProcesses, Soaked, Stalls};
pub use connection::Connection;
pub use directory::Directory;
pub use document::{FORMAT, Input, Library, Results, Run, Shard, Unmeasured};
pub use json::{ResultsError, TooDeep};
pub use leak::{Controls, KnownLeaks, LeakTest, LeakVerdict, Secret};
pub use load::{Arrivals, Level, Percentile};
pub use machine::{Cache, Machine};
pub use measurement::{
    Case, Errors, Estimate, Footprint, Grade, InFlight, Measurement, Printed, ProcessSummary, Quartiles, Scaling, Trace,
};
pub use merge::merge;
pub use plausibility::POSSIBLE_NS;
pub use reading::{ReadError, TextError, decode_text, read_long_text, read_text};
pub use room::{Appetite, NoRoom, Room};
pub use whole_file::{WholeFile, WriteError};
