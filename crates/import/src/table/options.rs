//! The settings that settle what a table leaves open.

use std::str::FromStr;

use ciphergauge_results::wording::quoted;

/// A unit that a heading or a cell states is kept, whatever these say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TableOptions {
    pub time_unit: Option<TimeUnit>,
    pub size_unit: Option<SizeUnit>,
    pub decimal: Option<DecimalMark>,
}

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
        let second =
            ["seconds", "second", "secs", "sec", "sekunden", "s"].iter().find_map(|end| lower.strip_suffix(end));
        let ns = match second {
            _ if matches!(lower.as_str(), "min" | "mins" | "minute" | "minutes") => 60e9,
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

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownValue {
    #[error("{} is not a time unit; choose ns, us, ms, s or min", quoted(.0))]
    TimeUnit(String),
    #[error("{} is not a size unit; choose B, bit, KiB, MiB, GiB (binary) or KB, MB, GB (decimal)", quoted(.0))]
    SizeUnit(String),
    #[error("{} is not a decimal mark; choose comma or point", quoted(.0))]
    DecimalMark(String),
}

impl FromStr for TimeUnit {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        Self::named(text.trim()).ok_or_else(|| UnknownValue::TimeUnit(text.into()))
    }
}

impl FromStr for SizeUnit {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        Self::named(text.trim()).ok_or_else(|| UnknownValue::SizeUnit(text.into()))
    }
}

impl FromStr for DecimalMark {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        match text.trim().to_lowercase().as_str() {
            "comma" | "," => Ok(Self::Comma),
            "point" | "dot" | "." => Ok(Self::Point),
            _ => Err(UnknownValue::DecimalMark(text.into())),
        }
    }
}
