//! The TLS of wolfSSL 5, as distributions build it: with session tickets and its OpenSSL-like calls.
#![allow(unsafe_code)]

use std::{
    ffi::{CString, c_char, c_int, c_long, c_ulong, c_void},
    path::PathBuf,
};

use ciphergauge_catalog::{
    Algorithm, Direction, Endpoint, Fault, Instance, Outcome, Side, Tls, TlsKey, TlsSetup, TlsVersion, Wire,
};
use ciphergauge_platform::Package;
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity, Opened, TlsStack};

use super::{
    c_list, newest, require, suite_name,
    transport::{self, TICKETS, over},
};
use crate::dynamic::{Handle, NONE, Native, Owned, SharedLibrary, constants, from_c_string, functions};

const NAME: &str = "wolfSSL";
pub(crate) const NATIVE: Native = Native {
    title: NAME,
    symbol: "wolfSSL_lib_version",
    file_names: &["libwolfssl.so.#", "libwolfssl.#.dylib", "wolfssl.dll"],
    versions: 32..64,
    package: Package::new("it", ["libwolfssl-dev", "wolfssl", "wolfssl", "wolfssl", "wolfssl"]),
    adapt,
};

constants! {
    WOLFSSL_CBIO_ERR_WANT_READ: c_int = -2;
    WOLFSSL_ERROR_WANT_READ: c_int = 2;
    WOLFSSL_FILETYPE_ASN1: c_int = 2;
    WOLFSSL_SNI_HOST_NAME: u8 = 0;
    WOLFSSL_SUCCESS: c_int = 1;
    WOLFSSL_VERIFY_FAIL_IF_NO_PEER_CERT: c_int = 2;
    WOLFSSL_VERIFY_PEER: c_int = 1;
}

functions! {
    Methods {
        fn wolfTLSv1_2_client_method() -> Handle;
        fn wolfTLSv1_2_server_method() -> Handle;
        fn wolfTLSv1_3_client_method() -> Handle;
        fn wolfTLSv1_3_server_method() -> Handle;
    }

    Api {
        fn Init() -> c_int;
        fn lib_version() -> *const c_char;
        fn ERR_reason_error_string(c_ulong) -> *const c_char;
        fn CTX_new(Handle) -> Handle;
        fn CTX_free(Handle);
        fn CTX_set_cipher_list(Handle, *const c_char) -> c_int;
        fn CTX_set1_sigalgs_list(Handle, *const c_char) -> c_int;
        fn CTX_UseSupportedCurve(Handle, u16) -> c_int;
        fn CTX_UseSNI(Handle, u8, *const c_void, u16) -> c_int;
        fn CTX_UseSessionTicket(Handle) -> c_int;
        fn CTX_use_certificate_buffer(Handle, *const u8, c_long, c_int) -> c_int;
        fn CTX_use_PrivateKey_buffer(Handle, *const u8, c_long, c_int) -> c_int;
        fn CTX_load_verify_buffer(Handle, *const u8, c_long, c_int) -> c_int;
        fn CTX_set_verify(Handle, c_int, Handle);
        fn CTX_SetIORecv(Handle, Handle);
        fn CTX_SetIOSend(Handle, Handle);
        fn new(Handle) -> Handle;
        fn free(Handle);
        fn UseKeyShare(Handle, u16) -> c_int;
        fn check_domain_name(Handle, *const c_char) -> c_int;
        fn set_SessionTicket_cb(Handle, Handle, Handle) -> c_int;
        fn get1_session(Handle) -> Handle;
        fn set_session(Handle, Handle) -> c_int;
        fn SESSION_free(Handle);
        fn negotiate(Handle) -> c_int;
        fn read(Handle, *mut c_void, c_int) -> c_int;
        fn write(Handle, *const c_void, c_int) -> c_int;
        fn get_error(Handle, c_int) -> c_int;
    }
}

struct WolfSsl {
    api: &'static Api,
    methods: Methods,
    library: SharedLibrary,
    file: Option<PathBuf>,
    lacks_aes_instructions: bool,
}

fn adapt(library: SharedLibrary) -> Opened {
    let api: &Api = Box::leak(Box::new(Api::load_family(&library, "wolfSSL_")?));
    // SAFETY: takes no arguments.
    if unsafe { (api.Init)() } != WOLFSSL_SUCCESS {
        return Err("wolfSSL could not be initialised".into());
    }
    // Each of its routines for those instructions runs the one that makes a round key.
    const AESKEYGENASSIST: &[u8] = b"\x0f\x3a\xdf";
    let file = library.file_of(NATIVE.symbol);
    let code = file.as_ref().filter(|_| cfg!(target_arch = "x86_64")).and_then(|file| std::fs::read(file).ok());
    let lacks_aes_instructions = code.is_some_and(|code| !code.windows(3).any(|bytes| bytes == AESKEYGENASSIST));
    Ok(Box::new(WolfSsl { api, methods: Methods::load(&library)?, library, file, lacks_aes_instructions }))
}

impl Adapter for WolfSsl {
    fn identity(&self) -> Identity {
        // SAFETY: the version is a static string.
        let version = unsafe { from_c_string((self.api.lib_version)()) };
        Identity { name: NAME.into(), version, file: self.file.clone() }
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        crate::wolfcrypt::instance(&self.library, algorithm, direction)
    }

    fn tls(&self) -> Option<&dyn TlsStack> {
        Some(self)
    }

    fn note(&self, job: &Job) -> Option<String> {
        let uses_aes = job.algorithm.tls().is_some() || job.algorithm.to_string().starts_with("aes");
        (self.lacks_aes_instructions && uses_aes).then(|| {
            "This wolfSSL was built without AES-NI, as Debian's is. One with --enable-intelasm is far faster.".into()
        })
    }
}

impl TlsStack for WolfSsl {
    fn endpoint(&self, TlsSetup { tls, side, own, trusted, resumes }: TlsSetup<'_>) -> Outcome<Box<dyn Endpoint>> {
        let (api, host, methods) = (self.api, c_list([Tls::HOST]), &self.methods);
        let method = match (tls.version, side) {
            (TlsVersion::Tls13, Side::Client) => methods.wolfTLSv1_3_client_method,
            (TlsVersion::Tls13, Side::Server) => methods.wolfTLSv1_3_server_method,
            (TlsVersion::Tls12, Side::Client) => methods.wolfTLSv1_2_client_method,
            (TlsVersion::Tls12, Side::Server) => methods.wolfTLSv1_2_server_method,
        };
        let signatures = c_list(tls.keys().map(|key| match key {
            TlsKey::EcdsaP256 => "ECDSA+SHA256",
            TlsKey::Rsa2048 | TlsKey::Rsa3072 => "RSA-PSS+SHA256",
            TlsKey::Ed25519 => "ED25519",
            TlsKey::MlDsa44 => "ML-DSA-44",
        }));
        let has = |status: c_int, what: &str| require(status == WOLFSSL_SUCCESS, NAME, what);
        // SAFETY: the context takes over the method, and copies each string and buffer; each callback has the type
        // that its setter's header declares.
        unsafe {
            let owned = Owned::new((api.CTX_new)(method()), api.CTX_free)?;
            let context = owned.handle;
            let load = |load: unsafe extern "C" fn(Handle, *const u8, c_long, c_int) -> c_int, der: &[u8]| {
                has(load(context, der.as_ptr(), der.len() as c_long, WOLFSSL_FILETYPE_ASN1), "such certificates")
            };
            if let Some(own) = own {
                load(api.CTX_use_certificate_buffer, &own.certificate)?;
                load(api.CTX_use_PrivateKey_buffer, &own.key)?;
            }
            if let Some(authority) = trusted {
                load(api.CTX_load_verify_buffer, authority)?;
                (api.CTX_set_verify)(context, WOLFSSL_VERIFY_PEER | WOLFSSL_VERIFY_FAIL_IF_NO_PEER_CERT, NONE);
            }
            has((api.CTX_set_cipher_list)(context, suite_name(tls).as_ptr()), tls.cipher.name())?;
            has((api.CTX_set1_sigalgs_list)(context, signatures.as_ptr()), "such signatures")?;
            for group in tls.offered_groups() {
                has((api.CTX_UseSupportedCurve)(context, group.code()), &format!("the group {}", group.name()))?;
            }
            if side == Side::Client {
                let (name, length) = (host.as_ptr().cast(), host.count_bytes() as u16);
                has((api.CTX_UseSNI)(context, WOLFSSL_SNI_HOST_NAME, name, length), "server names")?;
                has((api.CTX_UseSessionTicket)(context), "tickets")?;
            }
            (api.CTX_SetIORecv)(context, Handle(receive as *mut c_void));
            (api.CTX_SetIOSend)(context, Handle(send as *mut c_void));
            let connections = Vec::new();
            Ok(Box::new(Context { api, connections, session: None, context: owned, tls, side, host, resumes }))
        }
    }
}

unsafe extern "C" fn receive(_connection: Handle, buffer: *mut u8, length: c_int, _context: Handle) -> c_int {
    // SAFETY: the library gives a buffer of that length.
    unsafe { transport::receive(buffer, length as usize) }.map_or(WOLFSSL_CBIO_ERR_WANT_READ, |taken| taken as c_int)
}

unsafe extern "C" fn send(_connection: Handle, bytes: *const u8, length: c_int, _context: Handle) -> c_int {
    // SAFETY: the library gives that many bytes.
    unsafe { transport::send(bytes, length as usize) };
    length
}

extern "C" fn on_ticket(_connection: Handle, _ticket: *const u8, _length: c_int, _context: Handle) -> c_int {
    TICKETS.set(TICKETS.get() + 1);
    0
}

struct Context {
    api: &'static Api,
    connections: Vec<Owned>,
    session: Option<Owned>,
    context: Owned,
    tls: Tls,
    side: Side,
    host: CString,
    resumes: bool,
}

impl Context {
    /// Makes a call on the newest connection, and gives its count; zero if it wants more than has arrived.
    #[inline]
    fn attempt(&mut self, wire: &mut Wire<'_>, call: impl FnOnce(&Api, Handle) -> c_int) -> Outcome<usize> {
        let (api, connection) = (self.api, newest(&mut self.connections)?.handle);
        let status = over(wire, || call(api, connection));
        if status > 0 {
            return Ok(status as usize);
        }
        // SAFETY: the connection is live, and the reason is a static string.
        unsafe {
            match (api.get_error)(connection, status) {
                WOLFSSL_ERROR_WANT_READ => Ok(0),
                error => {
                    let reason = from_c_string((api.ERR_reason_error_string)(error as c_ulong));
                    Err(Fault::failed(format!("{NAME} ended the connection: {reason}")))
                }
            }
        }
    }
}

impl Endpoint for Context {
    fn open(&mut self) -> Outcome {
        let api = self.api;
        // SAFETY: the context and any session are live; the name is copied; the callback has the header's type.
        unsafe {
            let connection = Owned::new((api.new)(self.context.handle), api.free)?;
            let handle = connection.handle;
            if self.side == Side::Client {
                self.session.iter().filter(|_| self.resumes).for_each(|it| _ = (api.set_session)(handle, it.handle));
                (api.check_domain_name)(handle, self.host.as_ptr());
                (api.set_SessionTicket_cb)(handle, Handle(on_ticket as *mut c_void), NONE);
                if self.tls.version == TlsVersion::Tls13 {
                    (api.UseKeyShare)(handle, self.tls.group.code());
                }
            }
            self.connections.push(connection);
        }
        Ok(())
    }

    fn shake(&mut self, wire: &mut Wire<'_>) -> Outcome<bool> {
        // SAFETY: the connection is live.
        Ok(self.attempt(wire, |api, connection| unsafe { (api.negotiate)(connection) })? > 0)
    }

    fn write(&mut self, data: &[u8], wire: &mut Wire<'_>) -> Outcome<usize> {
        let length = data.len().min(c_int::MAX as usize) as c_int;
        // SAFETY: the connection is live, and the data has that length.
        self.attempt(wire, |api, connection| unsafe { (api.write)(connection, data.as_ptr().cast(), length) })
    }

    fn read(&mut self, buffer: &mut [u8], wire: &mut Wire<'_>) -> Outcome<usize> {
        let (start, length) = (buffer.as_mut_ptr().cast(), buffer.len().min(c_int::MAX as usize) as c_int);
        // SAFETY: the connection is live, and the buffer has that length.
        self.attempt(wire, |api, connection| unsafe { (api.read)(connection, start, length) })
    }

    fn keep_ticket(&mut self) -> Outcome<u32> {
        let (connection, tickets) = (newest(&mut self.connections)?.handle, TICKETS.take());
        if tickets > 0 {
            // SAFETY: the connection is live.
            self.session = Owned::new(unsafe { (self.api.get1_session)(connection) }, self.api.SESSION_free).ok();
        }
        Ok(tickets)
    }

    fn close(&mut self) {
        self.connections.clear();
    }
}

#[test]
fn the_bindings_match_the_headers() {
    crate::headers::Headers::new(&["wolfssl/options.h", "wolfssl/ssl.h"])
        .declare(&[""], &[Methods::SIGNATURES])
        .declare(&["wolfSSL_"], &[Api::SIGNATURES])
        .define(CONSTANTS)
        .check();
}
