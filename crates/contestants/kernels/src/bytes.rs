//! Fixed-size views of keys, IVs and buffers.

use ciphergauge_catalog::{Buffers, Fault, Outcome};

/// Views a key or an IV as an array; `what` names it in the error.
#[inline]
pub(crate) fn exactly<'a, const N: usize>(what: &str, bytes: &'a [u8]) -> Outcome<&'a [u8; N]> {
    bytes.try_into().map_err(|_| wrong_length(what, N, bytes.len()))
}

#[cold]
fn wrong_length(what: &str, wanted: usize, given: usize) -> Fault {
    Fault::unsupported(format!("the {what} must have {wanted} bytes, not {given}"))
}

pub(crate) const LINE_BYTES: usize = 64;

/// Skips to the start of a cache line, so that no vector straddles two. Allocate `LINE_BYTES` to spare.
#[inline(always)]
pub(crate) fn line_aligned(memory: &mut [u8]) -> &mut [u8] {
    let skipped = memory.as_ptr().addr().wrapping_neg() % LINE_BYTES;
    &mut memory[skipped..]
}

/// Splits off as many whole units as there are.
#[inline(always)]
pub(crate) fn split_whole(buffers: Buffers<'_>, unit: usize) -> (Buffers<'_>, Buffers<'_>) {
    let whole = buffers.len() - buffers.len() % unit;
    buffers.split_at(whole)
}

/// Cuts buffers into pieces of `size` bytes; the last may be shorter.
#[inline(always)]
pub(crate) fn pieces(buffers: Buffers<'_>, size: usize) -> impl Iterator<Item = Buffers<'_>> {
    let mut rest = Some(buffers);
    std::iter::from_fn(move || {
        let buffers = rest.take().filter(|rest| !rest.is_empty())?;
        let length = size.min(buffers.len());
        let (piece, after) = buffers.split_at(length);
        rest = Some(after);
        Some(piece)
    })
}

/// Writes `transform` of each whole `N`-byte chunk of the input, in order. Gives back what is left over.
#[inline(always)]
pub(crate) fn map_chunks<const N: usize>(
    mut buffers: Buffers<'_>,
    mut transform: impl FnMut([u8; N]) -> [u8; N],
) -> Buffers<'_> {
    for index in 0..buffers.len() / N {
        let chunk = transform(buffers.get_in().as_chunks().0[index]);
        buffers.get_out().as_chunks_mut().0[index] = chunk;
    }
    split_whole(buffers, N).1
}

#[inline(always)]
pub(crate) fn xor<const N: usize>(mut left: [u8; N], right: [u8; N]) -> [u8; N] {
    xor_into(&mut left, &right);
    left
}

#[inline(always)]
pub(crate) fn xor_into(target: &mut [u8], other: &[u8]) {
    target.iter_mut().zip(other).for_each(|(target, other)| *target ^= other);
}
