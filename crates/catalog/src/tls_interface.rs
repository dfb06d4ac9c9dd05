//! The interface of a TLS stack. Its two sides talk through memory, and neither ever waits.

use crate::{Outcome, Tls};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Client,
    Server,
}

/// A certificate with its key and the authority that signed it, in DER. The key is in PKCS #8.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Certified {
    pub authority: Vec<u8>,
    pub certificate: Vec<u8>,
    pub key: Vec<u8>,
}

/// What one side is configured with.
#[derive(Clone, Copy, Debug)]
pub struct TlsSetup<'a> {
    pub tls: Tls,
    pub side: Side,
    /// Its own certificate, if it presents one.
    pub own: Option<&'a Certified>,
    /// Whose signature it demands on the other side's certificate, if it demands one.
    pub trusted: Option<&'a [u8]>,
    /// Whether a client offers the latest ticket that it has kept.
    pub resumes: bool,
}

/// The bytes that one side has sent.
#[derive(Debug, Default)]
pub struct Pipe {
    pub bytes: Vec<u8>,
    taken: usize,
}

impl Pipe {
    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }

    #[inline]
    pub fn take_into(&mut self, buffer: &mut [u8]) -> usize {
        let length = buffer.len().min(self.unread().len());
        buffer[..length].copy_from_slice(&self.unread()[..length]);
        self.taken += length;
        length
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.taken = 0;
    }
}

pub struct Wire<'a> {
    pub incoming: &'a mut Pipe,
    pub outgoing: &'a mut Vec<u8>,
}

/// One side's configuration and its open connections. Every call but the last two acts on the newest of those.
pub trait Endpoint: Send {
    fn open(&mut self) -> Outcome;

    /// Takes the handshake as far as it can go, and says whether this side has finished it.
    fn shake(&mut self, wire: &mut Wire<'_>) -> Outcome<bool>;

    /// Gives how many bytes it took, which is at least one.
    fn write(&mut self, data: &[u8], wire: &mut Wire<'_>) -> Outcome<usize>;

    /// Gives zero once all that has arrived is used up.
    fn read(&mut self, buffer: &mut [u8], wire: &mut Wire<'_>) -> Outcome<usize>;

    /// For a client: keeps what a later connection could resume with, and gives how many tickets this one brought.
    fn keep_ticket(&mut self) -> Outcome<u32>;

    /// Frees every connection, without a closing alert.
    fn close(&mut self);
}
