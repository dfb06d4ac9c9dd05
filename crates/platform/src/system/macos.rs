//! Facts about the system, from `sysctl`.

use std::{ffi::CStr, ptr::null_mut};

fn bytes(name: &CStr) -> Option<Vec<u8>> {
    let mut value = vec![0; 256];
    let mut length = value.len();
    // SAFETY: the name is a C string, and the buffer's true length is passed.
    let status = unsafe { libc::sysctlbyname(name.as_ptr(), value.as_mut_ptr().cast(), &mut length, null_mut(), 0) };
    value.truncate(length);
    (status == 0).then_some(value)
}

fn text(name: &CStr) -> Option<String> {
    Some(CStr::from_bytes_until_nul(&bytes(name)?).ok()?.to_string_lossy().into_owned())
}

/// Some have four bytes and some eight.
fn number(name: &CStr) -> Option<u64> {
    Some(bytes(name)?.iter().rfold(0, |number, byte| number << 8 | u64::from(*byte)))
}

pub fn os_name() -> String {
    text(c"kern.osproductversion").map_or_else(|| "macOS".into(), |version| format!("macOS {version}"))
}

pub fn kernel() -> Option<String> {
    Some(format!("{} {}", text(c"kern.ostype")?, text(c"kern.osrelease")?))
}

pub fn total_memory() -> Option<u64> {
    number(c"hw.memsize")
}

/// macOS keeps few pages free, so this is the share that `memory_pressure` reports as available.
pub fn free_memory() -> Option<u64> {
    Some(total_memory()? / 100 * number(c"kern.memorystatus_level").filter(|per_cent| *per_cent > 0)?)
}

pub fn cpu_quota() -> Option<f64> {
    None
}

pub fn throttled_periods() -> u64 {
    0
}

/// No thread can choose its core, so the cores are not told apart.
pub fn core_kind(_core: usize) -> String {
    String::new()
}

pub fn core_rank(_core: usize) -> u32 {
    0
}

pub fn physical_core(core: usize) -> String {
    core.to_string()
}

/// Those of the performance cores, where there are two kinds.
pub fn data_caches(_core: usize) -> Vec<(u32, u64)> {
    let levels = [
        (1, c"hw.perflevel0.l1dcachesize", c"hw.l1dcachesize"),
        (2, c"hw.perflevel0.l2cachesize", c"hw.l2cachesize"),
        (3, c"hw.perflevel0.l3cachesize", c"hw.l3cachesize"),
    ];
    let size = |fast, any| number(fast).or_else(|| number(any)).filter(|bytes| *bytes > 0);
    levels.into_iter().filter_map(|(level, fast, any)| Some((level, size(fast, any)?))).collect()
}

#[cfg(not(target_arch = "x86_64"))]
pub fn cpu_name_and_model(_core: usize) -> (Option<String>, Option<String>) {
    (text(c"machdep.cpu.brand_string"), number(c"hw.cpufamily").map(|family| format!("family {family:#x}")))
}

/// Whether Rosetta translates this process.
pub fn runs_foreign_code() -> bool {
    number(c"sysctl.proc_translated") == Some(1)
}
