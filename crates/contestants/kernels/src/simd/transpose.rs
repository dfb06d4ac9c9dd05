//! Turns blocks into slices, which hold the same word, byte or bit of many blocks, and back.
#![deny(unsafe_code)]

use ciphergauge_catalog::Buffers;

use super::{Mask, Simd, Vector, Ymm, Zmm};
use crate::bytes::pieces;

/// Interleaves the bytes of row `i` and row `i + 4` into rows `2i` and `2i + 1`.
///
/// Number each byte of a part by its row's bits followed by its column's: this rotates that number left by one bit.
#[inline(always)]
fn riffle(rows: &mut [Ymm; 8]) {
    let old = *rows;
    for i in 0..4 {
        (rows[2 * i], rows[2 * i + 1]) = old[i].interleave(old[i + 4], 1);
    }
}

/// A group is eight vectors of 8-byte blocks.
#[inline(always)]
pub(crate) fn load_group<S: Simd>(simd: S, group: &[u8]) -> [S::Vector; 8] {
    let (mut rows, group) = ([simd.zero(); 8], &group[..8 * S::BYTES]);
    for (index, row) in rows.iter_mut().enumerate() {
        *row = simd.load(&group[index * S::BYTES..]);
    }
    rows
}

#[inline(always)]
pub(crate) fn store_group<V: Vector>(rows: [V; 8], group: &mut [u8]) {
    let group = &mut group[..size_of_val(&rows)];
    for (index, row) in rows.iter().enumerate() {
        row.store(&mut group[index * size_of::<V>()..]);
    }
}

/// Each `unslice` undoes its `slice`. The order of the blocks within a slice differs between instruction sets.
pub(crate) trait Slicing: Sized {
    /// Gives vector `i` byte `i` of each block of a group.
    fn slice_bytes(rows: [Self; 8]) -> [Self; 8];

    fn unslice_bytes(slices: [Self; 8]) -> [Self; 8];

    /// Gives vector `i` bit `i` of every byte, where bit 0 is the most significant.
    fn slice_bits(rows: [Self; 8]) -> [Self; 8];

    fn unslice_bits(slices: [Self; 8]) -> [Self; 8];
}

impl Slicing for Ymm {
    /// Of a byte's seven-bit number, the lowest three move to the top.
    #[inline(always)]
    fn slice_bytes(rows: [Self; 8]) -> [Self; 8] {
        let mut rows = Self::unslice_bytes(rows);
        riffle(&mut rows);
        rows
    }

    /// Rotating a seven-bit number seven times restores it.
    #[inline(always)]
    fn unslice_bytes(mut rows: [Self; 8]) -> [Self; 8] {
        riffle(&mut rows);
        riffle(&mut rows);
        riffle(&mut rows);
        rows
    }

    /// In every byte position, exchanges bit `i` of row `j` with bit `j` of row `i`.
    #[inline(always)]
    fn slice_bits(mut rows: [Self; 8]) -> [Self; 8] {
        exchange_bits::<1>(&mut rows, 0x55);
        exchange_bits::<2>(&mut rows, 0x33);
        exchange_bits::<4>(&mut rows, 0x0f);
        rows
    }

    #[inline(always)]
    fn unslice_bits(slices: [Self; 8]) -> [Self; 8] {
        Self::slice_bits(slices)
    }
}

/// The four pairs of eight rows that lie `distance` apart.
#[inline(always)]
fn pair_of_rows(pair: usize, distance: usize) -> (usize, usize) {
    let first = pair / distance * 2 * distance + pair % distance;
    (first, first + distance)
}

#[inline(always)]
fn exchange_bits<const DISTANCE: i32>(rows: &mut [Ymm; 8], mask: u8) {
    let mask = rows[0].simd().splat8(mask);
    for pair in 0..4 {
        let (first, second) = pair_of_rows(pair, DISTANCE as usize);
        let difference = (rows[second].right64::<DISTANCE>() ^ rows[first]) & mask;
        rows[first] = rows[first] ^ difference;
        rows[second] = rows[second] ^ difference.left64::<DISTANCE>();
    }
}

impl Slicing for Zmm {
    /// In every 64-bit lane, exchanges byte `i` of row `j` with byte `j` of row `i`.
    #[inline(always)]
    fn slice_bytes(mut rows: [Self; 8]) -> [Self; 8] {
        exchange_bytes(&mut rows, 1, 0x5555_5555_5555_5555);
        exchange_bytes(&mut rows, 2, 0x3333_3333_3333_3333);
        exchange_bytes(&mut rows, 4, 0x0f0f_0f0f_0f0f_0f0f);
        rows
    }

    #[inline(always)]
    fn unslice_bytes(slices: [Self; 8]) -> [Self; 8] {
        Self::slice_bytes(slices)
    }

    #[inline(always)]
    fn slice_bits(rows: [Self; 8]) -> [Self; 8] {
        Self::slice_bytes(transpose_lanes(rows))
    }

    #[inline(always)]
    fn unslice_bits(slices: [Self; 8]) -> [Self; 8] {
        transpose_lanes(Self::unslice_bytes(slices))
    }
}

#[inline(always)]
fn exchange_bytes(rows: &mut [Zmm; 8], distance: usize, lower: Mask) {
    // The compiler would join a known pattern and its mask in a look-up in two vectors, which Intel's cores do slowly.
    let pattern = rows[0].simd().table(&std::array::from_fn(|byte| (byte ^ distance) as u8)).opaque();
    for pair in 0..4 {
        let (first, second) = pair_of_rows(pair, distance);
        (rows[first], rows[second]) = (
            rows[first].shuffle_in(!lower, rows[second], pattern),
            rows[second].shuffle_in(lower, rows[first], pattern),
        );
    }
}

/// Transposes the 8 by 8 bits of every 64-bit lane, by taking the lane as a matrix and multiplying the identity by it.
#[inline(always)]
fn transpose_lanes(mut rows: [Zmm; 8]) -> [Zmm; 8] {
    let identity = rows[0].simd().splat64(0x0102_0408_1020_4080);
    for row in &mut rows {
        *row = identity.multiply_bits(*row);
    }
    rows
}

/// Applies `cipher`, an `#[inline(always)]` closure, to the byte slices of each `GROUPS` groups.
#[inline(always)]
pub(crate) fn map_byte_slices<S: Simd, const GROUPS: usize>(
    simd: S,
    batches: Buffers<'_>,
    cipher: impl Fn([[S::Vector; 8]; GROUPS]) -> [[S::Vector; 8]; GROUPS],
) {
    simd.run(
        #[inline(always)]
        || {
            for mut batch in pieces(batches, GROUPS * 8 * S::BYTES) {
                let mut groups = [[simd.zero(); 8]; GROUPS];
                for (index, slices) in groups.iter_mut().enumerate() {
                    *slices = Slicing::slice_bytes(load_group(simd, &batch.get_in()[index * 8 * S::BYTES..]));
                }
                for (index, &slices) in cipher(groups).iter().enumerate() {
                    store_group(Slicing::unslice_bytes(slices), &mut batch.get_out()[index * 8 * S::BYTES..]);
                }
            }
        },
    );
}
