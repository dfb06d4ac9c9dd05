//! Shares independent blocks between a cipher's sliced kernel and its scalar one.

use ciphergauge_catalog::{Buffers, Direction, Outcome};

use super::{ScalarKernel, SlicedKernel};
use crate::bytes::split_whole;

pub(super) struct Dispatcher<K, const N: usize> {
    pub(super) scalar: K,
    sliced: Option<Sliced<K>>,
}

struct Sliced<K> {
    kernel: Box<dyn SlicedKernel<K>>,
    has_key: bool,
    break_even_bytes: usize,
    /// One batch, in which a tail is padded.
    batch: Box<[u8]>,
}

impl<K: ScalarKernel<N>, const N: usize> Dispatcher<K, N> {
    pub(super) fn new(scalar: K, sliced: Option<Box<dyn SlicedKernel<K>>>) -> Self {
        let sliced = sliced.map(|kernel| Sliced {
            has_key: false,
            break_even_bytes: kernel.break_even_blocks() * N,
            batch: vec![0; kernel.batch_blocks() * N].into(),
            kernel,
        });
        Self { scalar, sliced }
    }

    pub(super) fn set_key(&mut self, key: &[u8]) -> Outcome {
        if let Some(sliced) = &mut self.sliced {
            sliced.has_key = false;
        }
        self.scalar.set_key(key)
    }

    pub(super) fn process(&mut self, direction: Direction, mut blocks: Buffers<'_>) {
        if let Some(sliced) = &mut self.sliced
            && blocks.len() >= sliced.break_even_bytes
        {
            if !sliced.has_key {
                sliced.kernel.adopt_key(&self.scalar);
                sliced.has_key = true;
            }
            let (batches, mut tail) = split_whole(blocks, sliced.batch.len());
            sliced.kernel.process(direction, batches);
            let length = tail.len();
            if length >= sliced.break_even_bytes {
                sliced.batch[..length].copy_from_slice(tail.get_in());
                sliced.kernel.process(direction, (&mut *sliced.batch).into());
                return tail.get_out().copy_from_slice(&sliced.batch[..length]);
            }
            blocks = tail;
        }
        self.scalar.process(direction, blocks);
    }
}
