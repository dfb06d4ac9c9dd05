//! Texts, each once, numbered in the order met.

use std::{collections::HashMap, ops::Deref};

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    all: Vec<String>,
    places: HashMap<String, usize>,
}

impl Names {
    /// A new name is added at the end.
    pub fn place_of(&mut self, name: &str) -> usize {
        *self.places.entry(name.into()).or_insert_with(|| {
            self.all.push(name.into());
            self.all.len() - 1
        })
    }
}

impl Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.all
    }
}

/// The footnotes of tables: each distinct note, numbered in the order met.
#[derive(Default)]
pub(crate) struct Notes(Names);

impl Notes {
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().enumerate().map(|(index, note)| format!("({}) {note}", index + 1))
    }

    pub(crate) fn marks(&mut self, notes: &[String]) -> String {
        notes.iter().map(|note| format!(" ({})", self.0.place_of(note) + 1)).collect()
    }
}
