//! What every system's channel to a child has in common.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

/// The environment variable that names the file to which a child writes its replies.
pub const REPLIES_VARIABLE: &str = "CIPHERGAUGE_REPLIES";
const KEPT_LOG_BYTES: usize = 2048;
const CANCEL_POLL_MS: u128 = 250;

/// How long a read or a write may wait.
pub(super) struct WaitLimit {
    pub deadline: Instant,
    pub cancel: Arc<AtomicBool>,
}

impl WaitLimit {
    /// Waking to look at the flag would preempt a long call, so a wait is cut short only by a signal or, for a flag
    /// set by another thread, now and then.
    pub fn next_wait_ms(&self) -> io::Result<u16> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        Ok(self.deadline.saturating_duration_since(Instant::now()).as_millis().min(CANCEL_POLL_MS) as u16 + 1)
    }

    pub fn check_deadline(&self) -> io::Result<()> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(io::ErrorKind::TimedOut.into()) }
    }
}

pub(super) fn keep_end(log: &mut Vec<u8>, printed: &[u8]) {
    log.extend_from_slice(printed);
    log.drain(..log.len().saturating_sub(KEPT_LOG_BYTES));
}
