//! Statistics and models. Everything here is a pure function: no clock, no I/O.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

pub mod advice;
pub mod comparison;
mod errors;
mod groups;
pub mod history;
mod imported;
pub mod line;
pub mod load;
pub mod model;
pub mod prediction;
pub mod quiet;
pub mod relations;
pub mod slow_builds;
pub mod statistics;
pub mod summary;

pub use errors::BadValue;
pub use groups::{distinct, grouped};
