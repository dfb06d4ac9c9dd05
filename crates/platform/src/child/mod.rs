//! A child process with a private reply channel, deadlines on every read and write, and an end no later than its parent's.

mod channel;
#[cfg(target_os = "linux")]
mod lifeline;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
#[cfg(target_os = "linux")]
mod other_threads;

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

/// `thread` is as for [`Child::pin`].
#[cfg(target_os = "linux")]
impl Child {
    /// Sleeps until there is a reply or `time` has passed. False if there is a reply, or no use in waiting for one.
    pub fn stays_silent_for(&mut self, time: Duration) -> bool {
        self.wait_limit.next_wait_ms().and(self.wait_limit.check_deadline()).is_ok()
            && self.process.stays_silent_for(time)
    }

    /// The CPU time so far of its threads other than `thread`.
    pub fn background_ns(&self, thread: Option<i32>) -> Option<u64> {
        other_threads::cpu_ns(self.process.own_thread(thread)?)
    }

    /// Lets the threads that inherited the core of `thread` run on any of `cores`.
    pub fn unpin_background(&self, thread: Option<i32>, cores: &[usize]) {
        self.process.own_thread(thread).into_iter().for_each(|thread| other_threads::unpin(thread, cores));
    }
}

/// Other systems do not tell a thread's CPU time finely enough for these to be of use.
#[cfg(not(target_os = "linux"))]
impl Child {
    pub fn stays_silent_for(&mut self, _time: Duration) -> bool {
        false
    }

    pub fn background_ns(&self, _thread: Option<i32>) -> Option<u64> {
        None
    }

    pub fn unpin_background(&self, _thread: Option<i32>, _cores: &[usize]) {}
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
