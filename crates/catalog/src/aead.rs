//! The authenticated ciphers.

use std::{fmt, ops::Range};

use crate::{
    BlockCipher, Class, Mode,
    known_answers::answers,
    row::{Flow, Instructions::*, Name, Pieces, Row},
    standing::{Standing::*, Verdict},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AeadCipher {
    AesGcm {
        key_bits: usize,
    },
    AesCcm {
        key_bits: usize,
    },
    AesOcb {
        key_bits: usize,
    },
    AesGcmSiv {
        key_bits: usize,
    },
    ChaCha20Poly1305,
    XChaCha20Poly1305,
    Ascon128,
    /// RFC 5297, over the associated data and then the nonce. `key_bits` is the size of one of its two AES keys.
    AesSiv {
        key_bits: usize,
    },
    /// With the 256-bit tag, which is the only one that libsodium has.
    Aegis128L,
    Aegis256,
}

/// How an authenticated cipher is built. That decides which calls a library needs, whatever the block cipher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construction {
    Gcm(BlockCipher),
    Ccm(BlockCipher),
    Ocb(BlockCipher),
    GcmSiv(BlockCipher),
    Siv(BlockCipher),
    /// It is no mode of a block cipher.
    Dedicated,
}

const SOUND: Verdict = (Recommended, "authenticated encryption with no practical attack");
const LIGHT: Verdict = (Recommended, "NIST's standard for small devices");
const STREAMS: Flow =
    Flow::serial(Pieces::Any, "the tag is serial: libraries compute it over the whole message in order");
/// CCM and the SIV modes must see the whole message, and OCB holds back a partial block.
const WHOLE: Flow = Flow { pieces: Pieces::WholeMessage, ..STREAMS };
const CCM_LIMIT: (Range<usize>, &str) = (1 << 24..usize::MAX, "CCM with a 12-byte nonce takes less than 16 MiB");

impl AeadCipher {
    #[inline(always)]
    pub(crate) fn row(self) -> (Row, Construction) {
        use {BlockCipher::*, Construction::*};
        // The lengths are in bytes: the key, the nonce, the tag and the block. A `#` is the key's bits.
        let row = |name, aliases, lengths: [usize; 4], construction, standing, answers| {
            let of = |cipher: BlockCipher| cipher.row(Mode::Ecb).instructions;
            let (flow, instructions) = match construction {
                Gcm(_) => (STREAMS, Special),
                Ccm(cipher) => (Flow { forbidden: &[CCM_LIMIT], ..WHOLE }, of(cipher)),
                Ocb(cipher) => (WHOLE, of(cipher)),
                GcmSiv(_) => (WHOLE, Special),
                Siv(cipher) => (WHOLE, of(cipher)),
                Dedicated => (STREAMS, General),
            };
            let name = Name(name, [8 * lengths[0], 0]);
            (Row { name, aliases, class: Class::Aead, lengths, standing, instructions, flow, answers }, construction)
        };
        let aegis = |name, lengths| {
            let (row, construction) = row(name, &[], lengths, Dedicated, SOUND, answers!("aegis"));
            (Row { instructions: Special, flow: WHOLE, ..row }, construction)
        };
        match self {
            Self::AesGcm { key_bits } => {
                row("aes-#-gcm", &[], [key_bits / 8, 12, 16, 16], Gcm(Aes { key_bits }), SOUND, answers!("aes"))
            }
            Self::AesCcm { key_bits } => {
                row("aes-#-ccm", &[], [key_bits / 8, 12, 16, 16], Ccm(Aes { key_bits }), SOUND, answers!("aes"))
            }
            Self::AesOcb { key_bits } => {
                row("aes-#-ocb", &[], [key_bits / 8, 12, 16, 16], Ocb(Aes { key_bits }), SOUND, answers!("aes"))
            }
            Self::AesGcmSiv { key_bits } => {
                row("aes-#-gcm-siv", &[], [key_bits / 8, 12, 16, 16], GcmSiv(Aes { key_bits }), SOUND, answers!("aes"))
            }
            Self::ChaCha20Poly1305 => {
                let aliases = &["chachapoly1305", "chachapoly", "chacha20ietfpoly1305"];
                row("chacha20-poly1305", aliases, [32, 12, 16, 64], Dedicated, SOUND, answers!("chacha20-poly1305"))
            }
            Self::XChaCha20Poly1305 => {
                let aliases = &["xchacha20ietfpoly1305"];
                row("xchacha20-poly1305", aliases, [32, 24, 16, 64], Dedicated, SOUND, answers!("chacha20-poly1305"))
            }
            Self::Ascon128 => row("ascon-aead128", &[], [16, 16, 16, 16], Dedicated, LIGHT, answers!("ascon")),
            Self::AesSiv { key_bits } => {
                let lengths = [2 * key_bits / 8, 16, 16, 16];
                let (row, construction) = row("", &[], lengths, Siv(Aes { key_bits }), SOUND, answers!("aes"));
                (Row { name: Name("aes-#-siv", [key_bits, 0]), ..row }, construction)
            }
            Self::Aegis128L => aegis("aegis-128l", [16, 16, 32, 32]),
            Self::Aegis256 => aegis("aegis-256", [32, 32, 32, 16]),
        }
    }

    pub(crate) fn listed() -> Vec<Self> {
        let mut all: Vec<Self> = [128, 192, 256].map(|key_bits| Self::AesGcm { key_bits }).into();
        all.extend([128, 192, 256].map(|key_bits| Self::AesCcm { key_bits }));
        all.extend([128, 192, 256].map(|key_bits| Self::AesOcb { key_bits }));
        all.extend([128, 256].map(|key_bits| Self::AesGcmSiv { key_bits }));
        all.extend([Self::ChaCha20Poly1305, Self::XChaCha20Poly1305, Self::Ascon128]);
        all.extend([128, 256].map(|key_bits| Self::AesSiv { key_bits }));
        all.extend([Self::Aegis128L, Self::Aegis256]);
        all
    }

    pub fn construction(self) -> Construction {
        self.row().1
    }
}

impl fmt::Display for AeadCipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.row().0.name.fmt(f)
    }
}
