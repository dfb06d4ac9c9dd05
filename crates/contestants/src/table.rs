//! The contestants: the implementations that this binary serves as a worker, and how each is opened.

use std::{ffi::OsString, path::Path};

use ciphergauge_catalog::Algorithm;
use ciphergauge_worker::Opened;

use crate::{
    botan,
    dynamic::{Native, SharedLibrary},
    function, gcrypt,
    mask::{MASKED_SUFFIX, OPENSSL_MASK, masked},
    mbedtls, nettle, openssl, plugin, secp256k1, sodium,
    tls::{gnutls, libcrypto_of, wolfssl},
};

enum Source {
    /// Compiled in by this Cargo feature; `None` if it is off.
    Bundled(&'static str, Option<fn() -> Opened>),
    System(&'static Native),
    /// One that few systems have, so that a run does not mention its absence.
    Uncommon(&'static Native),
    /// The system's library, with the function that masks and adapts it.
    Masked(&'static Native, fn(SharedLibrary) -> Opened),
}

macro_rules! bundled {
    ($feature:literal, $open:expr) => {{
        #[cfg(feature = $feature)]
        let open = Some((|| $open) as fn() -> Opened);
        #[cfg(not(feature = $feature))]
        let open = None;
        Source::Bundled($feature, open)
    }};
}

/// By implementation name, in the order in which they are listed and trusted as a reference.
const CONTESTANTS: &[(&str, Source)] = &[
    ("builtin/portable", bundled!("builtin", Ok(Box::new(crate::builtin::PORTABLE)))),
    ("builtin/avx2", bundled!("builtin", Ok(Box::new(crate::builtin::AVX2)))),
    ("builtin/avx512", bundled!("builtin", Ok(Box::new(crate::builtin::AVX512)))),
    ("rustcrypto", bundled!("rustcrypto", Ok(Box::new(crate::rustcrypto::RustCrypto)))),
    ("openssl", Source::System(&openssl::NATIVE)),
    ("gcrypt", Source::System(&gcrypt::NATIVE)),
    ("nettle", Source::System(&nettle::NATIVE)),
    ("botan", Source::System(&botan::NATIVE)),
    ("sodium", Source::System(&sodium::NATIVE)),
    ("mbedtls", Source::System(&mbedtls::NATIVE)),
    ("ring", bundled!("ring", Ok(Box::new(crate::ring_like::ring::Ring)))),
    ("blake3", bundled!("blake3", Ok(Box::new(crate::blake3_crate::Blake3)))),
    ("aws-lc", bundled!("aws-lc", crate::ring_like::aws_lc::open())),
    ("rustls", bundled!("rustls", Ok(Box::new(crate::tls::rustls_crate::Rustls)))),
    ("gnutls", Source::System(&gnutls::NATIVE)),
    ("aegis", bundled!("aegis", Ok(Box::new(crate::aegis_crate::Aegis)))),
    ("aws-lc/shared", Source::Uncommon(&openssl::AWS_LC)),
    ("boringssl", Source::Uncommon(&openssl::BORINGSSL)),
    ("libressl", Source::Uncommon(&openssl::LIBRESSL)),
    ("wolfssl", Source::Uncommon(&wolfssl::NATIVE)),
    ("secp256k1", Source::Uncommon(&secp256k1::NATIVE)),
    ("openssl/noaccel", Source::Masked(&openssl::NATIVE, openssl::adapt_masked)),
    ("gcrypt/noaccel", Source::Masked(&gcrypt::NATIVE, gcrypt::adapt_masked)),
    ("nettle/noaccel", Source::Masked(&nettle::NATIVE, nettle::adapt_masked)),
    ("botan/noaccel", Source::Masked(&botan::NATIVE, botan::adapt_masked)),
    ("aws-lc/noaccel", bundled!("aws-lc", masked(crate::ring_like::aws_lc::open_masked))),
];

/// Whether a contestant takes part unasked in a case of this algorithm.
pub fn is_meant_for(contestant: &str, algorithm: &Algorithm) -> bool {
    match contestant {
        "openssl" => true,
        "rustls" | "gnutls" => algorithm.tls().is_some(),
        "aegis" | "secp256k1" => algorithm.to_string().contains(contestant),
        _ => algorithm.tls().is_none(),
    }
}

pub fn is_uncommon(contestant: &str) -> bool {
    CONTESTANTS.iter().any(|(name, source)| *name == contestant && matches!(source, Source::Uncommon(_)))
}

/// Each contestant's name and, if this build leaves it out, the Cargo feature that brings it.
pub fn contestants() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    CONTESTANTS.iter().map(|(name, source)| match source {
        Source::Bundled(feature, None) => (*name, Some(*feature)),
        _ => (*name, None),
    })
}

/// The variable that a contestant's worker must start with, because its library reads it as it loads.
pub fn environment(contestant: &str) -> Option<(&'static str, &'static str)> {
    match contestant.strip_suffix(MASKED_SUFFIX)? {
        "openssl" | "aws-lc" => Some(OPENSSL_MASK),
        "nettle" => Some(nettle::mask()),
        _ => None,
    }
}

/// Opens what a worker's `arguments` name: a contestant, `library` and a path, or `symbol`, a path and a symbol.
pub fn open(arguments: &[OsString]) -> Opened {
    if let [kind, path] = arguments
        && kind == "library"
    {
        return open_library(Path::new(path));
    }
    if let [kind, path, symbol] = arguments
        && kind == "symbol"
    {
        return function::open(Path::new(path), &symbol.to_string_lossy());
    }
    match CONTESTANTS.iter().find(|(name, _)| arguments == [*name]).map(|(_, source)| source) {
        Some(Source::Bundled(_, Some(open))) => open(),
        Some(Source::System(native) | Source::Uncommon(native)) => (native.adapt)(native.find()?),
        Some(Source::Masked(native, adapt)) => masked(|| adapt(native.find()?)),
        _ => Err("this binary has no such contestant".into()),
    }
}

fn open_library(path: &Path) -> Opened {
    if let Some(libcrypto) = libcrypto_of(path) {
        return openssl::adapt_with(SharedLibrary::open(&libcrypto?)?, Some(path));
    }
    let library = SharedLibrary::open(path)?;
    let natives = CONTESTANTS.iter().filter_map(|(_, source)| match source {
        Source::System(native) | Source::Uncommon(native) => Some(*native),
        _ => None,
    });
    // A library that merely links to a known one is not it: the other's code would be timed under its label.
    match natives.clone().find(|native| library.defines(native.symbol)) {
        Some(native) => (native.adapt)(library),
        None if plugin::ENTRY_POINTS.iter().any(|symbol| library.defines(symbol)) => plugin::adapt(library),
        None => Err(format!(
            "'{}' is not a library that ciphergauge knows; name a copy of {}, or one that exports {}",
            path.display(),
            Vec::from_iter(natives.map(|native| native.title)).join(", "),
            plugin::ENTRY_POINTS.join(" or ")
        )),
    }
}

#[test]
fn the_versions_are_those_pinned() {
    let manifest = include_str!("../Cargo.toml");
    for name in ["ring", "blake3", "rustls", "aegis"] {
        let Ok(adapter) = open(&[name.into()]) else {
            eprintln!("SKIPPED: this build leaves out {name}");
            continue;
        };
        let versions = format!("{name} {}", adapter.identity().version.replace(['(', ')'], ""));
        let words = Vec::from_iter(versions.split(' ').filter(|word| !["on", "and"].contains(word)));
        for pin in words.chunks(2) {
            assert!(manifest.contains(&format!("\n{} = {{ version = \"={}\"", pin[0], pin[1])), "{pin:?}");
        }
    }
}
