//! A cipher handle, which is all that a cipher without a tag needs.

use std::{
    ffi::{CStr, CString, c_int, c_uint, c_void},
    ptr::null,
};

use ciphergauge_catalog::{
    AeadCipher, Algorithm, BlockCipher, Buffers, Cipher, Construction, Direction, GostSbox, Mode, Outcome,
};

use super::api::*;
use crate::{
    common::{Lengths, lacks, seek_by_counter, with_first_key_again},
    dynamic::{Handle, NONE, Owned},
};

pub(super) struct Context {
    pub api: &'static Api,
    pub object: Owned,
    pub lengths: Lengths,
    algorithm: Algorithm,
    transform: unsafe extern "C" fn(Handle, *mut u8, usize, *const u8, usize) -> c_uint,
    takes_weak_keys: bool,
}

fn name_and_mode(algorithm: &Algorithm) -> Option<(String, c_int)> {
    Some(match *algorithm {
        Algorithm::Block(cipher, mode) => (
            block_cipher_name(cipher)?,
            match mode {
                Mode::Ecb => GCRY_CIPHER_MODE_ECB,
                Mode::Cbc => GCRY_CIPHER_MODE_CBC,
                Mode::Cfb => GCRY_CIPHER_MODE_CFB,
                Mode::Ofb => GCRY_CIPHER_MODE_OFB,
                Mode::Ctr => GCRY_CIPHER_MODE_CTR,
            },
        ),
        Algorithm::AesXts { key_bits } => (format!("AES{key_bits}"), GCRY_CIPHER_MODE_XTS),
        Algorithm::ChaCha20 => ("CHACHA20".into(), GCRY_CIPHER_MODE_STREAM),
        Algorithm::Aead(AeadCipher::ChaCha20Poly1305) => ("CHACHA20".into(), GCRY_CIPHER_MODE_POLY1305),
        Algorithm::Aead(aead) => match aead.construction() {
            Construction::Gcm(cipher) => (block_cipher_name(cipher)?, GCRY_CIPHER_MODE_GCM),
            Construction::Ccm(cipher) => (block_cipher_name(cipher)?, GCRY_CIPHER_MODE_CCM),
            Construction::Ocb(cipher) => (block_cipher_name(cipher)?, GCRY_CIPHER_MODE_OCB),
            Construction::GcmSiv(cipher) => (block_cipher_name(cipher)?, GCRY_CIPHER_MODE_GCM_SIV),
            Construction::Siv(cipher) => (block_cipher_name(cipher)?, GCRY_CIPHER_MODE_SIV),
            Construction::Dedicated => return None,
        },
        _ => return None,
    })
}

fn block_cipher_name(cipher: BlockCipher) -> Option<String> {
    Some(match cipher {
        BlockCipher::Aes { key_bits } => format!("AES{key_bits}"),
        BlockCipher::Aria { key_bits } => format!("ARIA{key_bits}"),
        BlockCipher::Blowfish { .. } => "BLOWFISH".into(),
        BlockCipher::Camellia { key_bits } => format!("CAMELLIA{key_bits}"),
        BlockCipher::Des => "DES".into(),
        BlockCipher::DesEde | BlockCipher::DesEde3 => "3DES".into(),
        BlockCipher::Gost28147(_) => "GOST28147".into(),
        // It takes the effective bits from the length of the key.
        BlockCipher::Rc2 { key_bits, effective_bits } if key_bits == effective_bits => "RFC2268_128".into(),
        BlockCipher::Serpent { key_bits } => format!("SERPENT{key_bits}"),
        BlockCipher::Sm4 => "SM4".into(),
        BlockCipher::Twofish { key_bits: 128 } => "TWOFISH128".into(),
        BlockCipher::Twofish { key_bits: 256 } => "TWOFISH".into(),
        _ => return None,
    })
}

fn object_identifier(sbox: GostSbox) -> &'static CStr {
    match sbox {
        GostSbox::HashTest => c"1.2.643.2.2.30.0",
        GostSbox::HashCryptoPro => c"1.2.643.2.2.30.1",
        GostSbox::CipherTest => c"1.2.643.2.2.31.0",
        GostSbox::CryptoProA => c"1.2.643.2.2.31.1",
        GostSbox::Z => c"1.2.643.7.1.2.5.1.1",
    }
}

impl Context {
    pub fn new(api: &'static Api, algorithm: &Algorithm, direction: Direction) -> Outcome<Self> {
        let (name, mode) = name_and_mode(algorithm).ok_or_else(|| lacks(NAME))?;
        let (name, mut handle) = (CString::new(name).expect("a name has no NUL"), NONE);
        // SAFETY: the name is a C string. An unknown one becomes 0, which cannot be opened.
        if unsafe { (api.cipher_open)(&mut handle, (api.cipher_map_name)(name.as_ptr()), mode, 0) } != 0 {
            return Err(unless_fips(lacks("this build of libgcrypt")));
        }
        let transform = if direction == Direction::Encrypt { api.cipher_encrypt } else { api.cipher_decrypt };
        let (object, lengths, algorithm) =
            (Owned::new(handle, api.cipher_close)?, Lengths::of(algorithm), algorithm.clone());
        let mut context = Self { api, object, lengths, algorithm, transform, takes_weak_keys: false };
        // SAFETY: the command takes no buffer; its length is the switch.
        context.takes_weak_keys = unsafe { context.control(GCRYCTL_SET_ALLOW_WEAK_KEY, null::<u8>(), 1) } == 0;
        if let Algorithm::Block(BlockCipher::Gost28147(sbox), _) = context.algorithm {
            // SAFETY: the command takes a C string.
            api.accepted(unsafe { context.control(GCRYCTL_SET_SBOX, object_identifier(sbox).as_ptr(), 0) }, "S-box")?;
        }
        Ok(context)
    }

    /// # Safety
    /// `command` only reads `buffer`, which with `length` is what it expects.
    #[inline]
    pub unsafe fn control<T>(&self, command: c_int, buffer: *const T, length: usize) -> c_uint {
        // SAFETY: the caller's promise.
        unsafe { (self.api.cipher_ctl)(self.object.handle, command, buffer as *mut c_void, length) }
    }
}

impl Cipher for Context {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        let is_two_key = matches!(self.algorithm, Algorithm::Block(BlockCipher::DesEde, _));
        let key = if is_two_key { &with_first_key_again(key) } else { key };
        // SAFETY: the key has the length that is passed.
        let error = unsafe { (self.api.cipher_setkey)(self.object.handle, key.as_ptr(), key.len()) };
        // A weak key that is allowed is still reported.
        let is_allowed = self.takes_weak_keys && error & GPG_ERR_CODE_MASK == GPG_ERR_WEAK_KEY;
        if is_allowed { Ok(()) } else { self.api.accepted(error, "key") }
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.lengths.iv(iv)?;
        let set = match self.algorithm {
            Algorithm::Block(_, Mode::Ecb) => return Ok(()),
            Algorithm::Block(_, Mode::Ctr) => self.api.cipher_setctr,
            _ => self.api.cipher_setiv,
        };
        // SAFETY: the IV has the length that is passed.
        self.api.check(unsafe { set(self.object.handle, iv.as_ptr(), iv.len()) })
    }

    #[inline]
    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let length = piece.len();
        self.lengths.piece(length)?;
        let (input, output) = piece.into_raw();
        // SAFETY: both buffers hold `length` bytes, and are apart or the same.
        self.api.check(unsafe { (self.transform)(self.object.handle, output, length, input, length) })
    }

    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        let algorithm = self.algorithm.clone();
        seek_by_counter(self, &algorithm, iv, offset)
    }
}
