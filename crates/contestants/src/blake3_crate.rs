//! The `blake3` crate, on one thread.

use ciphergauge_catalog::{Algorithm, Direction, Fault, Hash, HashFunction, Instance, Outcome};
use ciphergauge_worker::{Adapter, Identity};

use crate::common::require_length;

pub(crate) struct Blake3;

impl Adapter for Blake3 {
    fn identity(&self) -> Identity {
        Identity::compiled_in("blake3", "1.8.9")
    }

    fn instance(&self, algorithm: &Algorithm, _: Direction) -> Outcome<Instance> {
        match algorithm {
            Algorithm::Hash(HashFunction::Blake3) => Ok(Instance::Hash(Box::new(Hasher(blake3::Hasher::new())))),
            _ => Err(Fault::unsupported("the blake3 crate has only BLAKE3")),
        }
    }
}

struct Hasher(blake3::Hasher);

#[inline]
fn write(hash: blake3::Hash, digest: &mut [u8]) -> Outcome {
    require_length(digest.len() == blake3::OUT_LEN, "digest").map(|()| digest.copy_from_slice(hash.as_bytes()))
}

impl Hash for Hasher {
    fn start(&mut self) -> Outcome {
        self.0.reset();
        Ok(())
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        self.0.update(piece);
        Ok(())
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        write(self.0.finalize(), digest)
    }

    fn digest(&mut self, message: &[u8], digest: &mut [u8]) -> Outcome {
        write(blake3::hash(message), digest)
    }
}
