//! The sizes of the files in a folder.

use std::{collections::BTreeMap, fs, io, path::Path};

use ciphergauge_results::{
    ReadError, TextError,
    wording::{list, quoted},
};

use crate::table::TableError;

/// How many files have each size, in the folder and those below it, and what was left out. Links are not followed.
pub(super) fn sizes(folder: &Path) -> Result<(BTreeMap<u64, f64>, Vec<String>), ReadError> {
    let (mut counts, mut unread) = (BTreeMap::new(), Vec::new());
    let (mut pending, mut others) = (vec![folder.to_owned()], 0);
    while let Some(next) = pending.pop() {
        let mut visit = || -> io::Result<()> {
            for entry in fs::read_dir(&next)? {
                let entry = entry?;
                match entry.metadata() {
                    Ok(found) if found.is_dir() => pending.push(entry.path()),
                    Ok(found) if found.is_file() => *counts.entry(found.len()).or_default() += 1.0,
                    Ok(_) => others += 1,
                    Err(_) => unread.push(entry.path()),
                }
            }
            Ok(())
        };
        match visit() {
            Err(error) if next == folder => return Err(ReadError::new(folder, TextError::Unreadable(error))),
            Err(_) => unread.push(next),
            Ok(()) => {}
        }
    }
    if counts.is_empty() {
        return Err(ReadError::new(folder, TableError::NoFiles));
    }
    unread.sort();
    let names = list(unread.iter().map(|path| quoted(&path.to_string_lossy())), unread.len());
    let warnings = [
        (!unread.is_empty()).then(|| format!("Left out of the mix, as unreadable: {names}.")),
        (others > 0).then(|| format!("Links and special files are left out of the mix: {others}.")),
    ];
    Ok((counts, warnings.into_iter().flatten().collect()))
}
