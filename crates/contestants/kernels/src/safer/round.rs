//! SAFER's rounds, written once for one block's bytes and for slices of many blocks.

use std::ops::BitXor;

use crate::codegen::unroll;

/// A byte of one block, or the same byte of many.
pub(super) trait Operand: Copy + BitXor<Output = Self> {
    type Key: Copy;

    fn from_key(key: Self::Key) -> Self;

    fn plus(self, other: Self) -> Self;

    fn minus(self, other: Self) -> Self;

    fn exp(self) -> Self;

    fn log(self) -> Self;
}

/// The bytes that take their first subkey by XOR and pass through `exp`. The rest add it and pass through `log`.
#[inline(always)]
fn takes_exp(byte: usize) -> bool {
    matches!(byte, 0 | 3 | 4 | 7)
}

#[inline(always)]
pub(super) fn encrypt<X: Operand>(mut x: [X; 8], subkeys: &[[X::Key; 8]]) -> [X; 8] {
    let (last, rounds) = subkeys.split_last().expect("there are 2r + 1 subkeys");
    for [first, second] in rounds.as_chunks().0 {
        x = add_key(x, first);
        unroll!(i in [0 1 2 3 4 5 6 7] {
            let key = X::from_key(second[i]);
            x[i] = if takes_exp(i) { x[i].exp().plus(key) } else { x[i].log() ^ key };
        });
        x = transform(shuffle(transform(shuffle(transform(x)))));
    }
    add_key(x, last)
}

#[inline(always)]
pub(super) fn decrypt<X: Operand>(mut x: [X; 8], subkeys: &[[X::Key; 8]]) -> [X; 8] {
    let (last, rounds) = subkeys.split_last().expect("there are 2r + 1 subkeys");
    x = remove_key(x, last);
    for [first, second] in rounds.as_chunks().0.iter().rev() {
        x = untransform(unshuffle(untransform(unshuffle(untransform(x)))));
        unroll!(i in [0 1 2 3 4 5 6 7] {
            let key = X::from_key(second[i]);
            x[i] = if takes_exp(i) { x[i].minus(key).log() } else { (x[i] ^ key).exp() };
        });
        x = remove_key(x, first);
    }
    x
}

#[inline(always)]
fn add_key<X: Operand>(mut x: [X; 8], key: &[X::Key; 8]) -> [X; 8] {
    for i in 0..8 {
        let key = X::from_key(key[i]);
        x[i] = if takes_exp(i) { x[i] ^ key } else { x[i].plus(key) };
    }
    x
}

#[inline(always)]
fn remove_key<X: Operand>(mut x: [X; 8], key: &[X::Key; 8]) -> [X; 8] {
    for i in 0..8 {
        let key = X::from_key(key[i]);
        x[i] = if takes_exp(i) { x[i] ^ key } else { x[i].minus(key) };
    }
    x
}

/// The pseudo-Hadamard transform: each pair (u, v) becomes (2u + v, u + v).
#[inline(always)]
fn transform<X: Operand>(mut x: [X; 8]) -> [X; 8] {
    for [u, v] in x.as_chunks_mut().0 {
        *v = v.plus(*u);
        *u = u.plus(*v);
    }
    x
}

#[inline(always)]
fn untransform<X: Operand>(mut x: [X; 8]) -> [X; 8] {
    for [u, v] in x.as_chunks_mut().0 {
        *u = u.minus(*v);
        *v = v.minus(*u);
    }
    x
}

#[inline(always)]
fn shuffle<X: Copy>(x: [X; 8]) -> [X; 8] {
    [x[0], x[2], x[4], x[6], x[1], x[3], x[5], x[7]]
}

#[inline(always)]
fn unshuffle<X: Copy>(x: [X; 8]) -> [X; 8] {
    [x[0], x[4], x[1], x[5], x[2], x[6], x[3], x[7]]
}
