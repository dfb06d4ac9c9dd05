//! The TLS stacks.

#[cfg(feature = "rustls")]
mod certificates;
pub(crate) mod gnutls;
#[cfg(feature = "rustls")]
mod hybrid;
pub(crate) mod libssl;
mod libssl_api;
#[cfg(feature = "rustls")]
pub(crate) mod rustls_crate;
mod transport;
pub(crate) mod wolfssl;

use std::ffi::CString;

use ciphergauge_catalog::{Fault, Outcome, Tls, TlsCipher, TlsGroup, TlsVersion};

pub(crate) use libssl_api::{Libssl, libcrypto_of};

fn only_tls() -> Fault {
    Fault::unsupported("ciphergauge times only its TLS")
}

fn newest<T>(connections: &mut [T]) -> Outcome<&mut T> {
    connections.last_mut().ok_or_else(|| Fault::failed("no connection is open"))
}

fn c_list<'a>(names: impl IntoIterator<Item = &'a str>) -> CString {
    CString::new(Vec::from_iter(names).join(":")).expect("a name has no NUL")
}

/// As OpenSSL names them, and most stacks after it.
fn group_list(tls: Tls) -> CString {
    c_list(tls.offered_groups().into_iter().map(|group| match group {
        TlsGroup::X25519 => "X25519",
        TlsGroup::Secp256r1 => "P-256",
        TlsGroup::X25519MlKem768 => "X25519MLKEM768",
    }))
}

/// As OpenSSL names it.
fn suite_name(tls: Tls) -> CString {
    let (tls13, tls12) = match tls.cipher {
        TlsCipher::Aes128Gcm => ("TLS_AES_128_GCM_SHA256", "AES128-GCM-SHA256"),
        TlsCipher::Aes256Gcm => ("TLS_AES_256_GCM_SHA384", "AES256-GCM-SHA384"),
        TlsCipher::ChaCha20Poly1305 => ("TLS_CHACHA20_POLY1305_SHA256", "CHACHA20-POLY1305"),
    };
    let tls12 = format!("ECDHE-{}-{tls12}", if tls.certificate.is_rsa() { "RSA" } else { "ECDSA" });
    c_list([if tls.version == TlsVersion::Tls13 { tls13 } else { &tls12 }])
}

/// `what` is a part of the setup, such as `the group x25519`.
fn require(is_taken: bool, library: &str, what: impl std::fmt::Display) -> Outcome {
    if is_taken { Ok(()) } else { Err(Fault::unsupported(format!("this build of {library} does not have {what}"))) }
}
