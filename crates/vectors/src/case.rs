//! A case as the readers give it, and what can keep them from making one.

use ciphergauge_catalog::{Algorithm, KnownAnswer, setting::ALGORITHM};

use crate::chains::{CipherChain, HashChain};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    /// A MAC's answer may be only the first bytes of its tag.
    Answer(KnownAnswer),
    /// Decrypting its output, which ends in a tag of this many bytes, must be refused.
    Forgery(KnownAnswer, usize),
    /// A message and its signature, under a public key or the seed of one.
    Verification {
        answer: KnownAnswer,
        is_valid: bool,
        /// Asks for ML-DSA's internal interface.
        internal: bool,
        /// The length of PSS's salt, unless it is the digest's.
        salt_bytes: Option<usize>,
    },
    /// A ciphertext and its secret, under a key that is given as its seed.
    Decapsulation(KnownAnswer),
    /// An answer this many bytes into the key stream.
    Seek(KnownAnswer, u64),
    CipherChains(Vec<CipherChain>),
    HashChains(Vec<HashChain>),
    /// The digest of its input repeated to this many bytes.
    Repeated(KnownAnswer, u64),
}

/// Why a case may not mean what it was read as. A match proves the reading, but a mismatch blames no implementation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// The file only hints at something that all its cases share, so a match in any of them settles it.
    Shared(String),
    /// Something in or about this case speaks against the reading.
    Own(String),
}

impl Doubt {
    /// `what` is a part of the algorithm's definition, such as "its cipher".
    pub(crate) fn unsaid(what: &str) -> Self {
        Self::Shared(format!("the file does not state {what}; if it is in the catalog, say which with {ALGORITHM}"))
    }

    pub fn reason(&self) -> &str {
        let (Self::Shared(reason) | Self::Own(reason)) = self;
        reason
    }
}

/// Why a case could not be made from its fields.
#[derive(Clone, Debug)]
pub(crate) enum Obstacle {
    /// It is sound, but outside what is offered here.
    Skip(String),
    /// It lacks this. That is damage if other cases of the file are whole; otherwise the file is of another kind.
    Lacks(&'static str),
    Damage(String),
}

pub(crate) type Attempt<T> = Result<T, Obstacle>;

pub(crate) fn skip<T>(reason: impl Into<String>) -> Attempt<T> {
    Err(Obstacle::Skip(reason.into()))
}

pub(crate) fn unnamed<T>() -> Attempt<T> {
    skip(format!("the file does not name an algorithm of the catalog; if it is one, say which with {ALGORITHM}"))
}

/// Why the cases of an algorithm that is named, but that no reader knows, are skipped.
pub(crate) fn outside(name: &str) -> String {
    match name.parse::<Algorithm>() {
        Ok(known) => format!("cases of {known} in this layout are not read"),
        Err(_) if FAMILIES_NOT_READ.iter().any(|family| name.to_lowercase().starts_with(family)) => {
            format!("cases of {name} in this layout are not read")
        }
        Err(_) => format!("{name} is not in the catalog"),
    }
}

pub(crate) fn named(name: &str) -> Attempt<Algorithm> {
    name.parse().or_else(|_| skip(outside(&name.to_lowercase())))
}

pub(crate) fn from_the_file() -> KnownAnswer {
    KnownAnswer { source: "from the file", ..KnownAnswer::default() }
}

/// The algorithm that a case is taken to be of.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub algorithm: Algorithm,
    pub doubt: Option<Doubt>,
}

pub(crate) type Case = (Reading, Test);
/// Each case of a file, after its place.
pub(crate) type Attempts = Vec<(String, Attempt<Case>)>;

impl From<Algorithm> for Reading {
    fn from(algorithm: Algorithm) -> Self {
        Self { algorithm, doubt: None }
    }
}

impl Reading {
    /// A doubt of the case's own outranks a shared one, which other cases could settle.
    pub fn doubting(self, doubt: Option<Doubt>) -> Self {
        let doubt = match (self.doubt, doubt) {
            (Some(Doubt::Shared(_)), own @ Some(Doubt::Own(_))) => own,
            (first, second) => first.or(second),
        };
        Self { doubt, ..self }
    }

    /// A case that may have been misread is never called damaged.
    pub fn case(self, test: impl FnOnce(&Algorithm) -> Attempt<Test>) -> Attempt<Case> {
        match (test(&self.algorithm), &self.doubt) {
            (Err(Obstacle::Damage(_) | Obstacle::Lacks(_)), Some(doubt)) => skip(doubt.reason()),
            (test, _) => Ok((self, test?)),
        }
    }
}

/// The catalog has members of these, under longer names.
pub(crate) const FAMILIES_NOT_READ: [&str; 6] = ["aegis", "cmac", "gmac", "kmac", "shake", "siv"];
