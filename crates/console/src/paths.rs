//! Paths as they are typed.

use std::path::PathBuf;

/// With `~/` for the home folder, without the quotes that dragging a file adds, and never a standard stream.
pub fn typed_path(text: &str) -> PathBuf {
    let unquoted = ['\'', '"'].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote));
    match unquoted.unwrap_or(text) {
        "-" => "./-".into(),
        text => text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or(text.into()),
    }
}

/// Only a plain file will do: a pipe or a device could hold up the console for ever.
pub fn read_file(text: &str) -> Result<Option<PathBuf>, String> {
    let path = typed_path(text);
    match path.metadata() {
        _ if text.is_empty() => Ok(None),
        Ok(found) if found.is_file() && found.len() > 0 => Ok(Some(path)),
        Ok(_) => Err(format!("'{text}' is not a file with data in it; name one that is")),
        Err(error) => Err(format!("'{text}' cannot be read: {error}; name a readable file")),
    }
}
