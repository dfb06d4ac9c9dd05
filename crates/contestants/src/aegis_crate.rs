//! The `aegis` crate, which is the C code of libaegis.
#![allow(unsafe_code)]

use ciphergauge_catalog::{Aead, AeadCipher, Algorithm, Buffers, Direction, Fault, Instance, Outcome};
use ciphergauge_worker::{Adapter, Identity};

const TAG_BYTES: usize = 32;

pub(crate) struct Aegis;

impl Adapter for Aegis {
    fn identity(&self) -> Identity {
        Identity::compiled_in("aegis", "0.9.23")
    }

    fn instance(&self, algorithm: &Algorithm, _: Direction) -> Outcome<Instance> {
        Ok(Instance::Aead(match algorithm {
            Algorithm::Aead(AeadCipher::Aegis128L) => Box::new(Key([0; 16])),
            Algorithm::Aead(AeadCipher::Aegis256) => Box::new(Key([0; 32])),
            _ => return Err(Fault::unsupported("the aegis crate has only AEGIS")),
        }))
    }
}

/// There is nothing to work out from it beforehand.
struct Key<const BYTES: usize>([u8; BYTES]);

#[inline]
fn sized<const BYTES: usize>(bytes: &[u8]) -> Outcome<&[u8; BYTES]> {
    bytes.try_into().map_err(|_| Fault::unsupported("the library does not take this key, nonce or tag length"))
}

/// The input, unless it is the output too.
#[inline]
fn parts(mut message: Buffers<'_>) -> (Option<&[u8]>, &mut [u8]) {
    let (length, is_in_place) = (message.len(), message.get_in().as_ptr() == message.get_out().as_ptr());
    let (input, output) = message.into_raw();
    // SAFETY: both hold `length` bytes, and they are either one buffer or apart.
    unsafe {
        (
            (!is_in_place).then(|| std::slice::from_raw_parts(input, length)),
            std::slice::from_raw_parts_mut(output, length),
        )
    }
}

macro_rules! aead {
    ($bytes:literal, $cipher:ty) => {
        impl Aead for Key<$bytes> {
            fn set_key(&mut self, key: &[u8]) -> Outcome {
                sized(key).map(|key| self.0 = *key)
            }

            fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
                let cipher = sized::<TAG_BYTES>(tag).and(sized(nonce)).map(|nonce| <$cipher>::new(&self.0, nonce))?;
                tag.copy_from_slice(&match parts(message) {
                    (None, text) => cipher.encrypt_in_place(text, aad),
                    (Some(input), output) => {
                        let mut running = cipher.encryptor(aad);
                        running.update(input, output);
                        running.finalize()
                    }
                });
                Ok(())
            }

            fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
                let (cipher, tag) = (<$cipher>::new(&self.0, sized(nonce)?), sized(tag)?);
                match parts(message) {
                    (None, text) => cipher.decrypt_in_place(text, tag, aad),
                    (Some(input), output) => {
                        let mut running = cipher.decryptor(aad, output);
                        running.update(input).and_then(|()| running.finalize(tag).map(drop))
                    }
                }
                .map_err(|_| Fault::Refused)
            }
        }
    };
}
aead!(16, aegis::aegis128l::Aegis128L<TAG_BYTES>);
aead!(32, aegis::aegis256::Aegis256<TAG_BYTES>);
