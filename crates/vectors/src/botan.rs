//! Botan's `.vec` files: each section names an algorithm, and `Out` ends a case.

use std::path::Path;

use ciphergauge_catalog::{Algorithm, Class, KnownAnswer, Mode};

use crate::{
    case::{Attempt, Attempts, Case, Doubt, Obstacle, Reading, Test, from_the_file, named, outside, skip},
    clues::Clues,
    fields::{Fields, Line, lines},
    inference::{self, SHORT_FEEDBACK},
};

const KNOWN: [&str; 7] = ["key", "nonce", "iv", "ad", "in", "out", "seek"];
/// How far the `seek` operation reaches.
const SEEK_RANGE_BYTES: u64 = 1 << 36;

pub(crate) fn is_botan(text: &str) -> bool {
    lines(text).any(|(_, line)| matches!(line, Line::Field(name, _) if name.eq_ignore_ascii_case("out")))
}

pub(crate) fn read(text: &str, path: &Path, given: Option<&Algorithm>) -> Attempts {
    let clues = Clues::of_file(path, "");
    let (mut attempts, mut section, mut fields, mut key) = (Vec::new(), "", Fields::default(), None);
    let mut last_line = 0;
    for (line, content) in lines(text) {
        match content {
            Line::Section(name) => (section, fields, key) = (name, Fields::default(), None),
            Line::Field(name, value) => {
                fields.set(name, value);
                last_line = line;
                if name.eq_ignore_ascii_case("out") {
                    // A key holds until the next one.
                    key = fields.text(&["key"]).or(key);
                    key.inspect(|key| fields.set("key", key));
                    attempts.push((format!("line {line}"), case(section, &std::mem::take(&mut fields), &clues, given)));
                }
            }
            _ => {}
        }
    }
    if !fields.is_empty() {
        attempts.push((format!("line {last_line}"), Err(Obstacle::Lacks("Out"))));
    }
    attempts
}

fn case(section: &str, fields: &Fields<'_>, clues: &Clues, given: Option<&Algorithm>) -> Attempt<Case> {
    // Any cipher takes a key of 16 bytes, so a spoilt key still leaves a name by which to judge the file.
    let key_bytes = fields.has(&["key"]).then(|| fields.bytes(&["key"]).map_or(16, |key| key.len()));
    let reading = match (given, key_bytes) {
        (Some(given), _) => given.clone().into(),
        (None, Some(key_bytes)) if section.is_empty() => inference::cipher(clues, key_bytes)?,
        (None, None) if section.is_empty() => {
            inference::hash(clues, fields.bytes(&["out"]).ok().map(|digest| digest.len()), Algorithm::Hash)?
        }
        (None, _) => algorithm(section, key_bytes, fields)?.into(),
    };
    if fields.has(&["tweak", "iterations"]) {
        return skip("tweaked and iterated cases are not read");
    }
    let unread = fields.names().find(|name| !KNOWN.contains(name));
    let doubt = unread.map(|name| Doubt::Own(format!("its field '{name}' is not read")));
    Reading::doubting(reading, doubt).case(|algorithm| test(section, fields, algorithm))
}

fn test(section: &str, fields: &Fields<'_>, algorithm: &Algorithm) -> Attempt<Test> {
    let (key, output) = (fields.bytes(&["key"])?, fields.bytes(&["out"])?);
    let is_key_stream = algorithm.has_random_access_key_stream() || matches!(algorithm, Algorithm::Block(_, Mode::Ofb));
    let mut input =
        if is_key_stream && !fields.has(&["in"]) { vec![0; output.len()] } else { fields.bytes(&["in"])? };
    let block = algorithm.block_bytes();
    let padding = block - input.len() % block;
    match section.split('/').nth(2).unwrap_or("NoPadding") {
        "NoPadding" => {}
        "PKCS7" => input.resize(input.len() + padding, padding as u8),
        "OneAndZeros" => input.extend([0x80].into_iter().chain([0].repeat(padding - 1))),
        other => return skip(format!("{other} in CBC is not in the catalog")),
    }
    let mut iv = fields.bytes(&["nonce", "iv"])?;
    let offset = fields.number::<u64>("seek")?.unwrap_or(0);
    if matches!(algorithm, Algorithm::Block(_, Mode::Ctr)) && iv.len() <= block {
        iv.resize(block, 0);
        refuse_a_wrapping_counter(section, &iv, offset.saturating_add(input.len() as u64).div_ceil(block as u64))?;
    }
    if *algorithm == Algorithm::ChaCha20 {
        // The counter takes whatever the nonce leaves of the 16 bytes. No nonce means zeros.
        let Some(counter_bytes) = 16_usize.checked_sub(iv.len()) else { return skip(outside("xchacha20")) };
        iv.splice(..0, vec![0; counter_bytes]);
    }
    let answer = KnownAnswer { key, iv, aad: fields.bytes(&["ad"])?, input, output, ..from_the_file() };
    Ok(match offset {
        0 => Test::Answer(answer),
        _ if offset < SEEK_RANGE_BYTES && algorithm.has_random_access_key_stream() => Test::Seek(answer, offset),
        _ => return skip("it seeks further than the seek operation reaches"),
    })
}

/// A cipher's section is `Cipher` for ECB, `Cipher/MODE(arguments)/Padding`, or `MODE(Cipher,arguments)`.
fn algorithm(section: &str, key_bytes: Option<usize>, fields: &Fields<'_>) -> Attempt<Algorithm> {
    let (whole, nonce_bytes) = (section.parse::<Algorithm>(), fields.bytes(&["nonce"]).map_or(0, |nonce| nonce.len()));
    match (whole, key_bytes) {
        (Ok(hash), Some(_)) if hash.class() == Class::Hash => skip(format!("keyed {section} is not in the catalog")),
        (Ok(digest), _) if digest.class().digests() => Ok(digest),
        // Botan chooses among the forms of ChaCha by the length of the nonce.
        (Ok(_), Some(_)) if section == "ChaCha20Poly1305" && nonce_bytes != 12 => match nonce_bytes {
            24 => named("xchacha20-poly1305"),
            _ => skip("ChaCha20-Poly1305 with a 64-bit nonce is not in the catalog"),
        },
        (Ok(cipher), Some(_)) if ["ChaCha", "XChaCha", "Ascon"].iter().any(|name| section.starts_with(name)) => {
            Ok(cipher)
        }
        (_, Some(key_bytes)) if section.starts_with("CMAC(AES-") => named(&format!("aes-{}-cmac", 8 * key_bytes)),
        (_, Some(key_bytes)) => in_mode(section, key_bytes),
        (_, None) => skip(outside(section)),
    }
}

fn in_mode(section: &str, key_bytes: usize) -> Attempt<Algorithm> {
    fn call(text: &str) -> (&str, &str) {
        text.strip_suffix(')').and_then(|text| text.split_once('(')).unwrap_or((text, ""))
    }
    let (cipher, (mode, arguments)) = match (section.split_once('/'), call(section)) {
        (Some((cipher, rest)), _) => (cipher, call(rest.split('/').next().unwrap_or_default())),
        (None, (mode @ ("CTR-BE" | "CTR" | "OFB" | "CFB"), inside)) => {
            let (cipher, arguments) = inside.split_once(',').unwrap_or((inside, ""));
            (cipher, (mode, arguments))
        }
        (None, _) => (section, ("ECB", "")),
    };
    let bits = 8 * key_bytes / if mode == "XTS" { 2 } else { 1 };
    let (stem, parameter) = match cipher.split('-').next().unwrap_or_default() {
        "AES" | "ARIA" | "Camellia" if cipher.contains('-') => (cipher.into(), ""),
        "AES" | "ARIA" | "Camellia" | "RC2" | "Serpent" | "Twofish" => (format!("{cipher}-{bits}"), ""),
        // Its name has a designed range, but libraries may take keys outside it.
        "Blowfish" => (format!("blowfish-{}", bits.clamp(32, 448)), ""),
        "TripleDES" | "3DES" if bits == 128 => ("des-ede".into(), ""),
        "TripleDES" | "3DES" | "DES" | "SM4" => (cipher.into(), ""),
        "DESX" => ("des-xex3".into(), ""),
        "GOST" => match call(cipher) {
            ("GOST-28147-89", "" | "R3411_94_TestParam") => ("gost28147".into(), ""),
            ("GOST-28147-89", "R3411_CryptoPro") => ("gost28147".into(), ":sbox=hash-cryptopro"),
            _ => return skip(outside(section)),
        },
        _ => return skip(outside(section)),
    };
    let algorithm: Algorithm = format!("{stem}-{mode}{parameter}").parse().or_else(|_| skip(outside(section)))?;
    let is_full_block = ["", &(8 * algorithm.block_bytes()).to_string()].contains(&arguments);
    if mode == "CFB" && !is_full_block { skip(SHORT_FEEDBACK) } else { Ok(algorithm) }
}

/// `CTR-BE(AES-128,4)` counts in its last four bytes only, which is our CTR until they wrap.
fn refuse_a_wrapping_counter(section: &str, iv: &[u8], blocks: u64) -> Attempt<()> {
    let width = section.rsplit_once(',').and_then(|(_, width)| width.trim_end_matches(')').parse::<usize>().ok());
    let Some(width) = width.filter(|width| *width < iv.len().min(16)) else { return Ok(()) };
    let first = iv[iv.len() - width..].iter().fold(0, |number: u128, byte| number << 8 | u128::from(*byte));
    if first + u128::from(blocks) > 1 << (8 * width) {
        skip("its counter is narrower than the block, and wraps")
    } else {
        Ok(())
    }
}
