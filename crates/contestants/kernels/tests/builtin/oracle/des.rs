//! DES as FIPS 46-3 states it, a bit at a time, and its constructions.

#[path = "../../../src/des/standard.rs"]
mod standard;

use ciphergauge_catalog::Direction::{self, Decrypt, Encrypt};
use ciphergauge_catalog::Mode;

use self::standard::{IP, P, PC1, PC2, SHIFTS, s_box};
use super::{Permutation, big_endian, modes, xor};

/// Takes bits by their numbers, which count from 1 at the top of `width`.
fn permute(input: u64, width: u8, table: impl IntoIterator<Item = u8>) -> u64 {
    table.into_iter().fold(0, |output, number| 2 * output + (input >> (width - number) & 1))
}

fn f(r: u64, k: u64) -> u64 {
    let e = (0..48).map(|i| (4 * (i / 6) + i % 6 + 31) % 32 + 1);
    let b = permute(r, 32, e) ^ k;
    permute((0..8).fold(0, |s, i| 16 * s + s_box(i, (b >> (42 - 6 * i)) as usize % 64)), 32, P)
}

pub fn keyed(key: &[u8]) -> Permutation {
    let cd = permute(big_endian(key), 64, PC1);
    let mut c_and_d = [cd >> 28, cd % (1 << 28)];
    let schedule = SHIFTS.map(|shift| {
        c_and_d = c_and_d.map(|half| (half << shift | half >> (28 - shift)) % (1 << 28));
        permute(c_and_d[0] << 28 | c_and_d[1], 56, PC2)
    });
    let inverse_ip: Vec<u8> = (1..=64).map(|bit| IP.iter().position(|&from| from == bit).unwrap() as u8 + 1).collect();
    Box::new(move |direction, block| {
        let permuted = permute(big_endian(block), 64, IP);
        let (mut l, mut r) = (permuted >> 32, permuted % (1 << 32));
        for n in 0..16 {
            (l, r) = (r, l ^ f(r, schedule[if direction == Encrypt { n } else { 15 - n }]));
        }
        permute(r << 32 | l, 64, inverse_ip.iter().copied()).to_be_bytes().to_vec()
    })
}

pub fn ede(k1: &[u8], k2: &[u8], k3: &[u8]) -> Permutation {
    let [des1, des2, des3] = [k1, k2, k3].map(keyed);
    Box::new(move |direction, block| match direction {
        Encrypt => des3(Encrypt, &des2(Decrypt, &des1(Encrypt, block))),
        Decrypt => des1(Decrypt, &des2(Encrypt, &des3(Decrypt, block))),
    })
}

pub fn whitened(w_in: &[u8], key: &[u8], w_out: &[u8]) -> Permutation {
    let (w_in, des, w_out) = (w_in.to_vec(), keyed(key), w_out.to_vec());
    Box::new(move |direction, block| match direction {
        Encrypt => xor(&des(Encrypt, &xor(block, &w_in)), &w_out),
        Decrypt => xor(&des(Decrypt, &xor(block, &w_out)), &w_in),
    })
}

pub fn inner_cbc(direction: Direction, key: &[u8], iv: &[u8], message: &[u8]) -> Vec<u8> {
    let pass = |i: usize, direction, message: &[u8]| {
        modes::apply(&keyed(&key[8 * i..][..8]), 8, Mode::Cbc, direction, &iv[8 * i..][..8], message)
    };
    match direction {
        Encrypt => pass(2, Encrypt, &pass(1, Decrypt, &pass(0, Encrypt, message))),
        Decrypt => pass(0, Decrypt, &pass(1, Encrypt, &pass(2, Decrypt, message))),
    }
}
