//! Whether one set of measurements is slower than another. `docs/comparing.md` gives the reasons.

mod attribution;
mod busy;
mod cautions;
mod findings;
mod gate;
mod implementations;
mod matching;
mod medians;
mod ratio;
#[cfg(test)]
mod tests;
mod verdict;

pub use attribution::{Attribution, Shift};
pub use findings::{Findings, Side, compare};
pub use gate::{Gate, Outcome, Ruling};
pub use implementations::Rivals;
pub use matching::one_for_each_case;
pub(crate) use medians::like as with_medians_like;
pub use ratio::is_worth_more_processes;
pub use verdict::{Cause, Comparison, CryptoCosts, NOISE_FLOOR, Unit, Verdict};
