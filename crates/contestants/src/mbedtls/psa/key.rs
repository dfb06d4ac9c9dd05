//! A key in PSA's store. Before 3.6.1 the store has only 32 slots, and a worker holds many more cases than that.

use std::sync::{
    Arc, Mutex, PoisonError, Weak,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use ciphergauge_catalog::Outcome;

use super::api::*;
use crate::dynamic::Handle;

const MOST_STORED: usize = 28;
/// No key has this identifier.
const NOT_STORED: u32 = 0;

/// The identifiers that a store without threads has given out, the oldest first.
static STORED: Mutex<Vec<Weak<AtomicU32>>> = Mutex::new(Vec::new());

pub(super) struct Key {
    psa: &'static Psa,
    kind: u16,
    pub algorithm: u32,
    bytes: Vec<u8>,
    identifier: Arc<AtomicU32>,
}

impl Key {
    pub fn new(psa: &'static Psa, kind: u16, algorithm: u32) -> Self {
        Self { psa, kind, algorithm, bytes: Vec::new(), identifier: Arc::default() }
    }

    pub fn set(&mut self, bytes: &[u8]) -> Outcome {
        self.destroy(&self.identifier);
        bytes.clone_into(&mut self.bytes);
        self.identifier().map(drop)
    }

    pub fn generate(&mut self, bits: usize) -> Outcome {
        self.destroy(&self.identifier);
        // SAFETY: the attributes are whole, and it writes only the identifier.
        self.store(bits, |attributes, made| unsafe { (self.psa.functions.generate_key)(attributes, made) }).map(drop)
    }

    /// A key that had to make room is stored again. That happens in a sample's warm calls.
    #[inline]
    pub fn identifier(&self) -> Outcome<u32> {
        match self.identifier.load(Relaxed) {
            // SAFETY: the attributes are whole, and the key has the length that is passed.
            NOT_STORED => self.store(0, |attributes, made| unsafe {
                (self.psa.functions.import_key)(attributes, self.bytes.as_ptr(), self.bytes.len(), made)
            }),
            identifier => Ok(identifier),
        }
    }

    fn store(&self, bits: usize, make: impl FnOnce(Handle, &mut u32) -> i32) -> Outcome<u32> {
        let (mut attributes, mut made) = ([0_u32; 16], NOT_STORED);
        let ([a, b], [c, d]) = (self.kind.to_ne_bytes(), (bits as u16).to_ne_bytes());
        let usage = PSA_KEY_USAGE_EXPORT | PSA_KEY_USAGE_ENCRYPT | PSA_KEY_USAGE_DECRYPT | PSA_KEY_USAGE_DERIVE;
        attributes[0] = u32::from_ne_bytes([a, b, c, d]);
        let of_messages = PSA_KEY_USAGE_SIGN_MESSAGE | PSA_KEY_USAGE_VERIFY_MESSAGE;
        attributes[self.psa.usage_word] = usage | of_messages | PSA_KEY_USAGE_SIGN_HASH | PSA_KEY_USAGE_VERIFY_HASH;
        attributes[self.psa.usage_word + 1] = self.algorithm;
        if !self.psa.is_thread_safe {
            let mut stored = STORED.lock().unwrap_or_else(PoisonError::into_inner);
            stored.retain(|each| each.upgrade().is_some_and(|it| it.load(Relaxed) != NOT_STORED));
            if stored.len() >= MOST_STORED {
                stored.remove(0).upgrade().iter().for_each(|oldest| self.destroy(oldest));
            }
            stored.push(Arc::downgrade(&self.identifier));
        }
        check(make(Handle(attributes.as_mut_ptr().cast()), &mut made))?;
        self.identifier.store(made, Relaxed);
        Ok(made)
    }

    fn destroy(&self, identifier: &AtomicU32) {
        // SAFETY: it takes any identifier, and does nothing for zero.
        unsafe { (self.psa.functions.destroy_key)(identifier.swap(NOT_STORED, Relaxed)) };
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        self.destroy(&self.identifier);
    }
}
