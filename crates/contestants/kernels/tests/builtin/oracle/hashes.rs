//! SHA-0 and the original RIPEMD, on a message that is padded as a whole.

use super::{big_endian, little_endian_words};

const INITIAL: [u32; 5] = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];

fn padded(message: &[u8], length_bytes: fn(u64) -> [u8; 8]) -> Vec<u8> {
    let mut padded = [message, &[0x80]].concat();
    while padded.len() % 64 != 56 {
        padded.push(0);
    }
    padded.extend(length_bytes(8 * message.len() as u64));
    padded
}

fn sum<const N: usize>(terms: [u32; N]) -> u32 {
    terms.into_iter().fold(0, u32::wrapping_add)
}

/// Choice, majority and parity.
fn functions(x: u32, y: u32, z: u32) -> [u32; 3] {
    [x & y | !x & z, x & y | x & z | y & z, x ^ y ^ z]
}

pub fn sha0(message: &[u8]) -> Vec<u8> {
    let mut h = INITIAL;
    for block in padded(message, u64::to_be_bytes).chunks(64) {
        let mut w: Vec<u32> = block.chunks(4).map(|word| big_endian(word) as u32).collect();
        for t in 16..80 {
            w.push(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16]);
        }
        let [mut a, mut b, mut c, mut d, mut e] = h;
        for (t, word) in w.into_iter().enumerate() {
            let (f, k) = [(0, 0x5a827999), (2, 0x6ed9eba1), (1, 0x8f1bbcdc), (2, 0xca62c1d6)][t / 20];
            (a, b, c, d, e) = (sum([a.rotate_left(5), functions(b, c, d)[f], e, word, k]), a, b.rotate_left(30), c, d);
        }
        h = [[h[0], a], [h[1], b], [h[2], c], [h[3], d], [h[4], e]].map(sum);
    }
    h.map(u32::to_be_bytes).concat()
}

pub fn ripemd0(message: &[u8]) -> Vec<u8> {
    // One hex digit for each of the 48 steps.
    const W: &str = "0123456789abcdef74d1a6f3c095e2b83a249f81e706bd5c";
    const S: &str = "befc5879bdef6798768db97f7cf97bdcbde7e9df68d6c575";
    let digit = |digits: &str, step: usize| u32::from_str_radix(&digits[step..=step], 16).unwrap();
    let [mut h0, mut h1, mut h2, mut h3, _] = INITIAL;
    for block in padded(message, u64::to_le_bytes).chunks(64) {
        let x = little_endian_words(block);
        let line = |k: [u32; 3]| {
            (0..48).fold((h0, h1, h2, h3), |(a, b, c, d), step| {
                let total = sum([a, functions(b, c, d)[step / 16], x[digit(W, step) as usize], k[step / 16]]);
                (d, total.rotate_left(digit(S, step)), b, c)
            })
        };
        let ((a, b, c, d), (a2, b2, c2, d2)) = (line([0, 0x5a827999, 0x6ed9eba1]), line([0x50a28be6, 0, 0x5c4dd124]));
        [h0, h1, h2, h3] = [[h1, c, d2], [h2, d, a2], [h3, a, b2], [h0, b, c2]].map(sum);
    }
    [h0, h1, h2, h3].map(u32::to_le_bytes).concat()
}
