//! Libraries that take a valid signature or ciphertext with a multiple of its modulus added.
//!
//! The test that they lack costs nothing, so they keep their figures, with a note. Their adapters decline such an input
//! after the library has accepted it, and the battery goes on to its other checks.

use ciphergauge_catalog::{Fault, Operation, Outcome, PublicKeyScheme};
use ciphergauge_protocol::Job;

/// For a library that does so in the schemes for which `is_lax` holds.
pub(crate) fn note(job: &Job, library: &str, is_lax: fn(PublicKeyScheme) -> bool) -> Option<String> {
    let input = match job.operation {
        Operation::Verify => "signature",
        Operation::Decapsulate => "ciphertext",
        _ => return None,
    };
    job.algorithm
        .public_key()
        .is_some_and(is_lax)
        .then(|| format!("{library} accepts a valid {input} in a second, unreduced form, which the standard forbids."))
}

pub(crate) fn decline_if(is_unreduced: bool) -> Outcome {
    if is_unreduced { Err(Fault::unsupported("it does not test whether this input is reduced")) } else { Ok(()) }
}

/// Whether the scalar of an Ed25519 signature is at least the group's order.
pub(crate) fn is_unreduced_ed25519(scheme: PublicKeyScheme, signature: &[u8]) -> bool {
    /// The high and low halves.
    const ORDER: (u128, u128) = (1 << 124, 0x14de_f9de_a2f7_9cd6_5812_631a_5cf5_d3ed);
    match (scheme, signature.as_chunks().0) {
        (PublicKeyScheme::Ed25519, [_, _, low, high]) => {
            (u128::from_le_bytes(*high), u128::from_le_bytes(*low)) >= ORDER
        }
        _ => false,
    }
}
