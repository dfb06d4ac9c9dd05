//! Ciphers without a tag.

use ciphergauge_catalog::{Algorithm, Buffers, Cipher, Instance, Outcome};

use super::context::Context;
use crate::common::seek_by_counter;

pub(super) fn instance(context: Context, algorithm: &Algorithm) -> Outcome<Instance> {
    Ok(Instance::Cipher(Box::new(EvpCipher { context, algorithm: algorithm.clone() })))
}

struct EvpCipher {
    context: Context,
    algorithm: Algorithm,
}

impl Cipher for EvpCipher {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.context.set_key(key)
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.context.start(iv)
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        self.context.transform(piece, false)
    }

    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        let algorithm = self.algorithm.clone();
        seek_by_counter(self, &algorithm, iv, offset)
    }

    fn message(&mut self, iv: &[u8], message: Buffers<'_>) -> Outcome {
        self.context.start(iv)?;
        self.context.transform(message, true)
    }
}
