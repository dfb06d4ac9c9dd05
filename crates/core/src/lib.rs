//! Measures your own Rust functions beside every library that ciphergauge knows,
//! with the same checks and the same method as `ciphergauge run`.
//!
//! ```no_run
//! use ciphergauge_core::{Function, Gauge, Plan};
//! # fn my_sha256(_: &[u8]) -> [u8; 32] { unimplemented!() }
//!
//! fn main() -> Result<(), ciphergauge_core::Error> {
//!     let gauge = Gauge::start([Function::hash("sha256/mine", |message, digest| {
//!         digest.copy_from_slice(&my_sha256(message));
//!     })]);
//!     let results = gauge.run(&Plan::new().algorithms(["sha256", "sha512"]).sizes([64, 16_384]))?;
//!     print!("{results}");
//!     results.save("mine.html")
//! }
//! ```
//!
//! Every implementation is timed in fresh processes, which are copies of your program. So [`Gauge::start`] comes first in
//! `main`, and the program is a binary, an example, or a benchmark with `harness = false`. Build it with `--release`.
//!
//! For code that is no algorithm of the catalog, [`Benchmarks`] times any closure under `cargo bench`.
//!
//! The C libraries that the machine has always take part. Those that are compiled in are features, all off by default:
//! `builtin`, `rustcrypto`, `ring`, `blake3`, `rustls` and `aws-lc`.
//!
//! These items keep working in later releases. The other `ciphergauge-*` crates behind them promise nothing.
#![deny(missing_docs)]

mod benchmarks;
mod error;
mod function;
mod gauge;
mod plan;
mod results;

pub use benchmarks::Benchmarks;
pub use error::Error;
pub use function::Function;
pub use gauge::Gauge;
pub use plan::Plan;
pub use results::{Estimate, Failure, Grade, Measurement, Results};
