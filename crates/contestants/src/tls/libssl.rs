//! The TLS of OpenSSL, BoringSSL and AWS-LC. A server keeps no session cache, and resumes from its tickets.
#![allow(unsafe_code)]

use std::{
    cell::Cell,
    ffi::{CString, c_int, c_long, c_void},
    ptr::null_mut,
};

use ciphergauge_catalog::{Endpoint, Fault, Outcome, Side, Tls, TlsKey, TlsSetup, TlsVersion, Wire};

use super::{
    c_list, group_list,
    libssl_api::*,
    newest, require, suite_name,
    transport::{TICKETS, over},
};
use crate::dynamic::{Handle, NONE, Owned, from_c_string};

/// Sessions can be resumed only under the label that they began with.
const SESSION_LABEL: &[u8] = b"ciphergauge";

thread_local! {
    /// The sessions that the library has handed over, until their client takes them.
    static ARRIVED: Cell<Vec<Handle>> = const { Cell::new(Vec::new()) };
}

extern "C" fn on_ticket(_connection: Handle, session: Handle) -> c_int {
    let mut arrived = ARRIVED.take();
    arrived.push(session);
    ARRIVED.set(arrived);
    TICKETS.set(TICKETS.get() + 1);
    1
}

struct Context {
    api: &'static Libssl,
    connections: Vec<Owned>,
    context: Owned,
    side: Side,
    host: CString,
    resumes: bool,
    session: Option<Owned>,
}

pub(crate) fn endpoint(api: &'static Libssl, setup: TlsSetup<'_>) -> Outcome<Box<dyn Endpoint>> {
    let TlsSetup { side, resumes, .. } = setup;
    // SAFETY: the method is static.
    let context = Owned::new(unsafe { (api.ssl.SSL_CTX_new)((api.ssl.TLS_method)()) }, api.ssl.SSL_CTX_free)?;
    let host = c_list([Tls::HOST]);
    let context = Context { api, connections: Vec::new(), context, side, host, resumes, session: None };
    let configured = context.choose(setup.tls).and_then(|()| context.authenticate(setup));
    context.take_error();
    configured.map(|()| Box::new(context) as _)
}

fn signature_list(tls: Tls) -> CString {
    c_list(tls.keys().map(|key| match key {
        TlsKey::EcdsaP256 => "ecdsa_secp256r1_sha256",
        TlsKey::Rsa2048 | TlsKey::Rsa3072 => "rsa_pss_rsae_sha256:rsa_pkcs1_sha256",
        TlsKey::Ed25519 => "ed25519",
        TlsKey::MlDsa44 => "mldsa44",
    }))
}

impl Context {
    /// Leaves it nothing else to negotiate.
    fn choose(&self, tls: Tls) -> Outcome {
        let (Libssl { name, ssl, suites, dialect, .. }, context) = (self.api, self.context.handle);
        let (version, groups, signatures, suite) =
            (tls.version.code(), group_list(tls), signature_list(tls), suite_name(tls));
        let cache = match self.side {
            Side::Client => SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL_STORE,
            Side::Server => SSL_SESS_CACHE_OFF,
        };
        // SAFETY: the context is live, and copies each string; the callback has the type that the header declares.
        let ([has_version, has_groups, has_signatures], has_suite) = unsafe {
            let taken = match dialect {
                Dialect::OpenSsl(controls) => {
                    let number = |command, value: c_long| (controls.SSL_CTX_ctrl)(context, command, value, null_mut());
                    let text =
                        |command, list: &CString| (controls.SSL_CTX_ctrl)(context, command, 0, list.as_ptr() as _);
                    (controls.SSL_CTX_set_session_id_context)(
                        context,
                        SESSION_LABEL.as_ptr(),
                        SESSION_LABEL.len() as _,
                    );
                    number(SSL_CTRL_SET_SESS_CACHE_MODE, cache as _);
                    // It would otherwise add an authority that it trusts to its own chain.
                    number(SSL_CTRL_MODE, SSL_MODE_NO_AUTO_CHAIN);
                    number(SSL_CTRL_SET_MIN_PROTO_VERSION, version.into());
                    [
                        number(SSL_CTRL_SET_MAX_PROTO_VERSION, version.into()),
                        text(SSL_CTRL_SET_GROUPS_LIST, &groups),
                        text(SSL_CTRL_SET_SIGALGS_LIST, &signatures),
                    ]
                    .map(|status| status > 0)
                }
                Dialect::BoringSsl(setters) => {
                    (setters.SSL_CTX_set_session_id_context)(context, SESSION_LABEL.as_ptr(), SESSION_LABEL.len());
                    (setters.SSL_CTX_set_session_cache_mode)(context, cache);
                    (setters.SSL_CTX_set_min_proto_version)(context, version);
                    [
                        (setters.SSL_CTX_set_max_proto_version)(context, version),
                        (setters.SSL_CTX_set1_curves_list)(context, groups.as_ptr()),
                        (setters.SSL_CTX_set1_sigalgs_list)(context, signatures.as_ptr()),
                    ]
                    .map(|status| status > 0)
                }
            };
            if self.side == Side::Client {
                (ssl.SSL_CTX_sess_set_new_cb)(context, Handle(on_ticket as *mut c_void));
            }
            let set_suite = match tls.version {
                TlsVersion::Tls13 => suites.as_ref().map(|suites| suites.SSL_CTX_set_ciphersuites),
                TlsVersion::Tls12 => Some(ssl.SSL_CTX_set_cipher_list),
            };
            (taken, set_suite.is_none_or(|set| set(context, suite.as_ptr()) > 0))
        };
        require(has_version, name, tls.usual())?;
        require(has_groups, name, format_args!("the group {}", tls.group.name()))?;
        let keys = Vec::from_iter(tls.keys().map(TlsKey::name)).join(" and ");
        require(has_signatures, name, format_args!("{keys} in TLS"))?;
        require(has_suite, name, format_args!("{} in TLS", tls.cipher.name()))
    }

    fn authenticate(&self, TlsSetup { own, trusted, .. }: TlsSetup<'_>) -> Outcome {
        let (Libssl { name, ssl, crypto, .. }, context) = (self.api, self.context.handle);
        let untaken = |_| Fault::unsupported(format!("this build of {name} does not take such a certificate"));
        // SAFETY: each decoder reads the length that it is given; the context is live, and keeps its own references.
        unsafe {
            let decoded =
                |decode: unsafe extern "C" fn(*mut Handle, &mut *const u8, c_long) -> Handle, free, der: &[u8]| {
                    Owned::new(decode(null_mut(), &mut der.as_ptr(), der.len() as c_long), free).map_err(untaken)
                };
            if let Some(own) = own {
                let certificate = decoded(crypto.d2i_X509, crypto.X509_free, &own.certificate)?;
                let key = decoded(crypto.d2i_AutoPrivateKey, crypto.EVP_PKEY_free, &own.key)?;
                let is_taken = (ssl.SSL_CTX_use_certificate)(context, certificate.handle) > 0
                    && (ssl.SSL_CTX_use_PrivateKey)(context, key.handle) > 0;
                require(is_taken, name, format_args!("such certificates ({})", self.take_error()))?;
            }
            if let Some(authority) = trusted {
                let authority = decoded(crypto.d2i_X509, crypto.X509_free, authority)?;
                (crypto.X509_STORE_add_cert)((ssl.SSL_CTX_get_cert_store)(context), authority.handle);
                (ssl.SSL_CTX_set_verify)(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NONE);
            }
            if self.side == Side::Client {
                let parameters = (ssl.SSL_CTX_get0_param)(context);
                (crypto.X509_VERIFY_PARAM_set1_host)(parameters, self.host.as_ptr(), self.host.count_bytes());
            }
        }
        Ok(())
    }

    #[cold]
    fn take_error(&self) -> String {
        let crypto = &self.api.crypto;
        // SAFETY: none takes a pointer; the reason is a static string or null.
        unsafe {
            let reason = from_c_string((crypto.ERR_reason_error_string)((crypto.ERR_get_error)()));
            (crypto.ERR_clear_error)();
            reason
        }
    }

    /// Makes a call on the newest connection, and gives its count; zero if it wants more than has arrived.
    #[inline]
    fn attempt(&mut self, wire: &mut Wire<'_>, call: impl FnOnce(&Ssl, Handle) -> c_int) -> Outcome<usize> {
        let (ssl, connection) = (&self.api.ssl, newest(&mut self.connections)?.handle);
        match over(wire, || call(ssl, connection)) {
            count @ 1.. => Ok(count as usize),
            // SAFETY: the connection is live.
            status if unsafe { (ssl.SSL_get_error)(connection, status) } == SSL_ERROR_WANT_READ => Ok(0),
            _ => Err(Fault::failed(format!("{} ended the connection: {}", self.api.name, self.take_error()))),
        }
    }
}

impl Endpoint for Context {
    fn open(&mut self) -> Outcome {
        let Libssl { ssl, crypto, dialect, bio_method, .. } = self.api;
        // SAFETY: the context and any session are live; the connection takes over the BIO, and copies the name.
        unsafe {
            let connection = Owned::new((ssl.SSL_new)(self.context.handle), ssl.SSL_free)?;
            let (handle, host) = (connection.handle, self.host.as_ptr());
            let bio = (crypto.BIO_new)(*bio_method).found().ok_or_else(|| Fault::failed("out of memory"))?;
            (crypto.BIO_set_init)(bio, 1);
            (ssl.SSL_set_bio)(handle, bio, bio);
            if self.side == Side::Server {
                (ssl.SSL_set_accept_state)(handle);
            } else {
                (ssl.SSL_set_connect_state)(handle);
                match dialect {
                    Dialect::OpenSsl(it) => _ = (it.SSL_ctrl)(handle, SSL_CTRL_SET_TLSEXT_HOSTNAME, 0, host as _),
                    Dialect::BoringSsl(it) => _ = (it.SSL_set_tlsext_host_name)(handle, host),
                }
                self.session
                    .iter()
                    .filter(|_| self.resumes)
                    .for_each(|it| _ = (ssl.SSL_set_session)(handle, it.handle));
            }
            self.connections.push(connection);
        }
        Ok(())
    }

    fn shake(&mut self, wire: &mut Wire<'_>) -> Outcome<bool> {
        let holds_tickets_back = self.side == Side::Server && matches!(self.api.dialect, Dialect::BoringSsl(_));
        // SAFETY: the connection is live, and an empty write reads nothing.
        let shake = |ssl: &Ssl, connection| unsafe {
            let status = (ssl.SSL_do_handshake)(connection);
            if status > 0 && holds_tickets_back {
                (ssl.SSL_write)(connection, c"".as_ptr().cast(), 0);
            }
            status
        };
        Ok(self.attempt(wire, shake)? > 0)
    }

    fn write(&mut self, data: &[u8], wire: &mut Wire<'_>) -> Outcome<usize> {
        let length = data.len().min(c_int::MAX as usize) as c_int;
        // SAFETY: the connection is live, and the data has that length.
        self.attempt(wire, |ssl, connection| unsafe { (ssl.SSL_write)(connection, data.as_ptr().cast(), length) })
    }

    fn read(&mut self, buffer: &mut [u8], wire: &mut Wire<'_>) -> Outcome<usize> {
        let (start, length) = (buffer.as_mut_ptr().cast(), buffer.len().min(c_int::MAX as usize) as c_int);
        // SAFETY: the connection is live, and the buffer has that length.
        self.attempt(wire, |ssl, connection| unsafe { (ssl.SSL_read)(connection, start, length) })
    }

    fn keep_ticket(&mut self) -> Outcome<u32> {
        let mut arrived = ARRIVED.take();
        for session in arrived.drain(..) {
            self.session = Some(Owned::new(session, self.api.ssl.SSL_SESSION_free)?);
        }
        ARRIVED.set(arrived);
        Ok(TICKETS.take())
    }

    fn close(&mut self) {
        for connection in self.connections.drain(..) {
            // SAFETY: the connection is live. One that is not shut down would spoil its session.
            unsafe { (self.api.ssl.SSL_set_shutdown)(connection.handle, SSL_SENT_SHUTDOWN | SSL_RECEIVED_SHUTDOWN) };
        }
    }
}
