//! Adiantum and HCTR2. RustCrypto has neither; the crates `adiantum` and `hctr2-rs` build them from its ciphers.

use chacha20::{XChaCha12, XChaCha20};
use ciphergauge_catalog::{Buffers, Cipher, Direction, Fault, Instance, Outcome, WideCipher};
use hctr2_rs::{Hctr2_128, Hctr2_256};

use crate::faults::{absent, keyed, ready, sized, wrong_length};

/// A keyed cipher, which is given a message and its tweak.
type Transform = Box<dyn FnMut(Buffers<'_>, &[u8]) -> Outcome + Send>;
type Schedule = fn(&[u8], Direction) -> Outcome<Transform>;

macro_rules! adiantum {
    ($stream:ty) => {
        |key, direction| {
            let cipher = keyed::<adiantum::Cipher<$stream, aes::Aes256>>(key)?;
            Ok(Box::new(move |text, tweak| {
                if text.len() > 4096 || !text.len().is_multiple_of(16) {
                    return Err(Fault::unsupported("the adiantum crate takes multiples of 16 bytes, up to 4 KiB"));
                }
                match direction {
                    Direction::Encrypt => cipher.encrypt(text.into_out_with_copied_in(), tweak),
                    Direction::Decrypt => cipher.decrypt(text.into_out_with_copied_in(), tweak),
                }
                Ok(())
            }))
        }
    };
}

macro_rules! hctr2 {
    ($cipher:ty) => {
        |key, direction| {
            let key = Some(key).filter(|key| key.len() == <$cipher>::KEY_LENGTH).ok_or_else(|| wrong_length("key"))?;
            let (cipher, mut input) = (<$cipher>::new(key), Vec::new());
            Ok(Box::new(move |mut text, tweak| {
                text.get_in().clone_into(&mut input);
                match direction {
                    Direction::Encrypt => cipher.encrypt(&input, tweak, text.get_out()),
                    Direction::Decrypt => cipher.decrypt(&input, tweak, text.get_out()),
                }
                .map_err(|_| wrong_length("message"))
            }))
        }
    };
}

pub(crate) fn instance(cipher: WideCipher, direction: Direction) -> Outcome<Instance> {
    let schedule: Schedule = match cipher {
        WideCipher::Adiantum => adiantum!(XChaCha12),
        WideCipher::Adiantum20 => adiantum!(XChaCha20),
        WideCipher::Hctr2 { key_bits: 128 } => hctr2!(Hctr2_128),
        WideCipher::Hctr2 { key_bits: 256 } => hctr2!(Hctr2_256),
        WideCipher::Hctr2 { .. } => return Err(absent()),
    };
    Ok(Instance::Cipher(Box::new(WideBlock { schedule, direction, transform: None, tweak: [0; 32] })))
}

struct WideBlock {
    schedule: Schedule,
    direction: Direction,
    transform: Option<Transform>,
    tweak: [u8; 32],
}

impl Cipher for WideBlock {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        (self.schedule)(key, self.direction).map(|transform| self.transform = Some(transform))
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        sized(iv, "tweak").map(|tweak| self.tweak = tweak)
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        if piece.len() < 16 {
            Err(wrong_length("message"))
        } else {
            ready(self.transform.as_mut())?(piece, &self.tweak)
        }
    }

    fn copies_input(&self) -> bool {
        true
    }
}
