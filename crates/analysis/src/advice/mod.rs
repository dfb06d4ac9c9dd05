//! Ranks the sound choices for a use case. `docs/advice.md` describes them.

mod all_threads;
mod answer;
mod call_costs;
mod commands;
mod costing;
mod evidence;
pub mod handshake;
mod left_out;
mod machines;
mod messages;
pub mod password;
mod price;
mod ranking;
pub mod signing;
mod sizing;
mod soundness;
pub mod stacks;
mod subject;
pub mod tuning;
mod use_case;

pub use answer::{Advice, Ranking};
pub use call_costs::CallCost;
pub use commands::Command;
pub use costing::Loop;
pub use evidence::{Contender, Doubt, IMPORTED_MARGIN};
pub use left_out::LeftOut;
pub use machines::{MachineCost, Work};
pub use messages::MessageAdvice;
pub use password::Origin;
pub use price::{Price, Prices, machine_named};
pub use ranking::{Choice, Margin};
pub use sizing::{Demand, NO_HANDSHAKES, NO_RECORDS, Sizing, Term};
pub use subject::{Subject, parse_share};
pub use use_case::{Call, UseCase, Workload};

pub use crate::errors::NoAdvice;
