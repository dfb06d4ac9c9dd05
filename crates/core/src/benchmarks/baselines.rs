//! Earlier results of a target, as results files under Cargo's target folder.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use ciphergauge_results::{Results, WholeFile, merge};

use crate::error::Error;

/// The baseline that every plain run replaces.
pub(super) const LAST: &str = "base";

pub(super) struct Baselines {
    folder: PathBuf,
}

impl Baselines {
    /// Cargo marks its target folder, and names a program after its target and a hash.
    pub fn of(program: &Path) -> Self {
        let marked = program.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists()).map(PathBuf::from);
        let root = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from).filter(|it| it.is_absolute()).or(marked);
        let stem = program.file_stem().unwrap_or_default().to_string_lossy();
        let target = stem.rsplit_once('-').map_or(&*stem, |(target, _hash)| target);
        let package = env::var_os("CARGO_PKG_NAME").unwrap_or_default();
        Self { folder: root.unwrap_or_else(|| "target".into()).join("ciphergauge").join(package).join(target) }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.json"))
    }

    pub fn read(&self, name: &str, must_exist: bool) -> Result<Option<Results>, Error> {
        match self.file(name) {
            file if file.exists() => {
                let results =
                    Results::read(&file).map_err(|error| Error(format!("{error}. Delete it to start afresh")))?;
                Ok(Some(Results { failures: Vec::new(), skipped: Vec::new(), ..results }))
            }
            _ if must_exist => {
                Err(Error(format!("there is no baseline '{name}'; make it with --save-baseline {name}")))
            }
            _ => Ok(None),
        }
    }

    /// A benchmark that has no new figure, as one that was filtered out, keeps its earlier one.
    pub fn save(&self, name: &str, results: &Results) -> Result<(), Error> {
        let mut kept = self.read(name, false)?.unwrap_or_default();
        kept.measurements.retain(|old| results.measurements.iter().all(|new| new.case.algorithm != old.case.algorithm));
        kept.runs.retain(|run| kept.measurements.iter().any(|each| each.run.as_ref() == Some(&run.id)));
        kept.machines.retain(|machine| kept.runs.iter().any(|run| run.machine == machine.id));
        fs::create_dir_all(&self.folder)
            .map_err(|error| Error(format!("cannot make '{}': {error}", self.folder.display())))?;
        WholeFile::write(&self.file(name), merge([results.clone(), kept]).to_json()).map_err(Error::from_message)
    }
}
