//! An `EVP_CIPHER_CTX`, which is all that a cipher without a tag needs.

use std::{
    ffi::c_int,
    ptr::{null, null_mut},
};

use ciphergauge_catalog::{AeadCipher, Algorithm, BlockCipher, Buffers, Cipher, Direction, Fault, Outcome};

use super::{
    api::{Api, Handle, NONE, Owned},
    names,
};
use crate::common::seek_by_counter;

const CTRL_SET_RC2_KEY_BITS: c_int = 0x3;
const CTRL_AEAD_SET_IVLEN: c_int = 0x9;
const CTRL_AEAD_GET_TAG: c_int = 0x10;
const CTRL_AEAD_SET_TAG: c_int = 0x11;
const SAME_DIRECTION: c_int = -1;

pub(super) struct Context {
    api: &'static Api,
    evp: Owned,
    algorithm: Algorithm,
    cipher: Handle,
    direction: Direction,
    has_variable_key: bool,
    /// Held until the next IV, so that one call sets both, as programs do.
    key: Vec<u8>,
    key_is_new: bool,
    iv_bytes: usize,
}

impl Context {
    pub fn new(api: &'static Api, algorithm: &Algorithm, direction: Direction) -> Outcome<Self> {
        let cipher = api.cipher(&names::of_cipher(algorithm)?)?;
        // SAFETY: takes no arguments.
        let evp = Owned::new(unsafe { (api.evp.EVP_CIPHER_CTX_new)() }, api.evp.EVP_CIPHER_CTX_free)?;
        let has_variable_key =
            matches!(algorithm, Algorithm::Block(BlockCipher::Blowfish { .. } | BlockCipher::Rc2 { .. }, _));
        let key = vec![0; if has_variable_key { 0 } else { algorithm.key_bytes() }];
        let mut context = Self {
            api,
            evp,
            algorithm: algorithm.clone(),
            cipher,
            direction,
            has_variable_key,
            key,
            key_is_new: false,
            iv_bytes: if matches!(algorithm, Algorithm::Aead(AeadCipher::AesSiv { .. })) {
                0
            } else {
                algorithm.iv_bytes()
            },
        };
        context.reset()?;
        if algorithm.needs_whole_blocks() {
            // SAFETY: the handle is live.
            let status = unsafe { (api.evp.EVP_CIPHER_CTX_set_padding)(context.evp.handle, 0) };
            api.check(status, "EVP_CIPHER_CTX_set_padding")?;
        }
        if let Algorithm::Block(BlockCipher::Rc2 { effective_bits, .. }, _) = algorithm {
            context.set_number(CTRL_SET_RC2_KEY_BITS, *effective_bits, "number of effective bits")?;
        }
        Ok(context)
    }

    /// Returns the context to the cipher's defaults. The key is set again with the next IV.
    pub fn reset(&mut self) -> Outcome {
        let encrypts = c_int::from(self.direction == Direction::Encrypt);
        self.renew_key();
        // SAFETY: both handles are live; there is no key or IV to read.
        let status =
            unsafe { (self.api.evp.EVP_CipherInit_ex)(self.evp.handle, self.cipher, NONE, null(), null(), encrypts) };
        self.api.check(status, "EVP_CipherInit_ex")
    }

    /// Makes the next [`Cipher::start`] set the key again.
    pub fn renew_key(&mut self) {
        self.key_is_new = true;
    }

    /// Processes `text`, and ends the message if asked. Fails unless exactly as many bytes come out as went in.
    #[inline]
    pub fn transform(&mut self, text: Buffers<'_>, finish: bool) -> Outcome {
        let length = c_length(text.len())?;
        let (input, output) = text.into_raw();
        let (mut written, mut last) = (0, 0);
        // SAFETY: both buffers hold `length` bytes, and with padding off no more than that is written in all.
        unsafe {
            let status = (self.api.evp.EVP_CipherUpdate)(self.evp.handle, output, &mut written, input, length);
            self.api.check(status, "EVP_CipherUpdate")?;
            if finish {
                let status = (self.api.evp.EVP_CipherFinal_ex)(
                    self.evp.handle,
                    output.wrapping_offset(written as isize),
                    &mut last,
                );
                self.api.check(status, "EVP_CipherFinal_ex")?;
            }
        }
        if written + last == length { Ok(()) } else { Err(Fault::failed("OpenSSL held back part of the message")) }
    }

    #[inline]
    pub fn authenticate(&mut self, aad: &[u8]) -> Outcome {
        if aad.is_empty() { Ok(()) } else { self.update_without_output(aad.as_ptr(), aad.len()) }
    }

    /// CCM must know the message's length before its associated data.
    pub fn announce_length(&mut self, bytes: usize) -> Outcome {
        self.update_without_output(null(), bytes)
    }

    #[inline]
    fn update_without_output(&mut self, input: *const u8, length: usize) -> Outcome {
        // SAFETY: `input` is null or holds `length` bytes.
        let status =
            unsafe { (self.api.evp.EVP_CipherUpdate)(self.evp.handle, null_mut(), &mut 0, input, c_length(length)?) };
        self.api.check(status, "EVP_CipherUpdate")
    }

    pub fn iv_bytes(&self) -> usize {
        self.iv_bytes
    }

    pub fn set_iv_length(&mut self, bytes: usize) -> Outcome {
        self.set_number(CTRL_AEAD_SET_IVLEN, bytes, "nonce length")?;
        self.iv_bytes = bytes;
        Ok(())
    }

    pub fn set_tag_length(&mut self, bytes: usize) -> Outcome {
        self.set_number(CTRL_AEAD_SET_TAG, bytes, "tag length")
    }

    #[inline]
    pub fn expect_tag(&mut self, tag: &[u8]) -> Outcome {
        // SAFETY: this control only reads the tag.
        unsafe { self.control(CTRL_AEAD_SET_TAG, tag.len(), tag.as_ptr().cast_mut(), "tag length") }
    }

    #[inline]
    pub fn get_tag(&mut self, tag: &mut [u8]) -> Outcome {
        // SAFETY: the tag has the length that is passed.
        unsafe { self.control(CTRL_AEAD_GET_TAG, tag.len(), tag.as_mut_ptr(), "tag length") }
    }

    fn set_number(&self, control: c_int, number: usize, what: &str) -> Outcome {
        // SAFETY: these controls take no buffer.
        unsafe { self.control(control, number, null_mut(), what) }
    }

    /// # Safety
    /// `buffer` is what `control` expects.
    #[inline]
    unsafe fn control(&self, control: c_int, number: usize, buffer: *mut u8, what: &str) -> Outcome {
        // SAFETY: the caller's promise.
        let status =
            unsafe { (self.api.evp.EVP_CIPHER_CTX_ctrl)(self.evp.handle, control, c_length(number)?, buffer.cast()) };
        if status > 0 { Ok(()) } else { Err(self.wrong(what)) }
    }

    #[cold]
    fn wrong(&self, what: &str) -> Fault {
        self.api.take_error();
        Fault::unsupported(format!("OpenSSL does not take this {what}"))
    }
}

impl Cipher for Context {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        if key.len() != self.key.len() {
            // Unless told, OpenSSL takes 16 bytes of a Blowfish or RC2 key and drops the rest in silence.
            // SAFETY: the handle is live.
            let set = || unsafe { (self.api.evp.EVP_CIPHER_CTX_set_key_length)(self.evp.handle, key.len() as c_int) };
            if !self.has_variable_key || !(1..=128).contains(&key.len()) || set() <= 0 {
                return Err(self.wrong("key length"));
            }
            self.key.resize(key.len(), 0);
        }
        self.key.copy_from_slice(key);
        self.key_is_new = true;
        Ok(())
    }

    #[inline]
    fn start(&mut self, iv: &[u8]) -> Outcome {
        if iv.len() != self.iv_bytes {
            return Err(self.wrong("IV length"));
        }
        let key = if std::mem::take(&mut self.key_is_new) { self.key.as_ptr() } else { null() };
        let iv = if iv.is_empty() { null() } else { iv.as_ptr() };
        // SAFETY: the key and the IV have the lengths that the context was told.
        let status = unsafe { (self.api.evp.EVP_CipherInit_ex)(self.evp.handle, NONE, NONE, key, iv, SAME_DIRECTION) };
        self.api.check(status, "EVP_CipherInit_ex")
    }

    #[inline]
    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        self.transform(piece, false)
    }

    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        let algorithm = self.algorithm.clone();
        seek_by_counter(self, &algorithm, iv, offset)
    }

    fn message(&mut self, iv: &[u8], message: Buffers<'_>) -> Outcome {
        self.start(iv)?;
        self.transform(message, true)
    }
}

#[inline]
fn c_length(length: usize) -> Outcome<c_int> {
    length.try_into().map_err(|_| Fault::unsupported("OpenSSL takes less than 2 GiB in one call"))
}
