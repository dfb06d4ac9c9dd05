//! What a parent and a worker exchange. `docs/workers.md` is the specification.
//!
//! Internal to ciphergauge: the protocol is a stable interface, these Rust items are not.

mod entry;
mod frame;
mod job;
mod load;
mod singles;
mod timing;
mod tls;

pub use entry::Entry;
pub use frame::{BadField, Text, read_frame, write_frame};
pub use job::{Job, MISALIGNMENT, VERIFIED, decode_keys, encode_keys, vary};
pub use load::{Account, Spell, ThreadAccount};
pub use singles::{Single, SingleTimes, Singles, Varied};
pub use timing::{Piece, Timed};

pub const VERSION: u32 = 1;
pub use tls::{TlsInput, TlsOutput, decode_certified, encode_certified};
