//! Reads algorithm names as people write them: any case, other tools' spellings, and parameters.

use std::{cmp::Reverse, collections::HashMap, str::FromStr, sync::LazyLock};

use crate::{
    Algorithm, BlockCipher, GostSbox, HashFunction, Kdf, Mode, PublicKeyScheme, Sponge,
    suggestion::{did_you_mean, squeezed},
    suggestions,
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("unknown algorithm '{name}'{}; `ciphergauge list` shows every name", did_you_mean(&suggestions(.name, &[])))]
    Unknown { name: String },
    #[error("'{name}': {rule}")]
    Invalid { name: String, rule: String },
}

static LISTED: LazyLock<HashMap<String, Algorithm>> = LazyLock::new(|| {
    Algorithm::listed().into_iter().map(|algorithm| (squeezed(&algorithm.to_string()), algorithm)).collect()
});

/// Each spelling of a name's beginning with ours, both squeezed. The longest come first.
static STEMS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let mut stems = Vec::new();
    for row in Algorithm::listed().iter().map(Algorithm::row).filter(|row| !row.aliases.is_empty()) {
        let ours = squeezed(row.name.0.split('#').next().unwrap_or_default());
        stems.extend(row.aliases.iter().copied().chain([ours.as_str()]).map(|other| (other.to_owned(), ours.clone())));
    }
    stems.sort_by_key(|(other, _)| (Reverse(other.len()), other.clone()));
    stems.dedup();
    stems
});

impl FromStr for Algorithm {
    type Err = NameError;

    fn from_str(name: &str) -> Result<Self, NameError> {
        let invalid = |rule: String| NameError::Invalid { name: name.to_owned(), rule };
        let mut parts = name.split(':');
        let base = parts.next().unwrap_or_default();
        let algorithm = without_parameters(base).map_err(invalid)?.ok_or_else(|| unknown(name))?;
        // Password hashes are stored with commas between their parameters, and get pasted so.
        let algorithm = parts.flat_map(|part| part.split(',')).try_fold(algorithm, with_parameter).map_err(invalid)?;
        algorithm.kdf().map_or(Ok(algorithm), |kdf| kdf.valid().map(Self::Kdf).map_err(invalid))
    }
}

pub(crate) fn unknown(name: &str) -> NameError {
    NameError::Unknown { name: name.to_owned() }
}

fn without_parameters(base: &str) -> Result<Option<Algorithm>, String> {
    if is_glob(base) {
        return Ok(None);
    }
    let mut plain = squeezed(base);
    let stem = plain.strip_prefix("hmac").unwrap_or(&plain);
    if let Some((other, ours)) = STEMS.iter().find(|(other, _)| stem.starts_with(other)) {
        plain = plain.replacen(other, ours, 1);
    }
    for (other, ours) in [("cfb128", "cfb"), ("cfb64", "cfb"), ("ctrbe", "ctr")] {
        if let Some(stem) = plain.strip_suffix(other) {
            plain = format!("{stem}{ours}");
        }
    }
    if let Some(listed) = LISTED.get(&plain) {
        return Ok(Some(listed.clone()));
    }
    if let Some(Algorithm::Hash(hash)) = plain.strip_prefix("pbkdf2").and_then(|hash| hash.parse().ok()) {
        return Ok(hash.has_hmac().then(|| Algorithm::Kdf(Kdf::pbkdf2(hash))));
    }
    if let Some(Algorithm::Hash(hash)) = plain.strip_prefix("hkdf").and_then(|hash| hash.parse().ok()) {
        return Ok(hash.has_hmac().then_some(Algorithm::Kdf(Kdf::Hkdf { hash })));
    }
    if plain.starts_with("rsa") {
        return rsa(&plain).map(|scheme| Some(Algorithm::PublicKey(scheme)));
    }
    let named_mode = Mode::ALL.into_iter().find_map(|mode| Some((plain.strip_suffix(mode.name())?, mode)));
    // As in `openssl enc`, the old 64-bit ciphers mean CBC when no mode is named.
    let (stem, mode) = named_mode.unwrap_or((&plain, Mode::Cbc));
    let cipher = match stem {
        "des" => BlockCipher::Des,
        "desede3" => BlockCipher::DesEde3,
        "desx" => BlockCipher::Desx,
        _ if stem.starts_with("sea") && named_mode.is_some() => sea(base)?,
        _ => match sized_cipher(stem)? {
            Some(cipher) => cipher,
            None => return Ok(None),
        },
    };
    Ok(Some(Algorithm::Block(cipher, mode)))
}

fn rsa(plain: &str) -> Result<PublicKeyScheme, String> {
    let digits: String = plain.chars().skip_while(char::is_ascii_alphabetic).take_while(char::is_ascii_digit).collect();
    let bits = digits.parse().ok().filter(|bits| PublicKeyScheme::RSA_BITS.contains(bits));
    match (bits.map(PublicKeyScheme::rsa_of), plain.replacen(&digits, "", 1).as_str()) {
        (Some([pkcs1, _, _]), "rsa" | "rsapkcs1" | "rsapkcs1v15") => Ok(pkcs1),
        (Some([_, pss, _]), "rsapss") => Ok(pss),
        (Some([_, _, oaep]), "rsaoaep") => Ok(oaep),
        _ => Err("RSA is named rsa-BITS, rsa-BITS-pss or rsa-BITS-oaep, with 1024, 2048, 3072 or 4096 bits".into()),
    }
}

fn sized_cipher(stem: &str) -> Result<Option<BlockCipher>, String> {
    let bits_after = |family: &str| match stem.strip_prefix(family)? {
        "" => Some(128),
        digits => digits.parse::<usize>().ok(),
    };
    let within = |family: &str, bits: usize, low: usize, high: usize| {
        if bits.is_multiple_of(8) && (low..=high).contains(&bits) {
            Ok(bits)
        } else {
            Err(format!("a {family} key has {low} to {high} bits, in steps of 8"))
        }
    };
    if let Some(bits) = bits_after("blowfish") {
        return Ok(Some(BlockCipher::Blowfish { key_bits: within("Blowfish", bits, 32, 448)? }));
    }
    if let Some(bits) = bits_after("rc2") {
        return Ok(Some(BlockCipher::Rc2 { key_bits: within("RC2", bits, 8, 1024)?, effective_bits: bits }));
    }
    Ok(None)
}

fn sea(base: &str) -> Result<BlockCipher, String> {
    let numbers: Vec<usize> =
        base.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
    let [block_bits, word_bits] = numbers[..] else {
        return Err(
            "SEA is named sea-N-B-MODE, with N the block and B the word size in bits, as in sea-96-8-ecb".into()
        );
    };
    if ![8, 16, 32, 64].contains(&word_bits) {
        return Err("SEA's word size must be 8, 16, 32 or 64 bits, as in sea-96-8-ecb".into());
    }
    let step = 6 * word_bits;
    if block_bits == 0 || block_bits > 384 || block_bits % step != 0 {
        let valid: Vec<String> = (step..=384).step_by(step).map(|bits| bits.to_string()).collect();
        return Err(format!(
            "SEA's block size must be a multiple of 6 words, up to 384 bits; with {word_bits}-bit words choose from {}",
            valid.join(", ")
        ));
    }
    Ok(BlockCipher::Sea { block_bits, word_bits })
}

fn with_parameter(algorithm: Algorithm, parameter: &str) -> Result<Algorithm, String> {
    let parameter = parameter.to_lowercase();
    let (key, value) =
        parameter.split_once('=').map_or((parameter.trim(), ""), |(key, value)| (key.trim(), value.trim()));
    let number = |high: usize| {
        let valid = value.parse().ok().filter(|number| (1..=high).contains(number));
        valid.ok_or_else(|| format!("{key} must be a whole number from 1 to {high}"))
    };
    if let Some(kdf) = algorithm.kdf() {
        return kdf.with_parameter(key, value).map(Algorithm::Kdf);
    }
    if let Some(tls) = algorithm.tls() {
        return tls.with_parameter(key, value).map(Algorithm::Tls);
    }
    if let Some(scheme) = algorithm.public_key().filter(|scheme| scheme.hash().is_some()) {
        let hashes = PublicKeyScheme::SIGNATURE_HASHES;
        let hash = hashes.into_iter().find(|hash| key == "hash" && value.parse() == Ok(Algorithm::Hash(*hash)));
        let rule = || format!("its only parameter is hash={}", hashes.map(HashFunction::name).join("|"));
        return Ok(Algorithm::PublicKey(scheme.with_hash(hash.ok_or_else(rule)?)));
    }
    let resized = |sponge: Sponge| match key {
        "bytes" => number(Sponge::MOST_OUTPUT_BYTES).map(|output_bytes| Sponge { output_bytes, ..sponge }),
        _ => Err("its only parameter is bytes=N".into()),
    };
    if let Algorithm::Shake(sponge) = algorithm {
        return resized(sponge).map(Algorithm::Shake);
    }
    if let Algorithm::Kmac(sponge) = algorithm {
        return resized(sponge).map(Algorithm::Kmac);
    }
    let Algorithm::Block(cipher, mode) = algorithm else { return Err(format!("{algorithm} takes no parameters")) };
    let cipher = match (cipher, key) {
        (BlockCipher::SaferK64 { .. }, "rounds") => BlockCipher::SaferK64 { rounds: number(13)? },
        (BlockCipher::Rc2 { key_bits, .. }, "effective") => {
            BlockCipher::Rc2 { key_bits, effective_bits: number(1024)? }
        }
        (BlockCipher::Gost28147(_), "sbox") => {
            let sbox = GostSbox::ALL.into_iter().find(|sbox| sbox.name() == value);
            let names = GostSbox::ALL.map(GostSbox::name).join(", ");
            BlockCipher::Gost28147(sbox.ok_or_else(|| format!("sbox must be one of {names}"))?)
        }
        (BlockCipher::SaferK64 { .. }, _) => return Err("its only parameter is rounds=N".into()),
        (BlockCipher::Rc2 { .. }, _) => return Err("its only parameter is effective=N".into()),
        (BlockCipher::Gost28147(_), _) => return Err("its only parameter is sbox=NAME".into()),
        _ => return Err(format!("{algorithm} takes no parameters")),
    };
    Ok(Algorithm::Block(cipher, mode))
}

/// Whether `pattern` stands for whatever it matches, rather than for one algorithm.
pub(crate) fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?'])
}
