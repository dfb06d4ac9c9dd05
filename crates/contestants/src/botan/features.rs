//! Masks CPU features. Botan 2 reads no variable for this, and `CPUID::clear_cpuid_bit` is inline in its header, so
//! this does as that function does: it clears bits in the first word of an object that the library exports.

use crate::dynamic::SharedLibrary;

const STATE: &str = "_ZZN5Botan5CPUID5stateEvE7g_cpuid";
const HAS_SIMD: &str = "_ZN5Botan5CPUID11has_simd_32Ev";
/// SSE2 or NEON.
const SIMD_BIT: u64 = 1;
const MASKED_BITS: u64 = if cfg!(target_arch = "aarch64") { 0b10_1111 << 16 } else { 0b111_0011 << 16 };

pub(super) fn mask(library: &SharedLibrary) -> Result<(), String> {
    // SAFETY: both are as `botan/cpuid.h` declares them, the first call initialises the object, and no other thread runs.
    let is_masked = unsafe {
        let has_simd = library.function::<unsafe extern "C" fn() -> bool>(HAS_SIMD)?;
        let (had_simd, features) = (has_simd(), library.function::<*mut u64>(STATE)?);
        let detected = features.read();
        // The library proves that it goes by this word, by denying a feature that is taken out of it.
        features.write(detected & !SIMD_BIT);
        let obeys = had_simd && !has_simd();
        features.write(detected & !MASKED_BITS);
        obeys
    };
    if is_masked { Ok(()) } else { Err("this Botan did not confirm the mask".into()) }
}

#[test]
fn the_bits_match_the_headers() {
    let (simd, masked): (_, &[_]) = if cfg!(target_arch = "aarch64") {
        ("ARM_NEON", &["ARM_AES", "ARM_PMULL", "ARM_SHA1", "ARM_SHA2", "ARM_SHA2_512"])
    } else {
        ("SSE2", &["AESNI", "CLMUL", "SHA", "AVX512_AES", "AVX512_CLMUL"])
    };
    let bit = |name: &&str| format!("Botan::CPUID::CPUID_{name}_BIT");
    let masked = masked.iter().map(bit).collect::<Vec<_>>().join(" | ");
    crate::headers::Headers::new(&["botan/cpuid.h"])
        .hold([format!("{} == {SIMD_BIT}", bit(&simd)), format!("({masked}) == {MASKED_BITS}")])
        .check();
}
