//! The additive key streams, byte by byte.

use ciphergauge_catalog::Additive;

use super::big_endian;

pub fn key_stream(kind: Additive, key: &[u8], offset: u64, length: usize) -> Vec<u8> {
    let byte = |i: u64| match kind {
        Additive::Null => 0,
        Additive::Word => key[(i % 8) as usize],
        Additive::Long => key[(i % 1000) as usize],
        Additive::Double => key[(i % 1000) as usize] ^ key[1000 + (i % 984) as usize],
        Additive::Random => key_word(big_endian(key) | 1, i / 8 + 1).to_le_bytes()[(i % 8) as usize],
    };
    (offset..).take(length).map(byte).collect()
}

/// Key word `j`, counted from 1.
pub fn key_word(seed: u64, j: u64) -> u64 {
    (ranf(seed, 2 * j - 1) >> 16) * (1 << 32) + (ranf(seed, 2 * j) >> 16)
}

/// x_i = a^i x_0 mod 2^48.
pub fn ranf(seed: u64, i: u64) -> u64 {
    const A: u64 = 44_485_709_377_909;
    let power = A.wrapping_pow(1 << 24).wrapping_pow((i >> 24).try_into().unwrap());
    power.wrapping_mul(A.wrapping_pow(i as u32 % (1 << 24))).wrapping_mul(seed) % (1 << 48)
}
