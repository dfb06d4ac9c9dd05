//! Signatures, key encapsulation and key agreement, each on an operation object that is ready.

use std::{
    ffi::{CString, c_char, c_int, c_void},
    ptr::null,
};

use ciphergauge_catalog::{
    Agreement, Algorithm, Class, Fault, Kem, KeyHolder, KeyInstance, Keys, Operation, Outcome,
    PublicKeyScheme as Scheme, Signature,
};

use super::{api::*, key_api::*, names};
use crate::{
    common::{filled, lacks, of_its_class},
    dynamic::{Handle, NONE, Owned},
    key_info::{unwrap_private, unwrap_public, wrap_private, wrap_public},
    unreduced,
};

/// Room for any key in its wrapping.
const KEY_FILE_BYTES: usize = 8192;

struct PostQuantum {
    kem: Encapsulation,
    private: RawLoad,
    public: RawLoad,
    view: RawView,
}

struct Holder {
    api: &'static Api,
    functions: KeyFunctions,
    post_quantum: Option<PostQuantum>,
    scheme: Scheme,
    /// Botan's names for the kind of key, for its size or curve, and for how an operation uses it.
    names: [CString; 3],
    /// An operation refers to its key, so it is dropped first.
    operation: Option<Object>,
    key: Option<Object>,
    rng: Object,
    peer: Vec<u8>,
}

fn names_of(scheme: Scheme, is_version_2: bool) -> Outcome<[String; 3]> {
    let hash = scheme.hash().map_or(Ok(""), names::of_hash)?;
    let (kind, size, usage) = match scheme {
        Scheme::Rsa { bits, .. } => ("RSA", bits.to_string(), format!("PKCS1v15({hash})")),
        Scheme::RsaPss { bits, hash: of } => {
            ("RSA", bits.to_string(), format!("PSS({hash},MGF1,{})", of.digest_bytes()))
        }
        Scheme::RsaOaep { bits } => ("RSA", bits.to_string(), "OAEP(SHA-256)".into()),
        Scheme::Ecdsa { curve, .. } if is_version_2 => ("ECDSA", curve.name().into(), format!("EMSA1({hash})")),
        Scheme::Ecdsa { curve, .. } => ("ECDSA", curve.name().into(), hash.into()),
        Scheme::Ecdh(curve) => ("ECDH", curve.name().into(), "Raw".into()),
        Scheme::Sm2 => ("SM2", "sm2p256v1".into(), format!("{},SM3", Scheme::SM2_IDENTITY)),
        Scheme::Ed25519 => ("Ed25519", String::new(), "Pure".into()),
        Scheme::Ed448 => ("Ed448", String::new(), "Pure".into()),
        Scheme::X25519 => ("Curve25519", String::new(), "Raw".into()),
        Scheme::X448 => ("X448", String::new(), "Raw".into()),
        Scheme::MlKem(set) => ("ML-KEM", format!("ML-KEM-{}", set as u32), "Raw".into()),
        Scheme::MlDsa(set) => {
            let [rows, columns] = [set as u32 / 10, set as u32 % 10];
            ("ML-DSA", format!("ML-DSA-{rows}x{columns}"), String::new())
        }
        Scheme::SlhDsa(set) => {
            let (hash, speed) = (if set.is_shake { "SHAKE" } else { "SHA2" }, if set.is_fast { 'f' } else { 's' });
            ("SLH-DSA", format!("SLH-DSA-{hash}-{}{speed}", set.bits), String::new())
        }
        Scheme::X25519MlKem768 => return Err(Fault::unsupported("Botan has it only inside its TLS")),
    };
    Ok([kind.into(), size, usage])
}

pub(super) fn instance(botan: &Botan, scheme: Scheme) -> Outcome<KeyInstance> {
    let (library, names) = (&botan.library, names_of(scheme, botan.version.starts_with("2."))?);
    let functions = KeyFunctions::load_family(library, "botan_").map_err(Fault::unsupported)?;
    let post_quantum = || {
        Ok::<_, String>(PostQuantum {
            kem: Encapsulation::load_family(library, "botan_")?,
            private: RawLoad::load_family(library, "botan_privkey_load_")?,
            public: RawLoad::load_family(library, "botan_pubkey_load_")?,
            view: RawView::load_family(library, "botan_")?,
        })
    };
    let post_quantum = scheme.is_post_quantum().then(post_quantum).transpose();
    let post_quantum = post_quantum.map_err(|_| Fault::unsupported("it takes Botan 3.6 or later"))?;
    // SAFETY: the name is a C string.
    let rng = object("system", |rng, name| unsafe { (functions.rng_init)(rng, name) }, functions.rng_destroy)?;
    let names = names.map(|name| CString::new(name).expect("a name has no NUL"));
    let holder = Holder {
        api: botan.api,
        functions,
        post_quantum,
        scheme,
        names,
        operation: None,
        key: None,
        rng,
        peer: Vec::new(),
    };
    let specimen = Algorithm::PublicKey(scheme).specimen().expect("every public-key algorithm has a specimen");
    holder.public_key(&specimen.pair.public).map_err(|_| lacks("this build of Botan"))?;
    Ok(of_its_class(scheme, holder))
}

/// Keeps the bytes that Botan shows it.
unsafe extern "C" fn keep(kept: *mut Vec<u8>, bytes: *const u8, length: usize) -> c_int {
    // SAFETY: the context is the vector that was given with this callback, and Botan shows that many bytes.
    unsafe { (*kept).extend_from_slice(std::slice::from_raw_parts(bytes, length)) };
    0
}

fn accepted(status: c_int) -> Outcome {
    if status == 0 { Ok(()) } else { Err(Fault::Refused) }
}

impl Holder {
    fn made(
        &self,
        make: impl FnOnce(&mut Handle) -> c_int,
        destroy: unsafe extern "C" fn(Handle) -> c_int,
    ) -> Outcome<Object> {
        let mut made = NONE;
        self.api.check(make(&mut made)).and_then(|()| Owned::new(made, destroy))
    }

    fn integer(&self, digits: &[u8]) -> Outcome<Object> {
        // SAFETY: the first writes only the handle, and the digits have the length that is passed.
        unsafe {
            let integer = self.made(|made| (self.functions.mp_init)(made), self.functions.mp_destroy)?;
            self.api
                .check((self.functions.mp_from_bin)(integer.handle, digits.as_ptr(), digits.len()))
                .map(|()| integer)
        }
    }

    fn load_raw(&self, functions: &RawLoad, made: &mut Handle, key: &[u8]) -> c_int {
        let load = match self.scheme {
            Scheme::MlKem(_) => functions.ml_kem,
            Scheme::MlDsa(_) => functions.ml_dsa,
            _ => functions.slh_dsa,
        };
        // SAFETY: the key has the length that is passed, and the name is a C string.
        unsafe { load(made, key.as_ptr(), key.len(), self.names[1].as_ptr()) }
    }

    fn public_key(&self, public: &[u8]) -> Outcome<Object> {
        let (functions, destroy) = (&self.functions, self.functions.pubkey_destroy);
        if let Some(raw) = &self.post_quantum {
            return self.made(|made| self.load_raw(&raw.public, made, public), destroy);
        }
        // Under the usual wrapping, an SM2 key would be read as one for ECDSA.
        if let (Scheme::Sm2, Some((x, y))) = (self.scheme, public.get(1..).and_then(|point| point.split_at_checked(32)))
        {
            let (x, y, curve) = (self.integer(x)?, self.integer(y)?, self.names[1].as_ptr());
            // SAFETY: both integers are live, and the name is a C string.
            return self.made(|made| unsafe { (functions.pubkey_load_sm2)(made, x.handle, y.handle, curve) }, destroy);
        }
        let wrapped = wrap_public(self.scheme, public);
        // SAFETY: the key has the length that is passed.
        self.made(|made| unsafe { (functions.pubkey_load)(made, wrapped.as_ptr(), wrapped.len()) }, destroy)
    }

    fn private_key(&self, keys: &Keys) -> Outcome<Object> {
        let (functions, destroy) = (&self.functions, self.functions.privkey_destroy);
        let of_scalar = |load: unsafe extern "C" fn(&mut Handle, Handle, *const c_char) -> c_int| {
            let scalar = self.integer(&keys.private)?;
            // SAFETY: the integer is live, and the name is a C string.
            self.made(|made| unsafe { load(made, scalar.handle, self.names[1].as_ptr()) }, destroy)
        };
        match (&self.post_quantum, self.scheme) {
            (Some(raw), scheme) => {
                let key = if keys.seed.is_empty() || matches!(scheme, Scheme::SlhDsa(_)) {
                    &keys.private
                } else {
                    &keys.seed
                };
                let made = self.made(|made| self.load_raw(&raw.private, made, key), destroy);
                made.map_err(|_| Fault::unsupported("Botan does not take a key in this form"))
            }
            (None, Scheme::Ecdh(_)) => of_scalar(functions.privkey_load_ecdh),
            (None, Scheme::Sm2) => of_scalar(functions.privkey_load_sm2),
            (None, _) => self.read(&wrap_private(self.scheme, keys)),
        }
    }

    fn read(&self, file: &[u8]) -> Outcome<Object> {
        // SAFETY: the file has the length that is passed, and no password.
        let load = |made: &mut Handle| unsafe {
            (self.functions.privkey_load)(made, self.rng.handle, file.as_ptr(), file.len(), null())
        };
        self.made(load, self.functions.privkey_destroy)
    }

    fn ready(&mut self, key: Object, operation: Operation) -> Outcome {
        let (functions, usage, kem) =
            (&self.functions, self.names[2].as_ptr(), self.post_quantum.as_ref().map(|it| &it.kem));
        let flags = if self.scheme.scalar_bytes().is_some() && self.scheme.class() == Class::Signature {
            BOTAN_PUBKEY_DER_FORMAT_SIGNATURE
        } else {
            0
        };
        let (create, destroy) = match operation {
            Operation::Sign => (functions.pk_op_sign_create, functions.pk_op_sign_destroy),
            Operation::Verify => (functions.pk_op_verify_create, functions.pk_op_verify_destroy),
            Operation::Encapsulate => (functions.pk_op_encrypt_create, functions.pk_op_encrypt_destroy),
            Operation::Decapsulate => (functions.pk_op_decrypt_create, functions.pk_op_decrypt_destroy),
            _ => (functions.pk_op_key_agreement_create, functions.pk_op_key_agreement_destroy),
        };
        // SAFETY: the key is live, and the name is a C string.
        self.operation = Some(unsafe {
            match (operation, kem) {
                (Operation::Encapsulate, Some(kem)) => self.made(
                    |made| (kem.pk_op_kem_encrypt_create)(made, key.handle, usage),
                    kem.pk_op_kem_encrypt_destroy,
                ),
                (Operation::Decapsulate, Some(kem)) => self.made(
                    |made| (kem.pk_op_kem_decrypt_create)(made, key.handle, usage),
                    kem.pk_op_kem_decrypt_destroy,
                ),
                _ => self.made(|made| create(made, key.handle, usage, flags), destroy),
            }
        }?);
        self.key = Some(key);
        Ok(())
    }

    fn operation(&self) -> Outcome<Handle> {
        self.operation.as_ref().map(|operation| operation.handle).ok_or_else(|| Fault::failed("no key is set"))
    }
}

impl KeyHolder for Holder {
    fn set_private(&mut self, keys: &Keys, operation: Operation) -> Outcome {
        self.ready(self.private_key(keys)?, operation)
    }

    fn set_public(&mut self, public: &[u8], operation: Operation) -> Outcome {
        if operation == Operation::Agree {
            public.clone_into(&mut self.peer);
            return Ok(());
        }
        self.ready(self.public_key(public).map_err(|_| Fault::Refused)?, operation)
    }

    fn generate(&mut self) -> Outcome {
        let ([kind, size, _], functions) = (&self.names, &self.functions);
        // SAFETY: the names are C strings, and the generator is live.
        let create = |made: &mut Handle| unsafe {
            (functions.privkey_create)(made, kind.as_ptr(), size.as_ptr(), self.rng.handle)
        };
        self.key = Some(self.made(create, functions.privkey_destroy)?);
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let (functions, key) =
            (&self.functions, self.key.as_ref().ok_or_else(|| Fault::failed("no key was made"))?.handle);
        // SAFETY: the key is live.
        let half =
            self.made(|made| unsafe { (functions.privkey_export_pubkey)(made, key) }, functions.pubkey_destroy)?;
        let [mut private, mut public] = [Vec::new(), Vec::new()];
        // SAFETY: both keys are live; each buffer has the length that follows it, or is the context of `keep`.
        unsafe {
            if let Some(PostQuantum { view, .. }) = &self.post_quantum {
                let keep = Handle(keep as *mut c_void);
                self.api.check((view.privkey_view_raw)(key, Handle((&raw mut private).cast()), keep))?;
                self.api.check((view.pubkey_view_raw)(half.handle, Handle((&raw mut public).cast()), keep))?;
                let seed = if private.len() == self.scheme.private_key_bytes() {
                    Vec::new()
                } else {
                    std::mem::take(&mut private)
                };
                return Ok(Keys { private, public, seed });
            }
            for (export, key, file) in
                [(functions.privkey_export, key, &mut private), (functions.pubkey_export, half.handle, &mut public)]
            {
                self.api.check(filled(file, KEY_FILE_BYTES, |file, length| {
                    export(key, file, length, BOTAN_PRIVKEY_EXPORT_FLAG_DER)
                }))?;
            }
        }
        let pair = unwrap_public(&public).and_then(|public| unwrap_private(self.scheme, &private, public));
        pair.ok_or_else(|| Fault::failed("Botan exported the key in an unknown form"))
    }
}

impl Signature for Holder {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        let (functions, signer, room) =
            (&self.functions, self.operation()?, self.scheme.signature_bytes().unwrap_or(0));
        // SAFETY: the objects are live, and each buffer has the length that follows it.
        unsafe {
            self.api.check((functions.pk_op_sign_update)(signer, message.as_ptr(), message.len()))?;
            self.api.check(filled(signature, room, |output, length| {
                (functions.pk_op_sign_finish)(signer, self.rng.handle, output, length)
            }))
        }
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        let (functions, verifier) = (&self.functions, self.operation()?);
        // SAFETY: the operation is live, and each buffer has the length that follows it.
        unsafe {
            self.api.check((functions.pk_op_verify_update)(verifier, message.as_ptr(), message.len()))?;
            accepted((functions.pk_op_verify_finish)(verifier, signature.as_ptr(), signature.len()))?;
        }
        unreduced::decline_if(unreduced::is_unreduced_ed25519(self.scheme, signature))
    }
}

impl Kem for Holder {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        let (functions, sender, rng, mut bytes) =
            (&self.functions, self.operation()?, self.rng.handle, self.scheme.secret_bytes());
        secret.resize(bytes, 0);
        // SAFETY: the objects are live, and each buffer has the length that is given for it.
        let write = |output, length: &mut usize| unsafe {
            match &self.post_quantum {
                Some(PostQuantum { kem, .. }) => (kem.pk_op_kem_encrypt_create_shared_key)(
                    sender,
                    rng,
                    null(),
                    0,
                    bytes,
                    secret.as_mut_ptr(),
                    &mut bytes,
                    output,
                    length,
                ),
                None => match (functions.rng_get)(rng, secret.as_mut_ptr(), bytes) {
                    0 => (functions.pk_op_encrypt)(sender, rng, output, length, secret.as_ptr(), bytes),
                    error => error,
                },
            }
        };
        self.api.check(filled(ciphertext, self.scheme.ciphertext_bytes().unwrap_or(0), write))
    }

    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
        let (recipient, input, bytes) = (self.operation()?, ciphertext.as_ptr(), ciphertext.len());
        // SAFETY: the operation is live, and each buffer has the length that is given for it.
        accepted(filled(secret, self.scheme.public_key_bytes(), |output, length| unsafe {
            match &self.post_quantum {
                Some(PostQuantum { kem, .. }) => (kem.pk_op_kem_decrypt_shared_key)(
                    recipient,
                    null(),
                    0,
                    input,
                    bytes,
                    self.scheme.secret_bytes(),
                    output,
                    length,
                ),
                None => (self.functions.pk_op_decrypt)(recipient, output, length, input, bytes),
            }
        }))
    }
}

impl Agreement for Holder {
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
        let (own, peer) = (self.operation()?, &self.peer);
        // SAFETY: the operation is live, each buffer has the length that follows it, and there is no salt.
        accepted(filled(secret, self.scheme.secret_bytes(), |output, length| unsafe {
            (self.functions.pk_op_key_agreement)(own, output, length, peer.as_ptr(), peer.len(), null(), 0)
        }))
    }
}
