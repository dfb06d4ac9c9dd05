//! Our own kernels.

use ciphergauge_catalog::{Algorithm, Direction, Instance, Operation, Outcome};
use ciphergauge_kernels::Variant;
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity};

pub(crate) const PORTABLE: Builtin = Builtin(Variant::Portable);
pub(crate) const AVX2: Builtin = Builtin(Variant::Avx2);
pub(crate) const AVX512: Builtin = Builtin(Variant::Avx512);

pub(crate) struct Builtin(Variant);

impl Adapter for Builtin {
    fn identity(&self) -> Identity {
        Identity::compiled_in("ciphergauge", env!("CARGO_PKG_VERSION"))
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        ciphergauge_kernels::instance(algorithm, direction, self.0)
    }

    fn note(&self, job: &Job) -> Option<String> {
        let whole_message = if job.operation == Operation::Decrypt { Operation::Decrypt } else { Operation::Encrypt };
        let is_serial = job.algorithm.serial_reason(whole_message).is_some() && job.algorithm != Algorithm::DesInnerCbc;
        let name = match self.0 {
            Variant::Portable => return None,
            Variant::Avx2 => "AVX2",
            Variant::Avx512 => "AVX-512",
        };
        is_serial.then(|| format!("This mode is serial, so the {name} variant runs the scalar code."))
    }
}
