//! Whether an algorithm is fit for use today, and why.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Recommended,
    Legacy,
    Broken,
    Research,
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Recommended => "recommended",
            Self::Legacy => "legacy",
            Self::Broken => "broken",
            Self::Research => "research",
        }
    }
}

/// A standing and its reason.
pub(crate) type Verdict = (Standing, &'static str);

pub(crate) const NEEDS_A_MAC: Verdict = (Standing::Recommended, "sound, but needs a MAC beside it");
