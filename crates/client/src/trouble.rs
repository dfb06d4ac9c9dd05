//! The ways in which a request to a worker can fail.

use ciphergauge_catalog::setting::BUDGET;
use ciphergauge_protocol::BadField;

/// Why a worker gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Trouble {
    /// It is not there, or does not offer this. This is no failure.
    #[error("{0}")]
    Absent(String),
    /// It would not decrypt the message, or take the key or signature.
    #[error("it refused a valid input")]
    Refused,
    /// It reported an error or gave a wrong answer.
    #[error("{0}")]
    Wrong(String),
    /// It crashed or broke the protocol, and is gone.
    #[error("{0}")]
    Died(String),
    /// It took too long, and was killed.
    #[error("{0}")]
    Hung(String),
    #[error("the run was interrupted first")]
    Cancelled,
    /// It was killed in mid-call because the budget ended. This is no failure.
    #[error("the budget ran out during a call; allow more with {BUDGET}")]
    CutOff,
}

impl Trouble {
    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Absent(_) | Self::Cancelled | Self::CutOff)
    }

    /// A failure with more words after its reason.
    pub fn followed_by(self, words: &str) -> Self {
        match self {
            Self::Refused | Self::Wrong(_) => Self::Wrong(format!("{self}{words}")),
            Self::Died(reason) => Self::Died(reason + words),
            Self::Hung(reason) => Self::Hung(reason + words),
            Self::Absent(_) | Self::Cancelled | Self::CutOff => self,
        }
    }

    pub fn ends_the_process(&self) -> bool {
        matches!(self, Self::Died(_) | Self::Hung(_) | Self::Cancelled | Self::CutOff)
    }
}

impl From<BadField> for Trouble {
    fn from(field: BadField) -> Self {
        Self::Wrong(format!("the worker's reply is wrong: {field}"))
    }
}
