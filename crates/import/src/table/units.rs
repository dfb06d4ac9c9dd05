//! Units of time and size, as people write them.

use super::vocabulary::is_in;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeUnit {
    pub(super) ns: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeUnit {
    pub(super) bytes: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Comma,
    Point,
}

impl TimeUnit {
    pub(super) fn named(word: &str) -> Option<Self> {
        let lower = word.to_lowercase();
        let lower = ["/op", "/call", "/iter"].iter().find_map(|end| lower.strip_suffix(end)).unwrap_or(&lower);
        let second =
            ["seconds", "second", "secs", "sec", "sekunden", "s"].iter().find_map(|end| lower.strip_suffix(end));
        let ns = match second {
            _ if matches!(lower, "min" | "mins" | "minute" | "minutes") => 60e9,
            _ if matches!(lower, "hour" | "hours") => 3600e9,
            Some("p" | "pico") => 1e-3,
            Some("n" | "nano") => 1.0,
            Some("u" | "µ" | "μ" | "micro" | "mikro") => 1e3,
            Some("m" | "milli") => 1e6,
            Some("") => 1e9,
            _ => return None,
        };
        Some(Self { ns })
    }
}

impl SizeUnit {
    pub(super) const BYTE: Self = Self { bytes: 1.0 };

    pub(super) fn named(word: &str) -> Option<Self> {
        let lower = word.to_lowercase();
        let bits = ["bits", "bit"].iter().find_map(|end| lower.strip_suffix(end));
        let prefix =
            bits.or_else(|| ["bytes", "byte", "octets", "octet"].iter().find_map(|end| lower.strip_suffix(end)));
        let is_octets = |prefix: &&str| ["", "k", "m", "g", "ki", "mi", "gi"].contains(prefix);
        let prefix = prefix.or_else(|| lower.strip_suffix('o').filter(is_octets));
        let short = match prefix {
            None if lower.is_empty() => return None,
            None => lower.clone(),
            Some("méga") => "mb".into(),
            Some(long @ ("kilo" | "mega" | "giga")) => format!("{}b", &long[..1]),
            Some(long @ ("kibi" | "mebi" | "gibi")) => format!("{}ib", &long[..1]),
            Some(short) => format!("{short}b"),
        };
        let scale = if bits.is_some() { 0.125 } else { 1.0 };
        ciphergauge_catalog::size_unit(&short).map(|bytes| Self { bytes: bytes as f64 * scale })
    }

    /// For a word that need not be a unit, where `Go` is the language rather than gigaoctets.
    pub(super) fn in_prose(word: &str) -> Option<Self> {
        Self::named(word).filter(|_| !word.eq_ignore_ascii_case("go"))
    }
}

impl DecimalMark {
    pub(super) fn of(mark: char) -> Self {
        if mark == ',' { Self::Comma } else { Self::Point }
    }

    pub(super) fn other(self) -> Self {
        if self == Self::Comma { Self::Point } else { Self::Comma }
    }
}

/// The text with each prefix joined to its unit, as in `Kilo Bytes` and `micro-seconds`, which would else be read without it.
pub(super) fn with_prefixes_joined(text: &str) -> String {
    let parts = Vec::from_iter(text.split_inclusive([' ', '_', '-']));
    let is_prefix = |part: &str, next: &str| {
        let last =
            part[..part.len() - 1].rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
        let unit = next.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
        (is_in("k m g kilo mega giga kibi mebi gibi", &last) && is_in("b byte bytes bit bits octets ops", &unit))
            || (is_in("m u µ μ n milli micro nano pico", &last) && is_in("s sec secs second seconds", &unit))
    };
    let joined = parts.iter().enumerate().map(|(place, part)| match parts.get(place + 1) {
        Some(next) if is_prefix(part, next) => &part[..part.len() - 1],
        _ => *part,
    });
    joined.collect()
}
