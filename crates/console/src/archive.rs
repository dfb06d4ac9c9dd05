//! The folder in which the results of every run are kept, so that no way of leaving the console loses them.
//!
//! A run has two files: its results, which every command reads, and what the console knows about them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ciphergauge_platform::{cache_folder, create_private_folder};
use ciphergauge_results::{Results, WholeFile, read_text};

use crate::outcome::About;

const MOST_KEPT: usize = 100;
const ABOUT: &str = "about";

fn folder() -> Option<PathBuf> {
    Some(cache_folder()?.join("console"))
}

/// Gives the path of the results, or why they could not be kept.
pub fn keep(results: &Results, about: &About) -> Result<PathBuf, String> {
    let folder = folder().ok_or("there is no cache folder")?;
    create_private_folder(&folder).map_err(|error| format!("the cache folder cannot be written: {error}"))?;
    let path = folder.join(format!("{}-{}.json", about.ended_ms, std::process::id()));
    let about = serde_json::to_string(about).expect("plain data serialises");
    WholeFile::write(&path, results.to_json())
        .and_then(|()| WholeFile::write(&path.with_extension(ABOUT), about))
        .map_err(|error| error.to_string())?;
    forget_oldest(&folder, &path);
    Ok(path)
}

/// Each with the path of its results, newest first.
pub fn list() -> Vec<(PathBuf, About)> {
    folder().map(|folder| list_in(&folder)).unwrap_or_default()
}

fn list_in(folder: &Path) -> Vec<(PathBuf, About)> {
    let read = |path: PathBuf| {
        let about: About = serde_json::from_str(&read_text(&path).ok()?).ok()?;
        Some((path.with_extension("json"), about))
    };
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut all = Vec::from_iter(paths.filter(|path| path.extension() == Some(ABOUT.as_ref())).filter_map(read));
    all.sort_by_key(|(_, about)| std::cmp::Reverse(about.ended_ms));
    all
}

/// `latest` is spared even if the clock has been set back.
fn forget_oldest(folder: &Path, latest: &Path) {
    for (path, _) in list_in(folder).into_iter().filter(|(path, _)| path != latest).skip(MOST_KEPT - 1) {
        // The next run tries again.
        let _ = [path.with_extension(ABOUT), path].map(fs::remove_file);
    }
}

#[test]
fn only_the_oldest_runs_are_forgotten() {
    let folder = tempfile::tempdir().unwrap();
    let path = |ended_ms: u64| folder.path().join(format!("{ended_ms}.json"));
    for ended_ms in 0..MOST_KEPT as u64 + 2 {
        let about = About { ended_ms, ..About::new("md5", String::new(), crate::outcome::Question::Figures) };
        fs::write(path(ended_ms), "").unwrap();
        fs::write(path(ended_ms).with_extension(ABOUT), serde_json::to_string(&about).unwrap()).unwrap();
    }
    fs::write(folder.path().join("mine.json"), "").unwrap();
    forget_oldest(folder.path(), &path(0));
    assert_eq!([0, 1, 2, 3].map(|ended_ms| path(ended_ms).exists()), [true, false, false, true]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2 * MOST_KEPT + 1);
}
