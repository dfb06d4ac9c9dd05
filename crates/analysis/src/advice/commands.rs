//! The commands that give the figures which a file lacks, for the machine that the file came from.

use ciphergauge_results::Run;

/// A line to run on a machine of the results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub machine: String,
    pub line: String,
}

type Version = [u32; 2];

/// An algorithm; its arguments to `openssl speed`, with the first release that takes them; and its name in `botan speed`.
const NAMES: [(&str, &str, Version, Option<&str>); 22] = [
    ("aes-128-gcm", "-evp aes-128-gcm", [1, 0], Some("AES-128/GCM")),
    ("aes-256-gcm", "-evp aes-256-gcm", [1, 0], Some("AES-256/GCM")),
    ("aes-256-ocb", "-evp aes-256-ocb", [1, 1], Some("AES-256/OCB")),
    ("chacha20-poly1305", "-evp chacha20-poly1305", [1, 1], Some("ChaCha20Poly1305")),
    ("aes-128-xts", "-evp aes-128-xts", [1, 0], Some("AES-128/XTS")),
    ("aes-256-xts", "-evp aes-256-xts", [1, 0], Some("AES-256/XTS")),
    ("sha256", "-evp sha256", [1, 0], Some("SHA-256")),
    ("sha512", "-evp sha512", [1, 0], Some("SHA-512")),
    ("sha3-256", "-evp sha3-256", [3, 0], Some("'SHA-3(256)'")),
    ("blake2b", "-evp blake2b512", [1, 1], Some("'BLAKE2b(512)'")),
    ("blake2s", "-evp blake2s256", [1, 1], None),
    ("ed25519", "ed25519", [3, 0], None),
    ("ecdsa-p256", "ecdsap256", [1, 0], None),
    ("ecdsa-p384", "ecdsap384", [1, 0], None),
    ("rsa-2048-pss", "rsa2048", [1, 0], None),
    ("rsa-3072-pss", "rsa3072", [1, 1], None),
    ("ml-dsa-44", "ML-DSA-44", [3, 5], None),
    ("ml-dsa-65", "ML-DSA-65", [3, 5], None),
    ("ml-dsa-87", "ML-DSA-87", [3, 5], None),
    ("x25519", "ecdhx25519", [1, 1], None),
    ("ecdh-p256", "ecdhp256", [1, 0], None),
    ("ml-kem-768", "ML-KEM-768", [3, 5], None),
];
/// cryptsetup counts both keys of XTS.
const DISK_CIPHERS: [(&str, &str); 4] = [
    ("aes-128-xts", "aes-xts-plain64 -s 256"),
    ("aes-256-xts", "aes-xts-plain64 -s 512"),
    ("adiantum", "xchacha12,aes-adiantum-plain64 -s 256"),
    ("aes-256-hctr2", "aes-hctr2-plain64 -s 256"),
];
/// What is assumed of an OpenSSL whose version is not in the file.
const USUAL_OPENSSL: Version = [3, 0];

/// What one machine's results lack.
pub(super) struct Gap<'a> {
    pub use_case: &'a str,
    /// The run that gave its best figure, or else its first.
    pub run: Option<&'a Run>,
    /// Those of the use case's usual algorithms that it has no ranked figure for.
    pub missing: Vec<&'a str>,
    pub usual: Vec<&'a str>,
    /// Whether it has any ranked figure, and whether those are of too few sizes.
    pub is_ranked: bool,
    pub lacks_sizes: bool,
    /// How many processes its figures had.
    pub processes: u32,
    /// The use case's message sizes.
    pub sizes: Vec<u64>,
}

impl Gap<'_> {
    /// In the tool that made the file where that can time them, so that the figures are alike.
    pub fn lines(&self) -> Vec<String> {
        let tool = self.run.map_or("ciphergauge", |run| &run.tool);
        let wanted = if self.lacks_sizes { &self.usual } else { &self.missing };
        match tool {
            _ if wanted.is_empty() => Vec::new(),
            _ if tool == "ciphergauge" || self.use_case == "password" => {
                vec![format!("ciphergauge advise {}", self.use_case)]
            }
            _ if self.use_case == "disk" && (tool.starts_with("cryptsetup") || !self.is_ranked) => {
                let ciphers = DISK_CIPHERS.iter().filter(|(name, _)| self.missing.contains(name));
                ciphers.map(|(_, cipher)| format!("cryptsetup benchmark -c {cipher}")).collect()
            }
            "openssl speed" => self.in_openssl(wanted, self.run, self.processes),
            "botan speed" if !self.sizes.is_empty() => self.in_botan(wanted),
            // One library's figure says nothing of another's, so a new tool times every algorithm.
            _ => self.in_openssl(&self.usual, None, 1),
        }
    }

    fn in_openssl(&self, algorithms: &[&str], run: Option<&Run>, processes: u32) -> Vec<String> {
        let is_libressl = run.is_some_and(|run| run.libraries.iter().any(|library| library.name == "libressl"));
        // LibreSSL's speed command is that of OpenSSL 1.0.1, with rows of its own for these AEADs.
        let version = if is_libressl { [1, 0] } else { run.and_then(version_of).unwrap_or(USUAL_OPENSSL) };
        let multi = if processes > 1 { format!(" -multi {processes}") } else { String::new() };
        let line = |&(algorithm, arguments, since, _): &(&str, &str, Version, _)| {
            let arguments = match algorithm {
                "aes-128-gcm" | "aes-256-gcm" | "chacha20-poly1305" if is_libressl => algorithm,
                _ => (since <= version).then_some(arguments)?,
            };
            Some(format!("openssl speed -elapsed{multi} {arguments}"))
        };
        NAMES.iter().filter(|(name, ..)| algorithms.contains(name)).filter_map(line).collect()
    }

    fn in_botan(&self, algorithms: &[&str]) -> Vec<String> {
        let names = NAMES.iter().filter(|(name, ..)| algorithms.contains(name)).filter_map(|(.., botan)| *botan);
        let sizes = Vec::from_iter(self.sizes.iter().map(u64::to_string)).join(",");
        let names = Vec::from_iter(names).join(" ");
        Vec::from_iter((!names.is_empty()).then(|| format!("botan speed --buf-size={sizes} {names}")))
    }
}

fn version_of(run: &Run) -> Option<Version> {
    let mut numbers = run.tool_version.as_ref()?.split('.').map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??])
}
