//! Reads a results file, and tells apart the ways in which one can be bad.

use std::path::Path;

use ciphergauge_catalog::setting::OUTPUT;
use serde::Deserialize;

use crate::{Appetite, FORMAT, NoRoom, ReadError, Results, Room, plausibility::impossibility, read_long_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("nests JSON deeper than the limit of 127 levels; check that it is the right file")]
pub struct TooDeep;

impl TooDeep {
    /// The limit is `serde_json`'s, which has no other way to tell this error from bad syntax.
    pub fn of(error: &serde_json::Error) -> Option<Self> {
        error.to_string().starts_with("recursion limit exceeded").then_some(Self)
    }
}

/// It continues a sentence that the file's name begins.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ResultsError {
    #[error("is empty, so it is not a results file; `ciphergauge run` writes one with {OUTPUT}")]
    Empty,
    #[error("is not a results file ({0}); `ciphergauge run` writes one with {OUTPUT}")]
    Foreign(String),
    #[error("is truncated: it ends at line {0} in mid-document; copy it again or repeat the run")]
    Truncated(usize),
    #[error("has format {0}, newer than this version reads ({FORMAT}); upgrade ciphergauge")]
    Newer(u64),
    #[error("is damaged: {0}; restore it or repeat the run")]
    Damaged(String),
    #[error(transparent)]
    TooDeep(#[from] TooDeep),
    #[error(transparent)]
    NoRoom(#[from] NoRoom),
}

impl Results {
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        Self::from_json(&read_long_text(path)?).map_err(|problem| ReadError::new(path, problem))
    }

    pub fn from_json(text: &str) -> Result<Self, ResultsError> {
        use ResultsError::{Damaged, Empty, Foreign, Newer, Truncated};
        #[derive(Deserialize)]
        struct Header {
            format: Option<serde_json::Value>,
        }
        if text.trim().is_empty() {
            return Err(Empty);
        }
        Room::default().take_for(text, Appetite::RESULTS)?;
        let header: Header = serde_json::from_str(text).map_err(|error| {
            // A cut inside a number shows as bad syntax, at the very end.
            let is_at_the_end =
                error.line() == text.lines().count() && text.lines().last().map(str::len) == Some(error.column());
            if error.is_eof() || (is_at_the_end && text.trim_start().starts_with('{') && !text.ends_with('}')) {
                Truncated(error.line())
            } else {
                TooDeep::of(&error).map_or_else(|| Foreign(error.to_string()), Into::into)
            }
        })?;
        match header.format.map(|format| format.as_u64()) {
            Some(Some(1)) => {}
            Some(Some(format)) if format > FORMAT.into() => return Err(Newer(format)),
            Some(_) => return Err(Damaged("its `format` is not a whole number".into())),
            None => return Err(Foreign("it has no format number".into())),
        }
        let results: Self = serde_json::from_str(text)
            .map_err(|error| TooDeep::of(&error).map_or_else(|| Damaged(error.to_string()), Into::into))?;
        impossibility(&results).map_or(Ok(results), |what| Err(Damaged(what)))
    }
}
