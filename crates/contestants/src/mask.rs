//! The `noaccel` variants: a library with the CPU's AES, carry-less multiplication and SHA instructions hidden from it.
//!
//! A variant exists only once its library has confirmed the mask, so it can never be the plain library under another name.

use ciphergauge_catalog::{Algorithm, Direction, Instance, Outcome};
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity, Opened};

/// What ends the name of a masked variant.
pub const MASKED_SUFFIX: &str = "/noaccel";

/// The variable that masks OpenSSL and AWS-LC. On x86 it clears AES-NI and PCLMULQDQ, then SHA, VAES and VPCLMULQDQ,
/// then SHA-512, SM3 and SM4. A word that is left out would be cleared whole, AVX2 with it. On Arm it leaves NEON.
pub(crate) const OPENSSL_MASK: (&str, &str) = if cfg!(target_arch = "aarch64") {
    ("OPENSSL_armcap", "0x1")
} else {
    ("OPENSSL_ia32cap", "~0x200000200000000:~0x60020000000:~0x700000000:~0x0:~0x0")
};

/// `open` gives the library once it has confirmed the mask.
pub(crate) fn masked(open: impl FnOnce() -> Opened) -> Opened {
    if !cpu_has_instructions_to_mask() {
        return Err("this CPU has no AES or SHA instructions that ciphergauge can mask".into());
    }
    Ok(Box::new(Masked(open()?)))
}

fn cpu_has_instructions_to_mask() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("aes") || is_x86_feature_detected!("sha");
    #[cfg(target_arch = "aarch64")]
    return [std::arch::is_aarch64_feature_detected!("aes"), std::arch::is_aarch64_feature_detected!("sha2")]
        .contains(&true);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    false
}

struct Masked(Box<dyn Adapter>);

impl Adapter for Masked {
    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        self.0.instance(algorithm, direction)
    }

    fn note(&self, job: &Job) -> Option<String> {
        const UNTOUCHED: &str = "Only the AES, carry-less multiplication and SHA instructions are masked, \
            so this algorithm may run the same code as without the mask.";
        if job.algorithm.has_instructions() { self.0.note(job) } else { Some(UNTOUCHED.into()) }
    }
}
