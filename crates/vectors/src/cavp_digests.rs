//! The cases of hashes and MACs in CAVP files and their look-alikes.

use ciphergauge_catalog::{Algorithm, Class, KnownAnswer};

use crate::{
    case::{Attempt, Case, Doubt, Obstacle, Reading, Test, from_the_file, named, outside, skip, unnamed},
    chains::{HashChain, HashRule},
    clues::Clues,
    inference,
    records::Record,
};

pub(crate) const DIGEST: &[&str] = &["md", "mac", "tag"];
const NAMING: &[&str] = &["hash", "algorithm", "alg", "shaalg"];
/// The last three are the intermediate values of a Monte Carlo test.
const OTHERS: &[&str] = &["msg", "key", "l", "i", "m", "mdi"];

/// Reads one file's cases in order.
pub(crate) struct DigestReader<'a> {
    clues: &'a Clues,
    given: Option<&'a Algorithm>,
    /// Where a Monte Carlo test stands: each digest is the seed of the next case.
    seed: Option<Vec<u8>>,
}

impl<'a> DigestReader<'a> {
    pub fn new(clues: &'a Clues, given: Option<&'a Algorithm>) -> Self {
        Self { clues, given, seed: None }
    }

    /// `None` if the record is no such case.
    pub fn read(&mut self, record: &Record<'_>) -> Option<Attempt<Case>> {
        let fields = &record.fields;
        if fields.has(&["seed"]) && !fields.has(&["msg"]) {
            self.seed = fields.bytes(&["seed"]).ok();
        }
        let is_chain = !fields.has(&["msg"]) && fields.has(&["md"]) && self.seed.is_some();
        (is_chain || (fields.has(&["msg"]) && fields.has(DIGEST))).then(|| self.case(record, is_chain))
    }

    fn case(&mut self, record: &Record<'_>, is_chain: bool) -> Attempt<Case> {
        let (fields, output) = (&record.fields, record.fields.bytes(DIGEST));
        let seed = if is_chain { self.seed.replace(output.clone().unwrap_or_default()) } else { None };
        let reading = match self.given {
            Some(given) => given.clone().into(),
            None => self.reading(record, output.as_ref().ok().map(Vec::len))?,
        };
        if !reading.algorithm.class().digests() {
            return skip(format!("it is a digest's case, and {} makes none", reading.algorithm));
        }
        let reading = reading.doubting(record.unread(&[DIGEST, NAMING, OTHERS, &["seed"][..is_chain.into()]]));
        // Sample files leave out some answers in this way.
        if fields.text(DIGEST) == Some("?") || seed.as_ref().is_some_and(Vec::is_empty) {
            return skip("the file leaves its answer, or the one that it starts from, open");
        }
        if let Some(seed) = seed {
            return reading.case(|algorithm| chain(algorithm, seed, output?));
        }
        let (input, length) = (fields.bytes(&["msg"]), fields.number::<usize>("len"));
        let (reading, bits) = match (length.clone().unwrap_or(None), input.as_ref().map_or(0, Vec::len)) {
            // A length of one bit takes one byte too. Any other that equals the message's is in bytes.
            (Some(length @ 2..), bytes) if length == bytes => (reading, 8 * bytes),
            (Some(bits @ 1..), bytes) if bits.div_ceil(8) < bytes => {
                (reading.doubting(Some(Doubt::Own("its message is longer than its Len".into()))), bits)
            }
            (bits, bytes) => (reading, bits.unwrap_or(8 * bytes)),
        };
        if bits % 8 != 0 {
            return skip("its length is not a whole number of bytes");
        }
        reading.case(|_| {
            let short = || Obstacle::Damage("the message is shorter than its Len".into());
            let input = length.and(input)?.get(..bits / 8).ok_or_else(short)?.into();
            Ok(Test::Answer(KnownAnswer { key: fields.bytes(&["key"])?, input, output: output?, ..from_the_file() }))
        })
    }

    fn reading(&self, record: &Record<'_>, output_bytes: Option<usize>) -> Attempt<Reading> {
        let own = NAMING.iter().filter_map(|name| record.fields.text(&[name]).or(record.section.text(&[name])));
        let clues = self.clues.under(&Vec::from_iter(own.chain(record.titles())).join(" "));
        if !record.fields.has(&["key", "key1"]) {
            return inference::hash(&clues, output_bytes, Algorithm::Hash);
        }
        let kinds = ["hmac", "poly1305", "cmac", "gmac", "kmac", "siphash", "blake2"];
        let Some((rank, kind)) = clues.first(|text| kinds.into_iter().find(|kind| text.mentions(kind))) else {
            return unnamed();
        };
        let reading = match kind {
            "hmac" => hmac(&clues, record)?,
            "poly1305" => Algorithm::Poly1305.into(),
            "blake2" if clues.is_statement(rank) => return skip("keyed BLAKE2 is not in the catalog"),
            other if clues.is_statement(rank) => return skip(outside(other)),
            _ => return unnamed(),
        };
        Ok(reading.doubting((!clues.is_statement(rank)).then(|| Doubt::unsaid("its MAC"))))
    }
}

/// NIST's HMAC files name a hash by its length in bytes, as in `[L=32]`, and later ones add its family: `SHAAlg=SHA_3`.
fn hmac(clues: &Clues, record: &Record<'_>) -> Attempt<Reading> {
    let length = record.section.number::<u8>("l").unwrap_or(None).map(usize::from);
    let by_length = |stem: &str| match length {
        Some(20) => named("hmac-sha1"),
        Some(bytes) => named(&format!("hmac-{stem}{}", 8 * bytes)),
        None => unnamed(),
    };
    match record.section.text(&["shaalg"]).map(str::to_lowercase).as_deref() {
        Some("sha_1" | "sha_2") => by_length("sha").map(Reading::from),
        Some("sha_3") => by_length("sha3-").map(Reading::from),
        _ => {
            match inference::hash(clues, length, Algorithm::Hmac) {
                Ok(reading) if length.is_none_or(|bytes| bytes == reading.algorithm.tag_bytes()) => Ok(reading),
                Err(obstacle) if length.is_none() => Err(obstacle),
                _ => Ok(Reading::from(by_length("sha")?)
                    .doubting((!clues.states("cavs")).then(|| Doubt::unsaid("its hash")))),
            }
        }
    }
}

fn chain(algorithm: &Algorithm, seed: Vec<u8>, digest: Vec<u8>) -> Attempt<Test> {
    if algorithm.class() != Class::Hash || algorithm.tag_bytes() != digest.len() || seed.len() != digest.len() {
        return skip(format!("its lengths do not fit {algorithm}"));
    }
    Ok(Test::HashChains(vec![HashChain { rule: HashRule::of(algorithm, None), seed, digest }]))
}
