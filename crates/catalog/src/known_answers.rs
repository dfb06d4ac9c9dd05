//! A few known answers for every algorithm, from the file in `answers/` that its row names.
//!
//! A file has one answer to a line, under the name of its source in brackets. Fields are hex, and an absent one is empty.
//! `same-keys` takes the keys of the line before.

use std::{collections::BTreeMap, sync::LazyLock};

use crate::Keys;

/// For a cipher, `input` is the plaintext and `output` the ciphertext followed by any tag. For a signature they are
/// the message and its signature; for a KEM, a ciphertext and its secret; for an agreement, the peer's public key and
/// the secret; for a KDF, the password and the derived key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KnownAnswer {
    pub source: &'static str,
    pub key: Vec<u8>,
    pub pair: Keys,
    /// Also a salt, or the randomness of an encapsulation.
    pub iv: Vec<u8>,
    pub aad: Vec<u8>,
    pub input: Vec<u8>,
    pub output: Vec<u8>,
}

/// One file's answers, by the name of their algorithm.
pub(crate) type Answers = LazyLock<BTreeMap<&'static str, Vec<KnownAnswer>>>;

pub(crate) static NONE: Answers = LazyLock::new(BTreeMap::new);

macro_rules! answers {
    ($file:literal) => {{
        use $crate::known_answers::{Answers, parse};
        static ANSWERS: Answers = Answers::new(|| parse(include_str!(concat!("answers/", $file, ".txt"))));
        &ANSWERS
    }};
}
pub(crate) use answers;

pub(crate) fn parse(text: &'static str) -> BTreeMap<&'static str, Vec<KnownAnswer>> {
    let (mut answers, mut source, mut pair) = (BTreeMap::<_, Vec<_>>::new(), "", Keys::default());
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix('[') {
            source = heading.trim_end_matches(']');
            continue;
        }
        let (name, fields) = line.split_once(' ').expect("a name, then fields");
        let field = |name: &str| {
            let digits = fields.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('='));
            hex::decode(digits.unwrap_or_default()).expect("fields are hex")
        };
        if !fields.starts_with("same-keys ") {
            pair = Keys { private: field("private"), public: field("public"), seed: field("seed") };
        }
        let (key, iv, aad, input, output) = (field("key"), field("iv"), field("aad"), field("in"), field("out"));
        answers.entry(name).or_default().push(KnownAnswer { source, key, pair: pair.clone(), iv, aad, input, output });
    }
    answers
}
