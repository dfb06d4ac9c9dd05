//! Built workers, each in a folder named after all that it was built from.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use ciphergauge_platform::{cache_folder, create_private_folder, is_private};
use sha2::{Digest, Sha256};

const REMEDY: &str = "set XDG_CACHE_HOME to a writable folder of your own";

pub(super) fn workers_folder() -> Result<PathBuf, String> {
    let ours = cache_folder().ok_or_else(|| format!("there is no cache folder to build its worker in; {REMEDY}"))?;
    let workers = ours.join("workers");
    create_private_folder(&workers).map_err(unwritable)?;
    if is_private(&workers) {
        Ok(workers)
    } else {
        Err(format!("others can write to ciphergauge/workers in the cache folder; remove it, or {REMEDY}"))
    }
}

/// Reasons are kept in results files, so this one names no path.
fn unwritable(error: io::Error) -> String {
    format!("its worker cannot be written to the cache folder ({}); {REMEDY}", error.kind())
}

pub(super) struct Entry<'a> {
    pub name: &'a str,
    pub files: Vec<(&'a str, &'a str)>,
    pub toolchain: &'a [PathBuf],
    /// The build's commands.
    pub method: String,
    /// What a finished build holds.
    pub products: Vec<&'a str>,
}

impl Entry<'_> {
    /// The build happens aside and is renamed into place, so a folder is whole or absent, and of two at once one wins.
    pub fn find_or_build(
        &self,
        workers: &Path,
        build: impl FnOnce(&Path) -> Result<(), String>,
    ) -> Result<PathBuf, String> {
        let folder = self.folder(workers);
        if self.is_whole(&folder) {
            return Ok(folder);
        }
        let aside = tempfile::Builder::new().prefix("building-").tempdir_in(workers).map_err(unwritable)?;
        let fresh = aside.path().join("fresh");
        for (path, text) in &self.files {
            let path = fresh.join(path);
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(path, text))
                .map_err(unwritable)?;
        }
        build(&fresh)?;
        if !self.is_whole(&fresh) {
            return Err("its toolchain reported success but built nothing; reinstall it".into());
        }
        if folder.exists() && !self.is_whole(&folder) {
            // A cache cleaner took part of it.
            let _another_run_moved_it = fs::rename(&folder, aside.path().join("damaged"));
        }
        match fs::rename(&fresh, &folder) {
            Err(error) if !self.is_whole(&folder) => Err(unwritable(error)),
            _ => Ok(folder),
        }
    }

    pub fn is_kept(&self) -> bool {
        cache_folder().is_some_and(|ours| self.is_whole(&self.folder(&ours.join("workers"))))
    }

    fn folder(&self, workers: &Path) -> PathBuf {
        workers.join(format!("{}-{}", self.name.replace('/', "-"), self.digest()))
    }

    fn is_whole(&self, folder: &Path) -> bool {
        self.products.iter().chain(self.files.iter().map(|(path, _)| path)).all(|path| folder.join(path).exists())
    }

    /// A toolchain is known by its files' places, lengths and times, which takes no process to find out.
    fn digest(&self) -> String {
        let stamp = |path: &PathBuf| {
            (path.canonicalize().ok(), path.metadata().ok().map(|found| (found.len(), found.modified().ok())))
        };
        let stamps: Vec<_> = self.toolchain.iter().map(stamp).collect();
        let described = format!("{:?}", (&self.files, &self.method, stamps, std::env::consts::ARCH));
        hex::encode(&Sha256::digest(described)[..10])
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::Barrier, thread};

    use super::*;

    fn entry<'a>(source: &'a str, toolchain: &'a [PathBuf]) -> Entry<'a> {
        let files = vec![("src/main", source)];
        Entry { name: "test", files, toolchain, method: String::new(), products: vec!["worker"] }
    }

    fn compile(folder: &Path) -> Result<(), String> {
        fs::copy(folder.join("src/main"), folder.join("worker")).map(drop).map_err(|error| error.to_string())
    }

    #[test]
    fn a_build_is_kept_until_its_source_or_toolchain_changes() {
        let workers = tempfile::tempdir().unwrap();
        let (workers, toolchain) = (workers.path(), [workers.path().join("compiler")]);
        fs::write(&toolchain[0], "1").unwrap();
        let first = entry("one", &toolchain).find_or_build(workers, compile).unwrap();
        let kept = |source| entry(source, &toolchain).find_or_build(workers, |_| Err("built again".into()));
        assert_eq!(kept("one"), Ok(first));
        assert_eq!(kept("two"), Err("built again".into()));
        fs::write(&toolchain[0], "1.1").unwrap();
        assert_eq!(kept("one"), Err("built again".into()));
        assert_eq!(fs::read_dir(workers).unwrap().count(), 2, "a failed build leaves nothing");
    }

    #[test]
    fn a_damaged_build_is_replaced() {
        let workers = tempfile::tempdir().unwrap();
        let build = || entry("one", &[]).find_or_build(workers.path(), compile).unwrap().join("worker");
        fs::remove_file(build()).unwrap();
        assert_eq!(fs::read(build()).unwrap(), b"one");
    }

    #[test]
    fn two_builds_at_once_end_with_one_folder() {
        let (workers, both_building) = (tempfile::tempdir().unwrap(), Barrier::new(2));
        let build = || {
            entry("one", &[]).find_or_build(workers.path(), |folder| {
                both_building.wait();
                compile(folder)
            })
        };
        let (other, own) = thread::scope(|scope| {
            let (other, own) = (scope.spawn(build), build());
            (other.join().unwrap(), own)
        });
        assert_eq!(other, own);
        assert_eq!(fs::read(own.unwrap().join("worker")).unwrap(), b"one");
        assert_eq!(fs::read_dir(workers.path()).unwrap().count(), 1);
    }
}
