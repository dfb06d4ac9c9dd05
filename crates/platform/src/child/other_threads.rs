//! The threads that share a process with the one that makes the calls.

use std::fs;

use crate::scheduling::{pin_thread, read_clock};

fn status_field(thread: i32, name: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{thread}/status")).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(name)?.trim().to_owned()))
}

/// How HotSpot names the threads of its compilers. Their work comes to an end, so it is no cost of steady use.
const COMPILERS: [&str; 2] = ["C1 CompilerThre", "C2 CompilerThre"];

fn threads_beside(thread: i32) -> impl Iterator<Item = i32> {
    let all = fs::read_dir(format!("/proc/{thread}/task")).into_iter().flatten().flatten();
    all.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(move |other| *other != thread)
}

/// The CPU time of all but `thread` and any compilers, those that have ended included. `thread` is to be asleep meanwhile.
pub fn cpu_ns(thread: i32) -> Option<u64> {
    let (process, mut clock) = (status_field(thread, "Tgid:")?.parse().ok()?, 0);
    // SAFETY: fills an integer.
    (unsafe { libc::clock_getcpuclockid(process, &mut clock) } == 0).then_some(())?;
    let read = |thread: i32, file: &str| fs::read_to_string(format!("/proc/{process}/task/{thread}/{file}")).ok();
    let ns_of = |thread| read(thread, "schedstat")?.split(' ').next()?.parse::<u64>().ok();
    let compiles = |other: &i32| read(*other, "comm").is_some_and(|name| COMPILERS.contains(&name.trim_end()));
    let compiling_ns: u64 = threads_beside(thread).filter(compiles).filter_map(ns_of).sum();
    let own_ns = ns_of(thread).filter(|ns| *ns > 0)?;
    Some(read_clock(clock)?.saturating_sub(own_ns + compiling_ns))
}

/// Gives `cores` to those that `thread` started while it was pinned, and that would otherwise compete with it.
pub fn unpin(thread: i32, cores: &[usize]) {
    let allowed = |thread| status_field(thread, "Cpus_allowed_list:");
    for other in threads_beside(thread) {
        if allowed(other) == allowed(thread) {
            pin_thread(other, cores);
        }
    }
}
