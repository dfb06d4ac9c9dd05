//! Measures your own Rust functions beside every library that ciphergauge knows. Begin with [`Gauge`].
//!
//! This is [`ciphergauge_core`] with the bundled libraries compiled in. That package alone is much lighter to build.

pub use ciphergauge_core::*;
