//! Saving results or a report, in the format that the file's name calls for.

use std::path::{Path, PathBuf};

use ciphergauge_report::FileFormat;
use ciphergauge_results::WholeFile;

use crate::{
    dialogs::{Item, choose, prompt},
    field::Field,
    outcome::Outcome,
    page::Page,
    paths::typed_path,
    terminal::{Stop, Terminal},
};

const WORDS: (&str, &str) = (
    "Save as",
    "End the name in .json for the results, which other commands read, or in .html, .md, .tex, .csv or .svg for a report.",
);

/// Gives the news of how it went, unless the user went back.
pub fn save(terminal: &mut Terminal, outcome: &mut Outcome, offer: &str) -> Result<Option<String>, Stop> {
    let mut field = Field::offering(offer);
    while let Some((path, format)) = prompt(terminal, WORDS, &mut field, destination)? {
        if path.symlink_metadata().is_ok() && !may_replace(terminal, &path)? {
            continue;
        }
        let written = WholeFile::write(&path, outcome.answer.file(format));
        outcome.is_saved |= written.is_ok() && format.is_none();
        let whole_path = std::path::absolute(&path).unwrap_or(path);
        return Ok(Some(match written {
            Ok(()) => format!("Saved {}", whole_path.display()),
            Err(error) => format!("NOT saved: {error}"),
        }));
    }
    Ok(None)
}

/// The path, and the report's format or `None` for the results file.
fn destination(text: &str) -> Result<(PathBuf, Option<FileFormat>), String> {
    let path = typed_path(text);
    let format = FileFormat::unless_results(&path).map_err(|error| error.to_string())?;
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(format!("'{text}' is there already, and is not a plain file; choose another name"));
    }
    WholeFile::probe(&path).map_err(|error| error.to_string())?;
    Ok((path, format))
}

fn may_replace(terminal: &mut Terminal, path: &Path) -> Result<bool, Stop> {
    let items = [Item::new("Keep it", "and choose another name"), Item::new("Replace it", "")];
    let page = |_| {
        Page::new("Replace the file?", "↑↓ move  Enter choose  Esc back")
            .introduced(format!("'{}' already exists.", path.display()))
    };
    Ok(choose(terminal, &items, &mut 0, page)? == Some(1))
}
