//! What the C library's allocator has handed out. Rust's allocations go through it too.

/// `None` where it cannot be asked.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn heap_bytes() -> Option<u64> {
    // SAFETY: takes no arguments. Its successor, with wider counts, is missing from C libraries before 2021.
    let counts = unsafe { libc::mallinfo() };
    Some(u64::try_from(counts.uordblks).ok()? + u64::try_from(counts.hblkhd).ok()?)
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn heap_bytes() -> Option<u64> {
    None
}
