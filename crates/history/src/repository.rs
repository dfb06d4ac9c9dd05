//! The user's git repository. Only its list of worktrees is ever changed.

use std::{
    collections::HashSet,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use ciphergauge_analysis::history::{Revision, short};

use crate::error::HistoryError;

/// Git sets these for a hook. They would lead a command in a worktree back to the user's own files and index.
pub(crate) const LOCATING_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];

pub(crate) struct Repository {
    pub root: PathBuf,
    /// The current folder, from the root.
    pub prefix: PathBuf,
}

pub(crate) struct Range {
    /// Oldest first, beginning with the one that the range starts from.
    pub revisions: Vec<Revision>,
    pub first_position: u64,
    pub warning: Option<String>,
}

impl Repository {
    pub fn around_here() -> Result<Self, HistoryError> {
        let said = git(&["rev-parse", "--show-toplevel", "--show-prefix"], &[]).map_err(|error| match error {
            HistoryError::Git { said, .. } => HistoryError::NoRepository(said),
            error => error,
        })?;
        let (root, prefix) = said.split_once('\n').unwrap_or((&said, ""));
        Ok(Self { root: dunce::canonicalize(root).unwrap_or_else(|_| root.into()), prefix: prefix.into() })
    }

    /// The commits along first parents, so that a merged branch counts as one.
    pub fn range(&self, text: &str) -> Result<Range, HistoryError> {
        let ends = text.trim().split_once("..").filter(|(old, new)| !old.is_empty() && !new.starts_with('.'));
        let (old_name, new_name) = ends.ok_or_else(|| HistoryError::NoRange(text.into()))?;
        let (old, new) = (commit(old_name)?, commit(if new_name.is_empty() { "HEAD" } else { new_name })?);
        let start = git(&["merge-base", &old, &new], &[]).map_err(|_| HistoryError::Unrelated(text.into()))?;
        let span = format!("{start}..{new}");
        // A branch's commits from before it took in the start are no part of the way from there.
        let descendants = git(&["rev-list", "--ancestry-path", &span, "--"], &[])?;
        let descendants = HashSet::<_>::from_iter(descendants.lines());
        let mut later = log(&["--first-parent", "--reverse", &span])?;
        later.retain(|revision| descendants.contains(&*revision.name));
        if later.is_empty() {
            return Err(HistoryError::EmptyRange(text.into()));
        }
        let warning = (start != old).then(|| {
            format!(
                "{old_name} is no ancestor of the newest revision, so the range starts where they part, at {}.",
                short(&start)
            )
        });
        let last_position: u64 = git(&["rev-list", "--count", "--first-parent", &new, "--"], &[])?.parse().unwrap_or(0);
        let first_position = last_position.saturating_sub(later.len() as u64);
        Ok(Range { revisions: [log(&["-1", &start])?, later].concat(), first_position, warning })
    }

    pub fn add_worktree(&self, folder: &Path, commit: &str) -> Result<(), HistoryError> {
        // The user's hooks are meant for their own checkouts.
        let without_hooks = ["-c", "core.hooksPath=/dev/null"];
        let words = [&without_hooks[..], &["worktree", "add", "--quiet", "--detach"]].concat();
        git(&words, &[folder.as_os_str(), commit.as_ref()]).map(drop)
    }

    /// Removes the folder too, if it is there.
    pub fn remove_worktree(&self, folder: &Path) {
        let _it_was_not_one = git(&["worktree", "remove", "--force", "--force"], &[folder.as_os_str()]);
    }
}

fn commit(name: &str) -> Result<String, HistoryError> {
    let resolve = |name: &str| git(&["rev-parse", "--verify", "--quiet", "--end-of-options", name], &[]);
    // In two steps, since a suffix would become part of a name such as `:/text`.
    let object = resolve(name).ok().filter(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
    object
        .and_then(|hash| resolve(&format!("{hash}^{{commit}}")).ok())
        .ok_or_else(|| HistoryError::UnknownRevision(name.into()))
}

fn log(selection: &[&str]) -> Result<Vec<Revision>, HistoryError> {
    let words =
        [&["log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H %s"], selection, &["--"]].concat();
    let revision = |(hash, subject): (&str, &str)| Revision {
        name: hash.into(),
        subject: Some(subject.into()),
        stepped_over: None,
    };
    Ok(git(&words, &[])?.split('\0').filter_map(|entry| entry.split_once(' ')).map(revision).collect())
}

fn git(words: &[&str], operands: &[&OsStr]) -> Result<String, HistoryError> {
    let mut command = Command::new("git");
    LOCATING_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
    let output = command.args(words).args(operands).stdin(Stdio::null()).output().map_err(HistoryError::NoGit)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned();
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(HistoryError::Git { command: words.join(" "), said: text(&output.stderr) }),
    }
}
