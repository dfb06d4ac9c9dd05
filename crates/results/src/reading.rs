//! Reads a user's text file within the limits, however it was saved.

use std::{error::Error, fs::File, io, io::Read, path::Path};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use ciphergauge_platform::free_memory;

use crate::room::{Appetite, NoRoom, Room};

const MAX_FILE_BYTES: u64 = 256 << 20;
/// The bytes, their text and its copy with other line ends. A byte of Windows-1252 can take three in UTF-8.
const COPIES_WHILE_DECODING: usize = 5;
/// The detector is slow once it has met a byte that is not ASCII, so it is shown only this many more.
const SAMPLE_BYTES: usize = 16 << 10;
/// Valid in UTF-8 and in the Windows code pages, but impossible or unlikely in the East Asian, ISO 8859 and DOS encodings.
/// A table has too few words for the detector, which would take its `µs`, `±` and dashes for letters of those.
const WINDOWS_HINT: &str = "\na\u{a0}a – ";

#[derive(Debug, thiserror::Error)]
#[error("{file} {problem}")]
pub struct ReadError {
    file: String,
    pub problem: Box<dyn Error + Send + Sync>,
}

impl ReadError {
    /// `problem` continues a sentence that the file's name begins.
    pub fn new(path: &Path, problem: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        let file = if path == Path::new("-") { "standard input".into() } else { format!("'{}'", path.display()) };
        Self { file, problem: problem.into() }
    }
}

/// Why a file gives no text. It continues a sentence that the file's name begins.
#[derive(Debug, thiserror::Error)]
pub enum TextError {
    #[error("cannot be read: {0}; check the path")]
    Unreadable(#[from] io::Error),
    #[error("is over the limit of 256 MiB for an input file; split it")]
    TooLarge,
    #[error(transparent)]
    NoRoom(#[from] NoRoom),
    #[error(
        "is not text, or is UTF-16 without a byte-order mark; save it as UTF-8, a spreadsheet as CSV, and unpack an archive"
    )]
    NotText,
    #[error("is in an encoding that is hard to tell, perhaps {0}; save it as UTF-8")]
    UnusualEncoding(&'static str),
}

/// The text of a file, or of standard input for `-`, if there is memory to parse it into a tree.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    let text = read_long_text(path)?;
    Room::default().take_for(&text, Appetite::TREE).map_err(|problem| ReadError::new(path, problem))?;
    Ok(text)
}

/// [`read_text`] for a reader that needs less memory, and asks a [`Room`] for it.
pub fn read_long_text(path: &Path) -> Result<String, ReadError> {
    read_bytes(path).and_then(|bytes| decode_text(&bytes)).map_err(|problem| ReadError::new(path, problem))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, TextError> {
    let (mut source, length): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        (Box::new(file), length)
    };
    if length > MAX_FILE_BYTES {
        return Err(TextError::TooLarge);
    }
    Room::default().take(COPIES_WHILE_DECODING * length as usize)?;
    // A pipe has no length, and its buffer grows by doubling.
    let most = free_memory().map_or(MAX_FILE_BYTES, |free| (free / 3).min(MAX_FILE_BYTES));
    let mut bytes = Vec::with_capacity(length as usize);
    source.by_ref().take(most).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == most && source.read(&mut [0])? > 0 {
        return Err(if most == MAX_FILE_BYTES { TextError::TooLarge } else { NoRoom.into() });
    }
    Room::default().take((COPIES_WHILE_DECODING - 1) * bytes.len())?;
    Ok(bytes)
}

/// Decodes UTF-8, UTF-16 with a byte-order mark, or a Windows code page, and turns CRLF and CR into `\n`.
pub fn decode_text(bytes: &[u8]) -> Result<String, TextError> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample_end = encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES;
    detector.feed(&bytes[..(sample_end..bytes.len()).find(|at| bytes[*at].is_ascii()).unwrap_or(bytes.len())], false);
    detector.feed(WINDOWS_HINT.as_bytes(), true);
    // A Western domain makes Windows-1252 the likeliest code page.
    let (text, encoding, _) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes);
    match encoding.name() {
        _ if text.contains('\0') => Err(TextError::NotText),
        name if !name.starts_with("UTF") && !name.starts_with("windows") => Err(TextError::UnusualEncoding(name)),
        _ if text.contains('\r') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        _ => Ok(text.into_owned()),
    }
}
