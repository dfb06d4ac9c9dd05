//! A case as a study file words it.

use ciphergauge_catalog::{format_size, parse_size};
use ciphergauge_report::figures::count;
use serde::Deserialize;
use toml::Value;

use crate::scope::users_in;

/// Words for a case, and the label under which they are shown: `"md5"`, `500000` or `"Triple DES = des-ede3-cbc"`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct Labelled {
    pub label: String,
    pub words: String,
    /// The size, if that is all there is to it.
    pub bytes: Option<u64>,
}

impl TryFrom<Value> for Labelled {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::Integer(bytes @ 0..) => {
                Ok(Self { label: count(bytes as u64), words: bytes.to_string(), bytes: Some(bytes as u64) })
            }
            Value::String(text) => Ok(match (text.rsplit_once(" = "), parse_size(&text)) {
                (Some((label, words)), _) => Self { label: label.into(), words: words.into(), bytes: None },
                (None, Ok(bytes)) => Self { label: format_size(bytes), words: bytes.to_string(), bytes: Some(bytes) },
                (None, Err(_)) => Self { label: text.clone(), words: text, bytes: None },
            }),
            _ => Err("expected a size, or words for a case such as \"md5\" or \"MD5 = md5\"".into()),
        }
    }
}

impl Labelled {
    /// The number of users, if that is all there is to it.
    pub fn users(&self) -> Option<u32> {
        users_in(&self.words)
    }
}
