//! The further columns of a public-key algorithm's row, and the standing that follows from them.

use crate::{
    Class, HashFunction,
    Operation::{self, Decapsulate, Decrypt, Encapsulate, Encrypt},
    known_answers::Answers,
    row::{Flow, Instructions::General, Name, Row},
    standing::Standing::*,
};

#[derive(Clone, Copy)]
pub(crate) struct KeyRow {
    pub common: Row,
    pub role: Role,
    pub sizes: [usize; 3],
    pub problem: Problem,
    /// Other words for its operations, each with the one that it means.
    pub synonyms: &'static [(Operation, Operation)],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// A signature that is the same every time.
    Deterministic,
    /// A signature that is not.
    Randomised,
    Kem,
    /// A KEM that encrypts a secret.
    Transport,
    Agreement,
}

/// What an attacker must solve. RSA has the bits of its modulus, and the others their bits of strength.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Problem {
    Factoring(usize),
    Curve(usize),
    Lattice(usize),
    /// Preimages of a hash function.
    Hashing(usize),
}

impl Problem {
    /// The bits of strength against an ordinary computer, and whether it resists a quantum one.
    pub fn strength(self) -> (usize, bool) {
        match self {
            Self::Factoring(..2048) => (80, false),
            Self::Factoring(..3072) => (112, false),
            Self::Factoring(_) => (128, false),
            Self::Curve(bits) => (bits, false),
            Self::Lattice(bits) | Self::Hashing(bits) => (bits, true),
        }
    }
}

impl KeyRow {
    #[inline(always)]
    pub fn new(
        name: Name,
        aliases: &'static [&'static str],
        role: Role,
        sizes: [usize; 3],
        problem: Problem,
        hash: Option<HashFunction>,
        answers: &'static Answers,
    ) -> Self {
        let (class, synonyms): (_, &[_]) = match role {
            Role::Deterministic | Role::Randomised => (Class::Signature, &[]),
            Role::Kem => (Class::Kem, &[]),
            Role::Transport => (Class::Kem, &[(Encrypt, Encapsulate), (Decrypt, Decapsulate)]),
            Role::Agreement => (Class::Agreement, &[]),
        };
        // The weaker of the key and the hash decides. A hash resists collisions with half of its bits.
        let standing = match (problem.strength(), hash.map(|hash| 4 * hash.digest_bytes())) {
            (_, Some(..112)) => (Broken, "a SHA-1 collision carries a signature over"),
            ((..112, _), _) => (Broken, "its 80 bits of strength are within a large attacker's reach"),
            (_, Some(112)) => (Legacy, "its hash limits it to 112 bits of strength"),
            ((_, true), _) => (Recommended, "NIST's standard against quantum computers"),
            ((112, false), _) => {
                (Recommended, "112 bits of strength, the least now accepted; a quantum computer would break it")
            }
            ((_, false), _) => (Recommended, "no practical attack, but a quantum computer would break it"),
        };
        let (lengths, flow) = ([0, 0, 0, 1], Flow::NO_MESSAGE);
        let common = Row { name, aliases, class, lengths, standing, instructions: General, flow, answers };
        Self { common, role, sizes, problem, synonyms }
    }
}
