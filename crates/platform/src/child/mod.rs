//! A child process with a private reply channel, deadlines on every read and write, and an end no later than its parent's.

mod channel;
#[cfg(target_os = "linux")]
mod lifeline;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::{
    io::{self, Read, Write},
    process::{Command, ExitStatus},
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

pub use channel::REPLIES_VARIABLE;
use channel::WaitLimit;

/// Reads give the child's replies and writes go to its standard input. Either fails with `TimedOut` after the deadline,
/// and with `ConnectionAborted` once `cancel` is set. Dropping it kills the child and all that the child started.
pub struct Child {
    process: os::Process,
    wait_limit: WaitLimit,
}

impl Child {
    /// On Linux the child dies with the thread that calls this; elsewhere, with the process.
    pub fn spawn(command: Command, cancel: Arc<AtomicBool>) -> io::Result<Self> {
        Ok(Self { process: os::Process::spawn(command)?, wait_limit: WaitLimit { deadline: Instant::now(), cancel } })
    }

    pub fn allow(&mut self, time: Duration) {
        self.wait_limit.deadline = Instant::now() + time;
    }

    /// Widens the pipes, for a child that is sent a great deal of data.
    pub fn widen_pipes(&self) {
        self.process.widen_pipes();
    }

    /// Confines one of the child's threads (by default its first) to `core`, and says whether that worked.
    pub fn pin(&self, thread: Option<i32>, core: usize) -> bool {
        self.process.pin(thread, core)
    }

    /// Gives a child that has closed its channel a moment to exit, then kills it. `None` if it had to be killed.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + Duration::from_millis(500);
        while !self.process.has_exited() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
        let exited = self.process.has_exited();
        self.process.kill().filter(|_| exited)
    }

    /// The end of what the child printed on its standard output and error.
    pub fn printed(&mut self) -> String {
        String::from_utf8_lossy(&self.process.printed()).into_owned()
    }
}

impl Read for Child {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.process.read(buffer, &self.wait_limit)
    }
}

impl Write for Child {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.process.write(bytes, &self.wait_limit)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.process.kill();
    }
}
