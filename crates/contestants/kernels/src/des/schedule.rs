//! The DES key schedule, with both permuted choices done seven bits at a time by table.

use super::standard::{PC1, PC2, SHIFTS};

/// For each round, the six key bits of one S-box at the bottom of each byte.
pub(super) type RoundKeys = [u64; 16];

/// Which byte of a round key serves box `index`, counted from 0: boxes 8, 6, 4 and 2 come first, then 7, 5, 3 and 1.
pub(super) const fn byte_of_box(index: usize) -> usize {
    (7 - index) % 2 * 4 + (7 - index) / 2
}

pub(super) fn round_keys(key: [u8; 8]) -> RoundKeys {
    const HALF: u64 = (1 << 28) - 1;
    let chosen = (0..8).fold(0, |chosen, byte| chosen | FIRST_CHOICE[byte][usize::from(key[7 - byte] >> 1)]);
    // With each half written twice, a rotation is a shift.
    let doubled = [chosen & HALF, chosen >> 28].map(|half| half << 28 | half);
    let mut rotation = 0;
    SHIFTS.map(|shift| {
        rotation += shift;
        let rotated = doubled.map(|half| half >> (28 - rotation));
        (0..8).fold(0, |key, at| key | SECOND_CHOICE[at][(rotated[at / 4] >> (7 * (at % 4)) & 127) as usize])
    })
}

/// Applies one of the standard's tables to a number of `width` bits.
pub(super) const fn select(input: u64, width: u8, table: &[u8]) -> u64 {
    let (mut output, mut index) = (0, 0);
    while index < table.len() {
        output = output << 1 | input >> (width - table[index]) & 1;
        index += 1;
    }
    output
}

/// PC-1 of each byte of the key, without its parity bit.
static FIRST_CHOICE: [[u64; 128]; 8] = {
    let mut tables = [[0; 128]; 8];
    let mut entry = 0;
    while entry < 8 * 128 {
        let (byte, bits) = (entry / 128, entry % 128);
        tables[byte][bits] = select((bits as u64) << (8 * byte + 1), 64, &PC1);
        entry += 1;
    }
    tables
};

/// PC-2 of each seven bits, laid out as a round key.
static SECOND_CHOICE: [[u64; 128]; 8] = {
    let mut tables = [[0; 128]; 8];
    let mut entry = 0;
    while entry < 8 * 128 {
        let (group, bits) = (entry / 128, entry % 128);
        let chosen = select((bits as u64) << (7 * group), 56, &PC2);
        let mut index = 0;
        while index < 8 {
            tables[group][bits] |= (chosen >> (42 - 6 * index) & 63) << (8 * byte_of_box(index));
            index += 1;
        }
        entry += 1;
    }
    tables
};
