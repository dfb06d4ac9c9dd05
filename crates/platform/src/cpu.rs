//! What the CPU is, and what it can do.

use crate::system;

/// The quiet ceiling of a core that is only known to do one addition in a cycle.
const ONE_ADDER: f64 = 1.1;

pub struct Cpu {
    pub name: Option<String>,
    pub model: Option<String>,
    pub features: Vec<String>,
    pub virtualised: Option<bool>,
    /// Whether software is known to translate this program's instructions, so that they have no cycles of their own.
    pub is_emulated: bool,
    /// The most cycles that an addition of the contention witness can take on an idle core.
    pub quiet_ceiling: f64,
    /// The same for an instruction of the window witness. Infinite where it has not been measured.
    pub window_ceiling: f64,
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! detected {
    ($test:ident: $($feature:tt),+) => {
        [$(($feature, std::arch::$test!($feature))),+].into_iter().filter(|(_, found)| *found).map(|(name, _)| name.to_owned()).collect()
    };
}

#[cfg(target_arch = "x86_64")]
pub fn cpu() -> Cpu {
    let cpuid = raw_cpuid::CpuId::new();
    let vendor = cpuid.get_vendor_info().map(|vendor| vendor.as_str().to_owned()).unwrap_or_default();
    let info = cpuid.get_feature_info();
    let family = info.as_ref().map_or(0, raw_cpuid::FeatureInfo::family_id);
    // Every Intel core with AVX2 and every AMD Zen can do four additions in a cycle.
    let has_four_adders = is_x86_feature_detected!("avx2")
        && ((vendor == "GenuineIntel" && !is_xeon_phi(info.as_ref())) || family >= 0x17);
    let is_zen_3 = family == 0x19 && info.as_ref().is_some_and(|info| matches!(info.model_id(), 0..=0xf | 0x20..=0x5f));
    // QEMU gives its own name only when it translates the code.
    let hypervisor = cpuid.get_hypervisor_info().map(|info| info.identify());
    Cpu {
        name: cpuid.get_processor_brand_string().map(|brand| brand.as_str().trim().to_owned()),
        model: info.as_ref().map(|info| format!("{vendor} family {family} model {}", info.model_id())),
        features: detected!(is_x86_feature_detected: "ssse3", "sse4.1", "aes", "pclmulqdq", "sha", "avx", "avx2", "bmi2", "adx",
            "avx512f", "avx512bw", "avx512vl", "avx512ifma", "avx512vbmi", "vaes", "vpclmulqdq", "gfni", "sha512", "sm3", "sm4"),
        virtualised: info.as_ref().map(raw_cpuid::FeatureInfo::has_hypervisor),
        is_emulated: system::runs_foreign_code() || hypervisor == Some(raw_cpuid::Hypervisor::QEMU),
        quiet_ceiling: if has_four_adders { 0.3 } else { ONE_ADDER },
        // Zen 3 reads 0.25 with its whole window, and 0.44 with half.
        window_ceiling: if is_zen_3 { 0.33 } else { f64::INFINITY },
    }
}

#[cfg(target_arch = "x86_64")]
fn is_xeon_phi(info: Option<&raw_cpuid::FeatureInfo>) -> bool {
    info.is_some_and(|info| matches!(info.model_id(), 0x57 | 0x85))
}

#[cfg(not(target_arch = "x86_64"))]
pub fn cpu() -> Cpu {
    #[cfg(target_arch = "aarch64")]
    let features = detected!(is_aarch64_feature_detected: "neon", "aes", "pmull", "sha2", "sha3", "sm4", "sve", "sve2");
    #[cfg(not(target_arch = "aarch64"))]
    let features = Vec::new();
    let (name, model) = system::cpu_name_and_model(system::fastest_core());
    // Arm keeps maker 0 for software, and QEMU's default CPU uses it.
    let is_emulated =
        system::runs_foreign_code() || model.as_ref().is_some_and(|it| it.starts_with("MIDR 0x0000000000"));
    // The ceiling tells a busy sibling thread from a quiet core, and hardly any Arm core has siblings.
    Cpu {
        name,
        model,
        features,
        virtualised: None,
        is_emulated,
        quiet_ceiling: ONE_ADDER,
        window_ceiling: f64::INFINITY,
    }
}
