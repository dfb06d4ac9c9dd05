//! The use cases that work on messages, and what each does with cryptography.

use ciphergauge_catalog::Operation;

use crate::prediction::{Mix, Rate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UseCase {
    Tls,
    Vpn,
    Disk,
    Backup,
    Hash,
}

/// One kind of call that a use case makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub operation: Operation,
    pub bytes: u64,
    /// Of all the use case's calls.
    pub share: f64,
}

/// A use case with its traffic.
#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    pub use_case: UseCase,
    /// The messages that are encrypted or hashed, and those that are decrypted.
    pub written: Mix,
    pub read: Mix,
    /// The share of the messages that are written.
    pub writes: f64,
    /// What must be carried, both directions together.
    pub rate: Option<Rate>,
}

impl UseCase {
    pub const ALL: [Self; 5] = [Self::Tls, Self::Vpn, Self::Disk, Self::Backup, Self::Hash];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tls => "tls",
            Self::Vpn => "vpn",
            Self::Disk => "disk",
            Self::Backup => "backup",
            Self::Hash => "hash",
        }
    }

    /// Its usual traffic.
    pub fn workload(self) -> Workload {
        let both_ways = |mix: Mix, writes| (mix.clone(), mix, writes);
        let (written, read, writes) = match self {
            // A server answers a short request with one short record and two full ones.
            Self::Tls => (Mix::counted("records", &[(1400, 1.0), (16 << 10, 2.0)]), Mix::single(512), 0.75),
            Self::Vpn => both_ways(Mix::imix(), 0.5),
            Self::Disk => both_ways(Mix::single(4 << 10), 0.3),
            Self::Backup => both_ways(Mix::single(1 << 20), 0.9),
            Self::Hash => both_ways(Mix::counted("files", &[(4 << 10, 4.0), (256 << 10, 1.0)]), 1.0),
        };
        Workload { use_case: self, written, read, writes, rate: None }
    }

    /// The algorithms that are measured for it.
    pub fn algorithms(self) -> &'static [&'static str] {
        match self {
            Self::Tls | Self::Vpn => &["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305"],
            Self::Disk => &["aes-128-xts", "aes-256-xts", "adiantum", "aes-256-hctr2"],
            Self::Backup => {
                &["aes-256-gcm", "aes-256-ocb", "aes-256-gcm-siv", "chacha20-poly1305", "xchacha20-poly1305"]
            }
            Self::Hash => &["sha256", "sha512", "sha3-256", "blake2b", "blake2s", "blake3"],
        }
    }

    /// What its ranking leaves out.
    pub fn caveat(self) -> &'static str {
        match self {
            Self::Tls => {
                "Handshakes are not counted in this ranking, and on short connections they cost more than the records."
            }
            Self::Vpn => {
                "WireGuard and IPsec run the kernel's own code, which was not measured. WireGuard always uses ChaCha20-Poly1305."
            }
            Self::Disk => {
                "dm-crypt runs the kernel's own code, which was not measured by ciphergauge; `cryptsetup benchmark` times that. None of these ciphers authenticates. cryptsetup counts both of its keys, so aes-256-xts is --key-size 512."
            }
            Self::Backup => {
                "Chunking, compression, hashing and the derivation of the key from a password are not counted."
            }
            Self::Hash => "These are hashes for files and data. Passwords need a slow hash, such as Argon2id.",
        }
    }
}

impl Workload {
    pub fn messages_per_second(&self) -> Option<f64> {
        self.rate.map(|rate| match rate {
            Rate::Bytes(bytes) => bytes / self.mean_bytes().max(1.0),
            Rate::Messages(messages) => messages,
        })
    }

    /// The same use case with these sizes in both directions.
    pub fn with_mix(self, mix: Mix) -> Self {
        Self { written: mix.clone(), read: mix, ..self }
    }

    /// The shares sum to 1.
    pub fn calls(&self) -> Vec<Call> {
        let directions = match self.use_case {
            UseCase::Hash => vec![(Operation::Digest, &self.written, 1.0)],
            _ => vec![
                (Operation::Encrypt, &self.written, self.writes),
                (Operation::Decrypt, &self.read, 1.0 - self.writes),
            ],
        };
        let calls = directions.into_iter().flat_map(|(operation, mix, share)| {
            mix.sizes.iter().map(move |size| Call { operation, bytes: size.bytes, share: share * size.share })
        });
        calls.filter(|call| call.share > 0.0).collect()
    }

    pub fn mean_bytes(&self) -> f64 {
        self.calls().iter().map(|call| call.bytes as f64 * call.share).sum()
    }
}
