//! A key in OpenSSL, and the context that is kept ready for one operation on it.

use std::{
    ffi::{CStr, CString, c_int, c_long},
    ptr::{null, null_mut},
};

use ciphergauge_catalog::{Fault, KeyHolder, Keys, NistCurve, Operation, Outcome, PublicKeyScheme, setting::LIBRARY};

use super::{api::*, hash::EvpDigest};
use crate::key_info::{unwrap_private, unwrap_public, wrap_private, wrap_public};

pub(super) struct Holder {
    pub api: &'static Api,
    pub keys: &'static KeyFunctions,
    pub scheme: PublicKeyScheme,
    /// Ready for the operation that was named with the key; until then, for generating.
    pub context: Owned,
    pub key: Option<Owned>,
    pub method: Method,
    /// Whether a signature has been started on the context of [`Method::OfMessage`].
    pub has_begun: bool,
}

/// How a signature takes its message.
pub(super) enum Method {
    OfDigest(EvpDigest, Vec<u8>),
    /// Ed25519 and ML-DSA take the whole message, on a digest context that must be started again for each.
    OfMessage(Owned),
}

impl Holder {
    pub fn new(api: &'static Api, scheme: PublicKeyScheme) -> Outcome<Self> {
        let keys = api.key_functions()?;
        let (name, classic_number, setting) = match scheme {
            PublicKeyScheme::Ecdsa { curve: NistCurve::P384, .. } => {
                ("EC".into(), EVP_PKEY_EC, Some((c"ec_paramgen_curve", "P-384".into())))
            }
            PublicKeyScheme::Ecdsa { .. } | PublicKeyScheme::EcdhP256 => {
                ("EC".into(), EVP_PKEY_EC, Some((c"ec_paramgen_curve", "P-256".into())))
            }
            PublicKeyScheme::X25519 => (scheme.to_string(), EVP_PKEY_X25519, None),
            PublicKeyScheme::Ed25519 => (scheme.to_string(), EVP_PKEY_ED25519, None),
            PublicKeyScheme::MlKem(_) | PublicKeyScheme::MlDsa(_) => (scheme.to_string(), 0, None),
            _ => ("RSA".into(), EVP_PKEY_RSA, scheme.rsa_bits().map(|bits| (c"rsa_keygen_bits", bits.to_string()))),
        };
        let name = CString::new(name).expect("a name has no NUL");
        // SAFETY: the name is a C string, and the nulls select the defaults.
        let context = unsafe {
            match &api.generation {
                Generation::Classic(_) => (keys.EVP_PKEY_CTX_new_id)(classic_number, NONE),
                Generation::Providers(providers) => (providers.EVP_PKEY_CTX_new_from_name)(NONE, name.as_ptr(), null()),
            }
        };
        let context = api.offered(context).map_err(|absent| match scheme.is_post_quantum() {
            true => Fault::unsupported(format!("it takes OpenSSL 3.5 or later; {LIBRARY} adds such a copy")),
            false => absent,
        })?;
        let owned = Owned::new(context, keys.EVP_PKEY_CTX_free)?;
        let method = match scheme.hash() {
            Some(hash) => Method::OfDigest(EvpDigest::new(api, hash)?, vec![0; hash.digest_bytes()]),
            // SAFETY: takes no arguments.
            None => Method::OfMessage(Owned::new(unsafe { (api.evp.EVP_MD_CTX_new)() }, api.evp.EVP_MD_CTX_free)?),
        };
        let holder = Self { api, keys, scheme, context: owned, key: None, method, has_begun: false };
        // SAFETY: the context is live.
        api.check(unsafe { (keys.EVP_PKEY_keygen_init)(context) }, "EVP_PKEY_keygen_init")?;
        setting.map_or(Ok(()), |(name, value): (_, String)| holder.set(context, name, &value))?;
        Ok(holder)
    }

    /// Sets an option as `openssl pkeyutl -pkeyopt` would, which works alike in every version.
    pub fn set(&self, context: Handle, name: &CStr, value: &str) -> Outcome {
        let value = CString::new(value).expect("a value has no NUL");
        // SAFETY: the context is live, and both are C strings.
        match unsafe { (self.keys.EVP_PKEY_CTX_ctrl_str)(context, name.as_ptr(), value.as_ptr()) } {
            1.. => Ok(()),
            _ => Err(Fault::unsupported(format!("OpenSSL does not take this {name:?}: {}", self.api.take_error()))),
        }
    }

    pub fn key(&self) -> Outcome<Handle> {
        self.key.as_ref().map(|key| key.handle).ok_or_else(|| Fault::failed("no key is set"))
    }

    fn decoded(&self, decode: Decoder, encoded: &[u8]) -> Option<Owned> {
        // SAFETY: it reads the length that is given, and allocates a key of its own.
        let key = unsafe { decode(null_mut(), &mut encoded.as_ptr(), encoded.len() as c_long) };
        self.api.take_error();
        Owned::new(key, self.keys.EVP_PKEY_free).ok()
    }

    fn ready(&mut self, key: Owned, operation: Operation) -> Outcome {
        let (api, keys) = (self.api, self.keys);
        let is_rsa = self.scheme.rsa_bits().is_some();
        // SAFETY: the key is live, and the context keeps a reference to it.
        self.context = Owned::new(unsafe { (keys.EVP_PKEY_CTX_new)(key.handle, NONE) }, keys.EVP_PKEY_CTX_free)?;
        let context = self.context.handle;
        self.key = Some(key);
        // SAFETY: the context is live, and null means no parameters.
        let status = unsafe {
            match (operation, &api.generation) {
                (Operation::Sign | Operation::Verify, _) if self.scheme.hash().is_none() => return Ok(()),
                (Operation::Sign, _) => (keys.EVP_PKEY_sign_init)(context),
                (Operation::Verify, _) => (keys.EVP_PKEY_verify_init)(context),
                (Operation::Encapsulate, _) if is_rsa => (keys.EVP_PKEY_encrypt_init)(context),
                (Operation::Decapsulate, _) if is_rsa => (keys.EVP_PKEY_decrypt_init)(context),
                (Operation::Encapsulate, Generation::Providers(new)) => {
                    (new.EVP_PKEY_encapsulate_init)(context, null())
                }
                (Operation::Decapsulate, Generation::Providers(new)) => {
                    (new.EVP_PKEY_decapsulate_init)(context, null())
                }
                _ => (keys.EVP_PKEY_derive_init)(context),
            }
        };
        api.check(status, "readying the key")?;
        let settings: &[(&CStr, &str)] = match self.scheme {
            PublicKeyScheme::Rsa { hash, .. } | PublicKeyScheme::Ecdsa { hash, .. } => &[(c"digest", hash.name())],
            PublicKeyScheme::RsaPss { hash, .. } => {
                &[(c"rsa_padding_mode", "pss"), (c"digest", hash.name()), (c"rsa_pss_saltlen", "digest")]
            }
            PublicKeyScheme::RsaOaep { .. } => {
                &[(c"rsa_padding_mode", "oaep"), (c"rsa_oaep_md", "sha256"), (c"rsa_mgf1_md", "sha256")]
            }
            _ => &[],
        };
        settings.iter().try_for_each(|(name, value)| self.set(context, name, value))
    }

    fn encoded(&self, encode: unsafe extern "C" fn(Handle, *mut *mut u8) -> c_int, object: Handle) -> Outcome<Vec<u8>> {
        // SAFETY: with null it only measures; then it writes that many bytes.
        unsafe {
            let mut encoded = vec![0; encode(object, null_mut()).max(1) as usize];
            self.api.check(encode(object, &mut encoded.as_mut_ptr()), "encoding the key").map(|()| encoded)
        }
    }
}

type Decoder = unsafe extern "C" fn(*mut Handle, &mut *const u8, c_long) -> Handle;

impl KeyHolder for Holder {
    fn set_private(&mut self, keys: &Keys, operation: Operation) -> Outcome {
        let key = self.decoded(self.keys.d2i_AutoPrivateKey, &wrap_private(self.scheme, keys));
        self.ready(key.ok_or_else(|| Fault::failed("OpenSSL does not take this private key"))?, operation)
    }

    fn parse(&mut self, file: &[u8], is_pem: bool, operation: Operation) -> Outcome {
        let keys = self.keys;
        // SAFETY: the BIO reads the length that is given, and is freed before the file; the key has no password.
        let from_pem = || unsafe {
            let bio =
                Owned::new((keys.BIO_new_mem_buf)(file.as_ptr().cast(), file.len() as c_int), keys.BIO_free).ok()?;
            Owned::new((keys.PEM_read_bio_PrivateKey)(bio.handle, null_mut(), NONE, null_mut()), keys.EVP_PKEY_free)
                .ok()
        };
        let key = if is_pem { from_pem() } else { self.decoded(keys.d2i_AutoPrivateKey, file) };
        self.has_begun = false;
        self.ready(key.ok_or_else(|| Fault::failed("OpenSSL does not take this key file"))?, operation)
    }

    fn set_public(&mut self, public: &[u8], operation: Operation) -> Outcome {
        let key = self.decoded(self.keys.d2i_PUBKEY, &wrap_public(self.scheme, public)).ok_or(Fault::Refused)?;
        if operation != Operation::Agree {
            return self.ready(key, operation);
        }
        // SAFETY: both are live, and the context keeps a reference to the key.
        self.api.accepted(unsafe { (self.keys.EVP_PKEY_derive_set_peer)(self.context.handle, key.handle) })
    }

    fn generate(&mut self) -> Outcome {
        let (keys, mut key) = (self.keys, NONE);
        // SAFETY: the context is live, and it writes only the handle.
        self.api.check(unsafe { (keys.EVP_PKEY_keygen)(self.context.handle, &mut key) }, "EVP_PKEY_keygen")?;
        self.key = Some(Owned::new(key, keys.EVP_PKEY_free)?);
        Ok(())
    }

    fn generate_from(&mut self, seed: &[u8]) -> Outcome {
        self.set(self.context.handle, c"hexseed", &hex::encode(seed))?;
        self.generate()
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let (keys, key) = (self.keys, self.key()?);
        // SAFETY: the key is live.
        let info = Owned::new(unsafe { (keys.EVP_PKEY2PKCS8)(key) }, keys.PKCS8_PRIV_KEY_INFO_free)?;
        let (private, public) =
            (self.encoded(keys.i2d_PKCS8_PRIV_KEY_INFO, info.handle)?, self.encoded(keys.i2d_PUBKEY, key)?);
        let pair = unwrap_public(&public).and_then(|public| unwrap_private(self.scheme, &private, public));
        pair.ok_or_else(|| Fault::failed("OpenSSL exported the key in an unknown form"))
    }
}
