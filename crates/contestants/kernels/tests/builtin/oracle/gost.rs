//! GOST 28147-89 a nibble at a time, and Magma as a change of byte order.

#[path = "../../../src/gost/s_boxes.rs"]
mod s_boxes;

use ciphergauge_catalog::{Direction, GostSbox};

use super::{Permutation, little_endian_words};

pub fn keyed(set: GostSbox, key: &[u8]) -> Permutation {
    let k = little_endian_words(key);
    let f = move |x: u32| {
        (0..8)
            .map(|j| u32::from(s_boxes::s_box(set, j, (x >> (4 * j)) as usize % 16)) << (4 * j))
            .sum::<u32>()
            .rotate_left(11)
    };
    Box::new(move |direction, block| {
        let (up, down) = ([0, 1, 2, 3, 4, 5, 6, 7], [7, 6, 5, 4, 3, 2, 1, 0]);
        let order = if direction == Direction::Encrypt { [up, up, up, down] } else { [up, down, down, down] };
        let words = little_endian_words(block);
        let (mut n1, mut n2) = (words[0], words[1]);
        for i in order.concat() {
            (n1, n2) = (n2 ^ f(n1.wrapping_add(k[i])), n1);
        }
        [n2, n1].map(u32::to_le_bytes).concat()
    })
}

pub fn magma(key: &[u8]) -> Permutation {
    let reversed = |bytes: &[u8]| bytes.iter().rev().copied().collect::<Vec<_>>();
    let gost = keyed(GostSbox::Z, &key.chunks(4).flat_map(reversed).collect::<Vec<_>>());
    Box::new(move |direction, block| reversed(&gost(direction, &reversed(block))))
}
