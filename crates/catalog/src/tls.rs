//! TLS, as a version and what a connection is to negotiate. The code points are IANA's.

use std::fmt;

use crate::{
    Algorithm, Class,
    HashFunction::Sha256,
    MlDsaSet, MlKemSet,
    Operation::{self, *},
    PrimeCurve, PublicKeyScheme as Scheme, Side,
    known_answers::NONE,
    row::{Flow, Instructions, Name, Row},
    standing::Standing::Recommended,
    suggestion::squeezed,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tls {
    pub version: TlsVersion,
    pub client: Option<TlsKey>,
    pub cipher: TlsCipher,
    pub group: TlsGroup,
    pub certificate: TlsKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TlsVersion {
    Tls13,
    Tls12,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TlsGroup {
    X25519,
    Secp256r1,
    X25519MlKem768,
}

/// The key of a certificate, and of the authority that signs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TlsKey {
    EcdsaP256,
    Rsa2048,
    Rsa3072,
    Ed25519,
    MlDsa44,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TlsCipher {
    Aes128Gcm,
    Aes256Gcm,
    ChaCha20Poly1305,
}

impl TlsVersion {
    pub fn code(self) -> u16 {
        if self == Self::Tls13 { 0x0304 } else { 0x0303 }
    }
}

impl TlsGroup {
    pub const ALL: [Self; 3] = [Self::X25519, Self::Secp256r1, Self::X25519MlKem768];

    fn row(self) -> (&'static str, u16, Scheme) {
        match self {
            Self::X25519 => ("x25519", 0x001d, Scheme::X25519),
            Self::Secp256r1 => ("secp256r1", 0x0017, Scheme::ECDH_P256),
            Self::X25519MlKem768 => ("x25519mlkem768", 0x11ec, Scheme::X25519),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn code(self) -> u16 {
        self.row().1
    }

    pub fn curve(self) -> Scheme {
        self.row().2
    }

    pub fn is_hybrid(self) -> bool {
        self == Self::X25519MlKem768
    }
}

impl TlsKey {
    pub const ALL: [Self; 5] = [Self::EcdsaP256, Self::Rsa2048, Self::Rsa3072, Self::Ed25519, Self::MlDsa44];

    fn row(self) -> (&'static str, u16, Scheme) {
        match self {
            Self::EcdsaP256 => ("ecdsa-p256", 0x0403, Scheme::Ecdsa { curve: PrimeCurve::P256, hash: Sha256 }),
            Self::Rsa2048 => ("rsa-2048", 0x0804, Scheme::RsaPss { bits: 2048, hash: Sha256 }),
            Self::Rsa3072 => ("rsa-3072", 0x0804, Scheme::RsaPss { bits: 3072, hash: Sha256 }),
            Self::Ed25519 => ("ed25519", 0x0807, Scheme::Ed25519),
            Self::MlDsa44 => ("ml-dsa-44", 0x0904, Scheme::MlDsa(MlDsaSet::MlDsa44)),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// Of the signature in a handshake.
    pub fn code(self) -> u16 {
        self.row().1
    }

    /// That signs a handshake.
    pub fn scheme(self) -> Scheme {
        self.row().2
    }

    /// That signs a certificate. Authorities pad RSA as in PKCS #1 v1.5.
    pub fn authority(self) -> Scheme {
        self.scheme().rsa_bits().map_or(self.scheme(), |bits| Scheme::Rsa { bits, hash: Sha256 })
    }

    pub fn is_rsa(self) -> bool {
        self.scheme().rsa_bits().is_some()
    }
}

impl TlsCipher {
    pub const ALL: [Self; 3] = [Self::Aes128Gcm, Self::Aes256Gcm, Self::ChaCha20Poly1305];

    /// The name, and the suites of TLS 1.3, of TLS 1.2 with an elliptic certificate, and of TLS 1.2 with RSA.
    fn row(self) -> (&'static str, [u16; 3]) {
        match self {
            Self::Aes128Gcm => ("aes-128-gcm", [0x1301, 0xc02b, 0xc02f]),
            Self::Aes256Gcm => ("aes-256-gcm", [0x1302, 0xc02c, 0xc030]),
            Self::ChaCha20Poly1305 => ("chacha20-poly1305", [0x1303, 0xcca9, 0xcca8]),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn of_suite(code: u16) -> Option<Self> {
        Self::ALL.into_iter().find(|cipher| cipher.row().1.contains(&code))
    }
}

impl Tls {
    /// The host that the client asks for, and that every certificate names.
    pub const HOST: &str = "server.test";
    pub const TLS13: Self = Self {
        version: TlsVersion::Tls13,
        client: None,
        cipher: TlsCipher::Aes128Gcm,
        group: TlsGroup::X25519,
        certificate: TlsKey::EcdsaP256,
    };
    pub const TLS12: Self = Self { version: TlsVersion::Tls12, ..Self::TLS13 };

    /// Its version without any parameter.
    pub fn usual(self) -> Self {
        Self { version: self.version, ..Self::TLS13 }
    }

    #[inline(always)]
    pub(crate) fn row(self) -> Row {
        let (name, aliases, reason): (_, &[_], _) = match self.version {
            TlsVersion::Tls13 => ("tls13", &["tlsv13"], "the current version of TLS"),
            TlsVersion::Tls12 => ("tls12", &["tlsv12"], "sound with these suites, but it has no post-quantum exchange"),
        };
        Row {
            name: Name::plain(name),
            aliases,
            class: Class::Tls,
            lengths: [0, 0, 0, 1],
            standing: (Recommended, reason),
            instructions: Instructions::Special,
            flow: Flow::NO_MESSAGE,
            answers: &NONE,
        }
    }

    pub(crate) fn with_parameter(self, key: &str, value: &str) -> Result<Self, String> {
        fn one_of<T: Copy>(all: &[T], name: fn(T) -> &'static str, key: &str, value: &str) -> Result<T, String> {
            let wanted = squeezed(value).replace("prime256v1", "p256");
            let wanted = if wanted == "p256" { "secp256r1" } else { &wanted };
            let names = || Vec::from_iter(all.iter().copied().map(name)).join(", ");
            let found = all.iter().copied().find(|each| squeezed(name(*each)) == wanted);
            found.ok_or_else(|| format!("{key} must be one of {}", names()))
        }
        Ok(match key {
            "group" => Self { group: one_of(&TlsGroup::ALL, TlsGroup::name, key, value)?, ..self },
            "certificate" => Self { certificate: one_of(&TlsKey::ALL, TlsKey::name, key, value)?, ..self },
            "cipher" => Self { cipher: one_of(&TlsCipher::ALL, TlsCipher::name, key, value)?, ..self },
            "client" => Self { client: Some(one_of(&TlsKey::ALL, TlsKey::name, key, value)?), ..self },
            _ => return Err("its parameters are group, certificate, cipher and client".into()),
        })
    }

    /// Each with its value, if it has one.
    pub fn parameters(self) -> [(&'static str, Option<&'static str>); 4] {
        [
            ("group", Some(self.group.name())),
            ("certificate", Some(self.certificate.name())),
            ("cipher", Some(self.cipher.name())),
            ("client", self.client.map(TlsKey::name)),
        ]
    }

    pub fn suite(self) -> u16 {
        let [tls13, elliptic, rsa] = self.cipher.row().1;
        match self.version {
            TlsVersion::Tls13 => tls13,
            TlsVersion::Tls12 if self.certificate.is_rsa() => rsa,
            TlsVersion::Tls12 => elliptic,
        }
    }

    /// The server's, and any that the client has.
    pub fn keys(self) -> impl Iterator<Item = TlsKey> + Clone {
        [self.certificate].into_iter().chain(self.client.filter(move |client| client.code() != self.certificate.code()))
    }

    /// Those that both sides offer. TLS 1.2 takes an ECDSA certificate only if its curve is among them.
    pub fn offered_groups(self) -> Vec<TlsGroup> {
        let names_curve = self.version == TlsVersion::Tls12 && self.keys().any(|key| key == TlsKey::EcdsaP256);
        let curve = Some(TlsGroup::Secp256r1).filter(|curve| names_curve && *curve != self.group);
        [self.group].into_iter().chain(curve).collect()
    }

    /// Why no stack can have it, if none can.
    pub fn impossibility(self) -> Option<&'static str> {
        let is_post_quantum = self.group.is_hybrid() || self.keys().any(|key| key.scheme().is_post_quantum());
        (self.version == TlsVersion::Tls12 && is_post_quantum)
            .then_some("TLS 1.2 has no post-quantum groups or certificates")
    }

    /// The public-key calls in one side's part of a handshake; none for an operation on records.
    pub fn primitives(self, operation: Operation) -> Vec<(Scheme, Operation)> {
        const KEM: Scheme = Scheme::MlKem(MlKemSet::MlKem768);
        let Some((side, resumes)) = operation.handshake() else { return Vec::new() };
        if resumes && self.version == TlsVersion::Tls12 {
            return Vec::new();
        }
        let (own, others, of_kem): (_, _, &[_]) = match side {
            Side::Server => (Some(self.certificate), self.client, &[Encapsulate]),
            Side::Client => (self.client, Some(self.certificate), &[Keygen, Decapsulate]),
        };
        let mut calls = vec![(self.group.curve(), Keygen), (self.group.curve(), Agree)];
        calls.extend(of_kem.iter().filter(|_| self.group.is_hybrid()).map(|operation| (KEM, *operation)));
        if !resumes {
            calls.extend(own.map(|key| (key.scheme(), Sign)));
            calls.extend(others.into_iter().flat_map(|key| [(key.authority(), Verify), (key.scheme(), Verify)]));
        }
        calls
    }
}

impl fmt::Display for Tls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.row().name.fmt(f)?;
        let unusual = self.parameters().into_iter().zip(self.usual().parameters()).filter(|(own, usual)| own != usual);
        unusual.map(|(own, _)| own).try_for_each(|(key, value)| write!(f, ":{key}={}", value.unwrap_or_default()))
    }
}

impl Algorithm {
    pub fn tls(&self) -> Option<Tls> {
        if let Self::Tls(tls) = self { Some(*tls) } else { None }
    }
}
