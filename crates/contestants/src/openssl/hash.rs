//! Hashes and MACs.

use std::{
    ffi::{CStr, c_int},
    ptr::{null, null_mut},
};

use ciphergauge_catalog::{Fault, Hash, HashFunction, Instance, Mac, Outcome};

use super::{
    api::{Api, Generation, Handle, NONE, Owned, Parameter, Providers},
    names,
};

/// OpenSSL writes a whole digest whatever room there is.
fn require_room(digest: &[u8], digest_bytes: usize) -> Outcome {
    if digest.len() == digest_bytes { Ok(()) } else { Err(Fault::unsupported("OpenSSL gives only whole digests")) }
}

pub(super) struct EvpDigest {
    api: &'static Api,
    context: Owned,
    digest: Handle,
    digest_bytes: usize,
}

impl EvpDigest {
    pub fn new(api: &'static Api, function: HashFunction) -> Outcome<Self> {
        let digest = api.digest(&names::of_hash(function)?)?;
        // SAFETY: takes no arguments.
        let context = Owned::new(unsafe { (api.evp.EVP_MD_CTX_new)() }, api.evp.EVP_MD_CTX_free)?;
        Ok(Self { api, context, digest, digest_bytes: function.digest_bytes() })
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
    /// Setting a key also starts a message.
    is_fresh: bool,
}

pub(super) fn hmac(api: &'static Api, function: HashFunction) -> Outcome<Instance> {
    let name = names::of_hash(function)?;
    let (digest, digest_bytes) = (api.digest(&name)?, function.digest_bytes());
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
    Ok(Instance::Mac(Box::new(MacContext { api, context, digest, digest_bytes, one_time_key: None, is_fresh: false })))
}

pub(super) fn poly1305(api: &'static Api) -> Outcome<Instance> {
    let Generation::Providers(functions) = &api.generation else {
        return Err(Fault::unsupported("Poly1305 joined OpenSSL's MAC interface in version 3"));
    };
    let (context, digest, one_time_key) = (mac_context(api, functions, c"POLY1305")?, NONE, Some(Vec::new()));
    Ok(Instance::Mac(Box::new(MacContext { api, context, digest, digest_bytes: 16, one_time_key, is_fresh: false })))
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
                    api.check((new.EVP_MAC_init)(context, key, length, null()), "EVP_MAC_init")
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
