//! Measures your own Rust functions beside every library that ciphergauge knows,
//! with the same checks and the same method as `ciphergauge run`.
//!
//! ```no_run
//! use ciphergauge::{Function, Gauge, Plan};
//! # fn my_sha256(_: &[u8]) -> [u8; 32] { unimplemented!() }
//!
//! fn main() -> Result<(), ciphergauge::Error> {
//!     let gauge = Gauge::start([Function::hash("sha256/mine", |message, digest| {
//!         digest.copy_from_slice(&my_sha256(message));
//!     })]);
//!     let results = gauge.run(&Plan::new().algorithms(["sha256", "blake3"]).sizes([64, 16_384]))?;
//!     print!("{results}");
//!     results.save("mine.html")
//! }
//! ```
//!
//! These are the items of [`ciphergauge_core`], with the bundled libraries compiled in. That package alone is much lighter
//! to build.

pub use ciphergauge_core::*;
