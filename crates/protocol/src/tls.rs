//! The payloads of a TLS case. Each is a list of parts, and a part is its length in 32 bits, big-endian, and its bytes.

use ciphergauge_catalog::Certified;

fn joined(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().flat_map(|part| [&(part.len() as u32).to_be_bytes(), *part].concat()).collect()
}

fn parted<const N: usize>(mut payload: &[u8]) -> Option<[Vec<u8>; N]> {
    let mut parts = Vec::new();
    while let Some((length, rest)) = payload.split_first_chunk() {
        let part;
        (part, payload) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        parts.push(part.to_vec());
    }
    parts.try_into().ok().filter(|_| payload.is_empty())
}

/// The reply to `certify`.
pub fn encode_certified(Certified { authority, certificate, key }: &Certified) -> Vec<u8> {
    joined(&[authority, certificate, key])
}

pub fn decode_certified(payload: &[u8]) -> Option<Certified> {
    parted(payload).map(|[authority, certificate, key]| Certified { authority, certificate, key })
}

/// The payload of `prepare`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TlsInput {
    pub server: Certified,
    /// Empty without a client certificate.
    pub client: Certified,
    /// What one call of `encrypt` or `decrypt` carries.
    pub message: Vec<u8>,
}

impl TlsInput {
    pub fn encode(&self) -> Vec<u8> {
        [encode_certified(&self.server), encode_certified(&self.client), joined(&[&self.message])].concat()
    }

    pub fn decode(payload: &[u8]) -> Option<Self> {
        let [authority, certificate, key, client_authority, client_certificate, client_key, message] = parted(payload)?;
        let client = Certified { authority: client_authority, certificate: client_certificate, key: client_key };
        Some(Self { server: Certified { authority, certificate, key }, client, message })
    }
}

/// The reply to `output`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TlsOutput {
    /// All that each side sent in the latest handshake.
    pub from_client: Vec<u8>,
    pub from_server: Vec<u8>,
    /// Those that the client got from it.
    pub tickets: u32,
    /// The latest message, as it was read.
    pub received: Vec<u8>,
    /// What that took on the wire.
    pub record_bytes: u32,
}

impl TlsOutput {
    pub fn encode(&self) -> Vec<u8> {
        let (tickets, record_bytes) = (self.tickets.to_be_bytes(), self.record_bytes.to_be_bytes());
        joined(&[&self.from_client, &self.from_server, &tickets, &self.received, &record_bytes])
    }

    pub fn decode(payload: &[u8]) -> Option<Self> {
        let [from_client, from_server, tickets, received, record_bytes] = parted(payload)?;
        let number = |bytes: Vec<u8>| bytes.try_into().ok().map(u32::from_be_bytes);
        Some(Self {
            from_client,
            from_server,
            tickets: number(tickets)?,
            received,
            record_bytes: number(record_bytes)?,
        })
    }
}

#[test]
fn a_payload_reads_back_whole_or_not_at_all() {
    let server = Certified { authority: vec![1], certificate: vec![2, 3], key: vec![4] };
    let input = TlsInput { server, client: Certified::default(), message: vec![5; 300] };
    let encoded = input.encode();
    assert!((0..encoded.len()).all(|cut| TlsInput::decode(&encoded[..cut]).is_none()));
    assert_eq!(TlsInput::decode(&encoded), Some(input));
    let output =
        TlsOutput { from_client: vec![1], from_server: vec![2], tickets: 2, received: vec![3], record_bytes: 23 };
    assert_eq!(TlsOutput::decode(&output.encode()), Some(output));
}
