//! Why there is no history.

use std::{io, path::PathBuf};

use ciphergauge_analysis::history::{TooFewSound, short};
use ciphergauge_catalog::setting::{BENCH, BUILD, FUNCTION, IMPL, LABEL, LIBRARY, REVISIONS, WORKER};
use ciphergauge_measure::PlanError;

#[derive(Debug, thiserror::Error)]
pub enum HistoryError {
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error("cannot start git: {0}; install it, or give results files instead of {REVISIONS}")]
    NoGit(io::Error),
    #[error("git {command} failed: {said}")]
    Git { command: String, said: String },
    #[error("{REVISIONS} needs a git work tree; run this inside your repository ({0})")]
    NoRepository(String),
    #[error("'{0}' is no range; write the old revision, two dots and the new one, as in v1.2..HEAD")]
    NoRange(String),
    #[error("git knows no commit '{0}'; check its spelling, and fetch more if the clone is shallow")]
    UnknownRevision(String),
    #[error("'{0}' holds no commit; put the older revision first")]
    EmptyRange(String),
    #[error("the ends of '{0}' have no ancestor in common; fetch more if the clone is shallow")]
    Unrelated(String),
    #[error("say what {BUILD} makes, with {LIBRARY}, {FUNCTION}, {WORKER} or {BENCH}")]
    NoProduct,
    #[error("{BENCH} times that target's own closures; leave out {LIBRARY}, {FUNCTION} and {WORKER}")]
    BenchAndOthers,
    #[error(
        "'{0}' is not among the labels of what is built; each revision is held only against the others, so leave out {IMPL}"
    )]
    ForeignImplementation(String),
    #[error(
        "'{}' is outside the repository, so every revision would be timed with that one file; give its path from the \
        current folder, as the build makes it",
        .0.display()
    )]
    OutsideRepository(PathBuf),
    #[error("each round reads the input again; save it in a file")]
    InputIsStream,
    #[error(
        "there is no private cache folder to keep builds in; set XDG_CACHE_HOME to a folder that only you can write"
    )]
    NoCache,
    #[error("cannot use '{}': {cause}; make room there, or set XDG_CACHE_HOME to another folder", path.display())]
    Cache { path: PathBuf, cause: io::Error },
    #[error("another search of this repository is under way, and each would disturb the other's timing; wait for it")]
    Busy,
    #[error("no two revisions could be timed against each other:{0}")]
    TooFewSound(String),
    #[error("interrupted; the builds and the finished rounds are kept, so the same command will resume")]
    Interrupted,
    #[error(
        "a history needs the results of at least two revisions; give more files, or a different `run --revision` to each"
    )]
    OneRevision,
    #[error(
        "no case was measured twice on one machine; if these are all of one, as imported files do not say, add {LABEL} NAME"
    )]
    NothingRepeated,
}

impl HistoryError {
    pub(crate) fn in_cache(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Cache { path: path.into(), cause }
    }
}

impl From<TooFewSound> for HistoryError {
    fn from(TooFewSound(revisions): TooFewSound) -> Self {
        let reasons =
            revisions.iter().filter_map(|it| Some(format!("\n  {}: {}", short(&it.name), it.stepped_over.as_ref()?)));
        Self::TooFewSound(reasons.collect())
    }
}
