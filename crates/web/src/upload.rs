//! The names and files that come with a request. A file's name is a label, and is never opened.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use ciphergauge_catalog::format_size;
use ciphergauge_import::{Source, TableOptions, source_from_bytes};
use ciphergauge_results::Results;
use serde::Deserialize;

pub const MAX_FILE_BYTES: usize = 8 << 20;
const MAX_NAME_BYTES: usize = 200;

/// Text short enough to search the catalog for, and to repeat in a refusal.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Name(pub String);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.len() {
            ..=MAX_NAME_BYTES => Ok(Self(text)),
            _ => Err(format!("a name is over the limit of {MAX_NAME_BYTES} bytes")),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    name: Name,
    /// The bytes as saved, since a browser cannot tell their encoding.
    base64: String,
}

impl Upload {
    /// Without its folder, which may name its owner.
    pub fn title(&self) -> &str {
        self.name.0.rsplit(['/', '\\']).find(|part| !matches!(*part, "" | "-")).unwrap_or("upload")
    }

    pub fn results(&self) -> anyhow::Result<Results> {
        let title = self.title();
        let bytes = BASE64_STANDARD.decode(&self.base64).with_context(|| format!("'{title}' is not sent in Base64"))?;
        ensure!(
            bytes.len() <= MAX_FILE_BYTES,
            "'{title}' is over the page's limit of {} for a file; use the command line",
            format_size(MAX_FILE_BYTES as u64)
        );
        match source_from_bytes(Path::new(title), &bytes, &TableOptions::default())? {
            Source::Results(results) => Ok(results),
            Source::Table(_) => bail!("'{title}' is a table of sizes and times, which `ciphergauge fit` reads"),
        }
    }
}
