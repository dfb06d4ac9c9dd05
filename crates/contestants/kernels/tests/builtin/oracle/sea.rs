//! SEA(n,b), with the S-box as a table and the key schedule in its usual form, which switches halves midway.

use ciphergauge_catalog::Direction;

use super::{Permutation, big_endian};

/// Words, the least significant first.
type Half = Vec<u64>;

pub struct Sea {
    b: usize,
    pub round_keys: Vec<Half>,
}

pub fn rounds(n: usize, b: usize) -> usize {
    let count = 3 * n / 4 + 2 * (n / (2 * b) + b / 2);
    if count.is_multiple_of(2) { count + 1 } else { count }
}

pub fn keyed(b: usize, key: &[u8]) -> Permutation {
    let sea = Sea::new(b, key);
    Box::new(move |direction, block| {
        let (left, right) = sea.after_rounds(sea.round_keys.len(), direction, block);
        [right, left].concat()
    })
}

impl Sea {
    pub fn new(b: usize, key: &[u8]) -> Self {
        let mut sea = Self { b, round_keys: Vec::new() };
        let nr = rounds(8 * key.len(), b);
        let m = nr / 2;
        let (mut kl, mut kr) = sea.split(key);
        for i in 1..=nr {
            sea.round_keys.push(if i <= m + 1 { kr.clone() } else { kl.clone() });
            if i == m + 1 {
                (kl, kr) = (kr, kl);
            }
            let mut constant = vec![0; kr.len()];
            constant[0] = if i <= m { i } else { nr - i } as u64;
            (kl, kr) = (kr.clone(), xor(kl, &word_rotation(sea.g(&kr, &constant))));
        }
        sea
    }

    /// The bytes of L and of R.
    pub fn after_rounds(&self, count: usize, direction: Direction, block: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let (mut l, mut r) = self.split(block);
        for key in &self.round_keys[..count] {
            let new = match direction {
                Direction::Encrypt => xor(word_rotation(l), &self.g(&r, key)),
                Direction::Decrypt => inverse_word_rotation(xor(l, &self.g(&r, key))),
            };
            (l, r) = (r, new);
        }
        (self.bytes(&l), self.bytes(&r))
    }

    pub fn bytes(&self, half: &[u64]) -> Vec<u8> {
        half.iter().rev().flat_map(|word| word.to_be_bytes().into_iter().skip(8 - self.b / 8)).collect()
    }

    fn split(&self, bytes: &[u8]) -> (Half, Half) {
        let words = |half: &[u8]| half.chunks(self.b / 8).rev().map(big_endian).collect();
        let (left, right) = bytes.split_at(bytes.len() / 2);
        (words(left), words(right))
    }

    fn g(&self, x: &[u64], k: &[u64]) -> Half {
        const S: [u64; 8] = [0, 5, 6, 7, 4, 3, 1, 2];
        let mut y = vec![0; x.len()];
        for t in (0..x.len()).step_by(3) {
            let (x0, x1, x2) =
                (x[t].wrapping_add(k[t]), x[t + 1].wrapping_add(k[t + 1]), x[t + 2].wrapping_add(k[t + 2]));
            for bit in 0..self.b {
                let column = S[((x0 >> bit & 1) + 2 * (x1 >> bit & 1) + 4 * (x2 >> bit & 1)) as usize];
                // The word size is a power of two, so the mask reduces modulo b.
                y[t] |= (column & 1) << ((bit + self.b - 1) & (self.b - 1));
                y[t + 1] |= (column >> 1 & 1) << bit;
                y[t + 2] |= (column >> 2) << ((bit + 1) & (self.b - 1));
            }
        }
        y
    }
}

fn xor(mut x: Half, y: &[u64]) -> Half {
    x.iter_mut().zip(y).for_each(|(x, y)| *x ^= y);
    x
}

fn word_rotation(mut x: Half) -> Half {
    x.rotate_right(1);
    x
}

fn inverse_word_rotation(mut x: Half) -> Half {
    x.rotate_left(1);
    x
}
