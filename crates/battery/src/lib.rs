//! The battery: seeded inputs and forgeries that an implementation must get right before it is timed, the search for
//! the smallest input on which it fails, and the decision of who is wrong. It reaches workers only through [`Panel`].
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod arbitration;
mod case;
mod change;
mod comparison;
mod examination;
mod finding;
mod malformed;
mod panel;
mod rounds;
mod settlement;
mod shrinking;

pub use arbitration::{Ruling, arbitrate, names, undecided};
pub use comparison::{Field, Opinions};
pub use examination::{Cut, Effort, Report, examine, explain};
pub use finding::{Finding, difference};
pub use panel::{Answers, Entrant, Interrupted, Panel, Probe, Reply};
pub use rounds::Extent;
