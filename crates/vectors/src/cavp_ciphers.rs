//! The cases of ciphers in CAVP files and their look-alikes.

use ciphergauge_catalog::{Algorithm, BlockCipher, Direction, KnownAnswer};

use crate::{
    case::{Attempt, Case, Doubt, Obstacle, Reading, Test, from_the_file, named, skip},
    chains::CipherChain,
    clues::{Clues, Text, split_at_citation},
    fields::Fields,
    inference::{self, SHORT_FEEDBACK, family_in, mode_in},
    records::Record,
};

pub(crate) const PLAINTEXT: &[&str] = &["plaintext", "pt", "in", "payload"];
pub(crate) const CIPHERTEXT: &[&str] = &["ciphertext", "ct"];
pub(crate) const KEY: &[&str] = &["key", "keys", "key1"];
const AAD: &[&str] = &["aad", "ad", "adata"];
const IV: &[&str] = &["iv", "nonce", "i"];
const NAMING: &[&str] = &["cipher", "algorithm", "alg", "mode"];
const OTHERS: &[&str] =
    &["key2", "key3", "numkeys", "tag", "result", "dataunitseqnumber", "initial_block_counter", "operation", "nextiv"];
/// NIST's CCM files give these once for several cases.
const HELD: [&str; 6] = ["key", "nonce", "alen", "plen", "nlen", "tlen"];

/// Reads one file's cases in order.
pub(crate) struct CipherReader<'a> {
    clues: &'a Clues,
    given: Option<&'a Algorithm>,
    is_monte_carlo: bool,
    held: Fields<'a>,
}

impl<'a> CipherReader<'a> {
    pub fn new(clues: &'a Clues, given: Option<&'a Algorithm>, is_monte_carlo: bool) -> Self {
        Self { clues, given, is_monte_carlo, held: Fields::default() }
    }

    /// `None` if the record is no such case.
    pub fn read(&mut self, record: &Record<'a>) -> Option<Attempt<Case>> {
        if record.begins_section {
            self.held.remove(&["key", "nonce"]);
        }
        self.held.copy(&record.section, &HELD);
        self.held.copy(&record.fields, &HELD);
        let mut fields = record.fields.clone();
        if fields.has(&["adata"]) {
            fields.copy(&self.held, &HELD);
        } else if !fields.has(KEY) {
            return None;
        }
        if fields.has(&["iv1", "plaintext1", "ciphertext1"]) {
            return Some(skip("interleaved and pipelined modes are not in the catalog"));
        }
        match (fields.has(KEY), fields.has(CIPHERTEXT)) {
            (true, true) => Some(self.case(record, &fields)),
            (true, false) if !fields.has(&["adata"]) => None,
            (true, false) => Some(Err(Obstacle::Lacks("answer"))),
            (false, _) => Some(Err(Obstacle::Lacks("key"))),
        }
    }

    fn case(&self, record: &Record<'_>, fields: &Fields<'_>) -> Attempt<Case> {
        if fields.number::<u64>("dataunitlen")?.is_some_and(|bits| bits % 8 != 0) {
            return skip("its length is not a whole number of bytes");
        }
        let key = match fields.text(&["keys", "key1"]) {
            None => fields.bytes(&["key"]),
            Some(_) => [&["key1", "keys"][..], &["key2", "keys"], &["key3", "keys", "key1"]]
                .into_iter()
                .try_fold(Vec::new(), |key, names| Ok([key, fields.bytes(names)?].concat())),
        };
        let reading = match self.given {
            // The values of CFB-1 are bits, and no cipher of the catalog can read them.
            Some(_) if matches!(self.clues.first(mode_in), Some((0, ("cfb", Some(1), _)))) => {
                return skip(SHORT_FEEDBACK);
            }
            Some(given) => given.clone().into(),
            // Any cipher takes a key of 16 bytes, so a spoilt key still leaves a name by which to judge the file.
            None => self.reading(record, key.as_ref().map_or(16, Vec::len))?,
        };
        let result = fields.text(&["result"]).unwrap_or("pass").to_lowercase();
        let must_fail = result.starts_with('f') || result == "invalid" || result.contains("error");
        let is_plain = ["p", "f", "valid", "invalid", "ok", "cipherfinal_"].iter().any(|word| result.starts_with(word));
        let reading = reading.doubting(record.unread(&[KEY, PLAINTEXT, CIPHERTEXT, AAD, IV, NAMING, OTHERS])).doubting(
            (!is_plain).then(|| Doubt::Own(format!("its result '{result}' is neither a pass nor a forgery"))),
        );
        reading.case(|algorithm| self.test(record, fields, algorithm, key?, must_fail))
    }

    fn reading(&self, record: &Record<'_>, key_bytes: usize) -> Attempt<Reading> {
        let own = NAMING.iter().filter_map(|name| record.fields.text(&[name]).or(record.section.text(&[name])));
        if let Some(name) = record.fields.text(&["cipher"]) {
            let is_whole = name.parse::<Algorithm>().is_ok_and(|named| named.key_bytes() == key_bytes);
            if is_whole || family_in(&Text::new(name, true)).is_none() {
                return named(name).map(Reading::from);
            }
        }
        let triple = record.fields.has(&["keys", "key1"]).then_some("tdes");
        let clues = self.clues.under(&Vec::from_iter(own.chain(record.titles()).chain(triple)).join(" "));
        // One file may hold several modes, with only a comment between them.
        let comment = Text::new(split_at_citation(record.comment).0, false);
        let mode_of = |text| mode_in(text).map(|(mode, bits, _)| (mode, bits.filter(|bits| *bits < 64)));
        let differs = mode_of(&comment).is_some_and(|mode| clues.first(mode_of).is_some_and(|(_, own)| own != mode))
            || family_in(&comment).is_some_and(|family| clues.first(family_in).is_some_and(|(_, own)| own != family));
        let doubt =
            differs.then(|| Doubt::Own("a comment before it names another cipher or mode than the file does".into()));
        Ok(inference::cipher(&clues, key_bytes)?.doubting(doubt))
    }

    fn test(
        &self,
        record: &Record<'_>,
        fields: &Fields<'_>,
        algorithm: &Algorithm,
        key: Vec<u8>,
        must_fail: bool,
    ) -> Attempt<Test> {
        let tag = fields.bytes(&["tag"])?;
        let (mut aad, mut input) = (fields.bytes(AAD)?, fields.bytes(PLAINTEXT)?);
        let output = [fields.bytes(CIPHERTEXT)?, tag.clone()].concat();
        let mut tag_bytes = if tag.is_empty() { algorithm.tag_bytes() } else { tag.len() };
        if fields.has(&["adata"]) {
            let [aad_bytes, text_bytes, stated_tag_bytes] =
                ["alen", "plen", "tlen"].map(|name| fields.number::<usize>(name));
            let (Some(aad_bytes), Some(text_bytes), Some(stated_tag_bytes)) =
                (aad_bytes?, text_bytes?, stated_tag_bytes?)
            else {
                return skip("it does not state Alen, Plen and Tlen, without which 00 may be an empty value");
            };
            // NIST writes an empty value as 00.
            for (value, bytes) in [(&mut aad, aad_bytes), (&mut input, text_bytes)] {
                if bytes == 0 && *value == [0] {
                    value.clear();
                }
            }
            let has_text = !fields.has(PLAINTEXT) || input.len() == text_bytes;
            if aad.len() != aad_bytes || !has_text || Some(output.len()) != text_bytes.checked_add(stated_tag_bytes) {
                return Err(Obstacle::Damage("the case does not have the stated lengths".into()));
            }
            tag_bytes = stated_tag_bytes;
        }
        let answer = KnownAnswer { key, iv: iv(fields, algorithm)?, aad, input, output, ..from_the_file() };
        Ok(match algorithm {
            _ if must_fail => Test::Forgery(answer, tag_bytes),
            _ if !fields.has(PLAINTEXT) => return Err(Obstacle::Lacks("plaintext")),
            Algorithm::Block(BlockCipher::Aes { .. }, _) if self.is_monte_carlo => {
                let direction = if record.section.has(&["decrypt"]) { Direction::Decrypt } else { Direction::Encrypt };
                Test::CipherChains(vec![CipherChain::new(algorithm, answer, direction).or_else(skip)?])
            }
            _ if self.is_monte_carlo => return skip("only AES's Monte Carlo test for ciphers is known"),
            _ => Test::Answer(answer),
        })
    }
}

fn iv(fields: &Fields<'_>, algorithm: &Algorithm) -> Attempt<Vec<u8>> {
    let iv = fields.bytes(IV)?;
    if let Some(sector) = fields.number::<u128>("dataunitseqnumber")? {
        return Ok(sector.to_le_bytes().into());
    }
    // The counter takes whatever the nonce leaves of the 16 bytes.
    let counter = fields.number::<u64>("initial_block_counter")?.unwrap_or(0).to_le_bytes();
    let has_counter = *algorithm == Algorithm::ChaCha20 && (8..16).contains(&iv.len());
    Ok(if has_counter { [&counter[..16 - iv.len()], &iv].concat() } else { iv })
}
