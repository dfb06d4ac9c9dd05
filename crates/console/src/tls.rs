//! What a TLS connection is to negotiate, as rows of the form.

use ciphergauge_catalog::{Algorithm, Tls, TlsCipher, TlsGroup, TlsKey};

const NONE: &str = "none";

#[derive(Clone, Copy)]
pub enum Parameter {
    Version,
    Group,
    Certificate,
    Cipher,
    Client,
}

impl Parameter {
    pub const ALL: [Self; 5] = [Self::Version, Self::Group, Self::Certificate, Self::Cipher, Self::Client];

    /// Its name and its explanation.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Version => ("Version", "TLS 1.3, TLS 1.2, or both to compare them."),
            Self::Group => ("Key exchange", "Choose one or several. x25519mlkem768 is post-quantum."),
            Self::Certificate => ("Certificate", "The server's key. Choose one or several."),
            Self::Cipher => ("Cipher", "What protects the records. Choose one or several."),
            Self::Client => ("Client's key", "The key of the client's certificate, for mutual TLS."),
        }
    }

    fn value(self, tls: Tls) -> String {
        match self {
            Self::Version => tls.usual().to_string(),
            Self::Group => tls.group.name().into(),
            Self::Certificate => tls.certificate.name().into(),
            Self::Cipher => tls.cipher.name().into(),
            Self::Client => tls.client.map_or(NONE, TlsKey::name).into(),
        }
    }

    /// `tls` with each value in turn.
    fn variations(self, tls: Tls) -> Vec<Tls> {
        match self {
            Self::Version => [Tls::TLS13, Tls::TLS12].map(|usual| Tls { version: usual.version, ..tls }).into(),
            Self::Group => TlsGroup::ALL.map(|group| Tls { group, ..tls }).into(),
            Self::Certificate => TlsKey::ALL.map(|certificate| Tls { certificate, ..tls }).into(),
            Self::Cipher => TlsCipher::ALL.map(|cipher| Tls { cipher, ..tls }).into(),
            Self::Client => {
                [None].into_iter().chain(TlsKey::ALL.map(Some)).map(|client| Tls { client, ..tls }).collect()
            }
        }
    }

    pub fn values(self) -> Vec<String> {
        self.variations(Tls::TLS13).into_iter().map(|tls| self.value(tls)).collect()
    }

    pub fn chosen(self, algorithms: &[Algorithm]) -> Vec<String> {
        let is_chosen =
            |value: &String| algorithms.iter().filter_map(Algorithm::tls).any(|tls| self.value(tls) == *value);
        self.values().into_iter().filter(is_chosen).collect()
    }

    /// Each of `algorithms` with each of `values`. Some may be alike.
    pub fn set(self, algorithms: &[Algorithm], values: &[String]) -> Vec<Algorithm> {
        let all = algorithms.iter().filter_map(Algorithm::tls).flat_map(|tls| self.variations(tls));
        all.filter(|tls| values.contains(&self.value(*tls))).map(Algorithm::Tls).collect()
    }
}
