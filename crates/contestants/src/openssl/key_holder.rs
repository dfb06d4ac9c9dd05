//! A key in OpenSSL, and the context that is kept ready for one operation on it.

use std::{
    ffi::{CStr, CString, c_char, c_int, c_long},
    ptr::{null, null_mut},
};

use ciphergauge_catalog::{
    Algorithm, Fault, KeyHolder, Keys, Operation, Outcome, PrimeCurve, PublicKeyScheme, setting::LIBRARY,
};

use super::{api::*, hash::EvpDigest};
use crate::{
    common::filled,
    key_info::{key_file, unwrap_private, unwrap_public, wrap_private, wrap_public},
};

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
    /// EdDSA, SM2 and the post-quantum ones take the whole message, on a digest context that must be started again for each.
    OfMessage(Owned),
}

impl Holder {
    pub fn new(api: &'static Api, scheme: PublicKeyScheme) -> Outcome<Self> {
        let keys = api.key_functions()?;
        let (name, classic_number, setting) = match scheme {
            PublicKeyScheme::Ecdsa { curve, .. } | PublicKeyScheme::Ecdh(curve) => {
                let curve = if curve == PrimeCurve::P256 { "prime256v1" } else { curve.name() };
                ("EC".into(), EVP_PKEY_EC, Some((c"ec_paramgen_curve", curve.into())))
            }
            PublicKeyScheme::Rsa { bits, .. }
            | PublicKeyScheme::RsaPss { bits, .. }
            | PublicKeyScheme::RsaOaep { bits } => {
                ("RSA".into(), EVP_PKEY_RSA, Some((c"rsa_keygen_bits", bits.to_string())))
            }
            PublicKeyScheme::X25519MlKem768 => ("X25519MLKEM768".into(), 0, None),
            _ => (scheme.to_string(), classic_number(scheme, api), None),
        };
        let name = CString::new(name).expect("a name has no NUL");
        // SAFETY: the name is a C string, and the nulls select the defaults.
        let context = unsafe {
            match &api.generation {
                Generation::Classic(_) => (keys.EVP_PKEY_CTX_new_id)(classic_number, NONE),
                Generation::Providers(providers) => (providers.EVP_PKEY_CTX_new_from_name)(NONE, name.as_ptr(), null()),
            }
        };
        let context = match scheme.is_post_quantum() {
            true => api.offered_or(context, || format!("it takes OpenSSL 3.5 or later; {LIBRARY} adds such a copy")),
            false => api.offered(context),
        }?;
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
        // A name or a number is taken as a curve's even where the build lacks that curve.
        let specimen = Algorithm::PublicKey(scheme).specimen().filter(|_| scheme.scalar_bytes().is_some());
        if let Some(specimen) = specimen {
            api.offered(holder.public_key(&specimen.pair.public).as_ref().map_or(NONE, |key| key.handle))?;
        }
        Ok(holder)
    }

    /// Sets an option as `openssl pkeyutl -pkeyopt` would.
    pub fn set(&self, context: Handle, name: &CStr, value: &str) -> Outcome {
        let text = CString::new(value).expect("a value has no NUL");
        // SAFETY: the context is live, both texts are C strings, and a digest is a constant.
        let status = unsafe {
            match (&self.api.fork, &self.api.text_settings) {
                (Some(fork), _) => match name.to_bytes() {
                    b"digest" => (fork.EVP_PKEY_CTX_set_signature_md)(context, self.api.digest(&text)?),
                    b"rsa_oaep_md" => (fork.EVP_PKEY_CTX_set_rsa_oaep_md)(context, self.api.digest(&text)?),
                    b"rsa_mgf1_md" => (fork.EVP_PKEY_CTX_set_rsa_mgf1_md)(context, self.api.digest(&text)?),
                    b"rsa_padding_mode" if value == "pss" => {
                        (fork.EVP_PKEY_CTX_set_rsa_padding)(context, RSA_PKCS1_PSS_PADDING)
                    }
                    b"rsa_padding_mode" => (fork.EVP_PKEY_CTX_set_rsa_padding)(context, RSA_PKCS1_OAEP_PADDING),
                    b"rsa_pss_saltlen" => (fork.EVP_PKEY_CTX_set_rsa_pss_saltlen)(
                        context,
                        value.parse().unwrap_or(RSA_PSS_SALTLEN_DIGEST),
                    ),
                    b"rsa_keygen_bits" => (fork.EVP_PKEY_CTX_set_rsa_keygen_bits)(context, value.parse().unwrap_or(0)),
                    b"ec_paramgen_curve" => {
                        (fork.EVP_PKEY_CTX_set_ec_paramgen_curve_nid)(context, (self.keys.OBJ_sn2nid)(text.as_ptr()))
                    }
                    _ => 0,
                },
                (None, Some(settings)) => (settings.EVP_PKEY_CTX_ctrl_str)(context, name.as_ptr(), text.as_ptr()),
                (None, None) => 0,
            }
        };
        match status {
            1.. => Ok(()),
            _ => Err(Fault::unsupported(format!("the library does not take this {name:?}: {}", self.api.take_error()))),
        }
    }

    /// The hybrid's keys have no wrapping, so they go in and out as they are.
    fn raw_functions(&self) -> Option<&'static Providers> {
        match &self.api.generation {
            Generation::Providers(providers) if self.scheme == PublicKeyScheme::X25519MlKem768 => Some(providers),
            _ => None,
        }
    }

    fn raw_key(&self, import: RawImport, key: &[u8]) -> Option<Owned> {
        // SAFETY: the name is a C string, the nulls select the defaults, and the key has the length that is passed.
        let key = unsafe { import(NONE, c"X25519MLKEM768".as_ptr(), null(), key.as_ptr(), key.len()) };
        self.api.take_error();
        Owned::new(key, self.keys.EVP_PKEY_free).ok()
    }

    fn public_key(&self, public: &[u8]) -> Option<Owned> {
        match self.raw_functions() {
            Some(raw) => self.raw_key(raw.EVP_PKEY_new_raw_public_key_ex, public),
            None => self.decoded(self.keys.d2i_PUBKEY, &wrap_public(self.scheme, public)),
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

/// Zero, which is no key's, for what came after version 1.1.1. The forks have numbers of their own.
fn classic_number(scheme: PublicKeyScheme, api: &Api) -> c_int {
    match (scheme, api.fork.is_some(), api.name_and_version().0 == "LibreSSL") {
        (PublicKeyScheme::X25519, true, _) => 948,
        (PublicKeyScheme::Ed25519, true, _) => 949,
        (PublicKeyScheme::X25519, _, true) => 950,
        (PublicKeyScheme::Ed25519, _, true) => 952,
        (PublicKeyScheme::X25519, ..) => EVP_PKEY_X25519,
        (PublicKeyScheme::Ed25519, ..) => EVP_PKEY_ED25519,
        (PublicKeyScheme::X448, false, false) => EVP_PKEY_X448,
        (PublicKeyScheme::Ed448, false, false) => EVP_PKEY_ED448,
        _ => 0,
    }
}

type RawImport = unsafe extern "C" fn(Handle, *const c_char, *const c_char, *const u8, usize) -> Handle;
type Decoder = unsafe extern "C" fn(*mut Handle, &mut *const u8, c_long) -> Handle;

impl KeyHolder for Holder {
    fn set_private(&mut self, keys: &Keys, operation: Operation) -> Outcome {
        let key = match self.raw_functions() {
            Some(raw) => self.raw_key(raw.EVP_PKEY_new_raw_private_key_ex, &keys.private),
            // Version 3.0 cannot work out the public half of an SM2 key, which signing needs.
            None if self.scheme == PublicKeyScheme::Sm2 => {
                self.decoded(self.keys.d2i_AutoPrivateKey, &key_file(self.scheme, keys))
            }
            None => self.decoded(self.keys.d2i_AutoPrivateKey, &wrap_private(self.scheme, keys)),
        };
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
        let key = self.public_key(public).ok_or(Fault::Refused)?;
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
        if let Some(raw) = self.raw_functions() {
            let exported = |export: unsafe extern "C" fn(Handle, *mut u8, &mut usize) -> c_int, room| {
                let mut bytes = Vec::new();
                // SAFETY: the key is live, and the buffer has the length that follows it.
                let status = filled(&mut bytes, room, |output, length| unsafe { export(key, output, length) });
                self.api.check(status, "exporting the key").map(|()| bytes)
            };
            let private = exported(raw.EVP_PKEY_get_raw_private_key, self.scheme.private_key_bytes())?;
            let public = exported(raw.EVP_PKEY_get_raw_public_key, self.scheme.public_key_bytes())?;
            return Ok(Keys { private, public, seed: Vec::new() });
        }
        // SAFETY: the key is live.
        let info = Owned::new(unsafe { (keys.EVP_PKEY2PKCS8)(key) }, keys.PKCS8_PRIV_KEY_INFO_free)?;
        let (private, public) =
            (self.encoded(keys.i2d_PKCS8_PRIV_KEY_INFO, info.handle)?, self.encoded(keys.i2d_PUBKEY, key)?);
        let pair = unwrap_public(&public).and_then(|public| unwrap_private(self.scheme, &private, public));
        pair.ok_or_else(|| Fault::failed("OpenSSL exported the key in an unknown form"))
    }
}
