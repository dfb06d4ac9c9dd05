//! Holds every kernel to known answers and to an oracle, through the crate's public interface.

mod agreement;
mod hashes;
mod known_answers;
mod oracle;
mod refusals;
mod support;
