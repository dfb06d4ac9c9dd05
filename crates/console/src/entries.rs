//! Rows of a form that are no option of a run. Each is kept as text, just as its flag would take it.

use std::{collections::BTreeMap, fmt::Display};

use ciphergauge_catalog::setting::Setting;
use ciphergauge_report::printable;
use serde::{Deserialize, Serialize};

use crate::{
    dialogs::{Item, prompt},
    field::Field,
    paths::typed_path,
    terminal::{Stop, Terminal},
};

#[derive(PartialEq)]
pub struct Entry {
    pub setting: Setting,
    pub label: &'static str,
    pub kind: Kind,
    /// A value that it takes.
    pub example: &'static str,
    /// What holds when it is empty, in words.
    pub default: &'static str,
    pub help: &'static str,
}

#[derive(PartialEq)]
pub enum Kind {
    One,
    List,
    Path,
    /// Either empty, or its example.
    Switch,
}

impl Entry {
    pub const fn new(setting: Setting, label: &'static str, kind: Kind, words: [&'static str; 3]) -> Self {
        let [example, default, help] = words;
        Self { setting, label, kind, example, default, help }
    }
}

/// What was typed into each entry, by its label.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Typed(BTreeMap<String, String>);

impl Typed {
    fn text(&self, entry: &Entry) -> Option<&str> {
        self.0.get(entry.label).map(String::as_str).filter(|text| !text.is_empty())
    }

    pub fn has(&self, entry: &Entry) -> bool {
        self.text(entry).is_some()
    }

    pub fn with(mut self, entry: &Entry, text: &str) -> Self {
        let text = match entry.kind {
            Kind::List => Vec::from_iter(text.split([',', ' ']).filter(|word| !word.is_empty())).join(","),
            Kind::Path => typed_path(text).to_string_lossy().into(),
            Kind::One | Kind::Switch => text.into(),
        };
        self.0.insert(entry.label.into(), text);
        self
    }

    pub fn one<T, E: Display>(&self, entry: &Entry, read: impl Fn(&str) -> Result<T, E>) -> Result<Option<T>, String> {
        self.text(entry).map(read).transpose().map_err(|error| error.to_string())
    }

    pub fn list<T>(&self, entry: &Entry, read: impl Fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
        self.text(entry).into_iter().flat_map(|text| text.split(',')).map(read).collect()
    }

    pub fn item(&self, entry: &Entry) -> Item {
        let text = self.text(entry).unwrap_or(entry.default);
        let is_list = entry.kind == Kind::List && self.has(entry);
        Item::new(entry.label, printable(&if is_list { text.replace(',', ", ") } else { text.into() }))
    }

    /// Asks for an entry until `read` takes the whole.
    pub fn edit<T>(
        &mut self,
        terminal: &mut Terminal,
        entry: &Entry,
        read: impl Fn(&Self) -> Result<T, String>,
    ) -> Result<(), Stop> {
        let edited = if entry.kind == Kind::Switch {
            Some(self.clone().with(entry, if self.has(entry) { "" } else { entry.example }))
        } else {
            let accept = |text: &str| {
                let edited = self.clone().with(entry, text);
                read(&edited).map(|_| edited)
            };
            let mut field = Field::offering(self.text(entry).unwrap_or_default());
            prompt(terminal, (entry.label, entry.help), &mut field, accept)?
        };
        if let Some(edited) = edited {
            *self = edited;
        }
        Ok(())
    }

    /// Continues a command line.
    pub fn flags(&self, entries: &[Entry]) -> String {
        let flag = |entry: &Entry| {
            let text = self.text(entry)?;
            let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./,%".contains(c));
            let word = if is_plain { text.into() } else { shlex::try_quote(text).ok()? };
            Some(format!(" {} {word}", entry.setting.flag()))
        };
        entries.iter().filter_map(flag).collect()
    }
}
