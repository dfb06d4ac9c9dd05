//! RSA and the elliptic curves. Keys, inputs and outputs are S-expressions, and each call builds its own, as in GnuPG.

use std::{
    ffi::{CStr, CString, c_int, c_uint, c_void},
    ptr::{null, null_mut},
};

use ciphergauge_catalog::{
    Agreement, Fault, Kem, KeyHolder, KeyInstance, Keys, Operation, Outcome, PublicKeyScheme as Scheme, Signature,
    der_integers, der_sequence, put,
};

use super::{Gcrypt, api::*};
use crate::{
    common::{MessageDigest, of_its_class, require_length},
    dynamic::{Handle, NONE, Owned},
    integers::{padded, raw_signature, rsa_pair},
    unreduced,
};

pub(super) fn instance(gcrypt: &Gcrypt, scheme: Scheme) -> Outcome<KeyInstance> {
    let functions = PublicKeys::load_family(&gcrypt.library, PREFIX)
        .map_err(|_| Fault::unsupported("its public keys are called from libgcrypt 1.9"))?;
    let (curve, input) = match scheme {
        Scheme::Rsa { hash, .. } => (String::new(), format!("(flags pkcs1)(hash {} %b)", hash.name())),
        Scheme::RsaPss { hash, .. } => (String::new(), pss(hash.name(), hash.digest_bytes())),
        Scheme::RsaOaep { .. } => (String::new(), "(flags oaep)(hash-algo sha256)(value %b)".into()),
        Scheme::Ecdsa { curve, hash } => {
            (format!("(curve {})", curve.name()), format!("(flags raw)(hash {} %b)", hash.name()))
        }
        Scheme::Ecdh(curve) => (format!("(curve {})", curve.name()), String::new()),
        Scheme::Ed25519 => ("(curve Ed25519)(flags eddsa)".into(), "(flags eddsa)(hash-algo sha512)(value %b)".into()),
        Scheme::Ed448 => ("(curve Ed448)".into(), "(flags eddsa)(hash-algo shake256)(value %b)".into()),
        Scheme::X25519 | Scheme::X448 if is_in_fips_mode() => return Err(unless_fips(Fault::Refused)),
        Scheme::X25519 | Scheme::X448 => (String::new(), String::new()),
        Scheme::Sm2 => {
            return Err(Fault::unsupported("libgcrypt's SM2 leaves the digest of the identity to its caller"));
        }
        _ => return Err(Fault::unsupported("ciphergauge does not call this algorithm in libgcrypt")),
    };
    let (hash, input) = (MessageDigest::of(gcrypt, scheme)?, format_of(format!("(data{input})")));
    let holder = Holder {
        api: gcrypt.api,
        functions,
        scheme,
        curve,
        input,
        hash,
        key: None,
        bytes: Keys::default(),
        modulus: None,
    };
    Ok(of_its_class(scheme, holder))
}

fn pss(hash: &str, salt_bytes: usize) -> String {
    let digits = salt_bytes.to_string();
    format!("(flags pss)(salt-length {}:{digits})(hash {hash} %b)", digits.len())
}

fn format_of(text: String) -> CString {
    CString::new(text).expect("a format has no NUL")
}

struct Holder {
    api: &'static Api,
    functions: PublicKeys,
    scheme: Scheme,
    /// The part of an elliptic key that names its curve.
    curve: String,
    /// The format of what is signed or encrypted.
    input: CString,
    hash: Option<MessageDigest>,
    key: Option<Owned>,
    /// A peer's public key, and all keys of X25519 and X448, which have calls of their own.
    bytes: Keys,
    /// RSA's, as long as a signature.
    modulus: Option<Vec<u8>>,
}

impl Holder {
    fn exceeds_modulus(&self, number: &[u8]) -> bool {
        self.modulus.as_ref().is_some_and(|modulus| number >= modulus.as_slice())
    }

    /// Each `%b` of the format takes one of `parts`.
    fn build<const PARTS: usize>(&self, format: &CStr, parts: [&[u8]; PARTS]) -> Outcome<Owned> {
        // An expression holds each length in 16 bits, and EdDSA builds one of the whole message with more beside it.
        const MOST_BYTES: usize = 65_000;
        if parts.iter().any(|part| part.len() > MOST_BYTES) {
            return Err(Fault::unsupported("libgcrypt's S-expressions do not hold so long a message"));
        }
        let mut values = parts.map(|part| (part.len() as c_int, part.as_ptr()));
        let place = |value: *mut c_void| Handle(value);
        let mut arguments = values
            .each_mut()
            .map(|(length, bytes)| [place((&raw mut *length).cast()), place((&raw mut *bytes).cast())]);
        // SAFETY: each `%b` finds the places of a length and of a pointer to that many bytes.
        self.made(|made| unsafe {
            (self.functions.sexp_build_array)(made, null_mut(), format.as_ptr(), arguments.as_mut_ptr().cast())
        })
    }

    fn made(&self, make: impl FnOnce(&mut Handle) -> c_uint) -> Outcome<Owned> {
        let mut made = NONE;
        self.api.check(make(&mut made))?;
        Owned::new(made, self.functions.sexp_release)
    }

    /// What follows the first `name` in an expression.
    fn part(&self, expression: &Owned, name: &CStr) -> Outcome<Vec<u8>> {
        let (functions, mut length) = (&self.functions, 0);
        // SAFETY: the expression is live, and the data lie inside the list until that is released.
        unsafe {
            let list =
                Owned::new((functions.sexp_find_token)(expression.handle, name.as_ptr(), 0), functions.sexp_release)?;
            let data = (functions.sexp_nth_data)(list.handle, 1, &mut length);
            Ok(if data.is_null() { Vec::new() } else { std::slice::from_raw_parts(data, length).into() })
        }
    }

    fn padded_part(&self, expression: &Owned, name: &CStr, bytes: usize) -> Outcome<Vec<u8>> {
        padded(&self.part(expression, name)?, bytes).ok_or_else(|| Fault::failed("libgcrypt gave too long an integer"))
    }

    fn key(&self) -> Outcome<Handle> {
        self.key.as_ref().map(|key| key.handle).ok_or_else(|| Fault::failed("no key is set"))
    }

    fn montgomery_curve(&self) -> Option<c_int> {
        let curves = [(Scheme::X25519, GCRY_ECC_CURVE25519), (Scheme::X448, GCRY_ECC_CURVE448)];
        curves.into_iter().find_map(|(scheme, number)| (scheme == self.scheme).then_some(number))
    }

    /// The private key times `point`, or times the base point if that is null.
    fn multiply(&self, curve: c_int, point: *const u8, product: &mut Vec<u8>) -> Outcome {
        product.resize(self.scheme.public_key_bytes(), 0);
        // SAFETY: all three have the length that the curve fixes.
        self.api.check(unsafe {
            (self.functions.ecc_mul_point)(curve, product.as_mut_ptr(), self.bytes.private.as_ptr(), point)
        })
    }

    fn draw(&self, bytes: &mut Vec<u8>, length: usize) {
        bytes.resize(length, 0);
        // SAFETY: the buffer has the length that is passed.
        unsafe { (self.functions.randomize)(bytes.as_mut_ptr(), length, GCRY_STRONG_RANDOM) };
    }

    fn decrypt(&self, format: &CStr, input: &[u8]) -> Outcome<Vec<u8>> {
        let (input, key) = (self.build(format, [input])?, self.key()?);
        // SAFETY: both expressions are live.
        let output = self.made(|made| unsafe { (self.functions.pk_decrypt)(made, input.handle, key) });
        self.part(&output.map_err(refusal)?, c"value")
    }
}

/// A bad input has errors of many kinds.
fn refusal(fault: Fault) -> Fault {
    if matches!(fault, Fault::Failed(_)) { Fault::Refused } else { fault }
}

/// A leading zero keeps an integer from being read as negative.
fn unsigned(digits: &[u8]) -> Vec<u8> {
    [&[0], digits].concat()
}

impl KeyHolder for Holder {
    fn set_private(&mut self, keys: &Keys, _: Operation) -> Outcome {
        let elliptic = |parts| format_of(format!("(private-key(ecc{}{parts}))", self.curve));
        self.key = Some(match der_integers(&keys.private).as_deref() {
            // Its u is the inverse of p, where PKCS #1 has that of q.
            Some(&[_, n, e, d, p, q, _, _, inverse]) if self.scheme.rsa_bits().is_some() => {
                self.modulus = padded(n, self.scheme.public_key_bytes());
                let integers = [n, e, d, q, p, inverse].map(unsigned);
                self.build(c"(private-key(rsa(n%b)(e%b)(d%b)(p%b)(q%b)(u%b)))", integers.each_ref().map(Vec::as_slice))?
            }
            _ if keys.private.len() != self.scheme.private_key_bytes() => return require_length(false, "key"),
            _ if self.montgomery_curve().is_some() => {
                self.bytes.private.clone_from(&keys.private);
                return Ok(());
            }
            _ if self.scheme.scalar_bytes().is_some() => self.build(&elliptic("(d%b)"), [&unsigned(&keys.private)])?,
            _ if keys.public.is_empty() => self.build(&elliptic("(d%b)"), [&keys.private])?,
            _ => self.build(&elliptic("(q%b)(d%b)"), [&keys.public, &keys.private])?,
        });
        Ok(())
    }

    fn set_public(&mut self, public: &[u8], operation: Operation) -> Outcome {
        self.key = Some(match der_integers(public).as_deref() {
            Some(&[n, e]) if self.scheme.rsa_bits().is_some() => {
                self.modulus = padded(n, self.scheme.public_key_bytes());
                self.build(c"(public-key(rsa(n%b)(e%b)))", [&unsigned(n), &unsigned(e)])?
            }
            _ if public.len() != self.scheme.public_key_bytes() => return Err(Fault::Refused),
            _ if operation == Operation::Agree => {
                public.clone_into(&mut self.bytes.public);
                return Ok(());
            }
            _ => self.build(&format_of(format!("(public-key(ecc{}(q%b)))", self.curve)), [public])?,
        });
        Ok(())
    }

    /// Without `transient-key`, each key would wait for fresh entropy.
    fn generate(&mut self) -> Outcome {
        if let Some(curve) = self.montgomery_curve() {
            let Keys { mut private, mut public, .. } = std::mem::take(&mut self.bytes);
            self.draw(&mut private, self.scheme.private_key_bytes());
            self.bytes.private = private;
            self.multiply(curve, null(), &mut public)?;
            self.bytes.public = public;
            return Ok(());
        }
        let wish = match self.scheme.rsa_bits() {
            Some(bits) => format!("rsa(nbits 4:{bits})(rsa-use-e 5:65537)(flags transient-key)"),
            None if self.curve.contains("flags") => {
                format!("ecc{}", self.curve.replace("flags", "flags transient-key no-keytest"))
            }
            None => format!("ecc{}(flags transient-key no-keytest)", self.curve),
        };
        let wish = self.build(&format_of(format!("(genkey({wish}))")), [])?;
        // SAFETY: the expression is live.
        self.key = Some(self.made(|made| unsafe { (self.functions.pk_genkey)(made, wish.handle) })?);
        Ok(())
    }

    fn generated(&mut self) -> Outcome<Keys> {
        let Some(key) = &self.key else { return Ok(self.bytes.clone()) };
        let (private, public) = if self.scheme.rsa_bits().is_some() {
            let [n, e, d, p, q, u] = [c"n", c"e", c"d", c"p", c"q", c"u"].map(|name| self.part(key, name));
            rsa_pair([&n?, &e?, &d?, &q?, &p?, &u?])
        } else {
            let private = self.padded_part(key, c"d", self.scheme.private_key_bytes())?;
            (private, self.padded_part(key, c"q", self.scheme.public_key_bytes())?)
        };
        Ok(Keys { private, public, seed: Vec::new() })
    }
}

impl Signature for Holder {
    fn sign(&mut self, message: &[u8], signature: &mut Vec<u8>) -> Outcome {
        let mut hash = self.hash.take();
        let input = MessageDigest::apply(&mut hash, message).and_then(|digest| self.build(&self.input, [digest]));
        self.hash = hash;
        let (input, key, bytes) = (input?, self.key()?, self.scheme.signature_bytes().unwrap_or(0));
        // SAFETY: both expressions are live.
        let made = self.made(|made| unsafe { (self.functions.pk_sign)(made, input.handle, key) })?;
        *signature = match self.scheme {
            Scheme::Ecdsa { .. } => der_sequence(&[&self.part(&made, c"r")?, &self.part(&made, c"s")?]),
            Scheme::Ed25519 | Scheme::Ed448 => [self.part(&made, c"r")?, self.part(&made, c"s")?].concat(),
            _ => self.padded_part(&made, c"s", bytes)?,
        };
        Ok(())
    }

    fn verify(&mut self, message: &[u8], signature: &[u8]) -> Outcome {
        let mut hash = self.hash.take();
        let input = MessageDigest::apply(&mut hash, message).and_then(|digest| self.build(&self.input, [digest]));
        self.hash = hash;
        let expression = match self.scheme.scalar_bytes() {
            Some(bytes) => {
                let raw = raw_signature(signature, bytes)?;
                self.build(c"(sig-val(ecdsa(r%b)(s%b)))", [&unsigned(&raw[..bytes]), &unsigned(&raw[bytes..])])
            }
            None if Some(signature.len()) != self.scheme.signature_bytes() => Err(Fault::Refused),
            None if self.scheme.rsa_bits().is_some() => self.build(c"(sig-val(rsa(s%b)))", [&unsigned(signature)]),
            None => self.build(c"(sig-val(eddsa(r%b)(s%b)))", signature.split_at(signature.len() / 2).into()),
        }?;
        let (input, key) = (input?, self.key()?);
        // SAFETY: all three expressions are live.
        if unsafe { (self.functions.pk_verify)(expression.handle, input.handle, key) } == 0 {
            unreduced::decline_if(
                self.exceeds_modulus(signature) || unreduced::is_unreduced_ed25519(self.scheme, signature),
            )
        } else {
            Err(Fault::Refused)
        }
    }

    fn expect_salt(&mut self, bytes: usize) -> Outcome {
        let hash = self.scheme.hash().ok_or_else(|| Fault::unsupported("it has no salt"))?;
        self.input = format_of(format!("(data{})", pss(hash.name(), bytes)));
        Ok(())
    }
}

impl Kem for Holder {
    fn encapsulate(&mut self, ciphertext: &mut Vec<u8>, secret: &mut Vec<u8>) -> Outcome {
        self.draw(secret, self.scheme.secret_bytes());
        let (input, key) = (self.build(&self.input, [secret])?, self.key()?);
        // SAFETY: both expressions are live.
        let made = self.made(|made| unsafe { (self.functions.pk_encrypt)(made, input.handle, key) })?;
        self.padded_part(&made, c"a", self.scheme.public_key_bytes()).map(|made| *ciphertext = made)
    }

    fn decapsulate(&mut self, ciphertext: &[u8], secret: &mut Vec<u8>) -> Outcome {
        (ciphertext.len() == self.scheme.public_key_bytes()).then_some(()).ok_or(Fault::Refused)?;
        *secret = self.decrypt(c"(enc-val(flags oaep)(hash-algo sha256)(rsa(a%b)))", &unsigned(ciphertext))?;
        unreduced::decline_if(self.exceeds_modulus(ciphertext))
    }
}

impl Agreement for Holder {
    /// Its "decryption" in ECDH is the one multiplication, and gives the whole point.
    fn agree(&mut self, secret: &mut Vec<u8>) -> Outcome {
        if let Some(curve) = self.montgomery_curve() {
            return self.multiply(curve, self.bytes.public.as_ptr(), secret).map_err(refusal);
        }
        let point = self.decrypt(c"(enc-val(ecdh(e%b)))", &self.bytes.public)?;
        point.get(1..=self.scheme.secret_bytes()).map(|x| put(secret, x)).ok_or(Fault::Refused)
    }
}
