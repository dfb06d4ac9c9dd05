//! The DES S-boxes as logic circuits, from the search in `examples/des_circuits`.

mod binary;
mod ternary;

use crate::simd::{Vector, Ymm, Zmm, groups::Groups};

pub(super) trait Circuits: Vector {
    /// S(x) XOR S(0) for box `index`, which needs no NOT. Inputs and outputs are listed from the most significant bit.
    fn s_box<const G: usize>(index: usize, inputs: [Groups<Self, G>; 6]) -> [Groups<Self, G>; 4];
}

macro_rules! circuits {
    ($($vector:ident: $gates:ident),+) => {$(
        impl Circuits for $vector {
            #[inline(always)]
            fn s_box<const G: usize>(index: usize, inputs: [Groups<Self, G>; 6]) -> [Groups<Self, G>; 4] {
                match index {
                    0 => $gates::s1(inputs),
                    1 => $gates::s2(inputs),
                    2 => $gates::s3(inputs),
                    3 => $gates::s4(inputs),
                    4 => $gates::s5(inputs),
                    5 => $gates::s6(inputs),
                    6 => $gates::s7(inputs),
                    _ => $gates::s8(inputs),
                }
            }
        }
    )+};
}

circuits!(Ymm: binary, Zmm: ternary);
