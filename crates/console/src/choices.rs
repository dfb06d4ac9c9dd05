//! What the user has chosen, and the plan that it makes.

use std::path::PathBuf;

use ciphergauge_catalog::{Algorithm, MAX_MESSAGE_BYTES, Operation, parse_size};
use ciphergauge_measure::{Plan, Selection};

use crate::algorithms::Variant;

/// Enough for a line and its interval, from a small record to the largest of TLS.
const USUAL_SIZES: [u64; 5] = [64, 1420, 4 << 10, 8 << 10, 16 << 10];

/// An empty list or `None` leaves the choice to the engine.
#[derive(Default)]
pub struct Choices {
    pub family: Vec<Variant>,
    pub keys: Vec<String>,
    pub modes: Vec<String>,
    pub operations: Vec<Operation>,
    pub implementations: Vec<String>,
    pub sizes: Vec<u64>,
    pub file: Option<PathBuf>,
    /// Holds the sources, and every option that has no field above.
    pub others: Plan,
}

impl Choices {
    pub fn new(base: &Plan) -> Self {
        let implementations = base.implementations().into();
        Self { implementations, sizes: USUAL_SIZES.into(), others: base.clone(), ..Self::default() }
    }

    pub fn set_algorithm(&mut self, variant: Variant) {
        self.operations.retain(|operation| variant.algorithm.has_operation(*operation));
        (self.family, self.keys, self.modes) = (variant.relatives(), vec![variant.key], vec![variant.mode]);
    }

    /// A file is timed whole, unless the user has chosen sizes.
    pub fn set_file(&mut self, file: Option<PathBuf>) {
        match file {
            Some(_) if self.sizes == USUAL_SIZES => self.sizes.clear(),
            None if self.sizes.is_empty() => self.sizes = USUAL_SIZES.into(),
            _ => {}
        }
        self.file = file;
    }

    pub fn algorithms(&self) -> Vec<Algorithm> {
        let is_chosen = |each: &&Variant| self.keys.contains(&each.key) && self.modes.contains(&each.mode);
        self.family.iter().filter(is_chosen).map(|each| each.algorithm.clone()).collect()
    }

    pub fn has_messages(&self) -> bool {
        self.family.iter().all(|each| each.algorithm.class().has_messages() || each.algorithm.tls().is_some())
    }

    pub fn plan(&self) -> Result<Plan, String> {
        let algorithms: Vec<String> = self.algorithms().iter().map(ToString::to_string).collect();
        if algorithms.is_empty() {
            return Err("That mode does not come in that key size. Change one of them.".into());
        }
        let selection = Selection {
            algorithms,
            implementations: self.implementations.clone(),
            operations: self.operations.clone(),
            sizes: if self.has_messages() { self.sizes.clone() } else { Vec::new() },
            ..self.others.selections[0].clone()
        };
        let plan =
            Plan { input: self.file.clone().filter(|_| self.has_messages()), ..self.others.with_only(&selection) };
        plan.check_limits().map_err(|error| error.to_string()).map(|()| plan)
    }
}

/// Parted by commas, or by spaces before a digit: `64, 16 KiB 1MB`.
pub fn read_sizes(text: &str) -> Result<Vec<u64>, String> {
    let mut words: Vec<String> = Vec::new();
    for word in text.split([',', ' ']).filter(|word| !word.is_empty()) {
        match words.last_mut().filter(|_| word.starts_with(char::is_alphabetic)) {
            Some(number) => *number += &format!(" {word}"),
            None if word.starts_with('0') && word.len() == 3 && word.parse::<u8>().is_ok() => {
                return Err("Commas and spaces part one size from the next. Write 500000 or 500KB.".into());
            }
            None => words.push(word.into()),
        }
    }
    words.iter().map(|word| parse_size(word).map_err(|error| error.to_string())).collect()
}

pub fn read_timed_sizes(text: &str) -> Result<Vec<u64>, String> {
    let sizes = read_sizes(text)?;
    let are_allowed = sizes.iter().all(|bytes| *bytes <= MAX_MESSAGE_BYTES);
    are_allowed.then_some(sizes).ok_or_else(|| "A timed message may be up to 1 GiB. Choose smaller sizes.".into())
}

/// Only a plain file will do: a pipe or a device could hold up the console for ever.
pub fn read_file(text: &str) -> Result<Option<PathBuf>, String> {
    let path = typed_path(text);
    match path.metadata() {
        _ if text.is_empty() => Ok(None),
        Ok(found) if found.is_file() && found.len() > 0 => Ok(Some(path)),
        Ok(_) => Err(format!("'{text}' is not a file with data in it; name one that is")),
        Err(error) => Err(format!("'{text}' cannot be read: {error}; name a readable file")),
    }
}

/// With `~/` for the home folder, without the quotes that dragging a file adds, and never a standard stream.
pub fn typed_path(text: &str) -> PathBuf {
    let unquoted = ['\'', '"'].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote));
    match unquoted.unwrap_or(text) {
        "-" => "./-".into(),
        text => text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or(text.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_type_them() {
        assert_eq!(read_sizes("0, 64 16 KiB,1.5MB"), Ok(vec![0, 64, 16_384, 1_500_000]));
        assert!(read_sizes("500,000").unwrap_err().contains("500000"));
        assert!(read_sizes("64, large").unwrap_err().contains("is not a size"));
        assert!(read_timed_sizes("2G").unwrap_err().contains("1 GiB"));
    }

    #[test]
    fn a_key_size_that_the_mode_lacks_makes_no_plan() {
        let mut choices = Choices::new(&Plan::default());
        choices.set_algorithm("aes-128-xts".parse::<Algorithm>().unwrap().into());
        choices.keys = vec!["192 bits".into()];
        assert!(choices.plan().is_err());
        choices.modes.push("gcm".into());
        assert_eq!(choices.plan().unwrap().selections[0].algorithms, ["aes-192-gcm"]);
    }
}
