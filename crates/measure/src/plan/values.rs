//! The values of options, read from and written as the words that people type.

use std::{ffi::OsStr, fmt::Display, path::PathBuf, str::FromStr, time::Duration};

use ciphergauge_catalog::Operation;
use serde::Deserialize;

/// An option's value in a plan file or a request. Numbers and strings are alike, so `64` and `"16K"` can share a list.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string, a number, a list of those, or true or false")]
pub enum Given {
    Switch(bool),
    One(Scalar),
    List(Vec<Scalar>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string or a number")]
pub enum Scalar {
    Text(String),
    Whole(i64),
    Fraction(f64),
}

impl Given {
    /// A switch that is on has one empty word, and one that is off has none.
    pub fn words(&self, arity: Arity) -> Result<Vec<String>, String> {
        match (self, arity) {
            (Self::Switch(is_on), Arity::Switch) => Ok(Vec::from_iter(is_on.then(String::new))),
            (_, Arity::Switch) => Err("the value must be true or false".into()),
            (Self::One(word), _) => Ok(vec![word.text()]),
            (Self::List(words), Arity::List) => Ok(words.iter().map(Scalar::text).collect()),
            _ => Err("expected a string or a number".into()),
        }
    }
}

impl Scalar {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Whole(number) => number.to_string(),
            Self::Fraction(number) => number.to_string(),
        }
    }
}

/// How many words an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    Switch,
    One,
    List,
}

/// The part of a plan that an option sets. No words stand for its default.
pub(super) trait Field {
    fn arity(&self) -> Arity;
    fn set(&mut self, words: &[&OsStr]) -> Result<(), String>;
    fn words(&self) -> Vec<String>;
}

impl Field for bool {
    fn arity(&self) -> Arity {
        Arity::Switch
    }

    fn set(&mut self, words: &[&OsStr]) -> Result<(), String> {
        *self = !words.is_empty();
        Ok(())
    }

    fn words(&self) -> Vec<String> {
        Vec::from_iter(self.then(String::new))
    }
}

impl<T: Word> Field for Option<T> {
    fn arity(&self) -> Arity {
        Arity::One
    }

    fn set(&mut self, words: &[&OsStr]) -> Result<(), String> {
        words.last().copied().map(T::read).transpose().map(|value| *self = value)
    }

    fn words(&self) -> Vec<String> {
        self.iter().map(T::word).collect()
    }
}

impl<T: Word> Field for Vec<T> {
    fn arity(&self) -> Arity {
        Arity::List
    }

    fn set(&mut self, words: &[&OsStr]) -> Result<(), String> {
        words.iter().copied().map(T::read).collect::<Result<_, _>>().map(|values| *self = values)
    }

    fn words(&self) -> Vec<String> {
        self.iter().map(T::word).collect()
    }
}

pub(super) trait Word: Sized {
    fn read(word: &OsStr) -> Result<Self, String>;
    fn word(&self) -> String;
}

macro_rules! words {
    ($($kind:ty: $read:expr, $write:expr;)*) => {$(
        impl Word for $kind {
            fn read(word: &OsStr) -> Result<Self, String> {
                $read(word.to_str().ok_or("it is not valid text")?)
            }

            fn word(&self) -> String {
                $write(self).to_string()
            }
        }
    )*};
}

words! {
    String: parsed, String::as_str;
    Operation: parsed, Operation::clone;
    u32: count, u32::clone;
    u64: count, u64::clone;
    Duration: parse_duration, |time: &Duration| humantime::format_duration(*time);
    ShardChoice: parsed, |shard: &ShardChoice| format!("{}/{}", shard.index, shard.count);
}

impl Word for PathBuf {
    fn read(word: &OsStr) -> Result<Self, String> {
        Ok(word.into())
    }

    fn word(&self) -> String {
        self.to_string_lossy().into()
    }
}

fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: T::Err| error.to_string())
}

pub(crate) fn count<T: FromStr>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("'{text}' is not a whole number above zero"))
}

/// One of `count` parts of a plan, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShardChoice {
    pub index: u32,
    pub count: u32,
}

impl FromStr for ShardChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.trim().parse().ok()?, count.trim().parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err(format!("'{text}' is not a shard; write I/N with I from 1 to N, as in 2/4")),
        }
    }
}

/// A positive time such as `20s`, `1.5m` or `250ms`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(30 * 24 * 3600);
    let seconds = text.trim().parse::<f64>().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let parsed = seconds.or_else(|| humantime::parse_duration(text.trim()).ok());
    parsed
        .filter(|duration| !duration.is_zero() && *duration <= LONGEST)
        .ok_or_else(|| format!("'{text}' is not a time above zero and up to 30 days; write it as in 500ms, 20s or 5m"))
}
