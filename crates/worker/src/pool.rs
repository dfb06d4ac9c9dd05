//! Messages that differ from call to call, in little more memory than one of them takes.

use ciphergauge_catalog::{Aead, Buffers, Outcome, separate};
use ciphergauge_protocol::Job;

use crate::guarded::{Guarded, Place};

const LINE_BYTES: usize = 64;
/// The messages before the first place comes round again. More would bring the input close to the output's place in a page.
const PLACES: usize = 16;
/// Of a longer message, only this much at each end is drawn anew, which leaves the caches as they were.
const REDRAWN_BYTES: usize = 8 << 10;
/// The ciphertexts of a short message take no more than this together.
const SEALED_BYTES: usize = 4 << 10;

/// Each message begins one cache line after the last, so that every one of its bytes is another.
pub(crate) struct Windows {
    bytes: Guarded,
    turn: usize,
    random: fastrand::Rng,
}

impl Windows {
    pub fn new(job: &Job, message_bytes: usize, seed: u32) -> Outcome<Self> {
        let mut bytes = Guarded::zeroed(message_bytes + PLACES * LINE_BYTES, Place::Input.for_job(job))?;
        let mut random = fastrand::Rng::with_seed(seed.into());
        random.fill(&mut bytes);
        Ok(Self { bytes, turn: 0, random })
    }

    /// Not timed.
    pub fn redraw(&mut self) {
        let head = self.bytes.len().min(REDRAWN_BYTES);
        let tail = self.bytes.len().saturating_sub(REDRAWN_BYTES).max(head);
        self.random.fill(&mut self.bytes[..head]);
        self.random.fill(&mut self.bytes[tail..]);
    }

    /// The place just left gets the count, so that no message returns. A store into the message about to be read
    /// would stall its wider loads.
    #[inline(always)]
    pub fn next(&mut self, length: usize) -> &[u8] {
        let left = self.turn % PLACES * LINE_BYTES;
        self.turn += 1;
        let bytes = &mut *self.bytes;
        bytes[left..left + 4].copy_from_slice(&(self.turn as u32).wrapping_mul(0x9e37_79b1).to_be_bytes());
        &bytes[self.turn % PLACES * LINE_BYTES..][..length]
    }

    /// `text` with the next message as its input.
    #[inline(always)]
    pub fn next_into<'a>(&'a mut self, text: Buffers<'a>) -> Buffers<'a> {
        separate(self.next(text.len()), text.into_out())
    }
}

/// Ciphertexts of random messages under one key and nonce, each followed by its tag. Only valid ones can be decrypted.
pub(crate) struct Sealed {
    bytes: Guarded,
    stride: usize,
    at: usize,
}

impl Sealed {
    pub fn new(sealer: &mut dyn Aead, job: &Job, message_bytes: usize, seed: u32) -> Outcome<Self> {
        let stride = (message_bytes + job.tag_bytes).max(1).next_multiple_of(LINE_BYTES);
        let count = (SEALED_BYTES / stride).clamp(2, PLACES);
        let mut bytes = Guarded::zeroed(count * stride, Place::Input.for_job(job))?;
        let (mut message, mut random) = (vec![0; message_bytes], fastrand::Rng::with_seed(seed.into()));
        sealer.set_key(&job.key)?;
        for place in bytes.chunks_mut(stride) {
            random.fill(&mut message);
            let (ciphertext, rest) = place.split_at_mut(message_bytes);
            sealer.seal(&job.iv, &job.aad, separate(&message, ciphertext), &mut rest[..job.tag_bytes])?;
        }
        Ok(Self { bytes, stride, at: 0 })
    }

    /// `text` with the next ciphertext as its input, and that one's tag.
    #[inline(always)]
    pub fn next_into<'a>(&'a mut self, text: Buffers<'a>, tag_bytes: usize) -> (Buffers<'a>, &'a [u8]) {
        self.at = if self.at + self.stride == self.bytes.len() { 0 } else { self.at + self.stride };
        let (ciphertext, rest) = self.bytes[self.at..].split_at(text.len());
        (separate(ciphertext, text.into_out()), &rest[..tag_bytes])
    }
}

pub(crate) enum Pool {
    Windows(Windows),
    Sealed(Sealed),
}

impl Pool {
    pub fn redraw(&mut self) {
        if let Self::Windows(windows) = self {
            windows.redraw();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use ciphergauge_catalog::{Algorithm, Operation};

    use super::*;

    #[test]
    fn no_message_returns_and_every_byte_takes_many_values() {
        for length in [4, 64, 1420, 40_000] {
            let mut windows = Windows::new(&Job::new(&Algorithm::NULL, Operation::Encrypt), length, 7).unwrap();
            let mut messages = Vec::new();
            for _ in 0..4 {
                windows.redraw();
                messages.extend((0..100).map(|_| windows.next(length).to_vec()));
            }
            assert_eq!(HashSet::<_>::from_iter(&messages).len(), 400, "{length} bytes");
            let values = |at: usize| HashSet::<_>::from_iter(messages.iter().map(|message| message[at])).len();
            assert!(values(length / 2) >= 12 && values(0) > 30 && values(length - 1) > 30, "{length} bytes");
            assert_eq!(windows.next(length).as_ptr().addr() % LINE_BYTES, 0);
            assert!(windows.bytes.check_guards().is_ok());
        }
    }
}
