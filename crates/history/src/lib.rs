//! The revisions of a history: stored results put in order, or a git repository's commits built and timed.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod builds;
mod error;
mod journal;
mod order;
mod products;
mod repository;
mod rounds;

use ciphergauge_analysis::{
    comparison::Gate,
    history::{History, Revision, bisect, short},
};
use ciphergauge_measure::{Host, Plan, Progress};
use ciphergauge_results::{Results, merge};
pub use error::HistoryError;
pub use order::of_files;

use crate::{builds::Builds, journal::Journal, products::Products, repository::Repository, rounds::Rounds};

/// A search through the repository that holds the current folder.
#[derive(Debug)]
pub struct Search {
    /// As `A..B`.
    pub range: String,
    /// A line for the shell.
    pub build: String,
    /// Whether builds that were kept are passed over.
    pub rebuilds: bool,
    /// Its sources name what a build makes. Its budget is for each round.
    pub plan: Plan,
    /// A `cargo bench` target. The plan's algorithms are then filters of its benchmarks.
    pub bench: Option<String>,
    pub gate: Option<Gate>,
}

pub enum Event<'a> {
    Building(&'a Revision),
    /// A round begins, or with `is_recalled` is taken from an interrupted search.
    Round {
        members: Vec<&'a Revision>,
        is_recalled: bool,
    },
    Progress(Progress<'a>),
}

impl Search {
    /// Also gives the latest results of each revision that was timed.
    pub fn run(&self, host: &Host, listen: &mut dyn FnMut(Event<'_>)) -> Result<(History, Results), HistoryError> {
        let repository = Repository::around_here()?;
        let range = repository.range(&self.range)?;
        let products = Products::of(self, &repository)?;
        let builds = Builds::open(&repository, self, host.cancel.clone())?;
        let journal = Journal::open(&builds, self)?;
        let mut rounds = Rounds::new(&range.revisions, products, builds, journal, host, listen);
        let found = bisect(&mut rounds, range.revisions.clone(), self.gate);
        if !matches!(found, Err(HistoryError::Interrupted)) {
            rounds.close();
        }
        let (mut history, timed) = found?;
        history.warnings.extend(range.warning);
        let stored = timed.into_iter().map(|(index, mut results)| {
            let revision = &history.revisions[index].name;
            for run in &mut results.runs {
                run.id += &format!("-{}", short(revision));
                (run.revision, run.position) = (Some(revision.clone()), Some(range.first_position + index as u64));
                results.measurements.iter_mut().for_each(|each| each.run = Some(run.id.clone()));
            }
            results
        });
        let results = merge(stored);
        Ok((history, results))
    }
}

/// Names a folder by what it is for.
fn digest(purpose: impl std::fmt::Debug) -> String {
    use sha2::{Digest, Sha256};
    hex::encode(&Sha256::digest(format!("{purpose:?}"))[..8])
}
