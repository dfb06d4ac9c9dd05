//! The checks and refusals that every class shares.

use ciphergauge_catalog::{Fault, Outcome};

pub(crate) fn keyed<K: cipher::KeyInit>(key: &[u8]) -> Outcome<K> {
    K::new_from_slice(key).map_err(|_| wrong_length("key"))
}

/// `bytes` as the fixed-size array that a crate asks for.
pub(crate) fn sized<'a, T>(bytes: &'a [u8], what: &str) -> Outcome<T>
where
    T: TryFrom<&'a [u8]>,
{
    T::try_from(bytes).map_err(|_| wrong_length(what))
}

pub(crate) fn ready<T>(state: Option<T>) -> Outcome<T> {
    state.ok_or_else(|| Fault::failed("used before its key or IV was set"))
}

#[cold]
pub(crate) fn wrong_length(what: &str) -> Fault {
    Fault::unsupported(format!("RustCrypto does not take this {what} length"))
}

pub(crate) fn absent() -> Fault {
    Fault::unsupported("RustCrypto does not have this algorithm")
}
