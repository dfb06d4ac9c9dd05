//! The TLS of GnuTLS 3.6.5 and later. Its primitives are Nettle's.
#![allow(unsafe_code)]

use std::{
    ffi::{CString, c_char, c_int, c_uint, c_void},
    path::PathBuf,
    ptr::{null, null_mut},
    sync::OnceLock,
};

use ciphergauge_catalog::{
    Algorithm, Direction, Endpoint, Fault, Instance, Outcome, Side, Tls, TlsKey, TlsSetup, TlsVersion, Wire,
};
use ciphergauge_platform::Package;
use ciphergauge_worker::{Adapter, Identity, Opened, TlsStack};

use super::{
    c_list, newest, only_tls, require,
    transport::{self, TICKETS, over},
};
use crate::dynamic::{Handle, NONE, Native, Owned, SharedLibrary, constants, from_c_string, functions};

const NAME: &str = "GnuTLS";
pub(crate) const NATIVE: Native = Native {
    title: NAME,
    symbol: "gnutls_check_version",
    file_names: &["libgnutls.so.30", "libgnutls.30.dylib", "libgnutls-30.dll"],
    versions: 0..1,
    package: Package::new("it", ["libgnutls28-dev", "gnutls", "gnutls", "gnutls", "gnutls"]),
    adapt,
};

constants! {
    EAGAIN: c_int = if cfg!(target_vendor = "apple") { 35 } else { 11 };
    GNUTLS_CERT_REQUIRE: c_int = 2;
    GNUTLS_CLIENT: c_uint = 2;
    GNUTLS_CRD_CERTIFICATE: c_int = 1;
    GNUTLS_E_AGAIN: c_int = -28;
    GNUTLS_HANDSHAKE_NEW_SESSION_TICKET: c_uint = 4;
    GNUTLS_HOOK_POST: c_int = 1;
    GNUTLS_NAME_DNS: c_int = 1;
    GNUTLS_NONBLOCK: c_uint = 8;
    GNUTLS_SERVER: c_uint = 1;
    GNUTLS_X509_FMT_DER: c_int = 0;
}

/// `gnutls_datum_t`.
#[repr(C)]
pub(crate) struct Datum {
    data: Handle,
    size: c_uint,
}

impl Datum {
    fn of(bytes: &[u8]) -> Self {
        Self { data: Handle(bytes.as_ptr() as _), size: bytes.len() as c_uint }
    }
}

functions! {
    Api {
        fn check_version(*const c_char) -> *const c_char;
        fn strerror(c_int) -> *const c_char;
        fn priority_init(&mut Handle, *const c_char, *mut *const c_char) -> c_int;
        fn priority_deinit(Handle);
        fn priority_set(Handle, Handle) -> c_int;
        fn certificate_allocate_credentials(&mut Handle) -> c_int;
        fn certificate_free_credentials(Handle);
        fn certificate_set_x509_key_mem(Handle, *const Datum, *const Datum, c_int) -> c_int;
        fn certificate_set_x509_trust_mem(Handle, *const Datum, c_int) -> c_int;
        fn certificate_server_set_request(Handle, c_int);
        fn credentials_set(Handle, c_int, Handle) -> c_int;
        fn init(&mut Handle, c_uint) -> c_int;
        fn deinit(Handle);
        fn server_name_set(Handle, c_int, *const c_void, usize) -> c_int;
        fn session_set_verify_cert(Handle, *const c_char, c_uint);
        fn session_ticket_key_generate(&mut Datum) -> c_int;
        fn session_ticket_enable_server(Handle, *const Datum) -> c_int;
        fn session_get_data2(Handle, &mut Datum) -> c_int;
        fn session_set_data(Handle, *const c_void, usize) -> c_int;
        fn transport_set_ptr(Handle, Handle);
        fn transport_set_errno(Handle, c_int);
        fn transport_set_push_function(Handle, Handle);
        fn transport_set_pull_function(Handle, Handle);
        fn transport_set_pull_timeout_function(Handle, Handle);
        fn handshake_set_hook_function(Handle, c_uint, c_int, Handle);
        fn handshake_set_timeout(Handle, c_uint);
        fn handshake(Handle) -> c_int;
        fn record_send(Handle, *const c_void, usize) -> isize;
        fn record_recv(Handle, *mut c_void, usize) -> isize;
    }
}

/// The functions, and the one that frees what they allocate. The callbacks find them here.
static LOADED: OnceLock<(Api, unsafe extern "C" fn(Handle))> = OnceLock::new();

fn api() -> &'static Api {
    &LOADED.get().expect("the library is loaded before any use").0
}

struct GnuTls {
    version: String,
    file: Option<PathBuf>,
}

fn adapt(library: SharedLibrary) -> Opened {
    let api = Api::load_family(&library, "gnutls_")?;
    // SAFETY: `gnutls_free` is a variable that holds the function; the version is a static string, or null if too old.
    let (free, version) = unsafe {
        let free = *library.function::<&unsafe extern "C" fn(Handle)>("gnutls_free")?;
        (free, from_c_string((api.check_version)(c"3.6.5".as_ptr())))
    };
    if version.is_empty() {
        return Err("this GnuTLS is older than 3.6.5, which brought TLS 1.3".into());
    }
    LOADED.get_or_init(|| (api, free));
    Ok(Box::new(GnuTls { version, file: library.file_of(NATIVE.symbol) }))
}

impl Adapter for GnuTls {
    fn identity(&self) -> Identity {
        Identity { name: NAME.into(), version: self.version.clone(), file: self.file.clone() }
    }

    fn instance(&self, _: &Algorithm, _: Direction) -> Outcome<Instance> {
        Err(only_tls())
    }

    fn tls(&self) -> Option<&dyn TlsStack> {
        Some(self)
    }
}

/// The parts of a priority string that leave nothing else to negotiate, each with what it chooses.
fn priorities(tls: Tls) -> [(String, String); 4] {
    let version = if tls.version == TlsVersion::Tls13 { "1.3" } else { "1.2" };
    let group = |group: ciphergauge_catalog::TlsGroup| group.name().to_uppercase().replace("MLKEM", "-MLKEM");
    let groups = tls.offered_groups().into_iter().map(|each| format!(":+GROUP-{}", group(each)));
    let signatures = tls.keys().map(|key| match key {
        TlsKey::EcdsaP256 => ":+SIGN-ECDSA-SHA256:+SIGN-ECDSA-SECP256R1-SHA256",
        TlsKey::Rsa2048 | TlsKey::Rsa3072 => ":+SIGN-RSA-PSS-RSAE-SHA256:+SIGN-RSA-SHA256",
        TlsKey::Ed25519 => ":+SIGN-EDDSA-ED25519",
        TlsKey::MlDsa44 => ":+SIGN-ML-DSA-44",
    });
    let keys = Vec::from_iter(tls.keys().map(TlsKey::name)).join(" and ");
    [
        (format!("NORMAL:-VERS-ALL:+VERS-TLS{version}:-KX-ALL:+ECDHE-ECDSA:+ECDHE-RSA"), tls.usual().to_string()),
        (format!("-CIPHER-ALL:+{}", tls.cipher.name().to_uppercase()), tls.cipher.name().into()),
        (format!("-GROUP-ALL{}", String::from_iter(groups)), format!("the group {}", tls.group.name())),
        (format!("-SIGN-ALL{}", String::from_iter(signatures)), format!("{keys} in TLS")),
    ]
}

impl TlsStack for GnuTls {
    fn endpoint(&self, TlsSetup { tls, side, own, trusted, resumes }: TlsSetup<'_>) -> Outcome<Box<dyn Endpoint>> {
        let (api, parts, mut priority) = (api(), priorities(tls), None);
        for (last, (_, chosen)) in parts.iter().enumerate() {
            let (text, mut made) = (c_list(parts[..=last].iter().map(|(part, _)| part.as_str())), NONE);
            // SAFETY: the text is a C string, and it writes only the handle.
            require(unsafe { (api.priority_init)(&mut made, text.as_ptr(), null_mut()) } == 0, NAME, chosen)?;
            priority = Some(Owned::new(made, api.priority_deinit)?);
        }
        let mut made = NONE;
        // SAFETY: each datum holds a live buffer, which is copied.
        let credentials = unsafe {
            checked((api.certificate_allocate_credentials)(&mut made))?;
            let credentials = Owned::new(made, api.certificate_free_credentials)?;
            let of_own = own.map_or(0, |own| {
                let (certificate, key) = (Datum::of(&own.certificate), Datum::of(&own.key));
                (api.certificate_set_x509_key_mem)(made, &certificate, &key, GNUTLS_X509_FMT_DER)
            });
            let of_trusted = trusted
                .map_or(1, |der| (api.certificate_set_x509_trust_mem)(made, &Datum::of(der), GNUTLS_X509_FMT_DER));
            require(of_own >= 0 && of_trusted > 0, NAME, "such certificates").map(|()| credentials)?
        };
        // SAFETY: it writes only the datum.
        let generate = |key: &mut Datum| unsafe { (api.session_ticket_key_generate)(key) };
        let secret = if side == Side::Server { filled(generate)? } else { Vec::new() };
        let (priority, host) = (priority.expect("there are parts"), c_list([Tls::HOST]));
        let verifies = trusted.is_some();
        Ok(Box::new(Context { sessions: Vec::new(), priority, credentials, side, host, verifies, resumes, secret }))
    }

    fn primitives(&self) -> Option<&'static str> {
        Some("nettle")
    }
}

struct Context {
    sessions: Vec<Owned>,
    priority: Owned,
    credentials: Owned,
    side: Side,
    host: CString,
    verifies: bool,
    resumes: bool,
    /// A server's key for its tickets, or a client's latest session.
    secret: Vec<u8>,
}

fn checked(status: c_int) -> Outcome {
    // SAFETY: the reason is a static string.
    let reason = || unsafe { from_c_string((api().strerror)(status)) };
    if status >= 0 { Ok(()) } else { Err(Fault::failed(format!("{NAME} ended the connection: {}", reason()))) }
}

/// A copy of what `fill` allocates.
fn filled(fill: impl FnOnce(&mut Datum) -> c_int) -> Outcome<Vec<u8>> {
    let mut datum = Datum { data: NONE, size: 0 };
    checked(fill(&mut datum))?;
    let owned = Owned::new(datum.data, LOADED.get().expect("the library is loaded before any use").1)?;
    // SAFETY: the library has allocated that many bytes.
    Ok(unsafe { std::slice::from_raw_parts(owned.handle.0.cast::<u8>(), datum.size as usize) }.into())
}

unsafe extern "C" fn push(_session: Handle, bytes: *const u8, length: usize) -> isize {
    // SAFETY: the library gives that many bytes.
    unsafe { transport::send(bytes, length) };
    length as isize
}

unsafe extern "C" fn pull(session: Handle, buffer: *mut u8, length: usize) -> isize {
    // SAFETY: the library gives its live session, and a buffer of that length.
    unsafe {
        transport::receive(buffer, length).map(|taken| taken as isize).unwrap_or_else(|| {
            (api().transport_set_errno)(session, EAGAIN);
            -1
        })
    }
}

/// It is asked only when a client looks for a ticket that never came.
extern "C" fn time_out(_session: Handle, _milliseconds: c_uint) -> c_int {
    0
}

extern "C" fn on_ticket(_session: Handle, _kind: c_uint, _when: c_uint, _incoming: c_uint, _message: Handle) -> c_int {
    TICKETS.set(TICKETS.get() + 1);
    0
}

impl Endpoint for Context {
    fn open(&mut self) -> Outcome {
        let (api, mut session, is_server) = (api(), NONE, self.side == Side::Server);
        // SAFETY: the priorities, credentials and host outlive the session, which is declared before them; it copies
        // the rest; and each callback has the type that its setter's header declares.
        unsafe {
            checked((api.init)(&mut session, GNUTLS_NONBLOCK | if is_server { GNUTLS_SERVER } else { GNUTLS_CLIENT }))?;
            self.sessions.push(Owned::new(session, api.deinit)?);
            checked((api.priority_set)(session, self.priority.handle))?;
            checked((api.credentials_set)(session, GNUTLS_CRD_CERTIFICATE, self.credentials.handle))?;
            (api.transport_set_ptr)(session, session);
            (api.transport_set_push_function)(session, Handle(push as *mut c_void));
            (api.transport_set_pull_function)(session, Handle(pull as *mut c_void));
            (api.transport_set_pull_timeout_function)(session, Handle(time_out as *mut c_void));
            (api.handshake_set_timeout)(session, 0);
            if is_server {
                if self.verifies {
                    (api.certificate_server_set_request)(session, GNUTLS_CERT_REQUIRE);
                    (api.session_set_verify_cert)(session, null(), 0);
                }
                return checked((api.session_ticket_enable_server)(session, &Datum::of(&self.secret)));
            }
            let hook = Handle(on_ticket as *mut c_void);
            (api.handshake_set_hook_function)(session, GNUTLS_HANDSHAKE_NEW_SESSION_TICKET, GNUTLS_HOOK_POST, hook);
            (api.session_set_verify_cert)(session, self.host.as_ptr(), 0);
            if self.resumes && !self.secret.is_empty() {
                checked((api.session_set_data)(session, self.secret.as_ptr().cast(), self.secret.len()))?;
            }
            checked((api.server_name_set)(session, GNUTLS_NAME_DNS, self.host.as_ptr().cast(), self.host.count_bytes()))
        }
    }

    fn shake(&mut self, wire: &mut Wire<'_>) -> Outcome<bool> {
        let session = newest(&mut self.sessions)?.handle;
        // SAFETY: the session is live.
        match over(wire, || unsafe { (api().handshake)(session) }) {
            GNUTLS_E_AGAIN => Ok(false),
            status => checked(status).map(|()| true),
        }
    }

    fn write(&mut self, data: &[u8], wire: &mut Wire<'_>) -> Outcome<usize> {
        let session = newest(&mut self.sessions)?.handle;
        // SAFETY: the session is live, and the data has that length.
        let count = over(wire, || unsafe { (api().record_send)(session, data.as_ptr().cast(), data.len()) });
        checked(count as c_int).map(|()| count as usize)
    }

    fn read(&mut self, buffer: &mut [u8], wire: &mut Wire<'_>) -> Outcome<usize> {
        let (session, start) = (newest(&mut self.sessions)?.handle, buffer.as_mut_ptr().cast());
        loop {
            // SAFETY: the session is live, and the buffer has that length.
            match over(wire, || unsafe { (api().record_recv)(session, start, buffer.len()) }) as c_int {
                GNUTLS_E_AGAIN if wire.incoming.unread().is_empty() => return Ok(0),
                // It returns after each ticket.
                GNUTLS_E_AGAIN => {}
                count => return checked(count).map(|()| count as usize),
            }
        }
    }

    fn keep_ticket(&mut self) -> Outcome<u32> {
        let (session, tickets) = (newest(&mut self.sessions)?.handle, TICKETS.take());
        if tickets > 0 {
            // SAFETY: the session is live, and it writes only the datum.
            self.secret = filled(|data| unsafe { (api().session_get_data2)(session, data) })?;
        }
        Ok(tickets)
    }

    fn close(&mut self) {
        self.sessions.clear();
    }
}

#[test]
fn the_bindings_match_the_headers() {
    crate::headers::Headers::new(&["gnutls/gnutls.h", "errno.h"])
        .declare(&["gnutls_"], &[Api::SIGNATURES])
        .hold([format!("sizeof(gnutls_datum_t) == {}", size_of::<Datum>())])
        .define(CONSTANTS)
        .check();
}
