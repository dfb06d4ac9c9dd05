//! Work inside a call that is not the call's own: the other side of a connection, or a closure's set-up.

use std::{cell::Cell, time::Instant};

use ciphergauge_platform::thread_usage;

#[derive(Clone, Copy)]
pub(crate) struct Aside {
    pub ns: u64,
    /// The part of that in which the thread did not have its core.
    pub lost_ns: u64,
}

thread_local! {
    static SO_FAR: Cell<Aside> = const { Cell::new(Aside { ns: 0, lost_ns: 0 }) };
}

impl Aside {
    /// All that this thread has set aside.
    #[inline(always)]
    pub fn so_far() -> Self {
        SO_FAR.get()
    }

    pub fn since(self, earlier: Self) -> Self {
        Self { ns: self.ns - earlier.ns, lost_ns: self.lost_ns - earlier.lost_ns }
    }
}

/// What `work` itself sets aside is counted once.
pub(crate) fn aside<T>(work: impl FnOnce() -> T) -> T {
    let (began, earlier, before) = (Instant::now(), SO_FAR.get(), thread_usage());
    let made = work();
    let cpu_ns = before.zip(thread_usage()).map(|(before, after)| after.since(before).cpu_ns);
    let ns = began.elapsed().as_nanos() as u64;
    SO_FAR.set(Aside { ns: earlier.ns + ns, lost_ns: earlier.lost_ns + ns.saturating_sub(cpu_ns.unwrap_or(ns)) });
    made
}
