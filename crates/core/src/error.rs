//! The one error of the Rust interface.

use std::fmt;

/// Why a plan could not be read or run, or results saved. Its text names the cause and the remedy.
#[derive(Debug)]
pub struct Error(pub(crate) String);

impl Error {
    pub(crate) fn from_message(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
