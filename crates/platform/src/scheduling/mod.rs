//! Which core a thread runs on, and whether it had that core to itself.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "linux", windows)), path = "unpinned.rs")]
mod os;

pub use os::*;

/// What a thread has used so far, or between two moments.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThreadUsage {
    pub cpu_ns: u64,
    /// Time in which it was ready to run, and another thread had the core.
    pub queued_ns: u64,
    pub involuntary_switches: u64,
    pub voluntary_switches: u64,
}

impl ThreadUsage {
    pub fn since(self, earlier: Self) -> Self {
        Self {
            cpu_ns: self.cpu_ns.saturating_sub(earlier.cpu_ns),
            queued_ns: self.queued_ns.saturating_sub(earlier.queued_ns),
            involuntary_switches: self.involuntary_switches - earlier.involuntary_switches,
            voluntary_switches: self.voluntary_switches - earlier.voluntary_switches,
        }
    }

    /// The parts of `wall_ns` that went to other work, and that the thread spent asleep by its own choice.
    pub fn lost_and_asleep_ns(self, wall_ns: u64) -> (u64, u64) {
        let absent_ns = wall_ns.saturating_sub(self.cpu_ns);
        let lost_ns = if self.voluntary_switches == 0 { absent_ns } else { self.queued_ns.min(absent_ns) };
        (lost_ns, absent_ns - lost_ns)
    }
}
