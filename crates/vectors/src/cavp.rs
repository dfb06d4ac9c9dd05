//! NIST's CAVP `.rsp` files, and the many files that copy their layout: which kind of case each record is.

use std::path::Path;

use ciphergauge_catalog::Algorithm;

use crate::{
    case::{Attempt, Attempts, Case, Obstacle, outside, skip},
    cavp_ciphers::{CIPHERTEXT, CipherReader, KEY, PLAINTEXT},
    cavp_digests::{DIGEST, DigestReader},
    cavp_keys,
    cavp_signatures::SignatureReader,
    clues::{Clues, Text},
    inference::other_hash_in,
    records::{Record, records},
};

pub(crate) fn read(text: &str, path: &Path, given: Option<&Algorithm>) -> Attempts {
    let (heading, records) = records(text);
    let clues = Clues::of_file(path, &heading);
    let name = Text::new(&path.file_name().unwrap_or_default().to_string_lossy(), true);
    let in_heading = Text::new(&heading, true);
    let is_monte_carlo = name.mentions("monte")
        || name.mentions("mct")
        || in_heading.mentions("monte")
        || in_heading.mentions("mcttest");
    let mut reader = Reader {
        ciphers: CipherReader::new(&clues, given, is_monte_carlo),
        digests: DigestReader::new(&clues, given),
        signatures: SignatureReader::new(&clues, given, &heading),
        clues: &clues,
        given,
        not_read: other_hash_in(&name).map_or_else(|| "cases of this kind are not read".into(), outside),
    };
    records.iter().filter_map(|record| Some((format!("line {}", record.line), reader.read(record)?))).collect()
}

struct Reader<'a> {
    ciphers: CipherReader<'a>,
    digests: DigestReader<'a>,
    signatures: SignatureReader<'a>,
    clues: &'a Clues,
    given: Option<&'a Algorithm>,
    not_read: String,
}

impl<'a> Reader<'a> {
    /// `None` if the record is no case, though it may hold values for those that follow.
    fn read(&mut self, record: &Record<'a>) -> Option<Attempt<Case>> {
        let fields = &record.fields;
        let has_only = |names: &[&[&str]]| record.unread(names).is_none();
        let cipher = self.ciphers.read(record);
        let case = self.signatures.read(record).or_else(|| cavp_keys::read(record, self.clues, self.given));
        case.or(cipher).or_else(|| self.digests.read(record)).or_else(|| {
            let is_bare_cipher = fields.has(KEY) && fields.has(PLAINTEXT) && !fields.has(CIPHERTEXT);
            let is_bare_digest = fields.has(&["len"]) && fields.has(&["msg"]) && !fields.has(DIGEST);
            let inputs = ["key2", "key3", "iv", "nonce", "aad", "ad", "adata", "i", "msg", "l"];
            if (is_bare_cipher || is_bare_digest) && has_only(&[KEY, PLAINTEXT, &inputs]) {
                Some(Err(Obstacle::Lacks("answer")))
            } else if fields.has(&["mdi"]) {
                // An intermediate value of a Monte Carlo test.
                None
            } else {
                (is_bare_cipher || fields.has(&["count", "msg", "result"])).then(|| skip(&self.not_read))
            }
        })
    }
}
