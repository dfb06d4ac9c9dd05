//! The catalog as people choose from it: a family first, then key sizes and modes.

use ciphergauge_catalog::{Algorithm, MODES_BY_USE};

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
        let with_mode = MODES_BY_USE.iter().find_map(|mode| Some((name.strip_suffix(mode)?.strip_suffix('-')?, *mode)));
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
    /// Every listed member of the families of `algorithms`, and those themselves.
    pub fn relatives(algorithms: &[Algorithm]) -> Vec<Self> {
        let mut given = Vec::from_iter(algorithms.iter().cloned().map(Self::from));
        let listed = Vec::from_iter(listed().filter(|each| given.iter().any(|it| it.family == each.family)));
        given.retain(|each| !listed.contains(each));
        [listed, given].concat()
    }
}

fn listed() -> impl Iterator<Item = Variant> {
    Algorithm::listed().into_iter().map(Variant::from)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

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
}
