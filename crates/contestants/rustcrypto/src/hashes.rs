//! Hashes and MACs.

use ciphergauge_catalog::{Hash, HashFunction, Instance, Mac, Outcome};
use digest::{ExtendableOutput, FixedOutput, KeyInit, Update};
use hmac::{Hmac, SimpleHmac};
use poly1305::universal_hash::UniversalHash;

use crate::faults::{absent, keyed, ready, wrong_length};

/// Calls `$eager!` for the hashes whose HMAC can keep its padded keys absorbed, and `$lazy!` for the rest.
macro_rules! with_hash {
    ($hash:expr, $eager:ident, $lazy:ident) => {
        Ok(match $hash {
            HashFunction::Md2 => $eager!(md2::Md2),
            HashFunction::Md4 => $eager!(md4::Md4),
            HashFunction::Md5 => $eager!(md5::Md5),
            HashFunction::Ripemd160 => $eager!(ripemd::Ripemd160),
            HashFunction::Sha1 => $eager!(sha1::Sha1),
            HashFunction::Sha224 => $eager!(sha2::Sha224),
            HashFunction::Sha256 => $eager!(sha2::Sha256),
            HashFunction::Sha384 => $eager!(sha2::Sha384),
            HashFunction::Sha512 => $eager!(sha2::Sha512),
            HashFunction::Sha512_256 => $eager!(sha2::Sha512_256),
            HashFunction::Sm3 => $eager!(sm3::Sm3),
            HashFunction::Sha3_224 => $lazy!(sha3::Sha3_224),
            HashFunction::Sha3_256 => $lazy!(sha3::Sha3_256),
            HashFunction::Sha3_384 => $lazy!(sha3::Sha3_384),
            HashFunction::Sha3_512 => $lazy!(sha3::Sha3_512),
            HashFunction::Blake2b => $lazy!(blake2::Blake2b512),
            HashFunction::Blake2s => $lazy!(blake2::Blake2s256),
            _ => return Err(absent()),
        })
    };
}

pub(crate) fn hash(hash: HashFunction) -> Outcome<Instance> {
    macro_rules! plain {
        ($digest:ty) => {
            Instance::Hash(Box::new(Absorbing { fresh: Some(<$digest>::default()), running: None }))
        };
    }
    with_hash!(hash, plain, plain)
}

pub(crate) fn hmac(hash: HashFunction) -> Outcome<Instance> {
    macro_rules! eager {
        ($digest:ty) => {
            mac::<Hmac<$digest>>()
        };
    }
    macro_rules! lazy {
        ($digest:ty) => {
            mac::<SimpleHmac<$digest>>()
        };
    }
    with_hash!(hash, eager, lazy)
}

pub(crate) fn cmac(key_bits: usize) -> Instance {
    match key_bits {
        128 => mac::<cmac::Cmac<aes::Aes128>>(),
        192 => mac::<cmac::Cmac<aes::Aes192>>(),
        _ => mac::<cmac::Cmac<aes::Aes256>>(),
    }
}

pub(crate) fn shake(bits: usize) -> Instance {
    match bits {
        128 => Instance::Hash(Box::new(Squeezing(shake::Shake128::default()))),
        _ => Instance::Hash(Box::new(Squeezing(shake::Shake256::default()))),
    }
}

struct Squeezing<D>(D);

impl<D: ExtendableOutput + Default + Send> Hash for Squeezing<D> {
    fn start(&mut self) -> Outcome {
        self.0 = D::default();
        Ok(())
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        self.0.update(piece);
        Ok(())
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        std::mem::take(&mut self.0).finalize_xof_into(digest);
        Ok(())
    }

    fn digest(&mut self, message: &[u8], digest: &mut [u8]) -> Outcome {
        D::digest_xof(message, digest);
        Ok(())
    }
}

fn mac<D: FixedOutput + KeyInit + Clone + Send + 'static>() -> Instance {
    Instance::Mac(Box::new(Absorbing::<D> { fresh: None, running: None }))
}

/// Each message begins as a copy of `fresh`.
struct Absorbing<D> {
    fresh: Option<D>,
    running: Option<D>,
}

fn finish_into<D: FixedOutput>(state: D, digest: &mut [u8]) -> Outcome {
    state.finalize_into(digest.try_into().map_err(|_| wrong_length("digest"))?);
    Ok(())
}

impl<D: FixedOutput + Clone + Send> Hash for Absorbing<D> {
    fn start(&mut self) -> Outcome {
        self.running.clone_from(&self.fresh);
        Ok(())
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        ready(self.running.as_mut()).map(|state| Update::update(state, piece))
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        finish_into(ready(self.running.take())?, digest)
    }

    fn digest(&mut self, message: &[u8], digest: &mut [u8]) -> Outcome {
        let mut state = ready(self.fresh.as_ref())?.clone();
        Update::update(&mut state, message);
        finish_into(state, digest)
    }
}

impl<D: FixedOutput + KeyInit + Clone + Send> Mac for Absorbing<D> {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.fresh = Some(keyed(key)?);
        Ok(())
    }
}

pub(crate) fn poly1305() -> Instance {
    Instance::Mac(Box::new(Poly1305 { fresh: None, running: None, partial_block: Vec::with_capacity(16) }))
}

/// The crate takes whole blocks until the last piece.
struct Poly1305 {
    fresh: Option<poly1305::Poly1305>,
    running: Option<poly1305::Poly1305>,
    partial_block: Vec<u8>,
}

impl Hash for Poly1305 {
    fn start(&mut self) -> Outcome {
        self.running.clone_from(&self.fresh);
        self.partial_block.clear();
        Ok(())
    }

    fn absorb(&mut self, mut piece: &[u8]) -> Outcome {
        let state = ready(self.running.as_mut())?;
        if !self.partial_block.is_empty() {
            let (filling, rest) = piece.split_at(piece.len().min(16 - self.partial_block.len()));
            self.partial_block.extend_from_slice(filling);
            piece = rest;
            if self.partial_block.len() == 16 {
                state.update_padded(&self.partial_block);
                self.partial_block.clear();
            }
        }
        let (blocks, rest) = poly1305::Block::slice_as_chunks(piece);
        state.update(blocks);
        self.partial_block.extend_from_slice(rest);
        Ok(())
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        let tag: &mut poly1305::Tag = digest.try_into().map_err(|_| wrong_length("tag"))?;
        *tag = ready(self.running.take())?.compute_unpadded(&self.partial_block);
        Ok(())
    }
}

impl Mac for Poly1305 {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.fresh = Some(keyed(key)?);
        Ok(())
    }
}
