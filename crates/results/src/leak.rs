//! What a test for a timing leak came to.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Case, Estimate, Results};

/// What differs between the two classes of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Secret {
    /// Also a private key or a password.
    Key,
    /// Also the input of a function.
    Message,
    Tag,
    Ciphertext,
}

impl Secret {
    pub fn name(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::Message => "message",
            Self::Tag => "tag",
            Self::Ciphertext => "ciphertext",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LeakVerdict {
    /// The classes took different times, and did so again in fresh processes.
    Leaks,
    /// No difference showed, down to `bound_cycles`.
    NoneFound,
    /// The test proves nothing. A note says why.
    Inconclusive,
}

impl LeakVerdict {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Leaks => "leaks",
            Self::NoneFound => "none found",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// Single calls of a case, timed on two classes of input in random order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LeakTest {
    #[serde(flatten)]
    pub case: Case,
    /// The `id` of an entry in `runs`.
    pub run: Option<String>,
    pub secret: Secret,
    /// The two classes of input, in words.
    pub classes: [String; 2],
    pub verdict: LeakVerdict,
    /// The mean time of the second class less that of the first, with interrupted calls capped. Null without calls.
    pub difference_cycles: Option<Estimate>,
    /// For a leak whose size or sign changes from process to process: the difference where it was plainest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub one_process_cycles: Option<Estimate>,
    /// The most by which those means could differ, either way. Null where the verdict is `inconclusive`.
    pub bound_cycles: Option<f64>,
    /// Those that were timed, the controls' included.
    pub calls: u64,
    #[serde(default)]
    pub processes: u32,
    pub controls: Option<Controls>,
    /// For each class, its 1st to 99th percentiles in cycles, with the time that reading the counter takes.
    pub percentile_cycles: Option<[Vec<f64>; 2]>,
    #[serde(default)]
    pub notes: Vec<String>,
}

/// Two comparisons whose answers are known, made among the test's own calls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Controls {
    /// The difference between two parts of the first class.
    pub like_cycles: Estimate,
    /// The mean of the delays that were put into some calls.
    pub planted_cycles: f64,
    /// The difference that those were seen to make.
    pub found_cycles: Estimate,
    pub passed: bool,
}

/// The secrets that each implementation of an algorithm was seen to leak on each machine.
pub struct KnownLeaks<'a>(HashMap<[&'a str; 3], Vec<Secret>>);

impl Results {
    pub fn known_leaks(&self) -> KnownLeaks<'_> {
        let mut known = HashMap::<_, Vec<Secret>>::new();
        for test in self.leaks.iter().filter(|test| test.verdict == LeakVerdict::Leaks) {
            let secrets = known.entry(subject(&test.case)).or_default();
            secrets.extend((!secrets.contains(&test.secret)).then_some(test.secret));
        }
        KnownLeaks(known)
    }
}

impl<'a> KnownLeaks<'a> {
    /// Such as `key and tag`, in any operation and at any size.
    pub fn of(&self, case: &'a Case) -> Option<String> {
        Some(Vec::from_iter(self.0.get(&subject(case))?.iter().map(|secret| secret.name())).join(" and "))
    }
}

fn subject(case: &Case) -> [&str; 3] {
    [&case.machine, &case.algorithm, &case.implementation]
}
