//! Triple DES with inner CBC (Ellison, 1993), as in SSH-1: three whole CBC passes, the middle one a CBC decryption.

use ciphergauge_catalog::Direction::{Decrypt, Encrypt};
use ciphergauge_catalog::{Buffers, Cipher, Direction, Mode, Outcome};

use super::Construction;
use crate::block::request::{Request, Variant};
use crate::bytes::exactly;

pub(crate) struct InnerCbc {
    /// In the order in which they run, each with the place of its eight bytes in the key and in the IV.
    passes: [(usize, Box<dyn Cipher>); 3],
}

impl InnerCbc {
    pub(crate) fn new(direction: Direction, variant: Variant) -> Outcome<Self> {
        let pass = |direction| super::cipher(Construction::Single, Request { mode: Mode::Cbc, direction, variant });
        let passes = match direction {
            Encrypt => [(0, pass(Encrypt)?), (8, pass(Decrypt)?), (16, pass(Encrypt)?)],
            Decrypt => [(16, pass(Decrypt)?), (8, pass(Encrypt)?), (0, pass(Decrypt)?)],
        };
        Ok(Self { passes })
    }
}

impl Cipher for InnerCbc {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        let key = exactly::<24>("key", key)?;
        self.passes.iter_mut().try_for_each(|(place, pass)| pass.set_key(&key[*place..][..8]))
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        let iv = exactly::<24>("IV", iv)?;
        self.passes.iter_mut().try_for_each(|(place, pass)| pass.start(&iv[*place..][..8]))
    }

    fn process(&mut self, mut piece: Buffers<'_>) -> Outcome {
        let [(_, first), later @ ..] = &mut self.passes;
        first.process(piece.reborrow())?;
        later.iter_mut().try_for_each(|(_, pass)| pass.process(piece.get_out().into()))
    }
}
