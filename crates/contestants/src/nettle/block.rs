//! Block ciphers in ECB, CBC, CFB and CTR.

use std::ffi::c_uint;

use ciphergauge_catalog::{Algorithm, BlockCipher, Buffers, Cipher, Direction, Fault, Instance, Mode, Outcome};

use super::api::*;
use crate::{
    common::{Lengths, Memory, WholeBlocks, lacks, with_first_key_again},
    dynamic::Handle,
};

enum Chaining {
    None,
    Generic(unsafe extern "C" fn(Handle, BlockFunction, usize, *mut u8, usize, *mut u8, *const u8)),
    AesCbc(AesCbc),
}

struct InMode {
    api: &'static Api,
    cipher: BlockCipher,
    context: Memory,
    /// `None` for the ciphers that have no descriptor.
    set_key: Option<KeyFunction>,
    transform: BlockFunction,
    chaining: Chaining,
    iv: [u8; 16],
    block_bytes: usize,
    lengths: Lengths,
    pieces: WholeBlocks,
}

pub(super) fn instance(nettle: &Nettle, cipher: BlockCipher, mode: Mode, direction: Direction) -> Outcome<Instance> {
    let (library, api, decrypts) = (&nettle.library, nettle.api, direction == Direction::Decrypt);
    let inverts = decrypts && matches!(mode, Mode::Ecb | Mode::Cbc);
    let described = |name: String| {
        // SAFETY: each of these names is that of a cipher.
        let found = unsafe { descriptor::<CipherDescriptor>(library, &name) }?;
        let (set_key, transform) =
            if inverts { (found.set_decrypt_key, found.decrypt) } else { (found.set_encrypt_key, found.encrypt) };
        Ok((found.context_size as usize, Some(set_key), transform))
    };
    let undescribed = |prefix| {
        let found = Transform::load_family(library, prefix).map_err(Fault::unsupported)?;
        Ok((CONTEXT_BYTES, None, if inverts { found.decrypt } else { found.encrypt }))
    };
    let (context_bytes, set_key, transform) = match cipher {
        BlockCipher::Aes { key_bits } => described(format!("aes{key_bits}")),
        BlockCipher::Camellia { key_bits } => described(format!("camellia{key_bits}")),
        BlockCipher::Serpent { key_bits } => described(format!("serpent{key_bits}")),
        BlockCipher::Sm4 => described("sm4".into()),
        BlockCipher::Twofish { key_bits } => described(format!("twofish{key_bits}")),
        BlockCipher::Blowfish { .. } => undescribed("nettle_blowfish_"),
        BlockCipher::Des => undescribed("nettle_des_"),
        BlockCipher::DesEde | BlockCipher::DesEde3 => undescribed("nettle_des3_"),
        BlockCipher::Rc2 { .. } => undescribed("nettle_arctwo_"),
        _ => Err(lacks(NAME)),
    }?;
    let chaining = match (mode, cipher) {
        (Mode::Ecb, _) => Chaining::None,
        (Mode::Cbc, _) if decrypts => Chaining::Generic(api.cbc_decrypt),
        (Mode::Cbc, BlockCipher::Aes { key_bits }) => {
            AesCbc::load_family(library, &format!("nettle_cbc_aes{key_bits}_"))
                .map_or(Chaining::Generic(api.cbc_encrypt), Chaining::AesCbc)
        }
        (Mode::Cbc, _) => Chaining::Generic(api.cbc_encrypt),
        (Mode::Cfb, _) => Chaining::Generic(if decrypts { api.cfb_decrypt } else { api.cfb_encrypt }),
        (Mode::Ctr, _) => Chaining::Generic(api.ctr_crypt),
        (Mode::Ofb, _) => return Err(Fault::unsupported("Nettle has no OFB")),
    };
    let algorithm = Algorithm::Block(cipher, mode);
    Ok(Instance::Cipher(Box::new(InMode {
        api,
        cipher,
        context: Memory::new(context_bytes),
        set_key,
        transform,
        chaining,
        iv: [0; 16],
        block_bytes: cipher.block_bytes(),
        lengths: Lengths::of(&algorithm),
        pieces: WholeBlocks::of(&algorithm),
    })))
}

impl Cipher for InMode {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        let (api, context) = (self.api, self.context.handle());
        // SAFETY: the cipher takes a key of this length. A result only says whether it is weak; it is set anyway.
        unsafe {
            match (self.set_key, self.cipher) {
                (Some(set_key), _) => set_key(context, key.as_ptr()),
                (_, BlockCipher::Des) => _ = (api.des_set_key)(context, key.as_ptr()),
                (_, BlockCipher::DesEde) => _ = (api.des3_set_key)(context, with_first_key_again(key).as_ptr()),
                (_, BlockCipher::DesEde3) => _ = (api.des3_set_key)(context, key.as_ptr()),
                (_, BlockCipher::Blowfish { .. }) => _ = (api.blowfish_set_key)(context, key.len(), key.as_ptr()),
                (_, BlockCipher::Rc2 { effective_bits, .. }) => {
                    (api.arctwo_set_key_ekb)(context, key.len(), key.as_ptr(), effective_bits as c_uint);
                }
                _ => return Err(lacks(NAME)),
            }
        }
        Ok(())
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.lengths.iv(iv)?;
        self.iv[..iv.len()].copy_from_slice(iv);
        self.pieces.start();
        Ok(())
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (length, context, iv) = (piece.len(), self.context.handle(), self.iv.as_mut_ptr());
        self.lengths.piece(length)?;
        self.pieces.admit(length)?;
        let (input, output) = piece.into_raw();
        // SAFETY: both buffers hold `length` bytes, and are apart or the same; `iv` holds a block.
        unsafe {
            match &self.chaining {
                Chaining::None => (self.transform)(context, length, output, input),
                Chaining::Generic(mode) => mode(context, self.transform, self.block_bytes, iv, length, output, input),
                Chaining::AesCbc(cbc) => (cbc.encrypt)(context, iv, length, output, input),
            }
        }
        Ok(())
    }
}
