//! Affinity and usage, by thread id.

use std::{cell::Cell, fs::File, os::unix::fs::FileExt};

use super::ThreadUsage;

pub fn allowed_cores() -> Vec<usize> {
    // SAFETY: all zeros is an empty set, its true size is passed, and every index lies within it.
    unsafe {
        let mut set: libc::cpu_set_t = std::mem::zeroed();
        libc::sched_getaffinity(0, size_of_val(&set), &mut set);
        (0..libc::CPU_SETSIZE as usize).filter(|core| libc::CPU_ISSET(*core, &set)).collect()
    }
}

pub fn current_core() -> Option<usize> {
    // SAFETY: takes no arguments.
    usize::try_from(unsafe { libc::sched_getcpu() }).ok()
}

pub fn current_thread_id() -> Option<i32> {
    // SAFETY: takes no arguments.
    i32::try_from(unsafe { libc::syscall(libc::SYS_gettid) }).ok()
}

/// Confines the calling thread to `cores`, and says whether that worked.
pub fn pin_current_thread(cores: &[usize]) -> bool {
    pin_thread(0, cores)
}

pub fn pin_thread(thread: i32, cores: &[usize]) -> bool {
    // SAFETY: as in `allowed_cores`.
    unsafe {
        let mut set: libc::cpu_set_t = std::mem::zeroed();
        for core in cores.iter().filter(|core| **core < libc::CPU_SETSIZE as usize) {
            libc::CPU_SET(*core, &mut set);
        }
        libc::sched_setaffinity(thread, size_of_val(&set), &set) == 0
    }
}

/// A worker that preempted its parent on waking would leave the parent runnable, to cut in on the sample.
pub fn stop_preempting_on_wake(thread: i32) {
    // SAFETY: all zeros is the only priority that SCHED_BATCH takes.
    unsafe { libc::sched_setscheduler(thread, libc::SCHED_BATCH, &std::mem::zeroed()) };
}

pub fn thread_usage() -> Option<ThreadUsage> {
    // SAFETY: fills a plain structure, for which all zeros is valid.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(libc::RUSAGE_THREAD, &mut usage) == 0).then_some(usage)?
    };
    let (involuntary_switches, voluntary_switches) = (usage.ru_nivcsw as u64, usage.ru_nvcsw as u64);
    let queued_ns = queued_ns(involuntary_switches + voluntary_switches);
    let cpu_ns = read_clock(libc::CLOCK_THREAD_CPUTIME_ID)?;
    Some(ThreadUsage { cpu_ns, queued_ns, involuntary_switches, voluntary_switches })
}

pub(crate) fn read_clock(clock: libc::clockid_t) -> Option<u64> {
    // SAFETY: fills a plain structure, for which all zeros is valid.
    unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        (libc::clock_gettime(clock, &mut time) == 0).then(|| time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64)
    }
}

/// It changes only at a switch, so the file is read only after one. Zero where the kernel does not keep it.
fn queued_ns(switches: u64) -> u64 {
    thread_local! {
        static STATISTICS: Option<File> = File::open("/proc/thread-self/schedstat").ok();
        static LATEST: Cell<Option<(u64, u64)>> = const { Cell::new(None) };
    }
    let read = |file: &Option<File>| {
        let mut text = [0; 80];
        let length = file.as_ref()?.read_at(&mut text, 0).ok()?;
        str::from_utf8(&text[..length]).ok()?.split(' ').nth(1)?.parse().ok()
    };
    let known = LATEST.get().filter(|(then, _)| *then == switches).map(|(_, ns)| ns);
    let ns = known.or_else(|| STATISTICS.with(read)).unwrap_or(0);
    LATEST.set(Some((switches, ns)));
    ns
}
