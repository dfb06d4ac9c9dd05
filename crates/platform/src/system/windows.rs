//! Facts about the system, from its calls.

use windows_sys::{
    Wdk::System::SystemServices::RtlGetVersion,
    Win32::{
        Foundation::FALSE,
        System::{
            SystemInformation::*,
            Threading::{GetCurrentProcess, IsWow64Process2},
        },
    },
};

use crate::scheduling::cores_of;

type Record = SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX;

pub fn os_name() -> String {
    "Windows".into()
}

pub fn kernel() -> Option<String> {
    let mut version = OSVERSIONINFOW { dwOSVersionInfoSize: size_of::<OSVERSIONINFOW>() as u32, ..<_>::default() };
    // SAFETY: fills a plain structure, which states its own size.
    let is_known = unsafe { RtlGetVersion(&mut version) } == 0;
    is_known.then(|| format!("NT {}.{}.{}", version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber))
}

fn memory() -> Option<MEMORYSTATUSEX> {
    let mut status = MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..<_>::default() };
    // SAFETY: fills a plain structure, which states its own size.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != FALSE).then_some(status)
}

pub fn total_memory() -> Option<u64> {
    Some(memory()?.ullTotalPhys)
}

/// The least of the memory that is available, that this process may commit, and that it can address.
pub fn free_memory() -> Option<u64> {
    memory().map(|memory| memory.ullAvailPhys.min(memory.ullAvailPageFile).min(memory.ullAvailVirtual))
}

pub fn cpu_quota() -> Option<f64> {
    None
}

pub fn throttled_periods() -> u64 {
    0
}

fn records(relation: LOGICAL_PROCESSOR_RELATIONSHIP) -> Vec<Record> {
    let mut length = 0;
    // SAFETY: with no buffer, it only reports the length that is needed.
    unsafe { GetLogicalProcessorInformationEx(relation, std::ptr::null_mut(), &mut length) };
    // Records differ in length, so the last is followed by room to read it as a whole `Record`.
    let mut buffer = vec![Record::default(); length as usize / size_of::<Record>() + 2];
    // SAFETY: the buffer is longer than `length`.
    if unsafe { GetLogicalProcessorInformationEx(relation, buffer.as_mut_ptr(), &mut length) } == FALSE {
        return Vec::new();
    }
    let (mut records, mut offset) = (Vec::new(), 0);
    while offset < length as usize {
        // SAFETY: the read ends within the buffer, and any bytes make a `Record`.
        let record = unsafe { buffer.as_ptr().byte_add(offset).read_unaligned() };
        offset += record.Size.max(1) as usize;
        records.push(record);
    }
    records
}

/// The physical core of which `core` is a hardware thread.
fn processor(core: usize) -> Option<PROCESSOR_RELATIONSHIP> {
    // SAFETY: this is the union's member for the relation that was asked for.
    let mut all = records(RelationProcessorCore).into_iter().map(|record| unsafe { record.Anonymous.Processor });
    all.find(|processor| cores_of(processor.GroupMask[0]).any(|thread| thread == core))
}

pub fn core_kind(core: usize) -> String {
    core_rank(core).to_string()
}

pub fn core_rank(core: usize) -> u32 {
    processor(core).map_or(0, |processor| processor.EfficiencyClass.into())
}

pub fn physical_core(core: usize) -> String {
    processor(core).and_then(|processor| cores_of(processor.GroupMask[0]).next()).unwrap_or(core).to_string()
}

pub fn data_caches(core: usize) -> Vec<(u32, u64)> {
    let of_core = records(RelationCache).into_iter().filter_map(|record| {
        // SAFETY: as in `processor`; both members of the inner union begin with one group's mask.
        let (cache, cores) = unsafe { (record.Anonymous.Cache, record.Anonymous.Cache.Anonymous.GroupMask) };
        let serves = [CacheData, CacheUnified].contains(&cache.Type) && cores_of(cores).any(|each| each == core);
        serves.then_some((cache.Level.into(), cache.CacheSize.into()))
    });
    let mut caches: Vec<_> = of_core.collect();
    caches.sort_unstable();
    caches
}

#[cfg(not(target_arch = "x86_64"))]
pub fn cpu_name_and_model(_core: usize) -> (Option<String>, Option<String>) {
    (None, std::env::var("PROCESSOR_IDENTIFIER").ok())
}

/// Whether this is x86 code on an Arm machine.
pub fn runs_foreign_code() -> bool {
    let (mut process, mut machine) = (0, 0);
    // SAFETY: fills two numbers.
    unsafe { IsWow64Process2(GetCurrentProcess(), &mut process, &mut machine) };
    machine == IMAGE_FILE_MACHINE_ARM64 && !cfg!(target_arch = "aarch64")
}
