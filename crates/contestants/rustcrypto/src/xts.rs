//! AES-XTS. RustCrypto has no XTS of its own; `xts-mode` is the crate that its users take.

use aes::{Aes128, Aes256};
use cipher::{BlockSizeUser, KeyInit, consts::U16};
use ciphergauge_catalog::{Buffers, Cipher, Direction, Fault, Instance, Outcome};
use xts_mode::Xts128;

use crate::{
    faults::{keyed, ready, sized},
    modes::AnyBlockCipher,
};

pub(crate) trait Aes: AnyBlockCipher + KeyInit + BlockSizeUser<BlockSize = U16> {}
impl Aes for Aes128 {}
impl Aes for Aes256 {}

pub(crate) fn instance<C: Aes>(direction: Direction) -> Instance {
    Instance::Cipher(Box::new(Xts::<C> { keys: None, tweak: [0; 16], direction }))
}

struct Xts<C> {
    keys: Option<Xts128<C>>,
    tweak: [u8; 16],
    direction: Direction,
}

impl<C: Aes> Cipher for Xts<C> {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        let (data_key, tweak_key) = key.split_at(key.len() / 2);
        self.keys = Some(Xts128::new(keyed(data_key)?, keyed(tweak_key)?));
        Ok(())
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.tweak = sized(iv, "tweak")?;
        Ok(())
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        if piece.len() < 16 {
            return Err(Fault::unsupported("XTS needs at least 16 bytes"));
        }
        let (keys, sector) = (ready(self.keys.as_ref())?, piece.into_out_with_copied_in());
        match self.direction {
            Direction::Encrypt => keys.encrypt_sector(sector, self.tweak.into()),
            Direction::Decrypt => keys.decrypt_sector(sector, self.tweak.into()),
        }
        Ok(())
    }

    fn copies_input(&self) -> bool {
        true
    }
}
