//! Finds algorithms by what people type: a name, a part of one, a common name or a kind.

use std::sync::LazyLock;

use crate::{
    Algorithm, Class, Standing,
    common_names::{all_common_names, common_names, kinds},
    name::is_glob,
    select_among,
    suggestion::{nearest, squeezed},
};

/// The endings that name a mode, with the usual choice first.
pub const MODES_BY_USE: [&str; 10] = ["gcm", "cbc", "ctr", "xts", "ccm", "ocb", "gcm-siv", "cfb", "ofb", "ecb"];
const MOST_SUGGESTIONS: usize = 5;

/// The algorithms that `query` may mean, best first. Case and separators do not count.
///
/// A name in any spelling that a run takes comes first, listed or not. Among equal matches the user's `own` algorithms
/// lead, and then those that are best to use. A blank query gives them all in that order.
pub fn search(query: &str, own: &[Algorithm]) -> Vec<Algorithm> {
    let own_entries = Vec::from_iter(own.iter().cloned().map(Entry::from));
    let entries = || own_entries.iter().chain(LISTED.iter());
    let query = query.trim();
    if query.is_empty() {
        return entries().map(|entry| entry.algorithm.clone()).collect();
    }
    let mut found = select_among(&[query], own).unwrap_or_default();
    if is_glob(query) || query.contains(':') {
        return found;
    }
    // The first reading that finds anything is the only one, so that `P-256` is not also "p" and "256".
    let readings = [
        (vec![squeezed(query)], Fit::StartOfKind),
        (query.split_whitespace().map(squeezed).collect(), Fit::StartOfKind),
        (parts(query), Fit::Parts),
    ];
    let matches = readings.into_iter().map(|(mut words, loosest)| {
        words.retain(|word| !word.is_empty());
        let mut matches = Vec::from_iter(entries().filter_map(|entry| Some((entry.misfit(&words, loosest)?, entry))));
        matches.sort_by_key(|(misfit, _)| *misfit);
        matches
    });
    for (_, entry) in matches.into_iter().find(|matches| !matches.is_empty()).unwrap_or_default() {
        if !found.contains(&entry.algorithm) {
            found.push(entry.algorithm.clone());
        }
    }
    found
}

/// A few names for one that is unknown: what a search finds, or else those that it may be a slip for.
pub fn suggestions(name: &str, own: &[Algorithm]) -> Vec<String> {
    let name = name.split(':').next().unwrap_or(name).replace(['*', '?'], " ");
    let names_found = |query: &str| Vec::from_iter(search(query, own).iter().map(ToString::to_string));
    let mut names = if name.trim().is_empty() { Vec::new() } else { names_found(&name) };
    if names.is_empty() {
        let ours = Vec::from_iter(own.iter().chain(&Algorithm::listed()).map(ToString::to_string));
        for near in nearest(&name, ours.iter().cloned().chain(all_common_names().map(String::from))) {
            let meant = if ours.contains(&near) { vec![near] } else { names_found(&near) };
            names.extend(Vec::from_iter(meant.into_iter().filter(|each| !names.contains(each))));
        }
    }
    names.truncate(MOST_SUGGESTIONS);
    names
}

static LISTED: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut all = Algorithm::listed();
    all.sort_by_cached_key(|algorithm| {
        let (name, standings) = (algorithm.to_string(), [Standing::Recommended, Standing::Legacy, Standing::Broken]);
        let mode = MODES_BY_USE.iter().position(|mode| name.ends_with(&format!("-{mode}")));
        (
            standings.iter().position(|standing| *standing == algorithm.standing()).unwrap_or(standings.len()),
            [Class::Aead, Class::Hash].iter().position(|class| *class == algorithm.class()).unwrap_or(2),
            crate::WideCipher::ALL.map(Algorithm::Wide).contains(algorithm),
            mode.unwrap_or(0),
        )
    });
    all.into_iter().map(Entry::from).collect()
});

/// An algorithm, and the parts of each thing that it is called.
struct Entry {
    algorithm: Algorithm,
    names: Vec<Vec<String>>,
    kinds: Vec<Vec<String>>,
}

/// How closely a word matches, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    /// `aes128` of `aes-128-gcm`.
    Parts,
    /// `cam` of `camellia`.
    Start,
    /// `fish` of `twofish`.
    Inside,
    /// `sig` of `signature`.
    StartOfKind,
}

impl From<Algorithm> for Entry {
    fn from(algorithm: Algorithm) -> Self {
        let (name, row) = (algorithm.to_string(), algorithm.row());
        let others = row.aliases.iter().copied().chain(common_names(&name));
        let mut names = Vec::from_iter([&*name, &row.name.to_string()].into_iter().map(parts).chain(others.map(parts)));
        // As in `aes-gcm` and `rsa-pss`.
        names.push(parts(&name).into_iter().filter(|part| !part.starts_with(char::is_numeric)).collect());
        Self { names, kinds: kinds(&algorithm).into_iter().map(parts).collect(), algorithm }
    }
}

impl Entry {
    /// Lower is better. `None` unless there are words, and each fits at least as well as `loosest`.
    fn misfit(&self, words: &[String], loosest: Fit) -> Option<usize> {
        let of_word = |word: &String| {
            let of_kinds = self.kinds.iter().filter_map(|kind| match fit(word, kind)? {
                Fit::Start => Some(Fit::StartOfKind),
                Fit::Inside => None,
                close @ (Fit::Whole | Fit::Parts | Fit::StartOfKind) => Some(close),
            });
            let best = self.names.iter().filter_map(|name| fit(word, name)).chain(of_kinds).min()?;
            (best <= loosest).then_some(best as usize)
        };
        words.iter().map(of_word).sum::<Option<usize>>().filter(|_| !words.is_empty())
    }
}

fn fit(word: &str, parts: &[String]) -> Option<Fit> {
    let from = |start: usize| {
        let mut rest = word;
        for (place, part) in parts.iter().enumerate().skip(start) {
            match rest.strip_prefix(part.as_str()) {
                Some("") if start == 0 && place + 1 == parts.len() => return Some(Fit::Whole),
                Some("") => return Some(Fit::Parts),
                Some(longer) => rest = longer,
                None => return part.starts_with(rest).then_some(Fit::Start),
            }
        }
        None
    };
    let is_inside = || word.len() > 2 && parts.iter().any(|part| part.contains(word));
    (0..parts.len()).filter_map(from).min().or_else(|| is_inside().then_some(Fit::Inside))
}

/// The runs of letters and the runs of digits, in lower case.
fn parts(text: &str) -> Vec<String> {
    let characters = Vec::from_iter(text.to_lowercase().chars());
    let runs = characters.chunk_by(|a, b| (a.is_alphabetic(), a.is_numeric()) == (b.is_alphabetic(), b.is_numeric()));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}
