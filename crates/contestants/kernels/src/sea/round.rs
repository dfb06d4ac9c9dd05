//! SEA's rounds, written once for one block's words and for slices of many blocks.

use std::ops::{BitAnd, BitOr, BitXor};

/// A word `W` of one block, or the same word of many.
pub(super) trait Operand<W>:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    type Key: Copy;

    fn add_key(self, key: Self::Key) -> Self;

    #[inline(always)]
    fn xor_and(self, a: Self, b: Self) -> Self {
        self ^ (a & b)
    }

    fn rotate_left_once(self) -> Self;

    fn rotate_right_once(self) -> Self;
}

/// Runs every round, of which there is an odd number, and exchanges the halves.
#[inline(always)]
pub(super) fn feistel<W, X: Operand<W>, const H: usize, const DECRYPT: bool>(
    [mut left, mut right]: [[X; H]; 2],
    round_keys: &[[X::Key; H]],
) -> [[X; H]; 2] {
    left = round::<W, X, H, DECRYPT>(left, right, &round_keys[0]);
    for [first, second] in round_keys[1..].as_chunks().0 {
        right = round::<W, X, H, DECRYPT>(right, left, first);
        left = round::<W, X, H, DECRYPT>(left, right, second);
    }
    [left, right]
}

#[inline(always)]
fn round<W, X: Operand<W>, const H: usize, const DECRYPT: bool>(
    target: [X; H],
    source: [X; H],
    key: &[X::Key; H],
) -> [X; H] {
    let mixed = mix(source, key);
    if DECRYPT { rotate_words_down(xor_words(target, mixed)) } else { xor_words(rotate_words_up(target), mixed) }
}

/// Adds the key, then applies the S-box and the bit rotations to each three words.
#[inline(always)]
pub(super) fn mix<W, X: Operand<W>, const H: usize>(mut half: [X; H], key: &[X::Key; H]) -> [X; H] {
    for triple in 0..H / 3 {
        let at = 3 * triple;
        let (a, b, c) =
            (half[at].add_key(key[at]), half[at + 1].add_key(key[at + 1]), half[at + 2].add_key(key[at + 2]));
        let a = a.xor_and(b, c);
        let b = b.xor_and(a, c);
        let c = c ^ (a | b);
        (half[at], half[at + 1], half[at + 2]) = (a.rotate_right_once(), b, c.rotate_left_once());
    }
    half
}

#[inline(always)]
pub(super) fn xor_words<X: Copy + BitXor<Output = X>, const H: usize>(mut half: [X; H], other: [X; H]) -> [X; H] {
    for index in 0..H {
        half[index] = half[index] ^ other[index];
    }
    half
}

#[inline(always)]
pub(super) fn rotate_words_up<X: Copy, const H: usize>(half: [X; H]) -> [X; H] {
    std::array::from_fn(|index| half[(index + H - 1) % H])
}

#[inline(always)]
fn rotate_words_down<X: Copy, const H: usize>(half: [X; H]) -> [X; H] {
    std::array::from_fn(|index| half[(index + 1) % H])
}
