//! One thread's part in a case.

use std::ops::Range;

use ciphergauge_catalog::Outcome;
use ciphergauge_protocol::{Entry, Job};

use crate::{
    adapter::Adapter,
    closures::ClosureLane,
    key_lane::KeyLane,
    message_lane::MessageLane,
    tls_lane::TlsLane,
    work::{Work, inapplicable},
};

/// Lanes lie side by side and are written in each call, so each has cache lines of its own.
#[repr(align(128))]
pub(crate) enum Lane {
    Messages(MessageLane),
    Keys(KeyLane),
    Tls(TlsLane),
    Closure(ClosureLane),
}

impl Lane {
    pub fn new(adapter: &dyn Adapter, job: &Job, entry: Entry, payload: &[u8]) -> Outcome<Self> {
        match job.algorithm.tls() {
            Some(_) if !job.algorithm.has_operation(job.operation) => Err(inapplicable()),
            Some(tls) => TlsLane::new(adapter, tls, job.operation, payload).map(Self::Tls),
            None if job.algorithm.is_closure() => ClosureLane::new(&job.algorithm, job.threads).map(Self::Closure),
            None if job.algorithm.class().has_messages() => MessageLane::new(adapter, job, entry).map(Self::Messages),
            None => KeyLane::new(adapter, job, payload).map(Self::Keys),
        }
    }

    /// Makes the numbered calls.
    #[inline]
    pub fn call(&mut self, job: &Job, work: &mut Work<'_>, calls: Range<u64>) -> Outcome {
        match self {
            Self::Messages(lane) => lane.call(job, work, calls),
            Self::Keys(lane) => lane.call(job, work.text.get_in(), work.tag, calls),
            Self::Tls(lane) => lane.call(calls),
            Self::Closure(lane) => lane.call(calls.end - calls.start),
        }
    }

    pub fn messages(&mut self) -> Outcome<&mut MessageLane> {
        if let Self::Messages(lane) = self { Ok(lane) } else { Err(inapplicable()) }
    }

    pub fn tls(&mut self) -> Outcome<&mut TlsLane> {
        if let Self::Tls(lane) = self { Ok(lane) } else { Err(inapplicable()) }
    }

    pub fn keys(&mut self) -> Option<&mut KeyLane> {
        if let Self::Keys(lane) = self { Some(lane) } else { None }
    }
}
