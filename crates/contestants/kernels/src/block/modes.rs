//! ECB, CBC, full-block CFB, OFB and CTR (NIST SP 800-38A), for any block size.

use ciphergauge_catalog::Direction::{Decrypt, Encrypt};
use ciphergauge_catalog::{Buffers, Cipher, Direction, Fault, Mode, Outcome};

use super::ScalarKernel;
use super::dispatch::Dispatcher;
use crate::bytes::{LINE_BYTES, exactly, line_aligned, map_chunks, pieces, split_whole, xor_into};
use crate::simd::Proofs;

/// How many blocks the parallel modes prepare at a time: a multiple of every kernel's batch.
const RUN_BLOCKS: usize = 512;

/// A shorter run is not worth a call into vector code.
const VECTORISED_BYTES: usize = 256;

pub(super) struct InMode<K, const N: usize> {
    kernels: Dispatcher<K, N>,
    proofs: Proofs,
    mode: Mode,
    direction: Direction,
    /// The last ciphertext block in CBC and CFB, the last key-stream block in OFB, the next counter in CTR.
    register: [u8; N],
    /// The key stream of a block that the last piece ended in, of which the last `unused` bytes are still to come.
    pad: [u8; N],
    unused: usize,
    run: Box<[u8]>,
}

impl<K: ScalarKernel<N>, const N: usize> InMode<K, N> {
    pub(super) fn new(kernels: Dispatcher<K, N>, proofs: Proofs, mode: Mode, direction: Direction) -> Self {
        let run = vec![0; RUN_BLOCKS * N + LINE_BYTES].into();
        Self { kernels, proofs, mode, direction, register: [0; N], pad: [0; N], unused: 0, run }
    }

    fn whole_blocks(&mut self, blocks: Buffers<'_>) {
        match (self.mode, self.direction) {
            (Mode::Ecb, direction) => self.kernels.process(direction, blocks),
            (Mode::Cbc | Mode::Cfb, Encrypt) | (Mode::Ofb, _) => {
                self.kernels.scalar.chain(self.mode, &mut self.register, blocks);
            }
            (Mode::Cbc | Mode::Cfb, Decrypt) | (Mode::Ctr, _) => {
                pieces(blocks, RUN_BLOCKS * N).for_each(|run| self.parallel(run));
            }
        }
    }

    /// Takes from one to `RUN_BLOCKS` blocks.
    fn parallel(&mut self, mut blocks: Buffers<'_>) {
        let proofs = if blocks.len() >= VECTORISED_BYTES { self.proofs } else { Proofs::default() };
        // What the register holds as each block is reached.
        let registers = &mut line_aligned(&mut self.run)[..blocks.len()];
        if self.mode == Mode::Ctr {
            proofs.vectorise(
                #[inline(always)]
                || count(&mut self.register, registers.as_chunks_mut().0),
            );
        } else {
            let (earlier, last) = blocks.get_in().split_last_chunk().expect("a run is not empty");
            registers[..N].copy_from_slice(&std::mem::replace(&mut self.register, *last));
            registers[N..].copy_from_slice(earlier);
        }
        if self.mode == Mode::Cbc {
            self.kernels.process(Decrypt, blocks.reborrow());
            blocks = blocks.into_out().into();
        } else {
            self.kernels.process(Encrypt, registers.into());
        }
        xor_with(proofs, blocks, registers);
    }

    fn refill_pad(&mut self) {
        self.pad = self.kernels.scalar.encrypt(self.register);
        self.unused = N;
        match self.mode {
            Mode::Ctr => advance(&mut self.register, 1),
            // CFB overwrites it with ciphertext as the pad is used.
            _ => self.register = self.pad,
        }
    }

    /// Takes at most `self.unused` bytes.
    fn use_pad(&mut self, bytes: Buffers<'_>) {
        map_chunks(bytes, |[input]| {
            let at = N - self.unused;
            let output = input ^ self.pad[at];
            if self.mode == Mode::Cfb {
                self.register[at] = if self.direction == Encrypt { output } else { input };
            }
            self.unused -= 1;
            [output]
        });
    }
}

impl<K: ScalarKernel<N>, const N: usize> Cipher for InMode<K, N> {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.kernels.set_key(key)
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        if self.mode == Mode::Ecb {
            return exactly::<0>("IV", iv).map(drop);
        }
        self.register = *exactly("IV", iv)?;
        self.unused = 0;
        Ok(())
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        if matches!(self.mode, Mode::Ecb | Mode::Cbc) && !piece.len().is_multiple_of(N) {
            return Err(partial_block(piece.len(), N));
        }
        let head_bytes = self.unused.min(piece.len());
        let (head, rest) = piece.split_at(head_bytes);
        let (blocks, tail) = split_whole(rest, N);
        self.use_pad(head);
        self.whole_blocks(blocks);
        if !tail.is_empty() {
            self.refill_pad();
            self.use_pad(tail);
        }
        Ok(())
    }

    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        if self.mode != Mode::Ctr {
            return Err(Fault::unsupported("of the block modes, only CTR can seek"));
        }
        self.start(iv)?;
        advance(&mut self.register, offset / N as u64);
        let within_block = (offset % N as u64) as usize;
        if within_block > 0 {
            self.refill_pad();
            self.unused -= within_block;
        }
        Ok(())
    }
}

#[cold]
fn partial_block(length: usize, block_bytes: usize) -> Fault {
    Fault::failed(format!("this mode takes whole blocks of {block_bytes} bytes, not a piece of {length}"))
}

/// Adds to a big-endian counter, which wraps.
fn advance(counter: &mut [u8], steps: u64) {
    let mut carry = u128::from(steps);
    for byte in counter.iter_mut().rev() {
        if carry == 0 {
            break;
        }
        carry += u128::from(*byte);
        *byte = carry as u8;
        carry >>= 8;
    }
}

/// Fills `blocks` with successive values of `counter`, and leaves it at the next.
#[inline(always)]
fn count<const N: usize>(counter: &mut [u8; N], mut blocks: &mut [[u8; N]]) {
    while !blocks.is_empty() {
        // Until the last byte carries, it alone changes.
        let first = *counter;
        let (run, rest) = blocks.split_at_mut(blocks.len().min(256 - usize::from(first[N - 1])));
        if let Ok(word) = <[u8; 8]>::try_from(first.as_slice()) {
            // As a sum of words, this becomes vector code.
            for (step, block) in (0..).zip(&mut *run) {
                block.copy_from_slice(&(u64::from_le_bytes(word) + (step << 56)).to_le_bytes());
            }
        } else {
            for (step, block) in run.iter_mut().enumerate() {
                *block = first;
                block[N - 1] = first[N - 1] + step as u8;
            }
        }
        advance(counter, run.len() as u64);
        blocks = rest;
    }
}

#[inline]
fn xor_with(proofs: Proofs, buffers: Buffers<'_>, other: &[u8]) {
    let output = buffers.into_out_with_copied_in();
    proofs.vectorise(
        #[inline(always)]
        || xor_into(output, other),
    );
}
