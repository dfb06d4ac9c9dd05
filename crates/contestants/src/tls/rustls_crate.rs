//! rustls, on *ring*. A server keeps no session cache, and resumes from its tickets.

use std::{
    io::{self, Read, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ciphergauge_catalog::{
    Algorithm, Certified, Direction, Endpoint, Fault, Instance, Outcome, Pipe, PublicKeyScheme, Side, Tls, TlsGroup,
    TlsKey, TlsSetup, TlsVersion, Wire,
};
use ciphergauge_worker::{Adapter, Identity, TlsStack};
use rustls::{
    ClientConfig, ClientConnection, Connection, NamedGroup, RootCertStore, ServerConfig, ServerConnection,
    client::{ClientSessionStore, Resumption, Tls12ClientSessionValue, Tls13ClientSessionValue},
    crypto::{CryptoProvider, SupportedKxGroup, ring},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName},
    server::{NoServerSessionStorage, WebPkiClientVerifier},
};

use super::{certificates, hybrid::X25519MlKem768, newest, only_tls, require};

pub(crate) struct Rustls;

impl Adapter for Rustls {
    fn identity(&self) -> Identity {
        Identity::compiled_in("rustls", "0.23.49 (on ring 0.17.14 and ml-kem 0.3.8)")
    }

    fn instance(&self, _: &Algorithm, _: Direction) -> Outcome<Instance> {
        Err(only_tls())
    }

    fn tls(&self) -> Option<&dyn TlsStack> {
        Some(self)
    }
}

fn failed(error: impl std::fmt::Display) -> Fault {
    Fault::failed(format!("rustls ended the connection: {error}"))
}

/// With nothing else to negotiate.
fn provider(tls: Tls) -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "it is deprecated for its lack of ML-KEM, which is made up for here")]
    let mut provider = ring::default_provider();
    let group = |group| -> &'static dyn SupportedKxGroup {
        match group {
            TlsGroup::X25519 => ring::kx_group::X25519,
            TlsGroup::Secp256r1 => ring::kx_group::SECP256R1,
            TlsGroup::X25519MlKem768 => &X25519MlKem768,
        }
    };
    provider.kx_groups = tls.offered_groups().into_iter().map(group).collect();
    provider.cipher_suites.retain(|suite| u16::from(suite.suite()) == tls.suite());
    let mapping = &mut provider.signature_verification_algorithms.mapping;
    let wanted = mapping.iter().filter(|(scheme, _)| tls.keys().any(|key| key.code() == u16::from(*scheme)));
    *mapping = Vec::from_iter(wanted.copied()).leak();
    provider.into()
}

impl TlsStack for Rustls {
    fn endpoint(&self, TlsSetup { tls, side, own, trusted, resumes }: TlsSetup<'_>) -> Outcome<Box<dyn Endpoint>> {
        require(tls.keys().all(|key| key != TlsKey::MlDsa44), "rustls", "ML-DSA, which its provider ring lacks")?;
        let versions =
            [if tls.version == TlsVersion::Tls13 { &rustls::version::TLS13 } else { &rustls::version::TLS12 }];
        let (provider, mut roots) = (provider(tls), RootCertStore::empty());
        trusted.into_iter().try_for_each(|authority| roots.add(authority.into())).map_err(failed)?;
        let own = own.map(|Certified { certificate, key, .. }| {
            (vec![CertificateDer::from(certificate.clone())], PrivateKeyDer::Pkcs8(key.clone().into()))
        });
        let tickets = Arc::new(Tickets { resumes, kept: Mutex::default() });
        let config = match (side, own) {
            (Side::Server, Some((chain, key))) => {
                let verifier = match trusted {
                    Some(_) => WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone()).build(),
                    None => Ok(WebPkiClientVerifier::no_client_auth()),
                };
                let builder = ServerConfig::builder_with_provider(provider).with_protocol_versions(&versions);
                let builder = builder.map_err(failed)?.with_client_cert_verifier(verifier.map_err(failed)?);
                let mut config = builder.with_single_cert(chain, key).map_err(failed)?;
                config.ticketer = ring::Ticketer::new().map_err(failed)?;
                config.session_storage = Arc::new(NoServerSessionStorage {});
                Config::Server(config.into())
            }
            (_, own) => {
                let builder = ClientConfig::builder_with_provider(provider).with_protocol_versions(&versions);
                let builder = builder.map_err(failed)?.with_root_certificates(roots);
                let mut config = match own {
                    Some((chain, key)) => builder.with_client_auth_cert(chain, key).map_err(failed)?,
                    None => builder.with_no_client_auth(),
                };
                config.resumption = Resumption::store(tickets.clone());
                Config::Client(config.into(), Tls::HOST.try_into().map_err(failed)?)
            }
        };
        Ok(Box::new(Context { config, tickets, connections: Vec::new() }))
    }

    fn primitives(&self) -> Option<&'static str> {
        Some("ring,rustcrypto")
    }

    fn certify(&self, scheme: PublicKeyScheme) -> Outcome<Certified> {
        certificates::issue(scheme)
    }
}

/// A client's latest ticket.
#[derive(Debug)]
struct Tickets {
    resumes: bool,
    kept: Mutex<Kept>,
}

#[derive(Debug, Default)]
struct Kept {
    tls12: Option<Tls12ClientSessionValue>,
    tls13: Option<Tls13ClientSessionValue>,
    arrived: u32,
}

impl Tickets {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ClientSessionStore for Tickets {
    fn set_kx_hint(&self, _: ServerName<'static>, _: NamedGroup) {}

    fn kx_hint(&self, _: &ServerName<'_>) -> Option<NamedGroup> {
        None
    }

    fn set_tls12_session(&self, _: ServerName<'static>, session: Tls12ClientSessionValue) {
        let mut kept = self.kept();
        (kept.tls12, kept.arrived) = (Some(session), kept.arrived + 1);
    }

    fn tls12_session(&self, _: &ServerName<'_>) -> Option<Tls12ClientSessionValue> {
        self.resumes.then(|| self.kept().tls12.clone())?
    }

    fn remove_tls12_session(&self, _: &ServerName<'static>) {
        self.kept().tls12 = None;
    }

    fn insert_tls13_ticket(&self, _: ServerName<'static>, ticket: Tls13ClientSessionValue) {
        let mut kept = self.kept();
        (kept.tls13, kept.arrived) = (Some(ticket), kept.arrived + 1);
    }

    fn take_tls13_ticket(&self, _: &ServerName<'static>) -> Option<Tls13ClientSessionValue> {
        self.resumes.then(|| self.kept().tls13.take())?
    }
}

enum Config {
    Client(Arc<ClientConfig>, ServerName<'static>),
    Server(Arc<ServerConfig>),
}

struct Context {
    config: Config,
    tickets: Arc<Tickets>,
    /// Boxed, so that their own size counts as memory that a connection keeps.
    #[allow(clippy::vec_box)]
    connections: Vec<Box<Connection>>,
}

struct Incoming<'a>(&'a mut Pipe);

impl Read for Incoming<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.0.take_into(buffer))
    }
}

/// Says whether anything had arrived.
fn receive(connection: &mut Connection, wire: &mut Wire<'_>) -> Outcome<bool> {
    let has_arrived = !wire.incoming.unread().is_empty();
    if has_arrived {
        connection.read_tls(&mut Incoming(wire.incoming)).map_err(failed)?;
        connection.process_new_packets().map_err(failed)?;
    }
    Ok(has_arrived)
}

fn send(connection: &mut Connection, wire: &mut Wire<'_>) -> Outcome {
    while connection.wants_write() {
        connection.write_tls(wire.outgoing).map_err(failed)?;
    }
    Ok(())
}

impl Endpoint for Context {
    fn open(&mut self) -> Outcome {
        let connection = match &self.config {
            Config::Client(config, host) => ClientConnection::new(config.clone(), host.clone()).map(Connection::from),
            Config::Server(config) => ServerConnection::new(config.clone()).map(Connection::from),
        };
        self.connections.push(connection.map_err(failed)?.into());
        Ok(())
    }

    fn shake(&mut self, wire: &mut Wire<'_>) -> Outcome<bool> {
        let connection = newest(&mut self.connections)?;
        while receive(connection, wire)? {}
        send(connection, wire).map(|()| !connection.is_handshaking())
    }

    fn write(&mut self, data: &[u8], wire: &mut Wire<'_>) -> Outcome<usize> {
        let connection = newest(&mut self.connections)?;
        let count = connection.writer().write(data).map_err(failed)?;
        send(connection, wire).map(|()| count)
    }

    fn read(&mut self, buffer: &mut [u8], wire: &mut Wire<'_>) -> Outcome<usize> {
        let connection = newest(&mut self.connections)?;
        loop {
            match connection.reader().read(buffer) {
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(failed(error)),
                Err(_) if receive(connection, wire)? => {}
                count => return Ok(count.unwrap_or(0)),
            }
        }
    }

    fn keep_ticket(&mut self) -> Outcome<u32> {
        Ok(std::mem::take(&mut self.tickets.kept().arrived))
    }

    fn close(&mut self) {
        self.connections.clear();
    }
}
