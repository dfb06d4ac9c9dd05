//! Slow, plain statements of each algorithm. They share only the tables of DES and GOST with the kernels.

pub mod additive;
mod blowfish;
mod des;
mod gost;
pub mod hashes;
mod modes;
mod safer;
pub mod sea;

use ciphergauge_catalog::{Algorithm, BlockCipher, Direction};

/// A keyed block cipher.
type Permutation = Box<dyn Fn(Direction, &[u8]) -> Vec<u8>>;

pub fn cipher(algorithm: &Algorithm, direction: Direction, key: &[u8], iv: &[u8], message: &[u8]) -> Vec<u8> {
    match *algorithm {
        Algorithm::Additive(kind) => xor(message, &additive::key_stream(kind, key, 0, message.len())),
        Algorithm::Block(cipher, mode) => {
            modes::apply(&permutation(cipher, key), cipher.block_bytes(), mode, direction, iv, message)
        }
        Algorithm::DesInnerCbc => des::inner_cbc(direction, key, iv, message),
        _ => panic!("no oracle for {algorithm}"),
    }
}

/// `length` bytes of a random-access key stream, from `offset`.
pub fn key_stream(algorithm: &Algorithm, key: &[u8], iv: &[u8], offset: u64, length: usize) -> Vec<u8> {
    if let Algorithm::Additive(kind) = *algorithm {
        return additive::key_stream(kind, key, offset, length);
    }
    let (blocks, skipped) = (offset / iv.len() as u64, (offset % iv.len() as u64) as usize);
    cipher(algorithm, Direction::Encrypt, key, &modes::plus(iv, blocks), &vec![0; skipped + length]).split_off(skipped)
}

fn permutation(cipher: BlockCipher, key: &[u8]) -> Permutation {
    match cipher {
        BlockCipher::Blowfish { .. } => blowfish::keyed(key),
        BlockCipher::Des => des::keyed(key),
        BlockCipher::DesEde => des::ede(&key[..8], &key[8..], &key[..8]),
        BlockCipher::DesEde3 => des::ede(&key[..8], &key[8..16], &key[16..]),
        BlockCipher::DesXex3 => des::whitened(&key[..8], &key[8..16], &key[16..]),
        BlockCipher::Desx => des::whitened(&key[8..16], &key[..8], &key[16..]),
        BlockCipher::Gost28147(set) => gost::keyed(set, key),
        BlockCipher::Magma => gost::magma(key),
        BlockCipher::SaferK64 { rounds } => safer::keyed(rounds, key),
        BlockCipher::Sea { word_bits, .. } => sea::keyed(word_bits, key),
        _ => panic!("no oracle for {cipher:?}"),
    }
}

/// As long as the shorter operand.
fn xor(left: &[u8], right: &[u8]) -> Vec<u8> {
    left.iter().zip(right).map(|(left, right)| left ^ right).collect()
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn little_endian_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
