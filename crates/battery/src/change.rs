//! The changes that make a forgery, each aimed at a mistake that comparisons are known to have.

use std::fmt;

/// Places count round the end, so that one change fits any length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Flip {
        at: usize,
        mask: u8,
    },
    FlipLast,
    /// Cancels where differences are gathered with XOR.
    FlipTwo {
        at: [usize; 2],
        mask: u8,
    },
    /// Cancels where differences are added.
    RaiseAndLower {
        at: [usize; 2],
    },
    /// Unseen where bytes are compared as C strings.
    AfterZero,
    /// An empty C string.
    ZeroFirst,
    Fill(u8),
    Append(u8),
    DropLast,
    Clear,
}

impl Change {
    /// `None` if the bytes would stay as they are.
    pub fn apply(self, original: &[u8]) -> Option<Vec<u8>> {
        let (mut bytes, length) = (original.to_vec(), original.len());
        match self {
            Self::Append(byte) => bytes.push(byte),
            _ if length == 0 => {}
            Self::Flip { at, mask } => bytes[at % length] ^= mask,
            Self::FlipLast => bytes[length - 1] ^= 1,
            Self::FlipTwo { at, mask } => at.into_iter().for_each(|at| bytes[at % length] ^= mask),
            Self::RaiseAndLower { at: [raised, lowered] } => {
                bytes[raised % length] = bytes[raised % length].wrapping_add(1);
                bytes[lowered % length] = bytes[lowered % length].wrapping_sub(1);
            }
            Self::AfterZero => *bytes.get_mut(original.iter().position(|byte| *byte == 0)? + 1)? ^= 1,
            Self::ZeroFirst => bytes[0] = 0,
            Self::Fill(byte) => bytes.fill(byte),
            Self::DropLast => bytes.truncate(length - 1),
            Self::Clear => bytes.clear(),
        }
        (bytes != original).then_some(bytes)
    }

    /// One bit of every byte. Each of the eight takes its turn, from `first_bit`.
    pub fn every_byte(length: usize, first_bit: usize) -> impl Iterator<Item = Self> {
        (0..length).map(move |at| Self::Flip { at, mask: 1 << ((first_bit + at) % 8) })
    }

    /// Pairs `distance` apart, which meet when bytes or words of that length are folded together.
    pub fn cancelling(at: usize, distance: usize) -> [Self; 3] {
        let at = [at, at + distance];
        [Self::FlipTwo { at, mask: 1 }, Self::FlipTwo { at, mask: 0x80 }, Self::RaiseAndLower { at }]
    }

    /// As in "byte 3 of the tag changed", for a `part` of this length.
    pub fn of(self, part: &str, length: usize) -> impl fmt::Display {
        let place = move |at: usize| at % length.max(1);
        match self {
            Self::Flip { at, .. } => format!("byte {} of the {part} changed", place(at)),
            Self::FlipLast => format!("the last byte of the {part} changed"),
            Self::FlipTwo { at: [one, other], .. } => {
                format!("bytes {} and {} of the {part} changed alike", place(one), place(other))
            }
            Self::RaiseAndLower { at: [one, other] } => {
                format!("byte {} of the {part} raised and byte {} lowered", place(one), place(other))
            }
            Self::AfterZero => format!("the {part} changed after a zero byte"),
            Self::ZeroFirst => format!("the first byte of the {part} set to zero"),
            Self::Fill(byte) => format!("every byte of the {part} set to {byte:02x}"),
            Self::Append(byte) => format!("the byte {byte:02x} added to the {part}"),
            Self::DropLast => format!("the last byte of the {part} removed"),
            Self::Clear => format!("the {part} removed"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_that_changes_nothing_is_no_forgery() {
        assert_eq!(Change::FlipTwo { at: [0, 2], mask: 1 }.apply(&[5, 6]), None);
        assert_eq!(Change::RaiseAndLower { at: [0, 1] }.apply(&[5]), None);
        assert_eq!(Change::ZeroFirst.apply(&[0, 6]), None);
        assert_eq!(Change::AfterZero.apply(&[5, 0]), None);
        assert_eq!(Change::FlipLast.apply(&[]), None);
        assert_eq!(Change::AfterZero.apply(&[5, 0, 6, 0, 8]), Some(vec![5, 0, 7, 0, 8]));
    }
}
