//! Certificates from the `openssl` program, and rustls used in the plainest way.

use std::{sync::Arc, time::Instant};

use anyhow::ensure;
use rustls::{
    CipherSuite, ClientConfig, ClientConnection, Connection, RootCertStore, ServerConfig, ServerConnection,
    client::Resumption,
    crypto::{CryptoProvider, ring},
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tempfile::TempDir;

use crate::support::output_of;

pub struct Credentials(TempDir);

impl Credentials {
    /// On P-256.
    pub fn new() -> anyhow::Result<Self> {
        let made = Self(tempfile::tempdir()?);
        let ([authority, certificate, key], authority_key) = (made.files(), made.path("authority.key"));
        let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
        output_of("openssl", &format!("{new} -subj /CN=authority -keyout '{authority_key}' -out '{authority}'"))?;
        let leaf = "-subj /CN=server.test -addext subjectAltName=DNS:server.test -addext basicConstraints=CA:FALSE";
        let files = format!("-CA '{authority}' -CAkey '{authority_key}' -keyout '{key}' -out '{certificate}'");
        output_of("openssl", &format!("{new} {leaf} {files}")).map(|_| made)
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// The authority, the server's certificate and its key.
    pub fn files(&self) -> [String; 3] {
        ["authority.pem", "certificate.pem", "key.pem"].map(|name| self.path(name))
    }

    /// It never resumes.
    pub fn client(&self) -> anyhow::Result<Arc<ClientConfig>> {
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_file(&self.files()[0])?)?;
        let builder =
            ClientConfig::builder_with_provider(provider()).with_protocol_versions(&[&rustls::version::TLS13])?;
        let mut config = builder.with_root_certificates(roots).with_no_client_auth();
        config.resumption = Resumption::disabled();
        Ok(config.into())
    }

    /// The server's and the client's nanoseconds for a full handshake, in the fastest of many rounds.
    pub fn rustls_loop(&self) -> anyhow::Result<[f64; 2]> {
        const HANDSHAKES: u32 = 10;
        let [_, certificate, key] = self.files();
        let builder =
            ServerConfig::builder_with_provider(provider()).with_protocol_versions(&[&rustls::version::TLS13])?;
        let (chain, key) = (vec![CertificateDer::from_pem_file(certificate)?], PrivateKeyDer::from_pem_file(key)?);
        let mut server = builder.with_no_client_auth().with_single_cert(chain, key)?;
        server.ticketer = ring::Ticketer::new()?;
        let (server, client, mut best) = (Arc::new(server), self.client()?, [f64::INFINITY; 2]);
        for _ in 0..300 {
            let mut spent = [0.0; 2];
            (0..HANDSHAKES).try_for_each(|_| shake_hands(&server, &client, &mut spent))?;
            best = [0, 1].map(|side| best[side].min(spent[side] / f64::from(HANDSHAKES)));
        }
        Ok(best)
    }
}

fn provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "its lack of ML-KEM does not matter here")]
    let mut provider = ring::default_provider();
    provider.kx_groups = vec![ring::kx_group::X25519];
    provider.cipher_suites.retain(|suite| suite.suite() == CipherSuite::TLS13_AES_128_GCM_SHA256);
    provider.into()
}

fn shake_hands(server: &Arc<ServerConfig>, client: &Arc<ClientConfig>, spent: &mut [f64; 2]) -> anyhow::Result<()> {
    let (mut ends, mut wire): ([Option<Connection>; 2], _) = ([None, None], Vec::with_capacity(8192));
    for (turn, side) in [1, 0, 1, 0, 1].into_iter().enumerate() {
        let began = Instant::now();
        let mut end = match ends[side].take() {
            Some(end) => end,
            None if side == 0 => ServerConnection::new(server.clone())?.into(),
            None => ClientConnection::new(client.clone(), "server.test".try_into()?)?.into(),
        };
        let mut arrived = &wire[..];
        while !arrived.is_empty() {
            end.read_tls(&mut arrived)?;
            end.process_new_packets()?;
        }
        wire.clear();
        while end.wants_write() {
            end.write_tls(&mut wire)?;
        }
        ensure!(end.is_handshaking() == (turn < 2), "the handshake took another course");
        ends[side] = Some(end).filter(|_| turn < 3);
        spent[side] += began.elapsed().as_nanos() as f64;
    }
    Ok(())
}
