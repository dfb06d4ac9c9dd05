//! AWS-LC, through aws-lc-rs.

use aws_lc_rs::{
    aead,
    cipher::{self, DecryptingKey, EncryptingKey, EncryptionContext, UnboundCipherKey},
    digest, hmac, pbkdf2,
};
use ciphergauge_catalog::{
    Aead, AeadCipher, Algorithm, BlockCipher, Buffers, Cipher, Derivation, Direction, Fault, HashFunction, Instance,
    Kdf, KeyInstance, Mode, Outcome, PublicKeyScheme,
};
use ciphergauge_worker::{Adapter, Identity, Opened};

use crate::common::{Lengths, lacks, require_length};

super::common_part!();

struct AwsLc;

pub(crate) fn open() -> Opened {
    aws_lc_rs::init();
    Ok(Box::new(AwsLc))
}

#[allow(unsafe_code)]
pub(crate) fn open_masked() -> Opened {
    let adapter = open()?;
    // SAFETY: takes no arguments.
    let uses_aes = unsafe { aws_lc_sys::EVP_has_aes_hardware() } != 0;
    if uses_aes { Err("AWS-LC ignored the mask, and still uses the AES instructions".into()) } else { Ok(adapter) }
}

impl Adapter for AwsLc {
    fn identity(&self) -> Identity {
        Identity::compiled_in("AWS-LC", aws_lc_rs::awslc_version())
    }

    fn key_instance(&self, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        super::aws_lc_exchanges::instance(scheme)
    }

    fn derivation(&self, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        pbkdf2_with(kdf).ok_or_else(|| lacks("aws-lc-rs"))
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        Ok(match *algorithm {
            Algorithm::Block(BlockCipher::Aes { key_bits }, mode) => Instance::Cipher(Box::new(Aes {
                cipher: match key_bits {
                    128 => &cipher::AES_128,
                    192 => &cipher::AES_192,
                    _ => &cipher::AES_256,
                },
                mode,
                direction,
                lengths: Lengths::of(algorithm),
                key: None,
            })),
            Algorithm::Aead(AeadCipher::AesGcm { key_bits: 192 }) => authenticated(&aead::AES_192_GCM),
            Algorithm::Aead(AeadCipher::AesGcmSiv { key_bits: 128 }) => authenticated(&aead::AES_128_GCM_SIV),
            Algorithm::Aead(AeadCipher::AesGcmSiv { key_bits: 256 }) => authenticated(&aead::AES_256_GCM_SIV),
            Algorithm::Hash(HashFunction::Sha224) => hash(&digest::SHA224),
            Algorithm::Hash(HashFunction::Sha3_256) => hash(&digest::SHA3_256),
            Algorithm::Hash(HashFunction::Sha3_384) => hash(&digest::SHA3_384),
            Algorithm::Hash(HashFunction::Sha3_512) => hash(&digest::SHA3_512),
            Algorithm::Hmac(HashFunction::Sha224) => mac(hmac::HMAC_SHA224),
            _ => in_both(algorithm).ok_or_else(|| lacks("aws-lc-rs"))?,
        })
    }
}

impl Aead for Authenticated {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.expand_key(key)
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        let ((key, nonce), aad) = (self.key_and_nonce(nonce, tag)?, aead::Aad::from(aad));
        let sealed = match apart(message) {
            (Some(input), output) => key.seal_out_of_place_scatter(nonce, aad, input, output, &[], tag),
            (None, text) => key.seal_in_place_scatter(nonce, aad, text, &[], tag),
        };
        sealed.map_err(|_| Fault::failed("AWS-LC would not seal the message"))
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        let ((key, nonce), aad) = (self.key_and_nonce(nonce, tag)?, aead::Aad::from(aad));
        let opened = match apart(message) {
            (Some(input), output) => key.open_separate_gather(nonce, aad, input, tag, output),
            (None, text) => key.open_in_place_separate_tag(nonce, aad, tag, text).map(drop),
        };
        opened.map_err(|_| Fault::Refused)
    }
}

/// The input, unless it is the output, and the output.
#[allow(unsafe_code)]
#[inline]
fn apart(text: Buffers<'_>) -> (Option<&[u8]>, &mut [u8]) {
    let (length, (input, output)) = (text.len(), text.into_raw());
    // SAFETY: the two are either the same or wholly apart, and are borrowed as long as `text` was.
    unsafe {
        let input = (input != output.cast_const()).then(|| std::slice::from_raw_parts(input, length));
        (input, std::slice::from_raw_parts_mut(output, length))
    }
}

enum Key {
    Encrypting(EncryptingKey),
    Decrypting(DecryptingKey),
}

/// The crate's streaming keys are made anew for each message, so these are the ones that can stay ready.
struct Aes {
    cipher: &'static cipher::Algorithm,
    mode: Mode,
    direction: Direction,
    lengths: Lengths,
    key: Option<Key>,
}

fn only_whole_messages() -> Fault {
    Fault::unsupported("aws-lc-rs takes only whole messages under a key that stays ready")
}

impl Cipher for Aes {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        macro_rules! in_mode {
            ($type:ident) => {
                match self.mode {
                    Mode::Ecb => $type::ecb,
                    Mode::Cbc => $type::cbc,
                    Mode::Cfb => $type::cfb128,
                    Mode::Ofb => $type::ofb,
                    Mode::Ctr => $type::ctr,
                }
            };
        }
        let key = UnboundCipherKey::new(self.cipher, key);
        self.key = match self.direction {
            Direction::Encrypt => key.and_then(in_mode!(EncryptingKey)).map(Key::Encrypting).ok(),
            Direction::Decrypt => key.and_then(in_mode!(DecryptingKey)).map(Key::Decrypting).ok(),
        };
        require_length(self.key.is_some(), "key")
    }

    fn start(&mut self, _iv: &[u8]) -> Outcome {
        Err(only_whole_messages())
    }

    fn process(&mut self, _piece: Buffers<'_>) -> Outcome {
        Err(only_whole_messages())
    }

    fn message(&mut self, iv: &[u8], message: Buffers<'_>) -> Outcome {
        self.lengths.iv(iv).and_then(|()| self.lengths.piece(message.len()))?;
        let iv = iv.try_into().map_or(EncryptionContext::None, EncryptionContext::Iv128);
        let done = match super::keyed(&self.key)? {
            Key::Encrypting(key) => key.less_safe_encrypt(message.into_out_with_copied_in(), iv).map(drop),
            Key::Decrypting(key) => key.decrypt(message.into_out_with_copied_in(), iv.into()).map(drop),
        };
        done.map_err(|_| Fault::failed("AWS-LC reported an error"))
    }

    fn copies_input(&self) -> bool {
        true
    }
}
