//! GOST 28147-89, and Magma (GOST R 34.12-2015), which is the same cipher in the other byte order.

mod s_boxes;
mod scalar;
mod sliced;
mod words;

use ciphergauge_catalog::{Cipher, GostSbox, Outcome};

use self::s_boxes::s_box;
pub(crate) use self::scalar::ByteOrder;
use self::scalar::Gost;
use self::sliced::SlicedGost;
use self::words::WordGost;
use crate::block::Tier;
use crate::block::request::Request;

pub(crate) fn cipher(set: GostSbox, order: ByteOrder, request: Request) -> Outcome<Box<dyn Cipher>> {
    let tables = std::array::from_fn(|byte| {
        std::array::from_fn(|input| {
            let substituted = s_box(set, 2 * byte + 1, input >> 4) << 4 | s_box(set, 2 * byte, input);
            (u32::from(substituted) << (8 * byte)).rotate_left(11)
        })
    });
    request.build(Gost { order, key: [0; 8], tables }, |proofs| {
        [
            proofs.avx512.map(|avx512| Tier::new(WordGost::<16>::new(avx512, set, order), 209)),
            proofs.avx512.map(|avx512| Tier::new(WordGost::<8>::new(avx512, set, order), 81)),
            proofs.avx512.map(|avx512| Tier::new(WordGost::<4>::new(avx512, set, order), 33)),
            proofs.avx512.map(|avx512| Tier::new(WordGost::<2>::new(avx512, set, order), 17)),
            proofs.avx512.map(|avx512| Tier::new(WordGost::<1>::new(avx512, set, order), 2)),
            proofs.avx2.filter(|_| proofs.avx512.is_none()).map(|avx2| Tier::new(SlicedGost::new(avx2, set, order), 7)),
        ]
    })
}
