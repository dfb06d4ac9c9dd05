//! What the schemes share.

use ciphergauge_catalog::{Fault, Outcome};

/// Evaluates `$body` with `$digest` standing for the type of `$hash`.
macro_rules! with_hash {
    ($hash:expr, $digest:ident => $body:expr) => {
        with_hash!($hash, $digest => $body; Sha1 sha1, Sha224 sha2, Sha256 sha2, Sha384 sha2, Sha512 sha2)
    };
    ($hash:expr, $digest:ident => $body:expr; $($name:ident $home:ident),+) => {
        match $hash {
            $(ciphergauge_catalog::HashFunction::$name => {
                type $digest = $home::$name;
                $body
            })+
            _ => return Err(ciphergauge_catalog::Fault::unsupported("it is compiled in only with SHA-1 and SHA-2")),
        }
    };
}
pub(crate) use with_hash;

/// The keys that an instance holds.
pub(crate) struct Pair<Private, Public> {
    pub(crate) private: Option<Private>,
    pub(crate) public: Option<Public>,
}

impl<Private, Public> Default for Pair<Private, Public> {
    fn default() -> Self {
        Self { private: None, public: None }
    }
}

impl<Private, Public> Pair<Private, Public> {
    pub(crate) fn private(&self) -> Outcome<&Private> {
        self.private.as_ref().ok_or_else(|| Fault::failed("used before its private key was set"))
    }

    pub(crate) fn public(&self) -> Outcome<&Public> {
        self.public.as_ref().ok_or_else(|| Fault::failed("used before its public key was set"))
    }

    pub(crate) fn set_private<E>(&mut self, parsed: Result<Private, E>) -> Outcome {
        self.private = Some(parsed.map_err(|_| Fault::failed("RustCrypto does not take this private key"))?);
        Ok(())
    }

    pub(crate) fn set_public<E>(&mut self, parsed: Result<Public, E>) -> Outcome {
        self.public = Some(parsed.map_err(refused)?);
        Ok(())
    }
}

pub(crate) fn not_compiled_in() -> Fault {
    Fault::unsupported("no crate for this algorithm is compiled in")
}

pub(crate) fn refused<E>(_: E) -> Fault {
    Fault::Refused
}

pub(crate) fn failed(error: impl std::fmt::Display) -> Fault {
    Fault::failed(format!("RustCrypto: {error}"))
}

pub(crate) fn random<const N: usize>() -> Outcome<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(failed)?;
    Ok(bytes)
}
