//! What the bytes of a handshake show to have been negotiated. No stack's own account is taken for it.

use ciphergauge_catalog::{Tls, TlsCipher, TlsGroup, TlsKey, TlsVersion};

const HANDSHAKE: u8 = 22;
const CLIENT_HELLO: u8 = 1;
const SERVER_HELLO: u8 = 2;
const CERTIFICATE: u8 = 11;
const SERVER_KEY_EXCHANGE: u8 = 12;
const SIGNATURE_ALGORITHMS: u16 = 13;
const PRE_SHARED_KEY: u16 = 41;
const SUPPORTED_VERSIONS: u16 = 43;
const KEY_SHARE: u16 = 51;
/// RSA-PSS with SHA-256, SHA-384 and SHA-512. Every other kind of key has one scheme in TLS 1.3.
const RSA_SCHEMES: std::ops::RangeInclusive<u16> = 0x0804..=0x0806;

#[derive(Debug, PartialEq)]
pub(super) struct Negotiated {
    version: u16,
    suite: u16,
    /// A resumed handshake of TLS 1.2 has none.
    group: Option<u16>,
    /// TLS 1.3 encrypts it.
    signature: Option<u16>,
    offered_signatures: Vec<u16>,
    pub is_resumed: bool,
    was_retried: bool,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.bytes(bytes)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }

    fn code(&mut self) -> Option<u16> {
        Some(self.number(2)? as u16)
    }

    /// What follows a length of so many bytes.
    fn vector(&mut self, length_bytes: usize) -> Option<Self> {
        self.number(length_bytes).and_then(|length| self.bytes(length)).map(Self)
    }

    /// Of those at the end of a hello.
    fn extension(&self, wanted: u16) -> Option<Self> {
        let mut all = Self(self.0).vector(2)?;
        std::iter::from_fn(|| all.code().zip(all.vector(2))).find_map(|(code, it)| (code == wanted).then_some(it))
    }
}

/// The handshake messages before the first record of another kind, after which they are encrypted.
fn plain_messages(sent: &[u8]) -> Vec<(u8, Vec<u8>)> {
    let (mut records, mut joined) = (Reader(sent), Vec::new());
    while let Some(([HANDSHAKE, ..], fragment)) = records.bytes(3).zip(records.vector(2)) {
        joined.extend(fragment.0);
    }
    let mut messages = Reader(&joined);
    std::iter::from_fn(|| Some((messages.number(1)? as u8, messages.vector(3)?.0.into()))).collect()
}

impl Negotiated {
    pub fn of(from_client: &[u8], from_server: &[u8]) -> Option<Self> {
        let (of_client, of_server) = (plain_messages(from_client), plain_messages(from_server));
        fn find(messages: &[(u8, Vec<u8>)], wanted: u8) -> Option<Reader<'_>> {
            messages.iter().find(|(kind, _)| *kind == wanted).map(|(_, body)| Reader(body))
        }
        let (mut offer, mut hello) = (find(&of_client, CLIENT_HELLO)?, find(&of_server, SERVER_HELLO)?);
        // The version, the random bytes and the session; then the suites and the compression.
        offer.bytes(34).and(offer.vector(1)).and(offer.vector(2)).and(offer.vector(1))?;
        let old_version = hello.code()?;
        let suite = hello.bytes(32).and(hello.vector(1)).and(hello.code())?;
        hello.bytes(1)?;
        let mut offered = offer.extension(SIGNATURE_ALGORITHMS)?.vector(2)?;
        let offered_signatures = std::iter::from_fn(|| offered.code()).collect();
        let Some(mut version) = hello.extension(SUPPORTED_VERSIONS) else {
            let exchange = find(&of_server, SERVER_KEY_EXCHANGE).and_then(|mut exchange| {
                exchange.bytes(1).and(exchange.code()).zip(exchange.vector(1).and(exchange.code()))
            });
            let ((group, signature), is_resumed) = (exchange.unzip(), find(&of_server, CERTIFICATE).is_none());
            return Some(Self {
                version: old_version,
                suite,
                group,
                signature,
                offered_signatures,
                is_resumed,
                was_retried: false,
            });
        };
        let mut share = hello.extension(KEY_SHARE);
        Some(Self {
            version: version.code()?,
            suite,
            group: share.as_mut().and_then(Reader::code),
            signature: None,
            offered_signatures,
            is_resumed: hello.extension(PRE_SHARED_KEY).is_some(),
            // A HelloRetryRequest names a group without a key.
            was_retried: share.is_some_and(|share| share.0.is_empty()),
        })
    }

    /// What it has in place of something that was asked for.
    pub fn difference_from(&self, tls: Tls) -> Option<String> {
        let unknown = |what: &str, code: u16| format!("the {what} {code:#06x}");
        let is_tls13 = tls.version == TlsVersion::Tls13;
        // A server signs with a scheme that its client has offered, and the stacks here take the first that suits their key.
        let suits = |code: &u16| {
            if tls.certificate.is_rsa() { RSA_SCHEMES.contains(code) } else { *code == tls.certificate.code() }
        };
        let signature = if is_tls13 { self.offered_signatures.iter().copied().find(suits) } else { self.signature };
        let (found, wanted) = if self.version != tls.version.code() {
            (unknown("version", self.version), tls.usual().to_string())
        } else if self.suite != tls.suite() {
            let other = TlsCipher::of_suite(self.suite).filter(|cipher| *cipher != tls.cipher);
            (
                other.map_or_else(|| unknown("suite", self.suite), |cipher| cipher.name().into()),
                tls.cipher.name().into(),
            )
        } else if self.group != Some(tls.group.code()) && (is_tls13 || !self.is_resumed) {
            let known = |code| TlsGroup::ALL.into_iter().find(|group| group.code() == code);
            let name = |code| known(code).map_or_else(|| unknown("group", code), |group| group.name().into());
            (self.group.map_or_else(|| "no key exchange".into(), name), tls.group.name().into())
        } else if self.was_retried {
            ("its group in a second round trip".into(), "the first".into())
        } else if signature != Some(tls.certificate.code()) && !self.is_resumed {
            let wanted = TlsKey::scheme(tls.certificate).to_string();
            (signature.map_or_else(|| "no signature".into(), |code| unknown("signature scheme", code)), wanted)
        } else {
            return None;
        };
        Some(format!("it negotiates {found} in place of {wanted}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sized(length_bytes: usize, body: &[u8]) -> Vec<u8> {
        [&body.len().to_be_bytes()[size_of::<usize>() - length_bytes..], body].concat()
    }

    fn record(kind: u8, body: &[u8]) -> Vec<u8> {
        [vec![HANDSHAKE, 3, 3], sized(2, &[vec![kind], sized(3, body)].concat())].concat()
    }

    fn hello(kind: u8, suites: &[u8], extensions: &[(u16, &[u8])]) -> Vec<u8> {
        let extensions =
            extensions.iter().flat_map(|(code, body)| [code.to_be_bytes().into(), sized(2, body)].concat());
        record(kind, &[&[3, 3], &[7; 32][..], &[0], suites, &sized(2, &Vec::from_iter(extensions))].concat())
    }

    fn difference(name: &str, schemes: &[u8], from_server: &[u8]) -> Option<String> {
        let offer = hello(CLIENT_HELLO, &[0, 2, 0x13, 1, 1, 0], &[(SIGNATURE_ALGORITHMS, &sized(2, schemes))]);
        let tls = name.parse::<ciphergauge_catalog::Algorithm>().unwrap().tls().unwrap();
        Negotiated::of(&offer, from_server).unwrap().difference_from(tls)
    }

    #[test]
    fn each_thing_that_differs_in_tls13_is_named() {
        let answer = |suite, share: &[u8]| hello(SERVER_HELLO, &[0x13, suite, 0], &[(43, &[3, 4]), (KEY_SHARE, share)]);
        let (usual, rsa) = (answer(1, &[0, 0x1d, 0, 1, 9]), "tls13:certificate=rsa-2048");
        assert_eq!(difference("tls13", &[4, 3], &usual), None);
        assert_eq!(difference(rsa, &[4, 1, 8, 4, 8, 6], &usual), None);
        for (name, schemes, answer, said) in [
            ("tls12", &[4, 3][..], &usual, "the version 0x0304 in place of tls12"),
            ("tls13", &[4, 3], &answer(3, &[0, 0x1d, 0, 1, 9]), "chacha20-poly1305 in place of aes-128-gcm"),
            ("tls13:group=x25519mlkem768", &[4, 3], &usual, "x25519 in place of x25519mlkem768"),
            ("tls13", &[4, 3], &answer(1, &[0, 0x1d]), "second round trip"),
            (rsa, &[8, 6, 8, 4], &usual, "the signature scheme 0x0806 in place of rsa-2048-pss"),
        ] {
            assert!(difference(name, schemes, answer).unwrap().contains(said), "{said}");
        }
    }

    #[test]
    fn tls12_shows_its_group_and_signature_unless_it_resumes() {
        let hello = hello(SERVER_HELLO, &[0xc0, 0x2f, 0], &[]);
        let full = |scheme| {
            let exchange = record(SERVER_KEY_EXCHANGE, &[3, 0, 0x1d, 1, 9, scheme, 4]);
            [hello.clone(), record(CERTIFICATE, &[0; 3]), exchange].concat()
        };
        let name = "tls12:certificate=rsa-2048";
        assert_eq!([full(8), hello.clone()].map(|answer| difference(name, &[], &answer)), [None, None]);
        assert!(difference(name, &[], &full(4)).unwrap().contains("0x0404"));
        assert_eq!(Negotiated::of(&[], &hello), None);
    }
}
