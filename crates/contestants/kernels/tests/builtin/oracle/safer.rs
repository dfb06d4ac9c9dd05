//! SAFER K-64, with bytes and subkeys numbered from 1 as Massey numbers them.

use std::num::Wrapping;
use std::sync::LazyLock;

use ciphergauge_catalog::Direction;

use super::Permutation;

type Byte = Wrapping<u8>;
/// Element 0 is not used.
type Block = [Byte; 9];

const GROUP_A: [usize; 4] = [1, 4, 5, 8];
const GROUP_B: [usize; 4] = [2, 3, 6, 7];

static POWERS: LazyLock<Vec<u8>> =
    LazyLock::new(|| (0..256).map(|x| (0..x).fold(1, |power, _| power * 45 % 257) as u8).collect());

fn e(x: Byte) -> Byte {
    Wrapping(POWERS[usize::from(x.0)])
}

fn l(y: Byte) -> Byte {
    Wrapping(POWERS.iter().position(|&power| power == y.0).unwrap() as u8)
}

fn numbered(bytes: &[u8]) -> Block {
    std::array::from_fn(|j| Wrapping(bytes[j.saturating_sub(1)]))
}

fn subkey(key: Block, i: usize) -> Block {
    let bias = |j| if i == 1 { Wrapping(0) } else { e(e(Wrapping((9 * i + j) as u8))) };
    std::array::from_fn(|j| Wrapping(key[j].0.rotate_left(3 * (i as u32 - 1))) + bias(j))
}

fn by_group(x: &mut Block, k: Block, a: impl Fn(Byte, Byte) -> Byte, b: impl Fn(Byte, Byte) -> Byte) {
    GROUP_A.into_iter().for_each(|j| x[j] = a(x[j], k[j]));
    GROUP_B.into_iter().for_each(|j| x[j] = b(x[j], k[j]));
}

/// P, Q, P, Q, P.
fn linear_layer(x: &mut Block, p: impl Fn(Byte, Byte) -> (Byte, Byte), q: [usize; 9]) {
    for level in 1..=3 {
        for j in [1, 3, 5, 7] {
            (x[j], x[j + 1]) = p(x[j], x[j + 1]);
        }
        if level < 3 {
            *x = q.map(|j| x[j]);
        }
    }
}

pub fn keyed(r: usize, key: &[u8]) -> Permutation {
    let key = numbered(key);
    Box::new(move |direction, block| {
        let mut x = numbered(block);
        if direction == Direction::Encrypt {
            for i in 1..=r {
                by_group(&mut x, subkey(key, 2 * i - 1), |x, k| x ^ k, |x, k| x + k);
                by_group(&mut x, subkey(key, 2 * i), |x, k| e(x) + k, |x, k| l(x) ^ k);
                linear_layer(&mut x, |u, v| (u + u + v, u + v), [0, 1, 3, 5, 7, 2, 4, 6, 8]);
            }
            by_group(&mut x, subkey(key, 2 * r + 1), |x, k| x ^ k, |x, k| x + k);
        } else {
            by_group(&mut x, subkey(key, 2 * r + 1), |x, k| x ^ k, |x, k| x - k);
            for i in (1..=r).rev() {
                linear_layer(&mut x, |u, v| (u - v, v + v - u), [0, 1, 5, 2, 6, 3, 7, 4, 8]);
                by_group(&mut x, subkey(key, 2 * i), |x, k| l(x - k), |x, k| e(x ^ k));
                by_group(&mut x, subkey(key, 2 * i - 1), |x, k| x ^ k, |x, k| x - k);
            }
        }
        x[1..].iter().map(|byte| byte.0).collect()
    })
}
