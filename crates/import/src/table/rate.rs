//! Units of speed, and the time of one call that follows from a figure in any unit.

use super::{
    units::{SizeUnit, TimeUnit},
    vocabulary::{STATISTIC, TIME, is_in, names_a_series},
};

const CALLS: &str = "op ops operations call calls msg msgs messages packets pkts hashes it iter iters iterations req \
    requests encryptions decryptions 1";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RateUnit {
    BytesPerNs(f64),
    CallsPerNs(f64),
    NsPerByte(f64),
}

/// Of a column of figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    Time(TimeUnit),
    Rate(RateUnit),
}

/// A rate within a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Found {
    Known(RateUnit),
    /// Such as `blocks/s`, or `mbps`, which people write for bits and for bytes.
    Unknown,
}

impl Unit {
    pub fn named(word: &str) -> Option<Self> {
        TimeUnit::named(word).map(Self::Time).or_else(|| RateUnit::named(word).map(Self::Rate))
    }

    /// The time of a call of `bytes`. `None` for a rate that says nothing of it: one of bytes, in an empty message.
    pub fn ns(self, figure: f64, bytes: u64) -> Option<f64> {
        match self {
            Self::Time(unit) => Some(figure * unit.ns),
            Self::Rate(RateUnit::CallsPerNs(calls)) => Some(1.0 / (figure * calls)),
            Self::Rate(_) if bytes == 0 => None,
            Self::Rate(RateUnit::BytesPerNs(unit)) => Some(bytes as f64 / (figure * unit)),
            Self::Rate(RateUnit::NsPerByte(ns)) => Some(figure * ns * bytes as f64),
        }
    }
}

impl RateUnit {
    /// For a text that is a unit and nothing else.
    pub(super) fn named(text: &str) -> Option<Self> {
        if !text.contains('/') && !text.ends_with("ps") && !text.contains(" per ") {
            return None;
        }
        let text = if text.starts_with('/') { format!("1{text}") } else { text.into() };
        let words = words(&text);
        let Found::Known(unit) = in_words(&words, 0)? else { return None };
        (words.len() == if words[0].ends_with("ps") && words.len() == 1 { 1 } else { 3 }).then_some(unit)
    }

    pub(super) fn times(self, factor: f64) -> Self {
        match self {
            Self::BytesPerNs(unit) => Self::BytesPerNs(unit * factor),
            Self::CallsPerNs(unit) => Self::CallsPerNs(unit * factor),
            Self::NsPerByte(unit) => Self::NsPerByte(unit * factor),
        }
    }

    /// Whether the two differ only as `MB/s` and `MiB/s` do.
    pub(super) fn is_near(self, other: Self) -> bool {
        matches!((self, other), (Self::BytesPerNs(a), Self::BytesPerNs(b)) if (0.9..1.1).contains(&(a / b)))
    }
}

/// The first rate in a heading or a caption.
pub(super) fn find(text: &str) -> Option<Found> {
    let words = words(text);
    (0..words.len()).find_map(|at| in_words(&words, at))
}

/// In their own case, which tells bits from bytes. Every way to write a quotient becomes `per`.
fn words(text: &str) -> Vec<String> {
    let inverse = ["s^-1", "s⁻¹", "s-1", "s−1"].into_iter().find(|inverse| text.contains(inverse));
    let text = inverse.map_or(text.into(), |inverse| text.replace(inverse, "/s"));
    let text = text.replace("(/", "(1/").replace("PerSec", "/sec").replace('/', " per ").replace(['(', '['], " ( ");
    let is_apart = |c: char| !c.is_alphanumeric() && c != '(';
    text.split(is_apart).filter(|word| !word.is_empty()).map(Into::into).collect()
}

fn in_words(words: &[String], at: usize) -> Option<Found> {
    let lower = |at: usize| words.get(at).map_or(String::new(), |word| word.to_lowercase());
    let (over, next, under) = (lower(at), lower(at + 1), lower(at + 2));
    let second = TimeUnit { ns: 1e9 };
    if let Some(prefix) = over.strip_suffix("bps") {
        let bytes = SizeUnit::named(&format!("{prefix}b")).map(|unit| unit.bytes / second.ns);
        return Some(match (bytes, words[at].get(prefix.len()..)) {
            (Some(bytes), Some("Bps")) => Found::Known(RateUnit::BytesPerNs(bytes)),
            (Some(bytes), Some("bps")) if words[at] != over => Found::Known(RateUnit::BytesPerNs(bytes / 8.0)),
            _ => Found::Unknown,
        });
    }
    if let Some(calls) = over.strip_suffix("pps").and_then(multiplier) {
        return Some(Found::Known(RateUnit::CallsPerNs(calls / second.ns)));
    }
    // As in `mb_s` and `ops_sec`, but not `16 KB s`, which is a size and the unit of its times.
    let is_number = |word: String| word.starts_with(|c: char| c.is_ascii_digit());
    if is_in("s sec", &next) && !is_number(over.clone()) && !at.checked_sub(1).map(lower).is_some_and(is_number) {
        return work(&words[at], second).filter(|_| !is_in("op call msg iter it", &over));
    }
    if next != "per" {
        return None;
    }
    let of_several = || {
        Some(SizeUnit {
            bytes: under.parse::<u32>().ok().filter(|it| *it > 0)? as f64 * SizeUnit::named(&lower(at + 3))?.bytes,
        })
    };
    if let Some(size) = SizeUnit::named(&under).or_else(of_several) {
        let in_brackets = || words.iter().skip_while(|word| *word != "(").find_map(|word| TimeUnit::named(word));
        let time = if is_in(TIME, &over) { in_brackets() } else { Some(TimeUnit::named(&over)?) };
        return Some(time.map_or(Found::Unknown, |time| Found::Known(RateUnit::NsPerByte(time.ns / size.bytes))));
    }
    let time = TimeUnit::named(&under)?;
    // Physicists head a column of seconds `Time / s`.
    let is_quantity = is_in(TIME, &over) || is_in(STATISTIC, &over) || over == "t" || names_a_series(&over);
    let is_part_of_name = over == "1" && at > 0 && words[at - 1] != "(";
    let known = work(&words[at], time).filter(|_| !is_part_of_name);
    known.or((!is_quantity && time.ns >= second.ns).then_some(Found::Unknown))
}

/// Bytes or calls in a unit of time.
fn work(word: &str, time: TimeUnit) -> Option<Found> {
    let lower = word.to_lowercase();
    if let Some(size) = SizeUnit::named(word) {
        // `Mb` should be bits, and a lone `k` may be of anything.
        let is_unclear = (word.ends_with('b') && word != lower) || (word.len() == 1 && word != "B" && word != "o");
        return Some(if is_unclear {
            Found::Unknown
        } else {
            Found::Known(RateUnit::BytesPerNs(size.bytes / time.ns))
        });
    }
    let calls = if is_in(CALLS, &lower) { Some(1.0) } else { lower.strip_suffix("ops").and_then(multiplier) };
    calls.map(|calls| Found::Known(RateUnit::CallsPerNs(calls / time.ns)))
}

fn multiplier(prefix: &str) -> Option<f64> {
    ["", "k", "m", "g"].iter().position(|known| *known == prefix).map(|power| 1e3_f64.powi(power as i32))
}
