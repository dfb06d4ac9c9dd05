//! The hash functions, and HMAC with each.

use crate::{
    Class,
    known_answers::answers,
    row::{Flow, Instructions::*, Name, Row},
    standing::{Standing::*, Verdict},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HashFunction {
    Md2,
    Md4,
    Md5,
    /// The original RIPEMD of 1992, which is not RIPEMD-128.
    Ripemd0,
    Ripemd160,
    Sha0,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
    Sha512_256,
    Sha3_224,
    Sha3_256,
    Sha3_384,
    Sha3_512,
    Blake2b,
    Blake2s,
    Blake3,
    Sm3,
}

#[derive(Clone, Copy)]
pub(crate) struct HashRow {
    pub digest: Row,
    pub hmac: Row,
    least_padding: usize,
    /// What PBKDF2's bare name stands for. `None` where HMAC is not used with the hash.
    pub iterations: Option<u32>,
}

// The standing of a hash, and of its HMAC.
const RETIRED: Verdict = (Legacy, "no practical forgery is known, but its hash is retired");
const ENDANGERED: Verdict = (Broken, "its hash is weak enough to endanger the MAC");
const SOUND: [Verdict; 2] =
    [(Recommended, "a hash with no practical attack"), (Recommended, "a MAC with no practical attack")];
const SHORT: [Verdict; 2] = [(Legacy, "160 bits resist collisions for only 2^80 work"), RETIRED];
const COLLIDES: [Verdict; 2] = [(Broken, "collisions have been found"), RETIRED];
const FORGEABLE: [Verdict; 2] = [COLLIDES[0], ENDANGERED];
const INVERTIBLE: [Verdict; 2] = [(Broken, "preimages are far cheaper than its size promises"), ENDANGERED];

impl HashFunction {
    pub const ALL: &[Self] = {
        use HashFunction::*;
        &[
            Md2, Md4, Md5, Ripemd0, Ripemd160, Sha0, Sha1, Sha224, Sha256, Sha384, Sha512, Sha512_256, Sha3_224,
            Sha3_256, Sha3_384, Sha3_512, Blake2b, Blake2s, Blake3, Sm3,
        ]
    };

    #[inline(always)]
    pub(crate) fn row(self) -> HashRow {
        // The lengths are in bytes: the digest, the block, and the least padding.
        let row = |name, aliases, sizes, [standing, of_hmac]: [Verdict; 2], iterations, instructions, answers| {
            let [tag, block, least_padding] = sizes;
            let (name, lengths, flow) = (Name::plain(name), [0, 0, tag, block], Flow::DIGEST);
            let digest = Row { name, aliases, class: Class::Hash, lengths, standing, instructions, flow, answers };
            let hmac = Row { class: Class::Mac, lengths: [tag, 0, tag, block], standing: of_hmac, ..digest };
            HashRow { digest, hmac, least_padding, iterations }
        };
        let (usual, fewer) = (Some(600_000), Some(220_000));
        match self {
            Self::Md2 => row("md2", &[], [16, 16, 1], INVERTIBLE, usual, General, answers!("md")),
            Self::Md4 => row("md4", &[], [16, 64, 9], FORGEABLE, usual, General, answers!("md")),
            Self::Md5 => row("md5", &[], [16, 64, 9], COLLIDES, usual, General, answers!("md")),
            Self::Ripemd0 => row("ripemd0", &[], [16, 64, 9], COLLIDES, usual, General, answers!("ripemd")),
            Self::Ripemd160 => row("ripemd160", &["rmd160"], [20, 64, 9], SHORT, usual, General, answers!("ripemd")),
            Self::Sha0 => row("sha0", &[], [20, 64, 9], COLLIDES, usual, General, answers!("sha1")),
            Self::Sha1 => row("sha1", &["sha160"], [20, 64, 9], COLLIDES, Some(1_400_000), Special, answers!("sha1")),
            Self::Sha224 => row("sha224", &["sha2224"], [28, 64, 9], SOUND, usual, Special, answers!("sha2")),
            Self::Sha256 => row("sha256", &["sha2256"], [32, 64, 9], SOUND, usual, Special, answers!("sha2")),
            Self::Sha384 => row("sha384", &["sha2384"], [48, 128, 17], SOUND, fewer, General, answers!("sha2")),
            Self::Sha512 => row("sha512", &["sha2512"], [64, 128, 17], SOUND, fewer, General, answers!("sha2")),
            Self::Sha512_256 => row("sha512-256", &[], [32, 128, 17], SOUND, usual, General, answers!("sha2")),
            Self::Sha3_224 => row("sha3-224", &[], [28, 144, 1], SOUND, usual, General, answers!("sha3")),
            Self::Sha3_256 => row("sha3-256", &[], [32, 136, 1], SOUND, usual, General, answers!("sha3")),
            Self::Sha3_384 => row("sha3-384", &[], [48, 104, 1], SOUND, usual, General, answers!("sha3")),
            Self::Sha3_512 => row("sha3-512", &[], [64, 72, 1], SOUND, usual, General, answers!("sha3")),
            Self::Blake2b => row("blake2b", &["blake2b512"], [64, 128, 0], SOUND, usual, General, answers!("blake")),
            Self::Blake2s => row("blake2s", &["blake2s256"], [32, 64, 0], SOUND, usual, General, answers!("blake")),
            Self::Blake3 => row("blake3", &[], [32, 64, 0], SOUND, None, General, answers!("blake")),
            Self::Sm3 => row("sm3", &[], [32, 64, 9], SOUND, usual, General, answers!("sm3")),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().digest.name.0
    }

    pub fn digest_bytes(self) -> usize {
        self.row().digest.lengths[2]
    }

    pub fn block_bytes(self) -> usize {
        self.row().digest.lengths[3]
    }

    /// The least that is appended to a message before it is rounded up to whole blocks.
    pub fn least_padding_bytes(self) -> usize {
        self.row().least_padding
    }

    pub(crate) fn has_hmac(self) -> bool {
        self.row().iterations.is_some()
    }
}
