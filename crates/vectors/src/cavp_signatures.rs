//! The RSA and ECDSA cases of CAVP's SigVer and SigGen files.

use ciphergauge_catalog::{
    Algorithm, HashFunction, Keys, KnownAnswer, PublicKeyScheme, der_sequence, setting::ALGORITHM,
};

use crate::{
    case::{Attempt, Case, Doubt, Obstacle, Reading, Test, from_the_file, named, skip},
    clues::{Clues, Text},
    fields::{Fields, from_hex},
    records::Record,
};

const KNOWN: &[&str] =
    &["mod", "n", "e", "d", "p", "q", "shaalg", "saltval", "msg", "qx", "qy", "k", "r", "s", "result"];

#[derive(Clone, Copy, PartialEq)]
enum Padding {
    Pkcs1,
    Pss,
    X931,
}

fn padding_in(text: &Text) -> Option<Padding> {
    let spellings: [(_, &[_]); 3] = [
        (Padding::X931, &["x931", "gen931", "ver931"]),
        (Padding::Pss, &["pss"]),
        (Padding::Pkcs1, &["ver15", "gen15", "pkcs1v15", "pkcs115"]),
    ];
    spellings.into_iter().find(|(_, parts)| parts.iter().any(|part| text.mentions(part))).map(|(padding, _)| padding)
}

/// Reads one file's cases in order.
pub(crate) struct SignatureReader<'a> {
    clues: &'a Clues,
    given: Option<PublicKeyScheme>,
    heading: String,
    /// RSA's `n` and `e`, each of which may stand alone and holds until the next.
    key: Fields<'a>,
}

impl<'a> SignatureReader<'a> {
    pub fn new(clues: &'a Clues, given: Option<&Algorithm>, heading: &str) -> Self {
        let heading = heading.to_lowercase().replace([' ', '-'], "");
        Self { clues, given: given.and_then(Algorithm::public_key), heading, key: Fields::default() }
    }

    /// `None` if the record is no such case.
    pub fn read(&mut self, record: &Record<'a>) -> Option<Attempt<Case>> {
        self.key.copy(&record.fields, &["n", "e"]);
        let has = |name| record.fields.has(&["msg"]) && record.fields.has(&[name]);
        if has("qx") { Some(self.ecdsa(record)) } else { has("shaalg").then(|| self.rsa(record)) }
    }

    fn rsa(&self, record: &Record<'_>) -> Attempt<Case> {
        let fields = &record.fields;
        let salt = fields.text(&["saltval"]).filter(|salt| *salt != "00");
        let (padding, is_stated) = match (self.clues.first(padding_in), self.given) {
            (Some((rank, Padding::X931)), _) if self.clues.is_statement(rank) => {
                return skip("X9.31 padding is not in the catalog");
            }
            (_, Some(PublicKeyScheme::RsaPss { .. })) => (Padding::Pss, true),
            (_, Some(PublicKeyScheme::Rsa { .. })) => (Padding::Pkcs1, true),
            (Some((rank, padding)), _) if self.clues.is_statement(rank) => (padding, true),
            _ if salt.is_some() => (Padding::Pss, true),
            (hint, _) => (hint.map_or(Padding::Pkcs1, |(_, padding)| padding), false),
        };
        let (Some(modulus), Some(exponent)) = (self.key.text(&["n"]), self.key.text(&["e"])) else {
            return Err(Obstacle::Lacks("modulus n and exponent e before it"));
        };
        let modulus = integer("n", modulus)?;
        let name = format!("rsa-{}{}", 8 * modulus.len(), if padding == Padding::Pss { "-pss" } else { "" });
        let (algorithm, hash) = with_hash(&name, fields.text(&["shaalg"]).unwrap_or_default())?;
        let mut reading = Reading::from(algorithm).doubting((!is_stated).then(|| Doubt::unsaid("its padding")));
        let mut salt_bytes = None;
        if padding == Padding::Pss {
            // NIST writes an empty salt as 00.
            let of_value = salt.map(|salt| from_hex("saltval", salt).map(|salt| salt.len())).transpose()?;
            let stated = of_value.or(fields.number("saltlen")?).or(record.section.number("saltlen")?);
            let stated =
                stated.or(self.salt_in_heading(8 * modulus.len(), hash)).or(fields.has(&["saltval"]).then_some(0));
            let is_unsaid = stated.is_none() && self.given.is_none();
            let unsaid = format!("the file does not state the length of the salt for {}", reading.algorithm);
            reading = reading.doubting(is_unsaid.then_some(Doubt::Shared(unsaid)));
            salt_bytes = stated.filter(|bytes| *bytes != hash.digest_bytes());
            if salt_bytes.is_some_and(|bytes| bytes > modulus.len()) {
                return skip("its salt is longer than its modulus");
            }
        }
        let signature = widened(integer("s", fields.required("s")?)?, modulus.len());
        self.case(record, reading, der_sequence(&[&modulus, &integer("e", exponent)?]), signature, salt_bytes)
    }

    /// CAVS writes `Salt len: 20` for a whole file, or `Mod Size 2048 with SHA-224(Salt len: 15); SHA-256(…`.
    fn salt_in_heading(&self, bits: usize, hash: HashFunction) -> Option<usize> {
        let rest = match self.heading.split_once("modsize").filter(|_| self.heading.contains("(saltlen:")) {
            None => self.heading.split_once("saltlen:")?.1,
            Some((_, sizes)) => {
                let hashes = sizes.split("modsize").find_map(|size| size.strip_prefix(&format!("{bits}with")))?;
                hashes.split_once(&format!("{}(saltlen:", hash.name()))?.1
            }
        };
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    /// The section is named as in `[P-256,SHA-256]`. Files for FIPS 186-2 name only the curve.
    fn ecdsa(&self, record: &Record<'_>) -> Attempt<Case> {
        if self.clues.states("siggencomponent") {
            return skip("its messages are already hashed, and the catalog's ECDSA hashes its own");
        }
        let title = record.titles().find(|title| title.contains('-')).unwrap_or_default();
        let (curve, hash) = title.split_once(',').map_or((title, None), |(curve, hash)| (curve, Some(hash)));
        let given = self.given.filter(|given| matches!(given, PublicKeyScheme::Ecdsa { .. }));
        let name = match given {
            Some(given) if curve.is_empty() => given.with_usual_hash().to_string(),
            None if curve.is_empty() => {
                return skip(format!("the file does not name its curve; say it with {ALGORITHM}"));
            }
            _ => format!("ecdsa-{}", curve.trim().replace('-', "")),
        };
        let Some(hash) = hash.or(given.and_then(PublicKeyScheme::hash).map(HashFunction::name)) else {
            return named(&name).and(skip(format!(
                "the file does not name its hash; say it with {ALGORITHM}, as in {name}:hash=sha1"
            )));
        };
        let algorithm = with_hash(&name, hash)?.0;
        let width = algorithm.public_key().map_or(0, PublicKeyScheme::private_key_bytes);
        let [x, y, r, s] = ["qx", "qy", "r", "s"].map(|name| integer(name, record.fields.required(name)?));
        let point = [vec![4], widened(x?, width), widened(y?, width)].concat();
        self.case(record, algorithm.into(), point, der_sequence(&[&r?, &s?]), None)
    }

    fn case(
        &self,
        record: &Record<'_>,
        reading: Reading,
        public: Vec<u8>,
        signature: Vec<u8>,
        salt_bytes: Option<usize>,
    ) -> Attempt<Case> {
        let fields = &record.fields;
        let is_generated =
            self.clues.stated(usize::MAX, |text| ["siggen", "sigver"].into_iter().find(|kind| text.mentions(kind)));
        let (is_valid, doubt) = match fields.text(&["result"]).map(|result| result.to_uppercase().chars().next()) {
            Some(Some('P')) => (true, None),
            Some(Some('F')) => (false, None),
            // A generated signature is valid. Only its maker knows the nonce `k`.
            None if is_generated == Some("siggen") || fields.has(&["k"]) => (true, None),
            None if is_generated.is_none() => {
                (true, Some(Doubt::Own("it does not say whether its signature is valid".into())))
            }
            _ => return Err(Obstacle::Lacks("Result of P or F")),
        };
        reading.doubting(doubt).doubting(record.unread(&[KNOWN])).case(|_| {
            // NIST printed the messages that it had spoilt as integers, so they lost their leading zeros.
            let message = fields.required("msg")?;
            let input = if is_valid { from_hex("msg", message) } else { from_hex("msg", &even(message)) }?;
            let pair = Keys { public, ..Keys::default() };
            let answer = KnownAnswer { pair, input, output: signature, ..from_the_file() };
            Ok(Test::Verification { answer, is_valid, internal: false, salt_bytes })
        })
    }
}

fn with_hash(name: &str, hash: &str) -> Attempt<(Algorithm, HashFunction)> {
    let algorithm = named(name).and_then(|_| named(&format!("{name}:hash={hash}")))?;
    match algorithm.public_key().and_then(PublicKeyScheme::hash) {
        Some(hash) => Ok((algorithm, hash)),
        None => skip(format!("{algorithm} is no signature")),
    }
}

fn even(digits: &str) -> String {
    format!("{}{digits}", "0".repeat(digits.len() % 2))
}

/// Big-endian, without leading zeros.
fn integer(name: &str, digits: &str) -> Attempt<Vec<u8>> {
    from_hex(name, &even(digits.trim_start_matches("0x").trim_start_matches('0')))
}

fn widened(integer: Vec<u8>, width: usize) -> Vec<u8> {
    [vec![0; width.saturating_sub(integer.len())], integer].concat()
}
