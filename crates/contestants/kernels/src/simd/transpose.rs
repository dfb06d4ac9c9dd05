//! Turns blocks into slices, which hold the same word, byte or bit of many blocks, and back.
#![deny(unsafe_code)]

use ciphergauge_catalog::Buffers;

use super::{Avx2, HALF_BYTES, VECTOR_BYTES, Vector};
use crate::bytes::pieces;

/// Interleaves the `width`-byte words of row `i` and row `i + count / 2` into rows `2i` and `2i + 1`.
///
/// Number each word of a half by its row's bits followed by its column's: this rotates that number left by one bit.
#[inline(always)]
fn riffle<const N: usize>(rows: &mut [Vector; N], count: usize, width: usize) {
    let old = *rows;
    for i in 0..count / 2 {
        (rows[2 * i], rows[2 * i + 1]) = old[i].interleave(old[i + count / 2], width);
    }
}

/// Transposes, in each half, the square of `width`-byte words that the first `16 / width` rows form.
#[inline(always)]
pub(crate) fn square(rows: &mut [Vector; HALF_BYTES], width: usize) {
    let side = HALF_BYTES / width;
    // Written out, because the compiler would keep a loop and its rows in memory.
    riffle(rows, side, width);
    if side > 2 {
        riffle(rows, side, width);
    }
    if side > 4 {
        riffle(rows, side, width);
    }
    if side > 8 {
        riffle(rows, side, width);
    }
}

/// 32 blocks of eight bytes.
pub(crate) const GROUP_BYTES: usize = 8 * VECTOR_BYTES;

#[inline(always)]
pub(crate) fn load_group(avx2: Avx2, group: &[u8; GROUP_BYTES]) -> [Vector; 8] {
    let mut rows = [avx2.zero(); 8];
    for (row, bytes) in rows.iter_mut().zip(group.as_chunks().0) {
        *row = avx2.load(bytes);
    }
    rows
}

#[inline(always)]
pub(crate) fn store_group(rows: [Vector; 8], group: &mut [u8; GROUP_BYTES]) {
    for (row, bytes) in rows.iter().zip(group.as_chunks_mut().0) {
        row.store(bytes);
    }
}

/// Gives vector `i` byte `i` of each block of a group. Of a byte's seven-bit number, the lowest three move to the top.
#[inline(always)]
pub(crate) fn slice_bytes(rows: [Vector; 8]) -> [Vector; 8] {
    let mut rows = unslice_bytes(rows);
    riffle(&mut rows, 8, 1);
    rows
}

/// Undoes [`slice_bytes`], since rotating a seven-bit number seven times restores it.
#[inline(always)]
pub(crate) fn unslice_bytes(mut rows: [Vector; 8]) -> [Vector; 8] {
    riffle(&mut rows, 8, 1);
    riffle(&mut rows, 8, 1);
    riffle(&mut rows, 8, 1);
    rows
}

/// In every byte position, exchanges bit `i` of row `j` with bit `j` of row `i`.
#[inline(always)]
pub(crate) fn bits(mut rows: [Vector; 8]) -> [Vector; 8] {
    exchange_bits::<1>(&mut rows, 0x55);
    exchange_bits::<2>(&mut rows, 0x33);
    exchange_bits::<4>(&mut rows, 0x0f);
    rows
}

#[inline(always)]
fn exchange_bits<const DISTANCE: i32>(rows: &mut [Vector; 8], mask: u8) {
    let (distance, mask) = (DISTANCE as usize, rows[0].avx2().splat8(mask));
    for pair in 0..4 {
        let low = pair / distance * 2 * distance + pair % distance;
        let difference = (rows[low].right64::<DISTANCE>() ^ rows[low + distance]) & mask;
        rows[low + distance] = rows[low + distance] ^ difference;
        rows[low] = rows[low] ^ difference.left64::<DISTANCE>();
    }
}

/// Applies `cipher`, an `#[inline(always)]` closure, to the byte slices of each group.
#[inline(always)]
pub(crate) fn map_byte_slices(avx2: Avx2, groups: Buffers<'_>, cipher: impl Fn([Vector; 8]) -> [Vector; 8]) {
    avx2.run(
        #[inline(always)]
        || {
            for mut group in pieces(groups, GROUP_BYTES) {
                let slices = cipher(slice_bytes(load_group(avx2, &group.get_in().as_chunks().0[0])));
                store_group(unslice_bytes(slices), &mut group.get_out().as_chunks_mut().0[0]);
            }
        },
    );
}
