//! Hashes and MACs.

use std::ffi::{CString, c_int};

use ciphergauge_catalog::{Algorithm, Derivation, Hash, HashFunction, Instance, Kdf, Mac, Outcome, Password};

use super::api::*;
use crate::{
    common::{Lengths, hash_or_mac, lacks},
    dynamic::SharedLibrary,
};

enum Start {
    Hash(Md),
    /// Setting a key also starts a message.
    Hmac {
        md: Md,
        is_fresh: bool,
    },
    Poly1305 {
        functions: Poly1305,
        key: [u8; 32],
    },
}

struct Digest {
    context: Context,
    start: Start,
    functions: Digesting,
    lengths: Lengths,
}

fn md_context(library: &SharedLibrary, function: HashFunction, is_hmac: bool) -> Outcome<(Md, Context)> {
    let module = Module::new(library, "md");
    let (md, mut context) = (module.load(Md::load_family)?, module.context()?);
    let name = CString::new(function.name().to_uppercase()).expect("a name has no NUL");
    // SAFETY: the name is a C string, and the context is set up only with a hash that was found.
    unsafe {
        let information = (md.info_from_string)(name.as_ptr()).found().ok_or_else(|| lacks(NAME))?;
        check((md.setup)(context.handle(), information, c_int::from(is_hmac)))?;
    }
    Ok((md, context))
}

pub(super) fn instance(library: &SharedLibrary, algorithm: &Algorithm) -> Outcome<Instance> {
    let (name, context, start) = match *algorithm {
        Algorithm::Hash(function) => {
            md_context(library, function, false).map(|(md, context)| ("md", context, Start::Hash(md)))?
        }
        Algorithm::Hmac(function) => {
            let (md, context) = md_context(library, function, true)?;
            ("md_hmac", context, Start::Hmac { md, is_fresh: false })
        }
        _ => {
            let module = Module::new(library, "poly1305");
            let functions = module.load(Poly1305::load_family)?;
            ("poly1305", module.context()?, Start::Poly1305 { functions, key: [0; 32] })
        }
    };
    let functions = Module::new(library, name).load(Digesting::load_family)?;
    Ok(hash_or_mac(algorithm, Digest { context, start, functions, lengths: Lengths::of(algorithm) }))
}

impl Mac for Digest {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        match &mut self.start {
            Start::Hash(_) => self.lengths.key(key),
            Start::Hmac { md, is_fresh } => {
                *is_fresh = true;
                // SAFETY: the key has the length that is passed.
                check(unsafe { (md.hmac_starts)(self.context.handle(), key.as_ptr(), key.len()) })
            }
            Start::Poly1305 { key: kept, .. } => self.lengths.key(key).map(|()| kept.copy_from_slice(key)),
        }
    }
}

impl Hash for Digest {
    fn start(&mut self) -> Outcome {
        let context = self.context.handle();
        // SAFETY: the context is set up, and the key is whole.
        unsafe {
            match &mut self.start {
                Start::Hash(md) => check((md.starts)(context)),
                Start::Hmac { md, is_fresh } => {
                    if std::mem::take(is_fresh) {
                        Ok(())
                    } else {
                        check((md.hmac_reset)(context))
                    }
                }
                Start::Poly1305 { functions, key } => check((functions.starts)(context, key.as_ptr())),
            }
        }
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        // SAFETY: the piece has the length that is passed.
        check(unsafe { (self.functions.update)(self.context.handle(), piece.as_ptr(), piece.len()) })
    }

    fn finish(&mut self, digest: &mut [u8]) -> Outcome {
        self.lengths.tag(digest)?;
        // SAFETY: there is room for the digest.
        check(unsafe { (self.functions.finish)(self.context.handle(), digest.as_mut_ptr()) })
    }
}

pub(super) fn pbkdf2(library: &SharedLibrary, kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
    let Kdf::Pbkdf2 { hash, iterations } = kdf else { return Err(lacks(NAME)) };
    let (functions, (_, mut context)) =
        (Module::new(library, "pkcs5").load(Pkcs5::load_family)?, md_context(library, hash, true)?);
    Ok(Box::new(move |Password { password, salt, .. }: Password<'_>, output: &mut [u8]| {
        // SAFETY: the context is set up for HMAC, and each buffer has the length that is given for it.
        check(unsafe {
            (functions.pbkdf2_hmac)(
                context.handle(),
                password.as_ptr(),
                password.len(),
                salt.as_ptr(),
                salt.len(),
                iterations,
                output.len() as u32,
                output.as_mut_ptr(),
            )
        })
    }))
}
