//! The block ciphers and their modes.

use crate::{
    Class,
    known_answers::answers,
    row::{Flow, Instructions::*, Name, Pieces, Row},
    standing::{NEEDS_A_MAC, Standing::*, Verdict},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlockCipher {
    Aes { key_bits: usize },
    Aria { key_bits: usize },
    Blowfish { key_bits: usize },
    Camellia { key_bits: usize },
    Des,
    DesEde,
    DesEde3,
    DesXex3,
    Desx,
    Gost28147(GostSbox),
    Magma,
    Rc2 { key_bits: usize, effective_bits: usize },
    SaferK64 { rounds: usize },
    Sea { block_bits: usize, word_bits: usize },
    Serpent { key_bits: usize },
    Sm4,
    Twofish { key_bits: usize },
}

/// A sound cipher has the standing of its mode.
const SOUND: Option<Verdict> = None;
const BLOCK_64: Option<Verdict> = Some((Legacy, "a 64-bit block leaks plaintext after some gigabytes under one key"));
const SHORT_KEY: Option<Verdict> = Some((Broken, "the key is short enough to search"));
const UNTRIED: Option<Verdict> = Some((Research, "little analysed, and no standard fixes its definition"));
const TRIPLE_DES: &[&str] = &["3des", "des3", "tripledes", "tdes", "tdea"];
const GOST: &[&str] = &["gost2814789", "gost89"];

impl BlockCipher {
    pub const SAFER_DEFAULT_ROUNDS: usize = 6;

    #[inline(always)]
    pub(crate) fn row(self, mode: Mode) -> Row {
        use BlockCipher::*;
        // The sizes are in bits: the key, which is also the name's first number, the block, and its second number.
        let row =
            |name, aliases, [key, block, second]: [usize; 3], weakness: Option<Verdict>, instructions, answers| {
                let (_, iv_blocks, of_mode, flow) = mode.row();
                let (name, standing) = (Name(name, [key, second]), weakness.unwrap_or(of_mode));
                let lengths = [key / 8, iv_blocks * block / 8, 0, block / 8];
                Row { name, aliases, class: Class::Cipher, lengths, standing, instructions, flow, answers }
            };
        let old = |key_bits| if key_bits < 80 { SHORT_KEY } else { BLOCK_64 };
        match self {
            Aes { key_bits: k } => row("aes-#", &["rijndael", "idaes"], [k, 128, 0], SOUND, Special, answers!("aes")),
            Aria { key_bits: k } => row("aria-#", &[], [k, 128, 0], SOUND, General, answers!("aria")),
            Blowfish { key_bits: k } => row("blowfish-#", &["bf"], [k, 64, 0], old(k), General, answers!("blowfish")),
            Camellia { key_bits: k } => row("camellia-#", &[], [k, 128, 0], SOUND, General, answers!("camellia")),
            Des => row("des", &[], [64, 64, 0], SHORT_KEY, General, answers!("des")),
            DesEde => row("des-ede", &["desede2"], [128, 64, 0], BLOCK_64, General, answers!("des")),
            DesEde3 => row("des-ede3", TRIPLE_DES, [192, 64, 0], BLOCK_64, General, answers!("des")),
            // The key is the input whitening, the DES key, and the output whitening.
            DesXex3 => row("des-xex3", &[], [192, 64, 0], BLOCK_64, General, answers!("des")),
            // DES-XEX3 in OpenSSL's order, with the DES key first.
            Desx => row("desx", &[], [192, 64, 0], BLOCK_64, General, answers!("des")),
            // Little-endian key words and block halves.
            Gost28147(_) => row("gost28147", GOST, [256, 64, 0], BLOCK_64, General, answers!("gost")),
            // GOST 28147 with set Z, big-endian.
            Magma => row("magma", &[], [256, 64, 0], BLOCK_64, General, answers!("gost")),
            Rc2 { key_bits: k, effective_bits } => {
                row("rc2-#", &[], [k, 64, 0], old(k.min(effective_bits)), General, answers!("rc2"))
            }
            SaferK64 { .. } => row("safer-k64", &["safer"], [64, 64, 0], SHORT_KEY, General, answers!("safer")),
            Sea { block_bits: n, word_bits: b } => row("sea-#-#", &[], [n, n, b], UNTRIED, General, answers!("sea")),
            Serpent { key_bits: k } => row("serpent-#", &[], [k, 128, 0], SOUND, General, answers!("serpent")),
            Sm4 => row("sm4", &["sms4"], [128, 128, 0], SOUND, General, answers!("sm4")),
            Twofish { key_bits: k } => row("twofish-#", &[], [k, 128, 0], SOUND, General, answers!("twofish")),
        }
    }

    pub(crate) fn listed() -> Vec<Self> {
        const KEY_BITS: [usize; 3] = [128, 192, 256];
        let mut all: Vec<Self> = KEY_BITS.map(|key_bits| Self::Aes { key_bits }).into();
        all.extend([Self::Des, Self::DesEde, Self::DesEde3, Self::DesXex3]);
        all.extend([128, 448].map(|key_bits| Self::Blowfish { key_bits }));
        all.extend([40, 64, 128].map(|key_bits| Self::Rc2 { key_bits, effective_bits: key_bits }));
        all.push(Self::SaferK64 { rounds: Self::SAFER_DEFAULT_ROUNDS });
        all.extend([Self::Gost28147(GostSbox::DEFAULT), Self::Magma]);
        for word_bits in [8, 16, 32, 64] {
            let sizes = (6 * word_bits..=384).step_by(6 * word_bits);
            all.extend(sizes.map(|block_bits| Self::Sea { block_bits, word_bits }));
        }
        all.extend(KEY_BITS.map(|key_bits| Self::Camellia { key_bits }));
        all.extend(KEY_BITS.map(|key_bits| Self::Aria { key_bits }));
        all.push(Self::Sm4);
        all.extend(KEY_BITS.map(|key_bits| Self::Twofish { key_bits }));
        all.extend(KEY_BITS.map(|key_bits| Self::Serpent { key_bits }));
        all
    }

    pub fn key_bytes(self) -> usize {
        self.row(Mode::Ecb).lengths[0]
    }

    pub fn block_bytes(self) -> usize {
        self.row(Mode::Ecb).lengths[3]
    }

    /// The name's suffix. A parameter at its default is left out, so that each algorithm has one name.
    pub(crate) fn parameter(self) -> Option<String> {
        use BlockCipher::*;
        match self {
            Gost28147(sbox) => (sbox != GostSbox::DEFAULT).then(|| format!(":sbox={}", sbox.name())),
            Rc2 { key_bits, effective_bits: bits } => (bits != key_bits).then(|| format!(":effective={bits}")),
            SaferK64 { rounds } => (rounds != Self::SAFER_DEFAULT_ROUNDS).then(|| format!(":rounds={rounds}")),
            Aes { .. } | Aria { .. } | Blowfish { .. } | Camellia { .. } | Serpent { .. } | Twofish { .. } => None,
            Des | DesEde | DesEde3 | DesXex3 | Desx | Magma | Sea { .. } | Sm4 => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GostSbox {
    HashTest,
    HashCryptoPro,
    CipherTest,
    CryptoProA,
    Z,
}

impl GostSbox {
    pub const ALL: [Self; 5] = [Self::HashTest, Self::HashCryptoPro, Self::CipherTest, Self::CryptoProA, Self::Z];
    /// The set that Crypto++, Botan and libgcrypt use unless told otherwise.
    pub const DEFAULT: Self = Self::HashTest;

    pub fn name(self) -> &'static str {
        match self {
            Self::HashTest => "hash-test",
            Self::HashCryptoPro => "hash-cryptopro",
            Self::CipherTest => "cipher-test",
            Self::CryptoProA => "cryptopro-a",
            Self::Z => "z",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Ecb,
    Cbc,
    /// Feeds back a full block.
    Cfb,
    Ofb,
    /// The whole IV is one big-endian counter.
    Ctr,
}

impl Mode {
    pub const ALL: [Self; 5] = [Self::Ecb, Self::Cbc, Self::Cfb, Self::Ofb, Self::Ctr];

    /// The name, the blocks of IV, the standing with a sound cipher, and the flow.
    #[inline(always)]
    fn row(self) -> (&'static str, usize, Verdict, Flow) {
        let chained = [Some("this mode is serial when encrypting: each block needs the ciphertext before it"), None];
        let fed_back = [Some("OFB is serial: each key-stream block needs the one before it"); 2];
        let revealing = (Broken, "ECB shows which blocks of a message are equal");
        let padded = (Legacy, "unauthenticated, and its padding invites oracle attacks");
        let superseded = (Legacy, "unauthenticated, and superseded by CTR");
        match self {
            Self::Ecb => ("ecb", 0, revealing, Flow::cipher(Pieces::WholeBlocks, [None; 2])),
            Self::Cbc => ("cbc", 1, padded, Flow::cipher(Pieces::WholeBlocks, chained)),
            Self::Cfb => ("cfb", 1, superseded, Flow::cipher(Pieces::Any, chained)),
            Self::Ofb => ("ofb", 1, superseded, Flow::cipher(Pieces::Any, fed_back)),
            Self::Ctr => ("ctr", 1, NEEDS_A_MAC, Flow::KEY_STREAM),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }
}
