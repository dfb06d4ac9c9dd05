//! The `[define.NAME]` tables of a plan, which describe algorithms that the catalog lacks.

use std::{path::Path, sync::Arc};

use ciphergauge_catalog::{Algorithm, Class, OwnAlgorithm};
use ciphergauge_vectors::Test;
use serde::Deserialize;

const MOST_BYTES: usize = 4096;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "one table for each algorithm, as in [define.my-cipher]")]
pub(super) struct Definition {
    #[serde(default)]
    class: String,
    vectors: Option<String>,
    key_bytes: Option<usize>,
    nonce_bytes: Option<usize>,
    tag_bytes: Option<usize>,
    digest_bytes: Option<usize>,
}

impl Definition {
    pub fn algorithm(self, name: &str, folder: &Path) -> Result<Algorithm, String> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_.".contains(c)) {
            return Err("the name may hold only lower-case letters, digits and - _ .".into());
        }
        if let Some(known) = name.parse::<Algorithm>().ok().filter(|known| !known.yields_its_name()) {
            return Err(format!(
                "the catalog already has this name, as {known}; drop the definition, or choose another name"
            ));
        }
        let (class, lengths): (Class, &[&str]) = match self.class.parse() {
            Ok(Class::Hash) => (Class::Hash, &["digest_bytes"]),
            Ok(Class::Mac) => (Class::Mac, &["key_bytes", "tag_bytes"]),
            Ok(Class::Cipher) => (Class::Cipher, &["key_bytes", "nonce_bytes"]),
            Ok(Class::Aead) => (Class::Aead, &["key_bytes", "nonce_bytes", "tag_bytes"]),
            _ => return Err("`class` must be \"hash\", \"mac\", \"cipher\" or \"aead\"".into()),
        };
        let length = |key: &str, given: Option<usize>| {
            let least = usize::from(key != "nonce_bytes");
            match (lengths.contains(&key), given) {
                (false, None) => Ok(0),
                (false, Some(_)) => Err(format!("this class has no `{key}`; it takes {}", lengths.join(" and "))),
                (true, Some(bytes)) if (least..=MOST_BYTES).contains(&bytes) => Ok(bytes),
                (true, _) => Err(format!("`{key}` must be a whole number from {least} to {MOST_BYTES}")),
            }
        };
        let (key_bytes, iv_bytes) = (length("key_bytes", self.key_bytes)?, length("nonce_bytes", self.nonce_bytes)?);
        let tag_bytes = length("tag_bytes", self.tag_bytes)? + length("digest_bytes", self.digest_bytes)?;
        let shape = OwnAlgorithm { name: name.into(), class, key_bytes, iv_bytes, tag_bytes, answers: Vec::new() };

        let file = self.vectors.ok_or("`vectors` must name a file of known answers: nothing is timed unchecked")?;
        let vectors = ciphergauge_vectors::read(&folder.join(&file), Some(&Algorithm::Own(Arc::new(shape.clone()))))
            .map_err(|error| error.to_string())?;
        let answers: Vec<_> = vectors
            .into_iter()
            .filter_map(|vector| match vector.case {
                Ok((_, Test::Answer(answer))) => Some(answer),
                _ => None,
            })
            .filter(|answer| {
                answer.iv.len() == iv_bytes
                    && answer.output.len() == tag_bytes + if class.encrypts() { answer.input.len() } else { 0 }
            })
            .collect();
        if answers.is_empty() {
            return Err(format!(
                "'{file}' has no case with these lengths; correct {}, or the file",
                lengths.join(" and ")
            ));
        }
        Ok(Algorithm::Own(Arc::new(OwnAlgorithm { answers, ..shape })))
    }
}
