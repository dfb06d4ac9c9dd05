//! Reads a user's text file within the limits, however it was saved.

use std::{fs::File, io::Read, path::Path};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_JSON_DEPTH: usize = 64;

#[derive(Debug, thiserror::Error)]
#[error("{file} {problem}")]
pub struct ReadError {
    file: String,
    problem: String,
}

impl ReadError {
    /// `problem` continues a sentence that the file's name begins.
    pub fn new(path: &Path, problem: impl Into<String>) -> Self {
        let file = if path == Path::new("-") { "standard input".into() } else { format!("'{}'", path.display()) };
        Self { file, problem: problem.into() }
    }
}

/// The text of a file, or of standard input for `-`, with `\n` ending its lines.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    let unreadable = |error: std::io::Error| ReadError::new(path, format!("cannot be read: {error}; check the path"));
    let too_large = || ReadError::new(path, "is over the limit of 256 MiB for an input file; split it");
    let mut bytes = Vec::new();
    let mut source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        let file = File::open(path).map_err(unreadable)?;
        match file.metadata().map_err(unreadable)?.len() {
            length @ ..=MAX_FILE_BYTES => bytes.reserve_exact(length as usize),
            _ => return Err(too_large()),
        }
        Box::new(file)
    };
    source.by_ref().take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 == MAX_FILE_BYTES && source.read(&mut [0]).map_err(unreadable)? > 0 {
        return Err(too_large());
    }
    Ok(decode_text(&bytes))
}

/// Decodes UTF-8, UTF-16 (with or without a byte-order mark) or Windows-1252, and turns CRLF and CR into `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    let head = &bytes[..bytes.len().min(512)];
    let mostly_zero =
        |parity: usize| head.iter().skip(parity).step_by(2).filter(|byte| **byte == 0).count() > head.len() / 4;
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode_with_bom_removal(bytes).0,
        None if mostly_zero(1) => UTF_16LE.decode_without_bom_handling(bytes).0,
        None if mostly_zero(0) => UTF_16BE.decode_without_bom_handling(bytes).0,
        None => match std::str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
        },
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

/// Refuses JSON that nests too deeply, before a parser recurses into it.
pub fn check_json_depth(text: &str) -> Result<(), String> {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    for byte in text.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' if depth == MAX_JSON_DEPTH => {
                return Err(format!(
                    "nests JSON deeper than the limit of {MAX_JSON_DEPTH} levels; check that it is the right file"
                ));
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}
