//! Ed25519, X25519 and the password hashes. These calls take keys as bytes, so there is nothing to parse beforehand.

use std::{ffi::c_int, ptr::null_mut};

use ciphergauge_catalog::{
    Agreement, Derivation, Fault, Kdf, KeyHolder, KeyInstance, Keys, Operation, Outcome, Password, PublicKeyScheme,
    Signature,
};

use super::api::{Curve25519, Hkdf, NAME, PasswordHashes, check, crypto_pwhash_ALG_ARGON2ID13};
use crate::{
    common::{lacks, require_length},
    dynamic::SharedLibrary,
};

const KEY_BYTES: usize = 32;
const SIGNATURE_BYTES: usize = 64;

pub(super) fn instance(library: &SharedLibrary, scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
    let functions = Curve25519::load(library).map_err(Fault::unsupported)?;
    let pair = Box::new(Pair { functions, signs: scheme == PublicKeyScheme::Ed25519, private: [0; _], public: [0; _] });
    match scheme {
        PublicKeyScheme::Ed25519 => Ok(KeyInstance::Signature(pair)),
        PublicKeyScheme::X25519 => Ok(KeyInstance::Agreement(pair)),
        _ => Err(lacks(NAME)),
    }
}

struct Pair {
    functions: Curve25519,
    signs: bool,
    /// For signing, the public key follows it.
    private: [u8; 2 * KEY_BYTES],
    public: [u8; KEY_BYTES],
}

fn accepted(status: c_int) -> Outcome {
    check(status).map_err(|_| Fault::Refused)
}

impl KeyHolder for Pair {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        require_length(keys.private.len() == KEY_BYTES, "key")?;
        self.private[..KEY_BYTES].copy_from_slice(&keys.private);
        let (public, private) = (self.public.as_mut_ptr(), self.private.as_mut_ptr());
        let expand = || {
            // SAFETY: the buffers have the lengths that Ed25519 fixes.
            check(unsafe { (self.functions.crypto_sign_ed25519_seed_keypair)(public, private, keys.private.as_ptr()) })
        };
        if self.signs { expand() } else { Ok(()) }
    }

    fn set_public(&mut self, public: &[u8], _: Operation) -> Outcome {
        self.public = public.try_into().map_err(|_| Fault::Refused)?;
        Ok(())
    }

    fn generate(&mut self) -> Outcome {
        let generate =
            if self.signs { self.functions.crypto_sign_ed25519_keypair } else { self.functions.crypto_kx_keypair };
        // SAFETY: the buffers have room for either kind of pair.
        check(unsafe { generate(self.public.as_mut_ptr(), self.private.as_mut_ptr()) })
    }

    fn generated(&mut self) -> Outcome<Keys> {
        Ok(Keys { private: self.private[..KEY_BYTES].into(), public: self.public.into(), seed: Vec::new() })
    }
}

impl Signature for Pair {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        let sign = self.functions.crypto_sign_ed25519_detached;
        signature.resize(SIGNATURE_BYTES, 0);
        // SAFETY: the key and the signature have their fixed lengths, and the message the one that follows it.
        check(unsafe {
            sign(signature.as_mut_ptr(), null_mut(), message.as_ptr(), message.len() as u64, self.private.as_ptr())
        })
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        let verify = self.functions.crypto_sign_ed25519_verify_detached;
        let signature: &[u8; SIGNATURE_BYTES] = signature.try_into().map_err(|_| Fault::Refused)?;
        // SAFETY: as in `sign`.
        accepted(unsafe { verify(signature.as_ptr(), message.as_ptr(), message.len() as u64, self.public.as_ptr()) })
    }
}

impl Agreement for Pair {
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
        secret.resize(KEY_BYTES, 0);
        // SAFETY: all three have the length that X25519 fixes.
        accepted(unsafe {
            (self.functions.crypto_scalarmult_curve25519)(
                secret.as_mut_ptr(),
                self.private.as_ptr(),
                self.public.as_ptr(),
            )
        })
    }
}

pub(super) fn derivation(library: &SharedLibrary, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
    let functions = PasswordHashes::load(library).map_err(Fault::unsupported)?;
    let taken = |status| check(status).map_err(|_| Fault::unsupported("libsodium does not take these parameters"));
    match kdf {
        Kdf::Scrypt { n, r, p } => {
            Ok(Box::new(move |Password { password, salt, .. }: Password<'_>, output: &mut [u8]| {
                let scrypt = functions.crypto_pwhash_scryptsalsa208sha256_ll;
                // SAFETY: each buffer has the length that follows it.
                taken(unsafe {
                    scrypt(
                        password.as_ptr(),
                        password.len(),
                        salt.as_ptr(),
                        salt.len(),
                        n,
                        r,
                        p,
                        output.as_mut_ptr(),
                        output.len(),
                    )
                })
            }))
        }
        Kdf::Argon2id { passes, lanes: 1, .. } => Ok(Box::new(move |input: Password<'_>, output: &mut [u8]| {
            require_length(input.salt.len() == Kdf::SALT_BYTES, "salt")?;
            require_length(input.secret.is_empty() && input.associated_data.is_empty(), "secret or associated data")?;
            let memory = usize::try_from(kdf.memory_bytes()).unwrap_or(usize::MAX);
            let (password, salt) = (input.password, input.salt.as_ptr());
            // SAFETY: the salt has its fixed length, and the other buffers the ones that follow them.
            taken(unsafe {
                (functions.crypto_pwhash)(
                    output.as_mut_ptr(),
                    output.len() as u64,
                    password.as_ptr(),
                    password.len() as u64,
                    salt,
                    passes.into(),
                    memory,
                    crypto_pwhash_ALG_ARGON2ID13,
                )
            })
        })),
        Kdf::Argon2id { .. } => Err(Fault::unsupported("libsodium's Argon2id has only one lane")),
        Kdf::Hkdf { hash } => {
            let functions = Hkdf::load_family(library, &format!("crypto_kdf_hkdf_{}_", hash.name()))
                .map_err(|_| Fault::unsupported("libsodium has HKDF from 1.0.19, with SHA-256 and SHA-512"))?;
            Ok(Box::new(
                move |Password { password: key, salt, associated_data: info, .. }: Password<'_>, output: &mut [u8]| {
                    let mut extracted = [0; 64];
                    // SAFETY: there is room for either digest, and each other buffer has the length that follows it.
                    unsafe {
                        check((functions.extract)(
                            extracted.as_mut_ptr(),
                            salt.as_ptr(),
                            salt.len(),
                            key.as_ptr(),
                            key.len(),
                        ))?;
                        taken((functions.expand)(
                            output.as_mut_ptr(),
                            output.len(),
                            info.as_ptr(),
                            info.len(),
                            extracted.as_ptr(),
                        ))
                    }
                },
            ))
        }
        Kdf::Pbkdf2 { .. } | Kdf::Bcrypt { .. } => Err(lacks(NAME)),
    }
}
