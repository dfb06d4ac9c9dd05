//! The null transformation and the four XOR ciphers of Friedman and Hoffman (1973), on 64-bit words.

mod fixed;
mod loops;
mod periodic;
mod random;
mod random_lanes;
mod stream;

use ciphergauge_catalog::{Additive, Cipher};

use self::fixed::{NoKey, WordKey};
use self::periodic::{DoubleKey, LongKey};
use self::random::RandomKey;
use self::stream::Stream;
use crate::simd::Proofs;

pub(crate) fn cipher(kind: Additive, proofs: Proofs) -> Box<dyn Cipher> {
    match kind {
        Additive::Null => Stream::<NoKey>::boxed(proofs),
        Additive::Word => Stream::<WordKey>::boxed(proofs),
        Additive::Long => Stream::<LongKey>::boxed(proofs),
        Additive::Double => Stream::<DoubleKey>::boxed(proofs),
        Additive::Random => Stream::<RandomKey>::boxed(proofs),
    }
}
