//! An algorithm that the catalog lacks, as its user describes it.

use std::hash::{Hash, Hasher};

use crate::{Algorithm, Class, KnownAnswer};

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
}

impl Algorithm {
    /// Whether it is a user's function, of which nothing is known. An algorithm that a plan defines has known answers.
    pub fn is_function(&self) -> bool {
        if let Self::Own(own) = self { own.answers.is_empty() } else { false }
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
