//! SAFER K-64 (Massey, 1993). Its key schedule has a known weakness, which SK-64, a different cipher, removes.

mod boxes;
mod round;
mod scalar;
mod sliced;

use ciphergauge_catalog::{Cipher, Fault, Outcome};

use self::scalar::{MOST_ROUNDS, Safer};
use self::sliced::SlicedSafer;
use crate::block::Tier;
use crate::block::request::Request;

pub(crate) fn cipher(rounds: usize, request: Request) -> Outcome<Box<dyn Cipher>> {
    if !(1..=MOST_ROUNDS).contains(&rounds) {
        return Err(Fault::unsupported(format!("SAFER K-64 takes 1 to {MOST_ROUNDS} rounds")));
    }
    let subkeys = 2 * rounds + 1;
    request.build(Safer { subkeys: vec![[0; 8]; subkeys].into() }, |proofs| {
        [
            proofs.avx512.map(|avx512| Tier::new(SlicedSafer::<_, 3>::new(avx512, subkeys), 133)),
            proofs.avx512.map(|avx512| Tier::new(SlicedSafer::<_, 2>::new(avx512, subkeys), 68)),
            proofs.avx512.map(|avx512| Tier::new(SlicedSafer::<_, 1>::new(avx512, subkeys), 5)),
            proofs
                .avx2
                .filter(|_| proofs.avx512.is_none())
                .map(|avx2| Tier::new(SlicedSafer::<_, 1>::new(avx2, subkeys), 6)),
        ]
    })
}
