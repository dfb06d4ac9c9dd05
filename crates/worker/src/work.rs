//! What the lanes of both kinds share.

use ciphergauge_catalog::{Buffers, Fault};

use crate::pool::Pool;

/// The memory that one thread works on during a run.
pub(crate) struct Work<'a> {
    /// For an AEAD decrypting in place, one copy of the ciphertext for each call.
    pub text: Buffers<'a>,
    pub message_bytes: usize,
    pub tag: &'a mut [u8],
    /// Where the inputs come from, if not from `text`.
    pub pool: Option<&'a mut Pool>,
}

pub(crate) fn inapplicable() -> Fault {
    Fault::unsupported("the operation does not apply to this algorithm")
}
