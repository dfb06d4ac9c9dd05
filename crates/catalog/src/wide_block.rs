//! The ciphers that take a whole sector as one block.

use crate::{
    Class,
    known_answers::answers,
    row::{Flow, Instructions::*, Name, Pieces, Row},
    standing::Standing::Recommended,
};

/// The IV is a tweak of 32 bytes, as in Linux.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WideCipher {
    /// With XChaCha12 and AES-256.
    Adiantum,
    /// With XChaCha20.
    Adiantum20,
    Hctr2 {
        key_bits: usize,
    },
}

impl WideCipher {
    pub(crate) const ALL: [Self; 4] =
        [Self::Adiantum, Self::Adiantum20, Self::Hctr2 { key_bits: 128 }, Self::Hctr2 { key_bits: 256 }];

    #[inline(always)]
    pub(crate) fn row(self) -> Row {
        let row = |name, key_bytes, reason, instructions| {
            let flow = Flow {
                forbidden: &[(0..16, "a wide-block cipher needs at least 16 bytes")],
                ..Flow::serial(Pieces::WholeMessage, "every byte of its output depends on the whole message")
            };
            let (lengths, standing, answers) = ([key_bytes, 32, 0, 16], (Recommended, reason), answers!("wide-block"));
            Row { name, aliases: &[], class: Class::Cipher, lengths, standing, instructions, flow, answers }
        };
        let without_aes = "made for disks on CPUs without AES instructions; it does not authenticate";
        match self {
            Self::Adiantum => row(Name::plain("adiantum"), 32, without_aes, General),
            Self::Adiantum20 => row(Name::plain("adiantum-20"), 32, without_aes, General),
            Self::Hctr2 { key_bits } => {
                let reason = "made for disks and file names; it does not authenticate";
                row(Name("aes-#-hctr2", [key_bits, 0]), key_bits / 8, reason, Special)
            }
        }
    }
}
