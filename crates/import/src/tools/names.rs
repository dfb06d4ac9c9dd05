//! Other tools' names for algorithms and operations.

use ciphergauge_catalog::Algorithm;

use super::{figure::Figure, lines::pattern};

pub(super) fn in_catalog(name: &str) -> Option<String> {
    name.parse::<Algorithm>().ok().map(|algorithm| algorithm.to_string())
}

/// Our name for an algorithm, or else the tool's in lower case.
pub(super) fn algorithm(written: &str) -> String {
    let ours = public_key(written).or_else(|| in_catalog(written)).or_else(|| in_catalog(&respelled(written)?));
    ours.unwrap_or_else(|| written.to_lowercase())
}

/// Spellings that put the parts of a name in another order, or count the output in bits.
fn respelled(written: &str) -> Option<String> {
    let plain = written.to_lowercase();
    let mac = pattern!(r"^(?:([cg]mac)\(aes-?(\d{3})(?:-cbc)?\)|aes-([cg]mac)-(\d{3}))$");
    if let Some(found) = mac.captures(&plain) {
        let [kind, bits] = [1, 2].map(|part| found.get(part).or(found.get(part + 2)).map_or("", |it| it.as_str()));
        return Some(format!("aes-{bits}-{kind}"));
    }
    if let Some(found) = pattern!(r"^((?:shake|kmac)-\d{3})\((\d+)\)$").captures(&plain) {
        let bits = found[2].parse::<u32>().ok().filter(|bits| bits % 8 == 0)?;
        return Some(format!("{}:bytes={}", &found[1], bits / 8));
    }
    pattern!(r"^(?:sm2_sig|(?:curve)?sm2-?(?:curvesm2|sm2p256v1))(?:-sm2p256v1)?$")
        .is_match(&plain)
        .then(|| "sm2".into())
}

/// A cipher in a mode, for tools that count both keys of XTS in `key_bits`. Our names count one.
pub(super) fn with_key_size(cipher: &str, key_bits: u32, mode: &str) -> String {
    if let Some(found) =
        pattern!(r"^xchacha(12|20),aes$").captures(cipher).filter(|_| mode == "adiantum" && key_bits == 256)
    {
        return if &found[1] == "12" { "adiantum" } else { "adiantum-20" }.into();
    }
    let bits = if mode.to_lowercase().starts_with("xts") { key_bits / 2 } else { key_bits };
    let sized = format!("{cipher}-{bits}-{mode}");
    in_catalog(&sized).or_else(|| in_catalog(&format!("{cipher}-{mode}"))).unwrap_or_else(|| sized.to_lowercase())
}

fn public_key(written: &str) -> Option<String> {
    let plain: String = written.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
    let named = |family: &str, size: &str| Some(format!("{family}{size}"));
    // Botan names ML-DSA's parameter sets by the shape of their matrix.
    if let Some(found) = pattern!(r"^mldsa(\d)x(\d)$").captures(&plain) {
        return named("ml-dsa-", &[&found[1], &found[2]].concat());
    }
    if let Some(found) = pattern!(r"^(rsa|dsa|dh|ffdh|mlkem|mldsa)(\d+)(?:bits)?$").captures(&plain) {
        return named(&(found[1].replace("ml", "ml-") + "-"), &found[2]);
    }
    let nist_curve = pattern!(r"^(ecdsa|ecdh)e?(?:(?:nist)?p(\d{3})|secp(192|224|256|384|521)r1|prime(\d{3})v1)$");
    if let Some(found) = nist_curve.captures(&plain) {
        return named(&format!("{}-p", &found[1]), found.iter().skip(2).flatten().next()?.as_str());
    }
    let found = pattern!(r"^(?:ecdh|ecdsa|eddsa)?(ed|x|curve)(25519|448)$").captures(&plain)?;
    named(if &found[1] == "ed" { "ed" } else { "x" }, &found[2])
}

/// Our name for a public-key operation, or else the tool's words, joined by hyphens.
pub(super) fn operation(written: &str) -> String {
    let lower = written.to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).filter(|word| !word.is_empty()).collect();
    let joined = words.join("-");
    let ours = match joined.as_str() {
        "signs" | "signing" | "signature" => "sign",
        "verification" | "verify-same-key" => "verify",
        "keygens" | "key-gen" | "key-generation" | "key-pair-generation" | "base-point-multiplication" => "keygen",
        "key-agreement" | "key-agreements" | "arbitrary-point-multiplication" => "agree",
        "encap" | "encaps" | "kem-encrypt" => "encapsulate",
        "decap" | "decaps" | "kem-decrypt" => "decapsulate",
        "encr" | "encryption" => "encrypt",
        "decr" | "decryption" => "decrypt",
        _ => return joined,
    };
    ours.into()
}

/// Text from a command or a banner, as a part of an implementation's name.
pub(super) fn slug(written: &str) -> String {
    let lower = written.to_lowercase().replace("(r)", "").replace("(tm)", "");
    Vec::from_iter(lower.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)).filter(|word| !word.is_empty()))
        .join("-")
}

/// Parts a description such as `RSA 2048 signing` where the words for the operation begin.
pub(super) fn before_operation(description: &str) -> (&str, &str) {
    let verb = pattern!(
        r"(?i) (?:sign|verif|key\b|keygen|agree|generate|encap|decap|encrypt|decrypt|seal|open|init|setup|public|private|base-point|arbitrary)"
    );
    verb.find(description)
        .map_or((description, ""), |found| (&description[..found.start()], &description[found.start() + 1..]))
}

/// For tools that time RSA's `private` and `public` operations without saying for what.
pub(super) fn rsa_operation(algorithm: &str, written: &str) -> Option<Figure> {
    let operation = match written {
        _ if !algorithm.starts_with("rsa") => return None,
        "private" => "sign",
        "public" => "verify",
        _ => return None,
    };
    let note = "The tool times the operation with the private or the public key. Signing or verifying differs only in \
                padding and in hashing the message.";
    Some(Figure::new(algorithm, operation).noting(note))
}

/// Whether a name is that of a hash, or of a MAC that is built on one.
pub(super) fn is_hash(name: &str) -> bool {
    pattern!(r"^(?:hmac|kmac|sha|md\d|mdc2|ripemd|rmd|blake|sm3|whirlpool|keccak|streebog)").is_match(name)
}
