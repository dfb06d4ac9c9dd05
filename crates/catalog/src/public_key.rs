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
    Ecdsa { curve: NistCurve, hash: HashFunction },
    Ed25519,
    X25519,
    EcdhP256,
    MlKem(MlKemSet),
    MlDsa(MlDsaSet),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NistCurve {
    P256,
    P384,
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

impl NistCurve {
    /// The bytes of a scalar, the usual hash, and the name and aliases of ECDSA on it.
    fn row(self) -> (usize, HashFunction, &'static str, &'static [&'static str]) {
        match self {
            Self::P256 => (32, Sha256, "ecdsa-p256", &["ecdsanistp256", "ecdsasecp256r1", "ecdsaprime256v1"]),
            Self::P384 => (48, Sha384, "ecdsa-p384", &["ecdsanistp384", "ecdsasecp384r1"]),
        }
    }

    pub fn scalar_bytes(self) -> usize {
        self.row().0
    }
}

impl PublicKeyScheme {
    /// What every key encapsulation and agreement here yields.
    pub const SECRET_BYTES: usize = 32;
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
                let (n, _, name, aliases) = curve.row();
                row(plain(name), aliases, Randomised, [1 + 2 * n, n, 2 * n + 8], Curve(4 * n), answers!("nist-curves"))
            }
            Self::Ed25519 => {
                row(plain("ed25519"), &[], Deterministic, [32, 32, 64], Curve(128), answers!("curve25519"))
            }
            Self::X25519 => {
                let aliases = &["ecdhx25519", "curve25519"];
                row(plain("x25519"), aliases, Agreement, [32, 32, 0], Curve(128), answers!("curve25519"))
            }
            Self::EcdhP256 => {
                let aliases = &["ecdhnistp256", "ecdhsecp256r1", "ecdhprime256v1", "ecdhep256"];
                row(plain("ecdh-p256"), aliases, Agreement, [65, 32, 0], Curve(128), answers!("nist-curves"))
            }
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
        all.extend([NistCurve::P256, NistCurve::P384].map(|curve| Self::Ecdsa { curve, hash: curve.row().1 }));
        all.extend([Self::Ed25519, Self::X25519, Self::EcdhP256]);
        all.extend([MlKemSet::MlKem512, MlKemSet::MlKem768, MlKemSet::MlKem1024].map(Self::MlKem));
        all.extend([MlDsaSet::MlDsa44, MlDsaSet::MlDsa65, MlDsaSet::MlDsa87].map(Self::MlDsa));
        all
    }

    pub fn class(self) -> Class {
        self.row().common.class
    }

    pub fn rsa_bits(self) -> Option<usize> {
        match self.row().problem {
            Factoring(bits) => Some(bits),
            Curve(_) | Lattice(_) => None,
        }
    }

    /// The hash that is applied to a message and the usual one, where that is a choice.
    fn choice_of_hash(&mut self) -> Option<(&mut HashFunction, HashFunction)> {
        match self {
            Self::Rsa { hash, .. } | Self::RsaPss { hash, .. } => Some((hash, Sha256)),
            Self::Ecdsa { curve, hash } => Some((hash, curve.row().1)),
            Self::RsaOaep { .. } | Self::Ed25519 | Self::X25519 | Self::EcdhP256 => None,
            Self::MlKem(_) | Self::MlDsa(_) => None,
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
            Curve(_) => false,
        }
    }

    /// Without any wrapping: RSA's modulus, or an uncompressed point.
    pub fn public_key_bytes(self) -> usize {
        self.row().sizes[0]
    }

    /// RSA's private exponent, a scalar, or the expanded key of FIPS 203 and 204.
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
