//! SHAKE and KMAC, whose output has the length that is asked for.

use std::fmt;

use crate::{
    Class,
    known_answers::answers,
    row::{Flow, Instructions::General, Name, Row},
    standing::Standing::*,
};

/// KMAC has no customisation string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sponge {
    /// The strength: 128 or 256.
    pub bits: usize,
    pub output_bytes: usize,
}

impl Sponge {
    pub(crate) const ALL: [Self; 2] = [Self::of(128), Self::of(256)];
    pub(crate) const MOST_OUTPUT_BYTES: usize = 4096;

    /// With the least output that resists collisions at its full strength.
    pub const fn of(bits: usize) -> Self {
        Self { bits, output_bytes: bits / 4 }
    }

    #[inline(always)]
    pub(crate) fn row(self, is_keyed: bool) -> Row {
        let (name, class, key_bytes, least_bytes) =
            if is_keyed { ("kmac#", Class::Mac, 32, 16) } else { ("shake#", Class::Hash, 0, 28) };
        let standing = match self.output_bytes >= least_bytes {
            true => (Recommended, "a function of the SHA-3 family, with no practical attack"),
            false => (Legacy, "so short an output limits its strength"),
        };
        let (name, lengths) = (Name(name, [self.bits, 0]), [key_bytes, 0, self.output_bytes, 200 - self.bits / 4]);
        let (flow, answers) = (Flow::DIGEST, answers!("sha3"));
        Row { name, aliases: &[], class, lengths, standing, instructions: General, flow, answers }
    }
}

/// The name's suffix, which is empty for the usual length.
impl fmt::Display for Sponge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::of(self.bits) { Ok(()) } else { write!(f, ":bytes={}", self.output_bytes) }
    }
}
