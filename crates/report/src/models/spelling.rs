//! A password hash's parameters as its library takes them.

use ciphergauge_analysis::advice::password::PasswordChoice;
use ciphergauge_catalog::Kdf;

/// For a library that is not known, the parameters of a PHC string.
pub fn spelling(choice: &PasswordChoice) -> String {
    let is_openssl = choice.library.as_ref().is_some_and(|name| name.to_lowercase().starts_with("openssl"));
    let library = if is_openssl { "openssl" } else { choice.cost.implementation.split('/').next().unwrap_or("") };
    let allocated = choice.kdf.allocated_bytes();
    match choice.kdf {
        Kdf::Argon2id { memory_kib: m, passes: t, lanes: p } => match library {
            "openssl" => format!("EVP_KDF ARGON2ID: memcost={m} iter={t} lanes={p}"),
            "sodium" => format!("crypto_pwhash: opslimit={t} memlimit={}", choice.kdf.memory_bytes()),
            "rustcrypto" => format!("argon2::Params::new({m}, {t}, {p}, None)"),
            "gcrypt" => format!("gcry_kdf_open ARGON2ID: params={{32, {t}, {m}, {p}}}"),
            "botan" => format!("botan_pwdhash Argon2id: {m}, {t}, {p}"),
            "python" => format!("Argon2id(memory_cost={m}, iterations={t}, lanes={p})"),
            "node" => format!("crypto.argon2: memory={m} passes={t} parallelism={p}"),
            _ => format!("$argon2id$v=19$m={m},t={t},p={p}"),
        },
        Kdf::Scrypt { n, r, p } => match library {
            "openssl" => format!("EVP_KDF SCRYPT: n={n} r={r} p={p} maxmem_bytes={allocated}"),
            "sodium" => format!("crypto_pwhash_scryptsalsa208sha256_ll: N={n} r={r} p={p}"),
            "rustcrypto" => format!("scrypt::Params::new({}, {r}, {p})", n.ilog2()),
            "gcrypt" => format!("gcry_kdf_derive SCRYPT: subalgo={n} iterations={p}"),
            "botan" => format!("botan_pwdhash Scrypt: {n}, {r}, {p}"),
            "python" => format!("hashlib.scrypt: n={n} r={r} p={p} maxmem={allocated}"),
            "node" => format!("crypto.scrypt: N={n} r={r} p={p} maxmem={allocated}"),
            _ => format!("$scrypt$ln={},r={r},p={p}", n.ilog2()),
        },
        Kdf::Bcrypt { cost } => match library {
            "rustcrypto" => format!("bcrypt::hash: cost={cost}"),
            "nettle" => format!("blowfish_bcrypt_hash: log2rounds={cost}"),
            "python" => format!("bcrypt.gensalt(rounds={cost})"),
            _ => format!("$2b${cost:02}$"),
        },
        Kdf::Hkdf { .. } => choice.kdf.to_string(),
        Kdf::Pbkdf2 { hash, iterations } => {
            let digest = hash.name().to_uppercase();
            match library {
                "openssl" => format!("EVP_KDF PBKDF2: digest={digest} iter={iterations}"),
                "rustcrypto" => format!("pbkdf2_hmac with {digest}: rounds={iterations}"),
                "ring" | "aws-lc" => format!("pbkdf2::derive with PBKDF2_HMAC_{digest}: iterations={iterations}"),
                "gcrypt" => format!("gcry_kdf_derive PBKDF2: subalgo=GCRY_MD_{digest} iterations={iterations}"),
                "botan" => format!("botan_pwdhash PBKDF2 with {digest}: {iterations}"),
                "nettle" => format!("pbkdf2_hmac_{}: iterations={iterations}", hash.name()),
                "mbedtls" => format!("mbedtls_pkcs5_pbkdf2_hmac with {digest}: iteration_count={iterations}"),
                "go" => format!("pbkdf2.Key with {digest}: iter={iterations}"),
                "python" => format!("hashlib.pbkdf2_hmac with {digest}: iterations={iterations}"),
                "node" => format!("crypto.pbkdf2 with {digest}: iterations={iterations}"),
                "java" => format!("PBKDF2WithHmac{digest}: iterationCount={iterations}"),
                _ => format!("$pbkdf2-{}$i={iterations}", hash.name()),
            }
        }
    }
}
