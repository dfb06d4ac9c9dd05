//! The catalog as people choose from it: a family first, then key sizes and modes.

use std::collections::HashSet;

use ciphergauge_catalog::{Algorithm, Class, Standing, nearest};

/// The endings that name a mode, with the usual choice first.
const MODES: [&str; 10] = ["gcm", "cbc", "ctr", "xts", "ccm", "ocb", "gcm-siv", "cfb", "ofb", "ecb"];

/// An algorithm with its name taken apart. A part that the name lacks is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub algorithm: Algorithm,
    pub family: String,
    pub key: String,
    pub mode: String,
}

impl From<Algorithm> for Variant {
    fn from(algorithm: Algorithm) -> Self {
        let name = algorithm.to_string();
        let with_mode = MODES.iter().find_map(|mode| Some((name.strip_suffix(mode)?.strip_suffix('-')?, *mode)));
        let (family, key, mode) = with_mode.map_or((name.as_str(), String::new(), ""), |(stem, mode)| {
            let is_number = |part: &str| part.parse::<u32>().is_ok();
            match stem.split('-').collect::<Vec<_>>()[..] {
                [family, bits] if is_number(bits) => (family, format!("{bits} bits"), mode),
                [family, bits, word] if is_number(word) => (family, format!("{bits} bits in {word}-bit words"), mode),
                _ => (stem, String::new(), mode),
            }
        });
        Self { algorithm, family: family.into(), key, mode: mode.into() }
    }
}

impl Variant {
    /// Every listed member of its family, and itself.
    pub fn relatives(&self) -> Vec<Self> {
        let mut all: Vec<Self> = listed().filter(|each| each.family == self.family).collect();
        all.extend(Some(self.clone()).filter(|this| !all.contains(this)));
        all
    }
}

fn listed() -> impl Iterator<Item = Variant> {
    Algorithm::listed().into_iter().map(Variant::from)
}

pub struct Catalog(Vec<Variant>);

impl Catalog {
    /// The user's `own` algorithms come first, then those that are best to use.
    pub fn new(own: &[Algorithm]) -> Self {
        let mut all: Vec<Variant> = listed().collect();
        all.sort_by_key(|Variant { algorithm, mode, .. }| {
            let standings = [Standing::Recommended, Standing::Legacy, Standing::Broken];
            (
                standings.iter().position(|standing| *standing == algorithm.standing()).unwrap_or(standings.len()),
                [Class::Aead, Class::Hash].iter().position(|class| *class == algorithm.class()).unwrap_or(2),
                matches!(algorithm, Algorithm::Wide(_)),
                MODES.iter().position(|known| known == mode).unwrap_or(0),
            )
        });
        Self(own.iter().cloned().map(Variant::from).chain(all).collect())
    }

    /// With no words, one member of each family. A name in any spelling that `run` takes comes first.
    pub fn search(&self, query: &str) -> Vec<Variant> {
        let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let words: Vec<String> = query.split_whitespace().map(plain).collect();
        if words.is_empty() {
            let mut families = HashSet::new();
            return self.0.iter().filter(|each| families.insert(&each.family)).cloned().collect();
        }
        let has_words = |each: &&Variant| {
            let Variant { algorithm, .. } = each;
            let name = plain(&algorithm.to_string());
            let kinds = [algorithm.class().name(), algorithm.standing().name()];
            words.iter().all(|word| name.contains(word) || kinds.contains(&word.as_str()))
        };
        let named = query.parse().or_else(|_| format!("{query}-cbc").parse::<Algorithm>()).ok().map(Variant::from);
        let mut found: Vec<Variant> = self.0.iter().filter(has_words).cloned().collect();
        if let Some(named) = named.filter(|named| query.parse::<Algorithm>().is_ok() || !found.contains(named)) {
            found.retain(|each| *each != named);
            found.insert(0, named);
        }
        found
    }

    pub fn resembling(&self, query: &str) -> Vec<String> {
        nearest(query, self.0.iter().map(|each| each.algorithm.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_apart_into_family_key_and_mode() {
        for (name, parts) in [
            ("aes-256-gcm-siv", ["aes", "256 bits", "gcm-siv"]),
            ("des-ede3-cbc", ["des-ede3", "", "cbc"]),
            ("sea-96-8-ecb", ["sea", "96 bits in 8-bit words", "ecb"]),
            ("sha3-256", ["sha3-256", "", ""]),
        ] {
            let Variant { family, key, mode, .. } = name.parse::<Algorithm>().unwrap().into();
            assert_eq!([family, key, mode], parts);
        }
    }

    #[test]
    fn no_two_algorithms_have_the_same_parts() {
        let mut seen = HashSet::new();
        assert!(listed().all(|each| seen.insert((each.family, each.key, each.mode))));
    }

    #[test]
    fn a_search_takes_other_spellings_and_words_in_any_order() {
        let catalog = Catalog::new(&[]);
        for (query, first) in [
            ("", "aes-128-gcm"),
            ("aes", "aes-128-gcm"),
            ("CTR 256 aes", "aes-256-ctr"),
            ("SHA-1", "sha1"),
            ("3des", "des-ede3-cbc"),
            ("blowfish-256-ofb", "blowfish-256-ofb"),
            ("broken hash", "md2"),
        ] {
            assert_eq!(catalog.search(query)[0].algorithm.to_string(), first, "{query}");
        }
        assert_eq!(catalog.search("enigma"), []);
    }
}
