//! Refuses an input that free memory cannot hold, before the system would end the process for it.

use ciphergauge_platform::free_memory;

/// Ordinary inputs need less than this, and never ask the system.
const UNASKED_BYTES: usize = 4 << 20;
/// Left for the stacks, the workers and the answer.
const RESERVE_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("and its figures are over the limit of free memory; split the file, or allow more memory")]
pub struct NoRoom;

/// The most memory, in bytes, that a reader and the commands after it need for each part of a text.
#[derive(Clone, Copy)]
pub struct Appetite {
    pub byte: usize,
    /// For each of `separators`. A run of spaces counts once.
    pub item: usize,
    pub separators: &'static [u8],
    /// For each `{` and `[`.
    pub record: usize,
}

impl Appetite {
    /// TOML, untyped JSON, or lines of `name = value`.
    pub const TREE: Self = Self { byte: 6, item: 320, separators: b",=.\n", record: 1024 };
    pub const RESULTS: Self = Self { byte: 4, item: 64, separators: b",", record: 1024 };
}

/// Adds up what one input will need.
#[derive(Default)]
pub struct Room {
    taken: usize,
    free: Option<u64>,
}

impl Room {
    pub fn take(&mut self, bytes: usize) -> Result<(), NoRoom> {
        self.taken = self.taken.saturating_add(bytes);
        let free = || free_memory().map_or(u64::MAX, |free| free.saturating_sub(RESERVE_BYTES));
        if self.taken > UNASKED_BYTES && self.taken as u64 > *self.free.get_or_insert_with(free) {
            return Err(NoRoom);
        }
        Ok(())
    }

    pub fn take_for(&mut self, text: &str, appetite: Appetite) -> Result<(), NoRoom> {
        let mut costs = [appetite.byte; 256];
        appetite.separators.iter().for_each(|byte| costs[usize::from(*byte)] += appetite.item);
        b"{[".iter().for_each(|byte| costs[usize::from(*byte)] += appetite.record);
        let (mut total, mut last) = (0_usize, 0);
        for byte in text.bytes() {
            let cost = if byte == b' ' && last == b' ' { appetite.byte } else { costs[usize::from(byte)] };
            (total, last) = (total.saturating_add(cost), byte);
        }
        self.take(total)
    }
}
