//! The functions of libssl that are used, in OpenSSL and in the forks of BoringSSL, and how its libcrypto is found.
#![allow(unsafe_code)]

use std::{
    ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use super::transport;
use crate::dynamic::{Handle, SharedLibrary, constants, functions};

constants! {
    BIO_CTRL_FLUSH: c_int = 11;
    BIO_FLAGS_READ: c_int = 1;
    BIO_FLAGS_SHOULD_RETRY: c_int = 8;
    SSL_CTRL_MODE: c_int = 33;
    SSL_CTRL_SET_GROUPS_LIST: c_int = 92;
    SSL_CTRL_SET_MAX_PROTO_VERSION: c_int = 124;
    SSL_CTRL_SET_MIN_PROTO_VERSION: c_int = 123;
    SSL_CTRL_SET_SESS_CACHE_MODE: c_int = 44;
    SSL_CTRL_SET_SIGALGS_LIST: c_int = 98;
    SSL_CTRL_SET_TLSEXT_HOSTNAME: c_int = 55;
    SSL_ERROR_WANT_READ: c_int = 2;
    SSL_MODE_NO_AUTO_CHAIN: c_long = 8;
    SSL_RECEIVED_SHUTDOWN: c_int = 2;
    SSL_SENT_SHUTDOWN: c_int = 1;
    SSL_SESS_CACHE_CLIENT: c_int = 1;
    SSL_SESS_CACHE_NO_INTERNAL_STORE: c_int = 0x200;
    SSL_SESS_CACHE_OFF: c_int = 0;
    SSL_VERIFY_FAIL_IF_NO_PEER_CERT: c_int = 2;
    SSL_VERIFY_PEER: c_int = 1;
}

const OF_LIBCRYPTO: &str = "EVP_CipherInit_ex";
/// libssl does not tell its version, but each of these releases of OpenSSL gave it a function.
const ADDITIONS: [(c_ulong, &str); 5] = [
    (0x300, "SSL_CTX_new_ex"),
    (0x302, "SSL_get0_group_name"),
    (0x303, "SSL_write_ex2"),
    (0x304, "SSL_CTX_flush_sessions_ex"),
    (0x305, "SSL_new_listener"),
];

functions! {
    Ssl {
        fn TLS_method() -> Handle;
        fn SSL_CTX_new(Handle) -> Handle;
        fn SSL_CTX_free(Handle);
        fn SSL_CTX_set_cipher_list(Handle, *const c_char) -> c_int;
        fn SSL_CTX_use_certificate(Handle, Handle) -> c_int;
        fn SSL_CTX_use_PrivateKey(Handle, Handle) -> c_int;
        fn SSL_CTX_get_cert_store(Handle) -> Handle;
        fn SSL_CTX_get0_param(Handle) -> Handle;
        fn SSL_CTX_set_verify(Handle, c_int, Handle);
        fn SSL_CTX_sess_set_new_cb(Handle, Handle);
        fn SSL_SESSION_free(Handle);
        fn SSL_new(Handle) -> Handle;
        fn SSL_free(Handle);
        fn SSL_set_bio(Handle, Handle, Handle);
        fn SSL_set_accept_state(Handle);
        fn SSL_set_connect_state(Handle);
        fn SSL_set_session(Handle, Handle) -> c_int;
        fn SSL_set_shutdown(Handle, c_int);
        fn SSL_do_handshake(Handle) -> c_int;
        fn SSL_read(Handle, *mut c_void, c_int) -> c_int;
        fn SSL_write(Handle, *const c_void, c_int) -> c_int;
        fn SSL_get_error(Handle, c_int) -> c_int;
    }

    Crypto {
        fn OpenSSL_version_num() -> c_ulong;
        fn ERR_get_error() -> c_ulong;
        fn ERR_clear_error();
        fn ERR_reason_error_string(c_ulong) -> *const c_char;
        fn BIO_meth_new(c_int, *const c_char) -> Handle;
        fn BIO_meth_set_read(Handle, Handle) -> c_int;
        fn BIO_meth_set_write(Handle, Handle) -> c_int;
        fn BIO_meth_set_ctrl(Handle, Handle) -> c_int;
        fn BIO_new(Handle) -> Handle;
        fn BIO_set_init(Handle, c_int);
        fn BIO_set_flags(Handle, c_int);
        fn d2i_X509(*mut Handle, &mut *const u8, c_long) -> Handle;
        fn d2i_AutoPrivateKey(*mut Handle, &mut *const u8, c_long) -> Handle;
        fn X509_free(Handle);
        fn EVP_PKEY_free(Handle);
        fn X509_STORE_add_cert(Handle, Handle) -> c_int;
        fn X509_VERIFY_PARAM_set1_host(Handle, *const c_char, usize) -> c_int;
    }

    /// BoringSSL lacks it.
    Suites {
        fn SSL_CTX_set_ciphersuites(Handle, *const c_char) -> c_int;
    }

    /// In OpenSSL most settings are macros over these.
    Controls {
        fn SSL_CTX_ctrl(Handle, c_int, c_long, *mut c_void) -> c_long;
        fn SSL_ctrl(Handle, c_int, c_long, *mut c_void) -> c_long;
        fn SSL_CTX_set_session_id_context(Handle, *const u8, c_uint) -> c_int;
    }

    /// In BoringSSL and AWS-LC they are functions.
    Setters {
        fn SSL_CTX_set_min_proto_version(Handle, u16) -> c_int;
        fn SSL_CTX_set_max_proto_version(Handle, u16) -> c_int;
        fn SSL_CTX_set1_curves_list(Handle, *const c_char) -> c_int;
        fn SSL_CTX_set1_sigalgs_list(Handle, *const c_char) -> c_int;
        fn SSL_CTX_set_session_cache_mode(Handle, c_int) -> c_int;
        fn SSL_CTX_set_session_id_context(Handle, *const u8, usize) -> c_int;
        fn SSL_set_tlsext_host_name(Handle, *const c_char) -> c_int;
    }
}

pub(super) enum Dialect {
    OpenSsl(Controls),
    BoringSsl(Setters),
}

pub(crate) struct Libssl {
    pub(super) name: String,
    pub(super) ssl: Ssl,
    pub(super) crypto: Crypto,
    pub(super) suites: Option<Suites>,
    pub(super) dialect: Dialect,
    /// A `BIO_METHOD` over the wire.
    pub(super) bio_method: Handle,
}

// SAFETY: its one handle is never changed after it is made.
unsafe impl Sync for Libssl {}

/// A worker serves one library, so its callbacks find that here.
static SET_FLAGS: OnceLock<unsafe extern "C" fn(Handle, c_int)> = OnceLock::new();

impl Libssl {
    /// The one that was `named`, or else the one beside `libcrypto`. `name` is the library's own.
    pub fn load(libcrypto: &SharedLibrary, named: Option<&Path>, name: &str) -> Result<Self, String> {
        let own_file = libcrypto.file_of(OF_LIBCRYPTO).ok_or("its file was not found")?;
        let path = named.map(PathBuf::from).or_else(|| sibling(&own_file, "crypto", "ssl"));
        let path =
            path.ok_or_else(|| format!("there is no libssl beside '{}'; put its own there", own_file.display()))?;
        let mismatch = |how: &str| {
            let (path, own_file) = (path.display(), own_file.display());
            format!("'{path}' does not belong with '{own_file}': {how}; keep the two files of one build together")
        };
        let library =
            SharedLibrary::open(&path).map_err(|cause| mismatch(cause.split(';').next().unwrap_or_default()))?;
        // Windows does not look a symbol up in the libraries that another links to.
        if let Some(linked) = library.file_of(OF_LIBCRYPTO).filter(|linked| *linked != own_file) {
            return Err(mismatch(&format!("it loads '{}'", linked.display())));
        }
        let crypto = Crypto::load(libcrypto)?;
        let dialect = match Setters::load(&library) {
            Ok(setters) => Dialect::BoringSsl(setters),
            Err(_) => Dialect::OpenSsl(Controls::load(&library)?),
        };
        // SAFETY: takes no arguments.
        let release = unsafe { (crypto.OpenSSL_version_num)() } >> 20;
        let is_of_release =
            |(since, symbol): &(c_ulong, &str)| library.file_of(symbol).is_some() == (release >= *since);
        if name == "OpenSSL" && !(matches!(dialect, Dialect::OpenSsl(_)) && ADDITIONS.iter().all(is_of_release)) {
            return Err(mismatch("it is of another release"));
        }
        SET_FLAGS.get_or_init(|| crypto.BIO_set_flags);
        // SAFETY: the name is static, and each callback has the type that its setter's header declares.
        let bio_method = unsafe {
            let method = (crypto.BIO_meth_new)(0, c"wire".as_ptr()).found().ok_or("out of memory")?;
            (crypto.BIO_meth_set_read)(method, Handle(read as *mut c_void));
            (crypto.BIO_meth_set_write)(method, Handle(write as *mut c_void));
            (crypto.BIO_meth_set_ctrl)(method, Handle(control as *mut c_void));
            method
        };
        let (ssl, suites) = (Ssl::load(&library)?, Suites::load(&library).ok());
        Ok(Self { name: name.into(), ssl, crypto, suites, dialect, bio_method })
    }
}

/// The libcrypto beside the file, if that is named as a libssl is. It must be loaded first: the loader would otherwise
/// give that libssl the system's.
pub(crate) fn libcrypto_of(path: &Path) -> Option<Result<PathBuf, String>> {
    path.file_name()?.to_string_lossy().starts_with("libssl").then_some(())?;
    let lacking = || format!("there is no libcrypto beside '{}'; put the one of its own build there", path.display());
    path.is_file().then(|| sibling(path, "ssl", "crypto").ok_or_else(lacking))
}

/// In the same folder, or in that of a build tree. A link may be named otherwise than its file.
fn sibling(path: &Path, own: &str, other: &str) -> Option<PathBuf> {
    let places = |path: PathBuf| {
        let (folder, name) = (path.parent()?, path.file_name()?.to_str().filter(|name| name.contains(own))?);
        let name = name.replacen(own, other, 1);
        Some([folder.join(&name), folder.join("..").join(other).join(name)])
    };
    let paths = [std::path::absolute(path), path.canonicalize()].into_iter().flatten();
    paths.filter_map(places).flatten().find(|place| place.is_file())
}

unsafe extern "C" fn read(bio: Handle, buffer: *mut u8, length: c_int) -> c_int {
    // SAFETY: the library gives its live BIO, and a buffer of that length.
    unsafe {
        transport::receive(buffer, length as usize).map(|taken| taken as c_int).unwrap_or_else(|| {
            SET_FLAGS.get().iter().for_each(|set| set(bio, BIO_FLAGS_READ | BIO_FLAGS_SHOULD_RETRY));
            -1
        })
    }
}

unsafe extern "C" fn write(_bio: Handle, bytes: *const u8, length: c_int) -> c_int {
    // SAFETY: the library gives that many bytes.
    unsafe { transport::send(bytes, length as usize) };
    length
}

extern "C" fn control(_bio: Handle, command: c_int, _number: c_long, _pointer: *mut c_void) -> c_long {
    (command == BIO_CTRL_FLUSH).into()
}

#[test]
fn the_bindings_match_the_headers() {
    crate::headers::Headers::new(&["openssl/ssl.h", "openssl/err.h"])
        .declare(&[""], &[Ssl::SIGNATURES, Crypto::SIGNATURES, Suites::SIGNATURES, Controls::SIGNATURES])
        .define(CONSTANTS)
        .check();
    crate::headers::Headers::new(&["android/openssl/ssl.h"])
        .searching("/usr/include/android")
        .declare(&[""], &[Ssl::SIGNATURES, Setters::SIGNATURES])
        .check();
}
