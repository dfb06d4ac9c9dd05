//! The finished rounds of a search, kept until it ends so that an interrupted one resumes.

use std::{fs, path::PathBuf};

use ciphergauge_measure::this_machine;
use ciphergauge_platform::create_private_folder;
use ciphergauge_results::{Results, WholeFile};

use crate::{Search, builds::Builds, digest, error::HistoryError};

pub(crate) struct Journal {
    folder: PathBuf,
}

impl Journal {
    pub fn open(builds: &Builds, search: &Search) -> Result<Self, HistoryError> {
        let question = (&builds.recipe, &search.plan, this_machine(None), env!("CARGO_PKG_VERSION"));
        let journal = Self { folder: builds.folder.join(format!("rounds-{}", digest(question))) };
        if search.rebuilds {
            journal.discard();
        }
        create_private_folder(&journal.folder).map_err(HistoryError::in_cache(&journal.folder))?;
        Ok(journal)
    }

    fn file(&self, commits: &[&str], limit: Option<f64>) -> PathBuf {
        self.folder.join(digest((commits, limit)) + ".json")
    }

    pub fn recall(&self, commits: &[&str], limit: Option<f64>) -> Option<Results> {
        Results::read(&self.file(commits, limit)).ok()
    }

    pub fn keep(&self, commits: &[&str], limit: Option<f64>, results: &Results) {
        let _then_it_is_timed_again = WholeFile::write(&self.file(commits, limit), results.to_json());
    }

    pub fn discard(&self) {
        let _it_ages_out = fs::remove_dir_all(&self.folder);
    }
}
