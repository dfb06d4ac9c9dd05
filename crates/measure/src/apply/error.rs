//! Why data could not be transformed.

use ciphergauge_catalog::setting::IMPL;
use ciphergauge_results::WriteError;

use crate::{client::Trouble, error::PlanError};

#[derive(Debug, thiserror::Error)]
pub enum ApplyError {
    /// Bad usage or input.
    #[error("{0}")]
    Input(String),
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The implementation failed a check or crashed.
    #[error("the implementation '{0}' failed: {1}")]
    Failed(String, String),
    #[error("interrupted; no output file was written")]
    Cancelled,
}

impl ApplyError {
    pub(super) fn of(implementation: &str, trouble: Trouble) -> Self {
        match trouble {
            Trouble::Cancelled => Self::Cancelled,
            Trouble::Absent(reason) => {
                Self::Input(format!("'{implementation}' cannot do this: {reason}; choose another with {IMPL}"))
            }
            other => Self::Failed(implementation.into(), other.to_string()),
        }
    }
}
