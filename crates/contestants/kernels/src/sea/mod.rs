//! SEA(n,b) (Standaert, Piret, Gershenfeld and Quisquater, 2006), as `docs/kernels.md` defines it.
//!
//! No published known answer exists, so this may not interoperate with any other SEA.

mod round;
mod scalar;
mod sliced;
mod word;

use ciphergauge_catalog::{Cipher, Fault, Outcome};

use self::scalar::Sea;
use self::sliced::SlicedSea;
use crate::block::Tier;
use crate::block::request::Request;

pub(crate) fn cipher(block_bits: usize, word_bits: usize, request: Request) -> Outcome<Box<dyn Cipher>> {
    macro_rules! sizes {
        ($($word:ty: $($bits:literal)+;)+) => {$($(
            if (block_bits, word_bits) == ($bits, <$word>::BITS as usize) {
                let scalar = Sea::<$word, { $bits / 2 / <$word>::BITS as usize }, { $bits / 8 }>::new();
                let rounds = scalar.round_keys.len();
                return request.build(scalar, |proofs| {
                    let narrow_blocks = 32 / size_of::<$word>();
                    [
                        // Two groups of blocks fit in the registers only if a block has at most twelve words.
                        proofs.avx512.filter(|_| $bits / <$word>::BITS <= 12).map(|avx512| {
                            Tier::new(SlicedSea::<_, _, _, _, 2>::new(avx512, rounds), 2 * narrow_blocks + 2)
                        }),
                        proofs.avx512.map(|avx512| Tier::new(SlicedSea::<_, _, _, _, 1>::new(avx512, rounds), narrow_blocks + 1)),
                        proofs.avx2.map(|avx2| Tier::new(SlicedSea::<_, _, _, _, 1>::new(avx2, rounds), 2)),
                    ]
                });
            }
        )+)+};
    }
    sizes! {
        u8: 48 96 144 192 240 288 336 384;
        u16: 96 192 288 384;
        u32: 192 384;
        u64: 384;
    }
    Err(Fault::unsupported(
        "SEA takes words of 8, 16, 32 or 64 bits, and blocks of a multiple of 6 words up to 384 bits",
    ))
}
