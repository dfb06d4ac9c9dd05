//! RSA and the elliptic curves.

use std::{ffi::c_int, ptr::null};

use ciphergauge_catalog::{
    Agreement, Fault, Kem, KeyHolder, KeyInstance, Keys, Operation, Outcome, PublicKeyScheme as Scheme, Signature,
    der_sequence,
};

use super::{
    api::*,
    hogweed::{self, *},
};
use crate::{
    common::{MessageDigest, fill_at_random, filled, lacks, of_its_class, require_length},
    dynamic::{Handle, NONE, SharedLibrary},
    integers::{raw_signature, rsa_pair},
    unreduced,
};

enum Functions {
    Pkcs1(Pkcs1),
    /// With the salt.
    Pss(Pss, Vec<u8>),
    Oaep(Oaep),
    /// ECDSA and ECDH.
    PrimeCurve,
    Edwards(Edwards),
    Montgomery(Montgomery),
}

struct Holder {
    scheme: Scheme,
    functions: Functions,
    all: Structures,
    hash: Option<MessageDigest>,
    /// The Edwards and Montgomery curves take their keys as bytes.
    bytes: Keys,
}

pub(super) fn instance(nettle: &Nettle, scheme: Scheme) -> Outcome<KeyInstance> {
    fn load<T>(
        library: &SharedLibrary,
        family: fn(&SharedLibrary, &str) -> Result<T, String>,
        name: &str,
    ) -> Outcome<T> {
        family(library, &format!("nettle_{name}_")).map_err(|_| lacks("this version of Nettle"))
    }
    let (library, mut curve) = (&hogweed::open(nettle)?, None);
    let functions = match scheme {
        Scheme::Rsa { hash, .. } => {
            Functions::Pkcs1(load(library, Pkcs1::load_family, &format!("rsa_{}", hash.name()))?)
        }
        Scheme::RsaPss { hash, .. } => {
            let functions = load(library, Pss::load_family, &format!("rsa_pss_{}", hash.name()))?;
            Functions::Pss(functions, vec![0; hash.digest_bytes()])
        }
        Scheme::RsaOaep { .. } => Functions::Oaep(load(library, Oaep::load_family, "rsa_oaep_sha256")?),
        Scheme::Ecdsa { curve: named, .. } | Scheme::Ecdh(named) => {
            let symbol = named.name().replace("secp", "nettle_get_secp_");
            // SAFETY: each such function takes nothing, and returns a constant.
            curve = Some(unsafe {
                library.function::<unsafe extern "C" fn() -> Handle>(&symbol).map_err(|_| lacks(NAME))?()
            });
            Functions::PrimeCurve
        }
        Scheme::Ed25519 => Functions::Edwards(load(library, Edwards::load_family, "ed25519_sha512")?),
        Scheme::Ed448 => Functions::Edwards(load(library, Edwards::load_family, "ed448_shake256")?),
        Scheme::X25519 => Functions::Montgomery(load(library, Montgomery::load_family, "curve25519")?),
        Scheme::X448 => Functions::Montgomery(load(library, Montgomery::load_family, "curve448")?),
        Scheme::SlhDsa(_) if !nettle.is_version_3 => {
            return Err(Fault::unsupported("ciphergauge does not call this algorithm in Nettle"));
        }
        _ => return Err(lacks(NAME)),
    };
    let (all, hash) = (Structures::new(library, curve)?, MessageDigest::of(nettle, scheme)?);
    Ok(of_its_class(scheme, Holder { scheme, functions, all, hash, bytes: Keys::default() }))
}

fn succeeded(status: c_int) -> Outcome {
    if status == 1 { Ok(()) } else { Err(Fault::failed("Nettle reported an error")) }
}

fn accepted(status: c_int) -> Outcome {
    succeeded(status).map_err(|_| Fault::Refused)
}

impl Holder {
    /// Works out the public half of an Edwards or Montgomery key.
    fn complete(&mut self, multiply: unsafe extern "C" fn(*mut u8, *const u8)) {
        self.bytes.public.resize(self.scheme.public_key_bytes(), 0);
        // SAFETY: both halves have the length that the curve fixes.
        unsafe { multiply(self.bytes.public.as_mut_ptr(), self.bytes.private.as_ptr()) };
    }
}

impl KeyHolder for Holder {
    fn set_private(&mut self, Keys { private: key, .. }: &Keys, _: Operation) -> Outcome {
        let Structures { hogweed, rsa_public, rsa_private, pair, scalar, .. } = &mut self.all;
        if self.scheme.rsa_bits().is_some() {
            // SAFETY: both keys are initialised, and the encoding has the length that is passed.
            return succeeded(unsafe {
                (hogweed.rsa_keypair_from_der)(at(rsa_public), at(rsa_private), 0, key.len(), key.as_ptr())
            });
        }
        require_length(key.len() == self.scheme.private_key_bytes(), "key")?;
        self.bytes.private.clone_from(key);
        match self.functions {
            Functions::PrimeCurve => {
                hogweed.set(&mut pair[0], key);
                // SAFETY: both are initialised.
                succeeded(unsafe { (hogweed.ecc_scalar_set)(at(scalar), at(&mut pair[0])) })?;
            }
            Functions::Edwards(Edwards { public_key, .. }) => self.complete(public_key),
            _ => {}
        }
        Ok(())
    }

    fn set_public(&mut self, key: &[u8], _: Operation) -> Outcome {
        let Structures { hogweed, rsa_public, pair: [x, y], point, .. } = &mut self.all;
        if self.scheme.rsa_bits().is_some() {
            // SAFETY: the key is initialised, and the encoding has the length that is passed.
            return accepted(unsafe {
                (hogweed.rsa_keypair_from_der)(at(rsa_public), NONE, 0, key.len(), key.as_ptr())
            });
        }
        accepted((key.len() == self.scheme.public_key_bytes()).into())?;
        key.clone_into(&mut self.bytes.public);
        let Some(bytes) = self.scheme.scalar_bytes() else { return Ok(()) };
        hogweed.set(x, &key[1..=bytes]);
        hogweed.set(y, &key[1 + bytes..]);
        // SAFETY: all three are initialised.
        accepted(unsafe { (hogweed.ecc_point_set)(at(point), at(x), at(y)) })
    }

    fn generate(&mut self) -> Outcome {
        let Structures { hogweed, rsa_public, rsa_private, point, scalar, .. } = &mut self.all;
        match self.functions {
            Functions::Edwards(Edwards { public_key: multiply, .. })
            | Functions::Montgomery(Montgomery { mul_g: multiply, .. }) => {
                self.bytes.private.resize(self.scheme.private_key_bytes(), 0);
                fill_at_random(&mut self.bytes.private)?;
                self.complete(multiply);
            }
            // SAFETY: both are initialised.
            Functions::PrimeCurve => unsafe { (hogweed.ecdsa_generate_keypair)(at(point), at(scalar), NONE, RANDOM) },
            _ => {
                hogweed.set(&mut rsa_public.integers[1], &[1, 0, 1]);
                let (public, private, bits) =
                    (at(rsa_public), at(rsa_private), 8 * self.scheme.public_key_bytes() as u32);
                // SAFETY: both keys are initialised, no progress is reported, and a size of 0 keeps the exponent.
                succeeded(unsafe {
                    (hogweed.rsa_generate_keypair)(public, private, NONE, RANDOM, NONE, NONE, bits, 0)
                })?;
            }
        }
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let Structures { hogweed, rsa_public, rsa_private, pair: [x, y], point, scalar, .. } = &mut self.all;
        let (private, public) = match (self.scheme.rsa_bits(), self.scheme.scalar_bytes()) {
            (Some(_), _) => {
                let [n, e] = rsa_public.integers.each_mut().map(|integer| hogweed.digits(integer, 0));
                let [d, p, q, _, _, inverse] =
                    rsa_private.integers.each_mut().map(|integer| hogweed.digits(integer, 0));
                rsa_pair([&n, &e, &d, &p, &q, &inverse])
            }
            // SAFETY: all are initialised.
            (_, Some(bytes)) => unsafe {
                (hogweed.ecc_scalar_get)(at(scalar), at(x));
                let private = hogweed.digits(x, bytes);
                (hogweed.ecc_point_get)(at(point), at(x), at(y));
                (private, [vec![4], hogweed.digits(x, bytes), hogweed.digits(y, bytes)].concat())
            },
            (None, None) => return Ok(self.bytes.clone()),
        };
        Ok(Keys { private, public, seed: Vec::new() })
    }
}

impl Signature for Holder {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        let Structures { hogweed, rsa_public, rsa_private, pair, scalar, .. } = &mut self.all;
        let (input, bytes) =
            (MessageDigest::apply(&mut self.hash, message)?, self.scheme.signature_bytes().unwrap_or(0));
        let (public, private, made) = (at(rsa_public), at(rsa_private), at(pair));
        // SAFETY: the structures are initialised, and each buffer has the length that is passed or that the function fixes.
        unsafe {
            match &mut self.functions {
                Functions::Pkcs1(rsa) => {
                    succeeded((rsa.sign_digest_tr)(public, private, NONE, RANDOM, input.as_ptr(), made))?
                }
                Functions::Pss(rsa, salt) => {
                    fill_at_random(salt)?;
                    succeeded((rsa.sign_digest_tr)(
                        public,
                        private,
                        NONE,
                        RANDOM,
                        salt.len(),
                        salt.as_ptr(),
                        input.as_ptr(),
                        made,
                    ))?
                }
                Functions::Edwards(curve) => {
                    signature.resize(bytes, 0);
                    let Keys { public, private, .. } = &self.bytes;
                    (curve.sign)(
                        public.as_ptr(),
                        private.as_ptr(),
                        input.len(),
                        input.as_ptr(),
                        signature.as_mut_ptr(),
                    );
                    return Ok(());
                }
                _ => {
                    (hogweed.ecdsa_sign)(at(scalar), NONE, RANDOM, input.len(), input.as_ptr(), made);
                    let [r, s] = pair.each_mut().map(|integer| hogweed.digits(integer, 0));
                    *signature = der_sequence(&[&r, &s]);
                    return Ok(());
                }
            }
        }
        *signature = hogweed.digits(&mut pair[0], rsa_public.size);
        Ok(())
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        let Structures { hogweed, rsa_public, pair, point, .. } = &mut self.all;
        match self.scheme.scalar_bytes() {
            Some(bytes) => {
                let raw = raw_signature(signature, bytes)?;
                pair.iter_mut().zip(raw.chunks(bytes)).for_each(|(integer, digits)| hogweed.set(integer, digits));
            }
            None if Some(signature.len()) != self.scheme.signature_bytes() => return Err(Fault::Refused),
            None => hogweed.set(&mut pair[0], signature),
        }
        let (input, public, given) = (MessageDigest::apply(&mut self.hash, message)?, at(rsa_public), at(pair));
        // SAFETY: as in `sign`.
        accepted(unsafe {
            match &self.functions {
                Functions::Pkcs1(rsa) => (rsa.verify_digest)(public, input.as_ptr(), given),
                Functions::Pss(rsa, salt) => (rsa.verify_digest)(public, salt.len(), input.as_ptr(), given),
                Functions::Edwards(curve) => {
                    (curve.verify)(self.bytes.public.as_ptr(), input.len(), input.as_ptr(), signature.as_ptr())
                }
                _ => (hogweed.ecdsa_verify)(at(point), input.len(), input.as_ptr(), given),
            }
        })?;
        // It never reads the last byte of an Ed448 signature, which must be zero.
        unreduced::decline_if(self.scheme == Scheme::Ed448 && signature.last() != Some(&0))
    }

    fn expect_salt(&mut self, bytes: usize) -> Outcome {
        let Functions::Pss(_, salt) = &mut self.functions else { return Err(Fault::unsupported("it has no salt")) };
        salt.resize(bytes, 0);
        Ok(())
    }
}

impl Kem for Holder {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        let Functions::Oaep(rsa) = &self.functions else { return Err(lacks(NAME)) };
        secret.resize(self.scheme.secret_bytes(), 0);
        fill_at_random(secret)?;
        ciphertext.resize(self.all.rsa_public.size, 0);
        let (public, output) = (at(&mut self.all.rsa_public), ciphertext.as_mut_ptr());
        // SAFETY: there is no label, the secret has the length that is passed, and the ciphertext that of the key.
        succeeded(unsafe { (rsa.encrypt)(public, NONE, RANDOM, 0, null(), secret.len(), secret.as_ptr(), output) })
    }

    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
        let Functions::Oaep(rsa) = &self.functions else { return Err(lacks(NAME)) };
        accepted((ciphertext.len() == self.all.rsa_public.size).into())?;
        let (public, private) = (at(&mut self.all.rsa_public), at(&mut self.all.rsa_private));
        // SAFETY: there is no label, the buffer has the length that comes before it, and the ciphertext that of the key.
        accepted(filled(secret, ciphertext.len(), |output, length| unsafe {
            (rsa.decrypt)(public, private, NONE, RANDOM, 0, null(), length, output, ciphertext.as_ptr())
        }))
    }
}

impl Agreement for Holder {
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
        let (Structures { hogweed, pair: [x, _], point, product, scalar, .. }, bytes) =
            (&mut self.all, self.scheme.secret_bytes());
        // SAFETY: the structures are initialised, and the buffers have the length that the curve fixes.
        unsafe {
            if let Functions::Montgomery(curve) = &self.functions {
                secret.resize(bytes, 0);
                (curve.mul)(secret.as_mut_ptr(), self.bytes.private.as_ptr(), self.bytes.public.as_ptr());
            } else {
                (hogweed.ecc_point_mul)(at(product), at(scalar), at(point));
                (hogweed.ecc_point_get)(at(product), at(x), NONE);
                *secret = hogweed.digits(x, bytes);
            }
        }
        Ok(())
    }
}
