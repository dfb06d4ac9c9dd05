//! Hashes and MACs.

use std::{
    ffi::{CStr, c_int},
    ptr::{null, null_mut},
};

use ciphergauge_catalog::{Algorithm, Fault, Hash, HashFunction, Instance, Mac, Outcome, Sponge};

use super::{
    api::{Api, Generation, Handle, NONE, Owned, Parameter, Providers, Xof},
    names,
};
use crate::common::lacks;

/// OpenSSL writes a whole digest whatever room there is.
fn require_room(digest: &[u8], digest_bytes: usize) -> Outcome {
    if digest.len() == digest_bytes { Ok(()) } else { Err(Fault::unsupported("OpenSSL gives only whole digests")) }
}

pub(super) struct EvpDigest {
    api: &'static Api,
    context: Owned,
    digest: Handle,
    digest_bytes: usize,
    xof: Option<&'static Xof>,
}

pub(super) fn shake(api: &'static Api, Sponge { bits, output_bytes }: Sponge) -> Outcome<Instance> {
    let plain = EvpDigest::named(api, &names::c_name(Some(format!("shake{bits}")))?, output_bytes)?;
    let xof = Some(api.xof.as_ref().ok_or_else(|| lacks(&api.name_and_version().0))?);
    Ok(Instance::Hash(Box::new(EvpDigest { xof, ..plain })))
}

impl EvpDigest {
    pub fn new(api: &'static Api, function: HashFunction) -> Outcome<Self> {
        Self::named(api, &names::of_hash(function)?, function.digest_bytes())
    }

    fn named(api: &'static Api, name: &CStr, digest_bytes: usize) -> Outcome<Self> {
        let digest = api.digest(name)?;
        // SAFETY: takes no arguments.
        let context = Owned::new(unsafe { (api.evp.EVP_MD_CTX_new)() }, api.evp.EVP_MD_CTX_free)?;
        Ok(Self { api, context, digest, digest_bytes, xof: None })
    }
}

impl Hash for EvpDigest {
    fn start(&mut self) -> Outcome {
        // SAFETY: both handles are live.
        let status = unsafe { (self.api.evp.EVP_DigestInit_ex)(self.context.handle, self.digest, NONE) };
        self.api.check(status, "EVP_DigestInit_ex")
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        // SAFETY: the piece has the length that is passed.
        let status = unsafe { (self.api.evp.EVP_DigestUpdate)(self.context.handle, piece.as_ptr(), piece.len()) };
        self.api.check(status, "EVP_DigestUpdate")
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        require_room(digest, self.digest_bytes)?;
        if let Some(xof) = self.xof {
            // SAFETY: the digest has the length that is passed.
            let status = unsafe { (xof.EVP_DigestFinalXOF)(self.context.handle, digest.as_mut_ptr(), digest.len()) };
            return self.api.check(status, "EVP_DigestFinalXOF");
        }
        // SAFETY: there is room for the digest.
        let status = unsafe { (self.api.evp.EVP_DigestFinal_ex)(self.context.handle, digest.as_mut_ptr(), null_mut()) };
        self.api.check(status, "EVP_DigestFinal_ex")
    }
}

/// An `EVP_MAC_CTX` or, in version 1.1.1, an `HMAC_CTX`.
struct MacContext {
    api: &'static Api,
    context: Owned,
    /// Version 1.1.1 takes the hash with each key.
    digest: Handle,
    digest_bytes: usize,
    /// Poly1305 must be given its key again for each message.
    one_time_key: Option<Vec<u8>>,
    /// GMAC's, which is given with each message.
    nonce: Vec<u8>,
    /// Setting a key also starts a message.
    is_fresh: bool,
}

pub(super) fn hmac(api: &'static Api, function: HashFunction) -> Outcome<Instance> {
    let name = names::of_hash(function)?;
    let (digest, digest_bytes) = (api.digest(&name)?, function.digest_bytes());
    let library = api.name_and_version().0;
    if library == "AWS-LC" && matches!(function, HashFunction::Md4 | HashFunction::Ripemd160) {
        return Err(lacks(&library));
    }
    let context = match &api.generation {
        // SAFETY: takes no arguments.
        Generation::Classic(functions) => Owned::new(unsafe { (functions.HMAC_CTX_new)() }, functions.HMAC_CTX_free)?,
        Generation::Providers(functions) => {
            let context = mac_context(api, functions, c"HMAC")?;
            let parameters = [Parameter::text(c"digest", &name), Parameter::END];
            // SAFETY: the list ends as it must, and `name` outlives the call.
            let status = unsafe { (functions.EVP_MAC_CTX_set_params)(context.handle, parameters.as_ptr()) };
            api.check(status, "EVP_MAC_CTX_set_params").map(|()| context)?
        }
    };
    Ok(Instance::Mac(Box::new(MacContext {
        api,
        context,
        digest,
        digest_bytes,
        one_time_key: None,
        nonce: Vec::new(),
        is_fresh: false,
    })))
}

/// Poly1305, KMAC, CMAC or GMAC.
pub(super) fn other_mac(api: &'static Api, algorithm: &Algorithm) -> Outcome<Instance> {
    let Generation::Providers(functions) = &api.generation else {
        return Err(Fault::unsupported("it is called through the MAC interface of OpenSSL 3 and later"));
    };
    let (name, cipher) = match algorithm {
        Algorithm::AesCmac { key_bits } => ("CMAC".into(), Some(format!("AES-{key_bits}-CBC"))),
        Algorithm::AesGmac { key_bits } => ("GMAC".into(), Some(format!("AES-{key_bits}-GCM"))),
        Algorithm::Kmac(sponge) => (format!("KMAC{}", sponge.bits), None),
        _ => ("POLY1305".into(), None),
    };
    let (context, digest_bytes) = (mac_context(api, functions, &names::c_name(Some(name))?)?, algorithm.tag_bytes());
    let (cipher, size) = (names::c_name(cipher), digest_bytes as u32);
    let setting = match &cipher {
        Ok(cipher) => api.cipher(cipher).map(|_| Parameter::text(c"cipher", cipher))?,
        Err(_) => Parameter::number(c"size", &size),
    };
    // SAFETY: the list ends as it must, and all that it points to outlives the call.
    let status = unsafe { (functions.EVP_MAC_CTX_set_params)(context.handle, [setting, Parameter::END].as_ptr()) };
    api.check(status, "EVP_MAC_CTX_set_params").map_err(|refusal| Fault::unsupported(refusal.to_string()))?;
    let (one_time_key, nonce) = ((*algorithm == Algorithm::Poly1305).then(Vec::new), Vec::new());
    Ok(Instance::Mac(Box::new(MacContext {
        api,
        context,
        digest: NONE,
        digest_bytes,
        one_time_key,
        nonce,
        is_fresh: false,
    })))
}

fn mac_context(api: &Api, functions: &Providers, name: &CStr) -> Outcome<Owned> {
    // SAFETY: `name` is a C string.
    let mac = api.offered(unsafe { (functions.EVP_MAC_fetch)(NONE, name.as_ptr(), null()) })?;
    // SAFETY: the MAC was found, and stays fetched.
    Owned::new(unsafe { (functions.EVP_MAC_CTX_new)(mac) }, functions.EVP_MAC_CTX_free)
}

impl MacContext {
    fn init(&self, key: Option<&[u8]>) -> Outcome {
        let (api, context) = (self.api, self.context.handle);
        let (key, length, digest) = key.map_or((null(), 0, NONE), |key| (key.as_ptr(), key.len(), self.digest));
        // SAFETY: the key has the length that is passed; a null key keeps the one that is set.
        unsafe {
            match &api.generation {
                Generation::Providers(new) => {
                    let nonce = [Parameter::bytes(c"iv", &self.nonce), Parameter::END];
                    let settings = if self.nonce.is_empty() { null() } else { nonce.as_ptr() };
                    api.check((new.EVP_MAC_init)(context, key, length, settings), "EVP_MAC_init")
                }
                Generation::Classic(old) => {
                    let length = c_int::try_from(length).map_err(|_| Fault::unsupported("the key is too long"))?;
                    api.check((old.HMAC_Init_ex)(context, key, length, digest, NONE), "HMAC_Init_ex")
                }
            }
        }
    }
}

impl Mac for MacContext {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        if let Some(kept) = &mut self.one_time_key {
            key.clone_into(kept);
        }
        self.is_fresh = true;
        self.init(Some(key))
    }

    fn set_nonce(&mut self, nonce: &[u8]) -> Outcome {
        nonce.clone_into(&mut self.nonce);
        Ok(())
    }
}

impl Hash for MacContext {
    fn start(&mut self) -> Outcome {
        if std::mem::take(&mut self.is_fresh) { Ok(()) } else { self.init(self.one_time_key.as_deref()) }
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        let (update, name) = match &self.api.generation {
            Generation::Providers(new) => (new.EVP_MAC_update, "EVP_MAC_update"),
            Generation::Classic(old) => (old.HMAC_Update, "HMAC_Update"),
        };
        // SAFETY: the piece has the length that is passed.
        self.api.check(unsafe { update(self.context.handle, piece.as_ptr(), piece.len()) }, name)
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        require_room(digest, self.digest_bytes)?;
        let (api, context, room, digest) = (self.api, self.context.handle, digest.len(), digest.as_mut_ptr());
        // SAFETY: there is room for the digest.
        unsafe {
            match &api.generation {
                Generation::Providers(new) => {
                    api.check((new.EVP_MAC_final)(context, digest, &mut 0, room), "EVP_MAC_final")
                }
                Generation::Classic(old) => api.check((old.HMAC_Final)(context, digest, null_mut()), "HMAC_Final"),
            }
        }
    }
}
