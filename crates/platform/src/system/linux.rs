//! Facts about the system, from the files in which Linux publishes them. Where there are none, they are unknown.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

const MIDR: &str = "regs/identification/midr_el1";

fn read(path: impl AsRef<Path>) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.trim().to_owned())
}

/// The number that follows `name` at the start of a line.
fn number_after(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
}

pub fn os_name() -> String {
    let release = read("/etc/os-release").unwrap_or_default();
    let pretty = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="));
    pretty.map_or(env::consts::OS, |name| name.trim_matches('"')).to_owned()
}

pub fn kernel() -> Option<String> {
    Some(format!("{} {}", read("/proc/sys/kernel/ostype")?, read("/proc/sys/kernel/osrelease")?))
}

pub fn total_memory() -> Option<u64> {
    Some(number_after(&read("/proc/meminfo")?, "MemTotal:")? << 10)
}

/// What can still be allocated: the least of what the system, the control groups and the process's limits allow.
pub fn free_memory() -> Option<u64> {
    let system = read("/proc/meminfo").and_then(|text| Some(number_after(&text, "MemAvailable:")? << 10));
    let groups = control_groups("memory").into_iter().filter_map(|group| {
        let number = |names: [&str; 2]| names.iter().find_map(|name| read(group.join(name))?.parse::<u64>().ok());
        let reclaimable = read(group.join("memory.stat")).map_or(0, |stat| cached_file_bytes(&stat));
        let used = number(["memory.current", "memory.usage_in_bytes"])?.saturating_sub(reclaimable);
        Some(number(["memory.max", "memory.limit_in_bytes"])?.saturating_sub(used))
    });
    let limits = read("/proc/self/limits").unwrap_or_default();
    let status = read("/proc/self/status").unwrap_or_default();
    let process = [("Max address space", "VmSize:"), ("Max data size", "VmData:")].map(|(limit, used)| {
        Some(number_after(&limits, limit)?.saturating_sub(number_after(&status, used).unwrap_or(0) << 10))
    });
    system.into_iter().chain(groups).chain(process.into_iter().flatten()).min()
}

/// What a group would give up on demand. Version 1 counts the groups below it only in its totals.
fn cached_file_bytes(stat: &str) -> u64 {
    let bytes = |name: &str| number_after(stat, &format!("total_{name}")).or_else(|| number_after(stat, name));
    ["inactive_file ", "active_file "].into_iter().filter_map(bytes).sum()
}

/// This process's control group and its ancestors, in version 2 and in version 1 of the hierarchy.
fn control_groups(controller: &str) -> Vec<PathBuf> {
    let root = Path::new("/sys/fs/cgroup");
    let membership = read("/proc/self/cgroup").unwrap_or_default();
    let groups = membership.lines().filter_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let applies = controllers.is_empty() || controllers.split(',').any(|name| name == controller);
        applies.then(|| root.join(controllers).join(path.trim_start_matches('/')))
    });
    groups
        .flat_map(|group| {
            group.ancestors().take_while(|up| up.starts_with(root)).map(PathBuf::from).collect::<Vec<_>>()
        })
        .collect()
}

/// The number of cores' worth of time that a control group allows, if one sets a quota.
pub fn cpu_quota() -> Option<f64> {
    let quotas = control_groups("cpu").into_iter().filter_map(|group| {
        let version_1 =
            || Some(format!("{} {}", read(group.join("cpu.cfs_quota_us"))?, read(group.join("cpu.cfs_period_us"))?));
        let setting = read(group.join("cpu.max")).or_else(version_1)?;
        let (quota, period) = setting.split_once(' ')?;
        Some(quota.parse::<u64>().ok()? as f64 / period.parse::<f64>().ok()?)
    });
    quotas.min_by(f64::total_cmp)
}

/// How often a quota has stopped this process's control groups so far.
pub fn throttled_periods() -> u64 {
    control_groups("cpu").iter().filter_map(|group| number_after(&read(group.join("cpu.stat"))?, "nr_throttled ")).sum()
}

fn core_file(core: usize, name: &str) -> Option<String> {
    read(format!("/sys/devices/system/cpu/cpu{core}/{name}"))
}

/// Equal for cores of one design, and different for the big and little cores of a hybrid CPU.
pub fn core_kind(core: usize) -> String {
    hybrid_kind(core, read).to_owned() + &core_file(core, MIDR).unwrap_or_default()
}

/// Intel's performance cores have the empty name.
fn hybrid_kind(core: usize, read: impl Fn(String) -> Option<String>) -> &'static str {
    let holds = |unit: &str| read(format!("/sys/devices/{unit}/cpus")).is_some_and(|list| list_holds(&list, core));
    let kinds = [("cpu_atom", "efficiency"), ("cpu_lowpower", "low-power efficiency")];
    kinds.into_iter().find(|(unit, _)| holds(unit)).map_or("", |(_, kind)| kind)
}

#[test]
fn low_power_cores_are_a_kind_of_their_own() {
    let read = |path: String| Some(if path.contains("cpu_atom") { "6-13" } else { "14,15" }.to_owned());
    assert_eq!([5, 6, 15].map(|core| hybrid_kind(core, read)), ["", "efficiency", "low-power efficiency"]);
}

/// Whether a list such as `0-3,8` holds `core`.
fn list_holds(list: &str, core: usize) -> bool {
    list.split(',').any(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        matches!((first.parse::<usize>(), last.parse()), (Ok(first), Ok(last)) if (first..=last).contains(&core))
    })
}

/// Equal for the hardware threads of one core.
pub fn physical_core(core: usize) -> String {
    core_file(core, "topology/thread_siblings_list").unwrap_or_else(|| core.to_string())
}

/// The level and size in bytes of each data cache of `core`.
pub fn data_caches(core: usize) -> Vec<(u32, u64)> {
    let cache = |index: u32| {
        let field = |name: &str| core_file(core, &format!("cache/index{index}/{name}"));
        let kibibytes: u64 = field("size")?.strip_suffix('K')?.parse().ok()?;
        (field("type")? != "Instruction").then_some((field("level")?.parse().ok()?, kibibytes << 10))
    };
    (0..8).filter_map(cache).collect()
}

/// The higher, the faster the core's design.
pub fn core_rank(core: usize) -> u32 {
    core_file(core, "cpu_capacity").and_then(|capacity| capacity.parse().ok()).unwrap_or(0)
}

/// The name of an Arm core's design, and the register that identifies it.
#[cfg(not(target_arch = "x86_64"))]
pub fn cpu_name_and_model(core: usize) -> (Option<String>, Option<String>) {
    let register = core_file(core, MIDR);
    (register.as_deref().and_then(super::arm::name), register.map(|register| format!("MIDR {register}")))
}

/// An emulator can fake what a program is told of its CPU, but the kernel still describes the real one.
pub fn runs_foreign_code() -> bool {
    read("/sys/devices/system/cpu/modalias").is_some_and(|cpu| is_foreign(env::consts::ARCH, &cpu))
}

fn is_foreign(architecture: &str, cpu: &str) -> bool {
    let is_x86 = architecture.starts_with("x86");
    cpu.strip_prefix("cpu:type:").is_some_and(|kind| kind.starts_with("x86") != is_x86)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_kernels_lists_and_tables() {
        assert!(list_holds("0-3,8", 3) && list_holds("0-3,8", 8) && !list_holds("0-3,8", 4));
        let limits = "Max data size   unlimited  unlimited  bytes\nMax address space   1073741824  unlimited  bytes";
        assert_eq!(number_after(limits, "Max address space"), Some(1 << 30));
        assert_eq!(number_after(limits, "Max data size"), None);
        assert_eq!(cached_file_bytes("anon 7\ninactive_file 20\nactive_file 1"), 21);
        assert_eq!(
            cached_file_bytes("inactive_file 0\nactive_file 0\ntotal_inactive_file 20\ntotal_active_file 1"),
            21
        );
    }

    #[test]
    fn code_for_another_cpu_is_recognised() {
        let (x86, arm) = ("cpu:type:x86,ven0002fam0019mod0001:feature:,0000", "cpu:type:aarch64:feature:,0000");
        assert!(is_foreign("aarch64", x86) && is_foreign("x86_64", arm));
        assert!(!is_foreign("x86_64", x86) && !is_foreign("x86", x86) && !is_foreign("aarch64", arm));
    }
}
