//! An algorithm that the catalog lacks, as its user describes it.

use std::hash::{Hash, Hasher};

use crate::{Algorithm, Class, KnownAnswer};

/// Keeps a closure that is named after an algorithm from passing for that algorithm, against which it was not checked.
pub const CLOSURE_PREFIX: &str = "bench:";

/// Its name identifies it within a run.
#[derive(Clone, Debug, Eq)]
pub struct OwnAlgorithm {
    pub name: String,
    pub class: Class,
    pub key_bytes: usize,
    pub iv_bytes: usize,
    /// The length of its digest or tag.
    pub tag_bytes: usize,
    pub answers: Vec<KnownAnswer>,
}

impl OwnAlgorithm {
    /// A C function is called as a hash. Its output has this length, or that of a longer input.
    pub fn function(name: &str) -> Self {
        Self { name: name.into(), class: Class::Hash, key_bytes: 0, iv_bytes: 0, tag_bytes: 4096, answers: Vec::new() }
    }

    /// `name` is any text, and follows [`CLOSURE_PREFIX`] in the algorithm's.
    pub fn closure(name: &str) -> Self {
        Self { class: Class::Closure, tag_bytes: 0, ..Self::function(&format!("{CLOSURE_PREFIX}{name}")) }
    }
}

impl Algorithm {
    /// Whether it is a user's function, of which nothing is known. An algorithm that a plan defines has known answers.
    pub fn is_function(&self) -> bool {
        if let Self::Own(own) = self { own.answers.is_empty() } else { false }
    }

    pub fn is_closure(&self) -> bool {
        self.class() == Class::Closure
    }
}

impl PartialEq for OwnAlgorithm {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Hash for OwnAlgorithm {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
