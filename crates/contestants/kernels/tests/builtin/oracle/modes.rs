//! The modes of NIST SP 800-38A, a block at a time.

use ciphergauge_catalog::Direction::{self, Decrypt, Encrypt};
use ciphergauge_catalog::Mode;

use super::{Permutation, xor};

pub fn apply(
    cipher: &Permutation,
    block_bytes: usize,
    mode: Mode,
    direction: Direction,
    iv: &[u8],
    message: &[u8],
) -> Vec<u8> {
    let mut feedback = iv.to_vec();
    let mut result = Vec::new();
    for (index, input) in message.chunks(block_bytes).enumerate() {
        let output = match (mode, direction) {
            (Mode::Ecb, _) => cipher(direction, input),
            (Mode::Cbc, Encrypt) => cipher(Encrypt, &xor(input, &feedback)),
            (Mode::Cbc, Decrypt) => xor(&cipher(Decrypt, input), &feedback),
            (Mode::Cfb | Mode::Ofb, _) => xor(input, &cipher(Encrypt, &feedback)),
            (Mode::Ctr, _) => xor(input, &cipher(Encrypt, &plus(iv, index as u64))),
        };
        feedback = match (mode, direction) {
            (Mode::Ofb, _) => xor(input, &output),
            (_, Encrypt) => output.clone(),
            (_, Decrypt) => input.to_vec(),
        };
        result.extend(output);
    }
    result
}

/// Schoolbook addition to a big-endian number, dropping the last carry.
pub fn plus(counter: &[u8], steps: u64) -> Vec<u8> {
    let mut sum = counter.to_vec();
    let mut carry = false;
    for (digit, added) in sum.iter_mut().rev().zip(steps.to_le_bytes().into_iter().chain(std::iter::repeat(0))) {
        (*digit, carry) = digit.carrying_add(added, carry);
    }
    sum
}
