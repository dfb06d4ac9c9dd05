//! Blowfish as Schneier states it, with pi from another series than the kernel's.

use std::sync::LazyLock;

use ciphergauge_catalog::Direction;

use super::{Permutation, big_endian};

/// Pi = 2 + 1/3 (2 + 2/5 (2 + 3/7 (2 + ...))) in base 2^32, without its integer part. Each term gives a bit.
static PI: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut digits = vec![0_u64; 1 + 18 + 4 * 256 + 2];
    let bits = 32 * digits.len();
    for k in (1..bits).rev() {
        let mut remainder = 0;
        // The terms around this one halve its error k times, so it needs that many bits fewer.
        for digit in digits.iter_mut().take((bits - k) / 32 + 2) {
            let dividend = (remainder << 32) + *digit * k as u64;
            (*digit, remainder) = (dividend / (2 * k as u64 + 1), dividend % (2 * k as u64 + 1));
        }
        digits[0] += 2;
    }
    for i in (1..digits.len()).rev() {
        digits[i - 1] += digits[i] >> 32;
    }
    digits[1..].iter().map(|&digit| digit as u32).collect()
});

struct Blowfish {
    p: Vec<u32>,
    s: Vec<Vec<u32>>,
}

impl Blowfish {
    fn f(&self, x: u32) -> u32 {
        let [a, b, c, d] = x.to_be_bytes().map(usize::from);
        (self.s[0][a].wrapping_add(self.s[1][b]) ^ self.s[2][c]).wrapping_add(self.s[3][d])
    }

    fn crypt(&self, direction: Direction, (mut xl, mut xr): (u32, u32)) -> (u32, u32) {
        let p = |i: usize| if direction == Direction::Encrypt { self.p[i - 1] } else { self.p[18 - i] };
        for i in 1..=16 {
            xl ^= p(i);
            xr ^= self.f(xl);
            (xl, xr) = (xr, xl);
        }
        (xr ^ p(18), xl ^ p(17))
    }
}

pub fn keyed(key: &[u8]) -> Permutation {
    let key_words = key.repeat(72);
    let p = PI[..18].iter().zip(key_words.chunks(4)).map(|(p, word)| p ^ big_endian(word) as u32).collect();
    let mut cipher = Blowfish { p, s: PI[18..].chunks(256).take(4).map(<[u32]>::to_vec).collect() };
    let mut block = (0, 0);
    for i in (0..18).step_by(2) {
        block = cipher.crypt(Direction::Encrypt, block);
        (cipher.p[i], cipher.p[i + 1]) = block;
    }
    for s_box in 0..4 {
        for i in (0..256).step_by(2) {
            block = cipher.crypt(Direction::Encrypt, block);
            (cipher.s[s_box][i], cipher.s[s_box][i + 1]) = block;
        }
    }
    Box::new(move |direction, block| {
        let (xl, xr) = cipher.crypt(direction, (big_endian(&block[..4]) as u32, big_endian(&block[4..]) as u32));
        [xl, xr].map(u32::to_be_bytes).concat()
    })
}
