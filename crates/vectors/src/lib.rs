//! Readers of known-answer files: CAVP and its look-alikes, ACVP JSON, and Botan's `.vec`.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod acvp;
mod acvp_keys;
mod acvp_scope;
mod botan;
mod case;
mod cavp;
mod cavp_ciphers;
mod cavp_digests;
mod cavp_keys;
mod cavp_signatures;
mod chains;
mod clues;
mod fields;
mod files;
mod fit;
mod inference;
mod records;

use std::path::Path;

use case::{Attempt, Attempts, Case, Obstacle};
pub use case::{Doubt, Test};
pub use chains::{CipherChain, HashChain, Link, Unroller};
use ciphergauge_catalog::{Algorithm, Class};
use ciphergauge_results::{ReadError, read_text};
pub use files::{Found, find_files};
use fit::misfit;

/// One case of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vector {
    /// Where it stands, such as `line 12` or `tcId 7`.
    pub place: String,
    /// `Err` is the reason why no implementation can run it.
    pub case: Result<(Algorithm, Test), String>,
    pub doubt: Option<Doubt>,
}

/// The cases of a file; none if it is not a vector file. `given` is the user's word for their algorithm, and outranks
/// the file's own.
pub fn read(path: &Path, given: Option<&Algorithm>) -> Result<Vec<Vector>, ReadError> {
    let text = read_text(path)?;
    let start = text.trim_start();
    let is_json =
        start.starts_with('{') || start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    let mut attempts = if is_json {
        acvp::read(&text, path, given)?
    } else if botan::is_botan(&text) {
        botan::read(&text, path, given)
    } else {
        cavp::read(&text, path, given)
    };
    if !is_json && ends_in_mid_case(&attempts, &text) {
        attempts.last_mut().expect("it has a last case").1 = Err(Obstacle::Damage("the last case is cut short".into()));
    }
    let has_a_whole_case = attempts.iter().any(|(_, attempt)| attempt.is_ok());
    let vector = |(place, attempt): (String, Attempt<Case>)| {
        let damaged = |what| ReadError::new(path, format!("is damaged at {place}: {what}; restore it from its source"));
        let (case, doubt) = match attempt {
            Ok((reading, test)) => match (misfit(&reading.algorithm, &test), reading.doubt) {
                (None, doubt) => (Ok((reading.algorithm, test)), doubt),
                (Some(reason), doubt) => (Err(doubt.map_or(reason, |doubt| doubt.reason().into())), None),
            },
            Err(Obstacle::Skip(reason)) => (Err(reason), None),
            Err(Obstacle::Lacks(part)) if has_a_whole_case => return Err(damaged(format!("the case has no {part}"))),
            Err(Obstacle::Lacks(part)) => {
                (Err(format!("it has no {part}, as in a request file or one cut short")), None)
            }
            Err(Obstacle::Damage(what)) => return Err(damaged(what)),
        };
        Ok(Vector { place, case, doubt })
    };
    attempts.into_iter().map(vector).collect()
}

/// Whether the last case, alone among those of its algorithm, has lengths that do not fit.
fn ends_in_mid_case(attempts: &Attempts, text: &str) -> bool {
    let [earlier @ .., (_, Ok((last, test)))] = &attempts[..] else { return false };
    let mut alike =
        earlier.iter().flat_map(|(_, case)| case).filter(|(other, _)| other.algorithm == last.algorithm).peekable();
    (!text.ends_with('\n') || last.algorithm.class() == Class::Hash)
        && !matches!(test, Test::Forgery(..))
        && misfit(&last.algorithm, test).is_some()
        && alike.peek().is_some()
        && alike.all(|(other, test)| misfit(&other.algorithm, test).is_none())
}
