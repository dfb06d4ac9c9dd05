//! The null transformation and the four XOR ciphers of Friedman and Hoffman (1973), on 64-bit words.

mod fixed;
mod loops;
mod periodic;
mod random;
mod stream;

use ciphergauge_catalog::{Additive, Cipher};

use self::fixed::{NoKey, WordKey};
use self::periodic::{DoubleKey, LongKey};
use self::random::RandomKey;
use self::stream::Stream;
use crate::simd::Avx2;

pub(crate) fn cipher(kind: Additive, avx2: Option<Avx2>) -> Box<dyn Cipher> {
    match kind {
        Additive::Null => Stream::<NoKey>::boxed(avx2),
        Additive::Word => Stream::<WordKey>::boxed(avx2),
        Additive::Long => Stream::<LongKey>::boxed(avx2),
        Additive::Double => Stream::<DoubleKey>::boxed(avx2),
        Additive::Random => Stream::<RandomKey>::boxed(avx2),
    }
}
