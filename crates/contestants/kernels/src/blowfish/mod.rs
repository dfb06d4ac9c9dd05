//! Blowfish (Schneier, 1993). Its S-boxes depend on the key, and are too large for the look-ups of AVX2.

mod scalar;
mod sliced;

use ciphergauge_catalog::{Cipher, Outcome};

use self::scalar::Blowfish;
use self::sliced::SlicedBlowfish;
use crate::block::Tier;
use crate::block::request::{Request, Variant};

pub(crate) fn cipher(request: Request) -> Outcome<Box<dyn Cipher>> {
    if request.variant == Variant::Avx2 {
        request.variant.scalar_only(())?;
    }
    request.build(Blowfish { words: [0; _] }, |proofs| {
        [
            proofs.avx512.map(|avx512| Tier::new(SlicedBlowfish::<3>::new(avx512), 152)),
            proofs.avx512.map(|avx512| Tier::new(SlicedBlowfish::<2>::new(avx512), 80)),
            proofs.avx512.map(|avx512| Tier::new(SlicedBlowfish::<1>::new(avx512), 24)),
        ]
    })
}
