//! Two broken hashes that libraries have dropped, and the MD4-style padding that they share.

pub(crate) mod ripemd0;
pub(crate) mod sha0;

use ciphergauge_catalog::{Fault, Hash, Outcome};

const BLOCK_BYTES: usize = 64;
const LENGTH_BYTES: usize = 8;

/// The chaining value of a hash.
pub(crate) trait Compression: Send + 'static {
    const INITIAL: Self;

    fn compress(&mut self, block: &[u8; BLOCK_BYTES]);

    fn words(&self) -> &[u32];

    fn word_bytes(word: u32) -> [u8; 4];

    fn length_bytes(bits: u64) -> [u8; LENGTH_BYTES];
}

pub(crate) struct Iterated<C> {
    state: C,
    message_bytes: u64,
    /// Begins with the bytes after the last whole block.
    pending: [u8; BLOCK_BYTES],
}

impl<C: Compression> Iterated<C> {
    pub(crate) fn boxed() -> Box<dyn Hash> {
        Box::new(Self { state: C::INITIAL, message_bytes: 0, pending: [0; BLOCK_BYTES] })
    }

    fn pending_bytes(&self) -> usize {
        (self.message_bytes % BLOCK_BYTES as u64) as usize
    }
}

impl<C: Compression> Hash for Iterated<C> {
    fn start(&mut self) -> Outcome {
        (self.state, self.message_bytes) = (C::INITIAL, 0);
        Ok(())
    }

    fn absorb(&mut self, mut piece: &[u8]) -> Outcome {
        let filled = self.pending_bytes();
        self.message_bytes = self.message_bytes.wrapping_add(piece.len() as u64);
        if filled > 0 {
            let (head, rest) = piece.split_at(piece.len().min(BLOCK_BYTES - filled));
            self.pending[filled..][..head.len()].copy_from_slice(head);
            if filled + head.len() == BLOCK_BYTES {
                self.state.compress(&self.pending);
            }
            piece = rest;
        }
        let (blocks, tail) = piece.as_chunks();
        blocks.iter().for_each(|block| self.state.compress(block));
        self.pending[..tail.len()].copy_from_slice(tail);
        Ok(())
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        let wanted = size_of_val(self.state.words());
        if digest.len() != wanted {
            return Err(Fault::unsupported(format!("the digest has {wanted} bytes, not {}", digest.len())));
        }
        let filled = self.pending_bytes();
        self.pending[filled..].fill(0);
        self.pending[filled] = 0x80;
        if filled >= BLOCK_BYTES - LENGTH_BYTES {
            self.state.compress(&self.pending);
            self.pending.fill(0);
        }
        self.pending[BLOCK_BYTES - LENGTH_BYTES..]
            .copy_from_slice(&C::length_bytes(self.message_bytes.wrapping_mul(8)));
        self.state.compress(&self.pending);
        for (bytes, &word) in digest.as_chunks_mut().0.iter_mut().zip(self.state.words()) {
            *bytes = C::word_bytes(word);
        }
        Ok(())
    }
}

/// `y` where `x` is set, and `z` elsewhere.
#[inline(always)]
fn choose(x: u32, y: u32, z: u32) -> u32 {
    z ^ (x & (y ^ z))
}

/// Written so that `x`, which is ready last, passes through one AND and one sum. The two terms share no bit.
#[inline(always)]
fn majority(x: u32, y: u32, z: u32) -> u32 {
    (y & z).wrapping_add(x & (y ^ z))
}
