//! The algorithms, as values, and the rows of those that belong to no family. `Display` gives the canonical name.

use std::{fmt, sync::Arc};

use crate::{
    AeadCipher, BlockCipher, Class, HashFunction, Kdf, Mode, OwnAlgorithm, PublicKeyScheme, Sponge, Tls, WORD_BYTES,
    WideCipher,
    known_answers::{NONE, answers},
    row::{Flow, Instructions::*, Name, Pieces, Row},
    standing::{NEEDS_A_MAC, Standing::*},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Algorithm {
    Additive(Additive),
    Block(BlockCipher, Mode),
    /// Three whole CBC passes of DES, each with its own IV.
    DesInnerCbc,
    /// `key_bits` is the size of one of its two AES keys.
    AesXts {
        key_bits: usize,
    },
    /// The IV is a 32-bit little-endian block counter, then the 96-bit nonce.
    ChaCha20,
    Aead(AeadCipher),
    Hash(HashFunction),
    Hmac(HashFunction),
    Poly1305,
    Wide(WideCipher),
    Shake(Sponge),
    Kmac(Sponge),
    AesCmac {
        key_bits: usize,
    },
    /// The IV is the nonce, which is set again for each message.
    AesGmac {
        key_bits: usize,
    },
    Kdf(Kdf),
    PublicKey(PublicKeyScheme),
    Tls(Tls),
    Own(Arc<OwnAlgorithm>),
}

impl Algorithm {
    pub const NULL: Self = Self::Additive(Additive::Null);

    /// Those that a glob can match. Other key sizes and parameters are reached by name.
    pub fn listed() -> Vec<Self> {
        let mut all: Vec<Self> = Additive::ALL.map(Self::Additive).into();
        all.extend(BlockCipher::listed().into_iter().flat_map(|block| Mode::ALL.map(|mode| Self::Block(block, mode))));
        all.extend([Self::Block(BlockCipher::Desx, Mode::Cbc), Self::DesInnerCbc, Self::ChaCha20]);
        all.extend([128, 256].map(|key_bits| Self::AesXts { key_bits }));
        all.extend(WideCipher::ALL.map(Self::Wide));
        all.extend(AeadCipher::listed().into_iter().map(Self::Aead));
        all.extend(HashFunction::ALL.iter().copied().map(Self::Hash));
        all.extend(Sponge::ALL.map(Self::Shake));
        all.extend(HashFunction::ALL.iter().copied().filter(|hash| hash.has_hmac()).map(Self::Hmac));
        all.push(Self::Poly1305);
        all.extend(Sponge::ALL.map(Self::Kmac));
        all.extend([128, 192, 256].map(|key_bits| Self::AesCmac { key_bits }));
        all.extend([128, 192, 256].map(|key_bits| Self::AesGmac { key_bits }));
        all.extend(Kdf::listed().into_iter().map(Self::Kdf));
        all.extend(PublicKeyScheme::listed().into_iter().map(Self::PublicKey));
        all.extend([Tls::TLS13, Tls::TLS12].map(Self::Tls));
        all
    }

    #[inline(always)]
    pub(crate) fn row(&self) -> Row {
        use {Class::*, Pieces::*};
        // None of these has an alias.
        let row = |name, class, lengths, standing, instructions, flow, answers| {
            let aliases = &[];
            Row { name, aliases, class, lengths, standing, instructions, flow, answers }
        };
        match self {
            Self::Additive(additive) => additive.row(),
            Self::Block(cipher, mode) => cipher.row(*mode),
            Self::Aead(aead) => aead.row().0,
            Self::Hash(hash) => hash.row().digest,
            Self::Hmac(hash) => hash.row().hmac,
            Self::Kdf(kdf) => kdf.row(),
            Self::PublicKey(scheme) => scheme.row().common,
            Self::Tls(tls) => tls.row(),
            Self::Wide(cipher) => cipher.row(),
            Self::Shake(sponge) => sponge.row(false),
            Self::Kmac(sponge) => sponge.row(true),
            Self::AesCmac { key_bits } => {
                let (name, standing) =
                    (Name("aes-#-cmac", [*key_bits, 0]), (Recommended, "a MAC with no practical attack"));
                row(name, Mac, [key_bits / 8, 0, 16, 16], standing, Special, Flow::DIGEST, answers!("aes"))
            }
            Self::AesGmac { key_bits } => {
                let standing = (Recommended, "sound if no nonce is used twice with one key");
                let name = Name("aes-#-gmac", [*key_bits, 0]);
                row(name, Mac, [key_bits / 8, 12, 16, 16], standing, Special, Flow::DIGEST, answers!("aes"))
            }
            Self::DesInnerCbc => {
                let standing = (Broken, "inner chaining leaves it little stronger than single DES");
                let serial = Some("inner CBC is serial: one of its passes always chains forward");
                let (name, flow) = (Name::plain("des-ede3-inner-cbc"), Flow::cipher(WholeBlocks, [serial; 2]));
                row(name, Cipher, [24, 24, 0, 8], standing, General, flow, answers!("des"))
            }
            Self::AesXts { key_bits } => {
                let standing = (Recommended, "the standard for disks; it does not authenticate");
                let forbidden = &[
                    (0..16, "XTS needs at least 16 bytes"),
                    ((16 << 20) + 1..usize::MAX, "an XTS data unit holds at most 16 MiB"),
                ];
                let (name, lengths) = (Name("aes-#-xts", [*key_bits, 0]), [2 * key_bits / 8, 16, 0, 16]);
                let flow = Flow { forbidden, ..Flow::cipher(WholeMessage, [None; 2]) };
                row(name, Cipher, lengths, standing, Special, flow, answers!("aes"))
            }
            Self::ChaCha20 => {
                let (name, answers) = (Name::plain("chacha20"), answers!("chacha20-poly1305"));
                row(name, Cipher, [32, 16, 0, 64], NEEDS_A_MAC, General, Flow::KEY_STREAM, answers)
            }
            Self::Poly1305 => {
                let standing = (Recommended, "sound if each key authenticates only one message");
                let (name, answers) = (Name::plain("poly1305"), answers!("chacha20-poly1305"));
                row(name, Mac, [32, 0, 16, 16], standing, General, Flow::DIGEST, answers)
            }
            // It carries its own name and answers.
            Self::Own(own) => {
                let flow = Flow::serial(Any, "nothing is known of how this algorithm could share a message");
                let lengths = [own.key_bytes, own.iv_bytes, own.tag_bytes, 16];
                row(Name::plain(""), own.class, lengths, (Research, "described by its user"), General, flow, &NONE)
            }
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.row().name;
        match self {
            Self::Additive(_) | Self::Aead(_) | Self::Hash(_) => name.fmt(f),
            Self::DesInnerCbc | Self::AesXts { .. } | Self::ChaCha20 | Self::Poly1305 => name.fmt(f),
            Self::Wide(_) | Self::AesCmac { .. } | Self::AesGmac { .. } => name.fmt(f),
            Self::Shake(sponge) | Self::Kmac(sponge) => write!(f, "{name}{sponge}"),
            Self::Block(cipher, mode) => write!(f, "{name}-{}{}", mode.name(), cipher.parameter().unwrap_or_default()),
            Self::Hmac(_) => write!(f, "hmac-{name}"),
            Self::Kdf(kdf) => kdf.fmt(f),
            Self::PublicKey(scheme) => scheme.fmt(f),
            Self::Tls(tls) => tls.fmt(f),
            Self::Own(own) => f.write_str(&own.name),
        }
    }
}

/// Friedman and Hoffman's XOR ciphers, on 64-bit words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Additive {
    Null,
    Word,
    Long,
    Double,
    Random,
}

impl Additive {
    pub const ALL: [Self; 5] = [Self::Null, Self::Word, Self::Long, Self::Double, Self::Random];

    #[inline(always)]
    fn row(self) -> Row {
        let yardstick = (Research, "copies its input: the yardstick of the encryption time coefficient");
        let broken = (Broken, "a little known plaintext gives away the key");
        let (name, aliases, key_bytes, standing): (_, &[_], _, _) = match self {
            Self::Null => ("null", &[], 0, yardstick),
            Self::Word => ("additive-word", &["additiveoneword"], 8, broken),
            Self::Long => ("additive-long", &[], 1000, broken),
            Self::Double => ("additive-double", &[], 1984, broken),
            Self::Random => ("additive-random", &[], 6, broken),
        };
        let (name, lengths, flow) = (Name::plain(name), [key_bytes, 0, 0, WORD_BYTES], Flow::KEY_STREAM);
        let answers = answers!("additive");
        Row { name, aliases, class: Class::Cipher, lengths, standing, instructions: General, flow, answers }
    }

    pub fn name(self) -> &'static str {
        self.row().name.0
    }
}
