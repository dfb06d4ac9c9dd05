//! The `name = value` fields of one case, and the lines that hold them.

use std::collections::BTreeMap;

use crate::case::{Attempt, Obstacle};

/// Names are in lower case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields<'a>(BTreeMap<String, &'a str>);

pub(crate) enum Line<'a> {
    Blank,
    Comment(&'a str),
    Section(&'a str),
    Field(&'a str, &'a str),
    Other(&'a str),
}

/// Each line with its number. Prose that happens to hold `=` is no field.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, Line<'_>)> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let classify = move |line| match line {
        "" => Line::Blank,
        _ if str::starts_with(line, '#') => Line::Comment(&line[1..]),
        _ if line.starts_with('[') && line.ends_with(']') => Line::Section(line[1..line.len() - 1].trim()),
        _ => match line.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
            Some((name, value)) if is_name(name) => Line::Field(name, value),
            _ => Line::Other(line),
        },
    };
    (1..).zip(text.lines().map(str::trim).map(classify))
}

impl<'a> Fields<'a> {
    pub fn set(&mut self, name: &str, value: &'a str) {
        self.0.insert(name.to_lowercase(), value);
    }

    /// The inside of a section's brackets: a title, or settings as in `Alen = 0, Plen = 24` and `L=20 SHAAlg=SHA_1`.
    pub fn set_all(&mut self, settings: &'a str) {
        let Some((mut name, mut rest)) = settings.split_once('=') else { return self.set(settings, "") };
        while let Some((between, after)) = rest.split_once('=') {
            let (value, next) = between.trim().rsplit_once([',', ' ']).unwrap_or(("", between));
            self.set(name.trim(), value.trim_matches([',', ' ']));
            (name, rest) = (next, after);
        }
        self.set(name.trim(), rest.trim());
    }

    /// Takes those of `names` that `other` has.
    pub fn copy(&mut self, other: &Self, names: &[&str]) {
        names
            .iter()
            .filter_map(|name| Some((name, other.text(&[name])?)))
            .for_each(|(name, value)| self.set(name, value));
    }

    pub fn remove(&mut self, names: &[&str]) {
        self.0.retain(|name, _| !names.contains(&name.as_str()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The value of the first of `names` that is there.
    pub fn text(&self, names: &[&str]) -> Option<&'a str> {
        names.iter().find_map(|name| self.0.get(*name).copied())
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.text(names).is_some()
    }

    pub fn required(&self, name: &'static str) -> Attempt<&'a str> {
        self.text(&[name]).ok_or(Obstacle::Lacks(name))
    }

    /// Hex, or text in quotes. An absent field is empty.
    pub fn bytes(&self, names: &[&str]) -> Attempt<Vec<u8>> {
        let value = self.text(names).unwrap_or_default();
        match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(text) => Ok(text.into()),
            None => from_hex(names[0], value),
        }
    }

    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Attempt<Option<T>> {
        let parse = |value: &str| {
            uncommented(value).parse().map_err(|_| Obstacle::Damage(format!("the {name} is not a whole number")))
        };
        self.text(&[name]).map(parse).transpose()
    }
}

fn uncommented(value: &str) -> &str {
    value.split(['#', ';']).next().unwrap_or_default().trim_end()
}

pub(crate) fn from_hex(name: &str, value: &str) -> Attempt<Vec<u8>> {
    let digits: String =
        uncommented(value).split([' ', '\t', ':']).map(|part| part.strip_prefix("0x").unwrap_or(part)).collect();
    hex::decode(digits).map_err(|_| Obstacle::Damage(format!("the {name} is not an even number of hex digits")))
}
