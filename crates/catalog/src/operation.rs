//! The operations: named, versioned sequences of calls.

use std::{fmt, str::FromStr};

use crate::Side;

/// The word of the additive ciphers, and what `seek` encrypts.
pub const WORD_BYTES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operation {
    /// One whole message: start, absorb, finish.
    Digest,
    /// One whole message under a ready key.
    Encrypt,
    Decrypt,
    /// One more piece of a running message.
    Stream,
    /// A new key, then one block.
    Rekey,
    /// A jump in the key stream, then one word.
    Seek,
    /// A new key pair.
    Keygen,
    Sign,
    Verify,
    Encapsulate,
    Decapsulate,
    /// The secret that a private key shares with a peer's public key.
    Agree,
    /// A key from a password.
    Derive,
    /// A private key from PKCS #8, until it is ready for use.
    Parse,
    ParsePem,
    /// The server's part of a full handshake, from making the connection to freeing it.
    Accept,
    /// The client's part.
    Connect,
    AcceptResumed,
    ConnectResumed,
    /// One call of a closure.
    Call,
}

impl Operation {
    pub const ALL: [Self; 20] = [
        Self::Digest,
        Self::Encrypt,
        Self::Decrypt,
        Self::Stream,
        Self::Rekey,
        Self::Seek,
        Self::Keygen,
        Self::Sign,
        Self::Verify,
        Self::Encapsulate,
        Self::Decapsulate,
        Self::Agree,
        Self::Derive,
        Self::Parse,
        Self::ParsePem,
        Self::Accept,
        Self::Connect,
        Self::AcceptResumed,
        Self::ConnectResumed,
        Self::Call,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Digest => "digest",
            Self::Encrypt => "encrypt",
            Self::Decrypt => "decrypt",
            Self::Stream => "stream",
            Self::Rekey => "rekey",
            Self::Seek => "seek",
            Self::Keygen => "keygen",
            Self::Sign => "sign",
            Self::Verify => "verify",
            Self::Encapsulate => "encapsulate",
            Self::Decapsulate => "decapsulate",
            Self::Agree => "agree",
            Self::Derive => "derive",
            Self::Parse => "parse",
            Self::ParsePem => "parse-pem",
            Self::Accept => "accept",
            Self::Connect => "connect",
            Self::AcceptResumed => "accept-resumed",
            Self::ConnectResumed => "connect-resumed",
            Self::Call => "call",
        }
    }

    /// Raised whenever the timed calls change, so that old and new figures are never compared silently.
    pub fn version(self) -> u32 {
        1
    }

    /// Whether the user chooses the message size.
    pub fn is_sized(self) -> bool {
        match self {
            Self::Digest | Self::Encrypt | Self::Decrypt | Self::Stream => true,
            Self::Rekey | Self::Seek | Self::Derive | Self::Keygen | Self::Sign | Self::Verify => false,
            Self::Encapsulate | Self::Decapsulate | Self::Agree | Self::Parse | Self::ParsePem => false,
            Self::Accept | Self::Connect | Self::AcceptResumed | Self::ConnectResumed | Self::Call => false,
        }
    }

    pub fn parses(self) -> bool {
        [Self::Parse, Self::ParsePem].contains(&self)
    }

    /// If it is part of a handshake: whose, and whether that is resumed.
    pub fn handshake(self) -> Option<(Side, bool)> {
        let handshakes = [
            (Self::Accept, (Side::Server, false)),
            (Self::Connect, (Side::Client, false)),
            (Self::AcceptResumed, (Side::Server, true)),
            (Self::ConnectResumed, (Side::Client, true)),
        ];
        handshakes.into_iter().find_map(|(operation, part)| (operation == self).then_some(part))
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("unknown operation '{0}'; choose from {all}", all = Operation::ALL.map(Operation::name).join(", "))]
pub struct UnknownOperation(String);

impl FromStr for Operation {
    type Err = UnknownOperation;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|operation| operation.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| UnknownOperation(text.to_owned()))
    }
}
