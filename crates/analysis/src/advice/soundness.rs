//! Which algorithms are sound for a use case that works on messages.

use ciphergauge_catalog::{AeadCipher, Algorithm, Class, Standing};

use super::UseCase;

/// Shorter digests resist collisions for less than 2^128 work.
const LEAST_DIGEST_BYTES: usize = 32;
/// Ciphers with a 128-bit block and no practical attack, as other tools name them.
const XTS_CIPHERS: [&str; 6] = ["aes", "aria", "camellia", "serpent", "sm4", "twofish"];
/// Words that mark a name outside the catalog as a cipher's.
const CIPHER_WORDS: &str = "aegis cbc ccm cfb chacha ctr eax ecb gcm ocb ofb salsa siv xchacha xsalsa xts";
const NO_AUTHENTICATION: &str = "it does not authenticate";

impl UseCase {
    /// Why an algorithm must not be chosen, however fast it is.
    pub(super) fn objection(self, name: &str) -> Option<String> {
        let Ok(algorithm) = name.parse::<Algorithm>() else {
            return match self {
                Self::Disk if is_for_disks(name) => None,
                Self::Hash if is_for_disks(name) => Some("it is not a hash".into()),
                _ if is_for_disks(name) => Some(NO_AUTHENTICATION.into()),
                _ => Some("it is not in ciphergauge's catalog, so its standing is unknown".into()),
            };
        };
        let (standing, reason) = algorithm.standing_and_reason();
        let is_negotiable = self.algorithms().contains(&algorithm.to_string().as_str());
        let objection = match self {
            Self::Hash if !self.concerns(&algorithm) => "it is not a hash",
            _ if !self.concerns(&algorithm) => "it is not a cipher",
            _ if standing != Standing::Recommended => return Some(format!("{}: {reason}", standing.name())),
            Self::Hash if algorithm.tag_bytes() < LEAST_DIGEST_BYTES => "its digest is shorter than 256 bits",
            Self::Disk if !is_for_disks(&algorithm.to_string()) => {
                "a sector has no room for a nonce or a tag, so it needs XTS"
            }
            Self::Tls | Self::Vpn | Self::Backup if algorithm.class() != Class::Aead => NO_AUTHENTICATION,
            Self::Tls if !is_negotiable => "it is not one of the TLS 1.3 suites that browsers offer",
            Self::Vpn if !is_negotiable && !matches!(algorithm, Algorithm::Aead(AeadCipher::AesGcm { .. })) => {
                "IPsec, OpenVPN and WireGuard do not usually offer it"
            }
            _ => return None,
        };
        Some(objection.into())
    }

    /// Whether a figure is of the use case's kind of work, sound or not, so that its speed can be compared.
    pub(super) fn may_compete(self, name: &str, operation: &str) -> bool {
        match name.parse() {
            Ok(algorithm) => self.concerns(&algorithm),
            Err(_) if self == Self::Hash => operation.starts_with("digest"),
            Err(_) => operation.contains("crypt") || CIPHER_WORDS.split(' ').any(|word| has_word(name, word)),
        }
    }

    fn concerns(self, algorithm: &Algorithm) -> bool {
        if self == Self::Hash { algorithm.class() == Class::Hash } else { algorithm.class().encrypts() }
    }
}

/// Whether a name, in the catalog or not, is that of a sound cipher that keeps a sector's length.
fn is_for_disks(name: &str) -> bool {
    let has = |word| has_word(name, word);
    // Adiantum is published with 8, 12 and 20 rounds. Linux has only the last two, and 8 leave little margin.
    (has("xts") && XTS_CIPHERS.into_iter().any(has))
        || (has("hctr") && has("aes") && name.contains("hctr2"))
        || (has("adiantum") && !name.contains("chacha8"))
}

/// Digits and punctuation part the words.
pub(super) fn has_word(name: &str, word: &str) -> bool {
    name.split(|c: char| !c.is_ascii_alphabetic()).any(|each| each.eq_ignore_ascii_case(word))
}
