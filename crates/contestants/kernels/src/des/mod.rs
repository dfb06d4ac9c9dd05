//! DES (FIPS 46-3) and the ciphers made from it. Broken: a 56-bit key can be searched.

mod circuits;
pub(crate) mod inner_cbc;
mod scalar;
mod schedule;
mod sliced;
mod standard;

use ciphergauge_catalog::{Cipher, Outcome};

pub(crate) use self::scalar::Construction;
use self::scalar::Des;
use self::schedule::RoundKeys;
use self::sliced::SlicedDes;
use crate::block::Tier;
use crate::block::request::Request;

pub(crate) fn cipher(construction: Construction, request: Request) -> Outcome<Box<dyn Cipher>> {
    let passes = if matches!(construction, Construction::TwoKeyEde | Construction::ThreeKeyEde) { 3 } else { 1 };
    let scalar = Des { construction, passes: vec![RoundKeys::default(); passes].into(), whitening: [[0; 2]; 2] };
    request.build(scalar, |proofs| {
        [
            proofs.avx512.map(|avx512| Tier::new(SlicedDes::<_, 2>::new(avx512, passes), 778)),
            proofs.avx512.map(|avx512| Tier::new(SlicedDes::<_, 1>::new(avx512, passes), 266)),
            proofs.avx2.map(|avx2| Tier::new(SlicedDes::<_, 1>::new(avx2, passes), 29)),
        ]
    })
}
