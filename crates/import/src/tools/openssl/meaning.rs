//! Which calls a row of `openssl speed` times. That depends on the algorithm, the options and the version.

use super::run::Run;
use crate::tools::{figure::Figure, lines::pattern, names};

/// The first release of each branch that sets the key for every GCM, CCM, OCB and SIV message.
const FIRST_TO_REKEY: [[u32; 3]; 5] = [[3, 0, 16], [3, 1, 8], [3, 2, 4], [3, 3, 3], [3, 4, 1]];

impl Run {
    /// The row's figure, without a size or a value.
    pub(super) fn meaning(&self, row: &str) -> Figure {
        let row = if row == "evp" { self.evp_name.as_deref().or(self.option("-evp")).unwrap_or(row) } else { row };
        // Without -evp, triple DES runs in CBC; with it, the bare name is ECB's.
        let is_ecb = row == "DES-EDE3" || (row == "des-ede3" && self.option("-evp") == Some(row));
        let algorithm = names::algorithm(if is_ecb { "des-ede3-ecb" } else { row });
        if names::is_hash(&algorithm) || algorithm.contains("cmac") {
            return Figure::digest(algorithm);
        }
        if algorithm == "ghash" {
            return Figure::stream(algorithm, false);
        }
        if !pattern!(r"ecb|cbc|cfb|ofb|ctr|xts|gcm|ccm|ocb|siv|ige|chacha|rc4").is_match(&algorithm) {
            return Figure::new(algorithm, "call").noting("One call of the tool's loop, which it does not describe.");
        }
        let figure = if row.contains(' ') { without_evp(algorithm) } else { self.through_evp(algorithm) };
        figure.in_place()
    }

    fn through_evp(&self, algorithm: String) -> Figure {
        let decrypts = self.has_option("-decrypt");
        let has_own_loop = pattern!(r"gcm|ccm|ocb|siv").is_match(&algorithm);
        let associated_data = if self.has_option("-aead") { "with 13 bytes of" } else { "without" };
        let message = |key: &str| {
            Figure::message(&algorithm, decrypts)
                .noting(format!("One whole message {key}, {associated_data} associated data."))
        };
        let version = self.draft.release();
        let rekeys = if self.is_libressl { Some(false) } else { version.map(rekeys) };
        let old_message_loop = self.has_option("-aead") || (algorithm.contains("ccm") && version >= Some([1, 1, 1]));
        let figure = match rekeys {
            Some(true) if has_own_loop => Figure { fresh_key: true, ..message("after setting the key") },
            Some(false) if old_message_loop && !self.is_libressl => message("under a ready key"),
            None if has_own_loop || self.has_option("-aead") => {
                let doubt = "The version is not in the file. From 3.0.16, 3.1.8, 3.2.4, 3.3.3 and 3.4.1, openssl speed \
                             sets the key for each AEAD message, where it used to stream: small sizes look several \
                             times slower though the library is not.";
                let operation = if decrypts { "stream-or-decrypt" } else { "stream-or-encrypt" };
                Figure::new(&algorithm, operation).noting(doubt).assuming(doubt)
            }
            _ => Figure::stream(&algorithm, decrypts),
        };
        if self.options.is_empty() {
            figure.assuming("The command is not in the file, so ciphers are taken as run without -decrypt or -aead.")
        } else {
            figure
        }
    }
}

fn rekeys(release: [u32; 3]) -> bool {
    let first = FIRST_TO_REKEY.iter().find(|first| first[..2] == release[..2]);
    release >= *first.unwrap_or(&FIRST_TO_REKEY[0])
}

/// A space in its name marks a row that does not go through `EVP_Cipher`.
fn without_evp(algorithm: String) -> Figure {
    if algorithm.ends_with("gcm") || algorithm.ends_with("poly1305") {
        return Figure::message(algorithm, false).noting("One whole message under a ready key, through EVP_AEAD.");
    }
    Figure { variant: Some("non-evp".into()), ..Figure::stream(algorithm, false) }
        .noting("The low-level functions, which may not use the CPU's instructions for the cipher.")
}
