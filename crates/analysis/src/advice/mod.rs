//! Ranks the sound choices for a use case. `docs/advice.md` describes them.

mod call_costs;
mod costing;
pub mod handshake;
mod messages;
pub mod password;
mod ranking;
pub mod signing;
mod subject;
pub mod tuning;
mod use_case;

pub use call_costs::CallCost;
pub use costing::Doubt;
pub use messages::{MessageAdvice, advise};
pub use password::Origin;
pub use ranking::{Choice, Margin};
pub use subject::{Advice, Subject, parse_share};
pub use use_case::{Call, UseCase, Workload};

pub use crate::errors::NoAdvice;
