//! The threads that share a process with the one that makes the calls.

use std::fs;

use crate::scheduling::{pin_thread, read_clock};

fn status_field(thread: i32, name: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{thread}/status")).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(name)?.trim().to_owned()))
}

/// The CPU time of all but `thread`, those that have ended included. `thread` is to be asleep meanwhile.
pub fn cpu_ns(thread: i32) -> Option<u64> {
    let (process, mut clock) = (status_field(thread, "Tgid:")?.parse().ok()?, 0);
    // SAFETY: fills an integer.
    (unsafe { libc::clock_getcpuclockid(process, &mut clock) } == 0).then_some(())?;
    let own = fs::read_to_string(format!("/proc/{process}/task/{thread}/schedstat")).ok()?;
    let own_ns = own.split(' ').next()?.parse().ok().filter(|ns| *ns > 0)?;
    Some(read_clock(clock)?.saturating_sub(own_ns))
}

/// Gives `cores` to those that `thread` started while it was pinned, and that would otherwise compete with it.
pub fn unpin(thread: i32, cores: &[usize]) {
    let allowed = |thread| status_field(thread, "Cpus_allowed_list:");
    let all = fs::read_dir(format!("/proc/{thread}/task")).into_iter().flatten().flatten();
    for other in all.filter_map(|entry| entry.file_name().to_str()?.parse().ok()) {
        if other != thread && allowed(other) == allowed(thread) {
            pin_thread(other, cores);
        }
    }
}
