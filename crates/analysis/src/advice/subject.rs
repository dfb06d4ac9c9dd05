//! Everything that advice can be asked about.

use std::str::FromStr;

use super::{UseCase, Workload, password, signing, tuning::Goal};
use crate::BadValue;

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Messages(Workload),
    /// `signs` is the share of the calls that sign rather than verify.
    Signing {
        signs: f64,
    },
    Password(Goal),
}

impl Subject {
    /// Those whose advice can give the cores for so many calls a second.
    pub const WITH_RATES: [&str; 3] = ["tls", signing::NAME, password::NAME];

    /// Each with its usual settings.
    pub fn all() -> Vec<Self> {
        let of_messages = UseCase::ALL.map(|job| Self::Messages(job.workload()));
        of_messages.into_iter().chain([Self::Signing { signs: 0.5 }, Self::Password(Goal::USUAL)]).collect()
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Messages(workload) => workload.use_case.name(),
            Self::Signing { .. } => signing::NAME,
            Self::Password(_) => password::NAME,
        }
    }

    /// Those that it ranks.
    pub fn algorithms(&self) -> &'static [&'static str] {
        match self {
            Self::Messages(workload) => workload.use_case.algorithms(),
            Self::Signing { .. } => signing::ALGORITHMS,
            Self::Password(_) => password::ALGORITHMS,
        }
    }

    pub fn has_handshakes(&self) -> bool {
        matches!(self, Self::Messages(Workload { use_case: UseCase::Tls, .. }))
    }
}

impl FromStr for Subject {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let found = Self::all().into_iter().find(|subject| subject.name().eq_ignore_ascii_case(text.trim()));
        found
            .ok_or_else(|| BadValue::UseCase { text: text.into(), known: Self::all().iter().map(Self::name).collect() })
    }
}

/// A share of the calls, written as a percentage.
pub fn parse_share(text: &str) -> Result<f64, BadValue> {
    let percent = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or(BadValue::Share)
}
