//! Readers of known-answer files: CAVP and its look-alikes, ACVP JSON, and Botan's `.vec`.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod acvp;
mod acvp_keys;
mod botan;
mod cavp;
mod cavp_keys;
mod chains;
mod fields;
mod files;
mod inference;

use std::path::Path;

pub use chains::{CipherChain, HashChain, Link, Unroller};
use ciphergauge_catalog::{Algorithm, BlockCipher, Class, KnownAnswer, PublicKeyScheme, setting::ALGORITHM};
use ciphergauge_results::{ReadError, read_text};
pub use files::{Found, find_files};

/// One case of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vector {
    /// Where it stands, such as `line 12` or `tcId 7`.
    pub place: String,
    /// `Err` is the reason why no implementation can run it.
    pub case: Result<(Algorithm, Test), String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    /// A MAC's answer may be only the first bytes of its tag.
    Answer(KnownAnswer),
    /// Decrypting its output, which ends in a tag of this many bytes, must be refused.
    Forgery(KnownAnswer, usize),
    /// A message and its signature. `internal` asks for ML-DSA's internal interface.
    Verification {
        answer: KnownAnswer,
        is_valid: bool,
        internal: bool,
    },
    /// An answer this many bytes into the key stream.
    Seek(KnownAnswer, u64),
    CipherChains(Vec<CipherChain>),
    HashChains(Vec<HashChain>),
    /// The digest of its input repeated to this many bytes.
    Repeated(KnownAnswer, u64),
}

/// Why a case could not be made from its fields.
#[derive(Debug)]
enum Obstacle {
    /// It is sound, but outside what is offered here.
    Skip(String),
    /// The file is damaged.
    Damage(String),
    UnknownAlgorithm,
}

type Attempt<T> = Result<T, Obstacle>;

fn skip<T>(reason: impl Into<String>) -> Attempt<T> {
    Err(Obstacle::Skip(reason.into()))
}

fn named(name: &str) -> Attempt<Algorithm> {
    name.parse().or_else(|_| skip(format!("{} is not in the catalog", name.to_lowercase())))
}

fn from_the_file() -> KnownAnswer {
    KnownAnswer { source: "from the file", ..KnownAnswer::default() }
}

/// What is known of a file besides its text.
#[derive(Clone, Copy)]
struct Context<'a> {
    path: &'a Path,
    /// The user's word, which outranks any inference.
    algorithm: Option<&'a Algorithm>,
}

/// The cases of a file; none if it is not a vector file. `algorithm` is needed where the file does not name its own.
pub fn read(path: &Path, algorithm: Option<&Algorithm>) -> Result<Vec<Vector>, ReadError> {
    let (text, context) = (read_text(path)?, Context { path, algorithm });
    let start = text.trim_start();
    let is_json =
        start.starts_with('{') || start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    let mut attempts = if is_json {
        acvp::read(&text, context)?
    } else if botan::is_botan(&text) {
        botan::read(&text, context)
    } else {
        cavp::read(&text, context)
    };
    if let [.., (_, Ok((algorithm, _))), (_, last)] = &mut attempts[..] {
        let is_misfit =
            |case: &(Algorithm, Test)| case.0 == *algorithm && fitting(case.clone()).is_err() && !text.ends_with('\n');
        if !is_json && last.as_ref().map_or_else(|obstacle| matches!(obstacle, Obstacle::UnknownAlgorithm), is_misfit) {
            *last = Err(Obstacle::Damage("the last case is cut short".into()));
        }
    }
    let unnamed =
        format!("the file does not name an algorithm of the catalog; if it is one, say which with {ALGORITHM}");
    let vector = |(place, attempt): (String, Attempt<(Algorithm, Test)>)| match attempt.and_then(fitting) {
        Ok(case) => Ok(Vector { place, case: Ok(case) }),
        Err(Obstacle::Skip(reason)) => Ok(Vector { place, case: Err(reason) }),
        Err(Obstacle::UnknownAlgorithm) => Ok(Vector { place, case: Err(unnamed.clone()) }),
        Err(Obstacle::Damage(what)) => {
            Err(ReadError::new(path, format!("is damaged at {place}: {what}; restore it from its source")))
        }
    };
    attempts.into_iter().map(vector).collect()
}

/// Turns away lengths that the algorithm cannot have, so that an implementation is never blamed for them.
fn fitting((algorithm, test): (Algorithm, Test)) -> Attempt<(Algorithm, Test)> {
    let (Test::Answer(answer) | Test::Forgery(answer, _) | Test::Seek(answer, _) | Test::Repeated(answer, _)) = &test
    else {
        return Ok((algorithm, test));
    };
    if !algorithm.class().has_messages() {
        let fits =
            matches!(test, Test::Answer(_)) && algorithm.public_key().is_none_or(|scheme| fits_keys(scheme, answer));
        return if fits { Ok((algorithm, test)) } else { skip(format!("its lengths do not fit {algorithm}")) };
    }
    let (input, output, class) = (answer.input.len(), answer.output.len(), algorithm.class());
    let takes_any_key = matches!(algorithm, Algorithm::Hmac(_) | Algorithm::Block(BlockCipher::Blowfish { .. }, _));
    let fits = match class {
        Class::Hash => output == algorithm.tag_bytes(),
        Class::Mac => (1..=algorithm.tag_bytes()).contains(&output),
        Class::Aead => match test {
            Test::Forgery(_, tag_bytes) => (1..=output).contains(&tag_bytes),
            _ => output > input,
        },
        _ => output == input && algorithm.rounded(input) == input && answer.iv.len() == algorithm.iv_bytes(),
    };
    if !fits
        || (!takes_any_key && answer.key.len() != algorithm.key_bytes())
        || (class != Class::Aead && matches!(test, Test::Forgery(..)))
    {
        return skip(format!("its lengths do not fit {algorithm}"));
    }
    match algorithm.forbids_length(input) {
        Some(reason) => skip(reason),
        None => Ok((algorithm, test)),
    }
}

fn fits_keys(scheme: PublicKeyScheme, answer: &KnownAnswer) -> bool {
    let secret_bytes = PublicKeyScheme::SECRET_BYTES;
    let (input_bytes, output_bytes) = match scheme.class() {
        Class::Signature => (answer.input.len(), scheme.signature_bytes().unwrap_or(0)),
        Class::Kem => (scheme.ciphertext_bytes().unwrap_or(0), secret_bytes),
        _ => (scheme.public_key_bytes(), secret_bytes),
    };
    let seed_bytes = if scheme.class() == Class::Kem { 64 } else { 32 };
    let KnownAnswer { pair, iv, input, output, .. } = answer;
    let keys = [
        (&pair.private, scheme.private_key_bytes()),
        (&pair.public, scheme.public_key_bytes()),
        (&pair.seed, seed_bytes),
    ];
    let is_generation = !pair.seed.is_empty() && input.is_empty() && output.is_empty();
    let has_a_key = !(pair.private.is_empty() && pair.public.is_empty());
    keys.into_iter().chain([(iv, secret_bytes)]).all(|(part, bytes)| part.is_empty() || part.len() == bytes)
        && has_a_key
        && (is_generation || (input.len(), output.len()) == (input_bytes, output_bytes))
}
