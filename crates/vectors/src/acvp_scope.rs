//! The fields that an ACVP test can see.

use serde_json::Value;

use crate::{
    case::{Attempt, skip},
    fields::from_hex,
};

/// A test inherits the fields of its answer, its group and its vector set.
pub(crate) struct Scope<'a> {
    pub levels: Vec<&'a Value>,
    /// Whether the answers are here, so that what is missing cannot be one of them.
    pub is_answered: bool,
}

impl<'a> Scope<'a> {
    pub fn get(&self, name: &str) -> &'a Value {
        self.levels.iter().find_map(|level| level.get(name)).unwrap_or(&Value::Null)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_string()
    }

    pub fn text(&self, name: &str) -> &'a str {
        self.get(name).as_str().unwrap_or_default()
    }

    pub fn optional(&self, name: &str) -> Attempt<Vec<u8>> {
        from_hex(name, self.text(name))
    }

    pub fn required(&self, name: &str) -> Attempt<Vec<u8>> {
        if self.has(name) { self.optional(name) } else { self.lacks(name) }
    }

    pub fn lacks<T>(&self, name: &str) -> Attempt<T> {
        match self.is_answered {
            true => skip(format!("it has no '{name}', and ACVP's tests without one are not read")),
            false => skip(format!("it has no '{name}'; a prompt needs its expectedResults.json beside it")),
        }
    }

    pub fn inner(&self, value: &'a Value) -> Self {
        Self { levels: vec![value], is_answered: self.is_answered }
    }

    /// Each checkpoint of a Monte Carlo test.
    pub fn checkpoints(&self) -> Attempt<impl Iterator<Item = Self>> {
        match self.get("resultsArray").as_array().filter(|results| !results.is_empty()) {
            Some(results) => Ok(results.iter().map(|result| self.inner(result))),
            None => self.lacks("resultsArray"),
        }
    }
}
