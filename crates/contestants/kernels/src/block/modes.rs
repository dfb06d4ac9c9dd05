//! ECB, CBC, full-block CFB, OFB and CTR (NIST SP 800-38A), for any block size.

use ciphergauge_catalog::Direction::{Decrypt, Encrypt};
use ciphergauge_catalog::{Buffers, Cipher, Direction, Fault, Mode, Outcome};

use super::ScalarKernel;
use super::dispatch::Dispatcher;
use crate::bytes::{exactly, map_chunks, pieces, split_whole, xor, xor_into};

/// How many blocks the parallel modes prepare at a time: a multiple of every kernel's batch.
const RUN_BLOCKS: usize = 256;

pub(super) struct InMode<K, const N: usize> {
    kernels: Dispatcher<K, N>,
    mode: Mode,
    direction: Direction,
    /// The last ciphertext block in CBC and CFB, the last key-stream block in OFB, the next counter in CTR.
    register: [u8; N],
    /// The key stream of a block that the last piece ended in, of which the last `unused` bytes are still to come.
    pad: [u8; N],
    unused: usize,
    run: Box<[[u8; N]]>,
}

impl<K: ScalarKernel<N>, const N: usize> InMode<K, N> {
    pub(super) fn new(kernels: Dispatcher<K, N>, mode: Mode, direction: Direction) -> Self {
        let run = vec![[0; N]; RUN_BLOCKS].into();
        Self { kernels, mode, direction, register: [0; N], pad: [0; N], unused: 0, run }
    }

    fn whole_blocks(&mut self, blocks: Buffers<'_>) {
        match (self.mode, self.direction) {
            (Mode::Ecb, direction) => self.kernels.process(direction, blocks),
            (Mode::Cbc, Encrypt) => self.serial(blocks, |cipher, register, block| {
                *register = cipher.encrypt(xor(block, *register));
                *register
            }),
            (Mode::Cfb, Encrypt) => self.serial(blocks, |cipher, register, block| {
                *register = xor(block, cipher.encrypt(*register));
                *register
            }),
            (Mode::Ofb, _) => self.serial(blocks, |cipher, register, block| {
                *register = cipher.encrypt(*register);
                xor(block, *register)
            }),
            (Mode::Cbc | Mode::Cfb, Decrypt) | (Mode::Ctr, _) => {
                pieces(blocks, RUN_BLOCKS * N).for_each(|run| self.parallel(run));
            }
        }
    }

    fn serial(&mut self, blocks: Buffers<'_>, step: impl Fn(&K, &mut [u8; N], [u8; N]) -> [u8; N]) {
        let mut register = self.register;
        map_chunks(blocks, |block| step(&self.kernels.scalar, &mut register, block));
        self.register = register;
    }

    /// Takes from one to `RUN_BLOCKS` blocks.
    fn parallel(&mut self, mut blocks: Buffers<'_>) {
        // What the register holds as each block is reached.
        let registers = &mut self.run[..blocks.len() / N];
        if self.mode == Mode::Ctr {
            count(&mut self.register, registers);
        } else {
            let (last, earlier) = blocks.get_in().as_chunks().0.split_last().expect("a run is not empty");
            registers[0] = std::mem::replace(&mut self.register, *last);
            registers[1..].copy_from_slice(earlier);
        }
        let registers = registers.as_flattened_mut();
        if self.mode == Mode::Cbc {
            self.kernels.process(Decrypt, blocks.reborrow());
            xor_into(blocks.into_out(), registers);
        } else {
            self.kernels.process(Encrypt, registers.into());
            xor_into(blocks.into_out_with_copied_in(), registers);
        }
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
fn count<const N: usize>(counter: &mut [u8; N], mut blocks: &mut [[u8; N]]) {
    while !blocks.is_empty() {
        // Until the last byte carries, it alone changes.
        let first = *counter;
        let (run, rest) = blocks.split_at_mut(blocks.len().min(256 - usize::from(first[N - 1])));
        for (step, block) in run.iter_mut().enumerate() {
            *block = first;
            block[N - 1] = first[N - 1] + step as u8;
        }
        advance(counter, run.len() as u64);
        blocks = rest;
    }
}
