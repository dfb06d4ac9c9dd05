//! The forgeries of an AEAD's message, a signature and a KEM's ciphertext.

use crate::{
    case::{Case, Law, Part},
    change::Change,
};

/// A sound tag that is shorter may fit a changed message by chance.
const LEAST_BINDING_TAG_BYTES: usize = 4;
/// A byte's neighbours in a fold of bytes, and of words of 16 to 128 bits.
const WORD_BYTES: [usize; 5] = [1, 2, 4, 8, 16];

fn of(part: Part, changes: impl IntoIterator<Item = Change>) -> impl Iterator<Item = Law> {
    changes.into_iter().map(move |change| Law::Forgery(part, change))
}

/// Every byte, the pairs that cancel, and the values that fool a comparison of strings.
pub(super) fn whole(part: Part, length: usize) -> impl Iterator<Item = Law> {
    let pairs = WORD_BYTES.into_iter().flat_map(|distance| Change::cancelling(0, distance));
    let strings = [Change::AfterZero, Change::ZeroFirst, Change::Fill(0), Change::Fill(0xff)];
    of(part, Change::every_byte(length, 0).chain(pairs).chain(strings))
}

/// Every bit, and every pair of bytes.
pub(super) fn exhaustive(part: Part, length: usize) -> impl Iterator<Item = Law> {
    let bits = (1..8).flat_map(move |bit| Change::every_byte(length, bit));
    let pairs =
        (0..length).flat_map(move |at| (1..length - at).flat_map(move |distance| Change::cancelling(at, distance)));
    of(part, bits.chain(pairs))
}

/// Both ends, the middle and the length.
pub(super) fn ends(part: Part, length: usize) -> impl Iterator<Item = Law> {
    let flips = [0, length / 2].map(|at| Change::Flip { at, mask: 0x80 });
    of(
        part,
        flips.into_iter().chain([
            Change::FlipLast,
            Change::AfterZero,
            Change::Append(0),
            Change::DropLast,
            Change::Clear,
        ]),
    )
}

/// Of all that an AEAD's tag vouches for.
pub(super) fn of_sealed(case: &Case) -> Vec<Law> {
    let mut laws = Vec::from_iter(of(Part::Tag, [Change::Flip { at: 0, mask: 1 }, Change::FlipLast]));
    if case.job.tag_bytes >= LEAST_BINDING_TAG_BYTES {
        laws.extend(ends(Part::Ciphertext, case.message.len()).chain(ends(Part::AssociatedData, case.job.aad.len())));
        laws.extend(of(Part::Nonce, [Change::FlipLast]));
    }
    laws
}

/// Every byte of the tag, nonce, associated data and ciphertext.
pub(super) fn of_every_sealed_byte(case: &Case) -> Vec<Law> {
    let mut laws = Vec::from_iter(whole(Part::Tag, case.job.tag_bytes));
    let parts = [(Part::Nonce, &case.job.iv), (Part::AssociatedData, &case.job.aad), (Part::Ciphertext, &case.message)];
    for (part, bytes) in parts.into_iter().filter(|_| case.job.tag_bytes >= LEAST_BINDING_TAG_BYTES) {
        laws.extend(of(part, Change::every_byte(bytes.len(), 0).chain(Change::cancelling(0, 1))));
    }
    laws
}
