//! Hashes and MACs.

use std::{
    ffi::{CStr, c_int},
    ptr::{null, null_mut},
};

use ciphergauge_catalog::{Fault, Hash, HashFunction, Instance, Mac, Outcome};

use super::{
    api::{Api, Classic, Generation, Handle, NONE, Owned, Parameter, Providers},
    names,
};

/// OpenSSL writes a whole digest whatever room there is.
fn require_room(digest: &[u8], digest_bytes: usize) -> Outcome {
    if digest.len() == digest_bytes { Ok(()) } else { Err(Fault::unsupported("OpenSSL gives only whole digests")) }
}

pub(super) fn hmac(api: &'static Api, function: HashFunction) -> Outcome<Instance> {
    let name = names::of_hash(function)?;
    let digest = api.digest(&name)?;
    match &api.generation {
        Generation::Classic(functions) => {
            // SAFETY: takes no arguments.
            let context = Owned::new(unsafe { (functions.HMAC_CTX_new)() }, functions.HMAC_CTX_free)?;
            let digest_bytes = function.digest_bytes();
            Ok(Instance::Mac(Box::new(ClassicHmac { api, functions, context, digest, digest_bytes, is_fresh: false })))
        }
        Generation::Providers(functions) => {
            let mac = EvpMac::new(api, functions, c"HMAC", None)?;
            let parameters = [Parameter::text(c"digest", &name), Parameter::END];
            // SAFETY: the list ends as it must, and `name` outlives the call.
            let status = unsafe { (functions.EVP_MAC_CTX_set_params)(mac.context.handle, parameters.as_ptr()) };
            api.check(status, "EVP_MAC_CTX_set_params")?;
            Ok(Instance::Mac(Box::new(mac)))
        }
    }
}

pub(super) fn poly1305(api: &'static Api) -> Outcome<Instance> {
    let Generation::Providers(functions) = &api.generation else {
        return Err(Fault::unsupported("Poly1305 joined OpenSSL's MAC interface in version 3"));
    };
    Ok(Instance::Mac(Box::new(EvpMac::new(api, functions, c"POLY1305", Some(Vec::new()))?)))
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

struct ClassicHmac {
    api: &'static Api,
    functions: &'static Classic,
    context: Owned,
    digest: Handle,
    digest_bytes: usize,
    /// Setting a key also starts a message.
    is_fresh: bool,
}

impl Mac for ClassicHmac {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        let length = c_int::try_from(key.len()).map_err(|_| Fault::unsupported("the key is too long"))?;
        self.is_fresh = true;
        // SAFETY: the key has the length that is passed.
        let status =
            unsafe { (self.functions.HMAC_Init_ex)(self.context.handle, key.as_ptr(), length, self.digest, NONE) };
        self.api.check(status, "HMAC_Init_ex")
    }
}

impl Hash for ClassicHmac {
    fn start(&mut self) -> Outcome {
        if std::mem::take(&mut self.is_fresh) {
            return Ok(());
        }
        // SAFETY: a null key keeps the one that is set.
        let status = unsafe { (self.functions.HMAC_Init_ex)(self.context.handle, null(), 0, NONE, NONE) };
        self.api.check(status, "HMAC_Init_ex")
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        // SAFETY: the piece has the length that is passed.
        let status = unsafe { (self.functions.HMAC_Update)(self.context.handle, piece.as_ptr(), piece.len()) };
        self.api.check(status, "HMAC_Update")
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        require_room(digest, self.digest_bytes)?;
        // SAFETY: there is room for the digest.
        let status = unsafe { (self.functions.HMAC_Final)(self.context.handle, digest.as_mut_ptr(), null_mut()) };
        self.api.check(status, "HMAC_Final")
    }
}

struct EvpMac {
    api: &'static Api,
    functions: &'static Providers,
    context: Owned,
    /// Poly1305 must be given its key again for each message.
    one_time_key: Option<Vec<u8>>,
    /// Setting a key also starts a message.
    is_fresh: bool,
}

impl EvpMac {
    fn new(
        api: &'static Api,
        functions: &'static Providers,
        name: &CStr,
        one_time_key: Option<Vec<u8>>,
    ) -> Outcome<Self> {
        // SAFETY: `name` is a C string, and the context is made from a MAC that was found.
        let context = unsafe {
            (functions.EVP_MAC_CTX_new)(api.offered((functions.EVP_MAC_fetch)(NONE, name.as_ptr(), null()))?)
        };
        let context = Owned::new(context, functions.EVP_MAC_CTX_free)?;
        Ok(Self { api, functions, context, one_time_key, is_fresh: false })
    }

    fn init(&self, key: Option<&[u8]>) -> Outcome {
        let (key, length) = key.map_or((null(), 0), |key| (key.as_ptr(), key.len()));
        // SAFETY: the key has the length that is passed; a null key keeps the one that is set.
        let status = unsafe { (self.functions.EVP_MAC_init)(self.context.handle, key, length, null()) };
        self.api.check(status, "EVP_MAC_init")
    }
}

impl Mac for EvpMac {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        if let Some(kept) = &mut self.one_time_key {
            key.clone_into(kept);
        }
        self.is_fresh = true;
        self.init(Some(key))
    }
}

impl Hash for EvpMac {
    fn start(&mut self) -> Outcome {
        if std::mem::take(&mut self.is_fresh) { Ok(()) } else { self.init(self.one_time_key.as_deref()) }
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        // SAFETY: the piece has the length that is passed.
        let status = unsafe { (self.functions.EVP_MAC_update)(self.context.handle, piece.as_ptr(), piece.len()) };
        self.api.check(status, "EVP_MAC_update")
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        // SAFETY: the room that there is, is passed.
        let status =
            unsafe { (self.functions.EVP_MAC_final)(self.context.handle, digest.as_mut_ptr(), &mut 0, digest.len()) };
        self.api.check(status, "EVP_MAC_final")
    }
}
