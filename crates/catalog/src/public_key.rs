//! The public-key algorithms, as values, and the sizes of what they exchange.

use std::fmt;

use crate::{
    Class,
    HashFunction::{self, Sha1, Sha224, Sha256, Sha384, Sha512},
    Operation::{self, Keygen, Sign},
    key_row::{KeyRow, Problem::*, Role::*},
    known_answers::answers,
    row::Name,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PublicKeyScheme {
    Rsa { bits: usize, hash: HashFunction },
    RsaPss { bits: usize, hash: HashFunction },
    RsaOaep { bits: usize },
    Ecdsa { curve: PrimeCurve, hash: HashFunction },
    Ed25519,
    X25519,
    Ecdh(PrimeCurve),
    MlKem(MlKemSet),
    MlDsa(MlDsaSet),
    Ed448,
    X448,
    Sm2,
    X25519MlKem768,
    SlhDsa(SlhDsaSet),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PrimeCurve {
    P256,
    P384,
    P521,
    Secp256k1,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MlKemSet {
    MlKem512 = 512,
    MlKem768 = 768,
    MlKem1024 = 1024,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MlDsaSet {
    MlDsa44 = 44,
    MlDsa65 = 65,
    MlDsa87 = 87,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlhDsaSet {
    /// If not, it is built on SHA-2.
    pub is_shake: bool,
    pub bits: usize,
    /// If not, its signatures are small.
    pub is_fast: bool,
}

impl SlhDsaSet {
    /// In the order of their object identifiers.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..12).map(|place| Self { is_shake: place >= 6, bits: 128 + place % 6 / 2 * 64, is_fast: place % 2 == 1 })
    }

    fn name(self) -> Name {
        let pattern = match (self.is_shake, self.is_fast) {
            (false, false) => "slh-dsa-sha2-#s",
            (false, true) => "slh-dsa-sha2-#f",
            (true, false) => "slh-dsa-shake-#s",
            (true, true) => "slh-dsa-shake-#f",
        };
        Name(pattern, [self.bits, 0])
    }

    fn sizes(self) -> [usize; 3] {
        let signatures = [[7856, 17_088], [16_224, 35_664], [29_792, 49_856]];
        [self.bits / 4, self.bits / 2, signatures[self.bits / 64 - 2][usize::from(self.is_fast)]]
    }
}

impl PrimeCurve {
    /// The bytes of a scalar, the longest signature in DER, the strength and the usual hash.
    fn row(self) -> (usize, usize, usize, HashFunction) {
        match self {
            Self::P256 | Self::Secp256k1 => (32, 72, 128, Sha256),
            Self::P384 => (48, 104, 192, Sha384),
            Self::P521 => (66, 139, 256, Sha512),
        }
    }

    /// The name and aliases of ECDSA on it, and of ECDH.
    fn names(self) -> [(&'static str, &'static [&'static str]); 2] {
        match self {
            Self::P256 => [
                ("ecdsa-p256", &["ecdsanistp256", "ecdsasecp256r1", "ecdsaprime256v1"]),
                ("ecdh-p256", &["ecdhnistp256", "ecdhsecp256r1", "ecdhprime256v1", "ecdhep256"]),
            ],
            Self::P384 => [
                ("ecdsa-p384", &["ecdsanistp384", "ecdsasecp384r1"]),
                ("ecdh-p384", &["ecdhnistp384", "ecdhsecp384r1", "ecdhep384"]),
            ],
            Self::P521 => [("ecdsa-p521", &["ecdsanistp521", "ecdsasecp521r1"]), ("ecdh-p521", &[])],
            Self::Secp256k1 => [("ecdsa-secp256k1", &["ecdsak256"]), ("ecdh-secp256k1", &[])],
        }
    }

    pub fn scalar_bytes(self) -> usize {
        self.row().0
    }

    /// As SEC 2 names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::P256 => "secp256r1",
            Self::P384 => "secp384r1",
            Self::P521 => "secp521r1",
            Self::Secp256k1 => "secp256k1",
        }
    }
}

impl PublicKeyScheme {
    pub const ECDH_P256: Self = Self::Ecdh(PrimeCurve::P256);
    /// The identity that an SM2 signature binds its key to: the default of GM/T 0009.
    pub const SM2_IDENTITY: &str = "1234567812345678";
    /// 1024 is not listed; published test files still have it.
    pub const RSA_BITS: [usize; 4] = [1024, 2048, 3072, 4096];
    pub const SIGNATURE_HASHES: [HashFunction; 5] = [Sha1, Sha224, Sha256, Sha384, Sha512];

    #[inline(always)]
    pub(crate) fn row(self) -> KeyRow {
        use {MlDsaSet::*, MlKemSet::*};
        // The sizes are in bytes: the public key, the private key, and the signature or ciphertext.
        let row = |name, aliases, role, sizes, problem, answers| {
            KeyRow::new(name, aliases, role, sizes, problem, self.hash(), answers)
        };
        let rsa =
            |name, bits, role| row(Name(name, [bits, 0]), &[], role, [bits / 8; 3], Factoring(bits), answers!("rsa"));
        let plain = Name::plain;
        let ml_kem = |name, sizes, bits| row(plain(name), &[], Kem, sizes, Lattice(bits), answers!("ml-kem"));
        let ml_dsa = |name, sizes, bits| row(plain(name), &[], Randomised, sizes, Lattice(bits), answers!("ml-dsa"));
        match self {
            // Signatures with PKCS #1 v1.5 padding.
            Self::Rsa { bits, .. } => rsa("rsa-#", bits, Deterministic),
            // MGF1 uses the same hash, and the salt is as long as the digest.
            Self::RsaPss { bits, .. } => rsa("rsa-#-pss", bits, Randomised),
            // A random secret, encrypted with SHA-256, MGF1 with SHA-256, and no label.
            Self::RsaOaep { bits } => rsa("rsa-#-oaep", bits, Transport),
            Self::Ecdsa { curve, .. } => {
                let ((n, signature, bits, _), [(name, aliases), _]) = (curve.row(), curve.names());
                row(plain(name), aliases, Randomised, [1 + 2 * n, n, signature], Curve(bits), answers!("nist-curves"))
            }
            Self::Ed25519 => {
                row(plain("ed25519"), &[], Deterministic, [32, 32, 64], Curve(128), answers!("curve25519"))
            }
            Self::X25519 => {
                let aliases = &["ecdhx25519", "curve25519"];
                row(plain("x25519"), aliases, Agreement, [32, 32, 0], Curve(128), answers!("curve25519"))
            }
            Self::Ecdh(curve) => {
                let ((n, _, bits, _), [_, (name, aliases)]) = (curve.row(), curve.names());
                row(plain(name), aliases, Agreement, [1 + 2 * n, n, 0], Curve(bits), answers!("nist-curves"))
            }
            // With an empty context.
            Self::Ed448 => row(plain("ed448"), &[], Deterministic, [57, 57, 114], Curve(224), answers!("curve448")),
            Self::X448 => {
                row(plain("x448"), &["ecdhx448", "curve448"], Agreement, [56, 56, 0], Curve(224), answers!("curve448"))
            }
            // Signatures, with SM3.
            Self::Sm2 => row(plain("sm2"), &[], Randomised, [65, 32, 72], Curve(128), answers!("sm2")),
            // As in TLS: each key, the ciphertext and the secret are ML-KEM's, followed by X25519's.
            Self::X25519MlKem768 => ml_kem("x25519-ml-kem-768", [1216, 2432, 1120], 192),
            // The pure form, with an empty context.
            Self::SlhDsa(set) => row(set.name(), &[], Randomised, set.sizes(), Hashing(set.bits), answers!("slh-dsa")),
            Self::MlKem(MlKem512) => ml_kem("ml-kem-512", [800, 1632, 768], 128),
            Self::MlKem(MlKem768) => ml_kem("ml-kem-768", [1184, 2400, 1088], 192),
            Self::MlKem(MlKem1024) => ml_kem("ml-kem-1024", [1568, 3168, 1568], 256),
            // The pure form, with an empty context. Its categories 2, 3 and 5 match these strengths.
            Self::MlDsa(MlDsa44) => ml_dsa("ml-dsa-44", [1312, 2560, 2420], 128),
            Self::MlDsa(MlDsa65) => ml_dsa("ml-dsa-65", [1952, 4032, 3309], 192),
            Self::MlDsa(MlDsa87) => ml_dsa("ml-dsa-87", [2592, 4896, 4627], 256),
        }
    }

    pub(crate) fn rsa_of(bits: usize) -> [Self; 3] {
        [Self::Rsa { bits, hash: Sha256 }, Self::RsaPss { bits, hash: Sha256 }, Self::RsaOaep { bits }]
    }

    pub fn listed() -> Vec<Self> {
        let mut all: Vec<Self> = Self::RSA_BITS[1..].iter().copied().flat_map(Self::rsa_of).collect();
        let curves = [PrimeCurve::P256, PrimeCurve::P384, PrimeCurve::P521, PrimeCurve::Secp256k1];
        all.extend(curves.map(|curve| Self::Ecdsa { curve, hash: curve.row().3 }));
        all.extend([Self::Sm2, Self::Ed25519, Self::Ed448, Self::X25519, Self::X448]);
        all.extend([PrimeCurve::P256, PrimeCurve::P384].map(Self::Ecdh));
        all.extend([MlKemSet::MlKem512, MlKemSet::MlKem768, MlKemSet::MlKem1024].map(Self::MlKem));
        all.push(Self::X25519MlKem768);
        all.extend([MlDsaSet::MlDsa44, MlDsaSet::MlDsa65, MlDsaSet::MlDsa87].map(Self::MlDsa));
        all.extend(SlhDsaSet::all().map(Self::SlhDsa));
        all
    }

    pub fn class(self) -> Class {
        self.row().common.class
    }

    pub fn rsa_bits(self) -> Option<usize> {
        match self.row().problem {
            Factoring(bits) => Some(bits),
            Curve(_) | Lattice(_) | Hashing(_) => None,
        }
    }

    /// The hash that is applied to a message and the usual one, where that is a choice.
    fn choice_of_hash(&mut self) -> Option<(&mut HashFunction, HashFunction)> {
        match self {
            Self::Rsa { hash, .. } | Self::RsaPss { hash, .. } => Some((hash, Sha256)),
            Self::Ecdsa { curve, hash } => Some((hash, curve.row().3)),
            Self::RsaOaep { .. } | Self::Ed25519 | Self::X25519 | Self::Ecdh(_) | Self::Ed448 | Self::X448 => None,
            Self::Sm2 | Self::MlKem(_) | Self::X25519MlKem768 | Self::MlDsa(_) | Self::SlhDsa(_) => None,
        }
    }

    pub fn hash(mut self) -> Option<HashFunction> {
        self.choice_of_hash().map(|(hash, _)| *hash)
    }

    /// Unchanged where the hash is no choice.
    pub fn with_hash(mut self, chosen: HashFunction) -> Self {
        self.choice_of_hash().into_iter().for_each(|(hash, _)| *hash = chosen);
        self
    }

    pub fn with_usual_hash(mut self) -> Self {
        self.choice_of_hash().into_iter().for_each(|(hash, usual)| *hash = usual);
        self
    }

    pub fn is_post_quantum(self) -> bool {
        self.row().problem.strength().1
    }

    /// The strength of its key against an ordinary computer, in NIST's steps.
    pub fn security_bits(self) -> usize {
        self.row().problem.strength().0
    }

    /// Whether one key and one message always give the same signature.
    pub fn signs_deterministically(self) -> bool {
        self.row().role == Deterministic
    }

    /// Whether a call tries again until it is lucky, so that its time varies by a large factor.
    pub fn has_random_cost(self, operation: Operation) -> bool {
        match self.row().problem {
            Factoring(_) => operation == Keygen,
            Lattice(_) => operation == Sign && self.class() == Class::Signature,
            Curve(_) | Hashing(_) => false,
        }
    }

    /// Whether a signature takes from tens of milliseconds to seconds.
    pub fn signs_slowly(self) -> bool {
        self.row().problem == Hashing(self.security_bits())
    }

    /// The bytes of a scalar, if its keys are a scalar and an uncompressed point, and its signatures two integers in DER.
    pub fn scalar_bytes(self) -> Option<usize> {
        let [public, private, _] = self.row().sizes;
        (public == 1 + 2 * private).then_some(private)
    }

    /// What a key encapsulation or an agreement yields.
    pub fn secret_bytes(self) -> usize {
        let of_a_kem = if self == Self::X25519MlKem768 { 64 } else { 32 };
        if self.class() == Class::Agreement { self.private_key_bytes() } else { of_a_kem }
    }

    /// Without any wrapping: RSA's modulus, or an uncompressed point.
    pub fn public_key_bytes(self) -> usize {
        self.row().sizes[0]
    }

    /// RSA's private exponent, a scalar, or the expanded key of FIPS 203, 204 and 205.
    pub fn private_key_bytes(self) -> usize {
        self.row().sizes[1]
    }

    /// ECDSA's is in DER, as TLS and certificates carry it, and is often a byte or two shorter than this.
    pub fn signature_bytes(self) -> Option<usize> {
        (self.class() == Class::Signature).then(|| self.row().sizes[2])
    }

    pub fn ciphertext_bytes(self) -> Option<usize> {
        (self.class() == Class::Kem).then(|| self.row().sizes[2])
    }
}

impl fmt::Display for PublicKeyScheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hash = self.hash().filter(|_| *self != self.with_usual_hash());
        self.row().common.name.fmt(f)?;
        hash.map_or(Ok(()), |hash| write!(f, ":hash={}", hash.name()))
    }
}
