//! Studies: a paper's experiments, published figures and claims, as data that the ordinary engine runs.
//!
//! [`run`] turns studies into results, and [`assess`] turns results into verdicts and a document.
//! `docs/studies.md` describes the files. Internal to ciphergauge: these Rust items are no stable interface.

mod claims;
mod document;
mod evidence;
mod experiment;
mod file;
mod formula;
mod intervals;
mod labelled;
mod opening;
#[cfg(any(test, feature = "properties"))]
pub mod properties;
mod repeats;
mod running;
mod scope;
mod tables;
#[cfg(test)]
mod tests;

pub use document::{Assessment, assess};
pub use file::{PAPERS, Study};
pub use running::{StudyError, command_line, run};
