//! Affinity and usage, by thread id.

use std::{cell::Cell, fs::File, os::unix::fs::FileExt};

use super::ThreadUsage;

/// The most CPUs that Linux can be built for. It refuses a mask that is too short, and libc's own holds only 1,024.
const MOST_CORES: usize = 8192;
const WORD_BITS: usize = libc::c_ulong::BITS as usize;
type Mask = [libc::c_ulong; MOST_CORES / WORD_BITS];

fn cores_in(mask: &Mask) -> Vec<usize> {
    (0..MOST_CORES).filter(|core| mask[core / WORD_BITS] >> (core % WORD_BITS) & 1 == 1).collect()
}

fn mask_of(cores: &[usize]) -> Mask {
    let mut mask: Mask = [0; _];
    cores.iter().filter(|core| **core < MOST_CORES).for_each(|core| mask[core / WORD_BITS] |= 1 << (core % WORD_BITS));
    mask
}

pub fn allowed_cores() -> Vec<usize> {
    let mut mask = mask_of(&[]);
    // SAFETY: the mask's true size is passed.
    unsafe { libc::sched_getaffinity(0, size_of_val(&mask), mask.as_mut_ptr().cast()) };
    cores_in(&mask)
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
    let mask = mask_of(cores);
    // SAFETY: the mask's true size is passed.
    unsafe { libc::sched_setaffinity(thread, size_of_val(&mask), mask.as_ptr().cast()) == 0 }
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

#[test]
fn a_mask_holds_cores_beyond_1024() {
    assert_eq!(cores_in(&mask_of(&[0, 63, 64, 1023, 1024, 4095])), [0, 63, 64, 1023, 1024, 4095]);
}
