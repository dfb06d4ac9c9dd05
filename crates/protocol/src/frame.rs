//! Frames: a text of named fields, and a payload.

use std::{
    fmt::{Display, Write as _},
    io::{self, Read, Write},
    str::FromStr,
};

use ciphergauge_catalog::{Fault, MAX_MESSAGE_BYTES};

/// Associated data and keys travel in the text, and test vectors make them long.
const MAX_TEXT_BYTES: usize = 1 << 20;
/// The longest message, rounded up and with its tag.
const MAX_PAYLOAD_BYTES: usize = MAX_MESSAGE_BYTES as usize + (1 << 16);

/// The text of a frame: a verb, then `name=value` lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text(String);

#[derive(Debug, thiserror::Error)]
#[error("the field '{0}' is missing or malformed")]
pub struct BadField(pub(crate) &'static str);

impl From<BadField> for Fault {
    fn from(field: BadField) -> Self {
        Self::failed(field.to_string())
    }
}

impl Text {
    pub fn new(verb: &str) -> Self {
        Self(format!("{verb}\n"))
    }

    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        let value = value.to_string().replace(['\n', '\r'], " ");
        writeln!(self.0, "{name}={value}").expect("a string takes any text");
        self
    }

    pub fn with_hex(self, name: &str, bytes: &[u8]) -> Self {
        self.with(name, hex::encode(bytes))
    }

    /// Leaves the field out if there is no value.
    pub fn with_optional(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |text, value| text.with(name, value))
    }

    pub fn with_list(self, name: &str, items: impl IntoIterator<Item = impl Display>) -> Self {
        self.with(name, Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(","))
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub fn verb(&self) -> &str {
        self.0.lines().next().unwrap_or_default()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.lines().skip(1).find_map(|line| line.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn optional<T: FromStr>(&self, name: &'static str) -> Result<Option<T>, BadField> {
        self.get(name).map(|value| value.trim().parse().map_err(|_| BadField(name))).transpose()
    }

    pub fn required<T: FromStr>(&self, name: &'static str) -> Result<T, BadField> {
        self.optional(name)?.ok_or(BadField(name))
    }

    /// An absent field is empty.
    pub fn hex(&self, name: &'static str) -> Result<Vec<u8>, BadField> {
        hex::decode(self.get(name).unwrap_or_default()).map_err(|_| BadField(name))
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name) == Some("1")
    }

    /// The items of a comma-separated field.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        self.get(name).unwrap_or_default().split(',').map(str::trim).filter(|item| !item.is_empty())
    }

    pub fn numbers<T: FromStr>(&self, name: &'static str) -> Result<Vec<T>, BadField> {
        self.list(name).map(|item| item.parse().map_err(|_| BadField(name))).collect()
    }
}

pub fn write_frame(channel: &mut impl Write, text: &Text, payload: &[u8]) -> io::Result<()> {
    let length = |bytes: usize| u32::try_from(bytes).map(u32::to_be_bytes).map_err(io::Error::other);
    // One write for a small frame, so that the other side wakes once.
    let (joined, rest) = payload.split_at(if payload.len() <= 4096 { payload.len() } else { 0 });
    channel.write_all(&[&length(text.0.len())?, &length(payload.len())?, text.0.as_bytes(), joined].concat())?;
    channel.write_all(rest)?;
    channel.flush()
}

/// Fails with `InvalidData` on bytes that are not a frame.
pub fn read_frame(channel: &mut impl Read) -> io::Result<(Text, Vec<u8>)> {
    let not_a_frame = |why: String| io::Error::new(io::ErrorKind::InvalidData, why);
    let mut header = [0; 8];
    channel.read_exact(&mut header)?;
    let lengths = u64::from_be_bytes(header);
    let (text_length, payload_length) = ((lengths >> 32) as usize, lengths as u32 as usize);
    if text_length == 0 || text_length > MAX_TEXT_BYTES || payload_length > MAX_PAYLOAD_BYTES {
        return Err(not_a_frame(format!("\"{}\" is not a frame's header", header.escape_ascii())));
    }
    let mut read = |length: usize| {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length)?;
        if channel.take(length as u64).read_to_end(&mut bytes)? < length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof));
        }
        Ok(bytes)
    };
    let text = String::from_utf8(read(text_length)?).map_err(|_| not_a_frame("a frame's text is not UTF-8".into()))?;
    Ok((Text(text), read(payload_length)?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_frame_has_the_documented_bytes() {
        let mut bytes = Vec::new();
        write_frame(&mut bytes, &Text::new("ok").with("ns", 12), b"\xff").unwrap();
        assert_eq!(bytes, b"\0\0\0\x09\0\0\0\x01ok\nns=12\n\xff");
    }

    #[test]
    fn printed_text_is_not_taken_for_a_frame() {
        let error = read_frame(&mut &b"Hello, world\n"[..]).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::InvalidData);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_frame_reads_back_whole_or_not_at_all(value: String, payload: Vec<u8>, cut in 1..9_usize) {
            let text = Text::new("ok").with("reason", &value).with("last", 1);
            let mut bytes = Vec::new();
            write_frame(&mut bytes, &text, &payload).unwrap();
            prop_assert!(text.flag("last"));
            prop_assert_eq!(read_frame(&mut &bytes[..]).unwrap(), (text, payload));
            prop_assert!(read_frame(&mut &bytes[..bytes.len() - cut]).is_err());
        }
    }
}
