//! How a cipher joins a message part of the way through, so that threads can share it.

use aes::{
    Aes128, Aes256,
    cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit, consts::U16},
};
use ciphergauge_catalog::{Algorithm, Cipher, Fault, Mode, Outcome, advance_chacha20, advance_ctr};

/// Start with `iv`, then move `offset` bytes into the key stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub iv: Vec<u8>,
    pub offset: u64,
}

impl Entry {
    /// The entry at `offset`, a whole number of blocks into a message of a mode that is not serial.
    /// `before` ends with the ciphertext block that precedes it.
    pub fn at(algorithm: &Algorithm, key: &[u8], iv: &[u8], offset: u64, before: &[u8]) -> Outcome<Self> {
        let mut entry = Self { iv: iv.to_vec(), offset: 0 };
        let blocks = offset / algorithm.block_bytes() as u64;
        match algorithm {
            _ if offset == 0 => {}
            Algorithm::Block(_, Mode::Ecb) => {}
            Algorithm::Block(_, Mode::Cbc | Mode::Cfb) => entry.iv = before[before.len() - iv.len()..].to_vec(),
            Algorithm::Block(_, Mode::Ctr) => advance_ctr(&mut entry.iv, blocks),
            Algorithm::ChaCha20 => advance_chacha20(&mut entry.iv, blocks),
            Algorithm::AesXts { .. } => entry.iv = xts_tweak_at(key, iv, blocks)?,
            Algorithm::Additive(_) => entry.offset = offset,
            _ => return Err(Fault::unsupported("this mode cannot be joined in mid-message")),
        }
        Ok(entry)
    }

    pub fn enter(&self, cipher: &mut dyn Cipher) -> Outcome {
        if self.offset == 0 { cipher.start(&self.iv) } else { cipher.seek(&self.iv, self.offset) }
    }
}

/// The tweak with which any library continues a data unit at `block`, as if it were the start of a new one.
///
/// Block j is masked with E(tweak)·x^j, so the answer is D(E(tweak)·x^block) under the tweak key.
fn xts_tweak_at(key: &[u8], tweak: &[u8], block: u64) -> Outcome<Vec<u8>> {
    fn shifted<C>(tweak_key: &[u8], tweak: &[u8], block: u64) -> Option<Vec<u8>>
    where
        C: KeyInit + BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt,
    {
        let (cipher, mut mask) = (C::new_from_slice(tweak_key).ok()?, aes::Block::try_from(tweak).ok()?);
        cipher.encrypt_block(&mut mask);
        mask = multiply(u128::from_le_bytes(mask.into()), x_to_the(block)).to_le_bytes().into();
        cipher.decrypt_block(&mut mask);
        Some(mask.to_vec())
    }
    let tweak_key = &key[key.len() / 2..];
    let shifted = shifted::<Aes128>(tweak_key, tweak, block).or_else(|| shifted::<Aes256>(tweak_key, tweak, block));
    shifted.ok_or_else(|| Fault::unsupported("XTS does not take this key or tweak length"))
}

/// In GF(2^128), modulo x^128 + x^7 + x^2 + x + 1.
fn multiply(a: u128, b: u128) -> u128 {
    (0..128).rev().fold(0, |product: u128, bit| (product << 1) ^ ((product >> 127) * 0x87) ^ (((b >> bit) & 1) * a))
}

fn x_to_the(power: u64) -> u128 {
    let bits = (0..u64::BITS - power.leading_zeros()).rev();
    bits.fold(1, |result, bit| multiply(multiply(result, result), 1 + u128::from((power >> bit) & 1)))
}
