//! Buffers with a known place in their page, and guard bytes on both sides.

use std::ops::{Deref, DerefMut, Range};

use ciphergauge_catalog::{Fault, Outcome};
use ciphergauge_protocol::{Job, MISALIGNMENT};

const PAGE_BYTES: usize = 4096;
const GUARD_BYTES: usize = 256;

/// Places in a page. A load that follows a store to the same place in another page waits for it, so they differ.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Input = 0,
    Tag = 1024,
    Output = 2048,
}

impl Place {
    /// The option `misalignment` moves every buffer by that many bytes.
    pub fn for_job(self, job: &Job) -> usize {
        self as usize + job.options.get(MISALIGNMENT).and_then(|bytes| bytes.parse::<u8>().ok()).map_or(0, usize::from)
    }
}

pub(crate) struct Guarded {
    storage: Vec<u8>,
    range: Range<usize>,
}

impl Guarded {
    /// Every page is written here, so that no page fault is timed later.
    pub fn zeroed(length: usize, place: usize) -> Outcome<Self> {
        let total = length + PAGE_BYTES + 2 * GUARD_BYTES;
        let mut storage = Vec::new();
        storage
            .try_reserve_exact(total)
            .map_err(|_| Fault::unsupported("there is not enough memory for its buffers"))?;
        storage.resize(total, 0xff);
        let start = GUARD_BYTES + place.wrapping_sub(storage.as_ptr().addr() + GUARD_BYTES) % PAGE_BYTES;
        let mut buffer = Self { storage, range: start..start + length };
        buffer.fill(0);
        for index in buffer.guard_indices() {
            buffer.storage[index] = guard_byte(index);
        }
        Ok(buffer)
    }

    pub fn holding(bytes: &[u8], place: usize) -> Outcome<Self> {
        let mut buffer = Self::zeroed(bytes.len(), place)?;
        buffer.copy_from_slice(bytes);
        Ok(buffer)
    }

    pub fn check_guards(&self) -> Outcome {
        let intact = self.guard_indices().all(|index| self.storage[index] == guard_byte(index));
        if intact { Ok(()) } else { Err(Fault::failed("it wrote outside its buffer")) }
    }

    fn guard_indices(&self) -> impl Iterator<Item = usize> + use<> {
        (self.range.start - GUARD_BYTES..self.range.start).chain(self.range.end..self.range.end + GUARD_BYTES)
    }
}

/// Never zero, which is the likeliest byte to be written astray.
fn guard_byte(index: usize) -> u8 {
    (index as u8).wrapping_mul(0x9d) | 1
}

impl Deref for Guarded {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.storage[self.range.clone()]
    }
}

impl DerefMut for Guarded {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.storage[self.range.clone()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_byte_on_either_side_is_noticed() {
        for stray in [|range: Range<usize>| range.start - 1, |range: Range<usize>| range.end] {
            let mut buffer = Guarded::holding(&[7; 100], Place::Output as usize).unwrap();
            assert_eq!(buffer.as_ptr().addr() % PAGE_BYTES, 2048);
            assert!(buffer.check_guards().is_ok());
            buffer.storage[stray(buffer.range.clone())] = 0;
            assert!(buffer.check_guards().is_err());
        }
    }
}
