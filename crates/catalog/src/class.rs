//! The classes of algorithm. Each has one interface.

use crate::Operation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Hash,
    Mac,
    Cipher,
    Aead,
    Kdf,
    Signature,
    /// Key encapsulation.
    Kem,
    Agreement,
    Tls,
    /// A user's Rust closure, which takes nothing.
    Closure,
}

impl Class {
    /// The name, and the operations that are timed unless others are chosen.
    fn row(self) -> (&'static str, &'static [Operation]) {
        use Operation::*;
        match self {
            Self::Hash => ("hash", &[Digest]),
            Self::Mac => ("mac", &[Digest]),
            Self::Cipher => ("cipher", &[Encrypt]),
            Self::Aead => ("aead", &[Encrypt]),
            Self::Kdf => ("kdf", &[Derive]),
            Self::Signature => ("signature", &[Sign, Verify, Keygen]),
            Self::Kem => ("kem", &[Decapsulate, Encapsulate, Keygen]),
            Self::Agreement => ("agreement", &[Agree, Keygen]),
            Self::Tls => ("tls", &[Accept, Connect, AcceptResumed, ConnectResumed, Encrypt, Decrypt]),
            Self::Closure => ("closure", &[Call]),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub(crate) fn default_operations(self) -> &'static [Operation] {
        self.row().1
    }

    /// Whether it is a cipher, with a key and an IV that its caller gives.
    pub fn encrypts(self) -> bool {
        self.default_operations() == [Operation::Encrypt]
    }

    pub fn digests(self) -> bool {
        self.default_operations().contains(&Operation::Digest)
    }

    /// Whether it works on messages of any length, so that its speed is in bytes rather than in operations.
    pub fn has_messages(self) -> bool {
        self.encrypts() || self.digests()
    }
}

/// The classes that a user's own algorithm can have.
impl std::str::FromStr for Class {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        [Self::Hash, Self::Mac, Self::Cipher, Self::Aead].into_iter().find(|class| class.name() == name).ok_or(())
    }
}
