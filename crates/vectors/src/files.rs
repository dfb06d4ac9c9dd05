//! Finds the vector files among paths and in folders.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use ciphergauge_results::ReadError;

use crate::acvp;

const EXTENSIONS: [&str; 4] = ["rsp", "txt", "vec", "json"];

pub struct Found {
    /// `Err` for a folder that cannot be read.
    pub path: Result<PathBuf, ReadError>,
    /// The place among the arguments of the file, or of the folder that held it.
    pub argument: usize,
}

/// Each file once, a folder's in the order of their names. ACVP's answers are read with their prompt, not on their own.
pub fn find_files(arguments: &[PathBuf]) -> Vec<Found> {
    let mut found = Vec::new();
    for (argument, path) in arguments.iter().enumerate() {
        let (mut paths, mut seen) = (Vec::new(), HashSet::new());
        if path.is_dir() {
            walk(path, &mut seen, &mut paths);
        } else {
            paths.push(Ok(acvp::prompt_of(path).unwrap_or_else(|| path.clone())));
        }
        found.extend(paths.into_iter().map(|path| Found { path, argument }));
    }
    let mut seen = HashSet::new();
    found.retain(|file| file.path.iter().all(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()))));
    found
}

fn walk(folder: &Path, seen: &mut HashSet<PathBuf>, paths: &mut Vec<Result<PathBuf, ReadError>>) {
    if !seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.into())) {
        return;
    }
    let mut entries: Vec<PathBuf> =
        match fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()) {
            Ok(entries) => entries,
            Err(error) => {
                return paths.push(Err(ReadError::new(folder, format!("cannot be read: {error}; check the path"))));
            }
        };
    entries.sort();
    for path in entries
        .into_iter()
        .filter(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")))
    {
        let has_extension = path
            .extension()
            .is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)));
        if path.is_dir() {
            walk(&path, seen, paths);
        } else if has_extension && path.is_file() && acvp::prompt_of(&path).is_none() {
            paths.push(Ok(path));
        }
    }
}
