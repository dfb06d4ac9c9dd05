//! Hashes, MACs, ciphers and key derivation.

use std::ffi::c_int;

use ciphergauge_catalog::{
    Aead, AeadCipher, Algorithm, BlockCipher, Buffers, Cipher, Derivation, Direction, Fault, Hash, Instance, Kdf, Mac,
    Mode, Outcome, Password,
};

use super::{api::*, key::Key};
use crate::{
    common::{Lengths, Memory, hash_or_mac, require_length, seek_by_counter},
    dynamic::Handle,
};

/// An operation that takes several calls.
struct Running {
    state: Memory,
    abort: unsafe extern "C" fn(Handle) -> c_int,
}

impl Running {
    fn new(abort: unsafe extern "C" fn(Handle) -> c_int) -> Self {
        Self { state: Memory::new(STRUCTURE_BYTES), abort }
    }

    /// Ends whatever was under way.
    #[inline]
    fn fresh(&mut self) -> Handle {
        // SAFETY: the state is zeroed or valid, and either can be aborted.
        unsafe { (self.abort)(self.state.handle()) };
        self.state.handle()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.fresh();
    }
}

pub(crate) fn instance(psa: &'static Psa, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
    let (functions, lengths) = (&psa.functions, Lengths::of(algorithm));
    let digest = |number, key: Option<Key>| {
        let running = Running::new(if key.is_some() { functions.mac_abort } else { functions.hash_abort });
        Ok(hash_or_mac(algorithm, Digest { functions, number, key, running, algorithm: algorithm.clone() }))
    };
    let mac = |kind, number| digest(number, Some(Key::new(psa, kind, number)));
    let cipher = |kind, number| {
        let setup = if direction == Direction::Encrypt {
            functions.cipher_encrypt_setup
        } else {
            functions.cipher_decrypt_setup
        };
        let (key, running) = (Key::new(psa, kind, number), Running::new(functions.cipher_abort));
        Ok(Instance::Cipher(Box::new(Plain { functions, setup, key, running, lengths, algorithm: algorithm.clone() })))
    };
    let aead = |kind, number| {
        Ok(Instance::Aead(Box::new(Authenticated { functions, key: Key::new(psa, kind, number), lengths })))
    };
    match *algorithm {
        Algorithm::Hash(hash) => digest(hash_number(hash)?, None),
        Algorithm::Hmac(hash) => mac(PSA_KEY_TYPE_HMAC, with_hash(PSA_ALG_HMAC_BASE, hash)?),
        Algorithm::AesCmac { .. } => mac(PSA_KEY_TYPE_AES, PSA_ALG_CMAC),
        Algorithm::ChaCha20 => cipher(PSA_KEY_TYPE_CHACHA20, PSA_ALG_STREAM_CIPHER),
        Algorithm::Block(block, mode) => {
            let kind = match block {
                BlockCipher::Aes { .. } => PSA_KEY_TYPE_AES,
                BlockCipher::Aria { .. } => PSA_KEY_TYPE_ARIA,
                BlockCipher::Camellia { .. } => PSA_KEY_TYPE_CAMELLIA,
                BlockCipher::Des | BlockCipher::DesEde | BlockCipher::DesEde3 => PSA_KEY_TYPE_DES,
                _ => return Err(absent()),
            };
            let number = match mode {
                Mode::Ecb => PSA_ALG_ECB_NO_PADDING,
                Mode::Cbc => PSA_ALG_CBC_NO_PADDING,
                Mode::Cfb => PSA_ALG_CFB,
                Mode::Ofb => PSA_ALG_OFB,
                Mode::Ctr => PSA_ALG_CTR,
            };
            cipher(kind, number)
        }
        Algorithm::Aead(AeadCipher::AesGcm { .. }) => aead(PSA_KEY_TYPE_AES, PSA_ALG_GCM),
        Algorithm::Aead(AeadCipher::AesCcm { .. }) => aead(PSA_KEY_TYPE_AES, PSA_ALG_CCM),
        Algorithm::Aead(AeadCipher::ChaCha20Poly1305) => aead(PSA_KEY_TYPE_CHACHA20, PSA_ALG_CHACHA20_POLY1305),
        _ => Err(absent()),
    }
}

/// A hash, or with a key a MAC.
struct Digest {
    functions: &'static Functions,
    number: u32,
    key: Option<Key>,
    running: Running,
    algorithm: Algorithm,
}

impl Mac for Digest {
    fn set_key(&mut self, bytes: &[u8]) -> Outcome {
        require_length(
            matches!(self.algorithm, Algorithm::Hmac(_)) || bytes.len() == self.algorithm.key_bytes(),
            "key",
        )?;
        self.key.iter_mut().try_for_each(|key| key.set(bytes))
    }
}

impl Hash for Digest {
    fn start(&mut self) -> Outcome {
        // SAFETY: the operation is fresh.
        check(unsafe {
            match &self.key {
                Some(key) => (self.functions.mac_sign_setup)(self.running.fresh(), key.identifier()?, self.number),
                None => (self.functions.hash_setup)(self.running.fresh(), self.number),
            }
        })
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        let update = if self.key.is_some() { self.functions.mac_update } else { self.functions.hash_update };
        // SAFETY: the piece has the length that is passed.
        check(unsafe { update(self.running.state.handle(), piece.as_ptr(), piece.len()) })
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        require_length(digest.len() == self.algorithm.tag_bytes(), "digest")?;
        let finish = if self.key.is_some() { self.functions.mac_sign_finish } else { self.functions.hash_finish };
        // SAFETY: the digest has the length that is passed.
        check(unsafe { finish(self.running.state.handle(), digest.as_mut_ptr(), digest.len(), &mut 0) })
    }

    fn digest(&mut self, message: &[u8], digest: &mut [u8]) -> Outcome {
        require_length(digest.len() == self.algorithm.tag_bytes(), "digest")?;
        let (input, length, output, room) = (message.as_ptr(), message.len(), digest.as_mut_ptr(), digest.len());
        // SAFETY: each buffer has the length that follows it.
        check(unsafe {
            match &self.key {
                Some(key) => {
                    (self.functions.mac_compute)(key.identifier()?, self.number, input, length, output, room, &mut 0)
                }
                None => (self.functions.hash_compute)(self.number, input, length, output, room, &mut 0),
            }
        })
    }
}

struct Plain {
    functions: &'static Functions,
    setup: unsafe extern "C" fn(Handle, u32, u32) -> c_int,
    key: Key,
    running: Running,
    lengths: Lengths,
    algorithm: Algorithm,
}

impl Cipher for Plain {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key).and_then(|()| self.key.set(key))
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.lengths.iv(iv)?;
        let iv = match (&self.algorithm, iv) {
            (Algorithm::ChaCha20, [0, 0, 0, 0, nonce @ ..]) => nonce,
            (Algorithm::ChaCha20, _) => {
                return Err(Fault::unsupported("Mbed TLS's PSA interface starts ChaCha20 only at block 0"));
            }
            _ => iv,
        };
        let operation = self.running.fresh();
        // SAFETY: the operation is fresh, and the IV has the length that is passed.
        unsafe {
            check((self.setup)(operation, self.key.identifier()?, self.key.algorithm))?;
            if iv.is_empty() { Ok(()) } else { check((self.functions.cipher_set_iv)(operation, iv.as_ptr(), iv.len())) }
        }
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (length, (input, output), mut written) = (piece.len(), piece.into_raw(), 0);
        self.lengths.piece(length)?;
        // SAFETY: both buffers hold `length` bytes.
        check(unsafe {
            (self.functions.cipher_update)(self.running.state.handle(), input, length, output, length, &mut written)
        })?;
        if written == length { Ok(()) } else { Err(Fault::failed("Mbed TLS held back part of the message")) }
    }

    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        let algorithm = self.algorithm.clone();
        seek_by_counter(self, &algorithm, iv, offset)
    }
}

struct Authenticated {
    functions: &'static Functions,
    key: Key,
    lengths: Lengths,
}

impl Authenticated {
    #[inline]
    fn require_joined(&self, ciphertext: *const u8, length: usize, tag: &[u8]) -> Outcome {
        self.lengths.tag(tag)?;
        match ciphertext.wrapping_add(length) == tag.as_ptr() {
            true => Ok(()),
            false => Err(Fault::unsupported("PSA wants the tag behind the ciphertext, so it is not called in place")),
        }
    }
}

impl Aead for Authenticated {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key).and_then(|()| self.key.set(key))
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        let (length, (input, output), key) = (message.len(), message.into_raw(), self.key.identifier()?);
        self.require_joined(output, length, tag)?;
        // SAFETY: the tag follows the output, and each buffer has the length that follows it.
        check(unsafe {
            (self.functions.aead_encrypt)(
                key,
                self.key.algorithm,
                nonce.as_ptr(),
                nonce.len(),
                aad.as_ptr(),
                aad.len(),
                input,
                length,
                output,
                length + tag.len(),
                &mut 0,
            )
        })
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        let (length, (input, output), key) = (message.len(), message.into_raw(), self.key.identifier()?);
        self.require_joined(input, length, tag)?;
        // SAFETY: the tag follows the input, and each buffer has the length that follows it.
        check(unsafe {
            (self.functions.aead_decrypt)(
                key,
                self.key.algorithm,
                nonce.as_ptr(),
                nonce.len(),
                aad.as_ptr(),
                aad.len(),
                input,
                length + tag.len(),
                output,
                length,
                &mut 0,
            )
        })
    }

    fn wants_joined_tag(&self) -> bool {
        true
    }
}

pub(crate) fn derivation(psa: &'static Psa, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
    let (number, cost) = match kdf {
        Kdf::Hkdf { hash } => (with_hash(PSA_ALG_HKDF_BASE, hash)?, None),
        Kdf::Pbkdf2 { hash, iterations } => {
            (with_hash(PSA_ALG_PBKDF2_HMAC_BASE, hash)?, Some((psa.cost.as_ref().ok_or_else(absent)?, iterations)))
        }
        _ => return Err(absent()),
    };
    let (functions, mut running) = (&psa.functions, Running::new(psa.functions.key_derivation_abort));
    Ok(Box::new(move |input: Password<'_>, output: &mut [u8]| {
        let operation = running.fresh();
        // SAFETY: the operation is fresh, and each buffer has the length that follows it.
        unsafe {
            let give = |step, bytes: &[u8]| {
                check((functions.key_derivation_input_bytes)(operation, step, bytes.as_ptr(), bytes.len()))
            };
            check((functions.key_derivation_setup)(operation, number))?;
            if let Some((cost, iterations)) = cost {
                check((cost.key_derivation_input_integer)(
                    operation,
                    PSA_KEY_DERIVATION_INPUT_COST,
                    iterations.into(),
                ))?;
            }
            give(PSA_KEY_DERIVATION_INPUT_SALT, input.salt)?;
            if cost.is_some() {
                give(PSA_KEY_DERIVATION_INPUT_PASSWORD, input.password)?;
            } else {
                give(PSA_KEY_DERIVATION_INPUT_SECRET, input.password)?;
                give(PSA_KEY_DERIVATION_INPUT_INFO, input.associated_data)?;
            }
            check((functions.key_derivation_output_bytes)(operation, output.as_mut_ptr(), output.len()))
        }
    }))
}
