//! Shares independent blocks among a cipher's kernels, from the widest down to the scalar one.

use ciphergauge_catalog::{Buffers, Direction, Outcome};

use super::{ScalarKernel, SlicedKernel};
use crate::bytes::{LINE_BYTES, line_aligned, split_whole};

/// A sliced kernel, and the lengths that it is worth using for.
pub(crate) struct Tier<K> {
    kernel: Box<dyn SlicedKernel<K>>,
    batch_blocks: usize,
    break_even_blocks: usize,
    has_key: bool,
}

impl<K: 'static> Tier<K> {
    /// From `break_even_blocks`, a padded batch is faster than the narrower kernels.
    pub(crate) fn new(kernel: impl SlicedKernel<K>, break_even_blocks: usize) -> Self {
        Self { batch_blocks: kernel.batch_blocks(), kernel: Box::new(kernel), break_even_blocks, has_key: false }
    }
}

pub(super) struct Dispatcher<K, const N: usize> {
    pub(super) scalar: K,
    /// The widest first.
    tiers: Vec<Tier<K>>,
    /// No tier takes fewer.
    fewest_bytes: usize,
    /// Where a tail is padded to a batch.
    padded: Box<[u8]>,
}

impl<K: ScalarKernel<N>, const N: usize> Dispatcher<K, N> {
    pub(super) fn new(scalar: K, tiers: Vec<Tier<K>>) -> Self {
        let fewest_bytes = tiers.iter().map(|tier| tier.break_even_blocks * N).min().unwrap_or(usize::MAX);
        let padded = vec![0; tiers.first().map_or(0, |widest| widest.batch_blocks * N + LINE_BYTES)].into();
        Self { scalar, tiers, fewest_bytes, padded }
    }

    pub(super) fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.tiers.iter_mut().for_each(|tier| tier.has_key = false);
        self.scalar.set_key(key)
    }

    #[inline]
    pub(super) fn process(&mut self, direction: Direction, blocks: Buffers<'_>) {
        if blocks.len() < self.fewest_bytes {
            self.scalar.process(direction, blocks);
        } else {
            self.share(direction, blocks);
        }
    }

    #[inline(never)]
    fn share(&mut self, direction: Direction, mut blocks: Buffers<'_>) {
        for tier in &mut self.tiers {
            let (batch_bytes, break_even_bytes) = (tier.batch_blocks * N, tier.break_even_blocks * N);
            if blocks.len() < break_even_bytes {
                continue;
            }
            if !tier.has_key {
                tier.kernel.adopt_key(&self.scalar);
                tier.has_key = true;
            }
            if blocks.len() >= batch_bytes {
                let (batches, tail) = split_whole(blocks, batch_bytes);
                tier.kernel.process(direction, batches);
                blocks = tail;
            }
            let length = blocks.len();
            if length >= break_even_bytes {
                let batch = &mut line_aligned(&mut self.padded)[..batch_bytes];
                batch[..length].copy_from_slice(blocks.get_in());
                tier.kernel.process(direction, (&mut *batch).into());
                return blocks.get_out().copy_from_slice(&batch[..length]);
            }
        }
        if !blocks.is_empty() {
            self.scalar.process(direction, blocks);
        }
    }
}
