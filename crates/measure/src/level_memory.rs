//! Remembers the best quiet levels of each CPU model, so that a run on a core that is busy throughout is not graded quiet.

use std::{fs, path::PathBuf, time::Duration};

use ciphergauge_analysis::quiet::Histogram;
use ciphergauge_platform::cache_folder;
use ciphergauge_results::WholeFile;
use sha2::{Digest, Sha256};

/// A level that no run has confirmed for this long is forgotten, in case the machine changed under the same name.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);
const LEAST_READINGS: u64 = 200;

pub(crate) struct LevelMemory {
    file: Option<PathBuf>,
}

impl LevelMemory {
    /// `subject` tells apart every witness and core that could have a level of its own.
    pub fn of(subject: &str) -> Self {
        let name = format!("quiet-level-1-{}", hex::encode(&Sha256::digest(subject)[..6]));
        Self { file: cache_folder().map(|folder| folder.join(name)) }
    }

    pub fn recall(&self) -> Option<f64> {
        let file = self.file.as_ref()?;
        let age = fs::metadata(file).ok()?.modified().ok()?.elapsed().unwrap_or_default();
        fs::read_to_string(file).ok()?.trim().parse().ok().filter(|level| (0.05..2.0).contains(level) && age < LIFETIME)
    }

    /// Keeps the run's level if it has enough readings and is no worse than the old one. A failure to write is ignored.
    pub fn learn(&self, readings: &Histogram) {
        let spike =
            readings.spike().filter(|spike| spike.readings >= LEAST_READINGS && readings.level() == Some(spike.level));
        if let (Some(spike), Some(file)) = (spike, &self.file) {
            // Small steps upward must not add up, so the lower of the two stays.
            let level = self.recall().map_or(spike.level, |old| old.min(spike.level));
            let _unwritable =
                file.parent().map(fs::create_dir_all).map(|_| WholeFile::write(file, format!("{level:.5}\n")));
        }
    }
}
