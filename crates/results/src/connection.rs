//! What a TLS case takes besides time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Cost;

/// Of one call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Connection {
    /// On the wire, without TCP's and IP's headers. An ECDSA signature makes these vary by a byte or two.
    pub client_bytes: u64,
    pub server_bytes: u64,
    /// Those that a handshake brings the client.
    pub tickets: Option<u32>,
    /// The heap that the timed side keeps for the connection while it is idle, where that can be told.
    pub memory_bytes: Option<u64>,
    /// The sum of the timed side's public-key calls, each timed alone in the same run. The rest is the stack's.
    pub crypto: Option<Cost>,
}
