//! Block ciphers in their modes, XTS included.

use std::ffi::{c_int, c_uint};

use ciphergauge_catalog::{Algorithm, BlockCipher, Buffers, Cipher, Direction, Fault, Instance, Mode, Outcome};

use super::api::*;
use crate::{
    common::{Lengths, lacks, seek_by_counter},
    dynamic::{Handle, SharedLibrary},
};

enum KeySchedule {
    Sized(unsafe extern "C" fn(Handle, *const u8, c_uint) -> c_int),
    Fixed(unsafe extern "C" fn(Handle, *const u8) -> c_int),
}

enum Calls {
    Ecb(Ecb),
    UndirectedEcb(UndirectedEcb),
    Cbc(Cbc),
    Cfb(Cfb128),
    Ofb(Ofb),
    Ctr(Ctr),
    Xts(Xts),
}

struct InMode {
    context: Context,
    key_schedule: KeySchedule,
    calls: Calls,
    direction: c_int,
    algorithm: Algorithm,
    lengths: Lengths,
    block_bytes: usize,
    iv: [u8; 16],
    key_stream: [u8; 16],
    offset_in_block: usize,
}

pub(super) fn instance(
    library: &SharedLibrary,
    algorithm: &Algorithm,
    cipher: BlockCipher,
    direction: Direction,
) -> Outcome<Instance> {
    // The module, and for DES that of its key schedule.
    let (name, des_keys) = match cipher {
        BlockCipher::Aes { .. } => ("aes", None),
        BlockCipher::Aria { .. } => ("aria", None),
        BlockCipher::Blowfish { .. } => ("blowfish", None),
        BlockCipher::Camellia { .. } => ("camellia", None),
        BlockCipher::Des => ("des", Some("des_setkey")),
        BlockCipher::DesEde => ("des3", Some("des3_set2key")),
        BlockCipher::DesEde3 => ("des3", Some("des3_set3key")),
        _ => return Err(lacks(NAME)),
    };
    let calls = calls(&Module::new(library, name), algorithm)?;
    let module = Module::new(library, if matches!(calls, Calls::Xts(_)) { "aes_xts" } else { name });
    let decrypts = direction == Direction::Decrypt;
    let inverts = decrypts && !matches!(calls, Calls::Cfb(_) | Calls::Ofb(_) | Calls::Ctr(_));
    let key_schedule = if let Some(des_keys) = des_keys {
        let keys = Module::new(library, des_keys).load(DesKeySchedules::load_family)?;
        KeySchedule::Fixed(if inverts { keys.dec } else { keys.enc })
    } else if matches!(cipher, BlockCipher::Blowfish { .. }) {
        KeySchedule::Sized(module.load(OneKeySchedule::load_family)?.setkey)
    } else {
        let keys = module.load(TwoKeySchedules::load_family)?;
        KeySchedule::Sized(if inverts { keys.setkey_dec } else { keys.setkey_enc })
    };
    Ok(Instance::Cipher(Box::new(InMode {
        context: module.context()?,
        key_schedule,
        calls,
        direction: if decrypts { MBEDTLS_AES_DECRYPT } else { MBEDTLS_AES_ENCRYPT },
        algorithm: algorithm.clone(),
        lengths: Lengths::of(algorithm),
        block_bytes: cipher.block_bytes(),
        iv: [0; 16],
        key_stream: [0; 16],
        offset_in_block: 0,
    })))
}

fn calls(module: &Module<'_>, algorithm: &Algorithm) -> Outcome<Calls> {
    use BlockCipher::{Aria, Blowfish, Des, DesEde, DesEde3};
    Ok(match algorithm {
        Algorithm::Block(Aria { .. } | Des | DesEde | DesEde3, Mode::Ecb) => {
            Calls::UndirectedEcb(module.load(UndirectedEcb::load_family)?)
        }
        Algorithm::Block(_, Mode::Ecb) => Calls::Ecb(module.load(Ecb::load_family)?),
        Algorithm::Block(_, Mode::Cbc) => Calls::Cbc(module.load(Cbc::load_family)?),
        Algorithm::Block(Blowfish { .. }, Mode::Cfb) => {
            Calls::Cfb(Cfb128 { crypt_cfb128: module.load(Cfb64::load_family)?.crypt_cfb64 })
        }
        Algorithm::Block(_, Mode::Cfb) => Calls::Cfb(module.load(Cfb128::load_family)?),
        Algorithm::Block(_, Mode::Ofb) => Calls::Ofb(module.load(Ofb::load_family)?),
        Algorithm::Block(_, Mode::Ctr) => Calls::Ctr(module.load(Ctr::load_family)?),
        _ => Calls::Xts(module.load(Xts::load_family)?),
    })
}

impl Cipher for InMode {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.lengths.key(key)?;
        // SAFETY: the key has the length that is passed or, for DES, the cipher's.
        check(unsafe {
            match self.key_schedule {
                KeySchedule::Sized(set) => set(self.context.handle(), key.as_ptr(), 8 * key.len() as c_uint),
                KeySchedule::Fixed(set) => set(self.context.handle(), key.as_ptr()),
            }
        })
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.lengths.iv(iv)?;
        self.iv[..iv.len()].copy_from_slice(iv);
        self.offset_in_block = 0;
        Ok(())
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (length, (input, output)) = (piece.len(), piece.into_raw());
        self.lengths.piece(length)?;
        let (context, direction, iv, offset) =
            (self.context.handle(), self.direction, self.iv.as_mut_ptr(), &mut self.offset_in_block);
        let mut blocks = (0..length).step_by(self.block_bytes);
        // SAFETY: both buffers hold `length` bytes, in whole blocks where those are needed; the others hold a block.
        unsafe {
            match &self.calls {
                Calls::Ecb(ecb) => {
                    blocks.try_for_each(|at| check((ecb.crypt_ecb)(context, direction, input.add(at), output.add(at))))
                }
                Calls::UndirectedEcb(ecb) => {
                    blocks.try_for_each(|at| check((ecb.crypt_ecb)(context, input.add(at), output.add(at))))
                }
                Calls::Cbc(cbc) => check((cbc.crypt_cbc)(context, direction, length, iv, input, output)),
                Calls::Cfb(cfb) => check((cfb.crypt_cfb128)(context, direction, length, offset, iv, input, output)),
                Calls::Ofb(ofb) => check((ofb.crypt_ofb)(context, length, offset, iv, input, output)),
                Calls::Ctr(ctr) => {
                    check((ctr.crypt_ctr)(context, length, offset, iv, self.key_stream.as_mut_ptr(), input, output))
                }
                // Version 2.28.3 overwrites the bytes that it steals, and gives a wrong ciphertext.
                Calls::Xts(_) if input == output && !length.is_multiple_of(self.block_bytes) => {
                    Err(Fault::unsupported("in place, Mbed TLS's XTS can be trusted only with whole blocks"))
                }
                Calls::Xts(xts) => check((xts.crypt_xts)(context, direction, length, iv, input, output)),
            }
        }
    }

    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        let algorithm = self.algorithm.clone();
        seek_by_counter(self, &algorithm, iv, offset)
    }
}
