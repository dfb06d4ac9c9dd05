//! One thread's part in a case.

use std::ops::Range;

use ciphergauge_catalog::Outcome;
use ciphergauge_protocol::{Entry, Job};

use crate::{
    adapter::Adapter,
    key_lane::KeyLane,
    message_lane::MessageLane,
    work::{Work, inapplicable},
};

/// Lanes lie side by side and are written in each call, so each has cache lines of its own.
#[repr(align(128))]
pub(crate) enum Lane {
    Messages(MessageLane),
    Keys(KeyLane),
}

impl Lane {
    pub fn new(adapter: &dyn Adapter, job: &Job, entry: Entry, payload: &[u8]) -> Outcome<Self> {
        match job.algorithm.class().has_messages() {
            true => MessageLane::new(adapter, job, entry).map(Self::Messages),
            false => KeyLane::new(adapter, job, payload).map(Self::Keys),
        }
    }

    /// Makes the numbered calls.
    #[inline]
    pub fn call(&mut self, job: &Job, work: &mut Work<'_>, calls: Range<u64>) -> Outcome {
        match self {
            Self::Messages(lane) => lane.call(job, work, calls),
            Self::Keys(lane) => lane.call(job, work.text.get_in(), work.tag, calls),
        }
    }

    pub fn messages(&mut self) -> Outcome<&mut MessageLane> {
        if let Self::Messages(lane) = self { Ok(lane) } else { Err(inapplicable()) }
    }

    pub fn keys(&mut self) -> Option<&mut KeyLane> {
        if let Self::Keys(lane) = self { Some(lane) } else { None }
    }
}
