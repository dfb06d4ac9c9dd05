//! How long a working implementation may take, before the timeout begins to count.

use ciphergauge_catalog::{Algorithm, Operation};
use ciphergauge_protocol::Job;

/// How many times slower than expected a call may be, once its speed is known.
pub const SLOWDOWN_ALLOWED: f64 = 20.0;
/// No working implementation is slower, even interpreted or unoptimised and on a shared core.
const SLOWEST_NS_PER_BYTE: f64 = 5000.0;
const SLOWEST_NS_PER_KDF_WORK: f64 = 100e3;
const SLOWEST_KEY_OPERATION_NS: f64 = 1e9;
/// For an RSA key with bad luck in the search for primes, or a small signature of SLH-DSA.
const SLOWEST_SLOW_KEY_OPERATION_NS: f64 = 300e9;

/// The longest that `calls` calls on `bytes` bytes could take, when nothing is yet known of their speed.
pub fn slowest_ns(bytes: usize, calls: u64) -> f64 {
    SLOWEST_NS_PER_BYTE * bytes as f64 * calls as f64
}

/// The same for any job, whose payload has `bytes`.
pub fn slowest_ns_of(job: &Job, bytes: usize, calls: u64) -> f64 {
    let calls = calls * job.threads as u64;
    match job.algorithm {
        Algorithm::Kdf(kdf) => SLOWEST_NS_PER_KDF_WORK * kdf.work() * calls as f64,
        Algorithm::PublicKey(_) if can_be_slow(&job.algorithm, job.operation) => {
            SLOWEST_SLOW_KEY_OPERATION_NS * calls as f64
        }
        Algorithm::Tls(_) => SLOWEST_KEY_OPERATION_NS * calls as f64 + slowest_ns(bytes, calls),
        Algorithm::PublicKey(_) => SLOWEST_KEY_OPERATION_NS * calls as f64,
        _ => slowest_ns(bytes, calls),
    }
}

/// Whether one call may take seconds, whatever its input.
pub fn can_be_slow(algorithm: &Algorithm, operation: Operation) -> bool {
    match operation {
        Operation::Derive => algorithm.kdf().is_some_and(|kdf| kdf.is_for_passwords()),
        Operation::Keygen => algorithm.has_random_cost(operation),
        Operation::Sign => algorithm.public_key().is_some_and(|scheme| scheme.signs_slowly()),
        _ => false,
    }
}
