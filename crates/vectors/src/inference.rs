//! Finds the cipher or the hash that the clues name.

use ciphergauge_catalog::{Algorithm, HashFunction};

use crate::{
    case::{Attempt, Doubt, FAMILIES_NOT_READ, Reading, named, outside, skip, unnamed},
    clues::{Clues, Text, is_word_of},
};

/// Each family's words, and its name in the catalog with `#` for the key's bits. Longer words come first.
const FAMILIES: [(&[&str], &str); 13] = [
    (&["tdes", "tripledes", "3des", "tdea", "des3"], "3des"),
    (&["desx"], "des-xex3"),
    (&["des"], "des"),
    (&["blowfish", "bf"], "blowfish-#"),
    (&["rc2"], "rc2-#"),
    (&["camellia"], "camellia-#"),
    (&["aria"], "aria-#"),
    (&["sm4"], "sm4"),
    (&["twofish"], "twofish-#"),
    (&["serpent"], "serpent-#"),
    (&["magma"], "magma"),
    (&["gost"], "gost28147"),
    (&["aes", "aesvs", "xtsgenaes"], "aes-#"),
];
const MODES: [&str; 10] = ["gcm", "ccm", "ocb", "xts", "cfb", "ofb", "cbc", "ecb", "ctr", "counter"];
/// The ciphers that have no mode. One that is part of another's name comes after it.
const WHOLE_NAMES: [&str; 4] = ["xchacha20poly1305", "chacha20poly1305", "asconaead128", "chacha20"];
pub(crate) const SHORT_FEEDBACK: &str = "only full-block CFB is in the catalog";

// Others that are common in vector files. Knowing them gives a skipped case its true reason.
const OTHER_CIPHERS: [&str; 20] = [
    "aegis",
    "arc4",
    "cast",
    "clefia",
    "idea",
    "kasumi",
    "kuznyechik",
    "lea",
    "noekeon",
    "rc4",
    "rc5",
    "rc6",
    "salsa",
    "seed",
    "shacal",
    "skipjack",
    "speck",
    "threefish",
    "xsalsa",
    "xtea",
];
const OTHER_MODES: [&str; 13] =
    ["cmac", "cs", "cts", "eax", "gmac", "ige", "kw", "kwp", "lrw", "pcbc", "siv", "wrap", "xpn"];
const OTHER_HASHES: [&str; 13] = [
    "blake2bp",
    "blake2sp",
    "cshake",
    "keccak",
    "kmac",
    "ripemd128",
    "ripemd256",
    "ripemd320",
    "sha512-224",
    "shake128",
    "shake256",
    "streebog",
    "whirlpool",
];

pub(crate) fn family_in(text: &Text) -> Option<&'static str> {
    let of_word = |word: &String| FAMILIES.into_iter().find(|(stems, _)| is_word_of(word, stems));
    let whole = WHOLE_NAMES.into_iter().find(|name| text.mentions(name));
    whole.or_else(|| text.words.iter().find_map(of_word).map(|(_, name)| name))
}

/// The mode, with any number that is joined to it, and any that follows as a word of its own.
/// CAVP's names begin with the mode, after a T for triple DES: `CBCMMT128`, `TCFB64varkey`.
pub(crate) fn mode_in(text: &Text) -> Option<(&'static str, Option<usize>, Option<usize>)> {
    text.words.iter().enumerate().find_map(|(index, word)| {
        let mut forms = [Some(word.as_str()), word.strip_prefix('t')].into_iter().flatten();
        let (mode, rest) =
            forms.find_map(|form| MODES.iter().find_map(|mode| Some((*mode, form.strip_prefix(mode)?))))?;
        let joined = rest.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse().ok());
        let next = text.words.get(index + 1).filter(|_| rest.is_empty()).and_then(|word| word.parse().ok());
        Some((if mode == "counter" { "ctr" } else { mode }, joined, next))
    })
}

pub(crate) fn cipher(clues: &Clues, key_bytes: usize) -> Attempt<Reading> {
    let (family, mode) = (clues.first(family_in), clues.first(mode_in));
    let family_rank = family.map_or(usize::MAX, |(rank, _)| rank);
    let other_cipher = clues.stated(family_rank, |text| text.word_of(&OTHER_CIPHERS)).map(outside);
    let family_doubt = match other_cipher {
        Some(reason) if !clues.is_statement(family_rank) => return skip(reason),
        Some(reason) => Some(Doubt::Own(reason)),
        // NIST's files for GCM do not say that they are AES, the only cipher of their specification.
        None if clues.is_statement(family_rank) || clues.states("gcmdecrypt") || clues.states("gcmencrypt") => None,
        None => Some(Doubt::unsaid("its cipher")),
    };
    if family.is_some_and(|(_, family)| WHOLE_NAMES.contains(&family)) {
        let fullest = WHOLE_NAMES.into_iter().find(|name| clues.mentions(name)).unwrap_or_default();
        return Ok(Reading::from(named(fullest)?).doubting(family_doubt));
    }
    let mode_rank = mode.map_or(usize::MAX, |(rank, _)| rank);
    let is_gcm_siv = mode.is_some_and(|(rank, (mode, ..))| {
        mode == "gcm"
            && clues
                .first(|text| text.mentions("gcmsiv").then_some(()))
                .is_some_and(|(found, ())| found <= rank || clues.is_statement(found))
    });
    let other_mode = clues.stated(mode_rank, |text| text.word_of(&OTHER_MODES)).filter(|_| !is_gcm_siv);
    let other_mode = other_mode.map(|mode| match FAMILIES_NOT_READ.contains(&mode) {
        true => outside(mode),
        false => format!("the mode {} is not in the catalog", mode.to_uppercase()),
    });
    let (mode, joined, next) = match (mode, &other_mode) {
        (_, Some(reason)) if !clues.is_statement(mode_rank) => return skip(reason),
        (None, _) => return unnamed(),
        (Some((_, mode)), _) => mode,
    };
    let Some(family) = family.map(|(_, family)| family).or(["gcm", "xts"].contains(&mode).then_some("aes-#")) else {
        return unnamed();
    };
    let sbox = if family == "gost28147" && clues.mentions("r3411cryptopro") { ":sbox=hash-cryptopro" } else { "" };
    let is_sbox_unsaid = family == "gost28147" && sbox.is_empty() && !clues.states("r341194testparam");
    let stem = sized(family, if mode == "xts" { key_bytes / 2 } else { key_bytes });
    let algorithm =
        match (named(&format!("{stem}-{mode}{}{sbox}", if is_gcm_siv { "-siv" } else { "" })), &family_doubt) {
            (Err(_), Some(doubt)) => return skip(doubt.reason()),
            (algorithm, _) => algorithm?,
        };
    let is_short = |bits: Option<usize>| mode == "cfb" && bits.is_some_and(|bits| bits < 8 * algorithm.block_bytes());
    if is_short(joined) {
        return skip(SHORT_FEEDBACK);
    }
    let doubts = [
        family_doubt,
        other_mode.map(Doubt::Own),
        is_short(next).then(|| Doubt::Own(SHORT_FEEDBACK.into())),
        (!clues.is_statement(mode_rank)).then(|| Doubt::unsaid("its mode")),
        is_sbox_unsaid.then(|| Doubt::unsaid("its S-boxes")),
    ];
    Ok(doubts.into_iter().fold(algorithm.into(), Reading::doubting))
}

fn sized(family: &str, key_bytes: usize) -> String {
    match family {
        "3des" if key_bytes == 16 => "des-ede".into(),
        // Blowfish's name has a designed range, but libraries may take keys outside it.
        "blowfish-#" => format!("blowfish-{}", 8 * key_bytes.clamp(4, 56)),
        _ => family.replace('#', &(8 * key_bytes).to_string()),
    }
}

pub(crate) fn other_hash_in(text: &Text) -> Option<&'static str> {
    let is_mentioned = |name: &&str| spellings(name).iter().any(|spelling| text.mentions(spelling));
    OTHER_HASHES.into_iter().filter(is_mentioned).find(|name| !matches!(name.parse(), Ok(Algorithm::Hash(_))))
}

fn spellings(name: &str) -> [String; 2] {
    let plain = name.replace('-', "");
    let is_sha2 = ["sha224", "sha256", "sha384", "sha512"].iter().any(|sha2| plain.starts_with(sha2));
    [if is_sha2 { plain.replacen("sha", "sha2", 1) } else { plain.clone() }, plain]
}

/// The hash with the longest name among those that are mentioned and have this length, if any length is given.
fn hash_in(text: &Text, digest_bytes: Option<usize>) -> Option<(HashFunction, bool)> {
    let fitting = HashFunction::ALL.iter().filter(|hash| digest_bytes.is_none_or(|bytes| bytes == hash.digest_bytes()));
    let mentioned = fitting.filter(|hash| spellings(hash.name()).iter().any(|spelling| text.mentions(spelling)));
    let hash = *mentioned.max_by_key(|hash| hash.name().len())?;
    Some((hash, spellings(hash.name()).iter().any(|spelling| text.names(spelling))))
}

/// `of` makes the algorithm from its hash.
pub(crate) fn hash(clues: &Clues, digest_bytes: Option<usize>, of: fn(HashFunction) -> Algorithm) -> Attempt<Reading> {
    let fitting = clues.first(|text| hash_in(text, digest_bytes));
    let rank = fitting.map_or(usize::MAX, |(rank, _)| rank);
    let other = clues.stated(rank, other_hash_in).map(outside);
    let foremost = clues.stated(rank, |text| hash_in(text, None).map(|(hash, _)| (hash, hash_in(text, digest_bytes))));
    match (fitting, other, foremost) {
        (_, Some(reason), _) if !clues.is_statement(rank) => skip(reason),
        (None, _, Some((misfit, _))) => Ok(of(misfit).into()),
        (None, ..) => unnamed(),
        (Some((_, (hash, is_whole_name))), other, foremost) => {
            let is_stated =
                clues.is_statement(rank) && is_whole_name && foremost.is_none_or(|(_, fits)| fits.is_some());
            let unsaid = (!is_stated).then(|| Doubt::unsaid("its hash"));
            Ok(Reading::from(of(hash)).doubting(other.map(Doubt::Own)).doubting(unsaid))
        }
    }
}
