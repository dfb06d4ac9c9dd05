//! The implementations, as the battery sees them.

use ciphergauge_protocol::Job;

/// A job, its input, and how many calls to make. Its answer is the output of the last.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub job: Job,
    pub payload: Vec<u8>,
    pub calls: u64,
    /// Whether sound code may report an error instead, as for a weak key or an empty salt.
    pub is_unusual: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Output(Vec<u8>),
    /// A tag, signature, ciphertext or key was not accepted.
    Refused,
    /// It does not take such an input. Nobody's fault.
    Declined,
    /// It reported an error, wrote outside its buffers or crashed.
    Failed(String),
    /// Asking again would cost another whole timeout.
    Hung(String),
}

impl Reply {
    pub fn output(&self) -> Option<&[u8]> {
        if let Self::Output(bytes) = self { Some(bytes) } else { None }
    }

    /// Whether it says what the result is, and so can be held against another.
    pub fn is_opinion(&self) -> bool {
        matches!(self, Self::Output(_) | Self::Refused)
    }
}

#[derive(Debug, Default)]
pub struct Answers {
    /// One for each question.
    pub replies: Vec<Reply>,
    /// The time inside the calls, which other work on the machine does not lengthen.
    pub ns: f64,
}

/// The user has stopped the run.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    /// How the panel knows it.
    pub id: usize,
    pub name: String,
    /// The same for those that run the same code, as a runtime does with the library that it wraps.
    pub lineage: String,
    pub is_users: bool,
}

/// An implementation that lacks the algorithm, or fails its known answers, declines every probe.
pub trait Panel {
    fn ask(&mut self, id: usize, probes: &[&Probe]) -> Result<Answers, Interrupted>;

    /// Prepares `probe` once, and gives the output of each of `times` runs.
    fn repeat(&mut self, id: usize, probe: &Probe, times: usize) -> Result<Answers, Interrupted>;
}
